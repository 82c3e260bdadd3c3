"""Print the table of docs/graded.md: the graded score's AUC on pairs that did not shape it.

    CATGUT_DATA=FOLDER python benchmarks/graded.py

The score's few constants were chosen on pairs with odd numbers. These are the even ones.
"""

from __future__ import annotations

import csv
import os
import random
from pathlib import Path

from catgut.experiments import score_entailment

UNRELATED = [
    "Prices rise.",
    "The senate voted.",
    "Glaciers melt.",
    "A bank failed.",
    "Engines rust.",
    "The treaty expired.",
    "Students complain.",
    "A surgeon retired.",
    "Stars shine.",
    "People pay taxes.",
]
Pair = tuple[str, str, str]


def even_pairs(path: Path, number: str, *columns: str) -> list[Pair]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    premise, conclusion, label = columns
    return [
        (row[premise], row[conclusion], row[label].lower())
        for row in rows
        if int(row[number]) % 2 == 0
    ]


def main(folder: Path) -> None:
    sick_columns = "pair_ID", "sentence_A", "sentence_B", "entailment_judgment"
    sick = even_pairs(folder / "SICK_train.txt", *sick_columns)
    med = even_pairs(folder / "MED-half.tsv", "index", "sentence1", "sentence2", "gold_label")
    true_pairs = [pair for pair in sick if pair[2] == "entailment"]
    chance = random.Random(0)
    unrelated = [(premise, chance.choice(UNRELATED), "neutral") for premise, _, _ in true_pairs]
    sets = {
        "SICK's true pairs against short unrelated conclusions": true_pairs + unrelated,
        "MED": med,
        "SICK": sick,
    }
    print("| Pairs | Count | Scored | `score` | Word overlap | Bag of words | `k_BA` | Accuracy |")
    print("|---" * 8 + "|")
    for name, pairs in sets.items():
        ours, *others = score_entailment(pairs, measure="k_BA", bootstrap=1000).rows
        cells = [
            name,
            f"{ours['pairs']:,}",
            f"{ours['coverage']:.1%}",
            f"{ours['auc']:.3f} ({ours['auc_low']:.3f} to {ours['auc_high']:.3f})",
            *(f"{row['auc']:.3f}" for row in others),
            f"{ours['accuracy']:.3f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(os.environ["CATGUT_DATA"]) / "inference")
