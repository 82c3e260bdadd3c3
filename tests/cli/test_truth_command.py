"""The truth command."""

import json

import pytest

from catgut.cli import main

TEXT = "every owl hunts a mouse"
WORLD = {"owl": ["a", "b"], "mouse": ["m", "n"], "hunt": [["a", "m"], ["b", "n"]]}


@pytest.fixture
def run(capsys, tmp_path):
    def run(contents, *options):
        path = tmp_path / "world.json"
        path.write_text(contents, encoding="utf-8")
        with pytest.raises(SystemExit) as stop:
            main(["truth", TEXT, str(path), *options])
        return stop.value.code, capsys.readouterr()

    return run


def test_each_scope_has_its_value(run):
    code, output = run("\ufeff" + json.dumps(WORLD), "--scope", "all", "--json")
    result = json.loads(output.out)
    assert (code, result["truth"]) == (0, True)
    assert [scope["truth"] for scope in result["scopes"]] == [True, False]
    assert run(json.dumps(WORLD))[1].out == "true   ∀x (owl(x) → ∃y (mouse(y) ∧ hunt(x, y)))\n"


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("{'owl': []}", "is not JSON"),
        ("[" * 100_000, "is not JSON"),
        ("null", "a world is a mapping"),
        ('{"owl": [], "owl": ["a"]}', "'owl' twice"),
        ('{"owl": []}', "lacks 'mouse'"),
    ],
    ids=range(5),
)
def test_a_bad_world_is_named(run, contents, message):
    code, output = run(contents)
    assert code != 0
    assert message in output.err
