"""Word lists and ragged tables as plain arrays, which load with no Python loop and no pickle."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from catgut._files import read_arrays

DATA = Path(__file__).parent / "data"


def bundled(part: str) -> dict[str, np.ndarray]:
    """One part of the English pack: ``vectors``, ``taxonomy``, ``lexicon`` or ``relations``."""
    return read_arrays(DATA / f"english-{part}.npz")


def encode(words: Iterable[str]) -> np.ndarray:
    """Words as the bytes of a text with one on each line. `decode` is the inverse.

    >>> decode(encode(["café", "au lait"]))
    ['café', 'au lait']
    """
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def decode(array: np.ndarray) -> list[str]:
    """The words that `encode` was given."""
    return array.tobytes().decode().split("\n") if array.size else []


def find(words: Sequence[str], word: str) -> int | None:
    """The place of a word, in any letter case, in a sorted lower-case list."""
    word = word.lower()
    place = bisect_left(words, word)
    return place if place < len(words) and words[place] == word else None


class SortedIndex(Mapping[str, int]):
    """The place of each word in a sorted lower-case list. Unlike a dict, it is built at once."""

    def __init__(self, words: Sequence[str]):
        self._words = words

    def __getitem__(self, word: str) -> int:
        place = find(self._words, word)
        if place is None:
            raise KeyError(word)
        return place

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)


@dataclass(frozen=True, eq=False)
class Ragged:
    """Rows of integers, of any lengths, laid end to end.

    >>> Ragged.of([[4, 2], [], [7]])[2]
    [7]
    """

    starts: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Ragged:
        return cls(
            np.cumsum([0, *map(len, rows)]), np.fromiter(chain.from_iterable(rows), np.int32)
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Ragged:
        return cls(
            np.insert(np.cumsum(arrays[f"{name}_lengths"], dtype=np.int64), 0, 0), arrays[name]
        )

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        lengths = np.diff(self.starts)
        return {
            name: self.values,
            f"{name}_lengths": lengths.astype(np.min_scalar_type(lengths.max())),
        }

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self.starts[row] : self.starts[row + 1]].tolist()


@dataclass(frozen=True, eq=False)
class SparseRows:
    """A matrix in compressed sparse row form, whose rows are made dense one at a time."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.columns

    def __getitem__(self, row: int) -> np.ndarray:
        dense = np.zeros(self.columns, self.data.dtype)
        span = slice(self.indptr[row], self.indptr[row + 1])
        dense[self.indices[span]] = self.data[span]
        return dense

    def take(self, rows: Sequence[int]) -> SparseRows:
        """The matrix of just these rows."""
        starts, lengths = self.indptr[list(rows)], np.diff(self.indptr)[list(rows)]
        indptr = np.insert(np.cumsum(lengths), 0, 0)
        places = np.repeat(starts - indptr[:-1], lengths) + np.arange(indptr[-1])
        return SparseRows(self.data[places], self.indices[places], indptr, self.columns)

    def is_valid(self) -> bool:
        """Whether the three arrays fit one another."""
        return bool(
            self.data.ndim == self.indices.ndim == self.indptr.ndim == 1
            and self.indices.dtype.kind == self.indptr.dtype.kind == "i"
            and self.indptr.size
            and self.indptr[0] == 0
            and self.indptr[-1] == len(self.indices) == len(self.data)
            and (np.diff(self.indptr) >= 0).all()
            and ((self.indices >= 0) & (self.indices < self.columns)).all()
        )
