"""The accuracy and the speed of `catgut.prove`, and the agreement of polarity with gold marks.

    python benchmarks/inference.py FOLDER [--part held-out|development] [--sets SICK MED ...]

FOLDER has SICK_train.txt, SICK_trial.txt, MED-half.tsv, FraCaS-half.tsv and polarity-gold.txt.
SICK's trial file is held out. Of MED and FraCaS a third is, chosen by a checksum that is the same
for a MED pair and its reverse. A pair that has no reading counts as unknown. MED has no label for
a contradiction, so there that verdict counts as unknown too.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import re
import statistics
import time
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import catgut
from catgut.logic.polarity import polarity

SETS = ("SICK", "MED", "FraCaS", "polarity")


class Problem(NamedTuple):
    premise: str
    conclusion: str
    label: str
    section: str = ""


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def is_held_out(key: str) -> bool:
    return zlib.crc32(key.encode()) % 3 == 0


def problems(folder: Path, name: str, held_out: bool) -> list[Problem]:
    """One part of one set."""
    if name == "SICK":
        rows = rows_of(folder / ("SICK_trial.txt" if held_out else "SICK_train.txt"))
        return [Problem(r["sentence_A"], r["sentence_B"], r["entailment_judgment"]) for r in rows]
    if name == "MED":
        rows = rows_of(folder / "MED-half.tsv")
        found = [
            Problem(r["sentence1"], r["sentence2"], r["gold_label"], r["genre"].split(":")[0])
            for r in rows
        ]
        return [one for one in found if is_held_out(min(one[:2])) == held_out]
    rows = [r for r in rows_of(folder / "FraCaS-half.tsv") if is_held_out(r["id"]) == held_out]
    return [Problem(r["premise"], r["conclusion"], r["label"], r["section"]) for r in rows]


def judge(problem: Problem) -> tuple[str, float | None]:
    """The verdict, and its time over that of finding the first reading of each text."""
    try:
        start = time.process_time()
        verdict = catgut.prove(problem.premise, problem.conclusion).verdict
        middle = time.process_time()
        for text in (problem.premise, problem.conclusion):
            list(itertools.islice(catgut.iter_readings(text), 1))
        return verdict, (middle - start) / (time.process_time() - middle)
    except catgut.CatgutError:
        return "unknown", None


def report(name: str, part: list[Problem]) -> None:
    right, total, given = Counter[str](), Counter[str](), Counter[bool]()
    ratios = []
    for problem in part:
        verdict, ratio = judge(problem)
        if name == "MED" and verdict == "contradiction":
            verdict = "unknown"
        is_right = verdict == problem.label.lower().replace("neutral", "unknown")
        total[problem.section] += 1
        if is_right:
            right[problem.section] += 1
        if verdict != "unknown":
            given[is_right] += 1
        if ratio is not None:
            ratios.append(ratio)
    print(
        f"{name}: {len(part)} pairs, {len(ratios) / len(part):.3f} read, "
        f"accuracy {right.total() / len(part):.3f}, "
        f"precision {given[True] / max(given.total(), 1):.3f} of {given.total()} verdicts, "
        f"median time {statistics.median(ratios):.2f} times the parse"
    )
    for section in sorted(filter(None, total)):
        print(f"  {section}: {right[section]} of {total[section]}")


def report_polarity(path: Path) -> None:
    """Tokens are aligned by their letters, as the file and the parser split them differently."""
    counts = Counter[str]()
    for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
        gold = [(token[:-1], token[-1]) for token in line.split()]
        counts["sentences"] += 1
        try:
            text = re.sub(r" (?=n't|'s)", "", " ".join(word for word, _ in gold))
            marks = polarity(next(catgut.iter_readings(text)).analysis)
        except catgut.CatgutError:
            counts["unread"] += len(gold)
            continue
        written = [mark for mark in marks if mark.site is None]
        arrows = [mark.sign.arrow for mark in written for _ in mark.text.replace(" ", "")]
        starts = itertools.accumulate((len(word) for word, _ in gold), initial=0)
        pairs = [{arrows[start], arrow} for start, (_, arrow) in zip(starts, gold)]
        counts["words"] += len(pairs)
        counts["agreed"] += sum(1 for pair in pairs if len(pair) == 1)
        counts["opposite"] += pairs.count({"↑", "↓"})
        if all(len(pair) == 1 for pair in pairs):
            counts["whole"] += 1
    print(
        f"polarity: {counts['agreed']} of {counts['words']} words agree, "
        f"{counts['opposite']} are opposite, and {counts['unread']} more have no reading; "
        f"{counts['whole']} of {counts['sentences']} sentences agree in every word"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure catgut.prove and reading.polarity.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    arguments = parser.parse_args()
    for name in arguments.sets:
        if name == "polarity":
            report_polarity(arguments.folder / "polarity-gold.txt")
        else:
            report(name, problems(arguments.folder, name, arguments.part == "held-out"))


if __name__ == "__main__":
    main()
