"""Calling the Python functions that users give as meanings."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Sequence

import numpy as np

from catgut._arrays import Array, is_tensor, map_batch
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.terms import Value

Meaning = Value
"""What a word or a box is given: an array, a `Channel` or a function."""


def is_function(meaning: Meaning) -> bool:
    """Whether a meaning is to be called. A `Channel` or a symbol is not, though it can be."""
    if isinstance(meaning, np.ndarray) or not callable(meaning):
        return False
    return isinstance(meaning, type) or not any(
        hasattr(meaning, sign) for sign in ("choi", "shape", "free_symbols")
    )


def tensors_in(meaning: Meaning) -> list[Array]:
    """The PyTorch tensors that a meaning is, or that it has as a module's parameters."""
    if is_tensor(meaning):
        return [meaning]
    torch = sys.modules.get("torch")
    is_module = torch is not None and isinstance(meaning, torch.nn.Module)
    return list(meaning.parameters()) if is_module else []


def takes(function: Callable[..., Value], count: int) -> bool:
    """Whether a function can be called on so many arguments, as far as its signature shows."""
    if isinstance(function, np.ufunc):  # It would take one more as the place for its result.
        return function.nin == count
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature.
        return True
    return True


def uncurried(function: Callable[..., Value], count: int, name: str) -> Callable[..., Value]:
    """A function of ``count`` arguments, from one that takes them together or one at a time."""
    if takes(function, count):
        return function
    arguments = "1 argument" if count == 1 else f"{count} arguments"
    misfit = CatgutError(f"{name} has {arguments} here, and its function does not take so many")
    if not takes(function, 1):
        raise misfit

    def apply(partial: Value, argument: Value) -> Value:
        if not callable(partial):
            raise misfit
        return partial(argument)

    return lambda *values: functools.reduce(apply, values, function)


def call_on_arrays(
    function: Callable[..., Value], arrays: Sequence[Array], rank: int, outputs: int, name: str
) -> Array:
    """Call a function on each value of a batch. Each wire, in or out, has ``rank`` axes."""
    function = uncurried(function, len(arrays), name)

    def one_array(*arguments: Array) -> Value:
        value = function(*arguments)
        if outputs > 1 and isinstance(value, tuple):  # It could pass for the rows of one array.
            raise ShapeError(
                f"the function for {name} gave a tuple, where one array on all its {outputs} "
                "outputs is needed: for separate values, give their outer product"
            )
        return value

    result = map_batch(one_array, arrays, rank, name)
    batch_axes = max(array.ndim for array in arrays) - rank
    if result.ndim - batch_axes != rank * outputs:
        raise ShapeError(
            f"the function for {name} gave the shape {tuple(result.shape[batch_axes:])}, where an "
            f"array of rank {rank * outputs} is needed"
        )
    return result
