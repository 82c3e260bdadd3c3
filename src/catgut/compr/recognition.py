"""Finding the diagram of a rule that was given as a Python function.

A spider shares a word between two phrases, as in "cats run and jump", and only a multilinear map
can take a shared wire. So there a function is tried on random matrices. If it is multilinear it
gets a diagram, and then it has the values of any other diagram of the same rule.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from catgut._arrays import Array, constant, epsilon, is_complex, is_exact, permute, to_numpy
from catgut.compr.base import Rule
from catgut.compr.partitions import open_rule
from catgut.compr.structural import structural_rules
from catgut.compr.sums import weighted_sum
from catgut.network.graph import Network, Node

MAX_PROBES = 4096
"""A function is tabulated if so many calls cover all matrix units: m ≤ 8 for two inputs."""
_CORNER = 3
"""Structural rules are told apart by so many rows and columns of their values."""


def recognise(rule: Rule, m: int, like: Array) -> Network | None:
    """The network of a function rule on matrices of size m and of the kind of ``like``.

    At small sizes any multilinear function has one. At larger sizes it must be a weighted sum of
    structural rules. The answer is not cached, since the function may hold parameters that change.
    """
    if not rule.may_be_multilinear or rule.changes_size:
        return None
    probes = _Probes(rule, m, np.zeros(()) if is_exact(like) else like)
    try:
        if not probes.is_multilinear():
            return None
    except Exception:  # A user's function may refuse, in any way, matrices that are not psd.
        return None
    if m ** (2 * rule.inputs) <= MAX_PROBES:
        return _tabulated(rule, m, like)
    return probes.as_structural_sum()


class _Probes:
    def __init__(self, rule: Rule, m: int, like: Array) -> None:
        self.rule, self.m, self.like = rule, m, like
        self.random = np.random.default_rng(0)
        self.tolerance = epsilon(like) ** 0.5

    def numbers(self, *shape: int) -> np.ndarray:
        real, imaginary = self.random.normal(size=(2, *shape))
        return real + 1j * imaginary if is_complex(self.like) else real

    def value(self, matrices: Sequence[np.ndarray]) -> Array:
        with np.errstate(all="ignore"):
            return self.rule(*(constant(matrix, self.like) for matrix in matrices))

    def agree(self, first: np.ndarray, second: np.ndarray) -> bool:
        return bool(abs(first - second).max() <= self.tolerance * abs(first).max())

    def is_multilinear(self) -> bool:
        """Whether it is linear in each input, and keeps the size of its matrices."""
        given = list(self.numbers(self.rule.inputs, self.m, self.m))
        for leg, first in enumerate(given):
            second, factor = self.numbers(self.m, self.m), -2 + self.numbers() / 10
            three = np.stack([first, second, first + factor * second])
            values = to_numpy(self.value([*given[:leg], three, *given[leg + 1 :]]))
            if values.shape[-1] != self.m or not self.agree(
                values[2], values[0] + factor * values[1]
            ):
                return False
        return self.is_homogeneous(given)

    def is_homogeneous(self, given: Sequence[np.ndarray]) -> bool:
        """Whether it is linear far from size 1 too, as a function that clips is not."""
        far = 1e6 if epsilon(self.like) < 1e-4 else 1e2
        usual = to_numpy(self.value(given))
        for leg, factor in itertools.product(range(len(given)), (far, 1 / far)):
            scaled = [*given[:leg], factor * given[leg], *given[leg + 1 :]]
            if not self.agree(usual, to_numpy(self.value(scaled)) / factor):
                return False
        return True

    def as_structural_sum(self) -> Network | None:
        """Fit a weight to each structural rule by least squares, and see if the fit is exact."""
        candidates = list(structural_rules(self.rule.inputs, self.rule.inputs + 1))
        given = list(self.numbers(self.rule.inputs, len(candidates), self.m, self.m))
        wanted = self.value(given)
        columns = np.stack([rule(*given)[:, :_CORNER, :_CORNER].ravel() for rule in candidates], 1)
        lengths = np.linalg.norm(columns, axis=0)
        solver = np.linalg.pinv(columns / lengths) / lengths[:, None]
        weights = constant(solver, wanted) @ wanted[:, :_CORNER, :_CORNER].reshape(-1)

        plain = to_numpy(weights)
        shares = abs(plain) * lengths
        kept = np.flatnonzero(shares >= 100 * epsilon(self.like) * shares.max())
        fitted = np.sum([plain[at] * candidates[at](*given) for at in kept], axis=0)
        if not self.agree(to_numpy(wanted), fitted):
            return None
        terms = [(weights[at], candidates[at].network(self.m)) for at in kept]
        return weighted_sum(self.rule.name, terms, self.m)


def _tabulated(rule: Rule, m: int, like: Array) -> Network:
    """One box in CPM that holds the rule's value on all matrix units."""
    units = constant(np.eye(m * m).reshape(m * m, m, m), like)
    batch_axes = [(m * m, *[1] * later) for later in reversed(range(rule.inputs))]
    table = rule(*(units.reshape(*axes, m, m) for axes in batch_axes))
    table = table.reshape((m,) * (2 * rule.inputs + 2))  # A ket and a bra axis for each leg.
    builder, wires, ports = open_rule(rule.inputs)
    kets_first = itertools.chain(range(0, table.ndim, 2), range(1, table.ndim, 2))
    data = permute(table, list(kets_first))
    builder.add(Node(rule.name, wires, ports, inputs=rule.inputs, data=data, mixed=True))
    return builder.build(wires, ports, rule.inputs)
