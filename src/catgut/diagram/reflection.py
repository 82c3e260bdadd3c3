"""Tensors as functions, and functions as tensors.

The interpreter applies Python functions to values, but a word of function type may be one tensor.
`reflect` lets a tensor act as the function that it stands for, and `reify` makes a tensor of any
value. They are written once, over the few operations of `Tensors`. The `Plugboard` does those
with wires, and the vector models do them with printed expressions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

from catgut.diagram.copying import Copying
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.grammar.pregroup import Wires, split_wires, to_wires
from catgut.grammar.terms import Value
from catgut.network.graph import Builder, Network, Node

Tensor = TypeVar("Tensor")


class Tensors(Protocol[Tensor]):
    """What a model must do with tensors, each of which has the wires of some formula."""

    def value_of(self, tensor: Tensor) -> Value:
        """A tensor of atomic type, as the interpreter passes it round."""

    def tensor_of(self, formula: Formula, value: Value) -> Tensor:
        """The way back. ``None`` is no value at all, and may stand at any type."""

    def apply(self, formula: Function, function: Tensor, argument: Tensor) -> Tensor:
        """Contract the argument into the wires that the slash names."""

    def abstract(self, formula: Function, body: Callable[[Tensor], Tensor]) -> Tensor:
        """The tensor of a function, found by giving it a variable."""

    def pair(self, first: Tensor, second: Tensor) -> Tensor:
        """Two tensors side by side."""

    def halves(self, formula: Product, tensor: Tensor) -> tuple[Tensor, Tensor]:
        """The left wires of a tensor, and the right ones."""


class Reflected(Generic[Tensor]):
    """A ``tensor`` of function type, which can be called on its argument's value."""

    def __init__(self, tensors: Tensors[Tensor], formula: Function, tensor: Tensor) -> None:
        self.tensors, self.formula, self.tensor = tensors, formula, tensor

    def __call__(self, value: Value) -> Value:
        argument = reify(self.tensors, self.formula.argument, value)
        result = self.tensors.apply(self.formula, self.tensor, argument)
        return reflect(self.tensors, self.formula.result, result)


def reflect(tensors: Tensors[Tensor], formula: Formula, tensor: Tensor) -> Value:
    """A tensor as a value of its formula: a function, a pair, or an atom's value."""
    if isinstance(formula, Atom):
        return tensors.value_of(tensor)
    if isinstance(formula, Product):
        left, right = tensors.halves(formula, tensor)
        return reflect(tensors, formula.left, left), reflect(tensors, formula.right, right)
    return Reflected(tensors, formula, tensor)


def reify(tensors: Tensors[Tensor], formula: Formula, value: Value) -> Tensor:
    """A value of a formula as a tensor."""
    if isinstance(formula, Atom) or value is None:
        return tensors.tensor_of(formula, value)
    if isinstance(formula, Product):
        first = reify(tensors, formula.left, value[0])
        return tensors.pair(first, reify(tensors, formula.right, value[1]))
    if isinstance(value, Reflected) and value.tensors is tensors and value.formula == formula:
        return value.tensor

    def body(variable: Tensor) -> Tensor:
        return reify(tensors, formula.result, value(reflect(tensors, formula.argument, variable)))

    return tensors.abstract(formula, body)


class Bundle(NamedTuple):
    """Open wires of a network, in the order of a pregroup type."""

    wires: tuple[int, ...]
    words: tuple[Node, ...] = ()
    """The words behind them, in the order in which the slashes would have them spoken."""


class Plugboard:
    """`Tensors` that are bundles of wires. Applying is joining, and a variable is a new wire."""

    def __init__(self) -> None:
        self.builder = Builder()

    def new(self, formula: Formula) -> Bundle:
        """Wires for a formula, with nothing on them."""
        return Bundle(self.builder.wires(to_wires(formula)))

    def value_of(self, tensor: Bundle) -> Value:
        return tensor

    def tensor_of(self, formula: Formula, value: Value) -> Bundle:
        return self.new(formula) if value is None else value

    def apply(self, formula: Function, function: Bundle, argument: Bundle) -> Bundle:
        taken, left_open = split_wires(formula, function.wires)
        for ends in zip(taken, argument.wires, strict=True):
            self.builder.join(*ends)
        if formula.slash == "/":
            return Bundle(left_open, function.words + argument.words)
        return Bundle(left_open, argument.words + function.words)

    def abstract(self, formula: Function, body: Callable[[Bundle], Bundle]) -> Bundle:
        variable = self.new(formula.argument)
        result, bent = body(variable), variable.wires[::-1]
        wires = result.wires + bent if formula.slash == "/" else bent + result.wires
        return Bundle(wires, result.words)

    def pair(self, first: Bundle, second: Bundle) -> Bundle:
        return Bundle(first.wires + second.wires, first.words + second.words)

    def halves(self, formula: Product, tensor: Bundle) -> tuple[Bundle, Bundle]:
        cut = len(to_wires(formula.left))
        return Bundle(tensor.wires[:cut], tensor.words), Bundle(tensor.wires[cut:], tensor.words)

    def ports_of(self, formula: Formula, tensor: Bundle) -> Wires:
        """The types of a bundle's wires."""
        return to_wires(formula)

    def copy(self, copying: Copying, value: Value, formula: Formula) -> tuple[Value, Value]:
        """Put a value on wires, once, and send them through a linear copying map."""
        given = reify(self, formula, value)
        ports = self.ports_of(formula, given)
        kept, sent = self.builder.wires(ports), self.builder.wires(ports)
        self.builder.inline(copying.network(ports), given.wires + kept + sent)
        return reflect(self, formula, Bundle(kept)), reflect(self, formula, Bundle(sent))

    def network(self, formula: Formula, result: Bundle) -> Network:
        """All that has been plugged together, with the result as its boundary."""
        ports = self.ports_of(formula, result)
        for wire, (atom, _) in zip(result.wires, ports, strict=True):
            self.builder.join(wire, self.builder.wire(atom))
        return self.builder.build(result.wires, ports)
