# A wound lowers the weight that can be carried, until it heals.

title "The Gander"
include injuries

room lane "Lane"
  north to yard and back
  thing sack "sack of meal"
    weight 19

room yard "Farmyard"
  person gander "gander"
    fighter

test "a wound cuts the load", dice 50
  > take sack. drop sack. north. south. take sack
  expect "too heavy"
  > z. z. z. z. z. z. take sack
  expect sack is carried
