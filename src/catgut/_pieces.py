"""Working through a long batch in pieces, so that memory stays bounded and the cache stays warm."""

from __future__ import annotations

from collections.abc import Iterator

CACHE_BYTES = 2**19
"""A piece of this size stays in the processor's cache."""


def pieces(count: int, item_bytes: int, room: int = CACHE_BYTES) -> Iterator[slice]:
    """Slices that cover ``count`` items in order: as many as fit in ``room``, and one at least.

    >>> [(piece.start, piece.stop) for piece in pieces(5, item_bytes=8, room=16)]
    [(0, 2), (2, 4), (4, 5)]
    """
    step = max(room // max(item_bytes, 1), 1)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
