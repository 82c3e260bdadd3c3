"""The steps that a plan is made of, and the plan that runs them on NumPy or PyTorch arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from catgut._arrays import Array, constant, namespace, permute

Shape = tuple[int, ...]
Layout = tuple[Shape | None, Shape | None]
"""A permutation and then a shape to give an array. Either may be left out."""


def arrange(array: Array, layout: Layout) -> Array:
    order, shape = layout
    if order is not None:
        array = permute(array, order)
    return array if shape is None else array.reshape(shape)


def multiply(left: Layout, right: Layout, a: Array, b: Array) -> Array:
    return arrange(a, left) * arrange(b, right)


def matmul(left: Layout, right: Layout, shape: Shape, a: Array, b: Array) -> Array:
    return (arrange(a, left) @ arrange(b, right)).reshape(shape)


def reduce(equation: str, array: Array) -> Array:
    """Diagonals and sums within one array."""
    return namespace(array).einsum(equation, array)


def conjugate(array: Array) -> Array:
    return array.conj()


def add(a: Array, b: Array) -> Array:
    return a + b


def fill(make: Callable[[], Any], like: Array) -> Array:
    return constant(make(), like)


def spread(layout: Layout, shape: Shape, factor: float, array: Array) -> Array:
    """A new array of the result's full shape."""
    array = namespace(array).broadcast_to(arrange(array, layout), shape)
    return (
        np.multiply(array, factor, order="C") if isinstance(array, np.ndarray) else array * factor
    )


@dataclass(frozen=True)
class Step:
    """Applies ``run`` to earlier values. ``size`` and ``scratch`` count the entries that it allocates."""

    run: Callable[..., Array]
    sources: tuple[int, ...]
    text: str
    cost: int = 0
    size: int = 0
    scratch: int = 0


@dataclass(frozen=True, repr=False)
class Plan:
    """A contraction for arrays of fixed shapes. Printing it shows its steps, its cost and its peak memory."""

    operands: int
    steps: tuple[Step, ...]
    shape: Shape
    itemsize: int = 8

    @cached_property
    def _schedule(self) -> list[tuple[Step, list[int]]]:
        """Each step, with the values that nothing needs after it."""
        last = {source: index for index, step in enumerate(self.steps) for source in step.sources}
        return [
            (
                step,
                [
                    source
                    for source in set(step.sources)
                    if last[source] == index and source >= self.operands
                ],
            )
            for index, step in enumerate(self.steps)
        ]

    @property
    def cost(self) -> int:
        """The number of multiplications and additions, with a fused pair counted once."""
        return sum(step.cost for step in self.steps)

    @cached_property
    def peak_bytes(self) -> int:
        """The most memory that the contraction holds at once, the result included and the operands not."""
        live = peak = 0
        for step, dead in self._schedule:
            live += step.size
            peak = max(peak, live + step.scratch)
            live -= sum(self.steps[source - self.operands].size for source in dead)
        return peak * self.itemsize

    def _run(self, operands: Sequence[Array]) -> Array:
        values = list(operands)
        for step, dead in self._schedule:
            values.append(step.run(*[values[source] for source in step.sources]))
            for source in dead:
                values[source] = None
        return values[-1]

    def __repr__(self) -> str:
        rows = [
            (step.text, f"{step.cost:,}", show_bytes(step.size * self.itemsize))
            for step in self.steps
            if step.cost
        ]
        rows.insert(0, ("step", "operations", "result"))
        width = max(len(row[0]) for row in rows)
        total = f"cost {self.cost:,} operations, peak memory {show_bytes(self.peak_bytes)}, shape {self.shape}"
        return "\n".join(
            [*(f"{text:<{width}}  {cost:>14}  {size:>10}" for text, cost, size in rows), total]
        )


def show_bytes(count: int) -> str:
    """
    >>> show_bytes(3 * 2**29)
    '1.5 GiB'
    """
    if count >= 2**70:
        return f"about 10^{len(str(count)) - 1} bytes" if count < 10**300 else "over 10^300 bytes"
    power = max(count.bit_length() - 1, 0) // 10
    return (
        f"{count / 2 ** (10 * power):.4g} {('B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB')[power]}"
    )
