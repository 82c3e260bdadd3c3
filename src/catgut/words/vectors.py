"""Word vectors, and the files that hold them."""

from __future__ import annotations

import functools
import gzip
import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from catgut._arrays import inexact, to_numpy
from catgut._files import PathLike, check_target, read_arrays, write_whole
from catgut.errors import (
    CatgutError,
    FormatError,
    ShapeError,
    UnknownWordError,
    excerpt,
    import_extra,
    suggest,
)
from catgut.words._storage import DATA, SortedIndex, SparseRows, bundled, decode, encode
from catgut.words._vector_text import read_vector_text

FORMAT_VERSION = 1
BUILT_IN = ("english", "toy")


class MissingWordError(UnknownWordError, KeyError):
    """An unknown word that is also a `KeyError`, as the users of a mapping expect."""

    __str__ = UnknownWordError.__str__


class Vectors(Mapping[str, np.ndarray]):
    """A vector for each word, from a mapping, or from words and a dense or SciPy sparse matrix of rows.

    Words are kept in lower case and found in any case. Of rows that differ only in case, the one that was
    in lower case wins, and otherwise the first. A look-up gives a new array, in double precision.

    >>> vectors = Vectors({"Cat": [9, 9], "cat": [1, 0], "dog": [0, 1]})
    >>> vectors["CAT"], vectors.dim, list(vectors)
    (array([1., 0.]), 2, ['cat', 'dog'])
    """

    def __init__(
        self, words: Mapping[str, Any] | Iterable[str], matrix: Any = None, *, name: str = "vectors"
    ):
        if matrix is None:
            if not isinstance(words, Mapping):
                raise CatgutError(
                    "Vectors takes a mapping, or words and a matrix; for a file use Vectors.load"
                )
            matrix = _stack(words)
        words = list(words)
        self._matrix = _as_matrix(matrix, words)
        self._rows = _index(words)
        self.name = name

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return self._matrix.shape[1]

    def __getitem__(self, word: str) -> np.ndarray:
        place = self._rows.get(word.lower()) if isinstance(word, str) else None
        if place is None:
            text = str(word)
            raise MissingWordError(
                f"no vector for {excerpt(text)} in {self.name}{suggest(text.lower(), self)}"
            )
        row = self._matrix[place]
        return row.astype(complex if row.dtype.kind == "c" else float)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word.lower() in self._rows

    def get(self, word: str, default: Any = None) -> Any:
        return self[word] if word in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return set(self) == set(other) and all(
            np.array_equal(self[word], other[word]) for word in self
        )

    def __repr__(self) -> str:
        return f"<Vectors {self.name}: {len(self):,} words, {self.dim} dimensions>"

    @classmethod
    def load(cls, path: PathLike, only: Iterable[str] | None = None) -> Vectors:
        """Read a file, keeping just the words in ``only`` if that is given.

        A name ending in ``.npz`` is a saved space, and one in ``.bin`` or ``.bin.gz`` binary word2vec.
        Any other is GloVe, word2vec or fastText text, gzipped if it ends in ``.gz``.
        """
        wanted = (
            None
            if only is None
            else {word.lower() for word in ([only] if isinstance(only, str) else only)}
        )
        name = Path(path).name
        if name.lower().endswith(".npz"):
            words, matrix = _read_saved(path)
        elif name.lower().endswith((".bin", ".bin.gz")):
            words, matrix = _read_binary(path)
        else:
            return cls(*read_vector_text(path, wanted), name=name)
        try:
            vectors = cls(words, matrix, name=name)
        except CatgutError as error:
            raise FormatError(f"{path}: {error}") from error
        if wanted is None:
            return vectors
        kept = [word for word in vectors if word in wanted]
        return cls(kept, vectors._take(kept), name=name)

    @classmethod
    def resolve(cls, source: VectorSource = None, only: Iterable[str] | None = None) -> Vectors:
        """The vectors that ``source`` names: ``"english"`` (or None), ``"toy"``, a mapping or a file.

        ``only`` spares the reading of a file's other words. Vectors that are in memory are returned whole.

        >>> Vectors.resolve("toy")["man"]
        array([2., 3., 4., 2., 4., 4.])
        """
        if isinstance(source, Vectors):
            return source
        if isinstance(source, Mapping):
            return cls(source)
        if source is not None and not isinstance(source, str | os.PathLike):
            raise CatgutError(
                f"vectors must be a file, a mapping, 'english' or 'toy', not {type(source).__name__}"
            )
        if source is None or source in BUILT_IN:
            return _built_in(source or "english")
        return cls.load(source, only)

    def save(self, path: PathLike) -> None:
        """Write an ``.npz`` file, in which a sparse space stays sparse, or ``.txt`` or ``.txt.gz`` text."""
        check_save(path)
        name = os.fspath(path).lower()
        if not name.endswith(".npz"):
            return self._save_text(path, compress=name.endswith(".gz"))
        matrix = self._take(self)
        arrays: dict[str, Any] = (
            vars(matrix) if isinstance(matrix, SparseRows) else {"matrix": matrix}
        )
        with write_whole(path) as file:
            np.savez_compressed(file, catgut_vectors=FORMAT_VERSION, words=encode(self), **arrays)

    def _save_text(self, path: PathLike, compress: bool) -> None:
        with (
            write_whole(path) as raw,
            gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if compress else nullcontext(raw) as file,
        ):
            file.write(f"{len(self)} {self.dim}\n".encode())
            for word, vector in self.items():
                if vector.dtype.kind == "c" or " " in word or "\t" in word:
                    raise CatgutError(
                        f"{excerpt(word)} has a space or a complex vector, so it needs an .npz file"
                    )
                file.write(f"{word} {' '.join(map(repr, vector.tolist()))}\n".encode())

    def _take(self, words: Iterable[str]) -> np.ndarray | SparseRows:
        rows = [self._rows[word] for word in words]
        return (
            self._matrix.take(rows) if isinstance(self._matrix, SparseRows) else self._matrix[rows]
        )


VectorSource = Mapping[str, Any] | PathLike | None


def check_save(path: PathLike, sources: Iterable[PathLike] = ()) -> None:
    """Refuse a path that vectors made from these files cannot be saved to. Call it before long work."""
    if not os.fspath(path).lower().endswith((".npz", ".txt", ".txt.gz")):
        raise CatgutError(
            f"cannot save vectors as {path}: the name must end in .npz, .txt or .txt.gz"
        )
    check_target(path, sources)


@functools.cache
def _built_in(name: str) -> Vectors:
    if name == "toy":
        return Vectors(*read_vector_text(DATA / "toy.txt", None), name=name)
    arrays = bundled("vectors")
    return Vectors(decode(arrays["words"]), arrays["matrix"] * arrays["step"], name=name)


def _stack(mapping: Mapping[str, Any]) -> np.ndarray:
    if not mapping:
        raise CatgutError("there are no vectors: the mapping is empty")
    rows = [to_numpy(inexact(value, f"the vector of {word!r}")) for word, value in mapping.items()]
    for word, row in zip(mapping, rows):
        if row.ndim != 1 or row.shape != rows[0].shape:
            raise ShapeError(
                f"the vector of {word!r} has shape {row.shape}, but all must be ({rows[0].size},)"
            )
    return np.stack(rows)


def _as_matrix(matrix: Any, words: list[str]) -> np.ndarray | SparseRows:
    if hasattr(matrix, "tocsr"):
        sparse = matrix.tocsr(copy=True)
        sparse.sum_duplicates()
        matrix = SparseRows(sparse.data, sparse.indices, sparse.indptr, sparse.shape[-1])
    if isinstance(matrix, SparseRows):
        entries = inexact(matrix.data, "the matrix")
    else:
        entries = matrix = to_numpy(inexact(matrix, "the matrix"))
    if len(matrix.shape) != 2 or matrix.shape[0] != len(words) or matrix.shape[1] < 1:
        raise ShapeError(
            f"the matrix has shape {matrix.shape}, but needs a row for each of {len(words)} words"
        )
    if not np.isfinite(entries).all():
        word = next(word for row, word in enumerate(words) if not np.isfinite(matrix[row]).all())
        raise CatgutError(f"the vector of {word!r} holds NaN or infinity")
    return matrix


def _index(words: list[str]) -> Mapping[str, int]:
    """The row of each lower-cased word."""
    try:
        text = "".join(words)
    except TypeError:
        raise CatgutError("the words of vectors must be strings") from None
    if not all(words) or "\n" in text or "\r" in text:
        raise CatgutError("a word must not be empty or hold a line break")
    if text == text.lower() and all(map(operator.lt, words, words[1:])):
        return SortedIndex(words)
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        key = word.lower()
        if key not in rows or (word == key and words[rows[key]] != key):
            rows[key] = row
    return rows


def _read_saved(path: PathLike) -> tuple[list[str], np.ndarray | SparseRows]:
    arrays = read_arrays(path)
    if "catgut_vectors" not in arrays:
        raise FormatError(f"{path} was not written by Vectors.save")
    if (version := arrays["catgut_vectors"].tolist()) != FORMAT_VERSION:
        raise FormatError(
            f"{path} has format version {version}, and this catgut reads version {FORMAT_VERSION}"
        )
    try:
        words = decode(arrays["words"])
        if "matrix" in arrays:
            return words, arrays["matrix"]
        sparse = SparseRows(
            arrays["data"], arrays["indices"], arrays["indptr"], int(arrays["columns"])
        )
    except (KeyError, TypeError, ValueError) as error:
        raise FormatError(f"{path} is damaged: {error!r}") from error
    if not sparse.is_valid():
        raise FormatError(f"{path} is damaged: the parts of its sparse matrix do not fit")
    return words, sparse


def _read_binary(path: PathLike) -> tuple[list[str], np.ndarray]:
    if not os.path.isfile(path):
        raise FormatError(f"cannot read {path}: no such file")
    models = import_extra("gensim.models", "word2vec")
    try:
        # An absolute path, because gensim would take some other names for web addresses.
        loaded = models.KeyedVectors.load_word2vec_format(os.path.abspath(path), binary=True)
    except Exception as error:  # A damaged file can raise almost anything.
        raise FormatError(f"{path} is not a binary word2vec file: {error}") from error
    words = [
        word for word in loaded.index_to_key if word is not None
    ]  # Repeated words leave empty places.
    return words, loaded.vectors[: len(words)]
