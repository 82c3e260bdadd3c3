"""Computing Compr from data: section 6 of the Compr paper, and the generalisations that it leaves open."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from catgut._limits import check_count
from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.errors import CatgutError, choose
from catgut.experiments.entailment import CONTROL, CONTROL_NOTE
from catgut.experiments.entailment_sets import EntailmentSet, Sources, read_sets
from catgut.experiments.judging import judge_pairs
from catgut.experiments.matrices import Words, known_pairs
from catgut.experiments.results import Chart, Progress, Result, Row, Table, silent
from catgut.experiments.scoring import encode, pair_scores
from catgut.experiments.splits import check_share, divide, families
from catgut.experiments.statistics import auc, generator, resample, summary
from catgut.experiments.trainable import (
    Family,
    KrausFamily,
    MixtureFamily,
    check_memory,
    margin_loss,
    ranking_loss,
)
from catgut.semantics.measures import find_measure

GRIDS = {
    "paper": ((0.01, 0.1, 1.0), (0.001, 0.01, 0.1), (1, 2, 4, 8)),
    "kraus": ((0.03, 0.3), (0.3, 3.0), (1, 2, 4)),
    "mixture": ((0.03, 0.3), (3.0, 30.0), (1, 2, 4)),
}
"""For each model, the margins, step sizes and numbers of passes among which cross-validation chooses."""
PAIRS_PER_STEP = 8


@dataclass(frozen=True, repr=False)
class Learned(Result):
    """A `Result` with the learned ``rule``, which ``rule.save`` writes."""

    rule: Rule = field(kw_only=True)


def learn(
    files: Sources = None,
    model: str = "paper",
    *,
    operators: int | None = None,
    size: int | None = None,
    measure: str = "k_E",
    margins: Sequence[float] | None = None,
    steps: Sequence[float] | None = None,
    passes: Sequence[int] | None = None,
    folds: int = 5,
    test: float = 0.2,
    split: str = "pair",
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
    progress: Progress | None = None,
) -> Learned:
    """Fit a rule by gradient descent on the pairs of these files, or with None of the bundled examples.

    The ``model`` is the ``"paper"``'s ``tr(n K v Kᵀ)``; ``"kraus"``, with several ``operators`` and sentences of
    some ``size``; or a ``"mixture"`` of all the structural rules. The share ``test`` of the pairs is held out, and
    cross-validation on the rest chooses among ``margins``, ``steps`` and ``passes``. A pair is never parted from its
    reverse; with ``split="verb"``, nor from the other pairs of its verb.

    >>> learned = learn(margins=[0.1], steps=[0.01], passes=[2])
    >>> learned.rule(np.eye(50), np.eye(50)).shape, [row["part"] for row in learned.rows[:2]]
    ((1, 1), ['train', 'test'])
    """
    grid = _grid(choose("model", model, GRIDS), margins, steps, passes)
    measure, test, folds, rng = (
        find_measure(measure).name,
        check_share(test),
        check_count(folds, "folds", 2),
        generator(seed),
    )
    check_count(bootstrap, "the number of bootstrap samples", 0)
    if model != "kraus" and (operators, size) != (None, None):
        raise CatgutError("only the model kraus takes a number of operators and a size")
    if model == "paper" and measure != "k_E":
        raise CatgutError(
            "the paper's model compares numbers, so it takes no other measure than k_E"
        )
    operators = (
        check_count(2 if operators is None else operators, "operators", 1)
        if model == "kraus"
        else 1
    )
    size = check_count(3 if size is None else size, "size", 1) if model == "kraus" else 1
    if measure == "k_corr" and model == "kraus" and size == 1:
        raise CatgutError("k_corr needs sentences of size 2 or more to learn from")
    sets = read_sets(files, shape, ["reversed-SV", "reversed-VO"])
    _check_shapes(sets, model)
    words = Words.of(
        vectors, taxonomy, pos, depth=depth, normalise=normalise, weights=weights, whiten=whiten
    )
    progress = progress or silent
    progress("building matrices", 0, 1)
    known = known_pairs(sets, [words])
    sets, (legs, pairs) = known.sets, _phrases(known.sets, words)
    groups = families(sets, split)
    held = [part == 1 for part in divide(groups, [1 - test, test], rng)]
    for data, part in zip(sets, held):
        if lack := data.only(part).lack() or data.only(~part).lack():
            raise CatgutError(f"{data.name} has too few {split}s to split: in one part {lack}")
    training = np.flatnonzero(~np.concatenate(held))
    family = MixtureFamily(legs) if model == "mixture" else KrausFamily(legs, operators, size)
    trainer = _Trainer(
        family,
        pairs,
        np.concatenate([data.labels for data in sets]),
        model == "paper",
        measure,
        seed,
    )
    trials, best = [], dict(zip(("margin", "step", "passes"), (values[0] for values in grid)))
    if math.prod(map(len, grid)) > 1:
        fold = np.concatenate(
            divide([group[~part] for group, part in zip(groups, held)], [1 / folds] * folds, rng)
        )
        trials = trainer.cross_validate(
            [training[fold == number] for number in range(folds)], grid, progress
        )
        best = max(trials, key=lambda trial: trial["validation"])
    *_, parameters = trainer.descend(training, best["margin"], best["step"], best["passes"])
    if trainer.judge(parameters, training) == -math.inf:
        raise CatgutError(
            "gradient descent diverged: take a smaller step, or normalise the words' matrices"
        )

    rule = family.rule(parameters)
    rule.learned_on = words.space.name
    rivals = {
        "learned": rule,
        "untrained": family.rule(trainer.initial),
        "control": catalogue.rule(CONTROL),
    }
    scores = [
        found[:, 0, 0]
        for found in pair_scores(sets, words, [list(rivals.values())] * len(sets), [measure])
    ]
    pooled = np.concatenate(scores, 1)[:, training]
    limits = [
        1.0 if model == "paper" else _threshold(row, trainer.labels[training]) for row in pooled
    ]
    rows = [
        {"dataset": data.name, "rule": name, "part": part, "measure": measure, "threshold": limit}
        | _judged(values[chosen], data.labels[chosen], limit, group[chosen], bootstrap, seed)
        for data, found, group, out in zip(sets, scores, groups, held)
        for name, values, limit in zip(rivals, found, limits)
        for part, chosen in (("train", ~out), ("test", out))[name != "learned" :]
    ]
    extra: dict[str, Any] = {"selected": best, "cross_validation": trials, "skipped": known.skipped}
    columns = [
        "dataset",
        "rule",
        "part",
        "pairs",
        "accuracy",
        *["accuracy_std"] * (bootstrap > 1),
        "auc",
    ]
    tables = [
        Table.of(f"The model {model}, under {measure}", rows, columns),
        Table.of("Chosen in training", [best]),
    ]
    if isinstance(family, MixtureFamily):
        ranked = sorted(
            zip(family.shares(parameters).tolist(), family.rules), key=lambda term: -term[0]
        )
        extra["terms"] = [
            {"rule": term.id, "formula": term.formula, "share": share} for share, term in ranked
        ]
        tables.append(
            Table.of("The largest terms, by their share of the trace", extra["terms"][:8])
        )
    sizes = {"operators": operators, "size": size} if model == "kraus" else {}
    options = {
        "model": model,
        **sizes,
        "measure": measure,
        **dict(zip(("margins", "steps", "passes"), grid)),
    }
    options |= {
        "folds": folds,
        "test": test,
        "split": split,
        **words.options,
        "shape": shape,
        "bootstrap": bootstrap,
    }
    chart = Chart(
        "accuracy", ["rule", "part"], "dataset", interval=("accuracy_low", "accuracy_high")
    )
    notes = [CONTROL_NOTE, *known.notes]
    return Learned(
        "Learning",
        rows,
        words.space.name,
        options,
        seed,
        known.unknown,
        notes,
        extra,
        tables,
        chart,
        rule=rule,
    )


@dataclass
class _Trainer:
    """The paper's model learns from entailing pairs alone, and is judged by accuracy. The others are judged by AUC."""

    family: Family
    pairs: np.ndarray
    labels: np.ndarray
    as_paper: bool
    measure: str
    seed: int

    @property
    def initial(self) -> np.ndarray:
        return self.family.initial(generator(self.seed))

    def descend(
        self, chosen: np.ndarray, margin: float, step: float, passes: int
    ) -> Iterator[np.ndarray]:
        """The parameters after each pass over the chosen pairs."""
        parameters, rng = self.initial, generator(self.seed)
        for _ in range(passes):
            order = rng.permutation(chosen[self.labels[chosen]] if self.as_paper else chosen)
            for start in range(0, len(order), PAIRS_PER_STEP):
                some = order[start : start + PAIRS_PER_STEP]
                with np.errstate(over="ignore", invalid="ignore"):  # `judge` notices.
                    given = self.family, parameters, self.pairs[some], self.labels[some], margin
                    by_rank = self.measure == "k_corr"
                    _, gradient = (
                        ranking_loss(*given) if by_rank else margin_loss(*given, not self.as_paper)
                    )
                    parameters = parameters - step * gradient
            yield parameters

    def judge(self, parameters: np.ndarray, chosen: np.ndarray) -> float:
        phrases, ends = np.unique(self.pairs[chosen], return_inverse=True)
        with np.errstate(over="ignore", invalid="ignore"):
            sentences, _ = self.family.sentences(parameters, phrases)
        if not (abs(sentences) < 1e100).all():
            return -math.inf
        scores = judge_pairs(sentences, ends.reshape(-1, 2), [find_measure(self.measure)])[0, 0]
        if self.as_paper:
            return float(((scores >= 1) == self.labels[chosen]).mean())
        return float(auc(scores, self.labels[chosen], np.ones((1, len(chosen))))[0])

    def cross_validate(
        self, folds: list[np.ndarray], grid: Sequence[Sequence[Any]], progress: Progress
    ) -> list[Row]:
        if any(len(set(self.labels[fold])) < 2 for fold in folds):
            raise CatgutError(
                f"there are too few pairs to give each of {len(folds)} folds both classes: take fewer"
            )
        found: dict[tuple[float, float, int], list[float]] = {}
        runs = list(itertools.product(grid[0], grid[1], range(len(folds))))
        for done, (margin, step, out) in enumerate(runs, 1):
            rest = np.concatenate(folds[:out] + folds[out + 1 :])
            for passes, parameters in enumerate(self.descend(rest, margin, step, max(grid[2])), 1):
                if passes in grid[2]:
                    found.setdefault((margin, step, passes), []).append(
                        self.judge(parameters, folds[out])
                    )
            progress("cross-validating", done, len(runs))
        return [
            {"margin": margin, "step": step, "passes": passes, "validation": float(np.mean(values))}
            for (margin, step, passes), values in found.items()
        ]


def _grid(model: str, *given: Any) -> list[list[Any]]:
    grid = [
        list(
            usual
            if values is None
            else dict.fromkeys([values] if isinstance(values, Real) else values)
        )
        for values, usual in zip(given, GRIDS[model])
    ]
    for name, values in zip(("margins", "steps", "passes"), grid):
        if not values or not all(
            isinstance(value, Real) and 0 < float(value) < math.inf for value in values
        ):
            raise CatgutError(f"{name} must be finite numbers above 0, not {values!r}")
    return [*grid[:2], [check_count(count, "the number of passes", 1) for count in grid[2]]]


def _check_shapes(sets: Sequence[EntailmentSet], model: str) -> None:
    for data in sets:
        if data.shape == "word" or not data.is_labelled:
            raise CatgutError(
                f"learning needs phrases labelled true or false, which {data.name} does not have"
            )
        if data.shape == "SVO" and (
            model != "mixture" or any(other.shape != "SVO" for other in sets)
        ):
            raise CatgutError(
                f"{data.name} has the shape SVO. Two-input rules are learned from SV and VO files: leave it out, "
                "or learn a three-input rule from SVO files alone, with the model mixture"
            )


def _phrases(sets: Sequence[EntailmentSet], words: Words) -> tuple[list[np.ndarray], np.ndarray]:
    """The distinct phrases, as a stack of matrices for each leg (n, v, o), and each pair's two phrase numbers."""
    keys, encoded = encode(sets, words)
    in_leg_order = np.concatenate(
        [pairs[..., :: -1 if data.shape == "VO" else 1] for data, pairs in zip(sets, encoded)]
    )
    phrases, ends = np.unique(
        in_leg_order.reshape(2 * len(in_leg_order), -1), axis=0, return_inverse=True
    )
    check_memory(8 * phrases.size * words.space.dim**2)
    matrices = words.stack(keys)
    if np.iscomplexobj(matrices):
        raise CatgutError("learning needs real vectors")
    return [matrices[leg] for leg in phrases.T], ends.reshape(-1, 2)


def _threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """The score from which to predict entailment that is right most often."""
    limits = np.unique(scores)
    gain = np.sort(scores[~labels]).searchsorted(limits) - np.sort(scores[labels]).searchsorted(
        limits
    )
    return float(limits[gain.argmax()])


def _judged(
    scores: np.ndarray,
    labels: np.ndarray,
    limit: float,
    groups: np.ndarray,
    samples: int,
    seed: int,
) -> Row:
    right, weights = (scores >= limit) == labels, resample(groups, samples, generator(seed))
    return {
        "pairs": len(scores),
        "accuracy": float(right.mean()),
        **summary("accuracy", weights @ right / weights.sum(1)),
        "auc": float(auc(scores, labels, np.ones((1, len(scores))))[0]),
    }
