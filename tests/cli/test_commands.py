"""The commands on sentences and rules: their results, their errors, and how they end."""

import json
import shlex
import signal
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from support import REFERENCE, clauses, random_psd, reference

import catgut
from catgut.cli import main

LCC = f"--lexicon={REFERENCE / 'lcc.lexicon'}"
PREGROUP = f"--lexicon={REFERENCE / 'pregroup.lexicon'}"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """A function that runs a command, and gives its exit code and what it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return Outcome(stop.value.code, printed.out, printed.err)

    return run


@pytest.fixture
def result(run):
    """A function that runs a command which should succeed, and gives its JSON."""

    def result(*arguments):
        outcome = run(*arguments, "--json")
        assert (outcome.code, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return result


def test_entails_gives_what_the_function_gives(result):
    expected = catgut.entails("cats climb", "mammals move")
    assert result("entails", "cats climb", "mammals move")["k_BA"] == expected.k_BA


def test_entails_shows_the_readings_the_rule_and_the_hyponyms(run):
    options = shlex.split("--reading 2,1 --rule diag --rule subject=fuzz")
    out = run("entails", "Gary loves his cat and Bob does too", "mammals move", *options).out
    assert "2 of 2 strict" in out and "(move mammals)" in out
    assert "fuzz for subject, diag elsewhere" in out
    assert "k_E" in out and "k_BA" in out
    assert "mammalian" in out


def test_parse_lists_every_reduction(result):
    case = reference("pregroup-reductions.json")["cases"][6]
    found = result("parse", case["sentence"], PREGROUP, "--grammar", "pregroup")
    assert sorted(reading["cups"] for reading in found["readings"]) == case["cups"]
    assert not found["truncated"]


def test_parse_says_that_it_stopped_at_the_limit(run, result):
    found = result("parse", clauses(9), LCC, "--limit", 3)
    assert len({reading["term"] for reading in found["readings"]}) == 3
    assert found["truncated"]
    assert "raise --limit" in run("parse", clauses(2), LCC, "--limit", 3).out


def test_parse_saves_the_first_diagram(run, tmp_path):
    path = tmp_path / "diagram.json"
    run("parse", clauses(2), LCC, "--save", path)
    first = catgut.parse(clauses(2), lexicon=REFERENCE / "lcc.lexicon")[0]
    assert catgut.from_json(path.read_text()) == first.diagram


def test_eval_on_tensors(run, result, tmp_path, rng):
    alice, bob, drinks = rng.normal(size=3), rng.normal(size=3), rng.normal(size=(3, 2))
    path = tmp_path / "tensors.npz"
    np.savez(path, Alice=alice, bob=bob, drinks=drinks)
    options = [LCC, "--semantics", "tensor", "--arrays", path]
    command = ["eval", "alice drinks and bob does too", *options]

    cartesian = result(*command)["values"]
    np.testing.assert_allclose(cartesian, [(alice @ drinks) * (bob @ drinks)])
    frobenius = result(*command, "--copy", "frobenius")["values"]
    np.testing.assert_allclose(frobenius, [(alice * bob) @ drinks])
    assert "peak memory" in run(*command, "--plan").out
    assert "budget is 10 B" in run(*command, "--budget", "10").err


def test_eval_on_complex_density_matrices(run, result, tmp_path, rng):
    clowns, laugh = random_psd(rng, 2, complex_=True), random_psd(rng, 2, complex_=True)
    path = tmp_path / "matrices.npz"
    np.savez(path, clowns=clowns, laugh=laugh)
    command = ["eval", "clowns laugh", PREGROUP, "--arrays", path]

    (real_and_imaginary,) = result(*command, "--semantics", "cpm", "--rule", "ne-vs")["values"]
    value = np.array(real_and_imaginary) @ [1, 1j]
    np.testing.assert_allclose(value, np.trace(clowns) / 2 * laugh)
    assert "'clowns' has shape (2, 2), but needs one axis" in run(*command).err


@pytest.mark.parametrize("semantics, shape", [("tensor", (1, 50)), ("cpm", (1, 50, 50))])
def test_eval_on_the_bundled_words(semantics, shape, result):
    assert np.shape(result("eval", "cats climb", "--semantics", semantics)["values"]) == shape


def test_rules(run, result):
    listed = {rule["id"]: rule for rule in result("rules", "--env", "all")["rules"]}
    for case in reference("compr-rules.json")["cases"]:
        for key in ("spiders", "formula", "equation"):
            assert listed[case["id"]][key] == case[key]
    assert run("rules", "--env", "all", "--properties").out.count("\nnew ") == 7
    assert result("rules", "--inputs", 3, "--spiders", 0)["rules"] == []


def test_laws(run, result):
    assert not result("laws", "fuzz")["laws"]["hyponymy"]["holds"]
    out = run("laws", "mult").out
    assert "holds" in out and "fails" not in out


def test_similar(result):
    case = reference("toy-cosines.json")["cases"][-1]
    model = ["--model", case["model"], "--coordinator", case["coordinator"]]
    vectors = ["--vectors", REFERENCE / "toy-counts.txt"]
    found = result("similar", case["a"], case["b"], *model, *vectors)
    assert found["cosine"] == pytest.approx(case["cosine"], abs=1e-6)


def test_copying(run, result):
    found = result("copying", "Gary loves his code and Bob does too")
    assert found["distinct"] == {"cartesian": 2, "frobenius": 1}
    assert "1 = 2" in run("copying", clauses(1), LCC).out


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
    lexicon = tmp_path / "odd.lexicon"
    lexicon.write_text("[bold]R&D_50%, \x1b[31mred : np\n:smile: : np\\s", encoding="utf-8")
    markup = "[bold]R&D_50% :smile:"
    assert markup in run("copying", markup, "--lexicon", lexicon).out
    assert "\\x1b[31mred" in run("parse", "\x1b[31mred :smile:", "--lexicon", lexicon).out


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
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert imported & set(heavy.split()) == set()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("interrupt", [False, True])
def test_a_closed_pipe_and_ctrl_c_end_quietly(interrupt):
    command = [sys.executable, "-m", "catgut", "rules", "--inputs", "5", "--env", "all", "--json"]

    def listen():
        """A process that is started from a background job ignores Ctrl-C unless told not to."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen
    ) as process:
        process.stdout.read(10)  # It is now blocked on a full pipe.
        if interrupt:
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate()
            assert errors.strip() == b""
        else:
            process.stdout.close()
            assert process.stderr.read() == b""


def test_a_high_score_without_a_proof_is_marked(run):
    unproved = run("entails", "This is a fake gun", "This is a gun")
    assert "nothing was proved" in unproved.out + unproved.err
    proved = run("entails", "Black cats climb", "Cats climb")
    assert "nothing was proved" not in proved.out + proved.err
