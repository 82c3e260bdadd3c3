"""Figures as TikZ. The output needs no TikZ library and no other package."""

from __future__ import annotations

import re

from catgut._latex import escape
from catgut.drawing.canvas import Canvas, Label, Shape, page_of, strokes
from catgut.drawing.curves import Bounds, coordinate, is_straight, segments
from catgut.drawing.lettering import Run

_STYLE_COMMANDS = {"italic": r"\textit", "bold": r"\textbf"}
_SCRIPT_COMMANDS = {"superscript": r"\textsuperscript", "subscript": r"\textsubscript"}
_ANCHORS = {"left": "base west", "centre": "base", "right": "base east"}
_FONT_SIZE = 10
"""Every node is set at this size, and then scaled."""
_LONGEST_SIDE = 14_000.0
"""A page may measure 14,400 points, and TeX's lengths end soon after."""

_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath,amssymb,tikz}
\newsavebox{\drawing}
\begin{document}
\begin{lrbox}{\drawing}
%s\end{lrbox}
\ifdefined\pdfpagewidth\else\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi
\pdfpagewidth=\wd\drawing \pdfpageheight=\ht\drawing \hoffset=-1in \voffset=-1in
\shipout\box\drawing
\end{document}
"""


def to_tex(canvas: Canvas) -> str:
    """A document of one page, as large as the figure."""
    return _DOCUMENT % to_tikz(canvas)


def to_tikz(canvas: Canvas) -> str:
    """A ``tikzpicture``. A figure that is too large for TeX is scaled down."""
    page = page_of(canvas)
    shapes = strokes(canvas)
    colours = [colour for shape in shapes for colour in (shape.stroke, shape.fill) if colour]
    colours += [label.colour for label in canvas.labels]
    writer = _Writer(page)
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line join=round,",
        r"  every node/.style={inner sep=0pt, outer sep=0pt,",
        r"    font=\normalfont\fontsize{10}{12}\selectfont\frenchspacing}]",
        *(_colour_definition(colour) for colour in dict.fromkeys(colours)),
        rf"\useasboundingbox (0,0) rectangle {writer.point(complex(page.right, page.bottom))};",
        *(writer.path(shape) for shape in shapes),
        *(writer.node(label) for label in canvas.labels),
        "\\end{tikzpicture}%\n",
    ]
    return "\n".join(lines)


def _colour_name(colour: str) -> str:
    return colour.replace("#", "c")


def _colour_definition(colour: str) -> str:
    digits = colour.removeprefix("#").upper()
    return rf"\definecolor{{{_colour_name(colour)}}}{{HTML}}{{{digits}}}"


def _run_source(run: Run) -> str:
    if run.style == "math":
        # A sign that was typed as itself, such as ρ or ⟦, becomes its command.
        source = re.sub(r"[^\x00-\x7f]", lambda sign: f"{{{escape(sign[0])}}}", run.text)
        return rf"$\displaystyle {source}$"
    source = escape(run.text)
    for command in (_STYLE_COMMANDS.get(run.style), _SCRIPT_COMMANDS.get(run.script)):
        if command is not None:
            source = command + "{" + source + "}"
    return source


class _Writer:
    """Writes TikZ commands, with the origin at the top left corner of the page."""

    def __init__(self, page: Bounds) -> None:
        self.origin = complex(page.left, page.top)
        self.scale = min(1, _LONGEST_SIDE / max(page.width, page.height))

    def point(self, point: complex) -> str:
        on_page = (point - self.origin) * self.scale
        return f"({coordinate(on_page.real)},{coordinate(on_page.imag)})"

    def path(self, shape: Shape) -> str:
        options = []
        if shape.stroke:
            options.append(f"draw={_colour_name(shape.stroke)}")
            options.append(f"line width={coordinate(shape.width * self.scale)}pt")
        if shape.fill:
            options.append(f"fill={_colour_name(shape.fill)}")
        if shape.dashed:
            options.append("dash pattern=on 3pt off 2pt")

        steps = [self.point(shape.curve[0])]
        for segment in segments(shape.curve):
            first_control, second_control, end = (self.point(point) for point in segment[1:])
            if is_straight(segment):
                steps.append(f"-- {end}")
            else:
                steps.append(f".. controls {first_control} and {second_control} .. {end}")
        if shape.closed:
            steps.append("-- cycle")
        return rf"\path[{', '.join(options)}] {' '.join(steps)};"

    def node(self, label: Label) -> str:
        options = [
            f"anchor={_ANCHORS[label.align]}",
            f"text={_colour_name(label.colour)}",
            f"scale={label.size * self.scale / _FONT_SIZE:.3g}",
        ]
        text = "".join(_run_source(run) for run in label.text)
        if label.family == "sans":
            text = rf"\sffamily {text}"
        return rf"\node[{', '.join(options)}] at {self.point(label.at)} {{{text}}};"
