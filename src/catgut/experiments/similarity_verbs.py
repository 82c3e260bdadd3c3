"""The verbs' matrices and cubes in a similarity experiment: relational ones, or learned ones."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catgut._limits import MEMORY_BUDGET
from catgut._pieces import pieces
from catgut.errors import LimitError
from catgut.grammar.terms import Const
from catgut.semantics.verb_models import from_vector, learned_array
from catgut.words.triples import Uses
from catgut.words.vectors import Vectors
from catgut.words.verbs import Verbs

_PIECE_BYTES = 2**24


class Relations:
    """Each verb's ``Σ subject ⊗ object`` (Grefenstette and Sadrzadeh 2011), made on demand.

    A verb with no usable triple has its vector ⊗ itself.

    Attributes:
        matrix: Gives a verb's matrix. The latest are remembered.
        unknown: The nouns of the triples that have no vector.
    """

    def __init__(self, triples: Mapping[str, Uses], vectors: Vectors) -> None:
        matrix_bytes = 8 * vectors.dim**2
        if matrix_bytes > MEMORY_BUDGET / 16:
            raise LimitError(
                f"relational verbs are matrices, and {vectors.dim} dimensions are too many for them"
            )
        nouns = {noun for uses in triples.values() for pair in uses for noun in pair}
        unknown = {noun for noun in nouns if noun not in vectors}
        self._vectors = vectors
        self._uses = {
            verb: [(*pair, count) for pair, count in uses.items() if unknown.isdisjoint(pair)]
            for verb, uses in triples.items()
        }
        self.unknown = sorted(unknown)
        self.matrix = functools.lru_cache(MEMORY_BUDGET // 8 // matrix_bytes)(self._matrix)

    def __contains__(self, verb: str) -> bool:
        return bool(self._uses.get(verb))

    def array(self, verb: str, word: Const, rank: int) -> np.ndarray:
        """The matrix of the verb that stands in the place of ``word``."""
        return self.matrix(verb)

    def _matrix(self, verb: str) -> np.ndarray:
        vectors = self._vectors
        if verb not in self:
            return np.outer(vectors[verb], vectors[verb])
        uses = self._uses[verb]
        total = np.zeros((vectors.dim, vectors.dim), vectors[uses[0][0]].dtype)
        for piece in pieces(len(uses), 8 * vectors.dim, _PIECE_BYTES):
            subjects, objects, counts = zip(*uses[piece])
            total += (vectors.rows(subjects).T * counts) @ vectors.rows(objects)
        return total


@dataclass(frozen=True)
class LearnedVerbs:
    """Learned verbs, with the vectors that stand in for the arrays that they lack."""

    verbs: Verbs
    vectors: Vectors

    def array(self, verb: str, word: Const, rank: int) -> np.ndarray:
        """The array of the verb that stands in the place of ``word``."""
        learned = learned_array(self.verbs, verb, word, rank)
        return from_vector(self.vectors[verb], rank) if learned is None else learned


VerbArrays = Relations | LearnedVerbs
