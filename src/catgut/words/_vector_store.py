"""The vectors behind a `WordSpace`: all in memory, or read from a file as they are needed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catgut._pieces import pieces
from catgut.errors import CatgutError
from catgut.words.taxonomy import Taxonomy
from catgut.words.vectors import BUILT_IN, Vectors, VectorSource


class Whitening(NamedTuple):
    """``(row − mean) @ transform`` has covariance 1 in each direction in which the rows vary."""

    mean: np.ndarray
    transform: np.ndarray


class VectorStore:
    """Looks up the vectors of lower-case lemmas.

    Args:
        source: What `Vectors.resolve` takes. A file is not read until a lemma is asked for.
        taxonomy: The words by whose statistics the vectors are whitened.
    """

    def __init__(self, source: VectorSource, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._path: Path | None = None
        self._whole: Vectors | None = None
        # Each lemma that was sought in the file, with the part of the file that would hold it.
        self._parts: dict[str, Vectors] = {}
        if isinstance(source, str | os.PathLike) and source not in BUILT_IN:
            self._path = Path(source)
            self.name = self._path.name
        else:
            self._whole = Vectors.resolve(source)
            self.name = self._whole.name
        self.is_english = source is None or (isinstance(source, str) and source == "english")

    @property
    def is_file(self) -> bool:
        """Whether lemmas cost a pass over a file, so that it pays to `read` many at once."""
        return self._path is not None

    @cached_property
    def dim(self) -> int:
        """The length of each vector."""
        if self._whole is not None:
            return self._whole.dim
        if self._parts:
            return next(iter(self._parts.values())).dim
        return Vectors.resolve(self._path, only=()).dim

    @property
    def vocabulary(self) -> Iterable[str]:
        """The words from which to suggest a spelling. A file is not read for them."""
        return self._taxonomy if self._whole is None else self._whole

    def read(self, lemmas: Iterable[str]) -> None:
        """Fetch these lemmas in one pass over the file, if there is one."""
        if self._path is None:
            return
        new = {lemma for lemma in lemmas if lemma not in self._parts}
        if new:
            self._parts.update(dict.fromkeys(new, Vectors.load(self._path, only=new)))

    def with_vectors(self, lemmas: Sequence[str]) -> list[str]:
        """Those of the lemmas that have a vector, in their order."""
        if self._whole is not None:
            return self._whole.among(lemmas)
        self.read(lemmas)
        return [lemma for lemma in lemmas if lemma in self._parts[lemma]]

    def rows(self, lemmas: Sequence[str]) -> np.ndarray:
        """A new array of shape (lemmas, dim), for lemmas that `with_vectors` gave."""
        if self._whole is not None:
            return self._whole.rows(lemmas)
        return np.array([self._parts[lemma][lemma] for lemma in lemmas])

    @cached_property
    def whitening(self) -> Whitening:
        """The whitening by the mean and covariance of all the taxonomy's words."""
        lemmas = self.with_vectors(list(self._taxonomy))
        if len(lemmas) < 2:
            raise CatgutError(
                f"whitening needs two words of {self._taxonomy.name} with vectors in {self.name}"
            )
        # Sums are taken around one of the vectors, so that a large mean costs no precision.
        origin = self.rows(lemmas[:1])[0]
        total = np.zeros_like(origin)
        scatter = np.zeros((self.dim, self.dim), origin.dtype)
        for piece in pieces(len(lemmas), origin.nbytes, room=2**24):
            block = self.rows(lemmas[piece]) - origin
            total += block.sum(axis=0)
            scatter += block.conj().T @ block
        shift = total / len(lemmas)
        variances, axes = np.linalg.eigh(scatter / len(lemmas) - np.outer(shift.conj(), shift))
        varied = variances > 1e-10 * variances[-1]
        variances, axes = variances[varied], axes[:, varied]
        return Whitening(mean=origin + shift, transform=axes / np.sqrt(variances) @ axes.conj().T)
