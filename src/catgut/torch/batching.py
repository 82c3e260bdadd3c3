"""Running many sentences at once, whatever their shapes.

All the sentences' steps go in one graph, in which a step that two of them have in common stands
once. Then each round takes one kind of step, and runs all the steps of that kind whose inputs are
ready as a single operation. This is the agenda of Neubig, Goldberg and Dyer's automatic batching.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import torch

from catgut._limits import MEMORY_BUDGET
from catgut.errors import LimitError, ShapeError
from catgut.network.steps import show_bytes
from catgut.torch.tracing import Kind, Shared, Step, Trace


class Table(NamedTuple):
    """The operands with so many axes: of the words that are learned, or of the unseen ones."""

    order: int
    is_learned: bool


class Leaf(NamedTuple):
    """An operand: one row of a table."""

    table: Table
    row: int


class _Graph:
    """The distinct leaves and steps of some sentences. Each is known by its place in ``nodes``."""

    def __init__(self, sentences: Iterable[tuple[Trace, Sequence[Leaf]]]) -> None:
        places: dict[Leaf | Step, int] = {}
        self.results = []
        for trace, leaves in sentences:
            own = [places.setdefault(leaf, len(places)) for leaf in leaves]
            for kind, sources in trace.steps:
                step = Step(kind, tuple([own[source] for source in sources]))
                own.append(places.setdefault(step, len(places)))
            self.results.append(own[trace.result])
        self.nodes = list(places)
        self.steps = {at: node for node, at in places.items() if isinstance(node, Step)}

    def rounds(self) -> list[list[int]]:
        """All the steps, in groups of one kind, each after those that it needs.

        The next group is that of the step with the longest way still to go, which gives the other
        kinds time to gather more steps.
        """
        users: list[list[int]] = [[] for _ in self.nodes]
        way_to_go = [0] * len(self.nodes)
        missing = [0] * len(self.nodes)
        for place, step in reversed(self.steps.items()):
            for source in step.sources:
                way_to_go[source] = max(way_to_go[source], way_to_go[place] + 1)
                if source in self.steps:
                    users[source].append(place)
                    missing[place] += 1
        ready: dict[Kind, list[int]] = defaultdict(list)
        urgency: dict[Kind, int] = {}
        newly_ready, rounds = [place for place in self.steps if not missing[place]], []
        while newly_ready or ready:
            for place in newly_ready:
                kind = self.steps[place].kind
                ready[kind].append(place)
                urgency[kind] = max(urgency.get(kind, 0), way_to_go[place])
            kind = max(urgency, key=urgency.__getitem__)
            del urgency[kind]
            rounds.append(ready.pop(kind))
            newly_ready = []
            for user in (user for place in rounds[-1] for user in users[place]):
                missing[user] -= 1
                if not missing[user]:
                    newly_ready.append(user)
        return rounds


class _Gather(NamedTuple):
    """One argument of a round: some parcels of earlier stacks, joined and then put in order."""

    parcels: list[tuple[int, int]]
    """For each, the number of its stack and its number among that stack's parcels."""
    order: torch.Tensor | None


class Schedule:
    """The rounds that compute some sentences.

    Each table and each round gives a *stack* of values. A stack is cut into one parcel for each
    argument that takes rows of it, so the backward pass touches each row once for each use.

    Attributes:
        tables: For each table the rows that are needed, in the order in which `run` wants them.
    """

    def __init__(self, sentences: Iterable[tuple[Trace, Sequence[Leaf]]], device: object) -> None:
        graph, self._device = _Graph(sentences), device
        self.tables: dict[Table, list[int]] = defaultdict(list)
        leaves = defaultdict(list)
        for place, node in enumerate(graph.nodes):
            if isinstance(node, Leaf):
                leaves[node.table].append(place)
                self.tables[node.table].append(node.row)
        rounds = graph.rounds()
        _check_size(graph)
        stacks = [*leaves.values(), *rounds]
        self._homes = {
            place: (number, row)
            for number, stack in enumerate(stacks)
            for row, place in enumerate(stack)
        }
        self._rows: list[list[int]] = [[] for _ in stacks]
        self._sizes: list[list[int]] = [[] for _ in stacks]
        self._rounds = []
        for places in rounds:
            columns = zip(*(graph.steps[place].sources for place in places))
            self._rounds.append((graph.steps[places[0]].kind, list(map(self._gather, columns))))
        self._result = self._gather(graph.results)
        self._picks = [self._index(rows, len(stack)) for rows, stack in zip(self._rows, stacks)]

    def _gather(self, places: Sequence[int]) -> _Gather:
        wanted: dict[int, list[int]] = defaultdict(list)
        for position, place in enumerate(places):
            wanted[self._homes[place][0]].append(position)
        parcels, order = [], [0] * len(places)
        for stack, positions in wanted.items():
            parcels.append((stack, len(self._sizes[stack])))
            self._sizes[stack].append(len(positions))
            self._rows[stack] += [self._homes[places[position]][1] for position in positions]
        for arrival, position in enumerate(at for some in wanted.values() for at in some):
            order[position] = arrival
        return _Gather(parcels, self._index(order, len(order)))

    def _index(self, rows: list[int], length: int) -> torch.Tensor | None:
        """None stands for all the rows as they are."""
        if rows == list(range(length)):
            return None
        return torch.tensor(rows, dtype=torch.long, device=self._device)

    def run(
        self, tables: Mapping[Table, torch.Tensor], given: Mapping[Shared, torch.Tensor]
    ) -> torch.Tensor:
        """A row for each sentence, from the stacked rows of each table and some shared values."""
        parcels: list[Sequence[torch.Tensor]] = []
        known, like = dict(given), next(iter(tables.values()))

        def store(stack: torch.Tensor) -> None:
            pick, sizes = self._picks[len(parcels)], self._sizes[len(parcels)]
            picked = stack if pick is None else stack.index_select(0, pick)
            parcels.append([picked] if len(sizes) < 2 else picked.split(sizes))

        def gathered(gather: _Gather) -> torch.Tensor:
            parts = [parcels[stack][number] for stack, number in gather.parcels]
            if any(part.shape[1:] != parts[0].shape[1:] for part in parts):
                raise ShapeError("the texts' values differ in shape, so they make no one array")
            joined = parts[0] if len(parts) == 1 else torch.cat(parts)
            return joined if gather.order is None else joined.index_select(0, gather.order)

        def value_of(shared: Shared) -> torch.Tensor:
            if shared not in known:
                known[shared] = shared.run(*(list(map(value_of, shared.sources)) or [like]))
            return known[shared]

        for table in self.tables:
            store(tables[table])
        for kind, gathers in self._rounds:
            own = map(gathered, gathers)
            arguments = [next(own) if one is None else value_of(one) for one in kind.arguments]
            axes = tuple([0 if one is None else None for one in kind.arguments])
            run = kind.run if kind.takes_batches else torch.vmap(kind.run, axes)
            store(run(*arguments))
        return gathered(self._result)


def _check_size(graph: _Graph) -> None:
    """The backward pass keeps every step's result, at four bytes an entry or more."""
    size = 4 * sum(step.kind.example.numel() for step in graph.steps.values())
    if size > MEMORY_BUDGET:
        raise LimitError(
            f"these texts need {show_bytes(size)} of memory at once, and the limit is "
            f"{show_bytes(MEMORY_BUDGET)}: give fewer at a time, or use a smaller dim"
        )
