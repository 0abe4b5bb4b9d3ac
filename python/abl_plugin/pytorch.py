"""Serves any PyTorch module as perception."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from . import abl_pb2 as pb
from .backend import Backend, Mistake, option
from .items import Shape, from_matrix, open_items, shape_of, to_matrix
from .network import Build, Network, load, save
from .server import serve

__all__ = ["Shape", "Training", "serve_module"]

PREDICTED_VALUES = 2**17  # in the items of one batch
MEASURED_VALUES = 2**23  # in the items from which the scaling is taken


@dataclass
class Training:
    """The plugin's options. An instance holds their defaults."""

    device: str = option("auto", "auto, cpu, cuda or cuda:N", local=True)
    rate: float = option(0.003, "the learning rate at the top of a cycle")
    batch: int = option(0, "items in a step; 0 chooses by the length of the cycle")
    decay: float = option(0.05, "weight decay, as in AdamW")
    shift: float = option(0.05, "the most that a training image is moved, as a share of its side")
    distort: float = option(0.1, "the most that a training image is turned, scaled and sheared")
    standardise: bool = option(True, "scale each channel to mean 0 and variance 1; otherwise pixels run from 0 to 1")

    def check(self) -> None:
        for name, most in {"rate": 1, "batch": 4096, "decay": 1, "shift": 0.5, "distort": 0.5}.items():
            if not 0 <= getattr(self, name) <= most:
                raise Mistake(f"{name} is {getattr(self, name)}, but must be from 0 to {most}")

    def batch_for(self, cycle: int) -> int:
        return self.batch or min(max(math.isqrt(cycle // 48), 8), 128)

    def rate_at(self, progress: float) -> float:
        rise = 0.15
        return self.rate * max(min(progress / rise, (1 - progress) / (1 - rise)), 0)


def serve_module(name: str, build: Build, defaults: Training | None = None, version: str = "1") -> NoReturn:
    """Offers the modules that build(shape) makes to the host.

    A module gets a batch of floats, [n, channels, height, width] or [n, features], and returns a tensor of features
    for each item. The helper adds a linear head for each concept, trains the whole, grows it and saves it.
    """
    serve(_Perceiver(name, build, defaults or Training(), version))


class _Perceiver(Backend[Training]):
    service = "perception"
    capabilities = ("embed", "grow")

    network: Network
    optimiser: torch.optim.Optimizer

    def __init__(self, name: str, build: Build, defaults: Training, version: str) -> None:
        super().__init__(name, defaults, "A PyTorch module, on the processor or a GPU", version)
        self.build = build

    def Configure(self, config: pb.Config) -> pb.Empty:
        super().Configure(config)
        self.options.check()
        self.device = _device(self.options.device)
        self.description.device, self.description.runtime = str(self.device), f"PyTorch {torch.__version__}"
        torch.set_num_threads(config.threads)
        torch.backends.cudnn.deterministic = True
        return pb.Empty()

    def Create(self, request: pb.CreateRequest) -> pb.Empty:
        torch.manual_seed(request.seed)
        network = Network(self.build, shape_of(request.items), request.heads)
        if self.options.standardise and request.rows:
            step = math.ceil(len(request.rows) * math.prod(network.shape) / MEASURED_VALUES)
            sample = torch.from_numpy(open_items(request.items)[request.rows[::step]]).double()
            spread, mean = torch.std_mean(sample.transpose(0, 1).flatten(1), 1, correction=0)
            network.mean[:, 0, 0], network.spread[:, 0, 0] = mean, torch.where(spread > 0, spread, 1)
        elif request.items.type == "uint8":
            network.spread.fill_(255)
        return self._adopt(network)

    def _adopt(self, network: Network) -> pb.Empty:
        """Starts a fresh optimiser too."""
        self.network = network.to(self.device)
        groups = [
            {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": self.options.decay},
            {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0},
        ]
        self.optimiser = torch.optim.AdamW(groups, foreach=True)
        return pb.Empty()

    def Grow(self, request: pb.GrowRequest) -> pb.Empty:
        torch.manual_seed(request.seed)
        self.network.grow(request.head, request.origins)
        return self._adopt(self.network)

    def Train(self, request: pb.TrainRequest) -> pb.TrainResponse:
        if request.cycle_done == 0:
            self._adopt(self.network)
        if not request.rows:
            return pb.TrainResponse()
        torch.manual_seed(request.seed)
        items, rows = self._open(request.items), np.array(request.rows)
        targets = torch.from_numpy(from_matrix(request.targets)).to(self.device)
        steps, total = (
            math.ceil(len(rows) / self.options.batch_for(request.cycle_total)),
            torch.zeros((), device=self.device),
        )
        for batch in np.array_split(np.arange(len(rows)), steps):
            progress = float(request.cycle_done + batch.mean() + 0.5) / max(request.cycle_total, 1)
            total += self._step(self._fetch(items, rows[batch]), targets[batch[0] : batch[-1] + 1], progress)
        return pb.TrainResponse(loss=total.item() / len(rows))

    def _step(self, items: Tensor, targets: Tensor, progress: float) -> Tensor:
        self.network.train(len(items) > 1)  # batch normalisation cannot learn from one item
        if not self.network.shape.is_vector:
            items = _vary(items, self.options, progress)
        loss = -(targets * self.network(self.network.embed(items))).sum()
        self.optimiser.zero_grad()
        (loss / len(items)).backward()
        for group in self.optimiser.param_groups:
            group["lr"] = self.options.rate_at(progress)
        self.optimiser.step()
        return loss.detach()

    def Predict(self, request: pb.PredictRequest) -> pb.PredictResponse:
        if not request.rows:
            return pb.PredictResponse()
        items, rows, network = self._open(request.items), np.array(request.rows), self.network.eval()
        size = max(PREDICTED_VALUES // math.prod(network.shape), 32)
        with torch.no_grad():
            batches = (self._fetch(items, rows[start : start + size]) for start in range(0, len(rows), size))
            embeddings = torch.cat([network.embed(batch) for batch in batches])
            probabilities = network(embeddings).exp()
        return pb.PredictResponse(
            probabilities=to_matrix(probabilities.cpu().numpy()),
            embeddings=to_matrix(embeddings.cpu().numpy()) if request.embed else None,
        )

    def _open(self, items: pb.Items) -> NDArray[Any]:
        if shape_of(items) != self.network.shape:
            raise Mistake(f"the model takes items of {self.network.shape}, not of {shape_of(items)}")
        return open_items(items)

    def _fetch(self, items: NDArray[Any], rows: NDArray[Any]) -> Tensor:
        return torch.from_numpy(items[rows]).to(self.device).float()

    def Save(self, folder: pb.Folder) -> pb.Empty:
        save(Path(os.fsdecode(folder.path)), self.network, self.optimiser)
        return pb.Empty()

    def Load(self, folder: pb.Folder) -> pb.Empty:
        network, state = load(Path(os.fsdecode(folder.path)), self.build)
        self._adopt(network)
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        return pb.Empty()


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cpu":
        return torch.device(name)
    if not (match := re.fullmatch(r"cuda(?::([0-9]+))?", name)):
        raise Mistake(f"device is {name!r}, but must be auto, cpu, cuda or cuda:N")
    if (index := int(match[1] or 0)) >= torch.cuda.device_count():
        raise Mistake(f"device is {name}, but PyTorch {torch.__version__} finds {torch.cuda.device_count()} GPUs")
    return torch.device("cuda", index)


def _vary(images: Tensor, options: Training, progress: float) -> Tensor:
    """Ever fewer images are moved as a cycle goes on, so that the network ends fitted to real ones."""
    if options.shift == options.distort == 0:
        return images
    reach = torch.tensor([options.distort, options.distort, 2 * options.shift])
    moved = torch.rand(len(images), 1, 1) >= 0.8 * progress
    maps = torch.eye(2, 3) + moved * reach * (2 * torch.rand(len(images), 2, 3) - 1)
    grid = functional.affine_grid(maps.to(images.device), list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)
