"""An English text, from the parses of its sentences.

Each sentence is parsed alone, with its anaphors as plain words. The parses are joined by their full
stops, the ellipses and then the pronouns are given antecedents, and `with_links` makes one
derivation of LCC out of it all. So the first reading takes time linear in the text's length.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from catgut._limits import (
    WORK_PER_READING,
    Work,
    bounded_depth,
)
from catgut.english.antecedents import Choice, Ellipses, Pronouns
from catgut.english.ellipsis.meanings import Resolution
from catgut.english.joining import Text
from catgut.english.mentions import Mention
from catgut.english.pieces import cut, in_reach
from catgut.english.sentences import Sentence
from catgut.english.streams import Stream, product
from catgut.errors import ParseError, excerpt
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.derivations import Phrase
from catgut.grammar.entries import Entry, Tag
from catgut.grammar.lexicon import SentenceReader
from catgut.grammar.links import Link, Part


def text_analyses(tokens: Sequence[str], reader: SentenceReader) -> Iterator[Analysis]:
    """Each reading of a text once, lazily, the most likely first.

    Args:
        tokens: The text, with a stop between each two sentences.
        reader: The parser.

    Raises:
        ParseError: If a sentence has no reading.
        LimitError: If a sentence or the text has too many words.
    """
    pieces = cut(tokens, reader)
    joints = [piece.before for piece in pieces if piece.before]
    work = Work("the search for antecedents")
    seen: set[str] = set()
    first: Analysis | None = None
    for sentences in product([piece.parses for piece in pieces]):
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


def _resolved(
    sentences: Sequence[Sentence], joints: Sequence[Token], reader: SentenceReader, work: Work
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
        Stream(_readings_of_marker(sentences, place, position, reader.all_types))
        for place, sentence in enumerate(sentences)
        for position in sentence.markers
    ]
    given = [link for sentence in sentences for link in sentence.syntax.links]
    for choice in product(streams):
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
    for resolution in sentence.resolutions(position, in_reach(sentences, place), all_types):
        is_found = True
        yield (resolution,)
    if (all_types or not is_found) and Tag.ELLIPSIS not in sentence.analysis.tokens[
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
