"""A Kraus diagram of cups, caps, swaps and spiders fuses to a set partition of its legs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from catgut.network.graph import Builder, Network, Port, discard

INPUTS = "nvopqr"
"""The input legs, in order. The output leg is ``s``."""
SPACE = "m"
"""The one atomic type of a rule's wires."""
_ORDER = INPUTS + "s"


class Block(NamedTuple):
    """Legs that one spider joins, and whether it also has a leg into the environment."""

    legs: str
    env: bool

    def __str__(self) -> str:
        return f"{self.legs}e" if self.env else self.legs


class Partition(tuple[Block, ...]):
    """Blocks, ordered by their first legs. Its ``str`` is the rule's id."""

    __slots__ = ()

    @staticmethod
    def read(text: str) -> Partition | None:
        """The partition with these blocks in any order, or None if they do not partition legs."""
        blocks = [Block(part.replace("e", "", 1), "e" in part) for part in text.split("-")]
        legs = "".join(block.legs for block in blocks)
        if (
            len(legs) < 2
            or sorted(legs) != sorted(INPUTS[: len(legs) - 1] + "s")
            or not all(b.legs for b in blocks)
        ):
            return None
        return Partition.of(blocks)

    @staticmethod
    def of(blocks: list[Block]) -> Partition:
        """The partition with these blocks, each put in order."""
        ordered = [Block("".join(sorted(legs, key=_ORDER.index)), env) for legs, env in blocks]
        return Partition(sorted(ordered, key=lambda block: _ORDER.index(block.legs[0])))

    @property
    def inputs(self) -> int:
        """How many matrices the rule takes."""
        return sum(len(block.legs) for block in self) - 1

    @property
    def touched(self) -> int:
        """How many environment legs it needs."""
        return len([block for block in self if block.env])

    @property
    def output(self) -> Block:
        """The block that holds the leg ``s``."""
        return next(block for block in self if block.legs[-1] == "s")

    def renamed(self, old: str, new: str) -> Partition:
        """With each leg of ``old`` given the name at the same place in ``new``."""
        return Partition.of(
            [Block(legs.translate(str.maketrans(old, new)), env) for legs, env in self]
        )

    def __str__(self) -> str:
        return "-".join(map(str, self))


def partitions(inputs: int, env: int) -> Iterator[Partition]:
    """Every partition that needs at most ``env`` environment legs.

    Legs into the environment are traced out, so a block with several equals a block with one.

    >>> [str(partition) for partition in partitions(1, 1)]
    ['ns', 'nse', 'n-s', 'ne-s', 'n-se']
    """
    for blocks in set_partitions(INPUTS[:inputs] + "s"):
        for count in range(min(env, len(blocks)) + 1):
            for touched in itertools.combinations(blocks, count):
                yield Partition([Block(legs, legs in touched) for legs in blocks])


def set_partitions(legs: str) -> Iterator[list[str]]:
    """Each way to divide the legs into blocks."""
    if not legs:
        yield []
        return
    for blocks in set_partitions(legs[:-1]):
        for index in range(len(blocks)):
            yield [*blocks[:index], blocks[index] + legs[-1], *blocks[index + 1 :]]
        yield [*blocks, legs[-1]]


def open_rule(inputs: int) -> tuple[Builder, tuple[int, ...], tuple[Port, ...]]:
    """A builder with a wire for each input and for the output, those wires, and their types."""
    builder, ports = Builder(), ((SPACE, 0),) * (inputs + 1)
    return builder, builder.wires(ports), ports


def kraus_network(partition: Partition, idle: bool = False) -> Network:
    """``K``: the inputs, the output, and then the environment. An ``idle`` leg touches nothing."""
    builder = Builder()
    wires = {block: builder.wire(SPACE) for block in partition}
    legs = {leg: wire for block, wire in wires.items() for leg in block.legs}
    boundary = [legs[leg] for leg in INPUTS[: partition.inputs] + "s"]
    boundary += [wire for block, wire in wires.items() if block.env]
    if idle:
        boundary.append(builder.wire(SPACE))
    return builder.build(boundary, [(SPACE, 0)] * len(boundary), partition.inputs)


def trace_environment(kraus: Network) -> Network:
    """Discard every output of ``K`` but the first."""
    builder, kept = Builder(kraus.atoms), kraus.inputs + 1
    builder.nodes = list(kraus.nodes)
    for wire, (atom, _) in zip(kraus.boundary[kept:], kraus.ports[kept:]):
        builder.add(discard(wire, atom))
    return builder.build(kraus.boundary[:kept], kraus.ports[:kept], kraus.inputs)


def fuse(network: Network) -> tuple[Partition, int]:
    """The partition of a network of spiders and discards with one output, and its power of m.

    Doubled, a closed wire is two loops, or one if it is discarded.
    """
    discarded = {node.wires[0] for node in network.nodes if node.discard}
    legs = dict.fromkeys(range(len(network.atoms)), "")
    for leg, wire in zip(INPUTS[: network.inputs] + "s", network.boundary):
        legs[wire] += leg
    power = sum(1 if wire in discarded else 2 for wire, found in legs.items() if not found)
    return Partition.of(
        [Block(found, wire in discarded) for wire, found in legs.items() if found]
    ), power


def nest(
    outer: Partition, inner: Partition, outer_legs: str, inner_legs: str
) -> tuple[Partition, int]:
    """Two rules as one of three inputs. The leg ``x`` of ``outer`` takes ``inner``'s output."""
    builder = Builder()
    wires = {leg: builder.wire(SPACE) for leg in "nvosx"}
    for partition, legs in ((inner, inner_legs + "x"), (outer, outer_legs + "s")):
        builder.inline(trace_environment(kraus_network(partition)), [wires[leg] for leg in legs])
    return fuse(builder.build([wires[leg] for leg in "nvos"], [(SPACE, 0)] * 4, 3))
