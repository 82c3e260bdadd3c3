"""Wires that hang from a row and are joined by nested arcs."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from catgut.drawing.curves import Curve, bend, ease, join, line
from catgut.drawing.picture import Canvas

STEP = 8.0
"""The distance between nested arcs."""


class Skyline:
    """How far from the row things reach, along its length."""

    def __init__(self, floor: float) -> None:
        self.floor = floor
        self.spans: list[tuple[float, float, float]] = []

    def over(self, left: float, right: float) -> float:
        return max(
            [
                self.floor,
                *(depth for start, stop, depth in self.spans if start <= right and left <= stop),
            ]
        )

    def reach(self, left: float, right: float, depth: float) -> None:
        self.spans.append((left, right, depth))

    @property
    def deepest(self) -> float:
        return max([self.floor, *(depth for _, _, depth in self.spans)])


class Arcs:
    """Joins the ends of wires, each arc outside those before it. Arcs hang down, or stand up if ``sign`` is -1.

    The row is at height 0, and no wire bends within ``floor`` of it.
    """

    def __init__(self, canvas: Canvas, floor: float, sign: int = 1) -> None:
        self.canvas, self.skyline, self.sign = canvas, Skyline(floor), sign

    def at(self, x: float, depth: float) -> complex:
        return complex(x, depth * self.sign)

    def join(self, ends: Sequence[complex], onward: float | None = None) -> complex | None:
        """A cup for two ends, and spiders for any other number. Return where a leg at ``onward`` starts."""
        ends = sorted(ends, key=lambda end: end.real)
        left, right = ends[0].real, ends[-1].real
        if len(ends) == 1:
            if onward is not None:
                return ends[0]
            depth = self.skyline.over(left, left) + 4
            self.canvas.wire(line(ends[0], self.at(left, depth)))
            self.canvas.dot(self.at(left, depth))
            self.skyline.reach(left - 3, left + 3, depth + 2)
            return None
        stops = sorted(
            {end.real for end in ends[1:-1]} | ({onward} if onward is not None else set())
        )
        start = max(self.skyline.floor, *(end.imag * self.sign for end in ends))
        depth = max(self.skyline.over(left, right) + STEP + bool(stops), start + 11)
        height = min(depth - max(start, *(self.skyline.over(x, x) for x in (left, right))), 24)
        inner = (stops[0], stops[-1]) if stops else ((left + right) / 2,) * 2
        halves = [self._half(end, x, depth, height) for end, x in zip((ends[0], ends[-1]), inner)]
        if stops:
            legs = [line(end, self.at(end.real, depth)) for end in ends[1:-1]]
            between = [
                line(self.at(a, depth), self.at(b, depth)) for a, b in itertools.pairwise(stops)
            ]
            for curve in (*halves, *between, *legs):
                self.canvas.wire(curve)
            for x in stops:
                self.canvas.dot(self.at(x, depth))
        else:
            self.canvas.wire(halves[0], halves[1][::-1])
        self.skyline.reach(left, right, depth + bool(stops))
        return None if onward is None else self.at(onward, depth)

    def _half(self, end: complex, x: float, depth: float, height: float) -> Curve:
        width = min(abs(x - end.real), 1.5 * height) * (1 if x > end.real else -1)
        corner = self.at(end.real, depth)
        start = self.at(end.real, depth - min(height, 1.4 * abs(width)))
        return join((end,), bend(start, corner, corner + width), (self.at(x, depth),))

    def join_all(
        self, wires: Mapping[int, Sequence[complex]], onward: Sequence[int]
    ) -> list[complex]:
        """Join each wire's ends, narrowest first. Return where the legs of the ``onward`` wires start."""
        spans = {wire: sorted(end.real for end in ends) for wire, ends in wires.items()}
        waiting = {wire: list(xs) for wire, xs in spans.items()}
        starts = {}
        for wire in sorted(
            wires, key=lambda wire: (round(spans[wire][-1] - spans[wire][0], 3), spans[wire][0])
        ):
            del waiting[wire]
            if wire in onward:
                x = _clear_place(spans[wire], [x for xs in waiting.values() for x in xs])
                starts[wire], waiting[~wire] = self.join(wires[wire], x) or 0j, [x]
            else:
                self.join(wires[wire])
        return [starts[wire] for wire in onward]

    def run_out(self, starts: Sequence[complex], depth: float) -> list[complex]:
        """Carry wires to a depth, and past it if they must cross to come out in order. Return their ends."""
        places = sorted(start.real for start in starts)
        extra = (
            0 if places == [start.real for start in starts] else 12 + (places[-1] - places[0]) / 4
        )
        for start, x in zip(starts, places):
            turn = self.at(start.real, depth)
            self.canvas.wire(
                line(start, turn), ease(turn, self.at(x, depth + extra)) if extra else (turn,)
            )
        return [self.at(x, depth + extra) for x in places]


def _clear_place(own: Sequence[float], others: Sequence[float]) -> float:
    """A place for a spider's onward leg: under one of its inner legs, or else between the wires that pass it."""
    middle = (own[0] + own[-1]) / 2
    if len(own) != 2:
        return min(own[1:-1] or own, key=lambda x: round(abs(x - middle), 3))
    if all(abs(x - middle) > 9 for x in others):
        return middle
    posts = sorted([*own, *(x for x in others if own[0] < x < own[1])])
    return min(
        ((a + b) / 2 for a, b in itertools.pairwise(posts)), key=lambda x: round(abs(x - middle), 3)
    )
