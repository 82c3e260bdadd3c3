"""The arrays that texts need are just enough to evaluate them."""

import sys

import numpy as np
import pytest

import catgut

TEXTS = ["the grey cats chase mice", "cats sleep in the sun and dogs do too", "dogs chase"]


@pytest.mark.parametrize(("semantics", "shape"), [("tensor", (3, 2)), ("cpm", (3, 2, 2))])
def test_the_arrays_are_enough_and_each_is_needed(semantics, shape):
    needed = catgut.required_arrays(TEXTS, 2, semantics=semantics)
    arrays = {word: np.full(size, 0.5) for word, size in needed.items()}
    passes = [catgut.Lift("mult"), catgut.Double()] if semantics == "cpm" else []

    def rows(some):
        own = catgut.Semantics("mine", passes, words=some.get)
        return catgut.evaluate_texts(TEXTS, semantics=own)

    assert rows(arrays).shape == shape
    for word in arrays:
        with pytest.raises(catgut.UnknownWordError):
            rows({other: array for other, array in arrays.items() if other != word})


def test_a_word_is_listed_at_each_of_its_types():
    needed = catgut.required_arrays(TEXTS, {"n": 3, "np": 3, "s": 2})
    shapes = [shape for word, shape in needed.items() if word.name == "chase"]
    assert shapes == [(3, 2, 3), (3, 2)]


@pytest.mark.parametrize(
    ("texts", "dim", "semantics", "message"),
    [
        ("cats climb", 2, "tensor", "a list of texts"),
        (["cats climb", "the the"], 2, "tensor", "text 2"),
        (TEXTS, 0, "tensor", "dim must be"),
        (TEXTS, {"np": 2}, "tensor", "no dimension for"),
        (TEXTS, {"np": 2}, "cpm", "one number"),
        (TEXTS, 2, "direct", "is direct"),
    ],
)
def test_bad_arguments(texts, dim, semantics, message):
    with pytest.raises(catgut.CatgutError, match=message):
        catgut.required_arrays(texts, dim, semantics=semantics)


def test_without_pytorch_the_module_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "catgut.torch", raising=False)
    with pytest.raises(catgut.MissingExtraError, match=r"catgut\[torch\]"):
        __import__("catgut.torch")
