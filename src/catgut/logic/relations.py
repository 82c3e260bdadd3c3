"""A formula's value in Rel: a Boolean array with one axis for each free variable.

A variable is a wire, so a conjunction under ∃ is a tensor network, contracted in the Boolean
semiring. Negation is the complement, and the only step that is not linear. A numeral contracts the
same network over the real numbers, which counts the witnesses.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from catgut._limits import MAX_RELATION_CELLS, bounded_depth
from catgut.errors import LimitError
from catgut.logic.first_order.propositions import (
    And,
    Counted,
    Equal,
    Exists,
    ForAll,
    Holds,
    Implies,
    Name,
    Not,
    Or,
    Outnumbers,
    Proposition,
    Quantity,
    Term,
    Unique,
    Variable,
    all_of,
    negate,
    substitute,
)
from catgut.logic.worlds import Table, World
from catgut.network.contraction import Contraction
from catgut.network.graph import Network, Node
from catgut.network.semirings import BOOLEAN, REAL, Semiring

MANY = 3
"""The least number that is "many", and no longer "few"."""
_ENTITY = ("entity", 0)


class Relation(NamedTuple):
    """An array whose axes are these variables."""

    array: np.ndarray
    variables: tuple[Variable, ...]


def holds_in(proposition: Proposition, world: World) -> bool:
    """Whether a formula with no free variable is true in a world."""
    with bounded_depth("the formula"):
        return bool(_Functor(world).relation(proposition).array)


class _Functor:
    def __init__(self, world: World) -> None:
        self.world = world

    def relation(self, proposition: Proposition) -> Relation:
        return self.contract(list(self.factors(proposition)), proposition.free, BOOLEAN)

    def factors(self, proposition: Proposition) -> Iterator[Relation]:
        """The boxes of a formula's network. A wire that is not a free variable is discarded."""
        match proposition:
            case Holds(predicate, terms):
                for table in self.world.tables(predicate):
                    yield self.box(table, terms)
            case Equal(left, right):
                diagonal = frozenset((entity, entity) for entity in range(self.world.size))
                yield self.box(Table(diagonal, (0, 1)), (left, right))
            case And(operands):
                for operand in operands:
                    yield from self.factors(operand)
            case Exists(variable, (body,)):
                yield from self.factors(substitute(body, variable, Variable()))
            case Not((operand,)):
                array, variables = self.relation(operand)
                yield Relation(~array, variables)
            case Or(operands):
                yield from self.factors(negate(all_of(map(negate, operands))))
            case Implies((condition, consequence)):
                yield from self.factors(negate(all_of([condition, negate(consequence)])))
            case ForAll(variable, (body,)):
                yield from self.factors(negate(Exists(variable, (_counterexample(body),))))
            case Unique(variable, (body,), term):
                yield from self.factors(substitute(body, variable, term))
                others = tuple(one for one in body.free if one is not variable)
                yield Relation(self.count(variable, body, others) == 1, others)
            case Outnumbers(variable, bodies):
                first, second = (self.count(variable, body, proposition.free) for body in bodies)
                yield Relation(first > second, proposition.free)
            case Counted():
                yield Relation(self.compare(proposition), proposition.free)

    def compare(self, proposition: Counted) -> np.ndarray:
        variable, free, number = proposition.variable, proposition.free, proposition.number
        count = self.count(variable, all_of(proposition.bodies), free)
        if proposition.quantity == Quantity.MOST:
            return 2 * count > self.count(variable, proposition.bodies[0], free)
        number = MANY if number is None else min(number, self.world.size + 1)
        match proposition.quantity:
            case Quantity.AT_MOST:
                return count <= number
            case Quantity.EXACTLY:
                return count == number
            case Quantity.FEW:
                return count < number
        return count >= number

    def count(self, variable: Variable, body: Proposition, free: Sequence[Variable]) -> np.ndarray:
        """Of how many entities the body holds, for each value of the other variables."""
        array, variables = self.relation(body)
        ones = Relation(np.ones(self.world.size, np.float32), (variable,))
        witnesses = Relation(np.asarray(array, np.float32), variables)
        return self.contract([witnesses, ones], free, REAL).array

    def box(self, table: Table, terms: Sequence[Term]) -> Relation:
        """The facts that agree with the names and with any variable that is used twice."""
        used = [(at, terms[place]) for at, place in enumerate(table.columns) if place is not None]
        rows = np.array(list(table.facts), int).reshape(len(table.facts), len(table.columns))
        first_column: dict[Variable, int] = {}
        for column, term in used:
            if isinstance(term, Name):
                rows = rows[rows[:, column] == self.world.entity(term)]
            else:
                rows = rows[rows[:, column] == rows[:, first_column.setdefault(term, column)]]
        array = np.zeros(self.shape(len(first_column)), bool)
        if len(rows):
            array[tuple(rows[:, column] for column in first_column.values())] = True
        return Relation(array, tuple(first_column))

    def shape(self, axes: int) -> tuple[int, ...]:
        if self.world.size**axes > MAX_RELATION_CELLS:
            raise LimitError(
                f"the sentence relates {axes} entities at once, and in a world of "
                f"{self.world.size:,} that passes the limit of {MAX_RELATION_CELLS:,} cells"
            )
        return (self.world.size,) * axes

    def contract(
        self, boxes: Sequence[Relation], outputs: Sequence[Variable], semiring: Semiring
    ) -> Relation:
        outputs = tuple(outputs)
        if len(boxes) == 1 and boxes[0].variables == outputs:
            return Relation(np.asarray(boxes[0].array), outputs)
        self.shape(len(outputs))
        variables = dict.fromkeys([*outputs, *(one for box in boxes for one in box.variables)])
        wires = {variable: wire for wire, variable in enumerate(variables)}
        nodes = tuple(
            Node("relation", tuple(map(wires.__getitem__, axes)), (_ENTITY,) * len(axes), key=key)
            for key, (_, axes) in enumerate(boxes)
        )
        atoms = (frozenset([_ENTITY[0]]),) * len(wires)
        network = Network(atoms, nodes, tuple(range(len(outputs))), (_ENTITY,) * len(outputs))
        contraction = Contraction(network, {_ENTITY[0]: self.world.size}, semiring=semiring)
        return Relation(np.asarray(contraction([box.array for box in boxes])), outputs)


def _counterexample(body: Proposition) -> Proposition:
    """The negation of a formula, as a network that needs no complement of a wide relation."""
    if isinstance(body, Implies):
        return all_of([body.operands[0], _counterexample(body.operands[1])])
    if isinstance(body, ForAll):
        return Exists(body.variable, (_counterexample(body.bodies[0]),))
    return body.operands[0] if isinstance(body, Not) else negate(body)
