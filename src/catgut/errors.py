"""The errors that catgut raises. Each message names the cause and, where it can, the cure."""

from __future__ import annotations

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class CatgutError(ValueError):
    """Bad input of any kind. Every other error of catgut is one of these.

    Example:
        >>> import catgut
        >>> try:
        ...     catgut.rule("mlut")
        ... except catgut.CatgutError as error:
        ...     print("did you mean 'mult'" in str(error))
        True
    """


class FormatError(CatgutError):
    """A file, type, term or rule id that cannot be read.

    Example:
        >>> import catgut
        >>> catgut.Lexicon.load("missing.lexicon")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.FormatError: cannot read missing.lexicon: ...
    """


class ParseError(CatgutError):
    """A sentence with no reading.

    Example:
        >>> import catgut
        >>> catgut.parse("the the")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.ParseError: ...
    """


class UnknownWordError(ParseError):
    """A word that the lexicon, the vectors or the arrays lack.

    Example:
        >>> import catgut
        >>> catgut.parse("owls", lexicon=catgut.Lexicon.parse("cats : s"))  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.UnknownWordError: ...'owls'...
    """


class ShapeError(CatgutError):
    """An array that does not fit its wires.

    Example:
        >>> import catgut
        >>> catgut.k_E([[1]], [[1, 0], [0, 1]])  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.ShapeError: ...
    """


class NotPositiveError(CatgutError):
    """A matrix that should be positive semidefinite and is not.

    Example:
        >>> import catgut
        >>> catgut.k_E([[-1]], [[1]])  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.NotPositiveError: ...
    """


class LimitError(CatgutError):
    """Input past a stated limit on length, nesting, work or memory.

    Example:
        >>> import catgut
        >>> catgut.rules(inputs=40)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        catgut.errors.LimitError: ...the limit is...
    """


class MissingExtraError(CatgutError, ImportError):
    """A feature whose optional dependency is not installed. The message says how to install it.

    Example:
        >>> issubclass(MissingExtraError, ImportError)
        True
    """


def suggest(word: str, known: Iterable[str]) -> str:
    """Near spellings, as the tail of a message, or nothing if there are none.

    >>> "no 'clwns'" + suggest("clwns", ["clowns", "laugh"])
    "no 'clwns' (did you mean 'clowns'?)"
    """
    slack = 2 + len(word) // 4
    of_similar_length = [other for other in known if abs(len(other) - len(word)) <= slack]
    near = difflib.get_close_matches(word, of_similar_length, n=3, cutoff=0.65)
    if not near:
        return ""
    return f" (did you mean {' or '.join(repr(other) for other in near)}?)"


def excerpt(text: str, width: int = 60) -> str:
    """A user's text, quoted for a message: cut short, and with control characters escaped.

    >>> print(excerpt("cats climb trees", width=8))
    'cats cl…'
    """
    if len(text) > width:
        text = text[: width - 1] + "…"
    return repr(text)


def printable(text: str) -> str:
    r"""Text with its control characters spelled out.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def choose(what: str, value: object, options: Iterable[str]) -> str:
    """Return ``value`` if it is one of ``options``, and otherwise raise an error that lists them.

    Args:
        what: What is being chosen, such as ``"grammar"``, for the message.
        value: The user's choice.
        options: The names that are allowed.
    """
    options = list(options)
    if not isinstance(value, str) or value not in options:
        text = str(value)
        raise CatgutError(
            f"unknown {what} {excerpt(text)}{suggest(text, options)}; use {', '.join(options)}"
        )
    return value


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it.

    Args:
        module: The name to import.
        extra: The extra of catgut that installs it.
    """
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package, _, _ = module.partition(".")
        raise MissingExtraError(
            f"this needs {package}, which cannot be imported ({error}): "
            f'run pip install ".[{extra}]" in a clone of catgut to get catgut[{extra}]'
        ) from error
