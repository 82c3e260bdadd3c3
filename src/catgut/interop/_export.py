"""Writing a reading or a DisCoPy diagram as a lambeq diagram."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from discopy import cat, rigid, symmetric
from discopy.frobenius import Spider
from discopy.grammar import pregroup

from catgut._limits import bounded_depth
from catgut.diagram.category import is_discard, placed_boxes
from catgut.diagram.equality import diagram_network, is_lcc
from catgut.diagram.sentences import COPYING
from catgut.diagram.to_diagram import to_diagram
from catgut.diagram.to_network import ports
from catgut.errors import CatgutError, choose
from catgut.interop._names import collapsed, lambeq_module
from catgut.text.readings import Reading


def to_lambeq(
    diagram: Any,
    *,
    copy: str = "cartesian",
    collapse_noun_phrases: bool = True,
    keep_caps: bool = False,
) -> Any:
    """The ``lambeq.backend.grammar.Diagram`` of a reading, or of a DisCoPy pregroup, frobenius or LCC diagram.

    An anaphor is resolved, so that words repeat, or is copied by spiders if ``copy`` is ``frobenius``.
    ``collapse_noun_phrases`` writes ``np`` as ``n``. Boxes keep their names and lose their data.

    lambeq's tensor cap is wrong above dimension 2 and breaks ``PytorchModel``. So, unless ``keep_caps``, snakes are
    pulled straight and any cap that is left is made of spiders. The result has the value of the original.
    """
    writer = _Writer(
        lambeq_module("backend.grammar"), collapsed if collapse_noun_phrases else str, keep_caps
    )
    choose("kind of copying", copy, COPYING)
    with bounded_depth("the diagram"):
        if isinstance(diagram, Reading):
            diagram = diagram.resolved if copy == "cartesian" else diagram.frobenius
        elif not isinstance(diagram, rigid.Diagram) and not is_lcc(diagram):
            kind = f"{type(diagram).__module__}.{type(diagram).__name__}"
            raise CatgutError(
                f"expected a reading, or a DisCoPy pregroup, frobenius or LCC diagram, not {kind}"
            )
        elif not isinstance(diagram, pregroup.Diagram) or (not keep_caps and _has_caps(diagram)):
            diagram = to_diagram(diagram_network(diagram, copy), adjoints=True)
        return writer.write(diagram)


def _has_caps(diagram: Any) -> bool:
    return any(isinstance(box, rigid.Cap) for box, _ in placed_boxes(diagram))


class _Writer:
    def __init__(self, grammar: Any, rename: Callable[[str], str], keep_caps: bool) -> None:
        self.grammar, self.rename, self.keep_caps = grammar, rename, keep_caps

    def type(self, typ: Any) -> Any:
        return self.grammar.Ty().tensor(
            [self.grammar.Ty(self.rename(name), z=z) for name, z in ports(typ)]
        )

    def write(self, diagram: Any) -> Any:
        dom = scan = self.type(diagram.dom)
        layers = []
        for box, offset in placed_boxes(diagram):
            image = self.box(box).to_diagram()
            left, right = scan[:offset], scan[offset + len(image.dom) :]
            layers += [layer.extend(left, right) for layer in image.layers]
            scan = left @ image.cod @ right
        return self.grammar.Diagram(dom, scan, layers)

    def box(self, box: Any) -> Any:
        grammar, dom, cod = self.grammar, self.type(box.dom), self.type(box.cod)
        if isinstance(box, cat.Sum | cat.Bubble) or is_discard(box) or getattr(box, "phase", None):
            raise CatgutError("lambeq's grammar diagrams have no sums, bubbles, discards or phases")
        if isinstance(box, symmetric.Swap):
            return grammar.Swap(*dom)
        if isinstance(box, rigid.Cup):
            return self.cup(*dom)
        if isinstance(box, rigid.Cap):
            return self.cap(*cod)
        if isinstance(box, Spider):
            return grammar.Spider(self.type(box.typ), len(dom), len(cod))
        # DisCoPy rotates a box by transposing it, and lambeq by conjugating it: the two differ by a dagger.
        flipped = box.is_dagger != bool(box.z % 2)
        dom, cod = (cod, dom) if flipped else (dom, cod)
        is_word = isinstance(box, pregroup.Word) and not dom
        image = (
            grammar.Word(box.name, cod, z=box.z)
            if is_word
            else grammar.Box(box.name, dom, cod, z=box.z)
        )
        return image.dagger() if flipped else image

    def cup(self, left: Any, right: Any) -> Any:
        return self.grammar.Cup(left, right, is_reversed=left == right.r)

    def cap(self, left: Any, right: Any) -> Any:
        if self.keep_caps:
            return self.grammar.Cap(left, right, is_reversed=left == right.l)
        return (
            self.grammar.Spider(left, 0, 2) @ self.grammar.Spider(right, 0, 2)
            >> left @ self.cup(left, right) @ right
        )
