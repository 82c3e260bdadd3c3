"""Text in a figure, and the room that it needs.

The widths of characters are a fixed table, so that layout needs no fonts.
"""

from __future__ import annotations

import math
import re
import unicodedata
from typing import Literal, NamedTuple

from catgut.errors import printable

FontStyle = Literal["roman", "italic", "bold"]
Script = Literal["normal", "superscript", "subscript"]

TIMES_SCALE = 1.08
"""SVG, PNG and PDF use a Times face. This much larger, it matches the Computer Modern of TikZ."""
SCRIPT_SCALE = 0.72
"""The size of a superscript or a subscript, as a share of the size of the text."""
RISE: dict[Script, float] = {"normal": 0.0, "superscript": 0.36, "subscript": -0.17}
"""The height above the baseline, as a share of the size of the text."""

# Hundredths of the size for each ASCII character from the space on: the wider of the two faces.
_ROMAN_HUNDREDTHS = """
    34 36 53 84 54 84 85 28 39 39 54 78 28 36 28 50 54 54 54 54 54 54 54 54
    54 54 31 31 78 78 78 48 100 78 73 73 78 69 66 79 78 37 52 78 66 97 78 78
    69 78 74 61 73 78 78 103 78 78 67 36 50 36 53 54 53 50 56 48 56 48 36 54
    56 31 31 54 31 85 56 54 56 54 40 43 39 56 54 78 54 54 48 52 29 52 59
"""
_ITALIC_HUNDREDTHS = """
    36 36 53 82 54 82 85 31 41 41 54 77 31 36 31 52 54 54 54 54 54 54 54 54
    54 54 36 36 78 77 78 54 100 75 71 73 78 68 66 78 78 39 53 77 63 90 75 78
    68 78 73 57 72 78 75 100 75 75 62 43 50 43 53 54 53 55 54 48 54 48 31 54
    54 31 31 48 31 82 57 54 55 54 43 43 34 54 48 73 48 49 43 50 30 50 59
"""
_SIGN_WIDTHS = {"λ": 0.6, "†": 0.54, "·": 0.3, "−": 0.78, "⊙": 0.92, "’": 0.36, "‖": 0.6, "Σ": 0.73}
_BROAD_LETTERS = "æœжмфшщъыюљњωψ"
_SCRIPT_ROOM = 0.8
_BOLD_ROOM = 1.16

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TO_PLAIN_DIGITS = str.maketrans(_RAISED_DIGITS, "0123456789")
_MATHS_TOKEN = re.compile(
    rf"""
      \^ (?P<superscript> \w )
    | _ \{{ (?P<subscript> \w+ ) \}}
    | (?P<power> [{_RAISED_DIGITS}]+ )
    | (?P<name> [^\W\d_{_RAISED_DIGITS}]+ )
    | .
    """,
    re.VERBOSE,
)
_CONNECTIVES = re.compile(r"([()\\/|*]+)")


def _width_table(hundredths: str) -> dict[str, float]:
    widths = enumerate(hundredths.split(), start=ord(" "))
    return {chr(code): int(width) / 100 for code, width in widths} | _SIGN_WIDTHS


_ROMAN_WIDTHS = _width_table(_ROMAN_HUNDREDTHS)
_ITALIC_WIDTHS = _width_table(_ITALIC_HUNDREDTHS)


class Run(NamedTuple):
    """Characters in one style and at one height."""

    text: str
    style: FontStyle = "roman"
    script: Script = "normal"


Text = tuple[Run, ...]
"""A line of text. Two are joined by ``+``."""


def plain(text: str, style: FontStyle = "roman") -> Text:
    """Text as it was typed. Nothing in it is markup, and control characters are spelled out."""
    return (Run(printable(unicodedata.normalize("NFC", text)), style),)


def italic(text: str) -> Text:
    """Text as it was typed, in italics."""
    return plain(text, "italic")


def superscript(text: str, style: FontStyle = "roman") -> Text:
    """A superscript, or nothing if the text is empty."""
    return (Run(text, style, "superscript"),) if text else ()


def subscript(text: str, style: FontStyle = "roman") -> Text:
    """A subscript, or nothing if the text is empty."""
    return (Run(text, style, "subscript"),) if text else ()


def adjoint_marks(adjoints: int) -> str:
    """An ``r`` for each right adjoint. A negative number counts left adjoints.

    >>> adjoint_marks(1), adjoint_marks(0), adjoint_marks(-2)
    ('r', '', 'll')
    """
    return "r" * adjoints if adjoints > 0 else "l" * -adjoints


def wire_type(name: str, adjoints: int = 0) -> Text:
    """An atom, with its adjoints as a superscript."""
    return italic(name) + superscript(adjoint_marks(adjoints), "italic")


def slash_type(formula: str) -> Text:
    """A formula of LCC, with its atoms in italics."""
    text: Text = ()
    for part in _CONNECTIVES.split(formula):
        if _CONNECTIVES.fullmatch(part):
            text += plain(part.replace("*", "•"))
        elif part:
            text += italic(part)
    return text


def maths(formula: str) -> Text:
    """One of catgut's own formulas.

    Lone letters are variables, except that ``I`` and ``J`` are the constant matrices.

    >>> [run.text for run in maths("tr(v^T) I") if run != Run(run.text)]
    ['v', 'T', 'I']
    """
    runs: list[Run] = []
    for token in _MATHS_TOKEN.finditer(formula):
        run = _maths_run(token)
        if runs and (runs[-1].style, runs[-1].script) == (run.style, run.script):
            runs[-1] = Run(runs[-1].text + run.text, run.style, run.script)
        else:
            runs.append(run)
    return tuple(runs)


def _maths_run(token: re.Match[str]) -> Run:
    raised = token["superscript"] or token["power"]
    if raised:
        return Run(raised.translate(_TO_PLAIN_DIGITS), script="superscript")
    if token["subscript"]:
        return Run(token["subscript"], "italic", "subscript")
    text = token.group()
    if text in ("I", "J"):
        return Run(text, "bold")
    if token["name"] and len(text) == 1 and text != "Σ":
        return Run(text, "italic")
    return Run(text)


def text_width(text: Text, size: float) -> float:
    """Room enough for the text in every format, in points."""
    widths = []
    for run in text:
        factor = 1.0 if run.script == "normal" else _SCRIPT_ROOM
        if run.style == "bold":
            factor *= _BOLD_ROOM
        widths += [factor * _character_width(character, run.style) for character in run.text]
    return size * math.fsum(widths)  # The last digit of sum() differs between versions of Python.


def _character_width(character: str, style: FontStyle) -> float:
    """The width as a share of the size. Past the tables it is a generous guess."""
    table = _ITALIC_WIDTHS if style == "italic" else _ROMAN_WIDTHS
    unaccented = unicodedata.normalize("NFD", character)[0]
    if unaccented in table:
        return table[unaccented]
    if unicodedata.combining(character):
        return 0.0
    if unaccented.lower() in _BROAD_LETTERS:
        return 0.92 if unaccented.islower() else 1.25
    if unaccented.islower():
        return 0.63
    return 0.86 if unaccented.isupper() else 1.1
