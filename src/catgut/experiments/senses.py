"""Whether models succeed where the conclusion's words have more senses than the premise's (Tables 4 to 6)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from catgut.experiments.entailment_sets import EntailmentSet
from catgut.experiments.matrices import Words
from catgut.experiments.results import Row


def sense_rows(
    data: EntailmentSet, words: Words, scores: np.ndarray, measures: Sequence[str]
) -> list[Row]:
    """Counts of entailing pairs. A model fails on one unless it scores the pair above its reverse.

    ``scores`` is an array [model, measure, direction, pair].
    """
    senses = words.space._taxonomy.senses
    counts = np.array([[sum(map(senses, phrase)) for phrase in pair[:2]] for pair in data.pairs])
    broader, rows = counts[:, 1] > counts[:, 0], []
    for measure, failures in zip(measures, (scores[:, :, 0] <= scores[:, :, 1]).sum(0)):
        groups = {
            "all": failures >= 0,
            "most models fail": 2 * failures > len(scores),
            "no model fails": failures == 0,
        }
        for group, members in groups.items():
            chosen = members & data.labels
            size, positive = int(chosen.sum()), int(broader[chosen].sum())
            rows.append(
                {
                    "dataset": data.name,
                    "measure": measure,
                    "group": group,
                    "pairs": size,
                    "positive_difference": positive,
                    "proportion": positive / size if size else None,
                    "senses_per_word": float(counts[chosen].mean()) / len(data.roles)
                    if size
                    else None,
                }
            )
    return rows
