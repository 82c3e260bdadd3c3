"""How the usual senses of English words are related, from the bundled part of WordNet."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping

import numpy as np

from catgut.words._storage import Ragged, bundled, decode, find
from catgut.words.wordnet import PARTS_OF_SPEECH

USUAL_SHARE = 0.2
"""A sense is usual if it has this share of its word's tags in WordNet's corpus."""
FEW_TAGS = 10
"""With fewer tags than this the shares say little, and a word's first two senses are usual."""
DOMINANT_SHARE = 0.6
"""A noun of many senses, one of which has this share, is never taken in its unusual ones."""
FAMILIAR_SENSES = 3
"""A verb's or an adjective's sense is familiar if it is this early, or was tagged twice."""
_PERSON = 18
"""The lexicographer file of people. Its later senses are mostly figures of speech, as in "pig"."""


class Relations:
    """Lemmas, with spaces in those of several words, and the links between their senses.

    Args:
        arrays: What ``scripts/build_pack.py`` writes.

    >>> relations = english_relations()
    >>> relations.above("poodle", "n").isdisjoint(relations.familiar("animal", "n"))
    False
    """

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._words = decode(arrays["words"])
        self._senses = Ragged.from_arrays(arrays, "senses")
        self._tags = Ragged(self._senses.starts, arrays["tags"])
        self._above = Ragged.from_arrays(arrays, "above")
        self._opposites = Ragged.from_arrays(arrays, "opposites")
        self._pos, self._lexfile = arrays["pos"], arrays["lexfile"]

    def tagged(self, lemma: str, pos: str) -> dict[int, int]:
        """A lemma's senses in one part of speech, the commonest first, with their tag counts."""
        row, code = find(self._words, lemma), PARTS_OF_SPEECH.index(pos)
        pairs = [] if row is None else zip(self._senses[row], self._tags[row])
        return {sense: tags for sense, tags in pairs if self._pos[sense] == code}

    def usual(self, lemma: str, pos: str) -> frozenset[int]:
        """The senses that the word is taken to have where nothing says otherwise."""
        tagged = self.tagged(lemma, pos)
        total = sum(tagged.values())
        if total < FEW_TAGS:
            later = list(tagged)[1:2]
        else:
            later = [sense for sense, tags in tagged.items() if tags >= USUAL_SHARE * total]
        common = [sense for sense in later if tagged[sense] > max(total / 3, 1)]
        literal = [sense for sense in later if self._lexfile[sense] != _PERSON or sense in common]
        return frozenset([*list(tagged)[:1], *literal])

    def familiar(self, lemma: str, pos: str) -> frozenset[int]:
        """The senses that the word can have where another word suggests them."""
        tagged = list(self.tagged(lemma, pos).items())
        most = len(tagged) if pos == "n" else FAMILIAR_SENSES
        likely = [
            sense
            for rank, (sense, tags) in enumerate(tagged)
            if tags > 1 or (rank < most and self._lexfile[sense] != _PERSON)
        ]
        return self.usual(lemma, pos).union(likely)

    def possible(self, lemma: str) -> frozenset[int]:
        """The senses of a noun that a broader noun can pick out, as "coin" does for "quarter"."""
        tagged = self.tagged(lemma, "n")
        total = sum(tagged.values())
        is_settled = total >= FEW_TAGS and max(tagged.values()) >= DOMINANT_SHARE * total
        if is_settled and len(tagged) > FAMILIAR_SENSES:
            return frozenset()
        return frozenset(sense for sense in tagged if self._lexfile[sense] != _PERSON)

    def above(self, lemma: str, pos: str) -> frozenset[int]:
        """The word's usual senses, and all that they imply."""
        return self.closure(self.usual(lemma, pos))

    def closure(self, senses: Iterable[int]) -> frozenset[int]:
        """These senses, their hypernyms, what they entail and the adjectives that they are like."""
        reached, waiting = set(), list(senses)
        while waiting:
            if (sense := waiting.pop()) not in reached:
                reached.add(sense)
                waiting += self._above[sense]
        return frozenset(reached)

    def opposites(self, senses: Iterable[int]) -> frozenset[int]:
        """The antonyms of any of these senses."""
        return frozenset(other for sense in senses for other in self._opposites[sense])


@functools.cache
def english_relations() -> Relations:
    """The bundled relations, read on first use."""
    return Relations(bundled("relations"))
