"""A reading as a network of its words, under either kind of copying. DisCoPy is not needed for this.

A value of a formula is a tree of wires (see `lay_out`). `reflect` lets such a tree act as the function that it
stands for, and `reify` plugs a function into one.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from catgut._limits import bounded_depth
from catgut.errors import choose
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.grammar.pregroup import Simple, split_wires, to_wires
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Var
from catgut.network.graph import Builder, Network, Node

COPYING = ("cartesian", "frobenius")


def sentence_network(analysis: Analysis, copy: str = "cartesian") -> Network:
    """Words are nodes, keyed by their positions. Those with a lexical meaning give way to it."""
    choose("kind of copying", copy, COPYING)
    with bounded_depth("the reading"):
        if analysis.grammar == "lcc" and copy == "frobenius":
            return _frobenius(analysis)
        if analysis.grammar == "lcc" or any(entry.meaning for _, entry in analysis.tokens):
            return term_network(analysis.term, analysis.goal_formula)
        return reduction_network(analysis)


def word_node(entry: Entry, wires: tuple[int, ...], position: int | None = None) -> Node:
    return Node(
        entry.word, wires, entry.wires, key=entry if position is None else position, entry=entry
    )


def reduction_network(analysis: Analysis) -> Network:
    builder = Builder()
    for position, (_, entry) in enumerate(analysis.tokens):
        builder.add(word_node(entry, builder.wires(entry.wires), position))
    for cup in analysis.cups or ():
        builder.join(*cup)
    cupped = {wire for cup in analysis.cups or () for wire in cup}
    return builder.build(
        [wire for wire in range(len(builder.atoms)) if wire not in cupped], analysis.goal_wires
    )


def as_reduction(network: Network) -> Analysis | None:
    """The analysis of a network that is nothing but words and cups, or else nothing."""
    ends: dict[int, list[int]] = {}
    for index, wire in enumerate(wire for node in network.nodes for wire in node.wires):
        ends.setdefault(wire, []).append(index)
    left_open = [wire for wire, found in ends.items() if len(found) != 2]
    if network.inputs or any(node.entry is None or node.conjugate for node in network.nodes):
        return None
    if (
        len(ends) < len(network.atoms)
        or left_open != list(network.boundary)
        or any(len(e) > 2 for e in ends.values())
    ):
        return None
    tokens = tuple(Token(node.name, node.entry) for node in network.nodes)
    cups = tuple((found[0], found[1]) for found in ends.values() if len(found) == 2)
    return Analysis.from_cups(tokens, tuple(Simple(*port) for port in network.ports), cups)


def lay_out(formula: Formula, wires: tuple[int, ...]) -> Any:
    if isinstance(formula, Atom):
        return wires[0]
    if isinstance(formula, Product):
        cut = len(to_wires(formula.left))
        return lay_out(formula.left, wires[:cut]), lay_out(formula.right, wires[cut:])
    argument, result = split_wires(formula, wires)
    return lay_out(formula.argument, argument), lay_out(formula.result, result)


def open_tree(builder: Builder, formula: Formula) -> tuple[tuple[int, ...], Any]:
    """New wires for a formula: in a row, and as a tree."""
    wires = builder.wires(to_wires(formula))
    return wires, lay_out(formula, wires)


def reflect(builder: Builder, formula: Formula, tree: Any) -> Any:
    if isinstance(formula, Atom):
        return tree
    if isinstance(formula, Product):
        return reflect(builder, formula.left, tree[0]), reflect(builder, formula.right, tree[1])

    def function(argument: Any) -> Any:
        reify(builder, formula.argument, argument, tree[0])
        return reflect(builder, formula.result, tree[1])

    return function


def reify(builder: Builder, formula: Formula, value: Any, tree: Any) -> None:
    """``None`` is no value at all, and leaves the wires loose."""
    if value is None:
        return
    if isinstance(formula, Atom):
        builder.join(tree, value)
    elif isinstance(formula, Product):
        reify(builder, formula.left, value[0], tree[0])
        reify(builder, formula.right, value[1], tree[1])
    else:
        reify(builder, formula.result, value(reflect(builder, formula.argument, tree[0])), tree[1])


def _frobenius(analysis: Analysis) -> Network:
    """Each word occurs once, and a copy is a spider on each wire of what is copied."""
    builder, trees = Builder(), []
    for position, (_, entry) in enumerate(analysis.tokens):
        formula: Any = entry.formula
        wires, tree = open_tree(builder, formula)
        if entry.meaning is None:
            builder.add(word_node(entry, wires, position))
        else:
            builder.inline(term_network(entry.meaning, formula), wires)
        trees.append(reflect(builder, formula, tree))

    def copy(value: Any, formula: Formula) -> tuple[Any, Any]:
        _, tree = open_tree(builder, formula)
        reify(builder, formula, value, tree)
        return reflect(builder, formula, tree), reflect(builder, formula, tree)

    assert analysis.grammar == "lcc"
    wires, tree = open_tree(builder, analysis.goal_formula)
    reify(
        builder,
        analysis.goal_formula,
        interpret(analysis.derivation, trees.__getitem__, copy),
        tree,
    )
    return builder.build(wires, analysis.goal_wires)


def term_network(term: Term, formula: Formula) -> Network:
    """The resolved network of a normal term: a node for each occurrence of a word, in the order of the slashes.

    A variable that stays bound, as in "everyone loves his code", cannot be pushed up to a word. The word that binds
    it is a tensor, which tries it on basis vectors only, and on those a spider is an exact copy. So it is a spider.
    """
    resolver = _Resolver()
    wires, tree = open_tree(resolver.builder, formula)
    resolver.builder.nodes = resolver.check(term, formula, tree, {})
    return resolver.builder.build(wires, to_wires(formula))


class _Resolver:
    def __init__(self) -> None:
        self.builder = Builder()
        self.halves: dict[tuple[int, Term], list[tuple[Product, Any]]] = {}

    def check(self, term: Term, formula: Any, tree: Any, scope: Mapping[str, Any]) -> list[Node]:
        if isinstance(term, Lambda):
            return self.check(
                term.parts[0],
                formula.result,
                tree[1],
                {**scope, term.name: (formula.argument, tree[0])},
            )
        if isinstance(term, Pair):
            first = self.check(term.parts[0], formula.left, tree[0], scope)
            return first + self.check(term.parts[1], formula.right, tree[1], scope)
        nodes, _, found = self.infer(term, scope)
        self.join(tree, found)
        return nodes

    def infer(self, term: Term, scope: Mapping[str, Any]) -> tuple[list[Node], Any, Any]:
        if isinstance(term, Var):
            formula, tree = scope[term.name]
            return [], formula, tree
        if isinstance(term, Const):
            wires, tree = open_tree(self.builder, term.entry.formula)
            return [word_node(term.entry, wires, term.position)], term.entry.formula, tree
        if isinstance(term, Project):
            return self.project(term, scope)
        assert isinstance(term, Apply)
        nodes, formula, tree = self.infer(term.parts[0], scope)
        assert isinstance(formula, Function)
        argument = self.check(term.parts[1], formula.argument, tree[0], scope)
        return (
            nodes + argument if formula.slash == "/" else argument + nodes,
            formula.result,
            tree[1],
        )

    def project(self, term: Project, scope: Mapping[str, Any]) -> tuple[list[Node], Any, Any]:
        """The two projections of one pair are the two halves of one tensor."""
        nodes: list[Node] = []
        if waiting := self.halves.get((term.index, term.parts[0])):
            formula, tree = waiting.pop(0)
        else:
            nodes, formula, tree = self.infer(term.parts[0], scope)
            self.halves.setdefault((1 - term.index, term.parts[0]), []).append((formula, tree))
        return nodes, (formula.left, formula.right)[term.index], tree[term.index]

    def join(self, first: Any, second: Any) -> None:
        if isinstance(first, tuple):
            self.join(first[0], second[0])
            self.join(first[1], second[1])
        else:
            self.builder.join(first, second)
