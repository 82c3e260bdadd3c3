r"""Sequents as the prover holds them: tuples of small integers, which are quick to hash and slice.

Each formula has a number in a `FormulaTable`. An *item* of a sequent is its formula's number,
shifted left by `FLAG_BITS`, with flags in the low bits.
"""

from __future__ import annotations

import enum
from typing import NamedTuple

from catgut.grammar.formulas import (
    Atom,
    Formula,
    Function,
    Product,
    is_anaphor,
    spine,
    without_anaphora,
    without_features,
)

FRESH = 1
"""The item is new since the last focus. A link among old items belongs lower in the proof."""
ALIAS = 2
"""The item has the value of an earlier one, which later anaphors can take in its place."""
IDENTITY = 4
"""The item is an anaphor that only repeats its antecedent."""
FLAG_BITS = 3
FLAGS = FRESH | ALIAS | IDENTITY

_BITS_PER_ATOM = 20
"""The counts of all atoms are packed into one integer, with this much room for each."""

Items = tuple[int, ...]
Span = tuple[int, int]
"""The items from one index up to another."""


class Sequent(NamedTuple):
    """``items ⇒ goal``, with two floors that keep the links of a proof in one order.

    Attributes:
        end_floor: The next antecedent ends here or later.
        anaphor_floor: If it is the last antecedent again, its anaphor lies further right than this.
    """

    items: Items
    goal: int
    end_floor: int = 0
    anaphor_floor: int = 0


class Rule(enum.Enum):
    """The steps of the search."""

    ABSTRACT = "the goal is a function, so its argument becomes a hypothesis"
    UNPAIR = "an item is a product, and is split"
    PAIR = "the goal is a product, and each half of the items proves one factor"
    FOCUS = "one item takes all the others as its arguments"
    EXPOSE = "an item takes its arguments, and leaves a product or an anaphor in the sequent"
    LINK = "an anaphor takes a stretch to its left as its antecedent"


class Step(NamedTuple):
    """The last step of a proof.

    Attributes:
        premises: What is left to prove. If the sequent goes on, as after a link, that is last.
        pivot: The item that is split, that takes arguments, or that is the anaphor.
        stretch: The pivot with its arguments, or the antecedent of a link.
        spans: The items that prove each argument, or each factor, from left to right.
    """

    rule: Rule
    premises: tuple[Sequent, ...]
    pivot: int = 0
    stretch: Span = (0, 0)
    spans: tuple[Span, ...] = ()


class Facts(NamedTuple):
    """What the search asks of a formula. Other formulas are given by their numbers.

    Attributes:
        parts: Its argument and its result, or its two factors. An atom has none.
        balance: The positive less the negative occurrences of each atom, packed into one integer.
        erased: The formula with each ``A|B`` as ``B``.
        shape: The formula without its features.
        target: What is left once it has the arguments that its slashes ask for.
        left_arguments: Those that it takes on the left, from left to right.
        right_arguments: Those that it takes on the right, from left to right.
        is_plain: It has neither ``|`` nor ``*``.
        is_simple: It is plain and first-order, so that ``A ⇒ A`` has one proof.
        joins_clauses: It is ``(s\\s)/s``.
    """

    formula: Formula
    parts: tuple[int, ...]
    balance: int
    erased: int
    shape: int
    target: int
    left_arguments: tuple[int, ...] = ()
    right_arguments: tuple[int, ...] = ()
    is_anaphor: bool = False
    is_plain: bool = False
    is_simple: bool = False
    joins_clauses: bool = False


class FormulaTable:
    """Numbers formulas, and keeps their `Facts` by number."""

    def __init__(self) -> None:
        self.facts: dict[int, Facts] = {}
        self._numbers: dict[Formula, int] = {}
        self._units: dict[str, int] = {}

    def number(self, formula: Formula) -> int:
        """The number of a formula, which is given one if it is new."""
        if (known := self._numbers.get(formula)) is not None:
            return known
        bare = without_features(formula)
        shape = len(self._numbers) if bare == formula else self.number(bare)
        number = self._numbers[formula] = len(self._numbers)
        facts = Facts(
            formula,
            parts=(),
            balance=0,
            erased=self.number(without_anaphora(formula)),
            shape=shape,
            target=number,
        )
        self.facts[number] = self._completed(facts)
        return number

    def _completed(self, facts: Facts) -> Facts:
        formula = facts.formula
        if isinstance(formula, Atom):
            unit = self._units.setdefault(formula.name, 1 << _BITS_PER_ATOM * len(self._units))
            return facts._replace(balance=unit, is_plain=True, is_simple=True)
        if isinstance(formula, Product):
            parts = self.number(formula.left), self.number(formula.right)
            return facts._replace(
                parts=parts, balance=sum(self.facts[one].balance for one in parts)
            )
        parts = self.number(formula.argument), self.number(formula.result)
        argument, result = self.facts[parts[0]], self.facts[parts[1]]
        if is_anaphor(formula):
            return facts._replace(parts=parts, balance=result.balance, is_anaphor=True)
        lefts, rights = result.left_arguments, result.right_arguments
        return facts._replace(
            parts=parts,
            balance=result.balance - argument.balance,
            target=result.target,
            left_arguments=(*lefts, parts[0]) if formula.slash == "\\" else lefts,
            right_arguments=(parts[0], *rights) if formula.slash == "/" else rights,
            is_plain=argument.is_plain and result.is_plain,
            is_simple=not argument.parts and result.is_simple,
            joins_clauses=_joins_clauses(formula),
        )

    def meet(self, first: int, second: int) -> bool:
        """Whether two formulas differ only in features, and those overlap at every atom."""
        one, other = self.facts[first], self.facts[second]
        if one.shape != other.shape:
            return False
        if isinstance(one.formula, Atom) and isinstance(other.formula, Atom):
            return bool(one.formula.features & other.formula.features)
        return all(map(self.meet, one.parts, other.parts))


def _joins_clauses(formula: Function) -> bool:
    steps, result = spine(formula)
    atoms = [*(step.argument for step in steps), result]
    are_sentences = all(isinstance(atom, Atom) and atom.name == "s" for atom in atoms)
    return are_sentences and [step.slash for step in steps] == ["/", "\\"]
