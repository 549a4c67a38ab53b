# Things that are in many rooms, and things that are far off.

title "The Towpath"
include backdrops

region banks: lock, meadow

room lock "Lock"
  "The river slides by under a soft air."
  east to meadow and back
  scenery air "air"
    everywhere
    "It smells of [if player is in mill]flour[else]mint[end]."
  scenery river "river", also water
    backdrop
    "Slow and green."
  scenery wheel "mill wheel"
    backdrop
    "It turns and drips."
    instead of touch: "Wet moss slides under your fingers."

room meadow "Meadow"
  "A heron stands across the river. Downstream, a mill wheel turns."
  east to mill and back
  scenery heron "heron"
    distant
    "It might be carved from slate."

room mill "Mill"
  "The wheel rumbles in its pit."

extend condition present it: it is river and player is in banks
extend condition present it: it is wheel and player is not in lock
extend condition far_off it: it is wheel and player is in meadow

test "the air is everywhere, and the river along its banks"
  > examine air. examine river. examine wheel
  expect "mint. Slow and green. You see no such thing"
  > east. examine water
  expect "Slow and green."
  > east. examine air. examine river
  expect "flour. You see no such thing"

test "what is far off can only be looked at"
  > east. examine heron. take heron
  expect "slate. The heron is too far away."
  > examine wheel. touch wheel
  expect "drips. The mill wheel is too far away."
  > east. touch wheel
  expect "Wet moss"
