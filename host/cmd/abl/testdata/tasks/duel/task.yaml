knowledge: [rules.lp]
concepts:
  sign: {classes: [0, 1, 2], new: auto}
targets: [wins/0]
bias: bias.las
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
loop: {effort: fast}
