"""The base of catgut's DisCoPy functors."""

from __future__ import annotations

from typing import Any

from discopy import cat, monoidal

from catgut.diagram.category import Layers, placed_boxes
from catgut.errors import CatgutError


class BoxFunctor(monoidal.Functor):
    """A monoidal functor that is given on objects and on boxes, cups and spiders among them.

    It composes with DisCoPy's functors by ``>>``.
    """

    def __init__(self, dom: Any, cod: Any) -> None:
        super().__init__(self, self, dom, cod)

    def _on_object(self, ob: Any) -> Any:
        raise NotImplementedError

    def _on_box(self, box: Any) -> Any:
        raise NotImplementedError

    def _on_diagram(self, diagram: Any) -> Any:
        layers = Layers(self.cod.ar, self(diagram.dom))
        widths = [len(self._on_object(ob)) for ob in diagram.dom.inside]
        for box, offset in placed_boxes(diagram):
            layers.add(self._on_box(box), sum(widths[:offset]))
            widths[offset : offset + len(box.dom)] = [
                len(self._on_object(ob)) for ob in box.cod.inside
            ]
        return layers.diagram()

    def __call__(self, other: Any) -> Any:
        if isinstance(other, monoidal.Ty):
            return sum(map(self._on_object, other.inside), self.cod.ob())
        if isinstance(other, monoidal.Box):
            return self._on_box(other)
        if isinstance(other, monoidal.Diagram):
            return self._on_diagram(other)
        if isinstance(other, cat.Ob):
            return self._on_object(other)
        raise CatgutError(f"a functor takes a DisCoPy type or diagram, not {type(other).__name__}")

    def then(self, other: Any) -> Any:
        return _Composite(self, other)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return f"<functor {type(self).__name__}>"


class _Composite(BoxFunctor):
    def __init__(self, first: Any, second: Any) -> None:
        super().__init__(first.dom, second.cod)
        self.first, self.second = first, second

    def __call__(self, other: Any) -> Any:
        return self.second(self.first(other))
