import numpy as np
import pytest
from support import random_array

from catgut.errors import CatgutError, LimitError, UnknownWordError
from catgut.semantics.measures import is_hyponym
from catgut.words import density
from catgut.words.density import WordSpace
from catgut.words.vectors import Vectors

PAIRS = [("tabby", "cat"), ("cat", "pet"), ("dog", "pet"), ("tabby", "pet"), ("emu", "bird")]
WORDS = ["tabby", "cat", "dog", "stone"]


@pytest.mark.parametrize("normalise", ["eigenvalue", "trace", "none"])
@pytest.mark.parametrize(("dim", "complex_"), [(2, False), (6, False), (2, True), (6, True)])
def test_the_definition(rng, normalise, dim, complex_):
    vectors = dict(zip(WORDS, random_array(rng, (4, dim), complex_)))
    space = WordSpace(vectors, PAIRS, normalise=normalise)
    for word, hyponyms in {"pet": ["cat", "dog", "tabby"], "stone": ["stone"]}.items():
        total = sum(np.outer(vectors[lemma], vectors[lemma].conj()) for lemma in hyponyms)
        divisor = {"eigenvalue": np.linalg.norm(total, 2), "trace": np.trace(total), "none": 1}[
            normalise
        ]
        np.testing.assert_allclose(space[word], total / divisor)
        assert space.hyponyms(word) == hyponyms


def test_unnormalised_hyponyms_are_in_the_lowner_order():
    space = WordSpace(pos="n", depth=None, normalise="none")
    assert is_hyponym(space["marsupial"], space["mammal"])
    assert not is_hyponym(space["mammal"], space["marsupial"])


def test_part_of_speech_and_depth():
    nouns = WordSpace(pos="n", depth=0)
    assert "vomit" in nouns.hyponyms("cat", "v") and "vomit" not in nouns.hyponyms("cat")
    assert "tabby" in WordSpace().hyponyms("cat") and "tabby" not in nouns.hyponyms("cat")
    np.testing.assert_array_equal(nouns.matrix("cat", "v"), WordSpace(pos="v", depth=0)["cat"])


def test_a_file_is_read_once_for_the_words_prepared(tmp_path, rng, monkeypatch):
    vectors = Vectors(WORDS, rng.normal(size=(4, 3)))
    vectors.save(tmp_path / "v.txt")
    reads, load = [], Vectors.load
    monkeypatch.setattr(
        Vectors, "load", lambda path, only: reads.append(set(only)) or load(path, only)
    )
    space = WordSpace(tmp_path / "v.txt", PAIRS)
    space.prepare(["Pet", "bird"])
    np.testing.assert_array_equal(space["pet"], WordSpace(vectors, PAIRS)["pet"])
    assert "cat" in space and "bird" not in space and (space.dim, space.name) == (3, "v.txt")
    assert reads == [{"pet", "cat", "dog", "tabby", "bird", "emu"}]
    assert "stone" in space and space["dog"].shape == (3, 3)
    assert reads[1:] == [{"stone"}]


def test_the_cache_is_read_only_and_bounded(monkeypatch):
    space = WordSpace({"a": [1, 2], "b": [0, 0]}, [])
    first = space["a"]
    assert space["A"] is first and not first.flags.writeable
    monkeypatch.setattr(density, "CACHE_BYTES", 1)
    assert not space["b"].any()
    assert space["a"] is not first


def test_extreme_vectors():
    np.testing.assert_allclose(WordSpace({"a": [1e-200, 0]}, [])["a"], [[1, 0], [0, 0]])
    with pytest.raises(LimitError, match="dimensions"):
        WordSpace({"a": np.ones(10**5)}, [])["a"]


def test_unknown_words():
    space = WordSpace({"cat": [1]}, PAIRS)
    with pytest.raises(UnknownWordError, match="did you mean 'cat'"):
        space["catt"]
    with pytest.raises(UnknownWordError, match="'bird' or any hyponym"):
        space["bird"]


@pytest.mark.parametrize("options", [{"pos": "x"}, {"depth": -1}, {"normalise": "max"}])
def test_bad_options(options):
    with pytest.raises(CatgutError):
        WordSpace(**options)
