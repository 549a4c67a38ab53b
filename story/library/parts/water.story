# Swimming, held breath, sinking, and getting wet.

include weight, vehicles

trait deep          # a room at the surface
trait underwater    # a room below it
trait buoyant
trait watertight    # keeps water out while it is shut

condition watery room: room is deep or room is underwater
condition swimming it: place of it is watery
condition sealed it: it is watertight and it is shut

extend condition navigable room: room is deep

# Swimming

number swimming_limit 0 to 9999 starts at 10

reply would_sink it "[The it] would sink."
reply held_down "[subject_is actor]too heavily laden to rise."

extend routine check_way room:
  let seat be place of actor
  if seat is a vehicle:
    if seat is not sealed and (room is underwater or room is deep and seat is not a boat): refuse would_sink seat
  else if here is underwater and (direction is up or room is deep):
    find_burden actor
    if burden > swimming_limit: refuse held_down

reply afloat "[subject_is actor]swimming already."
reply no_water "There is no water for that."

routine take_the_plunge:
  if place of actor is enterable: refuse must_get_off place of actor
  if direction is not nothing:
    if here is watery or exit direction of here is watery: do go direction
  else if here is watery: refuse afloat
  else:
    for each exit when exit it of here is watery: do go it
  refuse no_water

replace action "swim", "swim DIRECTION", "swim in THING": take_the_plunge

action "dive" needs underwater:
  if actor is swimming: do go down
  take_the_plunge

reply not_under "[subject_is actor]not under water."

action "surface" needs underwater:
  if here is not underwater: refuse not_under
  do go up

# Sinking

reply dragged_down "[Your|My] load drags [you|me] under."
reply sinks it "[The it] [if it is plural]sink[else]sinks[end]."
reply rises it "[The it] [if it is plural]float[else]floats[end] up."

routine drift it:
  if it is buoyant:
    if exit up of here is not watery or up is barred: return
    if it is visible: rises it
    move it to exit up of here
  else:
    if exit down of here is not watery or down is barred: return
    if it is visible: sinks it
    move it to exit down of here
  now it is moved

# The player is in the water, with too great a load to keep afloat.
flag foundering

routine founder:
  now not foundering
  if player is not swimming: return
  find_burden player
  if burden <= swimming_limit: return
  now foundering
  if exit down of here is watery and down is not barred:
    dragged_down
    move player to exit down of here
  else if here is deep: dragged_down

# Breath

number lung_capacity 0 to 9999 starts at 6
number breath 0 to 9999 starts at 6 for player

condition has_air: here is not underwater and not foundering or place of player is sealed

reply short_of_breath "[Your|My] lungs are bursting."
reply drowned "[You|I] drown."

routine breathe:
  if has_air:
    now breath is lung_capacity
    return
  subtract 1 from breath
  if breath is 0:
    now breath is lung_capacity
    drowned
    player_dies
  else if breath < 3: short_of_breath

# Getting wet

trait absorbent
measure drying_time 5
number dampness 0 to 255 for absorbent

# It was in the water when last here.
state soaking for absorbent

condition wet it: it is absorbent and dampness of it > 0
condition shelter it: it is sealed or here is deep and (it is a boat or it is a supporter and it is not portable)

reply soaked it "[subject_is it]soaked."
reply dried it "[subject_is it]dry again."
reply still_wet "[subject_is noun]wet."

# Stories extend this.
routine gets_wet it: return

routine soak it:
  if it is not absorbent: return
  if it is not wet:
    if it is visible: soaked it
    gets_wet it
  now dampness of it is drying_time of it

routine steep it:
  now it is not soaking
  if here is not watery: return
  for each shelter called cover inside here when it is inside cover: return
  now it is soaking

routine soak_or_dry it:
  if it is here: steep it
  if it is soaking: soak it
  else if it is wet:
    subtract 1 from dampness of it
    if it is not wet and it is visible: dried it

after examine wet: still_wet

every turn:
  for each absorbent: soak_or_dry it
  if here is watery:
    for each portable in here: drift it
  founder
  breathe
