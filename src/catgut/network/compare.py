"""Equality of networks, which is equality of diagrams up to snakes, swaps and spider fusion."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from typing import Any

from catgut._arrays import to_numpy
from catgut.errors import LimitError
from catgut.network.graph import Builder, Network, Node
from catgut.network.paths import index_name

MAX_TERMS = 1024


def same_network(first: Network, second: Network) -> bool:
    """Whether the two differ only in the names of their wires and the order of their nodes and terms."""
    sides = [(network.inputs, [atom for atom, _ in network.ports]) for network in (first, second)]
    if sides[0] != sides[1]:
        return False
    terms = expand(first)
    classes = classify(terms + expand(second))
    return sorted(classes[: len(terms)]) == sorted(classes[len(terms) :])


def classify(networks: Sequence[Network]) -> list[int]:
    """For each sum-free network, the number of its class. Classes are numbered as they first occur."""
    import networkx

    colours: dict[Hashable, int] = {}
    seen: dict[Hashable, list[tuple[int, Any]]] = {}
    classes: list[int] = []
    for network in networks:
        graph = _graph(network, colours)
        alike = seen.setdefault(
            tuple(sorted(colour for _, colour in graph.nodes(data="colour"))), []
        )
        same = (n for n, other in alike if networkx.vf2pp_is_isomorphic(graph, other, "colour"))
        classes.append(number := next(same, max(classes, default=-1) + 1))
        if all(number != n for n, _ in alike):
            alike.append((number, graph))
    return classes


def expand(network: Network) -> list[Network]:
    """The sum-free terms of a network."""
    sums = [node for node in network.nodes if node.terms is not None]
    options = [[part for term in node.terms or () for part in expand(term)] for node in sums]
    if math.prod(map(len, options)) > MAX_TERMS:
        raise LimitError(
            f"comparing these diagrams would multiply their sums out to more than {MAX_TERMS} terms"
        )
    terms = []
    for choice in itertools.product(*options):
        builder = Builder(network.atoms)
        builder.nodes = [node for node in network.nodes if node.terms is None]
        for node, term in zip(sums, choice):
            builder.inline(term, node.wires)
        terms.append(builder.build(network.boundary, network.ports, network.inputs))
    return terms


def _graph(network: Network, colours: dict[Hashable, int]) -> Any:
    """Wires, nodes and ports as a coloured graph. Refined colours make the search for a match direct."""
    import networkx

    graph = networkx.Graph()
    labels: dict[Hashable, Hashable] = dict(enumerate(network.atoms))
    ends = [("boundary", network.boundary), *((_label(node), node.wires) for node in network.nodes)]
    for number, (label, wires) in enumerate(ends):
        labels[number, None] = label
        for axis, wire in enumerate(wires):
            labels[number, axis] = axis
            graph.add_edges_from([((number, None), (number, axis)), ((number, axis), wire)])
    graph.add_nodes_from(labels)
    colour = {vertex: colours.setdefault(label, len(colours)) for vertex, label in labels.items()}
    count = 0
    while count < (count := len(set(colour.values()))):
        around = {v: (colour[v], *sorted(colour[u] for u in graph[v])) for v in graph}
        colour = {
            vertex: colours.setdefault(("refined", key), len(colours))
            for vertex, key in around.items()
        }
    networkx.set_node_attributes(graph, colour, "colour")
    return graph


def _label(node: Node) -> Hashable:
    data = None if node.data is None else tuple(to_numpy(node.data).ravel().tolist())
    return (
        node.name,
        node.conjugate,
        node.discard,
        node.mixed,
        tuple(atom for atom, _ in node.ports),
        data,
    )


def closed_form(network: Network) -> str:
    """A sum-free network in index notation. Open wires are named after their types."""
    names: dict[int, str] = {}
    deltas = []
    for place, (wire, (atom, _)) in enumerate(zip(network.boundary, network.ports)):
        name = atom if len(network.boundary) == 1 else f"{atom}{place + 1}"
        if names.setdefault(wire, name) != name:
            deltas.append(f"δ[{names[wire]},{name}]")
    free = (name for name in map(index_name, itertools.count()) if name not in names.values())
    summed = {wire: next(free) for wire in range(len(network.atoms)) if wire not in names}
    names |= summed
    factors = [
        f"{n.name}{'*' * n.conjugate}[{','.join(names[wire] for wire in n.wires)}]"
        for n in network.nodes
    ]
    return " ".join([f"Σ_{{{','.join(summed.values())}}}"] * bool(summed) + factors + deltas) or "1"
