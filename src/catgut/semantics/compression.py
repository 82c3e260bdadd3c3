"""Compr in a sentence: which rule serves which role, as wires or as a computation along the derivation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from catgut._arrays import Array
from catgut._limits import bounded_depth
from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.compr.partitions import SPACE
from catgut.diagram.sentences import open_tree, reify
from catgut.errors import CatgutError, ShapeError, choose
from catgut.grammar.terms import Const, Term, evaluate
from catgut.network.graph import Builder, Network, Node
from catgut.semantics.lifting import Operand, is_transitive, lift

ROLES = ("subject", "object", "adjective", "adverb", "preposition")


class RuleChoice:
    """A two-input rule for each of `ROLES`, and perhaps a three-input rule for transitive verbs.

    It is made from one rule, or from a mapping whose keys are roles, ``verb`` (subject and object), ``transitive``
    or ``default``. What is not named uses Mult.
    """

    def __init__(self, choice: Any = None) -> None:
        given = (
            dict(choice)
            if isinstance(choice, Mapping)
            else {"default": "mult" if choice is None else choice}
        )
        rules = {
            choose("role", role, [*ROLES, "verb", "transitive", "default"]): catalogue.rule(r)
            for role, r in given.items()
        }
        for general in ("verb", "default"):
            if general in rules and rules[general].inputs == 3:
                rules.setdefault("transitive", rules.pop(general))
        for role, rule in rules.items():
            if rule.inputs != (wanted := 3 if role == "transitive" else 2):
                raise CatgutError(
                    f"the rule {rule.name} takes {rule.inputs} inputs, and the role {role} needs {wanted}; "
                    "a sentence can use two-input rules anywhere and three-input rules for transitive verbs"
                )
        self.named, self.transitive = rules, rules.get("transitive")
        self.default = rules.get("default") or catalogue.rule("mult")
        verb = rules.get("verb", self.default)
        self.rules = {
            role: rules.get(role, verb if role in ("subject", "object") else self.default)
            for role in ROLES
        }

    def __str__(self) -> str:
        parts = [
            f"{rule.name} for {role}" for role, rule in self.named.items() if role != "default"
        ]
        return ", ".join([*parts, self.default.name + " elsewhere" * bool(parts)])

    def has_diagrams(self, m: int) -> bool:
        return all(rule.network(m) is not None for rule in self.named.values())

    def meet(
        self, apply: Callable[[Rule, Sequence[Any]], Any], word: Any, operands: list[Operand]
    ) -> Any:
        """A word meets its arguments innermost first: ``Compr(subject, Compr(object, verb))``."""
        if self.transitive and is_transitive(operands):
            return apply(self.transitive, [operands[1].value, word, operands[0].value])
        for role, value in operands:
            word = apply(self.rules.get(role, self.default), [value, word])
        return word


class _Wires:
    """Values are wires. Whatever is not a rule is a spider."""

    def __init__(self, builder: Builder, choice: RuleChoice | None, m: int) -> None:
        self.builder, self.choice, self.m = builder, choice, m

    def apply(self, rule: Rule, wires: Sequence[int]) -> int:
        network = rule.network(self.m)
        if network is None:
            raise CatgutError(f"the rule {rule.name} has no diagram")
        self.builder.inline(network, [*wires, output := self.builder.wire(SPACE)])
        return output

    def meet(self, word: int, operands: list[Operand]) -> int:
        if self.choice is None:
            return self.builder.join(word, *(operand.value for operand in operands))
        return int(self.choice.meet(self.apply, word, operands))

    def merge(self, first: int, second: int) -> int:
        return self.builder.join(first, second)

    coordinate = merge

    def restrict(self, noun: int, clause: int) -> int:
        """The noun's wire runs on, and the clause ends in a spider (Sadrzadeh, Clark and Coecke 2013)."""
        return noun


def word_wiring(
    node: Node, own: Node | None = None, choice: RuleChoice | None = None, m: int = 1
) -> Network:
    """The inside of a word: spiders alone, or its ``own`` one-wire node lifted by the rules or else by a spider."""
    builder = Builder()
    wire = None if own is None else builder.wire(SPACE)
    if own is not None and wire is not None:
        builder.add(replace(own, wires=(wire,), ports=((SPACE, 0),), entry=None))
    value = lift(node.entry, wire, _Wires(builder, choice, m))
    wires, tree = open_tree(builder, node.entry.formula)
    reify(builder, node.entry.formula, value, tree)
    return builder.build(wires, node.ports)


class _Matrices:
    """Values are matrices. The spider of a wired word is the Hadamard product, but a noun is not shared with its
    relative clause: the clause is simply applied to it."""

    def __init__(self, choice: RuleChoice) -> None:
        self.choice = choice

    def meet(self, word: Array, operands: list[Operand]) -> Array:
        return self.choice.meet(self.apply, word, operands)

    def apply(self, rule: Rule, matrices: Sequence[Array]) -> Array:
        if len(sizes := sorted({matrix.shape[-1] for matrix in matrices})) > 1:
            raise ShapeError(
                f"the rule {self.choice} makes matrices of another size than the words' ({sizes[0]} and {sizes[-1]}), "
                "so it cannot be applied twice, as this sentence needs"
            )
        return rule(*matrices)

    def merge(self, first: Array, second: Array) -> Array:
        if first.shape[-1] != second.shape[-1]:
            raise ShapeError(
                f"a phrase of size {first.shape[-1]} cannot merge with one of size {second.shape[-1]}"
            )
        return first * second

    coordinate = merge

    def restrict(self, noun: Array, clause: Array) -> Array:
        return clause


def follow_derivation(
    term: Term, matrix: Callable[[Const], Array | None], choice: RuleChoice
) -> Array:
    """The matrix of a term, for rules that have no diagram. A wired word has no ``matrix``."""
    algebra = _Matrices(choice)
    with bounded_depth("the reading"):
        value = evaluate(term, lambda word: lift(word.entry, matrix(word), algebra))
    if value is None or callable(value) or isinstance(value, tuple):
        raise CatgutError(
            f"with the rule {choice}, only a phrase of atomic type with a content word has a meaning"
        )
    return value
