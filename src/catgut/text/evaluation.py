"""Evaluating texts on the arrays of a file, or on a space of words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from catgut._arrays import Array, inexact, require_finite, require_psd
from catgut._files import PathLike, read_arrays
from catgut.errors import ShapeError
from catgut.grammar.pregroup import show
from catgut.grammar.terms import Const
from catgut.network.graph import Node
from catgut.semantics.compiled import Compiled
from catgut.semantics.sources import find_arrays, is_space, spellings
from catgut.text.readings import Reading
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors


def word_arrays(readings: Sequence[Reading], semantics: str, arrays: PathLike | None, vectors: Any) -> Any:
    """The arrays of a file, or else the space that the semantics needs."""
    if arrays is not None:
        return read_arrays(arrays)
    if semantics == "cpm":
        return WordSpace(vectors)
    entries = {entry for reading in readings for _, entry in reading._analysis.tokens}
    entries |= {part.entry for e in entries if e.meaning for part in e.meaning.walk() if isinstance(part, Const)}
    return Vectors.resolve(vectors, {name for entry in entries for name in spellings(entry)})


def check_single(node: Node, value: Any, cpm: bool) -> Array:
    """The array of one word, where an axis too many is a mistake and not a batch."""
    value = inexact(value, repr(node.name))
    if value.ndim != (2 if cpm else len(node.ports)) or (cpm and value.shape[0] != value.shape[1]):
        wanted = "to be a density matrix" if cpm else f"one axis for each of its wires: {show(node.entry.wires)}"
        raise ShapeError(f"{node.name!r} has shape {tuple(value.shape)}, but needs {wanted}")
    (require_psd if cpm else require_finite)(value, f"the array of {node.name!r}")
    return value


def single_value(run: Compiled, arrays: Any) -> Array:
    """The value of one sentence, and never of a batch."""
    for node, value in zip(run._boxes, () if is_space(arrays) else find_arrays(run._boxes, arrays, run._cpm)):
        if value is not None:
            check_single(node, value, run._cpm)
    return run(arrays)
