"""Any DisCoPy diagram, box by box from top to bottom. Wires run straight, and each box sits as high as it can."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any

from discopy import cat, closed, frobenius, rigid, symmetric

from catgut.diagram import category as lcc
from catgut.diagram.category import formula_of, is_discard, placed_boxes
from catgut.drawing import words
from catgut.drawing.arcs import Skyline
from catgut.drawing.curves import Bounds, bend, ease, line, rectangle
from catgut.drawing.lettering import Run, Text, italic, plain, slash_type, wire_type
from catgut.drawing.picture import BLUE, GREY, PAPER, Canvas, Shape, beside, bounds_of, written

_PITCH, _CLEAR = 20.0, 9.0


@dataclass(eq=False)
class _Mark:
    """A place across the page. Making room moves marks apart, and never changes their order."""

    x: float


@dataclass(eq=False)
class _Wire:
    mark: _Mark
    type: Text
    source: _Box | None = None
    top: float = 0.0
    typed: bool = True


@dataclass(eq=False)
class _Box:
    box: Any
    kind: str
    content: Canvas
    inputs: list[_Wire]
    outputs: list[_Wire]
    left: _Mark
    right: _Mark
    level: int


def kind_of(box: Any) -> str:
    kinds = (
        ("swap", symmetric.Swap | lcc.Swap),
        ("cup", rigid.Cup),
        ("cap", rigid.Cap),
        ("spider", frobenius.Spider),
        ("copy", lcc.Copy),
        ("frame", cat.Sum | cat.Bubble | closed.Curry),
    )
    if is_discard(box) and box.dom:
        return "discard"
    return next(
        (kind for kind, cls in kinds if isinstance(box, cls) and not getattr(box, "phase", None)),
        "box",
    )


def has_formula(ob: Any) -> bool:
    """Whether an object of a closed type has no empty type in it."""
    sides = (ob.base, ob.exponent) if isinstance(ob, closed.Exp) else ()
    return all(side and all(map(has_formula, side.inside)) for side in sides)


def _types(typ: Any) -> list[Text]:
    if isinstance(typ, closed.Ty) and not isinstance(typ, rigid.Ty):
        return [
            slash_type(str(formula_of(closed.Ty(ob)) if has_formula(ob) else ob))
            for ob in typ.inside
        ]
    return [wire_type(str(getattr(ob, "name", ob)), getattr(ob, "z", 0)) for ob in typ.inside]


def _content(box: Any, kind: str) -> Canvas:
    """What stands inside a box: its name, or the diagrams that it is made of."""
    if kind == "copy":
        return written("copy", 7.5, PAPER)
    if kind == "box":
        turns = getattr(box, "z", 0)
        marks = "r" * turns + "l" * -turns + "†" * bool(box.is_dagger)
        name = "eval" if isinstance(box, closed.Eval) else str(box.name)
        return written(plain(name) + (Run(marks, "roman", 1),) * bool(marks), 10.5)
    if kind != "frame":
        return Canvas()
    parts = [written(italic("λ"))] if isinstance(box, closed.Curry) else []
    for index, term in enumerate(
        box.terms if isinstance(box, cat.Sum) else getattr(box, "args", None) or [box.arg]
    ):
        inner, centred = Layout(term).canvas, Canvas()
        centred.place(inner, -bounds_of(inner).centre)
        parts += [written("+" if isinstance(box, cat.Sum) else ",", 12)] * bool(index) + [centred]
    return beside(parts or [written("0")], 9)


class Layout:
    """``canvas`` is the picture, and ``outputs`` are the lower ends of the diagram's output wires."""

    def __init__(self, diagram: Any) -> None:
        self.canvas = Canvas()
        self.marks: list[_Mark] = []
        types = _types(diagram.dom)
        self.scan = [_Wire(self.mark(x), text) for x, text in zip(_places(types), types)]
        inputs = list(self.scan)
        boxes = [self.insert(box, offset) for box, offset in placed_boxes(diagram)]
        self.skyline = Skyline(words.FLOOR if inputs else 0)
        for wire in inputs:
            words.label_wire(self.canvas, wire.type, wire.mark.x)
        for box in boxes:
            self.paint(box)
        untyped = [wire for wire in self.scan if not wire.typed]
        bottom = self.skyline.deepest + (words.FLOOR if untyped else 8)
        for wire in untyped:
            words.label_wire(self.canvas, wire.type, complex(wire.mark.x, bottom - words.FLOOR))
        self.outputs = [self.run(wire, bottom) for wire in self.scan]

    def mark(self, x: float) -> _Mark:
        self.marks.append(_Mark(x))
        return self.marks[-1]

    def widen(self, first: _Mark, second: _Mark, least: float, leftwards: bool = False) -> None:
        """Move ``second`` and all that is right of it, or ``first`` and all that is left, until they are apart."""
        if (missing := least - (second.x - first.x)) > 0:
            edge = first.x + 1e-6 if leftwards else second.x - 1e-6
            for mark in self.marks:
                if (mark.x < edge) == leftwards:
                    mark.x += -missing if leftwards else missing

    def insert(self, box: Any, offset: int) -> _Box:
        """Find a box's place across the page, and push its neighbours aside."""
        kind, types, stop = kind_of(box), _types(box.cod), offset + len(box.dom)
        inputs, content = self.scan[offset:stop], _content(box, kind)
        before, after = (
            self.scan[offset - 1] if offset else None,
            self.scan[stop] if stop < len(self.scan) else None,
        )
        level = 1 + max((wire.source.level for wire in inputs if wire.source), default=0)
        if len(inputs) == len(types):
            for first, second, text in zip(inputs, inputs[1:], types):
                self.widen(first.mark, second.mark, words.type_room(text))

        def edge(wire: _Wire, side: str) -> _Mark:
            """What to keep clear of: the wire, or its box if that may stand as low as this one."""
            if not wire.source or wire.source.level < level:
                return wire.mark
            mark: _Mark = getattr(wire.source, side)
            ends = inputs[:1] if side == "right" else inputs[-1:]
            beside_it = all((end.mark.x > mark.x) == (side == "right") for end in ends)
            return mark if beside_it else wire.mark

        wall, far_wall = before and edge(before, "right"), after and edge(after, "left")
        if before and after and wall and far_wall and wall.x >= far_wall.x:
            wall, far_wall = before.mark, after.mark
        xs = [wire.mark.x for wire in inputs]
        centre = (xs[0] + xs[-1]) / 2 if xs else 0.0
        places = _places(types)
        places = xs if len(xs) == len(types) else [x + centre - places[-1] / 2 for x in places]
        half = bounds_of(content).width / 2 + {"box": 6, "frame": 9}.get(kind, 4)
        pad = {"box": 10, "frame": 10, "copy": 12, "discard": 6}.get(kind, 3)
        reach = max(half, *(abs(x - centre) + pad for x in [*xs, *places, centre]))
        left = centre - reach
        right = max(
            centre + reach, places[-1] + words.type_room(types[-1]) - _CLEAR + 3 if types else left
        )
        clear = _CLEAR
        if before and wall:
            clear = max(
                _CLEAR, before.mark.x + max(words.type_room(before.type), _PITCH - pad) - wall.x
            )
        if not inputs:
            start = (
                wall.x + clear
                if wall
                else far_wall.x - _CLEAR - (right - left)
                if far_wall
                else self.free()
            )
            places, left, right, centre = (
                [x + start - left for x in places],
                start,
                start + right - left,
                start + reach,
            )
        if wall:
            self.widen(wall, _Mark(left), clear, leftwards=True)
        if far_wall:
            self.widen(_Mark(right), far_wall, _CLEAR + 2)
        placed = _Box(
            box, kind, content, inputs, [], self.mark(left), self.mark(centre + reach), level
        )
        placed.outputs = [_Wire(self.mark(x), text, placed) for x, text in zip(places, types)]
        self.scan[offset:stop] = placed.outputs
        return placed

    def free(self) -> float:
        return max((mark.x + _CLEAR for mark in self.marks), default=0.0)

    def run(self, wire: _Wire, bottom: float) -> complex:
        """Draw a wire down to this height."""
        if bottom > wire.top:
            self.canvas.wire(line(complex(wire.mark.x, wire.top), complex(wire.mark.x, bottom)))
        return complex(wire.mark.x, bottom)

    def paint(self, placed: _Box) -> None:
        left, right, kind = placed.left.x, placed.right.x, placed.kind
        solid, typed = (
            kind in ("box", "frame", "copy"),
            kind in ("box", "frame", "cap") or not placed.inputs,
        )
        rooms = [wire.mark.x + words.type_room(wire.type) - 3 for wire in placed.outputs if typed]
        reach = max([right, *rooms])
        top = self.skyline.over(left - 2, reach + 2)
        if top and (solid or not placed.inputs):
            top += 6 if placed.inputs else 9
        elif placed.inputs and kind != "swap":
            top += 3 * (kind != "cup")
        above = [self.run(wire, top) for wire in placed.inputs]
        xs = [wire.mark.x for wire in placed.outputs]
        if solid:
            bottom = self.solid(placed, top)
        elif kind == "discard":
            self.canvas.wire(line(above[0], above[0] + 4j))
            self.canvas.ground(above[0] + 4j)
            bottom = top + 10
        elif kind == "swap":
            bottom = top + 14 + (right - left) / 4
            turn = len(placed.box.left)
            for start, x in zip(above[turn:] + above[:turn], xs):
                self.canvas.wire(ease(start, complex(x, bottom)))
        else:
            bottom = self.junction(kind, above, xs, complex((left + right) / 2, top))
        for wire in placed.outputs:
            wire.top, wire.typed = bottom, typed
            if typed:
                words.label_wire(self.canvas, wire.type, complex(wire.mark.x, bottom))
        self.skyline.reach(left, reach, bottom + (words.FLOOR if rooms else 0))

    def solid(self, placed: _Box, top: float) -> float:
        inner = bounds_of(placed.content)
        height = {"box": 20, "copy": 11}.get(placed.kind, inner.height + 16)
        bounds = Bounds(placed.left.x, top, placed.right.x, top + height)
        if placed.kind == "copy":
            corners = [bounds.left + 4 + top * 1j, bounds.right - 4 + top * 1j]
            corners += [complex(bounds.right, bounds.bottom), complex(bounds.left, bounds.bottom)]
            self.canvas.add(Shape("box", line(*corners, corners[0]), BLUE, BLUE, name="Copy"))
        elif placed.kind == "frame":
            self.canvas.add(Shape("box", rectangle(bounds, 6), GREY, name="frame"))
        else:
            self.canvas.box(
                bounds, str(placed.box.name), radius=2.5 if placed.inputs or placed.outputs else 10
            )
        middle = inner.centre if placed.kind == "frame" else inner.centre.real
        self.canvas.place(placed.content, bounds.centre - middle)
        return bounds.bottom

    def junction(self, kind: str, above: list[complex], below: list[float], top: complex) -> float:
        """A cup, cap or spider: legs that curve into one point."""
        sides = [[end.real for end in above], below]
        side = min((xs for xs in sides if xs), key=len, default=[top.real])
        x = (side[0] + side[-1]) / 2
        rise, fall = (
            min(7 + max(abs(x - xs[0]), abs(x - xs[-1])) / 3, 22) if xs else 3 for xs in sides
        )
        centre, bottom = complex(x, top.imag + rise), top.imag + rise + fall
        for ends in (above, [complex(x, bottom) for x in below]):
            for index, end in enumerate(ends):
                corner = complex(end.real, centre.imag)
                if abs(corner - centre) < 1e-6:
                    self.canvas.wire(line(end, centre))
                elif index in (0, len(ends) - 1) and min(map(len, sides)) < 2:
                    self.canvas.wire(bend(end, corner, centre))
                else:
                    self.canvas.wire((end, (end + corner) / 2, (end + 2 * centre) / 3, centre))
        if kind == "spider":
            self.canvas.dot(centre)
        return bottom


def _places(types: list[Text]) -> list[float]:
    """Evenly spaced places for wires, from 0."""
    pitch = max([_PITCH, *map(words.type_room, types[:-1])])
    return list(itertools.islice(itertools.count(0.0, pitch), len(types)))
