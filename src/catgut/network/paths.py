"""The order of a contraction, from opt_einsum."""

from __future__ import annotations

import functools
import math
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

Path = Sequence[Sequence[int]]
"""Which factors to contract at each step, by position. Each result goes to the end of the list."""
_Symbols = frozenset[str]

_MOST_FOR_EXACT_SEARCH = 10
_NOISY_TRIES = 32
_HARMLESS_ENTRIES = 2**16
"""Searching for a better path takes longer than filling an array of this size."""


class _Price(NamedTuple):
    """Paths are compared by their memory first."""

    largest_array: int
    operations: int


def index_name(index: int) -> str:
    """Wires are ``i, j, k, …`` and batch axes, which are negative, are ``B1, B2, …``."""
    if index < 0:
        return f"B{-index}"
    letters = "ijklpqrtuwabcdefgh"
    lap, place = divmod(index, len(letters))
    return f"{letters[place]}{lap}" if lap else letters[place]


def find_path(factors: Sequence[Sequence[int]], keep: set[int], sizes: Mapping[int, int]) -> Path:
    """A cheap order in which to contract factors on these indices down to those to ``keep``."""
    if len(factors) < 2:
        return []
    if len(factors) == 2:
        return [(0, 1)]
    from opt_einsum import get_symbol

    indices = dict.fromkeys(index for factor in factors for index in factor)
    symbols = {index: get_symbol(number) for number, index in enumerate(indices)}
    return _search(
        tuple(frozenset(symbols[index] for index in factor) for factor in factors),
        frozenset(symbols[index] for index in keep if index in symbols),
        tuple((symbol, max(sizes[index], 1)) for index, symbol in symbols.items()),
    )


@functools.lru_cache(maxsize=1024)  # The branches of a sum ask the same again and again.
def _search(
    factors: tuple[_Symbols, ...], output: _Symbols, sized: tuple[tuple[str, int], ...]
) -> Path:
    """A greedy path, unless it makes a large array, and larger than any given or wanted."""
    from opt_einsum import paths

    inputs, sizes = list(factors), dict(sized)
    price = functools.partial(_price, inputs=inputs, output=output, sizes=sizes)
    tolerable = max(_HARMLESS_ENTRIES, *(_size(symbols, sizes) for symbols in (*inputs, output)))
    best = paths.greedy(inputs, output, sizes)
    if price(best).largest_array <= tolerable:
        return best
    if len(inputs) <= _MOST_FOR_EXACT_SEARCH:
        exact = paths.DynamicProgramming(minimize="size", search_outer=True)
        best = min(best, exact(inputs, output, sizes), key=price)
    # opt_einsum has a random greedy search, but it seeds Python's shared generator.
    generator = random.Random(0)
    for _ in range(_NOISY_TRIES):
        if price(best).largest_array <= tolerable:
            break
        noisy = paths.greedy(inputs, output, sizes, cost_fn=_noisy_cost(generator))
        best = min(best, noisy, key=price)
    return best


def _noisy_cost(generator: random.Random) -> Callable[..., float]:
    """A cost for the greedy search: a step's growth in size, blurred so that each try differs."""
    credit, blur = generator.uniform(0, 1), generator.uniform(0.1, 2)

    def cost(result: int, first: int, second: int, *_: object) -> float:
        return math.log(result) - credit * math.log(first + second) + generator.gauss(0, blur)

    return cost


def _size(symbols: _Symbols, sizes: Mapping[str, int]) -> int:
    return math.prod(sizes[symbol] for symbol in symbols)


def _price(
    path: Path, inputs: Sequence[_Symbols], output: _Symbols, sizes: Mapping[str, int]
) -> _Price:
    factors = list(inputs)
    uses = Counter(symbol for factor in (*inputs, output) for symbol in factor)
    largest = operations = 0
    for places in path:
        group = [factors.pop(place) for place in sorted(places, reverse=True)]
        uses.subtract(symbol for factor in group for symbol in factor)
        involved = frozenset().union(*group)
        result = frozenset(symbol for symbol in involved if uses[symbol])
        factors.append(result)
        uses.update(result)
        largest = max(largest, _size(result, sizes))
        operations += _size(involved, sizes)
    return _Price(largest_array=largest, operations=operations)
