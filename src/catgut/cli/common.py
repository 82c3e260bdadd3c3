"""The options that commands share, and how they print. Users' text is never read as markup or control codes."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from catgut.errors import CatgutError, excerpt, printable


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Text = Annotated[str, argument("TEXT", "A sentence, or several, in quotes.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Grammar = Annotated[
    str | None,
    option("--grammar", "lcc|pregroup", "LCC, unless the lexicon or the goal has pregroup types."),
]
LexiconFile = Annotated[
    str | None, option("--lexicon", "FILE", "A lexicon to use in the place of English.")
]
Extend = Annotated[bool, typer.Option("--extend", help="Add --lexicon to the English lexicon.")]
Goal = Annotated[str, option("--goal", "TYPE", "The type to derive.")]
Limit = Annotated[int, option("--limit", "N", "The most readings to find.")]
AllTypes = Annotated[
    bool,
    typer.Option("--all-types", help="Use every choice of types that parses, not just the best."),
]
Copy = Annotated[
    str, option("--copy", "cartesian|frobenius", "How anaphors copy their antecedents.")
]
Rules = Annotated[
    list[str] | None,
    option(
        "--rule",
        "[ROLE=]RULE",
        "A name, id, weighted sum or saved file; repeat it for roles. [default: mult]",
    ),
]
VectorsFile = Annotated[
    str | None,
    option("--vectors", "FILE", "GloVe, word2vec, fastText or saved vectors; or english, or toy."),
]
Taxonomy = Annotated[
    str | None,
    option("--taxonomy", "PATH", "A WordNet folder, or a file of hyponym-hypernym pairs."),
]
Pos = Annotated[
    str | None, option("--pos", "n|v|a|r", "Build matrices from the senses of one part of speech.")
]
Depth = Annotated[int, option("--depth", "N", "How far down to gather hyponyms.")]
Normalise = Annotated[
    str, option("--normalise", "eigenvalue|trace|none", "What divides a word's matrix.")
]
Weights = Annotated[
    str, option("--weights", "equal|rank", "With rank, hyponyms of a word's k-th sense count 1/k.")
]
Whiten = Annotated[
    bool,
    typer.Option("--whiten", help="Centre and decorrelate the vectors, and give them length 1."),
]
Budget = Annotated[
    str | None,
    option("--budget", "SIZE", "The memory a contraction may use, such as 500MB. [default: 2GiB]"),
]
Seed = Annotated[int, option("--seed", "N", "The seed of all random choices.")]


def lexicon_of(path: str | None, extend: bool) -> Any:
    if not extend:
        return path
    if path is None:
        raise CatgutError("--extend needs a --lexicon to add")
    from catgut.text.readings import english_lexicon

    return english_lexicon(path)


def rules_of(texts: Sequence[str] | None) -> dict[str, str] | None:
    """``--rule diag --rule adjective=mult`` as a mapping from roles."""
    rules: dict[str, str] = {}
    for text in texts or ():
        role, rule = (
            text.split("=", 1) if "=" in text and not os.path.exists(text) else ("default", text)
        )
        if rules.setdefault(role.strip(), rule) != rule:
            raise CatgutError(
                f"--rule names two rules for the role {excerpt(role)}: give each its own, as in verb=diag"
            )
    return rules or None


def bytes_of(size: str | None) -> float | None:
    """
    >>> bytes_of("1.5 KiB"), bytes_of("500MB")
    (1536.0, 500000000.0)
    """
    if size is None:
        return None
    match = re.fullmatch(r"(\d+(?:\.\d+)?(?:e\d\d?)?)\s*(?:([kmgt])(i?))?b?", size.strip().lower())
    if not match:
        raise CatgutError(f"cannot read the size {excerpt(size)}: write it like 500MB or 2GiB")
    return float(match[1]) * (1024 if match[3] else 1000) ** (" kmgt".index(match[2] or " "))


def index_of(number: int) -> int:
    """Commands count readings from 1."""
    if number < 1:
        raise CatgutError(f"readings are numbered from 1, not {number}")
    return number - 1


def printable_lines(value: object) -> str:
    """Text with its control characters escaped, line breaks aside."""
    return "\n".join(map(printable, str(value).split("\n")))


def say(text: object = "") -> None:
    print(printable_lines(text))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        say(f"Note: {note}.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns that are empty throughout are left out. Lines wrap on a terminal only."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text as Plain

    cells = [["" if cell is None else printable_lines(cell) for cell in row] for row in rows]
    kept = [index for index in range(len(header)) if not cells or any(row[index] for row in cells)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index in kept:
        table.add_column(Plain(printable_lines(header[index])), overflow="fold")
    for row in cells:
        table.add_row(*(Plain(row[index]) for index in kept))
    console = Console(width=None if sys.stdout.isatty() else 1_000_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """A function of (stage, done, total) that draws on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total=None: None  # type: ignore[misc]
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total=None: bar.update(  # type: ignore[misc]
            task, description=escape(printable_lines(stage)), completed=done, total=total
        )
