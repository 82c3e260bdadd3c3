"""Pairs of phrases or words, labelled for entailment: KS2016's format, WBLESS and HyperLex."""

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
from catgut.words.column_names import EVERYDAY, breadth, is_hyponymy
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
_LABELS |= dict.fromkeys(("-1", "-1.0"), False)  # BIBLESS marks a reversed pair so.
_COLUMNS = {
    "premise": r"premise|antecedent|hyponym|hypo|left|lhs|first"
    r"|(word|sentence|sent|phrase|text|s)(1|a)",
    "conclusion": r"conclusion|hypothesis|consequent|hypernym|hyper|right|rhs|second"
    r"|(word|sentence|sent|phrase|text|s)(2|b)",
    "label": r"(gold)?label|gold|entails?|entailed|entailment|class|truth|answer|target|result",
    "score": r"(avg|mean)?(score|rating)",
    "relation": r"type",
    "pos": r"pos",
}


class LabelledPair(NamedTuple):
    """A premise and a conclusion, as their words.

    Graded sets have a ``score``, and may lack a ``label``. Word pairs may have a part of speech.
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    label: bool | None
    score: float | None = None
    pos: str | None = None

    @property
    def phrases(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The premise and the conclusion."""
        return self.premise, self.conclusion


@dataclass(frozen=True)
class EntailmentSet:
    """Pairs of one of the `SHAPES`, with ``notes`` for whoever reads their scores."""

    name: str
    shape: str
    pairs: tuple[LabelledPair, ...]
    notes: tuple[str, ...] = ()

    @property
    def roles(self) -> tuple[str, ...]:
        """The role of each word of a phrase."""
        return SHAPES[self.shape]

    @property
    def labels(self) -> np.ndarray:
        """Whether each pair entails."""
        return np.array([bool(pair.label) for pair in self.pairs], bool)

    @property
    def is_labelled(self) -> bool:
        """Whether the pairs are labelled true or false."""
        return self.pairs[0].label is not None

    @property
    def is_graded(self) -> bool:
        """Whether the pairs have scores."""
        return self.pairs[0].score is not None

    @property
    def is_reversed(self) -> bool:
        """Whether every negative is an entailing pair backwards, as in KS2016."""
        entailing = {(pair.conclusion, pair.premise) for pair in self.pairs if pair.label}
        return all(pair.label or pair.phrases in entailing for pair in self.pairs)

    @property
    def words(self) -> list[str]:
        """The distinct words, sorted."""
        return sorted({word for pair in self.pairs for word in pair.premise + pair.conclusion})

    def verb(self, phrase: tuple[str, ...]) -> str:
        """The verb of one of the set's phrases."""
        return phrase[self.roles.index("verb")]

    def only(self, kept: Iterable[bool]) -> EntailmentSet:
        """The set of the pairs for which ``kept`` is true."""
        return replace(self, pairs=tuple(pair for pair, keep in zip(self.pairs, kept) if keep))

    def require_labelled_phrases(self, purpose: str) -> None:
        """Refuse single words, and pairs that have only grades, for a purpose such as learning."""
        if self.shape == "word" or not self.is_labelled:
            raise CatgutError(
                f"{purpose} needs phrases labelled true or false, which {self.name} does not have"
            )

    def defect(self) -> str | None:
        """Why the set cannot be scored, if it cannot."""
        if not self.pairs:
            return "there are no pairs"
        if self.is_labelled and len({pair.label for pair in self.pairs}) == 1:
            label = "true" if self.pairs[0].label else "false"
            return f"every pair is labelled {label}, and a score needs both classes"
        if self.is_graded and len({pair.score for pair in self.pairs}) == 1:
            return "every pair has the same score"
        return None


SetSources = PathLike | EntailmentSet | Iterable[PathLike | EntailmentSet] | None
"""One or more files of pairs, or None for the bundled examples."""


def read_sets(
    sources: SetSources, shape: str | None, examples: Sequence[str]
) -> list[EntailmentSet]:
    """The sets in these files, or the bundled ``examples``. Namesakes go by their paths."""
    if sources is None:
        note = (
            "These example sets are generated from WordNet, not labelled by people: "
            "the figures are not the paper's."
        )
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
    rows = read_rows(
        path, header=lambda fields: bool(_columns(fields)), ragged=True, decimal_commas=True
    )
    columns, width = _columns(rows[0][1]), 3
    # HyperLex ends each row with a varying number of ratings, under the heading "SCORES..".
    open_ended = bool(columns) and rows[0][1][-1].endswith("..")
    if columns:
        width = len(rows.pop(0)[1])
    columns = columns or {"premise": 0, "conclusion": 1, "label": 2}
    pairs: list[LabelledPair] = []
    for number, fields in rows:
        try:
            if len(fields) <= max(columns.values()) or (len(fields) > width and not open_ended):
                raise FormatError(
                    f"expected {width} fields, with a premise, a conclusion and a label, "
                    f"found {len(fields)} in {excerpt(', '.join(fields))}"
                )
            named = {column: fields[place].lower() for column, place in columns.items()}
            pairs.append(_pair(named, is_first=not pairs))
        except FormatError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
    if not pairs:
        raise FormatError(f"{path} has a header but no pairs")
    ((usual_length, _),) = Counter(len(pair.premise) for pair in pairs).most_common(1)
    shape, notes = _shape(path, usual_length, shape)
    length = len(SHAPES[shape])
    for (number, _), pair in zip(rows, pairs):
        for phrase in pair.phrases:
            if len(phrase) != length:
                wanted = "1 word" if length == 1 else f"{length} words"
                raise FormatError(
                    f"{path}, line {number}: the shape {shape} has {wanted}, "
                    f"but {excerpt(' '.join(phrase))} has {len(phrase)}"
                )
    found = EntailmentSet(name=Path(path).name, shape=shape, pairs=tuple(pairs), notes=notes)
    if defect := found.defect():
        raise FormatError(f"{path}: {defect}")
    return found


def _columns(fields: list[str]) -> dict[str, int]:
    """The place of each column, if this row is a header."""
    found: dict[str, int] = {}
    others = []
    for place, field in enumerate(fields):
        name = re.sub(r"[\W_]", "", field.lower())
        column = next((key for key in _COLUMNS if re.fullmatch(_COLUMNS[key], name)), None)
        if column:
            found.setdefault(column, place)
        else:
            others.append(place)
    if not any(field.lower() in _LABELS for field in fields):
        found |= _sides(found, {place: breadth(fields[place]) or 0 for place in others})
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


def _sides(found: dict[str, int], ranks: dict[int, int]) -> dict[str, int]:
    """The premise and the conclusion, where names such as ``parent`` and ``child`` tell them.

    Args:
        found: The columns that are known so far.
        ranks: The `breadth` of the name at each other place.
    """
    sides = {side: place for side, place in found.items() if side in ("premise", "conclusion")}
    for place in sorted(ranks, key=lambda place: -abs(ranks[place])):
        if abs(ranks[place]) >= EVERYDAY:
            sides.setdefault("conclusion" if ranks[place] > 0 else "premise", place)
    left = [place for place in ranks if place not in sides.values()]
    if len(sides) == len(left) == 1 and {"label", "score"} & set(found):
        # One side is named, and one column is left for the other.
        side = "conclusion" if "premise" in sides else "premise"
        if abs(ranks[left[0]]) < abs(ranks.get(min(sides.values()), EVERYDAY)):
            sides[side] = left[0]
    return sides


def _pair(fields: dict[str, str], *, is_first: bool) -> LabelledPair:
    label = score = None
    if "label" in fields:
        label = _LABELS.get(fields["label"], is_hyponymy(fields["label"]))
        if label is None:
            message = f"the label {excerpt(fields['label'])} is not T, true, 1, F, false or 0"
            hint = "a header names its columns premise, conclusion and label (or score, for grades)"
            raise FormatError(f"{message}; {hint}" if is_first else message)
    elif "relation" in fields:
        label = bool(is_hyponymy(fields["relation"]))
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
    return LabelledPair(
        premise=tuple(fields["premise"].split()),
        conclusion=tuple(fields["conclusion"].split()),
        label=label,
        score=score,
        pos=pos,
    )


def _shape(path: PathLike, length: int, given: str | None) -> tuple[str, tuple[str, ...]]:
    named = set(re.findall(r"(?<![A-Z])(?:SVO|SV|VO)(?![A-Z])", Path(path).name.upper()))
    if given is not None:
        shape = choose(
            "shape", "word" if str(given).lower() == "word" else str(given).upper(), SHAPES
        )
        if len(named) != 1 or shape in named:
            return shape, ()
        note = f"{Path(path).name} is read as {shape}, as asked, though its name says otherwise."
        return shape, (note,)
    if len(named) == 1:
        return named.pop(), ()
    if length == 2:
        raise FormatError(
            f"{path}: two words may be subject verb or verb object, and the file's name does not "
            "say which: pass --shape SV or --shape VO, or put SV or VO in the name"
        )
    return "word" if length < 2 else "SVO", ()
