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

Job = Callable[[], object]
Contenders = dict[str, Job]
"""Ways to do one job, by name. The first is ``"catgut"``."""

SECONDS_PER_ROUND = 0.05
"""A quick job is repeated until it takes about this long, so that the clock can measure it."""
MOST_CALLS_PER_ROUND = 2000
SLOW_SECONDS = 3
"""A job that takes this long is timed only once."""


class Cost(NamedTuple):
    """The time and the memory that one run of a job takes."""

    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Process:
    """A job that is a whole Python process, started with these arguments."""

    arguments: tuple[str, ...]

    def __call__(self) -> int:
        """Run it, and return its peak memory in bytes as the operating system counts it.

        The peak is read while the process runs, since the one that wait4 gives starts from that of
        this large process.
        """
        command = [sys.executable, *self.arguments]
        peak = 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, _high_water_mark(process.pid))
                time.sleep(0.002)
        if process.returncode != 0:
            raise SystemExit(f"{self.arguments} failed")
        return peak


def _high_water_mark(process_id: int) -> int:
    """The most memory that a process has held so far, in bytes. It is 0 except on Linux."""
    if not os.path.isdir("/proc"):
        return 0
    with open(f"/proc/{process_id}/status") as status:
        for line in status:
            if line.startswith("VmHWM"):
                _, kibibytes, _ = line.split()
                return int(kibibytes) * 1024
    return 0


def measure(contenders: Contenders, rounds: int = 5) -> dict[str, Cost]:
    """Each job's best time in interleaved rounds, and its peak memory in one more run."""
    best, calls = {}, {}
    for name, job in contenders.items():
        best[name] = _seconds_per_call(job, calls=1)
        calls[name] = min(math.ceil(SECONDS_PER_ROUND / best[name]), MOST_CALLS_PER_ROUND)
    for _ in range(rounds):
        for name, job in contenders.items():
            if best[name] < SLOW_SECONDS:
                best[name] = min(best[name], _seconds_per_call(job, calls[name]))
    return {name: Cost(best[name], _peak_bytes(job)) for name, job in contenders.items()}


def _seconds_per_call(job: Job, calls: int) -> float:
    gc.collect()
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


def _peak_bytes(job: Job) -> int:
    """For a function, the peak of what Python and NumPy allocate."""
    if isinstance(job, Process):
        return job()
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def show(cost: Cost) -> str:
    """Such as ``1.25 ms, 40 kB``."""
    if cost.seconds >= 1:
        duration = f"{cost.seconds:.3g} s"
    elif cost.seconds >= 1e-3:
        duration = f"{cost.seconds * 1e3:.3g} ms"
    else:
        duration = f"{cost.seconds * 1e6:.3g} µs"
    if cost.peak_bytes >= 1e6:
        return f"{duration}, {cost.peak_bytes / 1e6:.0f} MB"
    return f"{duration}, {cost.peak_bytes / 1e3:.0f} kB"
