# Cloak of Darkness is Roger Firth's design, by which systems for text adventures are compared.
# The prose here is our own.

title "Cloak of Darkness"
start in foyer

number blunders 0 to 2

at start:
  "After a design by Roger Firth.[line][line]You come in out of the November rain, and find the
   opera house oddly empty.[line]"

room foyer "Opera House Foyer"
  "Red plush and gilt, under three unlit chandeliers. The street door is north, the bar south and
   the cloakroom west."
  north "You have only just arrived, and the rain is worse."
  south to bar and back
  west to cloakroom and back

room cloakroom "Cloakroom"
  "The walls are pocked where rows of hooks have been. One small brass hook is left."

  scenery hook "small brass hook", also peg
    "It is screwed fast to the wall."
    supporter

room bar "Foyer Bar"
  "The bar is rougher than the foyer promised, and quite deserted. Someone has scrawled a message in
   the sawdust on the floor."
  dark when player has cloak

  instead of go when dark and direction is not north:
    add 2 to blunders
    "You blunder about in the dark."

  instead of anything except go, look, exits, inventory when dark:
    add 1 to blunders
    "In this dark you might disturb something."

  scenery message "scrawled message", also sawdust, floor
    instead of examine:
      if blunders is 2: lose "Your feet have been through it, and not a word can be read."
      score 1
      win "The letters are neat and whole, and the news is good."

thing cloak "velvet cloak", also black, satin
  "Velvet lined with satin, and so black that it drinks the light from the room."
  worn by player

  instead of drop, put when player is not in cloakroom:
    "This is no place to leave a good cloak."

  after put on hook, once:
    score 1

understand "hang THING:held on THING:supporter", "hang up THING:held on THING:supporter" as put on
understand "hang THING:held up on THING:supporter" as put on
