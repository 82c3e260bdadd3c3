"""An LCC diagram in the style of a pregroup one: words in a row, over cups and under caps.

What a `Copy` copies is tinted. One copy goes on down its wires, and the other goes over the words
to its anaphor.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from discopy import closed

from catgut.drawing import words
from catgut.drawing.arcs import STEP, Arcs, Skyline
from catgut.drawing.canvas import PAPER, Canvas, Shape, blend
from catgut.drawing.curves import Bounds, line, polygon, rectangle, rounded
from catgut.drawing.flattening import (
    FlatSentence,
    Link,
    NotASentence as NotASentence,
    Slot,
    Wire,
    flatten_sentence,
)
from catgut.drawing.lettering import italic, slash_type
from catgut.drawing.words import Piece

_WIRE_PITCH = 21.0
_BAR_HEIGHT = 11.0
_NARROW_GAP = 5.0
_REGION_PADDING = 5
_CLOSE_NEIGHBOURS = {("word", "edge"), ("edge", "edge"), ("edge", "riser"), ("legs", "legs")}
"""The kinds of slot that have a narrow gap between them, where no region opens."""


def linked_sentence(diagram: closed.Diagram, names: Sequence[str] = ()) -> Canvas:
    """The figure of an LCC diagram. ``names`` are the words as they were typed.

    Raises:
        NotASentence: If the diagram cannot be shown in one row.
    """
    return _Painter(flatten_sentence(diagram, names)).paint()


class _Bar(NamedTuple):
    """Where the link leaves the bar of a `Copy`, and where the region over that bar ends."""

    exit: complex
    region_bottom: float


class _Overhead(NamedTuple):
    """Something that arches over the row between two places: a link's arrow, or its region."""

    link: Link
    start: float
    stop: float
    is_arrow: bool

    @property
    def left(self) -> float:
        return min(self.start, self.stop)

    @property
    def right(self) -> float:
        return max(self.start, self.stop)


def _piece(slot: Slot) -> Piece:
    """What stands in a slot. Edges and risers take no room."""
    types = [wire.type for wire in slot.wires]
    if slot.kind == "word":
        return words.word(slot.name, types, slash_type(slot.formula), _WIRE_PITCH)
    if slot.kind == "legs":
        width, places = words.spread(types, least_width=0, least_pitch=_WIRE_PITCH)
        return words.typed(Piece(width + 1, [x - 5 for x in places]), types)
    return Piece(width=0)


def _gap(left: Slot, right: Slot, opening_edges: set[Slot]) -> float:
    """The space between two slots. The edges of a region keep close to what is inside it."""
    if left in opening_edges:
        is_narrow = right.kind == "word"
    elif right in opening_edges:
        is_narrow = False
    else:
        is_narrow = (left.kind, right.kind) in _CLOSE_NEIGHBOURS
    return _NARROW_GAP if is_narrow else words.GAP


class _Painter:
    """Paints a flat sentence: first its row, then what is under that, and then what is over it."""

    def __init__(self, sentence: FlatSentence) -> None:
        self.sentence = sentence
        self.links = [step for step in sentence.steps if isinstance(step, Link)]
        self.canvas = Canvas()
        self.pieces = {slot: _piece(slot) for slot in sentence.row}
        self.ends: dict[Wire, complex] = {}
        """How far each wire has been drawn."""
        self.bars: dict[Link, _Bar] = {}
        self.below = Arcs(self.canvas, words.FLOOR)
        self.above = Skyline(max(piece.height for piece in self.pieces.values()))

    def paint(self) -> Canvas:
        self._paint_row()
        for step in self.sentence.steps:
            if isinstance(step, Link):
                self._paint_copy_bar(step)
            else:
                self.below.join([self.ends[wire] for wire in step.wires])
        outputs = [self.ends[wire] for wire in self.sentence.outputs]
        self.below.run_out(outputs, self.below.skyline.deepest + 10)
        self._paint_caps()
        self._paint_links()
        return self.canvas

    def _x(self, slot: Slot) -> float:
        return self.pieces[slot].x

    def _paint_row(self) -> None:
        opening_edges = {link.region.left for link in self.links if link.region}
        neighbours = itertools.pairwise(self.sentence.row)
        gaps = [_gap(left, right, opening_edges) for left, right in neighbours]
        words.line_up(self.canvas, list(self.pieces.values()), gaps)
        for slot, piece in self.pieces.items():
            self.ends.update(zip(slot.wires, piece.ends()))

    def _paint_copy_bar(self, link: Link) -> None:
        """Draw the bar of a `Copy` across its wires, under the region that it copies."""
        places = [self.ends[wire].real for wire in link.wires]
        margin = 12 if len(places) == 1 else 7
        left, right = min(places) - margin, max(places) + margin
        start = min(left, self._x(link.region.left)) if link.region else left
        stop = self._x(link.riser)
        depth = self.below.skyline.over(start, stop)
        region_bottom = depth + _REGION_PADDING
        top = region_bottom + _REGION_PADDING if link.region else depth + 3
        bottom = top + _BAR_HEIGHT

        outline = polygon(
            complex(left + 1, top),
            complex(right - 1, top),
            complex(right + 3, bottom),
            complex(left - 3, bottom),
        )
        self.canvas.add(Shape("box", outline, stroke=link.colour, fill=link.colour, name="Copy"))
        self.canvas.label("copy", complex((left + right) / 2, top + 7.4), size=7.5, colour=PAPER)
        for wire, x in zip(link.wires, places):
            self.canvas.wire(line(self.ends[wire], complex(x, top)))
            self.ends[wire] = complex(x, bottom)
        self.bars[link] = _Bar(complex(right + 1, top + _BAR_HEIGHT / 2), region_bottom)
        self.below.skyline.reach(start, stop, bottom + 1)

    def _paint_caps(self) -> None:
        """Draw each currying as nested caps under a λ, the narrowest first."""
        arcs = Arcs(self.canvas, floor=3, upwards=True)
        caps = sorted(self.sentence.caps, key=lambda cap: self._x(cap.right) - self._x(cap.left))
        for cap in caps:
            left_ends, right_ends = self.pieces[cap.left].ends(), self.pieces[cap.right].ends()
            for ends in zip(reversed(left_ends), right_ends):
                arcs.join(ends)
            left, right = left_ends[0].real, right_ends[-1].real
            height = arcs.skyline.over(left, right) + 4
            self.canvas.label(italic("λ"), complex((left + right) / 2, -height))
            arcs.skyline.reach(left, right, height + 6)
            self.above.reach(left, right, height + 8)

    def _paint_links(self) -> None:
        """Draw the regions and the arrows, from the innermost outwards.

        A region encloses the arrows that begin and end in it. Any other arrow passes over it.
        """
        regions = [
            _Overhead(link, self._x(link.region.left), self._x(link.region.right), is_arrow=False)
            for link in self.links
            if link.region
        ]
        arrows = [
            _Overhead(link, self._x(link.riser), self._tip(link).real, is_arrow=True)
            for link in self.links
        ]

        def innermost_first(item: _Overhead) -> tuple[int, bool, float]:
            around = [it for it in regions if it.left < item.left and item.right < it.right]
            return -len(around), item.is_arrow, item.right - item.left

        tints = []
        for item in sorted(regions + arrows, key=innermost_first):
            height = self.above.over(item.left, item.right)
            if item.is_arrow:
                height = max(height + STEP, self.above.floor + 15)
                self._paint_arrow(item.link, height)
            else:
                height += _REGION_PADDING
                tints.append(self._tint(item, height))
            self.above.reach(item.left, item.right, height)
        for tint in reversed(tints):  # The outermost goes at the back.
            self.canvas.add(tint)

    def _tip(self, link: Link) -> complex:
        """Where an arrow meets the top of its anaphor. Arrows to one word are evenly spaced."""
        if link.anaphor is None:
            raise NotASentence
        piece = self.pieces[link.anaphor]
        sharing = [other for other in self.links if other.anaphor is link.anaphor]
        x = piece.x + piece.width * (sharing.index(link) + 1) / (len(sharing) + 1)
        return complex(x, -piece.height)

    def _paint_arrow(self, link: Link, height: float) -> None:
        """Draw a link from its bar, up its riser, along at this height, and down to its anaphor."""
        start, riser, tip = self.bars[link].exit, self._x(link.riser), self._tip(link)
        corners = [complex(riser, start.imag), complex(riser, -height), complex(tip.real, -height)]
        shaft = rounded([start, *corners, tip - 5j], radius=9)
        head = polygon(tip, tip - 6.5j - 2.9, tip - 6.5j + 2.9)
        self.canvas.add(Shape("link", shaft, stroke=link.colour, width=1.3))
        self.canvas.add(Shape("mark", head, stroke=None, fill=link.colour))

    def _tint(self, region: _Overhead, height: float) -> Shape:
        bounds = Bounds(region.left, -height, region.right, self.bars[region.link].region_bottom)
        return Shape(
            "region",
            rectangle(bounds, radius=6),
            stroke=blend(region.link.colour, PAPER, 0.5),
            fill=blend(region.link.colour, PAPER, 0.89),
            width=0.6,
        )
