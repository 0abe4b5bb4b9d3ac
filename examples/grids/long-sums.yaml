# Sums of long numbers, from the sums alone.
#   abl compare long-sums.yaml --data DATA --out DIR
tasks: [{example: addition, data: mnist}]
seeds: [1, 2, 3, 4, 5]
vary: {example.digits: [2, 4, 15, 100]}
