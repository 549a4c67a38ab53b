# The flagship. It fills a 16K Apple II almost to the byte, so measure after any change.

title "Five to Dawn"
start in workshop
include vehicles, combat
maximum score 50

at start:
  "The town clock has stopped at five to six, and the night with it. Everyone sleeps on
   but you, the clockmaker's apprentice.[line][line]Type HELP if this is your first
   adventure.[line]"

routine earn: score 5

trait shiny: winder, bob, spoon
region town: square, lane, churchyard, green

# The workshop

room workshop "Workshop"
  "Your master has gone to the coast, and left a note on the bench. The square is east."
  east to square and back
  out to square

  scenery elsewhere "distance", also coast, square, workshop, lane, green, bakery, chandlery, yard,
      churchyard, crypt, quay, mill, landing, islet, belfry
    instead of anything: "Go by compass, and see."

  scenery bench "bench", also window, master
    "Your master's bench, under the open window."
    supporter

  scenery note "note"
    "\"If She stops: hang the bob, have Tock turn the crank, push the pendulum. The miller has
     borrowed the bob. The tower key was buried with the sexton, at his request.\""

  thing chest "tool chest", also box
    container, openable, fixed

    thing lantern "lantern", also lamp, light
      "[if fuel < 25]It wants filling.[else]There is oil in it.[end]"
      switchable
      gives light when on
      timer fuel 70 turns, runs when lantern is on
        at 20: nearby "The lantern is burning low."
        at 0:
          nearby "The lantern gutters out."
          now lantern is off
      instead of switch on when fuel is 0: "It is dry. The chandler sells oil."
      instead of drop, put when here is unlit: "You might never find it again."

  person tock "Tock", also brass, man, he, keyhole, back
    "A brass man, strong as a horse. [if not wound]He has run down, and the silver
     winder is gone from his back. You left the window open, and heard wings.[end]"
    instead of talk to, ask about: "He only ticks."
    when told to anything when not wound: "He has run down."
    when told to open, close, push, turn, wind: obey
    when told to anything: "He is made for lids and cranks."

flag wound

action "wind THING", "wind up THING", "wind THING with THING":
  if noun is crank: do turn
  if noun is not tock: refuse cannot
  if not player has winder: refuse "He [if wound]is wound[else]needs his winder[end]."
  now wound
  remove winder
  earn
  "Tock whirs, bows, and falls in behind you. He takes orders: TOCK, OPEN THE CHEST."

understand "wake THING", "knock on THING" as push
synonym outside for out
extend condition loose it: it is in chest or it is in nest
understand "put THING:shiny in THING:someone" as wind tock

every turn when wound and tock is not here and here is not beyond_tock:
  move tock to here
  "Tock clanks after you."

every turn: move elsewhere to here

trait beyond_tock: treetop, belfry, parapet, river, pool, eyot, landing, mill, loft

# The town

room square "Clock Square"
  "The tower stands north. Your workshop is west, a lane goes east and the green lies south."
  east to lane and back
  south to green and back

  scenery tower "tower", also clock, hands
    "The hands say five to six. Something huge and soft is folded over the belfry."
    instead of enter: do go north

door tower_door "oak door"
  from square north to porch
  locked with key
  after unlock, once: earn

replace action "open THING:locked with THING:usable_key": do unlock
replace action "lock THING:lockable with THING:usable_key": "There is no need."

room lane "Crust Lane"
  "The bakery is north and the chandlery south. The lane runs west to the square and east to a yard."
  north to bakery and back
  south to chandlery and back
  east to yard and back

room bakery "Bakery"
  "The baker snores."

  scenery baker "baker", also she
    "She mumbles, \"Stale bun? Goose'll have it,\" and sleeps on."
    instead of talk to, ask about, push: do examine baker

  thing bun "currant bun"
    "Hard as a cobble."
    instead of eat: "You would break a tooth."

  thing peel "wooden peel", also paddle, oar
    "A long, flat paddle for loaves."
    weapon

room chandlery "Chandlery"
  "Everything is sold but a barrel."

  scenery barrel "barrel of oil"
    "Lamp oil, enough to FILL any lantern."

action "fill THING:switchable", "refill THING:switchable", "fill THING:switchable with/from THING":
  if noun is not lantern: refuse cannot
  if barrel is not here: refuse "There is no oil here."
  start fuel
  "You fill it to the brim."

room yard "Smith's Yard"
  "The forge is cold. The lane is west, and steps go down to the quay."
  down to quay and back

  scenery forge "forge", also steps
    "Nothing here has been warm for hours."

  thing poker "iron poker"
    "It would dent most things."
    weapon, might 20

room green "Green"
  "Frost furs the grass. The square is north, and the churchyard west."
  west to churchyard and back

  scenery grass "grass", also frost
    "Small bird tracks lead west."

room churchyard "Churchyard"
  "A yew leans over the graves, begging to be climbed. Steps go down to the crypt, and the green is
   east."
  up to treetop and back
  down to crypt and back

  scenery yew "yew", also tree, graves, steps
    "Something glints high above the graves."
    instead of enter: do go up

understand "climb DIRECTION" as go
understand "climb THING:way_in", "climb up THING:way_in" as enter

room treetop "Up the Yew"
  "You sway among the twigs, beside a nest."

  scenery nest "nest", also twigs
    container
    thing winder "silver winder", also key
      "It fits Tock."
      after take, once: earn

person magpie "magpie", also bird, she
  "She has an eye for anything shiny, and no conscience. A gift might settle her."
  in green
  wanders town 1 turn in 2 when not bribed
    arriving "A magpie flutters down."
    leaving "The magpie flaps off."

  instead of give shiny to magpie:
    if noun is not spoon: refuse "You need that."
    now bribed
    move spoon to nest
    remove magpie
    earn
    "She bears it off, and retires from crime."

  instead of attack, take: "She hops just out of reach."

flag bribed

every turn when magpie is here, 1 in 2:
  for one shiny carried by player:
    move it to nest
    move magpie to churchyard
    "The magpie snatches [the it], and makes for the yew!"

room crypt "Crypt"
  "The sexton's tomb fills the vault."
  dark

  scenery tomb "tomb", also lid, slab, vault, sexton
    "The lid is carved: KEPT TIME, AND KEEPS IT STILL."
    container, openable
    instead of push: do open tomb
    instead of open, close when actor is player: "The lid is too heavy for you."
    after open, once:
      earn
      "Tock lifts the lid like a napkin. An iron key lies within."
    thing key "iron key"

# The river

room quay "Quay"
  "The river slides by to the east, with the mill beyond. The yard is above."
  east to river and back

  thing punt "punt", also boat
    "Sound, but it has lost its paddle."
    vehicle, boat, enterable, container, driven_with peel

scenery stream "river", also water, weir, pool
  "Black, and very cold."
  instead of enter: "You would freeze."
  in quay

understand "swim" as enter stream

reply needs_means it "You have nothing to paddle with."
understand "row/paddle DIRECTION" as go
after go when player is in punt: move stream to here

room river "Midstream"
  "The quay is west and the mill landing east. To the south you hear the weir."
  waterway
  east to landing and back
  south to pool and back

room pool "Weir Pool"
  "You turn slowly above the weir. An islet lies east, and the river north."
  waterway
  east to eyot and back

room eyot "Islet"
  "Someone picnicked under this willow last summer. The pool is west."

  scenery willow "willow", also tree
    "It weeps, but not for you."

  thing spoon "silver spoon"
    "How it shines!"

room landing "Mill Landing"
  "The mill is north, its wheel quite still. The river is west."
  north to mill and back

  scenery wheel "wheel"
    "It has stopped in mid-drip."

room mill "Mill"
  "Flour lies on everything. A ladder goes up, and the landing is south."
  up to loft when goose is not in mill else "The goose will not have it."

  scenery ladder "ladder", also flour
    "Floury, with webbed footprints."
    instead of enter: do go up

  person goose "goose", also bird, she
    "She guards the ladder, and looks hungry."
    instead of attack, take: "She hisses. You think better of it."
    instead of give bun to goose:
      remove bun
      remove goose
      earn
      "She waddles off with the bun. It will take her all day."

understand "feed THING:held to THING:someone" as give
understand "feed THING:someone THING:held", "feed THING:someone with THING:held" as give reversed
understand "throw THING:held at/to THING:someone" as give

room loft "Loft"
  "The miller's scales hang from a beam."
  down to mill
  dark

  scenery scales "scales", also beam, miller
    "No wonder his flour is dear."
    supporter
    thing bob "brass bob", also weight
      "The pendulum's heart, polished like a moon."
      after take, once: earn

# The tower

room porch "Foot of the Tower"
  "A stair winds up into the dark. The square is south."
  up to stair and back

  scenery stairs "stair", also stairs
    "Ninety-nine steps."
    instead of enter: do go up

room stair "Winding Stair"
  "Grey dust, soft as fur, drifts down from above."
  dark
  up to works when not dark else "You dare not, without a light."

  scenery dust "grey dust"
    "Scales, from some enormous wing."

room works "Clockwork"
  "Among the wheels are a great crank and the pendulum. The belfry is above."
  up to belfry and back
  down to stair

  scenery crank "great crank", also wheels, weights, clock
    "It would take a horse to turn."
    instead of turn, push:
      if actor is player: refuse "You cannot shift it."
      if cranked: refuse "It is wound."
      now cranked
      earn
      "Tock cranks, and the weights rise groaning."

  scenery pendulum "pendulum", also rod, hook
    "[if bob is on pendulum]It hangs true.[else]A bare rod, with a hook.[end]"
    supporter
    instead of push:
      if ticking: refuse "She is going nicely."
      if bob is not on pendulum or not cranked: refuse "It wags, and stops."
      now ticking
      earn
      "Tick. Tock. Five minutes pass, and overhead a hammer falls on something soft."

flag cranked, ticking

understand "hang THING:held on THING:supporter", "attach THING:held to THING:supporter" as put on
understand "swing/start/move/lift/pull THING" as push
instead of take bob when ticking: "There is no need."

room belfry "Belfry"
  "The great bell hangs here, under a hatch."
  up to parapet when moth is nowhere else "The moth bars the way."

  scenery bell "great bell", also hatch
    "It is cast with a rising sun."

  person moth "vast moth", also wings, night
    "It is the night itself, and it has muffled the bell."
    fighter, calm, stamina 4

replace routine foe_beaten it:
  remove moth
  earn
  "The moth flies to tatters, and blows away west."

replace routine player_beaten:
  move player to workshop
  "The wings close over you. You wake under the bench, where Tock has put you."

room parapet "Parapet"
  "The whole town lies below, and the east is black."
  down to belfry

  scenery view "town", also sky
    "It waits for the clock."

every turn when ticking and player is in parapet:
  win "Below you the bell strikes six. The sun comes up like a yolk, and the first smoke rises from
   the bakery."

meta action "help", "about":
  "Say what to do: GO NORTH (or N), OPEN THE CHEST, TAKE ALL, EXAMINE TOCK, INVENTORY, UNDO, SAVE.
   Examine things for clues. If stuck, type HINT."

meta action "hint", "hints":
  if not wound: "Magpies nest in trees. WIND TOCK with what she took."
  else if key is in tomb: "Take a light to the crypt, and give Tock an order."
  else if bob is on scales: "A peel can paddle a punt, and a goose likes buns."
  else if not ticking: "Do as the note says, at the top of the tower."
  else: "Iron is best against the moth. If hurt, go down and rest. Then climb."
