"""How an ordinary word lets its quantified arguments take scope. Values here are terms.

Quantifiers take surface scope within their clause, and over its adverbs.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from catgut.grammar.entries import Entry, Tag
from catgut.grammar.formulas import Atom, Formula, Function, Product, spine
from catgut.grammar.terms import Apply, Const, Lambda, Term, Value, fresh_variable, quote
from catgut.logic.vocabulary import logic_of
from catgut.semantics.connectives import (
    Kind,
    Negation,
    absent,
    kind_of,
    meeting,
    negation_in,
)
from catgut.semantics.quantifiers import EVERY, Quantified

_S = Atom("s")
_NO_COMMON_NOUNS = (Tag.NAME, Tag.UNBOUND, "expletive")

Saturated = Callable[[Sequence[Value]], Term]
"""A word's value, given all its arguments."""


def curried(count: int, saturated: Saturated, given: tuple[Value, ...] = ()) -> Value:
    if len(given) == count:
        return saturated(given)
    return lambda argument: curried(count, saturated, (*given, argument))


def applied(function: Value, arguments: Sequence[Value]) -> Term:
    return quote(functools.reduce(lambda partial, value: partial(value), arguments, function))


def _nothing(formula: Formula) -> Value:
    """No value, at any type."""
    if isinstance(formula, Function):
        return lambda _: _nothing(formula.result)
    if isinstance(formula, Product):
        return _nothing(formula.left), _nothing(formula.right)
    return absent(formula)


def own_matrix(value: Value, formula: Formula) -> Term:
    """A phrase's own matrix: what it gives when its arguments are absent."""
    return applied(value, [_nothing(step.argument) for step in spine(formula)[0]])


def ordinary(word: Term, formula: Formula, role: str) -> Value:
    """A word that is not logical. It is where a quantified argument takes its scope."""
    steps, result = spine(formula)
    if not isinstance(result, Atom):
        return word
    scoping = Scoping(steps, result, role, functools.partial(applied, word))
    return curried(len(steps), scoping.of)


_Modifier = Callable[[Term], Term]


class _Clause(Apply):
    """A clause with a quantified object. ``modified`` makes it again, with more in that scope."""

    __slots__ = ("modified",)

    def __init__(self, modified: Callable[[_Modifier], Term]) -> None:
        super().__init__(*modified(lambda scope: scope).parts)
        self.modified = modified

    def rebuild(self, parts: list[Term]) -> Term:
        return Apply(*parts)


def _is_bare(phrase: Term) -> bool:
    """Whether a noun phrase is a plural or a mass with no determiner, perhaps with modifiers."""
    head, arguments = phrase.unapply()
    if not isinstance(head, Const):
        return False
    entry: Entry = head.entry
    if "bare" in entry.tags:
        return True
    if not arguments:  # A lexicon of the user's may have no tags at all.
        is_name = entry.word[:1].isupper() or not entry.tags.isdisjoint(_NO_COMMON_NOUNS)
        return entry.role == "noun" and not is_name and logic_of(entry) is None
    steps, result = spine(entry.formula or _S)
    if kind_of(head) is Kind.ANTECEDENT:
        return _is_bare(arguments[-1])
    if not steps or entry.role in ("coordinator", "possessive") or kind_of(head) is not None:
        return False
    return steps[-1].argument == result and _is_bare(arguments[-1])


def _is_negated(clause: Term) -> bool:
    """Whether "not" is on the predicate, under nothing but auxiliaries and adverbs."""
    while not negation_in(clause):
        head, arguments = clause.unapply()
        if isinstance(head, Lambda):
            clause = head.parts[0]
        elif kind_of(head) is Kind.MEET:
            clause = arguments[-1]
        elif (
            isinstance(head, Const)
            and len(arguments) > 1
            and head.entry.role in ("transparent", "adverb", "preposition")
        ):
            clause = arguments[-2]
        else:
            return False
    return negation_in(clause) is Negation.OF_PREDICATE


class Scoping:
    """Lets a word's quantified arguments take scope over it: the subject, and then left to right.

    The *outer* argument is the subject, or the phrase that the word modifies. It stays outside the
    scope of the others.
    """

    def __init__(
        self, steps: Sequence[Function], result: Formula, role: str, saturated: Saturated
    ) -> None:
        self.steps, self.result, self.role, self.saturated = steps, result, role, saturated
        self.outer: int | None = None
        last = steps[-1].argument if steps else None
        if role == "possessive" and steps and isinstance(steps[0].argument, Atom):
            self.outer = 0
        elif result == _S and role == "verb":
            lefts = [at for at, step in enumerate(steps) if step.slash != "/"]
            self.outer = lefts[-1] if lefts else None
        elif isinstance(last, Atom) and last != _S and role != "verb":
            self.outer = len(steps) - 1

    def of(self, arguments: Sequence[Value]) -> Term:
        """The word's value on all its arguments."""
        subject = arguments[self.outer] if self.outer is not None and self.result == _S else None
        if isinstance(subject, Term) and _is_bare(subject):  # "Cats do not fly" says that none do.
            assert self.outer is not None
            formula, given = self.steps[self.outer].argument, list(arguments)
            given[self.outer] = absent(formula)
            if _is_negated(predicate := self.of(given)):
                return Quantified(EVERY, subject, formula).over(lambda _: predicate, "subject", _S)
        places = [at for at, value in enumerate(arguments) if isinstance(value, Quantified)]
        if not places:
            return self.modifying(arguments) if self.is_adverbial else self.saturated(arguments)
        if self.role == "coordinator" and self.result != _S:
            return coordinated(arguments, self.saturated)
        place = self.outer if self.outer in places else places[0]
        phrase: Quantified = arguments[place]
        given = list(arguments)

        def scope(noun: Term) -> Term:
            return self.of([*given[:place], noun, *given[place + 1 :]])

        if place == self.outer and self.result != _S:  # As in "no cat in the house".
            return Quantified(phrase.quantifier, scope(phrase.noun), self.result)
        if place == self.outer:
            return phrase.over(scope, "subject", self.result)
        role = "preposition" if self.role == "preposition" else "object"
        if self.outer is None:
            return phrase.over(scope, role, self.result)
        formula = self.steps[self.outer].argument
        given[self.outer] = _nothing(formula)
        outer_step, outer = self.steps[self.outer], arguments[self.outer]

        def modified(modifier: _Modifier) -> Term:
            clause = phrase.over(lambda noun: _modified(scope(noun), modifier), role, self.result)
            return after_meeting([outer_step], [outer], clause, self.result)

        return _Clause(modified)

    @property
    def is_adverbial(self) -> bool:
        """Whether its last two arguments are a verb phrase that it modifies, and a subject."""
        if self.role not in ("adverb", "preposition") or len(self.steps) < 2 or self.result != _S:
            return False
        return self.steps[-2].argument == self.steps[-1]

    def modifying(self, arguments: Sequence[Value]) -> Term:
        """In "chases no dog quickly", the adverb goes inside the scope of the object."""
        *others, verb_phrase, subject = arguments
        variable = fresh_variable()
        body = applied(verb_phrase, [variable])
        if not isinstance(body, _Clause):
            return self.saturated([*others, Lambda(variable.name, body), subject])

        def own(scope: Term) -> Term:
            return self.saturated([*others, lambda _: scope, absent(self.steps[-1].argument)])

        def modified(modifier: _Modifier) -> Term:
            clause = body.modified(lambda scope: modifier(own(scope)))
            return clause.substitute(variable.name, quote(subject))

        return _Clause(modified)


def _modified(clause: Term, modifier: _Modifier) -> Term:
    return clause.modified(modifier) if isinstance(clause, _Clause) else modifier(clause)


def coordinated(phrases: Sequence[Value], joined: Saturated) -> Term:
    """Noun phrases with one quantifier share it. Others each stand for their own term."""
    first = phrases[0]
    if all(isinstance(one, Quantified) and one.quantifier == first.quantifier for one in phrases):
        return Quantified(first.quantifier, joined([one.noun for one in phrases]), first.atom)
    return joined(phrases)


def after_meeting(
    steps: Sequence[Function], arguments: Sequence[Value], predicate: Term, result: Formula
) -> Term:
    """A predicate's matrix, once it has met the arguments that were kept from it."""
    for step, argument in zip(steps, arguments):
        atom = spine(step.argument)[1]
        if not isinstance(atom, Atom):
            continue
        role = "adjective"
        if result == _S:
            role = "adverb" if atom == _S else "object" if step.slash == "/" else "subject"
        predicate = meeting(role, own_matrix(argument, step.argument), atom, predicate, result)
    return predicate
