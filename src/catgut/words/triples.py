"""Files of subject, verb, object triples, each with how often it was seen."""

from __future__ import annotations

import gzip
import math
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from numbers import Real
from typing import NamedTuple

from catgut._files import PathLike, write_whole
from catgut.errors import CatgutError, FormatError, excerpt
from catgut.words.tables import read_rows


class Triple(NamedTuple):
    """The lemmas of a clause's subject, verb and object, in lower case."""

    subject: str
    verb: str
    object: str


Uses = Mapping[tuple[str, str], float]
"""How often one verb has each subject and object."""
TripleSource = PathLike | Mapping[tuple[str, str, str], float] | Iterable[tuple[str, str, str]]
"""A file, a mapping from triples to counts, or triples that each count once."""

_ROLES = list(Triple._fields)
_ALIASES = {
    "subj": "subject",
    "sbj": "subject",
    "obj": "object",
    "frequency": "count",
    "freq": "count",
}
_LARGEST_COUNT = 1e300
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def uses_by_verb(source: TripleSource, verbs: Collection[str] | None = None) -> dict[str, Uses]:
    """Each verb's subjects and objects. The counts of a repeated triple are added.

    Args:
        source: The triples. A file has rows of ``subject verb object [count]``, or a header that
            gives another order.
        verbs: The verbs to keep, of which there must be one at least; or None for all.

    >>> uses_by_verb([("cat", "chase", "mouse"), ("Cat", "chase", "mouse")])
    {'chase': {('cat', 'mouse'): 2}}
    """
    counted = _in_file(source) if isinstance(source, str | os.PathLike) else _in_memory(source)
    by_verb: dict[str, dict[tuple[str, str], float]] = {}
    for (subject, verb, object_), count in counted:
        if count and (verbs is None or verb in verbs):
            uses = by_verb.setdefault(verb, {})
            uses[subject, object_] = uses.get((subject, object_), 0) + count
    if verbs is not None and not by_verb:
        raise FormatError(
            f"{source} has no triple for any verb of the data sets; "
            "its rows must be 'subject verb object'"
        )
    return dict(by_verb)


def write_triples(counts: Mapping[Triple, int], path: PathLike) -> None:
    """Write a table with tabs and a header, by verb. A name that ends in ``.gz`` means gzip."""
    in_order = sorted(counts, key=lambda triple: (triple.verb, -counts[triple], triple))
    rows = [[*_ROLES, "count"], *([*triple, str(counts[triple])] for triple in in_order)]
    data = "".join("\t".join(row) + "\n" for row in rows).encode()
    with write_whole(path) as file:
        is_gzip = os.fspath(path).lower().endswith(".gz")
        file.write(gzip.compress(data, mtime=0) if is_gzip else data)


def _in_memory(source: object) -> Iterator[tuple[Triple, float]]:
    if not isinstance(source, Iterable):
        raise CatgutError(f"triples are a file, a mapping or a list, not {type(source).__name__}")
    counted = source.items() if isinstance(source, Mapping) else ((one, 1) for one in source)
    for words, count in counted:
        is_triple = isinstance(words, tuple | list) and len(words) == len(_ROLES)
        if not is_triple or not all(isinstance(word, str) and word.isprintable() for word in words):
            raise CatgutError(f"expected (subject, verb, object), found {excerpt(str(words))}")
        if not isinstance(count, Real) or not 0 <= float(count) < _LARGEST_COUNT:
            raise CatgutError(f"the count of {excerpt(str(words))} must be a number, 0 or more")
        yield Triple(*map(str.lower, words)), count  # type: ignore[misc]


def _column_names(fields: list[str]) -> list[str]:
    return [_ALIASES.get(field.lower(), field.lower()) for field in fields]


def _is_header(fields: list[str]) -> bool:
    names = _column_names(fields)
    return "verb" in names and not {"subject", "object"}.isdisjoint(names)


def _in_file(path: PathLike) -> Iterator[tuple[Triple, float]]:
    rows = read_rows(path, header=_is_header)
    number, top = rows[0]
    columns = _column_names(rows.pop(0)[1]) if _is_header(top) else [*_ROLES, "count"]
    if lacking := [role for role in _ROLES if role not in columns]:
        raise FormatError(f"{path}, line {number}: the header has no column for the {lacking[0]}")
    times = Counter(columns)
    if repeated := [name for name in (*_ROLES, "count") if times[name] > 1]:
        raise FormatError(f"{path}, line {number}: more than one column could be the {repeated[0]}")
    if "count" in columns:
        _refuse_thousands_points(path, rows, columns.index("count"))
    for number, fields in rows:
        row = dict(zip(columns, map(str.lower, fields)))
        try:
            if len(fields) > len(columns) or not all(map(row.get, _ROLES)):
                raise FormatError(
                    f"expected 'subject verb object [count]', found {excerpt(' '.join(fields))}"
                )
            count = _count(row.get("count", "1"))
        except FormatError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
        yield Triple(row["subject"], row["verb"], row["object"]), count


def _refuse_thousands_points(
    path: PathLike, rows: list[tuple[int, list[str]]], column: int
) -> None:
    """Among whole numbers, 1.200 may be twelve hundred."""
    counts = {number: fields[column] for number, fields in rows if len(fields) > column}
    others = {number: text for number, text in counts.items() if not text.isdigit()}
    if 0 < len(others) < len(counts) and all(map(_THOUSANDS.fullmatch, others.values())):
        number, text = next(iter(others.items()))
        raise FormatError(
            f"{path}, line {number}: the count {text} is ambiguous: write "
            f"{text.replace('.', '')}, or {text}0 if it is a fraction"
        )


def _count(text: str) -> float:
    try:
        count = float(text)
    except ValueError:
        count = math.nan
    if not abs(count) < _LARGEST_COUNT:
        raise FormatError(f"the count {excerpt(text)} is not a finite number, written as in 4.5")
    if count < 0:
        raise FormatError(f"the count {count:g} is negative")
    return count
