"""Planning the product of plain factors, as a list of pairwise steps.

opt_einsum chooses the order. Each step is a broadcast product or a matrix product, so there is no
limit of 52 indices.
"""

from __future__ import annotations

import functools
import itertools
import math
import string
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from catgut._arrays import Array
from catgut.errors import LimitError
from catgut.network import steps
from catgut.network.paths import find_path, index_name
from catgut.network.semirings import Semiring
from catgut.network.steps import Layout, Shape, Step

Indices = tuple[int, ...]
"""Wires are numbered from 0, and batch axes are -1, -2, … from the right."""

MAX_AXES = 32
MAX_STEPS = 500_000


class Factor(NamedTuple):
    """An operand or the result of a step: its number among the plan's values, and its indices."""

    value: int
    indices: Indices
    name: str
    signs: tuple[int, ...] | None = None
    """An adding spider has no value, but a sign for each index: 1 going in, and -1 going out."""

    def __str__(self) -> str:
        return f"{self.name}[{' '.join(map(index_name, self.indices))}]"


class StepWriter:
    """Writes down the steps that multiply factors together, and keeps the sizes of the indices."""

    def __init__(self, operand_count: int, semiring: Semiring) -> None:
        self.operand_count, self.semiring = operand_count, semiring
        self.sizes: dict[int, int] = {}
        self.steps: list[Step] = []
        self._new_indices = itertools.count()

    def shape(self, indices: Iterable[int]) -> Shape:
        """The shape of an array on these indices."""
        return tuple([self.sizes[index] for index in indices])

    def size(self, indices: Iterable[int]) -> int:
        """The number of its entries."""
        return math.prod(self.shape(indices))

    def new_index(self, size: int) -> int:
        """An index that nothing lies on yet."""
        index = next(self._new_indices)
        self.sizes[index] = size
        return index

    def emit(
        self,
        run: Callable[..., Array],
        sources: Sequence[Factor],
        indices: Indices,
        cost: int = 0,
        scratch: int = 0,
        sign: str = " ",
    ) -> Factor:
        """Add a step, which prints its sources with ``sign`` between. With no cost it is a view."""
        if len(indices) > MAX_AXES:
            raise LimitError(
                f"the contraction needs an array with {len(indices)} axes; the limit is {MAX_AXES}"
            )
        if len(self.steps) >= MAX_STEPS:
            raise LimitError(f"the contraction needs more than {MAX_STEPS:,} steps")
        name = f"#{len(self.steps) + 1}" if cost else sources[0].name
        result = Factor(self.operand_count + len(self.steps), indices, name)
        self.steps.append(
            Step(
                run=run,
                sources=tuple([factor.value for factor in sources]),
                text=f"{result} = {sign.join(map(str, sources))}",
                cost=cost,
                size=self.size(indices) if cost else 0,
                scratch=scratch,
            )
        )
        return result

    def constant(self, make: Callable[[Array], Array], indices: Indices, name: str) -> Factor:
        """An array that ``make`` builds, given the first operand to show what kind is wanted."""
        return self.emit(make, [Factor(0, (), name)], indices, cost=self.size(indices))

    def count_twice(self, first_step: int) -> None:
        """Double the memory that is reckoned for the steps from this one on."""
        self.steps[first_step:] = [
            replace(step, size=2 * step.size, scratch=2 * step.scratch)
            for step in self.steps[first_step:]
        ]

    def add(self, first: Factor, second: Factor) -> Factor:
        """The sum of two factors on the same indices."""
        cost = max(self.size(first.indices), 1)
        return self.emit(self.semiring.plus, [first, second], first.indices, cost, sign=" + ")

    def product(self, factors: list[Factor], keep: set[int]) -> Factor:
        """Contract factors down to the indices to ``keep``, taking the easy steps first."""
        if not factors:
            return self.constant(functools.partial(steps.ones, self.semiring), (), "1")
        uses = Counter(index for factor in factors for index in set(factor.indices))

        def still_needed(indices: Iterable[int]) -> Indices:
            return tuple(i for i in dict.fromkeys(indices) if i in keep or uses[i] > 1)

        def combine(group: list[Factor]) -> Factor:
            result = group[0]
            for other in group[1:]:
                uses.subtract(set(result.indices) & set(other.indices))
                result = self.pair(result, other, set(still_needed(result.indices + other.indices)))
            return result

        for _ in range(2):  # The second pass gathers the scalars that the first leaves.
            on_same_indices: dict[frozenset[int], list[Factor]] = {}
            for factor in factors:
                reduced = self.reduce(factor, still_needed(factor.indices))
                on_same_indices.setdefault(frozenset(reduced.indices), []).append(reduced)
            factors = [combine(group) for group in on_same_indices.values()]
        for places in find_path([factor.indices for factor in factors], keep, self.sizes):
            factors.append(combine([factors.pop(place) for place in sorted(places, reverse=True)]))
        return factors[0]

    def reduce(self, factor: Factor, wanted: Indices) -> Factor:
        """Take the diagonal of repeated indices, and sum over those that are not wanted."""
        if wanted == factor.indices:
            return factor
        letters = dict(zip(dict.fromkeys(factor.indices), string.ascii_letters))
        given, kept = ("".join(map(letters.__getitem__, side)) for side in (factor.indices, wanted))
        run = functools.partial(self.semiring.reduce, f"{given}->{kept}")
        return self.emit(run, [factor], wanted, cost=max(self.size(letters), 1))

    def pair(self, first: Factor, second: Factor, keep: set[int]) -> Factor:
        """The product of two factors, summed over their indices that are not in ``keep``."""
        if self.size(first.indices) < self.size(second.indices):
            first, second = second, first  # The larger keeps its order in memory, if that can be.
        union = tuple(dict.fromkeys(first.indices + second.indices))
        summed = [index for index in union if index not in keep]
        cost = max(self.size(union), 1)
        if summed:
            return self._matrix_product(first, second, summed, cost)
        union = tuple(sorted(union, key=lambda index: min(index, 0)))  # Batch axes come first.
        layouts = self.broadcast(first.indices, union), self.broadcast(second.indices, union)
        run = functools.partial(steps.multiply, self.semiring.times, *layouts)
        return self.emit(run, [first, second], union, cost)

    def _matrix_product(
        self, first: Factor, second: Factor, summed: list[int], cost: int
    ) -> Factor:
        shared = [i for i in first.indices if i in second.indices and i not in summed]
        if next(index for index in first.indices if index not in shared) in summed:
            first, second = second, first  # Its summed indices lead, as a right factor's should.
        rows = [index for index in first.indices if index not in second.indices]
        columns = [index for index in second.indices if index not in first.indices]
        stack, inner = (self.size(shared),) if shared else (), self.size(summed)
        left = self._layout(first.indices, shared + rows + summed, (*stack, self.size(rows), inner))
        right = self._layout(
            second.indices, shared + summed + columns, (*stack, inner, self.size(columns))
        )
        result = (*shared, *rows, *columns)
        copied = [factor for factor, layout in ((first, left), (second, right)) if layout.order]
        run = functools.partial(steps.matmul, self.semiring.matmul, left, right, self.shape(result))
        scratch = sum(self.size(factor.indices) for factor in copied)
        return self.emit(run, [first, second], result, cost, scratch)

    def finish(self, result: Factor, output: Indices, loops: Iterable[int]) -> Factor:
        """A new array on ``output``, which may repeat an index or have one that nothing lies on."""
        final: list[int] = []
        for index in output:
            if index in final:  # A repeated index puts the result on a diagonal.
                size = self.sizes[index]
                twin = self.new_index(size)
                make = functools.partial(steps.identity, self.semiring, size)
                delta = self.constant(make, (index, twin), "δ")
                result = self.pair(result, delta, {*result.indices, index, twin})
                final.append(twin)
            else:
                final.append(index)
        loop_sizes = self.shape(loops)
        if loop_sizes or result.indices != tuple(final) or not self._is_latest_product(result):
            layout, shape = self.broadcast(result.indices, final), self.shape(final)
            run = functools.partial(steps.spread, self.semiring, layout, shape, loop_sizes)
            result = self.emit(run, [result], tuple(final), cost=max(self.size(final), 1))
        return result._replace(indices=output)

    def _is_latest_product(self, factor: Factor) -> bool:
        """Whether the last step made this from two arrays, so that it is no view of an operand."""
        is_latest = bool(self.steps) and factor.value == self.operand_count + len(self.steps) - 1
        return is_latest and len(self.steps[-1].sources) == 2

    def broadcast(self, indices: Indices, onto: Sequence[int]) -> Layout:
        """The layout that lines an array up with ``onto``, with an axis of 1 for what it lacks."""
        shape = tuple(self.sizes[index] if index in indices else 1 for index in onto)
        return self._layout(indices, [index for index in onto if index in indices], shape)

    def _layout(self, indices: Indices, order: Sequence[int], shape: Shape) -> Layout:
        axes = tuple([indices.index(index) for index in order])
        return Layout(
            order=None if list(axes) == sorted(axes) else axes,
            shape=None if shape == self.shape(order) else shape,
        )


def connected(factors: Sequence[Factor], shared: set[int]) -> list[list[Factor]]:
    """The factors, grouped by the indices that are not ``shared``."""
    owner: dict[int, int] = {}
    groups: dict[int, list[Factor]] = {}
    for number, factor in enumerate(factors):
        group = [factor]
        for other in sorted({owner[index] for index in factor.indices if index in owner}):
            group += groups.pop(other)
        groups[number] = group
        for member in group:
            owner.update((index, number) for index in member.indices if index not in shared)
    return list(groups.values())
