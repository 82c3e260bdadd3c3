"""The words of entailment sets as density matrices, and the pairs that must be left out for want of one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from catgut.errors import CatgutError, UnknownWordError, choose
from catgut.experiments.entailment_sets import EntailmentSet, Pair
from catgut.words.density import WordSpace
from catgut.words.wordnet import PARTS_OF_SPEECH

Key = tuple[str, str | None]
"""A word, and the part of speech whose senses make its matrix."""

AS_IN_PAPER = {"depth": 10, "normalise": "eigenvalue", "weights": "equal", "whiten": False}
_CIRCULAR = (
    "The matrices come from {}. Where the labels do too, as in KS2016, WBLESS, HyperLex's relation types and "
    "generated sets, the scores are not independent evidence of entailment."
)


@dataclass(frozen=True)
class Words:
    """A `WordSpace`, and which senses to take: ``"all"``, one part of speech, or that of the word's ``"role"``."""

    space: WordSpace
    pos: str

    @classmethod
    def of(cls, vectors: Any, taxonomy: Any, pos: str | None, **build: Any) -> Words:
        """``build`` holds the other options of a `WordSpace`."""
        if not isinstance(vectors, WordSpace):
            vectors = WordSpace(vectors, taxonomy, **build)
        elif taxonomy is not None or any(
            value != AS_IN_PAPER[name] for name, value in build.items()
        ):
            raise CatgutError(
                "a WordSpace has its own taxonomy and its own way to build matrices: set them there"
            )
        elif pos not in (None, vectors._pos) and vectors._pos:
            raise CatgutError(
                f"the WordSpace takes the part of speech {vectors._pos}, so pos cannot be {pos!r}"
            )
        return cls(
            vectors,
            choose(
                "part of speech", pos or vectors._pos or "all", ["all", "role", *PARTS_OF_SPEECH]
            ),
        )

    @property
    def options(self) -> dict[str, Any]:
        build = {name: getattr(self.space, f"_{name}") for name in AS_IN_PAPER}
        return {"taxonomy": self.space._taxonomy.name, "pos": self.pos, **build}

    @property
    def caveat(self) -> str:
        name = self.space._taxonomy.name
        return _CIRCULAR.format("WordNet" if name == "english" else f"the taxonomy {name}")

    def keys(self, data: EntailmentSet, pair: Pair) -> tuple[tuple[Key, ...], tuple[Key, ...]]:
        """The words of the premise and of the conclusion."""
        by_role = {"verb": "v", "subject": "n", "object": "n", "word": pair.pos}
        parts = [
            by_role[role] if self.pos == "role" else None if self.pos == "all" else self.pos
            for role in data.roles
        ]
        return tuple(zip(pair.premise, parts)), tuple(zip(pair.conclusion, parts))

    def all_keys(self, sets: Sequence[EntailmentSet]) -> list[Key]:
        phrases = (
            phrase for data in sets for pair in data.pairs for phrase in self.keys(data, pair)
        )
        return list(dict.fromkeys(key for phrase in phrases for key in phrase))

    def stack(self, keys: Sequence[Key]) -> np.ndarray:
        return np.stack([self.space.matrix(*key) for key in keys])


@dataclass(frozen=True)
class Known:
    """Sets without the pairs that have an unknown word, and an account of what went."""

    sets: list[EntailmentSet]
    unknown: dict[str, list[str]]
    skipped: dict[str, int]
    notes: list[str]


def known_pairs(sets: Sequence[EntailmentSet], ways: Sequence[Words]) -> Known:
    """Keep the pairs whose words have a matrix in each of these ways of building one."""
    lacking = []
    for words in ways:
        space = words.space
        keys = [key for key in words.all_keys(sets) if key not in space._matrices]
        space.prepare(word for word, _ in keys)
        lacking.append(
            {
                key
                for key in keys
                if key[0] not in (space._vectors or ()) and not space.hyponyms(*key)
            }
        )
    known = Known([], {}, {}, [note for data in sets for note in data.notes])
    for data in sets:
        absent = [
            {
                key[0]
                for words, missing in zip(ways, lacking)
                if missing
                for phrase in words.keys(data, pair)
                for key in missing.intersection(phrase)
            }
            for pair in data.pairs
        ]
        kept = data.only(not found for found in absent)
        known.sets.append(kept)
        known.unknown[data.name] = unknown = sorted(set().union(*absent))
        known.skipped[data.name] = skipped = len(data.pairs) - len(kept.pairs)
        if lack := kept.lack():
            raise UnknownWordError(
                f"{data.name}: without the pairs whose words have no vector in {ways[0].space.name} "
                f"({', '.join(unknown[:8])}{', ...' * (len(unknown) > 8)}), {lack}"
            )
        if skipped:
            known.notes.append(
                f"{data.name}: {skipped} of {len(data.pairs)} pairs are left out for unknown words."
            )
        if bare := [word for word in kept.words if word not in ways[0].space._taxonomy]:
            known.notes.append(
                f"{data.name}: the taxonomy lacks {len(bare)} words, which so have no hyponyms; words must be lemmas "
                f"({', '.join(bare[:8])}{', ...' * (len(bare) > 8)})."
            )
    known.notes[:] = [*dict.fromkeys(known.notes), ways[0].caveat]
    return known
