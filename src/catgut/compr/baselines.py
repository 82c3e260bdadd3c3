"""Verb-only, Fuzz and Phaser. They are not bilinear, so they have no diagram.

Differentiating an eigendecomposition divides by gaps between eigenvalues, which are 0 for a
rank-deficient matrix. So the decomposition is detached, and the exact first-order change is put
back by hand: `Eigensystem.change` is zero, but carries the derivative, backward or forward.
"""

from __future__ import annotations

import copy
from collections.abc import Callable

from catgut._arrays import (
    Array,
    adjoint,
    detach,
    epsilon,
    factorisable,
    is_tensor,
    namespace,
    require_finite,
    tolerance,
    zeros,
)
from catgut.errors import NotPositiveError


class Eigensystem:
    """A batch of psd matrices, factorised. `fuzz` and `phaser` take one in the place of ``v``."""

    def __init__(self, matrix: Array, name: str) -> None:
        require_finite(matrix, name)
        self.library = library = namespace(matrix)
        hermitian = (matrix + adjoint(matrix)) / 2
        values, self.vectors = library.linalg.eigh(detach(hermitian))
        self.scale = library.amax(abs(values), -1)[..., None]
        lopsided = (
            abs(detach(matrix - hermitian)) > tolerance(matrix) ** 0.5 * self.scale[..., None]
        )
        if bool(lopsided.any()) or bool((values < -tolerance(matrix) * self.scale).any()):
            raise NotPositiveError(f"{name} is not positive semidefinite")
        self.values = library.where(
            values > values.shape[-1] * epsilon(values) * self.scale, values, 0
        )
        self.change = self.inward(hermitian - detach(hermitian)) if is_tensor(matrix) else None

    def __getitem__(self, rows: Array) -> Eigensystem:
        part = copy.copy(self)
        part.values, part.vectors, part.scale = (
            self.values[rows],
            self.vectors[rows],
            self.scale[rows],
        )
        part.change = None if self.change is None else self.change[rows]
        return part

    def inward(self, matrix: Array) -> Array:
        """A matrix in the basis of the eigenvectors."""
        return adjoint(self.vectors) @ matrix @ self.vectors

    def over(self, divisors: Array, usable: Array) -> Array:
        """The change over these divisors where they are usable, and zero elsewhere."""
        return self.library.where(usable, self.change / self.library.where(usable, divisors, 1), 0)


def _factorised(matrix: Array | Eigensystem, name: str) -> Eigensystem:
    return matrix if isinstance(matrix, Eigensystem) else Eigensystem(factorisable(matrix), name)


def phaser(n: Array, v: Array, name: str = "v") -> Array:
    """``√v n √v``."""
    n, spectrum = factorisable(n), _factorised(v, name)
    roots, vectors = spectrum.values**0.5, spectrum.vectors
    root = (vectors * roots[..., None, :]) @ adjoint(vectors)
    if spectrum.change is not None:
        sums = roots[..., None, :] + roots[..., :, None]
        root = root + vectors @ spectrum.over(sums, sums > 0) @ adjoint(vectors)
    return root @ n @ root


def fuzz(n: Array, v: Array, name: str = "v") -> Array:
    """``Σ p P n P`` over the spectral projectors ``P`` of ``v``.

    Equal eigenvalues share one projector, so ``fuzz(n, I) = n``.
    """
    n, spectrum = factorisable(n), _factorised(v, name)
    values, vectors, library = spectrum.values, spectrum.vectors, spectrum.library
    previous = library.concatenate([values[..., :1], values[..., :-1]], -1)
    spaces = (values - previous > epsilon(values) ** (2 / 3) * spectrum.scale).cumsum(-1)
    if spectrum.change is None and bool(
        ((spaces[..., 1:] > spaces[..., :-1]) | (values[..., 1:] == 0)).all()
    ):
        weights = values * library.einsum(
            "...ij,...ij->...j", vectors.conj(), n @ vectors
        )  # Every projector has rank 1.
        return (vectors * weights[..., None, :]) @ adjoint(vectors)
    together = spaces[..., None, :] == spaces[..., :, None]
    if spectrum.change is not None:
        vectors = vectors + vectors @ spectrum.over(
            values[..., None, :] - values[..., :, None], ~together
        )
        values = values + spectrum.change.diagonal(0, -2, -1).real
    weights = library.where(together, (values[..., None, :] + values[..., :, None]) / 2, 0)
    return vectors @ (adjoint(vectors) @ n @ vectors * weights) @ adjoint(vectors)


def verb_only(n: Array, v: Array) -> Array:
    """``v``, for each ``n`` of the batch."""
    return v + zeros((*n.shape[:-2], 1, 1), v)


def fuzz_switched(n: Array, v: Array) -> Array:
    """Fuzz by the projectors of ``n``."""
    return fuzz(v, n, "n")


def phaser_switched(n: Array, v: Array) -> Array:
    """``√n v √n``."""
    return phaser(v, n, "n")


BASELINES: dict[str, Callable[[Array, Array], Array]] = {
    "verb-only": verb_only,
    "fuzz": fuzz,
    "fuzz-switched": fuzz_switched,
    "phaser": phaser,
    "phaser-switched": phaser_switched,
}
