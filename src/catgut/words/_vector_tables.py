"""Vectors in gensim's and pandas' tables, which are known by their attributes and not imported."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from catgut.errors import CatgutError

# What pandas calls a column of row numbers that was saved with a table, or made by `reset_index`.
_ROW_NUMBERS = ("Unnamed: 0", "index")


class WordTable(Protocol):
    """gensim's ``KeyedVectors``, or a pandas ``DataFrame`` with a row for each word."""

    def __getitem__(self, key: Any, /) -> Any: ...


def table_rows(table: Any) -> tuple[list[str], np.ndarray]:
    """The words of a `WordTable`, and a matrix with a row for each."""
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        return _frame_rows(table)
    keyed = getattr(table, "wv", table)  # A trained gensim model keeps its vectors there.
    if hasattr(keyed, "index_to_key"):
        # Repeated words leave empty places at the end.
        words = [word for word in keyed.index_to_key if word is not None]
        return words, keyed.vectors[: len(words)]
    raise CatgutError(
        "vectors must be a file, a mapping, a DataFrame, KeyedVectors, a function, a model, "
        f"'english' or 'toy', not {type(table).__name__}"
    )


def _frame_rows(frame: Any) -> tuple[list[str], np.ndarray]:
    """The words are in the index, or else in the only column that does not hold numbers."""
    numbers = frame.select_dtypes("number")
    others = frame.select_dtypes(exclude="number")
    is_indexed_by_words = any(isinstance(label, str) for label in frame.index)
    if len(others.columns) != (0 if is_indexed_by_words else 1):
        raise CatgutError(
            "a DataFrame of vectors has a row for each word: the word is in the index or in one "
            "column, and every other column holds numbers (if the columns are words, pass frame.T)"
        )
    words = list(frame.index if is_indexed_by_words else others.iloc[:, 0])
    if not all(isinstance(word, str) for word in words):
        raise CatgutError(
            "a word of the DataFrame is not a string: pandas reads 'null' and 'nan' as missing, "
            "unless it is given keep_default_na=False"
        )
    for column in numbers.columns:
        if column in _ROW_NUMBERS and numbers[column].dtype.kind == "i":
            raise CatgutError(
                f"the column {column!r} of the DataFrame seems to number its rows: drop it, or "
                "rename it if it is a dimension"
            )
    is_complex = any(dtype.kind == "c" for dtype in numbers.dtypes)
    return words, numbers.to_numpy(dtype=complex if is_complex else float, na_value=np.nan)
