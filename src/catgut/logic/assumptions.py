"""What the solver may take for granted about the words of one problem.

Each assumption is a formula, so that a world can be checked against it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from catgut.logic.first_order.determiners import PERSON
from catgut.logic.first_order.propositions import (
    TRUE,
    Adjunct,
    Counted,
    Equal,
    Holds,
    Implies,
    Kind,
    Name,
    Predicate,
    Proposition,
    Quantity,
    Unique,
    Variable,
    all_of,
    exists,
    for_all,
    kept_places,
    negate,
    terms_of,
)
from catgut.logic.smt import shape_of

WordRelation = Callable[[str, str, str], str | None]
"""From two lemmas and their part of speech to ``below``, ``disjoint`` or None."""
_THAN = (Adjunct("than", 1),)
_MAX_NAMES = 30
"""With more names than this, they are not assumed to name different things."""


@dataclass(frozen=True)
class Assumption:
    """Something that a proof takes for granted, in words and as a formula."""

    text: str
    formula: Proposition

    def __str__(self) -> str:
        return self.text


def _rule(text: str, conditions: Sequence[Proposition], consequence: Proposition) -> Assumption:
    body = Implies((all_of(conditions), consequence))
    return Assumption(text, for_all(body.free, body))


def about_words(formulas: Sequence[Proposition], relation: WordRelation) -> list[Assumption]:
    """The assumptions that relate the predicates and the names of some formulas."""
    parts = [part for formula in formulas for part in formula.walk()]
    predicates = list(dict.fromkeys(part.predicate for part in parts if isinstance(part, Holds)))
    found = list(_about_names(parts, predicates))
    for one, other in itertools.permutations(predicates, 2):
        found += _inclusion(one, other, relation)
    for one, other in itertools.combinations(predicates, 2):
        found += _exclusion(one, other, relation)
    for predicate in predicates:
        if predicate.compares and predicate.adjuncts == _THAN and predicate.places == 1:
            found += _comparison(predicate, predicates, relation)
    return found


def _inclusion(narrow: Predicate, broad: Predicate, relation: WordRelation) -> Iterator[Assumption]:
    """A predicate implies one with a broader head, fewer adjuncts or fewer objects."""
    if (narrow.kind, narrow.standard) != (broad.kind, broad.standard):
        return
    if narrow.places != broad.places and (narrow.kind != Kind.VERB or narrow.places < broad.places):
        return
    terms = tuple(Variable() for _ in range(narrow.arity))
    choices = [
        [places for own, places in zip(narrow.adjuncts, narrow.adjunct_places()) if own == wanted]
        for wanted in broad.adjuncts
    ]
    if not all(choices):
        return
    if narrow.head != broad.head:
        is_comparable = narrow.pos and narrow.pos == broad.pos and not narrow.compares
        if not is_comparable or relation(narrow.head, broad.head, narrow.pos) != "below":
            return
    text = f"{narrow.text!r} implies {broad.text!r}"
    if narrow.text == broad.text:
        text = f"an object of {narrow.text!r} can be left out"
    for chosen in itertools.product(*choices):
        if len(set(chosen)) == len(chosen):
            places = [*kept_places(narrow.places, broad.places), *itertools.chain(*chosen)]
            kept = tuple(terms[place] for place in places)
            yield _rule(text, [Holds(narrow, terms)], Holds(broad, kept))


def _exclusion(one: Predicate, other: Predicate, relation: WordRelation) -> Iterator[Assumption]:
    are_sets = one.arity == other.arity == 1 and one.kind == other.kind == Kind.PROPERTY
    are_alike = one.pos and (one.pos, one.standard) == (other.pos, other.standard)
    if not are_sets or not are_alike or one.adjuncts or other.adjuncts:
        return
    if relation(one.head, other.head, one.pos) == "disjoint":
        thing = (Variable(),)
        text = f"{one.text!r} and {other.text!r} exclude each other"
        yield _rule(text, [Holds(one, thing)], negate(Holds(other, thing)))


def _comparison(
    more: Predicate, predicates: Sequence[Predicate], relation: WordRelation
) -> Iterator[Assumption]:
    """A comparative is a strict order. "Fast" is an upper part of it, and "slow" a lower one."""
    x, y, z = Variable(), Variable(), Variable()
    above = Holds(more, (x, y))
    yield _rule(f"{more.text!r} is transitive", [above, Holds(more, (y, z))], Holds(more, (x, z)))
    yield _rule(f"{more.text!r} never holds both ways", [above], negate(Holds(more, (y, x))))
    for other in predicates:
        if other.places != 1 or other == more:
            continue
        if other.compares and other.adjuncts == _THAN:
            if relation(more.compares, other.compares, "a") == "disjoint":
                text = f"{more.text!r} is the converse of {other.text!r}"
                yield _rule(text, [above], Holds(other, (y, x)))
        elif other.pos == "a" and not (other.adjuncts or other.standard or other.compares):
            text = f"what is {more.text} something {other.text} is {other.text}"
            if other.head == more.compares:
                yield _rule(text, [above, Holds(other, (y,))], Holds(other, (x,)))
            elif relation(more.compares, other.head, "a") == "disjoint":
                text = f"what something {other.text} is {more.text} is {other.text} too"
                yield _rule(text, [above, Holds(other, (x,))], Holds(other, (y,)))


def _about_names(
    parts: Sequence[Proposition], predicates: Sequence[Predicate]
) -> Iterator[Assumption]:
    terms = [term for part in parts for term in terms_of(part)]
    names = list(dict.fromkeys(term for term in terms if isinstance(term, Name)))
    if any(predicate == PERSON for predicate in predicates):
        for name in names:
            if name.is_person:
                yield Assumption(f"{name.text!r} is a person", Holds(PERSON, (name,)))
    equations = [part for part in parts if isinstance(part, Equal)]
    proper = [name for name in names if name.is_proper]
    if len(proper) > _MAX_NAMES or not (
        equations or any(isinstance(one, Counted) for one in parts)
    ):
        return
    for one, other in itertools.combinations(proper, 2):
        is_at_issue = Equal(one, other) in equations or Equal(other, one) in equations
        if not is_at_issue and set(one.text.split()).isdisjoint(other.text.split()):
            text = f"{one.text!r} and {other.text!r} name different things"
            yield Assumption(text, negate(Equal(one, other)))


def descriptions(formula: Proposition) -> dict[str, Unique]:
    """One of each phrase with a singular "the" in a formula, by its shape."""
    found = [part for part in formula.walk() if isinstance(part, Unique)]
    return {shape_of(part.variable, *part.bodies).text: part for part in found}


def _words_of(description: Unique) -> str:
    atoms = [part for part in description.bodies[0].walk() if isinstance(part, Holds)]
    return ", ".join(dict.fromkeys(atom.predicate.text for atom in atoms)) or "thing"


def at_most_one(description: Unique) -> Assumption:
    """That a description fits no two things."""
    single = Counted(description.variable, (*description.bodies, TRUE), Quantity.AT_MOST, 1)
    return Assumption(
        f"'the' ({_words_of(description)}) fits only one thing", for_all(single.free, single)
    )


def at_least_one(description: Unique) -> Assumption:
    """That a description with no free variable fits something, even under "not" or "if"."""
    fits = exists([description.variable], *description.bodies)
    return Assumption(f"'the' ({_words_of(description)}) fits something", fits)
