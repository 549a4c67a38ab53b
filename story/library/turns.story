# The course of a game and of each turn.

number score 0 to 9999
number turns 0 to 9999

flag redirected     # set by `do`
flag quiet          # set by `try ... quietly`
flag answered       # an `after` rule has printed something

# The room that was last described.
variable shown

routine begin:
  now action is nothing
  now topic is nothing
  now noun is nothing
  now second is nothing
  now direction is nothing
  now adverb is nothing
  now actor is player
  banner
  opening_rules
  catch_up

routine banner:
  if titled: "[title][if credited], by [author][end][line]"

# Stops an action before any rule sees it.
routine before_rules: return

routine attempt_once:
  now not redirected
  if not meta:
    before_rules
    instead_rules
  perform

# An action may turn into another three times over.
routine attempt:
  run attempt_once
  if redirected:
    run attempt_once
    if redirected: run attempt_once
    if redirected: run attempt_once

reply game_is_over "The game is over: RESTART or RESTORE?"

routine pass_time:
  now actor is player
  add 1 to turns
  notice_changes
  turn_rules

routine end_turn:
  if over: stop
  pass_time
  after_turn
  catch_up

routine after_turn: return

routine catch_up:
  notice_changes
  show_status

# Describes a new room, or the old one if light has come or gone.
routine notice_changes:
  if (here is unlit or dark_for_now) and not light_in_sight:
    if dark and here is shown: return
    now dark
  else:
    if not dark and here is shown: return
    now not dark
  now shown is here
  place_doors
  run look_around

# After the state has been replaced.
routine resume:
  now shown is nothing
  now interrupted
  catch_up

routine tell_score:
  "[if scored]Score: [score] of [maximum_score]. [end]Turns: [turns]."
  tell_rank

routine tell_rank: return

routine finish:
  now over
  now interrupted
  show_status
  tell_score

reply you_have_won "You have won."
reply you_have_lost "You have lost."

routine victory:
  finish
  you_have_won

routine defeat:
  finish
  you_have_lost

routine player_dies: lose

# Mends whatever ailed a player who is brought back to life.
routine revive: return

meta action "score": tell_score

reply done "Done."

meta action "verbose":
  now verbose
  done

meta action "brief":
  now not verbose
  done

reply game_saved "Saved."
reply not_saved "Not saved."

meta action "save", "save game":
  if saved: game_saved
  else: not_saved

reply game_restored "Restored."
reply no_save "There is no good save of this game."

meta action "restore", "restore game":
  if not restored: refuse no_save
  game_restored
  resume

meta action "restart":
  restart
  begin
  now interrupted

reply goodbye "Goodbye."

meta action "quit/q":
  finish
  goodbye
