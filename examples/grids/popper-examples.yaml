# The built-in learner beside Popper, on Popper's own examples. Accuracy here is on the training
# examples; bench/popper_examples.py also holds a fifth of them out.
#   abl compare popper-examples.yaml --data POPPER/examples --out DIR
tasks:
  - trains1
  - trains3
  - zendo1
  - zendo3
  - iggp-rps-next-score
  - iggp-coins-next-cell
  - iggp-connect4team-next-control
  - kinship-ancestor
  - noisy-alzheimer_toxic
  - noisy-wn18rr1
  - trains2
  - trains4
  - zendo2
  - iggp-buttons-next
  - iggp-minimal-decay-next-value
  - iggp-horseshoe-next-cell
  - imdb3
  - kinship-pi
  - noisy-zendo2-10
  - noisy-drugdrug
set: {induction.timeout: 20s}
vary:
  induction.plugin: [builtin, popper]
baseline: popper
