"""The evaluations of both papers, learned rules, and the search for better ones.

Each function returns a `Result`. Each name is imported on first use.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from catgut.experiments.corpora import extract_triples as extract_triples
    from catgut.experiments.entailment import score_entailment as score_entailment
    from catgut.experiments.learning import Learned as Learned, learn as learn
    from catgut.experiments.results import Result as Result
    from catgut.experiments.searching import search as search
    from catgut.experiments.similarity import score_similarity as score_similarity

_HOME = {
    "Learned": "learning",
    "Result": "results",
    "extract_triples": "corpora",
    "learn": "learning",
    "score_entailment": "entailment",
    "score_similarity": "similarity",
    "search": "searching",
}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> object:
    if name not in _HOME:
        raise AttributeError(f"module 'catgut.experiments' has no attribute {name!r}")
    home = importlib.import_module(f"catgut.experiments.{_HOME[name]}")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
