"""Reading a DisCoPy pregroup or frobenius diagram into a network."""

from __future__ import annotations

from typing import Any

from discopy import cat, monoidal, rigid, symmetric
from discopy.frobenius import Spider

from catgut.diagram.category import annotation, is_discard, placed_boxes
from catgut.errors import CatgutError
from catgut.grammar.entries import Entry
from catgut.grammar.pregroup import Simple
from catgut.network.graph import Builder, Network, Node, discard


def ports(typ: Any) -> tuple[Simple, ...]:
    return tuple(Simple(str(getattr(ob, "name", ob)), getattr(ob, "z", 0)) for ob in typ.inside)


def to_network(diagram: Any) -> Network:
    """Cups, caps, swaps and spiders become shared wires. Nodes are keyed by name and type."""
    if not isinstance(diagram, monoidal.Diagram):
        hint = "; catgut.interop.lambeq.from_lambeq converts lambeq's" * type(
            diagram
        ).__module__.startswith("lambeq")
        raise CatgutError(
            f"expected a DisCoPy diagram or a reading, not {type(diagram).__name__}{hint}"
        )
    builder = Builder()
    dom = builder.wires(ports(diagram.dom))
    scan = list(dom)
    for box, offset in placed_boxes(diagram):
        stop = offset + len(box.dom)
        scan[offset:stop] = _add(builder, box, tuple(scan[offset:stop]))
    return builder.build([*dom, *scan], ports(diagram.dom) + ports(diagram.cod), len(dom))


def _add(builder: Builder, box: Any, above: tuple[int, ...]) -> tuple[int, ...]:
    """Add a box under these wires, and return the wires below it."""
    if isinstance(box, symmetric.Swap):
        return above[::-1]
    if isinstance(box, Spider | rigid.Cup | rigid.Cap):
        if getattr(box, "phase", None):
            raise CatgutError(f"{box.name} has a phase, which has no meaning here")
        atom = ports(box.typ if isinstance(box, Spider) else box.left)[0].name
        return (builder.join(builder.wire(atom), *above),) * len(box.cod)
    if is_discard(box):
        atom = ports(box.dom @ box.cod)[0].name
        builder.add(discard(wire := builder.join(builder.wire(atom), *above), atom))
        return (wire,) * len(box.cod)
    if isinstance(box, cat.Bubble):
        raise CatgutError("a bubble is not multilinear, so it has no tensor network")
    below = builder.wires(ports(box.cod))
    if isinstance(box, cat.Sum):
        terms = tuple(map(to_network, box.terms))
        builder.add(
            Node("sum", above + below, ports(box.dom) + ports(box.cod), len(above), terms=terms)
        )
    else:
        builder.add(_node(box, above, below))
    return below


def _node(box: Any, above: tuple[int, ...], below: tuple[int, ...]) -> Node:
    """A dagger and a rotation are undone, so that the axes are those of the array that the user knows."""
    sides = [list(zip(above, ports(box.dom))), list(zip(below, ports(box.cod)))]
    if box.is_dagger:
        sides.reverse()
    turns = getattr(box, "z", 0)
    if turns % 2:
        sides = [side[::-1] for side in reversed(sides)]
    wires = tuple(wire for side in sides for wire, _ in side)
    shift = turns if any(type(ob) is rigid.Ob for ob in box.dom.inside + box.cod.inside) else 0
    types = tuple(Simple(name, z - shift) for side in sides for _, (name, z) in side)
    entry, mixed = annotation(box)
    if entry is None and types and not sides[0] and box.name:
        entry = Entry(box.name, types)
    return Node(
        box.name,
        wires,
        types,
        inputs=len(sides[0]),
        key=(box.name, types) if box.data is None else (box.name, types, id(box.data)),
        data=box.data,
        conjugate=box.is_dagger,
        flipped=box.is_dagger != bool(turns % 2),
        mixed=mixed,
        entry=entry,
    )
