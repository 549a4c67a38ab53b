# What can be carried, where it will go, and how far.

title "The Quarry"
include weight

at start:
  now weight_limit is 10
  now count_limit is 3

room yard "Quarry Yard"
  "Steps climb the face, and a crack runs into it to the north."
  up to ledge and back
  north to grotto and back
  narrow_to grotto, clearance 2
  thing sack "canvas sack"
    container
  thing slate "slab of slate"
    weight 8
  thing anvil "anvil"
    weight 40
  thing chisel "chisel"
  thing mallet "mallet"
    weight 2
  thing cap "cloth cap"
    wearable, weight 0

room ledge "Ledge"
  tiring
  up to summit and back

room summit "Summit"
  tiring

room grotto "Grotto"
  thing geode "geode"
    weight 3

# A cut hand lowers the limit.
flag cut_hand
extend routine hinder it:
  if it is player and cut_hand: add 4 to burden

after take geode, once:
  now cut_hand
  "You get it, but its edge cuts your hand."

test "a thing weighs what it holds too"
  > take anvil
  expect "too heavy"
  > put slate in sack. take mallet. take sack
  expect sack is not carried
  > drop mallet. take sack. take chisel. take slate
  expect slate is carried

test "hands hold three things, apart from what is worn or packed"
  > take cap, chisel, mallet and sack
  expect "sack: You're holding too many things"
  > wear cap. take sack. put chisel and mallet in sack. take chisel
  expect chisel is carried

test "the crack is narrow both ways, and a wound lowers the limit"
  > take slate. north
  expect "too narrow"
  > drop slate. take mallet. north. take geode. south
  expect player is in grotto
  > drop geode. south. take slate
  expect "too heavy"

test "a heavy load needs a rest"
  > take slate and chisel. up. up
  expect "getting tired"
  > down
  expect "too tired"
  > rest. down
  expect player is in ledge
