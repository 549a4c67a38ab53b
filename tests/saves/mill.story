title "The Mill"
flag rung
number sacks 0 to 500
state oiled
maximum score 5

room yard "Yard"
  north to loft and back
  thing key "iron key"
  thing apron "apron"
    wearable
  thing bell "bell"
    fixed
    instead of push:
      now rung
      add 300 to sacks
      now bell is oiled
      score 2
      "It rings."

room loft "Loft"
  thing chest "oak chest"
    container, openable, shut, fixed
  thing loaf "loaf"
    in chest

instead of jump when rung and sacks is 300 and bell is oiled:
  score 3
  win "The miller comes home."
