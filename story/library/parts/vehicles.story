# Limits on where a `vehicle` goes, and its say in what its rider does.

trait boat              # a vehicle that keeps to the water and its banks
trait waterway          # a room that takes a boat
property driven_with    # what must be aboard

condition navigable room: room is a waterway

reply needs_boat "[who] would need a boat."
reply aground "[who] must get out and walk."
reply needs_means it "[who] would need [a it]."

extend routine check_way room:
  let seat be place of actor
  if seat is a boat:
    if room is not navigable and here is not navigable: refuse aground
  else if room is a waterway: refuse needs_boat
  if driven_with of seat is not nothing:
    let means be driven_with of seat
    if means is not inside seat: refuse needs_means means

reply must_land "[who] must land first."

extend routine check_getting_off:
  if here is a waterway: refuse must_land

# Given the actor's vehicle, before any rule. It stops to end the action.
routine aboard it: return

extend routine before_rules:
  if place of actor is a vehicle: aboard place of actor

action "board THING:vehicle", "ride THING:vehicle" needs vehicle: do enter
understand "out THING:vehicle" as get off
