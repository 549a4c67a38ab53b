# Three people to play, each with a place, belongings and health.

title "The Lock Keepers"
include characters, combat

room towpath "Towpath"
  "The lock-house is north, if someone will hold the gate. Something hisses to the east."
  north to house and back when gate_held else "The gate swings shut unless someone stands at the winch."
  west to winch and back
  east to reeds and back
  person ada "Ada", also she
    playable, stamina 3
    "Ada is quick, and bruises easily."
    thing scarf "red scarf"
      worn by ada
  thing bell "handbell", also bell
    "Ring it to take turns, or to stop."

room winch "Winch"
  person bram "Bram", also he
    playable, stamina 9
    thing key "brass key"

room reeds "Reeds"
  person swan "furious swan"
    fighter

room house "Lock-house"
  thing chest "tea chest"
    container, fixed, locked with key
    after open: win "Tea at last."
  person cook "Cook"
    playable

condition gate_held: bram is in winch or ada is in winch

action "ring THING":
  if noun is not bell: refuse nothing_happens
  if taking_turns: now not taking_turns
  else: now taking_turns
  "Clang."

test "each has a place and belongings", dice 60
  > examine me
  expect "Ada is quick"
  > become bram. inventory
  expect "You're Bram."
  expect "carrying a brass key."
  expect player is in winch and ada is in towpath and ada wears scarf
  > become bram
  expect "already"
  > become swan
  expect "nobody"
  > who
  expect "Cook: Lock-house."
  > east. north
  expect "swings shut"
  > give key to ada. west. play as ada. north
  > unlock chest. open it
  expect over

test "undo goes back to who was playing", dice 60
  > next. next
  expect playing is cook
  > undo
  expect "You're Bram."
  expect playing is bram and player has key

test "each has their own health", dice 60
  > east. west. diagnose
  expect "You're hurt."
  > switch to bram. diagnose
  expect "You're unhurt."
  expect wounds of ada is 1 and stamina of player is 9
  > be ada. east. wait
  expect "That is the end of Ada."
  expect playing is bram and scarf is in reeds and wounds of player is 0
  > become ada
  expect "nobody"

test "taking turns", dice 60
  > examine bell. ring bell. east
  expect playing is bram and player is in winch
  > east
  expect playing is cook
  > become ada
  expect "It is Cook's turn."
  > next. north
  expect playing is ada and player is in towpath
