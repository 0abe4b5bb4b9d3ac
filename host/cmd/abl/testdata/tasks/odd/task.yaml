knowledge: [rules.lp]
concepts:
  lit: {}
targets: [odd/0]
data:
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
