"""What is typed in from the Compr paper: equation numbers, names and divisors. The rules themselves are generated."""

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
    "traced-noun": ("ne-vs", 1),
    "traced-verb": ("ns-ve", 1),
    "diag": ("nvse", 0),
    "summed-noun": ("n-vs", 2),
    "summed-verb": ("ns-v", 2),
    "diag-verb": ("n-vse", 2),
    "diag-noun": ("nse-v", 2),
    "mult": ("nvs", 0),
}
"""Section 5: each model's rule, and the power of m that divides it."""

ADDITIONS = {
    "traced-addition": (0.5, "traced-noun", "traced-verb"),
    "summed-addition": (1.0, "summed-noun", "summed-verb"),
}
"""The weight of each term, and the terms."""
