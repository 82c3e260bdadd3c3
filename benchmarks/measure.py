"""Timing contenders side by side."""

from __future__ import annotations

import gc
import math
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Process:
    """A contender that is a whole Python process. Its memory is the operating system's count."""

    arguments: tuple[str, ...]

    def __call__(self) -> int:
        with subprocess.Popen(
            [sys.executable, *self.arguments], stdout=subprocess.DEVNULL
        ) as process:
            peak = 0
            while (
                process.poll() is None
            ):  # The count that wait4 gives starts from this large process's own.
                peak = max(peak, _high_water(process.pid))
                time.sleep(0.002)
        if process.returncode:
            raise SystemExit(f"{self.arguments} failed")
        return peak


def _high_water(pid: int) -> int:
    if not os.path.isdir("/proc"):
        return 0
    with open(f"/proc/{pid}/status") as status:
        return next((int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM")), 0)


def measure(contenders: dict[str, Callable[[], object]], rounds: int = 5) -> dict[str, Cost]:
    """The best time of interleaved rounds, and the peak of what Python and NumPy allocate in one more run."""
    calls, best = {}, {}
    for name, run in contenders.items():
        best[name] = _time(run, 1)
        calls[name] = min(math.ceil(0.05 / best[name]), 2000)
    for _ in range(rounds):
        for name, run in contenders.items():
            if best[name] < 3:
                best[name] = min(best[name], _time(run, calls[name]))
    return {name: Cost(best[name], _peak(run)) for name, run in contenders.items()}


def _time(run: Callable[[], object], calls: int) -> float:
    gc.collect()
    start = time.perf_counter()
    for _ in range(calls):
        run()
    return (time.perf_counter() - start) / calls


def _peak(run: Callable[[], object]) -> int:
    if isinstance(run, Process):
        return run()
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def show(cost: Cost) -> str:
    unit = 0 if cost.seconds >= 1 else 1 if cost.seconds >= 1e-3 else 2
    size = 2 if cost.peak_bytes >= 1e6 else 1
    return (
        f"{cost.seconds * 1000**unit:.3g} {('s', 'ms', 'µs')[unit]}, "
        f"{cost.peak_bytes / 1000**size:.0f} {('B', 'kB', 'MB')[size]}"
    )
