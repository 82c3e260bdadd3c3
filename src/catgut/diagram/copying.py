"""What the `Copy` box of an anaphor means."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from catgut._arrays import ArrayLike, numeric, require_finite
from catgut.errors import CatgutError, ShapeError, UnknownWordError, choose
from catgut.grammar.pregroup import Wires, show
from catgut.grammar.terms import Value
from catgut.network.graph import Builder, Network, Node

if TYPE_CHECKING:
    from catgut.diagram.category import Diagram, Type


@dataclass(frozen=True, repr=False)
class Copying:
    """A way to copy an antecedent for its anaphor. Every ``copy=`` takes one.

    ``"cartesian"`` names the one that uses a value twice, ``x ↦ (x, x)``, and ``"frobenius"`` the
    one that puts a spider on each wire. `from_array` and `from_diagram` make linear ones of your
    own, and `from_function` one for a direct semantics.

    Args:
        name: What tables and messages call it.
        _wiring, _function: For those three methods to set.

    Example:
        A map that copies as a spider does, but weighs the two basis vectors differently:

        >>> import catgut, numpy as np
        >>> weighted = Copying.from_array([np.diag([1, 0]), np.diag([0, 10])], "weighted")
        >>> reading = catgut.parse("Alice likes herself")[0]
        >>> catgut.evaluate(reading, {"alice": [1, 1], "likes": np.ones((2, 1, 2))}, copy=weighted)
        array([11.])
    """

    name: str
    _wiring: Callable[[Wires], Network] | None = field(default=None, kw_only=True)
    _function: Callable[[Value], tuple[Value, Value]] | None = field(default=None, kw_only=True)

    @staticmethod
    def from_array(array: ArrayLike, name: str = "linear") -> Copying:
        """Copy each wire of the antecedent by one linear map.

        Args:
            array: Of shape (d, d, d): the input, the copy that stays, and the copy that goes to the
                anaphor. It may be a PyTorch parameter. Every copied wire must have dimension d.
            name: What tables and messages call it.

        Example:
            >>> Copying.from_array([[[1]]], "scalars")
            <Copying scalars>
        """
        data = numeric(array, f"the copying map {name}")
        if data.ndim != 3 or len(set(data.shape)) > 1 or 0 in data.shape:
            raise ShapeError(f"a copying map has shape (d, d, d), not {tuple(data.shape)}")
        require_finite(data, f"the copying map {name}")
        return Copying(name, _wiring=functools.partial(_box_on_each_wire, name, data))

    @staticmethod
    def from_diagram(
        diagram: Callable[[Type], Diagram],
        arrays: Mapping[str, ArrayLike] | None = None,
        name: str = "linear",
    ) -> Copying:
        """Copy the whole antecedent by a diagram.

        Args:
            diagram: A function from a ``discopy.frobenius.Ty`` ``t``, which has a wire for each of
                the antecedent's, to a diagram from ``t`` to ``t @ t``. The left copy stays, and the
                right one goes to the anaphor. It may be a sum.
            arrays: An array for each of its boxes that has no data, by name.
            name: What tables and messages call it.

        Example:
            The antecedent keeps its value, and the anaphor gets all ones:

            >>> from discopy.frobenius import Diagram
            >>> Copying.from_diagram(lambda t: t @ Diagram.spiders(0, 1, t), name="selfish")
            <Copying selfish>
        """
        if not callable(diagram) or hasattr(diagram, "cod"):
            raise CatgutError("give a function from a type to the diagram that copies that type")
        return Copying(name, _wiring=functools.partial(_imported, diagram, arrays or {}))

    @staticmethod
    def from_function(
        function: Callable[[Value], tuple[Value, Value]], name: str | None = None
    ) -> Copying:
        """Copy the Python values of a direct semantics. Tensors need a linear map.

        Args:
            function: From the antecedent's value to a pair: the value that stays, and the one that
                goes to the anaphor.
            name: What messages call it; the function's own name by default.

        Example:
            >>> Copying.from_function(lambda value: (value, value), "twice")
            <Copying twice>
        """
        if not callable(function):
            raise CatgutError(f"copying needs a function, not {type(function).__name__}")
        return Copying(name or getattr(function, "__name__", "function"), _function=function)

    @property
    def is_linear(self) -> bool:
        """Whether it is a map on wires, so that each word occurs once in a sentence's network."""
        return self._wiring is not None

    @property
    def repeats_words(self) -> bool:
        """Whether it is ``x ↦ (x, x)``, so that copies can be pushed up to the words."""
        return self._wiring is None and self._function is None

    def network(self, wires: Wires) -> Network:
        """The map from these wires to the copy that stays and then the anaphor's."""
        if self._wiring is None:
            raise CatgutError(f"the copying {self.name} is no linear map, so it has no wires")
        return self._wiring(wires)

    def split(self, value: Value) -> tuple[Value, Value]:
        """The two copies of a Python value."""
        if self._wiring is not None:
            raise CatgutError(f"the copying {self.name} is a linear map, which needs tensors")
        copies = (value, value) if self._function is None else self._function(value)
        if not isinstance(copies, tuple | list) or len(copies) != 2:
            raise CatgutError(f"the copying {self.name} must give a pair of values")
        return copies[0], copies[1]

    def __repr__(self) -> str:
        return f"<Copying {self.name}>"


@functools.lru_cache(maxsize=256)
def _spider_on_each_wire(ports: Wires) -> Network:
    builder = Builder()
    wires = builder.wires(ports)
    return builder.build(wires * 3, ports * 3, inputs=len(ports))


def _box_on_each_wire(name: str, data: ArrayLike, ports: Wires) -> Network:
    builder = Builder()
    given, kept, sent = (builder.wires(ports) for _ in range(3))
    for port, *wires in zip(ports, given, kept, sent):
        builder.add(Node(name, tuple(wires), (port,) * 3, inputs=1, data=data))
    return builder.build(given + kept + sent, ports * 3, inputs=len(ports))


def _imported(
    diagram: Callable[[Type], Diagram], arrays: Mapping[str, ArrayLike], ports: Wires
) -> Network:
    from catgut.diagram.category import FROBENIUS, type_of
    from catgut.diagram.to_network import to_network

    network = to_network(diagram(type_of(FROBENIUS, [(atom, 0) for atom, _ in ports])))
    found, wanted = [atom for atom, _ in network.ports], [atom for atom, _ in ports]
    if network.inputs != len(ports) or found != wanted * 3:
        raise ShapeError(f"a diagram that copies {show(ports)} must go from that type to two of it")

    def with_data(node: Node) -> Node:
        data = arrays.get(node.name, node.data)
        if data is None and not node.discard:
            raise UnknownWordError(f"there is no array for {node.name!r} in the copying diagram")
        return node.but(data=data, key=None, entry=None)

    return network.substitute(with_data)


CARTESIAN = Copying("cartesian")
FROBENIUS = Copying("frobenius", _wiring=_spider_on_each_wire)
COPYING = {copying.name: copying for copying in (CARTESIAN, FROBENIUS)}
CopyingSource = str | Copying


def find_copying(copy: CopyingSource) -> Copying:
    """The copying itself, or the one of this name."""
    return copy if isinstance(copy, Copying) else COPYING[choose("kind of copying", copy, COPYING)]
