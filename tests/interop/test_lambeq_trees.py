"""CCG trees in both directions, and the readers of lambeq that need them."""

import numpy as np
import pytest
from support import random_psd

import catgut
from catgut.interop.lambeq import (
    CatgutCoreferenceResolver,
    CatgutParser,
    from_ccg,
    from_lambeq,
    to_lambeq,
)

lambeq = pytest.importorskip("lambeq")
discocirc = pytest.importorskip("lambeq.experimental.discocirc")


@pytest.fixture(scope="module")
def parser():
    return CatgutParser("bobcat", device="cpu", cache_dir=None, batch_size=4, verbose="suppress")


@pytest.fixture(scope="module")
def reader(parser):
    return discocirc.DisCoCircReader(parser, CatgutCoreferenceResolver())


def leaf(text, category):
    return {"text": text, "type": category}


def node(rule, category, *children):
    return {"rule": rule, "type": category, "children": list(children)}


def random_tensors(diagram, rng):
    return {box.name: rng.normal(size=(2,) * len(box.cod)) for box in diagram.boxes if not box.dom}


def test_a_mistyped_argument_is_refused():
    with pytest.raises(catgut.CatgutError, match="lexicon"):
        CatgutParser(lexcon="mine.lexicon")


@pytest.mark.parametrize(
    "text",
    [
        "Cats chase mice",
        "The cat that chased a mouse did not sleep",
        "The mouse that a cat wants to chase sleeps",
        "What does Bob think that Alice likes?",
        "Bob gave Alice a very old book in Paris",
    ],
)
def test_a_tree_has_the_value_of_its_reading(parser, text, rng):
    diagram = from_lambeq(parser.sentence2diagram(text))
    arrays = random_tensors(diagram, rng)
    of_tree = catgut.evaluate(from_ccg(parser.sentence2tree(text)), arrays)
    assert np.allclose(of_tree, catgut.evaluate(diagram, arrays))


def test_a_gap_at_the_left_edge_is_passed_up_backwards(rng):
    lexicon = catgut.Lexicon.parse("a : s/(x\\z)\nb : x\\y/w\nc : w\nd : y\\z")
    parser = CatgutParser(lexicon=lexicon, grammar="lcc")
    tree = parser.sentence2tree("a b c d")
    assert tree.right.rule == lambeq.CCGRule.BACKWARD_COMPOSITION
    diagram = from_lambeq(parser.sentence2diagram("a b c d"))
    arrays = random_tensors(diagram, rng)
    assert np.allclose(catgut.evaluate(from_ccg(tree), arrays), catgut.evaluate(diagram, arrays))


def test_an_anaphor_is_a_plain_word_and_a_non_sentence_has_no_tree(parser):
    trees = parser.sentences2trees(["Alice loves herself", "the of the"], suppress_exceptions=True)
    assert trees[0].text == "alice loves herself" and trees[1] is None
    assert str(trees[0].right.right.biclosed_type) == "np"


def test_tree_reader(parser):
    reader = lambeq.TreeReader(parser, mode=lambeq.TreeReaderMode.RULE_ONLY)
    names = [box.name for box in reader.sentence2diagram("Cats chase mice").boxes]
    assert names == ["cats", "chase", "mice", "FA", "BA"]


def nouns_of(circuit):
    return [box.name for box in circuit.boxes if not box.dom]


@pytest.mark.parametrize(
    "text, nouns",
    [
        ("Alice has a big cat. She feeds it. The cat likes Bob.", ["Alice", "cat", "Bob"]),
        ("The mouse that the cat chases sleeps. It dreams.", ["mouse", "cat"]),
        ("Alice drinks tea. Bob does too.", ["Alice", "tea", "Bob"]),
        ("Mary Smith sings. She didn't like herself. Smith left!", ["Mary Smith"]),
        ("I saw a red ball. John gave me the blue ball.", ["I", "ball", "John", "ball"]),
    ],
)
def test_a_circuit_has_one_wire_for_each_thing(reader, text, nouns):
    for sandwich in (False, True):
        assert nouns_of(reader.text2circuit(text, sandwich=sandwich)) == nouns


def test_pronouns_choose_the_wires_that_a_verb_acts_on(reader):
    def circuit(last):
        return reader.text2circuit(f"Alice sees Bob. {last}")

    assert circuit("He likes her.") == circuit("Bob likes Alice.")
    assert circuit("He likes her.") != circuit("Alice likes Bob.")


def test_another_resolver_s_tokens_keep_their_places(parser):
    class Given(discocirc.CoreferenceResolver):
        sentences = [["Mary", "Smith", "sees", "Bob", "."], ["He", "did", "n't", "see", "her", "."]]

        def tokenise_and_coref(self, text):
            return self.sentences, [[[1], [4]], [[3], [0]]]

    reader = discocirc.DisCoCircReader(parser, Given())
    assert nouns_of(reader.text2circuit("")) == ["Smith", "Bob"]
    Given.sentences = [["Bob", "didn't", "sleep"]]
    with pytest.raises(catgut.CatgutError, match="split clitics"):
        reader.text2circuit("")


def test_ccgbank_s_slashes_and_punctuation():
    def sentence(verb):
        return node(
            "BA", "S", leaf("cats", "NP"), node("FA", r"S\NP", leaf("eat", verb), leaf("it", "NP"))
        )

    plain = from_ccg(sentence(r"(S\NP)/NP"))
    assert from_ccg(sentence(r"S[dcl]\NP/NP")) == plain
    for mark in (".", ",", ":", ";", "RRB", "RQU"):
        assert from_ccg(node("RP", "S", sentence(r"S\NP/NP"), leaf("!", mark))) == plain
    for broken in (r"S\NP/", r"(S\NP/NP", r"S\NP)/NP", ""):
        with pytest.raises(catgut.CatgutError, match="cannot read the category"):
            from_ccg(sentence(broken))


@pytest.mark.parametrize("collapse", [True, False])
def test_a_verb_that_modifies_a_noun_keeps_its_subject_and_object(collapse, rng):
    verb = leaf("chase", r"S\NP/NP")
    with_object = node("FA", r"S\NP", verb, leaf("mice", "NP"))
    with_subject = node("FC", "S/NP", node("FTR", r"S/(S\NP)", leaf("cats", "NP")), verb)
    matrices = {word: random_psd(rng, 3) for word in ("cats", "chase", "mice")}
    options = {"semantics": "cpm", "rule": {"subject": "fuzz", "object": "phaser"}}
    expected = catgut.evaluate(catgut.parse("cats chase mice")[0], matrices, **options)
    for noun, clause in (("cats", with_object), ("mice", with_subject)):
        tree = node("BA", "NP", leaf(noun, "NP"), node("U", r"NP\NP", clause))
        diagram = from_ccg(tree, collapse_noun_phrases=collapse)
        for same in (diagram, catgut.from_json(catgut.to_json(diagram))):
            assert np.allclose(catgut.evaluate(same, matrices, **options), expected)


def test_cups_can_be_removed_once_the_words_are_in_a_row(parser):
    text = "A man isn't tossing a kid into the swimming pool that is near the ocean"
    rewritten = lambeq.Rewriter()(parser.sentence2diagram(text))
    in_a_row = to_lambeq(from_lambeq(rewritten))
    without_cups = lambeq.RemoveCupsRewriter()(in_a_row)

    def cups(diagram):
        return sum(isinstance(box, lambeq.backend.grammar.Cup) for box in diagram.boxes)

    assert without_cups.cod == rewritten.cod and cups(without_cups) < cups(in_a_row)
