"""Finding a rule from its name, its id, a weighted sum of those, or a file."""

from __future__ import annotations

import os
import re
from typing import Any

from catgut._limits import check_text
from catgut.compr import paper
from catgut.compr.base import FunctionRule, Mixture, Rule
from catgut.compr.baselines import BASELINES
from catgut.compr.partitions import Partition, partitions
from catgut.compr.structural import StructuralRule
from catgut.errors import FormatError, excerpt, suggest

NAMES = (*BASELINES, *paper.MODELS, *paper.ADDITIONS)
"""The paper's 15 models, in the order of its Table 2."""

_TERM = re.compile(r"\s*(?:(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*\*)?([^*]*)")


def rule(source: Any) -> Any:
    """The rule with this name (``"mult"``), id (``"ne-vs"``), sum (``"0.5*mult + 0.5*diag"``) or saved file.

    >>> rule("traced-noun"), rule("n-vs"), rule("summed-noun")
    (<Rule traced-noun: tr(n) v / m>, <Rule n-vs: sum(n) v / m>, <Rule summed-noun: sum(n) v / m²>)
    """
    if isinstance(source, Rule):
        return source
    if not isinstance(source, os.PathLike):
        text = check_text(source, "a rule").strip()
        if found := named(text):
            return found
        if not (text.lower().endswith(".npz") or os.path.isfile(text)):
            return _sum(text) if re.search(r"[+*]", text) else _known(text)
    from catgut.compr.storage import load_rule

    return load_rule(source)


def named(text: str) -> Rule | None:
    """The built-in rule with this name or id."""
    name = re.sub(r"[ _]", "-", text.lower())
    if name in BASELINES:
        return FunctionRule(BASELINES[name], 2, name, batched=True)
    if name in paper.ADDITIONS:
        weight, *terms = paper.ADDITIONS[name]
        return Mixture([(weight, _known(term)) for term in terms], name)
    if name in paper.MODELS:
        return StructuralRule(Partition.read(paper.MODELS[name][0]) or Partition(), name=name)
    partition = Partition.read(name)
    return StructuralRule(partition) if partition and str(partition) == name else None


def _known(text: str) -> Rule:
    if found := named(text):
        return found
    reordered = Partition.read(text.lower())
    near = (
        f" (did you mean '{reordered}'?)"
        if reordered
        else suggest(text, [*NAMES, *map(str, partitions(2, 3))])
    )
    raise FormatError(
        f"unknown rule {excerpt(text)}{near}. A rule is a name ({', '.join(NAMES)}); an id such as nvs or ne-vs, "
        "whose blocks hold each of the legs n, v, (o,) s once and in order, and may end in e; "
        "a sum such as 0.5*mult+0.5*diag; or a saved .npz file"
    )


def _sum(text: str) -> Rule:
    terms = []
    for part in text.lower().split("+"):
        match = _TERM.fullmatch(part)
        terms.append(float(match[1] or 1) * _known(match[2].strip()) if match else _known(part))
    return sum(terms[1:], terms[0])
