"""Stand in for a machine with little memory, for sizes.py, without the rights that a cgroup needs.

Each process may have half of the cap as its own memory. Whenever the page cache holds more than
the other half of the large files in some folders, all their pages are dropped, mapped ones too.
That is harsher than the kernel, which keeps the latest. Needs Linux 6.5.
"""

import contextlib
import ctypes
import os
import threading
from pathlib import Path

import psutil

PROCESS_MADVISE, CACHESTAT = 440, 451  # on every architecture
MADV_PAGEOUT = 21
LONGEST_ADVICE = 1 << 30
LARGE = 10_000_000  # bytes

syscall = ctypes.CDLL(None, use_errno=True).syscall


def cached_bytes(file: int) -> int:
    whole, counts = (ctypes.c_uint64 * 2)(), (ctypes.c_uint64 * 5)()
    if syscall(CACHESTAT, file, whole, counts, 0) != 0:
        raise SystemExit(f"cachestat: {os.strerror(ctypes.get_errno())}")
    return counts[0] * os.sysconf("SC_PAGE_SIZE")


def page_out(process: psutil.Process, paths: set[str]) -> None:
    with open(os.pidfd_open(process.pid), "rb", buffering=0) as handle:
        for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines():
            if line.split()[-1] not in paths:
                continue
            start, end = (int(address, 16) for address in line.split()[0].split("-"))
            for first in range(start, end, LONGEST_ADVICE):
                span = (ctypes.c_size_t * 2)(first, min(LONGEST_ADVICE, end - first))
                syscall(PROCESS_MADVISE, handle.fileno(), span, 1, MADV_PAGEOUT, 0)


class Squeeze(threading.Thread):
    def __init__(self, megabytes: int, folder: Path) -> None:
        super().__init__(daemon=True)
        self.half, self.folder = megabytes * 500_000, folder.resolve()
        self.peak = 0  # bytes in the cache
        self.over = threading.Event()

    def around(self, command: list[str]) -> list[str]:
        return [
            "env",
            f"TMPDIR={self.folder}",
            "prlimit",
            f"--data={self.half}",
            *command,
        ]

    def run(self) -> None:
        self.check()
        self.peak = 0  # what earlier commands left does not count
        while not self.over.wait(0.05):
            self.check()

    def check(self) -> None:
        # A file or a process may go at any moment.
        with (
            contextlib.suppress(OSError, psutil.Error),
            contextlib.ExitStack() as stack,
        ):
            large = [p for p in self.folder.glob("*/*") if p.stat().st_size > LARGE]
            files = [stack.enter_context(path.open("rb")).fileno() for path in large]
            cached = sum(cached_bytes(file) for file in files)
            self.peak = max(self.peak, cached)
            if cached <= self.half:
                return
            for file in files:
                os.fdatasync(file)
            for process in psutil.Process().children(recursive=True):
                page_out(process, {str(path) for path in large})
            for file in files:
                os.posix_fadvise(file, 0, 0, os.POSIX_FADV_DONTNEED)
