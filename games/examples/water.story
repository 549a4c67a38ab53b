# A pool to swim in and dive under, with a skiff on it.

title "The Mill Pool"

include water

room bank "Bank"
  south to pool and back
  thing skiff "skiff"
    vehicle, boat, enterable, container
  thing match "match"
    "It has a red head."
    absorbent, buoyant
  thing tin "tin"
    container, openable, watertight
  thing anvil "small anvil"
    weight 12
  thing reed "long reed"
    buoyant

room pool "Pool"
  deep
  down to bed and back

room bed "Bed of the Pool"
  underwater
  thing ring "gold ring"

extend condition has_air: player has reed

instead of burn match:
  if match is wet: refuse "It only smears."
  if player has ring: win "The ring gleams in its light."
  "Save it until you have something to look at."

test "breath runs out"
  > swim. dive. wait. wait. wait
  expect "bursting"
  > surface. dive. z. z. z. z
  expect not over
  > z
  expect "You drown."

test "a reed gives air, and floats"
  > take reed. swim south. down. z. z. z. z. z. z
  expect not "bursting"
  > drop reed
  expect reed is in pool

test "a load drags a swimmer down"
  > take anvil. south
  expect player is in bed
  > up
  expect "too heavily laden"
  > drop anvil. take ring. swim up. drop ring
  expect ring is in bed

test "a match gets wet, and dries out"
  > take match. south
  expect "The match is soaked."
  > north. x match. burn match
  expect "The match is wet. It only smears."
  > z. z
  expect "dry again"
  > burn match
  expect "Save it"

test "a boat and a tin keep things dry"
  > take match, tin. board skiff. south. down
  expect "would sink"
  > open tin. put match in tin. close tin. out. dive. take ring. up. north
  expect match is not wet
  > open tin. burn match
  expect "gleams"
