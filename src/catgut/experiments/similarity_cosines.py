"""The cosines of many pairs of phrases, without building the matrices that some models give them.

A meaning that is a polynomial in its words is a sum of networks. The inner product of two is then
the sum, over pairs of terms, of the closed network that joins their outputs. The planner contracts
that in the cheapest order, so a Kronecker model costs O(d) a pair, not O(d²).
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from catgut._limits import MEMORY_BUDGET
from catgut._pieces import pieces
from catgut.errors import CatgutError, LimitError, ShapeError
from catgut.experiments.similarity_sets import RatedPair
from catgut.experiments.similarity_verbs import VerbArrays
from catgut.grammar.terms import Const
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node
from catgut.semantics.expressions import Expression, to_wires
from catgut.semantics.models import MODELS, Composition
from catgut.semantics.verb_models import KRONECKER_REMEDY
from catgut.words.vectors import Vectors

_BATCH_BYTES = 2**24
_PRODUCTS = ((0, 1), (0, 0), (1, 1))
"""The sides that meet in ``⟨a, b⟩``, ``⟨a, a⟩`` and ``⟨b, b⟩``."""


def cosines(
    pairs: Sequence[RatedPair],
    compose: Callable[[str], Composition],
    vectors: Vectors,
    relations: VerbArrays | None = None,
) -> np.ndarray:
    """The cosine of each pair, or NaN where a meaning is zero.

    Args:
        pairs: Pairs whose words all have vectors.
        compose: Gives the composition of a shape.
        vectors: The words' vectors.
        relations: The verbs' matrices or cubes. With None, a verb's matrix is its vector ⊗ itself.
    """
    by_shapes = defaultdict(list)
    for number, pair in enumerate(pairs):
        by_shapes[pair.first.shape, pair.second.shape].append(number)
    products = np.empty((len(_PRODUCTS), len(pairs)))
    for (first, second), numbers in by_shapes.items():
        inner = _InnerProducts(compose(first), compose(second), relational=relations is not None)
        for batch in inner.batches(pairs, numbers, vectors.dim):
            arrays = _WordArrays([pairs[number] for number in batch], vectors, relations)
            with np.errstate(all="ignore"):
                products[:, batch] = inner(arrays)
    if not np.isfinite(products).all():
        raise CatgutError("a meaning is not finite: scale the vectors down")
    lengths = np.sqrt(np.maximum(products[1:], 0)).prod(axis=0)
    found = np.divide(products[0], lengths, out=np.full(len(pairs), np.nan), where=lengths > 0)
    return found.round(13)  # Equal cosines must tie, whatever the order of their sums.


@dataclass(frozen=True, kw_only=True)
class _Slot:
    """A word's side of the pair (0 or 1), its position there, and the rank of its array.

    A learned verb has two matrices in one position, which have a ``name`` each.
    """

    side: int
    position: int
    rank: int
    name: str
    word: Const = field(compare=False)

    @classmethod
    def of(cls, side: int, word: Const, rank: int) -> _Slot:
        assert word.position is not None
        return cls(side=side, position=word.position, rank=rank, name=word.name, word=word)


class _WordArrays:
    """For a batch of pairs of two shapes, the array in each slot."""

    def __init__(
        self, pairs: Sequence[RatedPair], vectors: Vectors, relations: VerbArrays | None
    ) -> None:
        self._pairs, self._vectors, self._relations = pairs, vectors, relations
        self._stacks: dict[tuple[int, int], np.ndarray] = {}

    def __getitem__(self, slot: Hashable) -> np.ndarray:
        assert isinstance(slot, _Slot)
        phrase = self._pairs[0].phrases[slot.side]
        if slot.rank > 1 and self._relations is not None and phrase.roles[slot.position] == "verb":
            verb = phrase.words[slot.position]  # The batch has one verb.
            return self._relations.array(verb, slot.word, slot.rank)
        place = slot.side, slot.position
        if place not in self._stacks:
            words = [pair.phrases[slot.side].words[slot.position] for pair in self._pairs]
            self._stacks[place] = self._vectors.rows(words)
        stack = self._stacks[place]
        return stack if slot.rank == 1 else stack[:, :, None] * stack[:, None, :]


class _InnerProducts:
    """The `_PRODUCTS` of the meanings of two shapes."""

    def __init__(self, first: Composition, second: Composition, *, relational: bool) -> None:
        if first.rank != second.rank:
            message = f"{first.text} and {second.text} have different ranks, so they have no cosine"
            is_kronecker = first.model is MODELS["kronecker"]
            raise ShapeError(f"{message}. {KRONECKER_REMEDY}" if is_kronecker else message)
        self.sides = first, second
        word_rank = max(rank for side in self.sides for _, rank in side.words)
        self.by_verb = relational and word_rank > 1
        self.largest_rank = max(first.rank, word_rank)
        # For each product, the closed networks that add up to it. With none, meanings are built.
        self.sums: list[list[Contraction]] = []
        if self.largest_rank > 1 and all(map(_is_polynomial, self.sides)):
            terms = [
                [_in_slots(network, side, relational) for network in _networks(composition)]
                for side, composition in enumerate(self.sides)
            ]
            self.sums = [
                [Contraction(_joined(a, b)) for a in terms[left] for b in terms[right]]
                for left, right in _PRODUCTS
            ]

    def batches(
        self, pairs: Sequence[RatedPair], numbers: list[int], dim: int
    ) -> Iterator[list[int]]:
        """The pairs with these numbers, in batches that fit in memory.

        With relational verbs a batch has one verb on each side, so that their matrices meet once.
        """
        pair_bytes = 8 * dim if self.sums else 8 * dim**self.largest_rank
        if pair_bytes > MEMORY_BUDGET / 16:
            raise LimitError(f"{dim} dimensions are too many for {self.sides[0].text}")
        groups = defaultdict(list)
        for number in numbers:
            pair = pairs[number]
            groups[(pair.first.verb, pair.second.verb) if self.by_verb else None].append(number)
        for group in groups.values():
            for piece in pieces(len(group), pair_bytes, _BATCH_BYTES):
                yield group[piece]

    def __call__(self, arrays: _WordArrays) -> np.ndarray:
        """An array [product, pair]."""
        if self.sums:
            products = [
                sum(term([arrays[slot] for slot in term.keys]) for term in terms)
                for terms in self.sums
            ]
        else:
            meanings = [self._meaning(side, arrays) for side in (0, 1)]
            axes = tuple(range(-self.sides[0].rank, 0))
            products = [(meanings[i].conj() * meanings[j]).sum(axes) for i, j in _PRODUCTS]
        return np.real(np.broadcast_arrays(*products)).reshape(len(_PRODUCTS), -1)

    def _meaning(self, side: int, arrays: _WordArrays) -> np.ndarray:
        return self.sides[side](lambda word, rank: arrays[_Slot.of(side, word, rank)])


def _is_polynomial(composition: Composition) -> bool:
    def has_no_call(expression: Expression) -> bool:
        return expression.operation != "call" and all(map(has_no_call, expression.parts))

    return composition.contraction is not None or has_no_call(composition.expression)


def _monomials(expression: Expression) -> list[Expression]:
    """The terms of an expression with its sums multiplied out."""
    parts = list(map(_monomials, expression.parts))
    if expression.operation == "+":
        return parts[0] + parts[1]
    return [replace(expression, parts=choice) for choice in itertools.product(*parts)]


def _networks(composition: Composition) -> Iterator[Network]:
    """The networks whose sum is a polynomial meaning."""
    if composition.contraction is not None:
        yield composition.contraction.network
        return
    for monomial in _monomials(composition.expression):
        builder = Builder()
        wires = to_wires(monomial, builder)
        yield builder.build(wires, [("d", 0)] * len(wires))


def _in_slots(network: Network, side: int, relational: bool) -> Network:
    """Key each word by its `_Slot`. A Kronecker matrix becomes its two vectors."""

    def image(node: Node) -> Network | Node:
        if node.entry is None:
            return node
        if len(node.wires) == 1 or (relational and node.entry.name == "verb"):
            return replace(node, key=_Slot.of(side, node.entry, len(node.wires)))
        builder = Builder()
        wires = builder.wires(node.ports)
        vector = replace(node, ports=node.ports[:1], key=_Slot.of(side, node.entry, 1))
        for wire in wires:
            builder.add(replace(vector, wires=(wire,)))
        return builder.build(wires, node.ports)

    return network.substitute(image)


def _joined(first: Network, second: Network) -> Network:
    """The closed network of the inner product of two states."""
    builder = Builder()
    wires = builder.wires(first.ports)
    builder.inline(first.conjugated(), wires)
    builder.inline(second, wires)
    return builder.build((), ())
