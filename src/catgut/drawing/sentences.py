"""A network of words as one row of boxes over nested cups and spiders."""

from __future__ import annotations

from collections.abc import Callable

from catgut.drawing import wiring, words
from catgut.drawing.arcs import Arcs
from catgut.drawing.canvas import GREY, Canvas
from catgut.drawing.lettering import wire_type
from catgut.network.graph import Network, Node

InnerWiring = Callable[[Node], Network | None]
"""Gives a word's inner wiring, or None to draw the word as a closed box."""


def is_row(network: Network) -> bool:
    """Whether the nodes are all states, every wire starts at one, and none is an output twice."""
    if not network.nodes or network.inputs:
        return False
    wires_from_nodes = {wire for node in network.nodes for wire in node.wires}
    return (
        all(_is_plain_state(node) for node in network.nodes)
        and len(wires_from_nodes) == len(network.atoms)
        and len(set(network.boundary)) == len(network.boundary)
    )


def _is_plain_state(node: Node) -> bool:
    return not (node.inputs or node.conjugate or node.flipped) and node.terms is None


def sentence(network: Network, inner_wiring: InnerWiring = lambda node: None) -> Canvas:
    """The figure of a network that `is_row`."""
    canvas = Canvas()
    pieces = _word_pieces(network, inner_wiring)
    words.line_up(canvas, pieces)

    ends_of_wire: dict[int, list[complex]] = {}
    for node, piece in zip(network.nodes, pieces):
        for wire, end in zip(node.wires, piece.ends()):
            ends_of_wire.setdefault(wire, []).append(end)
    arcs = Arcs(canvas, words.FLOOR)
    starts = arcs.join_all(ends_of_wire, network.boundary)
    ends = arcs.run_out(starts, arcs.skyline.deepest + 10)
    for start, end, port in zip(starts, ends, network.ports):
        # An output that hangs straight from a word has its type beside it already.
        if start.imag != 0:
            canvas.label(wire_type(*port), end + 9j, words.TYPE_SIZE, colour=GREY, is_type=True)
    return canvas


def _word_pieces(network: Network, inner_wiring: InnerWiring) -> list[words.Piece]:
    """A piece for each word. Those that show their wiring have frames of one height."""
    wirings = {}
    for index, node in enumerate(network.nodes):
        inner = inner_wiring(node)
        if inner is not None:
            wirings[index] = wiring.opened(node, inner)
    height = max((piece.height for piece in wirings.values()), default=0)

    pieces = []
    for index, node in enumerate(network.nodes):
        if index in wirings:
            pieces.append(wiring.framed(node, wirings[index], height))
        else:
            pieces.append(words.word(node.name, node.ports))
    return pieces
