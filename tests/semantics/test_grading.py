"""The graded score, and what `entails` says beside it."""

import json

import numpy as np
import pytest

import catgut
from catgut.cli import main
from catgut.text.proving import prove

ONE_WAY = [
    ("cats climb", "mammals move"),
    ("a grey cat sleeps on a mat", "a cat sleeps"),
    ("no mammals fly", "no cats fly"),
    ("every animal sleeps", "every grey cat sleeps"),
    ("Alice does not eat fruit", "Alice does not eat apples"),
    ("if a cat moves , a dog barks", "if a cat climbs , a dog barks"),
    ("Alice sleeps", "Alice sleeps or Bob runs"),
    ("Alice eats no fruit and Bob does too", "Bob eats no apples"),
    ("cats climb and dogs do not bark", "cats climb"),
]


@pytest.mark.parametrize(("premise", "conclusion"), ONE_WAY)
def test_the_score_sees_the_direction(premise, conclusion):
    forwards, backwards = catgut.entails(premise, conclusion), catgut.entails(conclusion, premise)
    assert forwards.score > 0.7 and forwards.score > backwards.score + 0.15


@pytest.mark.parametrize(
    ("premise", "conclusion", "note"),
    [
        ("cats climb", "cats do not climb", ""),
        ("cats do not climb", "cats climb", ""),
        ("cats climb", "no prices rise", "negation makes the conclusion's matrix large"),
        ("dogs chase cats", "cats chase dogs", "the rule mult is commutative"),
        ("the dog eats a bone", "prices rise", "length decides"),
    ],
)
def test_what_fools_the_papers_measures_does_not_fool_the_score(premise, conclusion, note):
    found = catgut.entails(premise, conclusion)
    assert found.score < 0.4 and note in " ".join(found.notes)


def test_the_score_comes_from_the_matrices_and_not_from_the_proof(monkeypatch):
    monkeypatch.setattr("catgut.text.proving.prove", None)
    small, large = np.diag([1.0, 0, 0]), np.diag([1.0, 1, 0])
    arrays = {"cat": small, "mammal": large, "fly": np.eye(3)}
    swapped = arrays | {"cat": large, "mammal": small}
    scores = [
        catgut.entails("cats fly", "mammals fly", arrays=own).score for own in (arrays, swapped)
    ]
    assert scores[0] > 0.8 and scores[1] < 0.55


@pytest.mark.parametrize("measure", [None, "k_E", "k_BA", "k_hyp", lambda a, b: 1])
@pytest.mark.parametrize("texts", [("cats fly", "dogs fly"), ("dogs fly", "cats fly")])
def test_a_zero_matrix_never_scores(texts, measure):
    arrays = {"cat": np.diag([1, 0]), "dog": np.eye(2), "fly": np.diag([0, 1])}
    found = catgut.entails(*texts, arrays=arrays, measure=measure)
    assert found.score <= 0 and "matrix is zero" in found.notes[-1]


def test_only_words_with_no_meaning_are_placeholders():
    notes = catgut.entails("no cat may climb or purr", "every cat does not climb").notes
    assert [note.split()[0] for note in notes if "placeholder" in note] == ["'may'"]
    assert catgut.parse("Ann sings but Bob does not")[0].notes == []
    assert "placeholder" in catgut.parse("Ann sings but Bob may not")[0].notes[0]
    assert "placeholder" in catgut.similar("no cat climbs", "a cat climbs").notes[0]


def test_the_verdict_is_that_of_prove():
    for pair in [*ONE_WAY[:3], ("a cat climbs", "no cat climbs"), ("cats climb", "prices rise")]:
        assert catgut.entails(*pair).verdict == prove(*pair).verdict
    own = catgut.WordSpace({"cat": [1, 0], "dog": [0, 1], "fly": [1, 1]}, [("cat", "dog")])
    assert catgut.entails("a cat flies", "a dog flies", vectors=own).verdict == "entailment"


def run(capsys, *arguments):
    try:
        code = main(["entails", *arguments])
    except SystemExit as stop:
        code = stop.code
    return code or 0, *capsys.readouterr()


def test_the_command_gives_the_verdict_then_the_score_then_the_measures(capsys):
    _, out, _ = run(capsys, "no mammals fly", "no cats fly")
    starts = [line.split()[0] for line in out.splitlines() if line]
    assert starts[:6] == ["verdict", "reason", "score", "rule", "k_E", "k_BA"]
    found = json.loads(run(capsys, "no mammals fly", "no cats fly", "--json")[1])
    assert found["verdict"] == "entailment" and {"score", "k_E", "k_BA"} <= set(found)


def test_the_verdict_comes_before_a_missing_vector(capsys):
    code, out, error = run(capsys, "no mammals fly", "no cats fly", "--vectors", "toy")
    assert code and out.split()[:2] == ["verdict", "entailment"] and "no vector" in error
