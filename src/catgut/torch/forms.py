"""What a model holds for a word, and how that becomes the word's meaning.

A word is made of *parts*, each an array of shape (dim, …, dim). Every word starts near the unit of
composition, so that a long sentence, which is a product of many words, neither vanishes nor blows
up. For tensors that unit is the word's spiders on the vector of all ones. For density matrices it
is the identity.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import torch

from catgut.diagram.sentences import word_node
from catgut.grammar.entries import WIRED_ROLES, Entry, Tag
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node
from catgut.semantics.wiring import Wirer


class Word(NamedTuple):
    """What a model knows a word by. A density matrix serves all types, so its type is empty."""

    lemma: str
    type: str


class Part(NamedTuple):
    """The key of the box of one part of the word whose own box has this ``key``."""

    key: object
    number: int


class Form(Protocol):
    """A way to hold words."""

    def word(self, entry: Entry) -> Word | None:
        """The word whose arrays an entry takes, or None if it is wired."""

    def orders(self, entry: Entry) -> list[int]:
        """The number of axes of each part."""

    def starts(self, entry: Entry, feature: np.ndarray) -> list[np.ndarray]:
        """The parts before training, from what `Features` knows of the word."""

    def in_parts(self, node: Node) -> Network | Node:
        """A word's box as a box for each `Part`."""

    def meanings(self, start: torch.Tensor, change: torch.Tensor) -> torch.Tensor:
        """The arrays of a stack of parts, from their starts and their parameters."""


@dataclass(frozen=True)
class Tensors:
    """A whole tensor for a word of at most ``max_order`` wires, and a low-rank form for the others.

    That form is the word's spiders, with a vector inside and a matrix on each wire.
    """

    dim: int
    spread: float
    max_order: int

    def word(self, entry: Entry) -> Word | None:
        """See `Form`. A word such as "not" is more than its wiring, so it is learned too."""
        if entry.role in WIRED_ROLES and Tag.PLACEHOLDER not in entry.tags:
            return None
        return Word(entry.lemma.casefold(), entry.type_text)

    def orders(self, entry: Entry) -> list[int]:
        """See `Form`."""
        order = len(entry.wires)
        return [order] if order <= self.max_order else [1] + [2] * order

    def starts(self, entry: Entry, feature: np.ndarray) -> list[np.ndarray]:
        """See `Form`."""
        vector, order = 1 + self.spread * feature, len(entry.wires)
        if order > self.max_order:
            return [vector] + [np.eye(self.dim)] * order
        return [_lifting(_kind_of(entry))([vector])]

    def in_parts(self, node: Node) -> Network | Node:
        """See `Form`."""
        if len(node.ports) <= self.max_order:
            return node.but(key=Part(node.key, 0), entry=None)
        spiders = _spiders(_kind_of(node.entry))
        builder = Builder()
        outer, inner = builder.wires(node.ports), builder.wires(node.ports)
        builder.inline(spiders.substitute(lambda box: box.but(key=Part(node.key, 0))), inner)
        for number, (port, *wires) in enumerate(zip(node.ports, outer, inner), 1):
            builder.add(Node(node.name, tuple(wires), (port, port), key=Part(node.key, number)))
        return builder.build(outer, node.ports)

    def meanings(self, start: torch.Tensor, change: torch.Tensor) -> torch.Tensor:
        """See `Form`. A change is divided by the number of products that are summed for an output,
        so one learning rate suits words of every order.
        """
        return start + change / self.dim ** max(start.ndim - 2, 0)


def _kind_of(entry: Entry) -> Entry:
    """All that a word's spiders depend on."""
    return Entry("word", entry.type, role=entry.role, tags=entry.tags & {Tag.COMMAND})


@functools.lru_cache(maxsize=1024)
def _spiders(entry: Entry) -> Network:
    """A word's wiring, with one box on one wire for the word's vector."""
    builder, ports = Builder(), entry.wires
    wires, node = builder.wires(ports), word_node(entry, ())
    if entry.formula is None or len(ports) == 1:
        builder.join(*wires)
    elif entry.role in WIRED_ROLES:
        builder.inline(Wirer(None).wired(node), wires)
    else:
        builder.inline(Wirer(None).lifted(node), wires)
    if not builder.nodes:
        output = next((at for at, (_, adjoints) in enumerate(ports) if not adjoints), 0)
        builder.add(Node("word", (wires[output],), (ports[output],)))
    # All wires have one dimension, and the vector must show it for each of them.
    atoms = frozenset(atom for atom, _ in ports)
    builder.atoms = [own | atoms for own in builder.atoms]
    return builder.build(wires, ports).substitute(lambda box: box.but(key="vector", entry=None))


@functools.lru_cache(maxsize=1024)
def _lifting(entry: Entry) -> Contraction:
    return Contraction(_spiders(entry))


@dataclass(frozen=True)
class Effects:
    """``(I + R Rᵀ)⁻¹`` for each lemma, where ``R`` is learned.

    Whatever ``R`` is, that matrix is psd, and it is at most the identity, as negation needs.
    """

    dim: int
    spread: float

    def word(self, entry: Entry) -> Word | None:
        """See `Form`."""
        return None if entry.role in WIRED_ROLES else Word(entry.lemma.casefold(), "")

    def orders(self, entry: Entry) -> list[int]:
        """See `Form`."""
        return [2]

    def starts(self, entry: Entry, feature: np.ndarray) -> list[np.ndarray]:
        """See `Form`. ``R Rᵀ`` falls as the feature grows, which keeps the Löwner order."""
        values, axes = np.linalg.eigh(feature)
        room = 1 - 0.99 * values.clip(0, 1)  # At 0, R would get no gradient.
        return [axes * np.sqrt(self.spread * room) @ axes.T]

    def in_parts(self, node: Node) -> Network | Node:
        """See `Form`."""
        return node.but(key=Part(node.key, 0))

    def meanings(self, start: torch.Tensor, change: torch.Tensor) -> torch.Tensor:
        """See `Form`."""
        root = start + change / self.dim**0.5
        identity = torch.eye(self.dim, dtype=root.dtype, device=root.device)
        inverse = torch.linalg.inv(identity + root @ root.mT)
        return (inverse + inverse.mT) / 2
