"""The pieces of a row: a word in its box, with a typed wire for each port."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from catgut.drawing.curves import Bounds
from catgut.drawing.lettering import Text, plain, text_width, wire_type
from catgut.drawing.picture import GREY, Canvas
from catgut.network.graph import Port

TYPE_SIZE = 8.0
FLOOR = 13.0
"""The length of wire under a word that its type stands beside."""
GAP = 9.0
"""The space between words."""
WORD_SIZE, _FORMULA_SIZE = 10.5, 7.5


@dataclass(eq=False)
class Piece:
    """Something in a row, between 0 and ``width`` and above height 0. Wires hang from ``ports``."""

    width: float
    ports: list[float] = field(default_factory=list)
    height: float = 0.0
    canvas: Canvas = field(default_factory=Canvas)
    x: float = 0.0

    def ends(self) -> list[complex]:
        return [complex(self.x + port) for port in self.ports]


def type_room(text: Text) -> float:
    """The width that a wire needs on its right for this type."""
    return text_width(text, TYPE_SIZE) + 5.5


def label_wire(canvas: Canvas, text: Text, top: complex) -> None:
    canvas.label(text, top + 2.2 + 9.8j, TYPE_SIZE, 0, GREY)


def spread(ports: Sequence[Port], least: float, pitch: float = 17) -> tuple[float, list[float]]:
    """The width of a box, ``least`` or more, and evenly spaced places for its ports that leave room for their types."""
    rooms = [type_room(wire_type(*port)) for port in ports]
    pitch = max([pitch, *rooms[:-1]])
    width = max(
        least, pitch * (len(ports) - 1) + 2 * max([10.0, *(room - 7 for room in rooms[-1:])])
    )
    pitch = max(pitch, min(width / max(len(ports), 1), 34))
    return width, [
        width / 2 + pitch * (index - (len(ports) - 1) / 2) for index in range(len(ports))
    ]


def word(name: str, ports: Sequence[Port], formula: Text = (), pitch: float = 17) -> Piece:
    """A box that fits its word, and the word's ``formula`` under that."""
    least = max(text_width(plain(name), WORD_SIZE), text_width(formula, _FORMULA_SIZE)) + 12
    piece = Piece(*spread(ports, least, pitch), height=29 if formula else 20)
    piece.canvas.box(Bounds(0, -piece.height, piece.width, 0), name)
    piece.canvas.label(name, complex(piece.width / 2, 13.2 - piece.height), WORD_SIZE)
    piece.canvas.label(formula, complex(piece.width / 2, -5), _FORMULA_SIZE, colour=GREY)
    return typed(piece, ports)


def typed(piece: Piece, ports: Sequence[Port]) -> Piece:
    for x, port in zip(piece.ports, ports):
        label_wire(piece.canvas, wire_type(*port), x)
    return piece


def line_up(canvas: Canvas, pieces: Sequence[Piece], gaps: Sequence[float] = ()) -> None:
    """Put pieces in a row, with `GAP` or the given gaps after them."""
    x = 0.0
    for piece, gap in zip(pieces, itertools.chain(gaps, itertools.repeat(GAP))):
        piece.x = x
        canvas.place(piece.canvas, x)
        x += piece.width + gap
