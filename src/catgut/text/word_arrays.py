"""Each word's array in a vector model: its vector, a learned verb's array, or one of the user's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catgut._arrays import numeric, require_finite, to_numpy
from catgut.diagram.sentences import word_node
from catgut.errors import CatgutError, ShapeError
from catgut.grammar.analysis import Analysis
from catgut.grammar.entries import Entry
from catgut.grammar.terms import Const
from catgut.semantics.models import TENSOR_MODELS, Composition
from catgut.semantics.sources import Meanings, spellings, word_value
from catgut.semantics.verb_models import BARE_TENSOR_NOTE, from_vector, learned_array
from catgut.text.evaluation import is_plain_array
from catgut.words.vectors import Vectors
from catgut.words.verbs import Verbs

_TRANSITIVE_WIRES = 3


def spelled_words(analyses: Iterable[Analysis]) -> set[str]:
    """Every name under which a space may hold a word of these readings."""
    entries = [entry for analysis in analyses for _, entry in analysis.tokens]
    in_meanings = [
        term.entry
        for entry in entries
        if entry.meaning is not None
        for term in entry.meaning.walk()
        if isinstance(term, Const) and term.entry is not None
    ]
    return {name for entry in (*entries, *in_meanings) for name in spellings(entry)}


@dataclass(frozen=True)
class WordArrays:
    """Where a `Composition` finds its words: in ``meanings``, then ``verbs``, then ``space``."""

    space: Vectors
    verbs: Verbs | None
    meanings: Meanings

    def has_tensor(self, word: Const) -> bool:
        """Whether the user gave a word an axis for each of its wires."""
        array = self._own(word.entry)
        return array is not None and array.ndim == len(word.entry.wires)

    def lookup(self, word: Const, rank: int) -> np.ndarray:
        """A word's array of this rank."""
        array = self._special(word, rank)
        return from_vector(word_value(self.space, word.entry), rank) if array is None else array

    def given(self, composition: Composition) -> set[str]:
        """The words that have an array of the user's."""
        entries = (word.entry for word, _ in composition.words)
        return {entry.word for entry in entries if self._own(entry) is not None}

    def notes(self, composition: Composition) -> list[str]:
        """Where a verb has only its vector, although more is needed or more is at hand."""
        needing = [(word, rank) for word, rank in composition.words if rank > 1]
        notes = []
        if composition.model in TENSOR_MODELS and any(
            self._special(word, rank) is None for word, rank in needing
        ):
            notes.append(BARE_TENSOR_NOTE)
        applied = {word.position for word, rank in needing if self._special(word, rank) is not None}
        for word, rank in composition.words:
            entry = word.entry
            if self.verbs is None or entry.role != "verb":
                continue
            if self._lemma(entry) not in self.verbs:
                if rank > 1:
                    notes.append(f"{entry.word!r} was not learned, so it has only its vector")
            elif word.position not in applied:
                notes.append(
                    f"what was learned for {entry.word!r} is not used: that takes a subject, an "
                    "object, and the learned or tensor model"
                )
        return list(dict.fromkeys(notes))

    def refuse_defined_words(self, analysis: Analysis) -> None:
        """Refuse an array for a word that the lexicon defines by a term, as it would be ignored."""
        self.meanings.refuse_copy()
        for _, entry in analysis.tokens:
            if entry.meaning is not None and self.meanings.overrides(entry, lifts=False):
                raise CatgutError(f"only with no vectors can {entry.word!r} have an array")

    def _special(self, word: Const, rank: int) -> np.ndarray | None:
        """The array of this rank that does not come from the word's vector, if there is one."""
        entry, own = word.entry, self._own(word.entry)
        if own is not None and own.ndim == rank:
            return own
        if own is not None and own.ndim == 1:
            return from_vector(own, rank)
        if own is not None:
            raise ShapeError(f"{entry.word!r} has no subject and object here for its matrix")
        if self.verbs is not None and rank > 1 and entry.role == "verb":
            return learned_array(self.verbs, self._lemma(entry), word, rank)
        return None

    def _lemma(self, verb: Entry) -> str:
        return next((name for name in spellings(verb) if name in (self.verbs or ())), verb.lemma)

    def _own(self, entry: Entry) -> np.ndarray | None:
        """The user's array: a vector, a transitive verb's matrix, or a whole tensor."""
        meaning = self.meanings.given(word_node(entry, ())) if self.meanings.mappings else None
        if meaning is None:
            return None
        if not is_plain_array(meaning):
            raise CatgutError(f"beside vectors, the meaning of {entry.word!r} must be an array")
        array = to_numpy(numeric(meaning, repr(entry.word)))
        require_finite(array, repr(entry.word))
        wires = len(entry.wires)
        is_matrix = array.ndim == 2 and entry.role == "verb" and wires == _TRANSITIVE_WIRES
        if not is_matrix and array.ndim not in (1, wires):
            raise ShapeError(
                f"{entry.word!r} has the type {entry.type_text} here, which has {wires} wires, "
                f"but its array has the shape {array.shape}"
            )
        return array
