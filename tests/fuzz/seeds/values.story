# Every kind of value, in most places that take one.
variable v
property twin
number tally 0 to 9

room hall "Hall"
  north to yard and back
  thing hat "hat"
    twin bell
  thing bell "bell"
room yard "Yard"

routine peek x:
  let there be exit x of here
  if there is not nothing: "[there]"
  if x is a container or x is here: "[x]"

after go: now v is direction

every turn:
  let word be topic
  let deed be action
  peek v
  peek twin of noun
  for each exit: peek it
  for each thing in here when it is not player:
    now v is it
    add 1 to tally
  if tally is 6: try go v
  if tally is 8: move v to place of hat
