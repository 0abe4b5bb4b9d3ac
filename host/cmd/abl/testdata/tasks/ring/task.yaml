knowledge: [rules.lp]
concepts:
  size: {classes: [0, 1, 2, 3, 4]}
targets: [place/1]
data:
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
