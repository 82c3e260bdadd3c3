"""What every composition rule can do, and the rules that users make: operators, functions, sums."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catgut._arrays import (
    Array,
    ArrayLike,
    constant,
    flat_batch,
    is_exact,
    map_batch,
    namespace,
    square,
    to_numpy,
)
from catgut._files import PathLike
from catgut._limits import MAX_RULE_INPUTS, check_count
from catgut._pieces import pieces
from catgut.compr.baselines import BASELINES
from catgut.compr.channels import Channel, kraus_array
from catgut.compr.partitions import INPUTS, SPACE
from catgut.compr.storage import SavedRule, SavedTerm, write_rule
from catgut.compr.sums import weighted_sum
from catgut.errors import CatgutError, ShapeError
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder, Network, Node, discard, doubled

_KRAUS_SCRATCH_BYTES = 2**27


class Rule:
    """A way to compose ``inputs`` matrices of shape (m, m) into one.

    Call it on matrices in leg order: the noun, the verb, and any object. Leading axes are a batch.
    They may be NumPy arrays, PyTorch tensors, or arrays of fractions or SymPy expressions.
    Rules add, and scale by numbers of 0 or more. `rule` finds one by name, `rules` lists them, and
    the three ``from_`` methods make your own.

    Example:
        >>> import catgut
        >>> mixed = 0.5 * catgut.rule("mult") + 0.5 * catgut.rule("diag")
        >>> mixed([[2, 2], [2, 2]], [[1, 1], [1, 3]]).tolist()
        [[2.0, 1.0], [1.0, 6.0]]
    """

    __array_ufunc__ = None  # So that a NumPy number can be a weight.

    name: str
    inputs: int
    dim: int | None = None
    """The only m that the rule takes, if it is fixed."""
    changes_size = False
    """Its output has another size than its inputs, so it cannot be applied twice."""
    learned_on: str | None = None
    """The vectors in whose basis its Kraus operators were learned."""
    has_network = True
    """It has a Kraus diagram from its inputs to a wire of the same dimension."""

    def __call__(self, *matrices: ArrayLike) -> Array:
        return self.run_checked(self.compute, matrices)

    def run_checked(
        self, compute: Callable[[Sequence[Array]], Array], matrices: Sequence[ArrayLike]
    ) -> Array:
        """``compute`` on the matrices, once they are known to fit the rule."""
        if len(matrices) != self.inputs:
            legs = ", ".join(INPUTS[: self.inputs])
            raise ShapeError(
                f"the rule {self.name} takes {self.inputs} matrices ({legs}), not {len(matrices)}"
            )
        arrays = square(matrices, INPUTS, exact=True)
        self.require_size(arrays[0].shape[-1])
        if is_exact(arrays[0]):  # NumPy unwraps a lone object, so a trace needs an axis to sit on.
            return compute([array[None] for array in arrays])[0]
        return compute(arrays)

    def require_size(self, m: int) -> None:
        """Refuse matrices of size m if the rule was made for another."""
        if self.dim not in (None, m):
            raise ShapeError(f"the rule {self.name} takes matrices of size {self.dim}, not {m}")

    def compute(self, matrices: Sequence[Array]) -> Array:
        """The rule's value on arrays that have been checked."""
        raise NotImplementedError

    def network(self, m: int) -> Network | None:
        """Its Kraus diagram from the inputs to one wire of dimension m, if it has one.

        The environment is discarded, and nothing is doubled yet.
        """
        return None

    def as_terms(self) -> Sequence[WeightedRule]:
        """The rule as a sum of rules that are not sums."""
        return [WeightedRule(1.0, self)]

    @property
    def may_be_multilinear(self) -> bool:
        """False for Fuzz, Phaser and verb-only, which are known not to be, and for sums of them."""
        return not any(term.rule.name in BASELINES for term in self.as_terms())

    def caveats(self, vectors: str) -> list[str]:
        """Warnings about using the rule on the vectors of this name."""
        others = {term.rule.learned_on for term in self.as_terms()} - {None, vectors}
        return [
            f"the rule {self.name} was learned on the vectors {name}, and its scores mean nothing "
            f"unless {vectors} are the same vectors"
            for name in sorted(map(str, others))
        ]

    @staticmethod
    def from_kraus(operators: ArrayLike, inputs: int = 2, name: str = "kraus") -> Rule:
        """The rule ``Σ K (n ⊗ v) K*``.

        Args:
            operators: One operator ``K`` or a list of them, each of shape (s, m ** inputs) or, in a
                list, (s, m, …, m). The size s of the sentence need not be m.
            inputs: How many matrices the rule takes.
            name: What tables and messages call it.

        Example:
            >>> first_entries = Rule.from_kraus([[1, 0, 0, 0]])
            >>> first_entries([[2, 0], [0, 1]], [[3, 0], [0, 1]]).tolist()
            [[6.0]]
        """
        return KrausRule(operators, inputs, name)

    @staticmethod
    def from_choi(
        choi: ArrayLike, inputs: int = 2, dim: int | None = None, name: str = "choi"
    ) -> Rule:
        """The rule that has this Choi matrix.

        Args:
            choi: ``Σ |i⟩⟨j| ⊗ Φ(|i⟩⟨j|)`` with the inputs first, of size m ** inputs × s.
            inputs: How many matrices the rule takes.
            dim: The size m of the inputs. It is needed only if the output has another size.
            name: What tables and messages call it.

        Example:
            >>> import numpy as np
            >>> traces = Rule.from_choi(np.eye(4), dim=2)
            >>> traces(np.eye(2), np.diag([1, 2])).round(9).tolist()
            [[6.0]]
        """
        (choi,) = square([choi], ["the Choi matrix"])
        inputs, size = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS), choi.shape[-1]
        if dim is None:
            m = output_size = round(size ** (1 / (inputs + 1)))
        else:
            m = check_count(dim, "dim", 1)
            output_size = max(size // m**inputs, 1)
        return KrausRule(Channel(choi, (m,) * inputs, (output_size,)).kraus, inputs, name)

    @staticmethod
    def from_function(
        function: Callable[..., ArrayLike], inputs: int = 2, name: str | None = None
    ) -> Rule:
        """A rule from a Python function. It cannot be saved or drawn.

        Args:
            function: It takes single matrices of shape (m, m) in leg order, and returns a matrix.
                Where a sentence shares a word between phrases, it is also tried on matrices of
                catgut's own, to find out whether it is multilinear.
            inputs: How many matrices it takes.
            name: What tables and messages call it; the function's own name by default.

        Example:
            >>> average = Rule.from_function(lambda n, v: (n + v) / 2)
            >>> average([[1, 0], [0, 0]], [[0, 0], [0, 1]]).tolist()
            [[0.5, 0.0], [0.0, 0.5]]
        """
        return FunctionRule(function, inputs, name or getattr(function, "__name__", "function"))

    def save(self, path: PathLike) -> None:
        """Write the rule to ``path``, as an ``.npz`` file that `rule` and ``--rule`` read.

        Example:
            >>> import catgut, tempfile
            >>> with tempfile.TemporaryDirectory() as folder:
            ...     (2 * catgut.rule("diag")).save(f"{folder}/mine.npz")
            ...     catgut.rule(f"{folder}/mine.npz")
            <Rule 2*diag>
        """
        is_sum = isinstance(self, Mixture)
        terms = [
            rule.saved_term()._replace(weight=weight if is_sum else None)
            for weight, rule in self.as_terms()
        ]
        write_rule(SavedRule(self.name, terms), path)

    def saved_term(self) -> SavedTerm:
        """What a file holds of this rule. For a built-in one its name is enough."""
        return SavedTerm(self.name)

    def __mul__(self, weight: float) -> Rule:
        if not isinstance(weight, numbers.Real):
            return NotImplemented
        _check_weight(float(weight))
        return Mixture([(float(weight) * own, rule) for own, rule in self.as_terms()])

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Rule:
        if divisor == 0:
            raise CatgutError("a rule cannot be divided by 0")
        return self * (1 / divisor)

    def __add__(self, other: Rule | int) -> Rule:
        if isinstance(other, Rule):
            return Mixture([*self.as_terms(), *other.as_terms()])
        is_start_of_sum = isinstance(other, int) and other == 0  # Python's `sum` starts from 0.
        return self if is_start_of_sum else NotImplemented

    __radd__ = __add__

    def _repr_svg_(self) -> str | None:
        from catgut.drawing.figures import shown
        from catgut.drawing.rules import has_diagram

        return shown(self) if has_diagram(self) else None

    def __repr__(self) -> str:
        return f"<Rule {self.name}>"


class WeightedRule(NamedTuple):
    """One term of a sum of rules."""

    weight: float
    rule: Rule


def _check_weight(weight: float) -> None:
    if not 0 <= weight < math.inf:
        raise CatgutError(f"a rule's weight must be a finite number, 0 or more, not {weight}")


class Mixture(Rule):
    """A sum of rules with weights of 0 or more."""

    def __init__(self, terms: Sequence[tuple[float, Rule]], name: str | None = None) -> None:
        self.terms = tuple(WeightedRule(weight, rule) for weight, rule in terms)
        first = self.terms[0].rule
        for weight, rule in self.terms:
            _check_weight(weight)
            if rule.inputs != first.inputs:
                raise CatgutError(f"{first.name} and {rule.name} take different numbers of inputs")
        self.inputs = first.inputs
        self.name = name or " + ".join(f"{weight:g}*{rule.name}" for weight, rule in terms)
        self.dim = next((rule.dim for _, rule in terms if rule.dim), None)
        self.changes_size = any(rule.changes_size for _, rule in terms)
        self.has_network = all(rule.has_network for _, rule in terms)

    def as_terms(self) -> Sequence[WeightedRule]:
        return self.terms

    def compute(self, matrices: Sequence[Array]) -> Array:
        values = []
        for weight, rule in self.terms:
            value = rule(*matrices)
            values.append((constant(weight, value) if is_exact(value) else weight) * value)
        if len({value.shape[-1] for value in values}) > 1:
            raise ShapeError(f"the terms of {self.name} give matrices of different sizes")
        return sum(values[1:], values[0])

    def network(self, m: int) -> Network | None:
        terms = []
        for weight, rule in self.terms:
            if (network := rule.network(m)) is None:
                return None
            terms.append((weight, network))
        return weighted_sum(self.name, terms, m)


class KrausRule(Rule):
    """Operators ``kraus[l, s, n, v]``: the operator's number, the output, and then each input."""

    def __init__(self, operators: ArrayLike, inputs: int, name: str) -> None:
        self.inputs, self.name = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS), name
        kraus = kraus_array(operators)
        m = round(math.prod(kraus.shape[2:]) ** (1 / inputs))
        if tuple(kraus.shape[2:]) not in ((m**inputs,), (m,) * inputs):
            raise ShapeError(
                f"a Kraus operator on {inputs} inputs has shape (s, m**{inputs}) or "
                f"(s{', m' * inputs}), not {tuple(kraus.shape[1:])}"
            )
        self.kraus, self.dim = kraus.reshape(*kraus.shape[:2], *(m,) * inputs), m
        self.changes_size = self.kraus.shape[1] != m
        self.has_network = not self.changes_size

        builder = Builder()
        wires = [builder.wire(SPACE) for _ in range(inputs)]
        for leg, wire in zip(INPUTS, wires):
            builder.add(Node(leg, (wire,), ((SPACE, 0),), key=leg, mixed=True))
        output = builder.wire("s")
        builder.inline(self._kraus_box("s"), [*wires, output])
        self._contraction = Contraction(doubled(builder.build([output], [("s", 0)])))

    def _kraus_box(self, output_atom: str) -> Network:
        """One box for all the operators, whose number is an environment wire."""
        builder, environment = Builder(), f"environment of {self.kraus.shape[0]}"
        ports = (*((SPACE, 0),) * self.inputs, (output_atom, 0), (environment, 0))
        wires = builder.wires(ports)
        data = namespace(self.kraus).moveaxis(self.kraus, (0, 1), (-1, -2))
        builder.add(Node("K", wires, ports, inputs=self.inputs, data=data))
        builder.add(discard(wires[-1], environment))
        return builder.build(wires[:-1], ports[:-1], self.inputs)

    def network(self, m: int) -> Network | None:
        self.require_size(m)
        return None if self.changes_size else self._kraus_box(SPACE)

    def compute(self, matrices: Sequence[Array]) -> Array:
        """Each matrix of a batch needs scratch as large as the operators, so it goes in pieces."""
        batch, rows = flat_batch(matrices, 2, f"the inputs of {self.name}")
        parts = list(pieces(len(rows[0]), 8 * math.prod(self.kraus.shape), _KRAUS_SCRATCH_BYTES))
        if len(parts) <= 1:
            return self._contraction(matrices)
        values = [self._contraction([row[part] for row in rows]) for part in parts]
        return namespace(values[0]).concatenate(values).reshape(*batch, *values[0].shape[1:])

    def saved_term(self) -> SavedTerm:
        kraus = to_numpy(self.kraus)
        if is_exact(kraus):
            raise CatgutError(f"the rule {self.name} holds exact numbers, which cannot be saved")
        return SavedTerm(self.name, kraus=kraus, learned_on=self.learned_on)


class FunctionRule(Rule):
    """A Python function. Unless it is ``batched``, it is given one set of matrices at a time."""

    has_network = False

    def __init__(
        self, function: Callable[..., ArrayLike], inputs: int, name: str, batched: bool = False
    ) -> None:
        if not callable(function):
            raise CatgutError(f"a rule needs a function, not {type(function).__name__}")
        self.function, self.name, self.batched = function, name, batched
        self.inputs = check_count(inputs, "inputs", 1, MAX_RULE_INPUTS)

    def compute(self, matrices: Sequence[Array]) -> Array:
        if self.batched:
            return self.function(*matrices)
        values = map_batch(self.function, matrices, 2, self.name)
        batch_axes = max(matrix.ndim for matrix in matrices) - 2
        if values.ndim != batch_axes + 2:
            shape = tuple(values.shape[batch_axes:])
            raise ShapeError(f"the result of {self.name} has shape {shape}, and is no matrix")
        return square([values], [f"the result of {self.name}"], exact=True)[0]

    def saved_term(self) -> SavedTerm:
        if BASELINES.get(self.name) is not self.function:
            raise CatgutError(f"the rule {self.name} is a Python function, which cannot be saved")
        return SavedTerm(self.name)
