# Things under other things, hidden there or put there.

title "The Spare Room"
include under

room bedroom "Spare Room"
  thing bed "iron bed"
    supporter, cover, fixed
    thing pillow "pillow"
  thing slipper "felt slipper"
    under bed
  thing rug "rag rug"
    cover
  thing letter "letter"
    under rug
  thing trunk "cabin trunk"
    container, openable, fixed
  thing sixpence "sixpence"
    under trunk

test "what is hidden cannot be named until it is found"
  > take slipper
  expect "no such thing"
  > look under bed
  expect "Under the iron bed you see a felt slipper."
  > look
  expect "Under the iron bed you see a felt slipper. On the iron bed you see a pillow."
  > take slipper from under bed. look beneath bed
  expect "You find nothing."

test "under is not on"
  > put pillow under bed. put pillow under bed
  expect "there already"
  > look under bed
  expect "Under the iron bed you see a pillow and a felt slipper."
  > search bed
  expect not "nothing"
  > put pillow on bed
  expect pillow is on bed and pillow is not beneath
  > put pillow under trunk
  expect "can't put things under"

test "lifting a thing leaves behind what was under it"
  > hide pillow under rug. take rug
  expect "you find a letter"
  expect letter is not in rug and pillow is not in rug
  > lift trunk. take it
  expect sixpence is carried
  > move trunk
  expect "Nothing happens"
