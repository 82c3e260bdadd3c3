"""Dividing pairs into parts, so that what is chosen on one part is judged on another."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from numbers import Real

import numpy as np

from catgut.errors import CatgutError, choose
from catgut.experiments.entailment_sets import EntailmentSet

SPLITS = ("pair", "verb")


def families(sets: Sequence[EntailmentSet], by: str) -> list[np.ndarray]:
    """For each set, a number for each pair. Pairs of one number, in whichever set, must stay together.

    By ``"pair"``, a family is a pair, its reverse and their copies. By ``"verb"``, verbs are one family if an
    entailing pair links them, or a pair whose reverse is there too; and a pair goes with its premise's verb.
    """
    keys: list[list[Hashable]]
    if choose("split", by, SPLITS) == "pair":
        keys = [[tuple(sorted(pair[:2])) for pair in data.pairs] for data in sets]
    else:
        family: dict[str, set[str]] = {}
        for data in sets:
            at, present = (
                data.roles.index("verb"),
                {pair[:2] for other in sets for pair in other.pairs},
            )
            for pair in data.pairs:
                linked = pair.label or (pair.conclusion, pair.premise) in present
                verbs = {pair.premise[at], pair.conclusion[at]} if linked else {pair.premise[at]}
                merged = verbs.union(*(family.get(verb, ()) for verb in verbs))
                family.update(dict.fromkeys(merged, merged))
        keys = [
            [min(family[pair.premise[data.roles.index("verb")]]) for pair in data.pairs]
            for data in sets
        ]
    number = {
        key: place
        for place, key in enumerate(sorted({key for row in keys for key in row}, key=str))
    }
    return [np.array([number[key] for key in row], int) for row in keys]


def divide(
    groups: Sequence[np.ndarray], shares: Sequence[float], rng: np.random.Generator
) -> list[np.ndarray]:
    """For each set, the part of each pair. In a random order, each family joins the part that most lacks its like.

    >>> (parts,) = divide([np.array([0, 0, 1, 1, 2, 2, 3, 3])], [0.75, 0.25], np.random.default_rng(0))
    >>> np.bincount(parts).tolist()
    [6, 2]
    """
    count = max(int(group.max(initial=-1)) for group in groups) + 1
    sizes = np.stack(
        [np.bincount(group, minlength=count) / max(len(group), 1) for group in groups], 1
    )
    filled, part = np.zeros((len(shares), len(groups))), np.zeros(count, int)
    for family in rng.permutation(count):
        part[family] = np.argmin((filled + sizes[family] / 2) @ sizes[family] / np.asarray(shares))
        filled[part[family]] += sizes[family]
    return [part[group] for group in groups]


def check_share(share: object) -> float:
    if not isinstance(share, Real) or not 0 < float(share) < 1:
        raise CatgutError(f"the share of pairs to test on must lie between 0 and 1, not {share!r}")
    return float(share)
