knowledge: [rules.lp]
concepts:
  size: {classes: [small, medium, huge], new: auto}
targets: [rises/0]
bias: bias.las
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
graph: {path: sizes.tsv, start: [size]}
perception: {network: [{dense: 12}]}
loop: {effort: fast, memory: 5}
