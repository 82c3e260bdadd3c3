"""Where a sentence may have an ellipsis, and the lattices in which it has to.

No treebank teaches a tagger these entries, so they never compete with its scores. The words around
a marker say whether it is *likely*. The sentence is first parsed with its likely markers forced,
and that parse stands if each finds a convincing antecedent. Markers that are only *possible* are
offered when the sentence has no reading without them.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.english.ellipsis.markers import (
    CONNECTIVES,
    FAMILIES,
    LONGEST,
    MARKERS,
    Family,
    Kind,
    Marker,
    marker_entries,
)
from catgut.english.function_words import function_entries
from catgut.english.syntax import NP
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import Lattice
from catgut.words.pack import Analysis, english_pack

_RELATIVES = ("that", "who", "whom", "which")
_BEFORE_TO = frozenset(
    [
        *("able", "afford", "allow", "ask", "choose", "decide", "expect", "fail", "forget", "go"),
        *("hate", "have", "hope", "intend", "like", "love", "manage", "mean", "need", "not"),
        *("ought", "plan", "prefer", "promise", "refuse", "seem", "suppose", "tell", "try"),
        *("use", "want", "willing", "wish"),
    ]
)
"""Words after which a last "to" is that of an infinitive, and no stranded preposition."""
_WITH_DO = ("away", "up", "without", "well", "badly", "more", "much", "so", "as", "over")


class Site(NamedTuple):
    """A marker's entries for the tokens from ``start`` up to ``stop``."""

    start: int
    stop: int
    entries: tuple[Entry, ...]
    is_likely: bool


def find_sites(tokens: Sequence[str], lattice: Lattice, earlier: Sequence[str]) -> list[Site]:
    """The markers in a sentence, from left to right. Likely ones do not overlap.

    Args:
        tokens: The sentence.
        lattice: Its entries. A word that has an entry of the user's is left alone.
        earlier: The tokens of the text just before it, if any.
    """
    own_verbs = [
        start
        for start, arcs in enumerate(lattice)
        if any("own" in entry.tags and entry.role != "noun" for _, entry in arcs)
    ]
    scan = _Scan(tokens, earlier, own_verbs)
    sites: list[Site] = []
    covered = 0
    for start in range(len(tokens)):
        for stop in range(min(start + LONGEST, len(tokens)), start, -1):
            marker = MARKERS.get(" ".join(scan.words[start:stop]))
            if marker is None or any("own" in entry.tags for _, entry in lattice[start]):
                continue
            for site in scan.sites(marker, start, stop):
                sites.append(site._replace(is_likely=site.is_likely and start >= covered))
                covered = stop if sites[-1].is_likely else covered
    return sites


def is_gapped_after(tokens: Sequence[str], stop: int) -> bool:
    """Whether what follows the stop at this index looks like a gapped clause: "; Bob, coffee"."""
    marker = MARKERS[tokens[stop]]
    return any(site.is_likely for site in _Scan(tokens, ()).sites(marker, stop, stop + 1))


def offering(tokens: Sequence[str], lattice: Lattice, sites: Sequence[Site]) -> Lattice:
    """The lattice with the markers' entries beside the others."""
    columns = [list(arcs) for arcs in lattice]
    for start, stop, entries, _ in sites:
        columns[start] += [(stop, entry) for entry in entries]
        if tokens[stop : stop + 1] == [","]:  # A comma that joins nothing goes with the marker.
            columns[start] += [(stop + 1, entry) for entry in entries]
    return columns


def forcing(tokens: Sequence[str], lattice: Lattice, sites: Sequence[Site]) -> Lattice:
    """The lattice in which the markers' tokens have no other entries."""
    marked = {place for site in sites for place in range(site.start, site.stop)}
    columns = [
        [(stop, entry) for stop, entry in arcs if marked.isdisjoint(range(start, stop))]
        for start, arcs in enumerate(lattice)
    ]
    return offering(tokens, columns, sites)


class _Scan:
    """What the words of a sentence suggest, before any parse."""

    def __init__(
        self, tokens: Sequence[str], earlier: Sequence[str], own_verbs: Sequence[int] = ()
    ) -> None:
        self.own_verbs = own_verbs
        """Where a word of the user's may be a verb, whatever WordNet says."""
        self.tokens, self.earlier = tokens, [token.lower() for token in earlier]
        self.words = [token.lower() for token in tokens]

    def sites(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        before = self.words[:start]
        if not self.own_verbs and not any(
            map(_can_be_verb, before if marker.kind is Kind.GAPPING else before + self.earlier)
        ):
            return
        entries = marker_entries(marker.phrase)
        if marker.kind is Kind.GAPPING:
            if self._end_of_conjunct(stop) - stop >= 2:
                yield Site(start, stop, entries, self._is_gap(start))
        elif marker.kind is Kind.STRIPPING:
            yield from self._stripping(marker, start, stop)
        elif marker.is_inverted:
            is_initial = start == 0 or self.words[start - 1] in CONNECTIVES
            is_verbless = self._is_verbless(stop, self._end_of_conjunct(stop))
            yield Site(start, stop, entries, is_initial and is_verbless)
        elif marker.kind is Kind.PRO_VERB:
            is_likely = self._ends_clause(stop) or self._is_adjunct(stop)
            yield Site(start, stop, entries, is_likely and self._word(stop) not in ("much", "well"))
        else:
            yield from self._auxiliary(marker, start, stop)

    def _word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    # Auxiliaries

    def _auxiliary(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        entries = marker_entries(marker.phrase)
        if marker.family is Family.TO:
            lemmas = {
                one.lemma
                for word in self.words[max(start - 2, 0) : start]
                for one in _analyses(word)
            }
            is_infinitive = bool(_BEFORE_TO & {*lemmas, self._word(start - 1)})
            if self._ends_clause(stop) or is_infinitive:
                yield Site(start, stop, entries, self._ends_clause(stop) and is_infinitive)
            return
        if _is_determiner(self._word(start - 1)) and self._word(start - 1) in ("a", "the"):
            return
        transitive = () if marker.is_additive else marker_entries(marker.phrase, "object")
        end = self._end_of_conjunct(stop)
        is_verbless = self._is_verbless(stop, end, strict=True)
        is_adjunct = marker.family is not Family.BE and self._is_adjunct(stop) and is_verbless
        if self._ends_clause(stop) or is_adjunct:
            if self._is_in_relative_clause(start):
                entries += transitive
            yield Site(start, stop, entries, is_likely=True)
        else:
            is_likely = is_verbless and self._may_have_remnant(marker, start, stop)
            if is_likely:
                yield Site(start, stop, transitive, is_likely=True)
            yield Site(start, stop, entries if is_likely else entries + transitive, is_likely=False)

    def _may_have_remnant(self, marker: Marker, start: int, stop: int) -> bool:
        """Whether a noun phrase follows, and "have" or "be" repeats an earlier auxiliary."""
        if marker.is_additive or start == 0 or not _starts_noun_phrase(self.words[stop]):
            return False
        if marker.family in (Family.DO, Family.MODAL):
            return True
        before = [*self.earlier, *self.words[:start]]
        inflection = "ing" if marker.family is Family.BE else "past"
        return any(
            FAMILIES.get(word) is marker.family
            and any(
                one.pos == "v" and one.inflection == inflection
                for later in before[place + 1 : place + 3]
                for one in _analyses(later)
            )
            for place, word in enumerate(before)
        )

    def _ends_clause(self, place: int) -> bool:
        word = self._word(place)
        if not word or word in CONNECTIVES:
            return True
        roles = {entry.role for entry in _closed(word)}
        return "coordinator" in roles and word not in ("to", "so", "as", "then", "once", "yet")

    def _is_adjunct(self, place: int) -> bool:
        word = self._word(place)
        if word in _WITH_DO or word in ("to", "not") and _can_be_verb(self._word(place + 1)):
            return False
        if word in ("last", "next", "this", "every", "too", "also", "either", "instead"):
            return word != "this" or _is_time(self._word(place + 1))
        if entries := _closed(word):
            return any(entry.role in ("preposition", "adverb") for entry in entries)
        return _commonest(word) == "r"

    def _is_in_relative_clause(self, place: int) -> bool:
        """Whether a relative pronoun, or a noun with a subject after it, comes just before."""
        for earlier in range(place - 1, 0, -1):
            if self.words[earlier] in _RELATIVES:
                return earlier < place - 1
            if self.words[earlier] in CONNECTIVES or self._ends_clause(earlier):
                return False
        return True

    # Remnants

    def _stripping(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        opening = start
        while opening > 0 and self.words[opening - 1] not in CONNECTIVES:
            opening -= 1
        if opening == start and marker.phrase in ("not", "also"):
            end = self._end_of_conjunct(stop)
            is_remnant = _starts_noun_phrase(self._word(stop)) or self._is_adjunct(stop)
            is_set_off = marker.is_negative or "," in self.words[max(start - 2, 0) : start]
            is_likely = is_remnant and is_set_off and self._is_verbless(stop, end)
            is_likely &= self._word(stop) not in ("only", "just", "yet", "even")
            yield Site(start, stop, marker_entries(marker.phrase, "remnant"), is_likely)
        elif opening < start and not marker.is_inverted and self._ends_clause(stop):
            first = self.words[opening]
            is_remnant = _starts_noun_phrase(first) or self._is_adjunct(opening)
            is_likely = is_remnant and first != "not" and self._is_verbless(opening, start)
            yield Site(start, stop, marker_entries(marker.phrase), is_likely)

    def _is_gap(self, place: int) -> bool:
        """Whether two phrases and no verb follow a connective."""
        start, end = place + 1, self._end_of_conjunct(place + 1)
        if start >= len(self.words):
            return False
        if self.words[place] == ",":
            # A comma starts a gapped clause only in a list of them.
            following = end + 1 if self._word(end + 1) in CONNECTIVES else end
            if self._word(start) in CONNECTIVES or following >= len(self.words):
                return False
            if not self._is_gap(following):
                return False
        if self._word(end) == "," and not self._ends_clause(end + 1):
            next_end = self._end_of_conjunct(end + 1)
            is_one_phrase = not any(self._is_boundary(start, cut) for cut in range(start + 1, end))
            end = next_end if is_one_phrase or self._is_adjunct(start) else end
        if self.words[end - 1] in ("too", "either", "well") or self.words[start] == "not":
            end -= 2 if self.words[end - 1] == "well" else 1
        cuts = [cut for cut in range(start + 1, end) if self._is_boundary(start, cut)]
        return bool(cuts) and self._is_verbless(start, end)

    def _is_boundary(self, start: int, cut: int) -> bool:
        """Whether the first remnant can end before ``cut``, and a second start there."""
        last, word = self.words[cut - 1], self.words[cut]
        if last == ",":
            return True
        is_name = self.tokens[cut - 1][0].isupper()
        is_pronoun = any(entry.unbound.type == NP for entry in _closed(last))
        is_noun = not _closed(last) and _commonest(last) in ("n", None)
        if not (is_name or is_pronoun or is_noun) or word in ("of", "'s", "'", *_RELATIVES):
            return False
        if self._is_adjunct(start):
            return self._is_adjunct(0)
        if self._is_adjunct(cut):
            return any(map(self._is_adjunct, range(1, start - 1)))
        if is_name or is_pronoun or _closed(word) or last.endswith("s"):
            return True
        return english_pack().noun_class(last) in ("person", "animal", "group")

    def _end_of_conjunct(self, start: int) -> int:
        """The next connective. A comma just after one word may mark a gap: "Bob, coffee"."""
        for place in range(start, len(self.words)):
            is_gap_comma = self.words[place] == "," and place == start + 1
            goes_on = is_gap_comma and not self._ends_clause(place + 1)
            if self._ends_clause(place) and place > start and not goes_on:
                return place
        return len(self.words)

    def _is_verbless(self, start: int, stop: int, strict: bool = False) -> bool:
        """Whether no word is likely to be a verb. If ``strict``, the first cannot be one at all."""
        for place in range(start, stop):
            word, previous = self.words[place], self._word(place - 1)
            if word in _RELATIVES and place > start:
                return True
            if place in self.own_verbs or (word in FAMILIES and word not in ("to", "'s")):
                return False
            if _closed(word) or self.tokens[place][0].isupper() or not _can_be_verb(word):
                continue
            if _is_determiner(previous) or previous == "to" or _is_preposition(previous):
                continue
            if strict and place == start:
                return _commonest(word) == "n" and word.endswith("s")
            if not self._is_noun_here(place):
                return False
        return True

    def _is_noun_here(self, place: int) -> bool:
        """Whether a word that can be a verb is probably none: "Bob water", "a red dress"."""
        word, previous = self.words[place], self._word(place - 1)
        analyses = _analyses(word)
        if not any(one.pos == "n" for one in analyses):
            return _commonest(word) == "a"
        is_past = any(one.pos == "v" and one.inflection == "past" for one in analyses)
        if is_past or _is_determiner(self._word(place + 1)):
            return False
        if _commonest(previous) == "a" and not self.tokens[place - 1][0].isupper():
            return True
        is_base = any(one.pos == "v" and one.inflection == "base" for one in analyses)
        is_name = self.tokens[place - 1][0].isupper() and previous != "i"
        is_singular = is_name or previous in ("he", "she") or _is_determiner(self._word(place - 2))
        if is_base and is_singular and (is_name or not previous.endswith("s")):
            return True
        return _commonest(word, margin=4) == "n"


@functools.lru_cache(maxsize=4096)
def _closed(word: str) -> tuple[Entry, ...]:
    return tuple(function_entries(word))


@functools.lru_cache(maxsize=4096)
def _analyses(word: str) -> tuple[Analysis, ...]:
    return tuple(english_pack().analyses(word))


@functools.lru_cache(maxsize=4096)
def _commonest(word: str, margin: float = 1) -> str | None:
    """The part of speech with most uses in WordNet's corpus, where a verb's count ``margin`` times."""
    weights: dict[str, float] = {}
    for lemma, pos, _ in _analyses(word):
        senses = english_pack().senses(lemma).get(pos)
        uses = senses.tags + 0.5 if senses else 0.5
        weights[pos] = max(weights.get(pos, 0.0), uses * 0.4 * margin if pos == "v" else uses)
    return max(weights, key=weights.__getitem__, default=None)


def _can_be_verb(word: str) -> bool:
    if _closed(word):
        return (word in FAMILIES and word != "to") or word in ("like", "going")
    analyses = _analyses(word)
    return any(one.pos == "v" for one in analyses) or (not analyses and word.endswith(("ed", "s")))


def _is_determiner(word: str) -> bool:
    return word in ("a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "'s")


def _is_preposition(word: str) -> bool:
    return any(entry.role == "preposition" for entry in _closed(word))


def _is_time(word: str) -> bool:
    return english_pack().noun_class(word) == "time"


def _starts_noun_phrase(word: str) -> bool:
    if entries := _closed(word):
        return any(
            entry.unbound.wires[0].name == "np" and entry.unbound.wires[0].z == 0
            for entry in entries
        )
    return bool(word) and (
        _commonest(word) in ("n", "a", None) or any(one.pos == "n" for one in _analyses(word))
    )
