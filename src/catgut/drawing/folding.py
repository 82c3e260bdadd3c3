"""Fitting a figure to a column: a little smaller, and then cut into rows between its words."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from catgut.drawing.canvas import GREY, MARGIN, Canvas, Shape, bounds_of, scaled, stacked
from catgut.drawing.curves import Bounds, Curve, flatten, join, line
from catgut.errors import CatgutError

LEAST_TEXT_SIZE = 7.0
_NUMBER_ROOM = 12.0
"""The room at each end of a row for the numbers of the wires that are cut there."""
_NUMBER_SIZE = 7.5


def fitted(figure: Canvas, width: float) -> Canvas:
    """The figure, at most this wide with its margin. No text is shrunk below 7 points.

    A wire that is cut has one number at the end of its row and at the start of the next.
    """
    room = width - 2 * MARGIN
    natural = bounds_of(figure).width
    if natural <= room:
        return figure
    smallest = min([_NUMBER_SIZE, *(label.size for label in figure.labels)])
    least_factor = min(1, LEAST_TEXT_SIZE / smallest)
    if natural * least_factor <= room:
        return scaled(figure, room / natural)
    cuts = _cuts(figure, room / least_factor - 2 * _NUMBER_ROOM)
    if cuts is None:
        raise CatgutError(
            f"the figure cannot be folded to {width:g} points with text of {LEAST_TEXT_SIZE:g}: "
            "one of its boxes or lines of text is wider"
        )
    return scaled(stacked(_rows(figure, cuts), gap=16), least_factor)


def _cuts(figure: Canvas, room: float) -> list[float] | None:
    """The left edge, the places at which rows end, and the right edge."""
    solids = [label.bounds for label in figure.labels]
    for shape in figure.shapes:
        if shape.kind in ("box", "frame", "dot"):
            solids.append(Bounds.of(shape.curve))
    solids.sort(key=lambda bounds: bounds.left)
    whole = bounds_of(figure)
    gaps, reach = [], whole.left
    for bounds in solids:
        if bounds.left - reach > 1:
            gaps.append((reach + bounds.left) / 2)
        reach = max(reach, bounds.right)

    cuts = [whole.left]
    while whole.right - cuts[-1] > room:
        within = [x for x in gaps if cuts[-1] < x <= cuts[-1] + room]
        if not within:
            return None
        cuts.append(within[-1])
    return [*cuts, whole.right]


def _rows(figure: Canvas, cuts: list[float]) -> list[Canvas]:
    edges = list(itertools.pairwise([cuts[0] - 1, *cuts[1:-1], cuts[-1] + 1]))
    rows = [_strip(figure, left, right) for left, right in edges]
    numbers = itertools.count(1)
    for cut, row, next_row in zip(cuts[1:], rows, rows[1:]):
        wires = [shape for shape in row.shapes if shape.kind in ("wire", "link")]
        ends = [end for wire in wires for end in (wire.curve[0], wire.curve[-1])]
        for height in sorted({end.imag for end in ends if abs(end.real - cut) < 1e-6}):
            number, at = str(next(numbers)), complex(cut, height + 2.5)
            row.label(number, at + 2, _NUMBER_SIZE, align="left", colour=GREY)
            next_row.label(number, at - 2, _NUMBER_SIZE, align="right", colour=GREY)
    return rows


def _strip(figure: Canvas, left: float, right: float) -> Canvas:
    """All of a figure that lies between two upright lines."""
    strip = Canvas()
    strip.labels = [label for label in figure.labels if left <= label.at.real < right]
    for shape in figure.shapes:
        bounds = Bounds.of(flatten(shape.curve))
        if left <= bounds.left and bounds.right <= right:
            strip.add(shape)
        elif bounds.left < right and left < bounds.right:
            for part in _clipped(shape, left, right):
                strip.add(replace(shape, curve=part))
    return strip


def _clipped(shape: Shape, left: float, right: float) -> Iterator[Curve]:
    """The parts of a shape between two upright lines. A filled one stays closed."""

    def clamped(point: complex) -> complex:
        return complex(min(max(point.real, left), right), point.imag)

    if shape.fill:
        yield tuple(map(clamped, shape.curve))
        return
    steps: list[Curve] = []
    for start, end in itertools.pairwise(flatten(shape.curve)):
        if max(start.real, end.real) <= left or min(start.real, end.real) >= right:
            if steps:
                yield join(*steps)
            steps = []
            continue
        slope = (end - start) / (end.real - start.real) if end.real != start.real else 0
        first, last = (point + slope * (clamped(point) - point).real for point in (start, end))
        steps.append(line(first, last))
    if steps:
        yield join(*steps)
