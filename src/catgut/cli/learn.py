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
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.npz",
            help="Save the rule, for --rule; or from sentences the model, for --learned.",
        ),
    ] = None,
    model: Annotated[
        str,
        option(
            "--model",
            "paper|kraus|mixture|mult",
            "One K; several; structural rules, for phrases; or only words, for sentences.",
        ),
    ] = "paper",
    operators: Annotated[
        int | None, option("--operators", "N", "Kraus operators, for kraus. [default: 2]")
    ] = None,
    size: Annotated[
        int | None,
        option("--size", "N", "A sentence's size. [default: 3 for kraus; 8 for sentences]"),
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
    held_out: Annotated[
        list[str] | None,
        option("--held-out", "FILE", "Sentences to report on, in place of --test."),
    ] = None,
    shape: Annotated[
        str | None,
        option("--shape", "SV|VO|SVO|sentence", "What the texts are, if that is not plain."),
    ] = None,
    premise: score.PremiseColumn = None,
    conclusion: score.ConclusionColumn = None,
    label: Annotated[str | None, option("--label", "COLUMN", "The column of labels.")] = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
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
    """Learn a Compr rule from labelled pairs, and from whole sentences the words too."""
    from catgut.experiments import learning
    from catgut.experiments.results import check_output

    inputs = [*(files or ()), *(held_out or ()), vectors, taxonomy, lexicon]
    score.check_outputs(report, inputs)
    if output is not None:
        check_output(output, [".npz"], inputs)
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
            held_out=held_out or None,
            columns=score.named_columns(premise=premise, conclusion=conclusion, label=label),
            lexicon=common.lexicon_of(lexicon, extend),
            progress=progress,
        )
    if output is not None:
        (result.rule if result.model is None else result.model).save(output)
    score.show(result, report, json)
