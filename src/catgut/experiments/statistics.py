"""AUC and Spearman's ρ under many weightings at once, and the t-tests of the Compr paper.

A bootstrap sample is a row of weights: how often it holds each pair. So is one part of a split. The scores are
sorted once, and every sample's ranks are cumulative sums of its weights.
"""

from __future__ import annotations

import math

import numpy as np

from catgut._limits import check_count
from catgut.errors import LimitError

MAX_DRAWS = 50_000_000
"""Bootstrap samples times pairs."""


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(check_count(seed, "the seed", 0))


def resample(groups: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Weights of shape (samples, pairs). Each sample draws as many groups as there are, with replacement."""
    if check_count(samples, "the number of bootstrap samples", 0) * len(groups) > MAX_DRAWS:
        raise LimitError(
            f"{samples:,} bootstrap samples of {len(groups):,} pairs pass the limit of {MAX_DRAWS:,} draws"
        )
    distinct, group = np.unique(groups, return_inverse=True)
    count = len(distinct)
    draws = rng.integers(count, size=(samples, count)) + count * np.arange(samples)[:, None]
    return (
        np.bincount(draws.ravel(), minlength=samples * count)
        .reshape(samples, count)[:, group]
        .astype(float)
    )


def auc(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a positive outscores a negative, a tie counting half. It is NaN with only one class.

    >>> auc(np.array([3, 2, 2, 1]), np.array([True, True, False, False]), np.array([[1, 1, 1, 1], [0, 2, 1, 0]]))
    array([0.875, 0.5  ])
    """
    positives = weights[:, labels]
    beaten = _weight_below(scores[~labels], weights[:, ~labels], scores[labels])
    return _ratio(
        (beaten * positives).sum(1), positives.sum(1) * (weights.sum(1) - positives.sum(1))
    )


def spearman(scores: np.ndarray, grades: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The correlation of mean ranks. It is NaN where either side is constant."""
    a, b = (
        _weight_below(values, weights, values) - weights.sum(1)[:, None] / 2
        for values in (scores, grades)
    )
    return _ratio(
        (weights * a * b).sum(1), np.sqrt((weights * a * a).sum(1) * (weights * b * b).sum(1))
    )


def summary(name: str, samples: np.ndarray) -> dict[str, float | None]:
    """The mean, standard deviation and central 95% of the samples in which the statistic exists."""
    samples = np.sort(samples[~np.isnan(samples)])
    found: list[float | None] = [float(samples.mean()) if len(samples) else None, None, None, None]
    if len(samples) > 1:
        ends = np.interp([0.025, 0.975], np.linspace(0, 1, len(samples)), samples)
        found[1:] = float(samples.std(ddof=1)), *ends.tolist()
    return dict(zip((f"{name}_{key}" for key in ("mean", "std", "low", "high")), found))


def p_better(samples: np.ndarray, rival: np.ndarray | float) -> float:
    """The one-sided p of Student's t-test that the mean is above a rival's samples' (as many), or above a figure."""
    from scipy.special import stdtr

    groups = [
        group[~np.isnan(group)] for group in (samples, rival) if isinstance(group, np.ndarray)
    ]
    if (count := len(groups[0])) < 2:
        return 1.0
    means = [group.sum() / count for group in groups]
    gap = means[0] - (means[1] if len(groups) == 2 else rival)
    error = math.sqrt(
        sum((group - mean) @ (group - mean) for group, mean in zip(groups, means))
        / count
        / (count - 1)
    )
    return (
        float(stdtr(len(groups) * (count - 1), -gap / error))
        if error > 1e-12
        else float(gap <= 1e-12)
    )


def _weight_below(values: np.ndarray, weights: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The weight of the values below each limit, and half of that of those equal to it."""
    order = np.argsort(values)
    totals = np.zeros((len(weights), len(values) + 1))
    np.cumsum(weights[:, order], 1, out=totals[:, 1:])
    return (
        totals[:, values[order].searchsorted(limits)]
        + totals[:, values[order].searchsorted(limits, "right")]
    ) / 2


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
