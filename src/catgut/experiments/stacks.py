"""Collecting phrases' matrices in one stack, which is kept small where it can be.

Nothing here knows about rules. It notices what the matrices are like.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

Parts = Callable[[], Iterator[np.ndarray]]
"""Computes some matrices, a few at a time, each time that it is called."""


def full_stack(parts: Iterable[np.ndarray], count: int) -> np.ndarray:
    """The parts, which have ``count`` matrices in all, end to end. None is held for long."""
    stack, start = np.empty(0), 0
    for part in parts:
        if start == 0:
            stack = np.empty((count, *part.shape[1:]), part.dtype)
        stack = stack.astype(np.result_type(stack, part), copy=False)
        stack[start : start + len(part)] = part
        start += len(part)
    return stack


def compact_stack(compute: Parts, count: int) -> np.ndarray:
    """The `full_stack`; or just its eigenvalues, if its matrices are diagonal in one basis.

    The seven measures do not depend on the basis, and need no factorisation of a diagonal.

    >>> compact_stack(lambda: iter([np.ones((1, 3, 3))]), count=1).tolist()
    [[3.0, 0.0, 0.0]]
    """
    parts = compute()
    first = next(parts)
    for eigenvalues in (_if_diagonal, _if_uniform):
        if eigenvalues(first) is not None:
            found = [eigenvalues(part) for part in itertools.chain([first], parts)]
            kept = [values for values in found if values is not None]
            return np.concatenate(kept) if len(kept) == len(found) else full_stack(compute(), count)
    return full_stack(itertools.chain([first], parts), count)


def _if_diagonal(matrices: np.ndarray) -> np.ndarray | None:
    if matrices[:, 0, 1:].any():  # One row is enough to rule out most stacks.
        return None
    diagonals = matrices.diagonal(axis1=1, axis2=2).copy()
    return diagonals if np.count_nonzero(matrices != 0) == np.count_nonzero(diagonals) else None


def _if_uniform(matrices: np.ndarray) -> np.ndarray | None:
    """A multiple of the all-ones matrix has its trace as its only eigenvalue above 0."""
    corners = matrices[:, :1, :1]
    if (matrices[:, :1] != corners).any() or (matrices != corners).any():
        return None
    eigenvalues = np.zeros(matrices.shape[:2], matrices.dtype)
    eigenvalues[:, 0] = matrices.trace(axis1=1, axis2=2)
    return eigenvalues
