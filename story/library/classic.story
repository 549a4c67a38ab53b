# All that a classic story is given. It says for itself what a turn is.

# Things that are carried lie here.
room player ""

# Called once a test or the debugger has changed the world. It calls the story's show_room, if any.
routine catch_up: return

routine victory:
  "You have won."
  now over

routine defeat:
  "You have lost."
  now over
