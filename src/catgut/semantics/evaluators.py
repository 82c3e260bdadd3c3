"""From a network of words and their meanings to a value: lift, cut, double and contract."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from catgut._arrays import Array, as_array, is_whole, require_psd, square, unify
from catgut.compr.base import Rule
from catgut.compr.channels import Channel
from catgut.compr.partitions import SPACE
from catgut.compr.recognition import recognise
from catgut.errors import CatgutError, ShapeError
from catgut.network.contraction import Contraction
from catgut.network.graph import Network, Node, kets_first
from catgut.network.semirings import Semiring
from catgut.network.steps import Plan
from catgut.semantics.connectives import Connective
from catgut.semantics.functions import Meaning, is_function
from catgut.semantics.passes import DoublePass, Given, LiftPass
from catgut.semantics.programs import Program
from catgut.semantics.sources import FromSpace
from catgut.semantics.stages import Mark, marked, with_diagrams

_BY_SPIDERS = LiftPass(None)


@dataclass(frozen=True)
class Settings:
    """What a semantics and a call of `compile` have decided between them."""

    lift: LiftPass | None
    """If there is one, a word's array is its own vector or matrix, and not a whole tensor."""
    doublings: tuple[DoublePass, ...]
    semiring: Semiring
    dims: Mapping[str, int] = field(default_factory=dict)
    budget: float | None = None
    check: bool = True
    """Whether to refuse density matrices that are not psd."""
    reshapes: bool = False
    """Whether an array may come in any shape that has as many entries as ``dims`` asks for."""

    @property
    def rank(self) -> int:
        """How many axes a value has for each wire."""
        return int(2 ** len(self.doublings))


class _Loaded(NamedTuple):
    program: Program
    operands: dict[Hashable, Meaning]


class Evaluator:
    """A network of words. A program is made once for each pattern of what its ``boxes`` are given.

    ``mark`` says what the network's spiders are, unless they only share a bound variable.
    """

    def __init__(self, network: Network, settings: Settings, mark: Mark | None) -> None:
        self.network, self.settings, self.mark = network, settings, mark
        boxes = (node for node in network.boxes() if node.key is not None)
        self.boxes = list({node.key: node for node in boxes}.values())
        self._programs: dict[Hashable, Program] = {}

    def run(self, meanings: Sequence[Meaning | FromSpace | None]) -> Array:
        """The value, given a meaning or None for each of ``boxes``."""
        program, operands = self.load(meanings)
        return program(operands)

    def plan(self, meanings: Sequence[Meaning | FromSpace | None]) -> Plan:
        """The steps that `run` would take."""
        program, operands = self.load(meanings)
        return program.plan(operands)

    def load(self, meanings: Sequence[Meaning | FromSpace | None]) -> _Loaded:
        """The program for these meanings, and its operands by key."""
        given = {node.key: self.kind_of(node, one) for node, one in zip(self.boxes, meanings)}
        operands = {
            node.key: self._operand(node, given[node.key], meaning)
            for node, meaning in zip(self.boxes, meanings)
            if meaning is not None
        }
        least_ports = 1 if Given.CONNECTIVE in given.values() else 2
        lifted = [
            n.key for n in self.boxes if given[n.key] is Given.OWN and len(n.ports) >= least_ports
        ]
        m = operands[lifted[0]].shape[-1] if lifted else 0
        lift, sizes = self.settings.lift or _BY_SPIDERS, {}
        if lift.has_types:
            sizes = {key: operands[key].shape[-1] for key in given if given[key] is Given.OWN}
        signature = (m, *given.values(), *sizes.values())
        if signature in self._programs:
            return _Loaded(self._programs[signature], operands)

        asked: list[Rule] = []

        def diagram_of(rule: Rule) -> Network | None:
            asked.append(rule)
            own = [operands[key] for key, kind in given.items() if kind is Given.OWN]
            return recognise(rule, m, like=unify(own, ["a word"] * len(own), exact=True)[0])

        if lift.has_functions(given, m):
            network = marked(self.network, self.mark) if self.mark else self.network
            network = lift.apply(network, m, given, sizes)
            if self.settings.rank == 2:
                network = with_diagrams(network, diagram_of)
        else:
            network = lift.apply(self.network, m, given, sizes)
        program = Program(network, lambda part: self._contraction(part, m), self.settings.rank)
        may_change = any(rule.may_be_multilinear for rule in asked)  # Its parameters may.
        if not may_change and not any(rule.is_volatile for rule in lift.rules):
            self._programs[signature] = program
        return _Loaded(program, operands)

    def kind_of(self, node: Node, meaning: Meaning | FromSpace | None) -> Given:
        """What a meaning is to its box."""
        if meaning is None:
            return Given.CONNECTIVE if isinstance(node.entry, Connective) else Given.NOTHING
        if isinstance(meaning, FromSpace):
            return Given.OWN
        if isinstance(meaning, Channel):
            return Given.CHANNEL if meaning.dom else Given.STATE
        if is_function(meaning):
            return Given.FUNCTION
        if node.entry is not None and not node.mixed:
            is_density_matrix = bool(self.settings.doublings) and len(node.ports) == 1
            if self.settings.lift or is_density_matrix:
                return Given.OWN
        return Given.DATA if meaning is node.data and not self.settings.reshapes else Given.TENSOR

    def _operand(self, node: Node, given: Given, meaning: Meaning | FromSpace) -> Meaning:
        if isinstance(meaning, FromSpace):
            return meaning.array
        if given in (Given.CHANNEL, Given.STATE):
            return self._unfolded(node, meaning)
        if given is Given.OWN:
            return self._own(node, meaning)
        if given is Given.TENSOR and self.settings.reshapes:
            return self._reshaped(node, meaning, [atom for atom, _ in node.ports])
        return meaning

    def _own(self, node: Node, meaning: Meaning) -> Array:
        settings, array = self.settings, as_array(meaning, repr(node.name))
        if settings.reshapes:
            array = self._reshaped(node, array, [node.ports[0][0]] * settings.rank)
        if not array.ndim:
            raise ShapeError(f"{node.name!r} is given a number, and needs a vector or a matrix")
        if settings.rank == 2 and settings.semiring.is_real:
            (matrix,) = square([array], [f"the density matrix of {node.name!r}"], exact=True)
            if settings.check:
                require_psd(matrix, f"the matrix of {node.name!r}")
            return array if is_whole(array) else matrix  # Integers stay exact beside fractions.
        return array

    def _reshaped(self, node: Node, meaning: Meaning, atoms: Sequence[str]) -> Array:
        array = as_array(meaning, repr(node.name))
        shape = [self.settings.dims.get(atom, 0) for atom in atoms]
        is_flat = array.ndim < len(shape) or 1 in array.shape
        fits = math.prod(array.shape) == math.prod(shape)
        return array.reshape(shape) if fits and (is_flat or array.ndim > len(shape)) else array

    def _unfolded(self, node: Node, channel: Channel) -> Array:
        """The Choi matrix, with an axis for each ket and then for each bra."""
        if self.settings.rank != 2:
            raise CatgutError(f"{node.name!r} is given a Channel, which needs the cpm semantics")
        dims = channel.dom + channel.cod
        inputs = node.inputs or len([port for port in node.ports if port[1] % 2])
        if len(dims) != len(node.ports) or len(channel.dom) not in (0, inputs):
            raise ShapeError(
                f"{node.name!r} has {len(node.ports)} wires, {inputs} of them inputs, but is given "
                f"{channel}"
            )
        return channel.choi.reshape(*channel.choi.shape[:-2], *dims, *dims)

    def _contraction(self, network: Network, m: int) -> Contraction:
        settings, dims = self.settings, dict(self.settings.dims)
        if not settings.semiring.has_weights and any(map(_is_weight, network.boxes())):
            raise CatgutError(
                f"a rule's weights are real numbers, which mean nothing in the semiring "
                f"{settings.semiring.name}: use a rule that has none, such as mult or diag"
            )
        if m and not any(node.wires for node in network.boxes()):  # A word that left a loose wire.
            dims = dict.fromkeys([SPACE, *network.atom_classes()], m) | dims
        for doubling in settings.doublings:
            network = kets_first(doubling.apply(network))
        return Contraction(network, dims, settings.budget, settings.semiring)


def _is_weight(node: Node) -> bool:
    return node.mixed and node.data is not None
