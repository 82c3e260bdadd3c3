"""Each case is a function from a size to a job. The run compares the usual size with ten times that."""

from __future__ import annotations

import tempfile
from pathlib import Path

from cases import LCC, PREGROUP, RNG, clauses, mixed_sentences, random_psd

import catgut

_FOLDER = tempfile.TemporaryDirectory()


def _sentence(words):
    return "bob saw men" + " with old hats" * (words // 3 - 1)


def _value(text, m, rule):
    arrays = {word: random_psd(RNG, m, rank=10) / 10 for word in set(text.split())}
    return lambda: catgut.evaluate(
        next(catgut.iter_readings(text, lexicon=PREGROUP)), arrays, semantics="cpm", rule=rule
    )


def _first_reading(words):
    return lambda: next(catgut.iter_readings(clauses(words // 4 - 1), lexicon=LCC)).term


def _data_set(rows):
    from catgut.experiments import score_entailment

    words = [
        "cat",
        "dog",
        "bird",
        "animal",
        "person",
        "teacher",
        "car",
        "vehicle",
        "tree",
        "plant",
        "tool",
        "hammer",
    ]
    verbs = [
        "run",
        "move",
        "climb",
        "speak",
        "whisper",
        "eat",
        "consume",
        "fly",
        "travel",
        "sing",
        "grow",
        "change",
    ]
    phrases = [
        f"{RNG.choice(words)} {RNG.choice(verbs)} {RNG.choice(words)}" for _ in range(2 * rows)
    ]
    path = Path(_FOLDER.name) / f"random-{rows}-SVO.txt"
    path.write_text(
        "".join(f"{phrases[i]},{phrases[rows + i]},{'TF'[i % 2]}\n" for i in range(rows))
    )
    return lambda: score_entailment([path])


def _vector_file(words):
    path = Path(_FOLDER.name) / f"{words}.txt"
    numbers = " ".join(f"{x:.5f}" for x in RNG.normal(size=50))
    with path.open("w") as file:
        file.writelines(
            f"{word} {numbers}\n"
            for word in ["cat", "climb", "mammal", "move", *(f"w{i}" for i in range(words - 4))]
        )
    return lambda: catgut.entails("cats climb", "mammals move", vectors=path)


GROWTH = [
    (
        "words, pregroup text to CPM value, m = 50",
        12,
        lambda words: _value(_sentence(words), 50, "mult"),
        "linear",
    ),
    (
        "the same under a sum of rules",
        12,
        lambda words: _value(_sentence(words), 50, "traced-addition"),
        "linear",
    ),
    ("words, first LCC reading of repeated ellipsis", 12, _first_reading, "cubic"),
    (
        "dimension, 15 words in CPM",
        30,
        lambda m: _value(_sentence(15), m, "mult"),
        "cubic, for the psd check",
    ),
    ("sentences in a batch", 1000, lambda count: mixed_sentences(count)["catgut"], "linear"),
    ("rows of an entailment set, 15 models", 200, _data_set, "linear"),
    ("words in a vector file, for entails", 40_000, _vector_file, "linear time, constant memory"),
]
