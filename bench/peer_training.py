"""Train a peer on a folder that `abl init` wrote, and print its learning curve as JSON.

Each peer has the network and settings of its own example for the task, in their lean form: the
images are tensors from the start, and nothing is logged or saved. The clock leaves out imports,
loading and testing. Testing reads each image once and calculates, without the peer's reasoner.
"""

import argparse
import contextlib
import csv
import json
import logging
import signal
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import torch
from ablkit.learning import ABLModel, BasicNN
from ablkit.reasoning import KBBase, Reasoner
from ablkit_addition import LeanBridge, lenet, read_images
from torch import nn

DIGITS = 9  # a formula's classes are 1 to 9, then + - * /
TESTS_APART = 5  # seconds of training


@dataclass(frozen=True)
class Row:
    images: list[int]
    target: float


def two_digit_sum(digits: Sequence[int]) -> float | None:
    return 10 * (digits[0] + digits[2]) + digits[1] + digits[3]


def formula_value(symbols: Sequence[int]) -> float | None:
    if any((symbol >= DIGITS) != (i % 2 == 1) for i, symbol in enumerate(symbols)):
        return None
    total, term = 0.0, symbols[0] + 1.0
    for operator, digit in zip(symbols[1::2], symbols[2::2], strict=True):
        match "+-*/"[operator - DIGITS]:
            case "*":
                term *= digit + 1
            case "/":
                term /= digit + 1
            case sign:
                total, term = total + term, (digit + 1) * (1 if sign == "+" else -1)
    return total + term


def read_target(cell: str) -> float:
    """Read (3,2) as a fraction, and atoms sum(Place,Digit) as a number."""
    pairs = [atom.strip("sum()").split(",") for atom in cell.split()]
    if cell.startswith("("):
        return float(Fraction(*map(int, pairs[0])))
    return sum(int(digit) * 10 ** int(place) for place, digit in pairs)


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        _, *records = csv.reader(file)
    return [
        Row([int(cell) for cell in cells if cell], read_target(target))
        for *cells, target in records
    ]


class Session:
    """A task's data, and the accuracies that a network has had on its test set."""

    def __init__(self, task: Path, calculate: Callable[..., float | None]) -> None:
        self.images = read_images(task / "images.idx")
        # Short examples come first, as in HWF's own list.
        self.train = sorted(read_rows(task / "train.csv"), key=lambda r: len(r.images))
        self.test = read_rows(task / "test.csv")
        self.calculate = calculate
        self.curve: list[tuple[float, float]] = []

    def start(self, network: nn.Module, cap: float) -> None:
        def expire(*_args: object) -> None:
            raise TimeoutError

        self.network, self.cap = network, cap
        self.origin, self.tested = time.process_time(), 0.0
        signal.signal(signal.SIGPROF, expire)
        signal.setitimer(signal.ITIMER_PROF, cap)

    def note_if_due(self, *_args: object) -> None:
        if time.process_time() - self.origin > self.tested + TESTS_APART:
            self.note()
            signal.setitimer(signal.ITIMER_PROF, max(1e-3, self.cap - self.tested))

    @torch.no_grad()
    def note(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.tested = time.process_time() - self.origin
        used = torch.tensor(sorted({i for row in self.test for i in row.images}))
        self.network.eval()
        read = [self.network(self.images[some]).argmax(1) for some in used.split(256)]
        label = dict(zip(used.tolist(), torch.cat(read).tolist(), strict=True))
        right = 0
        for row in self.test:
            value = self.calculate([label[image] for image in row.images])
            right += value is not None and abs(value - row.target) < 1e-9
        self.curve.append((self.tested, right / len(self.test)))
        self.origin = time.process_time() - self.tested


def train_ablkit(
    session: Session, learner: BasicNN, classes: int, **schedule: float
) -> None:
    class Knowledge(KBBase):
        def logic_forward(self, labels: list[int]) -> float | None:
            return session.calculate(labels)

    class Bridge(LeanBridge):
        def _train_one_segment(self, *args: Any) -> None:
            super()._train_one_segment(*args)
            session.note_if_due()

    items = [[session.images[i] for i in row.images] for row in session.train]
    reasoner = Reasoner(Knowledge(list(range(classes))), dist_func="confidence")
    bridge = Bridge(ABLModel(learner), reasoner, metric_list=[])
    bridge.train((items, None, [row.target for row in session.train]), **schedule)


def ablkit_sums(session: Session, cap: float) -> None:
    network, rate, loops, segments = lenet(), 3e-4, 2, 100
    optimizer = torch.optim.RMSprop(network.parameters(), lr=rate, alpha=0.9)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, total_steps=loops * segments, pct_start=0.15
    )
    loss = nn.CrossEntropyLoss(label_smoothing=0.2)
    learner = BasicNN(network, loss, optimizer, scheduler=schedule, batch_size=32)
    session.start(network, cap)
    train_ablkit(session, learner, 10, loops=loops, segment_size=1 / segments)


def symbol_network(classes: int) -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs, padding in (1, 32, 0), (32, 64, 2):
        layers += [
            nn.Conv2d(inputs, outputs, 5, padding=padding),
            nn.ReLU(inplace=True),
            nn.MaxPool2d(2),
            nn.BatchNorm2d(outputs, momentum=0.99, eps=0.001),
        ]
    layers.append(nn.Flatten())
    for inputs, outputs in (64 * 6 * 6, 120), (120, 84):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    network = nn.Sequential(*layers, nn.Linear(84, classes))
    return network.to(memory_format=torch.channels_last)


def ablkit_formulas(session: Session, cap: float) -> None:
    network = symbol_network(13)
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-3)
    learner = BasicNN(
        network, nn.CrossEntropyLoss(), optimizer, batch_size=128, num_epochs=3
    )
    session.start(network, cap)
    train_ablkit(session, learner, 13, loops=5, segment_size=1000)


SUMS_IN_PROBLOG = """
nn(reader,[Image],Digit,[0,1,2,3,4,5,6,7,8,9]) :: digit(Image,Digit).
two_digits(Tens,Units,N) :- digit(Tens,T), digit(Units,U), N is 10*T+U.
total(A,B,C,D,Sum) :- two_digits(A,B,M), two_digits(C,D,N), Sum is M+N.
"""


def deepproblog_sums(session: Session, cap: float) -> None:
    from deepproblog.dataset import DataLoader, QueryDataset
    from deepproblog.engines import ExactEngine
    from deepproblog.model import Model
    from deepproblog.network import Network
    from deepproblog.query import Query
    from deepproblog.train import TrainObject
    from problog.logic import Constant, Term

    class Images:
        def __getitem__(self, key: tuple[Any]) -> torch.Tensor:
            return session.images[int(key[0])]

    def query(row: Row) -> Query:
        # With the images substituted late, a circuit is compiled once for each sum.
        slots = [Term(name) for name in "abcd"]
        images = [Term("tensor", Term("images", Constant(i))) for i in row.images]
        goal = Term("total", *slots, Constant(row.target))
        return Query(goal, dict(zip(slots, images, strict=True)))

    network = nn.Sequential(lenet(), nn.Softmax(1))
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-3)
    reader = Network(network, "reader", optimizer, batching=True)
    model = Model(SUMS_IN_PROBLOG, [reader], load=False)
    model.set_engine(ExactEngine(model), cache=True)
    model.add_tensor_source("images", Images())
    loader = DataLoader(QueryDataset([query(row) for row in session.train]), 2, False)
    trainer = TrainObject(model)
    trainer.hooks.append((1, session.note_if_due))
    session.start(network, cap)
    trainer.train(loader, 1, verbose=0)


PEERS = {
    "ablkit-sums": (ablkit_sums, two_digit_sum),
    "deepproblog-sums": (deepproblog_sums, two_digit_sum),
    "ablkit-formulas": (ablkit_formulas, formula_value),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("task", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cap", type=float, default=240, help="CPU seconds")
    args = parser.parse_args()

    logging.disable(logging.INFO)
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    train, calculate = PEERS[args.peer]
    session, finished = Session(args.task, calculate), False
    with contextlib.suppress(TimeoutError), contextlib.redirect_stdout(sys.stderr):
        train(session, args.cap)
        finished = True
    session.note()
    print(json.dumps({"finished": finished, "curve": session.curve}))


if __name__ == "__main__":
    main()
