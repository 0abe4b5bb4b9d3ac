# Plugins that are not part of the abl binary, which must be installed first.
#   abl compare plugins.yaml --data DATA --out DIR
tasks:
  - {name: onnx, example: less-than, data: mnist, set: {perception.plugin: onnx}}
  - {name: torch, example: less-than, data: mnist, options: {table: abl-nc/less_than.csv}, set: {perception.plugin: torch}}
  - {name: greedy, example: less-than, set: {induction.plugin: greedy, loop.effort: fast}}
