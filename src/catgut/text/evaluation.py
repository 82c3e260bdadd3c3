"""Evaluating single texts, where an axis too many is a mistake and not a batch."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from catgut._arrays import Array, as_array, namespace, numeric, require_finite, require_psd
from catgut._files import PathLike, read_arrays
from catgut._pieces import pieces
from catgut.compr.channels import Channel
from catgut.diagram.boundary import all_words
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.pregroup import show
from catgut.network.graph import Node
from catgut.semantics.catalogue import Semantics, find_semantics
from catgut.semantics.compiled import Compiled
from catgut.semantics.functions import Meaning, is_function
from catgut.semantics.sources import Arrays, FromSpace, spellings
from catgut.text.readings import Reading
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors, VectorSource


def word_arrays(
    readings: Sequence[Reading], semantics: str, arrays: PathLike | None, vectors: VectorSource
) -> Arrays:
    """The arrays of a file, or else the space that the semantics needs."""
    if arrays is not None:
        return read_arrays(arrays)
    if find_semantics(semantics).doublings:
        return WordSpace(vectors)
    entries = {entry for reading in readings for entry in all_words(reading.analysis)}
    return Vectors.resolve(vectors, {name for entry in entries for name in spellings(entry)})


def is_plain_array(meaning: Meaning) -> bool:
    """Whether a meaning is an array of the user's, and so is yet to be checked."""
    is_other = meaning is None or isinstance(meaning, FromSpace | Channel | CatgutError)
    return not is_other and not is_function(meaning)


def check_singles(nodes: Sequence[Node], meanings: Sequence[Meaning], semantics: Semantics) -> None:
    """Check that each word's array has the right rank, and is finite or psd as it should be."""
    rank, is_real = 2 ** len(semantics.doublings), semantics.semiring.is_real
    matrices: list[tuple[str, Array]] = []
    for node, meaning in zip(nodes, meanings):
        if not is_plain_array(meaning) or (node.entry is None and node.data is not None):
            continue
        array = (numeric if is_real else as_array)(meaning, repr(node.name))
        is_own = node.entry is not None and (semantics.lift is not None or len(node.ports) == 1)
        axes = len(node.ports) if node.entry is None else rank * (1 if is_own else len(node.ports))
        is_matrix = is_own and rank == 2
        if array.ndim != axes or (is_matrix and array.shape[0] != array.shape[1]):
            wanted = f"one axis for each of its wires: {show(node.ports)}"  # type: ignore[arg-type]
            if is_own and semantics.lift is not None:
                wanted = "to be a density matrix" if is_matrix else "to be a vector"
            raise ShapeError(f"{node.name!r} has shape {tuple(array.shape)}, but needs {wanted}")
        if is_real and is_matrix:
            matrices.append((f"the array of {node.name!r}", array))
        elif is_real:
            require_finite(array, f"the array of {node.name!r}")
    _require_all_psd(matrices)


def _require_all_psd(named: Sequence[tuple[str, Array]]) -> None:
    """Small matrices go faster together. If some fail, each is tried alone, to name the word."""
    for piece in pieces(len(named), max((8 * len(one) ** 2 for _, one in named), default=0)):
        group = [matrix for _, matrix in named[piece]]
        if len({(type(matrix), matrix.shape, matrix.dtype) for matrix in group}) == 1:
            with contextlib.suppress(CatgutError):
                require_psd(namespace(group[0]).stack(group), "")
                continue
        for name, matrix in named[piece]:
            require_psd(matrix, name)


def single_value(run: Compiled, arrays: Arrays) -> Array:
    """The value of one sentence, and never of a batch."""
    if not run.semantics.contracts:
        raise CatgutError(f"the semantics {run.semantics.name} takes Python values, not arrays")
    meanings = run.meanings(arrays)
    evaluator = run.evaluator(meanings)
    found = meanings.find(evaluator.boxes)
    check_singles(evaluator.boxes, found, run.semantics)
    return evaluator.run(found)
