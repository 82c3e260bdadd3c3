"""The vector models that use a transitive verb's learned matrices or cube."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from catgut.errors import CatgutError, choose
from catgut.grammar.terms import Const
from catgut.semantics import expressions
from catgut.semantics.expressions import Expression
from catgut.semantics.models import MODELS, TENSOR_MODELS, Model
from catgut.words.verbs import BY_OBJECT, BY_SUBJECT, CUBE, MATRICES, Verbs, unit

LEARNED = "learned"
BARE_TENSOR_NOTE = (
    "in the tensor model a verb with only a vector has the matrix v ⊗ v, so its object merely "
    "scales the clause, and clauses that differ only in their objects have the cosine 1 or -1: "
    "learn verbs with 'catgut verbs', and give them with --verbs"
)
KRONECKER_REMEDY = (
    "The kronecker model makes a transitive clause a matrix and any other phrase a vector. The "
    "multiplicative and additive models give every phrase a vector: choose one with --model"
)
_WEIGHT = 2
"""What a prediction counts for beside a word. It was chosen on sets without ellipsis."""
_SUFFIXES = {BY_SUBJECT: "_s", BY_OBJECT: "_o", None: ""}


class Predictor(Const):
    """A verb where the learned model applies its cube, or the matrix for one ``argument``."""

    __slots__ = ("argument",)

    def __init__(self, verb: Const, argument: int | None) -> None:
        super().__init__(verb.name + _SUFFIXES[argument], verb.entry, verb.position)
        self.argument = argument


def _unit(vector: Expression) -> Expression:
    return Expression("call", vector.rank, (vector,), unit)


def _word_of(verb: Expression) -> Const:
    return verb.matrix.detail


def _with_matrices(verb: Expression, subject: Expression, object_: Expression) -> Expression:
    """The three words, and what the verb expects of each argument given the other."""
    by_subject = expressions.word(Predictor(_word_of(verb), BY_SUBJECT), rank=2)
    by_object = expressions.word(Predictor(_word_of(verb), BY_OBJECT), rank=2)
    predictions = _unit(by_subject @ subject) + _unit(by_object @ object_)
    return _WEIGHT * predictions + verb + object_ + subject


def _with_cube(verb: Expression, subject: Expression, object_: Expression) -> Expression:
    cube = expressions.word(Predictor(_word_of(verb), None), rank=3)
    return _WEIGHT * _unit(_applied(cube, subject, object_)) + verb + object_ + subject


def _by_cube(verb: Expression, subject: Expression, object_: Expression) -> Expression:
    return _applied(expressions.word(_word_of(verb), rank=3), subject, object_)


def _applied(cube: Expression, subject: Expression, object_: Expression) -> Expression:
    return expressions.contract(cube @ object_, subject, axes=(0,))


LEARNED_MODELS = {
    MATRICES: replace(MODELS["additive"], name=LEARNED, transitive=_with_matrices),
    CUBE: replace(MODELS["additive"], name=LEARNED, transitive=_with_cube),
}


def model_for(model: str | Model, verbs: Verbs | None) -> Model:
    """A model, or the one of this name, in the form that suits these verbs."""
    if not isinstance(model, Model):
        if choose("model", model, [*MODELS, LEARNED]) != LEARNED:
            model = MODELS[model]
        elif verbs is None:
            raise CatgutError(
                "the learned model needs the file that 'catgut verbs' writes (--verbs)"
            )
        else:
            return LEARNED_MODELS[verbs.shape]
    if verbs is not None and verbs.shape == CUBE and model in TENSOR_MODELS:
        return replace(model, transitive=_by_cube)
    return model


def learned_array(verbs: Verbs, verb: str, word: Const, rank: int) -> np.ndarray | None:
    """The array that a model asks of a verb, or None if its vector must stand in.

    A verb's ``.matrix`` is the one that is applied to its object. A verb that was not learned
    predicts nothing, so the learned model only adds it to its arguments.
    """
    if verb not in verbs:
        return np.zeros((verbs.dim,) * rank) if isinstance(word, Predictor) else None
    if verbs.shape == CUBE:
        return verbs[verb] if rank == 3 else None
    return verbs[verb][word.argument if isinstance(word, Predictor) else BY_OBJECT]


def from_vector(vector: np.ndarray, rank: int) -> np.ndarray:
    """A word's vector, its matrix ``v ⊗ v``, or the cube that a spider makes of that matrix."""
    if rank == 1:
        return vector
    matrix = np.outer(vector, vector)
    return matrix if rank == 2 else np.eye(len(vector))[:, :, None] * matrix
