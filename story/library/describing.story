# Names, lists and rooms.

routine the it:
  if it is not proper: say "the "
  say "[it]"

routine capital_the it:
  if it is not proper: say "The "
  say "[it]"

routine a it:
  if it is plural or it is takes_some: say "some "
  else if it is takes_an: say "an "
  else if it is not proper: say "a "
  say "[it]"

routine capital_a it:
  if it is plural or it is takes_some: say "Some "
  else if it is takes_an: say "An "
  else if it is not proper: say "A "
  say "[it]"

# "The box is " or "The keys are "
routine subject_is it:
  if it is player: say "[You're|I'm] "
  else: say "[The it] [if it is plural]are[else]is[end] "

# Never true, until a part extends it to leave things out of a list.
condition concealed it: player is nothing

condition listed it: it is not concealed and
  it is not scenery and it is not a door and not (it is a vehicle and player is in it) and
  (it is not introduced or it is moved or place of it is not here)

# Stops if there is nothing to be seen.
routine check_contents holder:
  for each listed in holder when it is visible: return
  stop

flag list_begun

# "a hat, a lamp and a sack." Each name waits until it is known whether another follows.
routine list holder:
  let waiting be nothing
  now not list_begun
  for each listed in holder:
    if waiting is not nothing:
      if list_begun: say ", "
      now list_begun
      list_item waiting
    now waiting is it
  if list_begun: say " and "
  list_item waiting
  "."

routine list_item it:
  say "[a it]"
  remark_on it

routine remark_on it:
  if it is worn: say " (worn)"

routine list_contents it:
  check_contents it
  if it is a person: say "[The it] has "
  else: say "[if it is a supporter]On[else]In[end] [the it] [you|I] see "
  list it

routine list_room:
  for each introduced in here when it is not moved: run introduction it
  check_contents here
  say "[You|I] can see "
  list here

routine list_inventory:
  say "[You're|I'm] carrying "
  list player
  for each holder inside player: run list_contents it

routine list_exits:
  now not list_begun
  for each exit when it is not barred:
    say "[if list_begun], [else]Exits: [end][it]"
    now list_begun
    let way be exit it of here
    if way is a door: say " through [the way]"
  if not list_begun: stop
  "."

flag verbose

reply darkness "It is too dark to see."

# Stops if it is dark.
routine look_around:
  if dark: refuse darkness
  say "[here]"
  if place of player is enterable:
    let seat be place of player
    say " ([if seat is a supporter]on[else]in[end] [the seat])"
  ""
  if verbose or here is not visited: run description here
  now here is visited
  run list_room
  for each holder inside here when it is not inside player: run list_contents it
  run list_exits

routine show_status:
  status " [if dark]Darkness[else][here][end] [if scored] Score: [score] [end] Turns: [turns] "
