"""The semantics as DisCoPy functors, for composing with other functors and for looking at the diagrams between."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from discopy import frobenius, tensor

from catgut._arrays import to_numpy
from catgut._limits import check_count
from catgut.compr.partitions import SPACE
from catgut.diagram.functor import BoxFunctor
from catgut.diagram.to_diagram import to_diagram
from catgut.diagram.to_network import ports, to_network
from catgut.errors import ShapeError
from catgut.grammar.entries import WIRED_ROLES
from catgut.network.graph import Network, Node, doubled
from catgut.semantics.compiled import evaluate
from catgut.semantics.compression import RuleChoice, word_wiring


class TensorFunctor(BoxFunctor):
    """Diagrams to DisCoPy's tensors, with a dimension for each atomic type. A whole diagram is one contraction."""

    def __init__(self, dims: Mapping[Any, int], arrays: Any) -> None:
        super().__init__(frobenius.Category(), tensor.Functor.cod)
        self._dims, self._arrays = {str(atom): size for atom, size in dims.items()}, arrays

    def _on_object(self, ob: Any) -> Any:
        if ob.name not in self._dims:
            raise ShapeError(f"the functor has no dimension for {ob.name}")
        return tensor.Dim(int(self._dims[ob.name]))

    def _array(self, diagram: Any) -> Any:
        return to_numpy(evaluate(diagram, self._arrays, dims=self._dims))

    def _on_diagram(self, diagram: Any) -> Any:
        array = self._array(diagram)
        if array.ndim != len(ports(diagram.dom) + ports(diagram.cod)) * (
            1 + isinstance(self, CPMFunctor)
        ):
            raise ShapeError("a functor takes no batch: use evaluate")
        return tensor.Tensor[array.dtype.type](array, self(diagram.dom), self(diagram.cod))

    def _on_box(self, box: Any) -> Any:
        return self._on_diagram(box)


class CPMFunctor(TensorFunctor):
    """Diagrams to CPM(FHilb), as DisCoPy's tensors. A wire of dimension d goes to ``Dim(d, d)``: ket, then bra."""

    def __init__(self, dims: Mapping[Any, int], arrays: Any, rule: Any = None) -> None:
        super().__init__(dims, arrays)
        self._rule = RuleChoice(rule)

    def _on_object(self, ob: Any) -> Any:
        return super()._on_object(ob) ** 2

    def _array(self, diagram: Any) -> Any:
        array = to_numpy(
            evaluate(diagram, self._arrays, semantics="cpm", rule=self._rule, dims=self._dims)
        )
        wires = array.ndim // 2
        return array.transpose(
            [
                *(axis + side for axis in range(wires) for side in (0, wires)),
                *range(2 * wires, array.ndim),
            ]
        )


class Double(BoxFunctor):
    """Diagrams to frobenius diagrams whose tensor value is their value in CPM.

    A wire goes to a ket wire and a bra wire, a one-wire word to one box on both, any other box to itself beside its
    conjugate, and a discard to a cup. Kets meet kets and bras meet bras, so a doubled cup is not two nested cups.
    """

    def __init__(self) -> None:
        super().__init__(frobenius.Category(), frobenius.Category())

    def _on_object(self, ob: Any) -> Any:
        return frobenius.Ty(ob.name, ob.name)

    def _on_box(self, box: Any) -> Any:
        def mark(node: Node) -> Node:
            return (
                replace(node, mixed=True)
                if node.entry is not None and len(node.ports) == 1
                else node
            )

        return to_diagram(doubled(to_network(box).substitute(mark)))


class Lift(BoxFunctor):
    """Pregroup diagrams to frobenius diagrams in which each word has one wire, of dimension ``dim``.

    A content word is lifted to its type by the Kraus diagram of ``rule``, with its environment discarded. Relative
    pronouns, coordinators, possessives and articles become spiders. ``Lift(...) >> Double()`` is the CPM semantics.
    """

    def __init__(self, rule: Any, dim: int) -> None:
        super().__init__(frobenius.Category(), frobenius.Category())
        self._rule, self._dim = RuleChoice(rule), check_count(dim, "dim", 1)

    def _on_object(self, ob: Any) -> Any:
        return frobenius.Ty(SPACE)

    def _on_box(self, box: Any) -> Any:
        network = to_network(box)
        lifted = lift_words(network, self._rule, self._dim)
        atoms = {atom: atom for atom in lifted.atom_classes()} | dict.fromkeys(
            network.atom_classes(), SPACE
        )
        return to_diagram(lifted, atoms=atoms)


def lift_words(network: Network, choice: RuleChoice, m: int) -> Network:
    def image(node: Node) -> Network | Node:
        if node.entry is None or len(node.ports) == 1:
            return node
        return word_wiring(
            node,
            None if node.entry.role in WIRED_ROLES else replace(node, conjugate=False),
            choice,
            m,
        )

    return network.substitute(image)
