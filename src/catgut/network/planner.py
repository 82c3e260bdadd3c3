"""From a network and the shapes of its arrays to a list of pairwise steps.

opt_einsum chooses the order. Each step is a broadcast product or a matrix product, so there is no limit of 52 indices.
"""

from __future__ import annotations

import functools
import itertools
import math
import string
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from catgut.errors import LimitError
from catgut.network import steps
from catgut.network.graph import Network, Node
from catgut.network.paths import find_path, index_name
from catgut.network.steps import Layout, Plan, Shape, Step

Indices = tuple[int, ...]
"""Wires are numbered from 0, and batch axes are -1, -2, … from the right."""

MAX_AXES = 32
_SMALL = 4096  # Entries. No sum is multiplied out to avoid an array of this size.
_MAX_BRANCHES = 256


class _Factor(NamedTuple):
    value: int
    indices: Indices
    name: str


class _Sum(NamedTuple):
    node: Node
    indices: Indices


def make_plan(
    network: Network,
    keys: Sequence[Hashable],
    batches: Sequence[Shape],
    dims: Mapping[str, int],
    itemsize: int,
) -> Plan:
    """The plan for operands with these leading axes. It needs one operand at least, for the kind of array to make."""
    batch = tuple(np.broadcast_shapes(*batches))
    planner = _Planner(dict(zip(keys, enumerate(batches))), dims)
    planner.sizes.update((axis - len(batch), size) for axis, size in enumerate(batch))
    names = planner.name_wires(network, {})
    output = tuple(range(-len(batch), 0)) + tuple(names[wire] for wire in network.boundary)
    planner.contract(*planner.load(network, names), output, set(names))
    return Plan(len(batches), tuple(planner.steps), planner.shape(output), itemsize)


class _Planner:
    def __init__(
        self, operands: Mapping[Hashable, tuple[int, Shape]], dims: Mapping[str, int]
    ) -> None:
        self.operands, self.dims = operands, dims
        self.sizes: dict[int, int] = {}
        self.steps: list[Step] = []
        self.count = itertools.count()
        self.branches = 1  # How often the sums multiplied out so far repeat what is being planned.

    def shape(self, indices: Iterable[int]) -> Shape:
        return tuple(self.sizes[index] for index in indices)

    def size(self, indices: Iterable[int]) -> int:
        return math.prod(self.shape(indices))

    def new_index(self, size: int) -> int:
        self.sizes[index := next(self.count)] = size
        return index

    def name_wires(self, network: Network, known: Mapping[int, int]) -> list[int]:
        return [
            known[wire] if wire in known else self.new_index(self.dims[min(atoms)])
            for wire, atoms in enumerate(network.atoms)
        ]

    def emit(
        self,
        run: Callable[..., Any],
        sources: Sequence[_Factor],
        indices: Indices,
        cost: int = 0,
        scratch: int = 0,
    ) -> _Factor:
        """Add a step. One with no cost is a view."""
        if len(indices) > MAX_AXES:
            raise LimitError(
                f"the contraction needs an array with {len(indices)} axes; the limit is {MAX_AXES}"
            )
        value = len(self.operands) + len(self.steps)
        name = f"#{len(self.steps) + 1}" if cost or not sources else sources[0].name
        shown = [
            f"{f.name}[{' '.join(map(index_name, f.indices))}]"
            for f in (_Factor(0, indices, name), *sources)
        ]
        text = f"{shown[0]} = {(' + ' if run is steps.add else ' ').join(shown[1:])}"
        size = self.size(indices) if cost else 0
        self.steps.append(
            Step(run, tuple(factor.value for factor in sources), text, cost, size, scratch)
        )
        return _Factor(value, indices, name)

    def fill(self, make: Callable[[], Any], indices: Indices, name: str) -> _Factor:
        run = functools.partial(steps.fill, make)
        return self.emit(run, [_Factor(0, (), name)], indices, cost=self.size(indices))

    def batch_indices(self, node: Node) -> Indices:
        """The batch axes along which a node varies."""
        boxes = (
            [node] if node.terms is None else [box for term in node.terms for box in term.boxes()]
        )
        batches = [self.operands[box.key][1] for box in boxes]
        return tuple(
            sorted({axis - len(b) for b in batches for axis, size in enumerate(b) if size != 1})
        )

    def load(self, network: Network, names: Sequence[int]) -> tuple[list[_Factor], list[_Sum]]:
        factors, sums = [], []
        for node in network.nodes:
            indices = self.batch_indices(node) + tuple(names[wire] for wire in node.wires)
            if node.terms is not None:
                sums.append(_Sum(node, indices))
                continue
            value, batch = self.operands[node.key]
            factor = _Factor(value, indices, node.name)
            if 1 in batch:
                factor = self.emit(
                    functools.partial(steps.arrange, layout=(None, self.shape(indices))),
                    [factor],
                    indices,
                )
            if node.conjugate:
                factor = self.emit(steps.conjugate, [factor], indices, cost=self.size(indices))
            factors.append(factor)
        return factors, sums

    def contract(
        self, factors: list[_Factor], sums: list[_Sum], output: Indices, scope: set[int]
    ) -> _Factor:
        """A new array on ``output``. Any other index of ``scope`` is summed, even if nothing lies on it."""
        loops = scope.difference(
            output, *(f.indices for f in factors), *(item.indices for item in sums)
        )
        while sums:
            factors, sums = self.absorb_a_sum(factors, sums, output)
        result = self.product(factors or [self.fill(lambda: 1.0, (), "1")], set(output))
        final: list[int] = []
        for index in output:
            if index in final:  # A repeated output index puts the result on a diagonal.
                twin = self.new_index(self.sizes[index])
                eye = self.fill(functools.partial(np.eye, self.sizes[index]), (index, twin), "δ")
                result, index = self.pair(result, eye, {*result.indices, index, twin}), twin
            final.append(index)
        loop_factor = math.prod(map(float, self.shape(loops)))
        is_last = bool(self.steps) and result.value == len(self.operands) + len(self.steps) - 1
        is_new = (
            is_last and len(self.steps[-1].sources) == 2
        )  # A product is never a view of an operand.
        if not (is_new and loop_factor == 1 and result.indices == tuple(final)):
            run = functools.partial(
                steps.spread, self.broadcast(result.indices, final), self.shape(final), loop_factor
            )
            result = self.emit(run, [result], tuple(final), cost=max(self.size(final), 1))
        return result._replace(indices=output)

    def product(self, factors: list[_Factor], keep: set[int]) -> _Factor:
        """Contract plain factors, in an order that opt_einsum finds once the easy steps are done."""
        uses = Counter(index for factor in factors for index in set(factor.indices))

        def combine(group: list[_Factor]) -> _Factor:
            result = group[0]
            for other in group[1:]:
                uses.subtract(set(result.indices) & set(other.indices))
                wanted = {
                    index
                    for index in result.indices + other.indices
                    if index in keep or uses[index] > 1
                }
                result = self.pair(result, other, wanted)
            return result

        for _ in range(2):  # The second pass gathers the scalars that the first leaves.
            alike: dict[frozenset[int], list[_Factor]] = {}
            for factor in factors:
                wanted = tuple(
                    index
                    for index in dict.fromkeys(factor.indices)
                    if index in keep or uses[index] > 1
                )
                alike.setdefault(frozenset(wanted), []).append(self.reduce(factor, wanted))
            factors = [combine(group) for group in alike.values()]
        for places in find_path([factor.indices for factor in factors], keep, self.sizes):
            factors.append(combine([factors.pop(place) for place in sorted(places, reverse=True)]))
        return factors[0]

    def reduce(self, factor: _Factor, wanted: Indices) -> _Factor:
        if wanted == factor.indices:
            return factor
        letters = dict(zip(dict.fromkeys(factor.indices), string.ascii_letters))
        equation = "->".join(
            "".join(letters[index] for index in side) for side in (factor.indices, wanted)
        )
        return self.emit(
            functools.partial(steps.reduce, equation),
            [factor],
            wanted,
            cost=max(self.size(letters), 1),
        )

    def layout(self, indices: Indices, order: Sequence[int], shape: Shape) -> Layout:
        axes = tuple(indices.index(index) for index in order)
        return None if list(axes) == sorted(axes) else axes, None if shape == self.shape(
            order
        ) else shape

    def broadcast(self, indices: Indices, onto: Sequence[int]) -> Layout:
        shape = tuple(self.sizes[index] if index in indices else 1 for index in onto)
        return self.layout(indices, [index for index in onto if index in indices], shape)

    def pair(self, a: _Factor, b: _Factor, keep: set[int]) -> _Factor:
        if self.size(a.indices) < self.size(b.indices):
            a, b = b, a  # The larger array keeps its order in memory, if that can be.
        union = a.indices + tuple(index for index in b.indices if index not in a.indices)
        summed, cost = [index for index in union if index not in keep], max(self.size(union), 1)
        if not summed:
            union = tuple(sorted(union, key=lambda index: min(index, 0)))
            run = functools.partial(
                steps.multiply, self.broadcast(a.indices, union), self.broadcast(b.indices, union)
            )
            return self.emit(run, [a, b], union, cost)
        shared = [index for index in a.indices if index in b.indices and index in keep]
        if [index for index in a.indices if index not in shared][0] in summed:
            a, b = b, a
        rows = [index for index in a.indices if index not in b.indices]
        columns = [index for index in b.indices if index not in a.indices]
        outer, inner = self.size(shared), self.size(summed)
        stack = (outer,) if shared else ()
        left = self.layout(a.indices, shared + rows + summed, (*stack, self.size(rows), inner))
        right = self.layout(
            b.indices, shared + summed + columns, (*stack, inner, self.size(columns))
        )
        result = (*shared, *rows, *columns)
        copies = sum(
            self.size(factor.indices) for factor, layout in ((a, left), (b, right)) if layout[0]
        )
        return self.emit(
            functools.partial(steps.matmul, left, right, self.shape(result)),
            [a, b],
            result,
            cost,
            copies,
        )

    def absorb_a_sum(
        self, factors: list[_Factor], sums: list[_Sum], output: Indices
    ) -> tuple[list[_Factor], list[_Sum]]:
        """Evaluate the sum that, with the factors that hang from it alone, gives the smallest array.

        So a chain or a tree of sums costs time linear in its length. Only where sums form a loop, and even the
        smallest such array would be large, is one of them multiplied out over all the rest.
        """
        shared = set(output).union(*(item.indices for item in sums))
        groups = _connected(factors, shared)
        edges = [
            {index for factor in group for index in factor.indices if index in shared}
            for group in groups
        ]
        uses = Counter(
            index
            for indices in (output, *edges, *(item.indices for item in sums))
            for index in set(indices)
        )
        touching: dict[int, set[int]] = {}
        for number, edge in enumerate(edges):
            for index in edge:
                touching.setdefault(index, set()).add(number)

        def option(item: _Sum) -> tuple[Indices, list[int]]:
            own = {index for index in item.indices if index >= 0}
            near = sorted(set().union(*(touching.get(index, ()) for index in own)))
            inside = [
                number
                for number in near
                if all(index < 0 or index in own for index in edges[number])
            ]
            local = Counter(
                [*set(item.indices), *(index for number in inside for index in edges[number])]
            )
            return tuple(
                sorted(index for index in local if index < 0 or uses[index] > local[index])
            ), inside

        chosen = min(sums, key=lambda item: self.size(option(item)[0]))
        edge_indices, inside = option(chosen)
        others, branches = (
            [item for item in sums if item is not chosen],
            len(chosen.node.terms or ()) * self.branches,
        )
        largest = max(_SMALL, self.size(output), *(self.size(factor.indices) for factor in factors))
        if self.size(edge_indices) > largest and branches <= _MAX_BRANCHES:
            self.branches, branches = branches, self.branches
            total = self.add_terms(chosen, factors, others, tuple(dict.fromkeys(output)))
            self.branches = branches
            return [total], []
        given = [self.product(groups[number], edges[number]) for number in inside]
        rest = [
            factor
            for number, group in enumerate(groups)
            if number not in inside
            for factor in group
        ]
        return [*rest, self.add_terms(chosen, given, [], edge_indices)], others

    def add_terms(
        self, item: _Sum, given: list[_Factor], others: list[_Sum], output: Indices
    ) -> _Factor:
        """The sum over the terms of each one contracted with the ``given`` factors and the ``others``."""
        total = None
        ports = [index for index in item.indices if index >= 0]
        for term in item.node.terms or ():
            same = {index: index for index in ports}  # A term may join some of its ports.
            first: dict[int, int] = {}
            for wire, index in zip(term.boundary, ports):
                old, new = same[index], same[first.setdefault(wire, index)]
                same = {key: new if value == old else value for key, value in same.items()}
            names = self.name_wires(term, {wire: same[index] for wire, index in first.items()})
            factors, sums = self.load(term, names)
            factors += [
                factor._replace(indices=tuple(same.get(i, i) for i in factor.indices))
                for factor in given
            ]
            sums += [
                other._replace(indices=tuple(same.get(i, i) for i in other.indices))
                for other in others
            ]
            value = self.contract(
                factors, sums, tuple(same.get(index, index) for index in output), set(names)
            )
            value = value._replace(indices=output)
            total = (
                value
                if total is None
                else self.emit(steps.add, [total, value], output, max(self.size(output), 1))
            )
        return total or self.fill(functools.partial(np.zeros, self.shape(output)), output, "0")


def _connected(factors: list[_Factor], shared: set[int]) -> list[list[_Factor]]:
    """The factors, grouped by the indices that are not ``shared``."""
    owner: dict[int, int] = {}
    groups: dict[int, list[_Factor]] = {}
    for number, factor in enumerate(factors):
        group = [factor]
        for other in sorted({owner[index] for index in factor.indices if index in owner}):
            group += groups.pop(other)
        groups[number] = group
        owner.update(
            (index, number) for member in group for index in member.indices if index not in shared
        )
    return list(groups.values())
