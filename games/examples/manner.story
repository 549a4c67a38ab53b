# Adverbs change what happens, how long it takes and how hard it is.

title "After Hours"
include manner

understand "run DIRECTION" as dash

room lodge "Lodge"
  north to gallery and back

  scenery dog "sleeping dog"

  instead of go north when pace is not stealthy: "The dog stirs at your tread, and you freeze."

room gallery "Gallery"
  north to corridor and back

  scenery wall "panelled wall", also panel
    instead of search when pace is not careful: "At a glance, it is all one piece."
    instead of search when shutter is 0:
      start shutter
      "You find a stud, and press it. Something rumbles far to the north."

room corridor "Long Corridor"
  north to lobby and back

room lobby "Lobby"
  north to strongroom when shutter > 0 else "A steel shutter is in the way."
  timer shutter 4 turns
    at 0: nearby "The shutter slams down."

room strongroom "Strongroom"

after go when player is in strongroom: win "You roll under the shutter, and in among the ingots."

test "stealth and care take two turns"
  > north
  expect "you freeze"
  > go north quietly
  expect player is in gallery and turns is 3
  > south. sneak
  expect "Give a direction"
  > sneak north
  expect player is in gallery and turns is 7
  > search wall
  expect "all one piece"
  > search wall carefully
  expect "a stud"
  expect turns is 10
  > north. north
  expect "slams down"
  > north
  expect "in the way"

test "haste takes half a turn"
  > softly north. closely search the wall
  > run north. north quickly
  expect turns is 5
  > north
  expect "You have won"

test "haste is tiring"
  > creep north
  > dash north. dash south. dash north. dash south
  > dash north
  expect "out of breath"
  expect player is in gallery
  > dash north
  expect player is in corridor
