# Tasks whose reasoning is large. The folder hwf is described in docs/examples.md.
#   abl compare scale.yaml --data DATA --out DIR
tasks:
  - {name: sudoku 4, example: sudoku, data: mnist, set: {loop.effort: default}}
  - {name: sudoku 9, example: sudoku, data: mnist, options: {size: 9}}
  - {example: median, data: mnist}
  - {name: learned rule, example: addition, data: mnist, options: {rule: learned}}
  - {name: two digits, example: addition, data: mnist, options: {digits: 2}}
  - {name: "two digits, one epoch", example: addition, data: mnist, options: {digits: 2}, set: {loop.epochs: 1}}
  - {example: hwf, data: hwf}
  - {name: "hwf, three epochs", example: hwf, data: hwf, set: {loop: {effort: default, epochs: 3}}}
set: {loop.effort: fast}
