# What goes with the two-word parser: from a verb and a noun to an action and its things.

# The compiler fills these in, for each verb and for each thing.
property bare_action, noun_action, direction_action
property noun_word

routine notice it: return

reply empty_line "Pardon?"
reply unknown_verb "I don't know how to [word]."
reply not_understood "I don't understand that."
reply not_here "[You|I] see no such thing here."
reply ask_what "What? Give a verb and a noun."
reply no_means "[You|I] see no way to do that yet."

# The engine leaves the verb in `action` and the noun's word in `topic`.
routine understand:
  now noun is nothing
  now second is nothing
  now direction is nothing
  if set_phrase: return
  if verb_unknown:
    if topic is nothing: refuse empty_line
    if not word_is_direction: refuse unknown_verb
  let verb be action
  if topic is nothing:
    now action is bare_action of verb
    if action is nothing: refuse ask_what
    return
  if word_is_direction:
    now action is direction_action of verb
    now direction is topic
    if action is not nothing: return
  now action is noun_action of verb
  if action is nothing: refuse not_understood
  if not takes_topic: find_things

routine find_things:
  for each thing when noun_word of it is topic and it is visible:
    if noun is nothing or it is suited_to_noun: now noun is it
  if noun is nothing: refuse not_here
  if takes_second:
    for each thing when it is suited_to_second and it is visible: now second is it
    if second is nothing: refuse no_means

routine act:
  understand
  if over and not meta: refuse game_is_over
  let typed be action
  run attempt
  now action is typed
  if not meta: end_turn
