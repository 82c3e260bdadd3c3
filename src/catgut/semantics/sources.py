"""Finding each box's array: in a user's mapping, in the box itself, or in a space of words."""

from __future__ import annotations

import zlib
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from catgut._arrays import Array
from catgut.errors import CatgutError, UnknownWordError, suggest
from catgut.grammar.entries import WIRED_ROLES, Entry
from catgut.network.graph import Node
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors

_MAY_BE_MISSING = {"name", "unbound", "placeholder"}


def is_space(arrays: Any) -> bool:
    """Whether this gives each word one vector or matrix whatever its type."""
    return type(arrays) is not dict and isinstance(arrays, Vectors | WordSpace)


def find_arrays(boxes: Sequence[Node], arrays: Any, cpm: bool) -> list[Any]:
    """An array for each box, or nothing for a word that is to be wired.

    A mapping is asked for the box itself, its name, and then the word in any letter case and its lemma. What it has
    wins over a word's wiring and a box's data. A space is never asked about a wired word.
    """
    if is_space(arrays):
        if cpm != isinstance(arrays, WordSpace):
            raise CatgutError(
                "the tensor semantics takes Vectors, and the cpm semantics a WordSpace"
            )
        prepare(arrays, [node.entry for node in boxes if node.entry])
        return [
            _missing(node, ()) if _needs_no_word(node) else word_value(arrays, node.entry)
            for node in boxes
        ]
    arrays = {} if arrays is None else arrays
    if not hasattr(arrays, "keys") or not hasattr(
        arrays, "get"
    ):  # PyTorch's ParameterDict is no Mapping.
        raise CatgutError(
            f"arrays must be a mapping from box names to arrays, not {type(arrays).__name__}"
        )
    found = [arrays.get(node.name) for node in boxes]
    if not any(value is None for value in found):
        return found
    keys = {_plain_key(key): key for key in arrays if arrays.get(key) is not None}
    for index, node in enumerate(boxes):
        if found[index] is None:
            names = [node.name, *([node.entry.lemma, node.entry.constant] if node.entry else [])]
            options: list[Hashable] = [
                (node.name, node.ports),
                *(name.casefold() for name in names),
            ]
            key = next((keys[option] for option in options if option in keys), None)
            found[index] = (
                _missing(node, [k for k in arrays if isinstance(k, str)])
                if key is None
                else arrays[key]
            )
    return found


def _plain_key(key: Any) -> Hashable:
    if isinstance(key, str) or not hasattr(key, "cod"):
        return key.casefold() if isinstance(key, str) else key
    return key.name, tuple((ob.name, getattr(ob, "z", 0)) for ob in key.dom.inside + key.cod.inside)


def _needs_no_word(node: Node) -> bool:
    return node.entry is None or node.entry.role in WIRED_ROLES or node.data is not None


def _missing(node: Node, known: Sequence[str]) -> Any:
    if node.data is None and (node.entry is None or node.entry.role not in WIRED_ROLES):
        raise UnknownWordError(f"there is no array for {node.name!r}{suggest(node.name, known)}")
    return node.data


def prepare(space: Vectors | WordSpace, entries: Sequence[Entry]) -> None:
    """Let a space that reads a file do so once for all these words."""
    if isinstance(space, WordSpace):
        space.prepare(
            {
                name
                for entry in entries
                if entry.role not in WIRED_ROLES
                for name in spellings(entry)
            }
        )


def spellings(entry: Entry) -> list[str]:
    """The names under which a space may hold a word. Its lemma comes first, unless that is another word's."""
    first = (
        [entry.word, entry.word.removesuffix("s")] if "borrowed" in entry.tags else [entry.lemma]
    )
    return list(
        dict.fromkeys([*first, entry.word, *(entry.lemma.replace(" ", joint) for joint in " _-")])
    )


def spelling_in(space: Vectors | WordSpace, entry: Entry) -> str | None:
    return next((name for name in spellings(entry) if name in space), None)


def word_value(space: Vectors | WordSpace, entry: Entry) -> Array:
    """A word's vector or matrix.

    A name, a free pronoun or a placeholder that the space lacks gets a stand-in: a random unit vector that depends
    only on its spelling. So it is equal to itself, and nearly orthogonal to everything else.
    """
    name = spelling_in(space, entry)
    if name is not None or not entry.tags & _MAY_BE_MISSING:
        return space[name or entry.lemma]
    vector = np.random.default_rng(
        zlib.crc32(entry.lemma.casefold().encode(errors="replace"))
    ).normal(size=space.dim)
    vector /= np.linalg.norm(vector)
    return np.outer(vector, vector) if isinstance(space, WordSpace) else vector
