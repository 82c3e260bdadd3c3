"""Planning a product that has adding spiders among its factors.

An adding spider is an equation, ``Σ c x = 0`` modulo m, on the indices of its legs. It is never
built as an array. It leaves the product in one of three ways:

- **Convolution.** Where whole arrays hang from its legs, they are convolved by an FFT.
- **Substitution.** The equation is solved for one index, and each array on that index is read at
  the solution. This is exact and works in any semiring, but the arrays grow with each further leg.
- **Change of basis.** In the Fourier basis it is a copying spider, which is only a shared index.
"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from catgut._arrays import Array, constant, is_complex, is_tensor, namespace
from catgut.errors import LimitError
from catgut.network import steps
from catgut.network.products import Factor, Indices, StepWriter, connected
from catgut.network.semirings import Semiring
from catgut.network.steps import Layout, Shape, Step

Combination = dict[int, int]
"""A coefficient for each of some indices. As an equation, it says that their sum is 0."""


def product(writer: StepWriter, factors: Sequence[Factor], keep: set[int]) -> Factor:
    """Contract factors, some of which may be adding spiders, down to the indices to ``keep``."""
    if all(factor.signs is None for factor in factors):
        return writer.product(list(factors), keep)
    if not writer.semiring.is_real:
        return _Equations(writer, factors, keep).product(by_fourier=False)

    start = len(writer.steps)
    result = _Equations(writer, factors, keep).product(by_fourier=True)
    by_fourier = writer.steps[start:]
    given = [result, *(factor for factor in factors if factor.signs is None)]
    if _largest(by_fourier) <= 2 * max(writer.size(factor.indices) for factor in given):
        return result
    # The equations form a cycle. Substitution may then need fewer indices at once.
    del writer.steps[start:]
    try:
        substituted = _Equations(writer, factors, keep).product(by_fourier=False)
        if _largest(writer.steps[start:]) < _largest(by_fourier):
            return substituted
    except LimitError:  # It needs too many axes.
        pass
    writer.steps[start:] = by_fourier
    return result


def _largest(plan: Sequence[Step]) -> int:
    return max((step.size for step in plan), default=0)


class _Equations:
    def __init__(self, writer: StepWriter, factors: Sequence[Factor], keep: set[int]) -> None:
        self.writer, self.keep = writer, keep
        self.arrays = [factor for factor in factors if factor.signs is None]
        self.equations: list[Combination] = []
        self.unsummed: set[int] = set()
        """The spiders' indices, until they are solved for or summed over."""
        for spider in factors:
            if spider.signs is not None:
                self.unsummed.update(spider.indices)
                self.add_equation(list(zip(spider.indices, spider.signs)))

    def add_equation(self, terms: Sequence[tuple[int, int]]) -> None:
        totals: Counter[int] = Counter()
        for index, coefficient in terms:
            totals[index] += coefficient
        equation = {i: total for i, total in totals.items() if total % self.writer.sizes[i]}
        if equation:
            self.equations.append(equation)

    def product(self, by_fourier: bool) -> Factor:
        while self.equations:
            shortest = min(self.equations, key=len)
            if len(shortest) <= 2 or not by_fourier:
                self.substitute(shortest)
            elif not self.convolve():
                break
        in_use = {index for factor in self.arrays for index in factor.indices}
        for index in sorted(self.unsummed.difference(in_use, *self.equations)):
            self.arrays.append(self.indicator({index: 0}))
        if self.equations:
            return self.in_fourier_basis()
        return self.writer.product(self.arrays, self.keep)

    def can_solve_for(self, index: int, equation: Combination) -> bool:
        return index not in self.keep and math.gcd(equation[index], self.writer.sizes[index]) == 1

    def indicator(self, equation: Combination) -> Factor:
        indices = tuple(equation)
        shape, coefficients = self.writer.shape(indices), tuple(equation.values())
        make = functools.partial(_solutions, self.writer.semiring, shape, coefficients)
        return self.writer.constant(make, indices, "δ")

    def substitute(self, equation: Combination) -> None:
        """Solve for an index. If there is none to solve for, its solutions are the result."""
        self.equations.remove(equation)
        options = [index for index in equation if self.can_solve_for(index, equation)]
        if not options:
            self.arrays.append(self.indicator(equation))
            return

        def entries_on(index: int) -> int:
            return sum(self.writer.size(a.indices) for a in self.arrays if index in a.indices)

        solved = min(options, key=entries_on)
        inverse = pow(equation[solved], -1, self.writer.sizes[solved])
        solution = {index: -inverse * c for index, c in equation.items() if index != solved}
        self.unsummed.remove(solved)
        self.arrays = [self.read_at(array, {solved: solution}) for array in self.arrays]
        others, self.equations = self.equations, []
        for other in others:
            factor = other.pop(solved, 0)
            self.add_equation([*other.items(), *((i, factor * c) for i, c in solution.items())])

    def read_at(self, array: Factor, solutions: Mapping[int, Combination]) -> Factor:
        """The array with some of its indices replaced by combinations of others."""
        places = [solutions.get(index, {index: 1}) for index in array.indices]
        if all(list(place.values()) == [1] for place in places):  # Only the names change.
            return array._replace(indices=tuple(index for place in places for index in place))
        indices = tuple(dict.fromkeys(index for place in places for index in place))
        rows = [[place.get(index, 0) for index in indices] for place in places]
        run = functools.partial(_gather, self.writer.shape(indices), rows)
        return self.writer.emit(run, [array], indices, cost=max(self.writer.size(indices), 1))

    def convolve(self) -> bool:
        """Merge some groups of arrays that hang from the same spiders, if there are such."""
        batch = {index for array in self.arrays for index in array.indices if index < 0}
        hanging: dict[tuple[int, ...], list[tuple[list[Factor], Indices]]] = {}
        for group in connected(self.arrays, batch):
            if legs := self.legs_of(group):
                hanging.setdefault(tuple(legs), []).append((group, tuple(legs.values())))
        for numbers, groups in hanging.items():
            if len(groups) > 1:
                equations = [self.equations[number] for number in numbers]
                self.merge(equations, groups[: min(map(len, equations)) - 1])
                return True
        return False

    def legs_of(self, group: Sequence[Factor]) -> dict[int, int]:
        """The one leg of each equation that a group touches, or nothing if it is tied to more."""
        indices = {index for array in group for index in array.indices}
        legs: dict[int, int] = {}
        for number, equation in enumerate(self.equations):
            for index in indices.intersection(equation):
                is_taken = number in legs or index in legs.values()
                if is_taken or not self.can_solve_for(index, equation):
                    return {}
                legs[number] = index
        return legs

    def merge(
        self, equations: Sequence[Combination], groups: Sequence[tuple[list[Factor], Indices]]
    ) -> None:
        """In each equation, one new index takes the place of the groups' legs: their sum."""
        writer = self.writer
        sums = tuple(writer.new_index(writer.sizes[leg]) for leg in groups[0][1])
        # The sign makes the new index equal to the last leg, if only one is left.
        all_legs = {leg for _, legs in groups for leg in legs}
        signs = [
            next(-1 if c > 0 else 1 for index, c in equation.items() if index not in all_legs)
            for equation in equations
        ]
        parts = []
        for group, legs in groups:
            self.arrays = [array for array in self.arrays if array not in group]
            self.unsummed.difference_update(index for array in group for index in array.indices)
            solutions = {
                leg: {total: pow(sign * equation.pop(leg), -1, writer.sizes[leg])}
                for leg, total, sign, equation in zip(legs, sums, signs, equations)
            }
            parts.append(self.read_at(writer.product(group, self.keep.union(legs)), solutions))
        for equation, total, sign in zip(equations, sums, signs):
            equation[total] = sign
        self.unsummed.update(sums)

        others = {index for part in parts for index in part.indices}.difference(sums)
        indices = (*sorted(others), *sums)
        layouts = [writer.broadcast(part.indices, indices) for part in parts]
        size = writer.size(indices)
        cost = max(size * (len(parts) + 1) * writer.size(sums).bit_length(), 1)
        run = functools.partial(_convolve, layouts, writer.shape(sums))
        self.arrays.append(writer.emit(run, parts, indices, cost, 3 * size, sign=" ⊛ "))

    def in_fourier_basis(self) -> Factor:
        """``[Σ c x = 0] = Σ_f Π ω^(f c x) / m``: a new index f, and a matrix on each leg."""
        writer, first_step = self.writer, len(self.writer.steps)
        factors = [
            writer.emit(_as_complex, [array], array.indices, max(writer.size(array.indices), 1))
            for array in self.arrays
        ]
        for equation in self.equations:
            m = writer.sizes[next(iter(equation))]
            frequency, divisor = writer.new_index(m), m
            for index, coefficient in equation.items():
                make = functools.partial(_fourier, m, coefficient, divisor)
                factors.append(writer.constant(make, (frequency, index), "F"))
                divisor = 1
        result = writer.product(factors, self.keep)
        writer.count_twice(first_step)  # A complex number takes the room of two real ones.
        cost = max(writer.size(result.indices), 1)
        return writer.emit(_in_kind, [result, Factor(0, (), "1")], result.indices, cost)


def _combined(coefficients: Sequence[int], shape: Shape) -> np.ndarray:
    """A combination of the indices of an array of this shape, with an axis of 1 for each 0."""
    grids = np.indices(shape, sparse=True)
    return np.asarray(sum(c * grid for c, grid in zip(coefficients, grids) if c))


def _solutions(semiring: Semiring, shape: Shape, coefficients: Sequence[int], like: Array) -> Array:
    mask = _combined(coefficients, shape) % shape[0] == 0
    return semiring.indicator(np.broadcast_to(mask, shape), like)


def _gather(shape: Shape, rows: Sequence[Sequence[int]], array: Array) -> Array:
    """Each axis of the array is read at the combination of the new indices that its row gives."""
    places = [_combined(row, shape) % max(size, 1) for row, size in zip(rows, array.shape)]
    # With an axis more, a lone entry stays an array.
    return array[tuple(np.asarray(place)[None] for place in places)].reshape(shape)


def _convolve(layouts: Sequence[Layout], sizes: Shape, *arrays: Array) -> Array:
    """Circular convolution over the last axes, which have these sizes."""
    arrays = tuple(map(steps.arrange, layouts, arrays))
    if any(0 in array.shape for array in arrays):  # No FFT takes an empty batch.
        return math.prod(arrays)
    fft = namespace(arrays[0]).fft
    forward, backward = (fft.fftn, fft.ifftn) if is_complex(arrays[0]) else (fft.rfftn, fft.irfftn)
    axes = tuple(range(-len(sizes), 0))
    spectrum = forward(arrays[0], sizes, axes)
    for array in arrays[1:]:
        spectrum = spectrum * forward(array, sizes, axes)
    value = backward(spectrum, sizes, axes)
    # NumPy 1 transforms in double precision.
    return value if is_tensor(value) else value.astype(arrays[0].dtype, copy=False)


@functools.lru_cache(maxsize=8)
def _fourier_matrix(m: int, coefficient: int, divisor: int) -> np.ndarray:
    turns = coefficient * np.outer(np.arange(m), np.arange(m)) % m
    return np.exp(2j * np.pi * turns / m) / divisor


def _fourier(m: int, coefficient: int, divisor: int, like: Array) -> Array:
    return constant(_fourier_matrix(m, coefficient, divisor), like)


def _as_complex(array: Array) -> Array:
    return array if is_complex(array) else array + 0j


def _in_kind(array: Array, like: Array) -> Array:
    """A new array, which is real if the operands are."""
    return array + 0 if is_complex(like) else array.real + 0
