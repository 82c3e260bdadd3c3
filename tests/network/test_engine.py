import tracemalloc

import numpy as np
import pytest
from discopy import frobenius
from discopy.frobenius import Box, Cap, Cup, Id, Spider, Ty
from discopy.grammar import pregroup
from random_diagrams import DIMS, dense, random_diagram
from support import random_array

import catgut

x, y = Ty("x"), Ty("y")
n, s = pregroup.Ty("n"), pregroup.Ty("s")
SVO = pregroup.Word("cats", n) @ pregroup.Word("chase", n.r @ s @ n.l) @ pregroup.Word(
    "mice", n
) >> pregroup.Cup(n, n.r) @ s @ pregroup.Cup(n.l, n)


def svo_arrays(rng, batch=(), m=3):
    return {
        "cats": rng.normal(size=(*batch, m)),
        "chase": rng.normal(size=(m, 2, m)),
        "mice": rng.normal(size=(*batch, m)),
    }


@pytest.mark.parametrize("category", [frobenius, pregroup])
def test_random_diagrams_match_dense_evaluation(category, rng):
    for _ in range(60):
        diagram, arrays = random_diagram(rng, category)
        np.testing.assert_allclose(
            catgut.evaluate(diagram, arrays, dims=DIMS), dense(diagram, arrays), atol=1e-9
        )


def test_a_batch_is_its_members_one_by_one(rng):
    for _ in range(40):
        diagram, arrays = random_diagram(rng)
        batches = {name: [(), (2,), (3, 1), (1, 2), (3, 2)][rng.integers(5)] for name in arrays}
        arrays = {
            name: random_array(rng, batches[name] + array.shape, True)
            for name, array in arrays.items()
        }
        run = catgut.compile(diagram, dims=DIMS)
        result = run(arrays)
        batch = result.shape[: result.ndim - len(diagram.dom @ diagram.cod)]
        for index in np.ndindex(batch):
            single = {
                name: array[
                    tuple(
                        i % size
                        for i, size in zip(index[len(index) - len(batches[name]) :], batches[name])
                    )
                ]
                for name, array in arrays.items()
                if len(batches[name]) <= len(index)
            }
            np.testing.assert_allclose(result[index], run(single), atol=1e-9)


def test_loops_loose_legs_and_repeated_outputs():
    v = {"v": np.array([1.0, 2.0, 3.0])}
    state = Box("v", Ty(), x)
    assert (
        catgut.evaluate(Cap(x, x) >> Cup(x, x), dims={x: 5})
        == 5
        == catgut.evaluate(Spider(0, 0, x), dims={"x": 5})
    )
    assert catgut.evaluate(state >> Spider(1, 0, x), v) == 6
    assert catgut.evaluate(state @ Spider(0, 1, x), v).tolist() == [[1] * 3, [2] * 3, [3] * 3]
    assert catgut.evaluate(state >> Spider(1, 2, x), v).tolist() == np.diag(v["v"]).tolist()
    assert catgut.evaluate(Id(x), dims={"x": 2}).tolist() == [[1, 0], [0, 1]]
    assert catgut.evaluate(Id()) == 1
    assert catgut.evaluate(Box("c", Ty(), Ty(), data=0.5) @ state, v).tolist() == [0.5, 1, 1.5]
    assert catgut.evaluate(Box("c", Ty(), Ty(), data=2) @ Box("c", Ty(), Ty(), data=3)) == 6
    assert catgut.evaluate(frobenius.Diagram.zero(Ty(), x), dims={"x": 2}).tolist() == [0, 0]


def test_more_than_52_indices(rng):
    matrices = {f"f{i}": np.linalg.qr(rng.normal(size=(3, 3)))[0] for i in range(120)}
    chain = Id(x).then(*(Box(name, x, x) for name in matrices))
    np.testing.assert_allclose(
        catgut.evaluate(chain, matrices), np.linalg.multi_dot(list(matrices.values())), atol=1e-9
    )


def test_a_foliated_diagram(rng):
    f, g = Box("f", x, y @ y), Box("g", x @ x, x)
    arrays = {"f": rng.normal(size=(2, 3, 3)), "g": rng.normal(size=(2, 2, 2))}
    layer = frobenius.Diagram.layer_factory(Ty(), f, y, g, Ty())
    foliated = frobenius.Diagram((layer,), layer.dom, layer.cod)
    np.testing.assert_allclose(catgut.evaluate(foliated, arrays), dense(f @ y @ g, arrays))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64, np.complex128])
def test_dtypes_are_kept(dtype, rng):
    arrays = {name: array.astype(dtype) for name, array in svo_arrays(rng).items()}
    extras = pregroup.Box("half", pregroup.Ty(), pregroup.Ty(), data=0.5) @ pregroup.Spider(0, 2, n)
    assert catgut.evaluate(SVO @ extras @ pregroup.Spider(0, 0, s), arrays).dtype == dtype


def test_integers_do_not_overflow_and_results_are_new_arrays():
    big = np.array([2**40], dtype=np.int64)
    assert (
        catgut.evaluate(Box("v", Ty(), x) @ Box("v", Ty(), x) >> Cup(x, x), {"v": big}) == 2.0**80
    )
    v = np.ones(2)
    assert not np.shares_memory(catgut.evaluate(Box("v", Ty(), x), {"v": v}), v)


def test_one_name_can_have_an_array_for_each_type():
    noun, verb = pregroup.Word("fish", n), pregroup.Word("fish", n.r @ s)
    sentence = noun @ verb >> pregroup.Cup(n, n.r) @ s
    assert catgut.evaluate(sentence, {noun: [1, 2], verb: [[1], [10]]}).tolist() == [21]


def test_a_plan_is_made_once_and_prints_its_price(rng):
    run, arrays = catgut.compile(SVO), svo_arrays(rng, m=10)
    plan = run.plan(arrays)
    assert plan is run.plan(svo_arrays(rng, m=10)) is not run.plan(svo_arrays(rng, (4,), m=10))
    assert plan.cost == 10 * 2 * 10 + 10 * 2 and plan.shape == (2,)
    assert "cost 220 operations, peak memory" in str(plan) and "chase[" in str(plan)


def test_the_estimate_bounds_the_memory_used(rng):
    run, arrays = catgut.compile(SVO), svo_arrays(rng, (2000,), m=40)
    plan = run.plan(arrays)
    tracemalloc.start()
    run(arrays)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert plan.peak_bytes / 4 < peak < plan.peak_bytes * 1.1


def test_a_contraction_over_budget_is_refused_before_it_allocates():
    tracemalloc.start()
    with pytest.raises(catgut.LimitError, match="needs .* TiB of memory, and the budget is 2 GiB"):
        catgut.evaluate(Box("v", Ty(), x) >> Spider(1, 4, x), {"v": np.ones(1000)})
    assert tracemalloc.get_traced_memory()[1] < 2**22
    tracemalloc.stop()
    with pytest.raises(catgut.LimitError, match="budget is 100 B"):
        catgut.evaluate(Id(x), dims={"x": 10}, budget=100)


@pytest.mark.parametrize(
    "change, message",
    [
        (
            {"chase": np.ones((3, 2, 4))},
            r"'chase' has dimension 4 on its wire n.l \(axis 2\), but 'cats' has dimension 3",
        ),
        (
            {"chase": np.ones((3, 3))},
            "'chase' has shape .* one axis for each of its wires: n.r s n.l",
        ),
        ({"cats": np.ones((5, 3)), "mice": np.ones((4, 3))}, "'mice' .* batch"),
        ({"mice": None, "mise": np.ones(3)}, "no array for 'mice' .did you mean 'mise'"),
        ({"mice": ["a", "b", "c"]}, "'mice' must hold numbers"),
        ({"mice": [[1], [1, 2]]}, "'mice' is ragged"),
    ],
)
def test_a_wrong_array_is_named(change, message, rng):
    arrays = {
        name: array for name, array in (svo_arrays(rng) | change).items() if array is not None
    }
    with pytest.raises(catgut.CatgutError, match=message):
        catgut.evaluate(SVO, arrays)


def test_what_has_no_value_is_refused():
    for diagram, message in [
        (Id(x), "no array shows the dimension of the wire x"),
        (Spider(1, 1, x, 0.5j), "phase"),
        (catgut.discard(x), "only in CPM"),
        (Box("f", x, x).bubble(), "bubble"),
        ("cats", "expected a DisCoPy diagram"),
    ]:
        with pytest.raises(catgut.CatgutError, match=message):
            catgut.evaluate(diagram)


def test_the_tensor_functor_is_a_discopy_functor(rng):
    diagram, arrays = random_diagram(rng, sums=False)
    functor = catgut.TensorFunctor(DIMS, arrays)
    half = len(diagram) // 2
    whole, parts = functor(diagram), functor(diagram[:half]) >> functor(diagram[half:])
    assert whole.cod == functor(diagram.cod)
    np.testing.assert_allclose(whole.array, parts.array, atol=1e-9)
    np.testing.assert_allclose(whole.array, dense(diagram, arrays), atol=1e-9)
    twice = frobenius.Functor(lambda typ: typ, lambda box: box >> box)
    square = twice >> catgut.TensorFunctor({x: 2}, {"f": np.array([[0.5, 1], [0, 1]])})
    assert square(Box("f", x, x)).array.tolist() == [[0.25, 1.5], [0, 1]]


def test_sums_that_are_multiplied_out_keep_their_value(rng, monkeypatch):
    monkeypatch.setattr("catgut.network.planner._SMALL_ARRAY", 0)
    for _ in range(60):
        diagram, arrays = random_diagram(rng, steps=12, dom=x @ y)
        closed = Spider(0, 1, x) @ Spider(0, 1, y) >> Spider(1, 2, x) @ y
        layers = tuple(x @ layer for layer in diagram.inside)
        whole = frobenius.Diagram(closed.inside + layers, Ty(), x @ diagram.cod, _scan=False)
        np.testing.assert_allclose(
            catgut.evaluate(whole, arrays, dims=DIMS), dense(diagram, arrays).sum(1), atol=1e-8
        )
