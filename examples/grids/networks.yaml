# One network for all the subconcepts of a scene, or one for each.
#   abl compare networks.yaml --out DIR
tasks: [{example: arch, options: {examples: 2000, labelled: 100}}]
set: {loop.effort: fast, perception.network: scene}
vary:
  perception.networks: [shared, separate]
show: [test.reasoning_accuracy, test.perception_accuracy, test.concept_accuracy.rectangle_a, test.concept_accuracy.rectangle_c]
