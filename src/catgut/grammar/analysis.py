"""One way to read a sentence, as the grammar sees it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from catgut._limits import bounded_depth
from catgut.errors import CatgutError
from catgut.grammar.derivations import Derivation, interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Product
from catgut.grammar.pregroup import Wires, to_formula, to_wires
from catgut.grammar.reductions import Cups
from catgut.grammar.terms import Const, Term, evaluate, quote


class Token(NamedTuple):
    """A word as it was typed, and the entry chosen for it."""

    text: str
    entry: Entry


@dataclass(frozen=True, eq=False)
class Analysis:
    """Typed words, with either an LCC ``derivation`` or the ``cups`` of a pregroup reduction."""

    tokens: tuple[Token, ...]
    goal: Formula | Wires
    derivation: Derivation | None = None
    cups: Cups | None = None

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @property
    def goal_wires(self) -> Wires:
        return self.goal if isinstance(self.goal, tuple) else to_wires(self.goal)

    @property
    def goal_formula(self) -> Formula:
        formula = to_formula(self.goal) if isinstance(self.goal, tuple) else self.goal
        if formula is None:
            raise self._no_term()
        return formula

    def constant(self, position: int) -> Const:
        entry = self.tokens[position].entry
        return Const(entry.constant, entry, position)

    def meaning(self, position: int) -> Any:
        """The word's value among terms: its lexical meaning if it has one, and else its constant."""
        meaning = self.tokens[position].entry.meaning
        return (
            self.constant(position)
            if meaning is None
            else evaluate(meaning, lambda constant: constant)
        )

    @cached_property
    def term(self) -> Term:
        """The βη-normal term, with the lexicon's meanings put in."""
        with bounded_depth("the reading"):
            return quote(self.value(self.meaning))

    def value(self, word: Callable[[int], Any]) -> Any:
        """The sentence's value under Cartesian copying, given the value of the word at each position."""
        return (
            _Net(self, word).value()
            if self.derivation is None
            else interpret(self.derivation, word)
        )

    def _no_term(self) -> CatgutError:
        return CatgutError(
            f"this pregroup reduction of {self.text!r} is not a chain of function applications, so it has no term"
        )


def lay_out(formula: Formula, wires: list[Any]) -> Any:
    """A formula's wires as a tree: a pair (argument, result) for a function, and a pair for a product."""
    if isinstance(formula, Atom):
        return wires[0]
    if isinstance(formula, Product):
        cut = len(to_wires(formula.left))
        return lay_out(formula.left, wires[:cut]), lay_out(formula.right, wires[cut:])
    wires = wires[::-1] if formula.slash == "/" else wires
    cut = len(to_wires(formula.argument))
    if formula.slash == "/":
        return lay_out(formula.argument, wires[:cut]), lay_out(formula.result, wires[cut:][::-1])
    return lay_out(formula.argument, wires[:cut][::-1]), lay_out(formula.result, wires[cut:])


class _Net:
    """A pregroup reduction read as a proof net: each cup leads from an argument to the head that supplies it."""

    def __init__(self, analysis: Analysis, word: Callable[[int], Any]) -> None:
        self.analysis, self.word = analysis, word
        self.partner = {a: b for cup in analysis.cups or () for a, b in (cup, cup[::-1])}
        self.heads: dict[int, tuple[Formula, Any, int]] = {}
        self.count = 0
        for position, (_, entry) in enumerate(analysis.tokens):
            tree = self._tree(entry.formula, len(entry.wires))
            self.heads[self._head(entry.formula, tree)] = entry.formula, tree, position  # type: ignore[assignment]
        left_open = [wire for wire in range(self.count) if wire not in self.partner]
        self.partner.update(
            {-1 - wire: wire for wire in left_open} | {wire: -1 - wire for wire in left_open}
        )
        self.goal = lay_out(analysis.goal_formula, [-1 - wire for wire in left_open])
        self._check()

    def _tree(self, formula: Formula | None, width: int) -> Any:
        if formula is None:
            raise self.analysis._no_term()
        self.count += width
        return lay_out(formula, list(range(self.count - width, self.count)))

    def _head(self, formula: Any, tree: Any) -> int:
        while not isinstance(formula, Atom):
            if isinstance(formula, Product):
                raise self.analysis._no_term()
            formula, tree = formula.result, tree[1]
        return int(tree)

    def _check(self) -> None:
        """A net with a cycle, or with a hypothesis out of its scope, leaves some word out or is stuck."""
        term = quote(
            self._supply(self.analysis.goal_formula, self.goal, {}, self.analysis.constant)
        )
        if sum(isinstance(part, Const) for part in term.walk()) != len(self.analysis.tokens):
            raise self.analysis._no_term()

    def value(self) -> Any:
        return self._supply(self.analysis.goal_formula, self.goal, {}, self.word)

    def _supply(
        self, formula: Any, tree: Any, scope: Mapping[int, Any], word: Callable[[int], Any]
    ) -> Any:
        if not isinstance(formula, Atom):
            self._head(formula, tree)
            head = self._head(formula.argument, tree[0])
            return lambda x: self._supply(
                formula.result, tree[1], {**scope, head: (formula.argument, tree[0], x)}, word
            )
        wire = self.partner[tree]
        if wire not in scope and wire not in self.heads:
            raise self.analysis._no_term()
        formula, tree, value = (
            scope[wire] if wire in scope else (*self.heads[wire][:2], word(self.heads[wire][2]))
        )
        while not isinstance(formula, Atom):
            value = value(self._supply(formula.argument, tree[0], scope, word))
            formula, tree = formula.result, tree[1]
        return value
