"""Any DisCoPy diagram, box by box from top to bottom.

Wires run straight, at the places that `columns` finds, and each box sits as high as it can.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from discopy import cat, closed, frobenius, monoidal, rigid, symmetric
from discopy.config import COLORS

from catgut.diagram import category as lcc
from catgut.diagram.category import formula_of, has_formula, is_discard, objects, placed_boxes
from catgut.diagram.to_network import has_phase, phase_name
from catgut.drawing import words
from catgut.drawing.arcs import Skyline
from catgut.drawing.canvas import (
    BLUE,
    GREY,
    INK,
    PALE,
    PAPER,
    Canvas,
    Shape,
    beside,
    bounds_of,
    moved,
    written,
)
from catgut.drawing.columns import BoxKind, Columns, PlacedBox, Wire
from catgut.drawing.curves import Bounds, bend, circle, ease, line, polygon, rectangle
from catgut.drawing.lettering import (
    Text,
    adjoint_marks,
    italic,
    name_text,
    slash_type,
    superscript,
    wire_type,
)
from catgut.drawing.styles import hex_colour

_CLASSES_OF_KIND: dict[BoxKind, tuple[type, ...]] = {
    "swap": (symmetric.Swap, lcc.Swap),
    "cup": (rigid.Cup,),
    "cap": (rigid.Cap,),
    "spider": (frobenius.Spider, lcc.AddingSpider),
    "copy": (lcc.Copy,),
    "frame": (cat.Sum, cat.Bubble, closed.Curry),
}
_SOLID_KINDS = ("box", "frame", "copy")
"""The kinds that have an outline. The others are made of wires."""
_PLUS_RADIUS = 4.5
_PHASE_SIZE = 8
_CORNER = 5
_FRAME_ROOM = 18
"""The height over which wires curve from a frame to the diagram in it."""
_HEIGHTS = {"box": 20, "copy": 11}


def kind_of(box: monoidal.Box) -> BoxKind:
    """How a box is drawn."""
    if is_discard(box) and box.dom:
        return "discard"
    for kind, classes in _CLASSES_OF_KIND.items():
        if isinstance(box, classes):
            return kind
    return "spider" if _is_drawn_as_a_spider(box) else "box"


def _is_drawn_as_a_spider(box: monoidal.Box) -> bool:
    """Whether a user has asked DisCoPy to draw a box of their own so."""
    return bool(vars(box).get("draw_as_spider")) and not isinstance(box, frobenius.Spider)


def has_own_look(box: monoidal.Box) -> bool:
    """Whether a user has given a box DisCoPy's ``color`` or ``draw_as_spider``."""
    return _is_drawn_as_a_spider(box) or _own_colour(box) is not None


def _own_colour(box: monoidal.Box) -> str | None:
    colour = vars(box).get("color")
    if colour is None or (colour == "black" and isinstance(box, frobenius.Spider)):
        return None
    return hex_colour(COLORS.get(colour, colour))


def _turns(thing: object) -> int:
    """How often a box or a wire has been rotated. DisCoPy's quantum boxes say None for never."""
    return getattr(thing, "z", 0) or 0


def _wire_types(typ: monoidal.Ty) -> list[Text]:
    """The type of each wire, as it is written."""
    if isinstance(typ, closed.Ty) and not isinstance(typ, rigid.Ty):
        return [
            slash_type(str(formula_of(wire) if has_formula(wire) else atom))
            for wire, atom in zip(typ, objects(typ))
        ]
    # The objects of a tensor's type are bare numbers, and only rigid ones have adjoints.
    return [wire_type(str(getattr(atom, "name", atom)), _turns(atom)) for atom in objects(typ)]


def _content(box: monoidal.Box, kind: BoxKind) -> Canvas:
    """What stands inside a box: its name, or the diagrams that it is made of."""
    if kind == "copy":
        return written("copy", size=7.5, colour=PAPER)
    if kind == "frame":
        return _frame_content(box)
    if kind == "spider" and has_phase(box):
        return written(phase_name(box).removeprefix("Z(").removesuffix(")"), _PHASE_SIZE)
    if kind != "box":
        return Canvas()
    name = "eval" if isinstance(box, closed.Eval) else str(box.name)
    if getattr(box, "phase", None) is not None:  # A quantum rotation.
        name = f"{name}({box.phase})"
    marks = adjoint_marks(_turns(box))
    if box.is_dagger:
        marks += "†"
    return written(name_text(name) + superscript(marks), words.WORD_SIZE)


class _Framed(Canvas):
    """One diagram in a frame, with the ends of the wires that go on through that frame."""

    inputs: list[complex]
    outputs: list[complex]


def _frame_content(box: monoidal.Box) -> Canvas:
    """The terms of a sum, the name and arguments of a bubble, or the body of a currying."""
    if isinstance(box, cat.Sum):
        diagrams, separator = box.terms, "+"
    else:
        diagrams, separator = getattr(box, "args", None) or [box.arg], ","
    if not diagrams:
        return beside([written("0")], gap=0)
    if isinstance(box, closed.Curry):
        return _curried(box)
    name = [written(name_text(str(box.name)))] if isinstance(box, cat.Bubble) and box.name else []
    if len(diagrams) == 1 and (diagrams[0].dom, diagrams[0].cod) == (box.dom, box.cod):
        return _framed(Layout(diagrams[0]), name)
    parts = name
    for index, diagram in enumerate(diagrams):
        if index > 0:
            parts.append(written(separator, size=12))
        inner = Layout(diagram).canvas
        parts.append(moved(inner, -bounds_of(inner).centre))
    return beside(parts, gap=9)


def _framed(layout: Layout, name: list[Canvas]) -> _Framed:
    framed, bounds = _Framed(), bounds_of(layout.canvas)
    framed.place(layout.canvas)
    for text in name:
        framed.place(text, complex(bounds.left - bounds_of(text).right - 6, bounds.centre.imag))
    framed.inputs, framed.outputs = layout.inputs, layout.outputs
    return framed


def _curried(box: closed.Curry) -> _Framed:
    """The body, in which each wire that is bound starts at a λ."""
    framed = _framed(Layout(box.arg), [])
    count = len(box.dom)
    free = framed.inputs[:count] if box.left else framed.inputs[len(framed.inputs) - count :]
    for start in framed.inputs:
        if start not in free:
            framed.label(italic("λ"), start - 4j)
    framed.inputs = free
    return framed


class Layout:
    """The figure of a diagram.

    Attributes:
        canvas: What is drawn.
        inputs: The upper ends of the diagram's input wires.
        outputs: The lower ends of the diagram's output wires.
    """

    def __init__(self, diagram: monoidal.Diagram) -> None:
        columns = Columns(_wire_types(diagram.dom))
        inputs = list(columns.open_wires)
        boxes = []
        for box, offset in placed_boxes(diagram):
            kind = kind_of(box)
            content, types = _content(box, kind), _wire_types(box.cod)
            boxes.append(
                columns.insert(box, offset, kind=kind, content=content, output_types=types)
            )

        # Only now has every mark stopped moving.
        self.canvas = Canvas()
        self.inputs = [complex(wire.mark.x) for wire in inputs]
        self._shows_corners = any(_is_turned(placed.box) for placed in boxes)
        self._skyline = Skyline(words.FLOOR if inputs else 0)
        for wire in inputs:
            self._label(wire, top=0)
        for placed in boxes:
            self._paint(placed)
        unlabelled = [wire for wire in columns.open_wires if not wire.is_labelled]
        bottom = self._skyline.deepest + (words.FLOOR if unlabelled else 8)
        for wire in unlabelled:
            self._label(wire, top=bottom - words.FLOOR)
        self.outputs = [self._run_down(wire, bottom) for wire in columns.open_wires]

    def _label(self, wire: Wire, top: float) -> None:
        words.label_wire(self.canvas, wire.type, complex(wire.mark.x, top))

    def _run_down(self, wire: Wire, bottom: float) -> complex:
        """Draw a wire down to this height, and return its lower end."""
        end = complex(wire.mark.x, bottom)
        if bottom > wire.top:
            self.canvas.wire(line(complex(wire.mark.x, wire.top), end))
        return end

    def _paint(self, placed: PlacedBox) -> None:
        """Draw a box under all that is in its way, with the wires that come into it."""
        left, right = placed.left.x, placed.right.x
        # Swaps, spiders and copies pass on types that are written further up.
        has_new_types = placed.kind in ("box", "frame", "cap") or not placed.inputs
        labelled = placed.outputs if has_new_types else []
        reach = max([right, *(wire.mark.x + words.type_room(wire.type) - 3 for wire in labelled)])
        top = self._skyline.over(left - 2, reach + 2)
        top += _room_above(placed, is_on_top=top == 0)

        above = [self._run_down(wire, top) for wire in placed.inputs]
        if placed.kind in _SOLID_KINDS:
            bottom = self._paint_solid(placed, top)
        elif placed.kind == "discard":
            self.canvas.wire(line(above[0], above[0] + 4j))
            self.canvas.ground(above[0] + 4j)
            bottom = top + 10
        elif placed.kind == "swap":
            bottom = self._paint_swap(placed, above, top)
        else:
            bottom = self._paint_junction(placed, above, top)

        for wire in placed.outputs:
            wire.top = bottom
            wire.is_labelled = has_new_types
        for wire in labelled:
            self._label(wire, top=bottom)
        self._skyline.reach(left, reach, bottom + words.FLOOR if labelled else bottom)

    def _paint_solid(self, placed: PlacedBox, top: float) -> float:
        """Draw an outline with the content in it. Return the height of its lower edge."""
        inner = bounds_of(placed.content)
        left, right = placed.left.x, placed.right.x
        room = 2 * _FRAME_ROOM if isinstance(placed.content, _Framed) else 16
        bottom = top + _HEIGHTS.get(placed.kind, inner.height + room)
        bounds = Bounds(left, top, right, bottom)
        if placed.kind == "copy":
            outline = polygon(
                complex(left + 4, top),
                complex(right - 4, top),
                complex(right, bottom),
                complex(left, bottom),
            )
            self.canvas.add(Shape("box", outline, stroke=BLUE, fill=BLUE, name="Copy"))
        elif placed.kind == "frame":
            self.canvas.add(Shape("box", rectangle(bounds, radius=6), stroke=GREY, name="frame"))
        else:
            is_scalar = not placed.inputs and not placed.outputs
            self.canvas.box(
                bounds,
                str(placed.box.name),
                fill=_own_colour(placed.box) or PALE,
                radius=10 if is_scalar else 2.5,
                is_state=not placed.inputs and not is_scalar,
            )
        # A name has its middle at height 0 already, whatever its superscripts.
        middle = inner.centre if placed.kind == "frame" else inner.centre.real
        self.canvas.place(placed.content, bounds.centre - middle)
        if isinstance(placed.content, _Framed):
            self._paint_through(placed, placed.content, bounds, bounds.centre - middle)
        elif placed.kind == "box" and self._shows_corners:
            self._paint_corner(placed.box, bounds)
        return bottom

    def _paint_through(
        self, placed: PlacedBox, content: _Framed, frame: Bounds, shift: complex
    ) -> None:
        """Join the wires outside a frame to those of the diagram in it."""
        for wire, end in zip(placed.inputs, content.inputs):
            self.canvas.wire(ease(complex(wire.mark.x, frame.top), end + shift))
        # A currying of several outputs has one wire for them all.
        for start, wire in zip(content.outputs, itertools.cycle(placed.outputs)):
            self.canvas.wire(ease(start + shift, complex(wire.mark.x, frame.bottom)))

    def _paint_corner(self, box: monoidal.Box, bounds: Bounds) -> None:
        """Mark the lower right corner of a box, wherever that has gone.

        A dagger reflects it to the top, a transpose rotates it to the upper left, and the two
        together, which are the conjugate, reflect it to the left.
        """
        is_transposed = _turns(box) % 2 == 1
        across = _CORNER if is_transposed else -_CORNER
        down = _CORNER if bool(box.is_dagger) != is_transposed else -_CORNER
        corner = complex(
            bounds.left + 0.6 if across > 0 else bounds.right - 0.6,
            bounds.top + 0.6 if down > 0 else bounds.bottom - 0.6,
        )
        outline = polygon(corner, corner + across, corner + 1j * down)
        self.canvas.add(Shape("mark", outline, stroke=None, fill=INK, name="corner"))

    def _paint_swap(self, placed: PlacedBox, above: list[complex], top: float) -> float:
        """Draw wires that cross. Return the height at which they run straight again."""
        bottom = top + 14 + (placed.right.x - placed.left.x) / 4
        count = len(placed.box.left)
        for start, wire in zip(above[count:] + above[:count], placed.outputs):
            self.canvas.wire(ease(start, complex(wire.mark.x, bottom)))
        return bottom

    def _paint_junction(self, placed: PlacedBox, above: list[complex], top: float) -> float:
        """Draw a cup, a cap or a spider, whose legs curve into one point. Return its lower edge."""
        input_places = [end.real for end in above]
        output_places = [wire.mark.x for wire in placed.outputs]
        sides = [places for places in (input_places, output_places) if places]
        if sides:
            fewer_legs = min(sides, key=len)
            x = (fewer_legs[0] + fewer_legs[-1]) / 2
        else:
            x = (placed.left.x + placed.right.x) / 2
        phase_room = 6 if placed.content.labels else 0
        centre = complex(x, top + _leg_height(input_places, x) + phase_room)
        bottom = centre.imag + _leg_height(output_places, x) + phase_room
        below = [complex(place, bottom) for place in output_places]

        # With several legs on both sides, level arrivals would merge the upper and lower legs.
        outer_legs_arrive_level = min(len(above), len(below)) < 2
        for ends in (above, below):
            for index, end in enumerate(ends):
                corner = complex(end.real, centre.imag)
                if abs(corner - centre) < 1e-6:
                    self.canvas.wire(line(end, centre))
                elif outer_legs_arrive_level and index in (0, len(ends) - 1):
                    self.canvas.wire(bend(end, corner, centre))
                else:
                    self.canvas.wire((end, (end + corner) / 2, (end + 2 * centre) / 3, centre))
        if isinstance(placed.box, lcc.AddingSpider):
            self.canvas.add(Shape("box", circle(centre, _PLUS_RADIUS), fill=PAPER, name="+"))
            for arm in (_PLUS_RADIUS, 1j * _PLUS_RADIUS):
                self.canvas.line(centre - arm, centre + arm, width=0.7)
        elif placed.content.labels:  # A phase stands in its spider.
            width = bounds_of(placed.content).width
            half = complex(max(width / 2 + 3, 6), 6)
            bounds = Bounds.of([centre - half, centre + half])
            self.canvas.box(bounds, "phase", fill=_own_colour(placed.box) or PALE, radius=6)
            self.canvas.place(placed.content, centre - width / 2)
        elif placed.kind == "spider":
            self.canvas.dot(centre, _own_colour(placed.box) or INK)
        return bottom


def _is_turned(box: monoidal.Box) -> bool:
    return kind_of(box) == "box" and (bool(box.is_dagger) or _turns(box) % 2 == 1)


def _room_above(placed: PlacedBox, is_on_top: bool) -> float:
    """The space between a box and what is over it. ``is_on_top`` says that nothing is."""
    if not placed.inputs:
        return 0 if is_on_top else 9
    if placed.kind in _SOLID_KINDS and not is_on_top:
        return 6
    return 0 if placed.kind in ("swap", "cup") else 3


def _leg_height(places: Sequence[float], centre: float) -> float:
    """The height over which legs at these places curve to the centre. Wider legs get more."""
    if not places:
        return 3
    width = max(abs(centre - places[0]), abs(centre - places[-1]))
    return min(7 + width / 3, 22)
