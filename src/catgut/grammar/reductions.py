"""Every pregroup reduction of one string of simple types, from a chart of cubic size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.grammar.pregroup import Wires, right_adjoint

Cups = tuple[tuple[int, int], ...]
"""Pairs of indices into a string of simple types."""


class _Stretch(NamedTuple):
    """Some wires that have yet to be cancelled, and the stretches to do after them."""

    start: int
    stop: int
    later: _Stretch | None


def reductions(wires: Wires, goal: Wires, features: Sequence[int] = ()) -> Iterator[Cups]:
    """The sets of nested cups that leave exactly ``goal``, lazily. No step of the search is wasted.

    Args:
        wires: The sentence's simple types.
        goal: The type that must be left.
        features: A bit set for each wire, and then for each of the goal's adjoint. The two ends of
            a cup must overlap. By default any two do.

    >>> from catgut.grammar.pregroup import parse_wires
    >>> list(reductions(parse_wires("n n.r s n.l n"), parse_wires("s")))
    [((0, 1), (3, 4))]
    """
    row = wires + right_adjoint(goal)  # Now the whole row must cancel.
    places: dict[tuple[str, int], int] = {}
    for index, simple in enumerate(row):
        places[simple] = places.get(simple, 0) | 1 << index
    # Bit j of cancels[i] says that row[i:j] cancels. partners[i] are the wires that i can meet.
    cancels = [1 << index for index in range(len(row) + 1)]
    partners: list[list[int]] = [[] for _ in row]
    for index in reversed(range(len(wires))):
        name, z = row[index]
        found = cancels[index + 1] & places.get((name, z + 1), 0)
        while found:
            partner = found.bit_length() - 1
            found ^= 1 << partner
            if features and not features[index] & features[partner]:
                continue
            partners[index].append(partner)
            cancels[index] |= cancels[partner + 1]
    if not cancels[0] >> len(row) & 1:
        return
    stack: list[tuple[Cups, _Stretch | None]] = [((), _Stretch(0, len(row), later=None))]
    while stack:
        cups, pending = stack.pop()
        while pending and pending.start == pending.stop:
            pending = pending.later
        if not pending:
            yield cups
            continue
        start, stop, later = pending
        for partner in partners[start]:
            if partner < stop and cancels[partner + 1] >> stop & 1:
                cup = ((start, partner),) if partner < len(wires) else ()
                after = _Stretch(partner + 1, stop, later)
                stack.append((cups + cup, _Stretch(start + 1, partner, after)))
