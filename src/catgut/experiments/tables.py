"""Rows laid out for reading, and how such a table looks in a terminal and in LaTeX."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from catgut._latex import escape
from catgut._reports import Html, Json, Row, all_keys, as_html, html_table, to_plain
from catgut.errors import CatgutError, printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

_PAGE_LETTERS = 88  # Across the text of an article, in its script size.
_FOLDED_WIDTH = 17  # How narrow a terminal's column of text may be folded.
_GAP = 2


@dataclass(frozen=True)
class Marked:
    """A cell's number, with marks to be set as a superscript."""

    value: float | None
    marks: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Table:
    """Lines of cells under headings, which may hold line breaks.

    A cell is text, a number, `Marked` or None.
    """

    title: str
    columns: Sequence[str]
    cells: Sequence[Sequence[object]]

    @classmethod
    def of(cls, title: str, rows: Sequence[Row], columns: Sequence[str] | None = None) -> Table:
        """A line for each row, and a column for each of these keys, or for all.

        >>> Table.of("AUC", [{"rule": "mult", "auc_low": 0.8}])
        Table(title='AUC', columns=['rule', 'auc low'], cells=[['mult', 0.8]])
        """
        keys = all_keys(rows) if columns is None else columns
        return cls(
            title=title,
            columns=[key.replace("_", " ") for key in keys],
            cells=[[row.get(key) for key in keys] for row in rows],
        )

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds no text."""
        return not any(isinstance(line[column], str) for line in self.cells)


@dataclass(frozen=True)
class Chart:
    """Which keys of the rows make a dot plot.

    Attributes:
        value: The key that gives a dot's place along its line.
        label: The keys that name its line.
        panel: The key that names its panel.
        series: The key that gives its colour.
        interval: The keys of the two ends of its interval.
        limit: The most lines in a panel. Later ones are left out.
        beside: Rows to draw below the others, such as a control's.
    """

    value: str
    label: Sequence[str]
    panel: str | None = None
    series: str | None = None
    interval: tuple[str, str] | None = None
    limit: int = 40
    beside: Sequence[Row] = ()


def to_text(value: Json) -> str:
    """A plain value as text. A list is joined by commas."""
    return ", ".join(map(to_text, value)) if isinstance(value, list) else str(value)


class _Printed(NamedTuple):
    """A cell as it is shown."""

    text: str
    marks: str
    bold: bool


def _printed(cell: object) -> _Printed:
    marks, bold = "", False
    if isinstance(cell, Marked):
        marks, bold = cell.marks, cell.bold
        cell = cell.value
    value = to_plain(cell)
    if value is None:
        text = "-"
    elif isinstance(value, float):
        text = f"{value:.3f}"
    else:
        text = printable(to_text(value))
    return _Printed(text=text, marks=marks, bold=bold)


def _runs_of_columns(table: Table, widths: Sequence[int], room: int) -> list[list[int]]:
    """The columns in runs that fit in the room. Each run repeats the table's leading text."""
    columns = range(len(widths))
    leading = next((column for column in columns if table.is_numeric(column)), len(columns))
    runs = [list(range(leading))]
    for column in columns[leading:]:
        overflows = sum(widths[place] for place in [*runs[-1], column]) > room
        if overflows and len(runs[-1]) > leading:
            runs.append(list(range(leading)))
        runs[-1].append(column)
    return runs


def notebook_table(table: Table) -> str:
    """The table as HTML."""

    def cell(value: object) -> Html:
        text, marks, bold = _printed(value)
        shown = f"<b>{as_html(text)}</b>" if bold else as_html(text)
        return Html(f"{shown}<sup>{as_html(marks)}</sup>" if marks else shown)

    return html_table(table.columns, [list(map(cell, line)) for line in table.cells], table.title)


def latex_table(table: Table, caption: str) -> str:
    """A ``table`` environment that needs no package. A wide table comes in parts."""
    depth = max((heading.count("\n") for heading in table.columns), default=0) + 1
    padded = [([""] * depth + heading.split("\n"))[-depth:] for heading in table.columns]
    head = [list(map(_printed, line)) for line in zip(*padded)]
    body = [list(map(_printed, line)) for line in table.cells]
    widths = [max(len(cell.text + cell.marks) for cell in own) + _GAP for own in zip(*head, *body)]

    def latex_line(line: Sequence[_Printed], columns: Sequence[int]) -> str:
        return " & ".join(_latex_cell(line[column]) for column in columns) + r" \\"

    def tabular(columns: Sequence[int]) -> str:
        alignment = "".join("r" if table.is_numeric(column) else "l" for column in columns)
        lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline"]
        for block in head, body:
            lines += [*(latex_line(line, columns) for line in block), r"\hline"]
        return "\n".join([*lines, r"\end{tabular}"])

    # The commands that change fonts do not survive a trip through the list of tables.
    command = r"\caption" if caption.isascii() else r"\caption[]"
    tabulars = map(tabular, _runs_of_columns(table, widths, _PAGE_LETTERS))
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\scriptsize",
            f"{command}{{{_latex(caption)}}}",
            "\n\\par\\medskip\n".join(tabulars),
            r"\end{table}",
        ]
    )


def _latex(text: str) -> str:
    source = escape("".join(map(_settable, unicodedata.normalize("NFC", printable(text)))))
    # At the start of a row, these would be read as arguments of the line break before it.
    return re.sub(r"[][*]", r"{\g<0>}", source)


def _settable(character: str) -> str:
    """A character, or its code point if it has no font: a name must not cost a run's results."""
    try:
        escape(character)
    except CatgutError:
        return f"<U+{ord(character):04X}>"
    return character


def _latex_cell(cell: _Printed) -> str:
    text = rf"\textbf{{{_latex(cell.text)}}}" if cell.bold else _latex(cell.text)
    return rf"{text}\textsuperscript{{{_latex(cell.marks)}}}" if cell.marks else text


class _TerminalColumn(NamedTuple):
    heading: Text
    cells: list[Text]
    least_width: int


def terminal_table(table: Table, width: int) -> Iterator[RenderableType]:
    """The table for Rich. One that is too wide folds its text, and then comes in parts."""
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    columns = [_terminal_column(table, place, width) for place in range(len(table.columns))]
    yield Text(printable(table.title), style="bold")
    for run in _runs_of_columns(table, [column.least_width for column in columns], width + _GAP):
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place in run:
            heading = columns[place].heading
            grid.add_column(heading, no_wrap=table.is_numeric(place), overflow="fold")
        for line in zip(*(columns[place].cells for place in run)):
            grid.add_row(*line)
        yield grid
        yield Text()


def _terminal_column(table: Table, place: int, most_width: int) -> _TerminalColumn:
    """Numbers are aligned on their last digit, and their marks hang to the right of it."""
    from rich.text import Text

    cells = [_printed(line[place]) for line in table.cells]
    heading = [printable(line) for line in table.columns[place].split("\n")]
    if table.is_numeric(place):
        marks = max((len(cell.marks) for cell in cells), default=0)
        edge = max([*(len(line) - marks for line in heading), *(len(cell.text) for cell in cells)])
    else:
        edge, most_width = 0, _FOLDED_WIDTH
    heading = [line.rjust(edge) for line in heading]
    texts = [
        Text(cell.text.rjust(edge) + cell.marks, style="bold" if cell.bold else "")
        for cell in cells
    ]
    widest = max([*map(len, heading), *map(len, texts)]) + _GAP
    return _TerminalColumn(
        heading=Text("\n".join(heading)), cells=texts, least_width=min(widest, most_width)
    )
