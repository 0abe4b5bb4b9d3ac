"""A user's module between our scaling and our heads, and the file that holds it."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from .backend import Mistake
from .items import Shape

Build = Callable[[Shape], nn.Module]

FILE = "module.safetensors"
FORMAT = 1
LARGEST_ITEM = 2**24


class Network(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, build: Build, shape: Shape, classes: Sequence[int]) -> None:
        super().__init__()
        self.shape, self.body = shape, build(shape).cpu()
        self.register_buffer("mean", torch.zeros(shape.channels, 1, 1))
        self.register_buffer("spread", torch.ones(shape.channels, 1, 1))
        self.width = self._measure()
        self.heads = nn.ModuleList(nn.Linear(self.width, count) for count in classes)

    def _measure(self) -> int:
        """This also gives lazy layers their sizes."""
        try:
            with torch.no_grad():
                return self.eval().embed(torch.zeros(2, *self.shape)).shape[1]
        except Exception as error:
            batch = [2, self.shape.channels] if self.shape.is_vector else [2, *self.shape]
            raise Mistake(f"the module cannot take a batch of the shape {batch}: {error}") from error

    def embed(self, items: Tensor) -> Tensor:
        scaled = (items - self.mean) / self.spread
        return self.body(scaled.flatten(1) if self.shape.is_vector else scaled).flatten(1)

    def forward(self, embeddings: Tensor) -> Tensor:
        """Returns log probabilities, with the heads side by side."""
        return torch.cat([head(embeddings).log_softmax(1) for head in self.heads], 1)

    def grow(self, head: int, origins: Sequence[int]) -> None:
        """A fresh class starts from the mean of the old ones' bias, so that it is neither favoured nor shut out."""
        old, new = self.heads[head].state_dict(), nn.Linear(self.width, len(origins)).to(self.mean.device)
        with torch.no_grad():
            new.bias.fill_(old["bias"].mean())
            for i, origin in enumerate(origins):
                if origin >= 0:
                    new.weight[i], new.bias[i] = old["weight"][origin], old["bias"][origin]
        self.heads[head] = new


def save(folder: Path, network: Network, optimiser: torch.optim.Optimizer) -> None:
    """Writes tensors and JSON only: a pickle would run a stranger's code when it is loaded."""
    tensors = {f"network.{name}": tensor for name, tensor in network.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser.{index}.{name}": tensor for name, tensor in state.items()}
    about = json.dumps({"format": FORMAT, "shape": network.shape, "heads": len(network.heads)})
    copies = {
        name: tensor.to("cpu", memory_format=torch.contiguous_format, copy=True) for name, tensor in tensors.items()
    }
    save_file(copies, folder / FILE, {"abl": about})


def load(folder: Path, build: Build) -> tuple[Network, dict[int, dict[str, Tensor]]]:
    """Returns the network, and the state of its optimiser."""
    try:
        with safe_open(folder / FILE, "pt") as file:
            about = json.loads(file.metadata()["abl"])
        return _restore(about, load_file(folder / FILE), build)
    except (OSError, SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise Mistake(f"{folder / FILE} is damaged, or was saved from another module: {error}") from error


def _restore(about: dict, tensors: dict[str, Tensor], build: Build) -> tuple[Network, dict[int, dict[str, Tensor]]]:
    shape = Shape(*about["shape"])
    if about["format"] != FORMAT or min(shape) < 1 or math.prod(shape) > LARGEST_ITEM:
        raise ValueError(f"it has format {about['format']} and items of {shape}")
    weights = {name.removeprefix("network."): t for name, t in tensors.items() if name.startswith("network.")}
    network = Network(build, shape, [len(weights[f"heads.{i}.bias"]) for i in range(about["heads"])])
    network.load_state_dict(weights)
    state: dict[int, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimiser."):
            _, index, key = name.split(".")
            state.setdefault(int(index), {})[key] = tensor
    return network, state
