"""What a layout makes and a back end reads: shapes and labels at fixed places."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catgut.drawing import curves
from catgut.drawing.curves import Bounds, Curve
from catgut.drawing.lettering import Text, plain, text_width

INK, GREY, PALE, PAPER = "#1a1a1a", "#5f6670", "#f3f4f6", "#ffffff"
BLUE, RED = "#1f62a8", "#c2491d"
MARGIN = 8.0
DOT = 2.7
_LAYERS = {"region": 0, "frame": 1, "wire": 2, "link": 2, "box": 3, "mark": 3, "dot": 4}


@dataclass(frozen=True)
class Shape:
    """``kind`` is what it stands for: a ``wire``, an anaphoric ``link``, a ``box`` with a ``name``, a spider's ``dot``,
    a ``frame`` round a word's wiring, a copied ``region``, or any other ``mark``."""

    kind: str
    curve: Curve
    stroke: str | None = INK
    fill: str | None = None
    width: float = 0.7
    dashed: bool = False
    name: str = ""

    @property
    def closed(self) -> bool:
        return len(self.curve) > 4 and abs(self.curve[0] - self.curve[-1]) < 1e-9


@dataclass(frozen=True)
class Label:
    """One line of text. ``at`` is on its baseline: at its left end, middle or right end as ``align`` is 0, ½ or 1."""

    text: Text
    at: complex
    size: float = 10.0
    align: float = 0.5
    colour: str = INK

    @property
    def bounds(self) -> Bounds:
        width, scripts = text_width(self.text, self.size), {run.script for run in self.text}
        left, y = self.at.real - width * self.align, self.at.imag
        above, below = 0.9 if 1 in scripts else 0.78, 0.33 if -1 in scripts else 0.25
        return Bounds(left, y - above * self.size, left + width, y + below * self.size)


class Picture:
    """A figure. It shows itself in a notebook, and `draw` writes it to a file or onto an axis."""

    def __init__(self) -> None:
        self._shapes: list[Shape] = []
        self._labels: list[Label] = []

    @property
    def svg(self) -> str:
        """The figure as an SVG document."""
        from catgut.drawing.svg import to_svg

        return to_svg(self)

    @property
    def tikz(self) -> str:
        """The figure as a ``tikzpicture``, for a document that loads TikZ."""
        from catgut.drawing.tikz import to_tikz

        return to_tikz(self)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        page = page_of(self)
        return f"<Picture, {page.width:.0f} × {page.height:.0f} pt>"


class Canvas(Picture):
    """A picture that is being laid out."""

    def add(self, shape: Shape) -> None:
        self._shapes.append(shape)

    def wire(self, *parts: Curve) -> None:
        self.add(Shape("wire", curves.join(*parts)))

    def dot(self, at: complex) -> None:
        self.add(Shape("dot", curves.circle(at, DOT), None, INK))

    def box(self, bounds: Bounds, name: str, fill: str = PALE, radius: float = 2.5) -> None:
        self.add(Shape("box", curves.rectangle(bounds, radius), fill=fill, name=name))

    def rule(self, *points: complex, colour: str = INK, width: float = 0.5) -> None:
        self.add(Shape("mark", curves.line(*points), colour, width=width))

    def ground(self, at: complex) -> None:
        """The sign for discarding, under the end of a wire."""
        self.add(Shape("box", curves.line(at - 5.5, at + 5.5), width=0.9, name="discard"))
        for step, half in ((2.2j, 3.6), (4.4j, 1.6)):
            self.rule(at + step - half, at + step + half, width=0.9)

    def label(
        self, text: Text | str, at: complex, size: float = 10, align: float = 0.5, colour: str = INK
    ) -> Bounds:
        label = Label(plain(text) if isinstance(text, str) else text, at, size, align, colour)
        if any(run.text for run in label.text):
            self._labels.append(label)
        return label.bounds

    def place(self, picture: Picture, by: complex = 0) -> None:
        self._shapes += [
            replace(shape, curve=tuple(p + by for p in shape.curve)) for shape in picture._shapes
        ]
        self._labels += [replace(label, at=label.at + by) for label in picture._labels]


def bounds_of(picture: Picture) -> Bounds:
    points = [point for shape in picture._shapes for point in _outline(shape)]
    for left, top, right, bottom in (label.bounds for label in picture._labels):
        points += complex(left, top), complex(right, bottom)
    return Bounds.of(points)


def _outline(shape: Shape) -> Sequence[complex]:
    return curves.flatten(shape.curve) if shape.kind == "wire" else shape.curve[::3]


def page_of(picture: Picture) -> Bounds:
    return bounds_of(picture).padded(MARGIN)


def strokes(picture: Picture) -> list[Shape]:
    """The shapes from back to front, with a break in each wire where it passes under a later one."""
    wires = [shape for shape in reversed(picture._shapes) if shape.kind in ("wire", "link")]
    pieces = curves.pass_under([wire.curve for wire in wires])
    shapes = [replace(wire, curve=piece) for wire, found in zip(wires, pieces) for piece in found]
    shapes += [shape for shape in picture._shapes if shape.kind not in ("wire", "link")]
    return sorted(shapes, key=lambda shape: _LAYERS[shape.kind])


def beside(parts: Sequence[Picture], gap: float) -> Canvas:
    """Pictures from left to right, each at its own height."""
    canvas, x = Canvas(), 0.0
    for part in parts:
        bounds = bounds_of(part)
        canvas.place(part, x - bounds.left)
        x += bounds.width + gap
    return canvas


def stacked(parts: Sequence[Picture], gap: float, align: float = 0.0) -> Canvas:
    """Pictures from top to bottom. ``align`` is as for a `Label`."""
    canvas, y = Canvas(), 0.0
    for part in parts:
        bounds = bounds_of(part)
        canvas.place(part, complex(-bounds.left - align * bounds.width, y - bounds.top))
        y += bounds.height + gap
    return canvas


def written(text: Text | str, size: float = 10, colour: str = INK) -> Canvas:
    """A line of text, with its middle at height 0."""
    canvas = Canvas()
    canvas.label(text, 0.26j * size, size, 0, colour)
    return canvas


def blend(colour: str, other: str, share: float) -> str:
    """A colour with this share of another.

    >>> blend("#000000", "#ffffff", 0.2)
    '#333333'
    """
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
