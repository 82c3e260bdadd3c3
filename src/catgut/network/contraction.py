"""A network that is ready to run: shapes are checked and a plan is made once for each set of them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from catgut._arrays import Array, constant, inexact, is_tensor, to_numpy, unify
from catgut._limits import MEMORY_BUDGET, check_count
from catgut.errors import CatgutError, LimitError, ShapeError
from catgut.network.graph import Network, Node, Port
from catgut.network.planner import MAX_AXES, make_plan
from catgut.network.steps import Plan, Shape, show_bytes

_MAX_PLANS = 64


class Contraction:
    """Call it on one array for each of ``keys``. Leading axes are a batch, and broadcast between the arrays.

    ``dims`` gives atomic types their dimensions; it is needed only for those that no array shows.
    """

    def __init__(
        self, network: Network, dims: Mapping[str, int] | None = None, budget: float | None = None
    ) -> None:
        self.dims = {
            atom: check_count(size, f"the dimension of {atom}", 1)
            for atom, size in (dims or {}).items()
        }
        self.budget = MEMORY_BUDGET if budget is None else budget
        if not isinstance(self.budget, int | float | np.integer) or not self.budget > 0:
            raise CatgutError(
                f"the memory budget must be a positive number of bytes, not {budget!r}"
            )
        constants: dict[Hashable, Array] = {}

        def keyed(node: Node) -> Node:
            if node.discard:
                raise CatgutError("discarding has a meaning only in CPM: use the cpm semantics")
            if len(node.wires) > MAX_AXES:
                raise LimitError(
                    f"{node.name!r} has {len(node.wires)} axes; the limit is {MAX_AXES}"
                )
            if node.data is None:
                return node
            constants[key := ("data", id(node.data))] = inexact(node.data, repr(node.name))
            return replace(node, key=key)

        self.network = network.substitute(keyed)
        names = {node.key: repr(node.name) for node in self.network.boxes()}
        self.keys = [key for key in names if key not in constants]
        self._names = [names[key] for key in self.keys]
        self._constants = constants or ({} if names else {("data", 0): np.ones(())})
        self._plans: dict[tuple[Any, ...], Plan] = {}

    def __call__(self, arrays: Sequence[Any]) -> Array:
        operands = self._operands(arrays)
        plan = self._plan(operands)
        if plan.peak_bytes > self.budget:
            raise LimitError(
                f"this contraction needs {show_bytes(plan.peak_bytes)} of memory, and the budget is "
                f"{show_bytes(int(self.budget))}: raise the budget, or use a smaller batch or smaller dimensions"
            )
        result = plan._run(operands)
        return np.asarray(result) if isinstance(result, np.generic) else result

    def plan(self, arrays: Sequence[Any]) -> Plan:
        return self._plan(self._operands(arrays))

    def _operands(self, arrays: Sequence[Any]) -> list[Array]:
        """Data that the diagram carries takes on the precision and the library of the arrays."""
        if not self._constants:
            return unify(arrays, self._names)
        constants = list(self._constants.values())
        if not arrays or any(map(is_tensor, constants)):
            return unify([*arrays, *constants], [*self._names, *("data" for _ in constants)])
        operands = unify(arrays, self._names)
        operands += [constant(to_numpy(data), operands[0]) for data in constants]
        return unify(operands, [""] * len(operands))

    def _plan(self, operands: Sequence[Array]) -> Plan:
        signature = (operands[0].dtype, *[operand.shape for operand in operands])
        plan = self._plans.get(signature)
        if plan is None:
            keys = [*self.keys, *self._constants]
            batches, dims = self._measure(
                dict(zip(keys, (tuple(operand.shape) for operand in operands)))
            )
            plan = make_plan(
                self.network,
                keys,
                [batches.get(key, ()) for key in keys],
                dims,
                operands[0].itemsize,
            )
            if len(self._plans) >= _MAX_PLANS:
                self._plans.clear()
            self._plans[signature] = plan
        return plan

    def _measure(
        self, shapes: Mapping[Hashable, Shape]
    ) -> tuple[dict[Hashable, Shape], dict[str, int]]:
        """The batch shape of each operand, and the dimension of each atom."""
        classes = self.network.atom_classes()
        known: dict[str, tuple[int, str]] = {}

        def learn(atom: str, size: int, source: str) -> None:
            first, reason = known.setdefault(classes[atom], (size, source))
            if first != size:
                raise ShapeError(f"{source}, but {reason}")

        for atom, size in self.dims.items():
            if atom in classes:
                learn(atom, size, f"{atom} is given dimension {size}")
        batches: dict[Hashable, Shape] = {}
        together: Shape = ()
        for node in sorted(self.network.boxes(), key=lambda node: len(node.ports)):
            shape, wires = shapes[node.key], " ".join(map(_show, node.ports))
            batch = shape[: len(shape) - len(node.ports)]
            if len(shape) < len(node.ports) or batches.setdefault(node.key, batch) != batch:
                raise ShapeError(
                    f"{node.name!r} has shape {shape}, but needs one axis for each of its wires: {wires}"
                )
            for axis, (port, size) in enumerate(zip(node.ports, shape[len(batch) :]), len(batch)):
                if not size:
                    raise ShapeError(
                        f"{node.name!r} has shape {shape}, so its wire {_show(port)} is empty"
                    )
                learn(
                    port[0],
                    size,
                    f"{node.name!r} has dimension {size} on its wire {_show(port)} (axis {axis})",
                )
            try:
                together = np.broadcast_shapes(together, batch)
            except ValueError:
                raise ShapeError(
                    f"{node.name!r} has shape {shape} for the wires {wires}, so its batch is {batch}; "
                    f"other words have the batch {together}"
                ) from None
        for atom, name in classes.items():
            if name not in known:
                raise ShapeError(
                    f"no array shows the dimension of the wire {atom}: give it in dims"
                )
        return batches, {atom: known[name][0] for atom, name in classes.items()}


def _show(port: Port) -> str:
    return port[0] + ".r" * port[1] + ".l" * -port[1]
