"""The search for better rules: choose on the pairs of some verbs, and report on those of the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from catgut._files import PathLike
from catgut._limits import check_count
from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.errors import CatgutError
from catgut.experiments.candidates import behaviour, enumerated, ways_to_build
from catgut.experiments.checkpoints import Checkpoint
from catgut.experiments.entailment import CONTROL, CONTROL_NOTE, measure_list, named_rules
from catgut.experiments.entailment_sets import EntailmentSet, Sources, read_sets
from catgut.experiments.executors import Task, open_executor, run_tasks
from catgut.experiments.matrices import AS_IN_PAPER, Words, known_pairs
from catgut.experiments.results import Chart, Progress, Result, Row, Table, silent
from catgut.experiments.scoring import Batch, batches, pair_scores
from catgut.experiments.splits import check_share, divide, families
from catgut.experiments.statistics import auc, generator, resample, summary

ALL = "all files"
_PAPER_MEASURES = ("k_E", "k_BA")
_SHOWN = ("rank", "rule", "measure", "matrices", "select", "auc", "low", "high")


def search(
    files: Sources = None,
    rules: Any = None,
    *,
    measures: str | Sequence[str] = ("k_E", "k_BA", "k_corr", "k_dir"),
    pos: str | Sequence[str] = ("all", "role"),
    depth: int | Sequence[int | None] = 10,
    normalise: str | Sequence[str] = ("eigenvalue", "none"),
    weights: str | Sequence[str] = ("equal", "rank"),
    whiten: bool | Sequence[bool] = (False, True),
    test: float = 0.5,
    top: int = 5,
    shape: str | None = None,
    vectors: Any = None,
    taxonomy: Any = None,
    bootstrap: int = 1000,
    seed: int = 0,
    checkpoint: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Result:
    """Rank rules on these files, or with None on the bundled examples: on each file, and on all by their mean AUC.

    ``rules`` are by default all those with two or three inputs, and mixtures of them. Each meets every combination
    of the ``measures`` and of the options of the matrices, from ``pos`` to ``whiten``. A rule's row has the one with
    the best ``select``: the AUC on the verbs kept for choosing. Its ``auc`` is on the share ``test`` of other verbs,
    with an interval for the ``top`` rows. Work runs on ``workers`` local processes, one for each core by default; or
    on a Dask ``scheduler``; or on your ``executor``. It resumes from a ``checkpoint`` file.

    >>> found = search(rules=["mult", "traced-addition"], pos="role", weights="rank", whiten=False, workers=1)
    >>> found.rows[0]["dataset"], found.rows[0]["rule"]
    ('all files', 'traced-addition')
    """
    sets = read_sets(files, shape, ["mixed-SV", "mixed-VO", "mixed-SVO"])
    for data in sets:
        if data.shape == "word" or not data.is_labelled:
            raise CatgutError(
                f"a search needs phrases labelled true or false, which {data.name} does not have"
            )
    named, measures = enumerated() if rules is None else named_rules(rules), measure_list(measures)
    if rules is not None and not all(
        any(rule.inputs <= len(data.roles) for data in sets) for rule in named.values()
    ):
        raise CatgutError("a rule with three inputs needs a file of the shape SVO")
    grid = {"pos": _several(pos), "depth": _several(depth), "normalise": _several(normalise)}
    grid |= {"weights": _several(weights), "whiten": _several(whiten)}
    test, top, rng, progress = (
        check_share(test),
        check_count(top, "top", 1),
        generator(seed),
        progress or silent,
    )
    check_count(bootstrap, "the number of bootstrap samples", 0)
    options = {"measures": measures, **grid, "test": test}

    with open_executor(executor, scheduler, workers) as running:
        progress("reading vectors", 0, 1)
        ways, digest = ways_to_build(sets, vectors, taxonomy, grid)
        known = known_pairs(sets, ways)
        sets, groups = known.sets, families(known.sets, "verb")
        held = [part == 1 for part in divide(groups, [1 - test, test], rng)]
        for data, part in zip(sets, held):
            if lack := data.only(part).lack() or data.only(~part).lack():
                raise CatgutError(
                    f"{data.name} has too few unrelated verbs to split: in one part {lack}"
                )
        paper = {name: catalogue.rule(name) for name in catalogue.NAMES}
        rounds = [_Round(ways[0], paper, _PAPER_MEASURES)]
        rounds += [
            _Round(words, {**named, "": catalogue.rule(CONTROL)}, measures) for words in ways[1:]
        ]
        parts = {
            f"{at}/{number}": (round_, number)
            for at, round_ in enumerate(rounds)
            for number in range(len(sets))
        }
        inputs = {
            "data": [(data.shape, data.pairs) for data in sets],
            "vectors or hyponyms": digest,
            "rules": [
                (name, rules is None or behaviour(rule, ways[0].space.dim))
                for name, rule in named.items()
            ],
            "options": options | {"seed": seed},
            "splits": [part.tolist() for part in held],
        }
        shapes = {
            key: (len(r.fitting(sets[number])), len(r.measures), 2)
            for key, (r, number) in parts.items()
        }
        saved = Checkpoint(checkpoint, inputs, shapes)
        left = (
            (key, r, sets[number], held[number])
            for key, (r, number) in parts.items()
            if key not in saved.done
        )
        progress("scoring rules", len(saved.done), len(parts))
        for key, areas in run_tasks(running, (_task(*part) for part in left)):
            saved.add(key, areas)
            progress("scoring rules", len(saved.done), len(parts))

    for key, (round_, number) in parts.items():
        round_.areas[number] = dict(zip(round_.fitting(sets[number]), saved.done[key]))
    draws = resample(
        np.concatenate([group[part] for group, part in zip(groups, held)]), bootstrap, rng
    )
    draws_of = np.split(draws, np.cumsum([part.sum() for part in held])[:-1], 1)
    intervals = _Intervals([data.only(part) for data, part in zip(sets, held)], draws_of)
    scopes = {ALL: list(range(len(sets)))} if len(sets) > 1 else {}
    scopes |= {data.name: [number] for number, data in enumerate(sets)}
    rows: list[Row] = []
    extra: dict[str, list[Any]] = {"control": [], "paper_model": [], "words": []}
    tables = []
    for done, (scope, numbers) in enumerate(scopes.items()):
        progress("finding intervals", done, len(scopes))
        entries = [entry for round_ in rounds[1:] for entry in round_.entries(numbers)]
        ruled = [entry for entry in entries if entry.name]
        if not ruled:
            continue
        ranked = [
            {
                "dataset": scope,
                "rank": rank,
                **entry.row(),
                **(intervals(entry) if rank <= top else {}),
            }
            for rank, entry in enumerate(_best_of_each(ruled, lambda entry: entry.name), 1)
        ]
        rivals = {
            "control": [entry for entry in entries if not entry.name],
            "paper_model": rounds[0].entries(numbers),
        }
        for key, found in rivals.items():
            (entry,) = _best_of_each(found, lambda entry: None)
            extra[key].append({"dataset": scope, **entry.row(), **intervals(entry)})
        extra["words"] += [
            {"dataset": scope, **e.row()} for e in _best_of_each(ruled, lambda entry: entry.round_)
        ]
        beside = [
            extra["paper_model"][-1] | {"rank": "paper"},
            extra["control"][-1] | {"rank": "control"},
        ]
        shown = [
            row | {"low": row.get("auc_low"), "high": row.get("auc_high")}
            for row in ranked[:top] + beside
        ]
        tables.append(Table.of(f"The best of {len(ranked)} rules on {scope}", shown, _SHOWN))
        rows += ranked
    if len(rounds) > 2:
        first = [row for row in extra["words"] if row["dataset"] == rows[0]["dataset"]]
        columns = ("matrices", "rule", "measure", "select", "auc")
        tables.append(
            Table.of(f"Ways to build the matrices, on {rows[0]['dataset']}", first, columns)
        )
    extra["split"] = [
        _split(data, part) | {"skipped": known.skipped[data.name]} for data, part in zip(sets, held)
    ]
    sizes = [sum(row[f"{part}_pairs"] for row in extra["split"]) for part in ("select", "test")]
    notes = [
        f"Everything is chosen by 'select', the AUC on {sizes[0]} pairs. 'auc' is on the {sizes[1]} pairs of the other "
        "verbs, with a 95% interval from resampling those verbs. 'paper' is the best of the Compr paper's 15 models "
        "on these files, with its own matrices and measures.",
        CONTROL_NOTE,
        *known.notes,
    ]
    options |= {"taxonomy": ways[0].options["taxonomy"], "shape": shape, "bootstrap": bootstrap}
    beside = [
        row | {"rule": key.replace("_", " ")}
        for key in ("paper_model", "control")
        for row in extra[key]
    ]
    chart = Chart(
        "auc",
        ["rule"],
        "dataset",
        interval=("auc_low", "auc_high"),
        limit=max(top, 15),
        beside=beside,
    )
    return Result(
        "Search",
        rows,
        ways[0].space.name,
        options,
        seed,
        known.unknown,
        notes,
        extra,
        tables,
        chart,
    )


class _Round:
    """Rules and measures under one way to build words. The control has the empty name."""

    def __init__(self, words: Words, rules: Mapping[str, Rule], measures: Sequence[str]) -> None:
        self.words, self.rules, self.measures = words, rules, measures
        self.areas: dict[int, dict[str, np.ndarray]] = {}
        """For each set and rule, an array [measure, part] of AUCs."""

    def fitting(self, data: EntailmentSet) -> dict[str, Rule]:
        return {name: rule for name, rule in self.rules.items() if rule.inputs <= len(data.roles)}

    def entries(self, numbers: Sequence[int]) -> list[_Entry]:
        return [
            _Entry(self, name, measure, numbers, *areas)
            for name in self.rules
            if all(name in self.areas[number] for number in numbers)
            for measure, areas in zip(
                self.measures, np.mean([self.areas[at][name] for at in numbers], 0).tolist()
            )
        ]


@dataclass(frozen=True)
class _Entry:
    """One candidate's mean AUCs on the sets with these numbers."""

    round_: _Round
    name: str
    measure: str
    numbers: Sequence[int]
    select: float
    auc: float

    def row(self) -> Row:
        words = {
            key: value for key, value in self.round_.words.options.items() if key != "taxonomy"
        }
        changed = [
            (key, value) for key, value in words.items() if value != AS_IN_PAPER.get(key, "all")
        ]
        flags = [f"--{key}" if value is True else f"--{key} {value}" for key, value in changed]
        words["matrices"] = " ".join(flags) or "the paper's"
        return {
            "rule": self.name or CONTROL,
            "measure": self.measure,
            **words,
            "select": self.select,
            "auc": self.auc,
        }


@dataclass(frozen=True)
class _Intervals:
    """The held-out pairs, and bootstrap samples of their verbs that are drawn across all the sets together."""

    sets: Sequence[EntailmentSet]
    weights: Sequence[np.ndarray]

    def __call__(self, entry: _Entry) -> Row:
        if not len(self.weights[0]):
            return {}
        sets, weights = zip(
            *((self.sets[number], self.weights[number]) for number in entry.numbers)
        )
        scores = pair_scores(
            sets,
            entry.round_.words,
            [[entry.round_.rules[entry.name]]] * len(sets),
            [entry.measure],
        )
        areas = [
            auc(found[0, 0, 0], data.labels, own) for found, data, own in zip(scores, sets, weights)
        ]
        return summary("auc", np.mean(areas, 0))


def _best_of_each(entries: Sequence[_Entry], key: Any) -> list[_Entry]:
    """The best entry for each key, best first. Of equals the earlier wins, so the held-out AUC decides nothing."""
    best: dict[Any, _Entry] = {}
    for entry in sorted(entries, key=lambda entry: -round(entry.select, 12)):
        best.setdefault(key(entry), entry)
    return list(best.values())


def _task(key: str, round_: _Round, data: EntailmentSet, held: np.ndarray) -> Task:
    """The matrices travel with the task, so a worker needs none of the files."""
    parts = [(places, batch) for _, places, batch in batches([data], round_.words)]
    arguments = (parts, list(round_.fitting(data).values()), round_.measures, data.labels, held)
    return key, sum(batch.words.matrices.nbytes for _, batch in parts), _areas, arguments


def _areas(
    parts: Sequence[tuple[np.ndarray, Batch]],
    rules: Sequence[Rule],
    measures: Sequence[str],
    labels: np.ndarray,
    held: np.ndarray,
) -> np.ndarray:
    """The AUCs as an array [rule, measure, part]."""
    scores, weights = (
        np.empty((len(rules), len(measures), len(labels))),
        np.stack([~held, held]).astype(float),
    )
    for places, batch in parts:
        scores[..., places] = [found[:, 0] for found in batch.scores(rules, measures)]
    return np.array(
        [[auc(values, labels, weights) for values in by_measure] for by_measure in scores]
    )


def _split(data: EntailmentSet, held: np.ndarray) -> Row:
    row: Row = {"dataset": data.name}
    for name, part in (("select", data.only(~held)), ("test", data.only(held))):
        verbs = sorted({pair.premise[data.roles.index("verb")] for pair in part.pairs})
        row |= {f"{name}_pairs": len(part.pairs), f"{name}_verbs": verbs}
    return row


def _several(values: Any) -> list[Any]:
    found = (
        list(dict.fromkeys(values))
        if isinstance(values, Sequence) and not isinstance(values, str)
        else [values]
    )
    if not found:
        raise CatgutError("give at least one value for each option of the matrices")
    return found
