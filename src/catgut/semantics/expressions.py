"""Vector expressions (section 3.2.1 of the LCC paper): they print, evaluate in batches, and become wires if linear."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from catgut._arrays import Array, permute
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.terms import Const
from catgut.network.graph import Builder, Node

_TIMES = {(2, 1): "×₁", (3, 1): "×₂", (4, 2): "×₃"}
_RANKS = ("a number", "a vector", "a matrix", "a cube", "a hypercube")


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """A tensor of some ``rank``, written in terms of words.

    ``a + b`` adds, ``a * b`` is ⊙, ``a.outer(b)`` is ⊗, ``a.T`` transposes, and ``a @ b`` sums the last axes of ``a``
    against all of ``b``: that is ×₁ for a matrix and a vector, ×₂ for a cube and a vector, and ×₃ for a hypercube and
    a matrix. Numbers scale, and NumPy's ufuncs apply entry by entry.
    """

    operation: str
    rank: int
    parts: tuple[Expression, ...] = ()
    detail: Any = None

    @property
    def role(self) -> str | None:
        """The grammatical role of a single word, such as ``verb``."""
        return self.detail.entry.role if self.operation == "word" else None

    @property
    def matrix(self) -> Expression:
        """A word's matrix: a relational one if there is one for it, and otherwise its vector ⊗ itself."""
        if self.operation != "word":
            raise CatgutError(f"only a word has a matrix, and {self} is not one")
        return replace(self, rank=2)

    @property
    def T(self) -> Expression:
        return Expression("ᵀ", self.rank, (self,))

    def outer(self, other: Expression) -> Expression:
        return Expression("⊗", self.rank + other.rank, (self, other))

    def _entrywise(self, op: str, other: Expression, detail: Any = None) -> Expression:
        if self.rank != other.rank:
            raise ShapeError(
                f"{op} cannot combine {_kind(self)} with {_kind(other)}, so this model gives no meaning"
            )
        return Expression(op, self.rank, (self, other), detail)

    def __add__(self, other: Any) -> Expression:
        return self._entrywise("+", other) if isinstance(other, Expression) else NotImplemented

    def __sub__(self, other: Any) -> Expression:
        return self + -1 * other

    def __mul__(self, other: Any) -> Expression:
        if isinstance(other, numbers.Real):
            return Expression("·", self.rank, (self,), float(other))
        return self._entrywise("⊙", other) if isinstance(other, Expression) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Expression:
        return self * (1 / divisor)

    def __matmul__(self, other: Expression) -> Expression:
        if other.rank > self.rank:
            raise ShapeError(f"cannot contract {_kind(self)} with {_kind(other)}")
        return contract(self, other, tuple(range(self.rank - other.rank, self.rank)))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        if ufunc.__name__ == "multiply" and isinstance(inputs[0], numbers.Real):
            return inputs[1] * inputs[0]
        parts = tuple(
            x if isinstance(x, Expression) else Expression("number", self.rank, (), x)
            for x in inputs
        )
        parts[0]._entrywise(ufunc.__name__, parts[-1])
        return Expression("call", self.rank, parts, ufunc)

    def __str__(self) -> str:
        op, parts = self.operation, self.parts
        if op == "word":
            return str(self.detail.name)
        if op == "call":
            return f"{self.detail.__name__}({', '.join(map(str, parts))})"
        if not parts:
            return str(self.detail)
        if op == "λ":
            return f"λ{parts[0]}. {parts[1]}"
        chain = op in "+⊙" and parts[0].operation == op and not parts[1].parts
        shown = [
            f"({p})" if p.parts and p.operation not in ("call", "ᵀ") and not chain else str(p)
            for p in parts
        ]
        if len(parts) == 1:
            return f"{shown[0]}ᵀ" if op == "ᵀ" else f"{self.detail:g} {shown[0]}"
        return f" {_TIMES.get((parts[0].rank, parts[1].rank), op) if op == '×' else op} ".join(
            shown
        )

    __repr__ = __str__


def _kind(expression: Expression) -> str:
    kind = (
        _RANKS[expression.rank]
        if expression.rank < len(_RANKS)
        else f"a tensor of rank {expression.rank}"
    )
    return f"{kind} ({expression})"


def word(constant: Const, rank: int = 1) -> Expression:
    return Expression("word", rank, (), constant)


def contract(tensor: Expression, argument: Expression, axes: tuple[int, ...]) -> Expression:
    """Sum the argument's axes against these axes of the tensor."""
    return Expression("×", tensor.rank - argument.rank, (tensor, argument), axes)


def leaves(expression: Expression) -> Iterator[tuple[Const, int]]:
    """Each occurrence of a word, with its rank."""
    if expression.operation == "word":
        yield expression.detail, expression.rank
    for part in expression.parts:
        yield from leaves(part)


def compute(expression: Expression, lookup: Callable[[Const, int], Array]) -> Array:
    """The value, given each word's array of a rank. Leading axes are a batch."""
    op, detail, ranks = (
        expression.operation,
        expression.detail,
        [part.rank for part in expression.parts],
    )
    if op == "word":
        return lookup(detail, expression.rank)
    if op == "λ":
        raise CatgutError(
            f"a word takes the function {expression}, which needs the coordinator mult"
        )
    values = [compute(part, lookup) for part in expression.parts]
    if op in ("number", "call"):
        return detail(*values) if values else detail
    a, b = values[0], values[-1]
    if op == "·":
        return detail * a
    if op == "ᵀ":
        return permute(a, [*range(a.ndim - ranks[0]), *reversed(range(a.ndim - ranks[0], a.ndim))])
    own, other = tuple(a.shape[a.ndim - ranks[0] :]), tuple(b.shape[b.ndim - ranks[1] :])
    if op == "⊗":
        return a.reshape(*a.shape, *[1] * ranks[1]) * b.reshape(
            *b.shape[: b.ndim - ranks[1]], *[1] * ranks[0], *other
        )
    if other != (own if op in "+⊙" else tuple(own[axis] for axis in detail)):
        raise ShapeError(f"in {expression}, the shapes {own} and {other} do not fit")
    if op in "+⊙":
        return a + b if op == "+" else a * b
    lead, kept = a.ndim - ranks[0], [axis for axis in range(ranks[0]) if axis not in detail]
    matrix = permute(a, [*range(lead), *(lead + axis for axis in (*kept, *detail))])
    size = math.prod(other)
    product = matrix.reshape(*a.shape[:lead], -1, size) @ b.reshape(
        *b.shape[: b.ndim - ranks[1]], size, 1
    )
    return product.reshape((*product.shape[:-2], *(own[axis] for axis in kept)))


def on_wires(wires: tuple[int, ...]) -> Expression:
    """What is already in a network, on these wires."""
    return Expression("wires", len(wires), (), wires)


def to_wires(expression: Expression, builder: Builder) -> tuple[int, ...]:
    """Add a multilinear expression to a network. Each word becomes a node, keyed by its constant's id and its rank."""
    op, detail = expression.operation, expression.detail
    if op == "wires":
        return tuple(detail)
    if op == "word":
        wires = builder.wires(ports := (("d", 0),) * expression.rank)
        builder.add(
            Node(detail.name, wires, ports, key=(id(detail), expression.rank), entry=detail)
        )
        return wires
    if op not in "⊙⊗×ᵀ·":
        what = "addition" if op == "+" else "a function of the entries"
        raise CatgutError(
            f"Frobenius copying has no meaning in this model: a spider is a linear map on a tensor product, and {what} "
            "is not multilinear in the words. Use Cartesian copying, or a multiplicative model and coordinator"
        )
    parts = [to_wires(part, builder) for part in expression.parts]
    if op == "·":
        builder.add(Node(f"{detail:g}", (), (), data=detail))
    if op in "⊙×":
        for axis, wire in zip(detail or range(expression.rank), parts[1]):
            builder.join(parts[0][axis], wire)
        return tuple(wire for axis, wire in enumerate(parts[0]) if axis not in (detail or ()))
    return parts[0][::-1] if op == "ᵀ" else functools.reduce(tuple.__add__, parts)
