"""DisCoPy functors out of LCC diagrams: the two kinds of copying, and a base for your own."""

from __future__ import annotations

from typing import Any

from discopy import closed, monoidal, python

from catgut.diagram import category as lcc
from catgut.diagram.boundary import diagram_network
from catgut.diagram.category import FUNCTIONS, LCC, PREGROUP, Box, Diagram, Functor, Type
from catgut.diagram.copying import CARTESIAN, FROBENIUS, Copying
from catgut.diagram.functor import BoxFunctor, Composite
from catgut.diagram.to_derivation import diagram_analysis
from catgut.diagram.to_diagram import to_diagram
from catgut.errors import CatgutError
from catgut.grammar.formulas import Formula, Product
from catgut.grammar.terms import Value, project, quote


class LCCFunctor(closed.Functor):
    """A functor of your own out of LCC diagrams.

    It sends `Eval` and `Curry` to the codomain's evaluation and currying, as DisCoPy's closed
    functor does, and also `Swap` and `Copy` to its ``swap`` and ``copy``. Where the codomain has
    none, those two go to ``ar`` as the words do.

    Args:
        ob: The image of each atomic type, as a mapping or a function.
        ar: The image of each `Word`.
        dom: The domain, which need not be given.
        cod: The codomain, a DisCoPy category.

    Example:
        Truth values, in DisCoPy's category of Python functions:

        >>> import catgut
        >>> lexicon = catgut.Lexicon.parse("al : np \\n likes : (np\\\\s)/np \\n himself : np|np")
        >>> meanings = {"al": "Al", "likes": lambda x: lambda y: x == y, "himself": lambda x: x}
        >>> def word(box):
        ...     return lambda: meanings[box.name]
        >>> functor = LCCFunctor(lambda _: object, word, cod=python.Category())
        >>> functor(catgut.parse("al likes himself", lexicon=lexicon)[0].diagram)()
        True
    """

    def __init__(self, ob: Any, ar: Any, dom: Any = None, cod: Any = None) -> None:
        super().__init__(ob, ar, dom, cod)

    def __call__(self, other: Type | Diagram) -> Type | Diagram:
        target = lcc.diagrams_of(self.cod)
        if isinstance(other, lcc.Copy) and hasattr(target, "copy"):
            return target.copy(self(other.dom))
        if isinstance(other, lcc.Swap) and hasattr(target, "swap"):
            return target.swap(self(other.left), self(other.right))
        return super().__call__(other)


class _ToPregroups(BoxFunctor):
    """Evaluation goes to cups, currying to caps, and `Copy` to what a `Copying` makes of it."""

    takes_lcc = True

    def __init__(self, copying: Copying) -> None:
        super().__init__(LCC, PREGROUP)
        self.copying = copying

    def on_object(self, ob: Any) -> Type:
        return lcc.type_of(PREGROUP, lcc.ports(closed.Ty(ob)))

    def on_box(self, box: Box) -> Diagram:
        return to_diagram(diagram_network(box, self.copying), adjoints=True)


class FrobeniusCopying(_ToPregroups):
    """The functor from LCC diagrams to pregroup diagrams that sends `Copy` to spiders.

    Evaluation goes to cups and currying to caps, so each word occurs once.

    Example:
        >>> import catgut
        >>> reading = catgut.parse("Alice drinks and Bob does too")[0]
        >>> catgut.equivalent(FrobeniusCopying()(reading.diagram), reading.frobenius)
        True
    """

    def __init__(self) -> None:
        super().__init__(FROBENIUS)


class _Resolving(_ToPregroups):
    """Copies are pushed up to the words, which only a whole diagram allows."""

    def on_diagram(self, diagram: Diagram) -> Diagram:
        return self.on_box(diagram)


class CartesianCopying(BoxFunctor):
    """The functor from LCC diagrams to Python functions that sends `Copy` to ``x ↦ (x, x)``.

    A word stands for itself, so the image of a sentence is a function of no arguments that gives
    its lambda term. A functor after it, by ``>>``, gets that term as the resolved pregroup diagram.

    Example:
        >>> import catgut
        >>> reading = catgut.parse("Alice drinks and Bob does too")[0]
        >>> print(CartesianCopying()(reading.diagram)())
        (and (drinks bob) (drinks alice))
    """

    takes_lcc = True
    copying = CARTESIAN

    def __init__(self) -> None:
        super().__init__(LCC, FUNCTIONS)

    def on_object(self, ob: Any) -> Type:
        return (object,)

    def on_box(self, box: Box) -> Diagram:
        return self.on_diagram(box)

    def on_diagram(self, diagram: Diagram) -> Diagram:
        analysis, inputs = diagram_analysis(diagram), len(diagram.dom)

        def function(*given: Value) -> Value:
            value = analysis.value(lambda at: given[at] if at < inputs else analysis.meaning(at))
            results = _wire_values(analysis.goal_formula, value)
            if not inputs:
                results = list(map(quote, results))
            return results[0] if len(results) == 1 else tuple(results)

        return python.Function(function, self(diagram.dom), self(diagram.cod))

    def then(self, other: Functor) -> Functor:
        """The ``other`` functor on the resolved pregroup diagram."""
        is_on_diagrams = isinstance(other, monoidal.Functor) and (
            lcc.diagrams_of(other.dom) is not FUNCTIONS.diagrams
        )
        if getattr(other, "takes_lcc", False) or not is_on_diagrams:
            raise CatgutError("CartesianCopying can be followed by a functor on pregroup diagrams")
        return Composite(_Resolving(CARTESIAN), other)


def _wire_values(formula: Formula, value: Value) -> list[Value]:
    if not isinstance(formula, Product):
        return [value]
    left = _wire_values(formula.left, project(0, value))
    return left + _wire_values(formula.right, project(1, value))
