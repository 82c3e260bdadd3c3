import numpy as np
import pytest
from scipy.linalg import eigh, logm
from support import random_psd

import catgut
from catgut._pieces import pieces
from catgut.experiments.judging import judge_pairs
from catgut.semantics import comparisons
from catgut.semantics.measures import MEASURES


def cosine(a, b):
    return np.vdot(a, b).real / np.linalg.norm(a) / np.linalg.norm(b)


def root(matrix):
    """Older SciPy's sqrtm is off by 4e-7 on these complex matrices."""
    values, vectors = np.linalg.eigh(matrix)
    return vectors * values**0.5 @ vectors.conj().T


def definition(measure, a, b):
    """For matrices of full rank."""
    ta, tb, mixed = a.trace().real, b.trace().real, np.eye(len(a)) / len(a)
    rho, sigma = a / ta, b / tb
    return {
        "k_E": lambda: catgut.k_E(a, b),
        "k_BA": lambda: catgut.k_BA(a, b),
        "k_corr": lambda: cosine(rho - mixed, sigma - mixed) * tb / (ta + tb),
        "k_dir": lambda: (cosine(a, b) + (ta <= tb)) / 2,
        "k_hyp": lambda: min(eigh(b, a, eigvals_only=True)[0], 1),
        "k_KL": lambda: 1 / (1 + (rho @ (logm(rho) - logm(sigma))).trace().real),
        "fidelity": lambda: root(root(rho) @ sigma @ root(rho)).trace().real,
    }[measure]()


def compared(measure, a, b):
    return judge_pairs(np.array([a, b], float), np.array([[0, 1]]), [MEASURES[measure]])[
        0, :, 0
    ].tolist()


@pytest.mark.parametrize("kind", ["real", "complex", "diagonal"])
@pytest.mark.parametrize("measure", MEASURES)
def test_each_measure_is_its_definition_both_ways(rng, monkeypatch, measure, kind):
    monkeypatch.setattr(comparisons, "pieces", lambda count, size: pieces(count, size, 500))
    stack = random_psd(rng, 4, kind == "complex", rank=6, batch=(6,)) * rng.uniform(
        0.1, 10, (6, 1, 1)
    )
    stack = stack * np.eye(4) if kind == "diagonal" else stack
    first, second = rng.integers(6, size=(2, 12))
    given = stack.diagonal(0, 1, 2) if kind == "diagonal" else stack
    (found,) = judge_pairs(given, np.stack([first, second], 1), [MEASURES[measure]])
    assert getattr(catgut, measure)(stack[:, None], stack)[first, second] == pytest.approx(found[0])
    for row, ends in zip(found, [(first, second), (second, first)]):
        assert row == pytest.approx(
            [definition(measure, stack[a], stack[b]) for a, b in zip(*ends)], abs=1e-7
        )


def test_supports_decide_k_hyp_and_k_KL(rng):
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    a, b = (turn @ np.diag(values) @ turn.T for values in ([4, 0, 0], [1, 1, 0]))
    assert compared("k_hyp", a, b) == pytest.approx([0.25, 0])
    assert compared("k_KL", a, b) == pytest.approx([1 / (1 + np.log(2)), 0])


def test_multiples_of_the_identity_are_alike_and_unlike_all_else():
    assert compared("k_corr", np.eye(3) / 7, 3 * np.eye(3) / 7) == pytest.approx([0.75, 0.25])
    assert compared("k_corr", np.eye(2), np.diag([1, 2])) == [0, 0]


@pytest.mark.parametrize("measure", MEASURES)
def test_zero_matrices_give_numbers_and_extreme_ones_an_error(measure):
    zero, other = np.zeros((2, 2)), np.diag([1, 2])
    assert all(
        0 <= abs(value) <= 1
        for value in compared(measure, zero, other) + compared(measure, zero, zero)
    )
    for scale in (1e200, 1e-200, np.nan):
        with pytest.raises(catgut.CatgutError, match="too large or too small"):
            compared(measure, scale * other, other)


def test_one_factorisation_serves_every_measure_and_both_directions(rng, monkeypatch):
    factorised = []

    def counting(function):
        return lambda matrices: factorised.append(len(matrices)) or function(matrices)

    for name in ("eigh", "eigvalsh"):
        monkeypatch.setattr(np.linalg, name, counting(getattr(np.linalg, name)))
    ends = np.array([[0, 1], [1, 0], [2, 3], [0, 1], [4, 0]])
    judge_pairs(random_psd(rng, 4, batch=(5,)), ends, list(MEASURES.values()))
    assert sorted(factorised) == [3, 5]
