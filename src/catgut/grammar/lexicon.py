"""Lexicons: which entries each word, or run of words, has."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

from catgut._files import PathLike, read_lines
from catgut.errors import CatgutError, FormatError, UnknownWordError, choose, excerpt, suggest
from catgut.grammar.entries import CONTENT_ROLES, WIRED_ROLES, Entry
from catgut.grammar.formulas import Formula
from catgut.grammar.pregroup import parse_type
from catgut.grammar.terms import Term
from catgut.grammar.typecheck import check_meaning

if TYPE_CHECKING:
    from catgut.grammar.analysis import Analysis

Lattice = list[list[tuple[int, Entry]]]
"""For each token, the entries that start there, each with the index of the token after its last."""

_OPENING, _CLOSING = "\"'(«„¿¡「（", "\"').,;:!?»…。、，！？」）।؟"
_QUOTES = str.maketrans("‘’“”", "''\"\"")


class SentenceReader(Protocol):
    """What the parser offers to a lexicon that puts a text together from its sentences."""

    @property
    def grammar(self) -> str:
        """``lcc`` or ``pregroup``."""

    @property
    def goal(self) -> str:
        """The type that the user asked for."""

    @property
    def all_types(self) -> bool:
        """Whether readings past those of the cheapest entries are wanted."""

    def lattice(self, tokens: Sequence[str]) -> Lattice:
        """The entries of the tokens of one sentence, with their costs in this context."""

    def read(
        self,
        tokens: Sequence[str],
        lattice: Lattice,
        *,
        goal: str | None = None,
        admits: Callable[[Analysis], bool] | None = None,
    ) -> Iterator[Analysis]:
        """Each reading of one sentence once, lazily. Raises `ParseError` if there is none.

        Args:
            tokens: The sentence.
            lattice: The entries to choose from.
            goal: A type to derive in place of the one that the user asked for.
            admits: A check that a reading must pass after the lexicon's own.
        """


def tidy(text: str) -> str:
    """One spelling for text that looks the same: composed accents, straight quotes and single spaces."""
    return " ".join(
        (text if text.isascii() else unicodedata.normalize("NFC", text).translate(_QUOTES)).split()
    )


class Lexicon:
    r"""Words and their types, from lines of the form ``words : type [= meaning] [{tags}]``.

    >>> lexicon = Lexicon.parse("alice, bob : np \n does too : (np\\s)|(np\\s) = \\x. x")
    >>> print(*lexicon.lookup("Does too"))
    does too : (np\s)|(np\s) = (\x0. x0)
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries: dict[str, list[Entry]] = {}
        self._spelt: dict[str, list[Entry]] = {}
        for entry in dict.fromkeys(entries):
            self._spelt.setdefault(entry.word, []).append(entry)
            self._entries.setdefault(entry.word.casefold(), []).append(entry)
        self._longest = max((word.count(" ") + 1 for word in self._entries), default=1)
        self._is_pregroup = any(isinstance(entry.type, tuple) for entry in self)

    @staticmethod
    def parse(text: str) -> Lexicon:
        """A lexicon from the text of a lexicon file."""
        return _read(enumerate(text.removeprefix("\ufeff").splitlines(), 1), "the lexicon")

    @staticmethod
    def load(path: PathLike) -> Lexicon:
        """A lexicon from a UTF-8 file."""
        return _read(read_lines(path), str(path))

    def lookup(self, phrase: str) -> Sequence[Entry]:
        """The entries of a word in any letter case. Where the lexicon has several spellings, the exact one wins."""
        return self._spelt.get(phrase) or self._entries.get(phrase.casefold(), [])

    def __iter__(self) -> Iterator[Entry]:
        return (entry for entries in self._entries.values() for entry in entries)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self._entries)} words>"

    # The parser calls the rest, and the English lexicon overrides it.

    def _tokenize(self, text: str) -> list[str]:
        """Split at spaces. Punctuation around a word is a token if the lexicon has it, and else is dropped."""
        tokens = []
        for chunk in tidy(text).split():
            if chunk.casefold() in self._entries:
                tokens.append(chunk)
                continue
            start = len(chunk) - len(chunk.lstrip(_OPENING))
            stop = max(start, len(chunk.rstrip(_CLOSING)))
            ends = (
                end
                for end in range(min(len(chunk), stop + 3), stop, -1)
                if self._has_part(chunk[start:end])
            )
            stop = next(ends, stop)
            tokens += [mark for mark in chunk[:start] if mark in self._entries]
            tokens += self._without_clitics(chunk[start:stop]) if stop > start else []
            tokens += [mark for mark in chunk[stop:] if mark in self._entries]
        if (
            tokens
            and tokens[-1] in _CLOSING
            and all(entry.wires[-1].z < 0 for entry in self.lookup(tokens[-1]))
        ):
            tokens.pop()  # A stop that joins sentences has nothing to join at the end.
        return tokens

    def _without_clitics(self, word: str) -> list[str]:
        """An unknown word is split beside an apostrophe, if the lexicon has both parts, as it may "l'" and "'s"."""
        if "'" in word and not self._has_part(word):
            for cut in (word.rindex("'"), word.index("'") + 1, word.rindex("'") - 1):
                if self._has_part(word[:cut]) and self._has_part(word[cut:]):
                    return [word[:cut], word[cut:]]
        return [word]

    def _has_part(self, token: str) -> bool:
        token = token.casefold()
        return token in self._entries or (
            self._longest > 1 and any(token in w.split() for w in self._entries)
        )

    def _analyses(self, tokens: Sequence[str], reader: SentenceReader) -> Iterator[Analysis]:
        """The readings of a whole text. Unless a lexicon knows better, that is one sentence."""
        return reader.read(tokens, reader.lattice(tokens))

    def _lattice(self, tokens: Sequence[str]) -> Lattice:
        lattice = []
        for start, token in enumerate(tokens):
            arcs = [(start + 1, entry) for entry in self.lookup(token)]
            if self._longest > 1:
                stops = range(start + 2, min(start + self._longest, len(tokens)) + 1)
                arcs += [
                    (stop, entry)
                    for stop in stops
                    for entry in self.lookup(" ".join(tokens[start:stop]))
                ]
            lattice.append(arcs)
        return self._connected(tokens, lattice)

    def _connected(self, tokens: Sequence[str], lattice: Lattice) -> Lattice:
        """The lattice, if some choice of its entries covers every token."""
        if not all(lattice):
            reached = {0}
            for start, arcs in enumerate(lattice):
                if start in reached:
                    reached.update(stop for stop, _ in arcs)
            if max(reached) < len(tokens):
                raise self._unknown(tokens[max(reached)])
        return lattice

    def _unknown(self, token: str) -> UnknownWordError:
        within = [word for word in self._entries if token.casefold() in word.split()]
        if within:
            return UnknownWordError(
                f"{excerpt(token)} is in the lexicon only as part of {within[0]!r}"
            )
        return UnknownWordError(
            f"{excerpt(token)} is not in the lexicon{suggest(token.casefold(), self._entries)}"
        )

    def _refine(self, goal: Formula, lattice: Lattice) -> Formula:
        """The goal, with any features that its atoms must have."""
        return goal

    def _narrow(self, entries: Sequence[Entry]) -> list[Any]:
        """The formulas that the prover works on, once each word has its entry."""
        return [entry.refined or entry.type for entry in entries]

    def _ceiling(self, lattice: Lattice) -> float:
        """The most that a choice of entries may cost."""
        return math.inf

    def _admits(self, analysis: Analysis) -> bool:
        """Whether a reading passes any checks that types do not express, such as agreement."""
        return True


def _read(lines: Iterable[tuple[int, str]], source: str) -> Lexicon:
    numbered: list[tuple[int, Entry]] = []
    number = 0
    try:
        for number, line in lines:
            line = tidy(re.split(r"(?:^|\s)#", line, maxsplit=1)[0])
            numbered += [(number, entry) for entry in (_entries(line) if line else [])]
            number = 0
        lexicon = Lexicon(entry for _, entry in numbered)
        for index, (number, entry) in enumerate(numbered):
            if entry.meaning is not None:
                if isinstance(entry.type, tuple):
                    raise FormatError("a meaning needs a type with slashes, not a pregroup type")
                meaning = check_meaning(entry.meaning, entry.type, lexicon.lookup)
                numbered[index] = number, replace(entry, meaning=meaning)
    except CatgutError as error:
        if not number:
            raise
        raise type(error)(f"{source}, line {number}: {error}") from None
    if not numbered:
        raise FormatError(f"{source} has no entries: write one 'words : type' a line")
    return Lexicon(entry for _, entry in numbered)


def _entries(line: str) -> list[Entry]:
    names, colon, definition = line.rpartition(":")
    words = [word.strip() for word in re.split(r"[,;]", names) if word.strip()] or names.split()[:1]
    if not colon or not words:
        raise FormatError(f"expected 'words : type', found {excerpt(line)}")
    options: dict[str, Any] = {}
    if definition.endswith("}") and "{" in definition:
        definition, _, tags = definition[:-1].rpartition("{")
        options = _options(tags.replace(",", " ").split())
    type_text, equals, meaning_text = definition.partition("=")
    type_, meaning = parse_type(type_text), Term.parse(meaning_text.strip()) if equals else None
    return [Entry(word, type_, meaning, **options) for word in words]


def _options(tags: list[str]) -> dict[str, Any]:
    options: dict[str, Any] = {"tags": frozenset()}
    for tag in tags:
        key, _, value = tag.partition("=")
        if key == "role":
            options[key] = choose("role", value, CONTENT_ROLES + WIRED_ROLES)
        elif key == "lemma":
            options[key] = value
        elif key == "cost":
            if not re.fullmatch(r"\d+(\.\d+)?", value) or not math.isfinite(float(value)):
                raise FormatError(f"a cost is a number, 0 or more, not {excerpt(value)}")
            options[key] = float(value)
        elif value and key not in ("logic", "monotone"):  # Those two are kept as tags.
            choose("option", key, ("role", "lemma", "cost", "logic", "monotone"))
        else:
            options["tags"] |= {tag}
    return options
