"""Compr in a sentence: which rule serves which role, and which word."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.compr.catalogue import RuleSource
from catgut.errors import CatgutError, excerpt, suggest
from catgut.grammar.entries import Entry
from catgut.grammar.terms import Value
from catgut.semantics.functions import takes
from catgut.semantics.lifting import Operand, is_transitive

ROLES = ("subject", "object", "adjective", "adverb", "preposition")
_KEYS = (*ROLES, "verb", "transitive", "default")
_WORD = "word:"
_Source: TypeAlias = RuleSource | Callable[..., Value]


class RuleChoice:
    """A two-input rule for each of `ROLES`, and perhaps a three-input rule for transitive verbs.

    It is made from one rule, or from a mapping. The mapping's keys are roles, ``verb`` (subject and
    object), ``transitive``, ``default``, and single words. What is not named uses Mult.
    """

    def __init__(self, choice: RulesSource = None) -> None:
        if isinstance(choice, RuleChoice):
            choice = choice.named
        if not isinstance(choice, Mapping):
            choice = {"default": "mult" if choice is None else choice}
        self.named: dict[str, Rule] = {str(key): _rule(source) for key, source in choice.items()}
        """The rules as they were asked for."""
        for general in ("verb", "default"):
            if general in self.named and self.named[general].inputs == 3:
                self.named.setdefault("transitive", self.named.pop(general))
        for key, rule in self.named.items():
            _check_inputs(key, rule)

        self.words = {
            key.removeprefix(_WORD).casefold(): rule
            for key, rule in self.named.items()
            if key not in _KEYS
        }
        self.transitive = self.named.get("transitive")
        self.default: Rule = self.named.get("default") or catalogue.rule("mult")
        verb = self.named.get("verb", self.default)
        self.rules = {
            role: self.named.get(role, verb if role in ("subject", "object") else self.default)
            for role in ROLES
        }

    def __str__(self) -> str:
        parts = [f"{rule.name} for {key}" for key, rule in self.named.items() if key != "default"]
        return ", ".join([*parts, f"{self.default.name} elsewhere" if parts else self.default.name])

    def require_words(self, entries: Iterable[Entry]) -> None:
        """Refuse a key that is neither a role nor one of these words, for it may be a slip.

        A key that is written ``word:NAME`` need not occur.
        """
        keys = [key for key in self.named if key not in _KEYS and not key.startswith(_WORD)]
        words = {name for entry in entries for name in _names(entry)} if keys else set()
        for key in keys:
            if key.casefold() not in words:
                raise CatgutError(
                    f"unknown role {excerpt(key)}{suggest(key, [*_KEYS, *sorted(words)])}; use "
                    f"{', '.join(_KEYS)}, or a word of the text"
                )

    def rule_of(self, entry: Entry) -> Rule | None:
        """The rule that was chosen for this one word, by its spelling or by its lemma."""
        if not self.words:
            return None
        return next((self.words[name] for name in _names(entry) if name in self.words), None)

    def meet(
        self,
        apply: Callable[[Rule, Sequence[Value]], Value],
        entry: Entry,
        word: Value,
        operands: Sequence[Operand],
    ) -> Value:
        """A word meets its arguments innermost first: ``Compr(subject, Compr(object, verb))``."""
        own = self.rule_of(entry)
        whole = self.transitive if own is None else own
        if whole is not None and whole.inputs == 3 and is_transitive(operands):
            object_, subject = operands
            return apply(whole, [subject.value, word, object_.value])
        if own is not None and own.inputs == 3:
            raise CatgutError(
                f"the rule {own.name} takes three inputs, and {entry.word!r} is no transitive verb"
            )
        for role, value in operands:
            word = apply(own or self.rules.get(role, self.default), [value, word])
        return word


RulesSource: TypeAlias = _Source | Mapping[str, _Source] | RuleChoice | None
"""What every ``rule=`` takes: a rule, or a mapping from roles and words to rules."""


def _rule(source: _Source) -> Rule:
    """A bare function is a rule of two inputs, or of three if it cannot take two."""
    if isinstance(source, Rule) or not callable(source):
        return catalogue.rule(source)
    if not takes(source, 2) and not takes(source, 3):
        raise CatgutError("a function that is a rule takes two matrices, or three")
    return Rule.from_function(source, 2 if takes(source, 2) else 3)


def _names(entry: Entry) -> list[str]:
    return [entry.word.casefold(), entry.lemma.casefold()]


def _check_inputs(key: str, rule: Rule) -> None:
    allowed = (2, 3) if key not in _KEYS else (3,) if key == "transitive" else (2,)
    if rule.inputs not in allowed:
        raise CatgutError(
            f"the rule {rule.name} takes {rule.inputs} inputs, and the role {key} needs "
            f"{allowed[0]}; a sentence can use two-input rules anywhere and three-input rules for "
            "transitive verbs"
        )
