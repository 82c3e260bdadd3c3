"""The rules whose Kraus diagrams are made of cups, caps, swaps and spiders (section 4.1 of the Compr paper)."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, overload

from catgut._arrays import Array, to_numpy
from catgut._limits import MAX_RULE_INPUTS, check_count
from catgut.compr import paper
from catgut.compr.base import Rule
from catgut.compr.closed_forms import ClosedForm, compute, formula
from catgut.compr.partitions import (
    INPUTS,
    Partition,
    fuse,
    kraus_network,
    nest,
    partitions,
    trace_environment,
)
from catgut.errors import CatgutError
from catgut.network.graph import Network, doubled, scalar


@dataclass(frozen=True)
class Properties:
    """What a rule's partition says about it. ``None`` stands where a property needs another number of inputs."""

    commutative: bool
    """The order of the inputs does not matter."""
    associative: bool | None
    keeps: tuple[str, ...]
    """The inputs of which more than a scalar reaches the output."""
    diagonal: bool
    constant: bool
    """The output is one matrix, up to a scalar."""
    trace_preserving: bool
    """The output's trace is the product of the inputs' traces, up to the rule's power of m."""
    pure: bool
    """One Kraus operator is enough."""
    iterated: tuple[tuple[str, str], ...] | None
    """The ids (outer, inner) with which it is ``outer(n, inner(o, v))``, up to a power of m."""

    @property
    def flags(self) -> str:
        """The yes-or-no properties that hold, for a table."""
        return ", ".join(
            name.replace("_", "-") for name, value in vars(self).items() if value is True
        )


class StructuralRule(Rule):
    """A set partition of the legs of ``K``. Calling it gives its formula divided by a power of m.

    The power is the paper's for a rule that is asked for by name. Otherwise it makes the largest eigenvalue 1
    when every input is the identity.
    """

    def __init__(self, partition: Partition, idle: bool = True, name: str | None = None) -> None:
        self.partition, self.inputs, self.id = partition, partition.inputs, str(partition)
        self.has_idle_leg = idle and not partition.touched
        self.name = name or self.id

    @cached_property
    def _divisor(self) -> int:
        if self.name in paper.MODELS:
            return paper.MODELS[self.name][1]
        return len(self.partition) - 1 + (self.partition.output == ("s", False))

    @property
    def formula(self) -> str:
        """The closed form, without its power of m."""
        return formula(self.partition)

    @property
    def equation(self) -> int | None:
        """Its number in the paper, if it is there."""
        return paper.EQUATIONS.get(self.id)

    @property
    def model(self) -> str | None:
        """Its name in the paper's experiments, if it has one."""
        return next((name for name, (id_, _) in paper.MODELS.items() if id_ == self.id), None)

    @property
    def spiders(self) -> int:
        """A block of two legs is a plain wire. An environment leg that touches nothing ends in a spider."""
        return sum(len(legs) + env != 2 for legs, env in self.partition) + self.has_idle_leg

    @cached_property
    def closed_form(self) -> ClosedForm:
        """The value of the doubled diagram, by spider fusion."""
        return ClosedForm(*fuse(self._traced))

    @property
    def scaled_form(self) -> ClosedForm:
        """What calling the rule computes."""
        return ClosedForm(self.partition, -self._divisor)

    @property
    def _traced(self) -> Network:
        return trace_environment(kraus_network(self.partition, self.has_idle_leg))

    @cached_property
    def diagram(self) -> Any:
        """``K`` as a frobenius diagram, from the inputs to the output and then the environment."""
        from catgut.diagram.to_diagram import to_diagram

        return to_diagram(kraus_network(self.partition, self.has_idle_leg))

    @cached_property
    def doubled(self) -> Any:
        """``K`` beside its conjugate with the environment traced out. Each ket wire has its bra on its right."""
        from catgut.diagram.to_diagram import to_diagram

        return to_diagram(doubled(self._traced))

    @cached_property
    def properties(self) -> Properties:
        partition, legs = self.partition, INPUTS[: self.inputs]
        swaps = (partition.renamed(a + b, b + a) for a, b in itertools.pairwise(legs))
        left, right = ("xo", "nv"), ("nx", "vo")
        traced = [(block.removesuffix("s"), env or block[-1] == "s") for block, env in partition]
        return Properties(
            commutative=all(swapped == partition for swapped in swaps),
            associative=nest(partition, partition, *left) == nest(partition, partition, *right)
            if legs == "nv"
            else None,
            keeps=tuple(partition.output.legs[:-1]),
            diagonal=partition.output.env,
            constant=partition.output.legs == "s",
            trace_preserving=all(len(block) <= 1 and env for block, env in traced),
            pure=not partition.touched,
            iterated=tuple(_iterated().get(partition, ())) if self.inputs == 3 else None,
        )

    def unscaled(self, *matrices: Any) -> Array:
        """The value of the diagram, which is `closed_form`."""
        return compute(self.partition, self._checked(matrices), self.closed_form.power)

    def _apply(self, matrices: Sequence[Array]) -> Array:
        return compute(self.partition, matrices, -self._divisor)

    def network(self, m: int) -> Network:
        network = trace_environment(kraus_network(self.partition))
        return (
            replace(network, nodes=(*network.nodes, scalar(m**-self._divisor)))
            if self._divisor
            else network
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StructuralRule) and (self.id, self._divisor) == (
            other.id,
            other._divisor,
        )

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Rule {self.name}: {self.scaled_form}>"


@functools.cache
def _iterated() -> dict[Partition, list[tuple[str, str]]]:
    found: dict[Partition, list[tuple[str, str]]] = {}
    for outer, inner in itertools.product(partitions(2, 3), repeat=2):
        found.setdefault(nest(outer, inner, "nx", "ov")[0], []).append((str(outer), str(inner)))
    return found


class Rules(Sequence[StructuralRule]):
    """A lazy list of rules."""

    def __init__(self, inputs: int, env: int, spiders: int | None) -> None:
        self._inputs, self._env, self._spiders = inputs, env, spiders

    def __iter__(self) -> Iterator[StructuralRule]:
        found = (
            StructuralRule(partition, self._env > 0)
            for partition in partitions(self._inputs, self._env)
        )
        if self._inputs == 2:
            found = (
                rule
                for rule in sorted(
                    found, key=lambda rule: (rule.equation or 99, -rule.spiders, len(rule.id))
                )
            )
        return (rule for rule in found if self._spiders in (None, rule.spiders))

    @cached_property
    def _all(self) -> list[StructuralRule]:
        return list(iter(self))

    @overload
    def __getitem__(self, index: int) -> StructuralRule: ...
    @overload
    def __getitem__(self, index: slice) -> list[StructuralRule]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self._all[index]

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        return f"<{len(self)} rules with {self._inputs} inputs>"

    def _repr_markdown_(self) -> str:
        rows = [
            f"| `{r.id}` | {r.equation or ''} | {r.spiders} | ${r.closed_form.latex}$ |"
            for r in self[:100]
        ]
        more = [f"\n… and {len(self) - 100} more"] * (len(self) > 100)
        return "\n".join(
            ["| id | equation | spiders | closed form |", "|---|---|---|---|", *rows, *more]
        )


def rules(inputs: int = 2, env: int | str = 1, spiders: int | None = None) -> Rules:
    """Every structural rule with this many inputs and environment wires (a number, or ``"all"``), lazily.

    >>> len(rules()), len(rules(env="all")), [rule.formula for rule in rules(spiders=0)]
    (15, 22, ['tr(n) v', 'tr(n v^T) I', 'tr(v) n'])
    """
    inputs = check_count(inputs, "the number of inputs", 1, MAX_RULE_INPUTS)
    legs = inputs + 1 if env == "all" else check_count(env, "env, unless it is 'all',", 0)
    return Rules(
        inputs, legs, None if spiders is None else check_count(spiders, "the number of spiders", 0)
    )


@dataclass(frozen=True)
class Identified:
    """A Kraus diagram's value is ``factor * m ** power`` times the `formula` of ``rule``."""

    rule: StructuralRule
    power: int
    factor: float = 1.0

    def __str__(self) -> str:
        weight = "" if self.factor == 1 else f"{self.factor:g} · "
        return f"{self.rule.id}: {weight}{ClosedForm(self.rule.partition, self.power)}"


def identify(diagram: Any) -> Identified:
    """The rule that a diagram ``K`` equals. Its first output is the sentence, and the rest are the environment.

    >>> from discopy.frobenius import Spider, Ty
    >>> m = Ty("m")
    >>> print(identify(Spider(2, 1, m) @ Spider(0, 1, m)))
    nvs: m n ⊙ v
    """
    from catgut.diagram.to_network import to_network

    network = to_network(diagram)
    check_count(network.inputs, "the number of the diagram's inputs", 1, MAX_RULE_INPUTS)
    if len(network.boundary) == network.inputs:
        raise CatgutError("a Kraus diagram needs an output, for the sentence")
    if len(frozenset().union(*network.atoms)) > 1:
        raise CatgutError("the wires of a Kraus diagram must all have one type")
    factor = 1.0
    for node in network.nodes:
        if not node.discard and (node.wires or node.data is None or to_numpy(node.data).size != 1):
            raise CatgutError(f"the box {node.name!r} is not a cup, cap, swap, spider or number")
        factor *= 1 if node.discard else abs(to_numpy(node.data).item()) ** (1 if node.mixed else 2)
    partition, power = fuse(trace_environment(network))
    return Identified(StructuralRule(partition), power, factor)
