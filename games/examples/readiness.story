# One thing held ready among those carried.

title "The Butterfly"
include readiness

thing net "muslin net"
  carried by player
thing stick "ash stick"
  carried by player
  weapon
thing sickle "sickle"
  carried by player
  weapon

room lane "Lane"
  scenery nettles "nettles"
    plural
    instead of attack: "You lay about them with [the second]."
  thing butterfly "blue butterfly"
    instead of take when net is not ready: "It is off before you can get the net up."
    after take: "One sweep, and you have it."

test "only the ready net is quick enough"
  > take butterfly
  expect "before you can"
  > ready net. ready net
  expect "ready already"
  > inventory
  expect "a muslin net (ready),"
  > take butterfly
  expect "One sweep"

test "one thing is ready at a time, until it leaves the hand"
  > hold net. wield sickle
  expect "(putting the muslin net away)"
  > attack nettles
  expect "with the sickle"
  > put net away
  expect "not holding that ready"
  > drop sickle. take sickle
  expect readied is nothing
  > draw stick. sheathe
  expect stick is not ready
