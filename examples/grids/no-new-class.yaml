# Does a run invent a class when there is none? The counts of new concepts and learned rules should be 0.
#   abl compare no-new-class.yaml --data DATA --out DIR
tasks:
  - {name: clean, example: less-than, data: mnist, options: {new: none}}
  - {name: noisy, example: less-than, data: mnist, options: {new: none, noise: 0.05}}
  - {name: blurred, example: less-than, data: mnist, options: {new: none, drift: blur}}
  - {name: shifted, example: less-than, data: mnist, options: {new: none, drift: shift}}
seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
set: {loop.epochs: 1}
show: [new_concepts, learned_rules, test.perception_accuracy, test.reasoning_accuracy]
