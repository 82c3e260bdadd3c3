"""An English text, from the readings of its sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from catgut.grammar.analysis import Analysis
from catgut.grammar.lexicon import SentenceReader


def text_analyses(tokens: Sequence[str], reader: SentenceReader) -> Iterator[Analysis]:
    """Each reading of a text once, lazily."""
    return reader.read(tokens, reader.lattice(tokens))
