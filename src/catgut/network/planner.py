"""From a network and the shapes of its arrays to a plan.

The work here is in the sums. Each is evaluated where it stands, together with the factors that hang
from it alone, so that a chain or a tree of sums takes time linear in its length. Only where sums
form a loop, and the smallest such array would be large, is one multiplied out: over its own loop if
that can be cut out of the network, and else over all the rest.
"""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from catgut.network import adding, steps
from catgut.network.graph import Network, Node
from catgut.network.products import Factor, Indices, StepWriter, connected
from catgut.network.semirings import Semiring
from catgut.network.steps import Layout, Plan, Shape

_SMALL_ARRAY, _HUGE_ARRAY = 2**12, 2**25
"""Numbers of entries. No sum is multiplied out to avoid a small array."""
_FEW_BRANCHES, _MANY_BRANCHES = 2**8, 2**12
"""How far sums are multiplied out to avoid an array that is not small, and one that is huge."""
_MOST_IN_A_LOOP = 10
"""The most sums that are cut out of a network together."""


class _Operand(NamedTuple):
    number: int
    batch: Shape


class _Sum(NamedTuple):
    node: Node
    indices: Indices


class _Reach(NamedTuple):
    """What evaluating a sum in its place would take in, and the indices that would stay open."""

    groups: list[int]
    open_indices: Indices


def make_plan(
    network: Network,
    batches: Mapping[Hashable, Shape],
    dims: Mapping[str, int],
    semiring: Semiring,
    itemsize: int,
) -> Plan:
    """The plan for operands under these keys, with these leading axes.

    There must be one operand at least, to show what kind of array to make.
    """
    batch = tuple(np.broadcast_shapes(*batches.values()))
    planner = _Planner(batches, dims, semiring)
    batch_indices = tuple(range(-len(batch), 0))
    planner.writer.sizes.update(zip(batch_indices, batch))
    indices = planner.index_wires(network, {})
    output = batch_indices + tuple(indices[wire] for wire in network.boundary)
    factors, sums = planner.load(network, indices)
    planner.contract(factors, sums, output, set(indices))
    return Plan(len(batches), tuple(planner.writer.steps), planner.writer.shape(output), itemsize)


class _Planner:
    def __init__(
        self, batches: Mapping[Hashable, Shape], dims: Mapping[str, int], semiring: Semiring
    ) -> None:
        self.operands = {
            key: _Operand(at, batch) for at, (key, batch) in enumerate(batches.items())
        }
        self.dims, self.semiring = dims, semiring
        self.writer = StepWriter(len(batches), semiring)
        self.branches = 1
        """How often the sums multiplied out so far repeat what is being planned."""

    def index_wires(self, network: Network, known: Mapping[int, int]) -> list[int]:
        """An index for each wire: the ``known`` one, or a new one."""
        return [
            known[wire] if wire in known else self.writer.new_index(self.dims[min(atoms)])
            for wire, atoms in enumerate(network.atoms)
        ]

    def batch_indices(self, node: Node) -> Indices:
        """The batch axes along which a node varies."""
        if node.adds:
            return ()
        boxes = [node] if node.terms is None else [b for term in node.terms for b in term.boxes()]
        varying: set[int] = set()
        for box in boxes:
            batch = self.operands[box.key].batch
            varying.update(axis - len(batch) for axis, size in enumerate(batch) if size != 1)
        return tuple(sorted(varying))

    def load(
        self, network: Network, wire_indices: Sequence[int]
    ) -> tuple[list[Factor], list[_Sum]]:
        """A network's boxes as factors, and its sums."""
        factors, sums, writer = [], [], self.writer
        for node in network.nodes:
            indices = self.batch_indices(node) + tuple(wire_indices[wire] for wire in node.wires)
            if node.terms is not None:
                sums.append(_Sum(node, indices))
                continue
            if node.adds:
                signs = tuple(1 if leg < node.inputs else -1 for leg in range(len(indices)))
                factors.append(Factor(0, indices, node.name, signs))
                continue
            operand = self.operands[node.key]
            factor = Factor(operand.number, indices, node.name)
            if node.phase and not node.data.ndim:
                size = writer.size(indices)
                factor = writer.emit(functools.partial(steps.powers, size), [factor], indices, size)
            if 1 in operand.batch:
                squeeze = functools.partial(steps.arrange, Layout(None, writer.shape(indices)))
                factor = writer.emit(squeeze, [factor], indices)
            if node.conjugate:
                factor = writer.emit(
                    self.semiring.conjugate, [factor], indices, writer.size(indices)
                )
            factors.append(factor)
        return factors, sums

    def contract(
        self, factors: list[Factor], sums: list[_Sum], output: Indices, scope: set[int]
    ) -> Factor:
        """A new array on ``output``. Any other index of ``scope`` is summed, even a closed loop."""
        loops = scope.difference(output, *(f.indices for f in factors), *(s.indices for s in sums))
        while sums:
            factors, sums = self.remove_a_sum(factors, sums, output)
        return self.writer.finish(adding.product(self.writer, factors, set(output)), output, loops)

    def remove_a_sum(
        self, factors: list[Factor], sums: list[_Sum], output: Indices
    ) -> tuple[list[Factor], list[_Sum]]:
        """Evaluate the sum that gives the smallest array, or else multiply it out."""
        surroundings = _Surroundings(factors, sums, output)
        reaches = [surroundings.reach(item) for item in sums]
        sizes = [self.writer.size(reach.open_indices) for reach in reaches]
        smallest = sizes.index(min(sizes))
        chosen, reach = sums[smallest], reaches[smallest]
        others = sums[:smallest] + sums[smallest + 1 :]

        branches = self.branches * len(chosen.node.terms or ())
        arrays = [factor.indices for factor in factors if factor.signs is None]
        unavoidable = max(map(self.writer.size, [output, *arrays]))
        allowed = _MANY_BRANCHES if self._widest(sums) > _HUGE_ARRAY else _FEW_BRANCHES
        small = max(_SMALL_ARRAY, unavoidable)
        if sizes[smallest] > small and (loop := self.find_loop(surroundings, sums, small)):
            return self.remove_a_loop(surroundings, sums, loop)
        if sizes[smallest] > small and branches <= allowed:
            before, self.branches = self.branches, branches
            total = self.add_terms(chosen, factors, others, tuple(dict.fromkeys(output)))
            self.branches = before
            return [total], []

        given, rest = [], []
        for number, (group, edge) in enumerate(zip(surroundings.groups, surroundings.edges)):
            if number not in reach.groups:
                rest += group
            elif self.writer.size(edge) <= unavoidable:  # Then once does for all the terms.
                given.append(adding.product(self.writer, group, edge))
            else:
                given += group
        return [*rest, self.add_terms(chosen, given, [], reach.open_indices)], others

    def find_loop(self, surroundings: _Surroundings, sums: list[_Sum], small: int) -> list[int]:
        """The places of a few sums, but not all, that together give a ``small`` array."""

        def size(places: list[int]) -> int:
            return self.writer.size(surroundings.reach(*(sums[at] for at in places)).open_indices)

        if self.branches > 1:  # Any loop was cut out before the branching.
            return []
        sums_on: dict[int, set[int]] = {}
        for place, item in enumerate(sums):
            for index in item.indices:
                sums_on.setdefault(index, set()).add(place)
        loops = [[place] for place in range(len(sums))]
        for _ in range(min(_MOST_IN_A_LOOP, len(sums) - 1) - 1):
            for loop in loops:  # Each takes in the neighbour that leaves it least open.
                wires = {index for at in loop for index in sums[at].indices if index >= 0}
                near = set().union(*(sums_on[index] for index in wires)).difference(loop)
                if 0 < len(near) <= 2 * _MOST_IN_A_LOOP:
                    loop[:] = min(([*loop, place] for place in sorted(near)), key=size)
                    if size(loop) <= small:
                        return loop
        return []

    def remove_a_loop(
        self, surroundings: _Surroundings, sums: list[_Sum], loop: list[int]
    ) -> tuple[list[Factor], list[_Sum]]:
        """Contract these sums by themselves, so that the others are not planned for each term."""
        inside = [sums[place] for place in loop]
        reach = surroundings.reach(*inside)
        given: list[Factor] = []
        rest: list[Factor] = []
        for number, group in enumerate(surroundings.groups):
            (given if number in reach.groups else rest).extend(group)
        value = self.contract(given, inside, reach.open_indices, scope=set())
        return [*rest, value], [item for place, item in enumerate(sums) if place not in loop]

    def _widest(self, sums: Sequence[_Sum]) -> int:
        """The most entries that any of these sums would have as a dense array."""
        return max(self.writer.size(set(item.indices)) for item in sums)

    def add_terms(
        self, item: _Sum, given: list[Factor], others: list[_Sum], output: Indices
    ) -> Factor:
        """The sum of the terms, each contracted with the ``given`` factors and the ``others``."""
        total = None
        ports = [index for index in item.indices if index >= 0]
        for term in item.node.terms or ():
            merged = _merged_by(term, ports)
            known = {wire: merged[index] for wire, index in zip(term.boundary, ports)}
            wire_indices = self.index_wires(term, known)
            factors, sums = self.load(term, wire_indices)
            factors += [one._replace(indices=_renamed(one.indices, merged)) for one in given]
            sums += [one._replace(indices=_renamed(one.indices, merged)) for one in others]
            value = self.contract(factors, sums, _renamed(output, merged), set(wire_indices))
            value = value._replace(indices=output)
            total = value if total is None else self.writer.add(total, value)
        if total is None:
            make = functools.partial(steps.zeros, self.semiring, self.writer.shape(output))
            return self.writer.constant(make, output, "0")
        return total


def _merged_by(term: Network, ports: Sequence[int]) -> dict[int, int]:
    """A term may join some of its sum's ports. For each of their indices, the one that stays."""
    merged = {index: index for index in ports}
    first_on_wire: dict[int, int] = {}
    for wire, index in zip(term.boundary, ports):
        old, new = merged[index], merged[first_on_wire.setdefault(wire, index)]
        merged = {key: new if value == old else value for key, value in merged.items()}
    return merged


def _renamed(indices: Indices, names: Mapping[int, int]) -> Indices:
    return tuple([names.get(index, index) for index in indices])


class _Surroundings:
    """The plain factors in connected ``groups``, each with its ``edges``: the indices that it
    shares with a sum or with the output."""

    def __init__(self, factors: list[Factor], sums: list[_Sum], output: Indices) -> None:
        shared = set(output).union(*(item.indices for item in sums))
        self.groups = connected(factors, shared)
        self.edges = [
            {index for factor in group for index in factor.indices if index in shared}
            for group in self.groups
        ]
        everything = (output, *self.edges, *(item.indices for item in sums))
        self.uses = Counter(index for indices in everything for index in set(indices))
        self.groups_on: dict[int, set[int]] = {}
        for number, edge in enumerate(self.edges):
            for index in edge:
                self.groups_on.setdefault(index, set()).add(number)

    def reach(self, *items: _Sum) -> _Reach:
        """The groups that touch no wire but the sums' own, and the indices needed beyond them."""
        ends = [index for item in items for index in set(item.indices)]
        own = {index for index in ends if index >= 0}
        near = sorted(set().union(*(self.groups_on.get(index, ()) for index in own)))
        inside = [at for at in near if all(i < 0 or i in own for i in self.edges[at])]
        local = Counter([*ends, *(i for at in inside for i in self.edges[at])])
        needed = (index for index in local if index < 0 or self.uses[index] > local[index])
        return _Reach(groups=inside, open_indices=tuple(sorted(needed)))
