"""The network of a weighted sum of rules.

Where two sums meet in a loop, as those of two verbs with one subject do, the planner must take
their terms one against another. So a long sum is made short first. Structural terms that join the
same legs differ only in which blocks they discard, and those become one term: each block gets a
switch, which either leaves it alone or discards it, and one array weighs the switches' settings.
That takes the 22 rules of two inputs to 5 terms, and the 94 of three inputs to 15.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence

import numpy as np

from catgut._arrays import ArrayLike, constant, is_tensor, unify
from catgut.compr.partitions import SPACE
from catgut.errors import ShapeError
from catgut.network.graph import Builder, Network, Node, scalar

_SHORT = 5
"""A sum of so few terms is left as it was written."""
_SWITCH = "switch"

WeightedNetwork = tuple[ArrayLike, Network]


def weighted_sum(name: str, terms: Sequence[WeightedNetwork], m: int) -> Network:
    """One node that is the sum of these rules' networks at dimension m, each times its weight."""
    ports = terms[0][1].ports
    if len({tuple(atom for atom, _ in network.ports) for _, network in terms}) > 1:
        raise ShapeError(f"the terms of {name} take or give matrices of different sizes")
    groups: dict[Hashable, list[WeightedNetwork]] = {}
    for number, (weight, network) in enumerate(terms):
        can_group = len(terms) > _SHORT and _is_structural(network)
        groups.setdefault(_blocks(network) if can_group else number, []).append((weight, network))
    switch = _switch(m) if len(groups) < len(terms) else None
    parts = tuple(
        _weighted(*group[0]) if len(group) == 1 else _switched(group, switch)
        for group in groups.values()
    )
    inputs = parts[0].inputs
    builder = Builder()
    wires = builder.wires(ports)
    builder.add(Node(name, wires, ports, inputs=inputs, terms=parts))
    return builder.build(wires, ports, inputs)


def _is_structural(network: Network) -> bool:
    """Whether it holds nothing but weights and discards, on wires that reach its legs."""
    only_wires = all(node.discard or (node.mixed and not node.wires) for node in network.nodes)
    has_one_type = set(network.atoms) == {frozenset([SPACE])}
    return only_wires and has_one_type and len(set(network.boundary)) == len(network.atoms)


def _blocks(network: Network) -> tuple[int, ...]:
    """For each leg the number of its block, where blocks are counted as they first occur."""
    wires = list(dict.fromkeys(network.boundary))
    return tuple(wires.index(wire) for wire in network.boundary)


def _weighted(weight: ArrayLike, network: Network) -> Network:
    builder = Builder()
    wires = builder.wires(network.ports)
    builder.add(scalar(weight))
    builder.inline(network, wires)
    return builder.build(wires, network.ports, network.inputs)


def _switch(m: int) -> np.ndarray:
    """``[setting, ket, setting, bra]``: setting 0 keeps every entry, and 1 only the diagonal."""
    switch = np.zeros((2, m, 2, m))
    switch[0, :, 0, :], switch[1, :, 1, :] = np.ones((m, m)), np.eye(m)
    return switch


def _switched(group: Sequence[WeightedNetwork], switch: np.ndarray | None) -> Network:
    """One network for terms that have the same blocks."""
    example = group[0][1]
    blocks = _blocks(example)
    count = max(blocks) + 1
    weights: ArrayLike = 0
    for weight, network in group:
        discarded = {node.wires[0] for node in network.nodes if node.discard}
        setting = tuple(1 if wire in discarded else 0 for wire in dict.fromkeys(network.boundary))
        place = np.zeros((2,) * (2 * count))
        place[setting + setting] = math.prod(n.data for n in network.nodes if not n.discard)
        share = weight * (constant(place, weight) if is_tensor(weight) else place)
        weights = sum(unify([weights, share], ["a weight"] * 2))

    builder = Builder()
    wires = [builder.wire(SPACE) for _ in range(count)]
    settings = tuple(builder.wire(_SWITCH) for _ in range(count))
    builder.add(Node("weights", settings, ((_SWITCH, 0),) * count, data=weights, mixed=True))
    for ends in zip(settings, wires):
        builder.add(Node(_SWITCH, ends, ((_SWITCH, 0), (SPACE, 0)), data=switch, mixed=True))
    return builder.build([wires[block] for block in blocks], example.ports, example.inputs)
