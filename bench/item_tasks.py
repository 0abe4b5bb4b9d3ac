"""Tasks of any number of items and classes, for sizes.py.

An example is a pair of items. A third of the items are labelled, but for one class, which the rules
lack too. The test set has a sixth as many items again, made from other source images.
"""

import gzip
import itertools
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

FEATURES = {"vectors": 32, "embeddings": 2048}
GROUP = 5  # classes
CHUNK = 20_000  # items made at a time

# The rules that do not depend on the classes, and the bias.
RELATIONS = {
    "order": (
        (
            "lt(A,B) :- succ(A,B).\nlt(A,C) :- lt(A,B), lt(B,C).\n"
            "holds :- kind(a,A), kind(b,B), lt(A,B).\n"
        ),
        "#modeh(succ(const(kind), const(kind))).\n",
    ),
    "groups": (
        "holds :- kind(a,A), kind(b,B), in(A,G), in(B,G).\n",
        "#modeh(in(const(kind), const(group))).\n",
    ),
}

Integers: TypeAlias = NDArray[np.int64]


@dataclass
class Recipe:
    form: str  # images, files, vectors or embeddings
    count: int
    classes: int
    relation: str
    new: bool
    mnist: Path | None
    seed: int

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)
        self.items = "items" if self.form == "files" else "items.npy"
        self.held = int(self.random.integers(self.classes)) if self.new else -1
        self.known = [c for c in range(self.classes) if c != self.held]

    def write(self, folder: Path) -> None:
        labelled = self.random.choice(self.known, self.count // 3)
        train, test = self.pairs(self.count // 3), self.pairs(self.count // 12)
        truth = np.concatenate([labelled, train, test])
        first_test = len(truth) - len(test)
        self.write_items(folder / self.items, truth, first_test)
        tables = {
            "labelled.csv": self.labels(truth, range(len(labelled))),
            "truth.csv": self.labels(truth, range(first_test, len(truth))),
            "train.csv": self.examples(truth, range(len(labelled), first_test, 2)),
            "test.csv": self.examples(truth, range(first_test, len(truth), 2)),
            "one.csv": self.examples(truth, [len(truth) - 2]),
        }
        for name, text in (tables | self.program()).items():
            (folder / name).write_text(text)

    def pairs(self, count: int) -> Integers:
        """Draw classes so that the relation holds for about half of the pairs."""
        a, b = self.random.integers(self.classes, size=(2, count))
        if self.relation == "groups":
            fellow = np.minimum(a // GROUP * GROUP + b % GROUP, self.classes - 1)
            b = np.where(self.random.random(count) < 0.5, fellow, b)
        return np.stack([a, b], axis=1).ravel()

    def holds(self, a: int, b: int) -> bool:
        return a < b if self.relation == "order" else a // GROUP == b // GROUP

    def facts(self, classes: list[int]) -> str:
        if self.relation == "groups":
            return "".join(f"in({c},g{c // GROUP}).\n" for c in classes)
        return "".join(
            f"{'succ' if high == low + 1 else 'lt'}({low},{high}).\n"
            for low, high in itertools.pairwise(classes)
        )

    def program(self) -> dict[str, str]:
        rules, bias = RELATIONS[self.relation]
        if self.relation == "groups":
            groups = range((self.classes - 1) // GROUP + 1)
            bias += "".join(f"#constant(group, g{g}).\n" for g in groups)
        task = f"""knowledge: rules.lp
concepts:
  kind: {{classes: {self.known}, new: auto}}
targets: holds/0
bias: bias.las
reference: answer.lp
data:
  labelled: {{items: {self.items}, table: labelled.csv}}
  train: {{items: {self.items}, table: train.csv}}
  test: {{items: {self.items}, table: test.csv, truth: truth.csv}}
"""
        return {
            "rules.lp": self.facts(self.known) + rules,
            "answer.lp": self.facts(list(range(self.classes))) + rules,
            "bias.las": bias,
            "task.yaml": task,
        }

    def cell(self, row: int) -> str:
        return f"{row}.png" if self.form == "files" else str(row)

    def labels(self, truth: Integers, rows: Iterable[int]) -> str:
        return "item,kind\n" + "".join(f"{self.cell(r)},{truth[r]}\n" for r in rows)

    def examples(self, truth: Integers, rows: Iterable[int]) -> str:
        return "a,b,target\n" + "".join(
            f"{self.cell(r)},{self.cell(r + 1)},{int(self.holds(*truth[r : r + 2]))}\n"
            for r in rows
        )

    def write_items(self, path: Path, truth: Integers, first_test: int) -> None:
        if self.form in FEATURES:
            self.write_vectors(path, truth, FEATURES[self.form])
            return
        train, test = np.split(truth, [first_test])
        images = np.concatenate([self.draw("train", train), self.draw("t10k", test)])
        if self.form == "images":
            np.save(path, images)
            return
        path.mkdir()
        for row, image in enumerate(images):
            Image.fromarray(image).save(path / self.cell(row), compress_level=1)

    def write_vectors(self, path: Path, truth: Integers, features: int) -> None:
        centres = self.random.normal(size=(self.classes, features))
        vectors = np.lib.format.open_memmap(
            path, "w+", np.float32, (len(truth), features)
        )
        for first in range(0, len(truth), CHUNK):
            means = centres[truth[first : first + CHUNK]]
            vectors[first : first + CHUNK] = means + self.random.normal(
                size=means.shape
            )

    def draw(self, part: str, classes: Integers) -> NDArray[np.uint8]:
        """One source image for up to ten classes, and otherwise the middles of two, side by side."""
        if self.classes <= 10:
            return self.jittered(part, classes)
        digits = [self.jittered(part, digit) for digit in divmod(classes, 10)]
        return np.concatenate([digit[:, 2:26, 4:24] for digit in digits], axis=2)

    def jittered(self, part: str, classes: Integers) -> NDArray[np.uint8]:
        """Source images of the classes, each moved by up to a pixel and dimmed."""
        source = self.read(f"{part}-images-idx3", 16).reshape(-1, 28, 28)
        labels = self.read(f"{part}-labels-idx1", 8)
        chosen = np.empty_like(classes)
        for c in range(10):
            wanted = classes == c
            chosen[wanted] = self.random.choice(np.where(labels == c)[0], wanted.sum())
        padded = np.pad(source, ((0, 0), (1, 1), (1, 1)))
        moved = np.lib.stride_tricks.sliding_window_view(padded, (28, 28), (1, 2))
        images = np.empty((len(classes), 28, 28), np.uint8)
        for first in range(0, len(classes), CHUNK):
            rows = chosen[first : first + CHUNK]
            down, across = self.random.integers(3, size=(2, len(rows)))
            light = self.random.uniform(0.7, 1, (len(rows), 1, 1)).astype(np.float32)
            images[first : first + CHUNK] = moved[rows, down, across] * light
        return images

    def read(self, name: str, header: int) -> NDArray[np.uint8]:
        if self.mnist is None:
            sys.exit("tasks of images need --mnist")
        content = gzip.decompress((self.mnist / f"{name}-ubyte.gz").read_bytes())
        return np.frombuffer(content, np.uint8, offset=header)
