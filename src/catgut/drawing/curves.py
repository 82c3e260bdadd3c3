"""Curves of cubic Bézier segments. A point is a complex number, in printer's points, and y grows downwards."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Curve = tuple[complex, ...]
"""A start, and then two control points and an end for each segment."""

_ROUND = 0.5523  # Controls this far along the tangents make a quarter of an ellipse.
_STEPS = 12


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def of(points: Sequence[complex]) -> Bounds:
        xs, ys = (
            [point.real for point in points] or [0.0],
            [point.imag for point in points] or [0.0],
        )
        return Bounds(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def padded(self, margin: float) -> Bounds:
        return Bounds(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def meets(self, other: Bounds) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


def line(*points: complex) -> Curve:
    """Straight segments, each with its controls on its ends."""
    return (points[0], *(point for a, b in itertools.pairwise(points) for point in (a, b, b)))


def join(*curves: Curve) -> Curve:
    """One curve after another, with a straight segment over any gap."""
    whole = list(curves[0])
    for curve in curves[1:]:
        if abs(curve[0] - whole[-1]) > 1e-9:
            whole += whole[-1], curve[0], curve[0]
        whole += curve[1:]
    return tuple(whole)


def bend(start: complex, corner: complex, end: complex) -> Curve:
    """The quarter of an ellipse that rounds a corner."""
    return start, start + (corner - start) * _ROUND, end + (corner - end) * _ROUND, end


def rounded(points: Sequence[complex], radius: float) -> Curve:
    """A line with its corners rounded."""
    parts: list[Curve] = [(points[0],)]
    for index, (a, corner, b) in enumerate(zip(points, points[1:], points[2:])):
        r = min(
            radius,
            abs(a - corner) / (1 + (index > 0)),
            abs(b - corner) / (1 + (index < len(points) - 3)),
        )
        parts.append(
            bend(
                *(corner + r * (end - corner) / (abs(end - corner) or 1) for end in (a, corner, b))
            )
        )
    return join(*parts, (points[-1],))


def ease(start: complex, end: complex, direction: complex = 1j) -> Curve:
    """An S that leaves and arrives along an axis: ``1j`` is the vertical one, and ``1`` the horizontal."""
    half = direction * ((end - start) / direction).real / 2
    return start, start + half, end - half, end


def rectangle(bounds: Bounds, radius: float = 0) -> Curve:
    left, top, right, bottom = bounds
    corners = [
        complex(right, top),
        complex(right, bottom),
        complex(left, bottom),
        complex(left, top),
    ]
    start = complex((left + right) / 2, top)
    return rounded([start, *corners, start], radius) if radius else line(*corners, corners[0])


def circle(centre: complex, radius: float) -> Curve:
    return join(
        *(bend(*(centre + radius * turn * z for z in (1, 1 + 1j, 1j))) for turn in (1, 1j, -1, -1j))
    )


def segments(curve: Curve) -> Iterator[Curve]:
    return (curve[at : at + 4] for at in range(0, len(curve) - 1, 3))


def is_straight(segment: Curve) -> bool:
    return segment[0] == segment[1] and segment[2] == segment[3]


def _split(segment: Curve, t: float) -> tuple[Curve, Curve]:
    a, b, c, d = segment
    if is_straight(segment):
        return line(a, a + (d - a) * t), line(a + (d - a) * t, d)
    ab, bc, cd = a + (b - a) * t, b + (c - b) * t, c + (d - c) * t
    abc, bcd = ab + (bc - ab) * t, bc + (cd - bc) * t
    point = abc + (bcd - abc) * t
    return (a, ab, abc, point), (point, bcd, cd, d)


def _samples(curve: Curve) -> list[tuple[float, complex]]:
    """Points along a curve, each with its time: the number of its segment, plus the fraction of that."""
    found = [(0.0, curve[0])]
    for number, segment in enumerate(segments(curve)):
        steps = 1 if is_straight(segment) else _STEPS
        found += [
            (number + step / steps, _split(segment, step / steps)[1][0])
            for step in range(1, steps + 1)
        ]
    return found


def flatten(curve: Curve) -> list[complex]:
    """The corners of a polygon that follows the curve."""
    return [point for _, point in _samples(curve)]


def _between(curve: Curve, start: float, stop: float) -> Curve:
    parts = []
    for number, segment in enumerate(segments(curve)):
        low, high = max(start - number, 0), min(stop - number, 1)
        if high > low:
            parts.append(_split(_split(segment, high)[0], low / high)[1])
    return join(*parts)


def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def pass_under(curves: Sequence[Curve], gap: float = 2.6) -> list[list[Curve]]:
    """Each curve in pieces, broken wherever an earlier curve crosses it. Curves may share their ends.

    >>> over, under = pass_under([line(-9, 9), line(-9j, 9j)])
    >>> len(over), len(under)
    (1, 2)
    """
    lines = [_Polyline(curve) for curve in curves]
    pieces = []
    for index, (curve, own) in enumerate(zip(curves, lines)):
        crossings = (crossing for other in lines[:index] for crossing in own.crossings(other))
        gaps = sorted(
            (at - gap / max(sine, 0.5), at + gap / max(sine, 0.5)) for at, sine in crossings
        )
        kept, start = [], 0.0
        for low, high in [*gaps, (own.lengths[-1], 0.0)] if gaps else []:
            if low > start + 0.1:
                kept.append(_between(curve, own.time(start), own.time(low)))
            start = max(start, high)
        pieces.append(kept if gaps else [curve])
    return pieces


class _Polyline:
    def __init__(self, curve: Curve) -> None:
        self.times, self.points = zip(*_samples(curve))
        self.steps = [
            (a, b, Bounds.of((a, b)).padded(1e-6)) for a, b in itertools.pairwise(self.points)
        ]
        self.lengths = [0.0, *itertools.accumulate(abs(b - a) for a, b, _ in self.steps)]
        self.bounds = Bounds.of(self.points).padded(1e-6)

    def crossings(self, other: _Polyline) -> Iterator[tuple[float, float]]:
        """How far along this line each crossing lies, and the sine of its angle."""
        if not self.bounds.meets(other.bounds):
            return
        ends = (self.points[0], self.points[-1]), (other.points[0], other.points[-1])
        shared = [a for a, b in itertools.product(*ends) if abs(a - b) < 0.01]
        near = [step for step in other.steps if step[2].meets(self.bounds)]
        for length, (a, b, bounds) in zip(self.lengths, self.steps):
            for c, d, theirs in near if bounds.meets(other.bounds) else ():
                if not bounds.meets(theirs) or abs(area := _cross(b - a, d - c)) < 1e-9:
                    continue
                t, u = _cross(c - a, d - c) / area, _cross(c - a, b - a) / area
                is_on_both = min(t, u) >= -1e-6 and max(t, u) <= 1 + 1e-6
                if is_on_both and all(abs(a + (b - a) * t - end) > 3 for end in shared):
                    yield length + t * abs(b - a), abs(area) / abs(b - a) / abs(d - c)

    def time(self, distance: float) -> float:
        for (early, late), (near, far) in zip(
            itertools.pairwise(self.times), itertools.pairwise(self.lengths)
        ):
            if near <= distance < far:
                return float(early + (late - early) * (distance - near) / (far - near))
        return float(self.times[-1])


def number(value: float) -> str:
    """A coordinate to two places. The nudge keeps rounding error from deciding a tie.

    >>> number(1.005), number(-0.001), number(12.0)
    ('1.01', '0', '12')
    """
    return f"{math.floor(value * 100 + 0.5001) / 100:.2f}".rstrip("0").rstrip(".")
