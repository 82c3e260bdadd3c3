"""Evaluating texts on the arrays of a file, or on a space of words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from catgut._arrays import Array, inexact, require_finite
from catgut._files import PathLike, read_arrays
from catgut.errors import ShapeError
from catgut.grammar.pregroup import show
from catgut.grammar.terms import Const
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


def single_value(run: Compiled, arrays: Any) -> Array:
    """The value of one sentence, where an axis too many is a mistake and not a batch."""
    if not is_space(arrays):
        for node, value in zip(run._boxes, find_arrays(run._boxes, arrays, run._cpm)):
            if value is None:
                continue
            require_finite(value := inexact(value, repr(node.name)), f"the array of {node.name!r}")
            if value.ndim != (2 if run._cpm else len(node.ports)):
                wanted = (
                    "to be a density matrix"
                    if run._cpm
                    else f"one axis for each of its wires: {show(node.entry.wires)}"
                )
                raise ShapeError(f"{node.name!r} has shape {value.shape}, but needs {wanted}")
    return run(arrays)
