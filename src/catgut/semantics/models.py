"""The lexical semantics of the LCC paper: what each word does to vectors (Tables 1 to 3, and section 5)."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from catgut._arrays import Array
from catgut._limits import bounded_depth
from catgut.diagram.sentences import COPYING
from catgut.errors import CatgutError, choose
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import WIRED_ROLES
from catgut.grammar.formulas import Atom, Formula, Function
from catgut.grammar.pregroup import to_wires as formula_wires
from catgut.grammar.terms import Const, evaluate
from catgut.network.compare import closed_form
from catgut.network.contraction import Contraction
from catgut.network.graph import Builder
from catgut.semantics import expressions
from catgut.semantics.expressions import Expression, compute, contract, on_wires, to_wires
from catgut.semantics.lifting import Operand, is_transitive, lift

Binary = Callable[[Expression, Expression], Expression]
COORDINATORS: dict[str, Binary] = {"mult": operator.mul, "add": operator.add}


@dataclass(frozen=True)
class Model:
    """A way to compose word vectors, written with the operators of `Expression`.

    ``combine(word, argument)`` gives a functional word one argument; it also joins a possessor to its noun.
    ``transitive(verb, subject, object)``, if given, takes both arguments of a transitive verb at once.
    ``coordinator(left, right)``, if given, overrides the choice of ``add`` or ``mult``.
    """

    name: str
    combine: Binary
    transitive: Callable[[Expression, Expression, Expression], Expression] | None = None
    coordinator: Binary | None = None


def _kronecker(word: Expression, argument: Expression) -> Expression:
    return (word.outer(word) if word.rank < argument.rank else word) * argument


def _kartsaklis(left: Expression, right: Expression) -> Expression:
    """``λ⟨s, v⟩. λ⟨t, w⟩. v ×₁ (s ⊙ t)``: one copy of the verb is dropped."""
    if len(left.parts) != 2 or len(right.parts) != 2 or str(left.parts[0]) != str(right.parts[0]):
        raise CatgutError(
            f"the Kartsaklis form needs one verb phrase with two subjects, not {left} and {right}"
        )
    return replace(left, parts=(left.parts[0], left.parts[1] * right.parts[1]))


def _copy_subject(verb: Expression, subject: Expression, object_: Expression) -> Expression:
    """The verb's matrix, made a cube by a spider on its subject's wire."""
    return (verb.matrix @ object_) * subject


MODELS = {
    model.name: model
    for model in (
        Model(
            "verb-only",
            lambda w, x: w if w.role == "verb" else x,
            None,
            lambda a, b: a if str(a) == str(b) else a + b,
        ),
        Model("additive", operator.add),
        Model("multiplicative", operator.mul),
        Model("kronecker", _kronecker, lambda verb, s, o: verb.outer(verb) * s.outer(o)),
        Model("tensor", operator.mul, _copy_subject),
        Model("kartsaklis", operator.mul, _copy_subject, _kartsaklis),
    )
}
TENSOR_MODELS = (MODELS["tensor"], MODELS["kartsaklis"])
"""The models in which a word may have a whole tensor, with one axis a wire."""


def find_model(model: str | Model) -> Model:
    return model if isinstance(model, Model) else MODELS[choose("model", model, MODELS)]


class _Vectors:
    def __init__(self, model: Model, coordinator: str) -> None:
        self.model = model
        self.merge = model.combine
        self.coordinate = model.coordinator or COORDINATORS[coordinator]

    def meet(self, word: Expression, operands: list[Operand]) -> Expression:
        if self.model.transitive and is_transitive(operands):
            return self.model.transitive(word, operands[1].value, operands[0].value)
        for _, value in operands:
            word = self.model.combine(word, value)
        return word

    def restrict(self, noun: Expression, clause: Expression) -> Expression:
        return noun if self.model is MODELS["verb-only"] else clause


class Composition:
    """A reading in a model: its reduced expression, and its value for any batch of words.

    ``has_tensor`` says which words have a whole tensor. Under Frobenius copying the expression is a network.
    """

    def __init__(
        self,
        analysis: Analysis,
        model: str | Model,
        coordinator: str = "mult",
        copy: str = "cartesian",
        has_tensor: Callable[[Const], bool] = lambda _: False,
    ) -> None:
        self.model, self._has_tensor = find_model(model), has_tensor
        self._algebra: Any = _Vectors(self.model, choose("coordinator", coordinator, COORDINATORS))
        self._names = (f"x{index}" for index in itertools.count())
        self.contraction: Contraction | None = None
        with bounded_depth("the reading"):
            if choose("kind of copying", copy, COPYING) == "cartesian":
                self.expression = self._whole(evaluate(analysis.term, self._word))
                self.words, self.rank = (
                    list(expressions.leaves(self.expression)),
                    self.expression.rank,
                )
                self.text = str(self.expression)
            else:
                self._frobenius(analysis)

    def __call__(self, lookup: Callable[[Const, int], Array]) -> Array:
        """The value, given the array of each of ``words`` at its rank. Leading axes are a batch."""
        if self.contraction is None:
            with bounded_depth("the reading"):
                return compute(self.expression, lookup)
        return self.contraction([lookup(*word) for word in self.words])

    def _whole(self, value: Any) -> Expression:
        while callable(value):
            value = getattr(value, "expression", None) or value(None)
        if not isinstance(value, Expression):
            raise CatgutError(f"in the {self.model.name} model this phrase has no vector")
        return value

    def _word(self, constant: Const) -> Any:
        entry = constant.entry
        if self._has_tensor(constant):
            return self._reflect(expressions.word(constant, len(entry.wires)), entry.formula)
        return lift(
            entry, None if entry.role in WIRED_ROLES else expressions.word(constant), self._algebra
        )

    def _reflect(self, tensor: Expression, formula: Formula) -> Any:
        """A tensor as the function that contracts its argument into the wires that the slash names (Table 1)."""
        if isinstance(formula, Atom):
            return tensor
        if not isinstance(formula, Function):
            raise CatgutError(f"{tensor} has a product type, which needs the coordinator mult")
        width = len(formula_wires(formula.argument))
        axes = tuple(
            reversed(
                range(tensor.rank - width, tensor.rank) if formula.slash == "/" else range(width)
            )
        )

        def function(value: Any) -> Any:
            return self._reflect(
                contract(tensor, self._reify(value, formula.argument), axes), formula.result
            )

        function.expression = tensor  # type: ignore[attr-defined]
        return function

    def _reify(self, value: Any, formula: Any) -> Expression:
        if not callable(value) or hasattr(value, "expression"):
            return self._whole(value)
        variable = Expression(
            "variable", len(formula_wires(formula.argument)), (), next(self._names)
        )
        body = self._reify(value(self._reflect(variable, formula.argument)), formula.result)
        return Expression("λ", variable.rank + body.rank, (variable, body))

    def _frobenius(self, analysis: Analysis) -> None:
        if self.model in (MODELS["verb-only"], MODELS["kartsaklis"]):
            raise CatgutError(
                f"Frobenius copying has no meaning in the {self.model.name} model, which drops words and so is not "
                "multilinear. Use Cartesian copying, or a multiplicative model and coordinator"
            )
        builder = Builder()

        def share(value: Any, formula: Formula) -> Any:
            """Put a value on wires, once, so that each use of it meets the same wires."""
            if isinstance(formula, Atom):
                return value and on_wires(to_wires(value, builder))
            if not isinstance(formula, Function) or not isinstance(formula.argument, Atom):
                raise CatgutError(
                    f"with word vectors, a phrase of type {formula} cannot be copied by spiders"
                )
            parameter = on_wires((builder.wire("d"),))
            result = share(value(parameter), formula.result)

            def function(argument: Any) -> Any:
                if argument is not None:
                    to_wires(parameter * argument, builder)
                return result

            return function

        def word(position: int) -> Any:
            meaning = analysis.tokens[position].entry.meaning
            return (
                self._word(analysis.constant(position))
                if meaning is None
                else evaluate(meaning, self._word)
            )

        if analysis.grammar == "pregroup":
            value = analysis.value(word)
        else:
            value = interpret(
                analysis.derivation, word, lambda value, formula: (share(value, formula),) * 2
            )
        wires = to_wires(self._whole(value), builder)
        network = builder.build(wires, [("s", 0)] * len(wires))
        self.contraction, self.text, self.rank = (
            Contraction(network),
            closed_form(network),
            len(wires),
        )
        found = {node.key: (node.entry, len(node.wires)) for node in network.nodes}
        self.words = [found[key] for key in self.contraction.keys]
