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
