"""What would otherwise lose a row, a file or a warning without a word."""

import os
import signal

import pytest

import catgut
from catgut.cli import main
from catgut.experiments import learn, score_entailment, score_similarity
from catgut.experiments.executors import open_executor

ROWS = "cat climb,mammal move,T\nmammal move,cat climb,F\ndog run,animal move,T\n"


@pytest.mark.parametrize(
    "read, text, message",
    [
        (score_entailment, "cat run mammal move T\n" + ROWS, "line 1: .* looks like a row"),
        (score_entailment, "cat run\tmammal move\ttrue\n" + ROWS, "line 1: .* looks like a row"),
        (
            score_similarity,
            "sent1,sent2,score\nthe cat sleeps,a dog runs,3\n",
            "line 2: 'the cat sleeps' is not of",
        ),
        (catgut.Vectors.load, "cat NA NA\ndog 3 4\nfox 1 2\n", "line 1: 'NA' is not a number"),
        (
            catgut.Vectors.load,
            "cat\t0.1,0.2,0.3\ndog\t0.3,0.2,0.1\n",
            "line 1: .* runs into a number",
        ),
        (catgut.Taxonomy.load, "cat,animal\nanimal,\n", "line 2: expected 2 fields, found 1"),
    ],
)
def test_a_row_is_never_dropped_or_misread_in_silence(read, text, message, tmp_path):
    (path := tmp_path / "rows-SV.txt").write_text(text)
    with pytest.raises(catgut.FormatError, match=message):
        read(path)


@pytest.mark.parametrize("header", ["parent_word,child_word", "category,item"])
def test_a_taxonomys_header_turns_it_round(header, tmp_path):
    (path := tmp_path / "pets.csv").write_text(f"{header}\npet,cat\npet,dog\n")
    assert catgut.Taxonomy.load(path).hyponyms("pet") == ["pet", "cat", "dog"]


def test_words_with_no_hyponyms_are_listed(tmp_path):
    (path := tmp_path / "rows-SV.txt").write_text(ROWS.replace("mammal", "mammals"))
    assert any(
        "lacks 1 words" in note and "(mammals)" in note
        for note in score_entailment(path, "mult").notes
    )


def test_a_learned_rule_knows_its_vectors_and_its_shapes(tmp_path):
    learn(margins=[0.1], steps=[0.1], passes=[1], bootstrap=0).rule.save(
        path := tmp_path / "rule.npz"
    )
    english = catgut.Vectors.resolve("english")
    others = {word: english[word][::-1] for word in ("cat", "climb", "mammal", "move")}
    assert not catgut.entails("cats climb", "mammals move", rule=path).notes
    notes = catgut.entails("cats climb", "mammals move", rule=path, vectors=others).notes
    assert any("learned on the vectors english" in note for note in notes)
    rows = score_entailment(rules=[path, "mult"], bootstrap=0).rows
    assert (
        {row["rule"] for row in rows if "SVO" in row["dataset"]}
        == {"mult"}
        < {row["rule"] for row in rows}
    )
    with pytest.raises(catgut.ShapeError, match="cannot be applied twice"):
        catgut.entails("cats chase mice", "mammals follow rodents", rule=path)


@pytest.mark.parametrize("command", [["parse", "a b", "--save"], ["draw", "a b", "-o"]])
def test_no_command_overwrites_its_input(command, tmp_path, capsys):
    (path := tmp_path / "words.tex").write_text(text := "a : np\nb : np\\s\n")
    with pytest.raises(SystemExit):
        main([*command, str(path), "--lexicon", str(path)])
    assert "overwrite" in capsys.readouterr().err and path.read_text() == text


def test_a_second_interrupt_does_not_break_off_a_pools_shutdown():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    reached = []
    try:
        with pytest.raises(KeyboardInterrupt), open_executor(None, None, 2) as pool:
            assert pool.submit(os.getpid).result() != os.getpid()
            try:
                signal.raise_signal(signal.SIGINT)
            finally:
                signal.raise_signal(signal.SIGINT)
                reached.append("past the second")
        assert reached and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
