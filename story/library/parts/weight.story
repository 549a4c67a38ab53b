# Weight, a limit to what can be carried, fatigue, and passages too narrow for a load.

measure weight 1

number weight_limit 0 to 9999 starts at 20 for player
number count_limit 0 to 9999 starts at 8 for player

number load 0 to 9999       # set by `weigh_load`
number burden 0 to 9999     # set by `find_burden`
number fatigue 0 to 9999 for player

# The weight of all that it holds, at any depth.
routine weigh_load it:
  now load is 0
  for each thing called piece inside it: add weight of piece to load

# Whatever lowers the carrier's limit extends this, and adds to `burden`.
routine hinder it:
  if it is player: add fatigue to burden

# The load and every hindrance, which together may not pass `weight_limit`.
routine find_burden it:
  weigh_load it
  now burden is load
  hinder it

number handfuls 0 to 9999

reply hands_full it "[subject_is it]holding too many things."
reply too_heavy "That would be too heavy a load."

extend routine check_take taker:
  now handfuls is 0
  for each thing in taker when it is not worn: add 1 to handfuls
  if handfuls >= count_limit: refuse hands_full taker
  if noun is inside taker: return
  find_burden taker
  weigh_load noun
  add load to burden
  add weight of noun to burden
  if burden > weight_limit: refuse too_heavy

# A room may have one narrow passage, which admits a load of up to its `clearance` either way.
property narrow_to
measure clearance

reply too_narrow "The way is too narrow for such a load."

routine squeeze it:
  let seat be place of actor
  if seat is a vehicle:
    weigh_load seat
    add weight of seat to load
  else: weigh_load actor
  if load > clearance of it: refuse too_narrow

trait tiring

reply too_tired "[subject_is actor]too tired to carry so much that way."
reply tires "[You're|I'm] getting tired."
reply rested "[You|I] rest, and feel better for it."

extend routine check_way way:
  if narrow_to of here is way: squeeze here
  if narrow_to of way is here: squeeze way
  if way is tiring and actor is player and place of actor is not a vehicle:
    find_burden actor
    if load is 0: return
    if burden > weight_limit: refuse too_tired
    add 1 to fatigue
    if burden is weight_limit: tires

action "rest", "have/take rest" needs tiring:
  if actor is player: now fatigue is 0
  report rested
