"""Many texts at once: each grammatical shape is parsed and planned once, and its sentences run as one batch."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from catgut._arrays import Array, namespace, unify, zeros
from catgut.compr.channels import Channel
from catgut.diagram.sentences import word_node
from catgut.errors import CatgutError, ShapeError, excerpt
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import Lattice
from catgut.grammar.parser import analyses, tokenize
from catgut.semantics.compiled import Compiled
from catgut.semantics.compression import RuleChoice
from catgut.semantics.sources import find_arrays, is_space
from catgut.text.evaluation import check_singles
from catgut.text.readings import LexiconSource, find_lexicon

_CHUNK_ENTRIES = 2**16  # Pieces of this size stay in the processor's cache.
_Row = tuple[int, list[int]]
"""The number of a text, and of the word in each of its boxes."""


class _Shape(NamedTuple):
    """For each box: the place in a lattice of its entry, or the entry itself if a meaning brings it."""

    places: list[tuple[int, int] | Entry]
    is_pregroup: bool
    rows: list[_Row]  # Shared with the other shapes that have the same network.


def evaluate_texts(
    texts: Iterable[str],
    arrays: Any,
    *,
    semantics: str = "tensor",
    rule: Any = None,
    copy: str = "cartesian",
    lexicon: LexiconSource = None,
    grammar: str | None = None,
    goal: str = "s",
    budget: float | None = None,
) -> Array:
    """The value of each text's first reading, along a first axis. The options are those of `parse` and `evaluate`.

    >>> from catgut import WordSpace
    >>> evaluate_texts(["cats climb", "dogs chase cats"], WordSpace(), semantics="cpm").shape
    (2, 50, 50)
    """
    if isinstance(texts, str):
        raise CatgutError("evaluate_texts takes a list of texts, not one string")
    words, choice = find_lexicon(lexicon), RuleChoice(rule) if semantics == "cpm" else rule
    vocabulary = _Vocabulary()
    shapes: dict[Hashable, _Shape] = {}
    runs: dict[Hashable, tuple[Compiled, list[_Row]]] = {}
    for number, text in enumerate(texts):
        try:
            lattice = words._lattice(tokenize(text, words))
            key = vocabulary.signature(lattice)
            is_shared = key in shapes
            if not is_shared:
                analysis = next(analyses(text, words, grammar, goal))
                run = Compiled(analysis, semantics, choice, copy, budget=budget, check=False)
                places = _places(run, [entry for _, entry in analysis.tokens], lattice)
                _, rows = runs.setdefault(_wiring(run), (run, []))
                shapes[key] = _Shape(
                    places or _own_entries(run), analysis.grammar == "pregroup", rows
                )
                is_shared = places is not None
        except CatgutError as error:
            raise type(error)(f"text {number + 1}, {excerpt(str(text))}: {error}") from None
        shape = shapes[key] if is_shared else shapes.pop(key)
        shape.rows.append((number, vocabulary.slots(shape, lattice)))
    if not runs:
        raise CatgutError("there are no texts to evaluate")
    values, result = vocabulary.values(arrays, semantics == "cpm"), None
    for run, members in runs.values():
        rank = len(run._network.boundary) * (1 + (semantics == "cpm"))
        for numbers, operands in _batches(members, values):
            value = run._run(operands, is_space(arrays))
            axes = tuple(value.shape[value.ndim - rank :])
            result = zeros((number + 1, *axes), value) if result is None else result
            if axes != tuple(result.shape[1:]):
                raise ShapeError(
                    f"text {numbers[0] + 1} has shape {axes}, and others {tuple(result.shape[1:])}"
                )
            result[numbers] = value
    return result


def _batches(
    members: Sequence[_Row], values: Sequence[Any]
) -> Iterator[tuple[list[int], list[Any]]]:
    """Runs of texts whose words have arrays of the same shapes: their numbers, and a stack for each box."""
    kinds = {
        slot: _kind(slot, values[slot]) for slot in {slot for _, slots in members for slot in slots}
    }
    groups = defaultdict(list)
    for member in members:
        groups[tuple([kinds[slot] for slot in member[1]])].append(member)
    for group in groups.values():
        step = max(
            _CHUNK_ENTRIES
            // max([1, *(math.prod(getattr(values[s], "shape", ())) for s in group[0][1])]),
            1,
        )
        for start in range(0, len(group), step):
            numbers, slots = zip(*group[start : start + step])
            yield list(numbers), [_stack(values, column) for column in zip(*slots)]


def _kind(slot: int, value: Any) -> Hashable:
    return slot if isinstance(value, Channel) else getattr(value, "shape", None)


def _wiring(run: Compiled) -> Hashable:
    network = run._network
    return network.boundary, *(
        (node.key, node.wires, node.entry.type, node.entry.role) for node in network.nodes
    )


def _own_entries(run: Compiled) -> list[tuple[int, int] | Entry]:
    return [node.entry for node in run._boxes]


def _places(
    run: Compiled, entries: Sequence[Entry], lattice: Lattice
) -> list[tuple[int, int] | Entry] | None:
    """None if the parse has entries of its own, as where English has resolved an ellipsis."""
    found, start = [], 0
    for entry in entries:
        arcs = enumerate(lattice[start])
        index = next((i for i, (_, other) in arcs if entry in (other, other.unbound)), None)
        if index is None:
            return None
        found.append((start, index))
        start = lattice[start][index][0]
    return [found[node.key] if isinstance(node.key, int) else node.entry for node in run._boxes]


def _stack(values: Sequence[Any], slots: Sequence[int]) -> Any:
    first = values[slots[0]]
    if first is None or slots.count(slots[0]) == len(slots):
        return first
    return (
        namespace(first)
        .concatenate([values[slot] for slot in slots])
        .reshape(len(slots), *first.shape)
    )


class _Vocabulary:
    """Entries are slow to hash, so each is numbered once by identity: as the parser sees it, and as a word."""

    def __init__(self) -> None:
        self.kinds: dict[Hashable, int] = {}
        self.kind_of: dict[int, int] = {}
        self.words: dict[Entry, int] = {}
        self.slot_of: dict[int, int] = {}
        self.alive: list[Entry] = []  # An id is unique only while its object lives.

    def kind(self, entry: Entry) -> int:
        seen = entry.refined or entry.type, entry.meaning, entry.role, entry.cost, entry.tags
        self.alive.append(entry)
        self.kind_of[id(entry)] = self.kinds.setdefault(seen, len(self.kinds) + 1)
        return self.kind_of[id(entry)]

    def signature(self, lattice: Lattice) -> Hashable:
        known = self.kind_of.get
        return tuple(
            [
                (start, stop, known(id(e)) or self.kind(e))
                for start, arcs in enumerate(lattice)
                for stop, e in arcs
            ]
        )

    def slots(self, shape: _Shape, lattice: Lattice) -> list[int]:
        slots = []
        for place in shape.places:
            entry = lattice[place[0]][place[1]][1] if isinstance(place, tuple) else place
            if (slot := self.slot_of.get(id(entry))) is None:
                self.alive.append(entry)
                word = entry.unbound if shape.is_pregroup else entry
                slot = self.slot_of[id(entry)] = self.words.setdefault(word, len(self.words))
            slots.append(slot)
        return slots

    def values(self, arrays: Any, cpm: bool) -> list[Any]:
        """Each word's array, checked once, in one dtype."""
        nodes = [word_node(entry, ()) for entry in self.words]
        values = find_arrays(nodes, arrays, cpm)
        plain = [
            slot
            for slot, value in enumerate(values)
            if value is not None and not isinstance(value, Channel)
        ]
        for slot, array in zip(
            plain, unify([values[s] for s in plain], [repr(nodes[s].name) for s in plain])
        ):
            values[slot] = array
        if not is_space(arrays):
            check_singles([nodes[slot] for slot in plain], [values[slot] for slot in plain], cpm)
        return values
