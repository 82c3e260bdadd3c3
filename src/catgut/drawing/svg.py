"""Figures as SVG. Text stays text, and the page is white so that it reads on a dark screen too."""

from __future__ import annotations

from html import escape

from catgut.drawing.canvas import PAPER, Canvas, Label, Shape, page_of, strokes
from catgut.drawing.curves import coordinate, is_straight, segments
from catgut.drawing.lettering import RISE, SCRIPT_SCALE, TIMES_SCALE

_FONTS = "'Times New Roman', Times, 'Liberation Serif', 'Nimbus Roman', STIXGeneral, serif"
_STYLES = {"roman": "", "italic": ' font-style="italic"', "bold": ' font-weight="bold"'}
_ANCHORS = {"left": "", "centre": ' text-anchor="middle"', "right": ' text-anchor="end"'}


def to_svg(canvas: Canvas) -> str:
    """An SVG document, as large as the figure with its margin."""
    page = page_of(canvas)
    left, top = coordinate(page.left), coordinate(page.top)
    width, height = coordinate(page.width), coordinate(page.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="{left} {top} {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">',
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="4" fill="{PAPER}"/>',
        *(_path(shape) for shape in strokes(canvas)),
        *(_text(label) for label in canvas.labels),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _point(point: complex) -> str:
    return f"{coordinate(point.real)} {coordinate(point.imag)}"


def _path(shape: Shape) -> str:
    steps = [f"M{_point(shape.curve[0])}"]
    for segment in segments(shape.curve):
        if is_straight(segment):
            steps.append(f"L{_point(segment[-1])}")
        else:
            steps.append("C" + " ".join(_point(point) for point in segment[1:]))
    if shape.closed:
        steps.append("Z")

    attributes = f'd="{"".join(steps)}" fill="{shape.fill or "none"}"'
    if shape.stroke:
        attributes += f' stroke="{shape.stroke}" stroke-width="{shape.width:g}"'
    if shape.dashed:
        attributes += ' stroke-dasharray="3 2"'
    return f"<path {attributes}/>"


def _text(label: Label) -> str:
    size = label.size * TIMES_SCALE
    spans = []
    previous_rise = 0.0  # SVG gives each span's height as a step from the one before.
    for run in label.text:
        attributes = _STYLES[run.style]
        if run.script != "normal":
            attributes += f' font-size="{coordinate(size * SCRIPT_SCALE)}"'
        rise = RISE[run.script] * label.size
        if rise != previous_rise:
            attributes += f' dy="{coordinate(previous_rise - rise)}"'
        previous_rise = rise
        text = escape(run.text, quote=False)
        spans.append(f"<tspan{attributes}>{text}</tspan>" if attributes else text)

    x, y = coordinate(label.at.real), coordinate(label.at.imag)
    place = f'x="{x}" y="{y}"{_ANCHORS[label.align]}'
    look = f'font-size="{coordinate(size)}" fill="{label.colour}"'
    return f'<text {place} {look} xml:space="preserve">{"".join(spans)}</text>'
