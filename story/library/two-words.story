# What goes with the two-word parser: from a verb and a noun to an action and its things.

# The compiler fills these in, for each verb and for each thing.
property bare_action, noun_action, direction_action
property noun_word

routine notice it: return
routine address: return
routine hear_order: stop
routine who: say "[You|I]"

# The verb that came without a noun, which the next line may give.
variable waiting_verb

reply empty_line "Pardon?"
reply unknown_verb "I don't know how to [word]."
reply unknown_word "I don't know the word \"[word]\"."
reply not_understood "I don't understand that."
reply not_here "[You|I] see no such thing here."
reply ask_what "[if direction_action of action is nothing]What[else]Where[end] [do you want to|shall I] [word]?"
reply no_means "[You|I] see no way to do that yet."

# The engine leaves the verb in `action` and the noun's word in `topic`.
routine understand:
  now noun is nothing
  now second is nothing
  now direction is nothing
  if verb_unknown and not word_is_direction:
    if waiting_verb is nothing or word_unknown: refuse unknown_verb
    now action is waiting_verb
  now waiting_verb is nothing
  if set_phrase: return
  let verb be action
  if topic is nothing:
    if verb_unknown: refuse empty_line
    if bare_action of verb is nothing:
      now waiting_verb is verb
      refuse ask_what
    now action is bare_action of verb
    return
  if word_is_direction:
    now action is direction_action of verb
    now direction is topic
    if action is not nothing: return
  now action is noun_action of verb
  if action is nothing: refuse not_understood
  if not takes_topic: find_things

routine find_things:
  if word_unknown: refuse unknown_word
  for each thing inside here when noun_word of it is topic and it is visible:
    if noun is nothing or it is suited_to_noun: now noun is it
  if noun is nothing: refuse not_here
  if takes_second:
    for each thing inside here when it is suited_to_second and it is visible: now second is it
    if second is nothing: refuse no_means

routine act:
  understand
  if over and not meta: refuse game_is_over
  let typed be action
  run attempt
  now action is typed
  if not meta: end_turn
