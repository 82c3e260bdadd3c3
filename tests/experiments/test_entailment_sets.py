import runpy

import numpy as np
import pytest
from small_world import write
from support import ROOT

from catgut import CatgutError, FormatError
from catgut.experiments.entailment_sets import EXAMPLES, read_set, read_sets
from catgut.experiments.splits import divide, pair_groups

PLAIN = "cat climb,mammal move,T\nmammal move,cat climb,F\n"


def read(folder, text, name="pairs-SV.txt", shape=None):
    (folder / name).write_bytes(text.encode())
    return read_set(folder / name, shape)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " ; ").replace("cat ", "cat   "),
        PLAIN.upper(),
        PLAIN.replace(",T", ", true").replace(",F", ", False"),
        PLAIN.replace(",T", ",1,,").replace(",F", ",0,,"),
        '"cat climb","mammal move","T"\n"mammal move","cat climb","F"',
        "My pairs\n" + PLAIN,
        "Pairs, as of May\n\nPremise,Conclusion,Label\n" + PLAIN,
        "a,b,entails\n" + PLAIN,
        "Sentence 1,Sentence 2,judged\n" + PLAIN,
        "id,label,hypothesis,premise\n1,T,mammal move,cat climb\n2,F,cat climb,mammal move",
    ],
)
def test_files_as_people_have_them(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, PLAIN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("premise,conclusion,label", "no pairs"),
        (PLAIN + "dog run,animal move", "line 3: expected 3 fields"),
        (PLAIN + "dog run,animal move,T,F", "line 3: expected 3 fields"),
        (PLAIN + "dog run,animal move,NaN", "line 3: the label 'nan'"),
        ("dog run,animal move,Tru\n" + PLAIN, "line 1: the label 'tru'"),
        (PLAIN + "dog,animal move,T", "line 3: the shape SV has 2 words, but 'dog' has 1"),
        (PLAIN + ",animal move,T", "line 3: the shape SV"),
        (PLAIN.replace(",F", ",T"), "both classes"),
        ("word1,word2,score\na b,c d,1\nc d,a b,nan", "line 3: the score 'nan'"),
        ("word1,word2,score\na b,c d,1\nc d,a b,1", "same score"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(FormatError, match=f"pairs-SV.txt.*{message}"):
        read(tmp_path, text)


def test_the_shape_comes_from_the_name_the_option_or_the_length(tmp_path):
    assert [read(tmp_path, PLAIN, name).shape for name in ("KS2016-VO.txt", "ks2016sv.csv")] == [
        "VO",
        "SV",
    ]
    assert read(tmp_path, PLAIN, "pairs.txt", "vo").shape == "VO"
    assert read(tmp_path, "a b c,d e f,T\nd e f,a b c,F", "pairs.txt").shape == "SVO"
    assert read(tmp_path, "a b T\nb a F", "pairs.txt").shape == "word"
    assert "its name says otherwise" in read(tmp_path, PLAIN, "a-SV.txt", "VO").notes[0]
    for name in ("pairs.csv", "pairs.tsv", "vocabulary.txt", "SV-and-VO.txt"):
        with pytest.raises(FormatError, match="--shape SV or --shape VO"):
            read(tmp_path, PLAIN, name)


def test_graded_word_pairs_have_scores_labels_and_parts_of_speech(tmp_path):
    text = "WORD1 WORD2 POS TYPE AVG_SCORE STD SCORES..\n"
    text += "oak tree N hyp-1 5.5 0.5 5 6\nmove hop V r-hyp-2 1 0 1 1 1"
    assert read(tmp_path, text, "a.txt").pairs == (
        (("oak",), ("tree",), True, 5.5, "n"),
        (("move",), ("hop",), False, 1, "v"),
    )


def test_files_of_one_name_are_told_apart(tmp_path):
    (tmp_path / "other").mkdir()
    files = [write(tmp_path, "SV"), write(tmp_path / "other", "SV")]
    assert [data.name for data in read_sets(files, None, ())] == list(map(str, files))
    with pytest.raises(CatgutError, match="given twice"):
        read_sets(files[:1] * 2, None, ())


def test_the_bundled_examples_are_what_the_script_generates():
    generated = runpy.run_path(str(ROOT / "scripts" / "build_examples.py"))["example_sets"]()
    assert len(generated) == 7 and generated == {
        name: (EXAMPLES / name).read_text() for name in generated
    }


@pytest.mark.parametrize("by", ["pair", "verb"])
@pytest.mark.parametrize("seed", range(3))
def test_a_split_parts_neither_a_pair_from_its_reverse_nor_a_verb_from_itself(by, seed):
    sets = read_sets(None, None, ["mixed-SV", "mixed-VO", "reversed-VO", "mixed-SVO"])
    parts = divide(pair_groups(sets, by), [0.7, 0.3], np.random.default_rng(seed))
    side, verbs = {}, [set(), set()]
    for data, own in zip(sets, parts):
        assert abs(own.mean() - 0.3) < 0.1
        for pair, part in zip(data.pairs, own):
            assert side.setdefault(frozenset(pair[:2]), part) == part
            verbs[part] |= {phrase[data.roles.index("verb")] for phrase in pair[: 1 + pair.label]}
    assert verbs[0].isdisjoint(verbs[1]) == (by == "verb")
