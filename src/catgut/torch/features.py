"""What is known of a word before training: a pretrained vector or matrix, or else a random one."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np

from catgut._arrays import or_one
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.entries import Entry
from catgut.semantics.sources import Space, prepare, spelling_in


class Features:
    """A vector with entries of about size 1 for each word, or a matrix between 0 and the identity.

    Args:
        dim: Their size.
        seed: With a word's lemma, it fixes what the word gets if the space lacks it.
        are_matrices: Whether matrices are wanted.
        space: Pretrained `Vectors`, or for matrices a `WordSpace`; or None.

    Attributes:
        axes: Of shape (the space's dimension, dim): the orthonormal directions that are kept.
    """

    def __init__(self, dim: int, seed: int, are_matrices: bool, space: Space | None) -> None:
        self.dim, self.seed, self.are_matrices, self.space = dim, seed, are_matrices, space
        self.axes: np.ndarray | None = None

    def fit(self, entries: Sequence[Entry]) -> None:
        """Choose the directions in which these words are largest, unless all can be kept."""
        if self.space is None:
            return
        prepare(self.space, entries)
        if self.space.dim < self.dim:
            raise ShapeError(
                f"the vectors have {self.space.dim} dimensions, so dim cannot be {self.dim}"
            )
        total, count = np.zeros((self.space.dim,) * 2), 0
        for entry in entries:
            if (value := self._pretrained(entry)) is not None:
                total += value if self.are_matrices else np.outer(value, value)
                count += 1
        if not count:
            raise CatgutError(f"the vectors {self.space.name} have none of the texts' words")
        self.axes = np.eye(self.dim)
        if self.space.dim > self.dim:
            self.axes = np.linalg.eigh(total)[1][:, ::-1][:, : self.dim].copy()

    def keep(self, axes: np.ndarray | None) -> None:
        """Take the directions that an earlier `fit` chose."""
        if self.space is not None and (axes is None or axes.shape != (self.space.dim, self.dim)):
            raise ShapeError(f"the model was not made with the vectors {self.space.name}")
        self.axes = axes

    def of(self, entries: Sequence[Entry]) -> list[np.ndarray]:
        """The feature of each word."""
        if self.space is not None:
            prepare(self.space, entries)
        return [self._feature(entry) for entry in entries]

    def _feature(self, entry: Entry) -> np.ndarray:
        value = self._pretrained(entry)
        if value is None or self.axes is None:
            spelling = zlib.crc32(entry.lemma.casefold().encode(errors="replace"))
            vector = np.random.default_rng([self.seed, spelling]).normal(size=self.dim)
            return np.outer(vector, vector) / (vector @ vector) if self.are_matrices else vector
        if self.are_matrices:
            return self.axes.T @ value @ self.axes
        vector = value @ self.axes
        return vector / or_one(np.sqrt(np.mean(vector**2)))

    def _pretrained(self, entry: Entry) -> np.ndarray | None:
        """A vector at length 1, or a matrix with no eigenvalue above 1."""
        if self.space is None or (name := spelling_in(self.space, entry)) is None:
            return None
        value = self.space[name]
        if np.iscomplexobj(value):
            raise CatgutError("a model is real, so its vectors must be real too")
        if self.are_matrices:
            return value / max(np.linalg.eigvalsh(value)[-1], 1)
        return value / or_one(np.linalg.norm(value))
