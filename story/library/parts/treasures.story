# Points for finding things and places, and for storing things; and ranks.

measure for_finding     # scored once, when the thing is first held or the room first entered
measure for_storing     # scored for as long as the thing is in the treasury
variable treasury       # a room or a container, which the story sets at the start
state discovered

condition treasure it: for_finding of it is not 0 or for_storing of it is not 0

routine discover it:
  if for_finding of it is 0 or it is discovered: return
  now it is discovered
  score for_finding of it

# What the treasury is worth, and what it was worth at the last count.
number hoard 0 to 9999
number former_hoard 0 to 9999

# Things are counted where they lie, so it does not matter who moved them, or how.
routine count_treasures:
  discover here
  for each thing inside player: discover it
  if treasury is nothing: return
  now former_hoard is hoard
  now hoard is 0
  for each thing inside treasury when it is not inside player and place of it is not a person:
    discover it
    score for_storing of it
    add for_storing of it to hoard
  subtract former_hoard from score

extend routine notice_changes: count_treasures
extend routine finish: count_treasures

routine rank:
  if score >= maximum_score: say "Master"
  else if score is 0: say "Beginner"
  else: say "Adventurer"

reply ranked "Rank: [rank]."

extend routine tell_rank: ranked
