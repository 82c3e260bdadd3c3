"""The rules whose Kraus diagrams have adding spiders beside the paper's copying spiders."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from catgut._arrays import Array, ArrayLike
from catgut.compr.base import DiagramRule
from catgut.compr.closed_forms import ClosedForm, Divisor
from catgut.compr.derived_forms import derive
from catgut.compr.kraus_diagrams import KrausDiagram, outline
from catgut.compr.storage import SavedTerm
from catgut.compr.structural import StructuralRule, structural_rules
from catgut.compr.wirings import Wiring, simplest_wirings, spider_count
from catgut.network.graph import Network

if TYPE_CHECKING:
    from catgut.diagram.category import Diagram


class TwoColourRule(DiagramRule):
    """A rule of copying and adding spiders. It has the attributes of a `StructuralRule`.

    Calling it gives its formula, scaled so that identity inputs give largest eigenvalue 1.

    Args:
        wiring: Its variables and equations.
        idle: Whether a diagram that needs no environment has one leg into it, touching nothing.
        same_as: The structural rule that it equals, if any. It then goes by that rule's id.
    """

    def __init__(
        self, wiring: Wiring, idle: bool = True, same_as: StructuralRule | None = None
    ) -> None:
        self.wiring, self.same_as = wiring, same_as
        self.id = same_as.id if same_as else str(wiring)
        self.equation = same_as.equation if same_as else None
        self.model = same_as.model if same_as else None
        self.has_idle_leg = idle and not wiring.touches_environment
        self.spiders = wiring.spiders + 1 if self.has_idle_leg else wiring.spiders
        super().__init__(KrausDiagram(wiring.network()), self.id, divisor=wiring.divisor())

    @property
    def kraus_network(self) -> Network:
        """``K`` as a network, without any idle leg."""
        return self.kraus_diagram.network

    @cached_property
    def diagram(self) -> Diagram:
        return outline(self.wiring.network(self.has_idle_leg))

    @cached_property
    def _form(self) -> ClosedForm:
        """The value of the diagram without any idle leg."""
        if self.same_as is None:
            return derive(self.kraus_diagram.traced)
        return ClosedForm(self.same_as.formula, self.divisor.power - self.same_as.divisor.power)

    @property
    def formula(self) -> str:
        """The closed form, without its power of m."""
        return self._form.text

    @cached_property
    def closed_form(self) -> ClosedForm:
        return Divisor(-1).dividing(self._form) if self.has_idle_leg else self._form

    @property
    def scaled_form(self) -> ClosedForm:
        return self.divisor.dividing(self._form)

    def unscaled(self, *matrices: ArrayLike) -> Array:
        """The value of the diagram, which is `closed_form`."""
        return self._unscaled(*matrices)

    @cached_property
    def _unscaled(self) -> DiagramRule:
        return DiagramRule(KrausDiagram(self.wiring.network(self.has_idle_leg)), self.name)

    def saved_term(self, dim: int | None) -> SavedTerm:
        return SavedTerm(self.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TwoColourRule) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)


def two_colour_rules(inputs: int, env: int, most: int) -> Iterator[StructuralRule | TwoColourRule]:
    """Each rule of at most so many spiders once, with the fewest spiders first."""
    wirings = simplest_wirings(inputs, env, most)
    structural = {
        Wiring(tuple(rule.partition), ()).canonical(): rule
        for rule in structural_rules(inputs, env)
    }
    places = {canonical: place for place, canonical in enumerate(structural)}

    def order(wiring: Wiring) -> tuple[int, int]:
        return spider_count(wiring, env), places.get(wiring.canonical(), len(places))

    for wiring in sorted(wirings, key=order):
        same_as = structural.get(wiring.canonical())
        if same_as is not None and not wiring.equations:
            yield same_as
        else:
            yield TwoColourRule(wiring, idle=env > 0, same_as=same_as)
