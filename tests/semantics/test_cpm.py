import tracemalloc

import numpy as np
import pytest
from discopy import frobenius
from discopy.frobenius import Box, Cup, Spider, Ty
from discopy.grammar import pregroup
from random_diagrams import DIMS, dense, random_diagram
from support import REFERENCE, random_array, random_psd

import catgut
from catgut import Channel
from catgut.compr.catalogue import NAMES
from catgut.grammar.entries import CONTENT_ROLES

LCC, PREGROUP = (catgut.Lexicon.load(REFERENCE / f"{name}.lexicon") for name in ("lcc", "pregroup"))
ROLES = catgut.Lexicon.parse(
    "al, bo, cy : np\nthe : np/n\ncat, hat : n\nold : n/n\n"
    "gives : ((np\\s)/np)/np\nsees : (np\\s)/np\nruns, hops : np\\s\n"
    "fast : (np\\s)\\(np\\s)\nnear : ((np\\s)\\(np\\s))/np\nwith : (n\\n)/np\n"
    "and : ((np\\s)\\(np\\s))/(np\\s)\n"
    "who : (n\\n)/(np\\s)\neveryone : s/(np\\s)\nthinks : (np\\s)/s"
)
LINEAR = [*catgut.rules(env="all"), catgut.rule("traced-addition")]
x, y = Ty("x"), Ty("y")


class Words(dict):
    """A random density matrix for each content word."""

    def __init__(self, rng, m=3, complex_=True):
        names = {
            entry.word
            for entry in (*LCC, *PREGROUP, *ROLES)
            if entry.role in CONTENT_ROLES and entry.meaning is None
        }
        super().__init__({name: random_psd(rng, m, complex_) / m for name in sorted(names)})

    __getattr__ = dict.__getitem__


def cpm(text, words, rule=None, lexicon=ROLES, **options):
    return catgut.evaluate(
        catgut.parse(text, lexicon=lexicon)[0], words, semantics="cpm", rule=rule, **options
    )


def test_doubling_is_a_kraus_sum_on_complex_data(rng):
    k, rho, sigma = (
        random_array(rng, (2, 3, 3, 2), True),
        random_psd(rng, 2, True),
        random_psd(rng, 3, True),
    )
    diagram = (
        Box("rho", Ty(), x) @ Box("sigma", Ty(), y)
        >> Box("K", x @ y, y @ x)
        >> y @ catgut.discard(x)
    )
    arrays = {"K": k, "rho": rho, "sigma": sigma}
    expected = sum(one @ np.kron(rho, sigma) @ one.conj().T for one in k.reshape(6, 3, 2).T)
    np.testing.assert_allclose(catgut.evaluate(diagram, arrays, semantics="cpm"), expected)
    np.testing.assert_allclose(dense(catgut.Double()(diagram), arrays), expected)
    np.testing.assert_allclose(catgut.CPMFunctor(DIMS, arrays)(diagram).array, expected)


@pytest.mark.parametrize("category", [frobenius, pregroup])
def test_a_pure_diagram_doubles_to_its_outer_product(category, rng):
    for _ in range(15):
        diagram, arrays = random_diagram(rng, category, steps=5, sums=False)
        pure = dense(diagram, arrays)
        channels = {
            box.name: Channel.from_kraus(
                arrays[box.name].reshape(-1, 1), (), arrays[box.name].shape
            )
            for box in diagram.boxes
            if box.name in arrays and arrays[box.name].ndim
        }
        result = catgut.evaluate(diagram, arrays | channels, semantics="cpm", dims=DIMS)
        np.testing.assert_allclose(result, np.multiply.outer(pure, pure.conj()), atol=1e-8)


def test_a_doubled_cup_pairs_kets_with_kets_and_a_spider_is_not_the_trace(rng):
    arrays = {"a": random_psd(rng, 3, True), "b": random_psd(rng, 3, True)}
    a, b = Box("a", Ty(), x), Box("b", Ty(), x)
    for diagram, expected in [
        (a @ b >> Cup(x, x), np.trace(arrays["a"] @ arrays["b"].T)),
        (a >> b.dagger(), np.trace(arrays["a"] @ arrays["b"])),
        (a >> Spider(1, 0, x), arrays["a"].sum()),
        (a >> catgut.discard(x), np.trace(arrays["a"])),
        (a + b, arrays["a"] + arrays["b"]),
    ]:
        np.testing.assert_allclose(catgut.evaluate(diagram, arrays, semantics="cpm"), expected)
        np.testing.assert_allclose(catgut.evaluate(catgut.Double()(diagram), arrays), expected)


@pytest.mark.parametrize("typ", [x, pregroup.Ty("x")])
def test_the_dagger_of_discarding_is_the_identity_matrix(typ):
    for state in (catgut.discard(typ).dagger(), catgut.discard(typ).r):
        assert catgut.from_json(catgut.to_json(state)) == state and "<svg" in catgut.draw(state).svg
        assert catgut.evaluate(state, semantics="cpm", dims={"x": 2}).tolist() == [[1, 0], [0, 1]]
    assert (
        catgut.evaluate(
            catgut.discard(typ).dagger() >> catgut.discard(typ), semantics="cpm", dims={"x": 5}
        )
        == 5
    )


def test_words_as_channels_and_as_whole_density_matrices(rng):
    words = Words(rng)
    operators = random_array(rng, (2, 4, 9), True)
    verb = Channel.from_kraus(operators, dom=(3, 3))
    expected = sum(k @ np.kron(words.al, words.bo) @ k.conj().T for k in operators)
    np.testing.assert_allclose(cpm("al sees bo", words | {"sees": verb}), expected)
    in_wire_order = verb.choi.reshape(3, 3, 4, 3, 3, 4).transpose(0, 2, 1, 3, 5, 4).reshape(36, 36)
    np.testing.assert_allclose(
        cpm("al sees bo", words | {"sees": Channel(in_wire_order, (), (3, 4, 3))}), expected
    )
    with pytest.raises(catgut.ShapeError, match="'runs' has 2 wires"):
        cpm("al runs", words | {"runs": verb})


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64])
def test_input_must_be_psd_within_the_rounding_of_its_dtype(dtype, rng):
    words = {name: random_psd(rng, 40, rank=2).astype(dtype) * 1e-9 for name in ("al", "runs")}
    assert cpm("al runs", words, "traced-addition").dtype == dtype
    for bad in (words["runs"] - 1e-10 * np.eye(40, dtype=dtype), np.triu(words["runs"])):
        with pytest.raises(catgut.NotPositiveError, match="'runs' is not positive"):
            cpm("al runs", words | {"runs": bad})
    with pytest.raises(catgut.CatgutError, match="NaN"):
        cpm("al runs", words | {"al": words["al"] * np.nan})


@pytest.mark.parametrize(
    "rule", [*LINEAR, *map(catgut.rule, NAMES[:5])], ids=lambda rule: rule.name
)
def test_every_role_meets_its_arguments_innermost_first(rule, rng):
    w, f = Words(rng), rule
    for text, expected in {
        "al sees the old cat": f(w.al, f(f(w.cat, w.old), w.sees)),
        "al gives bo cy": f(w.al, f(w.cy, f(w.bo, w.gives))),
        "al runs fast near bo": f(f(f(w.al, w.runs), w.fast), f(w.bo, w.near)),
        "the cat with the hat runs": f(f(w.cat, f(w.hat, w["with"])), w.runs),
        "al thinks everyone runs": f(w.al, f(f(w.everyone, w.runs), w.thinks)),
    }.items():
        np.testing.assert_allclose(cpm(text, w, rule), expected, atol=1e-9)
        reduction = catgut.parse(text, lexicon=ROLES, grammar="pregroup")[0]
        np.testing.assert_allclose(
            catgut.evaluate(reduction.diagram, w, semantics="cpm", rule=rule), expected, atol=1e-9
        )


def test_the_papers_worked_example(rng):
    w = Words(rng)
    np.testing.assert_allclose(
        cpm("al sees bo", w, "traced-verb"), np.trace(w.sees) * np.trace(w.bo) / 9 * w.al
    )


def test_a_rule_for_each_role_and_three_inputs_for_transitive_verbs(rng):
    w, r = Words(rng), catgut.rule
    choice = {"adjective": "ne-vs", "object": "phaser", "verb": "diag"}
    expected = r("diag")(w.al, r("phaser")(r("ne-vs")(w.cat, w.old), w.sees))
    np.testing.assert_allclose(cpm("al sees the old cat", w, choice), expected)
    for rule in catgut.rules(3, "all"):
        np.testing.assert_allclose(
            cpm("al sees the old cat", w, rule), rule(w.al, w.sees, w.cat * w.old), atol=1e-9
        )
    kraus = catgut.Rule.from_kraus(random_array(rng, (2, 3, 9), True))
    mixed = 0.5 * kraus + r("diag")
    np.testing.assert_allclose(
        cpm("al sees the old cat", w, {"verb": mixed, "adjective": kraus}),
        mixed(w.al, mixed(kraus(w.cat, w.old), w.sees)),
    )
    with pytest.raises(catgut.CatgutError, match="takes 5 inputs"):
        cpm("al runs", w, "nvopqs")


def test_relative_pronouns_and_coordination_are_spiders(rng):
    w = Words(rng)
    for text, expected in {
        "clowns that bob likes laugh": w.clowns * w.bob * w.likes * w.laugh,
        "bob likes clowns who laugh": w.clowns * w.bob * w.likes * w.laugh,
        "men and women laugh": w.men * w.women * w.laugh,
    }.items():
        np.testing.assert_allclose(cpm(text, w, lexicon=PREGROUP), expected)
    units = np.eye(9).reshape(3, 3, 3, 3)
    for rule in LINEAR:  # The spider shares each entry of the noun with the clause.
        np.testing.assert_allclose(
            cpm("the cat who hops runs", w, rule),
            rule(w.cat * rule(units, w.hops).sum((2, 3)), w.runs),
        )
        both = np.einsum("ij,ijkl,ijkl->kl", w.al, rule(units, w.runs), rule(units, w.hops))
        np.testing.assert_allclose(cpm("al runs and hops", w, rule), both)
    fuzz = catgut.rule("fuzz")
    np.testing.assert_allclose(
        cpm("the cat who hops runs", w, fuzz), fuzz(fuzz(w.cat, w.hops), w.runs)
    )


def test_the_functors_compose_to_the_semantics(rng):
    w = Words(rng, m=2)
    diagram = catgut.parse("bob likes clowns who laugh", lexicon=PREGROUP)[0].diagram
    for rule in (
        "mult",
        "nse-v",
        "traced-addition",
        catgut.Rule.from_kraus(random_array(rng, (2, 2, 4), True)),
    ):
        doubled = (catgut.Lift(rule, 2) >> catgut.Double())(diagram)
        np.testing.assert_allclose(
            catgut.evaluate(doubled, w), catgut.evaluate(diagram, w, semantics="cpm", rule=rule)
        )


@pytest.mark.parametrize("copy", ["cartesian", "frobenius"])
def test_hyponymy_between_words_lifts_to_sentences(copy, rng):
    texts = [
        "gary loves his code and bob does too",
        "the student who loves his code drinks quickly",
        "alice loves herself",
    ]
    for reading in [reading for text in texts for reading in catgut.parse(text, lexicon=LCC)]:
        for rule in LINEAR:
            lower, more = Words(rng), Words(rng)
            run = catgut.compile(reading, semantics="cpm", rule=rule, copy=copy)
            assert catgut.is_hyponym(
                run(lower), run({name: lower[name] + more[name] for name in lower})
            )


def test_an_elliptical_sentence_means_its_resolved_form(rng):
    w = Words(rng)
    for rule in [*LINEAR, *NAMES[:5]]:
        elided = cpm("alice loves bob and mary does too", w, rule, LCC)
        np.testing.assert_allclose(elided, cpm("alice loves bob and mary loves bob", w, rule, LCC))
    np.testing.assert_allclose(
        cpm("alice drinks and bob does too", w, None, LCC, copy="frobenius"),
        w.alice * w.bob * w.drinks,
    )
    with pytest.raises(catgut.CatgutError, match="no meaning under Frobenius"):
        cpm("alice drinks and bob does too", w, "fuzz", LCC, copy="frobenius")


def test_a_sum_of_rules_costs_time_linear_in_the_length(rng):
    w, rule = Words(rng), catgut.rule("traced-addition")
    runs = [
        catgut.compile(
            catgut.parse(f"the {'old ' * n}cat runs", lexicon=ROLES)[0], semantics="cpm", rule=rule
        )
        for n in (10, 20, 30)
    ]
    costs = [run.plan(w).cost for run in runs]
    assert costs[2] - costs[1] == costs[1] - costs[0]
    expected = w.cat
    for _ in range(30):
        expected = rule(expected, w.old)
    np.testing.assert_allclose(runs[2](w), rule(expected, w.runs))


@pytest.mark.parametrize("rule", ["mult", "traced-addition", "diag-verb"])
def test_fifteen_words_at_dimension_300_need_little_memory(rule, rng):
    text = "the old men who saw old clowns with hats tell women that bob likes"
    reading = catgut.parse(f"old {text}", lexicon=PREGROUP)[0]
    words = {
        word: random_psd(rng, 300, rank=3)
        for word in ("old", "men", "saw", "clowns", "with", "hats", "tell", "women", "bob", "likes")
    }
    tracemalloc.start()
    value = catgut.evaluate(reading, words, semantics="cpm", rule=rule)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(reading.words) == 15 and value.shape == (300, 300) and peak < 50e6


def test_sums_of_rules_that_share_a_subject_need_no_fourth_power_of_m(rng):
    w, terms = Words(rng, m=100, complex_=False), ("traced-noun", "traced-verb")
    traces = {name: np.trace(w[name]) / 100 for name in ("al", "runs", "hops")}
    expected = (
        traces["al"] / 100 * w.runs * w.hops
        + np.diag(np.diag(w.al)) * (traces["hops"] * w.runs + traces["runs"] * w.hops) / 100
        + traces["runs"] * traces["hops"] * w.al
    )
    np.testing.assert_allclose(cpm("al runs and hops", w, " + ".join(terms), budget=1e6), expected)
    assert cpm(
        "gary loves his code and bob does too",
        w,
        "traced-addition",
        LCC,
        copy="frobenius",
        budget=1e6,
    ).any()


@pytest.mark.parametrize(
    "verb, text",
    [
        (r"np\(np\s)", "al bo sees"),
        (r"np\(s/np)", "al sees bo"),
        ("(s/np)/np", "sees al bo"),
        (r"(np\s)/np", "al sees bo"),
    ],
)
def test_subject_and_object_in_any_word_order(verb, text, rng):
    w, lexicon = Words(rng), catgut.Lexicon.parse(f"al, bo : np\nsees : {verb}")
    for rule in (catgut.rule("ns-v-oe"), catgut.rule("fuzz")):
        expected = rule(w.al, w.sees, w.bo) if rule.inputs == 3 else rule(w.al, rule(w.bo, w.sees))
        np.testing.assert_allclose(cpm(text, w, rule, lexicon), expected)


def test_a_constant_with_no_line_of_its_own_has_the_usual_axes(rng):
    lexicon = catgut.Lexicon.parse("al, bo : np\nadores : (np\\s)/np = \\x y. loves x y")
    t = {"al": rng.normal(size=3), "bo": rng.normal(size=3), "loves": rng.normal(size=(3, 2, 3))}
    value = catgut.evaluate(catgut.parse("al adores bo", lexicon=lexicon)[0], t)
    np.testing.assert_allclose(value, t["al"] @ (t["loves"] @ t["bo"]))


@pytest.mark.parametrize("rule", ["mult", "fuzz"])
def test_a_function_inside_a_product_is_lifted(rule):
    lexicon = catgut.Lexicon.parse("f : s/((np*(np\\s))/np)\ng : (np*(np\\s))/np")
    value = cpm("f g", {"f": np.diag([1.0, 2.0]), "g": np.diag([1.0, 3.0])}, rule, lexicon)
    assert value.shape == (2, 2) and catgut.is_hyponym(0 * value, value) and value.any()
