"""What many test files need."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"


def reference(name):
    return json.loads((REFERENCE / name).read_text(encoding="utf-8"))


def random_array(rng, shape, complex_=False):
    return rng.normal(size=shape) + (1j * rng.normal(size=shape) if complex_ else 0.0)


def random_psd(rng, m, complex_=False, rank=None, batch=()):
    root = random_array(rng, (*batch, m, rank or m), complex_)
    return root @ root.conj().swapaxes(-1, -2)


def clauses(count):
    """The paper's example with this many elliptical clauses."""
    names = ["bob", "bill", "mary", "carol", "alice"]
    return "gary loves his code" + "".join(f" and {names[i % 5]} does too" for i in range(count))
