"""The rule and the copying map, where they are learned. Each starts as the spider.

The engine plans with a stand-in whose box has a key and no array, and each forward pass gives that
key the array of the moment.
"""

from __future__ import annotations

import numpy as np
import torch

from catgut.compr.base import KrausRule, Rule
from catgut.diagram.copying import Copying
from catgut.network.graph import Network
from catgut.torch.tracing import Shared, example_of
from catgut.torch.vocabulary import check_size

LEARNED = "learned"
_FIRST_NOISE = 0.05


def _spider(dim: int) -> np.ndarray:
    spider = np.zeros((dim,) * 3)
    spider[np.diag_indices(dim, 3)] = 1
    return spider


class LearnedRule(torch.nn.Module):
    """Kraus operators with ``Σ K Kᵀ = I``, so that the rule sends effects to effects.

    The first starts as Mult's. The others start small and random, as at 0 they get no gradient.
    """

    def __init__(self, dim: int, operators: int, seed: int) -> None:
        super().__init__()
        check_size(dim, {3: operators})
        shape = (operators, dim, dim, dim)
        start = np.random.default_rng(seed).normal(size=shape) * _FIRST_NOISE / dim
        start[0] = _spider(dim)
        self.register_buffer("start", torch.tensor(start, dtype=torch.get_default_dtype()))
        self.change = torch.nn.Parameter(torch.zeros(shape))
        self.stand_in: Rule = _KeyedRule(start, 2, LEARNED)
        self.shared = Shared(_given, (), example_of((dim, dim, dim, operators)))

    def operators(self) -> torch.Tensor:
        """``K[l, s, n, v]``."""
        count, dim, *_ = self.change.shape
        rows = (self.start + self.change / dim).transpose(0, 1).reshape(dim, -1)
        root = torch.linalg.cholesky(rows @ rows.T)
        orthonormal = torch.linalg.solve_triangular(root, rows, upper=False)
        return orthonormal.reshape(dim, count, dim, dim).transpose(0, 1)

    def forward(self) -> torch.Tensor:
        """The array of the stand-in's box, whose wires are n, v, s and the environment."""
        return self.operators().permute(2, 3, 1, 0)


class _KeyedRule(KrausRule):
    def network(self, m: int) -> Network | None:
        network = super().network(m)
        assert network is not None
        return network.substitute(
            lambda node: node if node.data is None else node.but(data=None, key=LEARNED)
        )


class LearnedCopying(torch.nn.Module):
    """One linear map that copies each wire. If it is ``bounded`` it lengthens no vector."""

    def __init__(self, dim: int, bounded: bool) -> None:
        super().__init__()
        check_size(dim, {3: 1})
        self.bounded = bounded
        self.register_buffer("start", torch.tensor(_spider(dim), dtype=torch.get_default_dtype()))
        self.change = torch.nn.Parameter(torch.zeros((dim,) * 3))
        # A map is known by its entries, and no other array in a network has these.
        self.stand_in_array = _spider(dim) * np.pi
        self.stand_in = Copying.from_array(self.stand_in_array, LEARNED)
        self.shared = Shared(_given, (), example_of((dim,) * 3))

    def forward(self) -> torch.Tensor:
        """The array, as `Copying.from_array` takes it."""
        array = self.start + self.change / len(self.start)
        if not self.bounded:
            return array
        rows = array.flatten(1)
        root = torch.linalg.cholesky(rows @ rows.T)
        return torch.linalg.solve_triangular(root, rows, upper=False).reshape(array.shape)


def _given(like: torch.Tensor) -> torch.Tensor:
    raise AssertionError("a forward pass gives this value")
