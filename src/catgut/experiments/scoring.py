"""Composing and comparing all the pairs of a set at once.

Nothing is done twice: equal phrases are composed once, a pair and its reverse share a spectrum, and the variants
of Fuzz and Phaser share the words' eigenvectors. Rules with diagonal outputs need no factorisation at all.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from catgut._arrays import require_psd
from catgut._pieces import pieces
from catgut.compr import baselines
from catgut.compr.base import FunctionRule, Mixture, Rule
from catgut.compr.structural import StructuralRule
from catgut.errors import ShapeError
from catgut.experiments.entailment_sets import EntailmentSet
from catgut.experiments.judging import judge_pairs, named_measures
from catgut.experiments.matrices import Key, Words
from catgut.experiments.results import Progress, silent
from catgut.semantics.compression import RuleChoice
from catgut.semantics.lifting import Operand

BATCH_BYTES = 2**24
"""The most that one array of phrases' matrices may take."""

REDUCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "only": lambda matrices: matrices,
    "diag": lambda matrices: matrices.diagonal(0, 1, 2),
    "sum": lambda matrices: matrices.sum((1, 2))[:, None],
    "trace": lambda matrices: matrices.trace(0, 1, 2)[:, None],
}

# The function behind each rule, and which of the rule's arguments it factorises.
_SPECTRAL: dict[Any, tuple[Callable[..., np.ndarray], int]] = {
    baselines.fuzz: (baselines.fuzz, 1),
    baselines.fuzz_switched: (baselines.fuzz, 0),
    baselines.phaser: (baselines.phaser, 1),
    baselines.phaser_switched: (baselines.phaser, 0),
}


@dataclass(frozen=True)
class OneWord:
    """A model that keeps one word of a phrase, under one of the `REDUCTIONS` (the paper's Table 3)."""

    role: str
    reduction: str = "only"


Model = Rule | OneWord


class _Stack:
    """Matrices that are factorised at most once."""

    def __init__(self, matrices: np.ndarray) -> None:
        self.matrices = matrices

    @functools.cached_property
    def eigensystem(self) -> baselines.Eigensystem:
        return baselines.Eigensystem(self.matrices, "a phrase's matrix")

    def reduced(self, reduction: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return reduction(self.matrices)


class _Composed(_Stack):
    """Matrices that `in_pieces` computes on demand, so that they are never stored if a reduction is enough."""

    def __init__(
        self, function: Callable[..., Any], arguments: Sequence[tuple[Any, np.ndarray]], size: int
    ) -> None:
        self.function, self.arguments, self.size = function, arguments, size

    @functools.cached_property
    def matrices(self) -> np.ndarray:  # type: ignore[override]
        return self.reduced(REDUCTIONS["only"])

    def reduced(self, reduction: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return np.concatenate(
            [
                reduction(self.function(*(stack[rows[at]] for stack, rows in self.arguments)))
                for at in pieces(len(self.arguments[0][1]), self.size)
            ]
        )


_Column = tuple[_Stack, np.ndarray]
"""Distinct matrices, and which of them each phrase has."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Some pairs, as a stack of ``words`` and, in ``pairs[pair, side, role]``, an index into it."""

    roles: tuple[str, ...]
    words: _Stack
    pairs: np.ndarray

    def scores(self, models: Sequence[Model], measures: Sequence[str]) -> Iterator[np.ndarray]:
        """For each model, an array [measure, direction, pair]. Direction 1 is from conclusion to premise."""
        phrases, sides = _distinct(self.pairs.reshape(-1, len(self.roles)))
        columns = {role: (self.words, phrases[:, place]) for place, role in enumerate(self.roles)}
        for model in models:
            stack, index = _meanings(model, columns)
            ends = index[sides].reshape(-1, 2)
            yield judge_pairs(stack, ends, named_measures(measures))


def encode(sets: Sequence[EntailmentSet], words: Words) -> tuple[list[Key], list[np.ndarray]]:
    """The distinct words, and for each set an array [pair, side, role] of indices into them."""
    places: dict[Key, int] = {}
    encoded = []
    for data in sets:
        sides = (words.keys(data, pair) for pair in data.pairs)
        encoded.append(
            [
                [[places.setdefault(key, len(places)) for key in side] for side in pair]
                for pair in sides
            ]
        )
    return list(places), [np.array(pairs) for pairs in encoded]


def batches(sets: Sequence[EntailmentSet], words: Words) -> Iterator[tuple[int, np.ndarray, Batch]]:
    """The sets in parts of bounded size: a set's number, the places of some of its pairs, and those pairs.

    A pair stays with its reverse. If all the words fit in one stack, every part shares it.
    """
    (keys, encoded), room = encode(sets, words), max(BATCH_BYTES // (8 * words.space.dim**2), 2)
    shared = _Stack(words.stack(keys)) if len(keys) <= room else None
    for number, (data, pairs) in enumerate(zip(sets, encoded)):
        sides = _distinct(pairs.reshape(-1, len(data.roles)))[1].reshape(-1, 2)
        parts = _distinct(np.sort(sides, 1))[1] // (room // 2)
        for places in (np.flatnonzero(parts == part) for part in range(parts.max() + 1)):
            if shared:
                yield number, places, Batch(data.roles, shared, pairs[places])
            else:
                used, local = np.unique(pairs[places], return_inverse=True)
                own = _Stack(words.stack([keys[place] for place in used]))
                yield number, places, Batch(data.roles, own, local.reshape(-1, *pairs.shape[1:]))


def pair_scores(
    sets: Sequence[EntailmentSet],
    words: Words,
    models: Sequence[Sequence[Model]],
    measures: Sequence[str],
    progress: Progress = silent,
) -> list[np.ndarray]:
    """For each set, with its own models, an array [model, measure, direction, pair]."""
    scores = [
        np.empty((len(own), len(measures), 2, len(data.pairs))) for data, own in zip(sets, models)
    ]
    done, total = 0, sum(len(own) * len(data.pairs) for data, own in zip(sets, models))
    progress("building matrices", done, total)
    for number, places, batch in batches(sets, words):
        for model, found in enumerate(batch.scores(models[number], measures)):
            scores[number][model][..., places] = found
            progress("scoring pairs", done := done + len(places), total)
    return scores


def _meanings(model: Model, columns: dict[str, _Column]) -> tuple[np.ndarray, np.ndarray]:
    """The phrases' distinct matrices, or only their diagonals where the rest is 0, and each phrase's place."""
    if isinstance(model, OneWord):
        stack, index = columns[model.role]
        return REDUCTIONS[model.reduction](stack.matrices), index
    operands = [Operand(role, columns[role]) for role in ("object", "subject") if role in columns]
    with np.errstate(over="ignore", invalid="ignore"):  # `Comparisons` refuses what has overflowed.
        stack, index = RuleChoice(model).meet(_apply, columns["verb"], operands)
        if isinstance(model, StructuralRule) and model.partition.output.legs == "s":
            return stack.reduced(
                lambda piece: piece[:, 0, :1]
            ), index  # To a measure, c M is as good as c.
        return (stack.reduced(REDUCTIONS["diag"]) if _is_diagonal(model) else stack.matrices), index


def _apply(rule: Rule, columns: Sequence[_Column]) -> _Column:
    function = rule.function if isinstance(rule, FunctionRule) else None
    if function is baselines.verb_only:
        return columns[1]
    sizes = [stack.matrices.shape[-1] for stack, _ in columns]
    if len(set(sizes)) > 1:
        raise ShapeError(
            f"the rule {rule.name} makes matrices of size {sizes[1]} from words of size {sizes[0]}, "
            "so it cannot be applied twice, as subject verb object needs"
        )
    rows, index = _distinct(np.stack([places for _, places in columns], 1))
    stacks, item_bytes = [stack for stack, _ in columns], columns[0][0].matrices[0].nbytes
    for spectral, (base, factorised) in _SPECTRAL.items():
        if function is spectral:
            other = stacks[1 - factorised].matrices, rows[:, 1 - factorised]
            return _Composed(
                base, [other, (stacks[factorised].eigensystem, rows[:, factorised])], item_bytes
            ), index
    result = _Composed(
        rule, [(stack.matrices, places) for stack, places in zip(stacks, rows.T)], item_bytes
    )
    if function is not None:
        require_psd(result.matrices, f"the result of {rule.name}")
    return result, index


def _is_diagonal(rule: Rule) -> bool:
    if isinstance(rule, Mixture):
        return all(_is_diagonal(term) for _, term in rule.terms)
    return isinstance(rule, StructuralRule) and rule.partition.output.env


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of indices, and each row's place among them."""
    codes = np.ravel_multi_index(tuple(rows.T), rows.max(0) + 1)
    _, first, index = np.unique(codes, return_index=True, return_inverse=True)
    return rows[first], index
