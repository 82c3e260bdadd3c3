"""The order of a contraction, from opt_einsum."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence

Path = Sequence[Sequence[int]]


def index_name(index: int) -> str:
    """Wires are ``i, j, k, …`` and batch axes are ``B1, B2, …``."""
    letters = "ijklpqrtuwabcdefgh"
    return (
        f"B{-index}"
        if index < 0
        else letters[index % len(letters)] + str(index // len(letters) or "")
    )


def find_path(factors: Sequence[Sequence[int]], keep: set[int], sizes: Mapping[int, int]) -> Path:
    """Which factors to contract at each step, by position. Each result goes to the end of the list."""
    if len(factors) <= 2:
        return [(0, 1)][: len(factors) - 1]
    from opt_einsum import get_symbol, path_random, paths

    symbols = {
        index: get_symbol(number)
        for number, index in enumerate(dict.fromkeys(i for f in factors for i in f))
    }
    inputs = [frozenset(symbols[index] for index in factor) for factor in factors]
    output = frozenset(symbols[index] for index in keep if index in symbols)
    known = {symbol: max(sizes[index], 1) for index, symbol in symbols.items()}
    found = [paths.greedy(inputs, output, known)]
    # A greedy path can explode. Where it makes an array larger than any given or wanted, search harder.
    if _price(found[0], inputs, output, known)[0] > max(
        math.prod(known[s] for s in f) for f in (*inputs, output)
    ):
        if len(factors) <= 10:
            found.append(
                paths.DynamicProgramming(minimize="size", search_outer=True)(inputs, output, known)
            )
        found.append(
            path_random.RandomGreedy(max_repeats=32, minimize="size")(inputs, output, known)
        )
    return min(found, key=lambda path: _price(path, inputs, output, known))


def _price(
    path: Path, inputs: Sequence[frozenset[str]], output: frozenset[str], sizes: Mapping[str, int]
) -> tuple[int, int]:
    """The largest array that a path makes, and its cost."""
    factors, uses = (
        list(inputs),
        Counter(symbol for factor in (*inputs, output) for symbol in factor),
    )
    largest = cost = 0
    for places in path:
        group = [factors.pop(place) for place in sorted(places, reverse=True)]
        uses.subtract(symbol for factor in group for symbol in factor)
        union = frozenset().union(*group)
        factors.append(frozenset(symbol for symbol in union if uses[symbol]))
        uses.update(factors[-1])
        largest = max(largest, math.prod(sizes[symbol] for symbol in factors[-1]))
        cost += math.prod(sizes[symbol] for symbol in union)
    return largest, cost
