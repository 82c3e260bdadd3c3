"""Families of Compr rules with parameters, and the margin loss. Every member is completely positive by construction.

The loss on an entailing pair of scalar sentences is the paper's, ``max(0, c + S₁ − S₂)``. For matrices, with ``λ``
the eigenvalues of ``S₂ − S₁``, it is ``Σ max(0, c / size − λ)``: how far ``S₁ + c I / size ≤ S₂`` is from holding. On a
pair that does not entail, the negative eigenvalues should add up to ``−c`` or less.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from catgut._arrays import or_one
from catgut._limits import MEMORY_BUDGET
from catgut.compr.base import Mixture, Rule
from catgut.compr.structural import rules
from catgut.errors import LimitError

Backward = Callable[[np.ndarray], np.ndarray]
"""From a loss's gradient in the sentences to its gradient in the parameters."""


class Family(Protocol):
    """Rules on fixed phrases, which are given as one stack of real matrices for each input."""

    def initial(self, rng: np.random.Generator) -> np.ndarray: ...

    def sentences(self, parameters: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, Backward]:
        """The matrices of the phrases with these numbers."""

    def rule(self, parameters: np.ndarray) -> Rule: ...


class KrausFamily:
    """``S[s, t] = Σ_l tr(n K[l, s] v K[l, t]ᵀ)``. With one operator and size 1 it is the paper's ``tr(n K v Kᵀ)``."""

    def __init__(self, legs: Sequence[np.ndarray], operators: int, size: int) -> None:
        self.nouns, self.verbs = legs
        self.shape = (operators, size, *self.nouns.shape[1:])
        check_memory(len(self.nouns) * operators * size * self.nouns[0].nbytes)

    def initial(self, rng: np.random.Generator) -> np.ndarray:
        """Near the identity, with which ``S`` is ``tr(n v)``."""
        m = self.shape[-1]
        return (np.eye(m) + rng.normal(size=self.shape) / m**0.5) / (
            2 * self.shape[0] * self.shape[1]
        ) ** 0.5

    def sentences(self, parameters: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, Backward]:
        flat = parameters.reshape(*self.shape[:2], -1)
        moved = self.nouns[phrases, None, None] @ parameters @ self.verbs[phrases, None, None]
        moved = moved.reshape(len(phrases), *flat.shape)
        return (
            (moved @ flat.swapaxes(1, 2)).sum(1),
            lambda slopes: 2 * (slopes[:, None] @ moved).sum(0).reshape(self.shape),
        )

    def rule(self, parameters: np.ndarray) -> Rule:
        return Rule.from_kraus(parameters, name="learned")


class MixtureFamily:
    """``Σ w_r R_r`` over all the structural rules, with ``w_r`` proportional to the exponential of a parameter.

    Rules whose outputs hang on the same block differ by a scalar, so one matrix of each phrase serves them all.
    """

    def __init__(self, legs: Sequence[np.ndarray]) -> None:
        self.rules = list(rules(len(legs), "all"))
        blocks = [(rule.properties.keeps, rule.properties.diagonal) for rule in self.rules]
        self.block = np.array([sorted(set(blocks)).index(block) for block in blocks])
        check_memory(len(set(blocks)) * legs[0].nbytes)
        self.bases = np.zeros((len(legs[0]), len(set(blocks)), *legs[0].shape[1:]))
        traces = np.empty((len(legs[0]), len(self.rules)))
        for place, rule in enumerate(self.rules):
            output = rule(*legs)
            traces[:, place] = output.trace(0, 1, 2)
            self.bases[:, self.block[place]] += output
        self.bases /= or_one(self.bases.trace(0, 2, 3))[..., None, None]
        self.units = or_one(
            np.array([rule(*(leg.mean(0) for leg in legs)).trace() for rule in self.rules])
        )
        self.traces = traces / self.units

    def initial(self, rng: np.random.Generator) -> np.ndarray:
        """Equal shares of the trace that the mean words give."""
        return np.zeros(len(self.rules))

    def shares(self, parameters: np.ndarray) -> np.ndarray:
        weights = np.exp(parameters - parameters.max())
        return weights / weights.sum()

    def sentences(self, parameters: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, Backward]:
        shares, traces, bases = self.shares(parameters), self.traces[phrases], self.bases[phrases]
        flat = bases.reshape(*bases.shape[:2], -1)

        def backward(slopes: np.ndarray) -> np.ndarray:
            by_share = ((flat @ slopes.reshape(len(flat), -1, 1))[:, self.block, 0] * traces).sum(0)
            return shares * (by_share - shares @ by_share)

        amounts = (traces * shares) @ np.eye(bases.shape[1])[self.block]
        return (amounts[:, None] @ flat).reshape(bases[:, 0].shape), backward

    def rule(self, parameters: np.ndarray) -> Rule:
        weights = self.shares(parameters) / self.units
        return Mixture(list(zip((weights / weights.sum()).tolist(), self.rules)), "learned")


def margin_loss(
    family: Family,
    parameters: np.ndarray,
    pairs: np.ndarray,
    labels: np.ndarray,
    margin: float,
    relative: bool,
) -> tuple[float, np.ndarray]:
    """The summed loss on pairs of phrase numbers, and its gradient.

    A ``relative`` loss measures ``S₂ − S₁`` in units of ``tr S₁ + tr S₂``, so that shrinking a rule gains nothing.
    """
    sentences, backward = family.sentences(parameters, pairs.ravel())
    if not np.isfinite(sentences).all():
        return np.inf, np.full_like(parameters, np.nan)
    first, second, size = sentences[::2], sentences[1::2], sentences.shape[-1]
    unit = or_one((first + second).trace(0, 1, 2)) if relative else np.ones(len(first))
    values, vectors = np.linalg.eigh((second - first) / unit[:, None, None])
    short = values < margin / size
    counted = (values < 0) | (np.arange(size) == 0)
    excess = margin + (values * counted).sum(1)
    losses = np.where(labels, ((margin / size - values) * short).sum(1), excess.clip(min=0))
    by_value = (
        np.where(labels[:, None], -1.0 * short, counted * (excess > 0)[:, None]) / unit[:, None]
    )
    by_difference = (vectors * by_value[:, None]) @ vectors.swapaxes(1, 2)
    by_unit = -float(relative) * (by_value * values).sum(1)[:, None, None] * np.eye(size)
    slopes = np.stack([by_unit - by_difference, by_unit + by_difference], 1).reshape(
        sentences.shape
    )
    return float(losses.sum()), backward(slopes)


def ranking_loss(
    family: Family, parameters: np.ndarray, pairs: np.ndarray, labels: np.ndarray, margin: float
) -> tuple[float, np.ndarray]:
    """``Σ max(0, c − k₊ + k₋)`` over the ``k_corr`` of each entailing and each other pair, and its gradient.

    It is divided by the number of pairs. It needs no eigenvalues, and it is small where the AUC is high.
    """
    sentences, backward = family.sentences(parameters, pairs.ravel())
    sides, identity = sentences.reshape(len(pairs), 2, -1), np.eye(sentences.shape[-1]).ravel()
    traces = (sides @ identity)[..., None]
    departures = sides - traces * identity / identity.sum()
    lengths = or_one(np.linalg.norm(departures, axis=2, keepdims=True))
    units, total = departures / lengths, or_one(traces.sum(1, keepdims=True))
    cosine, share = units.prod(1, keepdims=True).sum(2, keepdims=True), traces[:, 1:] / total
    scores = (cosine * share).ravel()
    shortfalls = (
        (margin - scores[:, None] + scores).clip(min=0) * (labels[:, None] & ~labels) / len(pairs)
    )
    by_score = ((shortfalls > 0).sum(0) - (shortfalls > 0).sum(1))[:, None, None] / len(pairs)
    by_side = (
        share * (units[:, ::-1] - cosine * units) / lengths
        + cosine * ([[0], [1]] - share) / total * identity
    )
    return float(shortfalls.sum()), backward((by_score * by_side).reshape(sentences.shape))


def check_memory(size: int) -> None:
    if size > MEMORY_BUDGET:
        raise LimitError(
            f"learning this would take {size / 2**30:.1f} GiB, and the limit is {MEMORY_BUDGET >> 30}: "
            "use fewer pairs, shorter vectors or a smaller model"
        )
