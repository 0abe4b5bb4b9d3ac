"""Measure the share of a run's CPU time that goes to the boundary between abl and its plugins.

It builds abl with a profiler round main, runs a task, and adds up the profiles of all the processes.
A sample is at the boundary if it is in gRPC, TLS, protobuf, go-plugin or the sdk's conversions, and
not in a backend's own code. Samples in Go's scheduler and collector have no owner, so they are shown
apart: the two shares together are an upper bound.

usage: boundary.py TASK [FLAG OF abl run]...
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAIN = ROOT / "host" / "cmd" / "abl" / "main.go"
BOUNDARY = re.compile(r"google\.golang\.org/|crypto/tls|go-plugin|abl/sdk\.\(?\*?\w+(Client|Server)\b")
BACKEND = re.compile(r"example\.com/abl/(plugins|adapters)/")

PROFILER = """package main

import ("os"; "runtime/pprof")

func init() {
    file, _ := os.CreateTemp(%s, "*.pprof")
    pprof.StartCPUProfile(file)
}

func exit(status int) { pprof.StopCPUProfile(); os.Exit(status) }
"""


def build(folder: Path) -> Path:
    (folder / "main.go").write_text(MAIN.read_text().replace("os.Exit(", "exit("))
    (folder / "profiler.go").write_text(PROFILER % json.dumps(str(folder)))
    replaced = {str(MAIN.with_name(name)): str(folder / name) for name in ("main.go", "profiler.go")}
    (folder / "overlay.json").write_text(json.dumps({"Replace": replaced}))
    subprocess.run(
        ["go", "build", "-overlay", folder / "overlay.json", "-o", folder, MAIN.parent], cwd=ROOT, check=True
    )
    return folder / "abl"


def owner(stack: str) -> str:
    if BOUNDARY.search(stack) and not BACKEND.search(stack):
        return "boundary"
    return "work" if "example.com/abl" in stack else "scheduler and collector"


def main() -> None:
    seconds = {"work": 0.0, "boundary": 0.0, "scheduler and collector": 0.0}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([build(folder), "run", *sys.argv[1:], "--out", folder / "run"], capture_output=True, check=True)
        profiles = list(folder.glob("*.pprof"))
        if any(profile.stat().st_size == 0 for profile in profiles):
            sys.exit("a plugin was stopped before it wrote its profile; try again on a quieter machine")
        traces = subprocess.check_output(["go", "tool", "pprof", "-traces", "-unit=ms", *profiles], text=True)
    for stack in re.split(r"^-+\+-+$", traces, flags=re.MULTILINE)[1:-1]:
        seconds[owner(stack)] += float(stack.split("ms", 1)[0]) / 1000
    for part, spent in seconds.items():
        print(f"{part}: {spent:.2f} CPU s, {spent / sum(seconds.values()):.1%}")


if __name__ == "__main__":
    main()
