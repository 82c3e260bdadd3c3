"""The inside of a word: caps and spiders over its ports, and its own state on top."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from catgut.diagram.to_diagram import to_diagram
from catgut.drawing import words
from catgut.drawing.arcs import Arcs
from catgut.drawing.canvas import GREY, PALE, PAPER, Shape, bounds_of
from catgut.drawing.curves import Bounds, ease, line, rectangle, rounded
from catgut.drawing.layers import Layout
from catgut.drawing.lettering import plain, text_width
from catgut.drawing.words import WORD_SIZE, Piece
from catgut.network.graph import Network, Node

_RULE_SIZE = 8.5


def framed(node: Node, wiring: Piece, height: float) -> Piece:
    """The wiring in a dashed frame, under the word."""
    bounds = Bounds(0, -height - 20, wiring.width, 0)
    wiring.canvas.add(
        Shape(
            "frame",
            rectangle(bounds, 2.5),
            stroke=GREY,
            fill=PALE,
            width=0.6,
            dashed=True,
            name=node.name,
        )
    )
    wiring.canvas.label(node.name, complex(wiring.width / 2, bounds.top + 13.2), WORD_SIZE)
    return words.typed(wiring, node.ports)


def opened(node: Node, inner: Network) -> Piece:
    """The word's state is a triangle, over any rules that are boxes, fed from their sides."""
    inner = replace(
        inner, nodes=tuple(part for part in inner.nodes if part.wires or part.data != 1)
    )
    dropped = [part.wires[0] for part in inner.nodes if part.discard]
    tower = [part for part in inner.nodes if not part.discard]
    rising = _rising(tower)
    if rising is None or len({*inner.boundary, *dropped, *rising}) + len(tower[1:]) != len(
        inner.atoms
    ):
        return _layered(node, inner)
    columns = [(wire, "port") for wire in inner.boundary]
    for wire in dict.fromkeys(
        dropped
    ):  # Beside the wire's last port. One discard does for several.
        place = max(
            (at + 1 for at, (other, _) in enumerate(columns) if other == wire), default=len(columns)
        )
        columns.insert(place, (wire, "discard"))
    columns += [(wire, "loose") for wire in rising if all(wire != other for other, _ in columns)]
    types = iter(node.ports)
    ports = [next(types) if kind == "port" else ("", 0) for _, kind in columns]
    half = max((text_width(plain(box.name), _RULE_SIZE) / 2 + 5 for box in tower[1:]), default=0)
    width, xs = words.spread(
        ports, text_width(plain(node.name), WORD_SIZE) + 14, max(19, half + 12)
    )
    margin = (
        max(half + 5 - xs[0], 0) if half and rising[0] in (columns[0][0], columns[-1][0]) else 0
    )
    piece = Piece(
        width + 2 * margin, [x + margin for x, (_, kind) in zip(xs, columns) if kind == "port"]
    )
    ends: dict[int, list[complex]] = {}
    for x, (wire, kind) in zip(xs, columns):
        ends.setdefault(wire, []).append(complex(x + margin, 0 if kind == "port" else -9))
        if kind != "port":
            (piece.canvas.ground if kind == "discard" else piece.canvas.dot)(ends[wire][-1])
    arcs = Arcs(piece.canvas, 9 if len(columns) > len(piece.ports) else 4, upwards=True)
    starts = dict(zip(rising, arcs.join_all(ends, rising)))
    piece.height = arcs.skyline.deepest + 2
    if tower:
        if any(abs((starts[wire] - starts[rising[0]]).real) < half + 5 for wire in rising[1:]):
            return _layered(node, inner)
        _tower(piece, tower, starts, half)
    return piece


def _rising(tower: Sequence[Node]) -> list[int] | None:
    """For a state under a chain of rules, the chain's output and then its operands."""
    if not tower:
        return []
    if tower[0].inputs or len(tower[0].wires) != 1:
        return None
    if any(
        box.inputs < 2 or box.wires[1] != above.wires[-1] for above, box in zip(tower, tower[1:])
    ):
        return None
    wires = [
        tower[-1].wires[-1],
        *(wire for box in tower[1:] for wire in (box.wires[0], *box.wires[2:-1])),
    ]
    return wires if len(set(wires)) == len(wires) else None


def _tower(piece: Piece, tower: Sequence[Node], starts: dict[int, complex], half: float) -> None:
    end, y = starts[tower[-1].wires[-1]], -piece.height - 6
    x = end.real
    for box in reversed(tower[1:]):
        operands = sorted(
            (starts[wire] for wire in (box.wires[0], *box.wires[2:-1])),
            key=lambda at: abs(at.real - x),
        )
        piece.canvas.wire(line(end, complex(x, y)))
        piece.canvas.box(Bounds(x - half, y - 16, x + half, y), box.name, PAPER)
        piece.canvas.label(box.name, complex(x, y - 5.5), _RULE_SIZE)
        for start in operands:
            side = [other for other in operands if (other.real > x) == (start.real > x)]
            level = y - 16 * (side.index(start) + 1) / (len(side) + 1)
            entry = complex(x + half * (1 if start.real > x else -1), level)
            piece.canvas.wire(rounded([start, complex(start.real, level), entry], 9))
        end, y = complex(x, y - 16), y - 23
    base = complex(x, y)
    piece.canvas.wire(line(end, base))
    piece.canvas.add(
        Shape("box", line(base - 8, base - 11j, base + 8, base - 8), fill=PAPER, name=tower[0].name)
    )
    piece.height = 12 - y


def _layered(node: Node, inner: Network) -> Piece:
    """Any other wiring, drawn box by box."""
    layout = Layout(to_diagram(inner))
    bounds = bounds_of(layout.canvas)
    width, ports = words.spread(
        node.ports, max(bounds.width, text_width(plain(node.name), WORD_SIZE)) + 14
    )
    piece = Piece(width, ports, bounds.height + 32)
    shift = complex(width / 2 - bounds.centre.real, -30 - bounds.bottom)
    piece.canvas.place(layout.canvas, shift)
    for end, x in zip(layout.outputs, ports):
        piece.canvas.wire((end + shift,), ease(complex((end + shift).real, -30), complex(x)))
    return piece
