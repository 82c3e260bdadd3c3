"""`learn` on whole sentences, and the way back into `entails` and `score`."""

import itertools
import json

import numpy as np
import pytest

import catgut
from catgut.cli import main
from catgut.experiments import learn, score_entailment

torch = pytest.importorskip("torch")

# The labels go against WordNet, so only training can get them right.
BELOW = [("animal", "cat"), ("table", "dog"), ("horse", "bird")]
VERBS = ["sleeps", "sings", "jumps", "swims", "runs"]


def pairs_with(verbs):
    pairs = []
    for (lower, upper), verb in itertools.product(BELOW, verbs):
        pairs.append((f"The {lower} {verb}", f"The {upper} {verb}", "entailment"))
        pairs.append((f"The {upper} {verb}", f"The {lower} {verb}", "neutral"))
    return pairs


TRAINING, HELD = pairs_with(VERBS[:3]), pairs_with(VERBS[3:])
QUICK = {"size": 4, "steps": [0.05], "passes": [25], "bootstrap": 0}


@pytest.fixture(scope="module")
def learned():
    unread = ("the the", "The cat sleeps", "neutral")
    return learn([*TRAINING, unread], held_out=HELD, **QUICK)


def areas(result):
    return {row["model"]: row["auc"] for row in result.rows if row.get("part") != "train"}


def test_training_beats_what_is_not_trained(learned):
    found = areas(learned)
    assert found["learned"] == found["trained bag of words"] == 1
    assert found["word overlap"] == 0.5 and max(found["untrained"], found["graded"]) < 0.8
    assert "1 of 31 pairs have a sentence with no reading" in learned.notes[1]
    assert json.loads(learned.to_json())["selected"] == {"step": 0.05, "passes": 25}


def test_the_rule_has_moved_and_keeps_effects(learned):
    identity, matrix = np.eye(4), np.full((4, 4), 0.25)
    assert np.allclose(learned.rule(identity, identity), identity, atol=1e-5)
    assert not np.allclose(learned.rule(matrix, matrix), matrix * matrix, atol=1e-3)


def test_entails_and_score_give_the_models_own_scores(learned):
    pairs = [*HELD[:2], ("No wolf is howling at Zork", "A wolf does not howl", "neutral")]
    rows = learned.model([text for pair in pairs for text in pair[:2]])
    expected = catgut.k_E(rows[::2], rows[1::2]).tolist()
    found = [catgut.entails(*pair[:2], learned=learned.model) for pair in pairs]
    assert [one.score for one in found] == pytest.approx(expected, abs=1e-5)
    assert (found[0].measure, found[0].rule, found[0].verdict) == ("k_E", "learned", "unknown")
    scored = score_entailment(pairs, learned=learned.model, bootstrap=0)
    assert [row["learned"] for row in scored.extra["pairs"]] == pytest.approx(expected, abs=1e-5)


def test_settings_are_chosen_on_a_part_and_the_measure_is_kept():
    options = QUICK | {"passes": [1, 20], "measure": "k_corr"}
    result = learn(TRAINING + HELD, "mult", **options)
    assert [trial["passes"] for trial in result.extra["cross_validation"]] == [1, 20]
    assert [row["pairs"] for row in result.rows[:2]] == [24, 6] and len(result.notes) == 1
    assert result.rule.name == "mult"
    assert catgut.entails("cats run", "dogs run", learned=result.model).measure == "k_corr"


def test_the_commands(tmp_path, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        assert stop.value.code == 0, printed.err
        return json.loads(printed.out)

    training, held, model = (tmp_path / name for name in ("a.tsv", "b.tsv", "model.npz"))
    for path, pairs in ((training, TRAINING), (held, HELD)):
        path.write_text("\n".join(map("\t".join, pairs)))
    options = ["--model", "kraus", "--size", 4, "--step", 0.05, "--passes", 25]
    report = run("learn", training, "--held-out", held, *options, "-o", model)
    scored = run("score", "entailment", held, "--learned", model)
    assert scored["rows"][1]["model"] == "learned"
    assert scored["rows"][1]["auc"] == report["rows"][1]["auc"] == 1
    one = run("entails", *HELD[1][:2], "--learned", model)
    assert one["score"] == pytest.approx(scored["pairs"][1]["learned"], abs=1e-5)


def test_a_bag_of_words_is_mult_of_its_words(learned):
    from catgut.torch.entailment import BagOfWords

    bag = BagOfWords(learned.model, ["not cat"], str.split)
    rows = bag(["cat not wolf", "cat", "not", "wolf"])
    assert torch.allclose(rows[0], rows[1:].prod(0)) and not torch.allclose(rows[1], rows[3])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "mixture"}, "model for whole sentences"),
        ({"margins": [1]}, "only to bare phrases"),
        ({"operators": 2}, "only the model kraus"),
        ({"size": 60}, "50 dimensions"),
        ({"held_out": HELD[:1]}, "to test on must include"),
        ({"measure": lambda a, b: 1.0}, "no gradient"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(catgut.CatgutError, match=message):
        learn(TRAINING, **{"held_out": HELD} | options)


def test_what_cannot_stand_for_a_learned_model(learned):
    tensors = catgut.torch.SentenceModel(["cats run"])
    for options, message in [
        ({"learned": tensors}, "has tensors"),
        ({"learned": np.eye(2)}, "must be a SentenceModel"),
        ({"learned": learned.model, "rule": "diag"}, "its own rule"),
    ]:
        with pytest.raises(catgut.CatgutError, match=message):
            catgut.entails("cats run", "dogs run", **options)
