knowledge: [rules.lp]
concepts:
  size: {classes: [0, 1, 2, 4], new: auto}
targets: [rises/0]
bias: bias.las
reference: answer.lp
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
loop: {effort: fast}
