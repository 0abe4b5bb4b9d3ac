"""Scores `abl name` on descriptions of things that a graph has, and of things that it lacks.

    python3 bench/naming.py bin/abl edges.tsv.gz bench/descriptions/held-out.tsv [--set KEY=VALUE]...

A row of the table has the accepted names (with / between), whether the graph has the thing, a
start entity, and triples about the unknown as "Relation phrase; Relation phrase".
"""

import argparse
import csv
import json
import resource
import subprocess
import tempfile
from collections import Counter
from pathlib import Path


def first_match(command: list[str], start: str, description: str) -> dict | None:
    with tempfile.TemporaryDirectory() as folder:
        triples = Path(folder, "triples.tsv")
        triples.write_text("".join("?\t" + clue.replace(" ", "\t", 1) + "\n" for clue in description.split("; ")))
        output = subprocess.check_output([*command, "--start", start, "--triples", str(triples)])
    return next(iter(json.loads(output)["matches"]), None)


def verdict(match: dict | None, accepted: list[str]) -> str:
    if match is None:
        return "no match"
    return "right" if match["entity"] in accepted else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("abl", "graph", "table"):
        parser.add_argument(name)
    args, flags = parser.parse_known_args()
    command = [args.abl, "name", "--json", "--graph", args.graph, *flags]
    lines = [line for line in Path(args.table).read_text().splitlines() if not line.startswith("#")]
    counts: Counter[tuple[str, str]] = Counter()
    for row in csv.DictReader(lines, delimiter="\t"):
        match = first_match(command, row["start"], row["description"])
        outcome = verdict(match, row["thing"].split("/"))
        counts[row["in graph"], outcome] += 1
        print(row["thing"], row["in graph"], outcome, *([match["entity"], match["score"]] if match else []), sep="\t", flush=True)
    for (present, outcome), count in sorted(counts.items()):
        print(f"in graph: {present}, {outcome}: {count}")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{(usage.ru_utime + usage.ru_stime) / counts.total():.1f} CPU s a description; at most {usage.ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main()
