"""Whether the vectors know enough of a word's hyponyms for its matrix to stand for the word."""

from __future__ import annotations

from collections.abc import Iterable

from catgut.words.density import WordSpace

FEW_HYPONYMS = 0.2
"""A word is thinly covered if less than this share of its one-word hyponyms have a vector.

GloVe's 400,000 words have half or more of those of common words."""
_WORDS_SHOWN = 4


def coverage_notes(space: WordSpace, words: Iterable[str]) -> list[str]:
    """A warning that names the thinly covered words, if there are any.

    Hyponyms of several words, such as ``big_cat``, are not counted: few vocabularies have them.

    >>> pets = [(name, "pet") for name in "cat dog rat hen carp newt".split()]
    >>> coverage_notes(WordSpace({"cat": [0, 1]}, pets), ["cat", "pet"])  # doctest: +ELLIPSIS
    ["few hyponyms of 'pet' (1 of 7) have a vector in vectors, ..."]
    """
    if space.is_bundled:  # The pack was made for WordNet's lemmas.
        return []
    thin = []
    for word in dict.fromkeys(words):
        found, possible = space.coverage(word)
        if 0 < found < FEW_HYPONYMS * possible:
            thin.append(f"{word!r} ({found} of {possible:,})")
    if not thin:
        return []
    shown = ", ".join(thin[:_WORDS_SHOWN])
    if len(thin) > _WORDS_SHOWN:
        shown += f" and {len(thin) - _WORDS_SHOWN} more words"
    return [
        f"few hyponyms of {shown} have a vector in {space.name}, so a matrix may leave out most "
        "of what its word covers: use a larger vocabulary"
    ]
