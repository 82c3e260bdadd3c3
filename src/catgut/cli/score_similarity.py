"""``catgut score similarity``."""

from __future__ import annotations

from typing import Annotated

from catgut.cli.common import Copies, Json, Seed, VectorsFile, argument, option, progress_bar
from catgut.cli.score import Bootstrap, Outputs, check_outputs, show

_MODELS = (
    "verb-only, verb-only-tensor, naive-additive, naive-multiplicative, additive, multiplicative, "
    "kronecker, relational or tensor; the last four also with -frobenius or -k-extension. "
    "Repeat it for several. [default: all that apply]"
)


def similarity(
    files: Annotated[
        list[str] | None, argument("[FILE]...", "Rated pairs; the bundled examples if none.")
    ] = None,
    model: Annotated[list[str] | None, option("--model", "MODEL", _MODELS)] = None,
    copy: Copies = None,
    vectors: VectorsFile = None,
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
    output: Outputs = None,
    json: Json = False,
) -> None:
    """Correlate each model's cosines with people's ratings (LCC paper, Tables 7 and 8)."""
    from catgut.experiments import score_similarity

    check_outputs(output, [*(files or ()), *(copy or ()), vectors, triples])
    with progress_bar() as progress:
        result = score_similarity(
            files or None,
            models=model or None,
            copy=tuple(copy or ()),
            vectors=vectors,
            triples=triples,
            bootstrap=bootstrap,
            seed=seed,
            progress=progress,
        )
    show(result, output, json)
