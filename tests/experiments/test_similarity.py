"""Similarity scores against the formulas of the LCC paper, computed a pair at a time."""

import runpy
import tracemalloc

import numpy as np
import pytest
from scipy.stats import spearmanr
from support import ROOT, random_array, reference

import catgut
from catgut.experiments import score_similarity
from catgut.experiments.similarity import EXAMPLES
from catgut.experiments.similarity_cosines import cosines
from catgut.experiments.similarity_models import VARIANTS, Variant
from catgut.experiments.similarity_sets import read_set
from catgut.experiments.similarity_verbs import Relations
from catgut.words.triples import uses_by_verb

NOUNS, VERBS = [f"noun{i}" for i in range(8)], [f"verb{i}" for i in range(4)]
TRIPLES = [(NOUNS[i % 8], VERBS[i % 3], NOUNS[i * i % 7], 1 + i % 4) for i in range(30)]
SHAPES = ["N V", "N V N", "N V and N does too", "N V N and N does too"]


def random_vectors(rng, dim=5, complex_=False):
    return {
        word: random_array(rng, dim, complex_) for word in [*NOUNS, *VERBS, "and", "does", "too"]
    }


def write_set(path, shapes, rng, count=30):
    def sentence(shape):
        return " ".join(
            rng.choice({"N": NOUNS, "V": VERBS}.get(slot, [slot])) for slot in shape.split()
        )

    rows = [
        (sentence(shapes[0]), sentence(shapes[-1]), int(rng.integers(1, 8))) for _ in range(count)
    ]
    rows = list({row[:2]: row for row in rows}.values())
    path.write_text(
        "sent1\tsent2\tscore\n" + "".join(f"{a}\t{b}\t{score}\n" for a, b, score in rows)
    )
    return rows


@pytest.fixture
def triples(tmp_path):
    (path := tmp_path / "triples.txt").write_text(
        "".join(" ".join(map(str, row)) + "\n" for row in TRIPLES)
    )
    return path


def meaning(text, model, coordinator, vectors, relational=False):
    words = text.split()
    if model.startswith("naive"):
        return (np.sum if model == "naive-additive" else np.prod)(
            [vectors[w] for w in words if w in vectors], axis=0
        )
    clause, others = (words[:-4], [vectors[words[-3]]]) if "too" in words else (words, [])
    subject, verb, *objects = (vectors[word] for word in clause)
    uses = [
        count * np.outer(vectors[s], vectors[o])
        for s, v, o, count in TRIPLES
        if relational and v == clause[1]
    ]
    matrix = sum(uses) if uses else np.outer(verb, verb)
    if model.startswith("verb-only"):
        return verb if model == "verb-only" else matrix

    def one_clause(subject, model):
        if model == "additive":
            return subject + verb + sum(objects)
        if model == "multiplicative" or not objects:
            return np.prod([subject, verb, *objects], axis=0)
        if model == "tensor":
            return (matrix @ objects[0]) * subject
        return (np.outer(verb, verb) if model == "kronecker" else matrix) * np.outer(
            subject, objects[0]
        )

    if model.endswith("-frobenius"):
        return one_clause(np.prod([subject, *others], axis=0), model.removesuffix("-frobenius"))
    if model.endswith("-k-extension"):
        plain = model.removesuffix("-k-extension")
        if not others:
            return one_clause(subject, plain)
        (other,) = others
        return one_clause(subject, plain) * other.sum() + subject.sum() * one_clause(other, plain)
    return (np.sum if coordinator == "add" else np.prod)(
        [one_clause(s, model) for s in (subject, *others)], axis=0
    )


def plain_cosines(rows, *options):
    pairs = ((meaning(a, *options), meaning(b, *options)) for a, b, _ in rows)
    return np.array([np.vdot(a, b).real / np.linalg.norm(a) / np.linalg.norm(b) for a, b in pairs])


@pytest.mark.parametrize("relational, complex_", [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("shapes", [*zip(SHAPES), (SHAPES[1], SHAPES[3])], ids=str)
def test_every_cosine_is_that_of_the_papers_formula(
    shapes, relational, complex_, tmp_path, triples, rng
):
    rows, vectors = (
        write_set(path := tmp_path / "set.txt", shapes, rng),
        random_vectors(rng, complex_=complex_),
    )
    pairs, space = read_set(path).pairs, catgut.Vectors(vectors)
    relations = Relations(uses_by_verb(triples, VERBS), space) if relational else None
    for name, setting in VARIANTS.items():
        for coordinator in setting.coordinators([pairs[0].second.shape]):
            compose = lambda shape: setting.composition(shape, coordinator, space)  # noqa: B023, E731
            expected = plain_cosines(rows, name, coordinator, vectors, relational)
            assert np.allclose(cosines(pairs, compose, space, relations), expected), (
                name,
                coordinator,
            )


def test_the_rows_of_table_8_and_their_rho(tmp_path, triples, rng):
    rows, vectors = write_set(path := tmp_path / "set.txt", SHAPES[3:], rng), random_vectors(rng)
    result = score_similarity(path, vectors=vectors, triples=triples)
    assert {row["model"] for row in result.rows} == set(VARIANTS)
    assert (
        len({(row["model"], row["coordinator"]) for row in result.rows}) == len(result.rows) == 22
    )
    for row in result.rows:
        scores = plain_cosines(rows, row["model"], row["coordinator"], vectors, True).round(10)
        assert row["rho"] == pytest.approx(spearmanr(scores, [score for *_, score in rows])[0])
        assert row["rho_low"] < row["rho"] < row["rho_high"]
        linear = [name for name in ("frobenius", "k-extension") if row["model"].endswith(name)]
        kind = None if row["model"].startswith("naive") else [*linear, "cartesian"][0]
        assert row["copy"] == kind
    assert any("Kronecker: verb3" in note for note in result.notes)


def test_models_that_repeat_a_simpler_one_come_only_on_request(tmp_path, rng):
    write_set(path := tmp_path / "set.txt", SHAPES[:1], rng)
    vectors = random_vectors(rng)
    rows = score_similarity(path, vectors=vectors).rows
    assert [row["model"] for row in rows] == [
        "verb-only",
        "verb-only-tensor",
        "additive",
        "multiplicative",
    ]
    assert {(row["coordinator"], row["copy"]) for row in rows} == {(None, None)}
    asked = score_similarity(path, models="kronecker", vectors=vectors)
    assert asked.rows[0]["rho"] == rows[-1]["rho"] and "simpler model" in asked.notes[0]


def test_a_matrix_is_not_compared_with_a_vector(tmp_path, rng):
    write_set(path := tmp_path / "set.txt", SHAPES[:2], rng)
    assert "kronecker" not in {
        row["model"] for row in score_similarity(path, vectors=random_vectors(rng)).rows
    }
    with pytest.raises(catgut.ShapeError, match="set.txt, model kronecker"):
        score_similarity(path, models="kronecker", vectors=random_vectors(rng))


@pytest.mark.parametrize("squash", [np.tanh, lambda x: 2 * x.T + x])
def test_a_users_own_model_agrees_with_similar(squash, tmp_path, rng):
    model = catgut.Model(
        "mine", lambda w, x: w + x, lambda verb, s, o: squash(verb.matrix * s.outer(o))
    )
    rows, space = (
        write_set(path := tmp_path / "set.txt", SHAPES[3:], rng),
        catgut.Vectors(random_vectors(rng)),
    )
    lexicon = catgut.Lexicon.parse(
        f"{', '.join(NOUNS)} : np\n{', '.join(VERBS)} : (np\\s)/np\n"
        "and : (s\\s)/s\ndoes too : (np\\s)|(np\\s) = \\x. x"
    )
    options = {"model": model, "coordinator": "add", "vectors": space, "lexicon": lexicon}
    expected = [catgut.similar(a, b, **options).cosine for a, b, _ in rows]
    found = cosines(
        read_set(path).pairs, lambda shape: Variant("", model).composition(shape, "add", ()), space
    )
    assert np.allclose(found, expected)
    row = score_similarity(path, models=[model], vectors=space).rows[0]
    assert (row["model"], row["rho"]) == (
        "mine",
        pytest.approx(spearmanr(found, [row[2] for row in rows])[0]),
    )


def test_kronecker_builds_no_matrix(tmp_path, rng):
    write_set(path := tmp_path / "set.txt", SHAPES[3:], rng)
    vectors = random_vectors(rng, dim=5000)
    tracemalloc.start()
    try:
        rows = score_similarity(path, vectors=vectors).rows
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(rows) == 18 and peak < 8 * 5000**2 / 4


def test_unknown_words_are_listed_and_zero_meanings_are_counted(tmp_path, rng):
    rows, vectors = write_set(path := tmp_path / "set.txt", SHAPES[2:3], rng), random_vectors(rng)
    del vectors["noun0"], vectors["and"]
    vectors["noun1"] *= 0
    kept = [row for row in rows if "noun0" not in row[0] + row[1]]
    result = score_similarity(path, models=["naive-multiplicative"], vectors=vectors)
    (row,) = result.rows
    assert (row["pairs"], row["skipped"], result.unknown) == (
        len(kept),
        len(rows) - len(kept),
        {"set.txt": ["noun0"]},
    )
    with np.errstate(invalid="ignore"):
        scores = plain_cosines(kept, "naive-multiplicative", None, vectors)
    assert row["zero"] == np.isnan(scores).sum() > 0
    assert row["rho"] == pytest.approx(
        spearmanr(np.nan_to_num(scores), [score for *_, score in kept])[0]
    )
    assert "leave out 'and'" in str(result) and "noun0" in str(result)


def test_equal_cosines_have_no_rho(tmp_path, rng):
    write_set(path := tmp_path / "set.txt", SHAPES[1:2], rng)
    result = score_similarity(path, vectors=dict.fromkeys([*NOUNS, *VERBS], [0.1, 0.7]))
    assert {row["rho"] for row in result.rows} == {None} and "no ρ" in result.notes[0]


def test_the_seed_moves_only_the_intervals():
    first, again, other = (
        score_similarity(models="additive", seed=seed).rows[0] for seed in (1, 1, 2)
    )
    assert first == again and first["rho"] == other["rho"] and first["rho_low"] != other["rho_low"]


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"models": "aditive"}, "did you mean 'additive'"),
        ({"models": "relational"}, "--triples"),
        ({"models": []}, "one or more models"),
        ({"files": []}, "one or more files"),
        ({"vectors": "toy"}, "fewer than three pairs.*toy lacks"),
        ({"bootstrap": -1}, "bootstrap"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(catgut.CatgutError, match=cause):
        score_similarity(**options)


def test_the_examples_are_what_their_script_generates(tmp_path):
    runpy.run_path(str(ROOT / "scripts" / "build_similarity_examples.py"))["build"](tmp_path)
    assert [(tmp_path / path.name).read_text() for path in EXAMPLES] == [
        path.read_text() for path in EXAMPLES
    ]
    assert "generated from WordNet" in score_similarity(models="additive").notes[0]


def test_the_reference_figures(data):
    files = sorted((data / "similarity").iterdir())
    result = score_similarity(
        files, vectors=data / "vectors" / "glove.6B.50d.subset.txt.gz", bootstrap=0
    )
    rows = {(row["dataset"], row["model"], row["coordinator"]): row for row in result.rows}
    assert len(rows) == len(result.rows)
    for case in reference("similarity-rho.json")["cases"]:
        row = rows[case["dataset"], case["model"], case["coordinator"]]
        assert {key: row[key] for key in case} == case | {
            "rho": pytest.approx(case["rho"], abs=0.0005)
        }
    counts = [
        row["pairs"]
        for (name, model, _), row in rows.items()
        if "mitchell" in name and model == "additive"
    ]
    assert counts == [324, 108, 108, 108]
