"""The errors that catgut raises. Each message names the cause and, where it can, the cure."""

from __future__ import annotations

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class CatgutError(ValueError):
    """Bad input of any kind. Every other error here is one of these."""


class FormatError(CatgutError):
    """A file, type, term or rule id that cannot be read."""


class ParseError(CatgutError):
    """A sentence with no reading."""


class UnknownWordError(ParseError):
    """A word that the lexicon, the vectors or the arrays lack."""


class ShapeError(CatgutError):
    """An array that does not fit its wires."""


class NotPositiveError(CatgutError):
    """A matrix that should be positive semidefinite and is not."""


class LimitError(CatgutError):
    """Input past a stated limit on length, nesting, work or memory."""


class MissingExtraError(CatgutError, ImportError):
    """A feature whose optional dependency is not installed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Near spellings, as the tail of a message, or nothing if there are none.

    >>> "no 'clwns'" + suggest("clwns", ["clowns", "laugh"])
    "no 'clwns' (did you mean 'clowns'?)"
    """
    similar_length = (other for other in known if abs(len(other) - len(word)) <= 2 + len(word) // 4)
    near = difflib.get_close_matches(word, list(similar_length), n=3, cutoff=0.65)
    return f" (did you mean {' or '.join(map(repr, near))}?)" if near else ""


def excerpt(text: str, width: int = 60) -> str:
    """A user's text, quoted for a message: cut short, and with control characters escaped."""
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def printable(text: str) -> str:
    r"""Text with its control characters spelled out.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def choose(what: str, value: object, options: Iterable[str]) -> str:
    """Return ``value`` if it is one of ``options``, and otherwise raise an error that lists them."""
    options = list(options)
    if not isinstance(value, str) or value not in options:
        text = str(value)
        raise CatgutError(
            f"unknown {what} {excerpt(text)}{suggest(text, options)}; use {', '.join(options)}"
        )
    return value


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}, which cannot be imported ({error}): "
            f'run pip install ".[{extra}]" in a clone of catgut to get catgut[{extra}]'
        ) from error
