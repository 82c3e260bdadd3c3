"""The networks of the linear copying maps.

Each function takes the wires of an antecedent. Its network goes from those wires to the copy that
stays, and then to the copy that the anaphor gets.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from catgut._arrays import Array, ArrayLike, namespace
from catgut.errors import ShapeError, UnknownWordError
from catgut.grammar.pregroup import Simple, Wires, show
from catgut.network.graph import Builder, Network, Node

if TYPE_CHECKING:
    from catgut.diagram.category import Diagram, Type

ByAtom = Callable[[str], Array]
"""The array for the wires of each atomic type."""


@functools.lru_cache(maxsize=256)
def spiders(ports: Wires) -> Network:
    """A spider on each wire."""
    builder = Builder()
    wires = builder.wires(ports)
    return builder.build(wires * 3, ports * 3, inputs=len(ports))


@functools.lru_cache(maxsize=256)
def k_extension(ports: Wires) -> Network:
    """``v ⊗ k + k ⊗ v`` on the whole type. A wire that nothing lies on is the all-ones ``k``."""
    terms = []
    for stays in (True, False):
        builder = Builder()
        given, ones = builder.wires(ports), builder.wires(ports)
        copies = given + ones if stays else ones + given
        terms.append(builder.build(given + copies, ports * 3, inputs=len(ports)))
    builder = Builder()
    wires = builder.wires(ports * 3)
    builder.add(Node("k-extension", wires, ports * 3, inputs=len(ports), terms=tuple(terms)))
    return builder.build(wires, ports * 3, inputs=len(ports))


def on_each_wire(one_wire: Callable[[Simple], Network], ports: Wires) -> Network:
    """Copy each wire by itself, with a network from one wire to two."""
    builder = Builder()
    given, kept, sent = (builder.wires(ports) for _ in range(3))
    for port, *wires in zip(ports, given, kept, sent):
        builder.inline(one_wire(port), wires)
    return builder.build(given + kept + sent, ports * 3, inputs=len(ports))


def box(name: str, arrays: ByAtom, port: Simple) -> Network:
    """One array of shape (d, d, d)."""
    builder, ports = Builder(), (port,) * 3
    wires = builder.wires(ports)
    builder.add(Node(name, wires, ports, inputs=1, data=arrays(port.name)))
    return builder.build(wires, ports, inputs=1)


def spider_in_basis(bases: ByAtom, port: Simple) -> Network:
    """Change to the basis ``B``, copy by a spider, and change back on both legs.

    An adjoint wire carries the dual space, so it takes the dual basis. Then a copied function is
    the same whichever basis it is written in.
    """
    basis = bases(port.name)
    inverse = namespace(basis).linalg.inv(basis)
    into, back = ("inv(B)", inverse.T), ("B", basis.T)  # An array has its input's axis first.
    if port.z % 2:
        into, back = ("B.T", basis), ("inv(B).T", inverse)
    builder = Builder()
    given, middle, kept, sent = builder.wires((port,) * 4)
    for (name, data), *wires in [(into, given, middle), (back, middle, kept), (back, middle, sent)]:
        builder.add(Node(name, tuple(wires), (port, port), inputs=1, data=data))
    return builder.build([given, kept, sent], (port,) * 3, inputs=1)


def from_diagrams(
    diagram_for: Callable[[Type], Diagram], arrays: Mapping[str, ArrayLike], ports: Wires
) -> Network:
    """The network of the diagram that a user's function gives for the whole type."""
    from catgut.diagram.category import FROBENIUS, type_of

    network = with_data(diagram_for(type_of(FROBENIUS, [(atom, 0) for atom, _ in ports])), arrays)
    found, wanted = [atom for atom, _ in network.ports], [atom for atom, _ in ports]
    if network.inputs != len(ports) or found != wanted * 3:
        raise ShapeError(f"a diagram that copies {show(ports)} must go from that type to two of it")
    return network


def with_data(diagram: Diagram, arrays: Mapping[str, ArrayLike]) -> Network:
    """A user's diagram with its arrays inside it, so that its boxes are no words of a sentence."""
    from catgut.diagram.to_network import to_network

    def filled(node: Node) -> Node:
        data = arrays.get(node.name, node.data)
        if data is None and not node.discard:
            raise UnknownWordError(f"there is no array for {node.name!r} in the copying diagram")
        return node.but(data=data, key=None, entry=None)

    return to_network(diagram).substitute(filled)


def for_atom(network: Network, port: Simple) -> Network:
    """A network that copies one wire, with that wire's type given the name of another."""
    old = network.ports[0][0]

    def atom(name: str) -> str:
        return port.name if name == old else name

    def renamed(part: Network) -> Network:
        nodes = [
            node.but(
                ports=tuple((atom(name), adjoints) for name, adjoints in node.ports),
                terms=None if node.terms is None else tuple(map(renamed, node.terms)),
            )
            for node in part.nodes
        ]
        atoms = tuple(frozenset(map(atom, names)) for names in part.atoms)
        ports = tuple((atom(name), adjoints) for name, adjoints in part.ports)
        return Network(atoms, tuple(nodes), part.boundary, ports, part.inputs)

    return renamed(network)
