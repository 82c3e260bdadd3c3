"""What a few English words say beyond themselves. A proof that uses one names it as assumed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.logic.forms import AGENT, PATIENT, SOLE, STRICTLY_SOLE, Claim, Condition
from catgut.logic.trees import Referent

_PLACES = ["in", "on", "at", "near", "inside", "outside", "beside", "under", "behind", "next to"]
_PLACES += ["in front of", "on top of"]
_STAYING = ("sit", "stand", "lie", "sleep", "rest", "live", "stay", "wait", "walk", "run", "swim")
_AS_PREPOSITIONS = {"wear": ("in", "with"), "have": ("with",)}


class Consequence(NamedTuple):
    """Some ``claims`` follow from a ``source``. They may speak of one new thing, `EVENT`."""

    source: Claim
    claims: tuple[Claim, ...]
    assumption: str


EVENT = "the event of a postulate"


def consequences(conditions: Sequence[Condition]) -> Iterator[Consequence]:
    """What follows from the claims of one box."""
    claims = [one for one in conditions if isinstance(one, Claim)]
    for claim in claims:
        if claim.pos == "v":
            yield from _of_verb(claim, claims)
        elif claim.lemma == "of" and claim.words and claim.words[0].entry.role == "possessive":
            owned, owner = claim.arguments
            having = (
                Claim("have", (EVENT,), "v", claim.words),
                Claim(AGENT, (EVENT, owner)),
                Claim(PATIENT, (EVENT, owned)),
            )
            yield Consequence(claim, having, "that one has what is one's own")


def _of_verb(verb: Claim, claims: Sequence[Claim]) -> Iterator[Consequence]:
    if verb.lemma not in _STAYING and verb.lemma not in _AS_PREPOSITIONS:
        return
    about = [
        one for one in claims if len(one.arguments) == 2 and one.arguments[0] == verb.arguments[0]
    ]
    roles: dict[str, Referent] = {one.lemma: one.arguments[1] for one in about}
    subject, tense = (
        next((roles[name] for name in (AGENT, SOLE, STRICTLY_SOLE) if name in roles), None),
        verb.tense.split(" and")[0],
    )
    if subject is None:
        return
    if PATIENT in roles:
        for name in _AS_PREPOSITIONS.get(verb.lemma, ()):
            claim = Claim(name, (subject, roles[PATIENT]), words=verb.words, tense=tense)
            yield Consequence(verb, (claim,), f"that to {verb.lemma} a thing is to be {name} it")
    elif verb.lemma in _STAYING:
        for place in (one for one in about if one.lemma in _PLACES):
            claim = Claim(
                place.lemma, (subject, place.arguments[1]), words=place.words, tense=tense
            )
            assumption = f"that to {verb.lemma} {place.lemma} a place is to be {place.lemma} it"
            yield Consequence(verb, (claim,), assumption)
