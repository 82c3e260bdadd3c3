"""The rows of Tables 7 and 8 of the LCC paper, each a lexical semantics for a shape's parse."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from catgut.diagram.copying import CARTESIAN, FROBENIUS, K_EXTENSION, Copying
from catgut.errors import CatgutError, choose
from catgut.experiments.similarity_sets import (
    ELLIPSIS,
    FUNCTION_WORDS,
    MODIFIED,
    SVO,
    VO,
    SimilaritySet,
    without_adjectives,
)
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import parse_formula
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.parser import analyses
from catgut.semantics.models import COORDINATORS, MODELS, Composition, Model
from catgut.semantics.verb_models import LEARNED, LEARNED_MODELS, model_for
from catgut.words.verbs import MATRICES, Verbs

_LEXICON = r"""
subject, object, other : np
noun : n
modifier : n/n
adjective : np/np
verb : np\s
verb : (np\s)/np
and : (s\s)/s
does too : (np\s)|(np\s) = \x. x
"""
_UNRESOLVED = {
    "and": (r"(s\s)/s", "preposition"),
    "does": (r"np\s", "verb"),
    "too": (r"s\s", "adverb"),
}
"""To a naive model these are content words like any other, and nothing is copied."""
_GOALS = {VO: r"np\s", MODIFIED: "n"}

ModelSources = str | Model | Iterable[str | Model]
"""One model or several, each a name or a user's own."""


@functools.cache
def _resolved(shape: str) -> Analysis:
    """The LCC derivation of a shape."""
    return _parse(shape, Lexicon.parse(_LEXICON))


@functools.cache
def _unresolved(shape: str, with_vectors: tuple[str, ...]) -> Analysis:
    """The derivation of a naive model, in which the function words with no vector are left out."""
    entries = [entry for entry in Lexicon.parse(_LEXICON) if entry.word not in ("and", "does too")]
    for word, (formula, role) in _UNRESOLVED.items():
        role = role if word in with_vectors else "transparent"
        entries.append(Entry(word, parse_formula(formula), role=role))
    return _parse(shape, Lexicon(entries))


def _parse(shape: str, lexicon: Lexicon) -> Analysis:
    return next(analyses(shape, lexicon, "lcc", _GOALS.get(shape, "s")))


@dataclass(frozen=True)
class Variant:
    """A vector model together with a way to treat ellipsis.

    Attributes:
        name: What its rows are called.
        model: The vector model.
        copy: The kind of copying; or None for a naive model, which does not resolve ellipsis.
        needs: What a shape must hold for this to differ from a simpler variant.
    """

    name: str
    model: Model
    copy: Copying | None = CARTESIAN
    needs: tuple[str, ...] = ()

    @property
    def is_naive(self) -> bool:
        """Whether "and", "does" and "too" are words like any other."""
        return self.copy is None

    @property
    def is_learned(self) -> bool:
        """Whether it is the model that adds the predictions of learned verbs to the words."""
        return self.model in LEARNED_MODELS.values()

    def copied_by(self, copying: Copying) -> Variant:
        """The same model under a linear copying, which shows only where there is ellipsis."""
        name, needs = f"{self.name}-{copying.name}", (*self.needs, ELLIPSIS)
        return Variant(name, self.model, copy=copying, needs=needs)

    def coordinators(self, shapes: Collection[str]) -> list[str | None]:
        """The meanings of "and" to try on these shapes. None stands where there is no choice."""
        has_ellipsis = any(ELLIPSIS in shape for shape in shapes)
        if not has_ellipsis or self.copy is None or self.model.coordinator:
            return [None]
        return ["mult"] if self.copy.is_linear else [*sorted(COORDINATORS)]

    def suits(self, shapes: Collection[str]) -> bool:
        """Whether it differs from a simpler variant on any of these shapes."""
        return any(
            all(part in without_adjectives(shape) for part in self.needs) for shape in shapes
        )

    def is_worth_a_row(self, data: SimilaritySet) -> bool:
        """Whether it `suits` a set, and gives each pair two meanings of one rank."""

        def rank(shape: str) -> int:
            return self.composition(shape, coordinator=None, vocabulary=()).rank

        pairs = {(pair.first.shape, pair.second.shape) for pair in data.pairs}
        return self.suits(data.shapes) and all(a == b or rank(a) == rank(b) for a, b in pairs)

    def composition(
        self, shape: str, coordinator: str | None, vocabulary: Collection[str]
    ) -> Composition:
        """The meaning of a shape's phrases. ``vocabulary`` is the words that have vectors."""
        if self.is_naive:
            with_vectors = tuple(word for word in FUNCTION_WORDS if word in vocabulary)
            analysis = _unresolved(shape, with_vectors)
        else:
            analysis = _resolved(shape)
        return Composition(analysis, self.model, coordinator or "mult", self.copy or CARTESIAN)


_VERB_TENSOR = replace(
    MODELS["verb-only"],
    name="verb-only-tensor",
    combine=lambda word, x: (word if word.role == "verb" else x).matrix,
)
_RELATIONAL = replace(
    MODELS["kronecker"], name="relational", transitive=lambda verb, s, o: verb.matrix * s.outer(o)
)
_POINTWISE = (MODELS["additive"], MODELS["multiplicative"])
_WITH_MATRICES = (MODELS["kronecker"], _RELATIONAL, MODELS["tensor"])
_MULTILINEAR = (
    Variant("multiplicative", MODELS["multiplicative"]),
    *(Variant(model.name, model, needs=(SVO,)) for model in _WITH_MATRICES),
)
_BUILT_IN = (
    Variant("verb-only", MODELS["verb-only"]),
    Variant("verb-only-tensor", _VERB_TENSOR, needs=("verb",)),
    *(Variant(f"naive-{model.name}", model, copy=None, needs=(ELLIPSIS,)) for model in _POINTWISE),
    Variant("additive", MODELS["additive"]),
    *_MULTILINEAR,
    *(own.copied_by(copying) for copying in (FROBENIUS, K_EXTENSION) for own in _MULTILINEAR),
)
VARIANTS = {variant.name: variant for variant in _BUILT_IN}


def find_variants(
    models: ModelSources | None, *, has_triples: bool, verbs: Verbs | None = None
) -> list[Variant]:
    """The variants that a user asks for; or with None, all those that can be computed."""
    has_matrices = has_triples or (verbs is not None and verbs.shape == MATRICES)
    if models is None:
        every = [own for own in _BUILT_IN if has_matrices or own.model is not _RELATIONAL]
        return every if verbs is None else [*every, _find_variant(LEARNED, verbs)]
    given = models if isinstance(models, Iterable) and not isinstance(models, str) else [models]
    variants = list(dict.fromkeys(_find_variant(model, verbs) for model in given))
    if not variants or len({variant.name for variant in variants}) < len(variants):
        raise CatgutError("give one or more models, each with a name of its own")
    if not has_matrices and any(variant.model is _RELATIONAL for variant in variants):
        raise CatgutError(
            "the relational model needs a file of subject-verb-object triples (--triples), or "
            "learned matrices (--verbs)"
        )
    return variants


def with_copyings(variants: Sequence[Variant], copyings: Sequence[Copying]) -> list[Variant]:
    """The variants, and then each multilinear one and each of a user's own under each copying."""
    linear = [copying for copying in copyings if copying != CARTESIAN]
    built_in = set(_BUILT_IN).difference(_MULTILINEAR)
    able = [variant for variant in variants if variant not in built_in and not variant.is_learned]
    if linear and not able:
        raise CatgutError(
            "a linear copying needs a multilinear model: multiplicative, kronecker, relational, "
            "tensor, or one of your own"
        )
    copied = (variant.copied_by(copying) for copying in linear for variant in able)
    every = list(dict.fromkeys([*variants, *copied]))
    if len({variant.name for variant in every}) < len(every):
        raise CatgutError("give each way of copying a name of its own")
    return every


def _find_variant(model: str | Model, verbs: Verbs | None) -> Variant:
    if isinstance(model, Model):
        return Variant(model.name, model)
    if choose("model", model, [*VARIANTS, LEARNED]) == LEARNED:
        return Variant(LEARNED, model_for(LEARNED, verbs), needs=(SVO,))
    return VARIANTS[model]
