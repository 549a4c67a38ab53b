# One thing held ready, among those that the player carries.

variable readied

condition ready it: it is readied and it is carried by player and it is not worn

every turn when readied is not nothing and readied is not ready: now readied is nothing

extend routine remark_on it:
  if it is ready: say " (ready)"

# ATTACK does not ask which weapon, if one is ready.
extend condition passed_over it: it is carried by player and it is not readied and
  readied is a weapon and readied is ready

reply now_ready "[You|I] hold [the noun] ready."
reply already_ready "[subject_is noun]ready already."
reply not_ready "[subject_is actor]not holding that ready."
reply put_by it "(putting [the it] away)"

action "ready THING:held", "wield/draw/hold THING:held":
  if actor is a person: refuse cannot
  if noun is ready: refuse already_ready
  hold
  if readied is ready: put_by readied
  now readied is noun
  report now_ready

action "put away THING:ready", "put THING:ready away", "stow/sheathe/unready THING:ready":
  if noun is not ready or actor is a person: refuse not_ready
  now readied is nothing
  report done
