"""Input past a stated limit is refused clearly, in a process whose memory and time are capped."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from support import REFERENCE, clauses

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")

LCC = f"--lexicon={REFERENCE / 'lcc.lexicon'}"


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    twice = r"(\f x. f (f x))"
    inside = {"dom": [], "layers": []}
    for _ in range(60):
        inside = {
            "dom": [],
            "layers": [[{"gap": 0, "kind": "sum", "dom": [], "cod": [], "terms": [inside]}]],
        }
    files = {
        "deep-type": f"a : {'(' * 3000}s{')' * 3000}",
        "wide-type": "a : " + "/".join(["s"] * 3000),
        "deep-term": f"a : s = {'(' * 3000}foo{')' * 3000}",
        "huge-term": f"big : s/s\nend : s\na : s = {twice} {twice} {twice} {twice} {twice} big end",
        "hard": "a : s\nb : (s|s)|(s\\s)\nb : s\\s\nc : (s*s)|(s\\s)",
        "wide": "a : n\nb : n\\(s*s*s)",
        "deep.json": json.dumps(
            {"format": "catgut-diagram", "version": 1, "category": "frobenius", **inside}
        ),
        "deeper.json": "[" * 10**6,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    np.savez(folder / "arrays.npz", a=np.eye(100), b=np.eye(100))
    return folder


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["parse", "cats climb and " * 70], "the limit is 200"),
        (["parse", "a" * 100_000], "the limit is 20,000"),
        (["parse", "a", "--lexicon", "deep-type"], "nested more than 50 deep"),
        (["parse", "a", "--lexicon", "wide-type"], "more than 64 atoms"),
        (["parse", "a", "--lexicon", "deep-term"], "nested more than 50 deep"),
        (["parse", "a", "--lexicon", "huge-term"], "line 3: "),
        (["parse", clauses(40), LCC, "--limit", "1000000000"], "the limit is 100,000"),
        (["parse", "a" + " b" * 60 + " c", "--lexicon", "hard"], "limit of 3,000,000 steps"),
        (["rules", "--inputs", "30", "--env", "all"], "the limit is 6"),
        (
            [
                "eval",
                "a b",
                "--lexicon",
                "wide",
                "--goal",
                "s*s*s",
                "--semantics",
                "cpm",
                "--arrays",
                "arrays.npz",
            ],
            "TiB of memory",
        ),
        (["draw", "--diagram", "deep.json", "-o", "out.svg"], "nested more than 50 deep"),
        (["draw", "--diagram", "deeper.json", "-o", "out.svg"], "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_past_a_limit(arguments, message, folder):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "catgut", *arguments]
    process = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, preexec_fn=cap
    )
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (1, "", 1), (
        process.stderr
    )
    assert message in process.stderr
