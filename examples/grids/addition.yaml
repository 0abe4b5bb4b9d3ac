# Our side of the table beside ABLkit. bench/addition.py runs both sides.
#   abl compare addition.yaml --data DATA --out DIR
tasks: [{example: addition, data: mnist}]
seeds: [1, 2, 3]
set: {loop.effort: fast}
