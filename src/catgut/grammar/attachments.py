"""The cost of each cup, from the probabilities of heads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from catgut.grammar.heads import HIGHEST, Link


class Attachments:
    """The cost of each cup: less the likelier it is that its two words meet at one head.

    With ``H`` the matrix of heads, the chance that ``p`` steps up from word ``i`` and ``q`` steps
    up from word ``j`` reach one word is ``(H^p (H^q)ᵀ)[i, j]``.

    Args:
        heads: ``(n, n)``, the probability that a column is the head of a row.
        weight: The cost of a cup that is ``e`` times less likely than a certain one.
        floor: A probability that no cup falls below, since no tree fits the grammar everywhere.
    """

    def __init__(self, heads: NDArray[np.float32], weight: float, floor: float) -> None:
        self.heads, self._weight, self._floor = heads, weight, floor
        self._length = len(heads)
        self._loose_offset = (HIGHEST + 3) * self._length
        self._table: memoryview | None = None

    def _costs(self) -> memoryview:
        """A row for each word at each height, and one for the root; a column for each `slot`."""
        powers = [np.eye(self._length, dtype=np.float32)]
        for _ in range(HIGHEST + 1):
            powers.append(powers[-1] @ self.heads)
        # A block of suppliers for each height from -1, and then as many for the loose ones.
        exact = [powers[0], *powers]
        loose = [powers[0], powers[0], *map(np.add, powers[1:], powers)]
        wanted = np.concatenate([*powers[:-1], 1 - self.heads.sum(axis=1)[None]])
        chances = np.clip(wanted @ np.concatenate(exact + loose).T, self._floor, 1)
        return memoryview((-self._weight * np.log(chances)).ravel())

    def slot(self, token: int, link: Link, is_loose: bool) -> int:
        """Where the costs of `asking` have a supplier. A loose one may also stand for itself."""
        return (self._loose_offset if is_loose else 0) + link.rise * self._length + token

    def asking(self, token: int, link: Link) -> Sequence[float]:
        """The cost of a cup from this wire to each `slot`."""
        if self._table is None:
            self._table = self._costs()
        row = link.rise * self._length + token
        return self._table[2 * self._loose_offset * row + (link.drop + 1) * self._length :]

    def asking_for_root(self) -> Sequence[float]:
        """The cost of each `slot` as the phrase that the goal asks for."""
        return self.asking(0, Link(asks=True, rise=HIGHEST + 1))
