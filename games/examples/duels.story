# The finer points of a fight: each foe and weapon here shows one or two.

title "The Tourney"
include combat
use throw at, drink

at start:
  now wounds_weaken
  now score_strengthens

room tent "Arming Tent"
  north to lists and back
  east to ring and back
  west to green and back
  down to cellar and back
  thing mace "mace"
    weapon, might 40, stunning
  thing lance "lance"
    weapon, might 40, brittle
  thing staff "staff"
    weapon, staggering
  thing hook "billhook"
    weapon, might 10, disarming
  thing dart "dart"
    weapon, missile
  thing cordial "cordial"
    curative

room lists "Lists"
  person knight "black knight"
    fighter, calm, armed, stamina 6, weakness dart
    thing flail "flail"
      weapon, staggering

room ring "Ring"
  person fencer "fencer"
    fighter, calm, parry 60
  person wrestler "wrestler"
    fighter, calm, disarming, might 10
  person giant "giant"
    fighter, calm, stunning, might 40

room green "Green"
  west to wood and back
  person robber "robber"
    fighter, calm, stamina 4, refuge wood
    thing cup "silver cup"
      after take, once: score 10

room wood "Wood"

room cellar "Cellar"
  person friar "friar"
    fighter, calm, stamina 4
    thing tonic "tonic"
      curative

test "disarming and staggering", dice 50
  > take billhook. north. kill knight
  expect "disarmed, and the flail falls to the ground. The black knight snatches up the flail."
  > wait
  expect "You're sent reeling."
  > kill knight
  expect "You're still off balance."

test "a staggered foe loses its turn", dice 50
  > take staff. north. kill knight
  expect "The black knight is still off balance."

test "a foe knocked out wakes, or is finished", dice 50
  > take mace. north. kill knight
  expect "knocked out. The flail falls"
  > wait. wait
  expect "awake again"
  > kill knight. kill knight
  expect "One blow is enough. The black knight is slain."

test "a foe has a weakness", dice 50
  > take dart. north. throw dart at knight
  expect "You hurl the dart. The black knight is bruised."

test "a parry", dice 50
  > take mace. east. kill fencer
  expect "turned aside"

test "wounds weaken, and a cordial heals", dice 50
  > take cordial. east. kill wrestler. kill wrestler
  expect "A near miss."
  > west. drink cordial
  expect wounds of player is 0

test "the player is disarmed", dice 50
  > take dart. east. kill fencer. west. drop dart. take billhook. east. kill wrestler
  expect "You're disarmed"

test "the player is knocked out, and killed", dice 50
  > take staff. east. kill giant. wait
  expect "You're knocked out."
  > west
  expect "You're out cold."
  > west
  expect "You have lost."

test "a lance breaks, a robber flees, and success gives strength", dice 50
  > take lance. west. kill robber
  expect "The lance breaks to pieces. The robber flees. The silver cup falls"
  > take cup. west. kill robber
  expect wounds of robber is 3
  expect robber is here

test "foes take cures", dice 50
  > take cordial. north. give cordial to knight
  expect "The black knight is whole again."
  > south. take lance. down. kill friar
  expect "The friar gulps something down."
  expect wounds of friar is 0
