"""lambeq's modules, and its names for atomic types."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from catgut.errors import import_extra

# lambeq is optional, so these names cannot be its classes.
LambeqDiagram = Any
LambeqType = Any
CCGTree = Any
CCGType = Any


def lambeq_module(name: str = "") -> ModuleType:
    """lambeq or one of its modules, or else an error that says how to install it."""
    return import_extra(f"lambeq.{name}" if name else "lambeq", "lambeq")


def collapsed(atom: str) -> str:
    """lambeq's ansätze and rewrite rules know ``n``, ``s`` and ``p``: a noun phrase is a noun."""
    return {"np": "n", "pp": "p"}.get(atom, atom)
