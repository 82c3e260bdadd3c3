"""Formulas of first-order logic, with the counting that numerals and "most" need.

They are called propositions here, since a `Formula` is a type of the grammar.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Variable:
    """A variable over entities. Variables are told apart by identity."""


@dataclass(frozen=True)
class Name:
    """A constant. A pronoun with no antecedent is one too, though it is not ``is_proper``."""

    text: str
    is_proper: bool = field(default=True, compare=False)
    is_person: bool = field(default=False, compare=False)


Term = Variable | Name


class Kind(StrEnum):
    """What a predicate comes from. The noun "fish" and the verb "fish" are two predicates."""

    PROPERTY = "property"
    VERB = "verb"
    OPAQUE = "opaque"
    """A whole phrase, built on a word that has no logical meaning."""


class Adjunct(NamedTuple):
    """An adverb, or a preposition with the number of its objects."""

    word: str
    places: int = 0


@dataclass(frozen=True)
class Predicate:
    """A word with the adjuncts that modify it, as in "hunt in".

    Attributes:
        head: The word's lemma.
        kind: What sort of word it is.
        places: The number of its own arguments. Those of its adjuncts follow them.
        adjuncts: Its adjuncts, in alphabetical order.
        standard: The noun that an adjective is relative to: a small elephant is no small animal.
        pos: The head's part of speech in WordNet.
        compares: The adjective of which the head is the comparative, if it is one.
        spellings: Other keys under which a world may list the head.
        is_implicit: Whether it holds of everything in a world that does not list it.
    """

    head: str
    kind: Kind
    places: int
    adjuncts: tuple[Adjunct, ...] = ()
    standard: str = ""
    pos: str = field(default="", compare=False)
    compares: str = field(default="", compare=False)
    spellings: tuple[str, ...] = field(default=(), compare=False)
    is_implicit: bool = field(default=False, compare=False)

    @property
    def text(self) -> str:
        """The head and the adjuncts, with spaces between them."""
        head = f"{self.head} for {self.standard}" if self.standard else self.head
        return " ".join([head, *(adjunct.word for adjunct in self.adjuncts)])

    @property
    def arity(self) -> int:
        """The number of all its arguments."""
        return self.places + sum(adjunct.places for adjunct in self.adjuncts)

    def adjunct_places(self) -> list[range]:
        """Where the arguments of each adjunct are among all the arguments."""
        found, start = [], self.places
        for adjunct in self.adjuncts:
            found.append(range(start, start + adjunct.places))
            start += adjunct.places
        return found


def kept_places(given: int, wanted: int) -> list[int]:
    """The arguments that a verb keeps when it is used with fewer. The indirect object goes first.

    >>> kept_places(3, 2), kept_places(2, 1)
    ([0, 2], [0])
    """
    return [0, *range(given - wanted + 1, given)] if wanted else []


class Quantity(StrEnum):
    """The determiners that are not written with ∃ and ∀."""

    AT_LEAST = "at least"
    AT_MOST = "at most"
    EXACTLY = "exactly"
    MOST = "most"
    FEW = "few"
    MANY = "many"
    ANY = "any"
    """It stands for "some" or for "every", until its context is known."""


class Proposition:
    """A formula of logic. `printing.show` writes it out."""

    @property
    def parts(self) -> tuple[Proposition, ...]:
        """The formulas directly inside this one."""
        return ()

    def rebuild(self, change: Callable[[Proposition], Proposition]) -> Proposition:
        """The same connective on changed parts."""
        return self

    def walk(self) -> Iterator[Proposition]:
        """Every formula in this one, itself first."""
        stack = [self]
        while stack:
            proposition = stack.pop()
            yield proposition
            stack.extend(reversed(proposition.parts))

    @cached_property
    def free(self) -> tuple[Variable, ...]:
        """The free variables, in order of appearance."""
        inner = [variable for part in self.parts for variable in part.free]
        if isinstance(self, Binder):
            inner = [variable for variable in inner if variable is not self.variable]
        own = [term for term in terms_of(self) if isinstance(term, Variable)]
        return tuple(dict.fromkeys([*own, *inner]))


@dataclass(frozen=True)
class Holds(Proposition):
    """A predicate holds of these terms."""

    predicate: Predicate
    terms: tuple[Term, ...]

    def with_adjunct(self, word: str, terms: tuple[Term, ...]) -> Holds:
        """The predicate with one more adjunct, whose objects are ``terms``."""
        old = self.predicate
        pairs = [
            (adjunct, self.terms[places.start : places.stop])
            for adjunct, places in zip(old.adjuncts, old.adjunct_places())
        ]
        pairs = sorted([*pairs, (Adjunct(word, len(terms)), terms)], key=lambda pair: pair[0])
        objects = [term for _, given in pairs for term in given]
        adjuncts = tuple(adjunct for adjunct, _ in pairs)
        return Holds(replace(old, adjuncts=adjuncts), (*self.terms[: old.places], *objects))


@dataclass(frozen=True)
class Equal(Proposition):
    """Two terms stand for one entity."""

    left: Term
    right: Term


@dataclass(frozen=True)
class Connective(Proposition):
    """A formula whose truth depends on that of its operands alone."""

    operands: tuple[Proposition, ...]

    @property
    def parts(self) -> tuple[Proposition, ...]:
        return self.operands

    def rebuild(self, change: Callable[[Proposition], Proposition]) -> Proposition:
        return type(self)(tuple(map(change, self.operands)))


class Not(Connective):
    """The one operand is false."""


class And(Connective):
    """Every operand is true."""


class Or(Connective):
    """Some operand is true."""


class Implies(Connective):
    """The first operand is false or the second is true."""


TRUE = And(())


@dataclass(frozen=True)
class Binder(Proposition):
    """A formula that binds a variable in each of its ``bodies``."""

    variable: Variable
    bodies: tuple[Proposition, ...]

    @property
    def parts(self) -> tuple[Proposition, ...]:
        return self.bodies

    def rebuild(self, change: Callable[[Proposition], Proposition]) -> Proposition:
        return replace(self, bodies=tuple(map(change, self.bodies)))


class Exists(Binder):
    """The one body holds of something."""


class ForAll(Binder):
    """The one body holds of everything."""


class Outnumbers(Binder):
    """The first body holds of more things than the second."""


@dataclass(frozen=True)
class Counted(Binder):
    """So many of the things of which the first body holds satisfy the second."""

    quantity: Quantity
    number: int | None = None


@dataclass(frozen=True)
class Unique(Binder):
    """The one body holds of ``term`` and of nothing else."""

    term: Term


def terms_of(proposition: Proposition) -> tuple[Term, ...]:
    """The terms that a formula holds itself, outside its parts."""
    if isinstance(proposition, Holds):
        return proposition.terms
    if isinstance(proposition, Equal):
        return proposition.left, proposition.right
    return (proposition.term,) if isinstance(proposition, Unique) else ()


def conjuncts(proposition: Proposition) -> list[Proposition]:
    """The formulas that this one joins with "and", at any depth."""
    if not isinstance(proposition, And):
        return [proposition]
    return [conjunct for operand in proposition.operands for conjunct in conjuncts(operand)]


def all_of(propositions: Iterable[Proposition]) -> Proposition:
    """A flat conjunction with no atom twice, or its only conjunct."""
    operands, atoms = [], set()
    for conjunct in (one for proposition in propositions for one in conjuncts(proposition)):
        if isinstance(conjunct, Holds):
            if conjunct in atoms:
                continue
            atoms.add(conjunct)
        operands.append(conjunct)
    return operands[0] if len(operands) == 1 else And(tuple(operands))


def negate(proposition: Proposition) -> Proposition:
    """The negation of a formula."""
    return Not((proposition,))


def exists(variables: Iterable[Variable], body: Proposition) -> Proposition:
    """The body under ∃ for each variable, the first outermost."""
    for variable in reversed(list(variables)):
        body = Exists(variable, (body,))
    return body


def for_all(variables: Iterable[Variable], body: Proposition) -> Proposition:
    """The body under ∀ for each variable, the first outermost."""
    for variable in reversed(list(variables)):
        body = ForAll(variable, (body,))
    return body


def substitute(proposition: Proposition, variable: Variable, term: Term) -> Proposition:
    """A formula with a term in place of a free variable. No binder in it may bind the term."""
    if variable not in proposition.free:
        return proposition

    def changed(old: Term) -> Term:
        return term if old is variable else old

    if isinstance(proposition, Holds):
        return Holds(proposition.predicate, tuple(map(changed, proposition.terms)))
    if isinstance(proposition, Equal):
        return Equal(changed(proposition.left), changed(proposition.right))
    if isinstance(proposition, Unique):
        proposition = replace(proposition, term=changed(proposition.term))
        if proposition.variable is variable:
            return proposition
    return proposition.rebuild(lambda part: substitute(part, variable, term))
