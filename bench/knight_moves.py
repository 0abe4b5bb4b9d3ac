"""Times `abl learn` beside FastLAS on one generated file: the knight's moves, from whole boards.

    python bench/knight_moves.py --abl bin/abl --fastlas FastLAS

Each board has a knight and some pawns, and says only whether the knight attacks one, so the learned
predicate is not observed. Both learners get the same file and the same cores. clingo checks each
answer against the true moves on every pair of squares.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

import clingo
from commands import run

Square = tuple[int, int]

STEPS = {
    "up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0),
    "up_left": (-1, 1), "up_right": (1, 1), "down_left": (-1, -1), "down_right": (1, -1),
}  # fmt: skip

BIAS = """\
attack :- knight(P), pawn(Q), moves(P,Q).
#modeh(moves(var(square), var(square))).
#maxv(3).
#bias("penalty(1, head).").
#bias("penalty(1, body(X)) :- in_body(X).").
"""


def jumps(start: Square, end: Square) -> bool:
    return abs((start[0] - end[0]) * (start[1] - end[1])) == 2


def name(square: Square) -> str:
    return f"s{square[0]}_{square[1]}"


def geometry(squares: list[Square]) -> str:
    facts = [f"square({name(square)})." for square in squares]
    for step, (dx, dy) in STEPS.items():
        facts += [
            f"{step}({name((x, y))},{name((x + dx, y + dy))})." for x, y in squares if (x + dx, y + dy) in squares
        ]
    return "\n".join(facts) + "\n"


def task(squares: list[Square], boards: int, seed: int) -> str:
    """Every second board has an attack."""
    draw = random.Random(seed)
    lines = [f"#modeb({step}(var(square), var(square)))." for step in STEPS]
    for number in range(boards):
        while True:
            knight, *pawns = draw.sample(squares, draw.randint(2, 4))
            if any(jumps(knight, pawn) for pawn in pawns) == (number % 2 == 0):
                break
        observed = "{attack}, {}" if number % 2 == 0 else "{}, {attack}"
        context = " ".join([f"knight({name(knight)})."] + [f"pawn({name(pawn)})." for pawn in pawns])
        lines.append(f"#pos(b{number}@10, {observed}, {{{context}}}).")
    return geometry(squares) + BIAS + "\n".join(lines) + "\n"


def wrong_pairs(squares: list[Square], rules: list[str]) -> int:
    control = clingo.Control(["--warn=none"])
    control.add("base", [], geometry(squares) + "\n".join(rules))
    control.ground([("base", [])])
    learned = {tuple(map(str, atom.symbol.arguments)) for atom in control.symbolic_atoms.by_signature("moves", 2)}
    return len(learned ^ {(name(p), name(q)) for p in squares for q in squares if jumps(p, q)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--abl", default="abl")
    parser.add_argument("--fastlas", default=os.environ.get("ABL_FASTLAS", "FastLAS"))
    parser.add_argument("--size", type=int, default=8, choices=range(3, 17), metavar="SQUARES", help="along a side")
    parser.add_argument("--boards", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", default=str(os.cpu_count()))
    args = parser.parse_args()

    squares = [(x, y) for x in range(args.size) for y in range(args.size)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "moves.las")
        file.write_text(task(squares, args.boards, args.seed))
        ours = run(args.abl, "learn", file, "--json", "--threads", args.threads)
        theirs = run(args.fastlas, "--nopl", "--threads", args.threads, file)
    for learner, rules, done in [
        ("builtin", json.loads(ours.output)["rules"], ours),
        ("FastLAS", [line for line in theirs.output.splitlines() if line.endswith(".")], theirs),
    ]:
        wrong = wrong_pairs(squares, rules)
        print(f"{learner}: {len(rules)} rules, {wrong} wrong pairs, {done.wall:.2f} s, {done.cpu:.2f} CPU s")
    print(f"FastLAS / builtin: {theirs.wall / ours.wall:.0f}x in time, {theirs.cpu / ours.cpu:.0f}x in CPU time")


if __name__ == "__main__":
    main()
