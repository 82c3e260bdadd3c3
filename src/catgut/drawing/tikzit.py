r"""Figures in the part of TikZ that the editor TikZiT reads, and their ``.tikzstyles`` file.

That part has only ``\node``, and ``\draw`` from one node ``to`` another. A closed outline is one
``\draw`` of several steps, which TikZiT reads from version 2.1.6.
"""

from __future__ import annotations

import cmath
import math
import zlib
from typing import NamedTuple

from catgut.drawing import tikz
from catgut.drawing.canvas import Canvas, Shape, page_of, strokes
from catgut.drawing.curves import Bounds, Curve, coordinate, is_straight, segments

_UNIT = 14.0
"""The points in one square of TikZiT's grid."""


class TikzitFiles(NamedTuple):
    """The contents of a ``.tikz`` file, and of the ``.tikzstyles`` file that it needs."""

    picture: str
    styles: str


def to_tikzit(canvas: Canvas) -> TikzitFiles:
    """A figure for TikZiT, and for a document that loads its ``tikzit.sty``."""
    writer = _Writer(page_of(canvas))
    for shape in strokes(canvas):
        writer.add(shape)
    for label in canvas.labels:
        style = writer.style("text", tikz.label_look(label, writer.scale))
        writer.node(label.at, f"style={style}", tikz.label_source(label))
    unit = coordinate(_UNIT * writer.scale)
    lines = [
        # \tikzfig halves a picture but not its nodes, and `reset cm` undoes that.
        rf"\begin{{tikzpicture}}[reset cm, x={unit}pt, y={unit}pt]",
        *tikz.in_layer("nodelayer", writer.nodes),
        *tikz.in_layer("edgelayer", writer.edges),
        "\\end{tikzpicture}\n",
    ]
    styles = [rf"\tikzstyle{{{name}}}=[{options}]" for name, options in writer.styles.items()]
    return TikzitFiles("\n".join(lines), "\n".join(styles) + "\n")


class _Writer:
    def __init__(self, page: Bounds) -> None:
        self.centre, self.scale = page.centre, tikz.page_scale(page)
        self.nodes: list[str] = []
        self.edges: list[str] = []
        self.styles: dict[str, str] = {}
        self._node_at: dict[str, int] = {}

    def style(self, kind: str, options: list[str]) -> str:
        """Its name comes from its options, so one document can load the styles of many figures."""
        written = ", ".join(options)
        name = f"{kind} {zlib.crc32(written.encode()):08x}"
        self.styles[name] = written
        return name

    def _place(self, point: complex) -> str:
        on_grid = (point - self.centre).conjugate() / _UNIT
        return f"({on_grid.real:.3f}, {on_grid.imag:.3f})"

    def node(self, at: complex, options: str, text: str = "") -> int:
        number = len(self.nodes)
        self.nodes.append(rf"\node [{options}] ({number}) at {self._place(at)} {{{text}}};")
        return number

    def _end(self, point: complex) -> str:
        """The node at a point: a dot that is there, or else one that is not seen."""
        if (place := self._place(point)) not in self._node_at:
            self._node_at[place] = self.node(point, "style=none")
        return f"({self._node_at[place]}.center)"

    def add(self, shape: Shape) -> None:
        if (look := tikz.node_look(shape, self.scale)) is not None:
            bounds = Bounds.of(shape.curve[::3])
            options = f"style={self.style(shape.kind, look)}, {tikz.node_size(bounds, self.scale)}"
            self.node(bounds.centre, options)
            return
        # TikZiT takes a style for one of edges if it starts with an arrow, such as this plain one.
        style = "style=" + self.style(shape.kind, ["-", *tikz.shape_look(shape, self.scale)])
        if shape.fill:
            steps = [
                f"to [{', '.join(self._bend(segment))}] {self._end(segment[-1])}"
                for segment in segments(shape.curve)
            ]
            self.edges.append(rf"\draw [{style}] {self._end(shape.curve[0])} {' '.join(steps)};")
            return
        for segment in segments(shape.curve):
            options = ", ".join([style, *self._bend(segment)])
            ends = f"{self._end(segment[0])} to {self._end(segment[-1])}"
            self.edges.append(rf"\draw [{options}] {ends};")

    def _bend(self, segment: Curve) -> list[str]:
        if is_straight(segment):
            return []
        start, first_control, second_control, end = segment
        options = []
        for side, step in (("out", first_control - start), ("in", second_control - end)):
            distance, angle = cmath.polar(step.conjugate() * self.scale)
            options.append(f"{side}={round(math.degrees(angle))}")
            options.append(f"{side} distance={coordinate(distance)}pt")
        return options
