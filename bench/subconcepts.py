"""Measure abductive subconcept learning (ASL) beside a plain CNN of the same backbone.

table   prints the accuracies on arch, hammer, gd and bongard: the mean, and each seed's
curve   plots accuracy against the number of training examples; needs matplotlib

Every result is kept under --out, so running a command again does only what is missing.
"""

import argparse
import csv
import json
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

import commands

# For each variant, the settings of the example and those of the run.
VARIANTS: dict[str, tuple[list[str], list[str]]] = {
    "asl": ([], []),
    "plain": (["plain=true"], []),
    "unlabelled": (["labelled=0"], []),
    "hamming": ([], ["abduction.select=hamming"]),
    "separate": ([], ["perception.networks=separate", "perception.network=scene"]),
}
PAIRS = ["elephant,rhinoceros", "dalmatian,giant+panda", "dolphin,beaver"]


@dataclass(frozen=True)
class Score:
    accuracy: float
    concepts: dict[str, float]
    seconds: float = 0


def flags(settings: list[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines()))


@dataclass(frozen=True)
class Bench:
    program: str
    out: Path
    awa: Path | None

    def abl(self, *words: object) -> commands.Finished:
        return commands.run(self.program, *words)

    def folder(self, example: str, variant: str, seed: int, settings: list[str]) -> Path:
        return self.out / "-".join([example, variant, *settings, str(seed)])

    def run(self, example: str, variant: str, seed: int, settings: list[str]) -> Score:
        run = self.folder(example, variant, seed, settings)
        kept = run / "score.json"
        if not kept.exists():
            of_example, of_run = VARIANTS[variant]
            data = ["--data", self.awa] if example == "animals" else []
            with tempfile.TemporaryDirectory() as task:
                self.abl("init", example, task, "--seed", seed, *data, *flags(of_example + settings))
                result = self.abl("run", task, "--out", run, "--seed", seed, "--threads", 1, "--json", *flags(of_run))
            test = json.loads(result.output)["test"]
            score = Score(test["reasoning_accuracy"], test["concept_accuracy"], result.cpu)
            kept.write_text(json.dumps(asdict(score)))
        return Score(**json.loads(kept.read_text()))

    def hammer(self, variant: str, seed: int) -> Score:
        """Score a run of arch on hammers. The plain network can only say whether it sees an arch."""
        with tempfile.TemporaryDirectory() as name:
            task = Path(name)
            self.abl(
                "init", "hammer", task, "--seed", seed, *flags(["examples=2"] + ["plain=true"] * (variant == "plain"))
            )
            inputs = ["--items", task / "images.idx", "--table", task / "test.csv", "--knowledge", task / "rules.lp"]
            run = self.folder("arch", variant, seed, [])
            answers = rows(self.abl("predict", run, *inputs, "--targets", "hammer/0").output)
            tests, truths = (rows((task / "test.csv").read_text()), rows((task / "truth.csv").read_text()))
        right = mean(
            (a["target"] == "hammer") == (t["target"] == "hammer") for a, t in zip(answers, tests, strict=True)
        )
        concepts = [name for name in truths[0] if name != "item"]
        return Score(
            right, {c: mean(a[f"image.{c}"] == t[c] for a, t in zip(answers, truths, strict=True)) for c in concepts}
        )


def percentages(shares: list[float]) -> str:
    each = ", ".join(f"{100 * share:.1f}" for share in shares)
    return f"**{100 * mean(shares):.2f}** ({each})"


def print_row(example: str, variant: str, scores: list[Score]) -> None:
    accuracies = percentages([score.accuracy for score in scores])
    concepts = ", ".join(
        f"`{name}` {100 * mean(score.concepts[name] for score in scores):.1f}" for name in scores[0].concepts
    )
    worst = percentages([min(score.concepts.values()) for score in scores])
    parts = "|" if variant == "plain" else f"{concepts} | {worst}"
    seconds = mean(score.seconds for score in scores)
    print(f"| {example} | {variant} | {accuracies} | {parts} | {seconds:.0f} |", flush=True)


def table(bench: Bench, args: argparse.Namespace) -> None:
    print("| Example | Variant | Accuracy % | Subconcepts % | Worst subconcept % | CPU s |")
    print("|---|---|---|---|---|---|")
    for example in args.examples:
        for variant in args.variants:
            print_row(example, variant, [bench.run(example, variant, seed, []) for seed in args.seeds])
            if example == "arch":
                print_row("hammer", variant, [bench.hammer(variant, seed) for seed in args.seeds])


def curve(bench: Bench, args: argparse.Namespace) -> None:
    from matplotlib import pyplot

    # The share of labelled scenes stays at 1%, so the smallest sets have one label or a few.
    panels: list[tuple[str, list[str], list[int]]] = [(args.scenes, [], args.sizes)] + [
        ("animals", [f"classes={pair}"], args.photos) for pair in PAIRS
    ]
    figure, axes = pyplot.subplots(1, len(panels), figsize=(10, 2.6), sharey=True, layout="constrained")
    for axis, (example, settings, sizes) in zip(axes, panels, strict=True):
        title = settings[0].removeprefix("classes=").replace(",", " or ") if settings else example
        for variant, label in (("asl", "ASL"), ("plain", "plain CNN")):
            scores = [
                [
                    100 * bench.run(example, variant, seed, [*settings, f"examples={size}"]).accuracy
                    for seed in args.seeds
                ]
                for size in sizes
            ]
            print(
                title,
                label,
                dict(zip(sizes, [[round(s, 1) for s in each] for each in scores], strict=True)),
                flush=True,
            )
            axis.plot(sizes, [mean(each) for each in scores], marker="o", markersize=3, label=label)
            axis.fill_between(sizes, [min(each) for each in scores], [max(each) for each in scores], alpha=0.15)
        axis.set(title=title, xscale="log", xlabel="training examples")
        axis.set_xticks(sizes, map(str, sizes))
        axis.minorticks_off()
    axes[0].set_ylabel("test accuracy %")
    axes[0].legend()
    figure.savefig(args.image, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--abl", default="abl")
    parser.add_argument("--out", type=Path, required=True)
    subcommands = parser.add_subparsers(required=True)
    of_table, of_curve = subcommands.add_parser("table"), subcommands.add_parser("curve")
    of_table.set_defaults(command=table, awa=None)
    of_table.add_argument("--examples", nargs="+", default=["arch", "gd", "bongard"])
    of_table.add_argument("--variants", nargs="+", choices=VARIANTS, default=["asl", "plain", "unlabelled"])
    of_curve.set_defaults(command=curve)
    of_curve.add_argument("--awa", type=Path, required=True, help="a folder that is laid out as AwA2 is")
    of_curve.add_argument("--scenes", default="arch")
    of_curve.add_argument("--sizes", type=int, nargs="+", default=[100, 300, 1000])
    of_curve.add_argument("--photos", type=int, nargs="+", default=[6, 18, 54])
    of_curve.add_argument("--image", default="docs/subconcepts.png")
    for command in (of_table, of_curve):
        command.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    args.command(Bench(args.abl, args.out, args.awa), args)


if __name__ == "__main__":
    main()
