"""Wires that hang from a row and are joined by nested arcs."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catgut.drawing.canvas import Canvas
from catgut.drawing.curves import Curve, bend, ease, join, line

STEP = 8.0
"""The distance between nested arcs."""
_LEAST_DROP = 11
"""An arc goes at least this far past the lowest of its ends."""
_MOST_BEND = 24
"""The curved part of an arc is no higher than this."""
_CLEARANCE = 9
"""The distance that a spider's onward leg keeps from other wires, where it can."""


class _Span(NamedTuple):
    left: float
    right: float
    depth: float


class Skyline:
    """How far from the row things reach, along its length. It is nowhere less than ``floor``."""

    def __init__(self, floor: float) -> None:
        self.floor = floor
        self._spans: list[_Span] = []

    def over(self, left: float, right: float) -> float:
        """The greatest depth between two places."""
        depths = [span.depth for span in self._spans if span.left <= right and left <= span.right]
        return max([self.floor, *depths])

    def reach(self, left: float, right: float, depth: float) -> None:
        """Record that something reaches this depth between two places."""
        self._spans.append(_Span(left, right, depth))

    @property
    def deepest(self) -> float:
        """The greatest depth anywhere."""
        return max([self.floor, *(span.depth for span in self._spans)])


class Arcs:
    """Joins the ends of wires, each arc outside those before it.

    The row is at height 0, and no wire bends within ``floor`` of it. Arcs hang down from the row,
    or stand on it if ``upwards``. Either way, a depth is a distance from the row.
    """

    def __init__(self, canvas: Canvas, floor: float, *, upwards: bool = False) -> None:
        self.canvas = canvas
        self.skyline = Skyline(floor)
        self._direction = -1 if upwards else 1

    def _at(self, x: float, depth: float) -> complex:
        return complex(x, depth * self._direction)

    def join(self, ends: Sequence[complex]) -> None:
        """Join two ends by a cup, and any other number by spiders."""
        if len(ends) > 1:
            self._arc(ends, onward=None)
            return
        x = ends[0].real
        depth = self.skyline.over(x, x) + 4
        self.canvas.wire(line(ends[0], self._at(x, depth)))
        self.canvas.dot(self._at(x, depth))
        self.skyline.reach(x - 3, x + 3, depth + 2)

    def _join_and_go_on(self, ends: Sequence[complex], onward: float) -> complex:
        """Join ends by spiders with one more leg at ``onward``. Return where that leg starts."""
        if len(ends) == 1:
            return ends[0]
        return self._at(onward, self._arc(ends, onward))

    def _arc(self, ends: Sequence[complex], onward: float | None) -> float:
        """Draw an arc between the outer ends, and return its depth.

        Inside a word, where there is little height, the arc has a dot for each other leg.
        """
        first, *inner_ends, last = sorted(ends, key=lambda end: end.real)
        left, right = first.real, last.real
        places = {end.real for end in inner_ends}
        if onward is not None:
            places.add(onward)
        dots = sorted(places)
        if dots and self._direction == 1:
            return self._spider(ends, onward)
        dot_room = 1 if dots else 0

        start = max(self.skyline.floor, *(end.imag * self._direction for end in ends))
        depth = max(self.skyline.over(left, right) + STEP + dot_room, start + _LEAST_DROP)
        straight_until = max(start, self.skyline.over(left, left), self.skyline.over(right, right))
        height = min(depth - straight_until, _MOST_BEND)
        self.skyline.reach(left, right, depth + dot_room)

        if not dots:
            middle = (left + right) / 2
            left_half = self._half(first, middle, depth, height)
            right_half = self._half(last, middle, depth, height)
            self.canvas.wire(left_half, right_half[::-1])
            return depth
        self.canvas.wire(self._half(first, dots[0], depth, height))
        self.canvas.wire(self._half(last, dots[-1], depth, height))
        for x, next_x in itertools.pairwise(dots):
            self.canvas.wire(line(self._at(x, depth), self._at(next_x, depth)))
        for end in inner_ends:
            self.canvas.wire(line(end, self._at(end.real, depth)))
        for x in dots:
            self.canvas.dot(self._at(x, depth))
        return depth

    def _spider(self, ends: Sequence[complex], onward: float | None) -> float:
        """Draw one dot under the row, into which all the legs curve. Return its depth."""
        first, *inner_ends, last = sorted(ends, key=lambda end: end.real)
        left, right = first.real, last.real
        x = inner_ends[len(inner_ends) // 2].real if onward is None else onward
        top = max(self.skyline.over(left, right) + STEP / 2, *(end.imag for end in ends))
        dot = complex(x, top + min(_LEAST_DROP + (right - left) / 14, 2 * _MOST_BEND))
        for end in (first, last):
            self.canvas.wire((end,), bend(complex(end.real, top), complex(end.real, dot.imag), dot))
        for end in inner_ends:
            start, corner = complex(end.real, top), complex(end.real, dot.imag)
            self.canvas.wire((end,), (start, (start + corner) / 2, (start + 2 * dot) / 3, dot))
        self.canvas.dot(dot)
        self.skyline.reach(left, right, dot.imag + 1)
        return dot.imag

    def _half(self, end: complex, x: float, depth: float, height: float) -> Curve:
        """A wire that leaves an end, bends over at most ``height``, and runs level to ``x``."""
        width = min(abs(x - end.real), 1.5 * height)
        corner = self._at(end.real, depth)
        bend_start = self._at(end.real, depth - min(height, 1.4 * width))
        bend_end = corner + width if x > end.real else corner - width
        return join((end,), bend(bend_start, corner, bend_end), (self._at(x, depth),))

    def join_all(
        self, wires: Mapping[int, Sequence[complex]], onward: Sequence[int]
    ) -> list[complex]:
        """Join the ends of each wire, the narrowest first.

        Args:
            wires: The ends of each wire.
            onward: The wires that have one more leg, which leaves the row behind.

        Returns:
            Where that leg starts, for each of the ``onward`` wires.
        """
        places = {wire: sorted(end.real for end in ends) for wire, ends in wires.items()}

        def width_and_place(wire: int) -> tuple[float, float]:
            return round(places[wire][-1] - places[wire][0], 3), places[wire][0]

        order = sorted(wires, key=width_and_place)
        starts = {}
        onward_places: list[float] = []
        for index, wire in enumerate(order):
            if wire not in onward:
                self.join(wires[wire])
                continue
            still_hanging = [x for later in order[index + 1 :] for x in places[later]]
            x = _clear_place(places[wire], still_hanging + onward_places)
            starts[wire] = self._join_and_go_on(wires[wire], x)
            onward_places.append(x)
        return [starts[wire] for wire in onward]

    def run_out(self, starts: Sequence[complex], depth: float) -> list[complex]:
        """Carry wires to a depth, and past it if they must cross to come out in order.

        Returns:
            Their ends, from left to right.
        """
        places = sorted(start.real for start in starts)
        must_cross = places != [start.real for start in starts]
        crossing_room = 12 + (places[-1] - places[0]) / 4 if must_cross else 0
        ends = [self._at(x, depth + crossing_room) for x in places]
        for start, end in zip(starts, ends):
            turn = self._at(start.real, depth)
            if must_cross:
                self.canvas.wire(line(start, turn), ease(turn, end))
            else:
                self.canvas.wire(line(start, turn))
        return ends


def _clear_place(own: Sequence[float], others: Sequence[float]) -> float:
    """A place for a spider's onward leg, as near the middle of its own legs as can be.

    It is under one of the inner legs, or else between the other wires that pass the spider.
    """
    middle = (own[0] + own[-1]) / 2
    if len(own) != 2:
        candidates = own[1:-1] or own
    elif all(abs(x - middle) > _CLEARANCE for x in others):
        candidates = [middle]
    else:
        obstacles = sorted([*own, *(x for x in others if own[0] < x < own[1])])
        candidates = [(left + right) / 2 for left, right in itertools.pairwise(obstacles)]
    return min(candidates, key=lambda x: round(abs(x - middle), 3))
