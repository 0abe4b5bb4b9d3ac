# The tasks of Table 1, varied: several new classes, a rare one, wrong targets, other pieces and other images.
#   abl compare variations.yaml --data DATA --out DIR
tasks:
  - {example: addition, data: mnist}
  - name: less-than, two new
    example: less-than
    data: mnist
    options: {new: ["2,5", "1,8", "0,1", "1,3", "1,9", "0,3", "4,6", "4,9", "3,9", "0,9"]}
  - name: less-than, three new
    example: less-than
    data: mnist
    options: {new: ["0,1,6", "0,3,5", "1,6,9", "0,6,8", "0,3,6", "0,2,8", "1,2,8", "1,2,8", "1,5,8", "3,7,9"]}
  - {name: "less-than, rare", example: less-than, data: mnist, options: {share: 0.02, new: [3, 6, 9, 2, 5, 8, 1, 4, 7, 0]}}
  - {name: "less-than, noisy", example: less-than, data: mnist, options: {noise: 0.1, new: [7, 4, 1, 8, 5, 2, 9, 6, 3, 0]}}
  - {name: king, example: chess, data: mnist, options: {new: king}}
  - {name: queen, example: chess, data: mnist, options: {new: queen}}
  - {name: rook, example: chess, data: mnist, options: {new: rook}}
  - {name: bishop, example: chess, data: mnist, options: {new: bishop}}
  - {name: pawn, example: chess, data: mnist, options: {new: pawn}}
  - {name: dress, example: wardrobe, data: fashion-mnist}
  - {name: shirt, example: wardrobe, data: fashion-mnist, options: {new: shirt}}
seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
exclude:
  - {task: [addition, king, queen, rook, bishop, pawn], seed: [4, 5, 6, 7, 8, 9, 10]}
  - {task: [dress, shirt], seed: [2, 3, 4, 5, 6, 7, 8, 9, 10]}
