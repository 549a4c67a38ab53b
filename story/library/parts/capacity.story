# How much fits in or on a thing, and clothes with pockets.

measure size 1
measure capacity    # 0 is no limit

number space_used 0 to 9999     # set by `find_space_used`

# The size of the noun and of all that lies directly in or on the holder.
routine find_space_used holder:
  now space_used is size of noun
  for each thing in holder when it is not concealed or holder is pocketed: add size of it to space_used

# A wearable container.
trait pocketed

condition private it: it is pocketed and it is worn and it is not carried by player

extend condition concealed it: place of it is private

extend routine before_rules:
  let garment be place of noun
  if garment is private and garment is not carried by actor: refuse not_here

reply too_big "[subject_is noun]too big for [the second]."
reply no_room "There is not enough room left [if second is a supporter]on[else]in[end] [the second]."

extend routine check_put:
  if second is private and second is not carried by actor: refuse kept_by place of second
  if capacity of second is 0: return
  now space_used is size of noun
  if space_used > capacity of second: refuse too_big
  find_space_used second
  if space_used > capacity of second: refuse no_room

reply no_pockets "[subject_is actor]not wearing anything with pockets."

# Takes the first pocket with room, or else the last, which says why not.
action "pocket THINGS:held" needs pocketed:
  let chosen be nothing
  for each pocketed in actor when it is worn:
    now chosen is it
    find_space_used it
    if noun is in it or capacity of it is 0 or space_used <= capacity of it: do put noun in it
  if chosen is nothing: refuse no_pockets
  do put noun in chosen
