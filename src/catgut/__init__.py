"""Meaning as string diagrams.

The names in ``__all__`` are the public interface, with those in ``catgut.experiments`` and ``catgut.interop.lambeq``.
Each is imported on first use, so that ``import catgut`` costs nothing.
"""

from __future__ import annotations

import importlib
from typing import Any

from catgut._version import __version__ as __version__

_HOMES = {
    "errors": "CatgutError FormatError LimitError MissingExtraError NotPositiveError ParseError ShapeError "
    "UnknownWordError",
    "grammar.lexicon": "Lexicon",
    "grammar.terms": "Term",
    "text.readings": "Reading english_lexicon iter_readings parse",
    "text.batches": "evaluate_texts",
    "text.entailment": "entails",
    "text.similarity": "compose similar",
    "text.copying": "copying",
    "semantics.compiled": "compile evaluate",
    "semantics.functors": "CPMFunctor Double Lift TensorFunctor",
    "semantics.measures": "is_hyponym k_BA k_E",
    "semantics.models": "Model",
    "compr.base": "Rule",
    "compr.catalogue": "rule",
    "compr.channels": "Channel",
    "compr.laws": "check_laws",
    "compr.structural": "identify rules",
    "diagram.category": "Copy discard",
    "diagram.derivations": "CartesianCopying FrobeniusCopying",
    "diagram.equality": "equivalent simplify",
    "diagram.storage": "from_json to_json",
    "drawing.figures": "draw",
    "words.counts": "count_space",
    "words.density": "WordSpace",
    "words.taxonomy": "Taxonomy",
    "words.vectors": "Vectors",
}
_HOME = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'catgut' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(f"catgut.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
