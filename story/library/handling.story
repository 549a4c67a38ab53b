# Taking, putting, opening and wearing.

reply out_of_reach it "[who] can't reach [the it]."

routine touch it:
  if it is not reachable: refuse out_of_reach it

reply taken "Taken."
reply already_held "[subject_is actor]holding that already."
reply cannot_take_self "That would be a feat."
reply cannot_take "[who] can't take [the noun]."
reply not_in_that "[subject_is noun]not there."
reply kept_by it "[The it] won't let go of that."

# Parts extend this, and stop if the taker may not have the noun.
routine check_take taker: return

action "take THINGS:loose", "get THINGS:loose", "pick up THINGS:loose", "pick THINGS:loose up":
  if noun is carried by actor: refuse already_held
  if noun is actor: refuse cannot_take_self
  if second is not nothing and noun is not inside second: refuse not_in_that
  if actor is inside noun: refuse must_get_off noun
  if noun is not portable: refuse cannot_take
  if place of noun is a person: refuse kept_by place of noun
  touch noun
  check_take actor
  move noun to actor
  now noun is moved
  report taken

understand "take/get THINGS:taken_from from/out/off THING:holder" as take
understand "remove THINGS:taken_from from THING:holder" as take

reply first_taking "(first taking [the noun])"
reply first_taking_off "(first taking [the noun] off)"

# Stops unless the noun ends up in the actor's hands.
routine hold:
  if noun is worn and noun is carried by actor:
    first_taking_off
    try take off noun quietly
    if noun is worn: stop
  if noun is not carried by actor:
    if noun is portable: first_taking
    try take noun quietly
    if noun is not carried by actor: stop

reply dropped "Dropped."
reply not_holding it "[subject_is actor]not holding [the it]."

action "drop THINGS:held", "put THINGS:held down", "put down THINGS:held":
  if noun is not inside actor: refuse not_holding noun
  hold
  move noun to place of actor
  report dropped

reply inside_itself "[who] can't put a thing inside itself."
reply already_in "[subject_is noun]there already."
reply cannot_hold "[who] can't put things [if action is put on]on[else]in[end] [the second]."

# Parts extend this, and stop if the second thing has no room for the noun.
routine check_put: return

routine put_away:
  if noun is second or second is inside noun: refuse inside_itself
  if noun is in second: refuse already_in
  if second is shut: refuse is_shut second
  touch second
  check_put
  hold
  move noun to second
  report done

action "put THINGS:held in THING:container", "drop THINGS:held in THING:container":
  if second is not a container: refuse cannot_hold
  put_away

action "put THINGS:held on THING:supporter", "drop THINGS:held on THING:supporter":
  if second is not a supporter: refuse cannot_hold
  put_away

reply cannot "[who] can't do that to [the noun]."
reply already_open "[subject_is noun]open already."
reply is_locked "[subject_is noun]locked."
reply opened "Opened."

action "open THING:shut":
  if noun is not openable: refuse cannot
  if noun is open: refuse already_open
  if noun is locked: refuse is_locked
  touch noun
  now noun is open
  report opened
  if noun is not transparent: reveal

routine reveal:
  for each thing in noun: notice it
  list_contents noun

reply already_shut "[subject_is noun]shut already."
reply closed "Closed."

condition closable it: it is openable and it is open

action "close THING:closable", "shut THING:closable":
  if noun is not openable: refuse cannot
  if noun is shut: refuse already_shut
  touch noun
  now noun is shut
  report closed

condition usable_key it: it is an opener and it is inside actor

reply does_not_fit "[The second] won't fit."
reply must_shut_first "[who] must shut [the noun] first."
reply not_locked "[subject_is noun]not locked."
reply now_locked "Locked."
reply now_unlocked "Unlocked."

routine try_key:
  touch noun
  if second is not inside actor: refuse not_holding second
  touch second
  if matching_key of noun is not second: refuse does_not_fit

action "unlock THING:locked with THING:usable_key" needs lockable:
  if noun is not lockable: refuse cannot
  if noun is unlocked: refuse not_locked
  try_key
  now noun is unlocked
  report now_unlocked

action "open THING:locked with THING:usable_key" needs lockable:
  if noun is locked: try unlock
  if noun is not locked and noun is lockable: do open
  if noun is not lockable: refuse cannot

action "lock THING:lockable with THING:usable_key" needs lockable:
  if noun is not lockable: refuse cannot
  if noun is locked: refuse is_locked
  if noun is open: refuse must_shut_first
  try_key
  now noun is locked
  report now_locked

reply now_worn "[subject_is actor]now wearing [the noun]."
reply already_worn "[subject_is actor]wearing that already."
reply not_worn "[subject_is actor]not wearing that."

action "wear THING:wearable", "put on THING:wearable", "put THING:wearable on" needs wearable:
  if noun is not wearable: refuse cannot
  if noun is worn and noun is carried by actor: refuse already_worn
  hold
  now noun is worn
  report now_worn

action "take off THING:worn", "take THING:worn off", "remove THING:worn" needs wearable:
  if noun is not worn or noun is not carried by actor: refuse not_worn
  now noun is not worn
  report done

reply already_on "[subject_is noun]on already."
reply already_off "[subject_is noun]off already."
reply now_on "[subject_is noun]now on."
reply now_off "[subject_is noun]now off."

action "switch on THING:switchable", "turn on THING:switchable", "switch/turn THING:switchable on",
    "light THING:switchable" needs switchable:
  if noun is not switchable: refuse cannot
  if noun is on: refuse already_on
  touch noun
  now noun is on
  report now_on

action "switch off THING:switchable", "turn off THING:switchable", "switch/turn THING:switchable off",
    "extinguish THING:switchable" needs switchable:
  if noun is not switchable: refuse cannot
  if noun is off: refuse already_off
  touch noun
  now noun is off
  report now_off

reply eaten "Eaten."

action "eat THING:edible" needs edible:
  if noun is not edible: refuse cannot
  hold
  remove noun
  report eaten

reply not_wanted "[The second] won't take [the noun]."

routine offer: report not_wanted

action "give THING:held to THING:someone", "offer THING:held to THING:someone" needs person:
  if second is not someone: refuse nothing_happens
  hold
  if second is not player: offer
  else:
    check_take player
    move noun to player
    report done

understand "give/offer THING:someone THING:held" as give reversed
