"""What the name of a column or of a relation says about hyponyms and hypernyms."""

from __future__ import annotations

import re

EVERYDAY, TECHNICAL = 2, 3
"""The size of `breadth` for a name that could well be a word of the table, and for a term."""

_NAMES = {
    -TECHNICAL: "hyponym hypo subclass subtype subcategory subconcept narrower",
    -EVERYDAY: "child children member instance specific narrow sub subordinate",
    -1: "word1",
    0: "word term item lemma name node id synset",
    1: "word2",
    EVERYDAY: "parent ancestor category categories class type kind group general broad super",
    TECHNICAL: "hypernym hyperonym hyper superordinate superclass supertype supercategory "
    "superconcept broader",
}
_BREADTH = {name: rank for rank, names in _NAMES.items() for name in names.split()}
_HYPONYMY = re.compile(
    r"hyp\d|hyper(nymy?)?|is(an?)?|(is)?a?(hyponym|instance|kind|subclass|type)of"
)
_OTHER_RELATION = re.compile(
    r"rhyp(\d|er)|(hypo|cohypo?|mero|holo|syn|ant)(o?nymy?)?|coord|norel|random[njv]?|other|attri"
    r"|event|partof|hasa|madeof|hypernymof"
)
_ENDING = re.compile(r"(?<=.)(word|name|term|lemma|phrase|sentence|concept|node|synset|id)s?$")


def is_hyponymy(relation: str) -> bool | None:
    """Whether a relation makes the first word a kind of the second, or None if it is not known.

    >>> is_hyponymy("hyp-2"), is_hyponymy("r-hyp-2"), is_hyponymy("mero"), is_hyponymy("cat")
    (True, False, False, None)
    """
    name = re.sub(r"[\W_]", "", relation.lower())
    if _HYPONYMY.fullmatch(name):
        return True
    return False if _OTHER_RELATION.fullmatch(name) else None


def breadth(heading: str) -> int | None:
    """A rank that is higher for the hypernyms' column, or None for a name that is not known.

    >>> breadth("Hyponyms"), breadth("lemma"), breadth("parent_word"), breadth("cat")
    (-3, 0, 2, None)
    """
    name = re.sub(r"[\W_]", "", heading.lower())
    spellings = name, name.removesuffix("s"), _ENDING.sub("", name)
    return next((_BREADTH[spelling] for spelling in spellings if spelling in _BREADTH), None)
