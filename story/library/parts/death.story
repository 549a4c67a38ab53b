# Death, a way back from it, and endings.

# A story may set these, at the start or later.
number spare_lives 0 to 99
number death_penalty 0 to 999
variable afterlife      # the room where the player wakes; at first, where the game begins
variable lost_property  # where belongings go; if nothing, they lie where the player fell

number deaths 0 to 99
flag won, lost

reply you_have_died "[You|I] have died."
reply resurrected "[You're|I'm] given another chance."

at start when afterlife is nothing: now afterlife is here

extend routine player_dies:
  you_have_died
  add 1 to deaths
  subtract death_penalty from score
  if spare_lives > 0: resurrect

# Whatever rule killed the player goes no further.
routine resurrect:
  subtract 1 from spare_lives
  for each thing in player: lose_belonging it
  move player to afterlife
  resurrected
  revive
  now not quiet
  resume
  halt

routine lose_belonging it:
  now it is moved
  if lost_property is nothing: move it to here
  else: move it to lost_property

# Comes before the score, however the story ends.
routine epilogue: return

extend routine victory:
  now won
  run epilogue

extend routine defeat:
  now lost
  run epilogue

reply the_end "The end."

# An ending that is neither won nor lost.
routine conclude:
  run epilogue
  finish
  the_end
  halt
