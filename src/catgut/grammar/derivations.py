"""A derivation is a linear lambda term over the words, in which every act of copying is explicit.

Proofs in LCC, pregroup reductions and imported diagrams all become derivations, and `interpret` is
the one place that gives a derivation a value.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from catgut.errors import CatgutError
from catgut.grammar.formulas import Formula, Function
from catgut.grammar.terms import Value, project


@dataclass(eq=False, slots=True)
class Lexical:
    """The word at ``position``."""

    formula: Formula
    position: int


@dataclass(eq=False, slots=True)
class Variable:
    """Bound once and used once. Variables are told apart by identity."""

    formula: Formula


@dataclass(eq=False, slots=True)
class Application:
    """``function`` given its ``argument``, on the side that ``slash`` names."""

    formula: Formula
    slash: str
    function: Phrase
    argument: Phrase


@dataclass(eq=False, slots=True)
class Abstraction:
    """``body`` as a function of ``variable``."""

    formula: Function
    variable: Variable
    body: Phrase


@dataclass(eq=False, slots=True)
class Pairing:
    """Two phrases side by side, as one of a product type."""

    formula: Formula
    first: Phrase
    second: Phrase


@dataclass(eq=False, slots=True)
class Unpairing:
    """``body``, with the halves of ``pair`` as ``first`` and ``second``."""

    formula: Formula
    pair: Phrase
    first: Variable
    second: Variable
    body: Phrase


@dataclass(eq=False, slots=True)
class Binding:
    """``body``, where ``antecedent`` has been copied.

    One copy is ``kept``, and ``anaphor`` applied to the other is ``resolved``.
    """

    formula: Formula
    antecedent: Phrase
    kept: Variable
    anaphor: Phrase
    resolved: Variable
    body: Phrase


@dataclass(eq=False, slots=True)
class Tangle:
    """A whole pregroup reduction that is no chain of function applications.

    It has a meaning only where wires can bend: it has a network, and no term.
    """

    cups: tuple[tuple[int, int], ...]


Phrase = Lexical | Variable | Application | Abstraction | Pairing | Unpairing | Binding
"""A derivation that has a ``formula``, and may be part of another."""
Derivation = Phrase | Tangle
CopyValue = Callable[[Value, Formula], tuple[Value, Value]]
"""A way to copy: from a value and its type to the copy that is kept and the one that is used."""


def _twice(value: Value, formula: Formula) -> tuple[Value, Value]:
    return value, value


def interpret(
    derivation: Derivation, word: Callable[[int], Value], copy: CopyValue = _twice
) -> Value:
    """The value of a derivation, given the value of the word at each position and a way to copy."""

    def value(node: Derivation, scope: Mapping[Variable, Value]) -> Value:
        while isinstance(node, Binding | Unpairing):
            if isinstance(node, Binding):
                kept, given = copy(value(node.antecedent, scope), node.kept.formula)
                scope = {**scope, node.kept: kept, node.resolved: value(node.anaphor, scope)(given)}
            else:
                pair = value(node.pair, scope)
                scope = {**scope, node.first: project(0, pair), node.second: project(1, pair)}
            node = node.body
        if isinstance(node, Application):
            return value(node.function, scope)(value(node.argument, scope))
        if isinstance(node, Lexical):
            return word(node.position)
        if isinstance(node, Variable):
            return scope[node]
        if isinstance(node, Pairing):
            return value(node.first, scope), value(node.second, scope)
        if isinstance(node, Tangle):
            raise CatgutError("this pregroup reduction is not a chain of function applications")
        variable, body = node.variable, node.body
        return lambda argument: value(body, {**scope, variable: argument})

    return value(derivation, {})
