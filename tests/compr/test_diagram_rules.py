"""Rules made from Kraus diagrams, against dense Kraus sums."""

import functools
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
from discopy.frobenius import Box, Cup, Id, Spider, Ty
from support import ROOT, random_array, random_psd

import catgut
from catgut import AddingSpider, Channel, Rule
from catgut.experiments import score_entailment

m, n, v, s = map(Ty, "mnvs")
H, U, W = (Box(name, m, m) for name in "HUW")
MULT = Spider(2, 1, m)


def fourier(size):
    return scipy.linalg.dft(size, scale="sqrtn")


def dense(diagram, arrays, *matrices, dims=None):
    """The Kraus sum, from the diagram's tensor."""
    tensor = catgut.evaluate(diagram, arrays, dims=dims)
    joint = functools.reduce(np.kron, matrices)
    kraus = tensor.reshape(len(joint), tensor.shape[len(matrices)], -1)
    return np.einsum("ial,ij,jbl->ab", kraus, joint, kraus.conj())


def in_sentence(text, arrays, rule):
    return catgut.evaluate(catgut.parse(text)[0], arrays, semantics="cpm", rule=rule)


K, PSI, C = Box("K", m @ m, m @ m), Box("psi", Ty(), m), Box("c", Ty(), Ty())
SHAPES = {"H": (3, 3), "U": (3, 3), "W": (3, 3), "K": (3, 3, 3, 3), "psi": (3,), "c": ()}
DIAGRAMS = {
    "(U n U*) ⊙ v": U @ m >> MULT,
    "H* ((H n H*) ⊙ (H v H*)) H": H @ H >> MULT >> H.dagger(),
    "n ⊙ (U^T v conj(U))": m @ U.r >> MULT,
    "Z(0.2) (n ⊙ v) Z(0.2)*": Spider(2, 1, m, 0.2),
    "tr_{e}(K (n ⊗ v) K*)": K,
    "|c|² n ⊙ v ⊙ (psi psi*)": m @ m @ PSI @ C >> Spider(3, 1, m),
    "tr(U n U*) v": U @ m >> catgut.discard(m) @ m,
    "diag(n ⊛ (W v W*))": m @ W >> AddingSpider(2, 1, m) >> Spider(1, 2, m),
    "sum": (U @ m >> MULT) + (m @ W >> MULT),
    "cycle": MULT >> Spider(1, 2, m) >> U @ W >> MULT,
    "bent": K >> Cup(m, m) @ PSI,
}


@pytest.mark.parametrize("form", DIAGRAMS)
def test_a_diagram_is_its_kraus_sum_everywhere(form, rng, tmp_path):
    diagram = DIAGRAMS[form]
    arrays = {name: random_array(rng, shape, True) for name, shape in SHAPES.items()}
    rule = Rule.from_diagram(diagram, arrays)
    assert rule.diagram is diagram
    assert str(rule.closed_form) == form or (form.isalpha() and "Σ" in str(rule.closed_form))
    words = {word: random_psd(rng, 3, True) for word in ("cats", "chase", "mice")}
    cats, chase, mice = words.values()
    opened = U @ m >> Spider(1, 1, m) @ m >> Id(m @ m).permute(1, 0) if "tr(U" in form else diagram
    expected = dense(opened, arrays, cats, chase, dims={"m": 3})
    np.testing.assert_allclose(rule(cats, chase), expected, atol=1e-9)
    np.testing.assert_allclose(Rule.from_kraus(rule.kraus_operators(3))(cats, chase), expected)
    choi = Channel(rule.choi_matrix(3), (3, 3), 3)
    np.testing.assert_allclose(choi(np.kron(cats, chase)), expected, atol=1e-9)

    sentence = rule(cats, rule(mice, chase))
    np.testing.assert_allclose(in_sentence("cats chase mice", words, rule), sentence)
    lifted = catgut.Lift(rule, 3)(catgut.parse("cats chase mice")[0].resolved)
    for one in (lifted, catgut.from_json(catgut.to_json(lifted))):
        np.testing.assert_allclose(catgut.evaluate(catgut.Double()(one), words), sentence)

    rule.save(tmp_path / "rule.npz")
    loaded = catgut.rule(tmp_path / "rule.npz")
    for again in (loaded, catgut.rule(loaded.diagram), pickle.loads(pickle.dumps(rule))):
        np.testing.assert_allclose(again(cats, chase), expected, atol=1e-9)
    assert loaded.closed_form == rule.closed_form
    assert "<svg" in catgut.draw([rule, rule + catgut.rule("diag")]).svg
    assert catgut.check_laws(rule).by_construction


def test_mult_in_the_fourier_basis_is_convolution_at_any_size(rng, tmp_path):
    rule = catgut.rule(H @ H >> MULT >> H.dagger(), {H: fourier})
    for size in (2, 5, 100):
        a, b = random_psd(rng, size), random_psd(rng, size)
        np.testing.assert_allclose(rule(a, b), catgut.rule("nv~s")(a, b), atol=1e-8)
    run = catgut.compile(catgut.parse("cats climb")[0], semantics="cpm", rule=rule)
    assert run.plan({"cats": a, "climb": b}).peak_bytes < 20 * a.nbytes
    found = rule.properties
    assert found.commutative and found.associative and found.pure and not found.sees_order
    with pytest.raises(catgut.CatgutError, match="dim=50"):
        rule.save(tmp_path / "rule.npz")
    rule.save(tmp_path / "rule.npz", dim=100)
    np.testing.assert_allclose(catgut.rule(tmp_path / "rule.npz")(a, b), rule(a, b))


def test_nouns_verbs_and_sentences_may_differ_in_size(rng):
    diagram = Box("A", n, s) @ Box("B", v, s) >> Spider(2, 1, s)
    arrays = {"A": rng.normal(size=(3, 2)), "B": rng.normal(size=(4, 2))}
    subject = Rule.from_diagram(diagram, arrays)
    object_ = Rule.from_diagram(Box("O", n, v) @ v >> Spider(2, 1, v), {"O": np.eye})
    sizes = {"cats": 3, "small": 3, "mice": 3, "chase": 4, "quickly": 2}
    words = {word: random_psd(rng, size) for word, size in sizes.items()}
    cats, small, mice, chase, quickly = words.values()
    np.testing.assert_allclose(subject(cats, chase), dense(diagram, arrays, cats, chase))
    assert subject.kraus_operators().shape == (1, 2, 12)

    rules = {"subject": 2 * subject + subject, "object": object_, "default": "traced-addition"}
    for adjective in (catgut.rule("traced-addition"), catgut.rule("phaser")):
        phrase = 3 * subject(adjective(cats, small), object_(mice, chase))
        np.testing.assert_allclose(
            in_sentence("small cats chase mice quickly", words, rules | {"adjective": adjective}),
            catgut.rule("traced-addition")(phrase, quickly),
        )
    for wrong in (
        lambda: subject(chase, cats),
        lambda: in_sentence("cats chase mice", words, subject),
        lambda: in_sentence("cats chase mice", words | {"cats": chase, "mice": chase}, rules),
        lambda: catgut.Lift(subject, 4)(catgut.parse("cats climb")[0].resolved),
    ):
        with pytest.raises(catgut.ShapeError):
            wrong()


def test_four_inputs_serve_ditransitive_verbs(rng):
    lexicon = catgut.Lexicon.parse("Ann, Bob, books : np \n gives : ((np\\s)/np)/np {verb}")
    (reading,) = catgut.parse("Ann gives Bob books", lexicon=lexicon)
    words = {word: random_psd(rng, 3) for word in ("Ann", "gives", "Bob", "books")}
    mine = Rule.from_diagram(m @ m @ U @ m >> Spider(4, 1, m), {"U": rng.normal(size=(3, 3))})
    for rule in (catgut.rule("ne-vps-oe"), mine):
        for choice in (rule, {"ditransitive": rule}, {"gives": rule}):
            value = catgut.evaluate(reading, words, semantics="cpm", rule=choice)
            np.testing.assert_allclose(value, rule(*words.values()))


def test_exact_numbers_stay_exact():
    third = np.array([[Fraction(1, 3), 1], [0, 1]])
    rule = Rule.from_diagram(U @ m >> AddingSpider(2, 1, m), {"U": third}) / 2
    a, b = np.array([[Fraction(1), 0], [0, 0]]), np.array([[0, 0], [0, Fraction(1)]])
    expected = [[Fraction(1, 2), Fraction(1, 6)], [Fraction(1, 6), Fraction(1, 18)]]
    assert rule(a, b).tolist() == expected
    assert in_sentence("cats climb", {"cats": a, "climb": b}, rule).tolist() == expected


def test_a_box_may_be_a_channel(rng):
    channel = Channel.from_kraus(rng.normal(size=(2, 3, 3)))
    a, b = random_psd(rng, 3), random_psd(rng, 3)
    np.testing.assert_allclose(catgut.rule(U @ m >> MULT, {"U": channel})(a, b), channel(a) * b)


def test_found_properties_are_those_read_off_a_partition():
    for rule in [*catgut.rules(2, "all"), *catgut.rules(3, "all")[::3]]:
        found = Rule.from_diagram(rule.diagram).properties
        assert vars(found) == vars(rule.properties) | {"iterated": None}, rule


def test_every_rule_with_a_diagram_has_the_same_attributes(rng):
    kraus = Rule.from_kraus(rng.normal(size=(2, 3, 9)))
    a, b = random_psd(rng, 3), random_psd(rng, 3)
    for rule in map(catgut.rule, ["ne-v-s", "traced-addition", "nv~s", kraus, kraus + 2 * kraus]):
        np.testing.assert_allclose(Rule.from_choi(rule.choi_matrix(3))(a, b), rule(a, b))
        assert rule.closed_form.latex and rule.properties.iterated is None
    addition = catgut.rule("traced-addition")
    assert str(addition.closed_form) == "0.5 tr(n) v / m + 0.5 tr(v) n / m"
    assert addition.properties.flags == "commutative, trace-preserving, sees-order"
    assert not hasattr(catgut.rule("fuzz"), "closed_form")
    with pytest.raises(catgut.LimitError):
        catgut.rule("mult").choi_matrix(50)


@pytest.mark.parametrize(
    "diagram, arrays, message",
    [
        (U @ m >> MULT, None, "no array for 'U'"),
        (U @ m >> MULT, {"U": np.ones((2, 3))}, "elsewhere it has 2"),
        (U @ m >> MULT, {"U": np.ones(4)}, "one axis for each"),
        (U @ m >> MULT, {"U": [[np.nan]]}, "NaN"),
        (U @ m >> MULT, {"U": lambda size: np.eye(size + 1)}, "dimension 3"),
        (U @ m >> MULT, {"U": lambda: 1}, "must take the dimension"),
        (Cup(m, m), None, "needs an output"),
        (catgut.discard(m) @ m + m @ catgut.discard(m), None, "add the rules"),
    ],
)
def test_bad_diagrams_are_refused(diagram, arrays, message):
    with pytest.raises(catgut.CatgutError, match=message):
        Rule.from_diagram(diagram, arrays)(np.eye(2), np.eye(2))


def test_a_file_has_the_first_version_that_can_hold_it(tmp_path):
    def version(rule):
        catgut.rule(rule).save(tmp_path / "rule.npz")
        return json.loads(np.load(tmp_path / "rule.npz")["header"].item())["version"]

    assert [version(rule) for rule in ("traced-addition", "fuzz", "ne-vos")] == [1, 1, 1]
    assert [version(rule) for rule in ("nv~s", "nvs@n:shift", MULT)] == [2, 2, 2]


def test_a_version_2_file_opens():
    a, b = np.array([[2.0, 1], [1, 2]]), np.array([[1.0, 0], [0, 3]])
    u, z = np.array([[1, 2], [3, 4]]).T + np.eye(2), np.diag([1, 1j])
    convolved = a + 3 * a[::-1, ::-1]
    expected = 0.5 * z @ (u @ a @ u.T * b) @ z.conj() + convolved / 2
    np.testing.assert_allclose(catgut.rule(ROOT / "tests/fixtures/rule-v2.npz")(a, b), expected)


def test_a_rule_with_parameters_is_scored_as_its_arrays_are(rng):
    torch = pytest.importorskip("torch")
    array = rng.normal(size=(50, 50))
    boxes = (array, torch.nn.Parameter(torch.tensor(array)))
    rules = [Rule.from_diagram(U @ m >> MULT, {"U": box}) for box in boxes]
    pairs = ROOT / "src/catgut/experiments/data/example-mixed-SV.txt"
    plain, learned, *_ = score_entailment(pairs, rules, measure="k_corr", bootstrap=0).rows
    assert learned["auc"] == pytest.approx(plain["auc"])


def test_parameters_and_weights_are_trained(rng):
    torch = pytest.importorskip("torch")
    box = torch.nn.Parameter(torch.tensor(rng.normal(size=(3, 3))))
    weight = torch.nn.Parameter(torch.tensor(0.5, dtype=torch.float64))
    boxed = Rule.from_diagram(U @ m >> AddingSpider(2, 1, m), {"U": box})
    computed = Rule.from_diagram(U @ m >> MULT, {"U": lambda _: box @ box}, dims={m: 3})
    many = sum(weight * rule for rule in catgut.rules(2, "all"))
    a, b = random_psd(rng, 3), random_psd(rng, 3)
    for rule in (boxed, computed, 2 * (weight * boxed + catgut.rule("ne-nv~s")), many):
        run = catgut.compile(catgut.parse("cats climb")[0], semantics="cpm", rule=rule)
        optimiser, values = torch.optim.SGD([box, weight], lr=1e-5), []
        for _ in range(3):
            optimiser.zero_grad()
            values.append(run({"cats": a, "climb": b}))
            torch.testing.assert_close(values[-1], rule(a, b))
            values[-1].square().sum().sqrt().backward()
            optimiser.step()
        assert values[2].norm() < values[1].norm() < values[0].norm()
        assert rule.properties.keeps == ("n", "v") and rule.choi_matrix(3).requires_grad
        assert "<svg" in catgut.draw(rule).svg
    given = [torch.tensor(matrix, requires_grad=True) for matrix in (a, b)]
    for name in ("nv~s", "ne-ns~v", "ae-nv~sa"):
        assert torch.autograd.gradcheck(catgut.rule(name), given)
        assert catgut.rule(name)(*(matrix.float() for matrix in given)).dtype == torch.float32
    with pytest.raises(catgut.CatgutError, match="0 or more"):
        -weight * boxed
