"""Crisp and graded hyponymy between psd matrices (Compr, section 2).

Matrices are the last two axes, and leading axes are a batch. They may be real or complex, NumPy or PyTorch.
With ``λ`` the eigenvalues of ``B − A``, every measure is a function of ``λ`` and the Frobenius norms.
"""

from __future__ import annotations

from dataclasses import dataclass

from catgut._arrays import (
    Array,
    detach,
    epsilon,
    factorisable,
    is_complex,
    is_tensor,
    namespace,
    or_one,
    require_psd,
    square,
)


def is_hyponym(a: Array, b: Array, *, check: bool = True) -> Array:
    """The Löwner order ``A ≤ B``: whether ``B − A`` is psd, up to rounding relative to the larger matrix.

    >>> is_hyponym([[1, 0], [0, 0]], [[1, 0], [0, 1]]), is_hyponym([[1, 0], [0, 1]], [[1, 0], [0, 0]])
    (True, False)
    """
    answer = spectrum(a, b, check=check).is_hyponym()
    return answer if is_tensor(answer) or answer.ndim else bool(answer)


def k_E(a: Array, b: Array, *, check: bool = True) -> Array:
    """``1 − ‖min(λ, 0)‖ / ‖A‖``, from 0 to 1. It is 1 where ``A ≤ B``, and so for ``A = 0``.

    Input that is not psd is refused, unless ``check`` is false.

    >>> float(k_E([[3, 0], [0, 4]], [[0, 0], [0, 4]]))
    0.4
    """
    return spectrum(a, b, check=check).k_E()


def k_BA(a: Array, b: Array, *, check: bool = True) -> Array:
    """``Σλ / Σ|λ|``, from -1 to 1. It is 1 where ``A = B``, and otherwise ``k_BA(B, A) = −k_BA(A, B)``.

    Input that is not psd is refused, unless ``check`` is false.

    >>> round(float(k_BA([[1, 0], [0, 0]], [[0, 0], [0, 3]])), 9)
    0.5
    """
    return spectrum(a, b, check=check).k_BA()


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues of ``B − A`` and the two norms, in any common unit: all that the measures need.

    One spectrum serves every measure, and with `reversed` both directions.
    """

    eigenvalues: Array
    norm_a: Array
    norm_b: Array

    def reversed(self) -> Spectrum:
        """The spectrum of ``(B, A)``."""
        return Spectrum(-self.eigenvalues, self.norm_b, self.norm_a)

    def is_hyponym(self) -> Array:
        return (self.eigenvalues >= -self._slack()).all(-1)

    def k_E(self) -> Array:
        error = _norm(self._significant().clip(max=0))
        return (1 - error / or_one(self.norm_a)).clip(min=0)

    def k_BA(self) -> Array:
        values, xp = self._significant(), namespace(self.eigenvalues)
        total = abs(values).sum(-1)
        return xp.where(total > 0, values.sum(-1) / or_one(total), xp.ones_like(total))[()]

    def _scale(self) -> Array:
        return detach(namespace(self.eigenvalues).maximum(self.norm_a, self.norm_b))[..., None]

    def _slack(self) -> Array:
        """How far apart two computations of one matrix may be: 2e-12 of its norm in double precision."""
        return epsilon(self.eigenvalues) ** 0.75 * self._scale()

    def _significant(self) -> Array:
        """The eigenvalues, with zero for those that are rounding error, and for all where ``A = B``."""
        size = abs(detach(self.eigenvalues))
        differ = (size > self._slack()).any(-1)[..., None]
        return self.eigenvalues * (differ & (size > 4 * epsilon(size) * self._scale()))


def spectrum(a: Array, b: Array, *, check: bool = True) -> Spectrum:
    """The `Spectrum` of a pair, in units of its largest entry, so that no square underflows or overflows."""
    a, b = square([a, b], ["A", "B"])
    xp, a, b = namespace(a), factorisable(a), factorisable(b)
    if check:
        require_psd(a, "A")
        require_psd(b, "B")
    unit = _unit(xp.maximum(abs(_flat(a)), abs(_flat(b))))[..., None, None]
    a, b = a / unit, b / unit
    return Spectrum(xp.linalg.eigvalsh(b - a), _norm(_flat(a)), _norm(_flat(b)))


def _flat(matrices: Array) -> Array:
    return matrices.reshape(*matrices.shape[:-2], matrices.shape[-1] ** 2)


def _real(array: Array) -> Array:
    return array.real if is_complex(array) else array


def _unit(sizes: Array) -> Array:
    return or_one(namespace(sizes).amax(detach(sizes), -1))


def _norm(vectors: Array) -> Array:
    """The Euclidean norm of the last axis, safe from underflow, and with gradient 0 at 0."""
    unit = _unit(abs(vectors))
    scaled = vectors / unit[..., None]
    squares = _real(scaled * scaled.conj()).sum(-1)
    return or_one(squares) ** 0.5 * (squares > 0) * unit
