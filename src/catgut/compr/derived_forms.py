"""Deriving the closed form of any Kraus diagram.

If the diagram is a tree, matrices flow along it to the output: a spider is ``⊙``, an adding spider
``⊛``, a box ``U x U*`` and a discard ``diag``. Any other diagram is written with indices.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from catgut.compr.closed_forms import ClosedForm
from catgut.compr.operators import applied
from catgut.compr.partitions import INPUTS
from catgut.network.compare import expand
from catgut.network.graph import Network, Node

_Index = Counter[int]
"""A whole-number combination of wires."""


def derive(network: Network) -> ClosedForm:
    """The closed form of a network whose environment is discarded.

    >>> from catgut.compr.partitions import Partition, kraus_network, trace_environment
    >>> derive(trace_environment(kraus_network(Partition.read("ne-vos"))))
    tr(n) v ⊙ o
    """
    try:
        return _Tree(network).closed_form()
    except _NoTree:
        terms = [_with_indices(term) for term in expand(applied(network))]
        return ClosedForm(f"[{' + '.join(terms) or 0}]_{{ab}}")


class _NoTree(Exception):
    """The diagram has a cycle, a sum, or a box that is not met from its output."""


class _Matrix(NamedTuple):
    text: str
    is_atomic: bool = True

    @property
    def bracketed(self) -> str:
        return self.text if self.is_atomic else f"({self.text})"


def _joined(sign: str, parts: Sequence[_Matrix]) -> _Matrix:
    if len(parts) == 1:
        return parts[0]
    return _Matrix(f" {sign} ".join(part.bracketed for part in parts), is_atomic=False)


def _reversed(matrix: _Matrix) -> _Matrix:
    """With each index negated, which changes none of the constant matrices."""
    return matrix if matrix.text in ("I", "J", "E") else _Matrix(f"rev({matrix.text})")


def _name(node: Node) -> str:
    """A box's name, in brackets if it could be taken for several things."""
    return node.name if node.name.isalnum() or node.phase else f"({node.name})"


def _conjugation(node: Node, inner: str, is_backwards: bool = False) -> _Matrix:
    """``U x U*``, where a box that is met from its inputs is transposed."""
    name = _name(node)
    if is_backwards:
        left, right = (f"{name}*", name) if node.conjugate else (f"{name}^T", f"conj({name})")
    else:
        left, right = (f"conj({name})", f"{name}^T") if node.conjugate else (name, f"{name}*")
    return _Matrix(" ".join(part for part in (left, inner, right) if part), is_atomic=False)


class _Tree:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.discarded = {node.wires[0] for node in network.nodes if node.discard}
        self.nodes = [node for node in network.nodes if not node.discard]
        self.seen: set[int] = set()

    def closed_form(self) -> ClosedForm:
        if any(node.terms is not None for node in self.nodes):
            raise _NoTree
        *inputs, output = self.network.boundary
        matrix = self.on_wire(output)
        factors = [f"|{node.name}|²" for node in self.nodes if not node.wires]
        ends = [
            node.wires[min(node.inputs, len(node.wires) - 1)] for node in self.nodes if node.wires
        ]
        for wire in [*reversed(ends), *inputs]:
            if wire not in self.seen:
                total = "tr" if wire in self.discarded else "sum"
                factors.append(f"{total}({self.entries(wire, None).text})")
        loops = set(range(len(self.network.atoms))) - self.seen
        power = 0
        for wire in sorted(loops):
            exponent = 1 if wire in self.discarded else 2
            if self.network.atoms[wire] == self.network.atoms[output]:
                power += exponent
            else:
                factors += [f"dim({min(self.network.atoms[wire])})"] * exponent
        return ClosedForm(" ".join([*factors, matrix.text]), power)

    def on_wire(self, wire: int, taker: Node | None = None) -> _Matrix:
        """The matrix that flows along a wire to the node that takes it."""
        matrix = self.entries(wire, taker)
        if wire not in self.discarded:
            return matrix
        return _Matrix("I" if matrix.text == "J" else f"diag({matrix.text})")

    def entries(self, wire: int, taker: Node | None) -> _Matrix:
        """The same, before any discard."""
        if wire in self.seen:
            raise _NoTree
        self.seen.add(wire)
        legs = zip(INPUTS, self.network.boundary[:-1])
        parts = [_Matrix(leg) for leg, own in legs if own == wire]
        near = [node for node in self.nodes if wire in node.wires and node is not taker]
        parts += [self.out_of(node, node.wires.index(wire)) for node in near if not node.phase]
        # Inputs are written in their order, wherever they are.
        parts.sort(key=lambda part: _first_input(part.text))
        matrix = _joined("⊙", parts or [_Matrix("J")])
        for node in near:
            if node.phase:
                matrix = _conjugation(node, matrix.bracketed)
        return matrix

    def out_of(self, node: Node, leg: int) -> _Matrix:
        """The matrix that leaves a node by one leg."""
        others = {
            place: self.on_wire(wire, node) for place, wire in enumerate(node.wires) if place != leg
        }
        if node.adds:
            facing = [place for place in others if (place < node.inputs) != (leg < node.inputs)]
            parts = [others.pop(place) for place in facing]
            parts += map(_reversed, others.values())
            return _joined("⊛", parts or [_Matrix("E")])
        if len(others) < 2:
            inner = "".join(matrix.bracketed for matrix in others.values())
            return _conjugation(node, inner, is_backwards=bool(others) and leg == 0)
        environment = [others.pop(place) for place in range(leg + 1, len(node.wires))]
        if leg != node.inputs or not others or any(part.text != "I" for part in environment):
            raise _NoTree
        matrix = _conjugation(node, _joined("⊗", list(others.values())).bracketed)
        return _Matrix(f"tr_{{e}}({matrix.text})") if environment else matrix


def _first_input(text: str) -> int:
    words = "".join(letter if letter.isalnum() else " " for letter in text).split()
    return min((INPUTS.index(word) for word in words if word in set(INPUTS)), default=len(INPUTS))


def _with_indices(network: Network) -> str:
    """The entry at row a and column b of a doubled network. Adding spiders are solved for."""
    row, column = network.boundary
    index = [Counter({wire: 1}) for wire in range(len(network.atoms))]
    """Each wire in terms of those that have not been solved for."""
    summed = [wire for wire in range(len(network.atoms)) if wire not in (row, column)]
    equations = []
    for node in network.nodes:
        if node.adds:
            signs = [1 if leg < node.inputs else -1 for leg in range(len(node.wires))]
            equations.append(list(zip(node.wires, signs)))
    unsolved = []
    for terms in equations:
        equation = _combination([(index[wire], sign) for wire, sign in terms])
        solved = max((wire for wire in summed if abs(equation[wire]) == 1), default=None)
        if solved is None:
            unsolved.append(terms)
            continue
        summed.remove(solved)
        index = [
            _combination([(own, 1), (equation, -own[solved] * equation[solved])]) for own in index
        ]

    letters = itertools.chain("ijklpqtuwxyz", (f"i{number}" for number in itertools.count(1)))
    names = {column: "b", row: "a"} | dict(zip(summed, letters))
    parts = [f"Σ_{{{''.join(names[wire] for wire in summed)}}}"] if summed else []
    for node in network.nodes:
        if not node.adds:
            name = f"conj({node.name})" if node.conjugate else _name(node)
            places = ", ".join(_written(index[wire], names) for wire in node.wires)
            parts.append(f"{name}[{places}]" if places else name)
    for terms in unsolved:
        if equation := _combination([(index[wire], sign) for wire, sign in terms]):
            parts.append(f"δ({_written(equation, names)})")
    if row == column:
        parts.append("δ(a−b)")
    return " ".join(parts)


def _combination(terms: Sequence[tuple[_Index, int]]) -> _Index:
    total: _Index = Counter()
    for index, factor in terms:
        total.update({wire: factor * coefficient for wire, coefficient in index.items()})
    return Counter({wire: coefficient for wire, coefficient in total.items() if coefficient})


def _written(index: _Index, names: dict[int, str]) -> str:
    text = ""
    for wire in sorted(index, key=lambda wire: (index[wire] < 0, names[wire])):
        size = abs(index[wire])
        text += f"{'−' if index[wire] < 0 else '+'}{'' if size == 1 else size}{names[wire]}"
    return text.removeprefix("+") or "0"
