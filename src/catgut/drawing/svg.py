"""Pictures as SVG. Text stays text, and the page is white so that it reads on a dark background too."""

from __future__ import annotations

from html import escape

from catgut.drawing.curves import is_straight, number, segments
from catgut.drawing.lettering import RISE, SCRIPT, TIMES
from catgut.drawing.picture import PAPER, Label, Picture, Shape, page_of, strokes

_FONTS = "'Times New Roman', Times, 'Liberation Serif', 'Nimbus Roman', STIXGeneral, serif"
_STYLES = {"roman": "", "italic": ' font-style="italic"', "bold": ' font-weight="bold"'}
_ANCHORS = {0: "", 0.5: ' text-anchor="middle"', 1: ' text-anchor="end"'}


def to_svg(picture: Picture) -> str:
    page = page_of(picture)
    left, top, width, height = map(number, (page.left, page.top, page.width, page.height))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="{left} {top} {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">',
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="4" fill="{PAPER}"/>',
        *map(_path, strokes(picture)),
        *map(_text, picture._labels),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _point(point: complex) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def _path(shape: Shape) -> str:
    steps = [
        f"L{_point(part[3])}" if is_straight(part) else "C" + " ".join(map(_point, part[1:]))
        for part in segments(shape.curve)
    ]
    style = f' stroke="{shape.stroke}" stroke-width="{shape.width:g}"' if shape.stroke else ""
    style += ' stroke-dasharray="3 2"' * shape.dashed
    outline = f"M{_point(shape.curve[0])}{''.join(steps)}{'Z' * shape.closed}"
    return f'<path d="{outline}" fill="{shape.fill or "none"}"{style}/>'


def _text(label: Label) -> str:
    size, height, spans = label.size * TIMES, 0.0, []
    for run in label.text:
        style, rise = _STYLES[run.style], RISE[run.script] * label.size
        style += f' font-size="{number(size * SCRIPT)}"' * bool(run.script)
        style += f' dy="{number(height - rise)}"' * (rise != height)
        spans.append(
            f"<tspan{style}>{escape(run.text, False)}</tspan>" if style else escape(run.text, False)
        )
        height = rise
    place = f'x="{number(label.at.real)}" y="{number(label.at.imag)}"{_ANCHORS[label.align]}'
    look = f'font-size="{number(size)}" fill="{label.colour}"'
    return f'<text {place} {look} xml:space="preserve">{"".join(spans)}</text>'
