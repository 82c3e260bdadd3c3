"""A rule as an equation in the manner of the Compr paper, and many rules as a sheet."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from catgut.compr.base import KrausRule, Mixture, Rule
from catgut.compr.partitions import INPUTS
from catgut.compr.structural import StructuralRule
from catgut.drawing.kraus import Kraus, fused, operator, sandwich
from catgut.drawing.lettering import maths, plain
from catgut.drawing.picture import GREY, Canvas, beside, bounds_of, stacked, written
from catgut.errors import CatgutError


def has_diagram(rule: Rule) -> bool:
    return all(isinstance(term, StructuralRule | KrausRule) for _, term in _terms(rule))


def require_diagram(rule: Rule) -> None:
    if not has_diagram(rule):
        raise CatgutError(
            f"the rule {rule.name} has no diagram: only structural rules, Kraus operators and sums of them have one"
        )


def _kraus(rule: Rule) -> Kraus:
    return (
        Kraus(rule.inputs, rule.partition, rule.has_idle_leg)
        if isinstance(rule, StructuralRule)
        else Kraus(rule.inputs)
    )


def _formula(text: str) -> Canvas:
    return written(maths(text), 10.5)


def _operand(rule: Rule) -> str:
    return f"Σ_{{e}} K_{{e}} ({' ⊗ '.join(INPUTS[: rule.inputs])}) K_{{e}}*"


def _cells(rule: Rule) -> list[Canvas]:
    """The parts of the equation, from ``K =`` to the closed form."""
    require_diagram(rule)
    name = _formula(f"Compr({', '.join(INPUTS[: rule.inputs])}) =")
    if isinstance(rule, Mixture):
        return [beside([name, *_mixture(rule)], 7)]
    kraus = _kraus(rule)
    cells = [_formula("K ="), operator(kraus), name, sandwich(kraus)]
    if not isinstance(rule, StructuralRule):
        return [*cells, _formula(f"= {_operand(rule)}")]
    form = rule.closed_form
    return [
        *cells,
        beside([_formula("="), fused(rule.partition, form.power), _formula(f"= {form}")], 8),
    ]


def _terms(rule: Rule, weight: float = 1.0) -> list[tuple[float, Rule]]:
    if not isinstance(rule, Mixture):
        return [(weight, rule)]
    return [term for own, inner in rule.terms for term in _terms(inner, weight * own)]


def _mixture(rule: Mixture) -> list[Canvas]:
    """Each term's diagram with its weight and its power of m, and then their closed forms."""
    parts: list[Canvas] = []
    forms = []
    for weight, term in _terms(rule):
        factor = "" if weight == 1 else f"{weight:g}"
        form = str(term.scaled_form) if isinstance(term, StructuralRule) else _operand(term)
        _, slash, divisor = form.partition(" /")
        if lead := ("+  " * bool(parts) + (factor or "1" * bool(slash)) + slash + divisor).strip():
            parts.append(_formula(lead))
        parts.append(
            fused(term.partition) if isinstance(term, StructuralRule) else sandwich(_kraus(term))
        )
        forms.append(f"{factor} {form}".strip())
    return [*parts, _formula("= " + " + ".join(forms))]


def rule_title(rule: Rule) -> str:
    """Its name, its id and its number in the paper."""
    if not isinstance(rule, StructuralRule):
        return rule.name
    return (
        rule.id
        + f" ({rule.model})" * bool(rule.model)
        + f", equation {rule.equation}" * bool(rule.equation)
    )


def equation(rule: Rule) -> Canvas:
    """Under it stands what calling the rule gives, if that differs from the diagram by a power of m."""
    cells = _cells(rule)
    row = beside([beside(cells[:2], 6), beside(cells[2:], 7)], 20) if len(cells) > 1 else cells[0]
    if not isinstance(rule, StructuralRule) or rule.scaled_form == rule.closed_form:
        return row
    return stacked(
        [
            row,
            written(plain(f"{rule.name} is scaled to ") + maths(str(rule.scaled_form)), 8.5, GREY),
        ],
        5,
        1,
    )


def sheet(rules: Sequence[Rule]) -> Canvas:
    """A row for each rule. Structural rules are aligned, and grouped by their number of spiders."""
    structural = sorted(
        (r for r in rules if isinstance(r, StructuralRule)), key=lambda rule: rule.spiders
    )
    rows = [[_tag(rule), *_cells(rule)] for rule in structural]
    widths = [max(bounds_of(cell).width for cell in column) for column in zip(*rows)]
    starts = [
        0.0,
        *itertools.accumulate(width + gap for width, gap in zip(widths, (14, 6, 16, 7, 7, 14))),
    ]
    total = starts[-1] + 20 * any(rule.equation for rule in structural)
    parts = []
    for count, group in itertools.groupby(zip(structural, rows), lambda pair: pair[0].spiders):
        parts.append(_heading(f"{count} spider{'s' * (count != 1)}", total))
        for rule, row in group:
            parts.append(canvas := Canvas())
            for column, (cell, start, width) in enumerate(zip(row, starts, widths)):
                bounds = bounds_of(cell)
                canvas.place(
                    cell,
                    start - bounds.left + (width - bounds.width) / 2 * (0 < column < len(row) - 1),
                )
            if rule.equation:
                canvas.label(f"({rule.equation})", total + 2.7j, align=1)
    for other in rules:
        if not isinstance(other, StructuralRule):
            drawn = equation(other)
            parts += _heading(other.name, max(total, bounds_of(drawn).width)), drawn
    return stacked(parts, 10)


def _heading(text: str, width: float) -> Canvas:
    canvas = written(plain(text, "bold"))
    canvas.rule(8j, width + 8j, colour=GREY, width=0.4)
    return canvas


def _tag(rule: StructuralRule) -> Canvas:
    canvas = Canvas()
    canvas.label(rule.id, -2j if rule.model else 2.7j, align=0)
    canvas.label(rule.model or "", 9j, 8, 0, GREY)
    return canvas
