import subprocess
import sys

import pytest

from catgut.semantics.measures import k_BA
from catgut.words._storage import DATA
from catgut.words.density import WordSpace
from catgut.words.pack import english_pack
from catgut.words.vectors import Vectors


def test_it_is_small_and_carries_its_licence():
    assert sum(path.stat().st_size for path in DATA.iterdir()) <= 10**7
    assert "Princeton" in (DATA / "WORDNET-LICENSE").read_text()


def test_cats_climb_entails_mammals_move():
    space = WordSpace()
    assert k_BA(space["cat"] * space["climb"], space["mammal"] * space["move"]) > 0.3


def test_vectors_cover_function_words_and_know_neighbours():
    vectors = Vectors.resolve()
    assert vectors.dim == 50
    assert {"with", "in", "on", "before", "and", "does", "too", "the", "his", "who"} <= set(vectors)
    assert vectors["cat"] @ vectors["dog"] > vectors["cat"] @ vectors["democracy"]


@pytest.mark.parametrize(
    "analysis",
    [
        *["cats cat n plural", "buses bus n plural", "mice mouse n plural", "women woman n plural"],
        *[
            "sheep sheep n plural",
            "Americans american n plural",
            "goes go v s",
            "is be v s",
            "tries try v s",
        ],
        *[
            "saw see v past",
            "saw saw n base",
            "put put v past",
            "burned burn v past",
            "stopped stop v past",
        ],
        *[
            "are be v present",
            "being be v ing",
            "seeing see v ing",
            "making make v ing",
            "lying lie v ing",
        ],
        *["larger large a comparative", "best good a superlative", "happiest happy a superlative"],
    ],
)
def test_analyses(analysis):
    form, *expected = analysis.split()
    assert tuple(expected) in english_pack().analyses(form)


@pytest.mark.parametrize(
    "form",
    [
        "bus",
        "gas",
        "as",
        "its",
        "this",
        "news",
        "boss",
        "seed",
        "feed",
        "bed",
        "thing",
        "offer",
        "omen",
    ],
)
def test_words_that_only_look_inflected(form):
    assert {analysis.lemma for analysis in english_pack().analyses(form)} <= {form}


@pytest.mark.parametrize(
    "pair", ["hoped hope", "hopping hop", "singed singe", "was be", "has have", "dying die"]
)
def test_no_false_stems(pair):
    form, lemma = pair.split()
    assert {one.lemma for one in english_pack().analyses(form) if one.inflection != "base"} == {
        lemma
    }


def test_grammar():
    pack = english_pack()
    assert "Cat" in pack and "cats" not in pack and "cat" in list(pack)
    assert pack.senses("climb")["v"].tags > pack.senses("climb")["n"].tags
    assert pack.frames("sleep")[2] > pack.frames("sleep").get(8, 0) and 14 in pack.frames("give")
    assert [pack.is_proper(word) for word in ("Paris", "bill", "quickly")] == [True, False, False]
    assert [pack.noun_class(word) for word in ("person", "animal", "dog")] == [
        "person",
        "animal",
        "animal",
    ]
    assert not (
        pack.senses("zzz") or pack.frames("zzz") or pack.analyses("") or pack.noun_class("zzz")
    )


def test_words_need_no_heavy_library():
    script = (
        "import sys, catgut.words.counts, catgut.words.density, catgut.words.pack\n"
        "import catgut.semantics.measures\n"
        "print({'scipy', 'discopy', 'matplotlib', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
