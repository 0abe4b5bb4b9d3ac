"""Compare abl with ABLkit and DeepProbLog on two-digit sums, and with ABLkit on formulas.

All sides get the same examples, have one thread, and run one after the other. A peer's time is
that of its training alone; abl's is that of its whole run. Linux only. Needs ablkit, deepproblog,
torch and psutil.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from commands import run

# abl's settings are about the least effort that passes the peers' accuracy.
EFFORTS = {"sums": ["--set=loop.effort=fast", "--set=loop.epochs=1"], "formulas": ["--set=loop.effort=fast"]}
PEERS = {"sums": ["ablkit-sums", "deepproblog-sums"], "formulas": ["ablkit-formulas"]}


def run_peer(peer: str, task: Path, args: argparse.Namespace, ours: float) -> None:
    script = Path(__file__).resolve().with_name("peer_training.py")
    command = ["env", "OMP_NUM_THREADS=1", sys.executable, str(script), peer, str(task)]
    options = [f"--seed={args.seed}", f"--cap={args.cap}"]
    result = json.loads(run(*command, *options, folder=task.parent).output)
    seconds, accuracy = max(result["curve"], key=lambda point: point[1])
    ending = "finished"
    if not result["finished"]:  # so the ratio is only a lower bound
        seconds, ending = result["curve"][-1][0], "was stopped, and needs longer"
    curve = ", ".join(f"{right:.2%} at {at:.0f}" for at, right in result["curve"])
    print(
        f"  {peer:16} {accuracy:.2%} at best, in {seconds:.1f} CPU s, "
        f"or {seconds / ours:.1f} times abl's; it {ending}\n    {curve}",
        flush=True,
    )


def compare(name: str, example: list[str], args: argparse.Namespace) -> None:
    abl, seed = str(args.abl.resolve()), f"--seed={args.seed}"
    with tempfile.TemporaryDirectory() as folder:
        task = Path(folder, "task")
        run(abl, "init", *example, task, seed)
        command = [abl, "run", str(task), "--out=run", seed, "--threads=1", "--json"]
        done = run(*command, *EFFORTS[name], folder=task.parent)
        accuracy, seconds = json.loads(done.output)["test"]["reasoning_accuracy"], done.cpu
        print(f"{name}\n  {'abl':16} {accuracy:.2%} after {seconds:.1f} CPU s")
        for peer in PEERS[name]:
            run_peer(peer, task, args, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mnist", help="--data for abl init addition")
    parser.add_argument("--hwf", help="--data for abl init hwf")
    parser.add_argument("--abl", type=Path, default=Path("bin/abl"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cap", type=float, default=240, help="CPU seconds a peer")
    args = parser.parse_args()
    if not args.mnist and not args.hwf:
        parser.error("give --mnist, --hwf or both")
    if args.mnist:
        settings = ["--set=digits=2", "--set=regroupings=1"]
        compare("sums", ["addition", f"--data={args.mnist}", *settings], args)
    if args.hwf:
        compare("formulas", ["hwf", f"--data={args.hwf}"], args)


if __name__ == "__main__":
    main()
