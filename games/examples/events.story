# Events that are set for later, come every turn or by chance, and belong to a thing or place.

title "Blasting Day"

room forest "Forest"
  down to mine and back
  every turn, 1 in 4: "A woodpecker drums."

room mine "Mine"
  every turn when fuse > 0: "The fuse hisses."

  thing keg "powder keg", also fuse
    "A length of fuse hangs from the bung."
    timer fuse 9 turns
      at 1: nearby "The spark is almost home."
      at 0:
        if keg is here: lose "The keg goes off beside you."
        "Far off, something thuds..."
        pause
        "...and then the ground jumps."
        if keg is in mine: move gold to mine
        remove keg

thing gold "gold nugget"
  after take: win "You are rich."

number length 3 to 9 starts at 5

action "light THING":
  if noun is not keg: refuse cannot
  if fuse > 0: refuse "It is burning already."
  now fuse is length
  "It catches."

instead of cut keg when fuse is 0 and length > 3:
  subtract 2 from length
  "You trim it short."

instead of cut keg when fuse > 0:
  cancel fuse
  "You snip off the burning end."

instead of blow keg when fuse > 0:
  start fuse
  "It sulks, and creeps along more slowly."

action "blow THING", "blow on/out THING": report nothing_happens

test "the blast stays in the mine", dice 0
  > wait
  expect "woodpecker"
  > down. light fuse
  expect "hisses"
  expect not "woodpecker"
  > up. wait. wait
  expect not "spark"
  expect not "hisses"
  > wait
  expect "ground jumps"
  > down. take gold
  expect "You have won"

test "a short fuse burns sooner", dice 0
  > down. examine fuse
  expect "bung"
  > cut fuse. light fuse
  > light fuse
  expect "almost home"
  > wait
  expect "You have lost"

test "it can be restarted or cancelled", dice 0
  > down. light fuse. blow on fuse
  expect fuse is 8
  > cut fuse
  > z. z. z. z. z. z. z. z. z
  expect keg is in mine
