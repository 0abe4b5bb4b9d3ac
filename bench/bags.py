"""Cross-validate abl on files of bags, with default settings, beside the example's plain baseline.

Each file has a row for each instance: the bag's label, the bag, then the features.
A seed's accuracy is over all bags, each answered by the run that did not train on it.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import mean

from commands import children_seconds, run

FOLDS = 10


def cross_validate(abl: str, data: Path, plain: bool, seed: int) -> float:
    right, tested = 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        task, out = Path(folder, "task"), Path(folder, "run")
        run(abl, "init", "bags", task, "--data", data, f"--set=plain={plain}")
        for fold in range(FOLDS):
            flags = [f"--seed={seed}", f"--set=data.split.fold={fold}", "--threads=1"]
            result = run(abl, "run", task, "--out", out, "--json", *flags).output
            test = json.loads(result)["test"]
            right += test["reasoning_accuracy"] * test["examples"]
            tested += test["examples"]
            shutil.rmtree(out)
    return right / tested


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--abl", default="abl", help="the binary")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--plain", action="store_true", help="run the baseline")
    args = parser.parse_args()
    print("| File | Mean | By seed | CPU s a run |\n|---|---|---|---|")
    for data in args.files:
        before = children_seconds()
        shares = [cross_validate(args.abl, data, args.plain, s) for s in args.seeds]
        seconds = (children_seconds() - before) / FOLDS / len(shares)
        each = " ".join(f"{share:.3f}" for share in shares)
        print(f"| {data.name} | {mean(shares):.3f} | {each} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
