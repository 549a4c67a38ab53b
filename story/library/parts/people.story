# People who follow, stand guard, carry, steal and are overheard.

state dormant for person
extend condition idle it: it is dormant

# Following.

trait follower
state following for follower

reply follows it "[The it] [if it is plural]follow[else]follows[end] [you|me]."
reply will_follow "[The actor] will follow [you|me]."
reply will_stay "[The actor] will stay here."
reply right_here "[subject_is noun]right here."
reply going_nowhere "[subject_is noun]not going anywhere."

# A follower does not go with the player just now if this holds.
condition hangs_back it: it is idle or place of player is a vehicle

# The new room is not yet described, so `shown` is still the one that was left.
extend routine report_move:
  if actor is not a person and shown is not here:
    for each following in shown when it is not hangs_back:
      move it to here
      follows it

action "follow THING:someone", "come/go with THING:someone" needs follower:
  if noun is not someone: refuse going_nowhere
  if actor is not a follower or noun is not player: refuse right_here
  now actor is following
  report will_follow

action "stay", "stay/wait here", "stop", "stop following", "stop following THING" needs follower:
  if actor is not a follower: do wait
  now actor is not following
  report will_stay

# Standing guard.

property blocks

reply bars_way it "[The it] won't let [if actor is a person][the actor][else][you|me][end] pass."

extend routine check_way way:
  for each thing in here when blocks of it is not nothing and blocks of it is way and
      it is not actor and it is not idle:
    refuse bars_way it

# Carrying.

trait carrier

reply accepts "[The second] [if second is plural]take[else]takes[end] [the noun]."

after give to carrier when not answered and second is not idle and noun is carried by actor:
  move noun to second
  accepts

reply has_not "[subject_is noun]not holding [the second]."

routine become_gift: do give second to player

# The same as the order "NAME, give me THING".
action "ask THING:someone for THING" needs carrier:
  address
  if second is not inside noun: refuse has_not
  now actor is noun
  run become_gift
  now not redirected
  hear_order
  now redirected

# Stealing. A story's rules say who does it, and when.

trait coveted

# The thing that was last stolen, gathered or stashed.
variable booty

reply steals it "[The it] [if it is plural]snatch[else]snatches[end] [the booty]!"
reply gathers it "[The it] [if it is plural]pick[else]picks[end] up [the booty]."
reply stashes it "[The it] [if it is plural]put[else]puts[end] down [the booty]."

routine seize rogue:
  move booty to rogue
  now booty is moved

routine steal rogue:
  if rogue is idle or rogue is not reachable: stop
  for each coveted inside player when it is reachable and it is not worn:
    now booty is it
    seize rogue
    steals rogue
    return
  stop

routine gather rogue:
  if rogue is idle: stop
  for each coveted in place of rogue when it is portable:
    now booty is it
    seize rogue
    if rogue is visible: gathers rogue
    return
  stop

routine stash rogue:
  if rogue is idle: stop
  for each coveted in rogue:
    now booty is it
    move it to place of rogue
    if rogue is visible: stashes rogue

# Overhearing.

# The way to what was last listened for, or nothing.
variable bearing

routine listen_for source:
  now bearing is nothing
  if source is inside here: return
  for each exit:
    let way be exit it of here
    if way is a door:
      if front of way is here: now way is back of way
      else: now way is front of way
    if way is not here and (source is way or source is inside way): now bearing is it

routine heard_from:
  say "From "
  if bearing is up: say "above"
  else if bearing is down: say "below"
  else if bearing is in or bearing is out: say "[bearing]side"
  else: say "the [bearing]"
  say " [you|I] hear "

# Stops unless the source is next door, and otherwise begins a sentence.
routine overhear source:
  listen_for source
  if bearing is nothing: stop
  heard_from
