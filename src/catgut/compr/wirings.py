"""Kraus diagrams with two colours of spider, as systems of linear equations on indices.

Once spiders of one colour have fused, a copying spider is a variable, and an adding spider is an
equation on the variables that it touches. Row reduction tells which systems are the same rule.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut._limits import Work
from catgut.compr.closed_forms import Divisor
from catgut.compr.partitions import INPUTS, SPACE, Block, set_partitions
from catgut.network.graph import Builder, Network, adder

HIDDEN = "abcdfghijk"
"""The names of the variables that hold no input and not the output."""
_ORDER = INPUTS + "s" + HIDDEN
_MAX_WIRINGS = 400_000

Row = tuple[int, ...]
Matrix = tuple[Row, ...]


class Wiring(NamedTuple):
    """Its ``str`` is the rule's id.

    Attributes:
        blocks: The variables. Each is named after its first leg, or by a letter of `HIDDEN`.
        equations: For each adding spider, a sign or 0 for each block. 1 is a leg that goes in.
    """

    blocks: tuple[Block, ...]
    equations: Matrix

    @staticmethod
    def read(text: str) -> Wiring | None:
        """The wiring that an id with an adding spider describes.

        >>> Wiring.read("ns-vo~n")
        Wiring(blocks=(Block(legs='ns', env=False), Block(legs='v', env=False), \
Block(legs='o', env=False)), equations=((-1, 1, 1),))
        """
        parts = text.split("-")
        blocks = [
            Block(part.removesuffix("e"), part.endswith("e")) for part in parts if "~" not in part
        ]
        sums = [part.replace("0", "").split("~", 1) for part in parts if "~" in part]
        written = "".join(block.legs for block in blocks)
        named = {name for sides in sums for name in "".join(sides)}
        blocks += [Block(name, False) for name in named.difference(written)]
        letters = "".join(block.legs for block in blocks)
        inputs = len([letter for letter in letters if letter in INPUTS])
        legs = sorted(letter for letter in letters if letter not in HIDDEN)
        is_whole = inputs and legs == sorted(INPUTS[:inputs] + "s")
        if not sums or not is_whole or len(set(letters)) < len(letters):
            return None
        if not all(own and (len(own) == 1 or set(own).isdisjoint(HIDDEN)) for own, _ in blocks):
            return None
        blocks = [Block("".join(sorted(own, key=_ORDER.index)), env) for own, env in blocks]
        blocks.sort(key=lambda block: _ORDER.index(block.legs[0]))
        equations = tuple(
            tuple(left.count(block.legs[0]) - right.count(block.legs[0]) for block in blocks)
            for left, right in sums
        )
        found = Wiring(tuple(blocks), equations)
        return found if str(found) == text and all(map(any, equations)) else None

    def __str__(self) -> str:
        """Its blocks, less those that are one leg and are in an equation; then its equations."""
        parts = [
            str(block)
            for place, block in enumerate(self.blocks)
            if len(str(block)) > 1 or not any(row[place] for row in self.equations)
        ]
        for row in self.equations:
            left = "".join(block.legs[0] * max(c, 0) for block, c in zip(self.blocks, row))
            right = "".join(block.legs[0] * max(-c, 0) for block, c in zip(self.blocks, row))
            parts.append(f"{left or 0}~{right or 0}")
        return "-".join(parts)

    @property
    def legs(self) -> str:
        """The inputs, and then the output."""
        count = len([leg for block in self.blocks for leg in block.legs if leg in INPUTS])
        return INPUTS[:count] + "s"

    @property
    def touches_environment(self) -> bool:
        """Whether it needs an environment leg."""
        return any(block.env for block in self.blocks)

    @property
    def spiders(self) -> int:
        """How many there are, without that of an idle leg."""
        columns = ([row[place] for row in self.equations] for place in range(len(self.blocks)))
        copying = [block for block, own in zip(self.blocks, columns) if _is_spider(block, own)]
        return len(copying) + len(self.equations)

    def network(self, idle: bool = False) -> Network:
        """``K``: the inputs, the output, and then the environment."""
        builder = Builder()
        wires = [builder.wire(SPACE) for _ in self.blocks]
        for row in self.equations:
            left = [wire for wire, sign in zip(wires, row) for _ in range(sign)]
            right = [wire for wire, sign in zip(wires, row) for _ in range(-sign)]
            builder.add(adder(left, right, SPACE))
        boundary = [wires[self._place(leg)] for leg in self.legs]
        boundary += [wire for wire, block in zip(wires, self.blocks) if block.env]
        if idle:
            boundary.append(builder.wire(SPACE))
        return builder.build(boundary, [(SPACE, 0)] * len(boundary), len(self.legs) - 1)

    def _place(self, leg: str) -> int:
        return next(place for place, block in enumerate(self.blocks) if leg in block.legs)

    def divisor(self) -> Divisor:
        """The largest eigenvalue on identity inputs.

        It is the sum of the output's row 0, which counts the solutions of the doubled equations.
        """
        count = len(self.blocks)
        rows = [row + (0,) * count for row in self.equations]
        rows += [(0,) * count + row for row in self.equations]
        rows.append(_unit(self._place("s"), 2 * count))
        for place, block in enumerate(self.blocks):
            if block.env or block.legs[0] in INPUTS:  # Its ket and its bra are equal.
                rows.append(_unit(place, count) + tuple(-c for c in _unit(place, count)))
        diagonal = _diagonal(rows)
        return Divisor(2 * count - len(diagonal), tuple(sorted(k for k in diagonal if k > 1)))

    def canonical(self) -> tuple[Matrix, Matrix]:
        """Two wirings are one rule, up to a scalar, just when these agree.

        The first system says which indices the legs can have. The second says which they can have
        while the environment's are 0, which is how far a ket may differ from its bra.
        """
        names = [block.legs for block in self.blocks if block.legs in HIDDEN] + list(self.legs)
        width, hidden = len(names), len(names) - len(self.legs)
        columns = [names.index(block.legs[0]) for block in self.blocks]
        rows = []
        for row in self.equations:
            spread = dict(zip(columns, row))
            rows.append(tuple([spread.get(column, 0) for column in range(width)]))
        for block, column in zip(self.blocks, columns):
            for leg in block.legs[1:]:
                rows.append(
                    tuple(map(int.__sub__, _unit(column, width), _unit(names.index(leg), width)))
                )
        silent = [_unit(column, width) for block, column in zip(self.blocks, columns) if block.env]
        return _on_legs(tuple(rows), hidden), _on_legs((*silent, *rows), hidden)


def _is_spider(block: Block, column: Sequence[int]) -> bool:
    """A variable with two ends is a plain wire."""
    ends = sum(map(abs, column)) + (0 if block.legs in HIDDEN else len(block.legs))
    return ends != (1 if block.env else 2)


@functools.cache
def _unit(place: int, width: int) -> Row:
    return tuple(1 if column == place else 0 for column in range(width))


@functools.lru_cache(maxsize=4096)
def _on_legs(matrix: Matrix, hidden: int) -> Matrix:
    """The reduced rows, in whole numbers, that hold none of the first ``hidden`` variables."""
    waiting: list[Row] = list(matrix)
    reduced: list[Row] = []
    for column in range(len(matrix[0]) if matrix else 0):
        pivot = next((row for row in waiting if row[column]), None)
        if pivot is None:
            continue
        waiting.remove(pivot)
        waiting = [_cleared(row, pivot, column) for row in waiting]
        if column >= hidden:
            reduced = [*(_cleared(row, pivot, column) for row in reduced), pivot]
    return tuple(_primitive(row[hidden:]) for row in reduced)


def _cleared(row: Row, pivot: Row, column: int) -> Row:
    if not row[column]:
        return row
    return tuple([own * pivot[column] - other * row[column] for own, other in zip(row, pivot)])


def _primitive(row: Row) -> Row:
    divisor = math.gcd(*row) if next(filter(None, row)) > 0 else -math.gcd(*row)
    return tuple([entry // divisor for entry in row])


def _diagonal(matrix: Sequence[Row]) -> list[int]:
    """The nonzero entries of a diagonal matrix with as many solutions, modulo any m."""
    rows, diagonal = [list(row) for row in matrix], []
    while entries := [(abs(c), i, j) for i, row in enumerate(rows) for j, c in enumerate(row) if c]:
        size, i, j = min(entries)
        pivot = rows[i]
        for row in rows:  # Euclid's algorithm, down the pivot's column and then along its row.
            times = 0 if row is pivot else row[j] // pivot[j]
            row[:] = [own - times * other for own, other in zip(row, pivot)]
        for column in range(len(pivot)):
            times = 0 if column == j else pivot[column] // pivot[j]
            for row in rows:
                row[column] -= times * row[j]
        if len([c for c in (*pivot, *(row[j] for row in rows)) if c]) == 2:
            diagonal.append(size)
            del rows[i]
    return diagonal


def spider_count(wiring: Wiring, env: int) -> int:
    """Its spiders, with one for an idle leg if it has an environment and does not touch it."""
    return wiring.spiders + 1 if env and not wiring.touches_environment else wiring.spiders


@functools.lru_cache(maxsize=16)
def simplest_wirings(inputs: int, env: int, spiders: int) -> tuple[Wiring, ...]:
    """The simplest wiring of each rule that has one within so many spiders and environment legs."""

    def complexity(wiring: Wiring) -> tuple[int, ...]:
        wires = sum(abs(sign) for row in wiring.equations for sign in row)
        lopsided = sum(abs(sum(row) - 1) for row in wiring.equations)
        return spider_count(wiring, env), len(wiring.equations), wires, len(wiring.blocks), lopsided

    best: dict[tuple[Matrix, Matrix], Wiring] = {}
    work = Work("listing the rules of two colours", _MAX_WIRINGS)
    found = []
    for legs in set_partitions(INPUTS[:inputs] + "s"):
        for wiring in _Search(legs, env, spiders).extend(Wiring((), ()), 0):
            work.spend()
            if spider_count(wiring, env) <= spiders and all(map(_is_adder, wiring.equations)):
                found.append(wiring._replace(equations=tuple(map(_merging, wiring.equations))))
    for wiring in sorted(found, key=complexity):
        best.setdefault(wiring.canonical(), wiring)
    return tuple(best.values())


def _merging(row: Row) -> Row:
    """The same equation, with at least as many legs going in as going out."""
    return row if sum(row) >= 0 else tuple([-sign for sign in row])


def _is_adder(row: Row) -> bool:
    """An adding spider with one leg in and one out is a plain wire, and would have fused away."""
    return sorted(filter(None, row)) != [-1, 1]


class _Search:
    """Adds variables one at a time. Equations are numbered and signed as they are first met."""

    def __init__(self, legs: Sequence[str], env: int, spiders: int) -> None:
        self.legs, self.env, self.spiders = legs, env, spiders

    def extend(self, wiring: Wiring, copying: int) -> Iterator[Wiring]:
        blocks, equations = wiring
        hidden = len(blocks) - len(self.legs)
        if hidden >= 0:
            yield wiring
        name = HIDDEN[hidden] if hidden >= 0 else self.legs[len(blocks)]
        has_room = len([block for block in blocks if block.env]) < self.env
        for env in (False, True) if has_room else (False,):
            block = Block(name, env)
            for column, is_spider in _columns(block, len(equations), self.spiders - copying):
                if hidden > 0 and self.repeats(wiring, column, env):
                    continue
                new_rows = ((0,) * len(blocks),) * (len(column) - len(equations))
                rows = zip(equations + new_rows, column)
                longer = Wiring((*blocks, block), tuple([(*row, sign) for row, sign in rows]))
                yield from self.extend(longer, copying + 1 if is_spider else copying)

    def repeats(self, wiring: Wiring, column: Row, env: bool) -> bool:
        """Hidden variables come in one order, and two that are alike do no more than one."""
        last = tuple(row[-1] for row in wiring.equations)
        was_new = not any(wiring.equations[-1][:-1])
        return (
            not was_new
            and len(column) == len(last)
            and (column, env) <= (last, wiring.blocks[-1].env)
        )


@functools.cache
def _columns(block: Block, equations: int, room: int) -> list[tuple[Row, bool]]:
    """The signs that a variable may have in the equations so far and in new ones."""
    columns = []
    for old in itertools.product((0, -1, 1), repeat=equations):
        for new in range(room - equations + 1):
            column = old + (1,) * new
            is_spider = _is_spider(block, column)
            if is_spider and len(column) == room:
                continue
            # A hidden variable may change its sign. A wire between two adding spiders fuses them.
            is_needed = next(filter(None, old), 1) < 0 and (is_spider or block.env)
            if block.legs not in HIDDEN or is_needed:
                columns.append((column, is_spider))
    return columns
