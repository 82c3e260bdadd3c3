"""The few constants from which negation and the quantifiers are built, in CPM.

An *effect* is a matrix with ``0 ≤ ρ ≤ I``. `negation` is ``I − ρ``, `meeting` is a Compr rule, and
`conjunction` is a spider. Each sends effects to effects, and only the first reverses their order.
"""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass

from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.grammar.terms import Apply, Const, Term


class Kind(enum.Enum):
    """What a connective does. The value is its name in a term."""

    NOT = "¬"
    MEAN = "½"
    MEET = "∘"
    AND = "∧"
    ABSENT = "∅"
    COPY = "Δ"
    ANTECEDENT = "antecedent"
    PRONOUN = "pronoun"
    """These two only mark a phrase, and are gone before the term becomes a network."""


class Negation(enum.Enum):
    """Why a negation is there. All three are ``I − ρ``."""

    OF_PREDICATE = "a word such as not, on a verb phrase"
    CANCELLING = "it undoes the negation around it, as in the scope of every"
    OTHER = "any other"


@dataclass(frozen=True)
class Connective(Entry):
    """The entry of a constant that no lexicon has, and to which no user gives a meaning."""

    kind: Kind = Kind.ABSENT
    operand: str = ""
    """For a meeting, the role whose rule it uses."""
    reason: Negation = Negation.OTHER


@functools.cache
def _constant(
    kind: Kind, formula: Formula, operand: str = "", reason: Negation = Negation.OTHER
) -> Const:
    entry = Connective(
        kind.value, formula, role="transparent", kind=kind, operand=operand, reason=reason
    )
    return Const(kind.value, entry)


def kind_of(term: Term) -> Kind | None:
    """The connective that a constant is, or that heads an application."""
    head, _ = term.unapply()
    is_connective = isinstance(head, Const) and isinstance(head.entry, Connective)
    return head.entry.kind if is_connective else None  # type: ignore[attr-defined]


def negation_in(term: Term) -> Negation | None:
    """If the term is a negation, which."""
    head = term.parts[0] if isinstance(term, Apply) else None
    return head.entry.reason if isinstance(head, Const) and kind_of(head) is Kind.NOT else None


def absent(atom: Formula) -> Term:
    """No value. A rule or a spider that is given it passes its other input on."""
    return _constant(Kind.ABSENT, atom)


def negator(atom: Formula, reason: Negation = Negation.OTHER) -> Const:
    """The constant that `negation` applies."""
    return _constant(Kind.NOT, Function("/", atom, atom), reason=reason)


def negation(term: Term, atom: Formula, reason: Negation = Negation.OTHER) -> Term:
    """``I − ρ`` (Lewis 2020)."""
    return Apply(negator(atom, reason), term)


def conjunction(first: Term, second: Term, atom: Formula) -> Term:
    """``ρ ⊙ σ``, as "and" has it."""
    return _binary(Kind.AND, first, second, atom)


def disjunction(first: Term, second: Term, atom: Formula) -> Term:
    """``I − (I − ρ) ⊙ (I − σ)``, by De Morgan's law."""
    first, second = (negation(one, atom, Negation.CANCELLING) for one in (first, second))
    return negation(conjunction(first, second, atom), atom)


def mean(first: Term, second: Term, atom: Formula) -> Term:
    """``(ρ + σ) / 2``."""
    return _binary(Kind.MEAN, first, second, atom)


def meeting(role: str, noun: Term, noun_atom: Formula, predicate: Term, atom: Formula) -> Term:
    """``Compr(noun, predicate)``, by the rule of a role such as ``subject``."""
    if kind_of(noun) is Kind.ABSENT:
        return predicate
    formula = Function("/", noun_atom, Function("/", atom, atom))
    return Apply(Apply(_constant(Kind.MEET, formula, role), noun), predicate)


def copier(formula: Formula, name: str) -> Const:
    """A linear copying of one antecedent. Constants of one ``name`` are one act of copying."""
    entry = _constant(Kind.COPY, Function("/", formula, Product(formula, formula))).entry
    return Const(name, entry)


def marked(kind: Kind, number: int, term: Term, atom: Formula) -> Term:
    """An antecedent or a pronoun. Those of one ``number`` belong together."""
    return Apply(Const(str(number), _constant(kind, Function("/", atom, atom)).entry), term)


def _binary(kind: Kind, first: Term, second: Term, atom: Formula) -> Term:
    assert isinstance(atom, Atom)
    formula = Function("/", atom, Function("/", atom, atom))
    return Apply(Apply(_constant(kind, formula), first), second)
