"""Learned verbs on the similarity sets: settings are chosen without ellipsis, and then tried on it.

    python benchmarks/verbs.py DATA [--cubes]

DATA is a folder with ``similarity/``, ``triples/wikipedia-svo.tsv.gz`` and
``vectors/glove.6B.50d.subset.txt.gz``. For each method and shape, the penalty with the best mean ρ
on GS2011 and KS2013 is scored on ELLDIS and ELLSIM. Those two were built from the first two, so
they have the same verbs: only the ellipsis and the ratings are held out.
"""

import argparse
from pathlib import Path
from statistics import fmean

import catgut
from catgut.experiments import score_similarity
from catgut.experiments.similarity_sets import read_set
from catgut.words.triples import uses_by_verb

WITHOUT_ELLIPSIS = ["GS2011data.txt", "svo_diff_emnlp2013_turk.txt"]
WITH_ELLIPSIS = ["ELLDIS.txt", "ELLSIM.txt"]
PENALTIES = {"matrices": [1, 10, 100], "cube": [10]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--cubes", action="store_true", help="learn cubes, which takes minutes")
    arguments = parser.parse_args()
    shape = "cube" if arguments.cubes else "matrices"

    choosing = [arguments.data / "similarity" / name for name in WITHOUT_ELLIPSIS]
    held_out = [arguments.data / "similarity" / name for name in WITH_ELLIPSIS]
    vectors = catgut.Vectors.load(arguments.data / "vectors/glove.6B.50d.subset.txt.gz")
    triples = {
        (subject, verb, object_): count
        for verb, uses in uses_by_verb(arguments.data / "triples/wikipedia-svo.tsv.gz").items()
        for (subject, object_), count in uses.items()
    }
    needed = {phrase.verb for path in choosing + held_out for phrase in read_set(path).phrases}

    for method in ("regression", "skip-gram"):
        tried = []
        for penalty in PENALTIES[shape]:
            verbs = catgut.learn_verbs(
                triples, vectors, method=method, shape=shape, penalty=penalty, only=needed
            )
            result = score_similarity(
                choosing, "learned", vectors=vectors, verbs=verbs, bootstrap=0
            )
            rhos = [row["rho"] for row in result.rows]
            print(
                f"{method} {shape}, penalty {penalty}: GS2011 {rhos[0]:.3f}, KS2013 {rhos[1]:.3f}"
            )
            tried.append((fmean(rhos), penalty, verbs))
        _, penalty, verbs = max(tried, key=lambda trial: trial[0])
        print(f"{method} {shape}: the penalty {penalty} is chosen")
        models = ["learned", "tensor", "additive"]
        for row in score_similarity(choosing + held_out, models, vectors=vectors, verbs=verbs).rows:
            print(
                f"  {row['dataset']:28} {row['model']:9} {row['coordinator'] or '':5}"
                f"{row['rho']:6.3f}  ({row['rho_low']:.2f} to {row['rho_high']:.2f})"
            )


if __name__ == "__main__":
    main()
