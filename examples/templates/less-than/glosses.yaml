# What the predicate means, in words, for naming.
glosses:
  succ: is one less than
