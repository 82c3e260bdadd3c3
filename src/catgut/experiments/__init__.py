"""The evaluations of both papers, learned rules, and the search for better ones.

Each function returns a `Result`. Each name is imported on first use.
"""

from __future__ import annotations

import importlib
from typing import Any

_HOME = {
    "Result": "results",
    "learn": "learning",
    "score_entailment": "entailment",
    "score_similarity": "similarity",
    "search": "searching",
}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'catgut.experiments' has no attribute {name!r}")
    globals()[name] = value = getattr(
        importlib.import_module(f"catgut.experiments.{_HOME[name]}"), name
    )
    return value


def __dir__() -> list[str]:
    return __all__
