"""``catgut learn``."""

from __future__ import annotations

from typing import Annotated

import typer

from catgut.cli import common, score
from catgut.cli.common import option


def learn(
    files: score.Files = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="RULE.npz", help="Save the rule, for --rule."),
    ] = None,
    model: Annotated[
        str,
        option(
            "--model",
            "paper|kraus|mixture",
            "One K and scalar sentences; several; or structural rules.",
        ),
    ] = "paper",
    operators: Annotated[
        int | None, option("--operators", "N", "Kraus operators, for kraus. [default: 2]")
    ] = None,
    size: Annotated[
        int | None, option("--size", "N", "A sentence's size, for kraus. [default: 3]")
    ] = None,
    measure: Annotated[
        str, option("--measure", "NAME", f"What judges matrices: {score.MEASURES}.")
    ] = "k_E",
    margin: Annotated[
        list[float] | None, option("--margin", "C", "A margin to try; repeat it.")
    ] = None,
    step: Annotated[
        list[float] | None, option("--step", "H", "A step size to try; repeat it.")
    ] = None,
    passes: Annotated[
        list[int] | None, option("--passes", "N", "A number of passes to try; repeat it.")
    ] = None,
    folds: Annotated[int, option("--folds", "N", "Folds of cross-validation.")] = 5,
    test: Annotated[float, option("--test", "SHARE", "The share of pairs to hold out.")] = 0.2,
    split: Annotated[
        str, option("--split", "pair|verb", "What stays on one side of a split.")
    ] = "pair",
    shape: score.Shape = None,
    vectors: common.VectorsFile = None,
    taxonomy: common.Taxonomy = None,
    pos: score.Pos = None,
    depth: common.Depth = 10,
    normalise: common.Normalise = "eigenvalue",
    weights: common.Weights = "equal",
    whiten: common.Whiten = False,
    bootstrap: score.Bootstrap = 100,
    seed: common.Seed = 0,
    report: Annotated[
        list[str] | None,
        option("--report", "FILE", "Also write .json, .csv, .tex, .txt, or a .png/.svg/.pdf plot."),
    ] = None,
    json: common.Json = False,
) -> None:
    """Learn a Compr rule from pairs labelled for entailment."""
    from catgut.experiments import learning
    from catgut.experiments.results import check_output

    score.check_outputs(report, [*(files or ()), vectors, taxonomy])
    if output is not None:
        check_output(output, [".npz"], [vectors])
    with common.progress_bar() as progress:
        result = learning.learn(
            files or None,
            model,
            operators=operators,
            size=size,
            measure=measure,
            margins=margin or None,
            steps=step or None,
            passes=passes or None,
            folds=folds,
            test=test,
            split=split,
            shape=shape,
            vectors=vectors,
            taxonomy=taxonomy,
            pos=pos,
            depth=depth,
            normalise=normalise,
            weights=weights,
            whiten=whiten,
            bootstrap=bootstrap,
            seed=seed,
            progress=progress,
        )
    if output is not None:
        result.rule.save(output)
    score.show(result, report, json)
