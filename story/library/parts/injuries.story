# Wounds cut what a fighter can carry.

include weight, combat

extend routine hinder it:
  if it is not a fighter: return
  add wounds of it to burden
  add wounds of it to burden
