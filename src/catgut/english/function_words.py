"""The closed classes of English, from their lexicon files. A line is read when a word needs it."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from catgut._files import read_lines
from catgut.english.templates import Template, templates
from catgut.english.uses import Site, Takes, Use
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import read_options
from catgut.grammar.terms import Term
from catgut.grammar.typecheck import check_meaning

FILES = [Path(__file__).parent / name for name in ("anaphors.lexicon", "function-words.lexicon")]


@functools.cache
def definitions() -> dict[str, list[str]]:
    """What follows the colon on each line of each word. An indented line continues the last."""
    lines: list[str] = []
    for _, line in itertools.chain.from_iterable(map(read_lines, FILES)):
        line = line.partition("#")[0]
        lines.append(lines.pop() + line if line.startswith(" ") else line)
    found: dict[str, list[str]] = {}
    for line in lines:
        names, _, definition = line.rpartition(":")
        words = [name.strip() for name in names.split(",") if name.strip()]
        for word in words or names.split()[:1]:
            found.setdefault(word, []).append(definition.strip())
    return found


@functools.lru_cache(maxsize=4096)
def _function_entries(word: str) -> tuple[Entry, ...]:
    return tuple(entry for line in definitions().get(word, ()) for entry in _entries(word, line))


def function_entries(word: str) -> list[Entry]:
    """The entries of a lower-case word or phrase. Most have none."""
    return list(_function_entries(word)) if word in definitions() else []


def _entries(word: str, definition: str) -> Iterator[Entry]:
    found, lemma, meaning = _read(definition)
    for template in found:
        for entry in template.entries(word, lemma or word, 0, ()):
            if meaning:
                assert entry.formula is not None
                term = check_meaning(Term.parse(meaning), entry.formula, _constants)
                entry = replace(entry, meaning=term)
            yield entry


@functools.cache
def _read(definition: str) -> tuple[list[Template], str, str]:
    """The templates, lemma and meaning on one line."""
    definition, _, braces = definition.removesuffix("}").partition("{")
    type_, _, meaning = definition.partition("=")
    use, others = Use(), []
    for item in braces.split():
        key, _, value = item.partition("=")
        names = value.split("+")
        if key == "site":
            use = replace(use, site=functools.reduce(operator.or_, (Site[one] for one in names)))
        elif key == "takes":
            use = replace(use, takes=functools.reduce(operator.or_, (Takes[one] for one in names)))
        else:
            others.append(item)
    options = read_options(others)
    found = templates(type_.strip(), options.role, use, options.cost, options.tags)
    return list(found), options.lemma, meaning.strip()


@functools.cache
def _constants(word: str) -> list[Entry]:
    lines = [line for line in definitions().get(word, ()) if not _read(line)[2]]
    return [entry for line in lines for entry in _entries(word, line)]
