"""The adding spider beside a convolution that is written by hand."""

from __future__ import annotations

import numpy as np
from cases import RNG, agree
from measure import Contenders

import catgut


def convolution(m: int) -> Contenders:
    """The rule ``nv~s`` on one pair of real matrices of size m."""
    roots = RNG.normal(size=(2, m, m))
    n, v = roots @ roots.swapaxes(1, 2)
    rule = catgut.rule("nv~s")

    def by_hand() -> np.ndarray:
        return np.fft.irfft2(np.fft.rfft2(n) * np.fft.rfft2(v), (m, m)) / m

    return agree({"catgut": lambda: rule(n, v), "hand-written real FFT": by_hand})
