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
from catgut.english.ellipsis.word_classes import (
    DETERMINERS,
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
        """What a marker can be on the tokens from ``start`` up to ``stop``."""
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
            is_verbless = self._is_verbless(stop, self._end_of_conjunct(stop))
            yield Site(start, stop, entries, is_likely=is_initial and is_verbless)
        elif marker.kind is Kind.PRO_VERB:
            is_complete = self._ends_clause(stop) or self._is_adjunct(stop)
            is_degree = self._word(stop) in ("much", "well")  # "Ann did so well".
            yield Site(start, stop, entries, is_likely=is_complete and not is_degree)
        elif marker.family is Family.TO:
            yield from self._infinitive(marker, start, stop)
        elif self._can_be_stranded(marker, start):
            yield from self._auxiliary(marker, start, stop)

    def _word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def _is_name(self, place: int) -> bool:
        token = self.tokens[place]
        return token[0].isupper() and not closed(self.words[place]) and not token[1:].isupper()

    def _ends_clause(self, place: int) -> bool:
        word = self._word(place)
        if not word or word in CONNECTIVES:
            return True
        is_something_else = word in (*_RELATIVES, "to", "so", "as", "then", "once", "like", "for")
        return has_role(word, "coordinator") and not is_something_else

    def _is_adjunct(self, place: int) -> bool:
        word, following = self._word(place), self._word(place + 1)
        if word in _WITH_DO or (
            word in ("to", "not") and commonest(following) == "v" and not self._is_name(place + 1)
        ):
            return False
        if word in ("last", "next", "this", "that", "every", "all"):
            return noun_class(following) == "time" or following == "time"
        if word in ("too", "also", "either", "instead"):
            return True
        if closed(word):
            is_adverbial = has_role(word, "preposition") or has_role(word, "adverb")
            return is_adverbial and word != "like" and not starts_noun_phrase(word)
        return commonest(word) == "r"

    def _start_of_clause(self, place: int) -> int:
        while place > 0 and not self._ends_clause(place - 1):
            place -= 1
        return place

    def _end_of_conjunct(self, start: int) -> int:
        """The next connective. A comma just after one word may mark a gap: "Bob, coffee"."""
        for place in range(start + 1, len(self.words)):
            is_gap_comma = self.words[place] == "," and place == start + 1
            if self._ends_clause(place) and not (is_gap_comma and not self._ends_clause(place + 1)):
                return place
        return len(self.words)

    # Auxiliaries

    def _infinitive(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        near = self.words[max(start - 2, 0) : start]
        lemmas = {one.lemma for word in near for one in analyses(word)}
        if _BEFORE_TO & {*lemmas, self._word(start - 1)} and self._ends_clause(stop):
            verb = self._stand_in(marker, start, has_object=False)
            yield Site(start, stop, marker_entries(marker.phrase), is_likely=True, unspoken=verb)

    def _can_be_stranded(self, marker: Marker, start: int) -> bool:
        """Not so in "a can", "what it is", "nothing to do" or "the place to be"."""
        previous = self._word(start - 1)
        if previous in ("a", "the") or previous[:1].isdigit():
            return False
        if marker.is_additive:
            return True
        follows_auxiliary = previous in FAMILIES or previous == "not"
        if previous == "to" or (marker.phrase == "do" and follows_auxiliary):
            return False
        opening = self._start_of_clause(start)
        return not any(word in _ASKING for word in self.words[max(opening - 1, 0) : start])

    def _auxiliary(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        alone = marker_entries(marker.phrase)
        transitive = () if marker.is_additive else marker_entries(marker.phrase, Takes.OBJECT)
        is_verbless = self._is_verbless(stop, self._end_of_conjunct(stop), is_strict=True)
        has_adjunct = marker.family is not Family.BE and self._is_adjunct(stop) and is_verbless
        if self._ends_clause(stop) or has_adjunct:
            is_relative = self._may_be_in_relative_clause(start)
            entries = alone + transitive if is_relative else alone
            has_gap = is_relative and not {"that", "whom", "which"}.isdisjoint(self.words[:start])
            verb = self._stand_in(marker, start, has_object=has_gap)
            yield Site(start, stop, entries, is_likely=True, unspoken=verb)
        elif is_verbless and self._may_have_remnant(marker, start, stop):
            verb = self._stand_in(marker, start, has_object=True)
            yield Site(start, stop, transitive, is_likely=True, unspoken=verb)
        else:  # As in "everyone who could was there".
            yield Site(start, stop, alone + transitive, is_likely=False)

    def _stand_in(self, marker: Marker, start: int, has_object: bool) -> Unspoken:
        """A verb just after the auxiliary, or after its "not"."""
        intransitive, transitive = _STAND_INS[marker.family]
        place = start + (2 if marker.is_negative else 1)
        return ((place, transitive if has_object else intransitive),)

    def _may_have_remnant(self, marker: Marker, start: int, stop: int) -> bool:
        """Whether a noun phrase follows, and "have" or "be" repeats an earlier auxiliary."""
        if marker.is_additive or start == 0 or self.words[start - 1] in _RELATIVES:
            return False
        if not (starts_noun_phrase(self.words[stop]) or self._is_name(stop)):
            return False
        if marker.family in (Family.DO, Family.MODAL):
            return True
        before = self.words[: self._start_of_clause(start)]
        inflection = "ing" if marker.family is Family.BE else "past"
        return any(
            has_form(later, "v", inflection)
            for place, word in enumerate(before)
            if FAMILIES.get(word) is marker.family
            for later in before[place + 1 : place + 3]
        )

    def _may_be_in_relative_clause(self, place: int) -> bool:
        """Whether its clause has more before it than a subject could be by itself."""
        opening = self._start_of_clause(place)
        return place - opening > 2 and self.words[place - 1] not in _RELATIVES

    # Remnants

    def _starts_remnant(self, place: int) -> bool:
        word = self._word(place)
        is_nominal = starts_noun_phrase(word) or (bool(word) and self._is_name(place))
        return is_nominal or self._is_adjunct(place)

    def _stripping(self, marker: Marker, start: int, stop: int) -> Iterator[Site]:
        opening = start
        while opening > 0 and self.words[opening - 1] not in CONNECTIVES:
            opening -= 1
        if opening == start and marker.phrase in ("not", "also"):
            end = self._end_of_conjunct(stop)
            if self._word(start - 1) in ("or", "nor") or not self._starts_remnant(stop):
                return
            is_adjective = end == stop + 1 and commonest(self.words[stop]) == "a"
            is_set_off = marker.is_negative or "," in self.words[max(start - 2, 0) : start]
            if self._is_verbless(stop, end) and (self._is_name(stop) or not is_adjective):
                is_likely = is_set_off and self._word(stop) not in ("only", "just", "yet", "even")
                entries = marker_entries(marker.phrase, Takes.REMNANT)
                verb = "work" if self._is_adjunct(stop) else "like"
                unspoken: Unspoken = ((start, "they"), (start, "do"), (stop, verb))
                yield Site(start, stop, entries, is_likely, unspoken)
        elif opening < start and not marker.is_inverted and self._ends_clause(stop):
            is_likely = self._starts_remnant(opening) and self._is_verbless(opening, start)
            unspoken = self._around_remnant(opening, start)
            yield Site(start, stop, marker_entries(marker.phrase), is_likely, unspoken)

    def _gapping(self, marker: Marker, place: int) -> Iterator[Site]:
        start, end = place + 1, self._end_of_conjunct(place + 1)
        if start >= len(self.words) or self.words[start] in (*CONNECTIVES, "not"):
            return
        if cuts := self._cuts(place):
            unspoken = self._in_gap(start, cuts)
            yield Site(place, start, marker_entries(marker.phrase), True, unspoken)
        elif self._is_lone_remnant(place, end):
            entries = marker_entries(marker.phrase, Takes.REMNANT)
            yield Site(place, start, entries, True, self._around_remnant(start, end))
        elif (
            end - start >= 2
            and marker.phrase.isalpha()
            and FAMILIES.keys().isdisjoint(self.words[start:end])
        ):
            yield Site(place, start, marker_entries(marker.phrase), is_likely=False)

    def _around_remnant(self, start: int, stop: int) -> Unspoken:
        """The rest of a clause for one remnant."""
        if self._is_adjunct(start):
            return (start, "they"), (start, "worked")
        return ((stop, "arrived"),)

    def _in_gap(self, start: int, cuts: Sequence[int]) -> Unspoken:
        """A verb after the first remnant, which most likely ends where a function word starts."""
        cut = next((cut for cut in cuts if closed(self.words[cut])), cuts[0])
        if self.words[cut] == "," or self._is_adjunct(start):
            return ()
        word = self.words[cut]
        if self._is_adjunct(cut):
            return ((cut, "worked"),)
        if word == "to":
            return ((cut, "wanted"),)
        is_last = self._ends_clause(cut + 1) and not self._is_name(cut)
        is_predicate = word.endswith("ing") or (is_last and commonest(word) == "a")
        return ((cut, "was" if is_predicate else "bought"),)

    def _is_lone_remnant(self, place: int, end: int) -> bool:
        """ "Ann does not smoke, nor Bob", and "Should I go, or you?"."""
        word, is_last = self.words[place], end == len(self.words)
        is_denial = word == "nor" and "neither" not in self.words[:place]
        is_choice = word == "or" and self._word(place - 1) == "," and self.words[0] in FAMILIES
        is_remnant = self._starts_remnant(place + 1) and self._is_verbless(place + 1, end)
        return (is_denial or is_choice) and is_last and is_remnant

    def _cuts(self, place: int) -> list[int]:
        """Where a second phrase can start, if two phrases and no verb follow a connective."""
        start, end = place + 1, self._end_of_conjunct(place + 1)
        if not self._starts_remnant(start):
            return []
        if self.words[place] == ",":
            # A comma starts a gapped clause only in a list of them.
            following = end + 1 if self._word(end + 1) in CONNECTIVES else end
            if self._word(following) not in (",", "and", "or") or not self._cuts(following):
                return []
        elif self._word(end) == "," and not self._ends_clause(end + 1):
            is_one_phrase = not any(self._is_boundary(start, cut) for cut in range(start + 1, end))
            if is_one_phrase or self._is_adjunct(start):
                end = self._end_of_conjunct(end + 1)
        if self.words[end - 2 : end] == ["as", "well"]:
            end -= 2
        elif self.words[end - 1] in ("too", "also", "either", "neither"):
            end -= 1
        cuts = [cut for cut in range(start + 1, end) if self._is_boundary(start, cut)]
        return cuts if cuts and self._is_verbless(start, end) else []

    def _is_boundary(self, start: int, cut: int) -> bool:
        """Whether the first remnant can end before ``cut``, and a second start there."""
        last, word = self.words[cut - 1], self.words[cut]
        if last == ",":
            return True
        is_name = self._is_name(cut - 1)
        is_pronoun = is_whole_noun_phrase(last) or last in ("other", "first", "second", "third")
        is_noun = not closed(last) and (has_form(last, "n") or not analyses(last))
        if not (is_name or is_pronoun or is_noun) or word in ("of", "'s", "'", *_RELATIVES):
            return False
        if self._is_adjunct(start):
            return self._is_adjunct(0)
        if self._is_adjunct(cut):
            return any(map(self._is_adjunct, range(1, start - 1)))
        if is_name or is_pronoun or closed(word) or has_form(last, "n", "plural"):
            return True
        if commonest(last) not in ("n", None):
            return False
        is_predicate = commonest(word) == "a" or word.endswith("ing")
        return is_predicate or noun_class(last) in ("person", "animal", "group")

    def _is_verbless(self, start: int, stop: int, is_strict: bool = False) -> bool:
        """Whether no word is likely to be a verb, outside any relative clause.

        If ``is_strict``, the words follow an auxiliary, so the first is a verb if it can be.
        """
        for place in range(start, stop):
            word, previous = self.words[place], self._word(place - 1)
            if word in _RELATIVES and place > start:
                return True
            if place in self.own_verbs or (word in FAMILIES and word not in ("to", "'s")):
                return False
            if word == "'s" and is_whole_noun_phrase(previous):
                return False
            if is_strict and place == start and can_be_verb(word) and not self._is_name(place):
                if not has_form(word, "n", "plural") and commonest(word, verb_bias=10) != "n":
                    return False
            elif closed(word) or self._is_name(place) or not can_be_verb(word):
                continue
            elif not (
                previous in DETERMINERS
                or has_role(previous, "preposition")
                or self._is_noun_here(place)
            ):
                return False
        return True

    def _is_noun_here(self, place: int) -> bool:
        """Whether a word that can be a verb is probably none: "Bob water", "a red dress"."""
        word, previous = self.words[place], self._word(place - 1)
        if not has_form(word, "n"):
            return commonest(word) == "a"
        if has_form(word, "v", "past") or self._word(place + 1) in DETERMINERS:
            return False
        is_name = self._is_name(place - 1)
        if commonest(previous) == "a" and not is_name and not closed(previous):
            return True
        is_singular = previous in ("he", "she") or (
            self._word(place - 2) in DETERMINERS and not has_form(previous, "n", "plural")
        )
        if has_form(word, "v", "base") and (is_name or is_singular):
            return True  # As a verb it would not agree.
        return commonest(word, verb_bias=2) == "n"
