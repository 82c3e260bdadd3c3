"""The parser in the place of Bobcat: its arguments, and lambeq's pipeline after it."""

import inspect
import runpy

import numpy as np
import pytest
from support import REFERENCE, ROOT

import catgut
from catgut.interop.lambeq import CatgutParser

lambeq = pytest.importorskip("lambeq")
grammar, Dim = lambeq.backend.grammar, lambeq.backend.tensor.Dim
N, S = lambeq.AtomicType.NOUN, lambeq.AtomicType.SENTENCE
ELLIPSIS = "Alice drinks and Bob does too"
SENTENCES = [
    "The cat that chased a mouse did not sleep in the house.",
    "Gary loves his code and Bob does too",
    "John spoke to Mary. So did Bill.",
    "Alice loves herself",
    "Bob thinks that Alice wants to leave",
    "The book that Alice wrote is good",
]


@pytest.fixture(scope="module")
def parser():
    return CatgutParser(verbose="suppress")


def words(diagram):
    return [box.name for box in diagram.boxes if isinstance(box, grammar.Word)]


def test_it_is_a_reader_with_bobcats_arguments(parser):
    assert isinstance(parser, lambeq.Reader)
    for method in "sentence2diagram", "sentences2diagrams":
        ours, theirs = (
            inspect.signature(getattr(c, method)).parameters
            for c in (CatgutParser, lambeq.BobcatParser)
        )
        assert [(p.name, p.default) for p in ours.values()] == [
            (p.name, p.default) for p in theirs.values()
        ]


def test_a_sentence_has_the_diagram_that_lambeq_users_know(parser):
    boxes = grammar.Word("cats", N) @ grammar.Word("chase", N.r @ S @ N.l) @ grammar.Word("mice", N)
    expected = boxes >> grammar.Cup(N, N.r) @ S @ grammar.Cup(N.l, N)
    assert parser.sentence2diagram("Cats chase mice.") == parser.sentence2diagram(
        "cats chase mice", planar=True
    )
    assert parser.sentences2diagrams([["cats", "chase", "mice", "."]], tokenised=True) == [expected]
    assert parser.sentence2diagram("cats chase mice", collapse_noun_phrases=False).boxes[
        0
    ].cod == grammar.Ty("np")


def test_tokens_that_split_a_word_are_joined(parser):
    tokens = ["Bob", "'s", "cat", "did", "n't", "sleep"]
    assert parser.sentence2diagram(tokens, tokenised=True) == parser.sentence2diagram(
        "Bob's cat didn't sleep"
    )


def test_root_categories(parser):
    assert parser.sentence2diagram("the old cat").cod == N
    assert CatgutParser(root_cats=[r"S[dcl]\NP"]).sentence2diagram("chases mice").cod == N.r @ S
    with pytest.raises(catgut.ParseError):
        CatgutParser(root_cats=["S"]).sentence2diagram("the old cat")
    with pytest.raises(catgut.CatgutError, match="root category"):
        CatgutParser(root_cats=["S/"])


def test_a_users_lexicon_and_the_pregroup_grammar():
    parser = CatgutParser(lexicon=REFERENCE / "lcc.lexicon", grammar="pregroup")
    assert words(parser.sentence2diagram("alice left quickly")) == ["alice", "left", "quickly"]


def test_failures_are_raised_or_suppressed(parser):
    sentences = ["the of the", "cats purr", "", "cats xqzzy"]
    diagrams = parser.sentences2diagrams(sentences, suppress_exceptions=True)
    assert [diagram is None for diagram in diagrams] == [True, False, True, False]
    with pytest.raises(catgut.ParseError, match="the of the"):
        parser.sentences2diagrams(sentences)
    with pytest.raises(catgut.ParseError, match="not planar"):
        CatgutParser(copy="frobenius").sentence2diagram(ELLIPSIS, planar=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda parser: parser.sentence2diagram(
            "cats purr", tokenised=True, suppress_exceptions=True
        ),
        lambda parser: parser.sentence2diagram(["cats", "purr"]),
        lambda parser: parser.sentences2diagrams("cats purr"),
        lambda parser: parser.sentences2diagrams([], verbose="loud"),
    ],
)
def test_wrong_arguments_are_value_errors_as_in_lambeq(parser, call):
    with pytest.raises(ValueError):
        call(parser)


@pytest.mark.parametrize("verbose", ["progress", "text", "suppress"])
def test_verbosity(parser, verbose, capsys):
    parser.sentences2diagrams(["cats purr"], verbose=verbose)
    out, err = capsys.readouterr()
    assert not out and bool(err) == (verbose != "suppress")


@pytest.mark.parametrize("copy", ["cartesian", "frobenius"])
def test_the_two_uses_of_a_verb_share_its_weights(copy):
    diagram = CatgutParser(copy=copy).sentence2diagram(ELLIPSIS)
    assert words(diagram).count("drinks") == (2 if copy == "cartesian" else 1)
    network = lambeq.TensorAnsatz({N: Dim(3), S: Dim(4)})(diagram)
    model = lambeq.PytorchModel.from_diagrams([network])
    model.initialise_weights()
    assert len(model.symbols) == 4
    shapes = {"alice": (3,), "bob": (3,), "drinks": (3, 4), "and": (4, 4, 4)}
    weights = {
        str(symbol).partition("_")[0]: w.detach().numpy()
        for symbol, w in zip(model.symbols, model.weights)
    }
    alice, bob, drinks, and_ = (weights[word].reshape(shape) for word, shape in shapes.items())
    if copy == "cartesian":
        expected = np.einsum("i,isj,j->s", alice @ drinks, and_, bob @ drinks)
    else:
        expected = np.einsum("i,isi->s", (alice * bob) @ drinks, and_)
    assert np.allclose(model([network])[0].detach().numpy(), expected, atol=1e-5)


@pytest.mark.parametrize("copy", ["cartesian", "frobenius"])
@pytest.mark.parametrize(
    "ansatz", [lambeq.TensorAnsatz, lambeq.SpiderAnsatz, lambda dims: lambeq.MPSAnsatz(dims, 2)]
)
def test_every_weight_gets_a_gradient_under_the_tensor_ansatze(copy, ansatz):
    diagrams = CatgutParser(copy=copy, verbose="suppress").sentences2diagrams(SENTENCES)
    networks = list(map(ansatz({N: Dim(3), S: Dim(2)}), diagrams))
    model = lambeq.PytorchModel.from_diagrams(networks)
    model.initialise_weights()
    model(networks).square().sum().backward()
    assert all(weight.grad.abs().sum() > 0 for weight in model.weights)


def test_rewriters_and_circuits(parser):
    ansatz = lambeq.IQPAnsatz({N: 1, S: 1}, n_layers=1)
    for diagram in parser.sentences2diagrams(SENTENCES):
        assert diagram.is_pregroup
        rewritten = lambeq.Rewriter()(diagram).normal_form()
        assert "the" not in words(rewritten)
        assert (
            len(ansatz(rewritten).cod) == len(ansatz(lambeq.RemoveCupsRewriter()(diagram)).cod) == 1
        )
    assert len(ansatz(CatgutParser(copy="frobenius").sentence2diagram(ELLIPSIS)).cod) == 1


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(ROOT / "examples" / "train_lambeq_classifier.py"))


def test_the_example_learns_its_generated_sentences(example):
    assert example["accuracy"](example["generated"]()) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_the_example_learns_the_meaning_classification_set(example, data, seed):
    assert (
        example["accuracy"](example["read"](data / "sentences" / "mc_train_data.txt"), seed) >= 0.9
    )
