# The ways to choose among the explanations of an example.
#   abl compare select.yaml --data DATA --out DIR
tasks: [{example: addition, data: mnist, options: {digits: 2}}]
set: {loop.effort: fast}
vary:
  abduction.select: [posterior, confidence, hamming, similarity]
baseline: posterior
