"""A word's role, which decides how its meaning is wired, and the role that it has by default."""

from __future__ import annotations

import functools

from catgut.grammar.formulas import Atom, Formula, Function, spine

CONTENT_ROLES = ("noun", "verb", "adjective", "adverb", "preposition")
"""Roles of words that bring a vector or a matrix of their own."""
WIRED_ROLES = ("coordinator", "relative", "possessive", "transparent")
"""Roles of words that mean nothing but a pattern of wires and spiders."""

# The lexicon format promises these words their usual roles, as in the papers' own lexicons.
_COORDINATORS = {"and", "or", "but", "nor", "before", "after", "while", "because"}
_RELATIVES = {"who", "whom", "which", "that"}
_POSSESSIVES = {"my", "your", "his", "her", "its", "our", "their", "'s"}
_ARTICLES = {"a", "an", "the"}


@functools.lru_cache(maxsize=4096)
def default_role(word: str, formula: Formula | None) -> str:
    r"""The role that a lower-case word and its type suggest.

    >>> from catgut.grammar.formulas import parse_formula
    >>> [default_role(word, parse_formula(r"(n\n)/n")) for word in ("and", "near")]
    ['coordinator', 'preposition']
    """
    if not isinstance(formula, Function):
        return "noun"
    steps, result = spine(formula)
    first, second = formula.argument, formula.result
    makes_modifier = isinstance(second, Function) and second.argument == second.result
    if word in _COORDINATORS and makes_modifier and steps[1].argument == first:
        return "coordinator"
    if word in _RELATIVES and len(steps) == 2 and isinstance(first, Function):
        return "relative"
    if all(isinstance(step.argument, Atom) for step in steps) and result != Atom("s"):
        if word in _POSSESSIVES:
            return "possessive"
        if word in _ARTICLES and len(steps) == 1:
            return "transparent"
    if first == second:
        return "adverb" if result == Atom("s") or isinstance(first, Function) else "adjective"
    if makes_modifier:
        return "preposition"
    return "verb" if result == Atom("s") else "adjective"
