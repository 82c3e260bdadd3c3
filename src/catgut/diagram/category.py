"""All that catgut adds to DisCoPy's classes, and all that it assumes about their insides.

LCC derivations live in a closed category with swaps and `Copy`. No stock category has all three.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from discopy import cat, closed, frobenius, monoidal
from discopy.grammar import pregroup

from catgut._arrays import to_numpy
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product
from catgut.network.graph import DISCARD


class Bar(closed.Under):
    """The type ``A|B``. To a functor it is ``A >> B``: it takes the copy of its antecedent on its left."""

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True

    def __hash__(self) -> int:
        return hash(repr(self))

    def __str__(self) -> str:
        return f"({self.exponent} | {self.base})"


@cat.factory
class Diagram(closed.Diagram):
    """An LCC derivation."""

    ty_factory = closed.Ty


class Box(closed.Box, Diagram):
    __ambiguous_inheritance__ = (closed.Box,)


class Word(Box):
    def __init__(self, name: str, cod: closed.Ty) -> None:
        super().__init__(name, closed.Ty(), cod)

    def __repr__(self) -> str:
        return f"Word({self.name!r}, {self.cod!r})"


class Copy(Box):
    """Two of something, of any type. It is no spider: a functor decides what it means."""

    def __init__(self, typ: closed.Ty) -> None:
        super().__init__("Copy", typ, typ @ typ)

    def __repr__(self) -> str:
        return f"Copy({self.dom!r})"


class Swap(Box):
    def __init__(self, left: closed.Ty, right: closed.Ty) -> None:
        self.left, self.right = left, right
        super().__init__("Swap", left @ right, right @ left)

    def __repr__(self) -> str:
        return f"Swap({self.left!r}, {self.right!r})"


class Eval(closed.Eval, Box):
    __ambiguous_inheritance__ = (closed.Eval,)


class Curry(closed.Curry, Box):
    __ambiguous_inheritance__ = (closed.Curry,)


Diagram.curry_factory, Diagram.eval_factory = Curry, Eval


class _Discard(frobenius.Box):
    """Upside down, it prepares the identity matrix."""

    def __init__(self, typ: frobenius.Ty, is_dagger: bool = False) -> None:
        super().__init__(
            DISCARD, *((typ[:0], typ) if is_dagger else (typ, typ[:0])), is_dagger=is_dagger
        )

    def dagger(self) -> Any:
        return type(self)(self.dom @ self.cod, not self.is_dagger)

    def rotate(self, left: bool = False) -> Any:
        typ = self.dom @ self.cod
        return type(self)(typ.l if left else typ.r, not self.is_dagger)


class _PregroupDiscard(_Discard, pregroup.Box):
    pass


def discard(typ: Any) -> Any:
    """The diagram that discards wires of a pregroup or frobenius type. In CPM it is the trace."""
    category, box = (
        (pregroup, _PregroupDiscard) if isinstance(typ, pregroup.Ty) else (frobenius, _Discard)
    )
    return category.Id().tensor(*map(box, typ))


def is_discard(box: Any) -> bool:
    return isinstance(box, _Discard)


class Values:
    """An array as the data of a box. A bare array there would break ``==`` and ``hash``."""

    __array_ufunc__ = None

    def __init__(self, array: Any) -> None:
        self.array = to_numpy(array)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(self.array, dtype=dtype)

    def __eq__(self, other: object) -> bool:
        return other is not None and np.array_equal(self.array, to_numpy(other))

    def __hash__(self) -> int:
        return hash(self.array.shape)

    def __repr__(self) -> str:
        return f"<values of shape {self.array.shape}>"


def annotate(box: Any, entry: Entry | None = None, mixed: bool = False) -> Any:
    """Keep a word's entry on its box, and whether the box lives in CPM already. Neither affects ``==``."""
    box.catgut_notes = entry, mixed
    return box


def annotation(box: Any) -> tuple[Entry | None, bool]:
    return getattr(box, "catgut_notes", (None, False))


def closed_type(formula: Formula) -> closed.Ty:
    """Products become wires side by side."""
    if isinstance(formula, Atom):
        return closed.Ty(formula.name)
    if isinstance(formula, Product):
        return closed_type(formula.left) @ closed_type(formula.right)
    kind = {"/": closed.Over, "\\": closed.Under, "|": Bar}[formula.slash]
    return closed.Ty(kind(closed_type(formula.result), closed_type(formula.argument)))


def formula_of(typ: closed.Ty) -> Formula:
    """The formula of a non-empty closed type."""
    first = typ.inside[0]
    formula: Formula = Atom(first.name)
    if isinstance(first, closed.Exp):
        slash = "|" if isinstance(first, Bar) else "\\" if isinstance(first, closed.Under) else "/"
        formula = Function(slash, formula_of(first.exponent), formula_of(first.base))
    return formula if len(typ) == 1 else Product(formula, formula_of(closed.Ty(*typ.inside[1:])))


def objects(typ: monoidal.Ty) -> tuple[cat.Ob, ...]:
    """The objects of a type, one for each wire."""
    return tuple(typ.inside)


def has_formula(typ: closed.Ty) -> bool:
    """Whether no function in a closed type has an empty side, which no formula could write."""
    functions = [part for part in objects(typ) if isinstance(part, closed.Exp)]
    sides = [side for function in functions for side in (function.base, function.exponent)]
    return all(len(side) > 0 and has_formula(side) for side in sides)


def placed_boxes(diagram: Any) -> Iterator[tuple[Any, int]]:
    """Each box with the number of wires on its left, as if the boxes of a layer came one after another."""
    if isinstance(diagram, monoidal.Box):
        yield diagram, 0
        return
    for layer in diagram.inside:
        offset = 0
        for index, part in enumerate(layer):
            if index % 2:
                yield part, offset
            offset += len(part.cod if index % 2 else part)


class Layers:
    """Builds a diagram box by box, without the checks that ``>>`` repeats and without multiplying sums out."""

    def __init__(self, factory: Any, dom: Any) -> None:
        self.factory, self.dom = factory, dom
        self.scan = list(dom.inside)
        self.layers: list[Any] = []

    def type(self, start: int = 0, stop: int | None = None) -> Any:
        return self.factory.ty_factory(*self.scan[start:stop])

    def add(self, diagram: Any, offset: int) -> None:
        for box, inner in placed_boxes(diagram):
            start, stop = offset + inner, offset + inner + len(box.dom)
            self.layers.append(
                self.factory.layer_factory(self.type(0, start), box, self.type(stop))
            )
            self.scan[start:stop] = box.cod.inside

    def diagram(self) -> Any:
        return self.factory(tuple(self.layers), self.dom, self.type(), _scan=False)
