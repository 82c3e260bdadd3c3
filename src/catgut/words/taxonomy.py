"""Which words are kinds of which: WordNet's hyponym graph, or a user's own."""

from __future__ import annotations

import functools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import numpy as np

from catgut._files import PathLike
from catgut.errors import CatgutError, FormatError, choose
from catgut.words._storage import Ragged, bundled, decode, encode, find
from catgut.words.tables import read_rows
from catgut.words.wordnet import PARTS_OF_SPEECH, WordNet, read_wordnet

_ANY_POS = len(PARTS_OF_SPEECH)
_NARROW = {
    "item",
    "member",
    "hyponym",
    "hypo",
    "child",
    "narrower",
    "subclass",
    "subtype",
    "word",
    "term",
    "word1",
}
_BROAD = {
    "category",
    "hypernym",
    "hyperonym",
    "hyper",
    "parent",
    "broader",
    "superclass",
    "supertype",
    "word2",
}


@dataclass(frozen=True, eq=False)
class Graph:
    """Sorted words with their senses, and numbered senses with their words, hyponyms and part of speech."""

    words: list[str]
    senses: Ragged
    lemmas: Ragged
    children: Ragged
    pos: np.ndarray

    @classmethod
    def from_wordnet(cls, wordnet: WordNet, words: Iterable[str]) -> Graph:
        """Every synset stays, even if it has none of these words, because paths lead through it."""
        words = sorted(words)
        word_number = {word: number for number, word in enumerate(words)}
        number = {synset: number for number, synset in enumerate(wordnet.synsets)}
        lemmas = (map(str.lower, synset.lemmas) for synset in wordnet.synsets.values())
        return cls(
            words,
            Ragged.of([[number[sense] for sense in wordnet.senses[word]] for word in words]),
            Ragged.of(
                [[word_number[word] for word in row if word in word_number] for row in lemmas]
            ),
            Ragged.of(
                [
                    [number[child] for child in synset.hyponyms]
                    for synset in wordnet.synsets.values()
                ]
            ),
            np.array([PARTS_OF_SPEECH.index(pos) for pos, _ in wordnet.synsets], np.uint8),
        )

    @classmethod
    def from_pairs(cls, pairs: list[tuple[str, str]]) -> Graph:
        """Each word has one sense, which fits every part of speech."""
        words = sorted({word for pair in pairs for word in pair})
        number = {word: number for number, word in enumerate(words)}
        children: list[list[int]] = [[] for _ in words]
        for hyponym, hypernym in pairs:
            children[number[hypernym]].append(number[hyponym])
        itself = Ragged.of([[place] for place in range(len(words))])
        return cls(words, itself, itself, Ragged.of(children), np.full(len(words), _ANY_POS))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Graph:
        senses, lemmas, children = (
            Ragged.from_arrays(arrays, name) for name in ("senses", "lemmas", "children")
        )
        return cls(decode(arrays["words"]), senses, lemmas, children, arrays["pos"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        tables = self.senses.to_arrays("senses") | self.lemmas.to_arrays("lemmas")
        return {
            "words": encode(self.words),
            "pos": self.pos,
            **tables,
            **self.children.to_arrays("children"),
        }


class Taxonomy:
    """A hyponym graph, from (hyponym, hypernym) pairs. It may have cycles. Letter case does not matter.

    >>> pets = Taxonomy([("kitten", "cat"), ("cat", "pet"), ("dog", "pet")])
    >>> pets.hyponyms("pet"), pets.hyponyms("pet", depth=1), pets.hyponyms("stone")
    (['pet', 'cat', 'dog', 'kitten'], ['pet', 'cat', 'dog'], ['stone'])
    """

    def __init__(self, pairs: Iterable[tuple[str, str]] | Graph = (), *, name: str = "taxonomy"):
        self._graph = (
            pairs if isinstance(pairs, Graph) else Graph.from_pairs(list(map(_pair, pairs)))
        )
        self.name = name

    def hyponyms(self, word: str, pos: str | None = None, depth: int | None = 10) -> list[str]:
        """The distinct lemmas of the word's senses and of those up to ``depth`` steps below, nearest first.

        The word itself comes first, and alone if it has no such sense. A ``depth`` of None sets no limit.
        """
        lemmas = self._below(self._senses(word, pos), depth)
        return list(dict.fromkeys([word.lower(), *lemmas]))

    def sense_ranks(
        self, word: str, pos: str | None = None, depth: int | None = 10
    ) -> dict[str, int]:
        """For each of `hyponyms`, the rank of the first sense that it lies under, within that part of speech.

        WordNet lists a word's senses by frequency.

        >>> ranks = Taxonomy.resolve().sense_ranks("mouse", "n")
        >>> ranks["mouse"], ranks["shiner"]
        (1, 2)
        """
        senses, ranks, seen = self._senses(word, pos), {word.lower(): 1}, Counter[int]()
        for sense in senses:
            seen[part := int(self._graph.pos[sense])] += 1
            for lemma in self._below([sense], depth):
                ranks[lemma] = min(ranks.get(lemma, seen[part]), seen[part])
        return ranks

    def _below(self, level: list[int], depth: int | None) -> Iterator[str]:
        check_depth(depth)
        graph, steps = self._graph, 0
        reached = dict.fromkeys(level)
        while level and steps != depth:
            below = dict.fromkeys(child for sense in level for child in graph.children[sense])
            level = [sense for sense in below if sense not in reached]
            reached.update(below)
            steps += 1
        return (graph.words[lemma] for sense in reached for lemma in graph.lemmas[sense])

    def senses(self, word: str, pos: str | None = None) -> int:
        """How many senses the word has, in one part of speech (``n``, ``v``, ``a``, ``r``) or in all."""
        return len(self._senses(word, pos))

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and find(self._graph.words, word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._graph.words)

    def __repr__(self) -> str:
        return f"<Taxonomy {self.name}: {len(self._graph.words):,} words>"

    @classmethod
    def load(cls, path: PathLike) -> Taxonomy:
        """Read a WordNet ``dict`` folder, or a table of (hyponym, hypernym), unless its header differs."""
        if os.path.isdir(path):
            wordnet = read_wordnet(path)
            return cls(Graph.from_wordnet(wordnet, wordnet.senses), name=Path(path).name)
        rows = read_rows(path, header=lambda fields: _columns(fields) is not None)
        columns = _columns(rows[0][1])
        narrow, broad = columns or (0, 1)
        if columns and len(rows) == 1:
            raise FormatError(f"{path} has a header but no pairs")
        pairs = []
        for number, fields in rows[1:] if columns else rows:
            if len(fields) != 2 or not all(fields):
                found = f"{len(fields)} fields" if len(fields) != 2 else "an empty field"
                raise FormatError(
                    f"{path}, line {number}: expected a hyponym and a hypernym, found {found}"
                )
            pairs.append((fields[narrow], fields[broad]))
        return cls(pairs, name=Path(path).name)

    @classmethod
    def resolve(cls, source: TaxonomySource = None) -> Taxonomy:
        """The taxonomy that ``source`` names: ``"english"`` (or None), a file, a folder or pairs."""
        if isinstance(source, Taxonomy):
            return source
        if source is None or (isinstance(source, str) and source == "english"):
            return _english()
        if isinstance(source, str | os.PathLike):
            return cls.load(source)
        if not isinstance(source, Iterable):
            raise CatgutError(
                f"a taxonomy must be a file, a folder or pairs of words, not {type(source).__name__}"
            )
        return cls(source)

    def _senses(self, word: str, pos: str | None) -> list[int]:
        check_pos(pos)
        if not isinstance(word, str):
            raise CatgutError(f"a word must be a string, not {type(word).__name__}")
        number = find(self._graph.words, word)
        senses = [] if number is None else self._graph.senses[number]
        if pos is None:
            return senses
        return [
            sense
            for sense in senses
            if self._graph.pos[sense] in (PARTS_OF_SPEECH.index(pos), _ANY_POS)
        ]


TaxonomySource = Taxonomy | PathLike | Iterable[tuple[str, str]] | None


def check_pos(pos: str | None) -> None:
    if pos is not None:
        choose("part of speech", pos, PARTS_OF_SPEECH)


def check_depth(depth: object) -> None:
    if depth is not None and (not isinstance(depth, Integral) or depth < 0):
        raise CatgutError(f"depth must be a whole number of 0 or more, not {depth!r}")


@functools.cache
def _english() -> Taxonomy:
    return Taxonomy(Graph.from_arrays(bundled("taxonomy")), name="english")


def _pair(pair: object) -> tuple[str, str]:
    match pair:
        case (str(hyponym), str(hypernym)):
            return hyponym.lower(), hypernym.lower()
    raise CatgutError(f"a taxonomy is made of (hyponym, hypernym) pairs of words, not {pair!r}")


def _columns(fields: list[str]) -> tuple[int, int] | None:
    """The places of the hyponym and the hypernym, if this row is a header."""
    names = [re.sub(r"[\W_]|(?<=.)(word|name|term|lemma)$", "", field.lower()) for field in fields]
    narrow = [place for place, name in enumerate(names) if {name, name.removesuffix("s")} & _NARROW]
    broad = [place for place, name in enumerate(names) if {name, name.removesuffix("s")} & _BROAD]
    return (narrow[0], broad[0]) if narrow and broad and len(fields) == 2 else None
