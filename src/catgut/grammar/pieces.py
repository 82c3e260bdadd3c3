"""The largest stretches that parse, in a text that has no reading as a whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from catgut._limits import Work, check_sentence_length
from catgut.errors import ParseError
from catgut.grammar.analysis import Analysis
from catgut.grammar.assignments import Chart, Goal
from catgut.grammar.parser import Reader
from catgut.grammar.pregroup import parse_type, to_wires
from catgut.grammar.tokens import Tokens

_PHRASES = ("s", "np", "n", r"np\s")
_STOPS = (".", ";")
_MOST_FAILURES = 60
_MOST_DOUBT = 7.0


class Piece(NamedTuple):
    """Some tokens of a text, and their first reading."""

    tokens: Tokens
    analysis: Analysis


def largest_pieces(tokens: Tokens, reader: Reader) -> list[Piece]:
    """Stretches that do not overlap, in the order of the text. The longest are taken first.

    A piece has the reader's goal, or else is a sentence, a noun phrase or a verb phrase.
    """
    stops = [place for place, token in enumerate(tokens) if token in _STOPS]
    spans = zip([0, *(place + 1 for place in stops)], [*stops, len(tokens)])
    sentences = [tokens[start:stop] for start, stop in spans if start < stop]
    return [piece for sentence in sentences for piece in _sentence_pieces(sentence, reader)]


def _sentence_pieces(tokens: Tokens, reader: Reader) -> list[Piece]:
    found: dict[int, Piece] = {}
    taken: set[int] = set()
    failures = 0
    for start, stop, goal in _candidates(tokens, reader):
        if not taken.isdisjoint(range(start, stop)) or failures > _MOST_FAILURES:
            continue
        stop -= 1 if stop > start + 1 and tokens[stop - 1] == "," else 0
        part = tokens[start:stop]
        own = Reader(reader.lexicon, reader.grammar, goal, False, reader.advice)
        try:
            found[start] = Piece(part, next(reader.lexicon.analyses(part, own)))
            taken.update(range(start, stop))
        except ParseError:
            failures += 1
    return [found[start] for start in sorted(found)]


def _candidates(tokens: Tokens, reader: Reader) -> list[tuple[int, int, str]]:
    """The spans whose likeliest types reduce to a goal, the longest and then the cheapest first."""
    check_sentence_length(tokens)
    ranking = reader.ranking(tokens)
    choices = ranking.choices(reader.lexicon.lattice(tokens, ranking))
    likely = [choice for choice in choices if choice.doubt <= _MOST_DOUBT]
    chart = Chart(likely, len(tokens), Goal(()), Work("the search for pieces"), ranking.attachments)
    goals: Sequence[str] = list(dict.fromkeys([reader.goal, *_PHRASES]))
    ranked = []
    for order, goal in enumerate(goals):
        type_ = parse_type(goal)
        stretches = chart.stretches(type_ if isinstance(type_, tuple) else to_wires(type_))
        for (start, stop), cost in stretches.items():
            if not ranking.attachments or cost <= _MOST_DOUBT + stop - start:
                ranked.append((start - stop, cost + order / 2, start, stop, goal))
    return [(start, stop, goal) for _, _, start, stop, goal in sorted(ranked)]
