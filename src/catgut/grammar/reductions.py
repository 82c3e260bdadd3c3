"""Every pregroup reduction of one string of simple types, from a chart that is cubic in its length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from catgut.grammar.pregroup import Wires, right_adjoint

Cups = tuple[tuple[int, int], ...]


def reductions(wires: Wires, goal: Wires, features: Sequence[int] = ()) -> Iterator[Cups]:
    """The sets of nested cups that leave exactly ``goal``, lazily. No step of the search is wasted.

    ``features``, if given, has a bit set for each wire and then for each of the goal's adjoint. A cup needs an overlap.

    >>> from catgut.grammar.pregroup import parse_wires
    >>> list(reductions(parse_wires("n n.r s n.l n"), parse_wires("s")))
    [((0, 1), (3, 4))]
    """
    row = wires + right_adjoint(goal)  # Now the whole row must cancel.
    places: dict[tuple[str, int], int] = {}
    for index, simple in enumerate(row):
        places[simple] = places.get(simple, 0) | 1 << index
    # Bit j of cancels[i] says that row[i:j] cancels; partners[i] lists the wires that wire i can meet.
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
    stack: list[tuple[Cups, Any]] = [
        ((), (0, len(row), None))
    ]  # The cups so far, and the stretches to do.
    while stack:
        cups, pending = stack.pop()
        while pending and pending[0] == pending[1]:
            pending = pending[2]
        if not pending:
            yield cups
            continue
        start, stop, later = pending
        for partner in partners[start]:
            if partner < stop and cancels[partner + 1] >> stop & 1:
                cup = ((start, partner),) if partner < len(wires) else ()
                stack.append((cups + cup, (start + 1, partner, (partner + 1, stop, later))))
