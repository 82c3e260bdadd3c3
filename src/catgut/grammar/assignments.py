"""Choosing one entry for each word, cheapest choice first, without trying the choices one by one.

The entries of a sentence form a graph with a simple type on each edge, and a chart records which stretches of
it cancel. What LCC proves also reduces as a pregroup type, so this chart serves both grammars.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut._limits import Work
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import Lattice
from catgut.grammar.pregroup import Simple, Wires, right_adjoint

Arc = tuple[int, int, Entry]
"""An entry for the tokens from one index up to another."""
_Ranked = tuple[float, tuple[int, ...]]


class _Edge(NamedTuple):
    target: int
    features: int
    cost: float
    arcs: tuple[int, ...]  # The first wire of an entry carries its cost and its index.


class Chart:
    """``cheapest[u][v]`` is the least cost of a path from node ``u`` to node ``v`` whose types cancel."""

    def __init__(
        self, lattice: Lattice, goal: Wires, work: Work, features: Sequence[int] = ()
    ) -> None:
        """``features`` are those of the goal's adjoint."""
        self.work = work
        self.arcs: list[Arc] = []
        bounds = [0]
        for arcs in lattice:
            bounds.append(bounds[-1] + 1 + sum(len(entry.unbound.wires) - 1 for _, entry in arcs))
        self.end = bounds[-1]
        self.edges: list[dict[Simple, list[_Edge]]] = [{} for _ in range(self.end + len(goal) + 1)]
        for start, arcs in enumerate(lattice):
            free = bounds[start] + 1
            for stop, entry in arcs:
                wires = entry.unbound.wires
                nodes = [bounds[start], *range(free, free + len(wires) - 1), bounds[stop]]
                free += len(wires) - 1
                self._add_path(wires, entry.features, nodes, entry.cost, (len(self.arcs),))
                self.arcs.append((start, stop, entry))
        self._add_path(
            right_adjoint(goal),
            features or [-1] * len(goal),
            list(range(self.end, len(self.edges))),
            0.0,
            (),
        )
        self.cheapest: list[dict[int, float]] = [{node: 0.0} for node in range(len(self.edges))]
        for node in reversed(range(len(self.edges))):
            self._fill(node)
        self.ranked: dict[tuple[int, int], tuple[list[_Ranked], Iterator[_Ranked]]] = {}

    def _add_path(
        self,
        wires: Wires,
        features: Sequence[int],
        nodes: list[int],
        cost: float,
        arcs: tuple[int, ...],
    ) -> None:
        for simple, bits, source, target in zip(wires, features, nodes, nodes[1:]):
            self.edges[source].setdefault(simple, []).append(_Edge(target, bits, cost, arcs))
            cost, arcs = 0.0, ()

    def _cups(self, node: int) -> Iterator[tuple[_Edge, int, _Edge, float]]:
        """Each cup that opens here: its first edge, the node where its second starts, that edge, and its cost."""
        for (name, z), openings in self.edges[node].items():
            partner = Simple(name, z + 1)
            for opening in openings:
                inside = self.cheapest[opening.target]
                self.work.spend(1 + len(inside) // 8)
                for middle, cost in inside.items():
                    for closing in self.edges[middle].get(partner, ()):
                        if opening.features & closing.features:
                            yield opening, middle, closing, opening.cost + cost + closing.cost

    def _fill(self, node: int) -> None:
        ends: dict[int, float] = {}
        for _, _, closing, cost in self._cups(node):
            if cost < ends.get(closing.target, math.inf):
                ends[closing.target] = cost
        row = self.cheapest[node]
        for end, cost in ends.items():
            self.work.spend(1 + len(self.cheapest[end]) // 8)
            for stop, rest in self.cheapest[end].items():
                if cost + rest < row.get(stop, math.inf):
                    row[stop] = cost + rest

    def assignments(self) -> Iterator[tuple[float, list[Arc]]]:
        """Each choice of entries that reduces to the goal, once, in order of cost."""
        last, rank = len(self.edges) - 1, 0
        while last in self.cheapest[0] and (found := self._nth(0, last, rank)):
            yield found[0], [self.arcs[index] for index in found[1]]
            rank += 1

    def _nth(self, start: int, stop: int, rank: int) -> _Ranked | None:
        if start == stop:
            return None if rank else (0.0, ())
        if (start, stop) not in self.ranked:
            self.ranked[start, stop] = [], self._rank(start, stop)
        known, more = self.ranked[start, stop]
        if rank == len(known) and (found := next(more, None)):
            known.append(found)
        return known[rank] if rank < len(known) else None

    def _rank(self, start: int, stop: int) -> Iterator[_Ranked]:
        """Lazy k-best paths (Huang and Chiang 2005). Bracketings of one path merge in every cell."""
        cups = [cup for cup in self._cups(start) if stop in self.cheapest[cup[2].target]]
        heap = [
            (cup[3] + self.cheapest[cup[2].target][stop], way, 0, 0) for way, cup in enumerate(cups)
        ]
        heapq.heapify(heap)
        seen = set()
        while heap:
            self.work.spend(2)
            bound, way, i, j = heapq.heappop(heap)
            opening, middle, closing, _ = cups[way]
            inside = self._nth(opening.target, middle, i)
            after = inside and self._nth(closing.target, stop, j)
            if not inside or not after:
                continue
            cost = opening.cost + inside[0] + closing.cost + after[0]
            if cost > bound + 1e-9:
                heapq.heappush(heap, (cost, way, i, j))
                continue
            arcs = opening.arcs + inside[1] + closing.arcs + after[1]
            if arcs not in seen:
                seen.add(arcs)
                yield cost, arcs
            heapq.heappush(heap, (cost, way, i, j + 1))
            if not j:
                heapq.heappush(heap, (cost, way, i + 1, 0))

    def residue(self) -> Wires:
        """The shortest type that the sentence reduces to."""
        best: dict[int, tuple[int, float, Wires]] = {self.end: (0, 0.0, ())}
        for node in reversed(range(self.end)):
            options = [
                (best[stop][0], best[stop][1] + cost, best[stop][2])
                for stop, cost in self.cheapest[node].items()
                if stop in best
            ]
            for simple, edges in self.edges[node].items():
                for target, _, cost, _ in edges:
                    if target in best:
                        options.append(
                            (
                                best[target][0] + 1,
                                best[target][1] + cost,
                                (simple, *best[target][2]),
                            )
                        )
            if options:
                best[node] = min(options)
        return best[0][2]
