import numpy as np
import pytest
import scipy.linalg
from support import ROOT, random_array, random_psd

import catgut
from catgut import Channel, Rule
from catgut.compr.catalogue import NAMES


def diag(a):
    return np.diag(np.diag(a))


def fuzz(n, v):
    values, vectors = np.linalg.eigh(v)
    projectors = {
        p: vectors[:, values.round(8) == p] @ vectors[:, values.round(8) == p].conj().T
        for p in values.round(8)
    }
    return sum(p * projector @ n @ projector for p, projector in projectors.items())


def phaser(n, v):
    return scipy.linalg.sqrtm(v) @ n @ scipy.linalg.sqrtm(v)


SECTION_5 = {
    "verb-only": lambda n, v, m: v,
    "fuzz": lambda n, v, m: fuzz(n, v),
    "fuzz-switched": lambda n, v, m: fuzz(v, n),
    "phaser": lambda n, v, m: phaser(n, v),
    "phaser-switched": lambda n, v, m: phaser(v, n),
    "traced-noun": lambda n, v, m: np.trace(n) / m * v,
    "traced-verb": lambda n, v, m: np.trace(v) / m * n,
    "diag": lambda n, v, m: diag(n) @ diag(v),
    "summed-noun": lambda n, v, m: v / m**2 * n.sum(),
    "summed-verb": lambda n, v, m: n / m**2 * v.sum(),
    "diag-verb": lambda n, v, m: diag(v) / m**2 * n.sum(),
    "diag-noun": lambda n, v, m: diag(n) / m**2 * v.sum(),
    "mult": lambda n, v, m: n * v,
    "traced-addition": lambda n, v, m: np.trace(n) / (2 * m) * v + np.trace(v) / (2 * m) * n,
    "summed-addition": lambda n, v, m: v / m**2 * n.sum() + n / m**2 * v.sum(),
}


@pytest.mark.parametrize("complex_", [False, True])
def test_the_papers_models(complex_, rng):
    assert list(SECTION_5) == list(NAMES)
    n, v = random_psd(rng, 4, complex_, batch=(3,)), random_psd(rng, 4, complex_)
    for name, formula in SECTION_5.items():
        np.testing.assert_allclose(
            catgut.rule(name)(n, v), [formula(one, v, 4) for one in n], atol=1e-6
        )


def test_fuzz_uses_projectors_and_both_take_deficient_rank(rng):
    n, basis = random_psd(rng, 5), np.linalg.qr(rng.normal(size=(5, 5)))[0]
    v = basis @ np.diag([2, 2, 1, 0, 0]) @ basis.T
    np.testing.assert_allclose(catgut.rule("fuzz")(n, np.eye(5)), n)
    np.testing.assert_allclose(catgut.rule("fuzz")(n, v), fuzz(n, v), atol=1e-9)
    root = basis @ np.diag(np.sqrt([2, 2, 1, 0, 0])) @ basis.T
    np.testing.assert_allclose(catgut.rule("phaser")(n, v), root @ n @ root, atol=1e-12)
    with pytest.raises(catgut.NotPositiveError):
        catgut.rule("phaser")(n, -v)


def test_weighted_sums(rng):
    n, v = random_psd(rng, 3), random_psd(rng, 3)
    a, b = catgut.rule("mult"), catgut.rule("ne-vs")
    for mixed in (
        0.5 * a + b * 0.25,
        np.float64(0.5) * (a + b / 2),
        sum([a / 2, b / 4]),
        catgut.rule("0.5*mult + .25*ne-vs"),
    ):
        np.testing.assert_allclose(mixed(n, v), 0.5 * a(n, v) + 0.25 * b(n, v))
    for bad in (
        lambda: -1 * a,
        lambda: float("nan") * a,
        lambda: a + catgut.rule("nvos"),
        lambda: catgut.rule("-1*mult"),
    ):
        with pytest.raises(catgut.CatgutError):
            bad()


@pytest.mark.parametrize("inputs, output", [(2, 3), (2, 1), (3, 2), (1, 4)])
def test_rules_from_kraus_operators_and_choi_matrices(inputs, output, rng):
    operators = random_array(rng, (2, output, 3**inputs), True)
    matrices = [random_psd(rng, 3, True) for _ in range(inputs)]
    joint = (
        matrices[0]
        if inputs == 1
        else np.kron(*matrices[:2])
        if inputs == 2
        else np.kron(np.kron(*matrices[:2]), matrices[2])
    )
    expected = sum(k @ joint @ k.conj().T for k in operators)
    np.testing.assert_allclose(Rule.from_kraus(operators, inputs)(*matrices), expected)
    np.testing.assert_allclose(
        Rule.from_kraus(operators.reshape(2, output, *[3] * inputs), inputs)(*matrices), expected
    )
    choi = Channel.from_kraus(list(operators)).choi
    np.testing.assert_allclose(Rule.from_choi(choi, inputs, dim=3)(*matrices), expected)


def test_a_long_batch_goes_through_a_kraus_rule_in_pieces(rng):
    rule = Rule.from_kraus(rng.normal(size=(4, 30, 900)))
    n, v = random_psd(rng, 30, batch=(2, 100)), random_psd(rng, 30)
    np.testing.assert_allclose(rule(n, v)[1, 99], rule(n[1, 99], v))


def test_kraus_and_choi_forms_both_ways_for_unequal_dimensions(rng):
    operators, rho = random_array(rng, (3, 2, 4), True), random_psd(rng, 4, True, batch=(5,))
    channel = Channel.from_kraus(operators)
    units = np.eye(16).reshape(16, 4, 4)
    np.testing.assert_allclose(
        channel.choi, sum(np.kron(e, k @ e @ k.conj().T) for e in units for k in operators)
    )
    again = Channel(channel.choi, 4, 2)
    assert again.kraus.shape == (3, 2, 4)
    for kraus in (operators, again.kraus):
        np.testing.assert_allclose(again(rho), sum(k @ rho @ k.conj().T for k in kraus))
    with pytest.raises(catgut.NotPositiveError):
        Channel(np.eye(4)[[0, 2, 1, 3]], 2, 2)  # The transpose.
    with pytest.raises(catgut.ShapeError):
        Channel(np.eye(4), 2, 3)


def test_a_function_needs_to_know_nothing_of_batches(rng):
    n, v = random_psd(rng, 3, batch=(2, 1)), random_psd(rng, 3, batch=(4,))
    rule = Rule.from_function(lambda n, v: np.trace(n) / 3 * v)
    np.testing.assert_allclose(rule(n, v), catgut.rule("traced-noun")(n, v))


def test_saved_rules_load(tmp_path, rng):
    n, v = random_psd(rng, 2), random_psd(rng, 2)
    kraus = Rule.from_kraus(random_array(rng, (2, 2, 4), True), name="mine")
    for rule in (
        kraus,
        0.3 * kraus + catgut.rule("summed-addition") + catgut.rule("fuzz"),
        catgut.rule("n-vs"),
    ):
        rule.save(tmp_path / "saved")
        loaded = catgut.rule(str(tmp_path / "saved"))
        assert loaded.name == rule.name and (loaded(n, v) == rule(n, v)).all()
    with pytest.raises(catgut.CatgutError, match="cannot be saved"):
        Rule.from_function(np.multiply).save(tmp_path / "function.npz")
    np.savez(tmp_path / "other.npz", header=np.array([{}], dtype=object))
    with pytest.raises(catgut.FormatError):
        catgut.rule(tmp_path / "other.npz")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other.npz", "saved"]


def test_a_version_1_file_opens():
    n, v = np.array([[2.0, 1], [1, 2]]), np.array([[1.0, 0], [0, 3]])
    k = np.arange(8).reshape(2, 4)
    expected = 0.5 * k @ np.kron(n, v) @ k.T + 2 * np.trace(n) / 2 * v + n * v
    np.testing.assert_allclose(catgut.rule(ROOT / "tests/fixtures/rule-v1.npz")(n, v), expected)


@pytest.mark.parametrize(
    "text, hint",
    [
        ("mlut", "'mult'"),
        ("traced-nuon", "'traced-noun'"),
        ("vs-ne", "'ne-vs'"),
        ("nvv", "'nvs'"),
        ("", ""),
    ],
)
def test_an_unknown_rule_gets_the_valid_forms_and_near_spellings(text, hint):
    with pytest.raises(
        catgut.FormatError, match=f"{hint}.*A rule is a name .*fuzz.* an id such as"
    ):
        catgut.rule(text)


def test_wrong_arguments_are_named():
    with pytest.raises(catgut.ShapeError, match="takes 2 matrices"):
        catgut.rule("mult")(np.eye(2))
    with pytest.raises(catgut.ShapeError, match="v has size 3, but n has 2"):
        catgut.rule("mult")(np.eye(2), np.eye(3))


def test_every_compr_rule_passes_the_law_checker(rng):
    kraus = [Rule.from_kraus(random_array(rng, (2, s, m * m), True)) for s, m in ((2, 2), (1, 12))]
    for rule in [
        *catgut.rules(1, "all"),
        *catgut.rules(2, "all"),
        *catgut.rules(3, "all")[::5],
        "summed-addition",
        *kraus,
    ]:
        assert catgut.check_laws(rule, trials=30), rule


@pytest.mark.parametrize("name", ["fuzz", "fuzz-switched", "phaser", "phaser-switched"])
def test_fuzz_and_phaser_break_hyponymy(name):
    laws, rule = catgut.check_laws(name), catgut.rule(name)
    assert (
        laws.positivity
        and not laws.bilinearity
        and not laws.complete_positivity
        and not laws.hyponymy
    )
    n1, n2, v1, v2 = laws.hyponymy.counterexample.values()
    assert n1.shape == (2, 2) and catgut.is_hyponym(n1, n2) and catgut.is_hyponym(v1, v2)
    assert not catgut.is_hyponym(rule(n1, v1), rule(n2, v2))


def test_the_checker_tells_the_laws_apart():
    transposed = catgut.check_laws(Rule.from_function(lambda n, v: n * v.T), trials=30)
    assert [bool(law) for law in vars(transposed).values()] == [True, True, False, True]
    product = catgut.check_laws(Rule.from_function(lambda n, v: n @ v + v @ n), trials=30)
    assert [bool(law) for law in vars(product).values()] == [False, True, False, False]
    assert [bool(law) for law in vars(catgut.check_laws("verb-only")).values()] == [
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("k", [3, 8, 15])
def test_a_law_that_fails_only_at_larger_sizes_is_caught(k):
    rule = Rule.from_function(lambda n, v: (k * diag(n) - n) * np.trace(v))
    laws = catgut.check_laws(rule, trials=50)
    assert [bool(law) for law in vars(laws).values()] == [False, True, False, False]
    assert laws.positivity.dims[-1] == k + 1 and max(laws.dims) >= 16
    assert np.linalg.eigvalsh(rule(*laws.positivity.counterexample.values()))[0] < 0
    assert catgut.check_laws(rule, trials=50, dims=[2, k])


def test_a_map_that_is_positive_on_small_corners_is_not_completely_positive():
    rule = Rule.from_function(lambda n, v: (7 * np.trace(n) * np.eye(len(n)) - n) * np.trace(v))
    laws = catgut.check_laws(rule, trials=20, dims=[7, 8])
    assert laws.positivity and laws.hyponymy and laws.complete_positivity.dims == (7, 8)
    assert not laws.complete_positivity


@pytest.mark.parametrize("size", [5, 50])
def test_a_function_for_one_size_is_tried_at_that_size(size, rng):
    box = rng.normal(size=(size, size))
    rule = Rule.from_function(lambda n, v: box @ n @ box.T * v)
    laws = catgut.check_laws(rule, trials=20)
    assert laws and laws.dims == (size,) and f"Sizes tried: {size}." in str(laws)
    with pytest.raises(catgut.CatgutError, match="fails on matrices of size 3"):
        catgut.check_laws(rule, dims=[3, size])


def test_a_function_that_clips_is_not_taken_for_a_diagram(rng):
    rule = Rule.from_function(lambda n, v: n * v / max(1, abs(n).max() / 100))
    words = {word: 1000 * random_psd(rng, 2) for word in ("cats", "run", "jump")}
    cats, run, jump = words.values()
    reading = catgut.parse("cats run and jump")[0]
    value = catgut.evaluate(reading, words, semantics="cpm", rule=rule)
    np.testing.assert_allclose(value, rule(cats, run) * rule(cats, jump))


def test_the_laws_of_a_diagram_hold_by_construction():
    laws = catgut.check_laws("traced-addition")
    assert laws.by_construction and str(laws).count("holds by construction") == 4
    assert not catgut.check_laws("mult + fuzz", dims=2).by_construction
