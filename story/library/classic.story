# All that a classic story is given. It says for itself what a turn is.

# Things that are carried lie here.
room player ""

# A test calls this once it has arranged the world.
routine catch_up: return

routine victory:
  "You have won."
  now over

routine defeat:
  "You have lost."
  now over
