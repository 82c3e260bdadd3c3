"""Pictures through matplotlib: onto an axis, or as PNG or PDF. Pyplot is never imported."""

from __future__ import annotations

import functools
import io
import itertools
import math
import os
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from catgut.drawing.curves import is_straight, segments
from catgut.drawing.lettering import RISE, SCRIPT, TIMES
from catgut.drawing.picture import PAPER, Label, Picture, Shape, page_of, strokes
from catgut.errors import CatgutError, excerpt

_FONTS = {"roman": "STIXGeneral", "italic": "STIXGeneralItalic", "bold": "STIXGeneralBol"}
_DPI = 216
_MOST_PIXELS, _LONGEST_SIDE = 40e6, 30_000


def to_bytes(picture: Picture, suffix: str) -> bytes:
    """A PNG or PDF file, whatever the user's settings are."""
    page, file = page_of(picture), io.BytesIO()
    width, height = page.width / 72, page.height / 72
    dpi = min(_DPI, math.sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
    settings: Any = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key
    }
    with matplotlib.rc_context(settings | {"pdf.fonttype": 42, "text.hinting": "none"}):
        figure = Figure(figsize=(width, height), facecolor=PAPER)
        paint(picture, figure.add_axes((0, 0, 1, 1)))
        unstamped = (
            {"Software": None}
            if suffix == "png"
            else {"CreationDate": None, "Creator": None, "Producer": None}
        )
        figure.savefig(file, format=suffix, dpi=dpi, metadata=unstamped)
    return file.getvalue()


def paint(picture: Picture, ax: Any) -> None:
    """Fill an axis. Text and lines scale with it, so that nothing overlaps at any size."""
    artists = [
        *map(_Patch, strokes(picture)),
        *(text for label in picture._labels for text in _texts(label)),
    ]
    for artist in artists:
        ax.add_artist(artist)
    page = page_of(picture)
    ax.set(xlim=(page.left, page.right), ylim=(page.bottom, page.top), aspect="equal")
    ax.set_axis_off()


def _scale(artist: Any) -> float:
    """Points on the page for one point of the picture."""
    (left, _), (right, _) = artist.axes.transData.transform([(0, 0), (1, 0)])
    return float(abs(right - left) * 72 / artist.figure.dpi)


class _Patch(PathPatch):
    def __init__(self, shape: Shape) -> None:
        points, codes = [shape.curve[0]], [Path.MOVETO]
        for segment in segments(shape.curve):
            points += segment[3:] if is_straight(segment) else segment[1:]
            codes += [Path.LINETO] if is_straight(segment) else [Path.CURVE4] * 3
        points, codes = points + points[:1] * shape.closed, codes + [Path.CLOSEPOLY] * shape.closed
        super().__init__(
            Path([(point.real, point.imag) for point in points], codes),
            facecolor=shape.fill or "none",
            edgecolor=shape.stroke or "none",
            linestyle=(0, (3 / shape.width, 2 / shape.width)) if shape.dashed else "solid",
            joinstyle="round",
            snap=shape.kind == "mark"
            and not shape.stroke
            and all(map(is_straight, segments(shape.curve))),
        )
        self.thickness = shape.width if shape.stroke else 0

    def draw(self, renderer: Any) -> None:
        self.set_linewidth(self.thickness * _scale(self))
        super().draw(renderer)


class _Text(Text):
    def __init__(self, text: str, at: complex, size: float, font: str, colour: str) -> None:
        properties = font_manager.FontProperties(fname=font, size=size)
        super().__init__(
            at.real,
            at.imag,
            text,
            color=colour,
            fontproperties=properties,
            usetex=False,
            parse_math=False,
        )
        self.points = size

    def draw(self, renderer: Any) -> None:
        self.set_fontsize(max(self.points * _scale(self), 1))
        super().draw(renderer)


def _texts(label: Label) -> list[_Text]:
    """A piece for each change of style or font."""
    pieces, width = [], 0.0
    for run in label.text:
        size = label.size * TIMES * (SCRIPT if run.script else 1)
        fonts = [_font_for(sign, run.style) for sign in run.text]
        for font, group in itertools.groupby(zip(fonts, run.text), lambda pair: pair[0]):
            text = "".join(sign for _, sign in group)
            if font is None:
                raise CatgutError(
                    f"no installed font has {excerpt(text)}: install one that does, or draw it as .svg"
                )
            pieces.append((text, complex(width, -RISE[run.script] * label.size), size, font))
            width += size * sum(_advance(font, sign) for sign in text)
    start = label.at - width * label.align
    texts = [
        _Text(text, start + offset, size, font, label.colour) for text, offset, size, font in pieces
    ]
    if len(texts) == 1 and label.align == 0.5:  # Hinting changes the width a little.
        texts[0].set(x=label.at.real, horizontalalignment="center")
    return texts


@functools.cache
def _font_for(sign: str, style: str) -> str | None:
    """The first font that has a character: of those that come with matplotlib, and then of the system's."""
    names = [_FONTS[style], _FONTS["roman"], "DejaVuSerif", "DejaVuSans"]
    bundled = [
        os.path.join(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf") for name in names
    ]
    others = {
        font.fname for font in font_manager.fontManager.ttflist if "LastResort" not in font.fname
    }
    for path in [*bundled, *sorted(others, key=lambda path: (len(os.path.basename(path)), path))]:
        try:
            if (font := font_manager.get_font(path)).scalable and font.get_char_index(ord(sign)):
                return path
        except (OSError, RuntimeError):  # Matplotlib's list can name fonts that are gone.
            continue
    return None


@functools.cache
def _advance(path: str, sign: str) -> float:
    font = font_manager.get_font(path)
    font.set_size(100, 72)
    return float(font.load_char(ord(sign)).linearHoriAdvance / 65536 / 100)
