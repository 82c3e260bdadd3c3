"""A text cut into tokens, each of which remembers where it was typed."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

Span = tuple[int, int]
"""The index of a first item, and the index after the last."""
Unspoken = tuple[tuple[int, str], ...]
"""Some words in order, each with the index of the token before which it is understood."""

_QUOTES = str.maketrans("‘’“”", "''\"\"")


def compose(text: str) -> str:
    """The text with composed accents and single spaces."""
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())


def straighten(text: str) -> str:
    """The text with straight quotes. Every character keeps its place."""
    return text if text.isascii() else text.translate(_QUOTES)


def tidy(text: str) -> str:
    """One spelling for text that looks the same: composed accents, straight quotes, one space."""
    return straighten(compose(text))


def locate(forms: Iterable[str], source: str) -> list[Span]:
    """Where each form stands in the source. One that is not found gets an empty span.

    >>> locate(["did", "n't", "go"], "I didn't go")
    [(2, 5), (5, 8), (9, 11)]
    """
    source, spans, place = straighten(source), [], 0
    for form in map(tidy, forms):
        start = source.find(form, place)
        spans.append((place, place) if start < 0 else (start, start + len(form)))
        place = spans[-1][1]
    return spans


class Tokens(list[str]):
    """The tokens that a lexicon looks up. A slice is again a `Tokens`.

    A token may differ from what was typed, as "not" does from "n't", and a mark such as a quote
    may have no token at all.

    Args:
        texts: The tokens.
        source: The whole text, as `compose` leaves it.
        spans: The place of each token in the source. By default each is looked for there.

    >>> tokens = Tokens(["did", "not"], "didn't!", [(0, 3), (3, 6)])
    >>> tokens[1], tokens.typed(1), tokens.after(1)
    ('not', "n't", '!')
    """

    def __init__(
        self, texts: Iterable[str], source: str, spans: Sequence[Span] | None = None
    ) -> None:
        super().__init__(texts)
        self.source, self._spans = source, spans
        self.window: Span = (0, len(source))
        """The stretch of the source that these tokens stand for, with the marks around them."""
        self.unspoken: Unspoken = ()
        """Words that an ellipsis leaves out. A tagger may read them, but they get no entries."""

    @staticmethod
    def of(texts: Sequence[str]) -> Tokens:
        """Any strings as tokens, as if they had been typed with a space between each two."""
        if isinstance(texts, Tokens) and len(texts) == len(texts.spans):
            return texts
        return Tokens(texts, " ".join(texts))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokens, (list(self), self.source, self._spans), {"window": self.window}

    @property
    def spans(self) -> Sequence[Span]:
        """The place of each token in the source."""
        if self._spans is None:
            self._spans = locate(self, self.source)
        return self._spans

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        if not isinstance(index, slice):
            return found
        start, stop, _ = index.indices(len(self))
        part = Tokens(found, self.source, self.spans[index])
        part.window = (
            self.spans[start - 1][1] if start else self.window[0],
            self.spans[stop][1] if stop < len(self.spans) else self.window[1],
        )
        return part

    def with_unspoken(self, unspoken: Unspoken) -> Tokens:
        """The same tokens, with some words understood between them."""
        tokens = Tokens(self, self.source, self._spans)
        tokens.window, tokens.unspoken = self.window, unspoken
        return tokens

    def typed(self, index: int) -> str:
        """A token as it was typed."""
        start, stop = self.spans[index]
        return self.source[start:stop]

    def before(self, index: int) -> str:
        """The marks between a token and the one before it."""
        start = self.spans[index - 1][1] if index else self.window[0]
        return self.source[start : self.spans[index][0]].strip()

    def after(self, index: int) -> str:
        """The marks between a token and the one after it."""
        stop = self.spans[index + 1][0] if index + 1 < len(self.spans) else self.window[1]
        return self.source[self.spans[index][1] : stop].strip()
