"""Cutting a network at its functions, so that the linear parts between stay planned contractions.

A function needs a whole value on each input wire. That value is the contraction of all that lies
*upstream* of the wire. Three things can be in the way:

- The wire, or one upstream of it, also feeds something else. Where a wired word or a bound variable
  shares it, each side gets the whole value. A spider of the user's, or of a linear copying, is
  refused instead: its outputs are entangled, and neither has a value alone.
- Something upstream has another output that leads out of the diagram or to a function.
- The function's own result comes back to it, as it does inside a word of higher order.

Negation is such a function. `scopes` has put it where it has a whole value, under any copying.
"""

from __future__ import annotations

import enum
import graphlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from catgut.compr.base import Rule
from catgut.compr.partitions import SPACE
from catgut.errors import CatgutError
from catgut.network.graph import Builder, Network, Node, Port, discard
from catgut.semantics.wiring import (
    COMPLEMENT,
    MEAN,
    MERGE,
    RESTRICT,
    Apply,
    Operation,
    is_function,
    spell_out,
)


class Mark(enum.Enum):
    """The key of a node that does nothing but say where its wire came from."""

    SPIDER = "a spider or a cap of the diagram"
    COPY = "a linear copying of an antecedent"


@dataclass(frozen=True)
class Result:
    """The key of the box that holds what the function of this ``number`` gave."""

    number: int


class Stage(NamedTuple):
    """A function's node, a network for each of its inputs, and the key of its result."""

    function: Node
    inputs: list[Network]
    result: Result


def marked(network: Network, mark: Mark) -> Network:
    """A network of words, with a mark on each wire that is more than a link between two ends."""
    ends = Counter([*network.boundary, *(wire for node in network.nodes for wire in node.wires)])
    supplied = {wire for node in network.nodes for wire in _supplied_by(node)}
    wires = {wire for wire, count in ends.items() if count > 2}
    if mark is Mark.COPY:
        wires.update(wire for node in network.nodes if node.entry is None for wire in node.wires)
    else:
        wires.update(wire for wire in ends if wire not in supplied)
    marks = [Node(mark.name, (wire,), (("", 0),), key=mark) for wire in sorted(wires)]
    nodes = (*network.nodes, *marks)
    return Network(network.atoms, nodes, network.boundary, network.ports, network.inputs)


def _taken_by(node: Node) -> list[int]:
    """The wires that surely flow into a node: an operation's inputs, or a word's adjoint wires."""
    if isinstance(node.key, Operation):
        return list(node.wires[: node.inputs])
    if node.entry is None:
        return []
    return [wire for wire, (_, adjoints) in zip(node.wires, node.ports) if adjoints % 2]


def _supplied_by(node: Node) -> list[int]:
    """Its other wires. A plain box may be read in either direction, so it supplies them all."""
    if isinstance(node.key, Mark):
        return []
    return list((Counter(node.wires) - Counter(_taken_by(node))).elements())


def with_diagrams(network: Network, recognise: Callable[[Rule], Network | None]) -> Network:
    """Where a wire is shared or loose, give each function rule its diagram, if it has one."""
    flow = _Flow(network)
    is_plain = (len(nodes) < 2 and flow.suppliers[wire] for wire, nodes in flow.takers.items())
    if not flow.marks and all(is_plain):
        return network
    found: dict[Apply, Apply] = {}

    def image(node: Node) -> Node:
        if not (isinstance(node.key, Apply) and is_function(node)):
            return node
        if node.key not in found:
            found[node.key] = Apply(node.key.rule, recognise(node.key.rule))
        return node.but(key=found[node.key])

    return network.substitute(image)


def cut(network: Network) -> tuple[list[Stage], Network]:
    """The functions in an order in which they can run, and the network that gives the value."""
    for node in network.nodes:
        for inner in (box for term in node.terms or () for box in term.boxes()):
            if is_function(inner):
                raise CatgutError(f"{_describe(inner)} is a function, so it cannot be in a sum")
    if any(node.key is COMPLEMENT for node in network.nodes):
        network = _without_absent_values(network)
    flow = _Flow(_with_whole_values(network))
    upstream = {
        function: [flow.upstream(wire, function) for wire in _taken_by(function)]
        for function in flow.results
    }
    needs = {
        function: [node for part in parts for node in part if node in flow.results]
        for function, parts in upstream.items()
    }
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as cycle:
        raise _no_value(cycle.args[1][0], "its own result comes back to it") from None
    stages = []
    for function in order:
        parts = zip(upstream[function], _taken_by(function))
        inputs = [flow.part(nodes, [wire], [flow.port(wire)]) for nodes, wire in parts]
        stages.append(Stage(function, inputs, flow.results[function]))
    used_up = {node for parts in upstream.values() for part in parts for node in part}
    return stages, flow.remainder(used_up)


def _without_absent_values(network: Network) -> Network:
    """Where there is negation, a wire that no word supplies has no value.

    The all-ones matrix that it would hold is no effect. So a rule of two inputs passes the other
    one on, and whatever else needs a value gets the identity, which is the largest effect.
    """
    flow = _Flow(network)
    ordered = graphlib.TopologicalSorter(
        {node: [n for wire in _taken_by(node) for n in flow.suppliers[wire]] for node in flow.order}
    )
    absent = {wire for wire in flow.takers if not flow.suppliers[wire]} - set(network.boundary)
    changed: dict[Node, Node] = {}
    try:
        nodes = list(ordered.static_order())
    except graphlib.CycleError:  # The spiders of a linear copying may close a loop.
        nodes = list(network.nodes)
    for node in nodes:
        inputs = _taken_by(node)
        is_rule = isinstance(node.key, Apply) and node.inputs == 2
        if (is_rule or node.key in (MERGE, COMPLEMENT)) and not absent.isdisjoint(inputs):
            kept = [wire for wire in inputs if wire not in absent]
            wires, ports = (*kept, node.wires[-1]), node.ports[: len(kept) + 1]
            changed[node] = node.but(key=MERGE, wires=wires, ports=ports, inputs=len(kept))
            if not kept:
                absent.add(node.wires[-1])
    builder = Builder(network.atoms)
    for node in (changed.get(node, node) for node in network.nodes):
        if isinstance(node.key, Mark) and node.wires[0] in absent:
            continue
        if node.key is MERGE and node.wires[-1] in absent:
            continue
        if node.key is RESTRICT and node.wires[0] in absent:
            node = node.but(key=MERGE, wires=node.wires[1:], ports=node.ports[1:], inputs=1)
        fresh = {wire: builder.wire(SPACE) for wire in absent.intersection(_taken_by(node))}
        for wire in fresh.values():
            builder.add(discard(wire, SPACE))
        builder.add(node.but(wires=tuple(fresh.get(wire, wire) for wire in node.wires)))
    return _without_loops(builder.build(network.boundary, network.ports, network.inputs))


def _without_loops(network: Network) -> Network:
    """`Builder.build` numbers the wires that have no ends last. Each would count as a factor m²."""
    used = {*network.boundary, *(wire for node in network.nodes for wire in node.wires)}
    atoms = network.atoms[: len(used)]
    return Network(atoms, network.nodes, network.boundary, network.ports, network.inputs)


def _with_whole_values(network: Network) -> Network:
    """Do without the two kinds of spider that only a linear map can take.

    A relative clause that gives its noun to a function cannot also share it, so the clause is
    applied to the noun. And a rule that is a function passes over an argument with no value.
    """
    flow = _Flow(network)

    def image(node: Node) -> Node:
        if node.key is RESTRICT and flow.passes_a_function(*node.wires[:2]):
            return node.but(key=MERGE, wires=node.wires[1:], ports=node.ports[1:], inputs=1)
        is_rule = isinstance(node.key, Apply) and is_function(node)
        if is_rule and node.inputs == 2 and flow.is_loose(node.wires[0]):
            return node.but(key=MERGE)
        return node

    return network.substitute(image)


class _Flow:
    """Which nodes supply each wire of a network, and which take from it."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.order = {node: place for place, node in enumerate(network.nodes)}
        self.results = {node: Result(at) for node, at in self.order.items() if is_function(node)}
        self.suppliers: dict[int, list[Node]] = defaultdict(list)
        self.takers: dict[int, list[Node]] = defaultdict(list)
        self.marks = {n.wires[0]: n.key for n in network.nodes if isinstance(n.key, Mark)}
        for node in network.nodes:
            for wire in _supplied_by(node):
                self.suppliers[wire].append(node)
            for wire in _taken_by(node):
                self.takers[wire].append(node)

    def wires_of(self, node: Node) -> tuple[int, ...]:
        """To what comes after it, a function is only its result."""
        return node.wires[node.inputs :] if node in self.results else node.wires

    def close(self, nodes: set[Node], reached: set[int], wires: Iterable[int]) -> None:
        """Add all that supplies these wires, directly or not, back as far as any function."""
        waiting = list(wires)
        while waiting:
            if (wire := waiting.pop()) not in reached:
                reached.add(wire)
                nodes.update(self.suppliers[wire])
                waiting += [other for node in self.suppliers[wire] for other in self.wires_of(node)]

    def upstream(self, start: int, function: Node) -> set[Node]:
        """The nodes whose contraction is the value on a wire that a function takes."""
        nodes: set[Node] = set()
        reached: set[int] = set()
        self.close(nodes, reached, [start])
        while loose := [
            wire for wire in reached - {start} if self.takers[wire] and not self.inner(wire, nodes)
        ]:
            for taker in self.takers[min(loose)]:  # Another output of something upstream.
                if taker in self.results:
                    raise _no_value(function, "it is entangled with the input of a function")
                nodes.add(taker)
                self.close(nodes, reached, taker.wires)
        for wire in reached:
            inner = self.inner(wire, nodes) + ([function] if wire == start else [])
            self.require_whole(wire, function, inner)
        return nodes

    def inner(self, wire: int, nodes: set[Node]) -> list[Node]:
        """Those of the nodes that take from the wire within one contraction."""
        return [node for node in self.takers[wire] if node in nodes and node not in self.results]

    def require_whole(self, wire: int, function: Node, inner_takers: list[Node]) -> None:
        """Refuse a wire upstream of a function if its value cannot be had apart from the rest."""
        mark, is_open = self.marks.get(wire), wire in self.network.boundary
        if function.key in (COMPLEMENT, MEAN):
            mark = None
        if mark is Mark.COPY:
            raise CatgutError(
                f"{_describe(function)} is not linear, so it has no meaning under Frobenius "
                "copying, or any other linear copying, of what it takes: use Cartesian copying"
            )
        if is_open and (mark or not inner_takers or not self.suppliers[wire]):
            raise _no_value(function, "it depends on an open wire of the diagram")
        if mark and len(inner_takers) < len(self.takers[wire]):
            raise _no_value(function, f"{mark.value} shares it with something else")

    def is_loose(self, wire: int) -> bool:
        """Whether no word gives the wire a value, so that it holds only a spider's all ones."""
        if wire in self.network.boundary or wire in self.marks:
            return False
        merges = self.suppliers[wire]
        return all(n.key is MERGE and all(map(self.is_loose, _taken_by(n))) for n in merges)

    def passes_a_function(self, source: int, target: int) -> bool:
        """Whether some way from one wire down to another goes through a function."""
        waiting, seen = [(target, False)], set()
        while waiting:
            wire, has_passed = state = waiting.pop()
            if wire == source and has_passed:
                return True
            if wire != source and state not in seen:
                seen.add(state)
                for node in self.suppliers[wire]:
                    passes = has_passed or node in self.results
                    waiting += [(other, passes) for other in _taken_by(node)]
        return False

    def port(self, wire: int) -> Port:
        return min(self.network.atoms[wire], key=lambda atom: (len(atom), atom)), 0

    def remainder(self, used_up: set[Node]) -> Network:
        """What no function takes, with all that supplies it and the boundary."""
        network = self.network
        nodes = {n for n in network.nodes if n not in used_up and not isinstance(n.key, Mark)}
        wires = [*network.boundary, *(wire for node in nodes for wire in self.wires_of(node))]
        self.close(nodes, set(), wires)
        with_ends = {*network.boundary, *(wire for node in network.nodes for wire in node.wires)}
        loops = set(range(len(network.atoms))) - with_ends
        return self.part(nodes, network.boundary, network.ports, network.inputs, loops)

    def part(
        self,
        nodes: set[Node],
        boundary: Iterable[int],
        ports: Iterable[Port],
        inputs: int = 0,
        loops: Iterable[int] = (),
    ) -> Network:
        """Some of the nodes as a linear network, with a box for each function's result."""
        builder = Builder()
        new: dict[int, int] = {}

        def renumbered(wires: Iterable[int]) -> tuple[int, ...]:
            for wire in (wires := list(wires)):
                if wire not in new:
                    new[wire] = builder.wire(*self.network.atoms[wire])
            return tuple(new[wire] for wire in wires)

        for node in sorted(nodes, key=self.order.__getitem__):
            wires = self.wires_of(node)
            if node in self.results:
                name, own_ports = f"the result of {node.name}", tuple(map(self.port, wires))
                builder.add(
                    Node(name, renumbered(wires), own_ports, key=self.results[node], mixed=True)
                )
            else:
                builder.add(node.but(wires=renumbered(wires)))
        renumbered(loops)
        return builder.build(renumbered(boundary), list(ports), inputs).substitute(spell_out)


def _describe(function: Node) -> str:
    is_rule = isinstance(function.key, Apply)
    return f"the rule {function.name}" if is_rule else f"the meaning of {function.name!r}"


def _no_value(function: Node, reason: str) -> CatgutError:
    return CatgutError(
        f"{_describe(function)} is a function, and what it takes has no value of its own: "
        f"{reason}. Only a linear map can go there"
    )
