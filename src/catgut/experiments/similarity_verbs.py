"""Relational verb matrices (Grefenstette and Sadrzadeh 2011): ``Σ subject ⊗ object``."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping

import numpy as np

from catgut._files import PathLike
from catgut._limits import MEMORY_BUDGET
from catgut._pieces import pieces
from catgut.errors import FormatError, LimitError, excerpt
from catgut.experiments.similarity_sets import finite
from catgut.words.tables import read_rows
from catgut.words.vectors import Vectors

Triples = Mapping[str, Mapping[tuple[str, str], float]]
"""For each verb, how often it has each subject and object."""

_ROLES = ["subject", "verb", "object"]
_SHORT = {
    "subj": "subject",
    "sbj": "subject",
    "obj": "object",
    "frequency": "count",
    "freq": "count",
}
_PIECE_BYTES = 2**24


def read_triples(path: PathLike, verbs: Collection[str]) -> Triples:
    """The uses of these verbs, from rows of ``subject verb object [count]``.

    A header may give another order.
    """

    def names(fields: list[str]) -> list[str]:
        return [_SHORT.get(field.lower(), field.lower()) for field in fields]

    def is_header(fields: list[str]) -> bool:
        return "verb" in names(fields) and not {"subject", "object"}.isdisjoint(names(fields))

    rows = read_rows(path, header=is_header)
    number, top = rows[0]
    columns = names(rows.pop(0)[1]) if is_header(top) else [*_ROLES, "count"]
    if lacking := [role for role in _ROLES if role not in columns]:
        raise FormatError(f"{path}, line {number}: the header has no column for the {lacking[0]}")
    triples: dict[str, dict[tuple[str, str], float]] = {}
    for number, fields in rows:
        row = dict(zip(columns, map(str.lower, fields)))
        try:
            if len(fields) > len(columns) or not all(row.get(role) for role in _ROLES):
                raise FormatError(
                    f"expected 'subject verb object [count]', found {excerpt(' '.join(fields))}"
                )
            if (count := finite(row.get("count", "1"), "count")) < 0:
                raise FormatError(f"the count {count:g} is negative")
        except FormatError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
        if row["verb"] in verbs and count:
            uses, nouns = triples.setdefault(row["verb"], {}), (row["subject"], row["object"])
            uses[nouns] = uses.get(nouns, 0) + count
    if not triples:
        raise FormatError(
            f"{path} has no triple for any verb of the data sets; "
            "its rows must be 'subject verb object'"
        )
    return triples


class Relations:
    """Each verb's matrix, made on demand. A verb with no usable triple has its vector ⊗ itself.

    Attributes:
        matrix: Gives a verb's matrix. The latest are remembered.
        unknown: The nouns of the triples that have no vector.
    """

    def __init__(self, triples: Triples, vectors: Vectors) -> None:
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
