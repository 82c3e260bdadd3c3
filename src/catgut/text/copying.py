"""Frobenius and Cartesian copying, side by side."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from catgut._limits import check_count
from catgut.diagram.sentences import COPYING, sentence_network
from catgut.errors import LimitError
from catgut.grammar.entries import WIRED_ROLES
from catgut.network.compare import classify, closed_form
from catgut.network.contraction import Contraction
from catgut.network.graph import Network, Node
from catgut.semantics.compression import word_wiring
from catgut.text.readings import LexiconSource, Readings, parse

MAX_COMPARED = 2000


@dataclass(frozen=True, eq=False)
class Copied:
    """The readings under one kind of copying."""

    forms: list[str]
    """Each reading's closed form, in index notation."""
    meanings: list[int]
    """Readings whose diagrams are equal after spider fusion have the same number."""
    cosines: np.ndarray
    """Between each two readings, on random tensors."""
    confirmed: bool
    """Whether, on those tensors, readings have equal values exactly when they have the same number."""

    @property
    def distinct(self) -> int:
        return len(set(self.meanings))


@dataclass(frozen=True, eq=False, repr=False)
class Copying:
    readings: Readings
    cartesian: Copied
    frobenius: Copied

    def __repr__(self) -> str:
        return f"<Copying: {self.cartesian.distinct} Cartesian and {self.frobenius.distinct} Frobenius meanings>"


def copying(
    text: str,
    *,
    lexicon: LexiconSource = None,
    goal: str = "s",
    limit: int = 1000,
    dim: int = 4,
    seed: int = 0,
) -> Copying:
    """Which readings each kind of copying keeps apart. The diagrams decide, and random tensors check.

    >>> copying("Gary loves his code and Bob does too")
    <Copying: 2 Cartesian and 1 Frobenius meanings>
    """
    check_count(limit, "the limit on compared readings", 1, MAX_COMPARED)
    readings = parse(text, grammar="lcc", lexicon=lexicon, goal=goal, limit=limit)
    tensors = _Tensors(
        check_count(dim, "dim", 2), np.random.default_rng(check_count(seed, "seed", 0))
    )
    sides = [
        [sentence_network(r.analysis, copy).substitute(_wired) for r in readings]
        for copy in COPYING
    ]
    return Copying(readings, *(_compare(networks, tensors) for networks in sides))


def _wired(node: Node) -> Network | Node:
    return word_wiring(node) if node.entry.role in WIRED_ROLES else node


class _Tensors(dict[tuple[str, int], np.ndarray]):
    def __init__(self, dim: int, rng: np.random.Generator) -> None:
        self.dim, self.rng = dim, rng

    def __missing__(self, key: tuple[str, int]) -> np.ndarray:
        if self.dim ** key[1] > 2**24:
            raise LimitError(
                f"a random tensor for {key[0]!r} would be too large: use a smaller dim"
            )
        # Entries near 1 in size keep long products from vanishing, and so keep different values apart.
        shape = (self.dim,) * key[1]
        self[key] = (
            self.rng.uniform(0.6, 1.4, shape)
            * self.rng.choice([-1, 1], shape)
            / self.dim ** ((key[1] - 1) / 4)
        )
        return self[key]


def _compare(networks: list[Network], tensors: _Tensors) -> Copied:
    values = []
    for network in networks:
        contraction = Contraction(network, dict.fromkeys(network.atom_classes(), tensors.dim))
        nodes = {node.key: node for node in network.nodes}
        values.append(
            contraction(
                [tensors[nodes[key].name, len(nodes[key].wires)] for key in contraction.keys]
            ).ravel()
        )
    meanings, rows = classify([_one_atom(network) for network in networks]), np.array(values)
    sizes = np.linalg.norm(rows, axis=1)
    equal = np.array(
        [
            np.linalg.norm(rows - row, axis=1) <= 1e-9 * np.maximum(sizes, size)
            for row, size in zip(rows, sizes)
        ]
    )
    units = rows / sizes[:, None]
    confirmed = bool((equal == np.equal.outer(meanings, meanings)).all())
    return Copied(
        list(map(closed_form, networks)), meanings, np.clip(units @ units.T, -1, 1), confirmed
    )


def _one_atom(network: Network) -> Network:
    """All wires have one dimension here, so words are told apart by their names alone."""
    nodes = tuple(replace(node, ports=(("", 0),) * len(node.ports)) for node in network.nodes)
    return replace(network, atoms=(frozenset(),) * len(network.atoms), nodes=nodes)
