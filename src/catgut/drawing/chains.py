"""A proof of entailment as a chain of diagrams, each at most as true as the next."""

from __future__ import annotations

import textwrap

from catgut.drawing.canvas import GREY, Canvas, beside, stacked, written
from catgut.drawing.views import reading_view
from catgut.text.proving import Judgement

_JOINS = {"entailment": "≤", "contradiction": "≤  not", "unknown": "?"}
_SIGN_SIZE, _REASON_SIZE, _ASSUMPTION_SIZE = 16, 9.5, 8.5
_CHARACTERS_IN_A_LINE = 80


def chain(judgement: Judgement) -> Canvas:
    """The sentences of a proof from top to bottom, with their polarities and the steps between."""
    parts = [reading_view(judgement.premise, "polarity", None)]
    stages = judgement.stages()
    for number, (steps, reading) in enumerate(stages, 1):
        lines = []
        for step in steps:
            lines += _wrapped(step.reason, _REASON_SIZE)
            if step.assumption is not None:
                lines += _wrapped(f"assuming {step.assumption}", _ASSUMPTION_SIZE, is_grey=True)
        sign = _JOINS[judgement.verdict] if number == len(stages) else "≤"
        reasons = stacked(lines or _wrapped(judgement.reason, _REASON_SIZE), gap=2)
        parts.append(beside([stacked([written(sign, _SIGN_SIZE)], gap=0), reasons], gap=12))
        parts.append(reading_view(reading, "polarity", None))
    return stacked(parts, gap=12)


def _wrapped(text: str, size: float, is_grey: bool = False) -> list[Canvas]:
    lines = textwrap.wrap(text, _CHARACTERS_IN_A_LINE)
    return [written(line, size, GREY) if is_grey else written(line, size) for line in lines]
