"""Vectors from functions, and the warning about a small vocabulary."""

import numpy as np
import pytest

import catgut
from catgut import CatgutError, Vectors, WordSpace
from catgut.errors import FormatError, ShapeError, UnknownWordError

PACK = Vectors.resolve("english")


def test_a_function_gives_what_its_table_gives():
    for function in (PACK.get, dict(PACK).__getitem__):
        found = catgut.entails("cats climb", "mammals move", vectors=function)
        assert np.allclose(found.b, catgut.entails("cats climb", "mammals move").b)
        pair = ("cats chase mice", "dogs chase rats")
        assert catgut.similar(*pair, vectors=function).cosine == pytest.approx(
            catgut.similar(*pair).cosine
        )


def test_a_function_is_asked_once_and_only_for_what_is_needed():
    asked = []

    def embed(word):
        asked.append(word)
        return [len(word), 1]

    space = WordSpace(embed, [("cat", "pet"), ("dog", "pet"), ("oak", "tree")], normalise="none")
    assert not asked
    assert space["pet"].tolist() == [[27, 9], [9, 3]]
    assert space["cat"].tolist() == [[9, 3], [3, 1]]
    assert sorted(asked) == ["cat", "dog", "pet"]


def test_a_space_finds_the_dimension_of_a_function_that_knows_few_words():
    pets = [("cat", "pet"), ("dog", "pet")]
    assert WordSpace({"dog": [1, 2, 3]}.get, pets).dim == 3
    with pytest.raises(CatgutError, match="no word of"):
        assert WordSpace({}.get, pets).dim


@pytest.mark.parametrize(
    "function, error, message",
    [
        (lambda words: np.ones((len(words), 3)), ShapeError, "called on one word"),
        (lambda word: np.ones(len(word)), ShapeError, "for another word"),
        (lambda word: [np.nan, 1], CatgutError, "NaN"),
        (lambda word: None, UnknownWordError, "has no vector for"),
    ],
)
def test_a_faulty_function_is_named(function, error, message):
    with pytest.raises(error, match=message):
        catgut.similar("cats climb", "mammals move", vectors=function)


def test_a_function_has_no_list_of_words():
    with pytest.raises(CatgutError, match="only="):
        Vectors.resolve(PACK.get)


@pytest.mark.parametrize("name", ["glove-50", "data/vectors", "all-words", "all-words.txt"])
def test_a_mistyped_file_is_not_taken_for_a_model(name):
    with pytest.raises(FormatError, match="cannot read"):
        Vectors.resolve(name, only=["cat"])


def test_a_small_vocabulary_is_noted():
    small = {word: PACK[word] for word in ["cat", "climb", "mammal", "move", "dog"]}
    notes = catgut.entails("cats climb", "mammals move", vectors=small).notes
    (note,) = [note for note in notes if "few hyponyms" in note]
    assert "'mammal' (3 of 794)" in note
    own = {"mammals": np.eye(50)}
    notes = catgut.entails("cats climb", "mammals move", vectors=small, arrays=own).notes
    assert not any("'mammal'" in note for note in notes)


def test_a_large_vocabulary_is_not_noted():
    for vectors in (None, dict(PACK)):
        notes = catgut.entails("cats climb", "mammals move", vectors=vectors).notes
        assert not any("few hyponyms" in note for note in notes)
