import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from support import REFERENCE, clauses, random_psd, reference

import catgut
from catgut.cli import main

LCC, PREGROUP = (f"--lexicon={REFERENCE / name}.lexicon" for name in ("lcc", "pregroup"))


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def result(run):
    def result(*arguments):
        code, out, err = run(*arguments, "--json")
        assert (code, err) == (0, "")
        return json.loads(out)

    return result


def test_entails(run, result):
    assert (
        result("entails", "cats climb", "mammals move")["k_BA"]
        == catgut.entails("cats climb", "mammals move").k_BA
    )
    out = run(
        "entails",
        "Gary loves his cat and Bob does too",
        "mammals move",
        "--reading",
        "2,1",
        "--rule",
        "diag",
        "--rule",
        "subject=fuzz",
    )[1]
    for part in (
        "2 of 2 strict",
        "(move mammals)",
        "fuzz for subject, diag elsewhere",
        "k_E",
        "k_BA",
        "mammalian",
    ):
        assert part in out


def test_parse(run, result, tmp_path):
    case = reference("pregroup-reductions.json")["cases"][6]
    found = result("parse", case["sentence"], PREGROUP, "--grammar", "pregroup")
    assert (
        sorted(reading["cups"] for reading in found["readings"]) == case["cups"]
        and not found["truncated"]
    )
    found = result("parse", clauses(9), LCC, "--limit", 3)
    assert len({reading["term"] for reading in found["readings"]}) == 3 and found["truncated"]
    assert (
        "raise --limit"
        in run("parse", clauses(2), LCC, "--limit", 3, "--save", tmp_path / "d.json")[1]
    )
    assert (
        catgut.from_json((tmp_path / "d.json").read_text())
        == catgut.parse(clauses(2), lexicon=REFERENCE / "lcc.lexicon")[0].diagram
    )


def test_eval(run, result, tmp_path, rng):
    np.savez(
        tmp_path / "t.npz",
        **(
            t := {
                "Alice": rng.normal(size=3),
                "bob": rng.normal(size=3),
                "drinks": rng.normal(size=(3, 2)),
            }
        ),
    )
    command = [
        "eval",
        "alice drinks and bob does too",
        LCC,
        "--semantics",
        "tensor",
        "--arrays",
        tmp_path / "t.npz",
    ]
    np.testing.assert_allclose(
        result(*command)["values"], [(t["Alice"] @ t["drinks"]) * (t["bob"] @ t["drinks"])]
    )
    np.testing.assert_allclose(
        result(*command, "--copy", "frobenius")["values"], [(t["Alice"] * t["bob"]) @ t["drinks"]]
    )
    assert (
        "peak memory" in run(*command, "--plan")[1]
        and "budget is 10 B" in run(*command, "--budget", "10")[2]
    )
    np.savez(
        tmp_path / "c.npz",
        **(c := {word: random_psd(rng, 2, True) for word in ("clowns", "laugh")}),
    )
    found = result(
        "eval",
        "clowns laugh",
        PREGROUP,
        "--semantics",
        "cpm",
        "--arrays",
        tmp_path / "c.npz",
        "--rule",
        "ne-vs",
    )
    np.testing.assert_allclose(
        np.array(found["values"][0]) @ [1, 1j], np.trace(c["clowns"]) / 2 * c["laugh"]
    )
    assert (
        "'clowns' has shape (2, 2), but needs one axis"
        in run("eval", "clowns laugh", PREGROUP, "--arrays", tmp_path / "c.npz")[2]
    )
    assert [
        np.shape(result("eval", "cats climb", "--semantics", s)["values"])
        for s in ("tensor", "cpm")
    ] == [
        (1, 50),
        (1, 50, 50),
    ]


def test_rules_laws_similar_and_copying(run, result):
    listed = {rule["id"]: rule for rule in result("rules", "--env", "all")["rules"]}
    for case in reference("compr-rules.json")["cases"]:
        assert all(
            listed[case["id"]][key] == case[key] for key in ("spiders", "formula", "equation")
        )
    assert run("rules", "--env", "all", "--properties")[1].count("\nnew ") == 7
    assert len(result("rules", "--inputs", 3, "--spiders", 0)["rules"]) == 0
    assert (
        not result("laws", "fuzz")["laws"]["hyponymy"]["holds"]
        and "fails" not in run("laws", "mult")[1]
    )
    case = reference("toy-cosines.json")["cases"][-1]
    options = [
        "--model",
        case["model"],
        "--coordinator",
        case["coordinator"],
        "--vectors",
        REFERENCE / "toy-counts.txt",
    ]
    assert result("similar", case["a"], case["b"], *options)["cosine"] == pytest.approx(
        case["cosine"], abs=1e-6
    )
    assert result("copying", "Gary loves his code and Bob does too")["distinct"] == {
        "cartesian": 2,
        "frobenius": 1,
    }
    assert "1 = 2" in run("copying", clauses(1), LCC)[1]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["parse", "alice loves", LCC], "reduce as far as"),
        (["parse", "herself drinks", LCC], "'herself' has no antecedent"),
        (["parse", "cats climb", "--grammar", "ccg"], "use lcc, pregroup"),
        (["parse", "cats climb", "--limit", "0"], "1 or more"),
        (["parse", "cats climb", "--lexicon", "missing.txt"], "cannot read missing.txt"),
        (["parse", "cats climb", "--extend"], "needs a --lexicon"),
        (["parse", "cats climb", "--save", "/missing/d.json"], "cannot write"),
        (["entails", "cats climbb", "mammals move"], "'climb'"),
        (["entails", "cats climb", "mammals move", "--rule", "mlut"], "did you mean 'mult'"),
        (["entails", "cats climb", "mammals move", "--rule", "noun=mult"], "unknown role"),
        (["entails", "cats climb", "mammals move", "--reading", "0"], "numbered from 1"),
        (["eval", "cats climb", "--arrays", __file__], "not an .npz file"),
        (["eval", "cats climb", "--budget", "lots"], "like 500MB"),
        (["similar", "cats climb", "dogs bark", "--copy", "frobenius"], "not multilinear"),
        (["rules", "--inputs", "40"], "the limit is 6"),
    ],
)
def test_an_error_is_one_line_on_standard_error(arguments, message, run):
    code, out, err = run(*arguments, "--json")
    assert (code, out, err.count("\n")) == (1, "", 1) and message in err


def test_users_text_stays_text(run, tmp_path):
    (tmp_path / "odd.lexicon").write_text(
        "[bold]R&D_50%, \x1b[31mred : np\n:smile: : np\\s", encoding="utf-8"
    )
    out = run("copying", "[bold]R&D_50% :smile:", "--lexicon", tmp_path / "odd.lexicon")[1]
    assert "[bold]R&D_50% :smile:" in out
    assert (
        "\\x1b[31mred"
        in run("parse", "\x1b[31mred :smile:", "--lexicon", tmp_path / "odd.lexicon")[1]
    )


@pytest.mark.parametrize(
    "arguments, heavy",
    [
        (["--help"], "numpy discopy matplotlib"),
        (["entails", "cats climb", "mammals move"], "discopy matplotlib scipy torch"),
    ],
)
def test_commands_import_only_what_they_need(arguments, heavy):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "catgut", *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()} & set(
        heavy.split()
    )


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("interrupt", [False, True])
def test_a_closed_pipe_and_ctrl_c_end_quietly(interrupt):
    command = [sys.executable, "-m", "catgut", "rules", "--inputs", "5", "--env", "all", "--json"]

    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen
    ) as process:
        process.stdout.read(10)  # It is now blocked on a full pipe.
        if interrupt:
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert (
            process.communicate()[1].strip() == b"" if interrupt else process.stderr.read() == b""
        )
