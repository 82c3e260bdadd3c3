"""Diagrams cross to lambeq and back. lambeq's own contraction is the oracle of their values."""

import json
import subprocess
import sys

import numpy as np
import pytest
from discopy import frobenius, markov
from discopy.grammar import pregroup
from random_diagrams import DIMS, random_diagram
from support import REFERENCE, random_array, random_psd

import catgut
from catgut.interop.lambeq import from_ccg, from_lambeq, to_lambeq

lambeq = pytest.importorskip("lambeq")
grammar, tensor = lambeq.backend.grammar, lambeq.backend.tensor
N, S = lambeq.AtomicType.NOUN, lambeq.AtomicType.SENTENCE
n, s = pregroup.Ty("n"), pregroup.Ty("s")


def lambeq_value(diagram, arrays, dims):
    def box(functor, box):
        return tensor.Box(box.name, functor(box.dom), functor(box.cod), arrays[box.name])

    image = grammar.Functor(tensor.tensor, lambda _, typ: tensor.Dim(dims[typ.name]), box)(diagram)
    return (
        image.eval(dtype=complex) if image.dom or image.boxes else 1
    )  # lambeq cannot contract an empty network.


def has(diagram, kind):
    return any(isinstance(box, kind) for box in diagram.boxes)


@pytest.mark.parametrize("category", [pregroup, frobenius])
@pytest.mark.parametrize("seed", range(40))
def test_random_diagrams_keep_their_values_both_ways(category, seed):
    diagram, arrays = random_diagram(np.random.default_rng(seed), category, sums=False)
    value, exported = catgut.evaluate(diagram, arrays, dims=DIMS), to_lambeq(diagram)
    assert not has(exported, grammar.Cap)
    assert np.allclose(lambeq_value(exported, arrays, DIMS), value)
    assert np.allclose(catgut.evaluate(from_lambeq(exported), arrays, dims=DIMS), value)


@pytest.mark.parametrize("seed", range(40))
def test_with_caps_kept_the_round_trip_is_exact(seed):
    diagram, _ = random_diagram(np.random.default_rng(seed), pregroup, sums=False)
    assert from_lambeq(to_lambeq(diagram, keep_caps=True)) == diagram


@pytest.mark.parametrize("turns", [-2, -1, 0, 1, 2])
@pytest.mark.parametrize("dagger", [False, True])
def test_lambeqs_rotations_and_daggers(turns, dagger, rng):
    dims, arrays = (
        {"n": 2, "s": 3},
        {"f": random_array(rng, (2, 3, 2, 3), True), "w": random_array(rng, (2, 3), True)},
    )
    diagram = (grammar.Word("w", N @ S) >> grammar.Box("f", N @ S, N @ S)).rotate(turns)
    diagram = diagram.dagger() if dagger else diagram
    assert np.allclose(
        catgut.evaluate(from_lambeq(diagram), arrays), lambeq_value(diagram, arrays, dims)
    )


def test_a_rewritten_diagram_comes_in_with_its_caps_and_goes_back_without(rng):
    ours = catgut.parse("the cat that sleeps purrs")[0]
    rewritten = lambeq.Rewriter(["determiner", "subject_rel_pronoun"])(to_lambeq(ours))
    assert has(rewritten, grammar.Cap) and has(rewritten, grammar.Spider)
    arrays = {
        "cat": rng.normal(size=3),
        "sleeps": rng.normal(size=(3, 4)),
        "purrs": rng.normal(size=(3, 4)),
    }
    expected = (arrays["cat"] * arrays["sleeps"].sum(axis=1)) @ arrays["purrs"]
    assert np.allclose(catgut.evaluate(from_lambeq(rewritten), arrays), expected)
    assert np.allclose(
        lambeq_value(to_lambeq(from_lambeq(rewritten)), arrays, {"n": 3, "s": 4}), expected
    )


def test_a_bare_cap_is_the_identity_above_dimension_two():
    assert np.allclose(lambeq_value(to_lambeq(pregroup.Cap(n.r, n)), {}, {"n": 5}), np.eye(5))


def test_foliated_diagrams_cross():
    sentence = pregroup.Word("cats", n) @ pregroup.Word("purr", n.r @ s) >> pregroup.Cup(n, n.r) @ s
    expected = grammar.Word("cats", N) @ grammar.Word("purr", N.r @ S) >> grammar.Cup(N, N.r) @ S
    assert to_lambeq(sentence.foliation()) == to_lambeq(sentence) == expected


@pytest.mark.parametrize("copy", ["cartesian", "frobenius"])
@pytest.mark.parametrize(
    "text",
    ["gary loves his code and bob does too", "alice loves herself", "everyone loves his code"],
)
def test_readings_and_their_lcc_diagrams_have_their_values_in_lambeq(text, copy, rng):
    dims = {"n": 3, "np": 3, "s": 2}
    for reading in catgut.parse(text, lexicon=REFERENCE / "lcc.lexicon"):
        words = [box for box in reading.resolved.boxes if isinstance(box, pregroup.Word)]
        arrays = {
            word.name: rng.normal(size=[dims[ob.name] for ob in word.cod.inside]) for word in words
        }
        for source in reading, reading.diagram:
            exported = to_lambeq(source, copy=copy)
            assert {box.name for box in exported.boxes} <= {*arrays, "CUP", "SWAP", "SPIDER"}
            assert np.allclose(
                lambeq_value(exported, arrays, dims), catgut.evaluate(reading, arrays, copy=copy)
            )


@pytest.mark.parametrize(
    "diagram",
    [
        catgut.discard(n),
        pregroup.Box("f", n, n) + pregroup.Box("g", n, n),
        frobenius.Spider(1, 2, frobenius.Ty("x"), 0.5),
        markov.Copy(markov.Ty("x")),
        "cats purr",
    ],
)
def test_what_would_silently_become_weights_is_refused(diagram):
    with pytest.raises(catgut.CatgutError):
        to_lambeq(diagram)


def test_only_grammar_diagrams_without_frames_come_in():
    word = grammar.Word("cats", N)
    for wrong in (
        lambeq.TensorAnsatz({N: tensor.Dim(2)})(word.to_diagram()),
        pregroup.Word("cats", n),
        None,
    ):
        with pytest.raises(catgut.CatgutError, match="before an ansatz"):
            from_lambeq(wrong)
    with pytest.raises(catgut.CatgutError, match="frame"):
        from_lambeq(grammar.Frame("thinks", N, N, components=[word]))


def test_the_first_conversion_in_a_fresh_process_works():
    script = (
        "import sys; sys.modules['pytket'] = None\n"
        "import lambeq; from catgut.interop.lambeq import from_lambeq\n"
        "print([box.name for box in from_lambeq("
        "lambeq.cups_reader.sentence2diagram('cats purr')).boxes][:3])"
    )
    assert "['START', 'cats', 'purr']" in subprocess.check_output(
        [sys.executable, "-c", script], text=True
    )


def leaf(text, category):
    return {"text": text, "type": category, "rule": "L"}


def node(rule, category, *children):
    return {"rule": rule, "type": category, "children": list(children)}


CATS, CHASE, MICE = (
    node("U", "np", leaf("Cats", "n")),
    leaf("chase", r"(s\np)/np"),
    leaf("mice", "np"),
)
APPLIED = node("BA", "s", CATS, node("FA", r"s\np", CHASE, MICE))
RAISED = node("FA", "s", node("FC", "s/np", node("FTR", r"s/(s\np)", CATS), CHASE), MICE)
CCGBANK = node(
    "BA",
    "S[dcl]",
    leaf("cats", "NP"),
    node("FA", r"S[dcl]\NP", leaf("chase", r"(S[dcl]\NP)/NP"), MICE),
)


@pytest.mark.parametrize("name", ["mult", "traced-noun", "diag-verb", "fuzz"])
@pytest.mark.parametrize("tree", [APPLIED, RAISED, CCGBANK])
def test_a_ccg_tree_goes_through_cpm(tree, name, rng):
    matrices = {word: random_psd(rng, 3) for word in ("cats", "chase", "mice")}
    rule = catgut.rule(name)
    expected = rule(matrices["cats"], rule(matrices["mice"], matrices["chase"]))
    for collapse in True, False:
        diagram = from_ccg(tree, collapse_noun_phrases=collapse)
        assert np.allclose(catgut.evaluate(diagram, matrices, semantics="cpm", rule=name), expected)


def test_every_form_of_a_tree_gives_one_diagram(tmp_path):
    (path := tmp_path / "tree.json").write_text(json.dumps(APPLIED))
    tree = lambeq.CCGTree.from_json(APPLIED)
    assert (
        from_ccg(tree)
        == from_ccg(tree.to_json())
        == from_ccg(json.dumps(APPLIED))
        == from_ccg(path)
    )
    assert to_lambeq(from_ccg(tree)) == tree.to_diagram()


def test_a_tree_finds_its_lemmas_in_a_space_and_agrees_with_our_parse():
    space = catgut.WordSpace()
    expected = catgut.evaluate(catgut.parse("cats chase mice")[0], space, semantics="cpm")
    assert np.allclose(catgut.evaluate(from_ccg(APPLIED), space, semantics="cpm"), expected)
    functor = catgut.CPMFunctor({"n": space.dim, "s": space.dim}, space)
    assert np.allclose(functor(from_ccg(APPLIED)).array, expected)


@pytest.mark.parametrize(
    "tree", ["{", "[]", {}, {"type": "s/"}, node("FA", "s", CATS), node("??", "s"), 3]
)
def test_a_bad_tree_is_a_clear_error(tree):
    with pytest.raises(catgut.CatgutError, match="CCG"):
        from_ccg(tree)


@pytest.mark.parametrize("text", ["cats chase mice", "Alice saw the old geese"])
def test_words_keep_their_lemmas_and_roles_through_a_rewriter(text):
    reading, space = catgut.parse(text)[0], catgut.WordSpace()
    options = {"semantics": "cpm", "rule": {"adjective": "diag", "default": "traced-addition"}}
    rewritten = from_lambeq(lambeq.RemoveCupsRewriter()(to_lambeq(reading)))
    np.testing.assert_allclose(
        catgut.evaluate(rewritten, space, **options), catgut.evaluate(reading, space, **options)
    )
