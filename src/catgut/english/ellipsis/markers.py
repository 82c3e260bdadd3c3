r"""The words that mark an ellipsis, with the types that they have until it is resolved.

A marker is parsed at the type of what it stands for: "does too" as ``np\s``, and the "and" of
"Alice drinks tea and Bob coffee" as ``((s\s)/np)/np``. Its antecedents are put in front of that
type once they are known.
"""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass

from catgut.english.features import Feature, typed
from catgut.english.tokens import STOPS
from catgut.grammar.entries import Entry, Tag


class Kind(enum.Enum):
    """What a marker leaves out."""

    AUXILIARY = "a verb phrase, or all of one but an object: Bob will, Bob will a coat"
    PRO_VERB = "a verb phrase, for which it stands itself: Bob did so"
    STRIPPING = "all of a clause but one phrase: Bob too, not Bob"
    GAPPING = "all of a clause but two or three phrases: and Bob coffee"


class Family(enum.Enum):
    """The auxiliaries, by the form of verb that follows them."""

    DO = "do"
    MODAL = "modal"
    TO = "to"
    HAVE = "have"
    BE = "be"


class Takes(enum.Enum):
    """What follows a marker that has more than one use."""

    USUAL = "what usually does: nothing after an auxiliary, and several remnants after a gap"
    OBJECT = "an auxiliary's object"
    REMNANT = "one remnant"


@dataclass(frozen=True)
class Marker:
    """A phrase that marks an ellipsis.

    Attributes:
        auxiliary: The word in it that goes before the restored verb, if any.
        is_negative: It denies what it copies: "did not", "not Bob".
        is_additive: It says the same of another: "does too", "so will".
        is_inverted: Its subject or its remnant follows it: "so does Bob", "not Bob".
    """

    phrase: str
    kind: Kind
    auxiliary: str = ""
    is_negative: bool = False
    is_additive: bool = False
    is_inverted: bool = False

    @property
    def family(self) -> Family:
        """The family of its auxiliary."""
        return FAMILIES.get(self.auxiliary, Family.DO)


MODALS = ("will", "would", "can", "could", "may", "might", "must", "shall", "should")
FAMILIES = {
    **dict.fromkeys(("do", "does", "did", "done", "doing"), Family.DO),
    **dict.fromkeys((*MODALS, "'ll", "'d", "ought to", "had better"), Family.MODAL),
    **dict.fromkeys(("have", "has", "had", "'ve"), Family.HAVE),
    **dict.fromkeys(("is", "are", "am", "was", "were", "be", "been", "being"), Family.BE),
    **dict.fromkeys(("'s", "'re", "'m"), Family.BE),
    "to": Family.TO,
}
CONNECTIVES = ("and", "but", "or", "nor", ",", *STOPS)
"""The words that can introduce a gapped clause."""
ADVERBS = ("then", "maybe", "perhaps", "sometimes")
"""These can stand before a lone remnant, and stay before its clause: "and then Bob"."""

_AGREEMENT = {
    **dict.fromkeys(("does", "has", "is", "'s"), (Feature.SINGULAR,)),
    **dict.fromkeys(("do", "have"), (Feature.PLAIN,)),
    **dict.fromkeys(("are", "were", "'re"), (Feature.PLURAL,)),
    **dict.fromkeys(("am", "'m"), (Feature.FIRST,)),
    "was": (Feature.WAS,),
}
_FORMS = {
    "do": "s_fin_b",
    "have": "s_fin_b",
    "be": "s_b",
    "been": "s_en",
    "done": "s_en",
    "doing": "s_ing",
    "to": "s_to",
}
_FINITE = ("do", "does", "did", *MODALS, "have", "has", "had", "is", "are", "am", "was", "were")

_MODIFIER = r"((np\s_vfin)\(np\s_fin))"
_COMPLEMENT = r"(np\s_adj_to_ing_pass)"
_ANY_CASE = "np_nom_acc"
_GAPS = (
    (_ANY_CASE, "np_acc"),
    (_ANY_CASE, _MODIFIER),
    (_ANY_CASE, _COMPLEMENT),
    ("(s/s)", _ANY_CASE),
    (_ANY_CASE, "np_acc", _MODIFIER),
    (_ANY_CASE, _MODIFIER, _MODIFIER),
    (_ANY_CASE, "np_acc", "np_acc"),
)
"""The remnants of a gapped clause, from left to right."""


def _markers() -> list[Marker]:
    found = []
    for word in (*_FINITE, "be", "been", "to"):
        auxiliary = functools.partial(Marker, kind=Kind.AUXILIARY, auxiliary=word)
        found.append(auxiliary(word))
        found += [
            auxiliary(f"{word} {tail}", is_additive=True) for tail in ("too", "also", "as well")
        ]
        if word in _FINITE:
            found += [
                auxiliary(f"{word} not", is_negative=True),
                auxiliary(f"{word} not either", is_negative=True, is_additive=True),
                auxiliary(f"so {word}", is_additive=True, is_inverted=True),
            ]
            found += [
                auxiliary(f"{head} {word}", is_negative=True, is_additive=True, is_inverted=True)
                for head in ("neither", "nor")
            ]
    found += [
        Marker(f"{word} not", Kind.AUXILIARY, word, is_negative=True)
        for word in ("'s", "'re", "'m")
    ]
    found += [
        Marker(f"{word} {tail}", Kind.PRO_VERB, word)
        for word in ("do", "does", "did", "done", "doing")
        for tail in ("so", "it", "that", "likewise", "the same", "the same thing")
    ]
    found += [Marker(word, Kind.STRIPPING, is_additive=True) for word in ("too", "as well", "also")]
    found += [Marker(word, Kind.STRIPPING, is_negative=True) for word in ("neither", "either")]
    found.append(Marker("not", Kind.STRIPPING, is_negative=True, is_inverted=True))
    found.append(Marker("never", Kind.STRIPPING, is_negative=True, is_inverted=True))
    found += [Marker(word, Kind.STRIPPING, is_inverted=True) for word in ADVERBS]
    return found + [Marker(word, Kind.GAPPING) for word in CONNECTIVES]


MARKERS = {marker.phrase: marker for marker in _markers()}
FIRST_WORDS = frozenset(phrase.split()[0] for phrase in MARKERS)
LONGEST = max(len(phrase.split()) for phrase in MARKERS)


def marker_of(entry: Entry | None) -> Marker | None:
    """The marker that an entry was made for by `marker_entries`, if it was."""
    if entry is None or Tag.ELLIPSIS not in entry.tags or Tag.OWN in entry.tags:
        return None
    return MARKERS.get(entry.word)


@functools.cache
def marker_entries(phrase: str, takes: Takes = Takes.USUAL) -> tuple[Entry, ...]:
    r"""A marker's entries before it is resolved.

    Args:
        phrase: A key of `MARKERS`.
        takes: What follows it.

    >>> print(*marker_entries("will too"), *marker_entries("will", Takes.OBJECT), sep="\n")
    will too : np\s
    will : (np\s)/np
    """
    marker = MARKERS[phrase]
    tags = [Tag.ELLIPSIS, Tag.PLACEHOLDER, *_AGREEMENT.get(marker.auxiliary, ())]
    role = "verb"
    lemma = marker.auxiliary if marker.family in (Family.MODAL, Family.TO) else marker.family.value
    if marker.kind is Kind.GAPPING:
        gaps = [(_ANY_CASE,), (_MODIFIER,)] if takes is Takes.REMNANT else _GAPS
        role, lemma, types = "coordinator", phrase, [_gapping_type(gap) for gap in gaps]
    elif marker.kind is Kind.STRIPPING:
        role, lemma = "adverb", "too" if marker.is_additive else phrase
        follows = marker.is_inverted or takes is Takes.REMNANT
        types = [
            f"s_xfin/{remnant}" if follows else rf"{remnant}\s_xfin"
            for remnant in (_ANY_CASE, _MODIFIER)
        ]
    elif marker.is_inverted:
        types = ["s/np_nom"]
    else:
        predicate = rf"np\{_FORMS.get(marker.auxiliary, 's')}"
        types = [f"({predicate})/np" if takes is Takes.OBJECT else predicate]
    # Three remnants, or a last one that is a predicate, are the rarer gaps.
    return tuple(
        entry
        for place, type_ in enumerate(types)
        for entry in typed(phrase, type_, role, lemma, 0 if place < 2 else 1, tags)
    )


def _gapping_type(remnants: tuple[str, ...]) -> str:
    formula = r"s\s_joined"
    for remnant in reversed(remnants):
        formula = f"({formula})/{remnant}"
    return formula
