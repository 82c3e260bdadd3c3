"""Words as density matrices: the sum of ``|v⟩⟨v|`` over the vectors of a word's hyponyms."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from catgut.errors import CatgutError, LimitError, choose, excerpt, suggest
from catgut.words.taxonomy import Taxonomy, TaxonomySource, check_depth, check_pos
from catgut.words.vectors import BUILT_IN, MissingWordError, Vectors, VectorSource

NORMALISATIONS = ("eigenvalue", "trace", "none")
WEIGHTS = ("equal", "rank")
MAX_DIM = 2**14
CACHE_BYTES = 2**30


class WordSpace:
    """A density matrix for each word, from anything that `Vectors.resolve` and `Taxonomy.resolve` take.

    The matrix sums the outer products of the distinct hyponyms that have vectors. It is divided by its
    largest ``"eigenvalue"``, by its ``"trace"``, or by nothing (``"none"``), which keeps the Löwner order of
    a hyponym and its hypernym. Words are taken as they are: "cats" is not "cat".

    With ``weights="rank"``, a hyponym of the word's k-th sense counts 1/k. With ``whiten``, each vector is centred,
    decorrelated and scaled to length 1, by the mean and covariance of all the taxonomy's words.

    >>> space = WordSpace({"cat": [2, 0], "dog": [0, 1]}, [("cat", "pet"), ("dog", "pet")])
    >>> space["pet"].tolist(), space.hyponyms("pet")
    ([[1.0, 0.0], [0.0, 0.25]], ['cat', 'dog'])
    """

    def __init__(
        self,
        vectors: VectorSource = None,
        taxonomy: TaxonomySource = None,
        *,
        pos: str | None = None,
        depth: int | None = 10,
        normalise: str = "eigenvalue",
        weights: str = "equal",
        whiten: bool = False,
    ):
        check_pos(pos)
        check_depth(depth)
        self._pos, self._depth = pos, depth
        self._normalise = choose("normalisation", normalise, NORMALISATIONS)
        self._weights, self._whiten = choose("weights", weights, WEIGHTS), bool(whiten)
        self._taxonomy = Taxonomy.resolve(taxonomy)
        self._matrices: dict[tuple[str, str | None], np.ndarray] = {}
        # A file is read in parts, on demand. Each word sought maps to the part that would hold it.
        self._sought: dict[str, Vectors] = {}
        self._vectors: Vectors | None = None
        self._path: Path | None = None
        if isinstance(vectors, str | os.PathLike) and vectors not in BUILT_IN:
            self._path, self.name = Path(vectors), Path(vectors).name
        else:
            self._vectors = Vectors.resolve(vectors)
            self.name = self._vectors.name

    @property
    def dim(self) -> int:
        """The size of each matrix."""
        if self._vectors is None:
            self._vectors = Vectors.resolve(self._path, only=())
        return self._vectors.dim

    def prepare(self, words: Iterable[str]) -> None:
        """Read the vectors of all these words' hyponyms in one pass over the file, if there is one."""
        if self._path is not None:
            words = [words] if isinstance(words, str) else words
            lemmas = [
                lemma
                for word in words
                for lemma in self._taxonomy.hyponyms(word, None, self._depth)
            ]
            self._seek([*lemmas, *self._taxonomy] if self._whiten else lemmas)

    def hyponyms(self, word: str, pos: str | None = None) -> list[str]:
        """The lemmas whose vectors make the word's matrix, nearest first. ``pos`` overrides the space's."""
        lemmas = self._taxonomy.hyponyms(word, pos or self._pos, self._depth)
        if self._path is None and self._vectors is not None:
            return [lemma for lemma in lemmas if lemma in self._vectors._rows]
        self._seek(lemmas)
        return [lemma for lemma in lemmas if lemma in self._holder(lemma)]

    def matrix(self, word: str, pos: str | None = None) -> np.ndarray:
        """The word's density matrix. It is cached, and so is read-only."""
        check_pos(pos)
        if not isinstance(word, str):
            raise CatgutError(f"a word must be a string, not {type(word).__name__}")
        key = word.lower(), pos or self._pos
        if key not in self._matrices:
            matrix = self._build(word, pos)
            matrix.flags.writeable = False
            if self._matrices and len(self._matrices) * matrix.nbytes > CACHE_BYTES:
                del self._matrices[next(iter(self._matrices))]
            self._matrices[key] = matrix
        return self._matrices[key]

    def __getitem__(self, word: str) -> np.ndarray:
        return self.matrix(word)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self.hyponyms(word))

    def __repr__(self) -> str:
        return (
            f"<WordSpace of {self.name} and {self._taxonomy.name}, normalise={self._normalise!r}>"
        )

    def _seek(self, lemmas: Iterable[str]) -> None:
        if self._path is not None and (
            new := {lemma for lemma in lemmas if lemma not in self._sought}
        ):
            self._vectors = Vectors.load(self._path, only=new)
            self._sought.update(dict.fromkeys(new, self._vectors))

    def _holder(self, lemma: str) -> Vectors:
        return self._sought[lemma] if lemma in self._sought else Vectors.resolve(self._vectors)

    def _rows(self, lemmas: list[str]) -> np.ndarray:
        if (
            self._path is None
            and self._vectors is not None
            and isinstance(self._vectors._matrix, np.ndarray)
        ):
            rows = np.asarray(self._vectors._take(lemmas))
            return rows.astype(complex if rows.dtype.kind == "c" else float)
        return np.array([self._holder(lemma)[lemma] for lemma in lemmas])

    @functools.cached_property
    def _whitening(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean, and a matrix that takes centred rows to covariance 1 in each direction in which they vary."""
        self._seek(self._taxonomy)
        lemmas = [lemma for lemma in self._taxonomy if lemma in self._holder(lemma)]
        if len(lemmas) < 2:
            raise CatgutError(
                f"whitening needs two words of {self._taxonomy.name} with vectors in {self.name}"
            )

        origin, total, scatter = self._holder(lemmas[0])[lemmas[0]], 0.0, 0.0
        for start in range(0, len(lemmas), 4096):
            block = self._rows(lemmas[start : start + 4096]) - origin
            total, scatter = total + block.sum(0), scatter + block.conj().T @ block
        shift = np.asarray(total) / len(lemmas)
        values, axes = np.linalg.eigh(scatter / len(lemmas) - np.outer(shift.conj(), shift))
        varied = values > 1e-10 * values[-1]
        return origin + shift, (axes[:, varied] / np.sqrt(values[varied])) @ axes[
            :, varied
        ].conj().T

    def _build(self, word: str, pos: str | None) -> np.ndarray:
        lemmas = self.hyponyms(word, pos)
        if not lemmas:
            known = self._taxonomy if self._path else self._vectors or ()
            near = "" if word in self._taxonomy else suggest(word.lower(), known)
            raise MissingWordError(
                f"no vector for {excerpt(word)} or any hyponym of it in {self.name}{near}"
            )
        if self.dim > MAX_DIM:
            raise LimitError(
                f"{self.name} has {self.dim} dimensions, and density matrices at most {MAX_DIM}"
            )
        rows = self._rows(lemmas)
        if self._whiten:
            rows = (rows - self._whitening[0]) @ self._whitening[1]
            lengths = np.linalg.norm(rows, axis=1)[:, None]
            rows /= lengths + (lengths == 0)
        if self._weights == "rank":
            ranks = self._taxonomy.sense_ranks(word, pos or self._pos, self._depth)
            rows /= np.sqrt([ranks[lemma] for lemma in lemmas])[:, None]
        if self._normalise == "none" or not rows.any():
            return rows.T @ rows.conj()
        rows /= abs(rows).max()
        matrix = rows.T @ rows.conj()
        if self._normalise == "trace":
            return matrix / matrix.trace().real
        gram = (
            rows @ rows.conj().T if len(rows) < self.dim else matrix
        )  # The two share their largest eigenvalue.
        return matrix / np.linalg.eigvalsh(gram)[-1]
