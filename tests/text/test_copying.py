import numpy as np
import pytest
from support import REFERENCE, clauses, reference

import catgut

LCC = catgut.Lexicon.load(REFERENCE / "lcc.lexicon")
MODELS = ["verb-only", "additive", "multiplicative", "kronecker", "tensor"]


@pytest.fixture
def tensors(rng):
    shapes = {"drinks": (3, 2), "loves": (3, 2, 3), "quickly": (2, 3, 3, 2), "everyone": (2, 2, 3)}
    return {
        name: rng.normal(size=shapes.get(name, 3))
        for name in [*shapes, "alice", "bob", "gary", "code", "student"]
    }


@pytest.fixture
def vectors(rng):
    return {entry.word: rng.normal(size=4) for entry in LCC}


def values(text, arrays, copy):
    readings = catgut.parse(text, lexicon=LCC)
    found = [catgut.evaluate(reading, arrays, copy=copy) for reading in readings]
    for reading, value in zip(readings, found):
        np.testing.assert_allclose(catgut.evaluate(reading.diagram, arrays, copy=copy), value)
    return found


def test_the_closed_forms_of_the_design(tensors):
    alice, bob, gary, code, loves, drinks = (
        tensors[name] for name in ("alice", "bob", "gary", "code", "loves", "drinks")
    )

    def clause(subject, owner):
        return np.einsum("i,isk,k->s", subject, loves, owner * code)

    text = "gary loves his code and bob does too"
    expected = [clause(gary, gary) * clause(bob, bob), clause(gary, gary) * clause(bob, gary)]
    np.testing.assert_allclose(values(text, tensors, "cartesian"), expected)
    np.testing.assert_allclose(
        values(text, tensors, "frobenius"), [np.einsum("i,isi->s", gary * bob * code, loves)] * 2
    )
    np.testing.assert_allclose(
        values("alice drinks and bob does too", tensors, "frobenius"), [(alice * bob) @ drinks]
    )
    np.testing.assert_allclose(
        values("alice loves herself", tensors, "frobenius"), [np.einsum("i,iji->j", alice, loves)]
    )
    np.testing.assert_allclose(
        values("alice loves herself", tensors, "cartesian"),
        [np.einsum("i,ijk,k->j", alice, loves, alice)],
    )


def test_a_bound_variable_is_copied_on_basis_vectors(tensors):
    table = np.array(
        [np.einsum("i,isk,k->s", e, tensors["loves"], e * tensors["code"]) for e in np.eye(3)]
    )
    expected = np.einsum("sti,it->s", tensors["everyone"], table)
    np.testing.assert_allclose(values("everyone loves his code", tensors, "cartesian"), [expected])


def test_an_array_for_a_wired_word_wins(tensors, rng):
    cube = rng.normal(size=(2, 2, 2))
    expected = np.einsum(
        "asb,a,b->s", cube, tensors["alice"] @ tensors["drinks"], tensors["bob"] @ tensors["drinks"]
    )
    np.testing.assert_allclose(
        values("alice drinks and bob does too", tensors | {"and": cube}, "cartesian"), [expected]
    )


def test_the_comparison():
    found = catgut.copying(clauses(1), lexicon=LCC)
    assert (found.cartesian.meanings, found.frobenius.meanings) == ([0, 1], [0, 0])
    assert found.frobenius.forms[0] == "Σ_{i} gary[i] loves[i,s,i] code[i] bob[i]"
    assert (
        found.frobenius.cosines[0, 1] == pytest.approx(1)
        and abs(found.cartesian.cosines[0, 1]) < 0.999
    )


def test_spider_fusion_and_random_tensors_agree_on_every_reference_sentence():
    for text in [
        clauses(3),
        *(case["sentence"] for case in reference("lcc-readings.json")["cases"] if case["readings"]),
    ]:
        found = catgut.copying(text, lexicon=LCC)
        assert found.cartesian.confirmed and found.frobenius.confirmed, text


def test_the_72_toy_cosines():
    cases = reference("toy-cosines.json")["cases"]
    assert len(cases) == 72
    for case in cases:
        found = catgut.similar(
            case["a"],
            case["b"],
            model=case["model"],
            coordinator=case["coordinator"],
            vectors="toy",
        )
        assert found.cosine == pytest.approx(case["cosine"], abs=1e-6), case


@pytest.mark.parametrize("coordinator", ["add", "mult"])
@pytest.mark.parametrize("model", MODELS)
def test_ellipsis_means_exactly_its_resolved_form(model, coordinator, vectors, tensors):
    sources = [{"vectors": vectors}, *([{"arrays": tensors}] if model == "tensor" else [])]
    for elided, resolved in [
        ("alice drinks quickly and bob does too", "alice drinks quickly and bob drinks quickly"),
        ("alice loves herself and bob does too", "alice loves alice and bob loves bob"),
        (
            "alice loves the student and bob does too",
            "alice loves the student and bob loves the student",
        ),
    ]:
        for source in sources:
            a, b = (
                catgut.compose(t, model=model, coordinator=coordinator, lexicon=LCC, **source)
                for t in (elided, resolved)
            )
            assert a.expression == b.expression and (a.value == b.value).all()


def test_tables_1_to_3_and_the_kartsaklis_form(vectors, tensors):
    def meaning(text, model, **options):
        found = catgut.compose(text, model=model, lexicon=LCC, **options)
        return found.expression, pytest.approx(found.value)

    v, t, text = vectors, tensors, "alice drinks and bob does too"
    first, second = t["alice"] @ t["drinks"], t["bob"] @ t["drinks"]
    assert meaning(text, "tensor", arrays=t) == (
        "(drinks ×₁ alice) ⊙ (drinks ×₁ bob)",
        first * second,
    )
    assert meaning(text, "tensor", arrays=t, coordinator="add") == (
        "(drinks ×₁ alice) + (drinks ×₁ bob)",
        first + second,
    )
    assert meaning(text, "kartsaklis", arrays=t) == (
        "drinks ×₁ (alice ⊙ bob)",
        (t["alice"] * t["bob"]) @ t["drinks"],
    )
    adverb = np.einsum(
        "ajit,jb,ba,i->t", t["quickly"], np.eye(3), t["loves"] @ t["bob"], t["alice"]
    )
    assert meaning("alice loves bob quickly", "tensor", arrays=t, coordinator="add") == (
        "(quickly ×₃ (loves ×₂ bob)) ×₁ alice",
        adverb,
    )
    additive = (v["drinks"] + v["alice"]) * (v["drinks"] + v["bob"])
    assert meaning(text, "additive", vectors=v) == ("(drinks + alice) ⊙ (drinks + bob)", additive)
    kronecker = np.outer(v["loves"], v["loves"]) * np.outer(v["alice"], v["bob"])
    assert meaning("alice loves bob", "kronecker", vectors=v) == (
        "(loves ⊗ loves) ⊙ (alice ⊗ bob)",
        kronecker,
    )
    shared = np.outer(v["loves"], v["loves"]) * np.outer(v["alice"] * v["gary"], v["bob"])
    assert (
        meaning("alice loves bob and gary does too", "kronecker", vectors=v, copy="frobenius")[1]
        == shared
    )
    assert (
        meaning(text, "multiplicative", vectors=v, copy="frobenius")[1]
        == v["alice"] * v["bob"] * v["drinks"]
    )


def test_a_model_of_ones_own(vectors):
    model = catgut.Model(
        "mine",
        combine=lambda word, x: np.tanh(0.5 * word - x),
        transitive=lambda verb, s, o: s.outer(o).T @ verb,
        coordinator=np.maximum,
    )
    found, v = (
        catgut.compose(
            "alice drinks and bob loves gary", model=model, vectors=vectors, lexicon=LCC
        ),
        vectors,
    )
    expected = np.maximum(
        np.tanh(0.5 * v["drinks"] - v["alice"]), np.outer(v["bob"], v["gary"]).T @ v["loves"]
    )
    np.testing.assert_allclose(found.value, expected)
    assert found.expression.startswith("maximum(tanh(")


@pytest.mark.parametrize(
    "options",
    [
        {"model": "additive"},
        {"model": "multiplicative", "coordinator": "add"},
        {"model": "verb-only"},
    ],
)
def test_frobenius_copying_needs_a_multilinear_model(options, vectors, tensors):
    with pytest.raises(
        catgut.CatgutError, match="Frobenius copying has no meaning .* not multilinear"
    ):
        catgut.compose(
            "alice drinks and bob does too",
            copy="frobenius",
            vectors=vectors,
            lexicon=LCC,
            **options,
        )


def test_frobenius_copying_of_tensors_needs_the_coordinator_mult(tensors):
    with pytest.raises(catgut.CatgutError, match="addition is not multilinear"):
        catgut.compose(
            clauses(1),
            model="tensor",
            coordinator="add",
            copy="frobenius",
            arrays=tensors,
            lexicon=LCC,
        )
