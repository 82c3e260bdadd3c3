"""An English text, from the parses of its sentences.

Each sentence is parsed alone, with its anaphors as plain words. The parses are joined by their full
stops, the ellipses and then the pronouns are given antecedents, and `with_links` makes one
derivation of LCC out of it all. So the first reading takes time linear in the text's length.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from catgut._limits import (
    MAX_TEXT_WORDS,
    WORK_PER_READING,
    Work,
    bounded_depth,
    check_sentence_length,
)
from catgut.english.antecedents import Choice, Ellipses, Pronouns
from catgut.english.ellipsis.meanings import Resolution
from catgut.english.joining import Joint, Text, joint
from catgut.english.mentions import Mention
from catgut.english.sentences import Sentence, parses
from catgut.english.syntax import S
from catgut.english.tokens import STOPS
from catgut.errors import LimitError, ParseError, excerpt
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import Phrase
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import SentenceReader
from catgut.grammar.links import Link, Part

LONG_CHAIN = 8
"""A sentence with this many uses of "and" or "but" is cut into clauses before it is parsed."""

_Item = TypeVar("_Item")


class _Stream(Generic[_Item]):
    """An iterator's items by index, each drawn once and only when it is asked for."""

    def __init__(self, items: Iterable[_Item]) -> None:
        self._items, self._known = iter(items), list[_Item]()

    def get(self, index: int) -> _Item | None:
        while len(self._known) <= index:
            item = next(self._items, None)
            if item is None:
                return None
            self._known.append(item)
        return self._known[index]


def _product(streams: Sequence[_Stream[_Item]]) -> Iterator[list[_Item]]:
    """Each choice of one item from every stream, lazily. The last stream changes first."""
    indices = [0] * len(streams)
    while True:
        items = [stream.get(index) for stream, index in zip(streams, indices)]
        if any(item is None for item in items):
            return
        yield [item for item in items if item is not None]
        for place in reversed(range(len(streams))):
            if streams[place].get(indices[place] + 1) is not None:
                indices[place] += 1
                break
            indices[place] = 0
        else:
            return


class _Piece(NamedTuple):
    """A sentence, or a clause of a long chain, with the word that joins it to the one before."""

    before: Joint | None
    parses: _Stream[Sentence]


def text_analyses(tokens: Sequence[str], reader: SentenceReader) -> Iterator[Analysis]:
    """Each reading of a text once, lazily, the most likely first.

    Args:
        tokens: The text, with a stop between each two sentences.
        reader: The parser.

    Raises:
        ParseError: If a sentence has no reading.
        LimitError: If a sentence or the text has too many words.
    """
    pieces = _Cutter(tokens, reader).pieces()
    joints = [piece.before for piece in pieces if piece.before]
    work = Work("the search for antecedents")
    seen: set[str] = set()
    first: Analysis | None = None
    for sentences in _product([piece.parses for piece in pieces]):
        with bounded_depth("the text"):
            for analysis in _resolved(sentences, joints, reader, work):
                if first is None:
                    first = analysis  # Its term is not needed unless a second reading is.
                elif analysis.grammar == "lcc":
                    seen = seen or {str(first.term)}
                    work.spend(analysis.term.size)
                    if (term := str(analysis.term)) in seen:
                        continue
                    seen.add(term)
                work.spend(-WORK_PER_READING - 20 * len(tokens))
                yield analysis
    if first is None:
        text = excerpt(" ".join(tokens), 120)
        raise ParseError(f"no reading of {text}: a pronoun in it has no antecedent")


class _Cutter:
    """Cuts a text into pieces, and finds the first parse of each."""

    def __init__(self, tokens: Sequence[str], reader: SentenceReader) -> None:
        self.tokens, self.reader = tokens, reader
        self.found: list[_Piece] = []
        self.firsts: list[Sentence] = []

    def pieces(self) -> list[_Piece]:
        tokens = self.tokens
        stops = [place for place, token in enumerate(tokens) if token in STOPS]
        if (words := len(tokens) - len(stops)) > MAX_TEXT_WORDS:
            raise LimitError(f"the text has {words:,} words; the limit is {MAX_TEXT_WORDS:,}")
        spans = list(zip([0, *(place + 1 for place in stops)], [*stops, len(tokens)]))
        for start, stop in spans:
            check_sentence_length(tokens[start:stop])
        if stops and self.reader.goal != "s":
            raise ParseError(f"a text of several sentences has the type s, not {self.reader.goal}")
        for start, stop in spans:
            # A stop takes in an "And" that follows it.
            opening = start + 1 if start and tokens[start].lower() == "and" else start
            before = joint(tokens[start - 1 : opening]) if start else None
            self._add_sentence(before, opening, stop)
        return self.found

    def _add_sentence(self, before: Joint | None, start: int, stop: int) -> None:
        cuts = [place for place in range(start, stop) if self.tokens[place] in ("and", "but")]
        if (
            len(cuts) < LONG_CHAIN
            or self.reader.goal != "s"
            or not self._add_chain(before, start, [*cuts, stop])
        ):
            self._add(before, start, stop)

    def _add_chain(self, before: Joint | None, start: int, ends: Sequence[int]) -> bool:
        """Add the clauses of a long sentence, if it falls into clauses.

        A stretch between two conjunctions that is no clause belongs to the clause before it, as in
        "Ann drinks tea and coffee", or else to the one after it, as in "Ann and Bob drink".
        """
        kept = len(self.found)
        starts: list[int] = []  # Of the clauses that have been added.
        for end in ends:
            if self._add_clause(before if not starts else self._joint(start), start, end):
                starts.append(start)
            elif starts:
                last = self.found.pop(), self.firsts.pop()
                if not self._add_clause(last[0].before, starts[-1], end):
                    self.found.append(last[0])
                    self.firsts.append(last[1])
                    continue
            else:
                continue
            start = end + 1
        if start <= ends[-1]:
            del self.found[kept:], self.firsts[kept:]
        return start > ends[-1]

    def _joint(self, start: int) -> Joint:
        return joint(self.tokens[start - 1 : start])

    def _add_clause(self, before: Joint | None, start: int, stop: int) -> bool:
        stop -= 1 if self.tokens[stop - 1] == "," else 0
        if stop - start < 2:
            return False
        try:
            self._add(before, start, stop)
        except ParseError:
            return False
        sentence = self.firsts[-1]
        if sentence.analysis.goal == S and sentence.has_subject:
            return True
        del self.found[-1], self.firsts[-1]
        return False

    def _add(self, before: Joint | None, start: int, stop: int) -> None:
        if start == stop:
            raise ParseError(
                f"no reading of {excerpt(' '.join(self.tokens), 120)}: a sentence in it is empty"
            )
        stream = _Stream(parses(self.tokens[start:stop], self.reader, self._recent()))
        first = stream.get(0)
        assert first is not None
        self.found.append(_Piece(before, stream))
        self.firsts.append(first)

    def _recent(self) -> list[Sentence]:
        """The sentences from the last that has a verb of its own."""
        return _since_last_verb(self.firsts, len(self.firsts))


def _since_last_verb(sentences: Sequence[Sentence], place: int) -> list[Sentence]:
    """What an ellipsis can copy from: the last sentence with a verb of its own, and those since."""
    for earlier in reversed(range(place)):
        if sentences[earlier].has_verb:
            return [sentences[earlier], *sentences[max(earlier + 1, place - 3) : place]]
    return []


def _resolved(
    sentences: Sequence[Sentence], joints: Sequence[Joint], reader: SentenceReader, work: Work
) -> Iterator[Analysis]:
    """The readings that have these parses."""
    is_plain = not any(sentence.anaphors or sentence.markers for sentence in sentences)
    if len(sentences) == 1 and (is_plain or reader.grammar == "pregroup"):
        yield sentences[0].analysis
        return
    work.spend(10 * len(sentences))
    text = Text(sentences, joints)
    if reader.grammar == "pregroup":
        yield text.reduction()
        return
    streams = [
        _Stream(_readings_of_marker(sentences, place, position, reader.all_types))
        for place, sentence in enumerate(sentences)
        for position in sentence.markers
    ]
    given = [link for sentence in sentences for link in sentence.syntax.links]
    for choice in _product(streams):
        resolutions = [resolution for found in choice for resolution in found]
        pronouns = Pronouns(
            [sentence.mentions for sentence in sentences],
            _ellipses(resolutions, given),
            may_be_free=reader.all_types,
        )
        for chosen in pronouns.choices(work):
            work.spend(5 * len(text.tokens))
            links, entries = _links(resolutions, chosen)
            if analysis := text.analysis([*given, *links], entries):
                yield analysis


def _readings_of_marker(
    sentences: Sequence[Sentence], place: int, position: int, all_types: bool
) -> Iterator[tuple[Resolution, ...]]:
    """Each resolution alone in a tuple. A word such as "one" may also stay as it is: ``()``."""
    sentence = sentences[place]
    is_found = False
    for resolution in sentence.resolutions(position, _since_last_verb(sentences, place), all_types):
        is_found = True
        yield (resolution,)
    if (all_types or not is_found) and "ellipsis" not in sentence.analysis.tokens[
        position
    ].entry.tags:
        yield ()


def _ellipses(resolutions: Sequence[Resolution], given: Sequence[Link]) -> Ellipses:
    ellipses = Ellipses([link.antecedent for link in given if isinstance(link.antecedent, Part)])
    for resolution in resolutions:
        ellipses.copied += resolution.antecedents
        ellipses.same.update(resolution.same)
        ellipses.different.update(resolution.different)
    return ellipses


def _links(
    resolutions: Sequence[Resolution], chosen: Mapping[Mention, Choice]
) -> tuple[list[Link], dict[Phrase, Entry]]:
    """The links of one reading, and the entries that its anaphors have in it."""
    links: list[Link] = []
    entries: dict[Phrase, Entry] = {}
    for resolution in resolutions:
        links += [Link(part, resolution.site) for part in resolution.antecedents]
        entries[resolution.site] = resolution.entry
    for pronoun, choice in chosen.items():
        if choice.antecedent is not None and pronoun.anaphor is not None:
            links.append(Link(choice.antecedent, pronoun.node))
            entries[pronoun.node] = pronoun.anaphor
    return links, entries
