import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest
from rich.console import Console
from support import ROOT

import catgut
from catgut._latex import escape
from catgut.experiments import Result
from catgut.experiments.tables import Chart, Marked, Table

HOSTILE = "=cmd|[red]a_b\x1b[2J$\\input{x}%"


def result(name="a.txt", **more):
    rows = [
        {"dataset": name, "rule": "mult", "auc": np.float64(0.75), "low": 0.7, "high": 0.8},
        {"dataset": name, "rule": "diag", "auc": float("nan"), "low": -0.5, "high": None},
    ]
    chart = Chart("auc", ["rule"], "dataset", "dataset", ("low", "high"))
    return Result(
        "Scores", rows, "toy", {"depth": 3}, 7, {name: ["zzz"]}, ["A note."], chart=chart, **more
    )


def test_json_is_strict_and_records_the_run():
    data = json.loads(result().to_json(), parse_constant=pytest.fail)
    assert [row["auc"] for row in data["rows"]] == [0.75, None]
    assert (data["vectors"], data["options"], data["seed"]) == ("toy", {"depth": 3}, 7)
    assert (data["version"], data["unknown"]) == (catgut.__version__, {"a.txt": ["zzz"]})


def test_json_keeps_the_layout_of_version_1():
    kept = json.loads((ROOT / "tests/fixtures/result-v1.json").read_text())
    assert result(version=kept["version"]).to_dict() == kept


def test_csv_keeps_numbers_and_disarms_formulas():
    rows = list(csv.DictReader(io.StringIO(result(HOSTILE).to_csv())))
    assert rows[0]["dataset"].startswith("'=cmd") and "\x1b" not in rows[0]["dataset"]
    assert rows[0]["notes"].startswith("'=cmd") and rows[0]["notes"].endswith("A note.")
    assert (rows[1]["low"], rows[1]["auc"], rows[1]["seed"]) == ("-0.5", "", "7")


def test_latex_escapes_text():
    text = result(HOSTILE).to_latex()
    assert r"\input" not in text and escape("a_b") in text and escape("$\\input{x}%") in text
    marked = result(
        tables=[Table("T", ["rule", "k_E\nSV"], [["mult", Marked(0.5, "'*", True)]])]
    ).to_latex()
    assert (
        f" & {escape('k_E')} \\\\\nrule & SV \\\\" in marked
        and r"\textbf{0.500}\textsuperscript{'{*}}" in marked
    )


def test_the_terminal_shows_markup_and_control_characters_as_text():
    text = str(result(HOSTILE))
    assert "[red]a_b\\x1b[2J" in text and "\x1b" not in text
    assert "no vector for 1 word: zzz" in text and "seed 7" in text


def test_a_wide_table_comes_in_parts_and_loses_no_digit():
    table = Table(
        "Wide", ["rule", *(f"column {at}" for at in range(12))], [["mult", *np.arange(12) / 100]]
    )
    Console(file=(buffer := io.StringIO()), width=50).print(result(tables=[table]))
    assert (
        all(f"{at / 100:.3f}" in buffer.getvalue() for at in range(12))
        and buffer.getvalue().count("mult") > 1
    )


@pytest.mark.parametrize("suffix", [".json", ".csv", ".tex", ".txt", ".svg", ".png", ".PDF"])
def test_the_same_result_gives_the_same_bytes(tmp_path, suffix):
    for name in "ab":
        result(HOSTILE).save(tmp_path / (name + suffix))
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes() != b""


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "must end in"), ("missing/a.csv", "no such folder")]
)
def test_a_bad_path_leaves_nothing(tmp_path, name, cause):
    with pytest.raises(catgut.CatgutError, match=cause):
        result().save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_matplotlib_is_imported_only_for_a_plot(tmp_path):
    code = """
import sys
from catgut.experiments.results import Result
from catgut.experiments.tables import Chart
result = Result("t", [{"a": "x", "b": 1.0}], "toy", chart=Chart("b", ["a"]))
result.save("a.tex"), str(result)
assert "matplotlib" not in sys.modules and "numpy" not in sys.modules
import matplotlib
before = dict(dict.items(matplotlib.rcParams))
result.save("a.svg")
assert "matplotlib.pyplot" not in sys.modules and before == dict(dict.items(matplotlib.rcParams))
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0
