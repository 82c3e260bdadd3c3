"""Section 5.2 of the LCC paper: how well the cosines of each model follow people's ratings."""

from __future__ import annotations

import functools
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from catgut._files import PathLike
from catgut._limits import check_count
from catgut.errors import CatgutError
from catgut.experiments import statistics
from catgut.experiments.results import Chart, Progress, Result, Row, Table, silent
from catgut.experiments.similarity_cosines import cosines
from catgut.experiments.similarity_models import NEED_TRIPLES, SETTINGS, Setting, find_setting
from catgut.experiments.similarity_sets import (
    ELLIPSIS,
    FUNCTION_WORDS,
    MODIFIED,
    Pair,
    SimilaritySet,
    read_set,
)
from catgut.experiments.similarity_verbs import Relations, read_triples
from catgut.semantics.models import Model
from catgut.words.vectors import Vectors, VectorSource

EXAMPLES = [
    Path(__file__).parent / "data" / f"example-similarity-{name}.txt"
    for name in ("plain", "ellipsis")
]
_GENERATED = (
    "These example sets are generated from WordNet, not rated by people, and the bundled vectors come from WordNet "
    "too: the figures are not the paper's."
)


def score_similarity(
    files: PathLike | Iterable[PathLike] | None = None,
    models: str | Model | Iterable[str | Model] | None = None,
    *,
    vectors: VectorSource = None,
    triples: PathLike | None = None,
    bootstrap: int = 1000,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Spearman's ρ between each model's cosines and each pair's mean rating, with a bootstrap interval.

    With no ``files`` the bundled examples are scored, and with no ``models``, all that differ on a set. ``triples``
    is a file of ``subject verb object [count]``, which makes verbs' matrices relational and not Kronecker. A pair
    with an unknown word is skipped in every model, and a pair with a zero meaning has cosine 0.

    >>> row = score_similarity(models="additive").rows[0]
    >>> row["dataset"], row["pairs"], row["rho"] > 0.5
    ('example-similarity-plain.txt', 120, True)
    """
    check_count(bootstrap, "the number of bootstrap samples", 0)
    check_count(seed, "the seed", 0)
    settings, sets = (
        _settings(models, triples is not None),
        _read(EXAMPLES if files is None else files),
    )
    phrases = {phrase for found in sets for pair in found.pairs for phrase in pair[:2]}
    uses = (
        {}
        if triples is None
        else read_triples(triples, {phrase.verb for phrase in phrases if phrase.verb})
    )
    nouns = {noun for pairs in uses.values() for pair in pairs for noun in pair}
    space = Vectors.resolve(vectors, nouns.union(*(phrase.words for phrase in phrases)))
    relations = None if triples is None else Relations(uses, space)

    rows: list[Row] = []
    notes, unknown = [_GENERATED] * (files is None), {}
    for found in sets:
        unknown[found.name] = sorted(
            {word for pair in found.pairs for word in _content(pair) if word not in space}
        )
        if sum(all(word in space for word in _content(pair)) for pair in found.pairs) < 3:
            lacking = f"; {space.name} lacks {', '.join(unknown[found.name][:5])}" * bool(
                unknown[found.name]
            )
            raise CatgutError(
                f"{found.name} has fewer than three pairs that can be scored{lacking}"
            )
        for part in _parts(found):
            kept = [pair for pair in part.pairs if all(word in space for word in _content(pair))]
            shapes = {phrase.shape for pair in part.pairs for phrase in pair[:2]}
            chosen = [
                setting
                for setting in settings
                if models is not None or _is_worth_a_row(setting, part)
            ]
            runs = [
                (setting, coordinator)
                for setting in chosen
                for coordinator in setting.coordinators(shapes)
            ]
            weights = (
                statistics.resample(np.arange(len(kept)), bootstrap, statistics.generator(seed))
                if kept
                else None
            )
            for done, (setting, coordinator) in enumerate(runs):
                progress(f"{part.name}: {setting.name}", done, len(runs))
                compose = functools.partial(
                    setting.composition, coordinator=coordinator, known=space
                )
                try:
                    scores = cosines(kept, compose, space, relations)
                except CatgutError as error:
                    raise type(error)(f"{part.name}, model {setting.name}: {error}") from None
                copy = setting.copy if any(ELLIPSIS in shape for shape in shapes) else None
                row = {
                    "dataset": part.name,
                    "model": setting.name,
                    "coordinator": coordinator,
                    "copy": copy,
                }
                rows.append(
                    row
                    | _correlate(scores, kept, weights)
                    | {"skipped": len(part.pairs) - len(kept)}
                )
            progress(part.name, len(runs), len(runs))
            notes += _notes(part.name, shapes, chosen, space)
    if relations is not None:
        unknown[Path(str(triples)).name] = relations.unknown
        if plain := sorted(
            {p.verb for p in phrases if p.verb and p.verb in space and p.verb not in relations}
        ):
            notes.append(
                f"These verbs have no usable triple, so their matrices are Kronecker: {', '.join(plain)}."
            )
    if any(row["zero"] for row in rows):
        notes.append(
            "Where a meaning is the zero vector, its cosines count as 0: see the column zero."
        )
    if any(row["rho"] is None for row in rows):
        notes.append("There is no ρ where all the cosines, or all the ratings, are equal.")
    options = {
        "models": None if models is None else [setting.name for setting in settings],
        "verbs": "kronecker" if triples is None else "relational",
        "triples": triples and os.fspath(triples),
        "bootstrap": bootstrap,
    }
    chart = Chart("rho", ("model", "coordinator"), "dataset", interval=("rho_low", "rho_high"))
    title, notes = "Spearman's ρ with similarity ratings", list(dict.fromkeys(notes))
    return Result(
        title,
        rows,
        space.name,
        options,
        seed,
        unknown,
        notes,
        tables=list(_tables(rows)),
        chart=chart,
    )


def _settings(
    models: str | Model | Iterable[str | Model] | None, has_triples: bool
) -> list[Setting]:
    if models is None:
        return [
            setting for name, setting in SETTINGS.items() if has_triples or name not in NEED_TRIPLES
        ]
    given = models if isinstance(models, Iterable) and not isinstance(models, str) else [models]
    settings = list(dict.fromkeys(map(find_setting, given)))
    if not settings or len({setting.name for setting in settings}) < len(settings):
        raise CatgutError("give one or more models, each with a name of its own")
    if not has_triples and any(SETTINGS[name] in settings for name in NEED_TRIPLES):
        raise CatgutError(
            "the relational model needs a file of subject-verb-object triples (--triples)"
        )
    return settings


def _read(files: PathLike | Iterable[PathLike]) -> list[SimilaritySet]:
    """Files of one name are told apart by their paths."""
    paths = list(files) if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise CatgutError("give one or more files of rated pairs, or None for the bundled examples")
    sets = {path: read_set(path) for path in map(Path, paths)}
    names = Counter(found.name for found in sets.values())
    return [
        found if names[found.name] == 1 else replace(found, name=str(path))
        for path, found in sets.items()
    ]


def _parts(found: SimilaritySet) -> Iterator[SimilaritySet]:
    """The whole set, and then each of its phrase types if it has several."""
    yield found
    if len(kinds := sorted({pair.kind for pair in found.pairs})) > 1:
        for kind in kinds:
            yield SimilaritySet(
                f"{found.name}:{kind}", tuple(pair for pair in found.pairs if pair.kind == kind)
            )


def _content(pair: Pair) -> tuple[str, ...]:
    return pair.first.content + pair.second.content


def _is_worth_a_row(setting: Setting, found: SimilaritySet) -> bool:
    """Whether it differs from a simpler model here, and gives each pair two meanings of one rank."""
    shapes = {(pair.first.shape, pair.second.shape) for pair in found.pairs}
    return setting.suits([shape for pair in shapes for shape in pair]) and all(
        setting.composition(a, None, ()).rank == setting.composition(b, None, ()).rank
        for a, b in shapes
        if a != b
    )


def _correlate(scores: np.ndarray, pairs: Sequence[Pair], weights: np.ndarray | None) -> Row:
    rhos = np.array([np.nan])
    if weights is not None:
        ratings = np.array([pair.score for pair in pairs])
        rhos = statistics.spearman(
            np.nan_to_num(scores), ratings, np.vstack([np.ones(len(pairs)), weights])
        )
    rho = None if np.isnan(rhos[0]) else float(rhos[0])
    return {
        "rho": rho,
        **statistics.summary("rho", rhos[1:]),
        "pairs": len(pairs),
        "zero": int(np.isnan(scores).sum()),
    }


def _notes(
    name: str, shapes: set[str], settings: Sequence[Setting], space: Vectors
) -> Iterator[str]:
    if idle := [setting.name for setting in settings if not setting.suits(shapes)]:
        yield f"{name} has no phrase that sets {' or '.join(idle)} apart from a simpler model."
    if MODIFIED in shapes and any(setting.name.startswith("verb-only") for setting in settings):
        yield "In a phrase with no verb, the verb-only models take the head noun."
    lacking = [word for word in FUNCTION_WORDS if word not in space]
    if lacking and any(setting.copy is None and setting.suits(shapes) for setting in settings):
        yield f"The naive models leave out {', '.join(map(repr, lacking))}, which the vectors lack."


def _tables(rows: Sequence[Row]) -> Iterator[Table]:
    for name in dict.fromkeys(row["dataset"] for row in rows):
        own = [row for row in rows if row["dataset"] == name]
        headings = {
            "model": "model",
            "coordinator": "coordinator",
            "rho": "ρ",
            "rho_low": "2.5%",
            "rho_high": "97.5%",
        }
        keys = [key for key in (*headings, "zero") if key == "rho" or any(row[key] for row in own)]
        title = f"{name}: {own[0]['pairs']} pairs" + f", and {own[0]['skipped']} skipped" * bool(
            own[0]["skipped"]
        )
        yield Table(
            title,
            [headings.get(key, key) for key in keys],
            [[row[key] for key in keys] for row in own],
        )
