"""The closed classes of English, from ``function-words.lexicon``. A line is parsed when a word needs it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from catgut._files import read_lines
from catgut.english.features import typed
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import _options
from catgut.grammar.terms import Term
from catgut.grammar.typecheck import check_meaning

FILES = [Path(__file__).parent / name for name in ("anaphors.lexicon", "function-words.lexicon")]


@functools.cache
def definitions() -> dict[str, list[str]]:
    """What follows the colon on each line of each word."""
    found: dict[str, list[str]] = {}
    for _, line in itertools.chain.from_iterable(map(read_lines, FILES)):
        names, colon, definition = line.partition("#")[0].rpartition(":")
        for word in [name.strip() for name in names.split(",") if name.strip()] or names.split()[
            :1
        ]:
            found.setdefault(word, []).append(definition.strip())
    return found


def function_entries(word: str) -> list[Entry]:
    return [
        entry for definition in definitions().get(word, ()) for entry in _read(word, definition)
    ]


def _read(word: str, definition: str) -> Iterator[Entry]:
    definition, _, braces = definition.removesuffix("}").partition("{")
    type_, _, meaning = definition.partition("=")
    options = {"role": "", "lemma": word, "cost": 0.0, **_options(braces.split())}
    for entry in typed(word, type_.strip(), **options):
        yield _meaning(entry, meaning.strip()) if meaning else entry


def _meaning(entry: Entry, text: str) -> Entry:
    return replace(entry, meaning=check_meaning(Term.parse(text), entry.formula, _constants))  # type: ignore[arg-type]


@functools.cache
def _constants(word: str) -> list[Entry]:
    lines = [line for line in definitions().get(word, ()) if "=" not in line.partition("{")[0]]
    return [entry for line in lines for entry in _read(word, line)]
