"""Choosing a reading for each of two texts that are to be compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from catgut._limits import MAX_READINGS, check_count
from catgut.errors import CatgutError, ParseError, UnknownWordError
from catgut.grammar.entries import WIRED_ROLES
from catgut.semantics.sources import spelling_in
from catgut.text.readings import LexiconSource, Reading, Readings, find_lexicon, parse, pick
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors

_COUNTED = 20
_GOALS = ("s", "np", "n")


@dataclass(frozen=True)
class Chosen:
    """The reading that was used, its index, and how many there are. With ``more``, there are more than ``count``."""

    reading: Reading
    index: int = 0
    count: int = 1
    more: bool = False


def choose_readings(
    texts: Sequence[str | Reading],
    lexicon: LexiconSource,
    grammar: str | None,
    goal: str | None,
    indices: Sequence[int],
) -> list[Chosen]:
    """With no goal, texts are read as sentences; unless all are, as noun phrases, and then as nouns."""
    if len(indices) != len(texts):
        raise CatgutError(f"give one index of a reading for each of the {len(texts)} texts")
    lexicon = (
        find_lexicon(lexicon) if not all(isinstance(text, Reading) for text in texts) else None
    )

    def read(text: str | Reading, index: int, goal: str) -> Chosen:
        if isinstance(text, Reading):
            return Chosen(text)
        limit = max(check_count(index, "the index of a reading", 0, MAX_READINGS - 1) + 1, _COUNTED)
        readings: Readings = parse(text, grammar=grammar, lexicon=lexicon, goal=goal, limit=limit)
        return Chosen(pick(readings, index), index, len(readings), readings.truncated)

    errors = []
    for candidate in _GOALS if goal is None else [goal]:
        try:
            return [read(text, index, candidate) for text, index in zip(texts, indices)]
        except UnknownWordError:
            raise
        except ParseError as error:
            errors.append(error)
    raise errors[0]


def goal_note(chosen: Sequence[Chosen]) -> list[str]:
    goal = str(chosen[0].reading.analysis.goal)
    return [f"the texts are read as phrases of type {goal}, not as sentences"] * (
        goal in _GOALS[1:]
    )


def notes_on(chosen: Sequence[Chosen], space: Vectors | WordSpace | None) -> list[str]:
    """The readings' own notes, and the words that have a stand-in."""
    notes = [note for choice in chosen for note in choice.reading.notes]
    for choice in chosen:
        for text, entry in choice.reading.analysis.tokens:
            is_content = entry.role not in WIRED_ROLES and entry.meaning is None
            if (
                space is not None
                and is_content
                and "name" in entry.tags
                and not spelling_in(space, entry)
            ):
                notes.append(f"the name {text!r} has no vector, so a random one stands in for it")
    return list(dict.fromkeys(notes))
