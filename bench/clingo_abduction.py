"""Abduces with libclingo, grounding and solving each example afresh.

Reads {"program", "examples"} as JSON on standard input, where each example is program text with
its own facts, observation and weak constraints. Writes the CPU seconds taken and each optimum.
"""

import json
import sys
import time

import clingo


def least_cost(program: str, example: str) -> int:
    control = clingo.Control(["--warn=none"])
    control.add("base", [], program)
    control.add("base", [], example)
    control.ground([("base", [])])
    costs: list[int] = []
    control.solve(on_model=lambda model: costs.append(sum(model.cost)))
    return costs[-1]


def main() -> None:
    task = json.load(sys.stdin)
    start = time.process_time()
    costs = [least_cost(task["program"], example) for example in task["examples"]]
    json.dump({"seconds": time.process_time() - start, "costs": costs}, sys.stdout)


if __name__ == "__main__":
    main()
