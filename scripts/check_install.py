"""Install catgut in fresh environments outside the checkout, from a wheel and from a git URL, and run it there.

    python scripts/check_install.py [--lowest]

With --lowest, one more environment gets the lowest version of each dependency that pyproject.toml allows,
and runs the whole test suite.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(folder: Path, *command: object) -> str:
    return subprocess.run(
        list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def check(folder: Path, *requirements: object) -> Path:
    venv.create(folder, with_pip=True)
    python, catgut = folder / "bin/python", folder / "bin/catgut"
    run(folder, python, "-m", "pip", "install", "-q", *requirements)
    installed = {
        package["name"]
        for package in json.loads(run(folder, python, "-m", "pip", "list", "--format=json"))
    }
    assert not installed & {"torch", "lambeq", "dask", "gensim"}, (
        "the core must install without the extras"
    )
    assert (
        json.loads(run(folder, catgut, "entails", "cats climb", "mammals move", "--json"))["k_BA"]
        > 0.3
    )
    sentence = "Gary loves his code and Bob does too"
    assert len(json.loads(run(folder, catgut, "parse", sentence, "--json"))["readings"]) == 2
    run(folder, catgut, "draw", sentence, "-o", "figure.svg")
    assert "<svg" in (folder / "figure.svg").read_text(encoding="utf-8")
    assert json.loads(
        run(folder, catgut, "similar", "man runs", "man races", "--vectors", "toy", "--json")
    )["cosine"]
    print(f"ok: {folder.name}")
    return python


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(scratch, sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT)
        (wheel,) = scratch.glob("catgut-*.whl")
        check(scratch / "wheel", wheel)
        check(scratch / "git", f"git+{ROOT.as_uri()}")
        if "--lowest" in sys.argv:
            needs = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"][
                "dependencies"
            ]
            pins = [re.sub(r">=([\d.]+).*", r"==\1", need) for need in needs]
            python = check(scratch / "lowest", "-e", f"{ROOT}[test]", *pins)
            subprocess.run([python, "-m", "pytest", "-q"], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
