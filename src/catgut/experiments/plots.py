"""An experiment's rows as a dot plot. The same rows give the same bytes."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from catgut._files import PathLike, write_whole
from catgut.errors import CatgutError, printable
from catgut.experiments.results import Chart, Row

_STYLE: Any = {
    "svg.hashsalt": "catgut",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
}
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vPX"


def save_plot(
    title: str, rows: Sequence[Row], chart: Chart, notes: Sequence[str], path: PathLike, kind: str
) -> None:
    lines = list(dict.fromkeys(tuple(row.get(key) for key in chart.label) for row in rows))[
        : chart.limit
    ]
    rows = [row for row in rows if tuple(row.get(key) for key in chart.label) in lines]
    rows = [row for row in (*rows, *chart.beside) if row.get(chart.value) is not None]
    if not rows:
        raise CatgutError(f"there is nothing to plot: no row has a value of {chart.value}")
    with matplotlib.rc_context(_STYLE), write_whole(path) as file:
        _figure(title, rows, chart, notes).savefig(
            file, format=kind, dpi=150, metadata=_METADATA[kind]
        )


def _figure(title: str, rows: Sequence[Row], chart: Chart, notes: Sequence[str]) -> Figure:
    def name(row: Row, *keys: str | None) -> str:
        return printable(
            ", ".join(str(row[key]) for key in keys if key and row.get(key) is not None)
        )

    def names(*keys: str | None) -> list[str]:
        return list(dict.fromkeys(name(row, *keys) for row in rows))

    lines, panels, series = names(*chart.label), names(chart.panel), names(chart.series)
    width = max(1.0 + 0.07 * max(map(len, lines)) + 2.8 * len(panels), 6.5)
    footer = "\n".join(textwrap.fill(printable(note), int(width * 18)) for note in notes)
    foot, body = 0.125 * (footer.count("\n") + 2), 1.6 + len(lines) * (0.16 + 0.06 * len(series))
    figure = Figure(figsize=(width, body + foot))
    figure.set_layout_engine("constrained", rect=(0, foot / (body + foot), 1, body / (body + foot)))
    figure.suptitle(printable(title))
    figure.text(0.01, 0.01, footer, fontsize=7, va="bottom", color="0.3")
    keys = {}
    for panel, axes in zip(
        panels, figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    ):
        for row in rows:
            if name(row, chart.panel) != panel:
                continue
            kind = series.index(name(row, chart.series))
            height = lines.index(name(row, *chart.label)) + (
                kind - (len(series) - 1) / 2
            ) * 0.6 / len(series)
            colour, marker = _COLOURS[kind % len(_COLOURS)], _MARKERS[kind % len(_MARKERS)]
            if chart.interval and None not in (ends := [row.get(key) for key in chart.interval]):
                axes.plot(ends, [height, height], color=colour, linewidth=1)
            (keys[series[kind]],) = axes.plot(
                row[chart.value], height, marker, color=colour, markersize=4
            )
        axes.set_yticks(range(len(lines)), lines)
        axes.set(
            title=panel,
            xlabel=chart.value.replace("_", " "),
            ylim=(len(lines) - 0.5, -0.5),
            axisbelow=True,
        )
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    if chart.series:
        figure.legend(keys.values(), keys, loc="outside right upper", frameon=False)
    return figure
