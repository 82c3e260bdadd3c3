"""Composing and comparing all the pairs of a set at once.

`catgut.experiments.phrases` composes, and `catgut.experiments.judging` compares. This module sees
that nothing is done twice and that memory stays bounded.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from catgut._pieces import pieces
from catgut.experiments.entailment_sets import SHAPES, EntailmentSet
from catgut.experiments.judging import distinct_rows, judge_pairs
from catgut.experiments.matrices import WordMatrices
from catgut.experiments.phrase_models import OneWord, PhraseModel, simplest
from catgut.experiments.phrases import WordStack, phrase_matrices
from catgut.experiments.results import Progress, silent
from catgut.experiments.stacks import compact_stack, full_stack
from catgut.semantics.measures import Measure

BATCH_BYTES = 2**24
"""The most that one array of phrases' matrices may take."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Batch:
    """Some pairs of one set, with all that is needed to score them.

    Attributes:
        shape: The set's shape.
        places: Which of the set's pairs these are.
        words: The matrices of their words.
        pairs: An array [pair, side, role] of places in ``words``.
    """

    shape: str
    places: np.ndarray
    words: WordStack
    pairs: np.ndarray

    def scores(self, model: PhraseModel, measures: Sequence[Measure]) -> np.ndarray:
        """An array [measure, direction, pair]. Direction 1 is from conclusion to premise."""
        model, roles = simplest(model), SHAPES[self.shape]
        sides = self.pairs.reshape(-1, len(roles))
        if isinstance(model, OneWord):
            phrases, ends = distinct_rows(sides[:, [roles.index(model.role)]])
        else:
            # Sorting from the last word puts phrases with one verb and object side by side.
            backwards, ends = distinct_rows(sides[:, ::-1])
            phrases = backwards[:, ::-1]

        def compose() -> Iterator[np.ndarray]:
            if isinstance(model, OneWord):
                return iter([model.reduce(self.words.matrices[phrases[:, 0]])])
            return phrase_matrices(self.shape, model, self.words, phrases)

        if all(measure.formula is not None for measure in measures):
            stack = compact_stack(compose, len(phrases))
        else:
            stack = full_stack(compose(), len(phrases))
        return judge_pairs(stack, ends.reshape(-1, 2), measures)


def batches(sets: Sequence[EntailmentSet], words: WordMatrices) -> Iterator[tuple[int, Batch]]:
    """The sets in batches of bounded size, each with its set's number.

    A pair stays with its reverse. If all the words fit in one stack, every batch shares it.
    """
    keys, encoded = words.encode(sets)
    matrix_bytes = 8 * words.space.dim**2
    shared = WordStack(words.stack(keys)) if len(keys) * matrix_bytes <= BATCH_BYTES else None
    for number, (data, pairs) in enumerate(zip(sets, encoded)):
        _, ends = distinct_rows(pairs.reshape(-1, len(data.roles)))
        unordered, ranks = distinct_rows(np.sort(ends.reshape(-1, 2), axis=1))
        for piece in pieces(len(unordered), 2 * matrix_bytes, BATCH_BYTES):
            places = np.flatnonzero((piece.start <= ranks) & (ranks < piece.stop))
            stack, chosen = shared, pairs[places]
            if stack is None:
                used, renumbered = np.unique(chosen, return_inverse=True)
                stack = WordStack(words.stack([keys[place] for place in used]))
                chosen = renumbered.reshape(chosen.shape)
            yield number, Batch(shape=data.shape, places=places, words=stack, pairs=chosen)


def pair_scores(
    sets: Sequence[EntailmentSet],
    words: WordMatrices,
    models: Sequence[Sequence[PhraseModel]],
    measures: Sequence[Measure],
    progress: Progress = silent,
) -> list[np.ndarray]:
    """Score every pair.

    Args:
        sets: Sets whose words all have matrices.
        words: Those matrices.
        models: For each set, the models to score on it.
        measures: The ways to compare.
        progress: Told of each step.

    Returns:
        For each set, an array [model, measure, direction, pair].
    """
    scores = [
        np.empty((len(own), len(measures), 2, len(data.pairs))) for data, own in zip(sets, models)
    ]
    done, total = 0, sum(len(own) * len(data.pairs) for data, own in zip(sets, models))
    progress("building matrices", done, total)
    for number, batch in batches(sets, words):
        for row, model in zip(scores[number], models[number]):
            row[..., batch.places] = batch.scores(model, measures)
            done += len(batch.places)
            progress("scoring pairs", done, total)
    return scores
