"""PyTorch arrays in, PyTorch arrays out, on every device at hand."""

import numpy as np
import pytest
from random_diagrams import DIMS, random_diagram
from support import REFERENCE, random_psd

import catgut
from catgut.compr.catalogue import NAMES

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.parametrize(
    "device", ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
)

LCC = catgut.Lexicon.load(REFERENCE / "lcc.lexicon")
KRAUS = catgut.Rule.from_kraus(np.random.default_rng(0).normal(size=(2, 3, 9)))
RULES = [
    *catgut.rules(env="all"),
    *map(catgut.rule, NAMES),
    KRAUS,
    catgut.Rule.from_function(lambda n, v: n @ v @ n),
]


def roots(count, device, dtype=torch.float64, rank=3):
    generator = torch.Generator().manual_seed(0)
    return [
        torch.randn(3, rank, dtype=dtype, generator=generator).to(device).requires_grad_()
        for _ in range(count)
    ]


def psd(root):
    return root @ root.mH


def test_random_diagrams_match_numpy(device, rng):
    for _ in range(40):
        diagram, arrays = random_diagram(rng)
        if arrays:
            tensors = {
                name: torch.tensor(array, dtype=torch.complex64, device=device)
                for name, array in arrays.items()
            }
            expected, value = (
                catgut.evaluate(diagram, arrays, dims=DIMS),
                catgut.evaluate(diagram, tensors, dims=DIMS),
            )
            if torch.is_tensor(value):  # A sum may have left all its boxes out.
                assert (value.dtype, value.device.type) == (torch.complex64, device)
                np.testing.assert_allclose(value.cpu().resolve_conj(), expected, atol=1e-3)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex64])
def test_rules_keep_dtype_and_device(dtype, device, rng):
    n, v = (random_psd(rng, 3, dtype.is_complex, batch=batch) for batch in ((2,), ()))
    for rule in RULES:
        value = rule(
            torch.tensor(n, dtype=dtype, device=device), torch.tensor(v, dtype=dtype, device=device)
        )
        assert (value.dtype, value.device.type) == (dtype, device)
        np.testing.assert_allclose(value.cpu(), rule(n, v), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_rules_are_differentiable(dtype, device):
    for rule in RULES:
        assert torch.autograd.gradcheck(
            lambda n, v, rule=rule: rule(psd(n), psd(v)), roots(2, device, dtype), fast_mode=True
        ), rule


def test_the_square_root_is_differentiable_where_eigenvalues_repeat(device):
    (n,) = roots(1, device)
    eye = torch.eye(3, dtype=torch.float64, device=device, requires_grad=True)
    assert torch.autograd.gradcheck(lambda v: catgut.rule("phaser")(psd(n).detach(), psd(v)), [eye])


@pytest.mark.parametrize("rule", ["mult", "diag-verb", "traced-addition", "fuzz", "phaser", KRAUS])
def test_entailment_is_differentiable_and_finite_at_deficient_rank(rule, device):
    runs = [
        catgut.compile(catgut.parse(text, lexicon=LCC)[0], semantics="cpm", rule=rule)
        for text in ("alice drinks and bob does too", "bob drinks")
    ]

    def scores(*words):
        a, b = (run(dict(zip(("alice", "bob", "drinks"), map(psd, words)))) for run in runs)
        return catgut.k_E(b, a / a.trace() * b.trace()) + catgut.k_BA(
            a / a.trace(), b / b.trace() * 1.1
        )

    assert torch.autograd.gradcheck(scores, roots(3, device))
    words = roots(3, device, rank=1)
    scores(*words).backward()
    assert all(word.grad.isfinite().all() for word in words)


def test_compiled_diagrams_batches_and_kraus_operators_are_differentiable(device):
    run = catgut.compile(catgut.parse("alice loves herself", lexicon=LCC)[0], copy="frobenius")
    alice, loves = (
        torch.rand(*shape, dtype=torch.float64, device=device, requires_grad=True)
        for shape in ((4, 3), (3, 2, 3))
    )
    assert torch.autograd.gradcheck(lambda a, v: run({"alice": a, "loves": v}), (alice, loves))

    def texts(a, v):
        return catgut.evaluate_texts(
            ["bob loves alice", "alice loves bob"],
            {"alice": a[0], "bob": a[1], "loves": v},
            lexicon=LCC,
        )

    assert torch.autograd.gradcheck(texts, (alice, loves))
    operators = torch.rand(2, 3, 9, dtype=torch.float64, device=device, requires_grad=True)
    assert torch.autograd.gradcheck(
        lambda k: catgut.Rule.from_kraus(k)(np.eye(3), np.ones((3, 3))), [operators]
    )
