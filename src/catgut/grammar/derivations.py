"""A derivation: a linear lambda term over the words, in which every act of copying is explicit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from catgut.grammar.formulas import Formula, Function
from catgut.grammar.terms import project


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
    formula: Formula
    slash: str
    function: Derivation
    argument: Derivation


@dataclass(eq=False, slots=True)
class Abstraction:
    formula: Function
    variable: Variable
    body: Derivation


@dataclass(eq=False, slots=True)
class Pairing:
    formula: Formula
    first: Derivation
    second: Derivation


@dataclass(eq=False, slots=True)
class Unpairing:
    """``body``, with the halves of ``pair`` as ``first`` and ``second``."""

    formula: Formula
    pair: Derivation
    first: Variable
    second: Variable
    body: Derivation


@dataclass(eq=False, slots=True)
class Binding:
    """``body``, with one copy of ``antecedent`` as ``kept``, and ``anaphor`` applied to the other as ``resolved``."""

    formula: Formula
    antecedent: Derivation
    kept: Variable
    anaphor: Derivation
    resolved: Variable
    body: Derivation


Derivation = Lexical | Variable | Application | Abstraction | Pairing | Unpairing | Binding
Copy = Callable[[Any, Formula], tuple[Any, Any]]


def interpret(
    derivation: Derivation, word: Callable[[int], Any], copy: Copy = lambda x, _: (x, x)
) -> Any:
    """The value of a derivation, given the value of the word at each position and a way to copy."""

    def value(node: Derivation, scope: Mapping[Variable, Any]) -> Any:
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
        variable, body = node.variable, node.body
        return lambda argument: value(body, {**scope, variable: argument})

    return value(derivation, {})
