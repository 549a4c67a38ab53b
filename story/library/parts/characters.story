# Several people to play. The one in hand is out of play, and `player` stands in for them.

variable playing
flag taking_turns   # a story may set this, for people who share a keyboard

# One who could be played next.
condition character it: it is playable and it is not player and it is not nowhere

variable heir

routine hand_over giver:
  copy giver to heir
  move heir to place of giver
  for each thing in giver:
    if it is worn:
      move it to heir
      now it is worn
    else: move it to heir

routine take_over it:
  if playing is not nothing:
    now heir is playing
    hand_over player
  now playing is it
  now heir is player
  hand_over it
  remove it

reply now_playing "[You're|I'm] [the playing]."

# The new room is described at the end of the turn.
routine play_as it:
  if it is not a character: return
  take_over it
  now shown is nothing
  now_playing

extend routine begin:
  for one playable when it is not player:
    if it is nowhere: move it to here
    take_over it

extend routine resume: now_playing

at start: now_playing

# In the order of the story, and round again. It is nothing if there is nobody else.
variable next_character

routine find_next_character:
  now next_character is nothing
  for one character: now next_character is it
  let previous be nothing
  for each playable when it is playing or it is a character:
    if previous is playing:
      now next_character is it
      return
    now previous is it

# Switching

reply already_playing "[You're|I'm] [the playing] already."
reply cannot_play "That is nobody [you|I] can play."
reply nobody_else "There is nobody else to play."
reply must_take_turns "It is [the playing]'s turn."

# Who began this turn, which passes on unless that has changed.
variable mover

action "become TOPIC", "be/play TOPIC", "switch to TOPIC", "play as TOPIC":
  now interrupted
  if actor is not player: refuse nothing_happens
  if taking_turns:
    now mover is nothing
    refuse must_take_turns
  if playing is named_by_topic or topic is player: refuse already_playing
  for each character when it is named_by_topic:
    now not interrupted
    play_as it
    report
    stop
  cannot_play

action "next", "switch":
  if actor is not player: refuse nothing_happens
  if taking_turns: now interrupted
  find_next_character
  if next_character is nothing: refuse nobody_else
  play_as next_character
  report

extend routine act: now mover is playing

extend routine after_turn:
  if not taking_turns or mover is not playing: return
  notice_changes
  find_next_character
  if next_character is nothing: return
  play_as next_character
  now interrupted

reply also_playing it "[The it]: [whereabouts it]."

routine whereabouts it:
  let spot be place of it
  if spot is enterable: now spot is place of spot
  say "[spot]"

meta action "who", "who am i":
  now_playing
  for each character: also_playing it

replace routine show_status:
  status " [playing]: [if dark]Darkness[else][here][end] [if scored] Score: [score] [end]"

extend routine describe:
  if noun is player: description playing

extend routine offer:
  if second is not a character: return
  touch second
  check_take second
  move noun to second
  report done
  stop

# Death

reply character_lost "That is the end of [the playing]."

extend routine player_dies:
  find_next_character
  if next_character is nothing: return
  character_lost
  for each thing in player:
    move it to here
    now it is moved
  now playing is nothing
  take_over next_character
  now not quiet
  resume
  halt
