"""Print the tables of docs/performance.md. Arguments keep only the rows whose titles contain them."""

from __future__ import annotations

import os
import platform
import sys
from pathlib import Path

import cases
import numpy as np
from growth import GROWTH
from measure import Cost, measure, show


def entailment_table():
    from entailment_table import contenders

    data = os.environ.get("CATGUT_DATA")
    found = contenders(Path(data) if data else None)
    ours, plain = (run() for run in found.values())
    assert max(abs(ours[key] - plain[key]) for key in ours) < 0.005
    return found


# For each peer, the least that its time divided by catgut's should be.
TARGETS = [
    ("SVO with a cube verb, m = 50, compiled", cases.svo_compiled, [50, 50, 1 / 2]),
    ("the same, from diagram to value the first time", cases.svo_first_time, [1]),
    ("10,000 sentences of 7 shapes, CPM, m = 50, text to value", cases.mixed_sentences, [1 / 2]),
    ("the same with the English lexicon", cases.english_sentences, [1 / 2]),
    ("1,000 tensor sentences, m = 16, in PyTorch", cases.lambeq_batch, [20]),
    ("pregroup parse, 12 words, to a diagram", cases.pregroup_parse, [1]),
    ("`catgut entails`, whole process", cases.whole_process, [1 / 1.5]),
    ("the entailment table", entailment_table, [40]),
    ("all 295 LCC readings with four elided clauses", cases.all_readings, [10]),
    ("the first LCC reading of 40 words", cases.first_reading, [1]),
    ("listing the 2430 five-input rules, whole process", cases.list_rules, [1]),
]


def ratio(speed_up: float) -> str:
    return f"{speed_up:.3g} times as fast" if speed_up >= 1 else f"{1 / speed_up:.3g} times as long"


def report(title: str, costs: dict[str, Cost], targets: list[float]) -> None:
    ours = costs.pop("catgut")
    for (peer, cost), target in zip(costs.items(), targets, strict=True):
        speed_up = cost.seconds / ours.seconds
        wanted = "faster" if target == 1 else ratio(target)
        verdict = "met" if speed_up >= target else "**missed**"
        print(
            f"| {title} | {show(ours)} | {peer} | {show(cost)} | {ratio(speed_up)} | {wanted}: {verdict} |",
            flush=True,
        )


def main(patterns: list[str]) -> None:
    def wanted(title: str) -> bool:
        return not patterns or any(pattern in title for pattern in patterns)

    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}, {platform.machine()}, {os.cpu_count()} cores\n"
    )
    print(
        "| Work | catgut | Beside | Its cost | catgut is or takes | Target |\n|---|---|---|---|---|---|"
    )
    for title, case, targets in TARGETS:
        if wanted(title):
            report(title, measure(case()), targets)
    if wanted(title := "closed forms, 1,000 matrices, m = 50: the worst of 22"):
        costs = {id_: measure(contenders) for id_, contenders in cases.closed_forms().items()}
        worst = max(
            costs,
            key=lambda id_: costs[id_]["catgut"].seconds / costs[id_]["hand-written NumPy"].seconds,
        )
        report(f"{title} (`{worst}`)", costs[worst], [1 / 1.5])
    print(
        "\n| What grows | From | Cost | To | Cost | Time | Memory | The job needs |\n|---|---|---|---|---|---|---|---|"
    )
    for title, size, job, need in GROWTH:
        if wanted(f"growth: {title}"):
            small, large = measure({"small": job(size), "large": job(10 * size)}, rounds=3).values()
            factors = f"× {large.seconds / small.seconds:.3g} | × {large.peak_bytes / small.peak_bytes:.3g}"
            print(
                f"| {title} | {size:,} | {show(small)} | {10 * size:,} | {show(large)} | {factors} | {need} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
