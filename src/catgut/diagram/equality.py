"""Comparing and simplifying diagrams up to snakes, swaps and spider fusion."""

from __future__ import annotations

from typing import Any

from discopy import closed, rigid
from discopy.grammar import pregroup

from catgut.diagram.derivations import FrobeniusCopying, diagram_term
from catgut.diagram.sentences import COPYING, term_network
from catgut.diagram.to_diagram import to_diagram
from catgut.diagram.to_network import to_network
from catgut.errors import choose
from catgut.network.compare import same_network
from catgut.network.graph import Network


def is_lcc(diagram: Any) -> bool:
    return isinstance(diagram, closed.Diagram) and not isinstance(diagram, rigid.Diagram)


def diagram_network(diagram: Any, copy: str = "cartesian") -> Network:
    """The network of any diagram. ``copy`` says what the `Copy` boxes of an LCC diagram mean."""
    choose("kind of copying", copy, COPYING)
    if not is_lcc(diagram):
        return to_network(diagram)
    return (
        term_network(*diagram_term(diagram))
        if copy == "cartesian"
        else to_network(FrobeniusCopying()(diagram))
    )


def equivalent(a: Any, b: Any, *, copy: str = "cartesian") -> bool:
    """Whether two diagrams, or readings, are equal up to snakes, swaps and spider fusion.

    Adjoints are ignored, and boxes count as equal when their names and wires are. A closed loop is a scalar that
    is not dropped. Equivalent diagrams have the same value whatever the arrays.

    >>> from discopy.frobenius import Id, Spider, Ty
    >>> x = Ty("x")
    >>> equivalent(Spider(1, 2, x) >> Spider(2, 1, x), Id(x)), equivalent(Spider(1, 0, x) >> Spider(0, 1, x), Id(x))
    (True, False)
    """
    return same_network(*(diagram_network(getattr(side, "diagram", side), copy) for side in (a, b)))


def simplify(diagram: Any, *, copy: str = "cartesian") -> Any:
    """An equivalent diagram with its snakes pulled straight, its spiders fused and needless swaps gone.

    A pregroup or LCC diagram gives a pregroup diagram, and any other a frobenius diagram.
    """
    diagram = getattr(diagram, "diagram", diagram)
    return to_diagram(
        diagram_network(diagram, copy),
        adjoints=is_lcc(diagram) or isinstance(diagram, pregroup.Diagram),
    )
