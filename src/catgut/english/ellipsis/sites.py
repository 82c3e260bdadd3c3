"""Where a sentence may have an ellipsis, and the lattices in which it has to.

No treebank teaches a tagger these entries, so they never compete with its scores. The words around
a marker say whether it is *likely*. The sentence is first parsed with its likely markers forced,
and that parse stands if each finds a convincing antecedent. Markers that are only *possible* are
offered when the sentence has no reading without them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.english.ellipsis.markers import (
    ADVERBS,
    CONNECTIVES,
    FAMILIES,
    FIRST_WORDS,
    LONGEST,
    MARKERS,
    Family,
    Kind,
    Marker,
    Takes,
    marker_entries,
)
from catgut.english.ellipsis.scanning import RELATIVES, Words
from catgut.english.ellipsis.word_classes import (
    SUBJECT_PRONOUNS,
    analyses,
    can_be_verb,
    closed,
    commonest,
    has_form,
    has_role,
    is_whole_noun_phrase,
    noun_class,
    starts_noun_phrase,
)
from catgut.grammar.entries import Entry, Tag
from catgut.grammar.ranking import Lattice
from catgut.grammar.tokens import Unspoken

_ASKING = ("what", "whatever", "how", "however", "where", "wherever")
"""After these, an auxiliary at the end of a clause has lost only what they ask for."""
_BEFORE_TO = frozenset(
    [
        *("able", "afford", "allow", "ask", "choose", "decide", "expect", "fail", "forget", "go"),
        *("hate", "have", "hope", "intend", "like", "love", "manage", "mean", "need", "not"),
        *("ought", "plan", "prefer", "promise", "refuse", "seem", "suppose", "tell", "try"),
        *("use", "want", "willing", "wish"),
    ]
)
"""Words after which a last "to" is that of an infinitive, and no stranded preposition."""


_STAND_INS = {
    Family.DO: ("leave", "buy"),
    Family.MODAL: ("leave", "buy"),
    Family.TO: ("leave", "buy"),
    Family.HAVE: ("arrived", "bought"),
    Family.BE: ("leaving", "buying"),
}
"""Plain verbs for the tagger to read after each auxiliary: without an object, and with one."""


class Site(NamedTuple):
    """A marker's entries for the tokens from ``start`` up to ``stop``.

    ``unspoken`` are plain words in the place of what is left out. With them the tagger reads a
    sentence like those that it learned from, and scores the words around the gap rightly.
    """

    start: int
    stop: int
    entries: tuple[Entry, ...]
    is_likely: bool
    unspoken: Unspoken = ()


def find_sites(tokens: Sequence[str], lattice: Lattice, earlier: Sequence[str]) -> list[Site]:
    """The markers in a sentence, from left to right. Likely ones do not overlap.

    Args:
        tokens: The sentence.
        lattice: Its entries. A word that has an entry of the user's is left alone.
        earlier: The tokens of the text just before it, if any.
    """
    starts = [start for start, token in enumerate(tokens) if token.lower() in FIRST_WORDS]
    if not starts:
        return []
    own = [[entry for _, entry in arcs if Tag.OWN in entry.tags] for arcs in lattice]
    own_verbs = [place for place, found in enumerate(own) if any(e.role != "noun" for e in found)]
    scan = _Scan(tokens, earlier, own_verbs)
    sites: list[Site] = []
    covered = 0
    for start in starts:
        for stop in range(min(start + LONGEST, len(tokens)), start, -1):
            marker = MARKERS.get(" ".join(scan.words[start:stop]))
            if marker is None or own[start]:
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
    for start, stop, entries, _, _ in sites:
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


class _Scan(Words):
    """The markers that the words of a sentence suggest, before any parse."""

    def sites(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        """What a marker can be on the tokens from ``start`` up to ``stop``."""
        if start == 0 and marker.phrase == "and":
            if self.earlier and self.is_remnant(1):
                verb = "worked" if self.is_adjunct(1) else "saw"
                entries = marker_entries("also", Takes.REMNANT)
                yield Site(0, 1, entries, is_likely=True, unspoken=((1, "they"), (1, verb)))
            return
        before = self.words[:start] + ([] if marker.kind is Kind.GAPPING else self.earlier)
        if not self.own_verbs and not any(map(can_be_verb, before)):
            return
        entries = marker_entries(marker.phrase)
        if marker.kind is Kind.GAPPING:
            yield from self._gapping(marker, start)
        elif marker.kind is Kind.STRIPPING:
            yield from self._stripping(marker, start, stop)
        elif marker.is_inverted:
            is_initial = start == 0 or self.words[start - 1] in CONNECTIVES
            is_verbless = self.is_verbless(stop, self.end_of_conjunct(stop))
            yield Site(start, stop, entries, is_likely=is_initial and is_verbless)
        elif marker.kind is Kind.PRO_VERB:
            is_complete = self.ends_clause(stop) or self.is_adjunct(stop)
            is_degree = self.word(stop) in ("much", "well")  # "Ann did so well".
            yield Site(start, stop, entries, is_likely=is_complete and not is_degree)
        elif marker.family is Family.TO:
            yield from self._infinitive(marker, start, stop)
        elif self._can_be_stranded(marker, start):
            yield from self._auxiliary(marker, start, stop)

    # Auxiliaries

    def _infinitive(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        near = self.words[max(start - 2, 0) : start]
        lemmas = {one.lemma for word in near for one in analyses(word)}
        if (
            _BEFORE_TO & {*lemmas, self.word(start - 1)}
            and self.ends_clause(stop)
            and not self.is_adjunct(stop + 1)
        ):
            verb = self._stand_in(marker, start, has_object=False)
            yield Site(start, stop, marker_entries(marker.phrase), is_likely=True, unspoken=verb)

    def _can_be_stranded(self, marker: Marker, start: int) -> bool:
        """Not so in "a can", "what it is", "nothing to do" or "the place to be"."""
        previous = self.word(start - 1)
        is_month = start > 0 and self.tokens[start] == "May"
        if previous in ("a", "the") or previous[:1].isdigit() or is_month:
            return False
        if marker.is_additive:
            return True
        follows_auxiliary = previous in FAMILIES or previous == "not"
        if previous == "to" or (marker.phrase == "do" and follows_auxiliary):
            return False
        opening = self.start_of_clause(start)
        return not any(word in _ASKING for word in self.words[max(opening - 1, 0) : start])

    def _auxiliary(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        alone = marker_entries(marker.phrase)
        transitive = () if marker.is_additive else marker_entries(marker.phrase, Takes.OBJECT)
        is_verbless = self.is_verbless(stop, self.end_of_conjunct(stop), is_strict=True)
        has_adjunct = marker.family is not Family.BE and self.is_adjunct(stop) and is_verbless
        is_predicate = marker.family is Family.BE and has_role(self.word(stop), "preposition")
        if (self.ends_clause(stop) and not is_predicate) or has_adjunct:
            is_relative = self._may_be_in_relative_clause(start)
            entries = alone + transitive if is_relative else alone
            has_gap = is_relative and not {"that", "whom", "which"}.isdisjoint(self.words[:start])
            verb = self._stand_in(marker, start, has_object=has_gap)
            yield Site(start, stop, entries, is_likely=True, unspoken=verb)
        elif is_verbless and self._may_have_remnant(marker, start, stop):
            verb = self._stand_in(marker, start, has_object=True)
            yield Site(start, stop, transitive, is_likely=True, unspoken=verb)
        elif not set(RELATIVES).isdisjoint(self.words[max(start - 3, 0) : start]):
            # As in "everyone who could was there".
            yield Site(start, stop, alone + transitive, is_likely=False)

    def _stand_in(self, marker: Marker, start: int, has_object: bool) -> Unspoken:
        """A verb just after the auxiliary, or after its "not"."""
        intransitive, transitive = _STAND_INS[marker.family]
        place = start + (2 if marker.is_negative else 1)
        return ((place, transitive if has_object else intransitive),)

    def _may_have_remnant(self, marker: Marker, start: int, stop: int) -> bool:
        """Whether a noun phrase follows, and "have" or "be" repeats an earlier auxiliary."""
        if marker.is_additive or start == 0 or self.words[start - 1] in RELATIVES:
            return False
        if not (starts_noun_phrase(self.words[stop]) or self.is_name(stop)):
            return False
        if marker.family in (Family.DO, Family.MODAL):
            return True
        if commonest(self.words[stop]) == "a" and self.ends_clause(stop + 1):
            return False
        before = self.words[: self.start_of_clause(start)]
        inflection = "ing" if marker.family is Family.BE else "past"
        return any(
            has_form(later, "v", inflection)
            for place, word in enumerate(before)
            if FAMILIES.get(word) is marker.family
            for later in before[place + 1 : place + 3]
        )

    def _may_be_in_relative_clause(self, place: int) -> bool:
        """Whether its clause has more before it than a subject could be by itself."""
        opening = self.start_of_clause(place)
        return place - opening > 2 and self.words[place - 1] not in RELATIVES

    # Remnants

    def _stripping(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        opening = start
        while opening > 0 and self.words[opening - 1] not in CONNECTIVES:
            opening -= 1
        if opening == start and (marker.is_inverted or marker.phrase == "also"):
            end = self.end_of_conjunct(stop)
            if marker.phrase in ADVERBS and (
                self.word(start - 1) not in ("and", "but") or self.words[end - 1] == "too"
            ):
                return
            if self.word(start - 1) in ("or", "nor") or not self.starts_remnant(stop):
                return
            is_adjective = end == stop + 1 and commonest(self.words[stop]) == "a"
            is_set_off = marker.is_negative or "," in self.words[max(start - 2, 0) : start]
            if self.is_verbless(stop, end) and (self.is_name(stop) or not is_adjective):
                is_likely = is_set_off and self.word(stop) not in ("only", "just", "yet", "even")
                entries = marker_entries(marker.phrase, Takes.REMNANT)
                verb = "work" if self.is_adjunct(stop) else "like"
                unspoken: Unspoken = ((start, "they"), (start, "do"), (stop, verb))
                yield Site(start, stop, entries, is_likely, unspoken)
        elif opening < start and not marker.is_inverted and self.ends_clause(stop):
            opening += 1 if self.words[opening] in ADVERBS and opening + 1 < start else 0
            is_likely = self.starts_remnant(opening) and self.is_verbless(opening, start)
            unspoken = self._around_remnant(opening, start)
            yield Site(start, stop, marker_entries(marker.phrase), is_likely, unspoken)

    def _gapping(self, marker: Marker, place: int) -> Iterator[Site]:
        start, end = place + 1, self.end_of_conjunct(place + 1)
        if start >= len(self.words) or self.words[start] in (*CONNECTIVES, "not"):
            return
        if cuts := self._cuts(place):
            unspoken = self._in_gap(start, cuts)
            yield Site(place, start, marker_entries(marker.phrase), True, unspoken)
        elif self._is_lone_remnant(place, end):
            entries = marker_entries(marker.phrase, Takes.REMNANT)
            yield Site(place, start, entries, True, self._around_remnant(start, end))
        elif marker.phrase.isalpha() and end - start >= 2 and self.starts_remnant(start):
            if any(word in FAMILIES or commonest(word) == "v" for word in self.words[start:end]):
                return
            yield Site(place, start, marker_entries(marker.phrase), is_likely=False)

    def _around_remnant(self, start: int, stop: int) -> Unspoken:
        """The rest of a clause for one remnant."""
        if self.is_adjunct(start):
            return (start, "they"), (start, "worked")
        return ((stop, "arrived"),)

    def _in_gap(self, start: int, cuts: Sequence[int]) -> Unspoken:
        """A verb after the first remnant, which most likely ends where a function word starts."""
        cut = next((cut for cut in cuts if closed(self.words[cut])), cuts[0])
        if self.words[cut] == "," or self.is_adjunct(start):
            return ()
        word = self.words[cut]
        if self.is_adjunct(cut):
            is_after_be = any(
                FAMILIES.get(self.words[place - 1]) is Family.BE and self.is_adjunct(place)
                for place in range(1, start)
            )
            return ((cut, "was" if is_after_be else "worked"),)
        if word == "to":
            return ((cut, "wanted"),)
        is_last = self.ends_clause(cut + 1) and not self.is_name(cut)
        is_predicate = word.endswith("ing") or (is_last and commonest(word) == "a")
        return ((cut, "was" if is_predicate else "bought"),)

    def _is_lone_remnant(self, place: int, end: int) -> bool:
        """ "Ann does not smoke, nor Bob", and "Should I go, or you?"."""
        word, is_last = self.words[place], end == len(self.words)
        is_denial = word == "nor" and "neither" not in self.words[:place]
        is_choice = word == "or" and self.word(place - 1) == "," and self.words[0] in FAMILIES
        is_remnant = self.starts_remnant(place + 1) and self.is_verbless(place + 1, end)
        return (is_denial or is_choice) and is_last and is_remnant

    def _cuts(self, place: int) -> list[int]:
        """Where a second phrase can start, if two phrases and no verb follow a connective."""
        start, end = place + 1, self.end_of_conjunct(place + 1)
        if not self.starts_remnant(start):
            return []
        if self.words[place] == ",":
            # A comma starts a gapped clause only in a list of them, or before "he".
            following = end + 1 if self.word(end + 1) in CONNECTIVES else end
            is_listed = self.word(following) in (",", "and", "or") and self._cuts(following)
            if not is_listed and self.words[start] not in SUBJECT_PRONOUNS:
                return []
        elif self.word(end) == "," and not self.ends_clause(end + 1):
            is_one_phrase = not any(self._is_boundary(start, cut) for cut in range(start + 1, end))
            if is_one_phrase or self.is_adjunct(start):
                end = self.end_of_conjunct(end + 1)
        if not self._may_follow_gap(end):
            return []
        if self.words[end - 2 : end] == ["as", "well"]:
            end -= 2
        elif self.words[end - 1] in ("too", "also", "either", "neither"):
            end -= 1
        cuts = [cut for cut in range(start + 1, end) if self._is_boundary(start, cut)]
        return cuts if cuts and self.is_verbless(start, end) else []

    def _may_follow_gap(self, place: int) -> bool:
        """Whether the end, another gap or a new clause comes next, and not more of a subject."""
        word = self.word(place)
        if word == "," and self.ends_clause(place + 1):
            return True
        return word not in (",", "and", "or") or bool(self._cuts(place))

    def _is_boundary(self, start: int, cut: int) -> bool:
        """Whether the first remnant can end before ``cut``, and a second start there."""
        last, word = self.words[cut - 1], self.words[cut]
        if last == ",":
            return True
        is_name = self.is_name(cut - 1)
        is_pronoun = is_whole_noun_phrase(last) or last in (
            "ones",
            "other",
            "first",
            "second",
            "third",
        )
        is_noun = not closed(last) and (has_form(last, "n") or not analyses(last))
        if word == "of":
            return is_name and "of" in self.words[:start] and self.word(start - 2) == ","
        if not (is_name or is_pronoun or is_noun) or word in ("'s", "'", *RELATIVES):
            return False
        if self.is_adjunct(start):
            return self.is_adjunct(0)
        if self.is_adjunct(cut):
            return any(map(self.is_adjunct, range(1, start - 1)))
        if is_name or is_pronoun or closed(word) or has_form(last, "n", "plural"):
            return True
        if commonest(last) not in ("n", None):
            return False
        is_predicate = commonest(word) == "a" or word.endswith("ing")
        return is_predicate or noun_class(last) in ("person", "animal", "group")
