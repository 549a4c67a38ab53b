# A boat that needs its paddle, and a pony cart with ideas of its own.

title "Market Day"

include vehicles

room farm "Farmyard"
  south to jetty and back
  up to loft and back
  thing cart "pony cart"
    vehicle, enterable, container
    thing cheese "cheese"

room loft "Hayloft"
  thing paddle "paddle"

room jetty "Jetty"
  south to river and back
  thing punt "punt", also boat
    vehicle, boat, enterable, container, driven_with paddle

room river "River"
  waterway
  south to market and back

room market "Market"
  after drop cheese when player is in market and cheese is not in punt: win "It sells at once."

understand "row/paddle DIRECTION" as go

extend routine check_way room:
  if actor is in cart and room is loft: refuse "The pony does not do ladders."

extend routine aboard it:
  if it is punt and action is jump: refuse "The punt rocks, and you think better of it."

test "a cart carries its cargo, but not everywhere"
  > ride cart. up
  expect "ladders"
  > south
  expect cheese is in jetty
  expect "Jetty (in the pony cart) You can see a punt."
  > south. north
  expect "need a boat"
  expect player is in jetty

test "a boat needs its paddle, and water"
  > south. south
  expect "need a boat"
  > board punt. south
  expect "need a paddle"
  > north
  expect "get out and walk"
  > jump
  expect "rocks"
  > leave punt. jump
  expect "Nothing happens"

test "the cheese goes to market"
  > up. take paddle. down. take cheese. south. get in boat. drop all
  > row south
  expect punt is in river
  expect not "see a punt"
  > out
  expect "land first"
  > paddle south. take cheese. out. drop cheese
  expect "sells"
