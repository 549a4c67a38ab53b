# Points for finding things, for storing them and for a deed; and ranks.

title "The Magpie's Hoard"
include treasures

at start:
  now treasury is casket
  "A magpie has made off with your aunt's jewels."

room parlour "Parlour"
  north to orchard and back
  thing casket "jewel casket"
    container, fixed

room orchard "Orchard"
  up to treetop and back
  thing ring "garnet ring"
    for_finding 2, for_storing 5
  thing fledgling "fallen fledgling", also bird

room treetop "Treetop"
  for_finding 3
  thing nest "untidy nest"
    container, fixed
    thing purse "silk purse"
      container
      thing pearl "grey pearl"
        for_finding 5, for_storing 10

after put fledgling in nest, once:
  score 5
  "It settles down, and looks you over for anything shiny."

every turn when score is maximum_score: win "Your aunt need never know."

replace routine rank:
  if score < 10: say "Idler"
  else if score < 30: say "Birdnester"
  else: say "Favourite Nephew"

test "a find scores once"
  > score
  expect "Score: 0 of 30"
  expect "Rank: Idler."
  > north. take ring. drop ring. take ring. up. down. up
  expect score is 5
  > take purse. score
  expect score is 10
  expect "Birdnester"

test "storing scores only while it lasts"
  > north. take ring. south. put ring in casket
  expect score is 7
  > take ring
  expect score is 2
  > undo
  expect score is 7

test "the full score"
  > north. take all. up. put bird in nest. take purse
  > down. south. put all in casket
  expect "Score: 30 of 30"
  expect "Favourite Nephew"
  expect over
