"""The text format of GloVe, word2vec and fastText: on each line a word, then its numbers."""

from __future__ import annotations

import csv
import gzip
import re
import unicodedata
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator, Set
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from catgut._files import PathLike, read_lines
from catgut.errors import FormatError, excerpt
from catgut.words.tables import MAX_TITLE_ROWS, split_row

_NUMBER = re.compile(r"[-+−]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_FIRST_TOKEN = re.compile(r'[ \t]*"?([^ \t,;"\\]*)')
_QUOTED_WORD = re.compile(r'\s*".+"[ \t]')
_ROW_NUMBER = re.compile(r'^\s*"\d+"[ \t]+(?=")')
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ENDS_IN_NUMBER = re.compile(rb"[ \t,;][-+]?\d*[.,]?\d+(e[-+]?\d+)?[ \t\r]*$", re.I | re.M)
_SAMPLE_BYTES = 2**16
_WORD_COLUMN = {"", "word", "words", "token", "term", "lemma"}
_MISSING = {"na", "n/a", "null", "none"}
_SAMPLE = 30


class _Layout(NamedTuple):
    """How a file is laid out.

    Attributes:
        separator: What stands between the fields.
        dim: The numbers in a row.
        start: How many lines come before the first vector.
        promised: How many rows the header says that there are, if it does.
    """

    separator: str
    dim: int
    start: int
    promised: int | None = None


def composed(word: str) -> str:
    """A word in lower case, with each accent joined to its letter where Unicode allows."""
    return unicodedata.normalize("NFC", word.lower())


def holds_text(path: PathLike) -> bool:
    """Whether a file starts as rows of written numbers do, and not as packed ones."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rb") as file:
            start = file.read(_SAMPLE_BYTES)
    except (OSError, EOFError, ValueError, zlib.error):
        return False  # The reader names the cause.
    rows = re.sub(rb"\A\d+ \d+\s", b"", start)
    return not _CONTROL_BYTE.search(rows) and bool(_ENDS_IN_NUMBER.search(rows))


def read_vector_text(path: PathLike, only: Set[str] | None) -> tuple[list[str], np.ndarray]:
    """The words and the matrix of a file, or just the rows of the `composed` words in ``only``."""
    lines = ((number, line) for number, line in read_lines(path) if line.strip(' \t,;"\xa0'))
    sample = list(islice(lines, _SAMPLE))
    if not sample:
        raise FormatError(f"{path} is empty")
    try:
        layout = _layout([line for _, line in sample], path)
        separator, dim, first_rows = layout.separator, layout.dim, sample[layout.start :]
        # A lone quote is a word of GloVe's, but R's write.table puts every word in quotes.
        is_quoted = separator in " \t" and all(_QUOTED_WORD.match(line) for _, line in first_rows)
        rows: Iterator[tuple[int, str]] = chain(first_rows, lines)
        if is_quoted:
            rows = ((number, _ROW_NUMBER.sub("", line)) for number, line in rows)
        first = next(rows)
        # A file of something else fails, whatever is wanted.
        _parse(*first, separator, dim, path)
        words, numbers = [], bytearray()
        for number, line in _candidates(_counted(first, rows, layout, path), only):
            word, vector = _parse(number, line, separator, dim, path)
            if is_quoted:
                word = _unquoted(word)
            if only is None or composed(word) in only:
                words.append(word)
                numbers += vector.tobytes()
    except csv.Error as error:
        raise FormatError(f"cannot read {path} as a table: {error}") from error
    return words, np.frombuffer(numbers).reshape(len(words), dim)


def _unquoted(word: str) -> str:
    """A word as R writes it, less the quotes around it and the escapes of those inside."""
    match = re.fullmatch(r'"(.+)"', word)
    return re.sub(r'["\\]"', '"', match[1]) if match else word


def _counted(
    first: tuple[int, str], others: Iterator[tuple[int, str]], layout: _Layout, path: PathLike
) -> Iterator[tuple[int, str]]:
    """The rows, with a warning if the header promises another number of them.

    A file that was cut short may end in part of a row, which is left out.
    """
    last, found = first, 1
    for row in others:
        yield last
        last, found = row, found + 1
    is_short = layout.promised is not None and found < layout.promised
    if is_short and len(_split(last[1], layout.separator)) <= layout.dim:
        found -= 1
    else:
        yield last
    if layout.promised not in (None, found):
        warnings.warn(
            f"{path}: the header promises {layout.promised:,} rows, but the file has {found:,}",
            stacklevel=1,
        )


def _candidates(
    lines: Iterator[tuple[int, str]], only: Set[str] | None
) -> Iterator[tuple[int, str]]:
    """The lines that start as a wanted word does. The others are not split."""
    if only is None:
        return lines
    wanted = {"", *map(_first_token, only)}
    return (row for row in lines if _first_token(row[1]) in wanted)


def _first_token(text: str) -> str:
    match = _FIRST_TOKEN.match(text)
    return composed(match[1].strip()) if match else ""


def _split(line: str, separator: str) -> list[str]:
    """Quotes count only around commas and semicolons: in GloVe's own format ``"`` is a word."""
    if separator in ",;":
        return split_row(line, separator)
    if separator == "\t":
        return [field.strip(" ") for field in line.rstrip().split("\t")]
    return list(filter(None, line.replace("\t", " ").split(" ")))


def _numeric(fields: list[str]) -> list[bool]:
    return [bool(_NUMBER.fullmatch(field)) for field in fields]


def _trailing_numbers(fields: list[str]) -> int:
    return [*_numeric(fields[:0:-1]), False].index(False)


def _layout(lines: list[str], path: PathLike) -> _Layout:
    """The layout of a file that starts with these lines."""
    separator = max(
        "\t;, ", key=lambda mark: sum(_trailing_numbers(_split(line, mark)) for line in lines)
    )
    rows = [_split(line, separator) for line in lines]
    start = 0
    while start < min(len(rows), MAX_TITLE_ROWS) and _is_title(rows[start]):
        start += 1
    rest = rows[start:]
    sizes = Counter(filter(None, map(_trailing_numbers, rest)))
    if not sizes:
        raise FormatError(
            f"{path} holds no vectors: each line should be a word and then its numbers"
        )
    if len(rest[0]) == 2 and all(field.isdecimal() and len(field) < 12 for field in rest[0]):
        if len(rest) == 1:
            raise FormatError(f"{path} has a header but no vectors")
        if int(rest[0][1]) == 1 or (
            int(rest[0][1]) and set(sizes) != {1}
        ):  # word2vec's "rows columns"
            return _Layout(separator, int(rest[0][1]), start + 1, promised=int(rest[0][0]))
    firsts = [field for row in rest for field in row[:1]]
    if all(_numeric(firsts)) and any("." in first for first in firsts):
        raise FormatError(f"{path} has numbers but no words: each line should start with its word")
    dim = sizes.most_common(1)[0][0]
    numbered = [[str(column + first) for column in range(dim)] for first in (0, 1)]
    if len(rest) > 1 and firsts[0].lower() in _WORD_COLUMN and rest[0][1:] in numbered:
        start += 1
    return _Layout(separator, dim, start)


def _is_title(fields: list[str]) -> bool:
    numeric = [
        field.lower() in _MISSING or number
        for field, number in zip(fields[1:], _numeric(fields[1:]))
    ]
    return not numeric or 2 * sum(numeric) < len(numeric)


def _parse(
    number: int, line: str, separator: str, dim: int, path: PathLike
) -> tuple[str, np.ndarray]:
    fields = _split(line, separator)
    name, values = fields[:-dim], fields[-dim:]
    where = f"{path}, line {number}"
    # A token may have spaces in it, as ". . ." has in GloVe 840B, but then no number
    # follows its first part.
    if not name or (len(name) > 1 and (separator != " " or any(_numeric(name[1:])))):
        raise FormatError(
            f"{where}: expected a word and {dim} numbers, found {len(fields) - 1} after the word"
        )
    if separator in ",;" and re.search(r"\s[-+]?\d*[.,]\d", name[0]):
        raise FormatError(
            f"{where}: {excerpt(name[0])} runs into a number: "
            "separate all the fields in the same way"
        )
    if not name[0]:
        raise FormatError(f"{where}: the word is missing")
    if separator == ";":  # Spreadsheets use semicolons where the comma is the decimal mark.
        values = [value.replace(",", ".") for value in values]
    if not line.isascii():
        values = [value.replace("−", "-") for value in values]
    try:
        vector = np.array(values, float)
    except ValueError:
        bad = next(
            (value for value in values if "," in value or not _NUMBER.fullmatch(value)), values[0]
        )
        hint = " (write decimals with a point)" if "," in bad else ""
        raise FormatError(f"{where}: {excerpt(bad)} is not a number{hint}") from None
    if not np.isfinite(vector).all():
        raise FormatError(f"{where}: the vector of {excerpt(name[0])} holds NaN or infinity")
    return " ".join(name), vector
