"""What every experiment returns, and how it becomes a terminal table, JSON, CSV, LaTeX or a plot."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from catgut._files import PathLike, check_target, write_text
from catgut._version import __version__
from catgut.errors import CatgutError, printable

FORMAT, FORMAT_VERSION = "catgut-result", 1
TABLE_SUFFIXES = (".json", ".csv", ".tex", ".txt")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
TEXT_WIDTH = 180

Row = dict[str, Any]
Progress = Callable[[str, int, int], None]
"""Long work calls this with a stage's name, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


@dataclass(frozen=True)
class Marked:
    """A cell's number, with marks to be set as a superscript."""

    value: float | None
    marks: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Table:
    """Cells laid out for reading. Each is text, a number, `Marked` or None. A heading may hold line breaks."""

    title: str
    columns: Sequence[str]
    cells: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, title: str, rows: Sequence[Row], columns: Sequence[str] | None = None) -> Table:
        """A line for each row, and a column for each of these keys, or for all."""
        keys = _keys(rows) if columns is None else columns
        return cls(
            title,
            [key.replace("_", " ") for key in keys],
            [[row.get(key) for key in keys] for row in rows],
        )

    @classmethod
    def pivot(
        cls,
        title: str,
        rows: Sequence[Row],
        down: Sequence[str],
        across: Sequence[str],
        cell: Callable[[Row], Any],
    ) -> Table:
        """A line for each value of the keys ``down``, and a column for each value of the keys ``across``.

        >>> rows = [{"rule": "mult", "set": "SV", "auc": 0.8}, {"rule": "mult", "set": "VO", "auc": 0.7}]
        >>> Table.pivot("AUC", rows, ["rule"], ["set"], lambda row: row["auc"])
        Table(title='AUC', columns=['rule', 'SV', 'VO'], cells=[['mult', 0.8, 0.7]])
        """
        found = {
            (tuple(row[key] for key in down), tuple(row[key] for key in across)): cell(row)
            for row in rows
        }
        lines, columns = (list(dict.fromkeys(key[axis] for key in found)) for axis in (0, 1))
        cells = [[*line, *(found.get((line, column)) for column in columns)] for line in lines]
        return cls(title, [*down, *("\n".join(map(str, column)) for column in columns)], cells)

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(line[column], str) for line in self.cells)


@dataclass(frozen=True)
class Chart:
    """A dot plot of rows: which keys give a dot's place, its line, its panel, its colour and its interval."""

    value: str
    label: Sequence[str]
    panel: str | None = None
    series: str | None = None
    interval: tuple[str, str] | None = None
    limit: int = 40
    """The most lines in a panel. Later ones are left out."""
    beside: Sequence[Row] = ()
    """Rows to draw below the others, such as a control's."""


@dataclass(frozen=True, repr=False)
class Result:
    """An experiment's ``rows``, with what is needed to repeat it and to read it rightly."""

    title: str
    rows: list[Row]
    vectors: str
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    unknown: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each data set, the words that had no vector."""
    notes: Sequence[str] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Further findings. Each is a key of the JSON."""
    tables: Sequence[Table] = ()
    """The layout for the terminal and LaTeX. With none, the rows are shown as they are."""
    chart: Chart | None = None
    version: str = __version__

    def to_dict(self) -> dict[str, Any]:
        """Plain data. A number that is not finite becomes None."""
        record = {
            key: getattr(self, key)
            for key in ("unknown", "notes", "vectors", "options", "seed", "version")
        }
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "title": self.title}
        return _plain({**header, "rows": self.rows, **self.extra, **record})

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1, allow_nan=False)

    def to_csv(self) -> str:
        """The rows, each with the vectors, options, seed and version. No text can be taken for a formula."""
        data, buffer = self.to_dict(), io.StringIO()
        record = {key: data[key] for key in ("vectors", "options", "seed", "version")}
        rows = [{**row, **record, "notes": " ".join(self._remarks())} for row in data["rows"]]
        keys = [*(key for key in _keys(data["rows"]) if key not in record), *record, "notes"]
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerows([keys, *([_csv_cell(row.get(key)) for key in keys] for row in rows)])
        return buffer.getvalue()

    def to_latex(self) -> str:
        """A ``table`` environment for each table, in need of no package. The notes are in the first caption."""
        parts = [f"% {self._record()}"]
        for place, table in enumerate(self._tables()):
            caption = " ".join([table.title + ".", *(self._remarks() if place == 0 else ())])
            parts.append(_latex_table(table, caption))
        return "\n\n".join(parts) + "\n"

    def save(self, path: PathLike) -> None:
        """Write ``.json``, ``.csv``, ``.tex`` or ``.txt``, or a plot as ``.png``, ``.svg`` or ``.pdf``."""
        suffix = check_output(path)
        if suffix in PLOT_SUFFIXES:
            return self.plot(path)
        render = {
            ".json": self.to_json,
            ".csv": self.to_csv,
            ".tex": self.to_latex,
            ".txt": self.__str__,
        }[suffix]
        write_text(path, render().removesuffix("\n") + "\n")

    def plot(self, path: PathLike) -> None:
        """Draw the rows in a ``.png``, ``.svg`` or ``.pdf`` file."""
        suffix = check_output(path, PLOT_SUFFIXES)
        if self.chart is None:
            raise CatgutError(f"there is no plot of {self.title}")
        from catgut.experiments.plots import save_plot

        save_plot(
            self.title,
            _plain(self.rows),
            self.chart,
            [*self.notes, self._record()],
            path,
            suffix[1:],
        )

    def __rich_console__(self, console: Any, options: Any) -> Iterable[Any]:
        from rich.text import Text

        for table in self._tables():
            yield from _rich_tables(table, options.max_width)
        yield from map(Text, self._remarks())
        yield Text(self._record(), style="dim")

    def __str__(self) -> str:
        from rich.console import Console, Group

        buffer = io.StringIO()
        console = Console(file=buffer, width=TEXT_WIDTH, color_system=None, force_jupyter=False)
        console.print(
            Group(*(part for table in self._tables() for part in _rich_tables(table, TEXT_WIDTH)))
        )
        return "\n".join(
            [*map(str.rstrip, buffer.getvalue().splitlines()), *self._remarks(), self._record()]
        )

    def __repr__(self) -> str:
        return f"<Result {printable(self.title)}: {len(self.rows)} rows>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _tables(self) -> Sequence[Table]:
        return self.tables or [Table.of(self.title, self.rows)]

    def _remarks(self, most: int = 20) -> list[str]:
        unknown = [
            f"{name}: no vector for {len(words)} word{'s' * (len(words) > 1)}: {', '.join(words[:most])}"
            + (", ... (the JSON lists all)." if len(words) > most else ".")
            for name, words in self.unknown.items()
            if words
        ]
        return [printable(remark) for remark in (*unknown, *self.notes)]

    def _record(self) -> str:
        settings = {"vectors": self.vectors, **self.options, "seed": self.seed}
        shown = (
            f"{key} {_text(value)}"
            for key, value in _plain(settings).items()
            if value not in (None, [])
        )
        return printable(f"catgut {self.version}; {'; '.join(shown)}")


def check_output(
    path: PathLike,
    suffixes: Sequence[str] = TABLE_SUFFIXES + PLOT_SUFFIXES,
    inputs: Sequence[PathLike | None] = (),
) -> str:
    """The suffix of a path that a result could be written to. Call it before long work."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise CatgutError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")
    check_target(path, inputs)
    return suffix


def _keys(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)


def _text(value: Any) -> str:
    return ", ".join(map(_text, value)) if isinstance(value, list) else str(value)


def _cell(cell: Any) -> tuple[str, str, bool]:
    """A cell's text, its marks, and whether it is bold."""
    value, marks, bold = (
        (cell.value, cell.marks, cell.bold) if isinstance(cell, Marked) else (cell, "", False)
    )
    value = _plain(value)
    text = (
        "-"
        if value is None
        else f"{value:.3f}"
        if isinstance(value, float)
        else printable(_text(value))
    )
    return text, marks, bold


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json.dumps(value)
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)


_PAGE_LETTERS = 88  # Across the text of an article, in its script size.
_LATEX = {letter: "\\" + letter for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "ρ": r"$\rho$",
    "⊙": r"$\odot$",
    "⊗": r"$\otimes$",
    "±": r"$\pm$",
}


def _latex(text: str) -> str:
    return re.sub(r".", lambda match: _LATEX.get(match[0], match[0]), printable(text))


def _latex_table(table: Table, caption: str) -> str:
    def cell(value: Any) -> str:
        text, marks, bold = _cell(value)
        text = rf"\textbf{{{_latex(text)}}}" if bold else _latex(text)
        return text + (rf"\textsuperscript{{{_latex(marks)}}}" if marks else "")

    depth = max((heading.count("\n") for heading in table.columns), default=0) + 1
    headings = zip(*(([""] * depth + heading.split("\n"))[-depth:] for heading in table.columns))
    alignment = "".join(
        "r" if table.is_numeric(column) else "l" for column in range(len(table.columns))
    )
    blocks = list(headings), table.cells
    widths = [
        max(len("".join(_cell(line[at])[:2])) for b in blocks for line in b) + 2
        for at in range(len(alignment))
    ]
    parts = []
    for columns in _parts(table, widths, _PAGE_LETTERS):
        head, body = (
            [" & ".join(cell(line[at]) for at in columns) + r" \\" for line in lines]
            for lines in blocks
        )
        opening = rf"\begin{{tabular}}{{{''.join(alignment[at] for at in columns)}}}"
        parts.append(
            "\n".join([opening, r"\hline", *head, r"\hline", *body, r"\hline", r"\end{tabular}"])
        )
    opening = "\n".join(
        [r"\begin{table}", r"\centering\scriptsize", rf"\caption{{{_latex(caption)}}}"]
    )
    return "\n".join([opening, "\n\\par\\medskip\n".join(parts), r"\end{table}"])


def _parts(table: Table, widths: Sequence[int], room: int) -> list[list[int]]:
    """The columns in runs that fit, each after the table's leading text."""
    lead = next((place for place in range(len(widths)) if table.is_numeric(place)), len(widths))
    parts: list[list[int]] = [list(range(lead))]
    for place in range(lead, len(widths)):
        if len(parts[-1]) > lead and sum(widths[at] for at in [*parts[-1], place]) > room:
            parts.append(list(range(lead)))
        parts[-1].append(place)
    return parts


def _rich_tables(table: Table, width: int) -> Iterable[Any]:
    """A table too wide for the terminal folds its text, and then comes in parts that repeat its leading text."""
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    columns = []
    for place, heading in enumerate(table.columns):
        cells = [_cell(line[place]) for line in table.cells]
        room = max((len(marks) for _, marks, _ in cells), default=0)
        lines = [printable(line) for line in heading.split("\n")]
        indent = max(
            [*(len(line) - room for line in lines), *(len(cell[0]) for cell in cells)]
        ) * table.is_numeric(place)
        texts = [
            Text(text.rjust(indent) + marks, style="bold" if bold else "")
            for text, marks, bold in cells
        ]
        lines = [line.rjust(indent) for line in lines]
        columns.append(
            (Text("\n".join(lines)), texts, max([*map(len, lines), *map(len, texts)]) + 2)
        )
    widths = [
        min(column[2], width if table.is_numeric(at) else 17) for at, column in enumerate(columns)
    ]
    yield Text(printable(table.title), style="bold")
    for part in _parts(table, widths, width + 2):
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place in part:
            grid.add_column(columns[place][0], no_wrap=table.is_numeric(place), overflow="fold")
        for line in zip(*(columns[place][1] for place in part)):
            grid.add_row(*line)
        yield grid
        yield Text()
