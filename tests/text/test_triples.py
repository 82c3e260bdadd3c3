"""Subject, verb and object: the rules on trees that are given, and then the whole road."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import catgut
from catgut.experiments import extract_triples
from catgut.grammar.conllu import Row, Tree
from catgut.text.triples import sentences, triples_in


def tree(words):
    """Each word is ``lemma/part of speech/head/relation``, with heads counted from 1."""
    rows = []
    for word in words.split():
        lemma, upos, head, relation = word.split("/")
        head = int(head) - 1 if int(head) else None
        rows.append(Row(form=lemma, lemma=lemma, upos=upos, head=head, relation=relation))
    return Tree(" ".join(row.form for row in rows), rows)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Ann/PROPN/2/nsubj give/VERB/0/root up/ADP/2/compound:prt tea/NOUN/2/obj",
            "ann give_up tea",
        ),
        ("team/NOUN/2/nsubj Unk/VERB/0/root area/NOUN/2/obj", ""),
        ("she/PRON/2/nsubj eat/VERB/0/root fish/NOUN/2/obj", ""),
        (
            "fish/NOUN/3/nsubj:pass be/AUX/3/aux:pass eat/VERB/0/root by/ADP/5/case cat/NOUN/3/obl",
            "cat eat fish",
        ),
        (
            "tea/NOUN/3/nsubj:pass be/AUX/3/aux:pass eat/VERB/0/root by/ADP/5/case noon/NOUN/3/obl",
            "",
        ),
        ("fish/NOUN/0/root eat/VERB/1/acl by/ADP/4/case cat/NOUN/2/obl", "cat eat fish"),
        ("cat/NOUN/2/nsubj sit/VERB/0/root by/ADP/4/case fire/NOUN/2/obl", ""),
        ("cat/NOUN/0/root who/PRON/3/nsubj eat/VERB/1/acl:relcl fish/NOUN/3/obj", "cat eat fish"),
        ("cat/NOUN/0/root who/PRON/3/nsubj sleep/VERB/1/acl:relcl", ""),
        ("fish/NOUN/0/root cat/NOUN/3/nsubj eat/VERB/1/acl:relcl", "cat eat fish"),
        ("day/NOUN/0/root cat/NOUN/3/nsubj sleep/VERB/1/acl:relcl", ""),
        ("box/NOUN/0/root where/ADV/4/advmod cat/NOUN/4/nsubj sleep/VERB/1/acl:relcl", ""),
        (
            "cat/NOUN/2/nsubj catch/VERB/0/root and/CCONJ/4/cc eat/VERB/2/conj fish/NOUN/4/obj",
            "cat catch fish, cat eat fish",
        ),
        (
            "cat/NOUN/2/nsubj want/VERB/0/root to/PART/4/mark eat/VERB/2/xcomp fish/NOUN/4/obj",
            "cat eat fish",
        ),
        (
            "man/NOUN/2/nsubj let/VERB/0/root cat/NOUN/2/obj eat/VERB/2/xcomp fish/NOUN/4/obj",
            "man let cat, cat eat fish",
        ),
    ],
)
def test_the_triples_of_a_tree(words, expected):
    assert ", ".join(map(" ".join, triples_in(tree(words)))) == expected


def test_wikitext_is_cut_at_its_stops_only():
    line = " The <unk> is 2 @.@ 5 m long . It eats fish . "
    assert list(sentences(line)) == ["The Unk is 2.5 m long .", "It eats fish ."]


def test_a_corpus_is_counted_in_the_same_way_everywhere():
    lines = [
        "Cats and dogs chase mice. The mice were",
        "chased by a cat.",
        "",
        "The <unk> ate fish.",
    ]
    lines += ["word " * 70]
    here = extract_triples(lines * 7, workers=1)
    assert here.counts == {("cat", "chase", "mouse"): 14, ("dog", "chase", "mouse"): 7}
    assert (here.sentences, here.skipped) == (28, 7)
    with ThreadPoolExecutor(1) as pool:
        assert extract_triples(lines * 7, executor=pool) == here
    assert extract_triples(lines * 7, workers=2) == here


def test_a_bad_corpus_names_its_cause(tmp_path):
    with pytest.raises(catgut.CatgutError, match="empty"):
        extract_triples(["", " = = "], workers=1)
    with pytest.raises(catgut.FormatError, match="cannot read"):
        extract_triples(tmp_path / "missing.txt", workers=1)
