"""The parameters of all words, stacked in one table for each number of axes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch

from catgut._limits import MEMORY_BUDGET
from catgut.diagram.sentences import word_node
from catgut.errors import FormatError, LimitError, UnknownWordError, suggest
from catgut.grammar.entries import Entry
from catgut.network.contraction import Contraction
from catgut.network.graph import Node
from catgut.network.steps import show_bytes
from catgut.torch.batching import Leaf, Table
from catgut.torch.features import Features
from catgut.torch.forms import Form, Part, Word


class Vocabulary(torch.nn.Module):
    """A part is its start, which is a buffer, plus a change, which is a parameter and begins at 0.

    So weight decay draws a word back to its start. A word that is not in the vocabulary has only a
    start.

    Args:
        form: How words are held.
        features: What they start from.
        words: For each word, the number of axes of each of its parts.
        allows_unseen: Whether a word that is not among them is no error.
    """

    def __init__(
        self,
        form: Form,
        features: Features,
        words: Mapping[Word, Sequence[int]],
        allows_unseen: bool,
    ) -> None:
        super().__init__()
        self.form, self.features, self.words = form, features, dict(words)
        self.allows_unseen = allows_unseen
        self._leaves: dict[Word, list[Leaf]] = {}
        self._unseen: list[np.ndarray] = []
        rows: Counter[int] = Counter()
        for word, orders in words.items():
            self._leaves[word] = []
            for order in orders:
                self._leaves[word].append(Leaf(Table(order, is_learned=True), rows[order]))
                rows[order] += 1
        check_size(features.dim, rows)
        for order, count in sorted(rows.items()):
            shape = (count, *(features.dim,) * order)
            self.register_buffer(f"start{order}", torch.zeros(shape))
            self.register_parameter(f"change{order}", torch.nn.Parameter(torch.zeros(shape)))

    @property
    def like(self) -> torch.Tensor:
        """A tensor that shows the dtype and the device."""
        return next(self.parameters())

    def start(self, entries: Mapping[Word, Entry]) -> None:
        """Give these words of the vocabulary their starts."""
        for (word, entry), feature in zip(entries.items(), self.features.of([*entries.values()])):
            for leaf, array in zip(self._leaves[word], self.form.starts(entry, feature)):
                self.get_buffer(f"start{array.ndim}")[leaf.row] = torch.tensor(array)

    def admit(self, entries: Iterable[Entry]) -> None:
        """Make starts for those of these words that are unseen, or refuse them."""
        words = {self.form.word(entry): entry for entry in entries}
        new = {word: one for word, one in words.items() if word and word not in self._leaves}
        if new and not self.allows_unseen:
            lemma, type_text = next(iter(new))
            lemmas = {word.lemma for word in self.words}
            detail = f" at the type {type_text}" if lemma in lemmas else suggest(lemma, lemmas)
            raise UnknownWordError(f"the model has not seen {lemma!r}{detail}")
        for (word, entry), feature in zip(new.items(), self.features.of([*new.values()])):
            check_size(self.features.dim, Counter(self.form.orders(entry)))
            leaves = []
            for array in self.form.starts(entry, feature):
                leaves.append(Leaf(Table(array.ndim, is_learned=False), len(self._unseen)))
                self._unseen.append(array)
            self._leaves[word] = leaves

    def leaves(self, entry: Entry) -> list[Leaf]:
        """Where the parts of an admitted word are. A wired word has none."""
        word = self.form.word(entry)
        leaves = [] if word is None else self._leaves[word]
        if leaves and [leaf.table.order for leaf in leaves] != self.form.orders(entry):
            raise FormatError(f"the model's file is damaged: {entry.word!r} has the wrong parts")
        return leaves

    def whole(self, entry: Entry) -> torch.Tensor:
        """An admitted word's array, with any low-rank form multiplied out."""
        parts = [self(leaf.table, [leaf.row])[0] for leaf in self.leaves(entry)]
        inside = self.form.in_parts(word_node(entry, ()))
        if isinstance(inside, Node):
            return parts[0]
        keyed = {Part(entry, number): part for number, part in enumerate(parts)}
        contraction = Contraction(inside)
        return contraction([keyed[key] for key in contraction.keys])  # type: ignore[index]

    def forward(self, table: Table, rows: Sequence[int]) -> torch.Tensor:
        """The arrays of these rows of a table."""
        if not table.is_learned:
            start = torch.tensor(np.array([self._unseen[row] for row in rows])).to(self.like)
            return self.form.meanings(start, torch.zeros_like(start))
        index = torch.tensor(rows, device=self.like.device)
        start, change = (getattr(self, f"{name}{table.order}") for name in ("start", "change"))
        return self.form.meanings(start.index_select(0, index), change.index_select(0, index))


def check_size(dim: int, rows: Mapping[int, int]) -> None:
    """Refuse so many arrays of each order, if they and their starts pass the limit."""
    size = 8 * sum(count * dim**order for order, count in rows.items())
    if size > MEMORY_BUDGET:
        raise LimitError(
            f"the model would take {show_bytes(size)}, and the limit is "
            f"{show_bytes(MEMORY_BUDGET)}: use a smaller dim or max_order, or fewer words"
        )
