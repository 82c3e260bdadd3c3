"""Pretrained nouns with learned verbs, or with a user's own matrices and cubes."""

import json

import numpy as np
import pytest

import catgut
from catgut.cli import main
from catgut.experiments import score_similarity

DIM = 5
NOUNS = ["man", "dog", "pizza", "democracy", "bone", "woman"]


@pytest.fixture
def vectors(rng):
    return {word: rng.normal(size=DIM) for word in [*NOUNS, "eat", "like", "own", "sleep", "big"]}


@pytest.fixture
def triples(rng):
    pairs = [rng.choice(NOUNS, 2).tolist() for _ in range(30)]
    return [(s, verb, o) for (s, o), verb in zip(pairs, ["eat", "like"] * 15)]


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_the_learned_model_is_its_formula(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors)
    space, (by_subject, by_object) = verbs.nouns(vectors, vectors), verbs["eat"]

    def clause(subject):
        s, v, o = space[subject], space["eat"], space["pizza"]
        return s + v + o + 2 * unit(by_subject @ s) + 2 * unit(by_object @ o)

    options = {"vectors": vectors, "verbs": verbs}
    found = catgut.compose("The man eats pizza and the dog does too", coordinator="add", **options)
    assert np.allclose(found.value, clause("man") + clause("dog")) and not found.notes
    tensor = catgut.compose("The man eats pizza", model="tensor", **options)
    assert np.allclose(tensor.value, (by_object @ space["pizza"]) * space["man"])
    assert not tensor.notes


def test_a_learned_cube_is_contracted_under_each_copying(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors, shape="cube")
    space = verbs.nouns(vectors, vectors)
    man, dog, pizza = space["man"], space["dog"], space["pizza"]
    phrase = verbs["eat"] @ pizza
    text, options = "The man eats pizza and the dog does too", {"vectors": vectors, "verbs": verbs}
    cartesian = catgut.compose(text, model="tensor", **options)
    frobenius = catgut.compose(text, model="tensor", copy="frobenius", **options)
    assert np.allclose(cartesian.value, (man @ phrase) * (dog @ phrase))
    assert np.allclose(frobenius.value, (man * dog) @ phrase)
    learned = catgut.compose("The man eats pizza", **options)
    assert np.allclose(learned.value, 2 * unit(man @ phrase) + man + space["eat"] + pizza)


def test_a_verb_that_is_not_learned_or_not_applied_has_a_note(vectors, triples):
    options = {"vectors": vectors, "verbs": catgut.learn_verbs(triples, vectors)}
    unseen = catgut.compose("The man owns a dog", **options)
    assert np.allclose(
        unseen.value, catgut.compose("The man owns a dog", model="additive", **options).value
    )
    assert unseen.notes == ["'owns' was not learned, so it has only its vector"]
    assert "is not used" in catgut.compose("The man eats", **options).notes[0]


def test_own_matrices_and_cubes_stand_beside_vectors(vectors, rng):
    cube, matrix, big = rng.normal(size=(DIM,) * 3), *rng.normal(size=(2, DIM, DIM))
    man, pizza = vectors["man"], vectors["pizza"]

    def value(text, **arrays):
        composed = catgut.compose(text, model="tensor", vectors=vectors, arrays=arrays)
        assert not composed.notes
        return composed.value

    assert np.allclose(value("The man eats pizza", eat=cube), man @ (cube @ pizza))
    assert np.allclose(value("The man eats pizza", eats=matrix), (matrix @ pizza) * man)
    assert np.allclose(value("The big man sleeps", sleep=matrix, big=big), big @ man @ matrix)
    with pytest.raises(catgut.ShapeError, match="2 wires"):
        value("The man sleeps", sleep=cube)
    with pytest.raises(catgut.ShapeError, match="do not fit"):
        value("The man eats pizza", eat=np.ones((2, 2, 2)))


def test_the_tensor_model_on_bare_vectors_says_that_objects_only_scale(vectors, triples):
    texts = "The man eats pizza", "The man eats democracy"
    bare = catgut.similar(*texts, model="tensor", vectors=vectors)
    assert abs(bare.cosine) == pytest.approx(1) and "1 or -1" in bare.notes[0]
    verbs = catgut.learn_verbs(triples, vectors)
    assert abs(catgut.similar(*texts, model="tensor", vectors=vectors, verbs=verbs).cosine) < 0.999
    assert not catgut.compose("The man sleeps", model="tensor", vectors=vectors).notes
    assert any("1 or -1" in note for note in score_similarity(models="tensor", bootstrap=0).notes)


@pytest.mark.parametrize("other", ["The dog sleeps", "The dog sleeps and the man eats pizza"])
def test_kronecker_names_a_remedy_that_works(vectors, other):
    with pytest.raises(catgut.ShapeError, match="multiplicative and additive models"):
        catgut.similar("The man eats pizza", other, model="kronecker", vectors=vectors)
    found = catgut.similar("The man eats pizza", other, model="multiplicative", vectors=vectors)
    assert abs(found.cosine) <= 1


def write_ratings(path, rng):
    def sentence():
        subject, object_, other = rng.choice(NOUNS, 3, replace=False)
        return f"{subject} {rng.choice(['eat', 'like', 'own'])} {object_} and {other} does too"

    pairs = [(sentence(), sentence()) for _ in range(8)]
    path.write_text("".join(f"{a}\t{b}\t{score}\n" for score, (a, b) in enumerate(pairs)))
    return pairs


@pytest.mark.parametrize("shape", ["matrices", "cube"])
def test_scores_agree_with_one_pair_at_a_time(tmp_path, rng, vectors, triples, shape):
    from scipy.stats import spearmanr

    pairs = write_ratings(tmp_path / "set.tsv", rng)
    options = {"vectors": vectors, "verbs": catgut.learn_verbs(triples, vectors, shape=shape)}
    result = score_similarity(tmp_path / "set.tsv", bootstrap=0, **options)
    rows = [row for row in result.rows if row["model"].startswith(("learned", "tensor"))]
    assert len(rows) == 6 and any(note.endswith("vectors: own.") for note in result.notes)
    lexicon = catgut.english_lexicon(telegraphic=True)
    readings = [[catgut.parse(text, lexicon=lexicon)[0] for text in pair] for pair in pairs]
    for row in rows:
        settings = {key: row[key] for key in ("coordinator", "copy")} | options
        model = row["model"].split("-")[0]
        cosines = [catgut.similar(*pair, model=model, **settings).cosine for pair in readings]
        assert row["rho"] == pytest.approx(spearmanr(cosines, range(8))[0], abs=1e-6), row


def test_whole_sentences_are_scored_with_learned_verbs(vectors, triples):
    options = {"vectors": vectors, "verbs": catgut.learn_verbs(triples, vectors)}
    others = ["The dog eats a bone", "The woman likes pizza", "A man sleeps", "A dog likes a man"]
    rated = [("The man eats pizza", other, rating) for rating, other in enumerate(others)]
    result = score_similarity(rated, bootstrap=0, **options)
    expected = [catgut.similar(first, second, **options).cosine for first, second, _ in rated]
    assert [row["learned"] for row in result.extra["pairs"]] == pytest.approx(expected, abs=1e-5)


def test_from_a_corpus_to_a_cosine(tmp_path, monkeypatch, capsys, rng, vectors):
    monkeypatch.chdir(tmp_path)
    catgut.Vectors(vectors).save("vectors.txt")
    (tmp_path / "corpus.txt").write_text("The man eats pizza. The dogs ate the bones.\n" * 3)
    write_ratings(tmp_path / "set.tsv", rng)

    def run(*arguments):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, "--json"])
        return json.loads(capsys.readouterr().out)

    assert run("triples", "corpus.txt", "-o", "svo.tsv", "--workers", "1")["triples"] == 6
    assert run("verbs", "svo.tsv", "--vectors", "vectors.txt", "-o", "verbs.npz")["verbs"] == 1
    options = "--vectors", "vectors.txt", "--verbs", "verbs.npz"
    found = run("similar", "The man eats pizza", "The dog eats a bone", *options)
    assert found["model"] == "learned" and "eats_s ×₁ man" in found["a"]["expression"]
    assert run("score", "similarity", "set.tsv", *options)["rows"][-1]["model"] == "learned"


def test_options_that_do_not_go_together(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors)
    for options, message in [
        ({"model": "learned"}, "--verbs"),
        ({"verbs": verbs}, "other vectors"),
        ({"verbs": {"eat": np.eye(DIM)}}, "arrays="),
        ({"verbs": verbs, "arrays": {}, "model": "tensor"}, "not both"),
    ]:
        with pytest.raises(catgut.CatgutError, match=message):
            catgut.compose("The man eats pizza", **options)
