"""The evaluation of section 5 of the Compr paper."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.errors import CatgutError, ShapeError, choose
from catgut.experiments import published as paper_figures
from catgut.experiments.entailment_sets import EntailmentSet, Sources, read_sets
from catgut.experiments.judging import named_measures
from catgut.experiments.matrices import Words, known_pairs
from catgut.experiments.results import Chart, Marked, Progress, Result, Row, Table, silent
from catgut.experiments.scoring import REDUCTIONS, Model, OneWord, pair_scores
from catgut.experiments.senses import sense_rows
from catgut.experiments.statistics import auc, generator, p_better, resample, spearman, summary

CONTROL = "ne-ve-se"
"""The rule that keeps only the product of the words' traces."""
CONTROL_NOTE = "The control keeps only the words' traces, and no content."
LEVEL = 0.01
_RIVALS = {"fuzz": ("fuzz", "fuzz-switched"), "phaser": ("phaser", "phaser-switched")}
_MARKS = {
    "published": ("'", "the published figure"),
    "fuzz": ("*", "both Fuzzes"),
    "phaser": ("+", "both Phasers"),
}


def score_entailment(
    files: Sources = None,
    rules: Any = None,
    *,
    measures: str | Sequence[str] = ("k_E", "k_BA"),
    shape: str | None = None,
    vectors: Any = None,
    taxonomy: Any = None,
    pos: str | None = None,
    depth: int | None = 10,
    normalise: str = "eigenvalue",
    weights: str = "equal",
    whiten: bool = False,
    bootstrap: int = 100,
    seed: int = 0,
    published: float | Mapping[str, float] | None = None,
    paper: bool = False,
    baselines: bool = False,
    senses: bool = False,
    progress: Progress | None = None,
) -> Result:
    """The AUC of each rule under each measure on each file, or with None on the bundled examples.

    ``rules`` are the paper's 15 models by default. ``vectors`` is a `WordSpace`, or what one takes; ``pos`` may also
    be ``"role"``. ``published`` is an AUC to test against: one for all, or one for each file's name or shape.
    ``paper`` puts the paper's figures beside those for KS2016. ``baselines`` and ``senses`` add its Tables 3 to 6.

    >>> rows = score_entailment(rules="mult", measures="k_BA", bootstrap=0).rows
    >>> rows[0]["dataset"], rows[0]["auc"] > 0.8
    ('example-reversed-SV.txt', True)
    """
    sets = read_sets(
        files,
        shape,
        [f"{kind}-{shape}" for kind in ("reversed", "mixed") for shape in ("SV", "VO", "SVO")],
    )
    named, measures = (
        named_rules(catalogue.NAMES if rules is None else rules),
        measure_list(measures),
    )
    for data in sets if paper else ():
        paper_figures.require_ks2016(data)
    figures, _ = _figures(sets, published, paper), generator(seed)
    words = Words.of(
        vectors, taxonomy, pos, depth=depth, normalise=normalise, weights=weights, whiten=whiten
    )
    progress = progress or silent
    progress("reading vectors", 0, 1)
    known = known_pairs(sets, [words])
    plans = [_models(data, named, baselines) for data in known.sets]
    if idle := [
        name
        for name in named
        if rules is not None and all(name not in plan["rows"] for plan in plans)
    ]:
        if any(data.shape != "word" for data in sets):
            if named[idle[0]].inputs == 2:
                raise ShapeError(
                    f"the rule {idle[0]} cannot be applied twice, so it needs a file of two-word phrases"
                )
            raise CatgutError(
                f"the rule {idle[0]} takes three inputs, so it needs a file of the shape SVO"
            )
        known.notes.append("Single words are compared as they are, so no rule applies.")
    known.notes.extend(
        f"T{note[1:]}." for rule in named.values() for note in rule.caveats(words.space.name)
    )
    models = [[model for part in plan.values() for model in part.values()] for plan in plans]
    found: dict[str, list[Row]] = {key: [] for key in (*plans[0], *["senses"] * senses)}
    for data, plan, scores in zip(
        known.sets, plans, pair_scores(known.sets, words, models, measures, progress)
    ):
        if senses and data.is_labelled and plan["rows"]:
            found["senses"] += sense_rows(data, words, scores[: len(plan["rows"])], measures)
        # Every model meets the same samples, and a file's samples do not depend on the other files.
        draws = np.vstack(
            [
                np.ones(len(data.pairs)),
                resample(np.arange(len(data.pairs)), bootstrap, generator(seed)),
            ]
        )
        for key, part in plan.items():
            rows, samples = _rows(data, list(part), measures, scores[: len(part), :, 0], draws)
            scores = scores[len(part) :]
            if key == "rows" and data.is_labelled and bootstrap > 1:
                _test(rows, samples, figures.get(data.name))
            found[key] += [
                row | {"pairs": len(data.pairs), "skipped": known.skipped[data.name]}
                for row in rows
            ]
    if paper:
        shapes = {data.name: data.shape for data in sets}
        for row in (row for part in found.values() for row in part):
            row["paper"] = paper_figures.figure(
                row.get("rule") or row["group"], shapes[row["dataset"]], row["measure"]
            )
    notes = [
        *_legend(found["rows"], bootstrap),
        CONTROL_NOTE,
        *[paper_figures.NOTE] * paper,
        *known.notes,
    ]
    options = {"measures": measures, **words.options, "shape": shape, "bootstrap": bootstrap}
    control = [
        row | {"rule": f"control ({row['rule']})", "control": True} for row in found["control"]
    ]
    value = "auc" if any(data.is_labelled for data in sets) else "rho"
    return Result(
        "Entailment",
        found["rows"],
        words.space.name,
        options | {"published": figures or None},
        seed,
        known.unknown,
        notes,
        {key: part for key, part in found.items() if key != "rows"},
        _tables(found, control, figures),
        Chart(
            value, ["rule"], "dataset", "measure", (f"{value}_low", f"{value}_high"), beside=control
        ),
    )


def named_rules(sources: Any) -> dict[str, Rule]:
    """Rules under distinct names. A saved rule goes by its file's."""
    named: dict[str, Rule] = {}
    many = isinstance(sources, Iterable) and not isinstance(sources, str)
    for source in dict.fromkeys(sources) if many else [sources]:
        rule = catalogue.rule(source)
        if rule.inputs not in (2, 3):
            raise CatgutError(
                f"the rule {rule.name} takes {rule.inputs} inputs, and a phrase needs two or three"
            )
        saved = (
            not isinstance(source, Rule)
            and not catalogue.named(str(source))
            and os.path.isfile(source)
        )
        name = first = Path(source).name if saved else rule.name
        while name in named:
            name = f"{first} ({len(named) + 1})" if name == first else name + "'"
        named[name] = rule
    if not named:
        raise CatgutError("give at least one rule")
    return named


def measure_list(measures: str | Sequence[str]) -> list[str]:
    return [measure.name for measure in named_measures(measures)]


def _figures(sets: Sequence[EntailmentSet], published: Any, paper: bool) -> dict[str, float]:
    """The published AUC for each set that has one."""
    if not isinstance(published, Mapping):
        published = {} if published is None else {data.name: published for data in sets}
    for key, value in published.items():
        choose(
            "file or shape",
            key,
            dict.fromkeys(name for data in sets for name in (data.name, data.shape)),
        )
        if not isinstance(value, Real) or not 0 <= float(value) <= 1:
            raise CatgutError(f"a published AUC lies between 0 and 1, not {value!r}")
    given = {**(paper_figures.KS2016_BEST if paper else {}), **published}
    return {
        data.name: given[key] for data in sets for key in (data.shape, data.name) if key in given
    }


def _models(
    data: EntailmentSet, named: Mapping[str, Rule], baselines: bool
) -> dict[str, dict[str, Model]]:
    plan: dict[str, dict[str, Model]]
    if data.shape == "word":
        plan = {"rows": {"word": OneWord("word")}, "control": {"trace": OneWord("word", "trace")}}
    else:
        fitting: dict[str, Model] = {
            name: rule
            for name, rule in named.items()
            if rule.inputs == len(data.roles)
            or (rule.inputs < len(data.roles) and not rule.changes_size)
        }
        plan = {"rows": fitting, "control": {CONTROL: catalogue.rule(CONTROL)}}
    if baselines:
        roles = [role for role in ("verb", "subject", "object", "word") if role in data.roles]
        plan["baselines"] = {
            f"{role} {how}": OneWord(role, how) for role in roles for how in REDUCTIONS
        }
    return plan


def _rows(
    data: EntailmentSet,
    names: Sequence[str],
    measures: Sequence[str],
    scores: np.ndarray,
    weights: np.ndarray,
) -> tuple[list[Row], dict[tuple[str, str], np.ndarray]]:
    """A row for each model and measure, and its bootstrapped AUCs. The first row of weights is the whole set."""
    rows, samples, labels = [], {}, data.labels
    for name, by_measure in zip(names, scores):
        for measure, values in zip(measures, by_measure):
            areas = auc(values, labels, weights)
            samples[name, measure] = areas[1:]
            row = {
                "dataset": data.name,
                "rule": name,
                "measure": measure,
                **_statistic("auc", areas),
            }
            if data.is_graded:
                row |= _statistic(
                    "rho", spearman(values, np.array([pair.score for pair in data.pairs]), weights)
                )
            rows.append(row)
    return rows, samples


def _statistic(name: str, values: np.ndarray) -> Row:
    return {name: None if np.isnan(values[0]) else float(values[0]), **summary(name, values[1:])}


def _test(
    rows: list[Row], samples: Mapping[tuple[str, str], np.ndarray], figure: float | None
) -> None:
    """Give one set's rows their marks, and p-values times the number of tests made in that column of the table."""
    present = {name for name, _ in samples}
    rivals = {
        family: variants for family, variants in _RIVALS.items() if present.issuperset(variants)
    }
    opponents = {name for variants in _RIVALS.values() for name in variants}
    tested = [row for row in rows if row["rule"] not in opponents]
    tests = len({row["rule"] for row in tested}) * (2 * len(rivals) + (figure is not None))
    for row in tested:
        own = samples[row["rule"], row["measure"]]
        found = {} if figure is None else {"published": p_better(own, figure)}
        for family, variants in rivals.items():
            found[family] = max(
                p_better(own, samples[variant, row["measure"]]) for variant in variants
            )
        row |= {f"p_{family}": min(p * tests, 1.0) for family, p in found.items()}
        row["marks"] = "".join(
            _MARKS[family][0] for family, p in found.items() if p * tests < LEVEL
        )


def _legend(rows: Sequence[Row], bootstrap: int) -> list[str]:
    used = [
        f"{mark} {what}"
        for family, (mark, what) in _MARKS.items()
        if any(f"p_{family}" in row for row in rows)
    ]
    test = f"t-tests on {bootstrap} bootstrap samples, p < {LEVEL} after the Bonferroni correction"
    return [f"Better than: {'; '.join(used)} ({test})."] if used else []


def _tables(
    found: Mapping[str, list[Row]], control: list[Row], figures: Mapping[str, float]
) -> list[Table]:
    tables = []
    for title, rows in (
        ("", found["rows"] + control),
        ("Single words: ", found.get("baselines", [])),
    ):
        for key, name in (("auc", "AUC"), ("rho", "Spearman ρ")):
            for measure in dict.fromkeys(row["measure"] for row in rows):
                chosen = [
                    row for row in rows if row["measure"] == measure and row.get(key) is not None
                ]
                if chosen:
                    shown = figures if (title, key) == ("", "auc") else {}
                    tables.append(_table(f"{title}{name} under {measure}", chosen, key, shown))
    if found.get("senses"):
        tables.append(
            Table.of(
                "Entailing pairs whose conclusion has more senses than their premise",
                found["senses"],
            )
        )
    return tables


def _table(title: str, rows: Sequence[Row], key: str, figures: Mapping[str, float]) -> Table:
    """Rules down and files across, with the best of each column in bold."""
    cells = [
        {"rule": "published", "dataset": name, "cell": figure} for name, figure in figures.items()
    ]
    for row in sorted(rows, key=lambda row: "control" in row):
        rivals = [
            other[key]
            for other in rows
            if other["dataset"] == row["dataset"] and "control" not in other
        ]
        marks = row.get("marks", "") if key == "auc" else ""
        cells.append(
            row | {"cell": Marked(row[key], marks, len(rivals) > 1 and row[key] == max(rivals))}
        )
        if "paper" in row:
            cells.append(row | {"dataset": f"{row['dataset']}\npaper", "cell": row["paper"]})
    order = list(dict.fromkeys(row["dataset"] for row in cells[len(figures) :]))
    table = Table.pivot(title, cells, ["rule"], ["dataset"], lambda row: row["cell"])
    places = [0, *(table.columns.index(name, 1) for name in order)]
    return Table(
        title,
        [table.columns[at] for at in places],
        [[line[at] for at in places] for line in table.cells],
    )
