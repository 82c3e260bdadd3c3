"""`draw`: from anything that catgut makes to a file, an axis or a notebook."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Sequence
from typing import Any

from discopy import monoidal

from catgut._arrays import is_tensor
from catgut._files import PathLike, write_whole
from catgut._limits import bounded_depth, check_text
from catgut.compr.base import Rule
from catgut.drawing.lettering import plain, text_width
from catgut.drawing.picture import Canvas, Picture, bounds_of, stacked, written
from catgut.drawing.plots import heat_map, spectrum_plot
from catgut.drawing.proofs import proof_tree
from catgut.drawing.rules import equation, rule_title, sheet
from catgut.drawing.tikz import to_tex
from catgut.drawing.views import diagram_view, reading_view
from catgut.errors import CatgutError, LimitError, choose, excerpt
from catgut.grammar.proofs import Proof
from catgut.text.entailment import Entailment
from catgut.text.readings import Reading, Readings

VIEWS = ("reading", "resolved", "frobenius", "wiring", "layers")
SUFFIXES = ("svg", "png", "pdf", "tex", "tikz")
MAX_PARTS = 500
"""Readings or rules in one figure."""
_SHOWN = 8


def draw(
    thing: Any,
    path: PathLike | None = None,
    *,
    ax: Any = None,
    view: str | None = None,
    rule: Any = None,
    title: str | None = None,
) -> Picture | None:
    """Draw a reading, diagram, rule, proof, matrix or entailment, or a list of them.

    The suffix of ``path`` is the format: svg, png, pdf, tex (a document) or tikz (a fragment). ``ax`` is a matplotlib
    axis. With neither, the result is a picture that shows itself in a notebook, and has ``.svg`` and ``.tikz``.

    Readings and diagrams have the views ``reading``, ``resolved``, ``frobenius``, ``layers`` (box by box) and
    ``wiring``, which opens each word to show how ``rule`` lifts it. ``title`` replaces the title; ``""`` removes it.

    >>> from catgut import parse
    >>> ">herself</text>" in draw(parse("Alice loves herself")[0]).svg
    True
    """
    suffix = None if path is None else format_of(path)
    if ax is not None and not hasattr(ax, "transData"):
        raise CatgutError(f"ax must be one matplotlib axis, not {type(ax).__name__}")
    view = choose(
        "view", ("reading" if rule is None else "wiring") if view is None else view, VIEWS
    )
    if rule is not None and view != "wiring":
        raise CatgutError(f"a rule shows only in the view 'wiring', not in {view!r}")
    with bounded_depth("the figure"):
        picture, kind, own = _figure(thing, view, rule)
    picture = (
        _titled(picture, kind, own)
        if title is None
        else _titled(picture, "", check_text(title, "the title"))
    )
    if path is not None and suffix is not None:
        data = _encoded(picture, suffix)
        with write_whole(path) as file:
            file.write(data)
    if ax is not None:
        from catgut.drawing.axes import paint

        paint(picture, ax)
    return picture if path is None and ax is None else None


def shown(thing: Any) -> str:
    """The SVG that a notebook shows."""
    with bounded_depth("the figure"):
        return _titled(*_figure(thing, "reading", None)).svg


def shown_readings(readings: Readings) -> str:
    """The first few, so that a notebook stays quick."""
    left = len(readings) - _SHOWN
    more = (
        f"… and {'over ' * readings.truncated}{left} more"
        if left > 0
        else "… and more" * readings.truncated
    )
    return shown([*readings[:_SHOWN], *[written(more)] * bool(more)])


def format_of(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike):
        raise CatgutError(
            f"the path must be a file's name, not {type(path).__name__}; pass an axis as ax="
        )
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix not in SUFFIXES:
        endings = ", ".join(f".{known}" for known in SUFFIXES)
        raise CatgutError(
            f"cannot tell the format of {excerpt(os.fspath(path))}: end the name in one of {endings}"
        )
    return suffix


def _encoded(picture: Picture, suffix: str) -> bytes:
    if suffix in ("png", "pdf"):
        from catgut.drawing.axes import to_bytes

        return to_bytes(picture, suffix)
    return (
        picture.svg if suffix == "svg" else picture.tikz if suffix == "tikz" else to_tex(picture)
    ).encode()


def _figure(thing: Any, view: str, rule: Any) -> tuple[Picture, str, str]:
    """The picture, and its own title: a word in bold, and the rest."""
    if isinstance(thing, Reading):
        has_anaphor = thing.grammar == "lcc" and any("|" in type_ for _, type_ in thing.words)
        kind, text = (thing.label or "", thing.paraphrase) if has_anaphor else ("", "")
        return reading_view(thing, view, rule), *(("", "") if view == "frobenius" else (kind, text))
    if isinstance(thing, monoidal.Diagram):
        return diagram_view(thing, view, rule), "", ""
    if isinstance(thing, str | bytes):
        raise CatgutError(
            f"draw takes a reading or a rule, not text: call parse or rule on {excerpt(str(thing))} first"
        )
    if isinstance(thing, Sequence) and not _is_matrix(thing):
        return _many(thing, view, rule), "", ""
    if view != "reading":
        raise CatgutError(
            f"the view {view!r} is for readings and diagrams, not for {type(thing).__name__}"
        )
    if isinstance(thing, Picture):
        return thing, "", ""
    if isinstance(thing, Rule):
        return equation(thing), "", rule_title(thing)
    if isinstance(thing, Proof):
        return proof_tree(thing), "", ""
    if isinstance(thing, Entailment):
        return spectrum_plot(thing), "", ""
    if _is_matrix(thing):
        return heat_map(thing), "", ""
    raise CatgutError(
        f"cannot draw {type(thing).__name__}: give a reading, a DisCoPy diagram, a rule, a proof, a matrix, "
        "an entailment, or a list of them"
    )


def _is_matrix(thing: Any) -> bool:
    """An array, or rows of numbers."""
    if not isinstance(thing, list | tuple):
        return is_tensor(thing) or hasattr(thing, "__array__")
    row = thing[0] if thing else None
    first = row[0] if isinstance(row, list | tuple) and row else row
    return isinstance(first, int | float | complex) or getattr(first, "ndim", 2) < 2


def _many(things: Sequence[Any], view: str, rule: Any) -> Canvas:
    if not things:
        raise CatgutError("there is nothing to draw: the list is empty")
    if len(things) > MAX_PARTS:
        raise LimitError(
            f"one figure holds at most {MAX_PARTS} things, not {len(things):,}: draw a slice of the list"
        )
    if view == "reading" and all(isinstance(thing, Rule) for thing in things):
        return sheet(things)
    is_numbered = len(things) > 1 and all(isinstance(other, Reading) for other in things)
    parts = []
    for number, thing in enumerate(things, 1):
        picture, kind, text = _figure(thing, view, rule)
        parts.append(_titled(picture, f"{number}. {kind}".strip() if is_numbered else kind, text))
    return stacked(parts, 20)


def _titled(picture: Picture, kind: str, text: str) -> Picture:
    if not kind and not text:
        return picture
    lead = (
        plain(kind + ":" * (bool(text) and kind[-1:].isalpha()), "bold") + plain(" ")
        if kind
        else ()
    )
    room = max(bounds_of(picture).width, 260) - text_width(lead, 10)
    lines = textwrap.wrap(
        text, max(int(len(text) * room / (text_width(plain(text), 10) or 1)), 20)
    ) or [""]
    heading = stacked(
        [written(lead * (not index) + plain(line)) for index, line in enumerate(lines)], 2
    )
    return stacked([heading, picture], 8)
