# Each animal in turn is held back, and found on the features of a pretrained network.
#   abl compare lighter.yaml --data DATA --out DIR
tasks: [{example: lighter, data: awa2, options: {model: resnet18.onnx}}]
seeds: [2]
vary:
  example.new: [beaver, dalmatian, leopard, giant_panda, dolphin, rhinoceros, elephant]
