# A source, two portions of its water, and a third liquid that starts in a flask.

title "The Thirsty Rose"

include liquids

room court "Courtyard"
  north to arbour and back
  thing fountain "fountain", also water
    fixed, yields water
  thing bottle "glass bottle"
    vessel, container, openable, transparent
  thing cup "tin cup"
    vessel, container
  thing pebble "pebble"

thing water "cold water"
  liquid, article "some", spare more_water

thing more_water "clear water"
  liquid, article "some"

trait fresh: water, more_water

room arbour "Arbour"
  thing rose "wilting rose"
    fixed
    after pour fresh on rose: win "The rose lifts its head."
  thing flask "flask"
    vessel, container
    thing wine "wine"
      liquid, article "some"
      after drink: "It tastes of summer."

test "a shut bottle keeps its water"
  > fill bottle
  expect "shut"
  > open bottle. fill bottle with water
  expect water is in bottle
  > close bottle. drink cold water
  expect "The glass bottle is shut."
  > pour bottle
  expect "The glass bottle is shut."
  > open bottle. drink from bottle
  expect water is nowhere
  > empty bottle
  expect "is empty"

test "a source yields as many portions as the story has"
  > drink from fountain
  expect "You drink."
  > take cup. take water
  expect water is in cup
  > put pebble in cup
  expect "not empty"
  > open bottle. fill bottle
  expect more_water is in bottle
  > north. drink flask
  expect "summer"
  > take flask. south. fill flask
  expect "drawn enough"

test "a liquid goes from vessel to vessel, but not into the hand"
  > take cup. north. take flask. pour flask into cup
  expect wine is in cup
  > take wine
  expect "bare hands"
  > pour wine on rose
  expect "splashes over the wilting rose"
  > south. fill cup. drop water
  expect "drains away"
  > fill cup. north. empty cup over rose
  expect "lifts its head"
