"""Time abl's commands on generated tasks of small, usual and ten times usual size.

A workload writes a task, and lists the commands to time on it. Each command gets a row of Markdown:
CPU seconds (user and system) and peak anonymous memory of all its processes together, wall seconds,
and the most that one process had mapped from files, which the system can take back at any time.
Memory is sampled, so a short peak can be missed. Linux only. Needs numpy, pillow and psutil.
"""

import argparse
import contextlib
import ctypes
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import item_tasks
import logic_tasks
import psutil
from addition import PR_SET_CHILD_SUBREAPER
from commands import children_seconds
from squeeze import Squeeze

SCALES = ["small", "usual", "large"]


@dataclass(frozen=True)
class Bench:
    """One workload at one size."""

    folder: Path  # the commands' working folder
    size: int
    args: argparse.Namespace

    def abl(self, *arguments: str) -> list[str]:
        return [str(self.args.abl.resolve()), *arguments]

    def run(self) -> list[str]:
        """The command that learns the folder "task" into the folder "run"."""
        settings = [f"--set={setting}" for setting in self.args.set]
        options = [f"--seed={self.args.seed}", f"--threads={self.args.threads}"]
        return self.abl("run", "task", "--out=run", "--json", *options, *settings)

    def generate(self, write: Callable[[Path], None]) -> None:
        """Write the folder "task", unless --keep has kept it."""
        if not (self.folder / "task" / "task.yaml").exists():
            (self.folder / "task").mkdir(exist_ok=True)
            write(self.folder / "task")


Commands = Iterator[tuple[str, list[str]]]  # each with its name


def on_items(bench: Bench, items: str) -> Commands:
    predict = ["predict", "run", f"--items=task/{items}"]
    own = [f"--items=task/{items}", "--table=task/train.csv", "--rules=task/rules.lp"]
    yield "init", bench.abl("init", "started", *own, "--labelled=task/labelled.csv")
    yield "check", bench.abl("check", "task")
    yield "run", bench.run()
    yield "predict one", bench.abl(*predict, "--table=task/one.csv")
    yield "predict all", bench.abl(*predict, "--table=task/train.csv")
    yield "export", bench.abl("export", "run", "run/model.onnx")


def items(form: str, classes: int | None = None) -> Callable[[Bench], Commands]:
    """The size is the number of items, or without classes the number of those."""

    def commands(bench: Bench) -> Commands:
        recipe = item_tasks.Recipe(
            form=form,
            count=bench.size if classes else 60_000,
            classes=classes or bench.size,
            relation=bench.args.relation,
            new=not bench.args.nothing_new,
            mnist=bench.args.mnist,
            seed=bench.args.seed,
        )
        bench.generate(recipe.write)
        return on_items(bench, recipe.items)

    return commands


def library(bench: Bench) -> Commands:
    """The size is the number of examples, each of two items."""
    program, root = bench.folder.resolve() / "library", Path(__file__).parent.parent
    subprocess.run(
        ["go", "build", "-o", program, "./examples/library"], cwd=root, check=True
    )
    yield "examples/library", [str(program), f"-rows={bench.size}"]


def logic(name: str) -> Callable[[Bench], Commands]:
    def commands(bench: Bench) -> Commands:
        task = logic_tasks.TASKS[name](bench.size)
        bench.generate(lambda folder: logic_tasks.write(task, folder, bench.args.seed))
        yield from on_items(bench, "items.npy")
        yield "explain", bench.abl("explain", "run", "--row=1")
        yield "report", bench.abl("report", "run")
        yield "rename", bench.abl("rename", "run", "new1", "found")

    return commands


ROWS = (1_000, 10_000, 100_000)
ITEMS = (6_000, 60_000, 600_000)
CLASSES = (10, 30, 100)

# Each workload has a size for each scale.
WORKLOADS: dict[str, tuple[Callable[[Bench], Commands], tuple[int, int, int]]] = {
    "images": (items("images", 10), ITEMS),
    "files": (items("files", 10), ITEMS),
    "vectors": (items("vectors", 10), ITEMS),
    "embeddings": (items("embeddings", 10), ITEMS),
    "library": (library, (3_000, 30_000, 300_000)),
    "image-classes": (items("images"), CLASSES),
    "vector-classes": (items("vectors"), CLASSES),
    **{name: (logic(name), ROWS) for name in ("boards", "graphs")},
    **{name: (logic(name), CLASSES) for name in ("order", "sum", "product", "sum3")},
}


class Memory(threading.Thread):
    """Samples the megabytes of this script's descendants, less often as time goes on."""

    def __init__(self) -> None:
        super().__init__()
        self.anonymous = self.mapped = 0.0
        self.over = threading.Event()

    def run(self) -> None:
        started = time.monotonic()
        while not self.over.wait(min(0.25, 0.03 + (time.monotonic() - started) / 50)):
            anonymous = 0.0
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):  # it has just ended
                    held = process.memory_info()
                    anonymous += (held.rss - held.shared) / 1e6
                    self.mapped = max(self.mapped, held.shared / 1e6)
            self.anonymous = max(self.anonymous, anonymous)


def measure(command: list[str], folder: Path) -> list[str]:
    """Run a command, and return its cells."""
    memory = Memory()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        before, started = children_seconds(), time.monotonic()
        memory.start()
        status = subprocess.call(command, cwd=folder, stdout=output, stderr=log)
        wall = time.monotonic() - started
        memory.over.set()
        psutil.wait_procs(psutil.Process().children(), timeout=10)  # adopted orphans
        output.seek(0)
        log.seek(0)
        if status != 0:
            print(log.read().decode(errors="replace")[-2000:], file=sys.stderr)
            note = f"**exit status {status}**"
        else:
            note = outcome(output.read()) if "--json" in command else ""
    cpu = children_seconds() - before
    megabytes = [f"{memory.anonymous:.0f}", f"{memory.mapped:.0f}"]
    return [f"{cpu:.2f}", f"{wall:.2f}", *megabytes, note]


def squeezed(command: list[str], folder: Path, megabytes: int) -> list[str]:
    squeeze, blocks = (
        Squeeze(megabytes, folder),
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock,
    )
    squeeze.start()
    cells = measure(squeeze.around(command), folder)
    squeeze.over.set()
    blocks = resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock - blocks
    cells[-1] += (
        f"; read {blocks * 512 / 1e6:.0f} MB, cached {squeeze.peak / 1e6:.0f} at most"
    )
    return cells


def outcome(printed: bytes) -> str:
    """Say what a run learned, and how many wall seconds its longer steps took."""
    result = json.loads(printed)
    if "seconds" not in result:
        return ""
    test = result.get("test") or {}
    notes = [
        f"{kind} {test[f'{kind}_accuracy']:.4f}"
        for kind in ("perception", "reasoning", "rule")
        if test.get(f"{kind}_accuracy") is not None
    ]
    notes.append(f"{len(result.get('new_concepts') or [])} new")
    notes.append(f"{len(result.get('learned_rules') or [])} rules")
    steps = sorted(result["seconds"].items(), key=lambda step: -step[1])
    longer = [f"{name} {seconds:.1f}" for name, seconds in steps if seconds >= 0.05]
    return f"{', '.join(notes)}; {', '.join(longer)}"


def time_workload(name: str, scale: str, root: Path, args: argparse.Namespace) -> None:
    commands, sizes = WORKLOADS[name]
    size = sizes[SCALES.index(scale)]
    folder = root / f"{name}-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    for label, command in commands(Bench(folder, size, args)):
        if args.only and label.split()[0] not in args.only:
            continue
        if made := {"run": "run", "init": "started"}.get(label):
            shutil.rmtree(folder / made, ignore_errors=True)
        cells = (
            squeezed(command, folder, args.cap)
            if args.cap
            else measure(command, folder)
        )
        print(f"| {' | '.join([name, f'{size:,}', label, *cells])} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="+", choices=WORKLOADS)
    add("--scales", nargs="+", choices=SCALES, default=SCALES)
    add("--only", nargs="+", metavar="COMMAND", help="such as: run predict")
    add("--abl", type=Path, default=Path("bin/abl"))
    add("--set", action="append", default=[], help="for abl run")
    add("--seed", type=int, default=1)
    add("--threads", type=int, default=1, help="for abl run")
    add(
        "--keep", type=Path, help="a folder in which tasks and runs are kept and reused"
    )
    add("--cap", type=int, metavar="MB", help="of memory, as squeeze.py explains")
    add("--mnist", type=Path, help="a folder of MNIST or Fashion-MNIST, for images")
    add("--relation", choices=item_tasks.RELATIONS, default="order")
    add("--nothing-new", action="store_true", help="hold no class back")
    args = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    print("| Workload | Size | Command | CPU s | Wall s | MB | Mapped MB | |")
    print("|---|--:|---|--:|--:|--:|--:|---|")
    for name in args.workloads:
        for scale in args.scales:
            with tempfile.TemporaryDirectory() as scratch:
                time_workload(name, scale, args.keep or Path(scratch), args)


if __name__ == "__main__":
    main()
