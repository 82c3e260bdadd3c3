"""A rule as an equation in the manner of the Compr paper, and many rules as a sheet."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from catgut._arrays import detach
from catgut.compr.base import DiagramRule, Mixture, Rule
from catgut.compr.kraus_diagrams import outline
from catgut.compr.partitions import INPUTS
from catgut.compr.structural import StructuralRule
from catgut.drawing.canvas import GREY, Canvas, Shape, beside, bounds_of, moved, stacked, written
from catgut.drawing.curves import rectangle
from catgut.drawing.kraus import Kraus, fused, operator, sandwich
from catgut.drawing.layers import Layout
from catgut.drawing.lettering import maths, plain

_GAPS_AFTER_COLUMNS = (14, 6, 16, 7, 7, 14)
"""On a sheet: after the id, and after each of the five `_Cells`."""
_EQUATION_NUMBER_WIDTH = 20


class _Cells(NamedTuple):
    """The parts of a rule's equation, from left to right."""

    k_equals: Canvas
    operator: Canvas
    compr_equals: Canvas
    sandwich: Canvas
    result: Canvas


def rule_title(rule: Rule) -> str:
    """Its id, its name and its number in the paper, as far as it has them."""
    if not isinstance(rule, StructuralRule):
        return rule.name
    title = rule.id
    if rule.model:
        title += f" ({rule.model})"
    if rule.equation:
        title += f", equation {rule.equation}"
    return title


def equation(rule: Rule) -> Canvas:
    """A rule's diagrams and its closed form, in one line.

    Under that stands what calling the rule gives, if it differs from the diagram by a power of m.
    """
    rule.require_diagram()
    if isinstance(rule, Mixture):
        return _mixture_equation(rule)
    if isinstance(rule, DiagramRule):
        row = _diagram_equation(rule)
    else:
        cells = _cells(rule)
        definition = beside([cells.k_equals, cells.operator], gap=6)
        value = beside([cells.compr_equals, cells.sandwich, cells.result], gap=7)
        row = beside([definition, value], gap=20)
    if rule.scaled_form == rule.closed_form:
        return row
    note = plain(f"{rule.name} is scaled to ") + maths(str(rule.scaled_form))
    return stacked([row, written(note, size=8.5, colour=GREY)], gap=5, align="right")


def _kraus(rule: Rule) -> Kraus:
    if isinstance(rule, StructuralRule):
        return Kraus(rule.inputs, rule.partition, rule.has_idle_leg)
    return Kraus(rule.inputs)


def _formula(text: str) -> Canvas:
    return written(maths(text), size=10.5)


def _compr_equals(rule: Rule) -> Canvas:
    return _formula(f"Compr({', '.join(INPUTS[: rule.inputs])}) =")


def _centred(rule: DiagramRule) -> Canvas:
    """A diagram with boxes or adding spiders, from top to bottom, with its middle at height 0."""
    canvas = Layout(rule.diagram).canvas
    return moved(canvas, -bounds_of(canvas).centre)


def _doubled(rule: DiagramRule) -> Canvas:
    """A term of a sum: its ``K`` without any idle leg, in a frame that stands for doubling."""
    inner = Layout(outline(rule.kraus_diagram.traced))
    canvas = moved(inner.canvas, -bounds_of(inner.canvas).centre)
    canvas.add(Shape("frame", rectangle(bounds_of(canvas).padded(5), radius=6), stroke=GREY))
    return canvas


def _diagram_equation(rule: DiagramRule) -> Canvas:
    definition = beside([_formula("K ="), _centred(rule)], gap=8)
    value = beside([_compr_equals(rule), _formula(str(rule.closed_form))], gap=4)
    return beside([definition, value], gap=20)


def _cells(rule: Rule) -> _Cells:
    if isinstance(rule, StructuralRule):
        form = rule.closed_form
        fused_diagram = fused(rule.partition, loops=form.power)
        result = beside([_formula("="), fused_diagram, _formula(f"= {form}")], gap=8)
    else:
        result = _formula(f"= {rule.closed_form}")
    kraus = _kraus(rule)
    return _Cells(
        k_equals=_formula("K ="),
        operator=operator(kraus),
        compr_equals=_compr_equals(rule),
        sandwich=sandwich(kraus),
        result=result,
    )


def _mixture_equation(mixture: Mixture) -> Canvas:
    """Each term's diagram with its weight and its power of m, and then their closed forms."""
    parts = [_compr_equals(mixture)]
    for index, (weight, rule) in enumerate(mixture.as_terms()):
        if isinstance(rule, StructuralRule):
            diagram = fused(rule.partition)
        elif isinstance(rule, DiagramRule):
            diagram = _doubled(rule)
        else:
            diagram = sandwich(_kraus(rule))
        factor = "" if weight == 1 else f"{detach(weight):g}"
        _, _, divisor = str(rule.scaled_form).partition(" /")
        coefficient = f"{factor or 1} /{divisor}" if divisor else factor
        if index > 0:
            coefficient = f"+  {coefficient}".strip()
        if coefficient:
            parts.append(_formula(coefficient))
        parts.append(diagram)
    return beside([*parts, _formula(f"= {mixture.closed_form}")], gap=7)


def sheet(rules: Sequence[Rule]) -> Canvas:
    """A row for each rule. Structural rules come first, aligned and grouped by their spiders."""
    structural = [rule for rule in rules if isinstance(rule, StructuralRule)]
    structural.sort(key=lambda rule: rule.spiders)
    table = [[_id_cell(rule), *_cells(rule)] for rule in structural]
    column_widths = [max(bounds_of(cell).width for cell in column) for column in zip(*table)]
    sheet_width = _column_starts(column_widths)[-1]
    if any(rule.equation for rule in structural):
        sheet_width += _EQUATION_NUMBER_WIDTH

    parts = []
    spiders = None
    for rule, cells in zip(structural, table):
        if rule.spiders != spiders:
            spiders = rule.spiders
            noun = "spider" if spiders == 1 else "spiders"
            parts.append(_heading(f"{spiders} {noun}", sheet_width))
        row = _aligned(cells, column_widths)
        if rule.equation:
            row.label(f"({rule.equation})", sheet_width + 2.7j, align="right")
        parts.append(row)
    for other in rules:
        if not isinstance(other, StructuralRule):
            row = equation(other)
            parts += [_heading(other.name, max(sheet_width, bounds_of(row).width)), row]
    return stacked(parts, gap=10)


def _column_starts(widths: Sequence[float]) -> list[float]:
    """Where each column starts, and then where one more would."""
    steps = (width + gap for width, gap in zip(widths, _GAPS_AFTER_COLUMNS))
    return [0.0, *itertools.accumulate(steps)]


def _aligned(cells: Sequence[Canvas], widths: Sequence[float]) -> Canvas:
    """One row of a sheet. The first and last cells are flush left, and the others are centred."""
    row = Canvas()
    for column, (cell, start, width) in enumerate(zip(cells, _column_starts(widths), widths)):
        bounds = bounds_of(cell)
        is_centred = 0 < column < len(cells) - 1
        indent = (width - bounds.width) / 2 if is_centred else 0
        row.place(cell, start - bounds.left + indent)
    return row


def _heading(text: str, width: float) -> Canvas:
    canvas = written(plain(text, "bold"))
    canvas.line(8j, width + 8j, colour=GREY, width=0.4)
    return canvas


def _id_cell(rule: StructuralRule) -> Canvas:
    """A rule's id, and under that its name in the paper if it has one."""
    canvas = Canvas()
    if rule.model:
        canvas.label(rule.id, -2j, align="left")
        canvas.label(rule.model, 9j, size=8, align="left", colour=GREY)
    else:
        canvas.label(rule.id, 2.7j, align="left")
    return canvas
