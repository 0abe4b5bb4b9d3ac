# Table 1 of Huang, Dai, Jiang and Zhou (AAAI 2023): four methods on three tasks, with the authors' tables.
#   abl compare table1.yaml --data DATA --out DIR
tasks:
  - example: less-than
    data: mnist
    options: {table: abl-nc/less_than.csv, new: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
  - {example: chess, data: mnist, options: {table: abl-nc/chess.csv}}
  - {example: multiples-of-three, data: mnist, options: {table: abl-nc/multiples_of_three.csv}}
seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
vary:
  loop.method: [cnn, cnn-new, abl, full]
baseline: abl
