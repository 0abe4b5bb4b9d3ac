# The bundled reasoners. A function backend is a program of your own, which you can add to the list.
#   abl compare reasoners.yaml --data DATA --out DIR
tasks:
  - {example: less-than, data: mnist}
  - {name: two digits, example: addition, data: mnist, options: {digits: 2}}
  - {name: four digits, example: addition, data: mnist, options: {digits: 4, labelled: 100}}
set: {loop.effort: fast}
vary:
  abduction.plugin: [compiled, clingo, prolog]
exclude: [{task: four digits, abduction.plugin: prolog}]
baseline: compiled
budget: {time: 10m}
