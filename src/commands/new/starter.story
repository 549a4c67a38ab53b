# A line that starts with # is a note to yourself. An indented line belongs to the one above it.

title "TITLE"

# Play starts in the first room. Your story calls it porch, and the player sees "Porch".
room porch "Porch"
  "Rain drums on the slates. A stair winds up into the tower."
  up to belfry and back

  # The player may call a thing by any word of its name, or by one after `also`.
  thing lantern "tin lantern", also lamp
    "It is dented, but full of oil."
    switchable
    gives light when on

room belfry "Belfry"
  "A rope hangs from one great bell."
  dark

  # Scenery stays put, and is left for the room's text to mention.
  scenery rope "bell rope"

# A rule takes the place of what the game would have done.
instead of pull rope:
  score 1
  win "The bell booms. Far out on the marsh, a light turns for home."

# A test plays for you, so that a later change cannot quietly break the game.
test "the bell can be rung"
  > take lantern. examine it
  expect player has lantern
  > up
  expect "too dark"
  > light lantern. pull rope
  expect "You have won"
