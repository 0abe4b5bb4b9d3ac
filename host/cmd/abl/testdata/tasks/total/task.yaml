knowledge: [rules.lp]
concepts:
  size: {classes: [0, 1, 2, 3, 4]}
targets: [total/1]
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
loop: {effort: fast}
