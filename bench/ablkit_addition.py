"""Train ABLkit on a folder that `abl init addition` wrote, and print its figures as JSON.

The settings are the defaults of ABLkit's examples/mnist_add. This is their lean form:
the images are tensors from the start, and there is no validation, checkpoint or log.
"""

import argparse
import csv
import json
import logging
import time
from pathlib import Path

import numpy as np
import torch
from ablkit.bridge import SimpleBridge
from ablkit.learning import ABLModel, BasicNN
from ablkit.reasoning import KBBase, Reasoner
from torch import nn

LOOPS = 2
SEGMENTS = 100  # in a loop; each is abduced, then trained on for one epoch
LEARNING_RATE = 3e-4
MNIST_MEAN, MNIST_DEVIATION = 0.1307, 0.3081

Table = tuple[list[list[torch.Tensor]], None, list[int]]


class Sums(KBBase):
    def logic_forward(self, digits: list[int]) -> int:
        return sum(digits)


class LeanBridge(SimpleBridge):
    def _valid(self, *_args: object, **_kwargs: object) -> None:
        """Skip the pass over the training set, which no argument turns off."""


def read_images(path: Path) -> torch.Tensor:
    _, count, height, width = np.fromfile(path, ">u4", count=4).tolist()
    pixels = torch.from_numpy(np.fromfile(path, np.uint8, offset=16))
    images = pixels.view(count, 1, height, width).float()
    return images.div_(255).sub_(MNIST_MEAN).div_(MNIST_DEVIATION)


def read_table(path: Path, images: torch.Tensor) -> Table:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    pairs = [[images[int(row["a"])], images[int(row["b"])]] for row in rows]
    return pairs, None, [int(row["target"]) for row in rows]


def lenet() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs in (1, 6), (6, 16):
        layers += [
            nn.Conv2d(inputs, outputs, 5),
            nn.MaxPool2d(2),
            nn.ReLU(inplace=True),
        ]
    layers.append(nn.Flatten())
    for inputs, outputs in (256, 120), (120, 84):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers, nn.Linear(84, 10))


def train(network: nn.Module, table: Table) -> None:
    optimizer = torch.optim.RMSprop(network.parameters(), lr=LEARNING_RATE, alpha=0.9)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=LOOPS * SEGMENTS, pct_start=0.15
    )
    loss = nn.CrossEntropyLoss(label_smoothing=0.2)
    learner = BasicNN(
        network, loss, optimizer, scheduler=schedule, batch_size=32, num_epochs=1
    )
    reasoner = Reasoner(Sums(list(range(10))), dist_func="confidence")
    bridge = LeanBridge(ABLModel(learner), reasoner, metric_list=[])
    bridge.train(table, loops=LOOPS, segment_size=1 / SEGMENTS)


@torch.no_grad()
def sum_accuracy(network: nn.Module, table: Table) -> float:
    pairs, _, sums = table
    images = torch.stack([image for pair in pairs for image in pair])
    digits = torch.cat([network.eval()(batch).argmax(1) for batch in images.split(256)])
    return (digits.view(-1, 2).sum(1) == torch.tensor(sums)).float().mean().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    logging.disable(logging.INFO)
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    images = read_images(args.task / "images.idx")
    training = read_table(args.task / "train.csv", images)
    test = read_table(args.task / "test.csv", images)
    network = lenet()
    # PyTorch puts off seconds of imports until its first optimizer; they are not learning.
    torch.optim.RMSprop(network.parameters())

    start = time.process_time()
    train(network, training)
    accuracy = sum_accuracy(network, test)
    print(
        json.dumps(
            {"accuracy": accuracy, "learning_seconds": time.process_time() - start}
        )
    )


if __name__ == "__main__":
    main()
