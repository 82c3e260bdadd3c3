"""Pictures of matrices: a heat map, and the eigenvalues of B − A that make an entailment score."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np

from catgut._arrays import require_finite, square, to_numpy
from catgut.drawing.curves import Bounds, line, rectangle
from catgut.drawing.lettering import maths, plain
from catgut.drawing.picture import (
    BLUE,
    GREY,
    INK,
    PAPER,
    RED,
    Canvas,
    Shape,
    beside,
    blend,
    stacked,
    written,
)
from catgut.errors import ShapeError

_SIDE, _MOST_CELLS, _SHADES = 180.0, 100, 24
_WIDTH, _HEIGHT = 340.0, 140.0


def _figure(value: float, digits: str = ".3g") -> str:
    return format(value + 0.0, digits).replace("-", "−")


def _shade(level: int) -> str:
    return blend(PAPER, BLUE if level > 0 else RED, abs(level) / _SHADES)


def _patch(canvas: Canvas, bounds: Bounds, colour: str) -> None:
    canvas.add(Shape("region", rectangle(bounds), None, colour))


def heat_map(matrix: Any) -> Canvas:
    """Blue is positive and red negative. A complex matrix has two panels, and a large one shows means of blocks."""
    values = to_numpy(square([matrix], ["the matrix"])[0])
    if values.ndim != 2:
        raise ShapeError(f"a heat map takes one matrix, not an array of shape {values.shape}")
    require_finite(values, "the matrix")
    size, block = len(values), math.ceil(len(values) / _MOST_CELLS)
    starts = np.arange(0, size, block)
    counts = np.diff([*starts, size])
    means = np.add.reduceat(np.add.reduceat(values / block**2, starts, 0, complex), starts, 1)
    means *= block**2 / np.outer(counts, counts)
    parts = (
        {"real part": means.real, "imaginary part": means.imag}
        if means.imag.any()
        else {"": means.real}
    )
    limit = max(float(abs(part).max()) for part in parts.values()) or 1.0
    panels = [_panel(part / limit, [*starts, size], name) for name, part in parts.items()]
    canvas = beside([*panels, _key(limit)], 14)
    return (
        canvas
        if block == 1
        else stacked([canvas, written(f"means of {block} × {block} blocks", 8, GREY)], 5, 0.5)
    )


def _panel(values: Any, edges: list[int], name: str) -> Canvas:
    canvas, size = Canvas(), edges[-1]
    places, levels = (
        [float(edge * _SIDE / size) for edge in edges],
        np.rint(values * _SHADES).astype(int).tolist(),
    )
    for row, shades in enumerate(levels):
        start = 0
        for level, run in itertools.groupby(shades):
            stop = start + len(list(run))
            right, bottom = (
                min(places[at] + 0.4, _SIDE) for at in (stop, row + 1)
            )  # Overlap, so no seam shows.
            _patch(canvas, Bounds(places[start], places[row], right, bottom), _shade(level))
            start = stop
    canvas.add(Shape("mark", rectangle(Bounds(0, 0, _SIDE, _SIDE)), width=0.5))
    for index in range(0, size, max(int(_round_step(size / 6)), 1)):
        at = (index + 0.5) * _SIDE / size
        canvas.rule(complex(at, _SIDE), complex(at, _SIDE + 2.5))
        canvas.label(str(index), complex(at, _SIDE + 11), 8, colour=GREY)
        canvas.rule(at * 1j, at * 1j - 2.5)
        canvas.label(str(index), complex(-5, at + 2.6), 8, 1, GREY)
    canvas.label(name, _SIDE / 2 - 6j, 9)
    return canvas


def _key(limit: float) -> Canvas:
    canvas = Canvas()
    for step in range(2 * _SHADES + 1):
        top = step * _SIDE / (2 * _SHADES + 1)
        _patch(canvas, Bounds(0, top, 8, min(top + 5, _SIDE)), _shade(_SHADES - step))
    canvas.add(Shape("mark", rectangle(Bounds(0, 0, 8, _SIDE)), width=0.5))
    for share in (0, 0.25, 0.5, 0.75, 1):
        canvas.rule(complex(8, share * _SIDE), complex(10.5, share * _SIDE))
        canvas.label(_figure(limit * (1 - 2 * share)), complex(13, share * _SIDE + 2.6), 8, 0, GREY)
    return canvas


def _round_step(least: float) -> float:
    """The first of 1, 2 and 5 times a power of ten that is this large.

    >>> _round_step(8.3), _round_step(0.11)
    (10.0, 0.2)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def spectrum_plot(found: Any) -> Canvas:
    """The eigenvalues of an `Entailment`, largest first, and how each score follows from them."""
    values = np.linalg.eigvalsh(found.b - found.a)[::-1]
    size = max(float(abs(found.a).max()), float(abs(found.b).max()))
    values = values * (abs(values) > max(1e-12 * size, 1e-290))
    unit = float(abs(found.a).max()) or 1.0
    above, below = float(values.clip(min=0).sum()), float(-values.clip(max=0).sum())
    error, norm = (
        unit * float(np.linalg.norm(array / unit)) for array in (values.clip(max=0), found.a)
    )
    p, q = _figure(above), _figure(below)
    sums = f"({p} − {q}) / ({p} + {q}) = " * (above + below > 0)
    ratio = f"1 − {_figure(error)} / {_figure(norm)} = " * (norm > 0)
    scores = [
        f"k_{{BA}} = Σ λ / Σ |λ| = {sums}{_figure(found.k_BA, '.3f')}",
        f"k_{{E}} = 1 − ‖min(λ, 0)‖ / ‖A‖ = {ratio}{_figure(found.k_E, '.3f')}",
    ]
    sides = [
        maths(f"{name}: ") + plain(side.reading.text)
        for name, side in zip("AB", (found.premise, found.conclusion))
    ]
    heading = stacked([written(side, 10.5) for side in sides], 2)
    notes = stacked([written(maths(score), 9.5) for score in scores], 3)
    return stacked([heading, _bars(values.tolist(), found.rule), notes], 9)


def _bars(values: list[float], rule: str) -> Canvas:
    canvas, spread = Canvas(), max(values[0], 0) - min(values[-1], 0)
    step = _round_step(spread / 6 or 1)
    high, low = max(math.ceil(values[0] / step), 1), min(math.floor(values[-1] / step), -1)

    def height(value: float) -> float:
        return (high - value / step) * _HEIGHT / (high - low)

    for tick in range(low, high + 1):
        y = height(tick * step) * 1j
        canvas.add(Shape("region", line(y, y + _WIDTH), blend(GREY, PAPER, 0.85), width=0.4))
        canvas.label(_figure(tick * step), y - 4 + 2.6j, 8, 1, GREY)
    pitch = _WIDTH / len(values)
    for index, value in enumerate(values):
        middle, half = (index + 0.5) * pitch, min(0.4 * pitch, 14)
        bar = Bounds.of([complex(middle - half, height(0)), complex(middle + half, height(value))])
        canvas.add(Shape("mark", rectangle(bar), None, BLUE if value > 0 else RED))
    canvas.rule(height(0) * 1j, height(0) * 1j + _WIDTH, colour=INK)
    canvas.label(maths("λ > 0: B covers A"), -6j, 8.5, 0, BLUE)
    canvas.label(maths("λ < 0: A sticks out of B"), _WIDTH - 6j, 8.5, 1, RED)
    caption = maths(f"the {len(values)} eigenvalues λ of B − A, composed by ") + plain(rule)
    canvas.label(caption, complex(_WIDTH / 2, _HEIGHT + 13), 8.5, colour=GREY)
    return canvas
