"""Frobenius and Cartesian copying, side by side."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from catgut._limits import check_count
from catgut.diagram.copying import CARTESIAN, FROBENIUS, Copying
from catgut.diagram.sentences import sentence_network
from catgut.errors import LimitError
from catgut.grammar.entries import WIRED_ROLES
from catgut.network.compare import classify, closed_form
from catgut.network.contraction import Contraction
from catgut.network.graph import Network
from catgut.semantics.passes import Given, LiftPass
from catgut.text.readings import LexiconSource, Reading, Readings, parse

MAX_COMPARED = 2000
_MAX_TENSOR_ENTRIES = 2**24


@dataclass(frozen=True, eq=False, kw_only=True)
class Copied:
    """A text's readings under one kind of copying.

    Args:
        forms: Each reading's closed form, in index notation.
        meanings: A number for each reading. Those whose fused diagrams are equal share it.
        cosines: A square matrix of the cosines between the readings, on random tensors.
        confirmed: Whether, on those tensors, readings are equal exactly when their numbers are.

    Example:
        >>> found = copying("Gary loves his code and Bob does too").frobenius
        >>> found.meanings, found.forms[0]
        ([0, 0], 'Σ_{i} gary[i] loves[i,s,i] code[i] bob[i]')
    """

    forms: list[str]
    meanings: list[int]
    cosines: np.ndarray
    confirmed: bool

    @property
    def distinct(self) -> int:
        """How many meanings the readings have."""
        return len(set(self.meanings))


@dataclass(frozen=True, eq=False, repr=False)
class CopyingComparison:
    """What `copying` gives.

    Args:
        readings: The text's readings.
        cartesian: What becomes of them under Cartesian copying.
        frobenius: And under Frobenius copying.

    Example:
        >>> copying("Gary loves his code and Bob does too").cartesian.distinct
        2
    """

    readings: Readings
    cartesian: Copied
    frobenius: Copied

    def __repr__(self) -> str:
        cartesian, frobenius = self.cartesian.distinct, self.frobenius.distinct
        return f"<Copying: {cartesian} Cartesian and {frobenius} Frobenius meanings>"


def copying(
    text: str,
    *,
    lexicon: LexiconSource = None,
    goal: str = "s",
    limit: int = 1000,
    dim: int = 4,
    seed: int = 0,
) -> CopyingComparison:
    """Which readings each kind of copying keeps apart. Diagrams decide, and random tensors check.

    Args:
        text: A text with an anaphor or an ellipsis.
        lexicon: A `Lexicon` or a file; English by default.
        goal: The type to derive.
        limit: The most readings to compare, up to 2,000.
        dim: The dimension of every wire of the random tensors.
        seed: The seed of those tensors.

    Example:
        >>> copying("Gary loves his code and Bob does too")
        <Copying: 2 Cartesian and 1 Frobenius meanings>
    """
    check_count(limit, "the limit on compared readings", 1, MAX_COMPARED)
    readings = parse(text, grammar="lcc", lexicon=lexicon, goal=goal, limit=limit)
    tensors = _RandomTensors(check_count(dim, "dim", 2), check_count(seed, "seed", 0))
    cartesian, frobenius = (
        _compare([_wired(reading, kind) for reading in readings], tensors)
        for kind in (CARTESIAN, FROBENIUS)
    )
    return CopyingComparison(readings, cartesian=cartesian, frobenius=frobenius)


def _wired(reading: Reading, kind: Copying) -> Network:
    """A reading's network, with its function words as spiders."""
    network = sentence_network(reading.analysis, kind)
    wired = [node for node in network.nodes if node.entry and node.entry.role in WIRED_ROLES]
    return LiftPass(None).apply(network, m=0, given={node.key: Given.NOTHING for node in wired})


class _RandomTensors:
    """One tensor for each word and rank, made when it is first asked for."""

    def __init__(self, dim: int, seed: int) -> None:
        self.dim, self.random = dim, np.random.default_rng(seed)
        self.made: dict[tuple[str, int], np.ndarray] = {}

    def of(self, word: str, rank: int) -> np.ndarray:
        if (word, rank) not in self.made:
            if self.dim**rank > _MAX_TENSOR_ENTRIES:
                raise LimitError(
                    f"a random tensor for {word!r} would be too large: use a smaller dim"
                )
            # Entries near 1 in size keep long products from vanishing, and so keep values apart.
            shape = (self.dim,) * rank
            entries = self.random.uniform(0.6, 1.4, shape) * self.random.choice([-1, 1], shape)
            self.made[word, rank] = entries / self.dim ** ((rank - 1) / 4)
        return self.made[word, rank]

    def value(self, network: Network) -> np.ndarray:
        contraction = Contraction(network, dict.fromkeys(network.atom_classes(), self.dim))
        nodes = {node.key: node for node in network.nodes}
        words = [nodes[key] for key in contraction.keys]
        return contraction([self.of(node.name, len(node.wires)) for node in words]).ravel()


def _compare(networks: list[Network], tensors: _RandomTensors) -> Copied:
    values = np.array([tensors.value(network) for network in networks])
    meanings = classify([_one_atom(network) for network in networks])
    lengths = np.linalg.norm(values, axis=1)
    distances = np.array([np.linalg.norm(values - value, axis=1) for value in values])
    are_equal = distances <= 1e-9 * np.maximum.outer(lengths, lengths)
    units = values / lengths[:, None]
    return Copied(
        forms=list(map(closed_form, networks)),
        meanings=meanings,
        cosines=np.clip(units @ units.T, -1, 1),
        confirmed=bool((are_equal == np.equal.outer(meanings, meanings)).all()),
    )


def _one_atom(network: Network) -> Network:
    """All wires have one dimension here, so words are told apart by their names alone."""
    nodes = tuple(node.but(ports=(("", 0),) * len(node.ports)) for node in network.nodes)
    return replace(network, atoms=(frozenset(),) * len(network.atoms), nodes=nodes)
