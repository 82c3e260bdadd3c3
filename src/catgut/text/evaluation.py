"""Evaluating texts on the arrays of a file, or on a space of words."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

from catgut._arrays import Array, inexact, namespace, require_finite, require_psd
from catgut._files import PathLike, read_arrays
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.pregroup import show
from catgut.grammar.terms import Const
from catgut.network.graph import Node
from catgut.semantics.compiled import Compiled
from catgut.semantics.sources import find_arrays, is_space, spellings
from catgut.text.readings import Reading
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors


def word_arrays(
    readings: Sequence[Reading], semantics: str, arrays: PathLike | None, vectors: Any
) -> Any:
    """The arrays of a file, or else the space that the semantics needs."""
    if arrays is not None:
        return read_arrays(arrays)
    if semantics == "cpm":
        return WordSpace(vectors)
    entries = {entry for reading in readings for _, entry in reading.analysis.tokens}
    entries |= {
        part.entry
        for e in entries
        if e.meaning
        for part in e.meaning.walk()
        if isinstance(part, Const)
    }
    return Vectors.resolve(vectors, {name for entry in entries for name in spellings(entry)})


def check_singles(nodes: Sequence[Node], values: Sequence[Any], cpm: bool) -> None:
    """Check the arrays of single words, where an axis too many is a mistake and not a batch."""
    arrays = [inexact(value, repr(node.name)) for node, value in zip(nodes, values)]
    for node, array in zip(nodes, arrays):
        if array.ndim != (2 if cpm else len(node.ports)) or (
            cpm and array.shape[0] != array.shape[1]
        ):
            wanted = (
                "to be a density matrix"
                if cpm
                else f"one axis for each of its wires: {show(node.entry.wires)}"
            )
            raise ShapeError(f"{node.name!r} has shape {tuple(array.shape)}, but needs {wanted}")
    check = require_psd if cpm else require_finite
    for start in range(0, len(arrays), 16):
        group = arrays[start : start + 16]
        if (
            cpm
            and len({(array.shape, array.dtype) for array in group}) == 1
            and len(group[0]) <= 100
        ):
            with contextlib.suppress(
                CatgutError
            ):  # Small matrices go faster together. A failure is named below.
                check(namespace(group[0]).stack(group), "")
                continue
        for node, array in zip(nodes[start:], group):
            check(array, f"the array of {node.name!r}")


def single_value(run: Compiled, arrays: Any) -> Array:
    """The value of one sentence, and never of a batch."""
    if not is_space(arrays):
        given = [
            pair
            for pair in zip(run._boxes, find_arrays(run._boxes, arrays, run._cpm))
            if pair[1] is not None
        ]
        check_singles([node for node, _ in given], [value for _, value in given], run._cpm)
    return run(arrays)
