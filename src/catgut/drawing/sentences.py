"""A network of words as one row of boxes over nested cups and spiders. A word may show its inner wiring."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from catgut.diagram.to_diagram import to_diagram
from catgut.drawing import words
from catgut.drawing.arcs import Arcs
from catgut.drawing.curves import Bounds, ease, line, rectangle
from catgut.drawing.layers import Layout
from catgut.drawing.lettering import plain, text_width, wire_type
from catgut.drawing.picture import GREY, PALE, PAPER, Canvas, Shape, bounds_of
from catgut.drawing.words import Piece
from catgut.network.graph import Network, Node

Inside = Callable[[Node], Network | None]
"""A word's inner wiring, if it is to be shown."""


def is_row(network: Network) -> bool:
    """Whether the nodes are all states, every wire starts at one, and none is an output twice."""
    started = {wire for node in network.nodes for wire in node.wires}
    states = all(not (n.inputs or n.conjugate or n.flipped) and n.terms is None for n in network.nodes)
    distinct = len(set(network.boundary)) == len(network.boundary)
    return bool(network.nodes) and states and distinct and not network.inputs and len(started) == len(network.atoms)


def sentence(network: Network, inside: Inside = lambda _: None) -> Canvas:
    """The picture of a network that `is_row`."""
    canvas, insides = Canvas(), [inside(node) for node in network.nodes]
    wirings = [inner and _wiring(node, inner) for node, inner in zip(network.nodes, insides)]
    height = max((wiring.height for wiring in wirings if wiring), default=0)
    pieces = [
        _framed(node, wiring, height) if wiring else words.word(node.name, node.ports)
        for node, wiring in zip(network.nodes, wirings)
    ]
    words.line_up(canvas, pieces)
    ends: dict[int, list[complex]] = {}
    for node, piece in zip(network.nodes, pieces):
        for wire, end in zip(node.wires, piece.ends()):
            ends.setdefault(wire, []).append(end)
    arcs = Arcs(canvas, words.FLOOR)
    starts = arcs.join_all(ends, network.boundary)
    for start, end, port in zip(starts, arcs.run_out(starts, arcs.skyline.deepest + 10), network.ports):
        if start.imag:
            canvas.label(wire_type(*port), end + 9j, words.TYPE_SIZE, colour=GREY)
    return canvas


def _framed(node: Node, wiring: Piece, height: float) -> Piece:
    """The wiring in a dashed frame, under the word."""
    bounds = Bounds(0, -height - 20, wiring.width, 0)
    wiring.canvas.add(Shape("frame", rectangle(bounds, 2.5), GREY, PALE, 0.6, dashed=True, name=node.name))
    wiring.canvas.label(node.name, complex(wiring.width / 2, bounds.top + 13.2), 10.5)
    return words.typed(wiring, node.ports)


def _wiring(node: Node, inner: Network) -> Piece:
    """Caps and spiders over a word's ports. Its own state stands above them, and what is discarded hangs beside."""
    inner = replace(inner, nodes=tuple(n for n in inner.nodes if n.wires or n.data != 1))
    states = [n for n in inner.nodes if not n.discard]
    dropped = [n.wires[0] for n in inner.nodes if n.discard]
    owners = [n.wires[0] for n in states if len(n.wires) == 1 and n.terms is None]
    used = {*inner.boundary, *dropped, *owners}
    if len(owners) != len(states) or len(owners) > 1 or len(used) < len(inner.atoms):
        return _layered(node, inner)
    columns: list[tuple[int, str]] = [(wire, "port") for wire in inner.boundary]
    for wire in dict.fromkeys(dropped):  # Beside the wire's last port. One discard does for several.
        place = max((at + 1 for at, (other, _) in enumerate(columns) if other == wire), default=len(columns))
        columns.insert(place, (wire, "discard"))
    columns += [(wire, "loose") for wire in owners if all(wire != other for other, _ in columns)]
    types = iter(node.ports)
    least = text_width(plain(node.name), 10.5) + 14
    width, xs = words.spread([next(types) if kind == "port" else ("", 0) for _, kind in columns], least, 19)
    piece = Piece(width, [x for x, (_, kind) in zip(xs, columns) if kind == "port"])
    ends: dict[int, list[complex]] = {}
    for x, (wire, kind) in zip(xs, columns):
        ends.setdefault(wire, []).append(complex(x, 0 if kind == "port" else -9))
        if kind != "port":
            (piece.canvas.ground if kind == "discard" else piece.canvas.dot)(ends[wire][-1])
    arcs = Arcs(piece.canvas, 9 if len(columns) > len(piece.ports) else 4, -1)
    starts = arcs.join_all(ends, owners)
    piece.height = arcs.skyline.deepest + 2
    for end in arcs.run_out(starts, piece.height + 6):
        triangle = line(end - 8, end - 11j, end + 8, end - 8)
        piece.canvas.add(Shape("box", triangle, fill=PAPER, name=states[0].name))
        piece.height = 12 - end.imag
    return piece


def _layered(node: Node, inner: Network) -> Piece:
    """Wiring with boxes or sums in it, drawn box by box."""
    layout = Layout(to_diagram(inner))
    bounds = bounds_of(layout.canvas)
    width, ports = words.spread(node.ports, max(bounds.width, text_width(plain(node.name), 10.5)) + 14)
    piece = Piece(width, ports, bounds.height + 20)
    shift = complex(width / 2 - bounds.centre.real, -18 - bounds.bottom)
    piece.canvas.place(layout.canvas, shift)
    for end, x in zip(layout.outputs, ports):
        piece.canvas.wire((end + shift,), ease(complex((end + shift).real, -18), complex(x)))
    return piece
