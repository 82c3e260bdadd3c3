import json
import subprocess
import sys

import pytest
from small_world import WORLD, write, write_world

from catgut.cli import main
from catgut.experiments import score_entailment


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code, *capsys.readouterr()


def test_score_passes_its_options_and_prints_only_json(tmp_path, capsys):
    path = write(tmp_path, "VO").rename(tmp_path / "pairs.txt")
    flags = "--shape vo --rule mult --rule ne-vs --measure k_corr"
    flags += " --normalise none --whiten --weights rank --depth 1"
    more = "--pos role --bootstrap 7 --seed 2 --published VO=0.6 --baselines --senses --json -o"
    code, out, err = run(
        capsys,
        "score",
        "entailment",
        path,
        *write_world(tmp_path),
        *f"{flags} {more}".split(),
        tmp_path / "a.json",
    )
    options = {
        "shape": "vo",
        "measures": "k_corr",
        "normalise": "none",
        "whiten": True,
        "weights": "rank",
        "depth": 1,
    }
    options |= {
        "pos": "role",
        "bootstrap": 7,
        "seed": 2,
        "published": {"VO": 0.6},
        "baselines": True,
        "senses": True,
    }
    expected = score_entailment(path, ["mult", "ne-vs"], **options, **WORLD).to_dict()
    assert (code, err, out) == (0, "", (tmp_path / "a.json").read_text())
    assert all(json.loads(out)[key] == expected[key] for key in ("rows", "baselines", "senses"))


def test_the_examples_are_called_generated(capsys):
    code, out, _ = run(capsys, "score", "entailment", "--rule", "diag", "--bootstrap", "0")
    assert (
        code == 0
        and "generated from WordNet, not labelled by people" in out
        and "matrices come from WordNet" in out
    )


def test_a_learned_rule_is_one_that_score_accepts(tmp_path, capsys):
    given, rule = [write(tmp_path, "SV"), *write_world(tmp_path)], tmp_path / "k.npz"
    code, out, _ = run(
        capsys,
        "learn",
        *given,
        "--model",
        "kraus",
        "--size",
        "2",
        "-o",
        rule,
        "--report",
        tmp_path / "a.svg",
    )
    assert code == 0 and "accuracy" in out and (tmp_path / "a.svg").stat().st_size
    assert (
        json.loads(run(capsys, "score", "entailment", *given, "--rule", rule, "--json")[1])["rows"][
            0
        ]["rule"]
        == "k.npz"
    )


def test_search_starts_its_processes_from_the_command_line(tmp_path):
    flags = (
        "--rule mult --rule diag --no-whiten --weights equal --pos all --workers 2 --json -o a.tex"
    )
    command = [
        sys.executable,
        "-m",
        "catgut",
        "search",
        write(tmp_path, "SV"),
        *write_world(tmp_path),
        *flags.split(),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    found = json.loads(done.stdout)
    assert (
        done.stderr == ""
        and [row["rank"] for row in found["rows"]] == [1, 2]
        and found["options"]["whiten"] == [False]
    )
    assert "control" in (tmp_path / "a.tex").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score entailment missing-SV.txt", "cannot read missing-SV.txt"),
        ("score entailment set-SV.txt -o set-SV.txt", "one of the inputs"),
        ("score entailment --published high", "such as 0.84"),
        ("score entailment --published 0.8 --published 0.9", "give each a shape"),
        ("learn -o rule.txt", "must end in .npz"),
        ("search -o missing/a.csv", "no such folder"),
        ("search --checkpoint a.json -o a.json", "one of the inputs"),
    ],
)
def test_errors_are_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(write(tmp_path, "SV").parent)
    code, out, err = run(capsys, *arguments.split())
    assert (code, out, err.count("\n")) == (1, "", 1) and message in err
