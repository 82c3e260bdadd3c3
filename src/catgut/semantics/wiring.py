"""The inside of a word: the spiders, rules and functions through which it meets its arguments.

A spider forgets which way values flow, and a function must know what flows into it. So where a
sentence has a function, each meeting is first a node of its own, keyed by an `Operation`, from its
operands' wires to a new one. `spell_out` then turns those that are linear into wires.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from catgut.compr.base import Rule
from catgut.compr.partitions import SPACE
from catgut.diagram.reflection import Bundle, Plugboard, reify
from catgut.diagram.sentences import formula_of_word
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Formula
from catgut.grammar.terms import Value
from catgut.network.graph import Builder, Network, Node, size_of_atom, sized_atom
from catgut.semantics.compression import RuleChoice
from catgut.semantics.connectives import Connective, Kind
from catgut.semantics.lifting import Operand, lift


class Operation:
    """What a node does to the values on its input wires."""


class Merge(Operation):
    """A spider on all its wires."""


class Restrict(Operation):
    """A noun and its relative clause.

    The noun's wire runs on, and the clause ends in a spider (Sadrzadeh, Clark and Coecke 2013).
    """


@dataclass(frozen=True, eq=False)
class Apply(Operation):
    """A Compr rule, with its ``network`` if it has one. Without one it is a function."""

    rule: Rule
    network: Network | None


@dataclass(frozen=True)
class Call(Operation):
    """The function that the user gave for the box with this ``key``."""

    key: Hashable


class Complement(Operation):
    """``I − ρ``, on an effect. It is affine and not linear, so it needs a whole value."""


class Mean(Operation):
    """``(ρ + σ) / 2``. A sum of values is no product of them, so it too needs whole values."""


MERGE, RESTRICT, COMPLEMENT, MEAN = Merge(), Restrict(), Complement(), Mean()


def is_function(node: Node) -> bool:
    """Whether this node must be run on values, and cannot be part of a contraction."""
    key = node.key
    is_rule_with_no_diagram = isinstance(key, Apply) and key.network is None
    return isinstance(key, Call | Complement | Mean) or is_rule_with_no_diagram


def spell_out(node: Node) -> Network | Node:
    """The wires of a linear operation. Any other node stays."""
    if not isinstance(node.key, Operation) or is_function(node):
        return node
    builder = Builder()
    wires = tuple(builder.wire() for _ in node.wires)
    _connect(builder, node.key, wires)
    return builder.build(wires, node.ports, node.inputs)


def _connect(builder: Builder, operation: Operation, wires: Sequence[int]) -> None:
    if isinstance(operation, Apply):
        if operation.network is None:
            raise CatgutError(f"the rule {operation.rule.name} has no diagram")
        builder.inline(operation.network, wires)
    elif isinstance(operation, Restrict):
        noun, _, result = wires
        builder.join(noun, result)
    else:
        builder.join(*wires)


_OPERATIONS = {Kind.NOT: COMPLEMENT, Kind.MEAN: MEAN, Kind.MEET: None}
"""The connectives that are more than spiders. A meeting's operation is that of its rule."""


class Wirer:
    """Makes the insides of words, for one choice of rules at dimension m.

    With no ``choice``, a word is lifted by a spider. If it is ``directed``, operations stay nodes.
    Where words differ in size, ``sizes`` has that of each by its key, m is that of the nouns, and
    each wire's type is named after its dimension.
    """

    def __init__(
        self,
        choice: RuleChoice | None,
        m: int = 1,
        directed: bool = False,
        sizes: Mapping[Hashable, int] | None = None,
    ) -> None:
        self.choice, self.m, self.directed, self.sizes = choice, m, directed, sizes or {}
        self._operations: dict[tuple[int, int], Apply] = {}

    def atom(self, size: int) -> str:
        """The type of a wire of this dimension."""
        return sized_atom(size) if self.sizes else SPACE

    def operation(self, rule: Rule, size: int) -> Apply:
        """One for each rule and size of word, so that all its uses share its arrays."""
        if (id(rule), size) not in self._operations:
            network = rule.typed_network(size, noun=self.m)
            if network is not None and self.sizes:
                network = network.renamed({SPACE: sized_atom(size)})
            elif network is not None and any(atom != SPACE for atom, _ in network.ports):
                raise ShapeError(
                    f"the rule {rule.name} needs several dimensions, and here all are {size}"
                )
            self._operations[id(rule), size] = Apply(rule, network)
        return self._operations[id(rule), size]

    def wired(self, word: Node) -> Network:
        """A word that is nothing but spiders, or a connective."""
        if isinstance(word.entry, Connective) and word.entry.kind in _OPERATIONS:
            return _Inside(self, word).connective(word.entry)
        return _Inside(self, word).close(None)

    def lifted(self, word: Node) -> Network:
        """A word's own node on one wire, and the rules that take it to the word's type."""
        inside = _Inside(self, word)
        atom = self.atom(inside.size)
        wire = inside.builder.wire(atom)
        inside.builder.add(word.but(wires=(wire,), ports=((atom, 0),), conjugate=False))
        return inside.close(wire)

    def called(self, word: Node) -> Network:
        """A word that is a function of its arguments' values."""
        return _Inside(self, word).close(Call(word.key))


class _Inside(Plugboard):
    """The `Algebra` whose values are single wires."""

    def __init__(self, wirer: Wirer, word: Node) -> None:
        super().__init__()
        self.wirer, self.name = wirer, word.name
        self.entry: Entry = word.entry
        self.size = wirer.sizes.get(word.key, wirer.m)
        """That of the word's value, once it has met the arguments so far."""

    def close(self, own: int | Call | None) -> Network:
        formula = formula_of_word(self.entry)
        value = lift(self.entry, own, self, is_function=isinstance(own, Call))
        return self.network(formula, reify(self, formula, value))

    def connective(self, entry: Connective) -> Network:
        formula, operation = formula_of_word(entry), _OPERATIONS[entry.kind]

        def on_two(first: int, second: int) -> int:
            if operation is None:
                return self.meet(second, [Operand(entry.operand, first)])
            return self.emit(operation, self.name, [first, second])

        def on_first(first: int) -> Value:
            if operation is COMPLEMENT:
                return self.emit(operation, self.name, [first])
            return lambda second: on_two(first, second)

        return self.network(formula, reify(self, formula, on_first))

    def value_of(self, tensor: Bundle) -> int:
        return tensor.wires[0]

    def tensor_of(self, formula: Formula, value: Value) -> Bundle:
        if isinstance(value, Call):
            raise CatgutError(
                f"{self.name!r} is given a function, but at the type {self.entry.type_text} it has "
                "no argument's value to be applied to: give it an array"
            )
        return self.new(formula) if value is None else Bundle((value,))

    def emit(self, operation: Operation, name: str, operands: Sequence[int], *atoms: str) -> int:
        wires = (*operands, self.builder.wire(*atoms))
        if self.wirer.directed:
            ports = ((SPACE, 0),) * len(wires)
            self.builder.add(Node(name, wires, ports, inputs=len(operands), key=operation))
        else:
            _connect(self.builder, operation, wires)
        return wires[-1]

    def apply_rule(self, rule: Rule, wires: Sequence[int]) -> int:
        operation = self.wirer.operation(rule, self.size)
        if operation.network is not None:
            self.size = size_of_atom(operation.network.ports[-1][0]) or self.size
        return self.emit(operation, rule.name, wires, self.wirer.atom(self.size))

    def meet(self, word: int | Call, operands: Sequence[Operand]) -> int:
        wires = [operand.value for operand in operands]
        if isinstance(word, Call):
            return self.emit(word, self.name, wires)
        if self.wirer.choice is None:
            return self.emit(MERGE, self.name, [word, *wires])
        return int(self.wirer.choice.meet(self.apply_rule, self.entry, word, operands))

    def merge(self, first: int, second: int) -> int:
        return self.emit(MERGE, self.name, [first, second])

    coordinate = merge

    def restrict(self, noun: int, clause: int | None) -> int:
        return noun if clause is None else self.emit(RESTRICT, self.name, [noun, clause])
