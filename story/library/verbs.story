# Looking, and verbs that do nothing until a story's rules say otherwise.

action "look", "l", "look/l around":
  now here is not visited
  run look_around
  report

reply nothing_special "[You|I] see nothing special about [the noun]."
reply on_or_off "[subject_is noun][if noun is on]on[else]off[end]."
reply open_or_shut "[subject_is noun][if noun is shut]shut[else]open[end]."

routine describe:
  description noun
  if noun is not openable and noun is not switchable: nothing_special

# This comes first, so that a story with rules for it takes the word from `examine`.
action "read THING" if used:
  report
  do examine

action "examine THING", "x/read THING", "look/l at THING", "look/l THING":
  run describe
  if noun is switchable: on_or_off
  if noun is openable: open_or_shut
  if noun is a holder: run list_contents noun
  report

reply nothing_there "[You|I] find nothing."

action "search THING:holder", "look/l in/on THING:holder" needs container or supporter:
  if noun is shut and noun is not transparent: refuse is_shut noun
  run list_contents noun
  for each listed in noun:
    report
    stop
  report nothing_there

reply empty_handed "[subject_is actor]carrying nothing."

# Stops if the actor holds nothing.
routine check_load:
  for each thing in actor: return
  refuse empty_handed

action "inventory", "i/inv":
  check_load
  if actor is a person: refuse list_contents actor
  run list_inventory
  report

reply time_passes "Time passes."

action "wait", "z": report time_passes

reply nothing_happens "Nothing happens."
reply nothing_unusual "[You|I] notice nothing unusual."
reply no_violence "Violence won't help."

routine handle:
  touch noun
  report nothing_happens

action "look under THING", "l under THING" if used: report nothing_there
action "push THING", "press THING" if used: handle
action "pull THING" if used: handle
action "move THING", "lift THING" if used: handle
action "turn THING" if used: handle
action "rub THING", "clean THING" if used: handle
action "wave THING:held" if used: handle
action "use THING" if used: handle
action "touch THING", "feel THING" if used: handle
action "drink THING" if used: refuse cannot
action "burn THING" if used: refuse cannot
action "cut THING" if used: refuse cannot
action "jump" if used: report nothing_happens
action "swim" if used: report nothing_happens
action "dig" if used: report nothing_there
action "sing" if used: report nothing_happens
action "sleep" if used: report time_passes
action "listen" if used: report nothing_unusual
action "listen to THING" if used: report nothing_unusual
action "smell THING", "sniff THING" if used: report nothing_unusual
action "taste THING" if used: report nothing_unusual
action "say TOPIC", "say \" TOPIC" if used: report nothing_happens

trait weapon

# Never true, until a part extends it to pass over some weapons.
condition passed_over it: player is nothing
condition wielded it: it is a weapon and it is carried by actor and it is not passed_over

action "attack THING:someone with THING:wielded", "kill/hit/fight THING:someone with THING:wielded" if used:
  if second is not inside actor: refuse not_holding second
  report no_violence

action "break THING", "smash THING" if used: report no_violence

action "throw THING:held at THING", "throw THING:held to THING" if used:
  hold
  move noun to place of actor
  report dropped

action "feed THING:held to THING:someone" if used:
  hold
  report
  do give

understand "feed THING:someone THING:held", "feed THING:someone with THING:held" as feed reversed

action "show THING:held to THING:someone" if used: report nothing_happens
understand "show THING:someone THING:held" as show reversed
