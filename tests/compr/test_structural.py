import collections
import functools
import itertools

import numpy as np
import pytest
from discopy import tensor
from discopy.frobenius import Box, Cap, Cup, Id, Spider, Swap, Ty
from support import random_psd, reference

import catgut

REFERENCE = reference("compr-rules.json")
M = Ty("m")


def kraus_sum(diagram, matrices):
    """Σ K (n ⊗ v) K*, with K from DisCoPy's dense evaluation."""
    m = len(matrices[0])
    dense = tensor.Functor({M: tensor.Dim(m)}, {}, dtype=float)(diagram).array
    operators = np.reshape(dense, (m ** len(matrices), m, -1)).transpose(2, 1, 0)
    return sum(k @ functools.reduce(np.kron, matrices) @ k.conj().T for k in operators)


def through_cpm(diagram, matrices):
    states = Id().tensor(*(Box(leg, Ty(), M) for leg in "nvo"[: len(matrices)]))
    whole = states >> diagram >> M @ catgut.discard(diagram.cod[1:])
    return catgut.evaluate(whole, dict(zip("nvo", matrices)), semantics="cpm")


def test_counts():
    assert [len(catgut.rules(k)) for k in (1, 2, 3, 4)] == [5, 15, 52, 203]
    assert [len(catgut.rules(k, "all")) for k in (1, 2, 3, 4, 5)] == [6, 22, 94, 454, 2430]
    assert [len(catgut.rules(3, env)) for env in (0, 1, 2, 3, 4, 9)] == [15, 52, 83, 93, 94, 94]
    assert [len(catgut.rules(spiders=count)) for count in range(5)] == [3, 1, 10, 0, 1]
    assert [rule.equation for rule in catgut.rules()] == list(range(6, 21))
    assert next(iter(catgut.rules(6, "all"))).id == "nvopqrs"
    assert len({rule.id for rule in catgut.rules(4, "all")}) == 454


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["id"])
def test_reference(case):
    (rule,) = [rule for rule in catgut.rules(env="all") if rule.id == case["id"]]
    assert rule == catgut.rule(case["id"])
    assert [getattr(rule, key) for key in ("equation", "spiders", "model", "formula")] == [
        case[key] for key in ("equation", "spiders", "model", "formula")
    ]
    assert rule.closed_form.power == case["equation_has_factor_m"]
    expected = np.array(case["value"]) * 3**rule.closed_form.power
    np.testing.assert_allclose(rule.unscaled(REFERENCE["n"], REFERENCE["v"]), expected)


@pytest.mark.parametrize("complex_", [False, True])
@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_diagram_closed_form_and_kraus_sum_agree(inputs, complex_, rng):
    for rule in [*catgut.rules(inputs, "all"), *catgut.rules(inputs, 0)]:
        m = 2 if inputs == 3 else 3
        matrices = [random_psd(rng, m, complex_) for _ in range(inputs)]
        expected = kraus_sum(rule.diagram, matrices)
        np.testing.assert_allclose(rule.unscaled(*matrices), expected)
        np.testing.assert_allclose(through_cpm(rule.diagram, matrices), expected)
        np.testing.assert_allclose(
            rule(*matrices) * m ** (rule.closed_form.power - rule.scaled_form.power), expected
        )
        states = Id().tensor(*(Box(leg, Ty(), M @ M) for leg in "nvo"[:inputs]))
        np.testing.assert_allclose(
            catgut.evaluate(states >> rule.doubled, dict(zip("nvo", matrices))), expected
        )


def test_a_rule_by_id_sends_identities_to_largest_eigenvalue_one():
    for inputs in (1, 2, 3, 4):
        for rule in catgut.rules(inputs, "all"):
            assert np.linalg.eigvalsh(rule(*[np.eye(3)] * inputs))[-1] == pytest.approx(1)


def test_batches_broadcast_and_dtypes_are_kept(rng):
    n, v = (
        random_psd(rng, 3, batch=(4, 1)).astype(np.float32),
        random_psd(rng, 3, batch=(2,)).astype(np.float32),
    )
    for rule in catgut.rules(env="all"):
        result = rule(n, v)
        assert result.shape == (4, 2, 3, 3) and result.dtype == np.float32
        np.testing.assert_allclose(result[3, 1], rule(n[3, 0], v[1]), rtol=1e-5)
    assert not np.shares_memory(catgut.rule("ns")(n), n)


def random_kraus_diagram(rng, inputs):
    diagram = Id(M**inputs)
    while len(diagram) < 6 or not 1 <= len(diagram.cod) <= 4:
        width = len(diagram.cod)
        legs = int(rng.integers(3))
        piece = [Swap(M, M), Cup(M, M), Cap(M, M), Spider(legs, int(rng.integers(not legs, 3)), M)][
            rng.integers(4)
        ]
        if len(piece.dom) <= width and width + len(piece.cod) - len(piece.dom) <= 5:
            at = int(rng.integers(width - len(piece.dom) + 1))
            diagram >>= M**at @ piece @ M ** (width - at - len(piece.dom))
    return diagram


def test_the_enumeration_is_complete(rng):
    found = collections.Counter()
    for _ in range(200):
        inputs = int(rng.choice([1, 2, 2, 3]))
        diagram = random_kraus_diagram(rng, inputs)
        identified = catgut.identify(diagram)
        assert identified.rule in catgut.rules(inputs, env=len(diagram.cod) - 1)
        matrices = [random_psd(rng, 2, True) for _ in range(inputs)]
        formula = identified.rule.unscaled(*matrices) / 2**identified.rule.closed_form.power
        np.testing.assert_allclose(kraus_sum(diagram, matrices), 2**identified.power * formula)
        found[identified.rule.id] += 1
    assert len(found) > 40


def test_each_closed_form_is_what_its_own_diagram_fuses_to():
    for rule in [*catgut.rules(2, "all"), *catgut.rules(3, "all")]:
        identified = catgut.identify(rule.diagram)
        assert (identified.rule, identified.power) == (rule, rule.closed_form.power)


def test_three_spiders_fall_into_the_two_spider_class():
    identified = catgut.identify(Spider(1, 0, M) @ Spider(1, 1, M) @ Spider(0, 1, M))
    assert (identified.rule.equation, identified.rule.spiders, identified.power) == (12, 2, 1)


def test_identify_gives_the_scalar_and_refuses_other_boxes():
    identified = catgut.identify(Box("c", Ty(), Ty(), data=2j) @ Spider(2, 2, M) @ Spider(0, 0, M))
    assert str(identified) == "nvse: 4 · m² diag(n) diag(v)"
    for diagram in (Box("f", M @ M, M), Cup(M, M), Cap(M, M), Id(M @ Ty("x"))):
        with pytest.raises(catgut.CatgutError):
            catgut.identify(diagram)


def rank(rows):
    values = np.linalg.svd([np.ravel(row) for row in rows], compute_uv=False)
    return (values > 1e-9 * values[0]).sum()


@pytest.mark.parametrize("inputs", [2, 3])
def test_properties_hold_numerically_exactly_when_derived(inputs, rng):
    m = 3
    for rule in catgut.rules(inputs, "all"):
        found = rule.properties
        samples = [[random_psd(rng, m) for _ in range(inputs)] for _ in range(3)]
        args, value = samples[0], rule(*samples[0])
        assert found.commutative == all(
            np.allclose(rule(*order), value) for order in itertools.permutations(args)
        )
        assert found.diagonal == np.allclose(value, np.diag(np.diag(value)))
        assert found.constant == (rank([rule(*sample) for sample in samples]) == 1)
        changed = [
            rank([value, rule(*args[:i], samples[1][i], *args[i + 1 :])]) > 1 for i in range(inputs)
        ]
        assert found.keeps == tuple(leg for leg, keeps in zip("nvo", changed) if keeps)
        ratios = [
            np.trace(rule(*sample)) / np.prod([np.trace(a) for a in sample]) for sample in samples
        ]
        assert found.trace_preserving == np.allclose(ratios, ratios[0])
        choi = catgut.evaluate(
            rule.diagram >> M @ catgut.discard(rule.diagram.cod[1:]), semantics="cpm", dims={"m": 2}
        )
        assert found.pure == (np.linalg.matrix_rank(choi.reshape(2 ** (inputs + 1), -1)) == 1)
        if inputs == 2:
            a, b, c = *args, samples[1][0]
            assert found.associative == np.allclose(rule(rule(a, b), c), rule(a, rule(b, c)))


def test_iterated_pairs_are_exactly_those_that_agree_numerically(rng):
    n, v, o = (random_psd(rng, 3, batch=(2,)) for _ in range(3))
    pairs = list(itertools.product(catgut.rules(env="all"), repeat=2))
    values = np.array([outer(n, inner(o, v)).ravel() for outer, inner in pairs])
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    for rule in catgut.rules(3, "all"):
        value = rule(n, v, o).ravel()
        same = np.abs(values - value / np.linalg.norm(value)).max(1) < 1e-12
        assert set(rule.properties.iterated) == {
            (a.id, b.id) for (a, b), equal in zip(pairs, same) if equal
        }


def test_the_papers_own_sorting():
    keeps = {rule.equation: rule.properties.keeps for rule in catgut.rules()}
    assert [number for number, kept in keeps.items() if kept] == [6, 8, 9, 10, 12, 17, 18, 19]
    assert [number for number, kept in keeps.items() if len(kept) == 2] == [9, 19]


def test_closed_forms_print():
    assert catgut.rule("nv-s").closed_form.latex == r"m\,\mathrm{tr}(n\,v^{\top})\,\mathbb{J}"
    assert str(catgut.rule("nvo-se").closed_form) == "sum(n ⊙ v ⊙ o) I"
    assert (
        catgut.rule("diag-verb").scaled_form.latex
        == r"\frac{1}{m^{2}}\,\mathrm{sum}(n)\,\mathrm{diag}(v)"
    )


@pytest.mark.parametrize(
    "options", [{"inputs": 0}, {"inputs": 7}, {"env": -1}, {"env": "many"}, {"spiders": -1}]
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(catgut.CatgutError):
        catgut.rules(**options)
