"""Runs `abl learn` beside Popper on Popper's own examples, and scores every answer with SWI-Prolog.

    python bench/popper_examples.py POPPER/examples --abl bin/abl --cache peers.json \\
        --peer 'v4=python popper4/popper.py' --peer 'v5=python popper5/popper.py'

A task with 50 examples or more is split 80/20 with a fixed seed. Popper gets --noisy on the tasks
whose names say so; abl gets no flag. Of the programs that a Popper prints as it goes, the one that
does best on the training examples is its answer.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shlex
import shutil
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import asdict, dataclass
from pathlib import Path

# The learner was tuned on the first half alone.
HALVES = {
    "tuned": [
        "trains1", "trains3", "zendo1", "zendo3", "iggp-rps-next-score", "iggp-coins-next-cell",
        "iggp-connect4team-next-control", "kinship-ancestor", "noisy-alzheimer_toxic", "noisy-wn18rr1",
    ],
    "held out": [
        "trains2", "trains4", "zendo2", "iggp-buttons-next", "iggp-minimal-decay-next-value",
        "iggp-horseshoe-next-cell", "imdb3", "kinship-pi", "noisy-zendo2-10", "noisy-drugdrug",
    ],
}  # fmt: skip
GRACE_SECONDS = 5  # Popper's own time limit is soft
CLAUSE = re.compile(r"^(?:[\d.:]+s? +)?([a-z]\w*(?:\(.*\))? *(?::-.*)?\.)$")

SCORER = """
:- style_check(-discontiguous), style_check(-singleton).
holds(A) :- catch(A, error(existence_error(_, _), _), fail).
wrong(pos(A)) :- \\+ holds(A).
wrong(neg(A)) :- once(holds(A)).
errors(File, N) :- read_file_to_terms(File, Es, []), aggregate_all(count, (member(E, Es), wrong(E)), N).
literals((A, B), N) :- !, literals(A, I), literals(B, J), N is I + J.
literals((A :- B), N) :- !, literals((A, B), N).
literals(_, 1).
main :- consult('bk.pl'), consult('program.pl'), errors('exs.pl', Train), errors('test.pl', Test),
    read_file_to_terms('program.pl', Cs, []),
    aggregate_all(sum(N), (member(C, Cs), C \\= (:- _), literals(C, N)), Size),
    format("~n~w ~w ~w~n", [Size, Train, Test]).
"""


@dataclass
class Run:
    programs: list[list[str]]
    wall: float
    cpu: float


@dataclass
class Score:
    size: int
    train_errors: int
    test_errors: int

    def rank(self) -> tuple[int, int]:
        return self.test_errors, self.size


def split(task: Path, into: Path) -> int:
    """Copies a task with its training examples alone, and returns the number of test examples."""
    for name in ("bk.pl", "bias.pl"):
        shutil.copy(task / name, into)
    examples = re.findall(r"^(?:pos|neg)\(.*\)\.", (task / "exs.pl").read_text(), re.MULTILINE)
    train = test = examples
    if len(examples) >= 50:
        held = set(random.Random(1).sample(range(len(examples)), len(examples) // 5))
        train = [e for i, e in enumerate(examples) if i not in held]
        test = [e for i, e in enumerate(examples) if i in held]
    (into / "exs.pl").write_text("\n".join(sorted(train, key=lambda e: e[0], reverse=True)) + "\n")
    (into / "test.pl").write_text("\n".join(test) + "\n")
    return len(test)


def kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def run(command: list[str], limit: float) -> Run:
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=output, env=environment, start_new_session=True)
        timer = threading.Timer(limit, kill, [child.pid])
        timer.start()
        _, _, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
        output.seek(0)
        return Run(programs_in(output.read()), wall, usage.ru_utime + usage.ru_stime)


def programs_in(output: str) -> list[list[str]]:
    """Takes each run of lines that are clauses as a program."""
    programs: list[list[str]] = [[]]
    for line in output.splitlines():
        if match := CLAUSE.match(line.strip()):
            programs[-1].append(match[1])
        elif programs[-1]:
            programs.append([])
    return [program for program in programs if program]


def score(program: list[str], folder: Path, swipl: str) -> Score:
    matches = [re.match(r"(\w+)\((.*?)\)", clause) for clause in program]
    heads = {(match[1], match[2].count(",") + 1) for match in matches if match}
    called = [(name, arity) for name, arity in heads if any(f"{name}(" in c.partition(":-")[2] for c in program)]
    tables = [f":- table {name}/{arity}." for name, arity in called]
    (folder / "program.pl").write_text("\n".join(tables + sorted(program)) + "\n")
    (folder / "score.pl").write_text(SCORER)
    done = subprocess.run(
        [swipl, "-q", "-g", "main", "-t", "halt", "score.pl"], cwd=folder, capture_output=True, text=True, check=True
    )
    return Score(*map(int, done.stdout.splitlines()[-1].split()))


def answer(result: Run, folder: Path, swipl: str, noisy: bool) -> Score:
    scores = [score(program, folder, swipl) for program in result.programs[-4:] or [[]]]
    return min(reversed(scores), key=lambda s: (s.train_errors + s.size * noisy, s.size))


def measure(task: str, args: argparse.Namespace) -> tuple[int, dict[str, tuple[Run, Score]]]:
    cache = json.loads(args.cache.read_text()) if args.cache and args.cache.exists() else {}
    noisy, results = task.startswith("noisy"), {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tests = split(args.examples / task, folder)
        for name, command in (peer.split("=", 1) for peer in args.peer):
            key = f"{task} {name} {args.timeout}"
            if key not in cache:
                flags = ["--timeout", str(args.timeout)] + ["--noisy"] * noisy
                result = run([*shlex.split(command), scratch, *flags], args.timeout + GRACE_SECONDS)
                cache[key] = asdict(result), asdict(answer(result, folder, args.swipl, noisy))
                if args.cache:
                    args.cache.write_text(json.dumps(cache, indent=1))
            results[name] = Run(**cache[key][0]), Score(**cache[key][1])
        if args.abl:
            result = run([args.abl, "learn", scratch, f"--timeout={args.timeout}s"], args.timeout + GRACE_SECONDS)
            results["abl"] = result, score(result.programs[0] if result.programs else [], folder, args.swipl)
    return tests, results


def compare(results: dict[str, tuple[Run, Score]]) -> tuple[float, float, bool]:
    """Gives abl's speed-up in wall and CPU time over the faster peer that answered, and whether it did as well."""
    ours, our_score = results["abl"]
    peers = [result for name, result in results.items() if name != "abl"]
    runs = [r for r, _ in peers if r.programs] or [r for r, _ in peers]
    as_good = our_score.rank() <= min(s.rank() for _, s in peers)
    return min(r.wall for r in runs) / ours.wall, min(r.cpu for r in runs) / ours.cpu, as_good


def report(half: str, tasks: list[str], args: argparse.Namespace) -> None:
    print(f"{half}: test accuracy, size, wall/CPU seconds")
    rows = []
    for task in tasks:
        tests, results = measure(task, args)
        cells = [
            f"{name} {1 - s.test_errors / tests:6.1%} {s.size:3} {r.wall:5.2f}/{r.cpu:5.2f}"
            for name, (r, s) in results.items()
        ]
        if args.abl and args.peer:
            rows.append(compare(results))
            cells.append("{:5.1f}x/{:5.1f}x".format(*rows[-1]) + ("" if rows[-1][2] else " WORSE"))
        print(f"{task:31}", " | ".join(cells), flush=True)
    if rows:
        walls, cpus, as_good = zip(*rows, strict=True)
        print(f"as good on {sum(as_good)} of {len(rows)}")
        for name, ratios in (("wall", walls), ("CPU", cpus)):
            print(f"{name}: {statistics.geometric_mean(ratios):.1f}x in geometric mean, at least {min(ratios):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("examples", type=Path, help="the examples folder of Popper 5")
    parser.add_argument("--abl", help="the abl executable; without it, only the peers run")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--swipl", default="swipl")
    parser.add_argument("--timeout", type=int, default=20, help="in seconds")
    parser.add_argument("--cache", type=Path, help="a file that keeps the peers' results between runs")
    parser.add_argument("--tasks", nargs="+", help="instead of the two halves")
    args = parser.parse_args()
    for half, tasks in ({"chosen": args.tasks} if args.tasks else HALVES).items():
        report(half, tasks, args)


if __name__ == "__main__":
    main()
