"""Figures through matplotlib: onto an axis, or as PNG or PDF. Pyplot is never imported."""

from __future__ import annotations

import functools
import io
import itertools
import math
import os
from collections.abc import Iterator

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from catgut.drawing.canvas import PAPER, SHARE_ON_THE_LEFT, Canvas, Label, Shape, page_of, strokes
from catgut.drawing.curves import is_straight, segments
from catgut.drawing.fonts import SCALES, Family, faces, font_path, typeset
from catgut.drawing.lettering import RISE, SCRIPT_SCALE, FontStyle, Run
from catgut.errors import CatgutError, excerpt

_POINTS_PER_INCH = 72
_DPI = 216
_MOST_PIXELS = 40e6
_MOST_PIXELS_ON_A_SIDE = 30_000
_NO_STAMPS = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
"""The metadata to leave out, so that the same figure always gives the same bytes."""


def to_bytes(canvas: Canvas, suffix: str) -> bytes:
    """A ``png`` or ``pdf`` file, whatever the user's matplotlib settings are."""
    page = page_of(canvas)
    width, height = page.width / _POINTS_PER_INCH, page.height / _POINTS_PER_INCH
    dpi = min(
        _DPI,
        math.sqrt(_MOST_PIXELS / width / height),
        _MOST_PIXELS_ON_A_SIDE / max(width, height),
    )
    defaults = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key
    }
    file = io.BytesIO()
    with matplotlib.rc_context(defaults):
        matplotlib.rcParams["pdf.fonttype"] = 42  # TrueType, whose text can be searched.
        matplotlib.rcParams["text.hinting"] = "none"
        figure = Figure(figsize=(width, height), facecolor=PAPER)
        paint(canvas, figure.add_axes((0, 0, 1, 1)))
        figure.savefig(file, format=suffix, dpi=dpi, metadata=_NO_STAMPS[suffix])
    return file.getvalue()


def paint(canvas: Canvas, ax: Axes) -> None:
    """Fill an axis. Text and lines scale with it, so that nothing overlaps at any size."""
    patches = [_ScalingPatch(shape) for shape in strokes(canvas)]
    texts = [text for label in canvas.labels for text in _texts(label)]
    for artist in [*patches, *texts]:
        ax.add_artist(artist)
    page = page_of(canvas)
    ax.set(xlim=(page.left, page.right), ylim=(page.bottom, page.top), aspect="equal")
    ax.set_axis_off()


def _magnification(artist: PathPatch | Text) -> float:
    """How many points on the page one point of the figure takes."""
    assert artist.axes is not None and artist.figure is not None, "it is drawn on an axis"
    (left, _), (right, _) = artist.axes.transData.transform([(0, 0), (1, 0)])
    return float(abs(right - left) * _POINTS_PER_INCH / artist.figure.dpi)


def _path(shape: Shape) -> Path:
    points, codes = [shape.curve[0]], [Path.MOVETO]
    for segment in segments(shape.curve):
        if is_straight(segment):
            points.append(segment[-1])
            codes.append(Path.LINETO)
        else:
            points += segment[1:]
            codes += [Path.CURVE4] * 3
    if shape.closed:
        points.append(points[0])
        codes.append(Path.CLOSEPOLY)
    return Path([(point.real, point.imag) for point in points], codes)


class _ScalingPatch(PathPatch):
    """A shape whose outline gets thicker as its axis gets larger."""

    def __init__(self, shape: Shape) -> None:
        has_straight_sides = all(is_straight(segment) for segment in segments(shape.curve))
        super().__init__(
            _path(shape),
            facecolor=shape.fill or "none",
            edgecolor=shape.stroke or "none",
            linestyle=(0, (3 / shape.width, 2 / shape.width)) if shape.dashed else "solid",
            joinstyle="round",
            # Bars look sharper when their sides lie between pixels.
            snap=shape.kind == "mark" and not shape.stroke and has_straight_sides,
        )
        self.thickness = shape.width if shape.stroke else 0

    def draw(self, renderer: RendererBase) -> None:
        self.set_linewidth(self.thickness * _magnification(self))
        super().draw(renderer)


class _ScalingText(Text):
    """Text that gets larger as its axis does, and that is never read as mathematics."""

    def __init__(self, text: str, at: complex, *, size: float, font: str, colour: str) -> None:
        super().__init__(
            at.real,
            at.imag,
            text,
            color=colour,
            fontproperties=font_manager.FontProperties(fname=font, size=size),
            usetex=False,
            parse_math=False,
        )
        self.points = size

    def draw(self, renderer: RendererBase) -> None:
        self.set_fontsize(max(self.points * _magnification(self), 1))
        super().draw(renderer)


def _texts(label: Label) -> list[_ScalingText | PathPatch]:
    """A label in pieces, since each of matplotlib's texts has one font and one size."""
    texts, offsets = [], []
    formulas: list[tuple[str, float]] = []
    formula_size = label.size * SCALES["serif"]
    width = 0.0
    for run in label.text:
        if run.style == "math":
            formulas.append((run.text, width))
            width += formula_size * typeset(run.text).width
            continue
        size = label.size * SCALES[label.family]
        if run.script != "normal":
            size *= SCRIPT_SCALE
        for font, text in _by_font(run, label.family):
            texts.append(_ScalingText(text, label.at, size=size, font=font, colour=label.colour))
            offsets.append(complex(width, -RISE[run.script] * label.size))
            width += size * sum(_advance(font, character) for character in text)

    start = label.at - width * SHARE_ON_THE_LEFT[label.align]
    for piece, offset in zip(texts, offsets):
        piece.set_position(((start + offset).real, (start + offset).imag))
    if len(texts) == 1 and not formulas and label.align == "centre":
        texts[0].set(x=label.at.real, horizontalalignment="center")  # Hinting changes the width.
    outlines = []
    for source, x in formulas:
        frame = Affine2D().scale(formula_size, -formula_size).translate(start.real + x, start.imag)
        path = typeset(source).path.transformed(frame)
        outlines.append(PathPatch(path, facecolor=label.colour, linewidth=0, zorder=Text.zorder))
    return [*texts, *outlines]


def _by_font(run: Run, family: Family) -> Iterator[tuple[str, str]]:
    """The path of a font and a stretch of the run, for each stretch that one font can set."""
    stretches = itertools.groupby(
        run.text, lambda character: _font_for(character, family, run.style)
    )
    for font, characters in stretches:
        text = "".join(characters)
        if font is None:
            raise CatgutError(
                f"no installed font has {excerpt(text)}: install one that does, or draw it as .svg"
            )
        yield font, text


@functools.cache
def _font_for(character: str, family: Family, style: FontStyle) -> str | None:
    """The first font that has a character: of matplotlib's own, and then of the system's."""
    bundled = [font_path(face) for face in faces(family, style)]
    installed = sorted(
        {font.fname for font in font_manager.fontManager.ttflist if "LastResort" not in font.fname},
        # The regular face of a family has the shortest name.
        key=lambda path: (len(os.path.basename(path)), path),
    )
    for path in [*bundled, *installed]:
        try:
            font = font_manager.get_font(path)
            if font.scalable and font.get_char_index(ord(character)) != 0:
                return path
        except (OSError, RuntimeError):  # Matplotlib's list can name fonts that are gone.
            continue
    return None


@functools.cache
def _advance(path: str, character: str) -> float:
    """The width of a character, as a share of the size."""
    size = 100
    font = font_manager.get_font(path)
    font.set_size(size, _POINTS_PER_INCH)
    # FreeType counts this length in 65,536ths of a pixel.
    return float(font.load_char(ord(character)).linearHoriAdvance / 65536 / size)
