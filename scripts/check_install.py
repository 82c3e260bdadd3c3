"""Install catgut in fresh environments, from a wheel and from a git URL, and run it there.

    python scripts/check_install.py [--lowest]

With --lowest, one more environment gets the lowest version of each dependency that pyproject.toml
allows, and runs the whole test suite.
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
EXTRAS = {"torch", "lambeq", "dask", "gensim"}


def run(folder: Path, *command: str | Path) -> str:
    """Run a command in a folder, and return what it prints. A failure ends the script."""
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def check(folder: Path, *requirements: str | Path) -> Path:
    """Make an environment in a folder, install in it, and try catgut. Return its Python."""
    venv.create(folder, with_pip=True)
    python, catgut = folder / "bin/python", folder / "bin/catgut"
    run(folder, python, "-m", "pip", "install", "-q", *requirements)
    packages = json.loads(run(folder, python, "-m", "pip", "list", "--format=json"))
    installed = {package["name"] for package in packages}
    assert not installed & EXTRAS, "the core must install without the extras"

    def result(*arguments: str) -> dict:
        return json.loads(run(folder, catgut, *arguments, "--json"))

    sentence = "Gary loves his code and Bob does too"
    assert result("entails", "cats climb", "mammals move")["k_BA"] > 0.3
    assert len(result("parse", sentence)["readings"]) == 2
    assert result("similar", "man runs", "man races", "--vectors", "toy")["cosine"] != 0
    run(folder, catgut, "draw", sentence, "-o", "figure.svg")
    assert "<svg" in (folder / "figure.svg").read_text(encoding="utf-8")
    print(f"ok: {folder.name}")
    return python


def lowest_versions() -> list[str]:
    """Each dependency, pinned to the lowest version that is allowed."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([\d.]+).*", r"==\1", dependency) for dependency in project["dependencies"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(scratch, sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT)
        (wheel,) = scratch.glob("catgut-*.whl")
        check(scratch / "wheel", wheel)
        check(scratch / "git", f"git+{ROOT.as_uri()}")
        if "--lowest" in sys.argv:
            python = check(scratch / "lowest", "-e", f"{ROOT}[test]", *lowest_versions())
            subprocess.run([python, "-m", "pytest", "-q"], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
