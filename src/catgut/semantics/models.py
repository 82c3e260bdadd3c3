"""The lexical semantics of the LCC paper: what each word does to vectors (Tables 1 to 3, §5)."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from catgut._arrays import Array
from catgut._limits import bounded_depth
from catgut.diagram.copying import Copying, CopyingSource, find_copying
from catgut.diagram.reflection import Bundle, Plugboard, Reflected, reflect
from catgut.errors import CatgutError, ShapeError, choose
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import WIRED_ROLES
from catgut.grammar.formulas import Formula, Function, Product, spine
from catgut.grammar.pregroup import Simple, Wires, split_wires, to_wires as formula_wires
from catgut.grammar.terms import Const, Value, evaluate
from catgut.network.compare import closed_form
from catgut.network.contraction import Contraction
from catgut.semantics import expressions
from catgut.semantics.expressions import SPACE, Expression, compute, contract, on_wires, to_wires
from catgut.semantics.lifting import Operand, is_transitive, lift

Binary = Callable[[Expression, Expression], Expression]
COORDINATORS: dict[str, Binary] = {"mult": operator.mul, "add": operator.add}


@dataclass(frozen=True)
class Model:
    """A way to compose word vectors, for `compose` and `similar`.

    Its functions are given expressions, on which they may use ``+``, ``-``, ``*`` (which is ⊙),
    numbers, ``.outer``, ``.T``, ``@`` and NumPy's ufuncs. A word has ``.role`` and ``.matrix``.

    Args:
        name: What tables and messages call it.
        combine: ``combine(word, argument)`` gives a word one argument. It also joins a possessor to
            its noun.
        transitive: If given, ``transitive(verb, subject, object)`` takes both arguments at once.
        coordinator: If given, ``coordinator(left, right)`` stands in for ``add`` or ``mult``.

    Example:
        >>> import catgut
        >>> halves = Model("halves", lambda word, argument: (word + argument) / 2)
        >>> catgut.compose("man runs", model=halves, vectors="toy").expression
        '0.5 (runs + man)'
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


def _keep_verb(word: Expression, argument: Expression) -> Expression:
    return word if word.role == "verb" else argument


def _add_other_verb(left: Expression, right: Expression) -> Expression:
    return left if str(left) == str(right) else left + right


def _kronecker_clause(verb: Expression, subject: Expression, object_: Expression) -> Expression:
    return verb.outer(verb) * subject.outer(object_)


MODELS = {
    model.name: model
    for model in (
        Model("verb-only", _keep_verb, coordinator=_add_other_verb),
        Model("additive", operator.add),
        Model("multiplicative", operator.mul),
        Model("kronecker", _kronecker, transitive=_kronecker_clause),
        Model("tensor", operator.mul, transitive=_copy_subject),
        Model("kartsaklis", operator.mul, transitive=_copy_subject, coordinator=_kartsaklis),
    )
}
TENSOR_MODELS = (MODELS["tensor"], MODELS["kartsaklis"])
"""The models in which a word may have a whole tensor, with one axis a wire."""


def find_model(model: str | Model) -> Model:
    """The model itself, or the one of this name."""
    return model if isinstance(model, Model) else MODELS[choose("model", model, MODELS)]


class _ModelAlgebra:
    """The `Algebra` whose values are expressions, and the `Tensors` in which Table 1 prints."""

    def __init__(self, model: Model, coordinator: str) -> None:
        self.model = model
        self.coordinator = model.coordinator or COORDINATORS[coordinator]
        self.variable_names = (f"x{index}" for index in itertools.count())

    def meet(self, word: Expression, operands: Sequence[Operand]) -> Expression:
        if self.model.transitive and is_transitive(operands):
            object_, subject = operands
            return self.model.transitive(word, subject.value, object_.value)
        return functools.reduce(self.model.combine, [operand.value for operand in operands], word)

    def merge(self, first: Expression, second: Expression) -> Expression:
        return self.model.combine(first, second)

    def coordinate(self, first: Expression, second: Expression) -> Expression:
        return self.coordinator(first, second)

    def restrict(self, noun: Expression, clause: Expression) -> Expression:
        return noun if self.model is MODELS["verb-only"] else clause

    def whole(self, value: Value) -> Expression:
        """The expression of a phrase. One that still wants arguments does without them."""
        while callable(value):
            is_tensor = isinstance(value, Reflected) and value.tensors is self
            value = value.tensor if is_tensor else value(None)
        if not isinstance(value, Expression):
            raise CatgutError(f"in the {self.model.name} model this phrase has no vector")
        return value

    def value_of(self, tensor: Expression) -> Expression:
        return tensor

    def tensor_of(self, formula: Formula, value: Value) -> Expression:
        return self.whole(value)

    def apply(self, formula: Function, function: Expression, argument: Expression) -> Expression:
        axes, _ = split_wires(formula, tuple(range(function.rank)))
        return contract(function, argument, axes)

    def abstract(self, formula: Function, body: Callable[[Expression], Expression]) -> Expression:
        rank = len(formula_wires(formula.argument))
        variable = Expression("variable", rank, detail=next(self.variable_names))
        result = body(variable)
        return Expression("λ", rank + result.rank, parts=(variable, result))

    def pair(self, first: Expression, second: Expression) -> Expression:
        raise CatgutError(f"{first} and {second} are a pair, which needs the coordinator mult")

    def halves(self, formula: Product, tensor: Expression) -> tuple[Expression, Expression]:
        raise CatgutError(f"{tensor} has a product type, which needs the coordinator mult")


class _ExpressionsOnWires(Plugboard):
    """What is copied by a linear map is put on wires. A clause that is a matrix has two."""

    def new(self, formula: Formula) -> Bundle:
        return Bundle(tuple(self.builder.wire(SPACE) for _ in formula_wires(formula)))

    def value_of(self, tensor: Bundle) -> Expression:
        return on_wires(tensor.wires)

    def tensor_of(self, formula: Formula, value: Value) -> Bundle:
        return self.new(formula) if value is None else Bundle(to_wires(value, self.builder))

    def ports_of(self, formula: Formula, tensor: Bundle) -> Wires:
        """The formula's own, with its result's wire repeated if that result is a matrix."""
        ports = tuple(Simple(SPACE, port.z) for port in formula_wires(formula))
        result = tuple(range(len(ports)))
        for step in spine(formula)[0]:
            _, result = split_wires(step, result)
        more = (Simple(SPACE),) * (len(tensor.wires) - len(ports))
        return ports[: result[0]] + more + ports[result[0] :]

    def apply(self, formula: Function, function: Bundle, argument: Bundle) -> Bundle:
        if len(argument.wires) != len(formula_wires(formula.argument)):
            raise ShapeError(f"a copied phrase of type {formula} cannot take a matrix")
        return super().apply(formula, function, argument)

    def halves(self, formula: Product, tensor: Bundle) -> tuple[Bundle, Bundle]:
        if len(tensor.wires) != len(formula_wires(formula)):
            raise ShapeError(f"a copied pair of type {formula} cannot hold a matrix")
        return super().halves(formula, tensor)


class Composition:
    """A reading in a model: its reduced expression, and its value for any batch of words.

    ``has_tensor`` says which words have a whole tensor. Under Cartesian copying there is an
    ``expression``, and under a linear copying a ``contraction``. Either way there are the ``words``
    with their ranks, the ``rank`` of the result, and a ``text`` to print.
    """

    def __init__(
        self,
        analysis: Analysis,
        model: str | Model,
        coordinator: str = "mult",
        copy: CopyingSource = "cartesian",
        has_tensor: Callable[[Const], bool] = lambda _: False,
    ) -> None:
        self.model, self._has_tensor = find_model(model), has_tensor
        self._algebra = _ModelAlgebra(self.model, choose("coordinator", coordinator, COORDINATORS))
        self.contraction: Contraction | None = None
        copying = find_copying(copy)
        with bounded_depth("the reading"):
            if copying.repeats_words:
                self.expression = self._algebra.whole(evaluate(analysis.term, self._word))
                self.words = list(expressions.leaves(self.expression))
                self.rank, self.text = self.expression.rank, str(self.expression)
            else:
                self._put_on_wires(analysis, copying)

    def __call__(self, lookup: Callable[[Const, int], Array]) -> Array:
        """The value, given the array of each of ``words`` at its rank. Leading axes are a batch."""
        if self.contraction is not None:
            return self.contraction([lookup(word, rank) for word, rank in self.words])
        with bounded_depth("the reading"):
            return compute(self.expression, lookup)

    def _word(self, constant: Const) -> Value:
        entry = constant.entry
        if self._has_tensor(constant):
            return reflect(
                self._algebra, entry.formula, expressions.word(constant, len(entry.wires))
            )
        own = None if entry.role in WIRED_ROLES else expressions.word(constant)
        return lift(entry, own, self._algebra)

    def _put_on_wires(self, analysis: Analysis, copying: Copying) -> None:
        if self.model in (MODELS["verb-only"], MODELS["kartsaklis"]):
            raise CatgutError(
                f"Frobenius copying has no meaning in the {self.model.name} model, which drops "
                "words and so is not multilinear; nor has any other linear copying. Use Cartesian "
                "copying, or a multiplicative model and coordinator"
            )

        def word(position: int) -> Value:
            meaning = analysis.tokens[position].entry.meaning
            if meaning is None:
                return self._word(analysis.constant(position))
            return evaluate(meaning, self._word)

        board = _ExpressionsOnWires()
        value = interpret(analysis.derivation, word, functools.partial(board.copy, copying))
        wires = to_wires(self._algebra.whole(value), board.builder)
        network = board.builder.build(wires, [("s", 0)] * len(wires))
        self.contraction = Contraction(network)
        self.text, self.rank = closed_form(network), len(wires)
        words = {node.key: (node.entry, len(node.wires)) for node in network.boxes()}
        self.words = [words[key] for key in self.contraction.keys]
