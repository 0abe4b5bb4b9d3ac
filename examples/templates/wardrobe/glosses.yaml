# What the predicate means, in words, for naming.
glosses:
  worn: [worn on, covers]
