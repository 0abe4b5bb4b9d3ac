# What the board's predicates mean, in words, for naming. None mentions a piece.
glosses:
  up: one space forward
  down: one space backward
  left: one space left
  right: one space right
  up_left: one space forward and left
  up_right: one space forward and right
  down_left: one space backward and left
  down_right: one space backward and right
  same_row: [horizontally, to the side]
  same_column: [vertically, forward or backward]
  diagonal: diagonally
