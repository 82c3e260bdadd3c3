"""What a search ranks: rules, mixtures of rules, and ways to build the words' matrices."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from catgut.compr import catalogue
from catgut.compr.boxed import BOXES, with_boxes
from catgut.compr.listing import rules
from catgut.compr.partitions import INPUTS
from catgut.compr.structural import StructuralRule
from catgut.errors import CatgutError, choose
from catgut.experiments.entailment_sets import EntailmentSet
from catgut.experiments.matrices import WordMatrices
from catgut.experiments.phrase_models import PhraseRule
from catgut.words.density import Recipe, WordSpace
from catgut.words.taxonomy import Taxonomy, TaxonomySource
from catgut.words.vectors import Vectors, VectorSource

_Value = TypeVar("_Value")


def enumerated(families: Sequence[str] = ("structural",)) -> dict[str, PhraseRule]:
    """The rules of some `FAMILIES`. Each name is one that `catgut.rule` reads.

    >>> [name for name in enumerated() if name.endswith("*ns-ve")]
    ['0.25*ne-vs+0.75*ns-ve', '0.5*ne-vs+0.5*ns-ve', '0.75*ne-vs+0.25*ns-ve']
    """
    makers = [FAMILIES[choose("family", family, FAMILIES)] for family in families]
    names = (name for make in makers for inputs in (2, 3) for name in make(inputs))
    return {name: catalogue.rule(name) for name in dict.fromkeys(names)}


def _structural(inputs: int) -> list[str]:
    """The 22 rules with two inputs or the 94 with three, and mixtures of them."""
    structural = rules(inputs, "all")
    names = [rule.id for rule in structural]
    for rule in structural:
        if not rule.properties.constant:
            names += _mixtures(rule)
    return names


def _two_colour(inputs: int) -> list[str]:
    """The rules of up to two spiders of either colour that keep all their words.

    An idle environment leg is not counted.
    """
    listings = (rules(inputs, env, count, colours=2) for env in (0, 1) for count in range(3))
    return [rule.id for listing in listings for rule in listing.where("keeps-all")]


def _shifted(inputs: int) -> list[str]:
    """The rules that keep all their words and have one shift, and additions with shifts."""
    keepers = rules(inputs, "all").where("keeps-all")
    names = [rule.id for rule in with_boxes(list(keepers), BOXES, uses=1)]
    for rule in rules(inputs, "all"):
        terms = {own.properties.keeps: own.id for own in map(catalogue.rule, _reordered(rule))}
        if set(terms) != {(leg,) for leg in INPUTS[:inputs]} or len(_reordered(rule)) > inputs:
            continue
        # Each term keeps one word. Each word is put in a place of its own.
        noun, verb = terms["n",], f"{terms['v',]}@v:shift"
        if inputs == 2:
            names += [f"{share}*{noun}+{1 - share:g}*{verb}" for share in (0.25, 0.5, 0.6, 0.75)]
        else:
            object_ = f"{terms['o',]}@o:shift.shift"
            for share in (0.15, 0.25, 0.33):
                rest = (1 - share) / 2
                names.append(f"{rest:g}*{noun}+{share}*{verb}+{rest:g}*{object_}")
    return names


FAMILIES = {"structural": _structural, "two-colour": _two_colour, "shifted": _shifted}
"""For each family, what gives the names of its rules with so many inputs."""


def _reordered(rule: StructuralRule) -> list[str]:
    """The ids of the rules that differ from this one only in the order of their inputs."""
    legs = INPUTS[: rule.inputs]
    orders = map("".join, itertools.permutations(legs))
    return sorted({str(rule.partition.renamed(legs, order)) for order in orders})


def _mixtures(rule: StructuralRule) -> list[str]:
    """Sums of the rules that differ from this one only in the order of their inputs.

    These have one scale. Two are mixed in the ratios 1:3, 1:1 and 3:1, and more in equal parts.
    """
    ids = _reordered(rule)
    if len(ids) == 2:
        return [f"{share}*{ids[0]}+{1 - share}*{ids[1]}" for share in (0.25, 0.5, 0.75)]
    return ["+".join(ids)] if len(ids) > 2 else []


@dataclass(frozen=True, kw_only=True)
class MatrixGrid:
    """The values to try for each option of the matrices."""

    pos: list[str]
    depth: list[int | None]
    normalise: list[str]
    weights: list[str]
    whiten: list[bool]

    def recipes(self) -> list[Recipe]:
        """Each combination of the options other than ``pos``."""
        combinations = itertools.product(self.depth, self.normalise, self.weights, self.whiten)
        return [
            Recipe(depth=depth, normalise=normalise, weights=weights, whiten=whiten)
            for depth, normalise, weights, whiten in combinations
        ]


def several(values: _Value | Sequence[_Value]) -> list[_Value]:
    """The distinct values of an option that takes one value or many."""
    if isinstance(values, str) or not isinstance(values, Sequence):
        return [values]
    if not values:
        raise CatgutError("give at least one value for each option of the search")
    return list(dict.fromkeys(values))


def ways_to_build(
    sets: Sequence[EntailmentSet], vectors: VectorSource, taxonomy: TaxonomySource, grid: MatrixGrid
) -> tuple[list[WordMatrices], str]:
    """The ways to build the sets' words, which share one reading of the vectors.

    Returns:
        The paper's way and then each way in the grid; and a digest of the hyponyms and vectors
        that they use.
    """
    if isinstance(vectors, WordSpace):
        raise CatgutError(
            "a search builds its own matrices: give it vectors and a taxonomy, not a WordSpace"
        )
    recipes = grid.recipes()
    taxonomy = Taxonomy.resolve(taxonomy).remembering()
    deepest = _deepest(recipe.depth for recipe in [Recipe(), *recipes])
    words = sorted({word for data in sets for word in data.words})
    hyponyms = [taxonomy.hyponyms(word, None, deepest) for word in words]
    needed = set(taxonomy if any(grid.whiten) else ()).union(*hyponyms)
    vectors = Vectors.resolve(vectors, only=needed).restricted_to(sorted(needed))

    digest = hashlib.sha256(repr(hyponyms).encode())
    digest.update(repr(list(vectors)).encode())
    for vector in vectors.values():
        digest.update(vector.tobytes())

    space = WordSpace(vectors, taxonomy)
    ways = [WordMatrices(space.with_recipe(recipe), pos) for pos in grid.pos for recipe in recipes]
    return [WordMatrices(space, "all"), *ways], digest.hexdigest()


def _deepest(depths: Iterable[int | None]) -> int | None:
    """The largest depth, where None stands for no limit."""
    return max(depths, key=lambda depth: float("inf") if depth is None else depth)
