"""One way to read a sentence, as the grammar sees it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from catgut._limits import bounded_depth
from catgut.errors import CatgutError
from catgut.grammar.derivations import Derivation, Tangle, interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Formula
from catgut.grammar.pregroup import Wires, to_formula, to_wires
from catgut.grammar.proof_nets import derivation_of_cups
from catgut.grammar.reductions import Cups
from catgut.grammar.terms import Const, Term, Value, evaluate, quote


class Token(NamedTuple):
    """A word as it was typed, and the entry chosen for it."""

    text: str
    entry: Entry


@dataclass(frozen=True, eq=False)
class Analysis:
    """Typed words, and the derivation that takes them to the ``goal``.

    Every meaning comes from the derivation, whichever grammar found it. Where pregroups did,
    ``cups`` records the reduction, so that it can be shown.
    """

    tokens: tuple[Token, ...]
    goal: Formula | Wires
    derivation: Derivation
    cups: Cups | None = None

    @staticmethod
    def from_cups(tokens: Sequence[Token], goal: Formula | Wires, cups: Cups) -> Analysis:
        """The analysis of a pregroup reduction, whose cups index the words' simple types."""
        goal_formula = to_formula(goal) if isinstance(goal, tuple) else goal
        derivation = derivation_of_cups([entry.formula for _, entry in tokens], goal_formula, cups)
        return Analysis(tuple(tokens), goal, derivation, cups)

    @property
    def grammar(self) -> str:
        """The grammar that found it: ``lcc`` or ``pregroup``."""
        return "lcc" if self.cups is None else "pregroup"

    @property
    def text(self) -> str:
        """The words as they were typed, with a space between each two."""
        return " ".join(token.text for token in self.tokens)

    @property
    def goal_wires(self) -> Wires:
        """The goal as a pregroup type."""
        return self.goal if isinstance(self.goal, tuple) else to_wires(self.goal)

    @property
    def goal_formula(self) -> Formula:
        """The goal as a type with slashes."""
        formula = to_formula(self.goal) if isinstance(self.goal, tuple) else self.goal
        if formula is None:
            raise self._no_term()
        return formula

    def constant(self, position: int) -> Const:
        """The constant that stands for a word in terms."""
        entry = self.tokens[position].entry
        return Const(entry.constant, entry, position)

    def meaning(self, position: int) -> Value:
        """A word's value among terms: its lexical meaning if it has one, and else its constant."""
        meaning = self.tokens[position].entry.meaning
        if meaning is None:
            return self.constant(position)
        return evaluate(meaning, lambda constant: constant)

    @cached_property
    def term(self) -> Term:
        """The βη-normal term, with the lexicon's meanings put in."""
        with bounded_depth("the reading"):
            return quote(self.value(self.meaning))

    def value(self, word: Callable[[int], Value]) -> Value:
        """The sentence's value under Cartesian copying, given that of the word at each position."""
        if isinstance(self.derivation, Tangle):
            raise self._no_term()
        return interpret(self.derivation, word)

    def _no_term(self) -> CatgutError:
        return CatgutError(
            f"this pregroup reduction of {self.text!r} is not a chain of function applications, "
            "so it has no term"
        )
