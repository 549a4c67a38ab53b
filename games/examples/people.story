# People who wander, follow, stand guard, carry, steal, talk and take orders.

title "The Lodger"
include people

region upstairs: landing, attic

room hall "Hall"
  up to landing and back
  north to kitchen and back

  person porter "porter", also he
    carrier, follower
    when asked about cook, kitchen: "\"She has done nothing but fret since the magpie had her spoon.\""
    when asked about anything: "\"I couldn't say.\""
    when told to take trunk: "\"Not with my back.\""
    when told to anything: obey

  thing trunk "trunk"
  thing ring "brass ring"
    coveted

room kitchen "Kitchen"
  east to pantry and back

  person cook "cook", also she
    blocks pantry
    every turn when cook is not idle:
      overhear cook
      "pans being banged about."
    when told about magpie: "\"Don't tell me. Fetch my spoon!\""
    after give spoon to cook:
      move spoon to cook
      now cook is dormant
      "She sits down to polish it."

room pantry "Pantry"
  thing pie "pork pie"
    edible
    after eat: win "Supper at last."

room landing "Landing"
  up to attic and back
  thing spoon "silver spoon"
    coveted

room attic "Attic"
  person magpie "magpie", also bird
    wanders upstairs 1 turn in 2
      arriving "A magpie flaps in."
      leaving "The magpie flaps off."
    every turn when magpie is in attic: stash magpie
    every turn when magpie is in landing:
      run gather magpie
      run steal magpie

test "the porter talks, carries and follows", dice 99
  > ask porter about cook
  expect "fret"
  > ask him about the weather
  expect "couldn't say"
  > porter, take trunk
  expect "my back"
  > give ring to porter
  expect ring is carried by porter
  > ask porter for ring
  expect ring is carried
  > porter, follow me
  > north
  expect "The porter follows you."
  > porter, east
  expect "The cook won't let the porter pass."
  > porter, stay here
  > south
  expect porter is in kitchen

test "the cook is heard, and guards the pantry", dice 99
  > wait
  expect "From the north you hear pans"
  > north. east
  expect "The cook won't let you pass."
  expect not "pans"
  > tell cook about magpie
  expect "Fetch my spoon"
  > cook, go south
  expect "other ideas"
  > south. up
  > take spoon
  expect not "pans"
  > down. north. give spoon to cook
  > east. eat pie
  expect "You have won"

test "the magpie steals, and hoards", dice 0
  > take ring
  expect spoon is carried by magpie
  > up
  expect spoon is in attic
  > wait
  expect "The magpie snatches the brass ring!"
  > up
  expect "The magpie puts down the brass ring."
  > wait
  expect "flaps off"
