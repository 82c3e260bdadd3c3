"""The engine's program for one sentence, written down as a flat list of steps.

Steps that do the same thing to arrays of the same shapes get one `Kind`, whatever sentence they
come from. That is what lets `batching` run them together.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from catgut._arrays import Array, constant, is_complex, is_tensor
from catgut.errors import CatgutError
from catgut.network.contraction import Contraction
from catgut.network.graph import Node
from catgut.network.semirings import REAL
from catgut.semantics.programs import Program
from catgut.semantics.wiring import Apply


@dataclass(frozen=True, eq=False)
class Shared:
    """A value that is the same in every sentence, such as a rule's operators.

    It is ``run`` on other shared values. With no ``sources``, ``run`` is given a tensor that shows
    the dtype and the device. The ``example`` is some value of its shape.
    """

    run: Callable[..., Array]
    sources: tuple[Shared, ...]
    example: torch.Tensor


@dataclass(frozen=True, eq=False)
class Kind:
    """What a step does. ``arguments`` has None for each that differs between sentences."""

    run: Callable[..., Array]
    arguments: tuple[Shared | None, ...]
    takes_batches: bool
    """Whether ``run`` itself takes a leading axis. Otherwise it is mapped over one."""
    example: torch.Tensor


class Step(NamedTuple):
    """One step of a sentence, and the numbers of the earlier values that it takes."""

    kind: Kind
    sources: tuple[int, ...]


class Trace(NamedTuple):
    """Values are numbered from 0: first the operands of these ``keys``, then each step's result."""

    keys: Sequence[Hashable]
    steps: Sequence[Step]
    result: int


class _Own(NamedTuple):
    """A value of one sentence."""

    number: int
    example: torch.Tensor


_Value = _Own | Shared


class Tracer:
    """Traces programs. ``shared`` has the values of the keys that all sentences have in common."""

    def __init__(self, shared: Mapping[Hashable, Shared]) -> None:
        self._shared = dict(shared)
        self._kinds: dict[Hashable, Kind] = {}

    def trace(self, program: Program, examples: Mapping[Hashable, torch.Tensor]) -> Trace:
        """The steps of a program, on operands of the shapes of these."""
        values: dict[Hashable, _Value] = {
            key: _Own(number, example) for number, (key, example) in enumerate(examples.items())
        }
        writer = _Writer(len(values), self._kinds, self._shared)
        for function, inputs, result in program.steps:
            arguments = [writer.contract(part, values) for part in inputs]
            run = functools.partial(_call, program, function)
            operation = id(function.key.rule) if isinstance(function.key, Apply) else function.key
            values[result] = writer.write(run, operation, arguments, takes_batches=True)
        last = writer.contract(program.last, values)
        if isinstance(last, Shared):
            raise CatgutError("it has no word with an array, so there is nothing to learn from it")
        return Trace(list(examples), writer.steps, last.number)


def _call(program: Program, function: Node, *arguments: Array) -> Array:
    return program.value_of(function, list(arguments), {})


class _Writer:
    """The steps of one sentence so far."""

    def __init__(
        self, operands: int, kinds: dict[Hashable, Kind], shared: dict[Hashable, Shared]
    ) -> None:
        self.operands, self.kinds, self.shared = operands, kinds, shared
        self.steps: list[Step] = []

    def contract(self, contraction: Contraction, known: Mapping[Hashable, _Value]) -> _Value:
        values = [known[key] if key in known else self.shared[key] for key in contraction.keys]
        plan = contraction.plan([value.example.numpy() for value in values])
        values += map(self.datum, contraction.data)
        for step in plan.steps:
            sources = [values[source] for source in step.sources]
            if step.run == REAL.conjugate and not sources[0].example.is_complex():
                values.append(sources[0])
            else:
                values.append(self.write(step.run, _identity_of(step.run), sources))
        return values[-1]

    def datum(self, array: Array) -> Shared:
        """An array that a box brings. Equal arrays are one value."""
        if is_complex(array):
            raise CatgutError("a model is real, so its rule and its copying map must be real too")
        if (key := datum_key(array)) not in self.shared:
            run = array.to if is_tensor(array) else functools.partial(constant, array)
            self.shared[key] = Shared(run, (), example_of(tuple(array.shape)))
        return self.shared[key]

    def write(
        self,
        run: Callable[..., Array],
        identity: Hashable,
        sources: Sequence[_Value],
        takes_batches: bool = False,
    ) -> _Value:
        """Add a step, unless all that it takes is shared."""
        described = (
            one if isinstance(one, Shared) else (one.example.shape, one.example.dtype)
            for one in sources
        )
        key = (identity, *described)
        if key not in self.kinds:
            with torch.no_grad():
                result = run(*(source.example for source in sources))
            self.kinds[key] = Kind(
                run=run,
                arguments=tuple(one if isinstance(one, Shared) else None for one in sources),
                takes_batches=takes_batches,
                example=example_of(tuple(result.shape), is_complex(result)),
            )
        kind = self.kinds[key]
        numbers = tuple([source.number for source in sources if isinstance(source, _Own)])
        if not numbers:
            arguments = tuple(source for source in sources if isinstance(source, Shared))
            return self.shared.setdefault(kind, Shared(run, arguments, kind.example))
        self.steps.append(Step(kind, numbers))
        return _Own(self.operands + len(self.steps) - 1, kind.example)


def datum_key(array: Array) -> Hashable:
    """A NumPy array is known by its entries. A tensor may be trained, so it goes by its place."""
    if is_tensor(array):
        return array.data_ptr(), array.shape, array.stride()
    return array.shape, np.asarray(array, float).tobytes()


def example_of(shape: tuple[int, ...], is_complex_valued: bool = False) -> torch.Tensor:
    """Zeros of this shape, which take no memory."""
    dtype = torch.complex128 if is_complex_valued else torch.float64
    return torch.zeros((), dtype=dtype, device="cpu").expand(shape)


def _identity_of(run: object) -> Hashable:
    """A key that is equal for two functions only if they compute the same."""
    if isinstance(run, functools.partial):
        return run.func, _identity_of(run.args), _identity_of(list(run.keywords.items()))
    if isinstance(run, list | tuple):
        return tuple([_identity_of(part) for part in run])
    if isinstance(run, np.ndarray):
        return run.shape, run.dtype, run.tobytes()
    return run
