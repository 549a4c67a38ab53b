# Adverbs, and the time and effort that each takes.

adverb quietly, carefully, quickly
synonym silently, softly, stealthily for quietly
synonym slowly, cautiously, closely, thoroughly, gently for carefully
synonym fast, hastily, hurriedly for quickly

pace is one of steady, stealthy, careful, hasty

# Each hasty action adds one, and each other action takes one away.
number exertion 0 to 99 for player
number exertion_limit 0 to 99 starts at 4

# Haste takes half a turn, so the world moves after every second hasty action.
flag half_gone

reply out_of_breath "[You're|I'm] too out of breath to hurry."

routine hurry:
  if actor is not a person and exertion >= exertion_limit:
    now pace is steady
    now interrupted
    refuse out_of_breath
  now pace is hasty

extend routine act:
  now pace is steady
  if meta or over: return
  if adverb is quietly: now pace is stealthy
  if adverb is carefully: now pace is careful
  if adverb is quickly and action is not wait: hurry

reply say_which_way "Give a direction in the same command."

# The parser must not ask where, since it would take a bare direction as a plain GO.
action "sneak DIRECTION", "creep/tiptoe DIRECTION", "sneak/creep/tiptoe":
  if direction is nothing: refuse say_which_way
  now pace is stealthy
  do go

action "dash DIRECTION", "hurry/rush/sprint DIRECTION", "dash/hurry/rush/sprint":
  if direction is nothing: refuse say_which_way
  hurry
  do go

extend routine end_turn:
  if over: return
  if pace is hasty and actor is not a person:
    add 1 to exertion
    if not half_gone:
      now half_gone
      catch_up
      stop
    now not half_gone
  else: subtract 1 from exertion
  if pace is stealthy or pace is careful: pass_time
