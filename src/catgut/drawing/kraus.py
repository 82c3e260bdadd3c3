"""The three diagrams of a rule: ``K``, ``K (n ⊗ v) K*`` with its environment traced out, and that fused.

They read from left to right, so a matrix is a box with a wire on each side, and its trace is a loop.
"""

from __future__ import annotations

import itertools

from catgut.compr.partitions import INPUTS, Block, Partition
from catgut.drawing.curves import (
    Bounds,
    Curve,
    bend,
    circle,
    ease,
    flatten,
    join,
    line,
    rectangle,
    rounded,
)
from catgut.drawing.lettering import Run, italic
from catgut.drawing.picture import BLUE, GREY, PAPER, Canvas, Shape, beside, blend, bounds_of

_PITCH, _HALF = 22.0, 8.0
_TINT = blend(BLUE, PAPER, 0.91)


def _rows(count: int) -> list[float]:
    return [(row - (count - 1) / 2) * _PITCH for row in range(count)]


class Kraus:
    """``K`` between 0 and ``width``, with its inputs on the left, and its output and environment on the right.

    Without a partition it is a box. An ``idle`` environment leg touches nothing.
    """

    def __init__(self, inputs: int, partition: Partition | None = None, idle: bool = False) -> None:
        self.partition, self.wires, self.dots = partition, list[Curve](), list[complex]()
        outputs = 2 if partition is None else 1 + partition.touched + idle
        self.width = 24.0 if partition is None else 6 + 16.0 * max(inputs, outputs, 2)
        self.left = [complex(0, y) for y in _rows(inputs)]
        self.right = [complex(self.width, y) for y in _rows(outputs)]
        self.half = max(self.left[-1].imag, self.right[-1].imag) + 9
        if partition is not None:
            ends, free = dict(zip(INPUTS, self.left)) | {"s": self.right[0]}, iter(self.right[1:])
            ordered = sorted(
                partition, key=lambda block: block.legs[-1] != "s"
            )  # So that fewer wires cross.
            blocks = [
                [ends[leg] for leg in legs] + ([next(free)] if env else []) for legs, env in ordered
            ]
            for block in sorted(
                [*blocks, *([end] for end in free)], key=lambda block: (len(block) > 2, len(block))
            ):
                self._connect(block)

    def _connect(self, ends: list[complex]) -> None:
        sides, y = {end.real for end in ends}, sum(end.imag for end in ends) / len(ends)
        inward = 1 if ends[0].real == 0 else -1
        if len(ends) == 2 and len(sides) == 2:
            self.wires.append(ease(ends[0], ends[1], 1))
            return
        depth = min(
            8 + 0.22 * (max(end.imag for end in ends) - min(end.imag for end in ends)),
            self.width * 0.45,
        )
        wanted = complex(self.width / 2 if len(sides) == 2 else ends[0].real + inward * depth, y)
        if len(ends) == 2:
            self.wires.append(join(_leg(ends[0], wanted, True), _leg(ends[1], wanted, True)[::-1]))
            return
        drawn = [point for wire in self.wires for point in _dense(wire)]

        def legs(centre: complex) -> list[Curve]:
            return [_leg(end, centre, False) for end in ends]

        def fault(centre: complex) -> float:
            """How much nearer than it should be a dot comes to another spider's wire."""
            near = [abs(centre - point) for point in drawn]
            near += [
                abs(dot - point)
                for leg in legs(centre)
                for point in _dense(leg)
                for dot in self.dots
            ]
            return round(max(7 - min(near, default=7), 0), 3)

        shifts = sorted(
            itertools.product(range(-4, 5), repeat=2),
            key=lambda shift: shift[0] ** 2 + shift[1] ** 2,
        )
        places = [wanted + 4 * complex(*shift) for shift in shifts[: 1 if len(ends) == 1 else None]]
        places = [
            at for at in places if 7 < at.real < self.width - 7 and abs(at.imag) < self.half - 4
        ]
        centre = next((at for at in places if not fault(at)), None) or min(places, key=fault)
        self.wires += legs(centre)
        self.dots.append(centre)

    def paint(
        self, canvas: Canvas, x: float, mirrored: bool = False
    ) -> tuple[list[complex], list[complex]]:
        """Draw it from ``x`` to the right, or ``K*`` to the left. Return the ends of the inputs and of the rest."""

        def move(point: complex) -> complex:
            return complex(x - point.real if mirrored else x + point.real, point.imag)

        bounds = Bounds.of([move(-1j * self.half), move(self.width + 1j * self.half)])
        if self.partition is None:
            canvas.box(bounds, "K*" if mirrored else "K", _TINT)
            canvas.label(italic("K") + (Run("*"),) * mirrored, bounds.centre + 3.3j)
        else:
            canvas.add(Shape("region", rectangle(bounds, 4), None, _TINT))
        for wire in self.wires:
            canvas.wire(tuple(map(move, wire)))
        for dot in self.dots:
            canvas.dot(move(dot))
        return list(map(move, self.left)), list(map(move, self.right))


def _leg(end: complex, centre: complex, square: bool) -> Curve:
    """It leaves its end level, and meets the centre upright if it is ``square``, or else at a slant."""
    corner = complex(centre.real, end.imag)
    if abs(corner - centre) < 1e-9:
        return line(end, centre)
    return (
        bend(end, corner, centre)
        if square
        else (end, (end + corner) / 2, (end + corner + centre) / 3, centre)
    )


def _dense(curve: Curve) -> list[complex]:
    points = flatten(curve)
    steps = [(a, b, int(abs(b - a) / 1.5) + 1) for a, b in itertools.pairwise(points)]
    return [a + (b - a) * step / count for a, b, count in steps for step in range(count + 1)]


def _matrix(canvas: Canvas, leg: str, centre: complex) -> tuple[complex, complex]:
    canvas.box(Bounds.of([centre]).padded(_HALF), leg, PAPER, 1.5)
    canvas.label(italic(leg), centre + 2.5j)
    return centre - _HALF, centre + _HALF


def operator(kraus: Kraus) -> Canvas:
    """``K``, with the names of its legs."""
    canvas = Canvas()
    inputs, outputs = kraus.paint(canvas, 0)
    for names, ends, side in ((INPUTS, inputs, -1), ("s" + "e" * len(outputs), outputs, 1)):
        for name, end in zip(names, ends):
            canvas.wire(line(end, end + 4 * side))
            canvas.label(italic(name), end + 6.5 * side + 2j, 8, (1 - side) // 2, GREY)
    return canvas


def sandwich(kraus: Kraus) -> Canvas:
    """The inputs between ``K*`` and ``K``. Each environment leg loops underneath to its mirror image."""
    canvas = Canvas()
    for side in (-1, 1):
        inputs, outputs = kraus.paint(canvas, side * (_HALF + 5), side < 0)
        for end in inputs:
            canvas.wire(line(complex(side * _HALF, end.imag), end))
        canvas.wire(line(outputs[0], outputs[0] + side * (7 + 5 * len(outputs))))
    for leg, end in zip(INPUTS, inputs):
        _matrix(canvas, leg, 1j * end.imag)
    for ring, end in enumerate(outputs[:0:-1]):
        corners = [
            end,
            end + 7 + 5 * ring,
            complex(end.real + 7 + 5 * ring, kraus.half + 5 + 5 * ring),
        ]
        canvas.wire(
            rounded([*corners, *(-corner.conjugate() for corner in corners[::-1])], 7 + 4 * ring)
        )
    return canvas


def fused(partition: Partition, loops: int = 0) -> Canvas:
    """A loop for each factor of m, a closed piece for each scalar, and then the piece with the open wires."""
    loop = Canvas()
    loop.wire(circle(0, 7))
    blocks = sorted(partition, key=lambda block: block.legs[-1] == "s")
    return beside(
        [loop] * loops + [_centred(_one_spider(b) if b.env else _two_spiders(b)) for b in blocks], 9
    )


def _centred(canvas: Canvas) -> Canvas:
    moved = Canvas()
    moved.place(canvas, -1j * bounds_of(canvas).centre.imag)
    return moved


def _two_spiders(block: Block) -> Canvas:
    """A block that does not touch the environment joins the left wires, and apart from them the right ones."""
    canvas, legs, is_open = Canvas(), block.legs.removesuffix("s"), block.legs[-1] == "s"
    ends = [_matrix(canvas, leg, 1j * y) for leg, y in zip(legs, _rows(len(legs)))]
    for index, side in enumerate((-1, 1)):
        centre = complex(side * (_HALF + 4 + 4 * len(legs) if legs else 6))
        for end in ends:
            canvas.wire(_leg(end[index], centre, len(legs) == 2))
        if is_open:
            canvas.wire(line(centre, centre + side * (4 if len(legs) == 1 else 11)))
        if len(block.legs) != 2:
            canvas.dot(centre)
    return canvas


def _one_spider(block: Block) -> Canvas:
    """A block that touches the environment joins all its wires. Each matrix is a petal on the spider."""
    canvas, legs, is_open = Canvas(), block.legs.removesuffix("s"), block.legs[-1] == "s"
    for index, leg in enumerate(legs):
        ring, up = index // 2, 1 if index % 2 else -1
        left, right = _matrix(canvas, leg, (17 + 20 * ring + (len(block.legs) > 1)) * up * 1j)
        for end in (left, right):
            side = 1 if end is right else -1
            if len(block.legs) == 1:
                turn = end + 8.5 * side - 8.5j * up
                canvas.wire(
                    bend(end, end + 8.5 * side, turn),
                    bend(turn, complex(turn.real), complex(end.real)),
                    (0j,),
                )
            else:
                turn = complex(side * (16 + 7 * ring), end.imag - up * (6 + 6 * ring))
                inward = (
                    turn,
                    complex(turn.real, up * (5 - ring)),
                    complex(turn.real / 2.4, up * (3.5 - ring)),
                    0j,
                )
                canvas.wire(bend(end, complex(turn.real, end.imag), turn), inward)
    for side in (-1, 1) if is_open else ():
        canvas.wire(line(0j, complex(side * (14 + 7 * ((len(legs) + 1) // 2)))))
    if len(block.legs) > 1:
        canvas.dot(0j)
    return canvas
