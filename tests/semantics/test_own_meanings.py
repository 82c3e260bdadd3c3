"""What a researcher brings: functions as words, rules for single words, copyings and semantics."""

import warnings

import numpy as np
import pytest
from discopy import frobenius
from discopy.frobenius import Box, Ty
from support import random_array, random_psd

import catgut
from catgut import Copying, Double, Lift, Semantics

LEXICON = catgut.Lexicon.parse(
    r"""
    al, bo : np
    the, no : np/n
    cat : n
    grey : n/n
    sees, likes : (np\s)/np
    runs, hops : np\s
    never : (np\s)/(np\s)
    fast : (np\s)\(np\s)
    and : (s\s)/s
    and : ((np\s)\(np\s))/(np\s)
    who : (n\n)/(np\s)
    everyone : s/(np\s)
    himself : np|np = \x. x
    does too : (np\s)|(np\s) = \x. x
    """
)
I = np.eye(3)


def value(text, arrays, **options):
    return catgut.evaluate(catgut.parse(text, lexicon=LEXICON)[0], arrays, **options)


class Arrays(dict):
    __getattr__ = dict.__getitem__


@pytest.fixture
def t(rng):
    ranks = {"al": 1, "bo": 1, "cat": 1, "runs": 2, "hops": 2, "sees": 3, "likes": 3, "fast": 4}
    return Arrays({word: rng.normal(size=(3,) * rank) for word, rank in ranks.items()})


@pytest.fixture
def w(rng):
    words = ["al", "bo", "cat", "grey", "sees", "likes", "runs", "hops", "fast", "everyone"]
    return Arrays({word: random_psd(rng, 3, True) / 30 for word in words})


def test_a_word_may_be_a_function_between_tensors(t):
    def check(text, functions, expected):
        np.testing.assert_allclose(value(text, t | functions), expected)

    check("the grey cat runs", {"grey": np.tanh}, np.tanh(t.cat) @ t.runs)
    check("al never runs", {"never": lambda s: 1 - s}, 1 - t.al @ t.runs)
    check("al sees bo", {"sees": lambda obj, subject: obj - 2 * subject}, t.bo - 2 * t.al)
    check("al sees bo", {"sees": lambda obj: lambda subject: obj - 2 * subject}, t.bo - 2 * t.al)
    check("al runs and hops", {"and": np.maximum}, np.maximum(t.al @ t.runs, t.al @ t.hops))
    check("al runs and never hops", {"never": np.exp}, (t.al @ t.runs) * np.exp(t.al @ t.hops))
    check("al runs and bo does too", {"runs": np.exp}, np.exp(t.al + t.bo))
    check("al sees himself", {"sees": np.add}, 2 * t.al)
    check("the cat who never hops runs", {"never": np.exp}, np.exp(t.cat @ t.hops) @ t.runs)
    check("al runs", {"runs": lambda al: np.ones(7) * al.sum()}, np.ones(7) * t.al.sum())


@pytest.mark.parametrize("rule", ["mult", "traced-addition", "phaser"])
def test_a_word_may_be_a_function_between_density_matrices(rule, w):
    f, words = catgut.rule(rule), w | {"no": lambda rho: I - rho, "never": lambda rho: I - rho}
    for text, expected in {
        "no grey cat sees bo": f(I - f(w.cat, w.grey), f(w.bo, w.sees)),
        "al never runs and bo does too": (I - f(w.al, w.runs)) * (I - f(w.bo, w.runs)),
        "everyone never likes al": I - f(w.everyone, f(w.al, w.likes)),
    }.items():
        np.testing.assert_allclose(value(text, words, semantics="cpm", rule=rule), expected)


def test_a_function_is_given_one_value_of_a_batch_at_a_time_and_harms_nothing(t, rng):
    def normalise(vector):
        vector /= vector.sum()
        return vector

    cats = rng.uniform(1, 2, (4, 2, 3))
    before = cats.copy()
    found = value("the grey cat runs", t | {"grey": normalise, "cat": cats})
    np.testing.assert_allclose(found, cats / cats.sum(-1, keepdims=True) @ t.runs)
    assert (cats == before).all()


def test_a_compiled_sentence_takes_a_new_function_or_an_array_at_each_call(t):
    run = catgut.compile(catgut.parse("the grey cat runs", lexicon=LEXICON)[0])
    for grey, cat in [(np.exp, np.exp(t.cat)), (2 * I, 2 * t.cat), (np.sin, np.sin(t.cat))]:
        np.testing.assert_allclose(run(t | {"grey": grey}), cat @ t.runs)
    with pytest.raises(catgut.CatgutError, match="'grey' is a function, so there is no one"):
        run.plan(t | {"grey": np.exp})


@pytest.mark.parametrize(
    "text, functions, message",
    [
        ("al runs", {"al": np.tanh}, "no argument's value"),
        ("everyone runs", {"everyone": np.tanh}, "no argument's value"),
        ("al sees bo", {"sees": np.tanh}, "2 arguments here"),
        ("al runs", {"runs": lambda a, b: a}, "1 argument here"),
        ("al runs", {"runs": lambda al: np.eye(2)}, r"gave the shape \(2, 2\)"),
        ("al runs", {"runs": lambda al: ["a", "b"]}, "must hold numbers"),
        ("the grey cat runs", {"grey": lambda cat: cat[:2]}, "dimension 2"),
        ("al runs fast", {"runs": np.tanh}, "no value of its own"),
    ],
)
def test_a_function_that_cannot_stand_there_is_refused(text, functions, message, t):
    with pytest.raises(catgut.CatgutError, match=message):
        value(text, t | functions)


def test_a_function_of_an_open_wire_or_of_a_linear_copy_is_refused(t):
    phrase = catgut.parse("never runs", lexicon=LEXICON, goal=r"np\s")[0]
    with pytest.raises(catgut.CatgutError, match="open wire"):
        catgut.evaluate(phrase, t | {"never": np.exp})
    with pytest.raises(catgut.CatgutError, match="no meaning under Frobenius"):
        value("al never runs and bo does too", t | {"never": np.exp}, copy="frobenius")


def test_a_rule_for_one_word(w):
    diag, fuzz, three = map(catgut.rule, ["diag", "fuzz", "ne-vos"])

    def check(rule, expected):
        found = value("al sees bo and bo likes al", w, semantics="cpm", rule=rule)
        np.testing.assert_allclose(found, expected)

    liking = w.bo * w.al * w.likes
    check({"Sees": "fuzz"}, fuzz(w.al, fuzz(w.bo, w.sees)) * liking)
    check({"word:sees": three, "word:absent": "diag"}, three(w.al, w.sees, w.bo) * liking)
    check({"verb": "diag", "likes": "mult"}, diag(w.al, diag(w.bo, w.sees)) * liking)
    with pytest.raises(catgut.CatgutError, match="unknown role 'subjcet' .did you mean 'subject'"):
        check({"subjcet": "diag"}, None)
    texts, options = ["al runs", "al hops"], {"semantics": "cpm", "lexicon": LEXICON}
    found = catgut.evaluate_texts(texts, w, rule={"hops": "diag"}, **options)
    np.testing.assert_allclose(found, [w.al * w.runs, diag(w.al, w.hops)])


def test_entails_takes_own_meanings_over_a_space(rng):
    space, eye = catgut.WordSpace(), np.eye(50)
    mine, kraus = random_psd(rng, 50) / 500, rng.normal(size=(50, 50))
    arrays = {"cat": mine, "no": lambda rho: eye - rho, "move": catgut.Channel.from_kraus(kraus)}
    found = catgut.entails(a="no cats climb", b="mammals move", arrays=arrays, vectors=space)
    np.testing.assert_allclose(found.a, (eye - mine) * space["climb"], atol=1e-12)
    np.testing.assert_allclose(found.b, kraus @ space["mammal"] @ kraus.T, atol=1e-9)
    assert set(found.hyponyms) == {"climb", "mammal"}
    assert not any("placeholder" in note for note in found.notes)
    with pytest.raises(catgut.NotPositiveError, match="'cats'"):
        catgut.entails("cats climb", "mammals move", arrays={"cats": -eye})
    with pytest.raises(catgut.NotPositiveError, match="premise"):
        catgut.entails("no cats climb", "mammals move", arrays={"no": np.negative})


def test_entails_takes_a_measure_and_both_names_of_each_text():
    pair = "cats climb", "mammals move"
    plain = catgut.entails(premise=pair[0], conclusion=pair[1])
    assert catgut.entails(*pair, measure="k_E").score == plain.k_E
    found = catgut.entails(a=pair[0], b=pair[1], measure=lambda a, b: np.trace(b - a))
    assert found.score == pytest.approx(np.trace(plain.b - plain.a))
    cosine = catgut.similar(first=pair[0], second=pair[1]).cosine
    assert catgut.similar(a=pair[0], b=pair[1]).cosine == cosine
    with pytest.raises(TypeError, match="same argument"):
        catgut.entails(*pair, a="dogs run")


def test_an_array_for_a_defined_word_is_used_or_named(t, w, rng):
    text, marker = "al runs and bo does too", rng.normal(size=(3,) * 4)
    expected = (t.al @ t.runs) * np.einsum("tjis,jt,i->s", marker, t.runs, t.bo)
    reading = catgut.parse(text, lexicon=LEXICON)[0]
    for source in (reading, reading.diagram):
        np.testing.assert_allclose(catgut.evaluate(source, t | {"does too": marker}), expected)
    found = catgut.evaluate_texts([text], t | {"does too": marker}, lexicon=LEXICON)
    np.testing.assert_allclose(found[0], expected)
    with pytest.raises(catgut.ShapeError, match="'does too'"):
        value(text, t | {"does too": np.ones(3)})
    with pytest.warns(UserWarning, match="'does too' is not used"):
        found = value(text, w | {"does too": I}, semantics="cpm")
    np.testing.assert_allclose(found, value(text, w, semantics="cpm"))
    for key in ("Copy", next(box for box in reading.diagram.boxes if isinstance(box, catgut.Copy))):
        with pytest.raises(catgut.CatgutError, match="Copy takes no array"):
            value(text, t | {key: np.ones((3, 3, 3))})


def test_a_linear_copying_of_ones_own(t, w, rng):
    delta = rng.normal(size=(3, 3, 3))
    mine, reading = Copying.from_array(delta), catgut.parse("al sees himself", lexicon=LEXICON)[0]
    expected = np.einsum("i,ijk,jsk->s", t.al, delta, t.sees)
    for source in (reading, reading.diagram, catgut.simplify(reading, copy=mine)):
        np.testing.assert_allclose(catgut.evaluate(source, t, copy=mine), expected)
    found = catgut.evaluate_texts(["bo sees himself", reading.text], t, lexicon=LEXICON, copy=mine)
    np.testing.assert_allclose(found[1], expected)
    vectors = {"al": t.al, "sees": t.bo}
    composed = catgut.compose(reading, model="multiplicative", vectors=vectors, copy=mine)
    np.testing.assert_allclose(composed.value, np.einsum("i,ijj,j->j", t.al, delta, t.bo))

    spider = np.einsum("ij,ik->ijk", I, I)
    as_diagram = Copying.from_diagram(lambda typ: frobenius.Diagram.spiders(1, 2, typ))
    for text in ("al sees himself", "al runs and bo does too"):
        expected = value(text, w, semantics="cpm", rule="ne-vs", copy="frobenius")
        for copying in (Copying.from_array(spider), as_diagram):
            found = value(text, w, semantics="cpm", rule="ne-vs", copy=copying)
            np.testing.assert_allclose(found, expected)
    with pytest.raises(catgut.ShapeError, match="two of it"):
        value("al sees himself", t, copy=Copying.from_diagram(frobenius.Id))


def test_a_direct_semantics_in_sets():
    meanings = {
        "al": "Al",
        "bo": "Bo",
        "runs": {"Al"}.__contains__,
        "likes": lambda liked, liker: (liker, liked) in {("Al", "Al"), ("Bo", "Al")},
        "and": lambda right: lambda left: left and right,
        "everyone": lambda predicate: all(map(predicate, ["Al", "Bo"])),
    }
    truths = {
        "everyone likes al": True,
        "everyone likes himself": False,
        "al likes al and bo does too": True,
        "al runs and bo does too": False,
    }
    found = catgut.evaluate_texts(truths, meanings, semantics="direct", lexicon=LEXICON)
    assert found.tolist() == list(truths.values())
    reading = catgut.parse("al likes al and bo does too", lexicon=LEXICON)[0]
    assert catgut.evaluate(reading.diagram, meanings, semantics="direct") is True
    forgetful = Copying.from_function(lambda person: (person, "Bo"))
    assert value("al likes himself", meanings, semantics="direct") is True
    assert value("al likes himself", meanings, semantics="direct", copy=forgetful) is False
    with pytest.raises(catgut.CatgutError, match="needs a function where it has this set"):
        value("al runs", meanings | {"runs": {"Al"}}, semantics="direct")
    with pytest.raises(catgut.CatgutError, match="needs a direct semantics"):
        value("al likes himself", {}, copy=forgetful)


def test_a_semantics_with_a_pass_and_words_of_its_own(w, rng):
    m, unitary = Ty("m"), np.linalg.qr(random_array(rng, (3, 3), True))[0]

    def rotate(diagram):
        return diagram >> Box("U", m, m, data=unitary.T)

    rotated = Semantics(
        "rotated", [Lift("diag", 3), rotate, Double()], words=lambda word: w.get(word.name)
    )
    plain = value("the cat sees al", w, semantics="cpm", rule="diag")
    expected = unitary @ plain @ unitary.conj().T
    np.testing.assert_allclose(value("the cat sees al", None, semantics=rotated), expected)
    found = catgut.evaluate_texts(["the cat sees al"], semantics=rotated, lexicon=LEXICON)
    np.testing.assert_allclose(found[0], expected)
    with pytest.raises(catgut.CatgutError, match="a pass is"):
        Semantics("bad", ["double"])


def test_lift_without_double_lifts_vectors(t):
    vectors = {"al": t.al, "sees": t.cat, "bo": t.bo}
    found = value("al sees bo", vectors, semantics=Semantics("pure", [Lift("mult")]))
    np.testing.assert_allclose(found, t.al * t.cat * t.bo)


def test_bad_texts_are_skipped_and_reported(t):
    texts = ["al runs", "runs al", "the cat runs", "al dances", "the grey cat hops", "bo hops"]
    options, seen, stages = {"lexicon": LEXICON}, [], []
    with pytest.raises(catgut.ParseError, match="text 2, 'runs al'"):
        catgut.evaluate_texts(texts, t, **options)
    found = catgut.evaluate_texts(
        texts,
        t,
        on_error=lambda index, text, error: seen.append((index, type(error))),
        progress=lambda *stage: stages.append(stage),
        **options,
    )
    unknown = catgut.UnknownWordError
    assert seen == [(1, catgut.ParseError), (3, unknown), (4, unknown)]
    np.testing.assert_allclose(found[[0, 2, 5]], [t.al @ t.runs, t.cat @ t.runs, t.bo @ t.hops])
    assert np.isnan(found[[1, 3, 4]]).all() and stages[-1] == ("evaluating", 6, 6)
    with pytest.warns(UserWarning, match="3 of 6 texts were skipped"):
        catgut.evaluate_texts(texts, t, on_error="skip", **options)
    with pytest.raises(catgut.ParseError, match="no text has a value"):
        catgut.evaluate_texts(texts[1:2], t, on_error="skip", **options)


def test_texts_in_a_batch_have_the_values_that_they_have_alone():
    texts = [
        "Yesterday, dogs ran",
        "dogs ran",
        "Alice sees Bob. She likes him",
        "Sue runs and Al does too",
    ]
    space = catgut.WordSpace()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        found = catgut.evaluate_texts(texts, space, semantics="cpm")
    alone = [catgut.evaluate(catgut.parse(text)[0], space, semantics="cpm") for text in texts]
    np.testing.assert_allclose(found, alone)
