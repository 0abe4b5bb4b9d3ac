"""Writes tasks whose items are feature vectors, so that their cost is mostly the logic's.

bench/sizes.py times them. The size is the number of rows, for boards and graphs, and else of classes.
Each task has one class that its labelled items and rules lack, and a bias that can define it.
"""

import csv
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FEATURES, SPREAD, LABELLED_EACH, TEST_ROWS = 32, 0.55, 150, 1000

Row = tuple[list[int], str, str]  # classes by slot, the context and the target


@dataclass
class Task:
    classes: list[str]
    new: int
    rules: str
    lacking: str  # the rules for the new class
    bias: str
    target: str
    rows: int
    draw: Callable[[random.Random], Row]


SIDE = 10
PIECES: dict[str, Callable[[int, int], bool]] = {
    "wazir": lambda x, y: x * x + y * y == 1,
    "ferz": lambda x, y: x * x + y * y == 2,
    "dabbaba": lambda x, y: x * x + y * y == 4,
    "lance": lambda x, y: x == 0,
    "bishop": lambda x, y: x * x == y * y,
    "alfil": lambda x, y: x * x == y * y == 4,
}
STRAIGHT = {"n": (0, 1), "s": (0, -1), "e": (1, 0), "w": (-1, 0)}
SLANTED = {"ne": (1, 1), "nw": (-1, 1), "se": (1, -1), "sw": (-1, -1)}


def boards(rows: int) -> Task:
    """Does any piece attack another? Half of the boards were peaceful until their last piece."""
    moves, steps = list(PIECES.values()), STRAIGHT | SLANTED

    def draw(rng: random.Random) -> Row:
        size, attack = rng.randint(3, 12), rng.random() < 0.5
        placed: list[tuple[int, int, int]] = []
        while len(placed) < size:
            piece, x, y = (
                rng.randrange(len(moves)),
                *divmod(rng.randrange(SIDE**2), SIDE),
            )
            gaps = [(other, u - x, v - y) for other, u, v in placed]
            hostile = any(
                moves[piece](u, v) or moves[other](u, v) for other, u, v in gaps
            )
            free = all(u or v for _, u, v in gaps)
            if free and hostile == (attack and len(placed) == size - 1):
                placed.append((piece, x, y))
        rng.shuffle(placed)
        context = " ".join(
            f"at({i},({x},{y}))." for i, (_, x, y) in enumerate(placed, 1)
        )
        return (
            [piece for piece, _, _ in placed],
            context,
            "attack" if attack else "none",
        )

    rules = [
        "attack :- at(S,P), kind(S,K), moves(K,P,Q), at(T,Q), S != T.",
        f"square((0..{SIDE - 1},0..{SIDE - 1})).",
        "file((X,Y),(X,V)) :- square((X,Y)), square((X,V)), Y != V.",
        "diagonal((X,Y),(U,V)) :- square((X,Y)), square((U,V)), U != X, |U-X| = |V-Y|.",
        "moves(lance,P,Q) :- file(P,Q). moves(bishop,P,Q) :- diagonal(P,Q).",
        *(
            f"{step}((X,Y),(X+{x},Y+{y})) :- square((X,Y)), square((X+{x},Y+{y}))."
            for step, (x, y) in steps.items()
        ),
        *(f"moves(wazir,P,Q) :- {step}(P,Q)." for step in STRAIGHT),
        *(f"moves(ferz,P,Q) :- {step}(P,Q)." for step in SLANTED),
        *(f"moves(dabbaba,P,Q) :- {step}(P,R), {step}(R,Q)." for step in STRAIGHT),
    ]
    lacking = [f"moves(alfil,P,Q) :- {step}(P,R), {step}(R,Q)." for step in SLANTED]
    bias = ["#modeh(moves(const(kind), var(square), var(square)))."] + [
        f"#modeb(2, {name}(var(square), var(square)), (positive, anti_reflexive))."
        for name in (*steps, "file", "diagonal")
    ]
    given, missing, modes = ("\n".join(lines) for lines in (rules, lacking, bias))
    return Task(list(PIECES), 5, given, missing, modes, "attack/0", rows, draw)


def graphs(rows: int) -> Task:
    """Does a signal reach the last node of a random graph, from the first?"""
    passes = {(0, 0), (0, 1), (1, 1), (1, 2), (2, 0), (2, 3), (3, 3), (3, 1)}
    lacking = {(4, 0), (4, 2), (1, 4), (3, 4)}

    def draw(rng: random.Random) -> Row:
        nodes = range(1, rng.randint(4, 8) + 1)
        kinds = [rng.randrange(5) for _ in nodes]
        edges = [(a, b) for a in nodes for b in nodes if a != b and rng.random() < 0.45]
        reached = [1]
        for node in reached:
            pairs = {b: (kinds[a - 1], kinds[b - 1]) for a, b in edges if a == node}
            reached += [
                b for b in pairs if pairs[b] in passes | lacking and b not in reached
            ]
        context = "".join(f"edge({a},{b}). " for a, b in edges) + f"last({nodes[-1]})."
        return kinds, context, "arrives" if nodes[-1] in reached else "none"

    def facts(pairs: set[tuple[int, int]]) -> str:
        return " ".join(f"passes(k{a},k{b})." for a, b in sorted(pairs))

    rules = f"""{facts(passes)}
reached(1).
reached(T) :- reached(S), edge(S,T), kind(S,A), kind(T,B), passes(A,B).
arrives :- reached(S), last(S)."""
    bias = "#modeh(passes(const(kind), const(kind)))."
    return Task(
        [f"k{i}" for i in range(5)],
        4,
        rules,
        facts(lacking),
        bias,
        "arrives/0",
        rows,
        draw,
    )


def order(count: int) -> Task:
    """Is the first item less than the second? Most pairs are near each other."""
    new = 2 * count // 3

    def draw(rng: random.Random) -> Row:
        a = rng.randrange(count)
        b = (a + rng.randint(-4, 4)) % count
        return [a, b], "", "less" if a < b else "none"

    rules = " ".join(
        f"succ({i},{i + 1})." for i in range(count - 1) if new not in (i, i + 1)
    )
    rules += f"""
lt({new - 1},{new + 1}).
lt(A,B) :- succ(A,B).
lt(A,C) :- lt(A,B), lt(B,C).
less :- kind(1,A), kind(2,B), lt(A,B)."""
    lacking = f"succ({new - 1},{new}). succ({new},{new + 1})."
    bias = "#modeh(succ(const(kind), const(kind)))."
    return Task(
        [str(i) for i in range(count)],
        new,
        rules,
        lacking,
        bias,
        "less/0",
        10_000,
        draw,
    )


def arithmetic(count: int, sign: str, slots: int) -> Task:
    """The sum or product of the items' values."""
    new = 2 * count // 3

    def draw(rng: random.Random) -> Row:
        values = [rng.randrange(count) for _ in range(slots)]
        return (
            values,
            "",
            f"result({sum(values) if sign == '+' else math.prod(values)})",
        )

    rules = " ".join(f"value({i},{i})." for i in range(count) if i != new)
    names = [f"V{slot}" for slot in range(1, slots + 1)]
    body = ", ".join(f"worth({slot},{name})" for slot, name in enumerate(names, 1))
    rules += (
        f"\nworth(S,V) :- kind(S,K), value(K,V).\nresult({sign.join(names)}) :- {body}."
    )
    bias = (
        f"#modeh(value(const(kind), const(number))). #constant(number, 0..{count - 1})."
    )
    classes = [str(i) for i in range(count)]
    return Task(
        classes, new, rules, f"value({new},{new}).", bias, "result/1", 10_000, draw
    )


TASKS: dict[str, Callable[[int], Task]] = {
    "boards": boards,
    "graphs": graphs,
    "order": order,
    "sum": lambda count: arithmetic(count, "+", 2),
    "product": lambda count: arithmetic(count, "*", 2),
    "sum3": lambda count: arithmetic(count, "+", 3),
}

SPEC = """knowledge: [rules.lp]
concepts:
  kind: {{classes: [{classes}], new: auto}}
targets: [{target}]
bias: bias.las
reference: answer.lp
data:
  labelled: {{items: items.npy, table: labelled.csv}}
  train: {{items: items.npy, table: train.csv}}
  test: {{items: items.npy, table: test.csv, truth: truth.csv}}
"""


def write_table(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_examples(path: Path, rows: list[Row], kinds: list[int]) -> None:
    """Each slot gets a fresh item, whose class is appended to kinds."""
    slots = max(len(classes) for classes, _, _ in rows)
    table: list[list[object]] = [[*range(1, slots + 1), "context", "target"]]
    for classes, context, target in rows:
        items = range(len(kinds), len(kinds) + len(classes))
        table.append([*items, *[""] * (slots - len(classes)), context, target])
        kinds += classes
    write_table(path, table)


def write(task: Task, folder: Path, seed: int) -> None:
    rng, known = (
        random.Random(seed),
        [i for i in range(len(task.classes)) if i != task.new],
    )
    kinds = known * LABELLED_EACH
    labels: list[list[object]] = [
        [i, task.classes[kind]] for i, kind in enumerate(kinds)
    ]
    write_table(folder / "labelled.csv", [["item", "kind"], *labels])
    write_examples(
        folder / "train.csv", [task.draw(rng) for _ in range(task.rows)], kinds
    )
    first = len(kinds)
    write_examples(
        folder / "test.csv", [task.draw(rng) for _ in range(TEST_ROWS)], kinds
    )
    labels = [[i, task.classes[kinds[i]]] for i in range(first, len(kinds))]
    write_table(folder / "truth.csv", [["item", "kind"], *labels])

    write_examples(folder / "one.csv", [task.draw(rng)], kinds)

    noise = np.random.default_rng(seed)
    centres = noise.standard_normal((len(task.classes), FEATURES), np.float32)
    vectors = centres[kinds] + SPREAD * noise.standard_normal(
        (len(kinds), FEATURES), np.float32
    )
    np.save(folder / "items.npy", vectors)
    classes = ", ".join(task.classes[i] for i in known)
    (folder / "task.yaml").write_text(SPEC.format(classes=classes, target=task.target))
    (folder / "rules.lp").write_text(task.rules + "\n")
    (folder / "answer.lp").write_text(f"{task.rules}\n{task.lacking}\n")
    (folder / "bias.las").write_text(task.bias + "\n")
