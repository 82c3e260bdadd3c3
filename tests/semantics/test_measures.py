import numpy as np
import pytest
from support import random_array, random_psd

from catgut.errors import CatgutError, NotPositiveError, ShapeError
from catgut.semantics.comparisons import compare
from catgut.semantics.measures import MEASURES, Measure, find_measure, is_hyponym, k_BA, k_E

both_fields = pytest.mark.parametrize("complex_", [False, True])
both_measures = pytest.mark.parametrize("measure", [k_E, k_BA])
SEVEN = [measure.function for measure in MEASURES.values()]
all_measures = pytest.mark.parametrize("measure", SEVEN)


def by_definition(a, b):
    """k_E from the error term E that makes B − A + E psd, and k_BA from the trace norm."""
    values, vectors = np.linalg.eigh(b - a)
    error = sum(
        max(-value, 0) * np.outer(vector, vector.conj()) for value, vector in zip(values, vectors.T)
    )
    return 1 - np.linalg.norm(error) / np.linalg.norm(a), np.trace(b - a).real / np.linalg.norm(
        b - a, "nuc"
    )


@both_fields
def test_a_broadcast_batch_matches_the_definitions(rng, complex_):
    a, b = (
        random_psd(rng, 5, complex_, batch=(3, 1)),
        random_psd(rng, 5, complex_, rank=2, batch=(4,)),
    )
    expected = np.array([[by_definition(one[0], other) for other in b] for one in a])
    np.testing.assert_allclose(np.stack([k_E(a, b), k_BA(a, b)], -1), expected)


@both_fields
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_adding_a_psd_matrix_gives_a_hypernym(rng, complex_, dtype, scale):
    a = random_psd(rng, 20, complex_, rank=3, batch=(30,))
    b = a + random_psd(rng, 20, complex_, rank=1, batch=(30,))
    a, b = (
        (scale * x).astype(np.result_type(dtype, np.complex64) if complex_ else dtype)
        for x in (a, b)
    )
    assert is_hyponym(a, b).all() and not is_hyponym(b, a).any()
    assert (k_E(a, b) == 1).all() and (k_BA(a, b) == 1).all() and (k_BA(b, a) == -1).all()
    assert k_E(a, b).dtype == k_BA(a, b).dtype == dtype


@all_measures
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_scale_and_basis_do_not_matter(rng, measure, scale):
    a, b = random_psd(rng, 4, True, batch=(2,))
    u = np.linalg.qr(random_array(rng, (4, 4), True))[0]
    assert measure(scale * u @ a @ u.conj().T, scale * u @ b @ u.conj().T) == pytest.approx(
        measure(a, b)
    )


@both_measures
def test_one_matrix_computed_in_two_orders(rng, measure):
    x, y, z = random_psd(rng, 50, batch=(3, 10))
    assert ((x * y) * z != x * (y * z)).any()
    assert (measure((x * y) * z, x * (y * z)) == 1).all()


def test_a_small_true_difference_counts(rng):
    a = random_psd(rng, 6)
    assert k_BA(a * (1 + 1e-9), a) == -1
    assert not is_hyponym(a * (1 + 1e-9), a)


def test_zero_matrices(rng):
    zero, a = np.zeros((6, 6)), random_psd(rng, 6, rank=2)
    assert k_E(zero, a) == k_E(1e-200 * a, a) == k_E(zero, zero) == k_BA(zero, zero) == 1
    assert k_E(a, zero) == pytest.approx(0)


def test_empty_batch_and_half_precision():
    assert k_E(np.zeros((0, 3, 3)), np.eye(3)).shape == (0,)
    assert k_BA(
        np.diag([1, 0]).astype(np.float16), np.diag([0, 3]).astype(np.float16)
    ) == pytest.approx(0.5)


def test_one_spectrum_serves_both_directions(rng):
    a, b = random_psd(rng, 4, batch=(2, 5))
    back = compare(a, b).reversed()
    np.testing.assert_allclose([back.k_E(), back.k_BA()], [k_E(b, a), k_BA(b, a)])


@pytest.mark.parametrize("measure", [*SEVEN, is_hyponym, Measure("own", np.vdot)])
@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ([[1, 0], [0, -1]], NotPositiveError),
        ([[1, 1], [0, 1]], NotPositiveError),
        ([[1, 0], [0, np.nan]], CatgutError),
        (np.eye(3), ShapeError),
        ([1, 2], ShapeError),
    ],
)
def test_bad_input(measure, bad, error):
    with pytest.raises(error, match="B"):
        measure(np.eye(2), bad)


def test_the_check_can_be_skipped():
    assert k_BA(np.diag([1, -1]), np.zeros((2, 2)), check=False) == 0


@all_measures
@both_fields
def test_torch_values_and_gradients(rng, measure, complex_):
    torch = pytest.importorskip("torch")
    a, b = random_psd(rng, 3, complex_, rank=6, batch=(2, 4))
    single = [torch.tensor(x, dtype=torch.complex64 if complex_ else torch.float32) for x in (a, b)]
    assert measure(*single).dtype == torch.float32
    np.testing.assert_allclose(measure(*single), measure(a, b), atol=1e-5)
    assert is_hyponym(single[0], single[0] + single[1]).all()
    roots = [torch.tensor(random_array(rng, (2, 3, 3), complex_), requires_grad=True) for _ in "ab"]
    assert torch.autograd.gradcheck(lambda x, y: measure(x @ x.mH, y @ y.mH), roots)


@all_measures
@both_fields
def test_torch_gradients_are_finite_where_the_spectrum_is_degenerate(rng, measure, complex_):
    torch = pytest.importorskip("torch")
    x, y = random_psd(rng, 5, complex_, rank=1, batch=(2,))
    for pair in (
        (x, y),
        (x, x),
        (x, x + y),
        (x, np.eye(5) + 0 * x),
        (0 * x, y),
        (x, 0 * y),
        (0 * x, 0 * y),
    ):
        a, b = (torch.tensor(matrix, requires_grad=True) for matrix in pair)
        measure(a, b).backward()
        assert a.grad.isfinite().all() and b.grad.isfinite().all()


@all_measures
@both_fields
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_torch_derivatives_are_exact_at_low_rank_and_equal_eigenvalues(rng, measure, complex_):
    torch = pytest.importorskip("torch")
    basis = np.linalg.qr(random_array(rng, (4, 4), complex_))[0][:, :3] * [1, 1, 2]
    inside = random_array(rng, (3, 2), complex_)

    def nested(y, x):
        """B has rank 3 and a double eigenvalue, and A has rank 2 within B's support."""
        return measure(y @ x @ x.mH @ y.mH, y @ y.mH)

    given = [torch.tensor(array, requires_grad=True) for array in (basis, inside)]
    assert nested(*given) != 0
    assert torch.autograd.gradcheck(nested, given, check_forward_ad=True)


@pytest.mark.parametrize("measure", [*SEVEN, is_hyponym, Measure("own", lambda a, b: 1)])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("place", [(0, 0), (0, 1), (1, 0)])
def test_nan_and_infinity_are_refused_even_unchecked(measure, bad, place):
    matrix = np.eye(2)
    matrix[place] = bad
    for pair in (matrix, np.eye(2)), (np.eye(2), matrix), (matrix, matrix):
        with pytest.raises(CatgutError, match="NaN or infinity"):
            measure(*pair, check=False)


@all_measures
def test_shapes_and_precision_are_kept(rng, measure):
    a, b = random_psd(rng, 3, rank=6, batch=(2,))
    assert isinstance(measure(a, b), float) and measure(np.zeros((0, 3, 3)), b).shape == (0,)
    single = measure(a[None].astype(np.float32), b.astype(np.float32))
    assert single.dtype == np.float32 and single == pytest.approx([measure(a, b)], abs=1e-5)
    assert find_measure(measure) == find_measure(measure.__name__.upper())


def test_a_users_function_meets_single_matrices_and_cannot_change_them(rng):
    def overlap(a, b):
        a *= 2
        return np.trace(a @ b) / 2

    a, b = random_psd(rng, 3, True, batch=(2, 1)), random_psd(rng, 3, True, batch=(4,))
    measure = find_measure(overlap)
    assert measure.name == "overlap" and isinstance(measure(a[0, 0], b[0]), float)
    np.testing.assert_allclose(measure(a, b), np.einsum("...ij,...ji", a, b).real)
    assert find_measure(is_hyponym)(b, 2 * b).tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize("answer", [None, "1", np.eye(2), [1], np.nan, np.inf, 1j, {}, [[1], []]])
def test_a_users_function_must_return_a_number(answer):
    with pytest.raises(CatgutError, match="<lambda> must return one finite real number"):
        find_measure(lambda a, b: answer)(np.eye(2), np.eye(2))


def test_a_users_function_keeps_its_gradient():
    torch = pytest.importorskip("torch")
    a = torch.eye(2, requires_grad=True)
    find_measure(lambda a, b: (a * b).sum())(a, torch.ones(3, 2, 2)).sum().backward()
    assert (a.grad == 3).all()
    assert find_measure(lambda a, b: 0.5)(a, a) == torch.tensor(0.5)
    assert find_measure(lambda x, y: (a * torch.tensor(x)).sum())(np.eye(2), np.eye(2)) == 2.0


def test_a_function_of_another_number_of_arguments_is_no_measure():
    with pytest.raises(CatgutError, match="<lambda> must take two matrices"):
        find_measure(lambda a: 1)


@all_measures
def test_a_low_rank_matrix_stays_psd_enough_in_bfloat16(rng, measure):
    torch = pytest.importorskip("torch")
    a, b = random_psd(rng, 20, rank=2), random_psd(rng, 20, rank=80)
    halves = [torch.tensor(matrix).bfloat16() for matrix in (a, b)]
    assert float(measure(*halves)) == pytest.approx(measure(a, b), abs=0.05)
