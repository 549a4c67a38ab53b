# Things that are in many rooms, and things that can be seen but not reached.

trait backdrop
trait everywhere

# A story extends this to say which rooms each backdrop is in.
condition present it: it is everywhere

# There is only one of each, so it keeps up with the player.
routine place_backdrops:
  for each thing when it is a backdrop or it is everywhere:
    if it is present: move it to here
    else: remove it

extend routine notice_changes:
  if here is not shown: place_backdrops

trait distant

# A story extends this for what is far from some rooms and near in others.
condition far_off it: it is distant or place of it is distant

reply too_far it "[subject_is it]too far away."

routine check_near it:
  if it is far_off: refuse too_far it

# A story extends this to let other actions through.
condition works_from_afar: action is examine or action is enter and destination of noun is not nothing

extend routine before_rules:
  if works_from_afar: return
  check_near noun
  check_near second
