"""Graded entailment for many pairs drawn from one stack of psd matrices, in both directions and by several measures.

With ``cos`` the cosine of the Frobenius inner product, and ``ρ``, ``σ`` the matrices ``A``, ``B`` at trace 1:

- ``k_E`` and ``k_BA`` are the paper's, as in `catgut.semantics.measures`.
- ``k_corr = cos(ρ − I/m, σ − I/m) · tr B / (tr A + tr B)``: how alike the two are in their departures from the
  identity, times the conclusion's share of the trace. The cosine is 1 if neither departs, and 0 if just one does.
- ``k_dir = (cos + [tr A ≤ tr B]) / 2``: the direction decides, and the cosine ranks within it.
- ``k_hyp`` is the largest ``k ≤ 1`` with ``k A ≤ B``: Bankova's k-hyponymy.
- ``k_KL = 1 / (1 + tr ρ (log ρ − log σ))``, from the relative entropy.
- ``fidelity = tr √(√ρ σ √ρ)``, which has no direction.

``k_hyp`` and ``k_KL`` are 0 unless the support of ``A`` lies in that of ``B``. A zero matrix has cosine 0 with all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from catgut._arrays import adjoint
from catgut.errors import CatgutError, choose
from catgut.semantics.measures import Spectrum

MEASURES = ("k_E", "k_BA", "k_corr", "k_dir", "k_hyp", "k_KL", "fidelity")
PIECE_BYTES = 2**18
_ZERO = 1e-11
"""The share of a trace that counts as rounding error."""


def measure_named(name: object) -> str:
    """The measure's own spelling of a name in any letter case."""
    return next(
        (known for known in MEASURES if known.lower() == str(name).lower()), None
    ) or choose("measure", name, MEASURES)


def in_pieces(
    function: Callable[..., Any], arguments: Sequence[tuple[Any, np.ndarray]], item_bytes: int
) -> np.ndarray:
    """``function(*(stack[rows] for stack, rows in arguments))``, on a few rows at a time: these stay in the cache."""
    count, step = len(arguments[0][1]), max(PIECE_BYTES // item_bytes, 1)
    for start in range(0, count, step):
        piece = np.asarray(
            function(*(stack[rows[start : start + step]] for stack, rows in arguments))
        )
        if not start:
            whole = np.empty((count, *piece.shape[1:]), piece.dtype)
        whole = whole.astype(np.result_type(whole, piece), copy=False)
        whole[start : start + step] = piece
    return whole


class Comparisons:
    """The pairs ``(stack[first], stack[second])``. A stack of vectors stands for diagonal matrices.

    >>> Comparisons(np.array([[3.0, 4.0], [0.0, 4.0]]), np.array([0]), np.array([1]))["k_E"].tolist()
    [[0.4], [1.0]]
    """

    def __init__(self, stack: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
        self._stack, self._first, self._second = stack, first, second
        self._traces = (stack if stack.ndim == 2 else stack.diagonal(0, 1, 2)).sum(1).real
        sizes = abs(self._traces)
        if not ((sizes == 0) | ((sizes > 1e-140) & (sizes < 1e140))).all():
            raise CatgutError(
                "a phrase's matrix is too large or too small to compare: normalise the words' matrices"
            )
        self._norms = np.sqrt(_inner(stack, stack))

    def __getitem__(self, measure: str) -> np.ndarray:
        """An array of two rows: the measure of each pair, and of its reverse."""
        a, b, measure = self._first, self._second, measure_named(measure)
        if measure in ("k_E", "k_BA"):
            return np.stack(
                [getattr(way, measure)() for way in (self._spectrum, self._spectrum.reversed())]
            )
        traces = self._traces[np.stack([a, b])]
        if measure == "k_corr":
            size = self._stack.shape[1]
            squares = self._norms**2 - self._traces**2 / size
            departures = np.sqrt(squares * (squares > _ZERO * self._norms**2))
            cosine = _over(self._products - traces.prod(0) / size, departures[a] * departures[b])
            return (cosine + (departures[a] + departures[b] == 0)) * _over(
                traces[::-1], traces.sum(0)
            )
        if measure == "k_dir":
            return (
                _over(self._products, self._norms[a] * self._norms[b])
                + (traces <= traces[::-1] * (1 + _ZERO))
            ) / 2
        overlap = self._overlap
        if measure == "fidelity":
            roots = self._eigen[0] ** 0.5
            return np.tile(_singular_values(roots[a], overlap, roots[b]).sum(1), (2, 1))
        return np.stack(
            [self._within(measure, a, overlap, b), self._within(measure, b, adjoint(overlap), a)]
        )

    @cached_property
    def _spectrum(self) -> Spectrum:
        values = self._pairwise(
            lambda a, b: (b - a).real if a.ndim == 2 else np.linalg.eigvalsh(b - a)
        )
        return Spectrum(values, self._norms[self._first], self._norms[self._second])

    @cached_property
    def _products(self) -> np.ndarray:
        return self._pairwise(_inner)

    def _pairwise(self, function: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        return in_pieces(
            function,
            [(self._stack, self._first), (self._stack, self._second)],
            self._stack[0].nbytes,
        )

    @cached_property
    def _eigen(self) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues at trace 1, and the eigenvectors."""
        if self._stack.ndim == 3:
            values, vectors = np.linalg.eigh(self._stack)
        else:
            values, size = self._stack.real, self._stack.shape[1]
            vectors = np.broadcast_to(np.eye(size), (len(values), size, size))
        values = _over(values, self._traces[:, None])
        return values * (values > _ZERO), vectors

    @cached_property
    def _overlap(self) -> np.ndarray:
        return adjoint(self._eigen[1][self._first]) @ self._eigen[1][self._second]

    def _within(
        self, measure: str, a: np.ndarray, overlap: np.ndarray, b: np.ndarray
    ) -> np.ndarray:
        rho, sigma = self._eigen[0][a], self._eigen[0][b]
        along = np.einsum("pi,pij->pj", rho, abs(overlap) ** 2)
        supported = (along * (sigma == 0)).sum(1) <= _ZERO**0.75
        if measure == "k_KL":
            entropy = (rho * np.log(rho + (rho == 0)) - along * np.log(sigma + (sigma == 0))).sum(1)
            return supported / (1 + entropy.clip(min=0))
        excess = (
            _singular_values(rho**0.5, overlap, _over(np.ones_like(sigma), sigma**0.5))[:, 0] ** 2
        )
        return supported / np.maximum(excess * _over(self._traces[a], self._traces[b]), 1)


def _inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a.conj().reshape(len(a), 1, -1) @ b.reshape(len(b), -1, 1))[:, 0, 0].real


def _over(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def _singular_values(left: np.ndarray, matrices: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.linalg.svd(left[:, :, None] * matrices * right[:, None, :], compute_uv=False)
