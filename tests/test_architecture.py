"""The import directions of docs/architecture.md, and the size of the public interface."""

import ast
import importlib
import re

import pytest
from support import ROOT

import catgut

SOURCE = ROOT / "src" / "catgut"
TABLE = re.findall(
    r"^\| `(\w+)` \|[^|]*\| ([^|]*) \|$",
    (ROOT / "docs/architecture.md").read_text(encoding="utf-8"),
    re.M,
)
MAY_IMPORT = {package: set(re.findall(r"\w+", others)) for package, others in TABLE}
PACKAGES = sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


def imported_packages(node):
    """Methods that show an object in a notebook may reach `drawing` from anywhere."""
    if isinstance(node, ast.FunctionDef) and re.fullmatch(r"_repr_\w+_", node.name):
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        for alias in node.names:
            parts = ".".join(filter(None, [getattr(node, "module", None), alias.name])).split(".")
            if (
                parts[0] == "catgut"
                and parts[1:2] != ["__version__"]
                and not (parts[1:] and (SOURCE / f"{parts[1]}.py").exists())
            ):
                yield parts[1] if parts[1:] and parts[1] in PACKAGES else "anything"
    for child in ast.iter_child_nodes(node):
        yield from imported_packages(child)


@pytest.mark.parametrize("package", PACKAGES)
def test_import_directions(package):
    for path in (SOURCE / package).rglob("*.py"):
        used = set(imported_packages(ast.parse(path.read_text(encoding="utf-8")))) - {package}
        assert "anything" in MAY_IMPORT[package] or used <= MAY_IMPORT[package], path


@pytest.mark.parametrize("module", ["catgut", "catgut.experiments", "catgut.interop.lambeq"])
def test_every_public_name_is_in_the_reference(module):
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [
        name
        for name in importlib.import_module(module).__all__
        if not re.search(rf"`{name}\b", reference)
    ] == []


def test_type_checkers_see_the_public_names():
    tree = ast.parse((SOURCE / "__init__.py").read_text(encoding="utf-8"))
    (block,) = [node for node in tree.body if isinstance(node, ast.If)]
    declared = {alias.name: node.module for node in block.body for alias in node.names}
    assert declared == {name: getattr(catgut, name).__module__ for name in catgut.__all__}
