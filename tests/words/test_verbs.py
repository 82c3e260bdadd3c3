"""Learning verbs, against plain formulas, and the files of triples and of verbs."""

import numpy as np
import pytest

import catgut
from catgut.words import verb_fitting, verb_learning
from catgut.words.triples import Triple, uses_by_verb, write_triples

DIM = 4
NOUNS = [f"n{number}" for number in range(12)]


@pytest.fixture
def vectors(rng):
    return {word: 3 + rng.normal(size=DIM) for word in [*NOUNS, "eat", "see", "own"]}


@pytest.fixture
def triples(rng):
    """What is eaten is among the first four nouns."""
    found = {}
    for verb, objects in (("eat", NOUNS[:4]), ("see", NOUNS)):
        for _ in range(40):
            found[str(rng.choice(NOUNS)), verb, str(rng.choice(objects))] = int(rng.integers(1, 4))
    return found


def examples(verbs, vectors, triples, verb):
    """Subjects, the verb and objects as rows, each triple as often as it was seen."""
    space = verbs.nouns(vectors, vectors)
    repeated = [one for one, count in triples.items() if one[1] == verb for _ in range(count)]
    return [space.rows(words) for words in zip(*repeated)]


def ridge(inputs, targets, penalty):
    size = inputs.shape[1]
    stacked = np.vstack([inputs, np.sqrt(penalty) * np.eye(size)])
    return np.linalg.lstsq(stacked, np.vstack([targets, np.zeros((size, DIM))]), rcond=None)[0]


def test_regression_is_ridge_in_each_direction(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors, penalty=2)
    subjects, _, objects = examples(verbs, vectors, triples, "eat")
    assert np.allclose(verbs["eat"][0], ridge(subjects, objects, 2).T, atol=1e-6)
    assert np.allclose(verbs["eat"][1], ridge(objects, subjects, 2).T, atol=1e-6)


def test_a_cube_is_ridge_from_the_pair_to_the_three_words(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors, shape="cube", penalty=2)
    subjects, verb, objects = examples(verbs, vectors, triples, "see")
    pairs = np.einsum("ti,tk->tik", subjects, objects).reshape(len(subjects), -1)
    expected = pairs @ ridge(pairs, subjects + verb + objects, 2)
    found = np.einsum("ti,ijk,tk->tj", subjects, verbs["see"], objects)
    assert np.allclose(found, expected, atol=5e-3)


def test_skip_gram_finds_the_minimum_of_its_objective(rng):
    table, noise = rng.normal(size=(8, DIM)), rng.normal(size=(6, DIM))
    pairs, counts = rng.integers(8, size=(20, 2)), rng.uniform(1, 3, 20)

    def loss(matrix):
        total = 0.5 * (matrix**2).sum()
        for (argument, context), count in zip(pairs, counts):
            prediction = table[argument] @ matrix
            true = np.log(1 / (1 + 5 * np.exp(-prediction @ table[context])))
            false = np.mean([np.log(1 / (1 + np.exp(prediction @ word) / 5)) for word in noise])
            total -= count * (true + 5 * false)
        return total

    given = verb_fitting.Examples(
        table=table, arguments=pairs[:, :1], contexts=pairs[:, 1:], counts=counts
    )
    best = verb_fitting.fit(given, verb_fitting.SkipGram(noise), penalty=0.5)
    assert all(loss(best) < loss(best + 0.01 * rng.normal(size=best.shape)) for _ in range(30))


@pytest.mark.parametrize("method", ["regression", "skip-gram"])
def test_a_verb_predicts_the_object_that_goes_with_a_subject(rng, method):
    vectors = {word: rng.normal(size=30) for word in [*NOUNS, "eat"]}
    partners = dict(zip(NOUNS[:6], NOUNS[6:]))
    triples = {(subject, "eat", object_): 9 for subject, object_ in partners.items()}
    verbs = catgut.learn_verbs(triples, vectors, method=method)
    space = verbs.nouns(vectors, NOUNS)
    for subject, object_ in partners.items():
        assert (
            max(NOUNS, key=lambda noun: space[noun] @ verbs["eat"][0] @ space[subject]) == object_
        )
        assert (
            max(NOUNS, key=lambda noun: space[noun] @ verbs["eat"][1] @ space[object_]) == subject
        )


def test_a_verb_does_not_depend_on_which_others_are_learned(vectors, triples):
    every = catgut.learn_verbs(triples, vectors, method="skip-gram")
    one = catgut.learn_verbs(triples, vectors, method="skip-gram", only="SEE")
    other_seed = catgut.learn_verbs(triples, vectors, method="skip-gram", seed=1)
    assert list(one) == ["see"] and np.array_equal(one["see"], every["see"])
    assert not np.allclose(other_seed["see"], every["see"])


def test_rare_verbs_and_unknown_words_are_left_out(vectors, triples):
    more = triples | {("n1", "own", "n2"): 4, ("zork", "own", "n2"): 9, ("n1", "zap", "n2"): 9}
    assert list(catgut.learn_verbs(more, vectors)) == ["eat", "see"]
    assert "own" in catgut.learn_verbs(more, vectors, min_count=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "regression"),
        ({"shape": "ball"}, "cube"),
        ({"penalty": 0}, "above 0"),
        ({"penalty": float("nan")}, "above 0"),
        ({"min_count": 10**6}, "lower --min-count"),
        ({"only": ["own"]}, "no verb among 'own'"),
        ({"triples": []}, "no triples"),
        ({"triples": ["cats eat fish"]}, r"expected \(subject, verb, object\)"),
        ({"triples": {("a", "b", "c"): -1}}, "0 or more"),
        ({"vectors": "toy"}, "no triple has a vector"),
    ],
)
def test_bad_input_names_its_cause(vectors, triples, options, message):
    with pytest.raises(catgut.CatgutError, match=message):
        catgut.learn_verbs(**{"triples": triples, "vectors": vectors} | options)


def test_limits_are_refused_before_learning(vectors, triples, monkeypatch):
    with pytest.raises(catgut.LimitError, match="the limit for this shape is 100"):
        catgut.learn_verbs(triples, {"eat": np.ones(101)}, shape="cube")
    monkeypatch.setattr(verb_learning, "MAX_BYTES", 4 * 2 * DIM**2)
    with pytest.raises(catgut.LimitError, match="--only"):
        catgut.learn_verbs(triples, vectors)


def test_other_vectors_are_refused(vectors, triples):
    verbs = catgut.learn_verbs(triples, vectors)
    rounded = {word: vector.round(4) for word, vector in vectors.items()}
    assert list(verbs.nouns(rounded, ["n1", "zork"])) == ["n1"]
    for other in ("toy", {word: vector[::-1] for word, vector in vectors.items()}):
        with pytest.raises(catgut.CatgutError, match="other vectors"):
            verbs.nouns(other, ["n1"])


@pytest.mark.parametrize("shape", ["matrices", "cube"])
def test_saved_verbs_open_whole(tmp_path, vectors, triples, shape):
    verbs = catgut.learn_verbs(triples, vectors, shape=shape)
    verbs.save(tmp_path / "verbs.npz")
    loaded = catgut.Verbs.load(tmp_path / "verbs.npz")
    assert loaded.shape == shape and list(loaded) == list(verbs)
    assert np.array_equal(loaded["eat"], verbs["eat"])
    assert loaded.nouns(vectors, NOUNS) == verbs.nouns(vectors, NOUNS)


def test_a_damaged_file_is_refused(tmp_path, vectors, triples):
    path = tmp_path / "verbs.npz"
    catgut.learn_verbs(triples, vectors).save(path)
    whole = dict(np.load(path))
    damaged = [whole | {"catgut_verbs": 2}, whole | {"arrays": whole["arrays"] * np.nan}]
    for name in whole:
        damaged.append({key: array for key, array in whole.items() if key != name})
        if name != "vectors":
            damaged += [whole | {name: np.array(["text"])}, whole | {name: np.array([None])}]
    for arrays in damaged:
        np.savez(path, **arrays)
        with pytest.raises(catgut.FormatError):
            catgut.Verbs.load(path)


def test_a_point_that_may_mark_thousands_is_refused(tmp_path):
    (path := tmp_path / "triples.txt").write_text("cat eat fish 3\ndog eat bone 1.200\n")
    with pytest.raises(catgut.FormatError, match="line 2.*write 1200"):
        uses_by_verb(path)
    path.write_text("cat eat fish 3.500\ndog eat bone 1.200\n")
    assert uses_by_verb(path)["eat"]["dog", "bone"] == 1.2


@pytest.mark.parametrize("name", ["triples.tsv", "triples.tsv.gz"])
def test_written_triples_are_read_back(tmp_path, name):
    counts = {Triple("cat", "eat", "fish"): 2, Triple("café", "give_up", "u.s"): 1}
    write_triples(counts, tmp_path / name)
    assert uses_by_verb(tmp_path / name) == uses_by_verb(counts)
