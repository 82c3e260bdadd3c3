"""What a word's neighbours change: stops, commas, fronted modifiers and the style of the whole text."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from catgut.english.features import retyped, spelling, typed
from catgut.english.function_words import definitions
from catgut.english.tokens import STOPS
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import Lattice
from catgut.grammar.pregroup import Simple
from catgut.words.pack import english_pack

SENTENCE = "s_fin_clauses_joined_paused"
_TELEGRAPHIC = ("and", "does", "that", "who", "which")


def stop_arc(tokens: Sequence[str], start: int) -> tuple[int, Entry]:
    """A stop joins its sentence to the rest of the text. It takes in an "And" that follows it."""
    rest = [token.lower() for token in tokens[start + 1 :]]
    following = "s_text" if any(token in STOPS for token in rest) else SENTENCE
    entry = next(
        typed(
            tokens[start], rf"({SENTENCE}\s_text)/{following}", "coordinator", tokens[start], 0, ()
        )
    )
    return start + 1 + (rest[:1] == ["and"]), entry


def in_context(tokens: Sequence[str], lattice: Lattice) -> Lattice:
    telegraphic = _is_telegraphic(tokens)
    result: Lattice = []
    for start, arcs in enumerate(lattice):
        before = tokens[start - 1].lower() if start else "."
        if before == ",":
            arcs = [(stop, variant) for stop, entry in arcs for variant in _after_comma(entry)]
        elif before not in STOPS and before not in definitions():
            arcs = [(stop, entry) for stop, entry in arcs if not _is_fronted(entry)] or arcs
        if telegraphic:
            arcs = [(stop, _in_telegraphic_text(entry)) for stop, entry in arcs]
        paused = [
            (stop + 1, entry)
            for stop, entry in arcs
            if "," in tokens[stop : stop + 1] and _may_pause(entry)
        ]
        result.append(arcs + paused)
    return result


def _is_fronted(entry: Entry) -> bool:
    return "own" not in entry.tags and (
        spelling(entry) == "s/s" or spelling(entry).startswith("(s/s)/")
    )


def _after_comma(entry: Entry) -> Iterator[Entry]:
    """In "she said it rained, but we left", the first reading has "but" at the top."""
    if spelling(entry) == r"(s\s_joined)/s":
        yield retyped(entry, r"(s\s_paused)/s")
        entry = replace(entry, cost=entry.cost + 1)
    yield entry


def _may_pause(entry: Entry) -> bool:
    """A comma that joins nothing goes with the word before it, if a phrase can end there."""
    last = entry.unbound.wires[-1]
    is_adjective = entry.role == "adjective" and "compound" not in entry.tags and last.name == "n"
    return last.z >= 0 or last.name == "s" or is_adjective


def _is_telegraphic(tokens: Sequence[str]) -> bool:
    """Whether the text is written as research data sets are: in lower case, with no inflection or article."""
    pack = english_pack()
    return all(
        token in _TELEGRAPHIC or (token.islower() and token in pack and token not in ("a", "i"))
        for token in tokens
    )


@functools.lru_cache(maxsize=50_000)
def _in_telegraphic_text(entry: Entry) -> Entry:
    """There a bare noun is the rule, and a modifier the exception."""
    if "own" in entry.tags:
        return entry
    if entry.role == "noun" and "uninflected" in entry.tags:
        return replace(entry, cost=max(0, entry.cost - 2))
    is_gerund = entry.role == "verb" and entry.wires[0] == Simple("np")
    return (
        replace(entry, cost=entry.cost + 3)
        if is_gerund or entry.role in ("adjective", "adverb")
        else entry
    )
