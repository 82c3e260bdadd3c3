"""A diagram with its cups, caps, swaps and spiders fused away: boxes that share wires."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

Port = tuple[str, int]
"""The type of one end of a wire: an atom and its number of right adjoints."""

DISCARD = "discard"


@dataclass(frozen=True, eq=False)
class Node:
    """A box. Axis ``i`` of its array has the type ``ports[i]`` and lies on ``wires[i]``; inputs come first.

    The array is ``data``, or else is found under ``key``. A node with ``terms`` is their sum and has no array.
    """

    name: str
    wires: tuple[int, ...]
    ports: tuple[Port, ...]
    inputs: int = 0
    key: Hashable = None
    data: Any = None
    conjugate: bool = False
    flipped: bool = False  # It was drawn upside down, as a dagger.
    mixed: bool = (
        False  # It lives in CPM already: doubling gives it bra axes, not a conjugate twin.
    )
    discard: bool = False
    terms: tuple[Network, ...] | None = None
    entry: Any = None  # A word's lexical entry.


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes on wires ``0, 1, …``. A wire has any number of ends, so it may be a cup, a spider or a loop.

    ``atoms[w]`` are the atomic types that meet on wire ``w``, which must have one dimension.
    ``ports`` are the types of ``boundary``, whose first ``inputs`` wires are the domain.
    """

    atoms: tuple[frozenset[str], ...]
    nodes: tuple[Node, ...]
    boundary: tuple[int, ...]
    ports: tuple[Port, ...]
    inputs: int = 0

    def parts(self) -> Iterator[Network]:
        """This network and those inside its sums."""
        yield self
        for node in self.nodes:
            for term in node.terms or ():
                yield from term.parts()

    def boxes(self) -> Iterator[Node]:
        """The nodes that are not sums, at any depth."""
        return (node for part in self.parts() for node in part.nodes if node.terms is None)

    def substitute(self, image: Callable[[Node], Network | Node]) -> Network:
        """Put a network, or another node, in the place of each box: a functor that keeps the wires."""
        builder = Builder(self.atoms)
        for node in self.nodes:
            if node.terms is not None:
                builder.add(
                    replace(node, terms=tuple(term.substitute(image) for term in node.terms))
                )
            elif isinstance(result := image(node), Node):
                builder.add(result)
            else:
                builder.inline(result.conjugated() if node.conjugate else result, node.wires)
        return builder.build(self.boundary, self.ports, self.inputs)

    def conjugated(self) -> Network:
        return self.substitute(lambda node: replace(node, conjugate=not node.conjugate))

    def atom_classes(self) -> dict[str, str]:
        """For each atom, one name for all the atoms that wires force to have its dimension."""
        classes: dict[str, frozenset[str]] = {}
        for atoms in {atoms for part in self.parts() for atoms in part.atoms}:
            merged = atoms.union(*(classes.get(atom, ()) for atom in atoms))
            classes.update(dict.fromkeys(merged, merged))
        return {
            atom: min(names, key=lambda name: (len(name), name)) for atom, names in classes.items()
        }


class Builder:
    """Makes wires, joins them, and puts nodes on them."""

    def __init__(self, atoms: Iterable[frozenset[str]] = ()) -> None:
        self.atoms = list(atoms)
        self.parent = list(range(len(self.atoms)))
        self.nodes: list[Node] = []

    def wire(self, *atoms: str) -> int:
        self.atoms.append(frozenset(atoms))
        self.parent.append(len(self.parent))
        return self.parent[-1]

    def wires(self, ports: Iterable[Port]) -> tuple[int, ...]:
        return tuple(self.wire(atom) for atom, _ in ports)

    def find(self, wire: int) -> int:
        while self.parent[wire] != wire:
            self.parent[wire] = wire = self.parent[self.parent[wire]]
        return wire

    def join(self, wire: int, *others: int) -> int:
        wire = self.find(wire)
        for other in map(self.find, others):
            self.parent[other] = wire
            self.atoms[wire] |= self.atoms[other]
        return wire

    def add(self, node: Node) -> None:
        self.nodes.append(node)

    def inline(self, network: Network, wires: Sequence[int]) -> None:
        """Add a copy of a network, with its boundary on these wires."""
        inner = [self.wire(*atoms) for atoms in network.atoms]
        for outer, wire in zip(wires, network.boundary, strict=True):
            self.join(outer, inner[wire])
        self.nodes += [
            replace(node, wires=tuple(inner[wire] for wire in node.wires)) for node in network.nodes
        ]

    def build(self, boundary: Sequence[int], ports: Sequence[Port], inputs: int = 0) -> Network:
        """The network so far, with its wires numbered as the nodes first meet them."""
        numbers: dict[int, int] = {}

        def number(wires: Iterable[int]) -> tuple[int, ...]:
            return tuple(numbers.setdefault(self.find(wire), len(numbers)) for wire in wires)

        nodes = tuple(replace(node, wires=number(node.wires)) for node in self.nodes)
        outer = number(boundary)
        number(range(len(self.parent)))
        return Network(
            tuple(self.atoms[wire] for wire in numbers), nodes, outer, tuple(ports), inputs
        )


def scalar(value: float) -> Node:
    """A weight in CPM: doubling does not square it."""
    return Node(f"{value:.4g}", (), (), data=value, mixed=True)


def discard(wire: int, atom: str) -> Node:
    return Node(DISCARD, (wire,), ((atom, 0),), inputs=1, discard=True)


def doubled(network: Network) -> Network:
    """The image in CPM. Each wire becomes a ket wire and, on its right, a bra wire.

    A pure box gets a conjugate twin on the bra wires. A mixed box has all its ket axes and then all its bra axes.
    Discarding joins a wire's ket to its bra. A sum is the sum of its doubled terms.
    """
    builder = Builder(atoms for atoms in network.atoms for _ in range(2))

    def pairs(wires: Sequence[int]) -> tuple[int, ...]:
        return tuple(2 * wire + side for wire in wires for side in (0, 1))

    def twice(ports: Sequence[Port]) -> tuple[Port, ...]:
        return tuple(port for port in ports for _ in range(2))

    for node in network.nodes:
        both = pairs(node.wires)
        if node.discard:
            builder.join(*both)
        elif node.terms is not None:
            terms = tuple(map(doubled, node.terms))
            builder.add(
                replace(
                    node, wires=both, ports=twice(node.ports), inputs=2 * node.inputs, terms=terms
                )
            )
        elif node.mixed:
            builder.add(
                replace(
                    node, wires=both[::2] + both[1::2], ports=node.ports * 2, inputs=0, mixed=False
                )
            )
        else:
            builder.add(replace(node, wires=both[::2]))
            builder.add(replace(node, wires=both[1::2], conjugate=not node.conjugate))
    return builder.build(pairs(network.boundary), twice(network.ports), 2 * network.inputs)


def kets_first(network: Network) -> Network:
    """A doubled network whose value has all its ket axes first, as a density or Choi matrix has."""
    boundary, ports = network.boundary, network.ports
    return replace(
        network, boundary=boundary[::2] + boundary[1::2], ports=ports[::2] + ports[1::2], inputs=0
    )
