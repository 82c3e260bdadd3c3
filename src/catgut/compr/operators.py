"""What the network of a rule gives: its value on matrices, Kraus operators, and a Choi matrix."""

from __future__ import annotations

import math
from collections.abc import Sequence

from catgut._arrays import Array, constant, namespace, unify
from catgut._limits import MEMORY_BUDGET
from catgut.compr.partitions import INPUTS, SPACE
from catgut.errors import LimitError, ShapeError
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node, doubled
from catgut.network.steps import show_bytes


def applied(network: Network) -> Network:
    """A rule's network, doubled, with a matrix on each input. Their keys are the legs' names."""
    builder = Builder(network.atoms)
    for leg, wire, port in zip(INPUTS[: network.inputs], network.boundary, network.ports):
        builder.add(Node(leg, (wire,), (port,), key=leg, mixed=True))
    builder.nodes += network.nodes
    return doubled(builder.build(network.boundary[-1:], network.ports[-1:]))


def kraus_operators(network: Network, m: int) -> Array:
    """``K[l, s, inputs]``: the network with its discarded wires opened, as the numbers ``l``."""
    builder, weight = Builder(network.atoms), 1.0
    environment = {node.wires[0]: node.ports[0] for node in network.nodes if node.discard}
    for node in network.nodes:
        if node.mixed:
            weight *= node.data
        elif not node.discard:
            builder.add(node)
    wires = [*environment, network.boundary[-1], *network.boundary[:-1]]
    ports = [*environment.values(), network.ports[-1], *network.ports[:-1]]
    kraus = Contraction(builder.build(wires, ports), {SPACE: m})([])
    count = math.prod(kraus.shape[: len(environment)])
    return kraus.reshape(count, kraus.shape[len(environment)], -1) * weight**0.5


def kraus_of_sum(name: str, terms: Sequence[tuple[Array, Array]]) -> Array:
    """The operators of a sum, from each term's weight and operators."""
    parts = []
    for weight, kraus in terms:
        if isinstance(weight, float):
            weight = constant(weight, kraus)
        weight, kraus = unify([weight, kraus], ["a weight", "a Kraus operator"])
        parts.append(weight**0.5 * kraus)
    if len({tuple(part.shape[1:]) for part in parts}) > 1:
        raise ShapeError(f"the terms of {name} give matrices of different sizes")
    parts = unify(parts, ["a Kraus operator"] * len(parts))
    return namespace(parts[0]).concatenate(parts)


def choi_matrix(kraus: Array) -> Array:
    """``Σ |i⟩⟨j| ⊗ Φ(|i⟩⟨j|)`` from the operators ``K[l, s, inputs]``."""
    size = kraus.shape[1] * kraus.shape[2]
    if (needed := size**2 * kraus.itemsize) > MEMORY_BUDGET:
        raise LimitError(
            f"this Choi matrix has size {size:,} and needs {show_bytes(needed)}; the limit is "
            f"{show_bytes(MEMORY_BUDGET)}"
        )
    vectors = kraus.swapaxes(1, 2).reshape(-1, size)
    return vectors.swapaxes(0, 1) @ vectors.conj()
