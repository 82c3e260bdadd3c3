"""How a word with one vector or matrix, or with none, acts at its grammatical type.

`lift` decides which values meet, and in which order. An `Algebra` says what meeting is: a Kraus
diagram between wires, a call of the user's function, or an operation on vectors.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from catgut.diagram.sentences import formula_of_word
from catgut.grammar.entries import WIRED_ROLES, Entry, Tag
from catgut.grammar.formulas import Atom, Formula, Function, Product, spine
from catgut.grammar.terms import Value


class Operand(NamedTuple):
    """A value that a word meets. Its role is ``subject`` or ``object``, or else the word's own."""

    role: str
    value: Value


class Algebra(Protocol):
    """The four ways in which values of atomic type come together."""

    def meet(self, word: Value, operands: Sequence[Operand]) -> Value:
        """A content word's value with its arguments, innermost first."""

    def merge(self, first: Value, second: Value) -> Value:
        """Two values that a possessive or a transparent word brings together."""

    def coordinate(self, first: Value, second: Value) -> Value:
        """The left and the right side of a coordinator."""

    def restrict(self, noun: Value, clause: Value) -> Value:
        """A noun with a relative clause, to which the noun has been given."""


class _Argument(NamedTuple):
    slash: str
    formula: Formula
    value: Value


def is_transitive(operands: Sequence[Operand]) -> bool:
    """Whether these are the object and the subject of a verb."""
    return [operand.role for operand in operands] == ["object", "subject"]


def lift(entry: Entry, own: Value, algebra: Algebra, is_function: bool = False) -> Value:
    """The word as a curried function on its arguments' values.

    With no value of its ``own`` it is wired by its role. ``is_function`` says that ``own`` is a
    function of all the arguments, so that a coordinator still gives each side the subject.
    """
    role = entry.role
    if own is not None and role in WIRED_ROLES:  # It is given a value that it could do without.
        role = "preposition" if role in ("coordinator", "relative") else "adjective"
    shares = entry.role == "coordinator" and (own is None or is_function)

    def collect(formula: Formula, given: list[_Argument]) -> Value:
        if not isinstance(formula, Function):
            meeting = _Meeting(algebra, role, own, shares)
            subject = None if Tag.COMMAND in entry.tags else _subject(given, formula)
            return _constant(formula, meeting.of(given, subject))
        return lambda value: collect(
            formula.result, [*given, *_factors(formula.slash, formula.argument, value)]
        )

    return collect(formula_of_word(entry), [])


class _Meeting:
    """One word meets all its arguments.

    An argument that is itself a function is first given the word's later arguments, so an adverb
    passes the subject through to its verb. If there are none to give, it is given the word's value
    so far, as the scope of a quantifier is.
    """

    def __init__(self, algebra: Algebra, role: str, own: Value, shares: bool) -> None:
        self.algebra, self.role, self.own = algebra, role, own
        self.shares = shares
        """Whether several functions may be given the same argument."""
        self.waiting: list[Operand] = []
        self.passed_on: set[int] = set()

    def of(self, arguments: list[_Argument], subject: int | None) -> Value:
        for index, argument in enumerate(arguments):
            if index in self.passed_on or argument.value is None:
                continue
            result, noun = self.saturate(index, arguments)
            for value in _atoms(spine(argument.formula)[1], result):
                if self.role == "relative" and noun is not None:
                    value = self.algebra.restrict(noun, value)
                verb_role = "subject" if index == subject else "object"
                self.waiting.append(Operand(verb_role if self.role == "verb" else self.role, value))
        return self.combine_waiting()

    def saturate(self, index: int, arguments: list[_Argument]) -> tuple[Value, Value]:
        """An argument once it has all that it takes, and the last value that was passed to it."""
        result, passed = arguments[index].value, None
        taken = set() if self.shares else self.passed_on
        for step in spine(arguments[index].formula)[0]:
            later = [place for place in range(index + 1, len(arguments)) if place not in taken]
            found = _best_fit(step, arguments, later)
            if found is None:
                result = result(_constant(step.argument, self.combine_waiting()))
                self.own, self.role = None, "transparent"  # The word has been used up.
            else:
                taken.add(found)
                self.passed_on.add(found)
                passed = arguments[found].value
                result = result(passed)
        return result, passed

    def combine_waiting(self) -> Value:
        """The word's value with the operands that have been gathered, the subject last."""
        present = [operand for operand in self.waiting if operand.value is not None]
        operands = sorted(present, key=lambda operand: operand.role == "subject")
        self.waiting.clear()
        if self.role not in WIRED_ROLES:
            if self.own is None or not operands:
                return self.own
            return self.algebra.meet(self.own, operands)
        values = [operand.value for operand in operands]
        if not values:
            return None
        if self.role == "coordinator":  # It took its right side first.
            return functools.reduce(self.algebra.coordinate, reversed(values))
        return functools.reduce(self.algebra.merge, values)


def _factors(slash: str, formula: Formula, value: Value) -> Iterator[_Argument]:
    """An argument of product type counts as several."""
    if not isinstance(formula, Product):
        yield _Argument(slash, formula, value)
    elif value is not None:
        yield from _factors(slash, formula.left, value[0])
        yield from _factors(slash, formula.right, value[1])


def _constant(formula: Formula, value: Value) -> Value:
    """A value of any type that holds this one value."""
    if isinstance(formula, Atom) or value is None:
        return value
    if isinstance(formula, Product):
        return _constant(formula.left, value), _constant(formula.right, value)
    return lambda _: _constant(formula.result, value)


def _atoms(formula: Formula, value: Value) -> Iterator[Value]:
    """The atomic values in a value. A function in a product is given nothing."""
    if value is None or isinstance(formula, Atom):
        yield value
    elif isinstance(formula, Product):
        yield from _atoms(formula.left, value[0])
        yield from _atoms(formula.right, value[1])
    else:
        yield from _atoms(formula.result, value(None))


def _subject(arguments: list[_Argument], result: Formula) -> int | None:
    """A verb's subject is its leftmost argument, in any word order. A gerund has none."""
    lefts = [index for index, argument in enumerate(arguments) if argument.slash != "/"]
    if lefts:
        return lefts[-1]
    return 0 if result == Atom("s") else None


def _best_fit(step: Function, arguments: list[_Argument], later: list[int]) -> int | None:
    """The later argument that best fits a parameter. One atom may stand for another, n for np."""

    def fits(place: int) -> bool:
        formula = arguments[place].formula
        are_atoms = isinstance(formula, Atom) and isinstance(step.argument, Atom)
        return are_atoms or formula == step.argument

    def mismatch(place: int) -> tuple[bool, bool]:
        return arguments[place].formula != step.argument, arguments[place].slash != step.slash

    return min(filter(fits, later), key=mismatch, default=None)
