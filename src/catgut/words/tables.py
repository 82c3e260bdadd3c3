"""Rows of fields from a table as people save it: with tabs, semicolons, commas or spaces."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from catgut._files import PathLike, read_lines
from catgut.errors import FormatError, excerpt

_SAMPLE = 200
_DECIMAL_COMMA = re.compile(r"^([-+]?\d*),(\d+(?:[eE][-+]?\d+)?)$")
_MOST_LINES_IN_A_CELL = 50
MAX_TITLE_ROWS = 10


def split_row(line: str, separator: str) -> list[str]:
    """The fields of one line, with no spaces around them and no empty ones at the end.

    The separator ``" "`` stands for any run of spaces and tabs.

    >>> split_row(' cat , "big, wild animal",,', ",")
    ['cat', 'big, wild animal']
    """
    if separator == " ":
        line = line.replace("\t", " ").strip()
    # Sentences between tabs are often saved as they are, with a quote that nothing closes.
    is_raw = separator == "\t" and any(field.count('"') % 2 for field in line.split("\t"))
    quoted = '"' in line and not is_raw
    row = (
        next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if quoted
        else line.split(separator)
    )
    fields = [field.strip() for field in row if field or separator != " "]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def read_rows(
    path: PathLike,
    *,
    header: Callable[[list[str]], bool] | None = None,
    could_be_data: Callable[[list[str]], bool] | None = None,
    ragged: bool = False,
    decimal_commas: bool = False,
) -> list[tuple[int, list[str]]]:
    """The rows of a table of two or more columns, each as (line number, fields).

    The separator is the first of tab, semicolon, comma and space that splits most lines. Blank
    rows, lines that start with ``#`` and titles are left out.

    Args:
        path: The file.
        header: Says whether a row is the header, which is returned first. A title is whatever
            stands above it, but a row of the header's width is never one. With no header, a title
            is a leading row of one field, or a leading row of another width than the table's that
            a blank line sets apart.
        could_be_data: Says whether what looks like a header is an ordinary row, when it stands
            below a row of its own width. Otherwise such a file is refused.
        ragged: Whether rows may differ in width.
        decimal_commas: Whether ``5,5`` between semicolons is given as ``5.5``.
    """
    lines = [
        (number, line)
        for number, line in read_lines(path)
        if line.replace('"', "").strip(" \t,;\xa0")
    ]
    filled = {number for number, _ in lines}
    lines = [(number, line) for number, line in lines if not line.lstrip().startswith("#")]
    if not lines:
        raise FormatError(f"{path} is empty")
    try:
        separator = _separator([line for _, line in lines[:_SAMPLE]])
        rows = [
            (number, split_row(unicodedata.normalize("NFC", line), separator))
            for number, line in _whole_records(lines, separator)
        ]
    except csv.Error as error:
        raise FormatError(f"cannot read {path} as a table: {error}") from error

    if decimal_commas and separator == ";":
        rows = [
            (number, [_DECIMAL_COMMA.sub(r"\1.\2", field) for field in fields])
            for number, fields in rows
        ]

    top = rows[:MAX_TITLE_ROWS]
    start = next(
        (place for place, (_, fields) in enumerate(top) if header and header(fields)), None
    )
    if start is not None:
        header_line, headings = rows[start]
        as_wide = [number for number, fields in rows[:start] if len(fields) == len(headings)]
        if as_wide and could_be_data and could_be_data(headings):
            start = None
        elif as_wide:
            raise FormatError(
                f"{path}, line {as_wide[0]}: this looks like a row, but line {header_line} looks "
                "like the header; put a header first, and start any title with #"
            )
    width = Counter(
        [len(fields) for _, fields in reversed(rows) if len(fields) > 1] or [1]
    ).most_common(1)[0][0]
    if start is not None:
        width = len(rows[start][1])
    else:
        start = 0
        for place, (number, fields) in enumerate(top[: len(rows) - 1]):
            if len(fields) == width:
                break
            if (len(fields) == 1 and place == start) or number + 1 not in filled:
                start = place + 1
        endings = {fields[-1].lower() for _, fields in rows[start:]}
        for number, fields in rows[:start]:
            title = separator.join(fields)
            if (
                re.split(r"[\s,;]+", title)[-1].lower() in endings
                or len(re.split(r"[\t;]", title)) == width
            ):
                raise FormatError(
                    f"{path}, line {number}: {excerpt(title)} looks like a row, but is not "
                    f"separated as the others are (by {separator!r}); "
                    "if it is a title, start it with #"
                )
    for number, fields in rows[start:]:
        if len(fields) < 2 or (len(fields) != width and not ragged):
            raise FormatError(
                f"{path}, line {number}: expected {max(width, 2)} fields, "
                f"found {len(fields)} in {excerpt(separator.join(fields))}"
            )
    return rows[start:]


def _whole_records(lines: list[tuple[int, str]], separator: str) -> list[tuple[int, str]]:
    """The lines, with those joined by a space that a spreadsheet has broken inside quotes."""
    if separator not in ",;":
        return lines
    opens = re.compile(rf'(^|{separator})"(?:[^"]|"")*$')
    closes = re.compile(rf'(?:[^"]|"")*"({separator}|$)')
    records, place = [], 0
    while place < len(lines):
        number, line = lines[place]
        place += 1
        while line.count('"') % 2 and opens.search(line):
            later = [text for _, text in lines[place : place + _MOST_LINES_IN_A_CELL]]
            last = next((at for at, text in enumerate(later) if closes.match(text)), None)
            if last is None:
                break
            line, place = " ".join([line, *later[: last + 1]]), place + last + 1
        records.append((number, line))
    return records


def _separator(lines: list[str]) -> str:
    for separator in "\t;,":
        split = [len(split_row(line, separator)) > 1 for line in lines]
        body = split[split.index(True) :] if any(split[:MAX_TITLE_ROWS]) else []
        if (
            2 * sum(body) > len(body)
            and (len(body) > 1 or len(lines) < 3)
            or 2 * sum(split) >= len(split)
        ):
            return separator
    return " "
