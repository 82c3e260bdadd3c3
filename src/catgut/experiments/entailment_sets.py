"""Sets of phrase pairs or word pairs, labelled for entailment: KS2016's format, WBLESS and HyperLex."""

from __future__ import annotations

import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catgut._files import PathLike
from catgut.errors import CatgutError, FormatError, choose, excerpt
from catgut.words.tables import read_rows

EXAMPLES = Path(__file__).parent / "data"
SHAPES = {
    "SV": ("subject", "verb"),
    "VO": ("verb", "object"),
    "SVO": ("subject", "verb", "object"),
    "word": ("word",),
}
"""The role of each word of a phrase."""

_LABELS = dict.fromkeys(("t", "true", "1", "1.0", "yes", "y"), True)
_LABELS |= dict.fromkeys(("f", "false", "0", "0.0", "no", "n"), False)
_COLUMNS = {
    "premise": r"premise|antecedent|hyponym|hypo|left|lhs|first|(word|sentence|sent|phrase|text|s)(1|a)",
    "conclusion": r"conclusion|hypothesis|consequent|hypernym|hyper|right|rhs|second|(word|sentence|sent|phrase|text|s)(2|b)",  # noqa: E501
    "label": r"(gold)?label|gold|entails?|entailed|entailment|class|truth|answer|target|result",
    "score": r"(avg|mean)?(score|rating)",
    "relation": r"type",
    "pos": r"pos",
}


class Pair(NamedTuple):
    """Graded sets have a ``score``, and may lack a ``label``. Word pairs may have a part of speech."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    label: bool | None
    score: float | None = None
    pos: str | None = None


@dataclass(frozen=True)
class EntailmentSet:
    name: str
    shape: str
    pairs: tuple[Pair, ...]
    notes: tuple[str, ...] = ()

    @property
    def roles(self) -> tuple[str, ...]:
        return SHAPES[self.shape]

    @property
    def labels(self) -> np.ndarray:
        return np.array([bool(pair.label) for pair in self.pairs], bool)

    @property
    def is_labelled(self) -> bool:
        return self.pairs[0].label is not None

    @property
    def is_graded(self) -> bool:
        return self.pairs[0].score is not None

    @property
    def is_reversed(self) -> bool:
        """Whether every negative is an entailing pair backwards, as in KS2016."""
        entailing = {(pair.conclusion, pair.premise) for pair in self.pairs if pair.label}
        return all(pair.label or pair[:2] in entailing for pair in self.pairs)

    @property
    def words(self) -> list[str]:
        return sorted({word for pair in self.pairs for word in pair.premise + pair.conclusion})

    def only(self, kept: Iterable[bool]) -> EntailmentSet:
        return replace(self, pairs=tuple(pair for pair, keep in zip(self.pairs, kept) if keep))

    def lack(self) -> str | None:
        """Why the set cannot be scored, if it cannot."""
        if not self.pairs:
            return "there are no pairs"
        if self.is_labelled and len({pair.label for pair in self.pairs}) == 1:
            return f"every pair is labelled {str(self.pairs[0].label).lower()}, and a score needs both classes"
        if self.is_graded and len({pair.score for pair in self.pairs}) == 1:
            return "every pair has the same score"
        return None


Sources = PathLike | EntailmentSet | Iterable[PathLike | EntailmentSet] | None


def read_sets(sources: Sources, shape: str | None, examples: Sequence[str]) -> list[EntailmentSet]:
    """The sets in these files, or with None the bundled ``examples``. Files of one name are told apart by path."""
    if sources is None:
        note = "These example sets are generated from WordNet, not labelled by people: the figures are not the paper's."
        return [
            replace(read_set(EXAMPLES / f"example-{name}.txt"), notes=(note,)) for name in examples
        ]
    given = (
        list(sources)
        if isinstance(sources, Iterable) and not isinstance(sources, str)
        else [sources]
    )
    if not given or not all(
        isinstance(source, str | os.PathLike | EntailmentSet) for source in given
    ):
        raise CatgutError("give one or more files of pairs, or None for the bundled examples")
    sets = [
        source if isinstance(source, EntailmentSet) else read_set(source, shape) for source in given
    ]
    counts = Counter(found.name for found in sets)
    sets = [
        found if counts[found.name] == 1 or found is source else replace(found, name=str(source))
        for found, source in zip(sets, given)
    ]
    if repeated := [
        name for name, count in Counter(found.name for found in sets).items() if count > 1
    ]:
        raise CatgutError(f"{repeated[0]} is given twice")
    return sets


def read_set(path: PathLike, shape: str | None = None) -> EntailmentSet:
    """Rows of ``premise, conclusion, label``, or of the columns that a header names."""
    rows = read_rows(path, header=lambda fields: bool(_columns(fields)), ragged=True)
    columns, width = _columns(rows[0][1]), 3
    # HyperLex ends each row with a varying number of ratings, under the heading "SCORES..".
    open_ended = bool(columns) and rows[0][1][-1].endswith("..")
    if columns:
        width = len(rows.pop(0)[1])
    columns = columns or {"premise": 0, "conclusion": 1, "label": 2}
    pairs: list[Pair] = []
    for number, fields in rows:
        try:
            if len(fields) <= max(columns.values()) or (len(fields) > width and not open_ended):
                raise FormatError(
                    f"expected {width} fields, with a premise, a conclusion and a label, "
                    f"found {len(fields)} in {excerpt(', '.join(fields))}"
                )
            pairs.append(
                _pair(
                    {column: fields[place].lower() for column, place in columns.items()}, not pairs
                )
            )
        except FormatError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
    if not pairs:
        raise FormatError(f"{path} has a header but no pairs")
    shape, notes = _shape(
        path, Counter(len(pair.premise) for pair in pairs).most_common(1)[0][0], shape
    )
    for (number, _), pair in zip(rows, pairs):
        for phrase in pair[:2]:
            if len(phrase) != (length := len(SHAPES[shape])):
                raise FormatError(
                    f"{path}, line {number}: the shape {shape} has {length} word{'s' * (length > 1)}, "
                    f"but {excerpt(' '.join(phrase))} has {len(phrase)}"
                )
    found = EntailmentSet(Path(path).name, shape, tuple(pairs), notes)
    if lack := found.lack():
        raise FormatError(f"{path}: {lack}")
    return found


def _columns(fields: list[str]) -> dict[str, int]:
    """The place of each column, if this row is a header."""
    found: dict[str, int] = {}
    for place, field in enumerate(fields):
        for column, pattern in _COLUMNS.items():
            if re.fullmatch(pattern, re.sub(r"[\W_]", "", field.lower())):
                found.setdefault(column, place)
    named, judged = {"premise", "conclusion"} <= set(found), {"label", "score"} & set(found)
    if named and judged:
        return {
            column: place
            for column, place in found.items()
            if column != "relation" or "label" not in found
        }
    if len(fields) == 3 and named and fields[2].lower() not in _LABELS and 2 not in found.values():
        return found | {"label": 2}
    if len(fields) == 3 and list(found.values()) == [2] and judged:
        return found | {"premise": 0, "conclusion": 1}
    return {}


def _pair(fields: dict[str, str], first: bool) -> Pair:
    label = score = None
    if "label" in fields:
        if (label := _LABELS.get(fields["label"])) is None:
            hint = (
                "; a header names its columns premise, conclusion and label (or score, for grades)"
                * first
            )
            raise FormatError(
                f"the label {excerpt(fields['label'])} is not T, true, 1, F, false or 0{hint}"
            )
    elif "relation" in fields:
        label = fields["relation"].startswith("hyp-") or fields["relation"] == "hyper"
    if "score" in fields:
        try:
            score = float(fields["score"])
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise FormatError(
                f"the score {excerpt(fields['score'])} is not a finite number, written as in 4.5"
            )
    pos = fields["pos"] if fields.get("pos") in ("n", "v", "a", "r") else None
    return Pair(
        tuple(fields["premise"].split()), tuple(fields["conclusion"].split()), label, score, pos
    )


def _shape(path: PathLike, length: int, given: str | None) -> tuple[str, tuple[str, ...]]:
    named = set(re.findall(r"(?<![A-Z])(?:SVO|SV|VO)(?![A-Z])", Path(path).name.upper()))
    if given is not None:
        shape = choose(
            "shape", "word" if str(given).lower() == "word" else str(given).upper(), SHAPES
        )
        differs = len(named) == 1 and shape not in named
        return shape, (
            f"{Path(path).name} is read as {shape}, as asked, though its name says otherwise.",
        ) * differs
    if len(named) == 1:
        return named.pop(), ()
    if length == 2:
        raise FormatError(
            f"{path}: two words may be subject verb or verb object, and the file's name does not say which: "
            "pass --shape SV or --shape VO, or put SV or VO in the name"
        )
    return "word" if length < 2 else "SVO", ()
