"""What a search ranks: rules, mixtures of rules, and ways to build the words' matrices."""

from __future__ import annotations

import copy
import functools
import hashlib
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.compr.partitions import INPUTS
from catgut.compr.structural import rules
from catgut.errors import CatgutError
from catgut.experiments.entailment_sets import EntailmentSet
from catgut.experiments.matrices import AS_IN_PAPER, Words
from catgut.words.density import WordSpace
from catgut.words.taxonomy import Taxonomy, check_depth
from catgut.words.vectors import Vectors


def enumerated() -> dict[str, Rule]:
    """The 22 rules with two inputs and the 94 with three, and mixtures of them.

    A mixture joins the rules that differ only in the order of their inputs, since these have one scale: two of them
    in the ratios 1:3, 1:1 and 3:1, and more in equal parts. Each name is one that `catgut.rule` reads.

    >>> [name for name in enumerated() if name.endswith("*ns-ve")]
    ['0.25*ne-vs+0.75*ns-ve', '0.5*ne-vs+0.5*ns-ve', '0.75*ne-vs+0.25*ns-ve']
    """
    names: list[str] = []
    for inputs in (2, 3):
        legs, found = INPUTS[:inputs], rules(inputs, "all")
        names += [rule.id for rule in found]
        for rule in (rule for rule in found if not rule.properties.constant):
            orders = itertools.permutations(legs)
            images = sorted({str(rule.partition.renamed(legs, "".join(order))) for order in orders})
            if len(images) == 2:
                names += [
                    f"{share}*{images[0]}+{1 - share}*{images[1]}" for share in (0.25, 0.5, 0.75)
                ]
            elif len(images) > 2:
                names.append("+".join(images))
    return {name: catalogue.rule(name) for name in dict.fromkeys(names)}


class _Remembering(Taxonomy):
    """Many ways to build a word ask for the same hyponyms."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        super().__init__(taxonomy._graph, name=taxonomy.name)
        vars(self).update(
            hyponyms=functools.cache(taxonomy.hyponyms),
            sense_ranks=functools.cache(taxonomy.sense_ranks),
        )


def ways_to_build(
    sets: Sequence[EntailmentSet], vectors: Any, taxonomy: Any, grid: Mapping[str, Sequence[Any]]
) -> tuple[list[Words], str]:
    """The paper's way, then each combination in the grid; and a digest of the hyponyms and vectors that they use."""
    if isinstance(vectors, WordSpace):
        raise CatgutError(
            "a search builds its own matrices: give it vectors and a taxonomy, not a WordSpace"
        )
    for depth in grid["depth"]:
        check_depth(depth)
    deepest = None if None in grid["depth"] else max(10, *grid["depth"])
    taxonomy, words = (
        _Remembering(Taxonomy.resolve(taxonomy)),
        sorted({word for data in sets for word in data.words}),
    )
    below = [taxonomy.hyponyms(word, None, deepest) for word in words]
    lemmas = sorted(set(taxonomy if any(grid["whiten"]) else ()).union(*below))
    vectors, digest = Vectors.resolve(vectors, only=lemmas), hashlib.sha256(repr(below).encode())
    lemmas = [lemma for lemma in lemmas if lemma in vectors]
    vectors = copy.copy(vectors)
    vectors._rows = {
        lemma: vectors._rows[lemma] for lemma in lemmas
    }  # Quicker to search than the sorted whole.
    digest.update(repr(lemmas).encode())
    for lemma in lemmas:
        digest.update(vectors[lemma].tobytes())
    settings = [
        {"pos": "all", **AS_IN_PAPER},
        *(dict(zip(grid, row)) for row in itertools.product(*grid.values())),
    ]
    ways = [Words.of(vectors, taxonomy, **setting) for setting in settings]
    whitened = [words.space for words in ways if words.space._whiten]
    for space in whitened[1:]:
        space._whitening = whitened[0]._whitening
    return ways, digest.hexdigest()


def behaviour(rule: Rule, m: int) -> str:
    """A few digits of what a rule gives on fixed inputs: enough to tell that a rule's file has changed."""
    root = np.cos(np.arange(rule.inputs * m * m) ** 1.5).reshape(-1, m, m)
    value = np.asarray(rule(*(root @ root.swapaxes(1, 2))))
    return f"{np.linalg.norm(value):.6g} {abs(value[0, 0]):.6g}"
