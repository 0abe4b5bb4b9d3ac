"""Run commands for the benchmarks, and time them."""

import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Finished:
    output: str
    wall: float
    cpu: float  # user and system seconds, with those of its children


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*words: object, folder: Path | None = None) -> Finished:
    """Run a command, and end the benchmark if it fails."""
    command = [str(word) for word in words]
    before, began = children_seconds(), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Finished(done.stdout, time.perf_counter() - began, children_seconds() - before)
