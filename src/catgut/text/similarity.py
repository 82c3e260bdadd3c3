"""Sentence vectors in the models of the LCC paper, and the cosine between two."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from catgut._arrays import Array, inexact, require_finite, to_numpy
from catgut._limits import MEMORY_BUDGET
from catgut.diagram.sentences import word_node
from catgut.errors import CatgutError, LimitError, ShapeError
from catgut.grammar.formulas import Atom
from catgut.grammar.terms import Const
from catgut.network.compare import closed_form
from catgut.semantics.compiled import Compiled
from catgut.semantics.models import MODELS, TENSOR_MODELS, Composition, Model, find_model
from catgut.semantics.sources import find_arrays, spellings, word_value
from catgut.text.evaluation import check_singles
from catgut.text.pairs import Chosen, choose_readings, goal_note, notes_on
from catgut.text.readings import LexiconSource, Reading
from catgut.words.vectors import Vectors


@dataclass(frozen=True, eq=False, repr=False)
class Meaning:
    """A text's ``value`` in a model, and the reduced ``expression`` that gives it."""

    value: Array
    expression: str
    chosen: Chosen
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Meaning {self.expression}>"


@dataclass(frozen=True, eq=False)
class Similarity:
    cosine: float
    first: Meaning
    second: Meaning

    @property
    def notes(self) -> list[str]:
        return list(
            dict.fromkeys([*self.first.notes, *self.second.notes, *goal_note([self.first.chosen])])
        )


def compose(
    text: str | Reading,
    *,
    model: str | Model = "additive",
    coordinator: str = "mult",
    copy: str = "cartesian",
    vectors: Any = None,
    arrays: Mapping[str, Any] | None = None,
    lexicon: LexiconSource = None,
    grammar: str | None = None,
    goal: str | None = None,
    reading: int = 0,
) -> Meaning:
    """The meaning of a text in a model: a name or a `Model`.

    ``vectors`` is a `Vectors`, a mapping, a file, ``"toy"`` or ``"english"`` (the default). The ``tensor`` and
    ``kartsaklis`` models also take ``arrays``, with an axis for each wire of each word.

    >>> compose("man runs and governor does too", vectors="toy").expression
    '(runs + man) ⊙ (runs + governor)'
    """
    chosen = choose_readings([text], lexicon, grammar, goal, [reading])
    return _meanings(chosen, find_model(model), coordinator, copy, vectors, arrays)[0]


def similar(
    first: str | Reading,
    second: str | Reading,
    *,
    model: str | Model = "additive",
    coordinator: str = "mult",
    copy: str = "cartesian",
    vectors: Any = None,
    arrays: Mapping[str, Any] | None = None,
    lexicon: LexiconSource = None,
    grammar: str | None = None,
    goal: str | None = None,
    readings: tuple[int, int] = (0, 0),
) -> Similarity:
    """The cosine between two meanings. The options are those of `compose`."""
    chosen = choose_readings([first, second], lexicon, grammar, goal, readings)
    a, b = _meanings(chosen, find_model(model), coordinator, copy, vectors, arrays)
    if a.value.shape != b.value.shape:
        shapes = f"{tuple(a.value.shape)} and {tuple(b.value.shape)}"
        raise ShapeError(
            f"the two meanings have the shapes {shapes} in this model, so they have no cosine"
        )
    return Similarity(cosine(a.value, b.value), a, b)


def cosine(a: Array, b: Array) -> float:
    """Of two arrays of one shape, read as vectors. For complex ones it is the real part."""
    units = []
    for array in map(to_numpy, (a, b)):
        require_finite(array, "a meaning")
        if not array.any():
            raise CatgutError("a meaning is zero, so it has no cosine with anything")
        scaled = array / abs(array).max()
        units.append(scaled / np.linalg.norm(scaled))
    return float(np.clip(np.vdot(*units).real, -1, 1))


def _meanings(
    chosen: Sequence[Chosen], model: Model, coordinator: str, copy: str, vectors: Any, arrays: Any
) -> list[Meaning]:
    if arrays is not None:
        if model not in TENSOR_MODELS or vectors is not None:
            raise CatgutError(
                "arrays serve the tensor and kartsaklis models, in the place of vectors"
            )
        return [_from_tensors(choice, model, coordinator, copy, arrays) for choice in chosen]
    compositions = [
        Composition(choice.reading.analysis, model, coordinator, copy) for choice in chosen
    ]
    space = Vectors.resolve(
        vectors,
        {name for c in compositions for word, _ in c.words for name in spellings(word.entry)},
    )
    if any(
        8 * space.dim ** max([c.rank, *(rank for _, rank in c.words)]) > MEMORY_BUDGET / 8
        for c in compositions
    ):
        raise LimitError(
            f"the {model.name} model needs matrices, and {space.dim} dimensions are too many for them"
        )

    def lookup(word: Const, rank: int) -> Array:
        vector = word_value(space, word.entry)
        return vector if rank == 1 else np.outer(vector, vector)

    return [
        Meaning(c(lookup), c.text, choice, notes_on([choice], space))
        for c, choice in zip(compositions, chosen)
    ]


def _from_tensors(
    choice: Chosen, model: Model, coordinator: str, copy: str, arrays: Any
) -> Meaning:
    """Table 1. With the coordinator ⊙ it is multilinear, and is the tensor functor on the reading's diagram."""
    analysis, notes = choice.reading.analysis, notes_on([choice], None)

    def lookup(word: Const, rank: int = 0) -> Array:
        (found,) = find_arrays([node := word_node(word.entry, ())], arrays, False)
        if found is None:
            return None
        check_singles([node], [found], False)
        return inexact(found, repr(word.name))

    def composition() -> Composition:
        return Composition(
            analysis, model, coordinator, copy, lambda word: lookup(word) is not None
        )

    if model is not MODELS["tensor"] or coordinator != "mult":
        composed = composition()
        return Meaning(composed(lookup), composed.text, choice, notes)
    run = Compiled(analysis, copy=copy)
    values = [lookup(Const(node.name, node.entry)) for node in run._boxes]
    program, _ = run._prepare(values, False)
    assert program is not None
    # The paper's notation has no spider that shares an argument, as relative pronouns and "runs and jumps" do.
    wired = [node.entry for node, value in zip(run._boxes, values) if value is None]
    shares = any(
        e.role in ("relative", "coordinator") and not isinstance(e.formula.argument, Atom)
        for e in wired
    )
    plain = copy == "cartesian" and not shares
    text = (
        composition().text
        if plain and "*" not in str(choice.reading.words)
        else closed_form(program.network)
    )
    return Meaning(run._run(values, False), text, choice, notes)
