"""What the name of a column says about whether it holds hyponyms or hypernyms."""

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
_ENDING = re.compile(r"(?<=.)(word|name|term|lemma|phrase|sentence|concept|node|synset|id)s?$")


def breadth(heading: str) -> int | None:
    """A rank that is higher for the hypernyms' column, or None for a name that is not known.

    >>> breadth("Hyponyms"), breadth("lemma"), breadth("parent_word"), breadth("cat")
    (-3, 0, 2, None)
    """
    name = re.sub(r"[\W_]", "", heading.lower())
    spellings = name, name.removesuffix("s"), _ENDING.sub("", name)
    return next((_BREADTH[spelling] for spelling in spellings if spelling in _BREADTH), None)
