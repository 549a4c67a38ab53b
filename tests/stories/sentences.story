# A world for long sentences, and for all that rooms and things can be.

title "Sentences"

adverb carefully, quickly

room workshop "Workshop"
  "Sawdust lies over everything."
  north to library and back
  east to yard and back
  west to kitchen and back
  south to plant and back

  thing large_box "large wooden box"
    container, fixed
    thing lamp "brass lamp"
      switchable
      gives light when on
    thing sword "sword"
      weapon
    thing knife "knife"
      weapon
    thing rope "rope"

  thing small_box "small wooden box"
    container, openable
    thing tin "tin"
      container, openable
      thing key "key"

  thing coat "coat"
    wearable

  thing bench "bench"
    supporter, fixed

  person dwarf "dwarf", also he
    after attack:
      remove dwarf
      "You see the dwarf off with [the second]."

door trap_door "trap door"
  from workshop down to pit

door oak_door "oak door"
  from workshop up to loft
  locked with key

room pit "Pit"
  "Bare earth."
  dark

room loft "Loft"
  "Bare rafters."

room library "Library"
  "Shelves, mostly empty."

  thing black_book "big black book"
    instead of read: "It is in cipher."
  thing red_book "big old red book"
  thing green_book "small old green book"

  thing vase "vase"
    instead of take when adverb is not carefully: "It wobbles, and you let go."

  person librarian "librarian", also she
    when asked about vase: "\"Take it carefully.\""

room kitchen "Café Kitchen"
  "A naïve sign says “Crème brûlée”."

  thing table "table"
    supporter, fixed

  thing mat "place mat"

  thing eclair "éclair"
    edible

  thing seed "bird seed"

  person bird "bird"
    after feed seed to bird:
      remove seed
      "The bird eats the seed."

understand "place THINGS:held on THING:supporter" as put on

room plant "Power Plant"
  "It hums."
  south to core when mended else "The reactor is in the way."

  thing ore "ore"
    article "some"

  thing crate "lead box"
    container, fixed

  thing reactor "reactor"
    fixed

  person robot "robot"
    when told to fix reactor:
      now mended
      "The robot mends the reactor."
    when told to take, put in, drop, give, go, inventory: obey

flag mended

action "fix THING": "You lack the skill."

room core "Core"
  "It glows."
  north to plant

room yard "Yard"
  "Paths lead everywhere."
  northeast to field and back
  southeast to pond and back
  in to barn and back

  thing swing "swing"
    fixed

action "leave THING": "You let [the noun] be."
action "swing THING": "You swing [the noun]."

room barn "Barn"
  "Old hay."

room pond "Pond"
  "Green water."
  instead of swim: "You swim a length."

room field "Field"
  "Thistles."

  thing shack "shack"
    fixed
    leads to hovel

room hovel "Inside the Shack"
  "One small room."
  out to field

  thing trunk "trunk"
    container, enterable, openable
