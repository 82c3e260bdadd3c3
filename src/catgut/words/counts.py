"""Count spaces: co-occurrence, positive pointwise mutual information, and an optional SVD."""

from __future__ import annotations

import functools
import os
import re
import tempfile
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from numbers import Integral, Real
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from catgut._files import PathLike, read_lines
from catgut.errors import CatgutError
from catgut.words.vectors import Vectors

Sparse = Any
"""A ``scipy.sparse.csr_array``. SciPy is imported only when a space is built."""
Report = Callable[[str, int], None]
"""Called with a stage, and the number of tokens that it has covered."""

_ASCII_TOKEN = re.compile(r"[^\W_]+(?:['.-][^\W_]+)*")
_PLANES_WITH_MARKS = range(0x20000), range(0xE0000, 0xE1000)
_CHUNK_TOKENS = 500_000


def tokenise(line: str) -> list[str]:
    """Lower-cased runs of letters and digits, with any hyphens, apostrophes and points inside.

    A combining mark stays with its letter, and is composed with it where Unicode allows.

    >>> tokenise("The cat’s well-known leap: 2.5 m.")
    ['the', "cat's", 'well-known', 'leap', '2.5', 'm']
    """
    if line.isascii():
        return _ASCII_TOKEN.findall(line.lower())
    return _token().findall(unicodedata.normalize("NFC", line.lower().replace("’", "'")))


@functools.cache
def _token() -> re.Pattern[str]:
    """The pattern of a token in any script. `re` has no class for the combining marks."""
    characters = map(chr, chain(*_PLANES_WITH_MARKS))
    marks = "".join(mark for mark in characters if unicodedata.category(mark).startswith("M"))
    # The look-ahead spares the long class from being searched at every space.
    run = rf"[^\W_]+(?:(?![\x00-\x7f])[{marks}]+[^\W_]*)*"
    joiners = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
    return re.compile(rf"{run}(?:['.{joiners}-]{run})*")


def count_space(
    *corpus: PathLike | Iterable[str | os.PathLike[str]],
    window: int | None = 5,
    contexts: int | None = 2000,
    min_count: int = 1,
    smoothing: float = 1.0,
    dim: int | None = None,
    progress: Report | None = None,
) -> Vectors:
    """PPMI vectors from text.

    ``n(w, c)`` counts the times that ``c`` is near ``w`` on one line. An entry is
    ``max(0, log(n(w, c) / n(w, ·) / p(c)))``, where ``p(c) ∝ n(·, c)^α``.

    Args:
        *corpus: Files, or iterables of lines (``str``) or of files (``Path``).
        window: How many tokens away a context may be, or None for anywhere on the line.
        contexts: How many of the most frequent words are columns, or None for all.
        min_count: Rarer words get no vector.
        smoothing: The power ``α``, above 0 and at most 1.
        dim: Reduce the matrix ``U S Vᵀ`` to this many columns of ``U √S``.
        progress: Called with a stage (``"reading"``, ``"counting"`` or ``"reducing"``) and the
            number of tokens that the stage has covered.

    Returns:
        The vectors, by falling frequency and then by spelling.

    >>> space = count_space(["cats purr", "kittens purr", "dogs bark"])
    >>> bool((space["cats"] == space["kittens"]).all()), float(space["cats"] @ space["dogs"])
    (True, 0.0)
    """
    sizes = {"window": window, "contexts": contexts, "min_count": min_count or 0, "dim": dim}
    for name, value in sizes.items():
        if value is not None and (not isinstance(value, Integral) or value < 1):
            raise CatgutError(f"{name} must be a whole number of 1 or more, not {value!r}")
    if not isinstance(smoothing, Real) or not 0 < smoothing <= 1:
        raise CatgutError(f"smoothing must be above 0 and at most 1, not {smoothing!r}")
    report = progress or (lambda stage, tokens: None)

    # The text is read once, since an iterator cannot be read twice. It waits on disk, as numbers.
    with tempfile.TemporaryFile() as file:
        text = _spool(corpus_lines(corpus), file, report)
        kept = _by_frequency(text, min_count)
        counts = _count(text, kept, min(contexts or len(kept), len(kept)), window, report)

    matrix = ppmi(counts, smoothing)
    if not matrix.nnz:
        raise CatgutError(
            "no words are associated in the corpus: it needs lines of several different words"
        )
    if dim is not None:
        report("reducing", int(text.frequency.sum()))
        matrix = truncate(matrix, dim)
    return Vectors([text.words[number] for number in kept], matrix, name="count space")


@dataclass(frozen=True, kw_only=True)
class _SpooledText:
    """A text whose ``words`` are numbered, in a file of ``chunks`` that `_spool` wrote."""

    file: IO[bytes]
    chunks: int
    words: list[str]
    frequency: np.ndarray


def _by_frequency(text: _SpooledText, min_count: int) -> list[int]:
    """The numbers of the words that occur often enough, the most frequent first."""
    if not text.words:
        raise CatgutError("the corpus is empty")
    frequent = np.flatnonzero(text.frequency >= min_count).tolist()
    if not frequent:
        raise CatgutError(f"no word occurs {min_count} times in the corpus")
    return sorted(frequent, key=lambda number: (-text.frequency[number], text.words[number]))


def _count(
    text: _SpooledText, kept: list[int], contexts: int, window: int | None, report: Report
) -> Sparse:
    """``n(w, c)``, with a row for each kept word and a column for the first ``contexts``."""
    rank = np.full(len(text.words), -1, np.int32)
    rank[kept] = np.arange(len(kept))
    shape = len(kept), contexts
    counts = _sparse([], [], shape)
    done = 0
    text.file.seek(0)
    for _ in range(text.chunks):
        tokens = rank[np.load(text.file)]
        line_lengths = np.load(text.file)
        counts += _cooccurrences(tokens, line_lengths, window, shape)
        done += len(tokens)
        report("counting", done)
    return counts


def ppmi(counts: Sparse, smoothing: float) -> Sparse:
    """Positive pointwise mutual information, with the contexts' counts raised to a power."""
    matrix = counts.astype(float)
    matrix.eliminate_zeros()
    words, contexts = matrix.sum(axis=1), matrix.sum(axis=0) ** smoothing
    expected = np.repeat(words, np.diff(matrix.indptr)) * contexts[matrix.indices]
    matrix.data = np.maximum(np.log(matrix.data * contexts.sum() / expected), 0)
    matrix.eliminate_zeros()
    return matrix


def truncate(matrix: Sparse, dim: int) -> np.ndarray:
    """``U √S`` for the ``dim`` largest singular values. Each column's largest entry is positive."""
    from scipy.sparse.linalg import svds

    columns = matrix.shape[1]
    if dim > columns:
        raise CatgutError(f"dim is {dim}, but the space has only {columns} contexts")
    if 2 * dim >= columns:  # Iteration pays only for a small part of the spectrum.
        right = np.linalg.eigh((matrix.T @ matrix).toarray())[1][:, -dim:]
    else:
        right = svds(matrix, dim, v0=np.random.default_rng(0).normal(size=min(matrix.shape)))[2].T
    scaled = matrix @ right
    singular = np.linalg.norm(scaled, axis=0)
    signs = np.sign(scaled[abs(scaled).argmax(axis=0), np.arange(dim)])
    scaled *= signs / np.sqrt(np.where(singular > 1e-10 * singular.max(), singular, np.inf))
    return scaled[:, np.argsort(-singular, kind="stable")]


def corpus_lines(corpus: Iterable[object]) -> Iterator[str]:
    """The lines of some files, and of some iterables of lines or of files."""
    for source in corpus:
        if isinstance(source, str | os.PathLike):
            yield from (line for _, line in read_lines(source))
            continue
        for item in source if isinstance(source, Iterable) else [source]:
            if not isinstance(item, str | os.PathLike):
                raise CatgutError(
                    f"a corpus is made of files and lines of text, not {type(item).__name__}"
                )
            if isinstance(item, str):
                yield item
            else:
                yield from corpus_lines([item])


def _spool(lines: Iterator[str], file: IO[bytes], report: Report) -> _SpooledText:
    """Write the text in chunks: each an array of token numbers, and one of line lengths."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    frequency = np.zeros(0, np.int64)
    chunks = 0
    while True:
        tokens, lengths = array("i"), array("i")
        for words in filter(None, map(tokenise, lines)):
            tokens.extend(map(numbers.__getitem__, words))
            lengths.append(len(words))
            if len(tokens) >= _CHUNK_TOKENS:
                break
        if not tokens:
            return _SpooledText(file=file, chunks=chunks, words=list(numbers), frequency=frequency)
        np.save(file, tokens)
        np.save(file, lengths)
        frequency = np.pad(frequency, (0, len(numbers) - len(frequency)))
        frequency += np.bincount(tokens, minlength=len(numbers))
        report("reading", int(frequency.sum()))
        chunks += 1


def _cooccurrences(
    tokens: np.ndarray, lengths: np.ndarray, window: int | None, shape: tuple[int, int]
) -> Sparse:
    """One chunk's counts. A token is its word's rank, or -1 for a rare word, which takes room."""
    line = np.repeat(np.arange(len(lengths)), lengths)
    is_word, is_context = tokens >= 0, (tokens >= 0) & (tokens < shape[1])
    if window is None:
        bags = _sparse(line[is_word], tokens[is_word], (len(lengths), shape[0]))
        each_with_itself = _sparse(tokens[is_context], tokens[is_context], shape)
        return (bags.T @ bags[:, : shape[1]]).tocsr() - each_with_itself
    counts = _sparse([], [], shape)
    for distance in range(1, min(window, lengths.max() - 1) + 1):
        left, right = slice(None, -distance), slice(distance, None)
        for word, context in (left, right), (right, left):
            keep = (line[word] == line[context]) & is_word[word] & is_context[context]
            counts += _sparse(tokens[word][keep], tokens[context][keep], shape)
    return counts


def _sparse(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """How often each (row, column) pair is listed."""
    from scipy.sparse import csr_array

    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(places[0]), np.int64), places), shape=shape)
