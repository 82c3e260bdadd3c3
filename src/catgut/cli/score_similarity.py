"""``catgut score similarity``."""

from __future__ import annotations

from typing import Annotated

from catgut.cli import common
from catgut.cli.common import Copies, Json, Seed, VectorsFile, argument, option, progress_bar
from catgut.cli.score import (
    Bootstrap,
    ConclusionColumn,
    GroupBy,
    Outputs,
    PairsFile,
    PremiseColumn,
    Scheduler,
    Workers,
    check_outputs,
    check_pairs_file,
    named_columns,
    show,
)
from catgut.cli.verbs import VerbsFile

_MODELS = (
    "verb-only, verb-only-tensor, naive-additive, naive-multiplicative, additive, multiplicative, "
    "kronecker, relational or tensor; the last four also with -frobenius or -k-extension. "
    "With --verbs, also learned. Repeat it for several. [default: all that apply]"
)


def similarity(
    files: Annotated[
        list[str] | None, argument("[FILE]...", "Rated pairs; the bundled examples if none.")
    ] = None,
    model: Annotated[list[str] | None, option("--model", "MODEL", _MODELS)] = None,
    copy: Copies = None,
    vectors: VectorsFile = None,
    verbs: VerbsFile = None,
    triples: Annotated[
        str | None,
        option(
            "--triples",
            "FILE",
            "Rows of subject verb object [count], for relational verb matrices.",
        ),
    ] = None,
    bootstrap: Bootstrap = 1000,
    seed: Seed = 0,
    shape: Annotated[
        str | None, option("--shape", "sentence", "Read the texts as whole sentences.")
    ] = None,
    premise: PremiseColumn = None,
    conclusion: ConclusionColumn = None,
    rating: Annotated[str | None, option("--rating", "COLUMN", "The column of ratings.")] = None,
    group_by: GroupBy = None,
    pairs: PairsFile = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    output: Outputs = None,
    json: Json = False,
) -> None:
    """Correlate each model's cosines with people's ratings (LCC paper, Tables 7 and 8)."""
    from catgut.experiments import score_similarity

    inputs = [*(files or ()), *(copy or ()), vectors, verbs, triples, lexicon]
    check_outputs(output, inputs)
    check_pairs_file(pairs, [*inputs, *(output or ())])
    with progress_bar() as progress:
        result = score_similarity(
            files or None,
            models=model or None,
            copy=tuple(copy or ()),
            vectors=vectors,
            verbs=verbs,
            triples=triples,
            bootstrap=bootstrap,
            seed=seed,
            shape=shape or (None if pairs is None else "sentence"),
            columns=named_columns(premise=premise, conclusion=conclusion, rating=rating),
            group_by=group_by,
            lexicon=common.lexicon_of(lexicon, extend),
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if pairs is not None:
        result.save_pairs(pairs)
    show(result, output, json)
