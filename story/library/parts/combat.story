# Fights. All but plain blows, wounds and healing is dropped unless a story has a use for it.

trait fighter: player
number stamina 1 to 99 starts at 5 for fighter    # the wounds that beat it
number wounds 0 to 99 for fighter
measure might           # of a weapon or a foe: added to the roll for its blows
state calm for fighter  # until it is attacked

trait staggering        # these three are of a fighter or a weapon
trait disarming
trait stunning
trait brittle           # a weapon that breaks when it deals a serious wound
trait missile           # a weapon that can be thrown
trait armed             # a foe that uses a weapon, and picks one up
trait curative
measure parry           # the blows in a hundred that a foe turns aside
property weakness       # the weapon that a foe fears most
property bane           # what beats a foe at a stroke
property refuge         # where a foe flees

# A story may set these at the start.
flag wounds_weaken, score_strengthens

state staggered for fighter
state unconscious for fighter
extend condition idle it: it is unconscious

# The blow in hand.
variable striker, struck, arms
number blow 0 to 999

condition foe it: it is a fighter and it is not playable

# Attacking

replace action "attack THING:foe with THING:wielded", "attack/kill/hit/fight THING:foe":
  if noun is not a fighter or noun is actor: refuse no_violence
  if second is nothing:
    choose_weapon actor
    if arms is not nothing: do attack noun with arms
  else if second is not inside actor: refuse not_holding second
  assault

action "punch THING:foe", "attack/kill/hit/fight THING:foe with hands/fists" if used:
  if noun is not a fighter or noun is actor: refuse no_violence
  assault

routine choose_weapon owner:
  now arms is nothing
  now blow is 0
  for each weapon in owner when it is not passed_over and blow <= might of it:
    now arms is it
    now blow is might of it

routine assault:
  touch noun
  now arms is second
  now struck is noun
  strike actor
  report

# One blow

routine swing:
  if striker is not player: say "[The striker] attack[ending striker]. "
  else if arms is nothing: say "[You|I] lash out. "
  else if arms is a missile and action is throw at: say "[You|I] hurl [the arms]. "
  else: say "[You|I] swing [the arms]. "

routine ending it: if it is not plural and it is not player: say "s"

reply missed "[if 1 in 2]The blow goes wide[else]A near miss[end]."
reply lightly_wounded "[subject_is struck][if 1 in 2]grazed[else]bruised[end]."
reply seriously_wounded "[subject_is struck]badly hurt."

routine strike it:
  now striker is it
  now struck is not calm
  swing
  if struck is unconscious and struck is not player or
      bane of struck is not nothing and bane of struck is arms:
    finishing_blow
    beat struck
    return
  if parry of struck is not 0:
    roll blow
    if blow < parry of struck:
      parried
      return
  weigh_blow
  if blow < 50:
    missed
    return
  if blow < 60 and (striker is staggering or arms is staggering):
    now struck is staggered
    is_staggered
    return
  if blow < 70 and (striker is disarming or arms is disarming):
    for each weapon in struck:
      move it to here
      is_disarmed it
      return
  if blow < 90: lightly_wounded
  else:
    seriously_wounded
    add 1 to wounds of struck
    if arms is brittle:
      remove arms
      breaks arms
  wound struck
  if (striker is stunning or arms is stunning) and blow >= 90 and wounds of struck > 0: knock_out struck

routine weigh_blow:
  roll blow
  add might of striker to blow
  add might of arms to blow
  if weakness of struck is not nothing and weakness of struck is arms: add 30 to blow
  if wounds_weaken:
    if wounds of striker > 0: subtract 10 from blow
    if wounds of striker > 2: subtract 10 from blow
  if score_strengthens and striker is player: add_progress
  adjust_blow

routine add_progress:
  if score > 30: add 30 to blow
  else: add score to blow

routine adjust_blow: return

reply finishing_blow "One blow is enough."
reply parried "[subject_is struck]too quick, and the blow is turned aside."
reply is_staggered "[subject_is struck]sent reeling."
reply is_disarmed it "[subject_is struck]disarmed, and [the it] fall[ending it] to the ground."
reply breaks it "[The it] break[ending it] to pieces."
reply knocked_out it "[subject_is it]knocked out."

# Wounds

timer mending 8 turns
  at 0:
    start mending
    for each fighter: mend it

routine mend it:
  subtract 1 from wounds of it
  now it is not staggered

routine wound it:
  start mending
  add 1 to wounds of it
  if wounds of it >= stamina of it: beat it

routine beat it:
  now wounds of it is 0
  now it is not staggered
  now it is not unconscious
  if it is player: player_beaten
  else: foe_beaten it

routine player_beaten: player_dies

extend routine revive:
  now wounds of player is 0
  now player is not staggered
  now player is not unconscious

reply slain it "[subject_is it]slain."

routine foe_beaten it:
  slain it
  drop_loot it
  remove it

reply drops_loot it "[The it] fall[ending it] to the ground."

routine drop_loot owner:
  for each thing in owner:
    move it to place of owner
    drops_loot it

reply health it "[subject_is it][if wounds of it is 0]unhurt[else][if wounds of it > 1]badly [end]hurt[end]."

meta action "diagnose": health player

# Knock-outs

flag someone_out
number stupor 0 to 3

routine knock_out it:
  if it is unconscious: return
  now it is unconscious
  now someone_out
  now stupor is 3
  knocked_out it
  if it is not player: drop_loot it

reply out_cold it "[subject_is it]out cold."
reply comes_round it "[subject_is it]awake again."

routine come_round:
  subtract 1 from stupor
  if stupor > 0: return
  now not someone_out
  for each unconscious:
    now it is not unconscious
    if it is here: comes_round it

extend routine before_rules:
  if actor is unconscious: refuse out_cold actor

instead of attack, punch, throw at when actor is staggered:
  now actor is not staggered
  recovers actor

# The foes' turn

every turn:
  for each foe in here when it is not calm and it is not unconscious: foe_acts it
  if someone_out: come_round

reply recovers it "[subject_is it]still off balance."
reply flees it "[The it] flee[ending it]."
reply swigs it "[The it] gulp[ending it] something down."
reply rearms it "[The it] snatch[if it is not plural]es[end] up [the arms]."

# A foe is desperate when its wounds come to half of its stamina.
routine gauge it:
  now blow is wounds of it
  add wounds of it to blow

condition desperate it: blow >= stamina of it

routine foe_acts it:
  if it is staggered:
    now it is not staggered
    recovers it
    return
  for each curative called cure in it:
    gauge it
    if it is desperate:
      swigs it
      remove cure
      dose it
      return
  if refuge of it is not nothing and refuge of it is not here:
    gauge it
    if it is desperate:
      flees it
      drop_loot it
      move it to refuge of it
      return
  now arms is nothing
  if it is armed:
    choose_weapon it
    for each weapon called found in here when arms is nothing and found is portable:
      now arms is found
      move found to it
      rearms it
      return
  now struck is player
  strike it

# Potions and missiles

reply healed it "[subject_is it]whole again."

routine dose it:
  now wounds of it is 0
  healed it

# What is in a vessel need not be taken out first.
routine have_to_hand:
  if noun is not inside actor: refuse not_holding noun
  touch noun

instead of drink curative when actor is a fighter:
  touch noun
  remove noun
  dose actor

instead of give curative to foe when second is not unconscious:
  have_to_hand
  remove noun
  dose second

# The bane may be in an open vessel.
instead of throw at when bane of second is not nothing:
  let doom be bane of second
  if doom is not noun and doom is not in noun or doom is not reachable: continue
  have_to_hand
  touch second
  remove doom
  foe_beaten second

instead of throw missile at foe:
  have_to_hand
  touch second
  move noun to here
  now arms is noun
  now struck is second
  strike actor
