"""What holds without lambeq."""

import subprocess
import sys

import pytest

import catgut
from catgut.interop import lambeq as bridge


def test_the_public_names():
    assert bridge.__all__ == [
        "CatgutCoreferenceResolver",
        "CatgutParser",
        "from_ccg",
        "from_lambeq",
        "to_lambeq",
    ]


@pytest.mark.parametrize("name", bridge.__all__)
def test_a_missing_extra_says_how_to_install_it(name, monkeypatch):
    for module in ["lambeq", *(module for module in sys.modules if module.startswith("lambeq."))]:
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(catgut.MissingExtraError, match=r'needs lambeq.*pip install "\.\[lambeq\]"'):
        getattr(bridge, name)(*[] if name == "CatgutParser" else ["{}"])


def test_importing_the_bridge_does_not_import_lambeq():
    script = (
        "import sys; from catgut.interop.lambeq import *; "
        "print({'lambeq', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
