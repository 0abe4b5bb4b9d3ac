"""Checks a file from `abl export` against `abl predict --probabilities`.

usage: check_export.py MODEL.onnx FEATURES.csv TABLE.csv PROBABILITIES.csv
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

TOLERANCE = 1e-5


def rows(path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def main(model: str, features: str, table: str, probabilities: str) -> None:
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model)
    classes = json.loads(session.get_modelmeta().custom_metadata_map["abl.classes"])
    items = np.loadtxt(features, delimiter=",", dtype=np.float32)
    outputs = dict(
        zip(classes, session.run(list(classes), {"items": items}), strict=True)
    )
    examples, errors = rows(table), []
    for ours in rows(probabilities):
        item = int(examples[int(ours["example"]) - 1][ours["slot"]])
        place = classes[ours["concept"]].index(ours["class"].removeprefix("'"))
        errors.append(
            abs(outputs[ours["concept"]][item, place] - float(ours["probability"]))
        )
    if not np.max(errors) <= TOLERANCE:
        sys.exit(f"the probabilities differ by up to {np.max(errors)}")
    print(f"{len(errors)} probabilities agree to {np.max(errors):.1e}")


if __name__ == "__main__":
    main(*sys.argv[1:])
