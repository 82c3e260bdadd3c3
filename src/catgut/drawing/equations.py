"""Diagrams side by side, with signs and numbers between them."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence

from catgut.drawing.canvas import Canvas, beside, bounds_of, moved, written
from catgut.drawing.lettering import Math, as_text

NEW_LINE = "\n"
_RELATIONS = ("=", "≠", "≤", "≥", "<", ">", "↦", "→", "≅", "≈", "∝")
_OPERATIONS = ("+", "−", "·", "⊗")
_TYPED = {"<=": "≤", ">=": "≥", "!=": "≠", "|->": "↦", "->": "→", "-": "−"}
_SIGN_SIZE = 13
_GAP, _GAP_BETWEEN_LINES = 10, 16


def is_equation(thing: object) -> bool:
    """Whether a thing is a list with a sign such as ``"="`` in it, or some `Math`."""
    if not isinstance(thing, list | tuple):
        return False
    signs = (*_RELATIONS, *_OPERATIONS, *_TYPED)
    return any(isinstance(one, Math) or (isinstance(one, str) and one in signs) for one in thing)


def equation_of(
    items: Sequence[object], lay_out: Callable[[object], Canvas], room: float = float("inf")
) -> Canvas:
    """The items in lines, each centred on its line's axis.

    Args:
        items: Things to draw, text, `Math` and numbers. ``"\\n"`` starts a new line.
        lay_out: Draws a thing.
        room: A line that would be wider than this is broken before a sign.
    """
    lines: list[list[Canvas]] = [[]]
    last_sign = 0
    for item in items:
        if isinstance(item, str) and item == NEW_LINE:
            lines.append([])
            last_sign = 0
            continue
        if isinstance(item, str) and _TYPED.get(item, item) in (*_RELATIONS, "+", "−"):
            last_sign = len(lines[-1])
        lines[-1].append(_term(item, lay_out))
        if last_sign and bounds_of(beside(lines[-1], gap=_GAP)).width > room:
            lines[-1:] = [lines[-1][:last_sign], lines[-1][last_sign:]]
            last_sign = 0

    canvas, y = Canvas(), 0.0
    for terms in filter(None, lines):
        line = beside(terms, gap=_GAP)
        bounds = bounds_of(line)
        canvas.place(line, complex(0, y - bounds.top))
        y += bounds.height + _GAP_BETWEEN_LINES
    return canvas


def _term(item: object, lay_out: Callable[[object], Canvas]) -> Canvas:
    """An item with its middle at height 0."""
    if isinstance(item, str):
        return written(_TYPED.get(item, item), _SIGN_SIZE)
    if isinstance(item, Math):
        return written(as_text(item), _SIGN_SIZE)
    if isinstance(item, numbers.Number):
        number = f"{item:g}" if isinstance(item, float | complex) else str(item)
        return written(number.replace("-", "−").replace("j", "i"), _SIGN_SIZE)
    figure = lay_out(item)
    return moved(figure, -bounds_of(figure).centre)
