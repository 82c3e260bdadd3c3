"""What is typed in from the Compr paper: equation numbers, names and divisors.

The rules themselves are generated.
"""

from typing import NamedTuple


class NamedRule(NamedTuple):
    """A model of section 5: a rule's id, and the power of m that divides it."""

    id: str
    divisor: int


class Addition(NamedTuple):
    """A model that adds two others, each with the same weight."""

    terms: tuple[str, str]
    weight: float


EQUATIONS = {
    "ne-vs": 6,
    "nv-se": 7,
    "ns-ve": 8,
    "nvse": 9,
    "ns-v": 10,
    "nv-s": 11,
    "n-vs": 12,
    "ne-v-s": 13,
    "n-v-se": 14,
    "n-ve-s": 15,
    "nve-s": 16,
    "n-vse": 17,
    "nse-v": 18,
    "nvs": 19,
    "n-v-s": 20,
}

MODELS = {
    "traced-noun": NamedRule("ne-vs", divisor=1),
    "traced-verb": NamedRule("ns-ve", divisor=1),
    "diag": NamedRule("nvse", divisor=0),
    "summed-noun": NamedRule("n-vs", divisor=2),
    "summed-verb": NamedRule("ns-v", divisor=2),
    "diag-verb": NamedRule("n-vse", divisor=2),
    "diag-noun": NamedRule("nse-v", divisor=2),
    "mult": NamedRule("nvs", divisor=0),
}

ADDITIONS = {
    "traced-addition": Addition(("traced-noun", "traced-verb"), weight=0.5),
    "summed-addition": Addition(("summed-noun", "summed-verb"), weight=1.0),
}
