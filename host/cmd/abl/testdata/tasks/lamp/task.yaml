knowledge: [rules.lp]
concepts:
  sign: {classes: ["=SUM(A1)", -1, "+", Big One, dot]}
  lit: {}
kinds:
  glyph: {slots: [a], concepts: [sign]}
  lamp: {slots: [b], concepts: [lit], perception: {network: linear}}
targets: [blinks/0]
data:
  labelled: {items: {glyph: items.csv, lamp: items.csv}, table: labelled.csv}
  train: {items: {glyph: items.csv, lamp: items.csv}, table: train.csv}
  test: {items: {glyph: items.csv, lamp: items.csv}, table: test.csv, truth: truth.csv}
loop: {effort: fast}
