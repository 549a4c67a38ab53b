# Death, one way back from it, and three endings.

title "The Ferryman's Fee"
include death

at start:
  now spare_lives is 1
  now death_penalty is 2
  now afterlife is chapel
  now lost_property is bank

room bank "River Bank"
  "The ferry is moored here. A weir roars to the east, a chapel stands north, and the road home runs south."
  north to chapel and back
  east to weir and back
  scenery ferry "ferry", also boat, ferryman
    instead of enter when player has penny: win "The ferryman bites your penny, and casts off."
    instead of enter: "The fare is a penny."
  instead of go south:
    "You turn for home."
    conclude

room chapel "Chapel"

room weir "Weir"
  "The sill is slippery, and the pool below is no place to swim."
  thing penny "penny"
    after take, once: score 5
  instead of swim, jump:
    "The pool closes over your head."
    player_dies

extend routine revive: "A monk wrings out your coat."

extend routine epilogue:
  if lost: "The river keeps you."
  else if won and deaths > 0: "You cough all the way across."
  else if not won: "You will always wonder about the far side."

test "a second chance, at a price"
  > east. take penny. swim. west
  expect "another chance"
  expect player is in chapel
  expect penny is in bank
  expect score is 3
  > south. enter ferry
  expect "The fare"
  > take penny. enter ferry
  expect "You cough"
  expect won

test "but no third"
  > east. jump
  > south. east. jump
  expect "The river keeps you."
  expect lost
  > undo
  expect not over and deaths is 1

test "an ending that is neither"
  > south
  expect "always wonder"
  expect "The end."
  expect over and not won and not lost
