# Going about.

reply no_way "[who] can't go that way."
reply is_shut it "[subject_is it]shut."
reply must_get_off it "[who] must get [if it is a supporter]off[else]out of[end] [the it] first."

# The rest of the line is dropped unless the move succeeds.
action "go DIRECTION", "walk/run DIRECTION", "DIRECTION":
  if place of actor is enterable and direction is out: do get off
  now interrupted
  if place of actor is enterable and place of actor is not a vehicle: refuse must_get_off place of actor
  let way be exit direction of here
  if way is nothing or direction is barred:
    exit_refusal
    if way is nothing and direction is in: enter_only_way
    refuse no_way
  if way is a door:
    if way is shut: refuse is_shut way
    if front of way is here: now way is back of way
    else: now way is front of way
  travel way

# Given the room ahead, stops if the actor may not go there.
routine check_way room: return

routine travel room:
  check_way room
  now not interrupted
  if place of actor is a vehicle:
    let seat be place of actor
    move seat to room
    now seat is moved
  else: move actor to room
  report_move

reply departs "[The actor] goes."

routine report_move:
  if actor is a person: report departs
  else: report

# IN needs no exit where there is just one thing to go into.
routine enter_only_way:
  let only be nothing
  for each way_in in here when it is not a supporter:
    if only is not nothing: return
    now only is it
  if only is nothing: return
  now not interrupted
  do enter only

reply cannot_enter "[who] can't go there."
reply already_there "[subject_is actor]there already."
reply got_in "[subject_is actor]now [if noun is a supporter]on[else]in[end] [the noun]."

condition way_in it: it is enterable or it is a door or destination of it is not nothing

action "enter THING:way_in", "go/walk/run THING:way_in", "go/walk/run/get in THING:way_in",
    "go/walk/run to THING:way_in", "enter":
  if noun is nothing: do go in
  if noun is not way_in: refuse cannot_enter
  if noun is enterable:
    if actor is in noun: refuse already_there
    if noun is shut: refuse is_shut noun
    touch noun
    move actor to noun
    report got_in
    stop
  for each exit:
    let way be exit it of here
    if way is noun or way is destination of noun: do go it
    if destination of noun is not nothing and way is a door:
      let goal be destination of noun
      if front of way is goal or back of way is goal: do go it
  travel destination of noun

action "go through THING:door", "walk/run through THING:door" needs door: do enter

action "climb THING:way_in", "climb/get/sit/stand on THING:way_in", "climb/sit in THING:way_in" needs enterable:
  do enter

reply not_on_anything "[subject_is actor]not in or on anything."

routine check_getting_off: return

action "get off", "get/climb out/off/down/up", "stand", "stand up" needs enterable:
  let seat be place of actor
  if seat is not enterable: refuse not_on_anything
  if seat is shut: refuse is_shut seat
  check_getting_off
  move actor to place of seat
  report done

understand "get/climb out/off THING" as get off

action "exits":
  if dark: refuse darkness
  run list_exits
  if not list_begun: no_exits

reply no_exits "There are no exits."
