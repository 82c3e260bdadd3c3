"""How time and memory grow with the size of a job."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cases import LCC, PREGROUP, RNG, clauses, mixed_sentences, random_psd
from measure import Job

import catgut

_FOLDER = tempfile.TemporaryDirectory()
_NOUNS = "cat dog bird animal person teacher car vehicle tree plant tool hammer"
_VERBS = "run move climb speak whisper eat consume fly travel sing grow change"


class Growth(NamedTuple):
    """A job that is run at its usual size and at ten times that.

    Attributes:
        title: What the size counts, and what the job is.
        size: The usual size.
        job: Sets up the job for a size.
        needs: The growth that the job cannot do without.
    """

    title: str
    size: int
    job: Callable[[int], Job]
    needs: str


def _cpm_value(words: int, dim: int, rule: str) -> Job:
    """From a text of this many words to its density matrix."""
    text = "bob saw men" + " with old hats" * (words // 3 - 1)
    arrays = {word: random_psd(RNG, dim, rank=10) / 10 for word in set(text.split())}

    def job() -> object:
        reading = next(catgut.iter_readings(text, lexicon=PREGROUP))
        return catgut.evaluate(reading, arrays, semantics="cpm", rule=rule)

    return job


def _first_reading(words: int) -> Job:
    text = clauses(words // 4 - 1)
    return lambda: next(catgut.iter_readings(text, lexicon=LCC)).term


def _entailment_set(rows: int) -> Job:
    """Scoring a file of random pairs, which are labelled true and false by turns."""
    from catgut.experiments import score_entailment

    nouns, verbs = _NOUNS.split(), _VERBS.split()

    def phrases() -> list[str]:
        return [f"{RNG.choice(nouns)} {RNG.choice(verbs)} {RNG.choice(nouns)}" for _ in range(rows)]

    path = Path(_FOLDER.name) / f"random-{rows}-SVO.txt"
    with path.open("w") as file:
        for row, (premise, conclusion) in enumerate(zip(phrases(), phrases())):
            label = "T" if row % 2 == 0 else "F"
            file.write(f"{premise},{conclusion},{label}\n")
    return lambda: score_entailment([path])


def _vector_file(words: int) -> Job:
    """One entailment, from a file of which it needs four words."""
    needed = ["cat", "climb", "mammal", "move"]
    filler = [f"w{index}" for index in range(words - len(needed))]
    numbers = " ".join(f"{value:.5f}" for value in RNG.normal(size=50))
    path = Path(_FOLDER.name) / f"{words}.txt"
    with path.open("w") as file:
        file.writelines(f"{word} {numbers}\n" for word in needed + filler)
    return lambda: catgut.entails("cats climb", "mammals move", vectors=path)


GROWTH = [
    Growth(
        title="words, pregroup text to CPM value, m = 50",
        size=12,
        job=lambda words: _cpm_value(words, dim=50, rule="mult"),
        needs="linear",
    ),
    Growth(
        title="the same under a sum of rules",
        size=12,
        job=lambda words: _cpm_value(words, dim=50, rule="traced-addition"),
        needs="linear",
    ),
    Growth(
        title="words, first LCC reading of repeated ellipsis",
        size=12,
        job=_first_reading,
        needs="cubic",
    ),
    Growth(
        title="dimension, 15 words in CPM",
        size=30,
        job=lambda dim: _cpm_value(words=15, dim=dim, rule="mult"),
        needs="cubic, for the psd check",
    ),
    Growth(
        title="sentences in a batch",
        size=1000,
        job=lambda count: mixed_sentences(count)["catgut"],
        needs="linear",
    ),
    Growth(
        title="rows of an entailment set, 15 models",
        size=200,
        job=_entailment_set,
        needs="linear",
    ),
    Growth(
        title="words in a vector file, for entails",
        size=40_000,
        job=_vector_file,
        needs="linear time, constant memory",
    ),
]
