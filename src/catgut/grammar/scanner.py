"""The token stream behind the parsers of types and terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from catgut._limits import MAX_NESTING, check_text
from catgut.errors import FormatError, LimitError, excerpt


class Scanner:
    """Names and single other characters. The end is the empty string.

    Args:
        text: What is to be read.
        what: Its name in errors, such as "type".
        pattern: The regular expression of a name.
    """

    def __init__(self, text: str, what: str, pattern: str) -> None:
        self.text, self.what, self.pattern = check_text(text, f"the {what}"), what, pattern
        self.tokens = ["", *reversed(re.findall(rf"{pattern}|\S", text))]
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[-1]

    def at_name(self) -> bool:
        return re.fullmatch(self.pattern, self.peek()) is not None

    def name(self) -> str:
        if not self.at_name():
            raise self.unexpected("a name or '('")
        return self.tokens.pop()

    def accept(self, *options: str) -> bool:
        if self.peek() not in options:
            return False
        self.tokens.pop()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(repr(token) if token else "the end")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitError(
                f"the {self.what} {excerpt(self.text)} is nested more than {MAX_NESTING} deep"
            )
        yield
        self.depth -= 1

    def unexpected(self, wanted: str) -> FormatError:
        return self.error(
            f"expected {wanted}, found {excerpt(self.peek()) if self.peek() else 'the end'}"
        )

    def error(self, cause: str) -> FormatError:
        return FormatError(f"cannot read the {self.what} {excerpt(self.text)}: {cause}")
