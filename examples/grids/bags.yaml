# Ten-fold cross-validation on files of bags, beside the baseline in which each instance takes its bag's label.
#   abl compare bags.yaml --data DATA --out DIR
tasks:
  - {name: musk1, example: bags, data: mil/flat/musk1.csv.gz}
  - {name: musk2, example: bags, data: mil/flat/musk2.csv.gz}
  - {name: elephant, example: bags, data: mil/flat/elephant.csv.gz}
  - {name: fox, example: bags, data: mil/flat/fox.csv.gz}
  - {name: tiger, example: bags, data: mil/flat/tiger.csv.gz}
seeds: [1, 2, 3, 4, 5]
variants:
  abl:
  plain: {example.plain: true}
vary:
  data.split.fold: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
pool: [data.split.fold]
baseline: plain
