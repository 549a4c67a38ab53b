# The world of the parser's test cases.

title "Parser Lab"

room hall "Hall"
  "A plain, well-lit hall."
  down to cellar and back

  thing red_ball "red ball"
  thing blue_ball "blue ball"

  thing hat "hat"
    wearable

  thing sack "sack"
    container

  thing box "box"
    container, openable
    thing key "iron key"

  thing jar "glass jar"
    container, openable, transparent
    thing coin "coin"

  thing table "table"
    supporter, enterable
    thing apple "apple"
      edible

  thing lamp "lamp"
    switchable
    gives light when on

    timer fuel 6 turns, runs when on
      at 2: nearby "The lamp is dimming."
      at 0:
        nearby "The lamp dies."
        now lamp is off

    instead of switch on when fuel is 0: "It is spent."

  person bob "Bob", also he
    when told to take: obey
    when told to jump: "Bob jumps."

door oak_door "oak door"
  from hall north to vault
  locked with key

room vault "Vault"
  "An empty vault."

room cellar "Cellar"
  "A damp cellar."
  dark

  thing bone "bone"
