# What fits where, and pockets.

title "Packing for the Fair"
include capacity

room kitchen "Kitchen"
  thing basket "wicker basket"
    container, capacity 6, size 7
  thing shelf "narrow shelf"
    supporter, fixed, capacity 1
  thing marrow "prize marrow"
    size 9
  thing loaf "cottage loaf"
    size 4
  thing cheese "round cheese"
    size 3
  thing egg "speckled egg"
  thing penny "penny"
  thing apron "apron", also pocket
    wearable, container, pocketed, capacity 1, size 2
  thing coat "tweed coat", also pocket, pockets
    wearable, container, pocketed, capacity 3, size 5
  person gran "Gran", also she
    thing cardigan "cardigan"
      worn, wearable, container, pocketed
      thing toffee "toffee"

test "the basket and the shelf hold only so much"
  > put marrow in basket
  expect "The prize marrow is too big for the wicker basket"
  > put loaf and cheese in basket
  expect "not enough room left in the wicker basket"
  > put egg in basket. take loaf. put cheese in basket
  expect cheese is in basket
  > put egg and penny on shelf
  expect "not enough room left on the narrow shelf"

test "things go in the first pocket with room"
  > pocket egg
  expect "not wearing anything with pockets"
  > wear apron. wear coat. pocket egg and penny
  expect egg is in apron and penny is in coat
  > pocket cheese
  expect "not enough room"
  > take penny from coat pocket
  expect penny is carried

test "other people's pockets are private"
  > examine gran. search cardigan
  expect not "toffee"
  > take toffee
  expect "no such thing"
  > put penny in cardigan
  expect "Gran won't let go"
