"""Writing a network as a DisCoPy diagram, with one spider a wire at most where its boxes are all states."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from discopy import frobenius
from discopy.grammar import pregroup

from catgut._arrays import is_tensor
from catgut.diagram.category import Layers, Values, annotate, discard
from catgut.network.graph import Network, Node, Port


def to_diagram(
    network: Network, adjoints: bool = False, atoms: Mapping[str, str] | None = None
) -> Any:
    """A pregroup diagram if ``adjoints`` are kept, and otherwise a frobenius one.

    Atoms that share a wire take one name, unless ``atoms`` names them.
    """
    return _Writer(network, adjoints, atoms or network.atom_classes()).write()


class _Writer:
    def __init__(self, network: Network, adjoints: bool, atoms: Mapping[str, str]) -> None:
        self.network, self.adjoints, self.atoms = network, adjoints, atoms
        self.category = pregroup if adjoints else frobenius
        self.scan = list(
            network.boundary[: network.inputs]
        )  # The network's wire under each wire of the diagram.
        self.layers = Layers(self.category.Diagram, self.type(network.ports[: network.inputs]))

    def type(self, ports: Sequence[Port]) -> Any:
        ob = self.category.Ty.ob_factory
        return self.category.Ty(
            *(ob(self.atoms[atom], z if self.adjoints else 0) for atom, z in ports)
        )

    def write(self) -> Any:
        network = self.network
        outputs = list(zip(network.boundary, network.ports))[network.inputs :]
        later = Counter(
            [wire for wire, _ in outputs] + [wire for node in network.nodes for wire in node.wires]
        )
        for node in network.nodes:
            later.subtract(node.wires)
            self.add_node(node, later)
        wanted: dict[int, list[Port]] = {
            wire: [] for wire in range(len(network.atoms)) if wire in self.scan
        }
        for wire, port in outputs:
            wanted.setdefault(wire, []).append(port)
        used = {*network.boundary, *(wire for node in network.nodes for wire in node.wires)}
        wanted |= {wire: [] for wire in range(len(network.atoms)) if wire not in used}
        while wanted:  # Inner wires first, so that what is planar is drawn without swaps.
            first = {wire: place for place, wire in reversed(list(enumerate(self.scan)))}
            last = {wire: place for place, wire in enumerate(self.scan)}
            wire = min(
                wanted,
                key=lambda w: (
                    bool(wanted[w]),
                    last.get(w, 0) - first.get(w, 0),
                    first.get(w, 1e9),
                ),
            )
            self.fuse(wire, wanted.pop(wire))
        self.line_up([wire for wire, _ in outputs], 0)
        return self.layers.diagram()

    def add_node(self, node: Node, later: Counter[int]) -> None:
        ends = list(zip(node.wires, node.ports))
        above, below = ends[: node.inputs], ends[node.inputs :]
        box = self.box(node)
        if node.conjugate and (node.flipped or self.adjoints):
            box, above, below = box.dagger(), below, above
        elif node.conjugate:
            box, above, below = box.r.dagger(), above[::-1], below[::-1]
        wires = [wire for wire, _ in above]
        for wire in dict.fromkeys(wires):
            ports = [port for other, port in above if other == wire]
            needed = later[wire] or any(other == wire for other, _ in below)
            self.fuse(wire, ports + ports[-1:] * bool(needed))
        offset = self.line_up(wires, min(map(self.scan.index, wires), default=len(self.scan)))
        self.put(box, offset, [wire for wire, _ in below])

    def box(self, node: Node) -> Any:
        dom, cod = self.type(node.ports[: node.inputs]), self.type(node.ports[node.inputs :])
        if node.discard:
            return discard(dom)
        if node.terms is not None:
            terms = tuple(to_diagram(term, self.adjoints, self.atoms) for term in node.terms)
            return self.category.Diagram.sum_factory(terms, dom, cod)
        plain = (
            node.data is None
            or isinstance(node.data, int | float | complex | Values)
            or is_tensor(node.data)
        )
        data = node.data if plain else Values(node.data)
        if self.adjoints and node.entry is not None and not dom:
            box = pregroup.Word(node.name, cod, data=data)
        else:
            box = self.category.Box(node.name, dom, cod, data=data)
        entry = (
            node.entry if self.adjoints and node.entry and node.entry.wires == node.ports else None
        )
        return annotate(
            box,
            entry if entry and all(self.atoms[a] == a for a, _ in node.ports) else None,
            node.mixed,
        )

    def put(self, box: Any, offset: int, below: Sequence[int]) -> None:
        self.layers.add(box, offset)
        self.scan[offset : offset + len(box.dom)] = below

    def at(self, place: int) -> Any:
        return self.layers.type(place, place + 1)

    def move(self, source: int, target: int) -> None:
        for place in (
            range(source, target) if source < target else range(source - 1, target - 1, -1)
        ):
            self.put(
                self.category.Swap(self.at(place), self.at(place + 1)),
                place,
                self.scan[place : place + 2][::-1],
            )

    def line_up(self, wires: Sequence[int], offset: int) -> int:
        """Bring one end of each wire to ``offset``, where the leftmost of them is."""
        for place, wire in enumerate(wires, offset):
            self.move(self.scan.index(wire, place), place)
        return offset

    def fuse(self, wire: int, ports: Sequence[Port]) -> None:
        """Replace all the open ends of a wire by ends of these types, side by side."""
        count = self.scan.count(wire)
        start = self.line_up([wire] * count, self.scan.index(wire) if count else len(self.scan))
        given, wanted = self.layers.type(start, start + count), self.type(ports)
        if count == 1 and given == wanted:
            return
        pair = given @ wanted
        if len(pair) == 2 and count != 1 and pair[1] in (pair[0].l, pair[0].r):
            self.put(
                (self.category.Cup if count else self.category.Cap)(*pair),
                start,
                [wire] * len(wanted),
            )
            return
        base = self.type([(min(self.network.atoms[wire]), 0)])
        if (
            not pair
        ):  # DisCoPy evaluates Spider(0, 0) as 1, not as the dimension, so a loop is drawn as one.
            self.put(self.category.Cap(base, base.r) >> self.category.Cup(base, base.r), start, [])
            return
        if len(set(pair.inside)) == 1:
            base = pair[0]
        # Ends that are adjoint to the spider's type wait on its right, and meet its extra legs in cups.
        duals = 0
        for place in reversed(range(start, start + count)):
            gap = self.at(place).inside[0].z - base.inside[0].z
            if gap % 2:
                self.bend(place, base.r if gap > 0 else base.l)
                self.move(place, start + count - 1 - duals)
                duals += 1
            else:
                self.bend(place, base)
        if (count - duals, len(wanted) + duals) != (1, 1):
            legs = len(wanted) + duals
            self.put(self.category.Spider(count - duals, legs, base), start, [wire] * legs)
        for place in reversed(range(start + len(wanted), start + len(wanted) + duals)):
            self.put(self.category.Cup(self.at(place), self.at(place + 1)), place, [])
        for place, typ in enumerate(wanted, start):
            self.bend(place, typ)

    def bend(self, place: int, target: Any) -> None:
        """Change how many adjoints a wire has. In every semantics here this is the identity."""
        while (typ := self.at(place)) != target:
            step = typ.r if target.inside[0].z > typ.inside[0].z else typ.l
            self.put(self.category.Spider(0, 2, step), place + 1, self.scan[place : place + 1] * 2)
            self.put(self.category.Cup(typ, step), place, [])
