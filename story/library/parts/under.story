# Things under other things, and things hidden there until found.

# What a thing starts hidden under. It is out of play until found.
property under

# Things can be put under it. They are held by it, as those on it are, and marked `beneath`.
trait cover
state beneath
state unearthed

at start:
  for each thing when under of it is not nothing: remove it

# While this is set, lists show what is beneath and nothing else.
flag peering

extend condition concealed it: it is beneath and not peering or it is not beneath and peering
extend condition holder it: it is a cover
extend condition loose it: it is beneath and it is portable

routine list_under it:
  now peering
  run list_beneath it
  now not peering

routine list_beneath it:
  check_contents it
  say "Under [the it] [you|I] see "
  list it

extend routine list_contents it:
  if it is a cover and action is not search: list_under it

# Brings what is hidden under the noun into play.
routine unearth:
  for each thing when under of it is noun and it is not unearthed:
    now it is unearthed
    if it is nowhere:
      move it to noun
      now it is beneath
      notice it

reply found_under it "Under [the noun] [you|I] find [a it]."

# Leaves what was under the noun in plain view.
routine uncover:
  unearth
  for each beneath in noun:
    found_under it
    now it is not beneath
    move it to place of noun

# Stops, having reported, if anything is under the noun. A lid would hide what stayed beneath it.
routine look_beneath:
  touch noun
  unearth
  for one beneath in noun:
    if noun is a cover and noun is not openable: list_under noun
    else: uncover
    report
    stop

replace action "look under THING:cover", "l/search/feel under THING:cover":
  look_beneath
  report nothing_there

replace action "move THING", "lift THING":
  look_beneath
  report nothing_happens

instead of search when noun is not a container and noun is not a supporter and noun is not a person:
  do look under noun

after search cover:
  for one beneath in noun: list_under noun

extend routine check_take: uncover

after take: now noun is not beneath

# From under the bed to on it is a real move.
extend routine put_away:
  if noun is beneath: hold

reply cannot_put_under "[who] can't put things under [the second]."

action "put THINGS:held under THING:cover", "hide/drop/slide THINGS:held under THING:cover" needs cover:
  if noun is second or second is inside noun: refuse inside_itself
  if second is not a cover or second is openable or second is inside actor: refuse cannot_put_under
  if noun is beneath and noun is in second: refuse already_in
  touch second
  hold
  move noun to second
  now noun is beneath
  report done

understand "take/get THINGS:beneath from under THING:cover" as take

synonym beneath, underneath, below for under
