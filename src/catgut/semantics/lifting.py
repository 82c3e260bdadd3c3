"""How a word with one vector or matrix, or with none, acts at its grammatical type.

`lift` decides which values meet, and in which order. An `Algebra` says what meeting is: a Kraus diagram between
wires, a rule on matrices, or an operation on vectors.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from catgut.errors import CatgutError
from catgut.grammar.entries import WIRED_ROLES, Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product, spine


class Operand(NamedTuple):
    """A value that a word meets, and its role: ``subject`` or ``object`` for a verb's, else the word's own."""

    role: str
    value: Any


class Algebra(Protocol):
    def meet(self, word: Any, operands: list[Operand]) -> Any:
        """A content word's value with its arguments, innermost first."""

    def merge(self, first: Any, second: Any) -> Any:
        """Two values that a possessive or a transparent word brings together."""

    def coordinate(self, first: Any, second: Any) -> Any: ...

    def restrict(self, noun: Any, clause: Any) -> Any:
        """A noun with a relative clause, to which the noun has been given."""


class _Argument(NamedTuple):
    slash: str
    formula: Formula
    value: Any


def is_transitive(operands: list[Operand]) -> bool:
    return [operand.role for operand in operands] == ["object", "subject"]


def as_content(entry: Entry) -> str:
    """The role of a word that is given an array although it could do without."""
    if entry.role not in WIRED_ROLES:
        return entry.role
    return "preposition" if entry.role in ("coordinator", "relative") else "adjective"


def lift(entry: Entry, own: Any, algebra: Algebra) -> Any:
    """The word as a curried function on its arguments' values. With no value of its ``own`` it is wired by its role.

    An argument that is itself a function is first given the word's later arguments, so an adverb passes the subject
    through to the verb. If there are none to give, it is given the word's value so far, as a quantifier's scope is.
    """
    if entry.formula is None:
        raise CatgutError(
            f"{entry.word!r} cannot be lifted to the type {entry.type_text}, which is no function of its arguments: "
            "give it an array, or a Channel, on all its wires"
        )
    role = entry.role if own is None else as_content(entry)

    def collect(formula: Formula, given: list[_Argument]) -> Any:
        if isinstance(formula, Function):
            return lambda value: collect(
                formula.result, [*given, *_factors(formula.slash, formula.argument, value)]
            )
        return _constant(formula, _combine(role, own, given, _subject(given, formula), algebra))

    return collect(entry.formula, [])


def _factors(slash: str, formula: Formula, value: Any) -> Iterator[_Argument]:
    if not isinstance(formula, Product):
        yield _Argument(slash, formula, value)
    elif value is not None:
        yield from _factors(slash, formula.left, value[0])
        yield from _factors(slash, formula.right, value[1])


def _constant(formula: Formula, value: Any) -> Any:
    """A value of any type that holds this one value."""
    if isinstance(formula, Atom) or value is None:
        return value
    if isinstance(formula, Product):
        return _constant(formula.left, value), _constant(formula.right, value)
    return lambda _: _constant(formula.result, value)


def _atoms(formula: Formula, value: Any) -> Iterator[Any]:
    """The atomic values in a value. A function in a product is given nothing."""
    if value is None or isinstance(formula, Atom):
        yield value
    elif isinstance(formula, Product):
        yield from _atoms(formula.left, value[0])
        yield from _atoms(formula.right, value[1])
    else:
        yield from _atoms(formula.result, value(None))


def _subject(arguments: list[_Argument], result: Formula) -> int | None:
    """A verb's subject is its leftmost argument, in any word order. A gerund, which makes no sentence, has none."""
    lefts = [index for index, argument in enumerate(arguments) if argument.slash != "/"]
    return lefts[-1] if lefts else 0 if result == Atom("s") else None


def _combine(
    role: str, own: Any, arguments: list[_Argument], subject: int | None, algebra: Algebra
) -> Any:
    value = own
    waiting: list[Operand] = []
    passed: set[int] = set()

    def settle() -> Any:
        operands = sorted(
            (o for o in waiting if o.value is not None),
            key=lambda operand: operand.role == "subject",
        )
        waiting.clear()
        if role not in WIRED_ROLES:
            return algebra.meet(value, operands) if operands and value is not None else value
        values = [v for v in (value, *(operand.value for operand in operands)) if v is not None]
        if role == "coordinator":  # Its right side comes first.
            return functools.reduce(algebra.coordinate, reversed(values)) if values else None
        return functools.reduce(algebra.merge, values) if values else None

    for index, (_, formula, result) in enumerate(arguments):
        if index in passed or result is None:
            continue
        taken: set[int] = set() if role == "coordinator" else passed
        noun = None
        for step in spine(formula)[0]:
            later = [i for i in range(index + 1, len(arguments)) if i not in taken]
            if (found := _match(step, arguments, later)) is not None:
                taken.add(found)
                passed.add(found)
                result = result(noun := arguments[found].value)
            else:
                result, value, role = (
                    result(_constant(step.argument, settle())),
                    None,
                    "transparent",
                )
        for part in _atoms(spine(formula)[1], result):
            part = algebra.restrict(noun, part) if role == "relative" and noun is not None else part
            waiting.append(
                Operand(
                    ("subject" if index == subject else "object") if role == "verb" else role, part
                )
            )
    return settle()


def _match(step: Function, arguments: list[_Argument], later: list[int]) -> int | None:
    """The later argument that best fits a parameter. One atom may stand in for another, as n for np."""
    fits = [
        (arguments[i].formula != step.argument, arguments[i].slash != step.slash, i)
        for i in later
        if arguments[i].formula == step.argument
        or (isinstance(arguments[i].formula, Atom) and isinstance(step.argument, Atom))
    ]
    return min(fits)[2] if fits else None
