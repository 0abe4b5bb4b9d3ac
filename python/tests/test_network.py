import tempfile
import unittest
from pathlib import Path

import torch
from torch import nn

from abl_plugin import Mistake
from abl_plugin.items import Shape
from abl_plugin.network import FILE, Network, load, save
from abl_plugin.pytorch import _device

SHAPE = Shape(4, 1, 1)


def tied(shape: Shape) -> nn.Module:
    layer = nn.Linear(shape.channels, shape.channels)
    return nn.Sequential(layer, nn.BatchNorm1d(shape.channels), layer)


class Marking:
    """Makes a file when it is unpickled."""

    def __init__(self, marker: Path) -> None:
        self.marker = marker

    def __reduce__(self) -> tuple[object, ...]:
        return Path.touch, (self.marker,)


class NetworkTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder, self.network = Path(self.enterContext(tempfile.TemporaryDirectory())), Network(tied, SHAPE, [3])
        save(self.folder, self.network, torch.optim.AdamW(self.network.parameters()))

    def test_tied_weights_survive(self) -> None:
        items = torch.rand(2, *SHAPE)
        self.assertTrue(torch.equal(load(self.folder, tied)[0].embed(items), self.network.embed(items)))

    def test_another_module_is_refused(self) -> None:
        self.assertRaisesRegex(Mistake, "another module", load, self.folder, lambda _: nn.Linear(4, 5))

    def test_a_missing_gpu_is_refused(self) -> None:
        self.assertRaisesRegex(Mistake, r"finds \d+ GPUs", _device, "cuda:99")

    def test_a_pickle_is_refused(self) -> None:
        marker = self.folder / "marker"
        torch.save(Marking(marker), self.folder / FILE)
        self.assertRaisesRegex(Mistake, "damaged", load, self.folder, tied)
        self.assertFalse(marker.exists())
        with open(self.folder / FILE, "rb") as file:  # by its name, torch would take it for safetensors
            torch.load(file, weights_only=False)
        self.assertTrue(marker.exists())

    def test_a_module_for_other_items_is_refused(self) -> None:
        self.assertRaisesRegex(Mistake, r"cannot take .*\[2, 4\]", Network, lambda _: nn.Conv2d(1, 2, 3), SHAPE, [2])
