"""A pregroup reduction as a derivation.

The cups are read as a proof net: each leads from an argument that a word wants to the head of the
phrase that supplies it. The head of a type is the wire that is left once it has all its arguments.
"""

from __future__ import annotations

from collections.abc import Sequence

from catgut.grammar.derivations import (
    Abstraction,
    Application,
    Derivation,
    Lexical,
    Phrase,
    Tangle,
    Variable,
)
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.grammar.pregroup import split_wires, to_wires
from catgut.grammar.reductions import Cups

_Span = tuple[int, ...]
"""The numbers of a formula's wires, in the order of its pregroup type."""


class _NotFunctional(Exception):
    """The cups are no chain of function applications."""


def derivation_of_cups(
    formulas: Sequence[Formula | None], goal: Formula | None, cups: Cups
) -> Derivation:
    r"""The derivation that has these cups, or a `Tangle` if there is none.

    ``formulas`` are the words' types, with None for a pregroup type that has no slashes.

    >>> from catgut.grammar.formulas import parse_formula
    >>> noun, verb, sentence = map(parse_formula, ["np", r"np\s", "s"])
    >>> derivation = derivation_of_cups([noun, verb], sentence, ((0, 1),))
    >>> derivation.function.position, derivation.argument.position
    (1, 0)
    """
    typed = [formula for formula in formulas if formula is not None]
    if goal is None or len(typed) < len(formulas):
        return Tangle(cups)
    try:
        return _ProofNet(typed, cups).derive(goal)
    except _NotFunctional:
        return Tangle(cups)


class _ProofNet:
    def __init__(self, formulas: Sequence[Formula], cups: Cups) -> None:
        self.partner = {one: other for cup in cups for one, other in (cup, cup[::-1])}
        self.unused: dict[int, tuple[Lexical | Variable, _Span]] = {}
        """The words and the hypotheses in scope that nothing has asked for yet, by their heads."""
        self.wire_count = 0
        for position, formula in enumerate(formulas):
            span = tuple(range(self.wire_count, self.wire_count + len(to_wires(formula))))
            self.wire_count += len(span)
            self.unused[_head(formula, span)] = Lexical(formula, position), span

    def derive(self, goal: Formula) -> Derivation:
        """The goal has wires of its own, after the words', and each meets one that no cup took."""
        left_open = [wire for wire in range(self.wire_count) if wire not in self.partner]
        span = tuple(self.wire_count + wire for wire in left_open)
        self.partner.update([*zip(left_open, span), *zip(span, left_open)])
        derivation = self.supply(goal, span)
        if self.unused:  # Words on a cycle of cups are never asked for.
            raise _NotFunctional
        return derivation

    def supply(self, wanted: Formula, span: _Span) -> Phrase:
        """The phrase that is plugged into these wires."""
        if isinstance(wanted, Product):
            raise _NotFunctional
        if isinstance(wanted, Function):
            argument, result = split_wires(wanted, span)
            variable, head = Variable(wanted.argument), _head(wanted.argument, argument)
            self.unused[head] = variable, argument
            body = self.supply(wanted.result, result)
            if head in self.unused:
                raise _NotFunctional
            return Abstraction(wanted, variable, body)
        if self.partner[span[0]] not in self.unused:
            raise _NotFunctional
        phrase: Phrase
        phrase, span = self.unused.pop(self.partner[span[0]])
        formula = phrase.formula
        while isinstance(formula, Function):
            argument, span = split_wires(formula, span)
            given = self.supply(formula.argument, argument)
            phrase = Application(formula.result, formula.slash, phrase, given)
            formula = formula.result
        return phrase


def _head(formula: Formula, span: _Span) -> int:
    while isinstance(formula, Function):
        _, span = split_wires(formula, span)
        formula = formula.result
    if not isinstance(formula, Atom):
        raise _NotFunctional
    return span[0]
