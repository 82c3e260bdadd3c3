"""The cosines of many pairs of phrases, without building the matrices that some models give them.

A meaning that is a polynomial in its words is a sum of networks. The inner product of two is then the sum, over
pairs of terms, of the closed network that joins their outputs, and the planner contracts that in the cheapest order:
a Kronecker model costs O(d) a pair, not O(d²).
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from catgut._limits import MEMORY_BUDGET
from catgut.errors import CatgutError, LimitError, ShapeError
from catgut.experiments.similarity_sets import Pair, Phrase
from catgut.experiments.similarity_verbs import Relations
from catgut.grammar.terms import Const
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node
from catgut.semantics.expressions import Expression, to_wires
from catgut.semantics.models import Composition
from catgut.words.vectors import Vectors

_BATCH_BYTES = 2**24
Lookup = Callable[[int, int, int], np.ndarray]
"""The array of a word, given its side of the pair, its position and its rank."""


def cosines(
    pairs: Sequence[Pair],
    compose: Callable[[str], Composition],
    vectors: Vectors,
    relations: Relations | None = None,
) -> np.ndarray:
    """The cosine of each pair, or NaN where a meaning is zero. ``compose`` gives the composition of a shape."""
    groups = defaultdict(list)
    for index, pair in enumerate(pairs):
        groups[pair.first.shape, pair.second.shape].append(index)
    products = np.empty((3, len(pairs)))
    for shapes, indices in groups.items():
        inner = _Inner(compose(shapes[0]), compose(shapes[1]), relations is not None)
        for batch in inner.batches(pairs, indices, vectors.dim):
            sides = (
                [pairs[index].first for index in batch],
                [pairs[index].second for index in batch],
            )
            with np.errstate(all="ignore"):
                products[:, batch] = inner(_lookup(sides, vectors, relations))
    if not np.isfinite(products).all():
        raise CatgutError("a meaning is not finite: scale the vectors down")
    lengths = np.sqrt(np.maximum(products[1:], 0)).prod(axis=0)
    found = np.divide(products[0], lengths, out=np.full(len(pairs), np.nan), where=lengths > 0)
    return found.round(13)  # Equal cosines must tie, whatever the order of their sums.


def _lookup(
    sides: Sequence[Sequence[Phrase]], vectors: Vectors, relations: Relations | None
) -> Lookup:
    stacks: dict[tuple[int, int], np.ndarray] = {}

    def lookup(side: int, position: int, rank: int) -> np.ndarray:
        words = [phrase.words[position] for phrase in sides[side]]
        if rank == 2 and relations is not None and sides[side][0].shape.split()[position] == "verb":
            return relations.matrix(words[0])  # The whole batch has this verb.
        if (side, position) not in stacks:
            stacks[side, position] = np.array([vectors[word] for word in words])
        stack = stacks[side, position]
        return stack if rank == 1 else stack[:, :, None] * stack[:, None, :]

    return lookup


class _Inner:
    """``⟨a, b⟩``, ``⟨a, a⟩`` and ``⟨b, b⟩`` for a batch of pairs of two shapes."""

    def __init__(self, first: Composition, second: Composition, relational: bool) -> None:
        if first.rank != second.rank:
            raise ShapeError(
                f"{first.text} and {second.text} have different ranks, so they have no cosine"
            )
        self.sides = first, second
        word_rank = max(rank for side in self.sides for _, rank in side.words)
        self.by_verb = relational and word_rank == 2
        self.rank = max(first.rank, word_rank)
        self.contractions: list[list[Contraction]] = []
        if self.rank > 1 and all(map(_is_polynomial, self.sides)):
            terms = [
                [_keyed(network, side, relational) for network in _networks(composition)]
                for side, composition in enumerate(self.sides)
            ]
            self.contractions = [
                [Contraction(_joined(a, b)) for a in terms[i] for b in terms[j]]
                for i, j in ((0, 1), (0, 0), (1, 1))
            ]

    def batches(self, pairs: Sequence[Pair], indices: list[int], dim: int) -> Iterator[list[int]]:
        """With relational verbs a batch has one verb on each side, so that their matrices meet once for all of it."""
        size = 8 * dim ** (1 if self.contractions else self.rank)
        if size > MEMORY_BUDGET / 16:
            raise LimitError(f"{dim} dimensions are too many for {self.sides[0].text}")
        step, groups = max(_BATCH_BYTES // size, 1), defaultdict(list)
        for index in indices:
            groups[
                (pairs[index].first.verb, pairs[index].second.verb) if self.by_verb else None
            ].append(index)
        for group in groups.values():
            yield from (group[start : start + step] for start in range(0, len(group), step))

    def __call__(self, lookup: Lookup) -> np.ndarray:
        products: list[Any]
        if self.contractions:
            products = [
                sum(run([lookup(*key) for key in run.keys]) for run in runs)  # type: ignore[misc]
                for runs in self.contractions
            ]
        else:
            a, b = self._value(0, lookup), self._value(1, lookup)
            axes = tuple(range(-self.sides[0].rank, 0))
            products = [(x.conj() * y).sum(axes) for x, y in ((a, b), (a, a), (b, b))]
        return np.real(np.broadcast_arrays(*products)).reshape(3, -1)

    def _value(self, side: int, lookup: Lookup) -> np.ndarray:
        return self.sides[side](lambda word, rank: lookup(side, _position(word), rank))


def _position(word: Const) -> int:
    assert word.position is not None
    return word.position


def _is_polynomial(composition: Composition) -> bool:
    def check(expression: Expression) -> bool:
        return expression.operation != "call" and all(map(check, expression.parts))

    return composition.contraction is not None or check(composition.expression)


def _monomials(expression: Expression) -> list[Expression]:
    """The terms of an expression with its sums multiplied out."""
    parts = list(map(_monomials, expression.parts))
    if expression.operation == "+":
        return parts[0] + parts[1]
    return [replace(expression, parts=choice) for choice in itertools.product(*parts)]


def _networks(composition: Composition) -> Iterator[Network]:
    if composition.contraction is not None:
        yield composition.contraction.network
        return
    for monomial in _monomials(composition.expression):
        builder = Builder()
        wires = to_wires(monomial, builder)
        yield builder.build(wires, [("d", 0)] * len(wires))


def _keyed(network: Network, side: int, relational: bool) -> Network:
    """Key each word as `Lookup` asks. A Kronecker matrix becomes its two vectors."""

    def image(node: Node) -> Network | Node:
        if node.entry is None:
            return node
        if len(node.wires) == 1 or (relational and node.entry.name == "verb"):
            return replace(node, key=(side, _position(node.entry), len(node.wires)))
        builder = Builder()
        wires = builder.wires(node.ports)
        for wire in wires:
            builder.add(
                replace(
                    node, wires=(wire,), ports=node.ports[:1], key=(side, _position(node.entry), 1)
                )
            )
        return builder.build(wires, node.ports)

    return network.substitute(image)


def _joined(first: Network, second: Network) -> Network:
    builder = Builder()
    wires = builder.wires(first.ports)
    builder.inline(first.conjugated(), wires)
    builder.inline(second, wires)
    return builder.build((), ())
