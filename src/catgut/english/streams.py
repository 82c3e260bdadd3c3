"""Lazy sequences, and their lazy product. A text's readings are a product of many choices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Stream(Generic[_Item]):
    """An iterator's items by index, each drawn once and only when it is asked for."""

    def __init__(self, items: Iterable[_Item]) -> None:
        self._items, self._known = iter(items), list[_Item]()

    def get(self, index: int) -> _Item | None:
        """The item at an index, or None if there are fewer."""
        while len(self._known) <= index:
            item = next(self._items, None)
            if item is None:
                return None
            self._known.append(item)
        return self._known[index]


def product(streams: Sequence[Stream[_Item]]) -> Iterator[list[_Item]]:
    """Each choice of one item from every stream, lazily. The last stream changes first.

    >>> list(product([Stream("ab"), Stream("xy")]))
    [['a', 'x'], ['a', 'y'], ['b', 'x'], ['b', 'y']]
    """
    indices = [0] * len(streams)
    while True:
        items = [stream.get(index) for stream, index in zip(streams, indices)]
        if any(item is None for item in items):
            return
        yield [item for item in items if item is not None]
        for place in reversed(range(len(streams))):
            if streams[place].get(indices[place] + 1) is not None:
                indices[place] += 1
                break
            indices[place] = 0
        else:
            return
