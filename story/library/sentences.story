# What goes with the full-sentence parser: its small words, what it says, and talking.

synonym ".", "!", "?", ";" for then
synonym "," for "and"
synonym except for but
synonym everything, both for all
synonym g for again
synonym into, inside for in
synonym onto for on

# The engine relies on the order of these.
variable pronoun_it, pronoun_him, pronoun_her

routine notice it:
  if it is nothing or it is player: return
  if it is female: now pronoun_her is it
  else if it is male: now pronoun_him is it
  else:
    now pronoun_it is it
    if it is a person:
      now pronoun_him is it
      now pronoun_her is it

# AGAIN does not parse afresh, and one of several nouns may have gone.
routine check_present it:
  if it is not nothing and it is not visible:
    now interrupted
    refuse not_here

flag obeying

routine obey:
  now obeying
  stop

reply ignores_order "[The actor] has other ideas."

# Stops unless the actor agrees to do the action in hand.
routine hear_order:
  now not obeying
  if not order_answered: refuse ignores_order
  if not obeying: stop

routine act:
  if not meta:
    if over:
      now interrupted
      refuse game_is_over
    check_present noun
    if second is not nothing:
      check_present second
      notice second
    notice noun
    if actor is a person:
      check_present actor
      hear_order
  attempt

# Whoever is acting, to begin a sentence.
routine who:
  if actor is a person: say "[The actor]"
  else: say "[You|I]"

routine label it: say "[it]: "

reply empty_line "Pardon?"
reply line_too_long "That is too many words."
reply unknown_word "I don't know the word \"[word]\"."
reply nothing_to_correct "There is nothing to correct."
reply nothing_to_repeat "There is nothing to repeat."
reply no_verb "There is no verb there."
reply not_understood "I don't understand that."
reply not_here "[You|I] see no such thing here."
reply no_meaning "I don't know what \"[word]\" means yet."
reply only_one "Only one thing will do there."
reply guess it "([preposition][the it])"
reply nothing_fits "There is nothing to do that to."

routine nothing_suits:
  if second is shut: refuse is_shut second
  if action is drop: check_load
  nothing_fits

reply ask_what "[preposition][if action is go]where[else]what[end]?"
routine ask_which: say "Which [word]: "
routine ask_which_one: say "Which: "
routine choice it: say "[the it] or "
reply last_choice it "[the it]?"

reply game_undone "Undone."
reply nothing_to_undo "There is nothing to undo."

meta action "undo":
  if not undone: refuse nothing_to_undo
  game_undone
  resume

reply cannot_talk "[You|I] can't talk to [the noun]."
reply no_answer "There is no reply."

routine address:
  if noun is not a person:
    now interrupted
    refuse cannot_talk

meta action "order THING:someone to COMMAND", "tell/ask THING:someone to COMMAND",
    "tell/ask THING:someone \" COMMAND", "THING:someone , COMMAND" needs person:
  address
  notice noun
  now actor is noun

action "ask THING:someone about TOPIC" needs person:
  address
  report no_answer

action "tell THING:someone about TOPIC" needs person:
  address
  report no_answer

action "talk to THING:someone", "greet THING:someone" needs person:
  address
  report no_answer
