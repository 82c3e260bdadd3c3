"""Searching for counterexamples to the laws of section 3 of the Compr paper, smallest first."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from catgut._arrays import adjoint, epsilon, to_numpy
from catgut._limits import check_count
from catgut.compr import catalogue
from catgut.compr.base import Rule
from catgut.compr.partitions import INPUTS


@dataclass(frozen=True, repr=False)
class Law:
    """What the search found about one law. It is true if the law holds.

    Args:
        holds: Whether no counterexample was found.
        reason: What is wrong with the counterexample.
        counterexample: The matrices that break the law, by name.

    Example:
        >>> law = check_laws("phaser").hyponymy
        >>> law.holds, sorted(law.counterexample)
        (False, ['n1', 'n2', 'v1', 'v2'])
    """

    holds: bool
    reason: str = ""
    counterexample: Mapping[str, np.ndarray] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        shown = [
            f"{name} = {np.real_if_close(m).round(3).tolist()}"
            for name, m in self.counterexample.items()
            if len(m) < 5
        ]
        return "holds" if self.holds else "; ".join([f"fails: {self.reason}", *shown])


@dataclass(frozen=True, repr=False)
class Laws:
    """What `check_laws` gives: a `Law` for each of four.

    Args:
        positivity: Psd inputs give a psd output.
        bilinearity: The rule is linear in each input.
        complete_positivity: Its Choi matrix is psd.
        hyponymy: Larger inputs, in the Löwner order, give a larger output.

    Example:
        >>> bool(check_laws("mult"))  # True if all four hold.
        True
    """

    positivity: Law
    bilinearity: Law
    complete_positivity: Law
    hyponymy: Law

    def __bool__(self) -> bool:
        return all(vars(self).values())

    def __repr__(self) -> str:
        return "\n".join(f"{name.replace('_', ' ')}: {law}" for name, law in vars(self).items())


def check_laws(rule: catalogue.RuleSource, *, trials: int = 200, seed: int = 0) -> Laws:
    """Search for counterexamples to the laws that a Compr rule should keep.

    The rule is tried on psd matrices of small whole numbers, real and then complex, of size 2 and
    then 3. A law that holds here has passed a search, which is no proof.

    Args:
        rule: A `Rule`, or anything that `rule` takes.
        trials: How many random inputs to try for each law, size and field.
        seed: The seed of those inputs.

    Example:
        >>> laws = check_laws("phaser")
        >>> bool(laws.positivity), bool(laws.hyponymy), bool(check_laws("ne-vse"))
        (True, False, True)
    """
    search = _Search(
        catalogue.rule(rule),
        check_count(trials, "trials", 1, 100_000),
        check_count(seed, "seed", 0),
    )
    linear = search.first(search.linearity)
    not_linear = Law(
        False, "it is defined for linear maps only, and " + linear.reason, linear.counterexample
    )
    complete = search.first(search.complete_positivity) if linear else not_linear
    return Laws(search.first(search.positivity), linear, complete, search.first(search.hyponymy))


class _Search:
    def __init__(self, rule: Rule, trials: int, seed: int) -> None:
        self.rule, self.rng = rule, np.random.default_rng(seed)
        self.legs = INPUTS[: rule.inputs]
        self.trials = min(trials, 20) if (rule.dim or 0) > 10 else trials

    def first(self, test: Callable[[int, bool], Iterator[Law]]) -> Law:
        sizes = [self.rule.dim] if self.rule.dim else [2, 3]
        return next(
            (law for m in sizes for complex_ in (False, True) for law in test(m, complex_)),
            Law(True),
        )

    def psd(self, m: int, complex_: bool) -> list[np.ndarray]:
        """A batch for each leg. Dropping columns of the root gives every rank."""
        parts = self.rng.integers(-1, 2, size=(2, self.rule.inputs, self.trials, m, m))
        roots = (parts[0] + (1j * parts[1] if complex_ else 0.0)) * self.rng.integers(
            2, size=parts[0, ..., :1, :].shape
        )
        return list(roots @ adjoint(roots))

    def apply(self, matrices: list[np.ndarray]) -> np.ndarray:
        return to_numpy(self.rule(*matrices))

    def smallest(
        self, failed: np.ndarray, reason: str, matrices: dict[str, np.ndarray]
    ) -> Iterator[Law]:
        if failed.any():
            index = np.where(
                failed, sum(abs(batch).sum((1, 2)) for batch in matrices.values()), np.inf
            ).argmin()
            yield Law(False, reason, {name: batch[index] for name, batch in matrices.items()})

    def positivity(self, m: int, complex_: bool) -> Iterator[Law]:
        given = self.psd(m, complex_)
        value = self.apply(given)
        yield from self.smallest(
            _not_psd(value, value), "the output is not psd", dict(zip(self.legs, given))
        )

    def hyponymy(self, m: int, complex_: bool) -> Iterator[Law]:
        lower = self.psd(m, complex_)
        upper = [a + b for a, b in zip(lower, self.psd(m, complex_))]
        small, large = self.apply(lower), self.apply(upper)
        matrices = {
            f"{leg}{i}": side[at]
            for at, leg in enumerate(self.legs)
            for i, side in ((1, lower), (2, upper))
        }
        reason = "each input 1 is below its input 2, but the outputs are not so ordered"
        yield from self.smallest(_not_psd(large - small, abs(large) + abs(small)), reason, matrices)

    def linearity(self, m: int, complex_: bool) -> Iterator[Law]:
        given, others = self.psd(m, complex_), self.psd(m, complex_)
        for at, leg in enumerate(self.legs):
            first, second, both = (
                self.apply([*given[:at], value, *given[at + 1 :]])
                for value in (given[at], others[at], given[at] + 2 * others[at])
            )
            failed = ~(
                abs(both - first - 2 * second).max((1, 2))
                <= _slack(abs(first) + abs(second) + abs(both))
            )
            matrices = dict(zip(self.legs, given)) | {f"{leg}'": others[at]}
            yield from self.smallest(
                failed, f"the output for {leg} + 2{leg}' is not the sum that it should be", matrices
            )

    def complete_positivity(self, m: int, complex_: bool) -> Iterator[Law]:
        """The Choi matrix, on two dimensions of each input where all of it would be large."""
        size = m if m**self.rule.inputs <= 27 else min(m, 2)
        if not complex_:
            return
        frame = np.linalg.qr(self.rng.normal(size=(m, size)))[0] if size < m else np.eye(m)
        # The rule is asked only about psd matrices. These span all, and `units` recombines them.
        eye = np.eye(size)
        vectors = np.array(
            [
                eye[i] + (eye[j] if i < j else 1j * eye[j] if i > j else 0)
                for i, j in np.ndindex(size, size)
            ]
        )
        probes = vectors[:, :, None] * vectors[:, None, :].conj()
        units = np.linalg.inv(probes.reshape(size**2, -1))
        count = self.rule.inputs
        value = self.apply(
            [
                (frame @ probes @ frame.T).reshape(-1, *[1] * (count - 1 - at), m, m)
                for at in range(count)
            ]
        )
        value = np.broadcast_to(value, (size**2,) * count + value.shape[-2:])
        value = functools.reduce(
            lambda v, axis: np.moveaxis(np.tensordot(units, v, (1, axis)), 0, axis),
            range(count),
            value,
        )
        value = value.reshape((size,) * 2 * count + value.shape[-2:])
        choi = value.transpose([*range(0, value.ndim, 2), *range(1, value.ndim, 2)]).reshape(
            1, *[size**count * value.shape[-1]] * 2
        )
        yield from self.smallest(_not_psd(choi, choi), "its Choi matrix is not psd", {"choi": choi})


def _slack(scale: np.ndarray) -> np.ndarray:
    return (
        10
        * epsilon(scale) ** 0.5
        * (np.nan_to_num(abs(scale)).max((1, 2)) + 1e-3 * np.nan_to_num(abs(scale)).max())
    )


def _not_psd(matrices: np.ndarray, scale: np.ndarray) -> np.ndarray:
    slack = _slack(scale)
    lopsided = ~(abs(matrices - adjoint(matrices)).max((1, 2)) <= slack)
    return lopsided | (
        np.linalg.eigvalsh(np.nan_to_num(matrices, posinf=0, neginf=0))[:, 0] < -slack
    )
