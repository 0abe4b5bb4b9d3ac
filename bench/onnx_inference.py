"""Compare inference through abl-plugin-onnx with Python's onnxruntime, on one image classifier.

Both sides have one thread and the same library. Python is given batches of floats that are already
in memory, at the best of several sizes. abl is timed by `abl predict` on two tables, and the
difference is divided by that in items: so it pays for reading them, the plugin's boundary, the
reasoning and the CSV, but not for starting. The sides alternate, and each keeps its best round.
Needs numpy and onnxruntime, and `make build`.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from commands import run

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

FEW = 2


class Plugin:
    """A run that uses the model as it is."""

    def __init__(self, abl: str, folder: Path, model: Path, pixels: np.ndarray, classes: int) -> None:
        self.abl, self.folder = abl, folder
        np.save(folder / "items.npy", pixels.transpose(0, 2, 3, 1).copy())
        (folder / "rules.lp").write_text("first :- label(a,0).\n")
        (folder / "train.csv").write_text("a,target\n0,first\n1,none\n")
        task = {
            "knowledge": ["rules.lp"],
            "concepts": {"label": {"classes": list(range(classes))}},
            "targets": ["first/0"],
            "data": {"train": {"items": "items.npy", "table": "train.csv"}},
            "perception": {
                "plugin": "onnx",
                "model": str(model.resolve()),
                "use": "classifier",
                "preprocess": "none",
                "device": "cpu",
            },
        }
        (folder / "task.yaml").write_text(json.dumps(task))
        self.seconds("run", ".", "--out", "run")

    def seconds(self, *arguments: str) -> float:
        library = str(Path(onnxruntime.__file__).parent / "capi")
        environment = ["env", f"ABL_ONNXRUNTIME={library}", "CUDA_VISIBLE_DEVICES="]
        return run(*environment, self.abl, *arguments, "--threads", 1, folder=self.folder).cpu

    def predict(self, count: int) -> float:
        (self.folder / "table.csv").write_text("a\n" + "".join(f"{row}\n" for row in range(count)))
        return self.seconds("predict", "run", "--items", "items.npy", "--table", "table.csv")


def python_seconds(session: onnxruntime.InferenceSession, floats: np.ndarray, batch: int) -> float:
    name = session.get_inputs()[0].name
    session.run(None, {name: floats[:batch]})
    started = time.process_time()
    for first in range(0, len(floats), batch):
        session.run(None, {name: floats[first : first + batch]})
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="with an input of [any, channels, height, width]")
    parser.add_argument("--items", type=int, default=64)
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--abl", type=Path, default=Path(__file__).parent.parent / "bin" / "abl")
    args = parser.parse_args()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(args.model, options, ["CPUExecutionProvider"])
    pixels = np.random.default_rng(1).integers(0, 256, (FEW + args.items, *session.get_inputs()[0].shape[1:]), np.uint8)
    floats = pixels[FEW:].astype(np.float32)
    few, many, python = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        plugin = Plugin(str(args.abl.resolve()), Path(folder), args.model, pixels, session.get_outputs()[0].shape[1])
        for _ in range(args.rounds):
            few.append(plugin.predict(FEW))
            many.append(plugin.predict(FEW + args.items))
            python += [(python_seconds(session, floats, batch), batch) for batch in args.batches]
    ours, (theirs, batch) = min(many) - min(few), min(python)
    print(f"onnxruntime {onnxruntime.__version__}, batches of {batch}: {1e3 * theirs / args.items:.4f} CPU ms an item")
    print(f"abl predict: {1e3 * ours / args.items:.4f} CPU ms an item, after {min(few):.2f} s to start")
    print(f"abl takes {ours / theirs:.2f} times as long")


if __name__ == "__main__":
    main()
