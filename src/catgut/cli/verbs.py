"""The commands that go from a corpus to verbs' matrices: triples and verbs."""

from __future__ import annotations

from typing import Annotated

import typer

from catgut import __version__
from catgut._files import check_target
from catgut.cli import common
from catgut.cli.common import argument, option, print_json, say

VerbsFile = Annotated[
    str | None,
    option("--verbs", "FILE.npz", "What 'catgut verbs' learned from the same --vectors."),
]
_SHOWN_VERBS = 10


def triples(
    corpus: Annotated[
        list[str], argument("CORPUS...", "English text in UTF-8, gzipped if the name ends in .gz.")
    ],
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="TRIPLES", help="A .tsv or .tsv.gz file.")
    ],
    workers: Annotated[
        int | None, option("--workers", "N", "Local processes. [default: one a core]")
    ] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", "ADDRESS", "Run on this Dask scheduler's workers.")
    ] = None,
    json: common.Json = False,
) -> None:
    """Parse a corpus, and count its subject, verb, object triples."""
    from catgut.experiments.corpora import extract_triples

    check_target(output, corpus)
    with common.progress_bar() as show:
        found = extract_triples(
            *corpus,
            workers=workers,
            scheduler=scheduler,
            progress=lambda stage, done: show(f"{stage}: {done:,} sentences", done),
        )
    found.save(output)
    if json:
        print_json(
            {
                "output": output,
                "triples": found.counts.total(),
                "distinct": len(found.counts),
                "sentences": found.sentences,
                "skipped": found.skipped,
                "corpus": corpus,
                "version": __version__,
            }
        )
        return
    say(f"Wrote {output}: {found.counts.total():,} triples, {len(found.counts):,} distinct.")
    say(f"Of {found.sentences:,} sentences, {found.skipped:,} were too long or had no reading.")


def verbs(
    triples: Annotated[str, argument("TRIPLES", "Rows of subject verb object [count].")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="VERBS", help="A .npz file.")],
    vectors: common.VectorsFile = None,
    method: Annotated[
        str, option("--method", "regression|skip-gram", "The objective.")
    ] = "regression",
    shape: Annotated[
        str, option("--shape", "matrices|cube", "A matrix for each argument, or one cube.")
    ] = "matrices",
    penalty: Annotated[
        float, option("--penalty", "X", "The weight of an array's squared norm in its loss.")
    ] = 10.0,
    min_count: Annotated[
        int, option("--min-count", "N", "How often a verb must occur to be learned.")
    ] = 5,
    only: Annotated[
        list[str] | None, option("--only", "VERB", "Learn only this lemma; repeat it.")
    ] = None,
    seed: common.Seed = 0,
    json: common.Json = False,
) -> None:
    """Learn verbs' matrices or cubes from triples, and save them for --verbs."""
    from catgut.words.verb_learning import learn_verbs
    from catgut.words.verbs import check_save

    check_save(output, [triples, vectors])
    with common.progress_bar() as progress:
        learned = learn_verbs(
            triples,
            vectors,
            method=method,
            shape=shape,
            penalty=penalty,
            min_count=min_count,
            only=only or None,
            seed=seed,
            progress=progress,
        )
    learned.save(output)
    missing = [verb for verb in only or () if verb not in learned]
    if json:
        options = {
            "method": method,
            "shape": shape,
            "penalty": penalty,
            "min_count": min_count,
            "seed": seed,
        }
        print_json(
            {
                "output": output,
                "verbs": len(learned),
                "missing": missing,
                "dim": learned.dim,
                "options": options,
                "version": __version__,
            }
        )
        return
    say(f"Wrote {output}: {len(learned):,} verbs, as {shape} in {learned.dim:,} dimensions.")
    if missing:
        common.print_notes([f"too few triples for {common.first_few(missing, _SHOWN_VERBS)}"])
