"""The vectors behind a `WordSpace`: all in memory, or fetched as they are needed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catgut._pieces import pieces
from catgut.errors import CatgutError
from catgut.words.encoders import find_encoder
from catgut.words.taxonomy import Taxonomy
from catgut.words.vectors import BUILT_IN, Vectors, VectorSource


class Whitening(NamedTuple):
    """``(row − mean) @ transform`` has covariance 1 in each direction in which the rows vary."""

    mean: np.ndarray
    transform: np.ndarray


class VectorStore:
    """Looks up the vectors of lower-case lemmas.

    Args:
        source: What `Vectors.resolve` takes. A file is not read, nor a function or a model
            called, until a lemma is asked for.
        taxonomy: The words by whose statistics the vectors are whitened.
    """

    def __init__(self, source: VectorSource, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._path: Path | None = None
        self._whole: Vectors | None = None
        # Each lemma that was sought, with the fetched part that holds it if it has a vector.
        self._parts: dict[str, Mapping[str, np.ndarray]] = {}
        is_built_in = isinstance(source, str) and source in BUILT_IN
        self._encoder = None if is_built_in else find_encoder(source)
        if self._encoder is not None:
            self.name = self._encoder.name
        elif isinstance(source, str | os.PathLike) and not is_built_in:
            self._path = Path(source)
            self.name = self._path.name
        else:
            self._whole = Vectors.resolve(source)
            self.name = self._whole.name
        self.is_english = source is None or (isinstance(source, str) and source == "english")

    @property
    def is_fetched(self) -> bool:
        """Whether lemmas are fetched, as from a file, so that it pays to `read` many at once."""
        return self._whole is None

    @cached_property
    def dim(self) -> int:
        """The length of each vector."""
        if self._whole is not None:
            return self._whole.dim
        for lemma, part in self._parts.items():
            if lemma in part:
                return len(part[lemma])
        if self._encoder is None:
            return Vectors.resolve(self._path, only=()).dim
        for lemma in self._taxonomy:
            if self.with_vectors([lemma]):
                return self.rows([lemma]).shape[1]
        raise CatgutError(f"{self.name} has a vector for no word of {self._taxonomy.name}")

    @property
    def vocabulary(self) -> Iterable[str]:
        """The words from which to suggest a spelling. A file is not read for them."""
        return self._taxonomy if self._whole is None else self._whole

    def read(self, lemmas: Iterable[str]) -> None:
        """Fetch these lemmas at once: in one pass over the file, or in batches from a model."""
        if self._whole is not None:
            return
        new = {lemma for lemma in lemmas if lemma not in self._parts}
        if new:
            self._parts.update(dict.fromkeys(new, self._fetch(new)))

    def _fetch(self, lemmas: set[str]) -> Mapping[str, np.ndarray]:
        if self._encoder is None:
            return Vectors.resolve(self._path, only=lemmas)
        found = self._encoder.encode(sorted(lemmas))
        return Vectors(found, name=self.name) if found else {}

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
