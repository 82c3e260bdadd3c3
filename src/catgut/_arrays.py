"""The little that differs between NumPy and PyTorch, so that one code path serves both.

Everything else is written with the functions and methods that the two libraries spell alike.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from catgut.errors import CatgutError, NotPositiveError, ShapeError

Array = Any
"""A ``numpy.ndarray`` or a ``torch.Tensor``."""

_READY = {np.dtype(kind) for kind in (np.float32, np.float64, np.complex64, np.complex128)}
_OTHER = np.dtype(object)


def is_tensor(array: object) -> bool:
    """Whether this is a PyTorch tensor. PyTorch is never imported for the answer."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def namespace(array: Array) -> ModuleType:
    """The module, ``numpy`` or ``torch``, that works on this array."""
    return sys.modules["torch"] if is_tensor(array) else np


def inexact(value: Any, name: str) -> Array:
    """``value`` as a real or complex array. Integers become 64-bit floats, which cannot overflow silently."""
    if is_tensor(value):
        return value if value.is_floating_point() or value.is_complex() else value.double()
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ShapeError(f"{name} is ragged: its rows differ in length") from error
    if array.dtype.kind not in "fciub":
        raise ShapeError(f"{name} must hold numbers, not {array.dtype.name}")
    return array if array.dtype.kind in "fc" else array.astype(float)


def unify(values: Sequence[Any], names: Sequence[str]) -> list[Array]:
    """The values as arrays of one library, one device and one real or complex dtype."""
    dtypes = {value.dtype if type(value) is np.ndarray else _OTHER for value in values}
    if len(dtypes) < 2 and dtypes <= _READY:
        return list(values)
    arrays = [inexact(value, name) for value, name in zip(values, names)]
    tensors = [array for array in arrays if is_tensor(array)]
    if tensors:
        torch = sys.modules["torch"]
        dtype = functools.reduce(torch.promote_types, (tensor.dtype for tensor in tensors))
        if any(map(is_complex, arrays)):
            dtype = torch.promote_types(dtype, torch.complex64)
        return [
            array.to(dtype)
            if is_tensor(array)
            else torch.tensor(array, dtype=dtype, device=tensors[0].device)
            for array in arrays
        ]
    dtype = np.result_type(*{array.dtype for array in arrays})
    return [array.astype(dtype, copy=False) for array in arrays]


def is_complex(array: Array) -> bool:
    return bool(array.is_complex() if is_tensor(array) else array.dtype.kind == "c")


def constant(values: Any, like: Array) -> Array:
    """Plain numbers in the library, on the device and at the precision of ``like``."""
    values = np.asarray(values)
    if is_tensor(like):
        torch = sys.modules["torch"]
        dtype = (
            torch.promote_types(like.dtype, torch.complex64) if is_complex(values) else like.dtype
        )
        return torch.tensor(values, dtype=dtype, device=like.device)
    return values.astype(
        np.result_type(like.dtype, np.complex64) if is_complex(values) else like.dtype, copy=False
    )


def zeros(shape: Sequence[int], like: Array) -> Array:
    return like.new_zeros(tuple(shape)) if is_tensor(like) else np.zeros(shape, like.dtype)


def permute(array: Array, axes: Sequence[int]) -> Array:
    return array.permute(tuple(axes)) if is_tensor(array) else array.transpose(axes)


def detach(array: Array) -> Array:
    """The same numbers, outside any gradient."""
    return array.detach() if is_tensor(array) else array


def to_numpy(array: Array) -> np.ndarray:
    return array.detach().cpu().resolve_conj().numpy() if is_tensor(array) else np.asarray(array)


def adjoint(matrices: Array) -> Array:
    """The conjugate transpose of the last two axes."""
    return matrices.conj().swapaxes(-1, -2)


def or_one(sizes: Array) -> Array:
    """A safe divisor, whose gradient is finite too."""
    return sizes + (sizes == 0)


def epsilon(array: Array) -> float:
    return float(namespace(array).finfo(array.dtype).eps)


def factorisable(array: Array) -> Array:
    """In single or double precision, since neither library factorises in any other."""
    if is_tensor(array):
        return array.float() if epsilon(array) > 1e-4 else array
    if array.dtype in _READY:
        return array
    return array.astype(
        np.float32 if array.dtype == np.float16 else complex if is_complex(array) else float
    )


def square(values: Sequence[Any], names: Sequence[str]) -> list[Array]:
    """Unify batches of square matrices of one size, whose leading axes broadcast."""
    arrays = unify(values, names)
    for array, name in zip(arrays, names):
        if array.ndim < 2 or array.shape[-1] != array.shape[-2] or not array.shape[-1]:
            raise ShapeError(
                f"{name} has shape {tuple(array.shape)}, but must end in a square matrix"
            )
        if array.shape[-1] != arrays[0].shape[-1]:
            raise ShapeError(
                f"{name} has size {array.shape[-1]}, but {names[0]} has {arrays[0].shape[-1]}"
            )
    batches = {tuple(array.shape[:-2]) for array in arrays}
    if len(batches) > 1:
        try:
            np.broadcast_shapes(*batches)
        except ValueError as error:
            raise ShapeError(
                f"the batch shapes of {', '.join(names)} differ: {sorted(batches)}"
            ) from error
    return arrays


def require_finite(array: Array, name: str) -> None:
    if not bool(namespace(array).isfinite(array).all()):
        raise CatgutError(f"{name} holds NaN or infinity")


def tolerance(matrices: Array) -> float:
    """How far rounding may take a psd matrix from being psd, relative to its largest entry."""
    return min(max(epsilon(matrices) ** 0.5, 8 * matrices.shape[-1] * epsilon(matrices)), 0.05)


def require_psd(matrices: Array, name: str) -> None:
    """Refuse a batch of matrices unless each is Hermitian and psd, within `tolerance`."""
    matrices = detach(matrices)
    if 0 in matrices.shape:
        return
    xp, slack = namespace(matrices), tolerance(matrices)
    matrices = factorisable(matrices)
    scale = xp.amax(abs(matrices), (-2, -1))[..., None, None]
    require_finite(scale, name)
    scaled = matrices / or_one(scale)
    lopsided = scaled - adjoint(scaled)
    if float((abs(lopsided) if is_complex(scaled) else lopsided).max()) > slack:
        raise NotPositiveError(
            f"{name} is not positive semidefinite: it is not Hermitian (symmetric, if real)"
        )
    scaled += constant(slack * np.eye(scaled.shape[-1]), scaled)
    try:
        xp.linalg.cholesky(scaled)
    except xp.linalg.LinAlgError:
        lowest = float(xp.linalg.eigvalsh(matrices).min())
        raise NotPositiveError(
            f"{name} is not positive semidefinite: it has the eigenvalue {lowest:.3g}"
        ) from None
