import functools
import os
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def data():
    """The folder of third-party data sets, which is not part of the project."""
    folder = os.environ.get("CATGUT_DATA")
    if not folder:
        pytest.skip("CATGUT_DATA does not name the folder of third-party data")
    return Path(folder)


def pytest_collection_modifyitems(items):
    """Mark `extras` the files that ask for an optional dependency, for `make test-extras`."""
    for item in items:
        if _needs_an_extra(item.path):
            item.add_marker("extras")


@functools.cache
def _needs_an_extra(path):
    return path.suffix == ".py" and "importorskip" in path.read_text(encoding="utf-8")
