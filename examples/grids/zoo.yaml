# One labelled animal a class, with the rules and without.
#   abl compare zoo.yaml --data DATA --out DIR
tasks:
  - {name: UCI Zoo, example: zoo, data: zoo}
  - {name: made up, example: zoo}
seeds: [1, 2, 3, 4, 5]
vary:
  loop.method: [full, cnn]
baseline: cnn
show: [test.perception_accuracy]
