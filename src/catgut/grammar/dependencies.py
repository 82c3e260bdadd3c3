"""The dependency tree of a derivation, by the rule of `catgut.grammar.heads`."""

from __future__ import annotations

from typing import NamedTuple

from catgut._limits import MAX_WIRES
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
from catgut.grammar.entries import Entry
from catgut.grammar.heads import is_inverted

_PAST_THE_TYPE = MAX_WIRES  # A step that no word has, where any argument is a dependent.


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
            return _Phrase(argument, argument, _PAST_THE_TYPE)
        pattern = entries[functor].governors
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
    formula = entry.unbound.formula
    return formula is not None and is_inverted(formula, entry.governors)
