"""What every composition rule can do, and the rules that users make: Kraus operators, functions and mixtures."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from catgut._arrays import Array, inexact, namespace, square, zeros
from catgut._files import PathLike
from catgut._limits import MAX_RULE_INPUTS, check_count
from catgut.compr.channels import Channel, kraus_array
from catgut.compr.partitions import INPUTS, SPACE
from catgut.errors import CatgutError, ShapeError
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node, discard, doubled, scalar


class Rule:
    """Composes ``inputs`` m × m matrices into one. Arguments are in leg order (n, v, o); leading axes are a batch.

    Rules add, and scale by non-negative numbers: ``0.5 * a + 0.5 * b``.
    """

    __array_ufunc__ = None  # So that a NumPy number can be a weight.

    name: str
    inputs: int
    dim: int | None = None  # The only m that the rule takes, if it is fixed.
    changes_size = (
        False  # Its output has another size than its inputs, so it cannot be applied twice.
    )
    learned_on: str | None = None  # The vectors in whose basis its Kraus operators were learned.

    def __call__(self, *matrices: Any) -> Array:
        return self._apply(self._checked(matrices))

    def _checked(self, matrices: Sequence[Any]) -> list[Array]:
        if len(matrices) != self.inputs:
            legs = ", ".join(INPUTS[: self.inputs])
            raise ShapeError(
                f"the rule {self.name} takes {self.inputs} matrices ({legs}), not {len(matrices)}"
            )
        arrays = square(matrices, INPUTS)
        if self.dim not in (None, arrays[0].shape[-1]):
            raise ShapeError(
                f"the rule {self.name} takes matrices of size {self.dim}, not {arrays[0].shape[-1]}"
            )
        return arrays

    def _apply(self, matrices: Sequence[Array]) -> Array:
        raise NotImplementedError

    def network(self, m: int) -> Network | None:
        """The rule as a map in CPM from its inputs to one wire of dimension m, before doubling, if it is one."""
        return None

    def caveats(self, vectors: str) -> list[str]:
        others = {term.learned_on for _, term in _terms(self)} - {None, vectors}
        return [
            f"the rule {self.name} was learned on the vectors {name}, and its scores mean nothing unless {vectors} "
            "are the same vectors"
            for name in sorted(map(str, others))
        ]

    @staticmethod
    def from_kraus(operators: Any, inputs: int = 2, name: str = "kraus") -> Rule:
        """``Σ K (n ⊗ v) K*``. Each ``K`` has shape (s, m ** inputs) or (s, m, …, m); s need not be m."""
        return KrausRule(operators, inputs, name)

    @staticmethod
    def from_choi(choi: Any, inputs: int = 2, dim: int | None = None, name: str = "choi") -> Rule:
        """The rule whose Choi matrix, inputs first, is this. ``dim`` is m, needed if the output has another size."""
        (choi,) = square([choi], ["the Choi matrix"])
        inputs = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS)
        m = check_count(
            round(choi.shape[-1] ** (1 / (inputs + 1))) if dim is None else dim, "dim", 1
        )
        size = m if dim is None else max(choi.shape[-1] // m**inputs, 1)
        return KrausRule(Channel(choi, (m,) * inputs, (size,)).kraus, inputs, name)

    @staticmethod
    def from_function(
        function: Callable[..., Any], inputs: int = 2, name: str | None = None
    ) -> Rule:
        """A rule from a function on single matrices. It has no diagram, so in a sentence it follows the derivation."""
        return FunctionRule(function, inputs, name or getattr(function, "__name__", "function"))

    def save(self, path: PathLike) -> None:
        """Write an ``.npz`` file that `rule` and ``--rule`` read."""
        from catgut.compr.storage import save_rule

        save_rule(self, path)

    def __mul__(self, weight: Any) -> Rule:
        if not isinstance(weight, numbers.Real):
            return NotImplemented
        return Mixture(
            [(float(weight) * own, rule) for own, rule in _terms(self)]
            if float(weight) >= 0
            else [(float(weight), self)]
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Rule:
        return self * (1 / divisor)

    def __add__(self, other: Any) -> Rule:
        if isinstance(other, Rule):
            return Mixture([*_terms(self), *_terms(other)])
        return self if isinstance(other, int) and other == 0 else NotImplemented

    __radd__ = __add__

    def _repr_svg_(self) -> str | None:
        from catgut.drawing.figures import shown
        from catgut.drawing.rules import has_diagram

        return shown(self) if has_diagram(self) else None

    def __repr__(self) -> str:
        return f"<Rule {self.name}>"


def _terms(rule: Rule) -> Sequence[tuple[float, Rule]]:
    return rule.terms if isinstance(rule, Mixture) else [(1.0, rule)]


def open_rule(inputs: int) -> tuple[Builder, tuple[int, ...], tuple[tuple[str, int], ...]]:
    """A builder with a wire for each input and for the output, and their types."""
    builder, ports = Builder(), ((SPACE, 0),) * (inputs + 1)
    return builder, builder.wires(ports), ports


class Mixture(Rule):
    """A sum of rules with non-negative weights."""

    def __init__(self, terms: Sequence[tuple[float, Rule]], name: str | None = None) -> None:
        for weight, rule in terms:
            if not 0 <= weight < math.inf:
                raise CatgutError(
                    f"a rule's weight must be a finite number, 0 or more, not {weight}"
                )
            if rule.inputs != terms[0][1].inputs:
                raise CatgutError(
                    f"{terms[0][1].name} and {rule.name} take different numbers of inputs"
                )
        self.terms, self.inputs = tuple(terms), terms[0][1].inputs
        self.name = name or " + ".join(f"{weight:g}*{rule.name}" for weight, rule in terms)
        self.dim = next((rule.dim for _, rule in terms if rule.dim), None)
        self.changes_size = any(rule.changes_size for _, rule in terms)

    def _apply(self, matrices: Sequence[Array]) -> Array:
        values = [weight * rule(*matrices) for weight, rule in self.terms]
        if len({value.shape[-1] for value in values}) > 1:
            raise ShapeError(f"the terms of {self.name} give matrices of different sizes")
        return sum(values[1:], values[0])

    def network(self, m: int) -> Network | None:
        terms = []
        for weight, rule in self.terms:
            if (network := rule.network(m)) is None:
                return None
            builder, wires, ports = open_rule(self.inputs)
            builder.add(scalar(weight))
            builder.inline(network, wires)
            terms.append(builder.build(wires, ports, self.inputs))
        builder, wires, ports = open_rule(self.inputs)
        builder.add(Node(self.name, wires, ports, self.inputs, terms=tuple(terms)))
        return builder.build(wires, ports, self.inputs)


class KrausRule(Rule):
    """``kraus[l, s, n, v]``, with an axis for each input."""

    def __init__(self, operators: Any, inputs: int, name: str) -> None:
        self.inputs, self.name = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS), name
        kraus = kraus_array(operators)
        m = round(math.prod(kraus.shape[2:]) ** (1 / inputs))
        if tuple(kraus.shape[2:]) not in ((m**inputs,), (m,) * inputs):
            raise ShapeError(
                f"a Kraus operator on {inputs} inputs has shape (s, m**{inputs}) or (s{', m' * inputs}), "
                f"not {tuple(kraus.shape[1:])}"
            )
        self.kraus, self.dim = kraus.reshape(*kraus.shape[:2], *(m,) * inputs), m
        self.changes_size = self.kraus.shape[1] != m
        builder = Builder()
        wires = [builder.wire(SPACE) for _ in range(inputs)]
        for leg, wire in zip(INPUTS, wires):
            builder.add(Node(leg, (wire,), ((SPACE, 0),), key=leg, mixed=True))
        builder.inline(self._box("s"), [*wires, output := builder.wire("s")])
        self._contraction = Contraction(doubled(builder.build([output], [("s", 0)])))

    def _box(self, output: str) -> Network:
        builder = Builder()
        ports = (
            *((SPACE, 0),) * self.inputs,
            (output, 0),
            (f"environment of {self.kraus.shape[0]}", 0),
        )
        wires = builder.wires(ports)
        data = namespace(self.kraus).moveaxis(self.kraus, (0, 1), (-1, -2))
        builder.add(Node("K", wires, ports, self.inputs, data=data))
        builder.add(discard(wires[-1], ports[-1][0]))
        return builder.build(wires[:-1], ports[:-1], self.inputs)

    def network(self, m: int) -> Network | None:
        if m != self.dim:
            raise ShapeError(f"the rule {self.name} takes matrices of size {self.dim}, not {m}")
        return None if self.changes_size else self._box(SPACE)

    def _apply(self, matrices: Sequence[Array]) -> Array:
        """Each matrix of a batch needs scratch as large as the operators, so a long batch goes in pieces."""
        batch, rows = _flat_batch(matrices)
        step = max(2**24 // math.prod(self.kraus.shape), 1)
        if math.prod(batch) <= step:
            return self._contraction(matrices)
        pieces = [
            self._contraction([row[at : at + step] for row in rows])
            for at in range(0, len(rows[0]), step)
        ]
        return namespace(pieces[0]).concatenate(pieces).reshape(*batch, *pieces[0].shape[1:])


class FunctionRule(Rule):
    def __init__(
        self, function: Callable[..., Any], inputs: int, name: str, batched: bool = False
    ) -> None:
        if not callable(function):
            raise CatgutError(f"a rule needs a function, not {type(function).__name__}")
        self.function, self.name, self.batched = function, name, batched
        self.inputs = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS)

    def _apply(self, matrices: Sequence[Array]) -> Array:
        if self.batched:
            return self.function(*matrices)
        batch, rows = _flat_batch(matrices)
        name = f"the result of {self.name}"
        values = [inexact(self.function(*arguments), name) for arguments in zip(*rows)]
        if not values:
            return zeros((*batch, *rows[0].shape[1:]), rows[0])
        return (
            namespace(values[0])
            .stack(square(values, [name] * len(values)))
            .reshape(*batch, *values[0].shape)
        )


def _flat_batch(matrices: Sequence[Array]) -> tuple[tuple[int, ...], list[Array]]:
    """The batch shape, and each argument with it as one axis."""
    shape = np.broadcast_shapes(*(tuple(matrix.shape) for matrix in matrices))
    return shape[:-2], [
        namespace(matrix).broadcast_to(matrix, shape).reshape(-1, *shape[-2:])
        for matrix in matrices
    ]
