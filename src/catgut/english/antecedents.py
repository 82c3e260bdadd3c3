"""Telling the prover which noun phrases each pronoun can take, so that it never tries the others.

The *sorts* of a noun phrase are the pronouns that fit it. Without them, k pronouns among m noun phrases would mean
m ** k derivations to check.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from catgut.english.agreement import binds, fits
from catgut.english.features import BITS
from catgut.english.tokens import STOPS
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, spine
from catgut.grammar.lexicon import Lattice

_PRONOUNS = [
    frozenset(tags.split())
    for tags in ("sg male", "sg female", "sg thing", "pl", "sg first", "pl first", "second")
]
_NO_PRONOUN = 1 << len(_PRONOUNS)


@functools.lru_cache(maxsize=4096)
def sorts(tags: frozenset[str]) -> int:
    """The pronouns that fit a head with these tags, as a bit set.

    >>> sorts(frozenset({"sg", "person"})) == sorts(frozenset({"sg", "male"})) | sorts(frozenset({"sg", "female"}))
    True
    """
    return (
        sum(1 << place for place, pronoun in enumerate(_PRONOUNS) if fits(pronoun, tags))
        or _NO_PRONOUN
    )


_PLURAL = sorts(frozenset(["pl"])) | sorts(frozenset(["pl", "first"]))


def without_stranded_pronouns(lattice: Lattice) -> Lattice:
    """Where no earlier word could head its antecedent, a pronoun keeps only its free entries, if it has any."""
    seen = 0
    result = []
    for arcs in lattice:
        kept = [
            (stop, entry)
            for stop, entry in arcs
            if not entry.is_pronoun or sorts(entry.tags) & seen
        ]
        result.append(kept if any("unbound" in entry.tags for _, entry in kept) else arcs)
        for _, entry in arcs:
            if entry.role == "noun" or "own" in entry.tags:
                seen |= sorts(entry.tags)
            elif entry.tags & {"and", "indefinite"}:
                seen |= _PLURAL
    return result


def narrow(entries: Sequence[Entry]) -> list[Any]:
    """The type of each entry, with sorts. Where nothing is elided, a chain of "and" branches to the right."""
    formulas: list[Any] = [entry.refined for entry in entries]
    if any("ellipsis" in entry.tags for entry in entries):
        formulas = list(_by_sentence(entries))
    else:
        formulas = [
            _right_branching(f) if "and" in entry.tags else f for f, entry in zip(formulas, entries)
        ]
    if not any(entry.is_pronoun for entry in entries):
        return formulas
    return [
        _sorted(formula, _yields(entries, place), sorts(entry.tags), binds(entry))
        for place, (formula, entry) in enumerate(zip(formulas, entries))
    ]


def _by_sentence(entries: Sequence[Entry]) -> Iterator[Any]:
    """The sort of an ``s`` is its sentence. An ellipsis looks no further back than the last earlier one with a verb.

    Sort 0 is for what no ellipsis takes: in "John never smokes but Bill does", the phrase with "never".
    """
    sentence = since = latest = 1
    for entry in entries:
        formula: Any = entry.refined
        if entry.word in STOPS:
            sentence, since = sentence + 1, latest
        if "ellipsis" in entry.tags:
            formula = replace(formula, argument=_in_sentences(formula.argument, -1 << since))
        elif entry.role == "verb" or entry.tags & {"auxiliary", "governs"}:
            latest = sentence
        yield _in_sentences(formula, 1 if "negative" in entry.tags else 1 << sentence)


def _in_sentences(formula: Any, bits: int) -> Any:
    if isinstance(formula, Function):
        return replace(formula, result=_in_sentences(formula.result, bits))
    return (
        replace(formula, sorts=bits)
        if isinstance(formula, Atom) and formula.name == "s"
        else formula
    )


def _right_branching(formula: Any) -> Formula:
    left = getattr(getattr(formula, "result", None), "argument", None)
    if not isinstance(left, Atom):
        return formula
    left = replace(left, features=left.features & ~BITS["joined"])
    return replace(formula, result=replace(formula.result, argument=left))


def _yields(entries: Sequence[Entry], place: int) -> int:
    """The sorts of the noun phrase that a word makes. A modified noun phrase leaves that to its head."""
    entry = entries[place]
    arguments = [step.argument for step in spine(entry.formula)[0] if step.slash != "|"]  # type: ignore[arg-type]
    if entry.role == "noun" or not arguments:
        return sorts(entry.tags)
    if entry.role == "coordinator" and "and" in entry.tags and arguments[-1] == Atom("np"):
        return _PLURAL
    if arguments[-1] == Atom("n"):
        head = next((later for later in entries[place + 1 :] if later.role == "noun"), None)
        return -1 if head is None else sorts(head.tags | entry.tags & {"indefinite"})
    if arguments[-1] == Atom("np") and entry.role != "verb":
        return _NO_PRONOUN
    return sorts(frozenset(["sg", "thing"]))


@functools.lru_cache(maxsize=4096)
def _sorted(formula: Formula, yields: int, takes: int, is_binder: bool) -> Formula:
    """A hypothetical subject is an antecedent only if the word binds it, or an ellipsis copies it."""
    if not isinstance(formula, Function):
        return (
            replace(formula, sorts=yields)
            if isinstance(formula, Atom) and formula.name == "np"
            else formula
        )
    argument = formula.argument
    if formula.slash == "|" and isinstance(argument, Atom):
        argument = replace(argument, sorts=takes)
    elif formula.slash != "|" and isinstance(argument, Function) and not is_binder:
        argument = _unnamed(argument)
    return Function(formula.slash, argument, _sorted(formula.result, yields, takes, is_binder))


def _unnamed(formula: Formula) -> Formula:
    if not isinstance(formula, Function):
        return formula
    argument = formula.argument
    if isinstance(argument, Atom) and argument.name == "np":
        argument = replace(argument, sorts=_NO_PRONOUN)
    return Function(formula.slash, argument, _unnamed(formula.result))
