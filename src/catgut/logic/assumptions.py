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
    Or,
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
        if _is_comparison(predicate):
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


def _is_comparison(predicate: Predicate) -> bool:
    word = "as" if predicate.head.startswith("as ") else "than"
    has_rival = predicate.places == 1 and predicate.adjuncts == (Adjunct(word, 1),)
    return has_rival and bool(predicate.compares) and not predicate.standard


def _above(comparison: Predicate, first: Variable, second: Variable) -> Proposition:
    """That one thing has more of a quality than another, in the words of a comparison."""
    if comparison.head.startswith("as "):
        return negate(Holds(comparison, (second, first)))
    is_less = comparison.head.startswith("less ")
    return Holds(comparison, (second, first) if is_less else (first, second))


def _comparison(
    more: Predicate, predicates: Sequence[Predicate], relation: WordRelation
) -> Iterator[Assumption]:
    """A comparative ranks things. "Fast" is an upper part of its ranks, and "slow" a lower."""
    x, y, z = Variable(), Variable(), Variable()
    above, text = _above(more, x, y), f"{more.text!r} ranks things by how {more.compares} they are"
    yield _rule(text, [above], negate(_above(more, y, x)))
    yield _rule(text, [above], Or((_above(more, x, z), _above(more, z, y))))
    for other in predicates:
        is_adjective = other.pos == "a" and other.arity == 1 and not other.compares
        if other == more or not (is_adjective or _is_comparison(other)):
            continue
        quality = other.compares or other.head
        if quality != more.compares and relation(more.compares, quality, "a") != "disjoint":
            continue
        high, low = (x, y) if quality == more.compares else (y, x)
        text = f"{more.text!r} and {other.text!r} are on one scale"
        if not is_adjective:
            yield _rule(text, [above], _above(other, high, low))
            continue
        nouns = [one for one in predicates if one.pos == "n" and one.head == other.standard]
        both = [Holds(noun, (one,)) for noun in nouns if noun.arity == 1 for one in (x, y)]
        if both or not other.standard:  # Only among animals is a small animal smaller than others.
            yield _rule(text, [*both, Holds(other, (high,)), negate(Holds(other, (low,)))], above)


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
