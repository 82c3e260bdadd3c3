"""Saved rules: an ``.npz`` file with a JSON description and the arrays of any Kraus operators. See docs/formats.md."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from catgut._arrays import to_numpy
from catgut._files import PathLike, read_arrays, write_whole
from catgut.compr.base import FunctionRule, KrausRule, Mixture, Rule
from catgut.compr.baselines import BASELINES
from catgut.compr.catalogue import named
from catgut.errors import CatgutError, FormatError, excerpt

FORMAT, VERSION = "catgut-rule", 1


def save_rule(rule: Rule, path: PathLike) -> None:
    arrays: dict[str, Any] = {}
    terms = []
    for weight, term in rule.terms if isinstance(rule, Mixture) else [(None, rule)]:
        if isinstance(term, FunctionRule) and BASELINES.get(term.name) is not term.function:
            raise CatgutError(f"the rule {term.name} is a Python function, which cannot be saved")
        terms.append({"weight": weight, "name": term.name})
        if isinstance(term, KrausRule):
            arrays[key := f"kraus{len(arrays)}"] = to_numpy(term.kraus)
            terms[-1] |= {"kraus": key, "vectors": term.learned_on}
    header = {"format": FORMAT, "version": VERSION, "name": rule.name, "terms": terms}
    with write_whole(path) as file:
        np.savez_compressed(file, header=np.array(json.dumps(header)), **arrays)


def load_rule(path: PathLike) -> Rule:
    arrays = read_arrays(path)
    try:
        header = json.loads(arrays["header"].item())
        if header["format"] != FORMAT:
            raise KeyError("format")
        if header["version"] != VERSION:
            raise FormatError(
                f"its format has version {header['version']!r}, and this catgut reads {VERSION}"
            )
        terms = [(term["weight"], _term(term, arrays)) for term in header["terms"]]
        if len(terms) == 1 and terms[0][0] is None:
            return terms[0][1]
        return Mixture(
            [(float(weight), term) for weight, term in terms],
            str(header["name"]) or Path(path).stem,
        )
    except CatgutError as error:
        raise FormatError(f"cannot load the rule in {path}: {error}") from None
    except (
        KeyError,
        IndexError,
        TypeError,
        ValueError,
        AttributeError,
        OverflowError,
        RecursionError,
    ):
        raise FormatError(f"{path} is not a saved catgut rule, or is damaged") from None


def _term(term: Any, arrays: dict[str, Any]) -> Rule:
    name = str(term["name"])
    if "kraus" in term:
        rule = KrausRule(arrays[term["kraus"]], arrays[term["kraus"]].ndim - 2, name)
        rule.learned_on = str(term["vectors"]) if term.get("vectors") else None
        return rule
    if found := named(name):
        return found
    raise FormatError(f"there is no rule {excerpt(name)}")
