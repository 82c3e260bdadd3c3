"""Cutting a taxonomy's table of three or more columns down to its pairs of words."""

from __future__ import annotations

import re
import warnings

from catgut._files import PathLike
from catgut.errors import FormatError, excerpt
from catgut.words.column_names import EVERYDAY, breadth, is_hyponymy

Rows = list[tuple[int, list[str]]]
"""Rows as `read_rows` gives them."""

_TRUE, _FALSE = {"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0", "-1"}
_LABEL_HEADING = re.compile(r"label|gold|truth|entails?|is.?a|is.?hyper(nym)?|class|target")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?")


def two_columns(rows: Rows, path: PathLike) -> Rows:
    """The two columns of words, less the rows that another column marks as no hyponymy.

    A header that names both columns comes back as ``hyponym,hypernym``.
    """
    (top_line, top), *body = rows
    named = _named_places(top)
    for number, fields in body:
        # Only a header tells a third column from a comma within a word.
        if len(fields) > len(top) or (len(fields) < len(top) and named is None):
            raise FormatError(
                f"{path}, line {number}: expected {len(top)} fields, found {len(fields)}"
            )
    if len(top) == 2:
        return rows
    if named and not body:
        raise FormatError(f"{path} has a header but no pairs")
    data = body if named else rows
    data = [(number, fields + [""] * (len(top) - len(fields))) for number, fields in data]
    columns = [[fields[place].lower() for _, fields in data] for place in range(len(top))]
    if named is None and not _starts_with_words(columns):
        raise FormatError(
            f"{path}, line {top_line}: cannot tell which fields of {excerpt(','.join(top))} are "
            "the words; start the file with a header that names a hyponym and a hypernym"
        )
    if named is None and any(map(_is_words, columns[2:])):
        warnings.warn(f"{path}: only the first two columns are read as words", stacklevel=1)
    narrow, broad = named or (0, 1)
    verdicts = [
        _verdicts(cells, top[place].lower() if named else None)
        for place, cells in enumerate(columns)
        if place not in (narrow, broad)
    ]
    kept = [
        (number, [fields[narrow], fields[broad]])
        for (number, fields), *own in zip(data, *verdicts)
        if all(own)
    ]
    if not kept:
        raise FormatError(f"{path}: its labels or relations mark no row as a hyponym and hypernym")
    return [(top_line, ["hyponym", "hypernym"]), *kept] if named else kept


def _named_places(top: list[str]) -> tuple[int, int] | None:
    """The places of the hyponym and the hypernym, if this row is a header that tells them."""
    ranks = {
        place: rank
        for place, name in enumerate(top)
        if (rank := breadth(name)) is not None and name.lower() not in ("id", "type")
    }
    words = {place: rank for place, rank in ranks.items() if not top[place].lower().endswith("id")}
    ranks = words if len(words) > 1 else ranks
    values = sorted(ranks.values())
    if len(top) < 3 or len(values) < 2 or values[0] == values[1] or values[-1] == values[-2]:
        return None
    if max(map(abs, values)) < EVERYDAY and values[-1] - values[0] < EVERYDAY:
        return None
    return min(ranks, key=ranks.__getitem__), max(ranks, key=ranks.__getitem__)


def _starts_with_words(columns: list[list[str]]) -> bool:
    """Whether the first two columns hold words, and no other is headed as if it did."""
    for cells in columns[:2]:
        if _is_relations(cells) or all(map(_NUMBER.fullmatch, cells[1:] or cells)):
            return False
    return all(
        abs(breadth(cells[0]) or 0) < EVERYDAY or _is_relations(cells) for cells in columns[2:]
    )


def _is_words(cells: list[str]) -> bool:
    """Whether a further column might hold more hypernyms."""
    words = [cell for cell in cells if len(cell) > 1 and not _NUMBER.fullmatch(cell)]
    return not _is_relations(cells) and not set(words) <= _TRUE | _FALSE


def _is_relations(cells: list[str]) -> bool:
    return 2 * sum(is_hyponymy(cell) is not None for cell in cells) > len(cells)


def _verdicts(cells: list[str], heading: str | None) -> list[bool]:
    """For each cell of a further column, whether it lets its row stand."""
    if _is_relations(cells):
        return [bool(is_hyponymy(cell)) for cell in cells]
    # With no known header, the first cell may be a heading. A column of "n" marks nouns.
    values = set(cells if heading else cells[1:] or cells) - {""}
    may_be_labels = heading is None or _LABEL_HEADING.fullmatch(heading) or values & {"false", "no"}
    if may_be_labels and values <= _TRUE | _FALSE and values != {"n"}:
        return [cell not in _FALSE for cell in cells]
    return [True] * len(cells)
