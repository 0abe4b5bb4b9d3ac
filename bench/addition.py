"""Compare abl with ABLkit on adding two MNIST digits, from sums alone. Linux only.

Both sides get the same pairs and run one after the other. CPU time is user and system time.
Memory is the peak of the summed proportional set sizes (PSS), sampled every 50 ms.
Both cover every process that a side starts. Needs ablkit, torch and psutil.
"""

import argparse
import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import psutil
from commands import children_seconds

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Figures:
    accuracy: float
    seconds: float
    learning_seconds: float  # without imports and data loading, where a side can tell them apart
    megabytes: float


def descendants_megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has just ended
            total += process.memory_full_info().pss
    return total / 1e6


def measure(command: list[str], folder: Path) -> tuple[Any, float, float]:
    """Run a command, and return the JSON that it prints, its CPU seconds and its megabytes."""
    before, peak = children_seconds(), 0.0
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=log)
        while process.poll() is None:
            peak = max(peak, descendants_megabytes())
            time.sleep(0.05)
        psutil.wait_procs(psutil.Process().children(), timeout=10)  # orphans, which we adopted
        if process.returncode != 0:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')}")
        output.seek(0)
        return json.load(output), children_seconds() - before, peak


def run_ablkit(task: Path, seed: int) -> Figures:
    script = Path(__file__).resolve().with_name("ablkit_addition.py")
    command = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", sys.executable, str(script)]
    result, seconds, megabytes = measure([*command, str(task), f"--seed={seed}"], task.parent)
    return Figures(result["accuracy"], seconds, result["learning_seconds"], megabytes)


def run_abl(abl: Path, task: Path, seed: int) -> Figures:
    command = [str(abl), "run", str(task), "--out=run", f"--seed={seed}", "--json"]
    result, seconds, megabytes = measure([*command, "--set=loop.effort=fast"], task.parent)
    return Figures(result["test"]["reasoning_accuracy"], seconds, seconds, megabytes)


def compare(abl: Path, data: str, seed: int) -> tuple[Figures, Figures]:
    with tempfile.TemporaryDirectory() as folder:
        task = Path(folder, "task")
        command = [str(abl), "init", "addition", str(task), f"--data={data}", f"--seed={seed}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return run_ablkit(task, seed), run_abl(abl, task, seed)


def average(runs: list[Figures]) -> Figures:
    return Figures(
        mean(run.accuracy for run in runs),
        mean(run.seconds for run in runs),
        mean(run.learning_seconds for run in runs),
        mean(run.megabytes for run in runs),
    )


def show(title: str, peer: Figures, ours: Figures) -> None:
    print(
        f"{title}\n"
        f"  ABLkit  {peer.accuracy:.2%} of sums  {peer.seconds:6.1f} CPU s  "
        f"{peer.megabytes:5.0f} MB  ({peer.learning_seconds:.1f} s without imports and loading)\n"
        f"  abl     {ours.accuracy:.2%} of sums  {ours.seconds:6.1f} CPU s  "
        f"{ours.megabytes:5.0f} MB\n"
        f"  abl takes {ours.seconds / peer.seconds:.2f} of the CPU time "
        f"({ours.seconds / peer.learning_seconds:.2f} of that without imports and loading) "
        f"and {ours.megabytes / peer.megabytes:.2f} of the memory",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="as for abl init: a folder, or mnist")
    parser.add_argument("--abl", type=Path, default=Path("bin/abl"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()

    # A process that outlives its parent would otherwise go uncounted.
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit(f"cannot adopt orphaned processes: {os.strerror(ctypes.get_errno())}")
    runs = []
    for seed in args.seeds:
        runs.append(compare(args.abl.resolve(), args.data, seed))
        show(f"seed {seed}", *runs[-1])
    show("mean", average([peer for peer, _ in runs]), average([ours for _, ours in runs]))


if __name__ == "__main__":
    main()
