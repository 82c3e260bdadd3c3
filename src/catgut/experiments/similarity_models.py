"""The rows of Tables 7 and 8 of the LCC paper, each as a lexical semantics for the parse of a shape."""

from __future__ import annotations

import functools
from collections.abc import Collection
from dataclasses import dataclass, replace

from catgut.errors import choose
from catgut.experiments.similarity_sets import ELLIPSIS, FUNCTION_WORDS, MODIFIED, SVO, VO
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import parse_formula
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.parser import analyses
from catgut.semantics.models import COORDINATORS, MODELS, Composition, Model

_LEXICON = r"""
subject, object, other : np
noun : n
modifier : n/n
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


@functools.cache
def analysis(shape: str, spoken: tuple[str, ...] | None = None) -> Analysis:
    """The LCC derivation of a shape. Given the function words that have vectors, it leaves ellipsis unresolved."""
    lexicon = Lexicon.parse(_LEXICON)
    if spoken is not None:
        plain = [
            Entry(word, parse_formula(formula), role=role if word in spoken else "transparent")
            for word, (formula, role) in _UNRESOLVED.items()
        ]
        lexicon = Lexicon(
            [*(entry for entry in lexicon if entry.word not in ("and", "does too")), *plain]
        )
    return next(analyses(shape, lexicon, "lcc", _GOALS.get(shape, "s")))


@dataclass(frozen=True)
class Setting:
    """A model under a name. ``copy`` is None for a naive model, which does not resolve ellipsis.

    It differs from a simpler model only on shapes that hold all that it ``needs``.
    """

    name: str
    model: Model
    copy: str | None = "cartesian"
    needs: tuple[str, ...] = ()

    def coordinators(self, shapes: Collection[str]) -> list[str | None]:
        if (
            not any(ELLIPSIS in shape for shape in shapes)
            or self.copy is None
            or self.model.coordinator
        ):
            return [None]
        return ["mult"] if self.copy == "frobenius" else [*sorted(COORDINATORS)]

    def suits(self, shapes: Collection[str]) -> bool:
        return any(all(part in shape for part in self.needs) for shape in shapes)

    def composition(
        self, shape: str, coordinator: str | None, known: Collection[str]
    ) -> Composition:
        spoken = None if self.copy else tuple(word for word in FUNCTION_WORDS if word in known)
        return Composition(
            analysis(shape, spoken), self.model, coordinator or "mult", self.copy or "cartesian"
        )


_VERB_TENSOR = replace(
    MODELS["verb-only"],
    name="verb-only-tensor",
    combine=lambda word, x: (word if word.role == "verb" else x).matrix,
)
_RELATIONAL = replace(
    MODELS["kronecker"], name="relational", transitive=lambda verb, s, o: verb.matrix * s.outer(o)
)
_WITH_MATRICES = (MODELS["kronecker"], _RELATIONAL, MODELS["tensor"])
SETTINGS = {
    setting.name: setting
    for setting in (
        Setting("verb-only", MODELS["verb-only"]),
        Setting("verb-only-tensor", _VERB_TENSOR, needs=("verb",)),
        *(
            Setting(f"naive-{name}", MODELS[name], None, (ELLIPSIS,))
            for name in ("additive", "multiplicative")
        ),
        *(Setting(name, MODELS[name]) for name in ("additive", "multiplicative")),
        *(Setting(model.name, model, needs=(SVO,)) for model in _WITH_MATRICES),
        Setting("multiplicative-frobenius", MODELS["multiplicative"], "frobenius", (ELLIPSIS,)),
        *(
            Setting(f"{model.name}-frobenius", model, "frobenius", (SVO, ELLIPSIS))
            for model in _WITH_MATRICES
        ),
    )
}
NEED_TRIPLES = ("relational", "relational-frobenius")


def find_setting(model: str | Model) -> Setting:
    return (
        Setting(model.name, model)
        if isinstance(model, Model)
        else SETTINGS[choose("model", model, SETTINGS)]
    )
