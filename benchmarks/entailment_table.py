"""The Compr paper's Table 2 on three reversed sets: `score_entailment` against a plain loop.

Both sides start from built word matrices, and give the bootstrap's mean AUC for each file, rule and
measure. The loop takes its AUC from scikit-learn.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import catgut
from catgut.compr.catalogue import NAMES
from catgut.experiments import score_entailment
from catgut.experiments.entailment_sets import EXAMPLES, read_set

SAMPLES = 100
Means = dict[tuple[str, str, str], float]
"""The mean AUC, by the names of the file, the rule and the measure."""


def k_E(a: np.ndarray, b: np.ndarray) -> float:
    negative_eigenvalues = np.minimum(np.linalg.eigvalsh(b - a), 0)
    return 1 - np.linalg.norm(negative_eigenvalues) / np.linalg.norm(a)


def k_BA(a: np.ndarray, b: np.ndarray) -> float:
    eigenvalues = np.linalg.eigvalsh(b - a)
    return eigenvalues.sum() / abs(eigenvalues).sum() if eigenvalues.any() else 1.0


def contenders(data: Path | None) -> dict[str, Callable[[], Means]]:
    """Two ways to one table: on the files in ``data``, or with None on the bundled examples."""
    stem = data / "entailment" / "reversed" if data else EXAMPLES / "example-reversed"
    files = [f"{stem}-{shape}.txt" for shape in ("SV", "VO", "SVO")]
    space = catgut.WordSpace(data / "vectors" / "glove.6B.50d.subset.txt.gz" if data else None)
    words = {word for file in files for word in read_set(file).words}
    space.prepare(words)
    matrices = {word: space[word] for word in words}

    def batched() -> Means:
        rows = score_entailment(files, vectors=space, bootstrap=SAMPLES).rows
        return {(row["dataset"], row["rule"], row["measure"]): row["auc_mean"] for row in rows}

    def compose(rule: catgut.Rule, phrase: dict[str, str]) -> np.ndarray:
        meaning = matrices[phrase["verb"]]
        for role in ("object", "subject"):
            if role in phrase:
                meaning = rule(matrices[phrase[role]], meaning)
        return meaning

    def plain() -> Means:
        means = {}
        for file in files:
            dataset = read_set(file)
            labels = dataset.labels
            samples = np.random.default_rng(0).integers(len(labels), size=(SAMPLES, len(labels)))
            for name in NAMES:
                rule = catgut.rule(name)
                composed = [
                    [compose(rule, dict(zip(dataset.roles, phrase))) for phrase in pair[:2]]
                    for pair in dataset.pairs
                ]
                for measure in (k_E, k_BA):
                    scores = np.array([measure(a, b) for a, b in composed])
                    areas = [roc_auc_score(labels[sample], scores[sample]) for sample in samples]
                    means[dataset.name, name, measure.__name__] = float(np.mean(areas))
        return means

    return {"catgut": batched, "plain loop": plain}
