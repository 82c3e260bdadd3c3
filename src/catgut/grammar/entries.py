"""A lexical entry, and the grammatical role that decides how its meaning is wired."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field, replace
from functools import cached_property

from catgut.grammar.formulas import (
    Atom,
    Formula,
    Function,
    is_anaphor,
    spine,
    wire_features,
    without_anaphora,
)
from catgut.grammar.pregroup import Wires, show, to_formula, to_wires
from catgut.grammar.terms import Term

CONTENT_ROLES = ("noun", "verb", "adjective", "adverb", "preposition")
"""Roles of words that bring a vector or a matrix of their own."""
WIRED_ROLES = ("coordinator", "relative", "possessive", "transparent")
"""Roles of words that mean nothing but a pattern of wires and spiders."""

_COORDINATORS = {"and", "or", "but", "nor", "before", "after", "while", "because"}
_RELATIVES = {"who", "whom", "which", "that"}
_POSSESSIVES = {"my", "your", "his", "her", "its", "our", "their", "'s"}
_ARTICLES = {"a", "an", "the"}
_IDENTITY = Term.parse(r"\x. x")


@dataclass(frozen=True)
class Entry:
    """One type of one word.

    ``lemma`` names the word's vector or matrix, and defaults to the word. ``role`` defaults to what the word
    and its type suggest. Among the ways to type a sentence, those of least total ``cost`` come first.
    ``tags`` hold anything else: the tag ``placeholder`` says that the wiring misses the word's real meaning.
    ``refined`` is the type with features on its atoms, which narrow the search and show in no result.
    """

    word: str
    type: Formula | Wires
    meaning: Term | None = None
    lemma: str = ""
    role: str = ""
    cost: float = 0.0
    tags: frozenset[str] = frozenset()
    refined: Formula | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "lemma", self.lemma or self.word)
        object.__setattr__(self, "role", self.role or _guess_role(self.word.lower(), self.formula))

    @cached_property
    def formula(self) -> Formula | None:
        """The type with slashes. A pregroup type may have none."""
        return to_formula(self.type) if isinstance(self.type, tuple) else self.type

    @cached_property
    def wires(self) -> Wires:
        """The pregroup type, where an anaphor has wires for its antecedent."""
        return self.type if isinstance(self.type, tuple) else to_wires(self.type)

    @cached_property
    def unbound(self) -> Entry:
        """The entry as pregroups see it: they cannot copy, so an anaphor is a word like any other."""
        if isinstance(self.type, tuple) or (plain := without_anaphora(self.type)) == self.type:
            return self
        role = self.role if self.role == "possessive" else ""
        tags = self.tags | {"unbound" if self.is_pronoun else "placeholder"}
        return replace(self, type=plain, meaning=None, role=role, tags=tags)

    @cached_property
    def features(self) -> tuple[int, ...]:
        """The features of each wire of the unbound entry."""
        return wire_features(self.refined) if self.refined else (-1,) * len(self.unbound.wires)

    @cached_property
    def is_identity(self) -> bool:
        """Whether the word only repeats its argument, as "herself" and "does too" do."""
        return self.meaning is not None and self.meaning == _IDENTITY

    @property
    def is_pronoun(self) -> bool:
        """Whether the word looks for an antecedent of atomic type."""
        return (
            isinstance(self.type, Function)
            and is_anaphor(self.type)
            and isinstance(self.type.argument, Atom)
        )

    @property
    def constant(self) -> str:
        """The word's name in a term."""
        return self.word.replace(" ", "_")

    @property
    def type_text(self) -> str:
        return show(self.type) if isinstance(self.type, tuple) else str(self.type)

    def __str__(self) -> str:
        return f"{self.word} : {self.type_text}" + (f" = {self.meaning}" if self.meaning else "")


@functools.lru_cache(maxsize=4096)
def _guess_role(word: str, formula: Formula | None) -> str:
    if not isinstance(formula, Function):
        return "noun"
    steps, result = spine(formula)
    first, second = formula.argument, formula.result
    modifies = (
        second.argument
        if isinstance(second, Function) and second.argument == second.result
        else None
    )
    if word in _COORDINATORS and modifies == first:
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
    if modifies is not None:
        return "preposition"
    return "verb" if result == Atom("s") else "adjective"
