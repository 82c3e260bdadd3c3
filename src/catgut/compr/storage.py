"""Saved rules: an ``.npz`` file with a JSON description, and the arrays of any Kraus operators.

docs/formats.md describes the format.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from catgut._files import PathLike, read_arrays, write_whole
from catgut.errors import FormatError

FORMAT, VERSION = "catgut-rule", 1
_Json = dict[str, Any]


class SavedTerm(NamedTuple):
    """A built-in rule by its name, or Kraus operators. It has a weight if it is part of a sum."""

    name: str
    weight: float | None = None
    kraus: np.ndarray | None = None
    learned_on: str | None = None


class SavedRule(NamedTuple):
    """All that a rule's file holds."""

    name: str
    terms: Sequence[SavedTerm]


def write_rule(rule: SavedRule, path: PathLike) -> None:
    """Write the whole file, or nothing."""
    arrays: dict[str, Any] = {}
    terms: list[_Json] = []
    for term in rule.terms:
        terms.append({"weight": term.weight, "name": term.name})
        if term.kraus is not None:
            key = f"kraus{len(arrays)}"
            arrays[key] = term.kraus
            terms[-1] |= {"kraus": key, "vectors": term.learned_on}
    header = {"format": FORMAT, "version": VERSION, "name": rule.name, "terms": terms}
    with write_whole(path) as file:
        np.savez_compressed(file, header=np.array(json.dumps(header)), **arrays)


def read_rule(path: PathLike) -> SavedRule:
    """What `write_rule` wrote. There is one term, or several that each have a weight."""
    arrays = read_arrays(path)
    try:
        header = json.loads(arrays["header"].item())
        is_rule, version = header["format"] == FORMAT, header["version"]
        if is_rule and version == VERSION:
            terms = [_read_term(term, arrays) for term in header["terms"]]
            if len(terms) == 1 or (terms and all(term.weight is not None for term in terms)):
                return SavedRule(str(header["name"]), terms)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        is_rule = False
    if is_rule and version != VERSION:
        raise FormatError(
            f"cannot load the rule in {path}: its format has version {version!r}, and this catgut "
            f"reads {VERSION}"
        )
    raise FormatError(f"{path} is not a saved catgut rule, or is damaged")


def _read_term(term: _Json, arrays: dict[str, np.ndarray]) -> SavedTerm:
    return SavedTerm(
        name=str(term["name"]),
        weight=None if term["weight"] is None else float(term["weight"]),
        kraus=arrays[term["kraus"]] if "kraus" in term else None,
        learned_on=str(term["vectors"]) if term.get("vectors") else None,
    )
