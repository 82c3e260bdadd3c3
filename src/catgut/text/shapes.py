"""Sorting texts into groups whose networks differ only in their words.

A text is parsed only if no earlier one had the same *signature*: all that the parser sees of its
words, which is its `Outline`. Different signatures may still give one network, and then they share
a group.
"""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from catgut._pieces import pieces
from catgut.diagram.sentences import word_node
from catgut.errors import CatgutError
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import is_anaphor
from catgut.grammar.lexicon import Lattice, Lexicon
from catgut.grammar.parser import Reader, tokenize
from catgut.grammar.ranking import Outline
from catgut.grammar.tokens import Tokens
from catgut.network.graph import Node
from catgut.semantics.catalogue import Semantics
from catgut.semantics.compiled import Compiled
from catgut.semantics.evaluators import Evaluator
from catgut.semantics.scopes import takes_scope
from catgut.semantics.sources import Meanings

_BYTES_PER_TEXT = 1000


class Member(NamedTuple):
    """A text by its index, and for each box of its network the number of the word that is there."""

    index: int  # type: ignore[assignment]
    words: list[int]


class Group(NamedTuple):
    """One network, and the texts that have it."""

    evaluator: Evaluator
    members: list[Member]


class _Arc(NamedTuple):
    """An entry's first token in a lattice, and its place among those that start there."""

    start: int
    choice: int


class _Shape(NamedTuple):
    places: list[_Arc | Entry]
    """For each box its arc, or the entry itself if that is not in the lattice."""
    is_pregroup: bool
    group: Group


class Shapes:
    """The ``groups`` of the texts that have been added, and their distinct ``words``."""

    def __init__(
        self,
        lexicon: Lexicon,
        *,
        grammar: str | None,
        goal: str,
        semantics: Semantics,
        budget: float | None,
    ) -> None:
        self.lexicon, self.grammar, self.goal = lexicon, grammar, goal
        self.semantics, self.budget = semantics, budget
        self.groups: dict[Hashable, Group] = {}
        self.words: list[Node] = []
        self._shapes: dict[Hashable, _Shape] = {}
        self._added: dict[str, tuple[Group, list[int]] | CatgutError] = {}
        self._kinds: dict[Hashable, int] = {}
        self._numbers: dict[Entry, int] = {}
        # Entries are slow to hash, so each is looked at once and then known by its id. An id is
        # unique only while its object lives.
        self._kind_by_id: dict[int, int] = {}
        self._number_by_id: dict[int, int] = {}
        self._alive: list[Entry] = []
        # Where a token's entries do not depend on its neighbours, no lattice need be built.
        self._is_word_by_word = type(lexicon) is Lexicon and lexicon.longest == 1
        self._kinds_of_token: dict[str, tuple[int, ...]] = {}

    def compile(self, text: str) -> Compiled:
        """A text's first reading, ready to run on words that have been checked."""
        return self._read(tokenize(text, self.lexicon))[0]

    def _read(self, tokens: Tokens) -> tuple[Compiled, Reader]:
        reader = Reader(self.lexicon, self.grammar, self.goal, all_types=False)
        analysis = next(self.lexicon.analyses(tokens, reader))
        return Compiled(analysis, self.semantics, budget=self.budget, check=False), reader

    def add_all(self, texts: Sequence[str], meanings: Meanings) -> Iterator[CatgutError | None]:
        """Put each text in its group, in order, and yield the reason for each that has none."""
        for piece in pieces(len(texts), _BYTES_PER_TEXT):
            tokens: dict[str, Tokens] = {}
            errors: dict[int, CatgutError] = {}
            for index, text in enumerate(texts[piece], piece.start):
                try:
                    if not isinstance(text, str) or not (text in tokens or text in self._added):
                        tokens[text] = tokenize(text, self.lexicon)
                except CatgutError as error:
                    errors[index] = error
            if self._is_word_by_word:
                outlines: Iterator[Outline | None] = itertools.repeat(None)
            else:
                outlines = iter(self.lexicon.outlines(list(tokens.values())))
            for index, text in enumerate(texts[piece], piece.start):
                if index not in errors and text not in self._added:
                    try:
                        self._added[text] = self._place(tokens[text], next(outlines), meanings)
                    except CatgutError as error:
                        self._added[text] = error
                found = errors.get(index) or self._added[text]
                if isinstance(found, CatgutError):
                    yield found
                else:
                    found[0].members.append(Member(index, found[1]))
                    yield None

    def _place(
        self, tokens: Tokens, outline: Outline | None, meanings: Meanings
    ) -> tuple[Group, list[int]]:
        """A text's group, and the word in each box."""
        signature: Hashable
        if self._is_word_by_word:
            known = self._kinds_of_token.get
            signature = tuple([known(token) or self._token_kinds(token) for token in tokens])
        else:
            signature = self._signature(tokens, outline)
        shape = self._shapes.get(signature)
        if shape is None:
            lattice = self.lexicon.lattice(tokens) if self._is_word_by_word else _lattice(outline)
            shape, can_share = self._new_shape(tokens, lattice, meanings)
            if can_share:
                self._shapes[signature] = shape
        words, spellings = [], list(tokens)
        for place in shape.places:
            if not isinstance(place, _Arc):
                entry = place
            elif self._is_word_by_word:
                entry = self.lexicon.lookup(spellings[place.start])[place.choice]
            else:
                _, entry = _lattice(outline)[place.start][place.choice]
            number = self._number_by_id.get(id(entry))
            words.append(self._number(entry, shape.is_pregroup) if number is None else number)
        return shape.group, words

    def _signature(self, tokens: Tokens, outline: Outline | None) -> Hashable:
        lattice, key = outline or ([], None)
        known = self._kind_by_id.get
        # One flat tuple is much quicker to make and to hash than a tuple for each arc.
        parts: list[Hashable] = [key, len(tokens)]
        for start, arcs in enumerate(lattice):
            for stop, entry in arcs:
                parts += start, stop, known(id(entry)) or self._kind(entry)
        return tuple(parts)

    def _token_kinds(self, token: str) -> tuple[int, ...]:
        self._kinds_of_token[token] = tuple(map(self._kind, self.lexicon.lookup(token)))
        return self._kinds_of_token[token]

    def _kind(self, entry: Entry) -> int:
        """A number above 0 for what the parser and the semantics see of an entry."""
        is_logical = self.semantics.has_negation and takes_scope(entry)
        defined_word = entry.word if entry.meaning is not None or is_logical else None
        parsed = entry.refined or entry.type, entry.meaning, entry.role, entry.cost, entry.tags
        kind = self._kinds.setdefault(
            (*parsed, defined_word, self._rule(entry)), len(self._kinds) + 1
        )
        self._alive.append(entry)
        self._kind_by_id[id(entry)] = kind
        return kind

    def _rule(self, entry: Entry) -> int:
        choice = self.semantics.choice
        return id(None if choice is None else choice.rule_of(entry))

    def _number(self, entry: Entry, is_pregroup: bool) -> int:
        word = entry.unbound if is_pregroup else entry
        if word not in self._numbers:
            self._numbers[word] = len(self.words)
            self.words.append(word_node(word, ()))
        self._alive.append(entry)
        self._number_by_id[id(entry)] = self._numbers[word]
        return self._numbers[word]

    def _new_shape(
        self, tokens: Tokens, lattice: Lattice, meanings: Meanings
    ) -> tuple[_Shape, bool]:
        """A text's shape, and whether every text of its signature has that shape."""
        compiled, reader = self._read(tokens)
        analysis, evaluator = compiled.source, compiled.evaluator(compiled.checked(meanings))
        assert isinstance(analysis, Analysis)
        group = self.groups.setdefault(self._wiring(evaluator), Group(evaluator, []))
        entries = [entry for _, entry in analysis.tokens]
        # A lexicon such as English may look at the words themselves to choose an antecedent.
        chooses = type(self.lexicon) is not Lexicon and any(is_anaphor(e.formula) for e in entries)
        arcs = None if chooses or not reader.is_outlined else _arcs_of(entries, lattice)
        places = [
            arcs[node.key] if arcs is not None and isinstance(node.key, int) else node.entry
            for node in evaluator.boxes
        ]
        return _Shape(places, analysis.grammar == "pregroup", group), arcs is not None

    def _wiring(self, evaluator: Evaluator) -> Hashable:
        nodes = [
            (node.key, node.wires, node.entry.type, node.entry.role, self._rule(node.entry))
            if node.entry is not None
            else (node.name, node.wires)
            for node in evaluator.network.nodes
        ]
        return evaluator.network.boundary, evaluator.mark, *nodes


def _lattice(outline: Outline | None) -> Lattice:
    return [] if outline is None else outline.lattice


def _arcs_of(entries: Sequence[Entry], lattice: Lattice) -> list[_Arc] | None:
    """The path of these entries through the lattice, unless the parser has made some of its own."""
    arcs, start = [], 0
    for entry in entries:
        options = lattice[start] if start < len(lattice) else []
        places = (at for at, (_, other) in enumerate(options) if entry in (other, other.unbound))
        if (choice := next(places, None)) is None:
            return None
        arcs.append(_Arc(start, choice))
        start = options[choice][0]
    return arcs if start == len(lattice) else None
