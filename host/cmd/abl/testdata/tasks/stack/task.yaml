define: {examples: stack.las, head: "stack(a,b)", also: ["red(a)"]}
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
  test: {items: items.csv, table: test.csv, truth: truth.csv}
loop: {effort: fast}
