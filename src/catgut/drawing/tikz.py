"""Pictures as TikZ. The output needs no TikZ library and no other package."""

from __future__ import annotations

from catgut._latex import escape
from catgut.drawing.curves import Bounds, is_straight, number, segments
from catgut.drawing.picture import Label, Picture, Shape, page_of, strokes

_STYLES = {"roman": "{}", "italic": r"\textit{{{}}}", "bold": r"\textbf{{{}}}"}
_SCRIPTS = {0: "{}", 1: r"\textsuperscript{{{}}}", -1: r"\textsubscript{{{}}}"}
_ANCHORS = {0: "base west", 0.5: "base", 1: "base east"}
_LARGEST = 14_000.0  # A page may measure 14,400 points, and TeX's lengths end soon after.

_DOCUMENT = r"""\documentclass{article}
\usepackage{tikz}
\newsavebox{\drawing}
\begin{document}
\begin{lrbox}{\drawing}
%s\end{lrbox}
\ifdefined\pdfpagewidth\else\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi
\pdfpagewidth=\wd\drawing \pdfpageheight=\ht\drawing \hoffset=-1in \voffset=-1in
\shipout\box\drawing
\end{document}
"""


def to_tex(picture: Picture) -> str:
    """A document of one page, as large as the picture."""
    return _DOCUMENT % to_tikz(picture)


def to_tikz(picture: Picture) -> str:
    page, shapes = page_of(picture), strokes(picture)
    scale = min(1, _LARGEST / max(page.width, page.height))
    used = [colour for shape in shapes for colour in (shape.stroke, shape.fill) if colour]
    colours = dict.fromkeys([*used, *(label.colour for label in picture._labels)])
    writer = _Writer(page, scale)
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line join=round,",
        r"  every node/.style={inner sep=0pt, outer sep=0pt,",
        r"    font=\normalfont\fontsize{10}{12}\selectfont\frenchspacing}]",
        *(rf"\definecolor{{c{colour[1:]}}}{{HTML}}{{{colour[1:].upper()}}}" for colour in colours),
        rf"\useasboundingbox (0,0) rectangle {writer.point(complex(page.right, page.bottom))};",
        *map(writer.path, shapes),
        *map(writer.node, picture._labels),
        "\\end{tikzpicture}%\n",
    ]
    return "\n".join(lines)


class _Writer:
    def __init__(self, page: Bounds, scale: float) -> None:
        self.origin, self.scale = complex(page.left, page.top), scale

    def point(self, point: complex) -> str:
        point = (point - self.origin) * self.scale
        return f"({number(point.real)},{number(point.imag)})"

    def path(self, shape: Shape) -> str:
        style = (
            [f"draw=c{shape.stroke[1:]}", f"line width={number(shape.width * self.scale)}pt"]
            if shape.stroke
            else []
        )
        style += [f"fill=c{shape.fill[1:]}"] if shape.fill else []
        style += ["dash pattern=on 3pt off 2pt"] * shape.dashed
        steps = [self.point(shape.curve[0])]
        for segment in segments(shape.curve):
            first, second, end = map(self.point, segment[1:])
            steps.append(
                f"-- {end}"
                if is_straight(segment)
                else f".. controls {first} and {second} .. {end}"
            )
        return rf"\path[{', '.join(style)}] {' '.join(steps)}{' -- cycle' * shape.closed};"

    def node(self, label: Label) -> str:
        text = "".join(
            _SCRIPTS[run.script].format(_STYLES[run.style].format(escape(run.text)))
            for run in label.text
        )
        style = f"anchor={_ANCHORS[label.align]}, text=c{label.colour[1:]}, scale={label.size * self.scale / 10:.3g}"
        return rf"\node[{style}] at {self.point(label.at)} {{{text}}};"
