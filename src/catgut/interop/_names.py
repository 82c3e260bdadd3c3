"""lambeq's modules, and its names for atomic types."""

from __future__ import annotations

from typing import Any

from catgut.errors import import_extra


def lambeq_module(name: str = "") -> Any:
    return import_extra(f"lambeq.{name}" if name else "lambeq", "lambeq")


def collapsed(atom: str) -> str:
    """lambeq's ansätze and rewrite rules know ``n``, ``s`` and ``p``: it reads a noun phrase as a noun."""
    return {"np": "n", "pp": "p"}.get(atom, atom)


def ccg_type(category: str) -> Any:
    r"""The ``CCGType`` of a category, with the atoms of CCGbank (``S[dcl]\NP``) spelled as lambeq spells them."""

    def atom(name: str) -> str:
        plain = name.partition("[")[0]
        return {"S": "s", "N": "n", "NP": "np", "PP": "p"}.get(plain, plain)

    return lambeq_module().CCGType.parse(category, atom)
