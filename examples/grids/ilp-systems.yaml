# Each rule learner in the loop, on the tasks of Table 1. One that is not installed gives rows that say so.
#   abl compare ilp-systems.yaml --data DATA --out DIR
tasks:
  - {example: less-than, data: mnist, options: {table: abl-nc/less_than.csv}}
  - {example: chess, data: mnist, options: {table: abl-nc/chess.csv}}
  - {example: multiples-of-three, data: mnist, options: {table: abl-nc/multiples_of_three.csv}}
seeds: [1]
set: {loop.effort: fast}
vary:
  induction.plugin: [builtin, popper, metagol, aleph, fastlas, ilasp]
baseline: builtin
budget: {time: 7m, memory: 6GB}
