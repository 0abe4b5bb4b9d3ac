# Abductive subconcept learning beside a plain network on the same pictures (Han et al., 2023).
#   abl compare scenes.yaml --out DIR
tasks: [{example: arch}, {example: gd}, {example: bongard}]
seeds: [1, 2, 3, 4, 5]
variants:
  asl:
  plain: {example.plain: true}
  unlabelled: {example.labelled: 0}
  hamming: {abduction.select: hamming}
  separate: {perception: {networks: separate, network: scene}}
exclude:
  - {variant: [hamming, separate], seed: [2, 3, 4, 5]}
  - {variant: unlabelled, task: bongard}
baseline: plain
