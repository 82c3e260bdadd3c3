"""Checking a lexical meaning against its entry's type. Slashes count only as arrows here."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from catgut._limits import MAX_WIRES, Work, bounded_depth
from catgut.errors import FormatError, excerpt
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.grammar.terms import Apply, Const, Lambda, Project, Term, Var

_ARROW = "→"


def check_meaning(
    meaning: Term, formula: Formula, lookup: Callable[[str], Sequence[Entry]]
) -> Term:
    """The normal form of a well-typed meaning, with an entry for each constant.

    Args:
        meaning: The term.
        formula: The type that it must have.
        lookup: The entries of a word. A constant that has some must have one of their types, and
            any other has the type that its place forces.
    """
    constants = [term for term in meaning.walk() if isinstance(term, Const)]
    options = [
        [entry for entry in lookup(constant.name.replace("_", " ")) if entry.formula]
        for constant in constants
    ]
    for constant, entries in zip(constants, options):
        if not entries and re.fullmatch(r"[a-z]\d*'*", constant.name):
            raise FormatError(
                f"the variable {constant.name} is not bound in {excerpt(str(meaning))}"
            )
    choices: list[Sequence[Entry | None]] = [entries or (None,) for entries in options]
    work = Work("checking the meaning", 100_000)
    with bounded_depth("the meaning"):
        for choice in itertools.product(*choices):
            solver = _Solver(work)
            types = [
                entry.formula if entry and entry.formula else solver.unknown() for entry in choice
            ]
            if solver.check(meaning, formula, {}, dict(zip(map(id, constants), types))):
                typed = {
                    id(constant): _constant(constant.name, entry, solver.solved(type_))
                    for constant, entry, type_ in zip(constants, choice, types)
                }
                return _replace(meaning, typed).normal()
    raise FormatError(f"the meaning {excerpt(str(meaning))} does not have the type {formula}")


def _constant(name: str, entry: Entry | None, formula: Formula) -> Const:
    if entry is not None:
        return Const(name, replace(entry, meaning=None))
    if "?" in str(formula) or len(re.findall(r"\w+", str(formula))) > MAX_WIRES:
        raise FormatError(
            f"cannot tell the type of the constant {excerpt(name)}: give it a line of its own"
        )
    return Const(name, Entry(name, _oriented(formula)))


def _oriented(formula: Formula) -> Formula:
    """Slashes for the arrows that only application shows: a subject alone is on the left."""
    if isinstance(formula, Atom):
        return formula
    first, second = map(_oriented, _sides(formula))
    if isinstance(formula, Product):
        return Product(first, second)
    if formula.slash != _ARROW:
        return Function(formula.slash, first, second)
    return Function("\\" if second == Atom("s") else "/", first, second)


def _replace(term: Term, constants: Mapping[int, Const]) -> Term:
    if not term.parts:
        return constants.get(id(term), term)
    return term.rebuild([_replace(part, constants) for part in term.parts])


def _sides(formula: Function | Product) -> tuple[Formula, Formula]:
    return (
        (formula.argument, formula.result)
        if isinstance(formula, Function)
        else (formula.left, formula.right)
    )


class _Solver:
    """Unification, where an atom whose name starts with ``?`` is an unknown."""

    def __init__(self, work: Work) -> None:
        self.work, self.count = work, itertools.count()
        self.bindings: dict[str, Formula] = {}

    def unknown(self) -> Formula:
        return Atom(f"?{next(self.count)}")

    def solved(self, formula: Formula) -> Formula:
        self.work.spend()
        if isinstance(formula, Atom):
            return (
                self.solved(self.bindings[formula.name])
                if formula.name in self.bindings
                else formula
            )
        first, second = map(self.solved, _sides(formula))
        return (
            Function(formula.slash, first, second)
            if isinstance(formula, Function)
            else Product(first, second)
        )

    def unify(self, first: Formula, second: Formula) -> bool:
        first, second = self.solved(first), self.solved(second)
        if first == second:
            return True
        for one, other in ((first, second), (second, first)):
            if isinstance(one, Atom) and one.name.startswith("?"):
                self.bindings[one.name] = other
                return one.name not in re.findall(r"\?\d+", str(other))
        if isinstance(first, Atom) or isinstance(second, Atom) or type(first) is not type(second):
            return False
        return all(map(self.unify, _sides(first), _sides(second)))

    def check(
        self,
        term: Term,
        formula: Formula,
        scope: Mapping[str, Formula],
        types: Mapping[int, Formula],
    ) -> bool:
        if isinstance(term, Const | Var):
            return self.unify(
                types[id(term)] if isinstance(term, Const) else scope[term.name], formula
            )
        a, b = self.unknown(), self.unknown()
        if isinstance(term, Lambda):
            inner = {**scope, term.name: a}
            return self.unify(formula, Function(_ARROW, a, b)) and self.check(
                term.parts[0], b, inner, types
            )
        if isinstance(term, Project):
            return self.check(
                term.parts[0],
                Product(a, formula) if term.index else Product(formula, a),
                scope,
                types,
            )
        if isinstance(term, Apply):
            a = Function(_ARROW, b, formula)
        elif not self.unify(formula, Product(a, b)):
            return False
        return self.check(term.parts[0], a, scope, types) and self.check(
            term.parts[1], b, scope, types
        )
