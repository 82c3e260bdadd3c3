"""Text in a figure, and the room that it needs. The widths are a fixed table, so that layout needs no fonts."""

from __future__ import annotations

import math
import re
import unicodedata
from typing import NamedTuple

from catgut.errors import printable

TIMES = 1.08
"""SVG, PNG and PDF use a Times face, this much larger than the Computer Modern of TikZ, which it then matches."""
SCRIPT = 0.72
RISE = {0: 0.0, 1: 0.36, -1: -0.17}

# Hundredths of the size for each ASCII character from the space on: the wider of the two faces.
_WIDTHS = {
    "roman": """34 36 53 84 54 84 85 28 39 39 54 78 28 36 28 50 54 54 54 54 54 54 54 54 54 54 31 31 78 78 78 48 100 78
        73 73 78 69 66 79 78 37 52 78 66 97 78 78 69 78 74 61 73 78 78 103 78 78 67 36 50 36 53 54 53 50 56 48 56 48
        36 54 56 31 31 54 31 85 56 54 56 54 40 43 39 56 54 78 54 54 48 52 29 52 59""",
    "italic": """36 36 53 82 54 82 85 31 41 41 54 77 31 36 31 52 54 54 54 54 54 54 54 54 54 54 36 36 78 77 78 54 100 75
        71 73 78 68 66 78 78 39 53 77 63 90 75 78 68 78 73 57 72 78 75 100 75 75 62 43 50 43 53 54 53 55 54 48 54 48
        31 54 54 31 31 48 31 82 57 54 55 54 43 43 34 54 48 73 48 49 43 50 30 50 59""",
}
_TABLES = {
    style: {chr(code): int(width) / 100 for code, width in enumerate(widths.split(), 32)}
    | {"λ": 0.6, "†": 0.54, "·": 0.3, "−": 0.78, "⊙": 0.92, "’": 0.36, "‖": 0.6, "Σ": 0.73}
    for style, widths in _WIDTHS.items()
}
_BROAD_LETTERS = "æœжмфшщъыюљњωψ"
_TOKENS = re.compile(
    r"\^(?P<up>\w)|_\{(?P<down>\w+)\}|(?P<power>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(?P<name>[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹]+)|."
)
_POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


class Run(NamedTuple):
    """Characters in one style: roman, italic or bold. ``script`` is 1 for a superscript and -1 for a subscript."""

    text: str
    style: str = "roman"
    script: int = 0


Text = tuple[Run, ...]


def plain(text: str, style: str = "roman") -> Text:
    """Text as it was typed. Nothing in it is markup, and control characters are spelled out."""
    return (Run(printable(unicodedata.normalize("NFC", text)), style),)


def italic(text: str) -> Text:
    return plain(text, "italic")


def wire_type(name: str, z: int = 0) -> Text:
    """An atom, with its adjoints as a superscript."""
    return italic(name) + (Run("r" * z + "l" * -z, "italic", 1),) * bool(z)


def slash_type(text: str) -> Text:
    """A formula of LCC, with its atoms in italics."""
    parts = re.split(r"([()\\/|*]+)", text)
    return tuple(
        run
        for index, part in enumerate(parts)
        if part
        for run in (plain(part.replace("*", "•")) if index % 2 else italic(part))
    )


def maths(text: str) -> Text:
    """One of catgut's own formulas. Lone letters are variables, and ``I`` and ``J`` are the constant matrices.

    >>> [run.text for run in maths("tr(v^T) I") if run.script or run.style != "roman"]
    ['v', 'T', 'I']
    """
    runs: list[Run] = []
    for token in _TOKENS.finditer(text):
        if token["up"] or token["power"]:
            run = Run((token["up"] or token["power"]).translate(_POWERS), "roman", 1)
        elif token["down"]:
            run = Run(token["down"], "italic", -1)
        else:
            is_variable = len(token["name"] or "") == 1 and token[0] != "Σ"
            run = Run(
                token[0], "bold" if token[0] in ("I", "J") else "italic" if is_variable else "roman"
            )
        if runs and runs[-1][1:] == run[1:]:
            run = run._replace(text=runs.pop().text + run.text)
        runs.append(run)
    return tuple(runs)


def text_width(text: Text, size: float) -> float:
    """Room enough for the text in every format."""
    factors = [(0.8 if run.script else 1) * (1.16 if run.style == "bold" else 1) for run in text]
    widths = (
        factor * _width(sign, run.style) for run, factor in zip(text, factors) for sign in run.text
    )
    return size * math.fsum(widths)  # The last digit of sum() differs between versions of Python.


def _width(sign: str, style: str) -> float:
    table, base = _TABLES.get(style, _TABLES["roman"]), unicodedata.normalize("NFD", sign)[0]
    if base in table:
        return table[base]
    if unicodedata.combining(sign):
        return 0.0
    if base.lower() in _BROAD_LETTERS:
        return 0.92 if base.islower() else 1.25
    return 0.63 if base.islower() else 0.86 if base.isupper() else 1.1
