"""Dividing pairs into parts, so that what is chosen on one part is judged on another."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from catgut.errors import CatgutError, choose
from catgut.experiments.entailment_sets import EntailmentSet

SPLITS = ("pair", "verb")


def pair_groups(sets: Sequence[EntailmentSet], split: str) -> list[np.ndarray]:
    """For each set, a number for each pair. Pairs of one number, in any set, must stay together.

    Args:
        sets: Sets of phrases.
        split: With ``"pair"``, a group is a pair, its reverse and their copies. With ``"verb"``,
            it is all the pairs whose premises' verbs are of one family.
    """
    keys: list[list[Hashable]]
    if choose("split", split, SPLITS) == "pair":
        keys = [[tuple(sorted(pair.phrases)) for pair in data.pairs] for data in sets]
    else:
        family = _verb_families(sets)
        keys = [[min(family[data.verb(pair.premise)]) for pair in data.pairs] for data in sets]
    distinct = sorted({key for row in keys for key in row}, key=str)
    number = {key: place for place, key in enumerate(distinct)}
    return [np.array([number[key] for key in row], int) for row in keys]


def _verb_families(sets: Sequence[EntailmentSet]) -> dict[str, set[str]]:
    """Each verb's family. A pair links its verbs if it entails, or if its reverse is there too."""
    present = {pair.phrases for data in sets for pair in data.pairs}
    family: dict[str, set[str]] = {}
    for data in sets:
        for pair in data.pairs:
            verbs = {data.verb(pair.premise)}
            if pair.label or (pair.conclusion, pair.premise) in present:
                verbs.add(data.verb(pair.conclusion))
            merged = verbs.union(*(family.get(verb, ()) for verb in verbs))
            family.update(dict.fromkeys(merged, merged))
    return family


def divide(
    groups: Sequence[np.ndarray], shares: Sequence[float], rng: np.random.Generator
) -> list[np.ndarray]:
    """For each set, the number of the part in which each pair falls.

    In a random order, each group joins the part that is shortest of pairs from its sets.

    Args:
        groups: As `pair_groups` gives them.
        shares: The share of each set that each part should get.
        rng: The source of the order.

    >>> groups = [np.array([0, 0, 1, 1, 2, 2, 3, 3])]
    >>> (parts,) = divide(groups, [0.75, 0.25], np.random.default_rng(0))
    >>> np.bincount(parts).tolist()
    [6, 2]
    """
    count = max(int(own.max(initial=-1)) for own in groups) + 1
    # sizes[group, set] and filled[part, set] are shares of the set's pairs.
    sizes = np.stack([np.bincount(own, minlength=count) / max(len(own), 1) for own in groups], 1)
    filled = np.zeros((len(shares), len(groups)))
    part = np.zeros(count, int)
    for group in rng.permutation(count):
        fullness = (filled + sizes[group] / 2) @ sizes[group] / np.asarray(shares)
        part[group] = np.argmin(fullness)
        filled[part[group]] += sizes[group]
    return [part[own] for own in groups]


@dataclass(frozen=True, eq=False, kw_only=True)
class Split:
    """A set, with the number of each pair's group and whether the pair is held out."""

    data: EntailmentSet
    groups: np.ndarray
    held: np.ndarray


def hold_out(
    sets: Sequence[EntailmentSet], *, by: str, share: float, rng: np.random.Generator
) -> list[Split]:
    """Split each set in two parts that can both be scored.

    Args:
        sets: Sets of phrases.
        by: What stays together, as for `pair_groups`.
        share: The share of pairs to hold out.
        rng: The source of random numbers.
    """
    groups = pair_groups(sets, by)
    splits = []
    for data, own, parts in zip(sets, groups, divide(groups, [1 - share, share], rng)):
        held = parts == 1
        if defect := data.only(held).defect() or data.only(~held).defect():
            what = "pairs" if by == "pair" else "unrelated verbs"
            raise CatgutError(f"{data.name} has too few {what} to split: in one part {defect}")
        splits.append(Split(data=data, groups=own, held=held))
    return splits


def check_share(share: object) -> float:
    """The share of pairs to hold out, if it lies between 0 and 1."""
    if not isinstance(share, Real) or not 0 < float(share) < 1:
        raise CatgutError(f"the share of pairs to test on must lie between 0 and 1, not {share!r}")
    return float(share)
