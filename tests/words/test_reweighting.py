import numpy as np
import pytest
from small_world import TAXONOMY, VECTORS

import catgut


@pytest.mark.parametrize("from_file", [False, True])
def test_whitening_uses_the_covariance_of_the_taxonomys_words(tmp_path, from_file):
    vectors = catgut.Vectors(VECTORS | {"outsider": [90, 0, 0, 1]})
    vectors.save(tmp_path / "v.txt")
    space = catgut.WordSpace(
        tmp_path / "v.txt" if from_file else vectors, TAXONOMY, normalise="none", whiten=True
    )
    known = np.array(list(VECTORS.values()))
    values, axes = np.linalg.eigh(np.cov(known.T))
    for word in ("n3", "outsider"):
        rows = [
            (vectors[lemma] - known.mean(0)) @ axes @ np.diag(values**-0.5) @ axes.T
            for lemma in space.hyponyms(word)
        ]
        assert np.allclose(space[word], sum(np.outer(row, row) / (row @ row) for row in rows))


def test_whitening_ignores_a_constant_direction_and_needs_two_words():
    flat = {"a": [1, 5], "b": [3, 5], "c": [8, 5]}
    assert np.allclose(
        catgut.WordSpace(flat, [("a", "c"), ("b", "c")], whiten=True)["c"], [[1, 0], [0, 0]]
    )
    with pytest.raises(catgut.CatgutError, match="whitening needs two words"):
        catgut.WordSpace(flat, [("x", "y")], whiten=True)["a"]


def test_later_senses_count_less():
    vectors = dict(zip(["mouse", "fieldmouse", "shiner"], np.eye(3)))
    options = {"pos": "n", "normalise": "none"}
    assert np.allclose(catgut.WordSpace(vectors, **options)["mouse"], np.eye(3))
    assert np.allclose(
        catgut.WordSpace(vectors, weights="rank", **options)["mouse"], np.diag([1, 1, 0.5])
    )


@pytest.mark.parametrize(
    ("word", "pos", "depth"), [("move", None, 10), ("bank", "n", 1), ("no such", None, 0)]
)
def test_every_hyponym_has_a_rank(word, pos, depth):
    english = catgut.Taxonomy.resolve()
    assert set(english.sense_ranks(word, pos, depth)) == set(english.hyponyms(word, pos, depth))
