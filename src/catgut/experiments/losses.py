"""What `learn` descends. A loss takes the sentences of some pairs, and gives its gradient too.

Each takes ``sentences``, an array [pair, side, :, :] of real psd matrices; ``labels``, which say
whether each pair entails; and a ``margin``, which the formulas call ``c``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from catgut._arrays import or_one
from catgut.semantics.comparisons import Comparison, Matrices


class LossValue(NamedTuple):
    """A loss summed over pairs, and its derivative in each entry of their sentences."""

    total: float
    slopes: np.ndarray


Loss = Callable[[np.ndarray, np.ndarray, float], LossValue]


def margin_loss(sentences: np.ndarray, labels: np.ndarray, margin: float) -> LossValue:
    """How far ``S₁ + c I / size ≤ S₂`` is from holding on the entailing pairs.

    With ``λ`` the eigenvalues of ``S₂ − S₁``, that is ``Σ max(0, c / size − λ)``. For numbers it is
    the paper's ``max(0, c + S₁ − S₂)``. On a pair that does not entail, the negative eigenvalues
    should add up to ``−c`` or less.
    """
    size = sentences.shape[-1]
    values, vectors = np.linalg.eigh(sentences[:, 1] - sentences[:, 0])

    shortfalls = (margin / size - values).clip(min=0)
    entailing_slopes = np.where(shortfalls > 0, -1.0, 0.0)

    counted = values < 0
    counted[:, 0] = True  # The least eigenvalue is pushed down even while it is positive.
    excess = (margin + np.where(counted, values, 0).sum(axis=1)).clip(min=0)
    other_slopes = np.where(counted & (excess > 0)[:, None], 1.0, 0.0)

    total = np.where(labels, shortfalls.sum(axis=1), excess).sum()
    by_value = np.where(labels[:, None], entailing_slopes, other_slopes)
    by_difference = (vectors * by_value[:, None]) @ vectors.swapaxes(1, 2)
    return LossValue(float(total), np.stack([-by_difference, by_difference], axis=1))


def relative_margin_loss(sentences: np.ndarray, labels: np.ndarray, margin: float) -> LossValue:
    """`margin_loss` in units of ``tr S₁ + tr S₂``, so that shrinking a rule gains nothing."""
    units = or_one(sentences.trace(axis1=2, axis2=3).sum(axis=1))[:, None, None, None]
    scaled = sentences / units
    total, slopes = margin_loss(scaled, labels, margin)
    by_unit = (slopes * scaled).sum(axis=(1, 2, 3), keepdims=True)
    return LossValue(total, (slopes - by_unit * np.eye(sentences.shape[-1])) / units)


def ranking_loss(sentences: np.ndarray, labels: np.ndarray, margin: float) -> LossValue:
    """``Σ max(0, c − k₊ + k₋)`` over the ``k_corr`` of each entailing and each other pair.

    It is divided by the number of pairs. It is small where the AUC is high.
    """
    premises, conclusions = (
        Matrices(sentences[:, side], "a sentence", rescale=False) for side in (0, 1)
    )
    comparison = Comparison(premises, conclusions)
    scores = comparison.k_corr()
    shortfalls = (margin - scores[labels, None] + scores[~labels]).clip(min=0)
    by_score = np.zeros(len(scores))
    by_score[labels] = -np.count_nonzero(shortfalls, axis=1)
    by_score[~labels] = np.count_nonzero(shortfalls, axis=0)
    slopes = np.stack(comparison.k_corr_gradients(), axis=1)
    slopes *= by_score[:, None, None, None] / len(scores)
    return LossValue(float(shortfalls.sum()) / len(scores), slopes)
