"""The English lexicon: function words, content words and names, put together for one text."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from catgut.english.agreement import admits
from catgut.english.antecedents import narrow
from catgut.english.content import content_entries
from catgut.english.context import SENTENCE, in_context, stop_arc
from catgut.english.discourse import text_analyses
from catgut.english.features import adopt, around_gap, refine
from catgut.english.function_words import definitions, function_entries
from catgut.english.names import GIVEN_NAMES, name_entries, numeral_entries
from catgut.english.tokens import NUMBER, STOPS, TITLES, tokenize
from catgut.errors import CatgutError, UnknownWordError, excerpt, suggest
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula
from catgut.grammar.lexicon import Lattice, Lexicon, SentenceReader, tidy
from catgut.words.pack import english_pack

OUTRANKED = 2
"""What an English entry costs more than the dearest entry that the user gives the same word."""
_LONGEST = 4
_CACHED_WORDS = 50_000


class English(Lexicon):
    r"""Every word of the bundled pack in any inflection, the function words, and any capitalised name.

    Entries are made on demand, so iterating gives only those that the user added.

    >>> [str(entry) for entry in english().lookup("Cats") if entry.cost == 0]
    ['cats : n', 'cats : np']
    """

    def __init__(self, extend: Iterable[Entry] = ()) -> None:
        super().__init__(map(adopt, extend))
        self._longest = max(self._longest, _LONGEST)
        self._cached = functools.lru_cache(_CACHED_WORDS)(self._look_up)

    def lookup(self, phrase: str) -> Sequence[Entry]:
        """The entries of a word or phrase at the start of a sentence, where a capital says little."""
        return self._cached(phrase, False)

    def __repr__(self) -> str:
        return (
            f"<English, extended by {len(self._entries)} words>" if self._entries else "<English>"
        )

    def __reduce__(self) -> tuple[type[English], tuple[list[Entry]]]:
        return English, (list(self),)

    def _look_up(self, phrase: str, inside: bool) -> tuple[Entry, ...]:
        own = super().lookup(phrase)
        entries = _entries(phrase, inside)
        entries += [other for entry in entries for other in around_gap(entry)]
        if own:
            extra = OUTRANKED + max(entry.cost for entry in own)
            entries = [replace(entry, cost=entry.cost + extra) for entry in entries]
        best: dict[tuple[object, ...], Entry] = {}
        for entry in sorted(entries, key=lambda entry: entry.cost):
            best.setdefault((entry.role, entry.tags), entry)
        return (*own, *best.values())

    def _tokenize(self, text: str) -> list[str]:
        if not self._entries:
            return tokenize(text)
        # A user's word may hold any marks, as "C++" does, so it goes through the tokeniser under an alias.
        chunks, aliases = tidy(text).split(), {}
        for index, chunk in enumerate(chunks):
            word = chunk.strip('"().,;:!?')
            if word and not word.isalnum() and self._has_part(word):
                aliases[f"_{index}_"] = word
                chunks[index] = chunk.replace(word, f"_{index}_")
        return [aliases.get(token, token) for token in tokenize(" ".join(chunks))]

    def _analyses(self, tokens: Sequence[str], reader: SentenceReader) -> Iterator[Analysis]:
        return text_analyses(tokens, reader)

    def _lattice(self, tokens: Sequence[str]) -> Lattice:
        lattice = [self._arcs(tokens, start) for start in range(len(tokens))]
        return in_context(tokens, self._connected(tokens, lattice))

    def _arcs(self, tokens: Sequence[str], start: int) -> list[tuple[int, Entry]]:
        if tokens[start] in STOPS:
            return [stop_arc(tokens, start)]
        inside = start > 0 and tokens[start - 1] not in STOPS
        return [
            (stop, entry)
            for stop in range(start + 1, min(start + self._longest, len(tokens)) + 1)
            for entry in self._cached(" ".join(tokens[start:stop]), inside)
        ]

    def _unknown(self, token: str) -> UnknownWordError:
        word = token.casefold()
        if self._has_part(word):
            return super()._unknown(token)
        letters = set(word)
        known = itertools.chain(self._entries, definitions(), english_pack())
        near = (
            one
            for one in known
            if one[0] in word[:2] and len(letters.symmetric_difference(one)) <= 3
        )
        return UnknownWordError(
            f"{excerpt(token)} is not in the English lexicon{suggest(word, dict.fromkeys(near))}; "
            "a name needs a capital, and any other word a lexicon that extends English"
        )

    def _refine(self, goal: Formula, lattice: Lattice) -> Formula:
        if goal == Atom("s"):
            goal = Atom(
                "s_text"
                if any(entry.word in STOPS for arcs in lattice for _, entry in arcs)
                else SENTENCE
            )
        return refine(goal, "any")

    def _narrow(self, entries: Sequence[Entry]) -> list[Formula]:
        return narrow(entries)

    def _ceiling(self, lattice: Lattice) -> float:
        """Almost any string of nouns and verbs parses somehow, so rare uses have a budget."""
        return 6 + sum(0.5 + min((entry.cost for _, entry in arcs), default=0) for arcs in lattice)

    def _admits(self, analysis: Analysis) -> bool:
        return admits(analysis)


def english(extend: Lexicon | None = None) -> English:
    """The English lexicon. The entries of ``extend`` outrank those that English has for the same words."""
    if extend is None:
        return _english()
    if not isinstance(extend, Lexicon):
        raise CatgutError(
            f"extend must be a Lexicon, not {type(extend).__name__}: use Lexicon.parse or .load"
        )
    return English(extend)


@functools.cache
def _english() -> English:
    return English()


def _entries(phrase: str, inside: bool) -> list[Entry]:
    """``inside`` a sentence, a capital marks a name."""
    word, capital = phrase.lower(), phrase[:1].isupper()
    entries = function_entries(word)
    if " " in word:
        first, *rest = phrase.split()
        if all(part[0].isupper() and part != "I" for part in (first, *rest)):
            parts = {analysis.pos for analysis in english_pack().analyses(first)}
            if inside or _is_name(first.lower()) or not (parts or first.lower() in definitions()):
                entries += name_entries(word, 0)
            elif first.lower() not in definitions() and not first.endswith("ly"):
                entries += name_entries(word, 2)
        return entries
    if NUMBER.fullmatch(word):
        return list(numeral_entries(word))
    closed = bool(entries)
    if not closed or any("open" in entry.tags for entry in entries):
        entries += content_entries(word, int(closed))
    if closed and not (capital and word != "i" and (inside or word in ("may", "will"))):
        return entries
    if _is_name(word) or (capital and (inside or not entries)):
        if word in GIVEN_NAMES and english_pack().is_proper(word):
            entries = []
        elif capital or english_pack().is_proper(word):
            entries = [replace(entry, cost=entry.cost + 1) for entry in entries]
        entries += name_entries(word, 2 if closed else 0 if capital or not entries else 1)
    elif capital:
        entries += name_entries(word, 3)
    return entries


def _is_name(word: str) -> bool:
    return word in GIVEN_NAMES or word in TITLES or english_pack().is_proper(word)
