"""Where two wires cross, the one that passes under is drawn with a gap."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.drawing.curves import Bounds, Curve, portion, samples

_HALF_GAP = 2.6
"""How far a gap reaches on each side of a square crossing. A slanting one has up to twice that."""
_SHORTEST_PIECE = 0.1
_NEAR_A_SHARED_END = 3
"""Curves that share an end, as the legs of a spider do, do not cross within this distance of it."""
_SLACK = 1e-6
_BAND_HEIGHT = 40


def pass_under(curves: Sequence[Curve]) -> list[list[Curve]]:
    """Each curve in pieces, broken wherever an earlier curve crosses it.

    >>> from catgut.drawing.curves import line
    >>> over, under = pass_under([line(-9, 9), line(-9j, 9j)])
    >>> len(over), len(under)
    (1, 2)
    """
    # Only curves that reach into the same band across the page are compared.
    in_band: dict[int, list[_Polyline]] = {}
    pieces = []
    for polyline in map(_Polyline, curves):
        top, bottom = polyline.bounds.top, polyline.bounds.bottom
        bands = range(math.floor(top / _BAND_HEIGHT), math.floor(bottom / _BAND_HEIGHT) + 1)
        nearby = dict.fromkeys(other for band in bands for other in in_band.get(band, ()))
        for band in bands:
            in_band.setdefault(band, []).append(polyline)
        gaps = []
        for earlier in nearby:
            for crossing in polyline.crossings(earlier):
                reach = _HALF_GAP / max(crossing.sine, 0.5)
                gaps.append((crossing.distance - reach, crossing.distance + reach))
        pieces.append(polyline.without(gaps))
    return pieces


class _Crossing(NamedTuple):
    """How far along a curve another one crosses it, and the sine of the angle between them."""

    distance: float
    sine: float


class _Step(NamedTuple):
    """One straight step of a polyline."""

    start: complex
    end: complex
    bounds: Bounds


class _Polyline:
    """Straight steps that follow a curve, on which lengths and crossings are easy to find."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.times, points = zip(*samples(curve))
        self.ends = (points[0], points[-1])
        self.bounds = Bounds.of(points).padded(_SLACK)
        self.steps = [
            _Step(start, end, Bounds.of((start, end)).padded(_SLACK))
            for start, end in itertools.pairwise(points)
        ]
        lengths = (abs(step.end - step.start) for step in self.steps)
        self.distances = [0.0, *itertools.accumulate(lengths)]

    def crossings(self, other: _Polyline) -> Iterator[_Crossing]:
        """The places where the other polyline crosses this one."""
        if not self.bounds.meets(other.bounds):
            return
        shared_ends = [end for end in self.ends for its in other.ends if abs(end - its) < 0.01]
        nearby_steps = [step for step in other.steps if step.bounds.meets(self.bounds)]
        for distance, step in zip(self.distances, self.steps):
            if not step.bounds.meets(other.bounds):
                continue
            for other_step in nearby_steps:
                fraction = _meeting(step, other_step)
                if fraction is None:
                    continue
                along, across = step.end - step.start, other_step.end - other_step.start
                point = step.start + along * fraction
                if all(abs(point - end) > _NEAR_A_SHARED_END for end in shared_ends):
                    sine = abs(_cross_product(along, across)) / abs(along) / abs(across)
                    yield _Crossing(distance + fraction * abs(along), sine)

    def without(self, gaps: Sequence[tuple[float, float]]) -> list[Curve]:
        """What is left of the curve. Each gap is the distances at which it starts and stops."""
        if not gaps:
            return [self.curve]
        length = self.distances[-1]
        pieces = []
        start = 0.0
        for gap_start, gap_stop in [*sorted(gaps), (length, length)]:
            if gap_start > start + _SHORTEST_PIECE:
                pieces.append(portion(self.curve, self._time_at(start), self._time_at(gap_start)))
            start = max(start, gap_stop)
        return pieces

    def _time_at(self, distance: float) -> float:
        for index, (near, far) in enumerate(itertools.pairwise(self.distances)):
            if near <= distance < far:
                early, late = self.times[index], self.times[index + 1]
                return float(early + (late - early) * (distance - near) / (far - near))
        return float(self.times[-1])


def _meeting(step: _Step, other: _Step) -> float | None:
    """The fraction of ``step`` at which the other meets it, or None if they do not meet."""
    if not step.bounds.meets(other.bounds):
        return None
    along, across = step.end - step.start, other.end - other.start
    area = _cross_product(along, across)
    if abs(area) < 1e-9:  # They are parallel.
        return None
    offset = other.start - step.start
    fractions = _cross_product(offset, across) / area, _cross_product(offset, along) / area
    is_on_both = min(fractions) >= -_SLACK and max(fractions) <= 1 + _SLACK
    return fractions[0] if is_on_both else None


def _cross_product(first: complex, second: complex) -> float:
    return first.real * second.imag - first.imag * second.real
