"""What is taken to be true at one point of a proof, and the record of what a proof used."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from catgut.logic.forms import EQUALS, Box, Claim, Condition, Count, Not, Or, Within, Wordings
from catgut.logic.postulates import EVENT, consequences
from catgut.logic.trees import Referent, Word

Binding = Mapping[Referent, Referent | None]
"""The thing that each variable stands for, or None while that is sought. Others are themselves."""

_things = itertools.count(-1, -1)


class Link(NamedTuple):
    """A known claim implies a wanted one, or excludes another, under an assumption about words."""

    known: Claim
    wanted: Claim
    assumption: str | None = None
    excludes: bool = False


class Use(NamedTuple):
    """A logical word did its work: as a rule, as a denial, or as a choice of cases."""

    word: Word
    how: Literal["rule", "denial", "cases"]


Trace = tuple[Link | Use, ...]


class Known(NamedTuple):
    """A claim about particular things, and how it came to be known."""

    claim: Claim
    things: tuple[Referent, ...]
    trace: Trace


@dataclass(frozen=True, eq=False)
class Held:
    """A condition with boxes that is true, given what its variables stand for."""

    condition: Not | Or | Count | Within
    binding: Binding
    trace: Trace


@dataclass
class Facts:
    """All that is known.

    Args:
        claims: What is known of particular things.
        held: The other conditions.
        equal: For a thing that is known to be another, that other.
        applied: Each rule with the things to which it has been applied.
    """

    claims: list[Known] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    equal: dict[Referent, Referent] = field(default_factory=dict)
    applied: set[tuple[Held, tuple[Referent | None, ...]]] = field(default_factory=set)

    def copy(self) -> Facts:
        """Facts that can grow without changing these."""
        return Facts(list(self.claims), list(self.held), dict(self.equal), set(self.applied))

    def without(self, held: Held) -> Facts:
        """The same facts but one."""
        rest = self.copy()
        rest.held.remove(held)
        return rest

    def suppose(self, box: Box, binding: Binding, trace: Trace = ()) -> Binding:
        """Add that a box is true of some new things, and give the binding that names them."""
        binding = {**binding, **{referent: next(_things) for referent in box.referents}}
        self.add(box.conditions, binding, trace)
        return binding

    def add(self, conditions: Sequence[Condition], binding: Binding, trace: Trace = ()) -> None:
        """Add conditions, and whatever each says outright."""
        for source, claims, assumption in consequences(conditions):
            named = {**binding, EVENT: next(_things)}
            for claim in claims:
                things = tuple(named.get(one) or one for one in claim.arguments)
                link = Link(source, claims[0], assumption)
                self.claims.append(Known(claim, things, (*trace, link)))
        for condition in conditions:
            if isinstance(condition, Claim):
                things = tuple(binding.get(one) or one for one in condition.arguments)
                self.claims.append(Known(condition, things, trace))
                if condition.lemma == EQUALS:
                    self.identify(*things)
            elif isinstance(condition, Wordings):
                for box in condition.boxes:
                    self.suppose(box, binding, trace)
            else:
                self.held.append(Held(condition, binding, trace))
            if isinstance(condition, Count) and condition.has_witness:
                self.suppose(condition.scope, self.suppose(condition.noun, binding, trace), trace)
            if isinstance(condition, Within):
                self.add([condition.claim], binding, trace)
                for box in condition.holding:
                    self.suppose(box, binding, trace)

    def identify(self, one: Referent, other: Referent) -> None:
        """Add that two things are the same."""
        if (one := self.chief(one)) != (other := self.chief(other)):
            self.equal[one] = other

    def chief(self, thing: Referent) -> Referent:
        """The one that stands for all the things that are equal to this."""
        while thing in self.equal:
            thing = self.equal[thing]
        return thing

    def things(self) -> list[Referent]:
        """Everything that is spoken of."""
        spoken = [thing for known in self.claims for thing in known.things]
        for held in self.held:
            free = sorted({one for box in held.condition.boxes for one in box.free()}, key=str)
            inner = held.condition.noun.referents if isinstance(held.condition, Count) else []
            spoken += [held.binding.get(one) or one for one in free if one not in inner]
        return list(dict.fromkeys(map(self.chief, spoken)))
