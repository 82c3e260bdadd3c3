"""How the rule ``ordered`` was chosen, and how it does on other verbs.

    python benchmarks/word_order.py DATA_FOLDER [--search FAMILY ...]

The folder is laid out as for CATGUT_DATA, and also has ``triples/wikipedia-svo.tsv.gz`` (Jenatton
et al. 2012). Each set has true pairs, and for each a reversed, an unrelated and a swapped one.

- *choosing* and *unseen* are triples from Wikipedia, with a WordNet hypernym for each word.
- *mixed* is ``entailment/mixed-SVO.txt``, with swapped conclusions added.

No verb of one set is in another. ``--search`` ranks some families of rules on *choosing*.
"""

from __future__ import annotations

import argparse
import gzip
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from catgut.experiments import score_entailment, search
from catgut.experiments.entailment_sets import read_set

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from build_examples import Pair, file_text, hypernyms, with_swapped

PAIRS, PAIRS_PER_VERB, MIN_TAGS = 500, 2, 2
OPTIONS = {"pos": "role", "normalise": "none", "whiten": True, "weights": "rank"}
RULES = ["mult", "traced-addition", "ns-vo~n", "ordered-pair", "ordered"]


def wikipedia_pairs(triples: list[list[str]], taken: set[str]) -> list[Pair]:
    """Triples and their hypernyms, with none of the verbs that are ``taken``."""
    nouns, verbs = hypernyms("n", MIN_TAGS), hypernyms("v", MIN_TAGS)
    pairs, uses = [], Counter[str]()
    for subject, verb, object_ in triples:
        if subject not in nouns or object_ not in nouns or verb not in verbs:
            continue
        is_fresh = taken.isdisjoint([verb, verbs[verb]]) and uses[verb] < PAIRS_PER_VERB
        if is_fresh and nouns[subject] != nouns[object_]:
            uses[verb] += 1
            general = f"{nouns[subject]} {verbs[verb]} {nouns[object_]}"
            pairs.append((f"{subject} {verb} {object_}", general))
    return pairs[:PAIRS]


def write_sets(data: Path, folder: Path) -> list[Path]:
    """The files of *choosing*, *unseen* and *mixed*."""
    with gzip.open(data / "triples" / "wikipedia-svo.tsv.gz", "rt", encoding="utf-8") as file:
        triples = [line.split() for line in file][1:]
    random.Random(0).shuffle(triples)
    triples = [triple for triple in triples if len(triple) == 3]

    mixed = read_set(data / "entailment" / "mixed-SVO.txt")
    taken = {phrase[1] for pair in mixed.pairs for phrase in pair.phrases}
    paths = [folder / f"{name}-SVO.txt" for name in ("choosing", "unseen", "mixed")]
    for path in paths[:2]:
        pairs = wikipedia_pairs(triples, taken)
        taken |= {phrase.split()[1] for pair in pairs for phrase in pair}
        path.write_text(file_text(pairs, with_unrelated=True), encoding="utf-8")
        path.write_text(with_swapped(read_set(path)), encoding="utf-8")
    paths[2].write_text(with_swapped(mixed), encoding="utf-8")
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description="Score rules against swapped conclusions.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--search", nargs="+", metavar="FAMILY")
    arguments = parser.parse_args()
    vectors = arguments.data / "vectors" / "glove.6B.50d.subset.txt.gz"
    with tempfile.TemporaryDirectory() as folder:
        paths = write_sets(arguments.data, Path(folder))
        if arguments.search:
            options = OPTIONS | {"family": arguments.search, "top": 5, "workers": 1}
            print(search(paths[0], vectors=vectors, measure="k_corr", **options))
            return
        result = score_entailment(paths, RULES, vectors=vectors, measure="k_corr", **OPTIONS)
        print({path.name: len(read_set(path).pairs) for path in paths})
        print(result)


if __name__ == "__main__":
    main()
