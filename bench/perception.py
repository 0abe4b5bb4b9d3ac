"""Trains the same networks with plugins/nn and with PyTorch, and prints their speeds.

Both get one thread and take turns. PyTorch has channels_last, fused Adam, its best batch
size, and images that are already tensors; nn also reads, scales and distorts its images.

    python bench/perception.py [--seconds S] [--rounds N] [NETWORK ...]
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch
from torch import nn

ROOT = Path(__file__).resolve().parent.parent
BATCHES = (64, 256)
NORMALISED_BATCHES = (16, 32, 64, 128)  # their many maps leave the cache sooner
CLASSES = 10


def conv(inputs: int, outputs: int, kernel: int, padding: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=padding)
    return nn.Sequential(convolution, nn.MaxPool2d(2), nn.ReLU())


def dense(inputs: int, *widths: int) -> nn.Module:
    layers: list[nn.Module] = [nn.Flatten()]
    for width in widths:
        layers += [nn.Linear(inputs, width), nn.ReLU()]
        inputs = width
    return nn.Sequential(*layers, nn.Linear(inputs, CLASSES))


def normalised(inputs: int, outputs: int, stride: int = 1, pool: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
    pooling = nn.MaxPool2d(pool) if pool > 1 else nn.Identity()
    return nn.Sequential(convolution, pooling, nn.BatchNorm2d(outputs))


class Residual(nn.Module):
    """A block whose shortcut has no weights."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.added = outputs - inputs
        self.first = normalised(inputs, outputs, stride=outputs // inputs)
        self.second = normalised(outputs, outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y: torch.Tensor = self.second(self.first(x).relu_())
        if self.added:
            x = nn.functional.pad(x[:, :, ::2, ::2], (0, 0, 0, 0, 0, self.added))
        return y.add_(x).relu_()


def resnet32(pool: int) -> nn.Module:
    widths = [16] * 6 + [32] * 5 + [64] * 5
    blocks = [Residual(*pair) for pair in pairwise(widths)]
    stem = [normalised(3, 16, pool=pool), nn.ReLU(inplace=True)]
    return nn.Sequential(*stem, *blocks, nn.AdaptiveAvgPool2d(1), dense(64))


def scene() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs, pool in (3, 16, 2), (16, 32, 2), (32, 64, 2), (64, 64, 1):
        layers += [normalised(inputs, outputs, pool=pool), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.MaxPool2d(4), dense(64))


# Each is named as in the Go benchmark: preset, channels and side.
NETWORKS: dict[str, Callable[[], nn.Module]] = {
    "lenet_1x28": lambda: nn.Sequential(
        conv(1, 6, 5, 0), conv(6, 16, 5, 0), dense(256, 120, 84)
    ),
    "medium_3x64": lambda: nn.Sequential(
        conv(3, 16, 5, 0), conv(16, 48, 3, 0), conv(48, 64, 3, 0), dense(2304, 128)
    ),
    "wide_1x28": lambda: nn.Sequential(
        conv(1, 32, 3, 1), conv(32, 64, 3, 1), dense(3136, 128)
    ),
    "scene_3x32": scene,
    "resnet32_3x32": lambda: resnet32(pool=1),
    "resnet32_3x64": lambda: resnet32(pool=2),
}


def torch_speed(network: str, batch: int, seconds: float) -> float:
    """Returns images per CPU second."""
    torch.manual_seed(0)
    model = NETWORKS[network]()
    model.to(memory_format=torch.channels_last)
    # As in the Go benchmark, a tiny rate keeps the network from learning its images.
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-7, fused=True)
    channels, side = map(int, network.split("_")[1].split("x"))
    images = torch.randn(batch, channels, side, side)
    images = images.to(memory_format=torch.channels_last)
    labels = torch.randint(CLASSES, (batch,))

    def step() -> None:
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(model(images), labels))
        optimiser.step()

    for _ in range(3):
        step()
    steps, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        step()
        steps += 1
    return steps * batch / (time.process_time() - start)


def go_speed(binary: Path, network: str, seconds: float) -> float:
    """Returns images per CPU second."""
    flags = [f"-test.bench=Train/^{network}$", f"-test.benchtime={seconds}s"]
    command = [str(binary), "-test.run=^$", "-test.cpu=1", *flags]
    output = subprocess.check_output(command, text=True)
    (speed,) = re.findall(r"([\d.]+) images/cpu-s", output)
    return float(speed)


def compare(binary: Path, network: str, seconds: float, rounds: int) -> str:
    ours: list[float] = []
    has_norm = any(isinstance(m, nn.BatchNorm2d) for m in NETWORKS[network]().modules())
    batches = NORMALISED_BATCHES if has_norm else BATCHES
    theirs: dict[int, list[float]] = {batch: [] for batch in batches}
    for _ in range(rounds):
        ours.append(go_speed(binary, network, seconds))
        for batch, speeds in theirs.items():
            speeds.append(torch_speed(network, batch, seconds))
    speed = statistics.median(ours)
    peer, batch = max((statistics.median(s), b) for b, s in theirs.items())
    return f"{network:14}{speed:10.0f}{peer:10.0f}{batch:7}{speed / peer:7.2f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", help=" or ".join(NETWORKS))
    parser.add_argument("--seconds", type=float, default=1.5, help="for each timing")
    parser.add_argument("--rounds", type=int, default=3, help="to take the median of")
    args = parser.parse_args()
    if unknown := set(args.networks) - set(NETWORKS):
        parser.error(f"unknown network {min(unknown)}")
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "nn.test")
        build = ["go", "test", "-c", "-o", str(binary), "./plugins/nn"]
        subprocess.run(build, cwd=ROOT, check=True)
        print(f"Training, in images per CPU second; PyTorch {torch.__version__}")
        print(f"{'network':14}{'nn':>10}{'PyTorch':>10}{'batch':>7}{'ratio':>8}")
        for network in args.networks or NETWORKS:
            print(compare(binary, network, args.seconds, args.rounds), flush=True)


if __name__ == "__main__":
    main()
