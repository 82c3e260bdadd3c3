"""Functions, semirings and copyings of one's own, and awkward arrays, on PyTorch."""

import numpy as np
import pytest
from support import random_psd

import catgut

torch = pytest.importorskip("torch")
LEXICON = catgut.Lexicon.parse(
    "al : np \n runs, hops : np\\s \n sees : (np\\s)/np \n never : (np\\s)/(np\\s) \n"
    "and : ((np\\s)\\(np\\s))/(np\\s) \n himself : np|np = \\x. x"
)


def value(text, arrays, **options):
    return catgut.evaluate(catgut.parse(text, lexicon=LEXICON)[0], arrays, **options)


def parameter(rng, *shape):
    return torch.tensor(rng.normal(size=shape), requires_grad=True)


def test_gradients_flow_through_functions_copyings_and_max_plus(rng):
    def sentences(al, runs, sees, delta):
        arrays = {"al": al, "runs": runs, "sees": sees, "never": torch.tanh}
        return (
            value("al never runs", arrays),
            value("al sees himself", arrays, copy=catgut.Copying.from_array(delta)),
            value("al sees al", arrays, semiring="max-plus"),
        )

    shapes = [(2,), (2, 2), (2, 2, 2), (2, 2, 2)]
    assert torch.autograd.gradcheck(sentences, [parameter(rng, *shape) for shape in shapes])


def test_a_module_is_a_meaning(rng):
    layer, al = torch.nn.Linear(3, 2).double(), parameter(rng, 3)
    assert torch.equal(value("al runs", {"al": al, "runs": layer}), layer(al))


@pytest.mark.parametrize("m", [2, 9])
def test_a_function_rule_keeps_its_parameter_where_a_subject_is_shared(m, rng):
    words = {word: torch.tensor(random_psd(rng, m)) for word in ("al", "runs", "hops")}
    weight = torch.tensor(2.0, dtype=torch.float64, requires_grad=True)
    rule = catgut.Rule.from_function(lambda n, v: weight * n * v)
    run = catgut.compile(
        catgut.parse("al runs and hops", lexicon=LEXICON)[0], semantics="cpm", rule=rule
    )
    product = (words["al"] * words["runs"] * words["hops"]).sum()
    for current in (2.0, 3.0):
        weight.data.fill_(current)
        (slope,) = torch.autograd.grad(run(words).sum(), weight)
        assert float(slope) == pytest.approx(2 * current * float(product))


@pytest.mark.parametrize("name", ["fuzz", "fuzz-switched", "phaser", "phaser-switched"])
def test_forward_derivatives_are_the_finite_differences(name, rng):
    rule, points, directions = catgut.rule(name), *torch.tensor(random_psd(rng, 3, batch=(2, 2)))
    _, slope = torch.func.jvp(rule, tuple(points), tuple(directions))
    step = 1e-7
    expected = (
        (rule(*(points + step * directions)) - rule(*(points - step * directions))) / 2 / step
    )
    np.testing.assert_allclose(slope, expected, atol=1e-4)


def test_awkward_arrays_beside_tensors():
    backwards = np.arange(3.0)[::-1]
    assert value("al runs", {"al": backwards, "runs": torch.eye(3)}).tolist() == [2, 1, 0]
    halves = {"al": torch.ones(3).bfloat16(), "runs": torch.eye(3).bfloat16()}
    assert value("al runs", halves).dtype == torch.bfloat16
    found = catgut.similar("al runs", "al runs", model="tensor", arrays=halves, lexicon=LEXICON)
    assert found.cosine == pytest.approx(1)
    matrices = dict.fromkeys(halves, halves["runs"])
    assert catgut.entails("al runs", "al runs", arrays=matrices, lexicon=LEXICON).k_E == 1


def test_every_copying_map_is_trainable(rng):
    from discopy.frobenius import Box, Spider, Ty

    x, words = Ty("x"), {"al": torch.eye(2).double() + 0.5, "sees": torch.eye(2).double() + 1}

    def sentences(basis, matrix):
        diagram = Spider(1, 2, x) >> Box("f", x, x) @ x
        maps = [catgut.Copying.spider(basis), catgut.Copying.from_diagram(diagram, {"f": matrix})]
        return tuple(value("al sees himself", words, copy=one, semantics="cpm") for one in maps)

    assert torch.autograd.gradcheck(sentences, [parameter(rng, 2, 2), parameter(rng, 2, 2)])


def test_a_function_gets_tensors_when_any_meaning_has_them():
    (reading,) = catgut.parse("big cats", lexicon=catgut.Lexicon.parse("big : s/n \n cats : n"))
    layer = torch.nn.Linear(2, 3)
    value = catgut.evaluate(reading, [torch.nn.ModuleDict({"big": layer}), {"cats": np.ones(2)}])
    assert torch.allclose(value, layer.weight.sum(1) + layer.bias)
    value.sum().backward()
    assert layer.weight.grad.tolist() == [[1, 1]] * 3

    lexicon = catgut.Lexicon.parse("big : n/n \n cats : n \n run : n\\s")
    (reading,) = catgut.parse("big cats run", lexicon=lexicon)
    arrays = {"big": torch.relu, "cats": np.array([-1.0, 2.0]), "run": torch.eye(2)}
    assert catgut.evaluate(reading, arrays).tolist() == [0, 2]
