"""Evaluating a diagram or a reading: in tensors, or in CPM(FHilb)."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from catgut._arrays import Array, inexact, require_psd, square
from catgut._limits import bounded_depth
from catgut.compr.channels import Channel
from catgut.diagram.sentences import COPYING, as_reduction, sentence_network
from catgut.errors import CatgutError, ShapeError, choose
from catgut.grammar.analysis import Analysis
from catgut.grammar.terms import Const, Term
from catgut.network.contraction import Contraction
from catgut.network.graph import Network, Node, doubled, kets_first
from catgut.network.steps import Plan
from catgut.semantics.compression import RuleChoice, follow_derivation, word_wiring
from catgut.semantics.sources import find_arrays, is_space

SEMANTICS = ("tensor", "cpm")

# What a box is given: nothing (it is wired), its own data, an array for all its wires, a word's own vector or matrix
# to be lifted, or a channel, which is marked by its number of inputs.
WIRED, DATA, WHOLE, OWN = "wired", "data", "whole", "own"


class Compiled:
    """A diagram that is planned once for each set of shapes. Call it on ``{box name: array}``.

    Leading axes of the arrays are a batch, and broadcast. See `compile` for the options.
    """

    def __init__(
        self,
        diagram: Any,
        semantics: str = "tensor",
        rule: Any = None,
        copy: str = "cartesian",
        dims: Mapping[str, int] | None = None,
        budget: float | None = None,
        check: bool = True,
    ) -> None:
        self._cpm = choose("semantics", semantics, SEMANTICS) == "cpm"
        if not self._cpm and rule not in (None, "mult", {"default": "mult"}):
            raise CatgutError("a rule lifts density matrices, so it needs the cpm semantics")
        self._choice = (
            (rule if isinstance(rule, RuleChoice) else RuleChoice(rule)) if self._cpm else None
        )
        self._copy, self._budget, self._check = (
            choose("kind of copying", copy, COPYING),
            budget,
            check,
        )
        if not isinstance(dims, Mapping | None):
            raise CatgutError(
                f"dims maps atomic types to dimensions, as in {{'n': 3}}; it cannot be {dims!r}"
            )
        self._dims = {str(atom): size for atom, size in (dims or {}).items()}
        self._source = getattr(diagram, "analysis", diagram)
        if isinstance(self._source, Analysis):
            self._network = sentence_network(self._source, copy)
        else:
            from catgut.diagram.equality import diagram_network

            with bounded_depth("the diagram"):
                self._network = diagram_network(diagram, copy)
        self._boxes = list(
            {node.key: node for node in self._network.boxes() if not node.discard}.values()
        )
        self._programs: dict[Hashable, Contraction | None] = {}
        self._whole: tuple[Contraction, list[str]] | None = (
            None  # A short cut for when every box has its tensor.
        )

    def __call__(self, arrays: Any = None) -> Array:
        if self._whole and type(arrays) is dict:
            values = [arrays.get(name) for name in self._whole[1]]
            if set(map(type, values)) == {np.ndarray}:
                return self._whole[0](values)
        return self._run(find_arrays(self._boxes, arrays, self._cpm), is_space(arrays))

    def plan(self, arrays: Any = None) -> Plan:
        """The steps, the cost and the peak memory for these arrays. Nothing is computed."""
        program, operands = self._prepare(
            find_arrays(self._boxes, arrays, self._cpm), is_space(arrays)
        )
        if program is None:
            raise CatgutError(
                f"the rule {self._choice} has no diagram, so there is no contraction to plan"
            )
        return program.plan([operands[key] for key in program.keys])

    def _run(self, values: Sequence[Any], from_space: bool) -> Array:
        """The value, given a value or nothing for each of ``_boxes``."""
        program, operands = self._prepare(values, from_space)
        if program is not None:
            return program([operands[key] for key in program.keys])
        assert self._choice is not None
        matrices = dict(
            zip(
                operands,
                square(list(operands.values()), [repr(self._names[key]) for key in operands]),
            )
        )

        def matrix(word: Const) -> Array | None:
            keys = (word.position, word.entry, (word.entry.word, word.entry.wires))
            return next((matrices[key] for key in keys if key in matrices), None)

        return follow_derivation(self._term, matrix, self._choice)

    @cached_property
    def _names(self) -> dict[Hashable, str]:
        return {node.key: node.name for node in self._boxes}

    @cached_property
    def _term(self) -> Term:
        from_rule = f"the rule {self._choice} has no diagram and follows the derivation"
        source = self._source
        if isinstance(source, Analysis):
            copies, term = source.grammar == "lcc", source.term
        else:
            from catgut.diagram.derivations import diagram_term
            from catgut.diagram.equality import is_lcc

            analysis = None if (copies := is_lcc(source)) else as_reduction(self._network)
            if analysis is None and not copies:
                raise CatgutError(
                    f"{from_rule}, so it needs a reading, or a diagram of words and cups"
                )
            term = diagram_term(source)[0] if analysis is None else analysis.term
        if copies and self._copy == "frobenius":
            raise CatgutError(
                f"{from_rule}; it is not linear, so it has no meaning under Frobenius copying"
            )
        return term

    def _prepare(
        self, values: Sequence[Any], from_space: bool
    ) -> tuple[Contraction | None, dict[Hashable, Array]]:
        kinds: list[Any] = []
        operands, m = {}, 0
        for node, value in zip(self._boxes, values):
            if value is None:
                kinds.append(WIRED)
                continue
            if isinstance(value, Channel):
                kinds.append(len(value.dom))
                value = self._unfold(node, value)
            elif node.entry is not None and not node.mixed and (self._cpm or from_space):
                kinds.append(OWN)
                value = self._own(node, value, from_space)
                m = m or (value.shape[-1] if len(node.ports) > 1 else 0)
            else:
                kinds.append(DATA if value is node.data else WHOLE)
            operands[node.key] = value
        signature = (m, *kinds)
        if signature not in self._programs:
            self._programs[signature] = program = self._program(dict(zip(self._names, kinds)), m)
            if program and set(kinds) == {WHOLE}:
                self._whole = program, [self._names[key] for key in program.keys]
        return self._programs[signature], operands

    def _own(self, node: Node, value: Any, trusted: bool) -> Array:
        value = inexact(value, repr(node.name))
        if self._cpm and not trusted:
            (value,) = square([value], [f"the density matrix of {node.name!r}"])
            if self._check:
                require_psd(value, f"the matrix of {node.name!r}")
        return value

    def _unfold(self, node: Node, channel: Channel) -> Array:
        if not self._cpm:
            raise CatgutError(f"{node.name!r} is given a Channel, which needs the cpm semantics")
        dims, wanted = (
            channel.dom + channel.cod,
            (0, node.inputs or sum(z % 2 for _, z in node.ports)),
        )
        if len(dims) != len(node.ports) or len(channel.dom) not in wanted:
            raise ShapeError(
                f"{node.name!r} has {len(node.ports)} wires, {wanted[1]} of them inputs, but is given {channel}"
            )
        return channel.choi.reshape(*channel.choi.shape[:-2], *dims, *dims)

    def _program(self, kinds: Mapping[Hashable, Any], m: int) -> Contraction | None:
        if m and self._choice is not None and not self._choice.has_diagrams(m):
            if set(kinds.values()) - {WIRED, OWN}:
                raise CatgutError(
                    f"the rule {self._choice} has no diagram, so every box must be a word's matrix"
                )
            return None

        def image(node: Node) -> Network | Node:
            if node.discard or kinds[node.key] == DATA:
                return node
            kind, node = kinds[node.key], replace(node, data=None)
            if kind == WIRED:
                return word_wiring(node)
            if kind == OWN:
                own = replace(node, mixed=self._cpm)
                return (
                    own
                    if len(node.ports) == 1
                    else word_wiring(node, replace(own, conjugate=False), self._choice, m)
                )
            if kind == WHOLE:
                return node
            # A word's channel takes the word's adjoint wires to its others.
            order = sorted(
                range(len(node.ports)),
                key=lambda i: bool(kind and not node.inputs and node.ports[i][1] % 2 == 0),
            )
            wires, ports = tuple(node.wires[i] for i in order), tuple(node.ports[i] for i in order)
            return replace(node, wires=wires, ports=ports, mixed=True)

        network = self._network.substitute(image)
        return Contraction(
            kets_first(doubled(network)) if self._cpm else network, self._dims, self._budget
        )


def compile(
    diagram: Any,
    *,
    semantics: str = "tensor",
    rule: Any = None,
    copy: str = "cartesian",
    dims: Mapping[str, int] | None = None,
    budget: float | None = None,
    check: bool = True,
) -> Compiled:
    """Turn a reading, or a DisCoPy pregroup, frobenius or LCC diagram, into one tensor network.

    In the ``tensor`` semantics an array has an axis for each wire of its box, inputs first, and so has the result.
    In ``cpm`` a word has a density matrix, which ``rule`` lifts to its type, or a `Channel`; any other box has a
    linear map, which is doubled, or a `Channel`. The result has all its ket axes and then all its bra axes.

    ``rule`` is a rule, or a mapping from roles to rules. ``copy`` says what an anaphor's copying means. ``dims``
    gives the dimensions of atomic types that no array shows. ``budget`` is the most bytes that a contraction may
    allocate (2 GiB). ``check=False`` trusts density matrices to be psd.
    """
    return Compiled(diagram, semantics, rule, copy, dims, budget, check)


def evaluate(
    diagram: Any,
    arrays: Any = None,
    *,
    semantics: str = "tensor",
    rule: Any = None,
    copy: str = "cartesian",
    dims: Mapping[str, int] | None = None,
    budget: float | None = None,
    check: bool = True,
) -> Array:
    """The value of a diagram: ``compile(diagram, ...)(arrays)``.

    ``arrays`` maps box names to arrays, or is a `Vectors` (for ``tensor``) or a `WordSpace` (for ``cpm``).

    >>> from discopy.grammar.pregroup import Cup, Id, Ty, Word
    >>> n, s = Ty("n"), Ty("s")
    >>> sentence = Word("cats", n) @ Word("purr", n.r @ s) >> Cup(n, n.r) @ Id(s)
    >>> evaluate(sentence, {"cats": [1, 2], "purr": [[1, 0, 1], [0, 1, 1]]})
    array([1., 2., 3.])
    """
    return Compiled(diagram, semantics, rule, copy, dims, budget, check)(arrays)
