"""An LCC derivation as a diagram with `Copy` and currying, and the two functors out of such diagrams."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from discopy import closed, python
from discopy.grammar import pregroup

from catgut._limits import bounded_depth
from catgut.diagram import category as lcc
from catgut.diagram.category import (
    Layers,
    annotate,
    annotation,
    closed_type,
    formula_of,
    placed_boxes,
)
from catgut.diagram.functor import BoxFunctor
from catgut.diagram.sentences import term_network, word_node
from catgut.diagram.to_diagram import to_diagram
from catgut.errors import CatgutError
from catgut.grammar import derivations as d
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Product
from catgut.grammar.terms import Const, Term, evaluate, project, quote
from catgut.network.graph import Builder


def derivation_diagram(analysis: Analysis) -> lcc.Diagram:
    """The words in a row, and under them the evaluations, curries and copies of the derivation."""
    layers = Layers(lcc.Diagram, closed.Ty())
    row: list[tuple[Any, int]] = []
    for position, (_, entry) in enumerate(analysis.tokens):
        word = annotate(lcc.Word(entry.word, closed_type(entry.formula)), entry)  # type: ignore[arg-type]
        layers.add(word, len(layers.scan))
        row.append((position, len(word.cod)))
    with bounded_depth("the reading"):
        _Derive(layers, row).place(analysis.derivation)
    return layers.diagram()


class _Derive:
    """``row`` says which word or variable each run of open wires carries, and how wide it is."""

    def __init__(self, layers: Layers, row: list[tuple[Any, int]]) -> None:
        self.layers, self.row = layers, row

    def offset(self, index: int) -> int:
        return sum(width for _, width in self.row[:index])

    def place(self, node: Any) -> int:
        """Draw a derivation on the wires of its words and variables. Return where in the row its result is."""
        if isinstance(node, d.Lexical | d.Variable):
            return [name for name, _ in self.row].index(
                node.position if isinstance(node, d.Lexical) else node
            )
        if isinstance(node, d.Unpairing):
            index = self.place(node.pair)
            self.row[index : index + 1] = [
                (half, len(closed_type(half.formula))) for half in (node.first, node.second)
            ]
            return self.place(node.body)
        if isinstance(node, d.Binding):
            return self.bind(node)
        if isinstance(node, d.Abstraction):
            return self.curry(node)
        if isinstance(node, d.Pairing):
            index = self.place(node.first)
            self.place(node.second)
        else:
            left, right = (
                (node.function, node.argument)
                if node.slash == "/"
                else (node.argument, node.function)
            )
            index = self.place(left)
            self.place(right)
            self.layers.add(
                lcc.Eval(closed_type(node.function.formula).inside[0]), self.offset(index)
            )
        self.row[index : index + 2] = [(node, len(closed_type(node.formula)))]
        return index

    def bind(self, node: d.Binding) -> int:
        source = self.place(node.antecedent)
        target = self.place(node.anaphor)
        copied = closed_type(node.kept.formula)
        assert not isinstance(node.anaphor, d.Tangle)
        start, stop = self.offset(source + 1), self.offset(target)
        between = self.layers.type(start, stop)
        self.layers.add(lcc.Copy(copied), self.offset(source))
        if between:
            self.layers.add(lcc.Swap(copied, between), start)
        self.layers.add(lcc.Eval(closed_type(node.anaphor.formula).inside[0]), stop)
        self.row[source] = node.kept, len(copied)
        self.row[target] = node.resolved, len(closed_type(node.resolved.formula))
        return self.place(node.body)

    def curry(self, node: d.Abstraction) -> int:
        free = _free(node)
        indices = [index for index, (name, _) in enumerate(self.row) if name in free]
        start, stop = indices[0], indices[-1] + 1
        context, bound = (
            self.layers.type(self.offset(start), self.offset(stop)),
            closed_type(node.variable.formula),
        )
        on_right = node.formula.slash == "/"
        row = self.row[start:stop]
        row.insert(len(row) if on_right else 0, (node.variable, len(bound)))
        inner = _Derive(Layers(lcc.Diagram, context @ bound if on_right else bound @ context), row)
        inner.place(node.body)
        self.layers.add(lcc.Curry(inner.layers.diagram(), len(bound), on_right), self.offset(start))
        self.row[start:stop] = [(node, 1)]
        return start


def _free(node: Any) -> set[Any]:
    """The positions of the words in a derivation, and its variables."""
    if isinstance(node, d.Lexical | d.Variable):
        return {node.position if isinstance(node, d.Lexical) else node}
    parts = [getattr(node, name) for name in node.__slots__ if name not in ("formula", "slash")]
    return set().union(*map(_free, parts))


def _entry(word: Any) -> Entry:
    return annotation(word)[0] or Entry(word.name, formula_of(word.cod))


class FrobeniusCopying(BoxFunctor):
    """LCC diagrams to pregroup diagrams: evaluation to cups, currying to caps, `Copy` to a spider on each wire."""

    def __init__(self) -> None:
        super().__init__(closed.Category(closed.Ty, lcc.Diagram), pregroup.Category())

    def _on_object(self, ob: Any) -> Any:
        if not isinstance(ob, closed.Exp):
            return pregroup.Ty(ob.name)
        base, exponent = self(ob.base), self(ob.exponent)
        return exponent.r @ base if isinstance(ob, closed.Under) else base @ exponent.l

    def _on_box(self, box: Any) -> Any:
        diagram = pregroup.Diagram
        if isinstance(box, lcc.Copy):
            return diagram.spiders(1, 2, self(box.dom))
        if isinstance(box, lcc.Swap):
            return diagram.swap(self(box.left), self(box.right))
        if isinstance(box, closed.Eval):
            base, exponent = self(box.base), self(box.exponent)
            return (
                base @ diagram.cups(exponent.l, exponent)
                if box.left
                else diagram.cups(exponent, exponent.r) @ base
            )
        if isinstance(box, closed.Curry):
            bound, context = self(box.cod.inside[0].exponent), self(box.dom)
            if box.left:
                return context @ diagram.caps(bound, bound.l) >> self(box.arg) @ bound.l
            return diagram.caps(bound.r, bound) @ context >> bound.r @ self(box.arg)
        if box.dom or not box.cod:
            return pregroup.Box(box.name, self(box.dom), self(box.cod))
        entry, builder = _entry(box), Builder()
        if entry.meaning is not None:
            return to_diagram(term_network(entry.meaning, entry.formula), adjoints=True)  # type: ignore[arg-type]
        builder.add(word_node(entry, wires := builder.wires(entry.wires)))
        return to_diagram(builder.build(wires, entry.wires), adjoints=True)


class CartesianCopying(BoxFunctor):
    """LCC diagrams to Python functions on lambda terms, where `Copy` is ``x ↦ (x, x)``."""

    def __init__(self) -> None:
        super().__init__(closed.Category(closed.Ty, lcc.Diagram), python.Category())

    def _on_object(self, ob: Any) -> Any:
        return (object,)

    def _on_diagram(self, diagram: Any) -> Any:
        def function(*values: Any) -> Any:
            results = _run(diagram, values)
            return results[0] if len(results) == 1 else tuple(results)

        return python.Function(function, self(diagram.dom), self(diagram.cod))

    def _on_box(self, box: Any) -> Any:
        return self._on_diagram(box)


def diagram_term(diagram: Any) -> tuple[Term, Formula]:
    """The normal term of an LCC diagram under Cartesian copying, and its type."""
    if diagram.dom or not diagram.cod:
        raise CatgutError("only a diagram of whole words, with no inputs, can be resolved")
    formula = formula_of(diagram.cod)
    with bounded_depth("the diagram"):
        return quote(_gather(formula, _run(diagram, ()))), formula


def _run(diagram: Any, values: Sequence[Any]) -> list[Any]:
    """There is one value a wire. That of a function takes and gives a list of them."""
    scan = list(values)
    for box, offset in placed_boxes(diagram):
        stop = offset + len(box.dom)
        scan[offset:stop] = _apply(box, scan[offset:stop])
    return scan


def _apply(box: Any, given: list[Any]) -> list[Any]:
    if isinstance(box, lcc.Copy):
        return given * 2
    if isinstance(box, lcc.Swap):
        return given[len(box.left) :] + given[: len(box.left)]
    if isinstance(box, closed.Eval):
        return list(given[0](given[1:]) if box.left else given[-1](given[:-1]))
    if isinstance(box, closed.Curry):
        return [lambda bound: _run(box.arg, given + bound if box.left else bound + given)]
    if box.dom or not box.cod:
        raise CatgutError(f"{box.name!r} is not a word, so it has no term")
    entry = _entry(box)
    value = (
        Const(entry.constant, entry)
        if entry.meaning is None
        else evaluate(entry.meaning, lambda word: word)
    )
    return _scatter(entry.formula, value)


def _scatter(formula: Any, value: Any) -> list[Any]:
    """A value of a formula, as values of its wires."""
    if isinstance(formula, Atom):
        return [value]
    if isinstance(formula, Product):
        return _scatter(formula.left, project(0, value)) + _scatter(
            formula.right, project(1, value)
        )
    return [lambda given: _scatter(formula.result, value(_gather(formula.argument, list(given))))]


def _gather(formula: Formula, values: list[Any]) -> Any:
    """The inverse of `_scatter`. It takes what it needs from the front of the list."""
    if isinstance(formula, Product):
        return _gather(formula.left, values), _gather(formula.right, values)
    value = values.pop(0)
    if isinstance(formula, Atom):
        return value
    return lambda argument: _gather(formula.result, value(_scatter(formula.argument, argument)))
