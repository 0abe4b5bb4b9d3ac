# What the predicates on digits mean, in words, for naming.
glosses:
  multiple: [multiple of, divisible by]
  even_digit: even number
  odd_digit: odd number
  prime: prime number
  square: square number
  small: less than 5
  large: more than 4
