# Sources, and portions of liquid in vessels.

trait liquid        # a portion, which is in a vessel or out of play
trait vessel        # a container that holds one portion
property yields     # makes a thing the source of a liquid
property spare      # the portion to draw while this one is in play

condition source it: yields of it is not nothing
condition drinkable it: it is a liquid or it is a source
condition unfilled it: it is a vessel and it holds nothing

# Stops if it is shut, shut in or out of reach.
routine get_at it:
  if it is shut: refuse is_shut it
  if place of it is shut and it is not reachable: refuse is_shut place of it
  touch it

reply is_empty it "[subject_is it]empty."
reply not_empty it "[subject_is it]not empty."
reply no_liquid "Nothing would flow from [the second]."
reply drawn_enough "[You have|I have] drawn enough already."
reply filled "[subject_is noun]now full."

# Moves a portion that is out of play from the source into the noun.
routine draw_from origin:
  let portion be yields of origin
  for each liquid when place of portion is not nothing: now portion is spare of portion
  if portion is not a liquid or portion is not nowhere: refuse drawn_enough
  hold
  move portion to noun

action "fill THING:unfilled with THING:source", "fill THING:unfilled from/at/in THING:source" needs vessel:
  if noun is not a vessel: refuse cannot
  get_at noun
  get_at second
  if noun holds anything: refuse not_empty noun
  if second is a vessel:
    for each liquid in second: do fill noun with it
    refuse is_empty second
  if second is a liquid: move second to noun
  else if second is a source: draw_from second
  else: refuse no_liquid
  report filled

reply poured "[The noun] [if second is nothing]drains away[else]splashes over [the second][end]."

routine pour_away:
  if noun is not a liquid: refuse cannot
  get_at noun
  if noun is not inside actor: refuse not_holding noun
  if second is not nothing: touch second
  remove noun
  report poured

action "pour THING:liquid", "pour/empty out THING:liquid", "pour/empty THING:liquid out",
    "empty/spill THING:liquid" needs liquid:
  if noun is a vessel:
    for each liquid in noun: do pour it
    if noun holds nothing: refuse is_empty noun
  pour_away

action "pour THING:liquid on THING", "pour/empty THING:liquid in/over THING",
    "empty THING:liquid on THING" needs liquid:
  if second is a vessel and noun is a liquid: do fill second with noun
  if noun is a vessel:
    for each liquid in noun: do pour it on second
    if noun holds nothing: refuse is_empty noun
  pour_away

reply drunk "[who] [if actor is a person]drinks[else]drink[end]."

replace action "drink THING:drinkable", "drink from THING:drinkable", "sip THING:drinkable":
  get_at noun
  if noun is a vessel:
    for each liquid in noun: do drink it
    if noun holds nothing: refuse is_empty noun
  if noun is not drinkable: refuse cannot
  if noun is a liquid: remove noun
  report drunk

reply would_spill "[who] can't hold [the noun] in bare hands."

extend routine hold:
  if noun is a liquid: refuse would_spill

# TAKE WATER means its vessel, or else to fill one's own.
instead of take drinkable when not quiet and (noun is a liquid or noun is not portable):
  let jar be place of noun
  if jar is a vessel and jar is portable and jar is not carried by actor: do take jar
  for each unfilled carried by actor when it is not shut and noun is not inside actor: do fill it with noun
  if noun is a liquid: refuse would_spill
  continue

instead of drop liquid: do pour noun
instead of put liquid in anything, put liquid on anything: do pour noun on second

instead of put in vessel:
  for each liquid in second: refuse not_empty second
  continue
