r"""Which word of a phrase is its head, as Universal Dependencies sees it.

Each argument of a word either *governs* the phrase so far, or depends on it. A verb's arguments
all depend on it. An adjective's noun governs it. A preposition of type ``(n\n)/np`` is governed by
its object, and the two then by the noun. This one rule gives a reading's dependency tree, and in
the other direction lets a tree, or the probabilities of heads, put a price on each cup.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import (
    Abstraction,
    Application,
    Binding,
    Derivation,
    Lexical,
    Pairing,
    Unpairing,
    Variable,
)
from catgut.grammar.entries import Entry, Tag
from catgut.grammar.formulas import Atom, Formula, Function, spine
from catgut.grammar.pregroup import split_wires, to_wires

N, NP, S = Atom("n"), Atom("np"), Atom("s")
_VERB_PHRASE = Function("\\", NP, S)
_HIGHEST = 3  # The most steps from a word up to the head of its phrase.


def is_modifier(formula: Formula) -> bool:
    """Whether a type gives back what it takes. A determiner counts."""
    if not isinstance(formula, Function):
        return False
    return formula.argument == formula.result or (formula.argument, formula.result) == (N, NP)


def _takes_modifier(step: Function) -> bool:
    """A verb that still wants a verb phrase, as "went" does in "went on talking", is none."""
    argument = step.argument
    if not isinstance(argument, Function) or not is_modifier(argument):
        return False
    return not (step.slash == "\\" and argument.slash == "/" and argument.argument == _VERB_PHRASE)


def modified_step(formula: Formula, role: str) -> int | None:
    """Which argument, if any, is the phrase that a word of this type and role modifies."""
    if role in ("noun", "verb"):
        return None
    for index, step in enumerate(spine(formula)[0]):
        # An adjective that takes a clause, as "ready" does, only looks like a modifier.
        if is_modifier(step) and (role != "adjective" or spine(step)[1] != S):
            return index
    return None


def governors(entry: Entry) -> tuple[bool, ...]:
    r"""For each argument of the unbound entry, whether it governs the phrase so far.

    >>> from catgut.grammar.formulas import parse_formula
    >>> governors(Entry("in", parse_formula(r"((np\s)\(np\s))/np")))
    (True, True, False)
    """
    plain = entry.unbound
    role = "verb" if entry.role == "verb" else plain.role
    return () if plain.formula is None else _governors(plain.formula, role, plain.tags)


@functools.lru_cache(maxsize=4096)
def _governors(formula: Formula, role: str, tags: frozenset[str]) -> tuple[bool, ...]:
    steps, result = spine(formula)
    found = [False] * len(steps)
    if role in ("noun", "verb") or Tag.HEAD in tags or not steps:
        return tuple(found)
    has_complement_as_head = role not in ("adjective", "adverb") and Tag.MEASURE not in tags
    modified = modified_step(formula, role)
    if modified is not None:
        found[:modified] = [has_complement_as_head] * modified
        found[modified] = True
        if _takes_modifier(steps[modified]):  # "very" goes with "old", and so with "cat".
            found[modified + 1] = True
    elif result == S and steps[-1].slash == "/":  # A question word, or a verb before its subject.
        found = [step.argument != NP for step in steps[:-1]] + [True]
    elif has_complement_as_head and not (result == S and len(steps) == 1):
        found[0] = True
    return tuple(found)


class Dependency(NamedTuple):
    """A word's head. The word heads argument number ``step`` of the word ``functor``, or else that
    argument's head is its own."""

    head: int
    functor: int
    step: int


class _Phrase(NamedTuple):
    """A word with some of its arguments. A hypothesis has neither ``functor`` nor ``head``."""

    head: int | None = None
    functor: int | None = None
    step: int = 0
    waiting: tuple[tuple[int, int], ...] = ()
    """Dependents of a head that is still to come, each with its step."""


def dependencies(analysis: Analysis) -> dict[int, Dependency]:
    """The head of each word of a reading, by position. The root has none."""
    found: dict[int, Dependency] = {}
    entries = [entry for _, entry in analysis.tokens]
    bound: dict[Variable, _Phrase] = {}

    def close(phrase: _Phrase) -> int | None:
        if phrase.head is not None and phrase.functor is not None:
            for word, step in phrase.waiting:
                found[word] = Dependency(phrase.head, phrase.functor, step)
        return phrase.head

    def apply(phrase: _Phrase, argument: int | None) -> _Phrase:
        head, functor, step, waiting = phrase
        if head is None or functor is None:
            return _Phrase(argument, argument, _HIGHEST + len(entries))
        pattern = governors(entries[functor])
        if argument is not None and step < len(pattern) and pattern[step]:
            found[head] = Dependency(argument, functor, step)
            head = argument
        elif argument is not None and step + 1 < len(pattern) and _is_inverted(entries[functor]):
            waiting = (*waiting, (argument, step))
        elif argument is not None:
            found[argument] = Dependency(head, functor, step)
        return _Phrase(head, functor, step + 1, waiting)

    def walk(node: Derivation) -> _Phrase:
        while isinstance(node, Binding | Unpairing):
            if isinstance(node, Binding):
                bound[node.kept], bound[node.resolved] = walk(node.antecedent), walk(node.anaphor)
            else:
                bound[node.first] = walk(node.pair)
            node = node.body
        if isinstance(node, Lexical):
            return _Phrase(node.position, node.position)
        if isinstance(node, Variable):
            return bound.get(node, _Phrase())
        if isinstance(node, Application):
            phrase, argument = walk(node.function), close(walk(node.argument))
            return phrase if node.slash == "|" else apply(phrase, argument)
        if isinstance(node, Abstraction):
            return apply(_Phrase(), close(walk(node.body)))
        if isinstance(node, Pairing):
            return apply(apply(_Phrase(), close(walk(node.first))), close(walk(node.second)))
        return _Phrase()

    close(walk(analysis.derivation))
    return found


def _is_inverted(entry: Entry) -> bool:
    """Whether the word takes its subject before the predicate that heads the clause."""
    formula = entry.unbound.formula
    return (
        formula is not None
        and spine(formula)[1] == S
        and governors(entry)[-1]
        and (modified_step(formula, entry.role) is None)
    )


class Link(NamedTuple):
    """The part that a wire plays in the dependency tree.

    The wire at the head of an argument *asks* for a phrase. ``rise`` steps up from its word is a
    head that is also ``drop`` steps above that phrase's head. The wire at the head of a word's
    result *supplies* a phrase, whose head is ``rise`` steps up from the word.
    """

    asks: bool
    rise: int
    drop: int = 0


def links(entry: Entry) -> tuple[Link | None, ...]:
    """The link of each wire of the unbound entry. The wires of hypotheses have none."""
    formula = entry.unbound.formula
    if formula is None:
        return (None,) * len(entry.unbound.wires)
    return _links(formula, governors(entry), bool(governors(entry)) and _is_inverted(entry))


@functools.lru_cache(maxsize=4096)
def _links(
    formula: Formula, pattern: tuple[bool, ...], is_inverted: bool
) -> tuple[Link | None, ...]:
    found: list[Link | None] = [None] * len(to_wires(formula))
    wires, rise = tuple(range(len(found))), 0
    for step, governs in zip(spine(formula)[0], pattern):
        argument, wires = split_wires(step, wires)
        rise = min(rise + 1, _HIGHEST) if governs else rise
        drop = 0 if governs else 1
        if governs and _takes_modifier(step):
            drop = -1
        height = min(sum(pattern), _HIGHEST) if is_inverted and not governs else rise
        found[head_wire(step.argument, argument)] = Link(asks=True, rise=height, drop=drop)
    found[wires[0]] = Link(asks=False, rise=rise)
    return tuple(found)


def head_wire(formula: Formula, wires: tuple[int, ...]) -> int:
    """Which of a type's wires is left once it has all its arguments."""
    while isinstance(formula, Function):
        _, wires = split_wires(formula, wires)
        formula = formula.result
    return wires[0]


class Attachments:
    """The cost of each cup: less the likelier it is that its two words meet at one head.

    Args:
        heads: ``(n, n)``, the probability that a column is the head of a row.
        weight: The cost of a cup that is ``e`` times less likely than a certain one.
        floor: A probability that no cup falls below, since no tree fits the grammar everywhere.
    """

    def __init__(self, heads: NDArray[np.float32], weight: float, floor: float) -> None:
        self.heads = heads
        self._length, self._weight, self._floor = len(heads), weight, floor
        self._powers = [np.eye(len(heads), dtype=np.float32)]
        for _ in range(_HIGHEST + 1):
            self._powers.append(self._powers[-1] @ heads)
        # A block of rows for each height from -1, and then as many for loose suppliers.
        exact = [self._powers[0], *self._powers]
        loose = [self._powers[0], self._powers[0], *map(np.add, self._powers[1:], self._powers)]
        self._loose_offset = len(exact) * self._length
        self._supplied = np.concatenate(exact + loose)
        self._root = np.maximum(1 - heads.sum(axis=1), 0)
        self._rows: dict[tuple[int, int, int], Sequence[float]] = {}

    def slot(self, token: int, link: Link, is_loose: bool) -> int:
        """Where the costs of `asking` have a supplier. A loose one may also stand for itself."""
        return (self._loose_offset if is_loose else 0) + link.rise * self._length + token

    def asking(self, token: int, link: Link) -> Sequence[float]:
        """The cost of a cup from this wire to each `slot`."""
        key = token, link.rise, link.drop
        if key not in self._rows:
            self._rows[key] = self._costs(self._powers[link.rise][token], link.drop)
        return self._rows[key]

    def asking_for_root(self) -> Sequence[float]:
        """The cost of each `slot` as the phrase that the goal asks for."""
        return self._costs(self._root, 0)

    def _costs(self, wanted: NDArray[np.float32], drop: int) -> Sequence[float]:
        chances = self._supplied[(drop + 1) * self._length :] @ wanted
        return (-self._weight * np.log(np.clip(chances, self._floor, 1))).tolist()
