"""Figures as SVG. The page is white, so that it reads on a dark screen too.

Letters are outlines, so that a figure does not depend on the viewer's fonts. Over them lies the
same text, unseen, which can be searched and copied.
"""

from __future__ import annotations

from html import escape
from unicodedata import bidirectional

from catgut.drawing.canvas import PAPER, SHARE_ON_THE_LEFT, Canvas, Label, Shape, page_of, strokes
from catgut.drawing.curves import coordinate, is_straight, segments
from catgut.drawing.fonts import SCALES, Glyph, faces, find_glyph, outline, typeset
from catgut.drawing.lettering import RISE, SCRIPT_SCALE

_FONTS = "'Times New Roman', Times, 'Liberation Serif', 'Nimbus Roman', STIXGeneral, serif"
_STYLES = {"roman": "", "italic": ' font-style="italic"', "bold": ' font-weight="bold"', "math": ""}
_ANCHORS = {"left": "", "centre": ' text-anchor="middle"', "right": ' text-anchor="end"'}


def to_svg(canvas: Canvas) -> str:
    """An SVG document, as large as the figure with its margin."""
    page = page_of(canvas)
    left, top = coordinate(page.left), coordinate(page.top)
    width, height = coordinate(page.width), coordinate(page.height)
    letters = _Letters()
    labels = [letters.label(label) for label in canvas.labels]
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="{left} {top} {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">',
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="4" fill="{PAPER}"/>',
        *(_path(shape) for shape in strokes(canvas)),
        *letters.definitions(),
        *labels,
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


class _Letters:
    """Writes labels as uses of outlines, and defines each outline once."""

    def __init__(self) -> None:
        self._used: dict[Glyph, None] = {}

    def definitions(self) -> list[str]:
        paths = []
        for glyph in self._used:
            data, units = outline(glyph)
            to_size_one = f"scale({1 / units:g} {-1 / units:g})"
            paths.append(f'<path id="{_id(glyph)}" transform="{to_size_one}" d="{data}"/>')
        return ["<defs>", *paths, "</defs>"] if paths else []

    def label(self, label: Label) -> str:
        """One with a character that the bundled fonts lack is left to the viewer's."""
        parts, x = [], 0.0
        for run in label.text:
            if run.style == "math":
                share = SCALES["serif"] / SCALES[label.family]
                parts.append(_formula(run.text, x, share))
                x += share * typeset(run.text).width
                continue
            share = 1 if run.script == "normal" else SCRIPT_SCALE
            y = -RISE[run.script] / SCALES[label.family]
            for character in run.text:
                glyph = find_glyph(character, faces(label.family, run.style))
                if glyph is None or bidirectional(character) in ("R", "AL"):
                    return _text(label, f'fill="{label.colour}"')
                if not character.isspace():
                    self._used[glyph] = None
                    place = f'x="{x / share:.3f}" y="{y / share + 0:.3g}"'
                    smaller = "" if share == 1 else f' transform="scale({share})"'
                    parts.append(f'<use href="#{_id(glyph)}" {place}{smaller}/>')
                x += share * glyph.advance
        size = label.size * SCALES[label.family]
        start = label.at - size * x * SHARE_ON_THE_LEFT[label.align]
        frame = f'transform="translate({_point(start)}) scale({coordinate(size)})"'
        unseen = _text(label, 'fill-opacity="0"')
        return f'<g {frame} fill="{label.colour}">{"".join(parts)}</g>\n{unseen}'


def _id(glyph: Glyph) -> str:
    """The same in every figure, since the figures of a notebook share their ids."""
    return f"{glyph.face}-{glyph.name}"


def _formula(source: str, x: float, share: float) -> str:
    commands = {1: "M", 2: "L", 3: "Q", 4: "C"}  # matplotlib's codes. Any other closes a curve.
    steps = []
    for numbers, code in typeset(source).path.iter_segments(simplify=False):
        points = " ".join(f"{number:.3f}" for number in numbers)
        steps.append(commands[code] + points if code in commands else "Z")
    frame = f"translate({x:.3f}) scale({share:.3g} {-share:.3g})"
    return f'<path transform="{frame}" d="{"".join(steps)}"/>'


def _text(label: Label, paint: str) -> str:
    size = label.size * SCALES["serif"]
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
    look = f'font-size="{coordinate(size)}" {paint}'
    return f'<text {place} {look} xml:space="preserve">{"".join(spans)}</text>'
