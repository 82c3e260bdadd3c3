"""Rules with one-wire boxes on their legs, such as a shift or a learned matrix."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from catgut._arrays import adjoint, inexact, is_tensor, to_numpy
from catgut.compr.base import DiagramRule
from catgut.compr.kraus_diagrams import BoxArray, KrausDiagram, checked_array
from catgut.compr.partitions import INPUTS, SPACE
from catgut.compr.properties import PROBE_SIZE
from catgut.compr.storage import SavedTerm
from catgut.compr.structural import StructuralRule
from catgut.compr.two_colours import TwoColourRule
from catgut.errors import CatgutError, LimitError, ShapeError, choose
from catgut.network.graph import Builder, Node

MAX_PLACINGS = 50_000
"""The most ways to put boxes on rules that one listing may try."""

PlainRule = StructuralRule | TwoColourRule
Boxes = Mapping[str, BoxArray]
Placing = Mapping[str, Sequence[str]]
"""For some legs, the names of their boxes in the order in which they act."""


def shift(m: int) -> np.ndarray:
    """The cyclic shift, which takes index i to i + 1 modulo m."""
    return np.roll(np.eye(m), 1, axis=1)


BOXES: Boxes = {"shift": shift}
"""The boxes that an id may name."""


class BoxedRule(DiagramRule):
    """A ``base`` rule, at its own scale, with some of the ``boxes`` on its legs.

    Its id is like ``ne-vs@n:U,s:U.V``, with ``U`` on the noun, and ``U`` then ``V`` on the output.
    """

    equation = model = None

    def __init__(self, base: PlainRule, placing: Placing, boxes: Boxes) -> None:
        self.base, self.placing, self.spiders = base, placing, base.spiders
        self.boxes = {name: boxes[name] for names in placing.values() for name in names}
        legs = (f"{leg}:{'.'.join(names)}" for leg, names in placing.items())
        self.id = f"{base.name}@{','.join(legs)}"

        network = base.kraus_network
        builder = Builder(network.atoms)
        boundary: list[int] = []
        before: list[Node] = []
        after: list[Node] = []
        for place, (leg, wire) in enumerate(zip(legs_of(base), network.boundary)):
            names = placing.get(leg, ())
            new = [builder.wire(SPACE) for _ in names]
            is_input = place < base.inputs
            wires = [*new, wire] if is_input else [wire, *new]
            boundary.append(wires[0] if is_input else wires[-1])
            for name, ends in zip(names, itertools.pairwise(wires)):
                box = Node(name, ends, ((SPACE, 0),) * 2, inputs=1, data=boxes[name])
                (before if is_input else after).append(box)
        builder.nodes = [*before, *network.nodes, *after]
        kraus = KrausDiagram(builder.build(boundary, network.ports, base.inputs))
        super().__init__(kraus, self.id, divisor=base.divisor)

    @property
    def formula(self) -> str:
        """The closed form, without its power of m."""
        return self.closed_form.text

    def saved_term(self, dim: int | None) -> SavedTerm:
        if all(BOXES.get(name) is array for name, array in self.boxes.items()):
            return SavedTerm(self.id)
        return super().saved_term(dim)


def legs_of(rule: PlainRule) -> list[str]:
    """The inputs, the output ``s``, and the environment legs ``e``, ``e2``, … that are not idle."""
    count = len(rule.kraus_network.boundary)
    environment = ["e", *(f"e{number}" for number in range(2, count))]
    return [*INPUTS[: rule.inputs], "s", *environment][:count]


def read_placing(base: PlainRule, text: str) -> BoxedRule | None:
    """The rule whose id has this text after its ``@``, if that names only built-in boxes."""
    parts = [part.partition(":") for part in text.split(",")]
    placing = {leg: names.split(".") for leg, _, names in parts}
    in_order = [leg for leg in legs_of(base) if leg in placing]
    is_known = all(name in BOXES for names in placing.values() for name in names)
    if not is_known or in_order != [leg for leg, _, _ in parts]:
        return None
    return BoxedRule(base, placing, BOXES)


def find_boxes(boxes: Boxes | Iterable[str]) -> Boxes:
    """The user's boxes, checked; or the built-in ones of these names."""
    if not hasattr(boxes, "items"):
        names = [boxes] if isinstance(boxes, str) or not isinstance(boxes, list | tuple) else boxes
        if not all(isinstance(name, str) for name in names):
            raise CatgutError("boxes must map names to matrices or to functions of the dimension")
        return {choose("box", name, BOXES): shift for name in names}
    found = {}
    for key, array in boxes.items():
        name = str(getattr(key, "name", key))
        if not name or set(name) & set("@:,."):
            raise CatgutError(f"a box's name cannot be empty or hold any of @ : , . as in {name!r}")
        found[name] = array if callable(array) else checked_array(array, name)
    return found


def with_boxes(
    rules: Sequence[PlainRule], boxes: Boxes, uses: int
) -> Iterator[PlainRule | BoxedRule]:
    """The rules with up to so many boxes on their legs. Of equal ones, the simplest comes."""
    count = sum(
        math.comb(len(legs_of(rule)) + used - 1, used) * len(boxes) ** used
        for rule in rules
        for used in range(uses + 1)
    )
    if count > MAX_PLACINGS:
        raise LimitError(
            f"there are {count:,} ways to place the boxes; the limit is {MAX_PLACINGS:,}"
        )
    return _distinct(rules, boxes, uses, _Seen(boxes))


def _distinct(
    rules: Sequence[PlainRule], boxes: Boxes, uses: int, seen: _Seen
) -> Iterator[PlainRule | BoxedRule]:
    for used, rule in itertools.product(range(uses + 1), rules):
        for legs in itertools.combinations_with_replacement(legs_of(rule), used):
            for names in itertools.product(boxes, repeat=used):
                placing: dict[str, list[str]] = {}
                for leg, name in zip(legs, names):
                    placing.setdefault(leg, []).append(name)
                if seen.is_new(rule, placing):
                    yield BoxedRule(rule, placing, boxes) if placing else rule


class _Seen:
    """Tells rules apart, up to a scalar, by their values at two random points.

    A PyTorch parameter may yet become any matrix, so a random one stands for it.
    """

    def __init__(self, boxes: Boxes) -> None:
        sizes = {size for array in boxes.values() if not callable(array) for size in array.shape}
        if len(sizes) > 1:
            raise ShapeError(f"the boxes must be square matrices of one size, not {sorted(sizes)}")
        self.m = m = sizes.pop() if sizes else PROBE_SIZE
        random, self.tolerance = np.random.default_rng(0), 1e-9
        self.boxes = {}
        for name, given in boxes.items():
            array = checked_array(given(m), name) if callable(given) else given
            if tuple(array.shape) != (m, m):
                raise ShapeError(f"the box {name!r} has shape {tuple(array.shape)}, not {(m, m)}")
            is_learned = is_tensor(array) and array.requires_grad
            matrix = random.normal(size=(m, m)) if is_learned else to_numpy(inexact(array, name))
            self.tolerance = max(self.tolerance, 100 * float(np.finfo(matrix.dtype).eps))
            self.boxes[name] = matrix
        real, imaginary = random.normal(size=(2, len(INPUTS), 2, m, 2))
        self.inputs = (real + 1j * imaginary) @ adjoint(real + 1j * imaginary)
        self.frame = np.linalg.qr(random.normal(size=(m, min(m, 4))))[0]
        self.values: list[tuple[float, ...]] = []
        """A few entries of each value so far, in a random basis. They are kept sorted."""

    def is_new(self, rule: PlainRule, placing: Placing) -> bool:
        value = BoxedRule(rule, placing, self.boxes)(*self.inputs[: rule.inputs])
        corner = (self.frame.T @ value @ self.frame).ravel()
        if not abs(corner).max() > 1e-14 * self.smallest_scale(rule, placing):
            return False  # The boxes make it the zero map.
        entries = (corner.real + corner.imag) / np.linalg.norm(corner)
        start = bisect.bisect(self.values, (entries[0] - self.tolerance,))
        stop = bisect.bisect(self.values, (entries[0] + self.tolerance,))
        if any(abs(entries - other).max() <= self.tolerance for other in self.values[start:stop]):
            return False
        bisect.insort(self.values, tuple(entries))
        return True

    def smallest_scale(self, rule: PlainRule, placing: Placing) -> float:
        sizes = (abs(self.boxes[name]).max() ** 2 for names in placing.values() for name in names)
        return math.prod(sizes, start=rule.divisor.reciprocal(self.m))
