title "The Shed"
parser two words
flag dug
number holes 0 to 9
maximum score 5

room garden "Garden"
  east to shed and back
  thing spade "spade"
    instead of drop, once:
      now dug
      add 7 to holes
      score 2
      "It sticks in the soil."
  thing pot "clay pot"

room shed "Shed"
  thing twine "twine"
    instead of take when dug and holes is 7:
      score 3
      win "The beans are tied up."
