"""A network of words as one row of boxes over nested cups and spiders. A word may show its inner wiring."""

from __future__ import annotations

from collections.abc import Callable

from catgut.drawing import wiring, words
from catgut.drawing.arcs import Arcs
from catgut.drawing.lettering import wire_type
from catgut.drawing.picture import GREY, Canvas
from catgut.network.graph import Network, Node

Inside = Callable[[Node], Network | None]
"""A word's inner wiring, if it is to be shown."""


def is_row(network: Network) -> bool:
    """Whether the nodes are all states, every wire starts at one, and none is an output twice."""
    started = {wire for node in network.nodes for wire in node.wires}
    states = all(
        not (n.inputs or n.conjugate or n.flipped) and n.terms is None for n in network.nodes
    )
    distinct = len(set(network.boundary)) == len(network.boundary)
    return (
        bool(network.nodes)
        and states
        and distinct
        and not network.inputs
        and len(started) == len(network.atoms)
    )


def sentence(network: Network, inside: Inside = lambda _: None) -> Canvas:
    """The picture of a network that `is_row`."""
    canvas, insides = Canvas(), [inside(node) for node in network.nodes]
    wirings = [
        wiring.inside(node, inner) if inner else None for node, inner in zip(network.nodes, insides)
    ]
    height = max((piece.height for piece in wirings if piece), default=0)
    pieces = [
        wiring.framed(node, piece, height) if piece else words.word(node.name, node.ports)
        for node, piece in zip(network.nodes, wirings)
    ]
    words.line_up(canvas, pieces)
    ends: dict[int, list[complex]] = {}
    for node, piece in zip(network.nodes, pieces):
        for wire, end in zip(node.wires, piece.ends()):
            ends.setdefault(wire, []).append(end)
    arcs = Arcs(canvas, words.FLOOR)
    starts = arcs.join_all(ends, network.boundary)
    for start, end, port in zip(
        starts, arcs.run_out(starts, arcs.skyline.deepest + 10), network.ports
    ):
        if start.imag:
            canvas.label(wire_type(*port), end + 9j, words.TYPE_SIZE, colour=GREY)
    return canvas
