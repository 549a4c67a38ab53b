title "Low Tide"
parser two words
first person
start in hut

at start:
  "Once in a century the sea draws back from Wick Priory. My grandmother waited all her life for
   this morning, and missed it by a week.[line][line]Type one or two words, such as READ SLATE,
   EAST or HELP.[line]"

trait treasure: rosary, chalice, ring, psalter, noble
state stored for treasure
number hoard 0 to 5
maximum score 100

after drop treasure when player is in hut and noun is not stored:
  now noun is stored
  add 1 to hoard
  score 20
  if hoard is 5:
    win "I set the last of them by the hearth, and hear the tide come in over the flats."
  "I set it by the hearth."

instead of take treasure when noun is stored: "It is home now."

room hut "Grandmother's Hut"
  "It smells of peat smoke and mutton, and the door bangs in the wind."
  east to sea_wall and back

  thing slate "chalked slate"
    "\"Five treasures the monks left. Bring them here. You will want a light: CUT RUSH, DIP RUSH,
     LIGHT RUSH. Wipe your feet.\""

  thing fat "pan of warm fat", also pan
    "Just the thing to dip a rush in."
    instead of take: "It would set hard away from the hearth."

  thing tinderbox "tinderbox", also box

room sea_wall "Sea Wall"
  "The tide has gone out farther than I ever saw it, and far to the east a tower stands dripping."
  north to reed_bed and back
  east to causeway and back

  thing sickle "sickle"

room reed_bed "Reed Bed"
  "I am ankle deep. The stems hiss together over my head."

  thing rushes "stand of rushes", also rush
    fixed
    instead of take: "They are rooted fast. I could cut one."
    instead of cut:
      if player has rush or player has rushlight: refuse "One at a time is enough."
      if not player has sickle: refuse "They are too tough to break. I need a blade."
      remove rushlight
      move rush to player
      "I cut a fat one and peel it to the pith, as she taught me."

  person heron "heron on her nest", also bird, nest
    "She is sitting on something that gleams, and she has not eaten today."
    instead of take: "She shows me a beak as long as my forearm."
    instead of give heron when player has eel: do give eel to heron

  instead of give eel, drop eel when heron is here and player has eel:
    remove eel
    remove heron
    move rosary to reed_bed
    "The heron takes the eel like a bishop taking a collection, and flaps off to eat it alone. She
     was sitting on a rosary."

room causeway "Causeway"
  "It has not been dry for a hundred years. Small crabs make way for me."
  south to flats and back
  east to gatehouse and back

  every turn, 50%: "Out on the edge of the world, the sea clears its throat."

room flats "Mud Flats"
  "The whole sky lies shining underfoot."

  thing trap "wicker trap"
    "[if eel is nowhere and heron is not nowhere]Something inside is tying itself in knots. I could
     open it.[else]It is empty.[end]"
    instead of take: "It is staked down, but I could open it."
    instead of open:
      if eel is not nowhere or heron is nowhere: refuse "It is empty."
      move eel to flats
      "An eel slides out and lies glaring on the mud."

  thing post "leaning post"
    "An old mooring post. A cross is cut in it, and an arrow pointing down."
    fixed

  instead of dig when player has spade and chalice is nowhere:
    move chalice to flats
    "Two feet down beside the post, the spade rings on a silver chalice."

  every turn, 20%: "A curlew goes over, crying its own name."

room gatehouse "Priory Gatehouse"
  "Mussels have taken the porter's seat."
  east to cloister and back

  thing spade "spade"

room cloister "Cloister"
  "Weed hangs from every arch like washing."
  north to nave and back
  down to shaft when tied_rope is in cloister else "It is too far to jump."

  thing well "well with an iron crossbar", also crossbar
    "Something glints, two storeys down. The crossbar would hold a rope."
    fixed
    leads to shaft

room shaft "Bottom of the Well"
  "I stand under a penny of daylight."
  up to cloister

  scenery rope_end "rope"
    leads to cloister

  thing key "bronze key"
  thing noble "gold noble", also coin, gold

room nave "Nave"
  "The roof has gone, and the sea has laid a new floor of ribbed sand."
  up to belfry and back
  down to crypt and back when steps is in nave

  thing slab "cracked slab", also tomb
    "Cold air breathes from the crack. A blade would fit in it."
    fixed
    instead of move, open:
      if not player has spade: refuse "My fingers will not shift it. I need a lever."
      swap slab with steps
      "I lean on the spade and the slab groans aside. There are steps under it."

room belfry "Belfry"
  "This is the one place the tide never reaches. The wind comes in at all four sides."

  thing bell "green bell"
    "It is lettered I WAKE THE SLEEPERS."
    instead of take: "It weighs as much as a cow."

  thing bell_rope "bell rope"
    fixed
    instead of take: "It is spliced to the bell. I could cut it."
    instead of cut:
      if not player has sickle: refuse "I need a blade."
      swap bell_rope with rope
      "The rope drops in a heap at my feet."

  thing jackdaws "jackdaws in the rafters", also daws
    "They are dozing, far out of reach. One has something red in its beak."
    plural, fixed

  instead of ring bell, ring bell_rope:
    if jackdaws is nowhere: refuse "Far inland, a dog answers."
    remove jackdaws
    move ring to belfry
    "The note rolls out over miles of mud. The jackdaws leave all at once, and one drops a ring."

  every turn when rushlight is here and rushlight is on, 60%:
    now rushlight is off
    "A gust snatches the flame from my rushlight."

room crypt "Crypt"
  "The brothers lie on their shelves, each in a blanket of silt. There is writing on the wall."
  dark
  east to vault and back

  scenery writing "writing", also wall
    "\"The water is at the door. I have sunk the key in the well and buried the cup by the mooring
     post. God keep the book dry.\""

room vault "Prior's Vault"
  "Water ticks from the roof like a slow clock."
  dark

  thing chest "lead chest"
    "[if psalter is nowhere]It is sealed with wax and shut with a bronze lock.[else]It is open.[end]"
    instead of take: "It is made of lead, and it is staying."
    instead of open when psalter is nowhere:
      if not player has key: refuse "It is locked."
      move psalter to vault
      "The wax cracks and the lid comes up. I lift out a psalter, as dry as a biscuit."

thing rush "peeled rush"
  instead of switch on: "Bare pith would be gone in a moment. It wants dipping in fat."
  instead of dip:
    if fat is not here: refuse "The fat is in the hut."
    swap rush with rushlight
    start flame
    "I draw it through the fat and let it set. Now it is a rushlight."

thing rushlight "rushlight", also rush, lamp
  switchable
  gives light when on

  timer flame 40 turns, runs when on
    at 5: nearby "The rushlight is nearly down to my fingers."
    at 0:
      nearby "A curl of ash is all that is left. The marsh has more rushes."
      now rushlight is off
      remove rushlight

  instead of switch on when tinderbox is not visible: "I have nothing to strike a spark with."
  after switch on: "It takes with a small, clear, mutton-scented flame."
  after switch off: "I pinch it out."

thing eel "live eel"
  every turn when player has eel and player is not in reed_bed and player is not in flats, 8%:
    remove eel
    "The eel pours itself out of my hands and makes for the mud flats."

thing rope "coil of rope"
  instead of tie when well is here:
    remove rope
    move tied_rope to cloister
    "I make it fast to the crossbar, and the end falls down the well."

thing tied_rope "rope in the well"
  fixed
  leads to shaft

thing steps "steps", also stairs
  plural, fixed
  leads to crypt

thing rosary "pearl rosary", also pearls
thing chalice "silver chalice", also cup
thing ring "garnet ring", also garnet
thing psalter "jewelled psalter", also book
  "It falls open at \"Deep calleth unto deep\"."

action "dip THING:portable", "grease THING:portable": "It needs no greasing."
action "tie THING:held": "There is nothing here worth tying it to."
action "ring THING", "pull THING", "toll THING": "It makes no music."

understand "cut THING:fixed" as cut
understand "climb THING:way_in" as enter
understand "unlock THING" as open
understand "pry/lever THING" as move
understand "feed THING:held to THING:someone" as give
understand "snuff THING:switchable" as switch off

instead of dig: "[if player has spade]I find a lugworm. It is not a treasure.[else]Not with my bare hands.[end]"
instead of swim: "For once there is not enough sea."
after wait: "The marsh drips and ticks."

meta action "help", "hint":
  if heron is here: "She looks hungry, and herons fish."
  else if player is in cloister: "A rope would get me down the well. Bells have ropes."
  else if slab is here: "LIFT SLAB, once I have something to lever it with."
  else if dark: "LIGHT RUSH if I have one. The way out is UP from the crypt, which is WEST of the vault."
  else:
    "Bring five treasures to the hut and DROP them. Move with N, S, E, W, U and D. LOOK at everything.
     I can also GET, READ, OPEN, CUT, TIE and more. I lists my load, and there are SCORE, SAVE and
     RESTORE."
