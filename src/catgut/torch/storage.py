"""Saved models: an ``.npz`` file with a JSON description and the module's arrays.

docs/formats.md describes the format.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from catgut._files import PathLike, read_arrays, write_whole
from catgut._limits import MAX_WIRES, check_count
from catgut.errors import CatgutError, FormatError, LimitError, choose
from catgut.semantics.measures import MEASURES
from catgut.torch.forms import Effects, Form, Tensors, Word

FORMAT, VERSION = "catgut-model", 1
MAX_DIM = 4096
MAX_VOCABULARY = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of a `SentenceModel` that a file can hold. They are checked when it is made."""

    dim: int
    semantics: str
    rule: str | dict[str, str] | None
    copy: str | None
    operators: int
    max_order: int
    spread: float
    unseen: str
    on_error: str
    seed: int
    grammar: str | None
    goal: str
    needs: list[str]
    """The arguments that no file holds, and that `SentenceModel.load` must be given again."""
    measure: str = "k_E"
    """What `entails` and `score_entailment` compare its matrices by, unless they are told."""

    def __post_init__(self) -> None:
        check_count(self.dim, "dim", 1, MAX_DIM)
        check_count(self.operators, "operators", 1)
        check_count(self.max_order, "max_order", 1, 8)
        check_count(self.seed, "the seed", 0)
        choose("semantics of a model", self.semantics, ("tensor", "cpm"))
        choose("way to treat unseen words", self.unseen, ("start", "raise"))
        choose("way to handle errors", self.on_error, ("raise", "skip"))
        choose("measure", self.measure, MEASURES)
        if not isinstance(self.spread, int | float) or not 0 < self.spread < 1e6:
            raise CatgutError(f"spread must be a number above 0, not {self.spread!r}")
        for name in self.needs:
            choose("argument", name, ("rule", "copy", "lexicon", "vectors"))

    def form(self) -> Form:
        """How the model holds its words."""
        if self.semantics == "cpm":
            return Effects(self.dim, self.spread)
        return Tensors(self.dim, self.spread, self.max_order)

    def fits(self, words: Mapping[Word, Sequence[int]], arrays: Mapping[str, np.ndarray]) -> bool:
        """Whether the arrays have a row of the right shape for each part of these words."""
        rows = Counter(order for orders in words.values() for order in orders)
        shapes = {name: array.shape for name, array in arrays.items()}
        return all(
            shapes.get(f"vocabulary.start{order}") == (count, *(self.dim,) * order)
            for order, count in rows.items()
        )


class SavedModel(NamedTuple):
    """All that a model's file holds."""

    settings: Settings
    words: Mapping[Word, Sequence[int]]
    arrays: Mapping[str, np.ndarray]


def write_model(model: SavedModel, path: PathLike) -> None:
    """Write the whole file, or nothing."""
    check_count(len(model.words), "the number of words", 1, MAX_VOCABULARY)
    if not all(np.isfinite(array).all() for array in model.arrays.values()):
        raise CatgutError("the model holds NaN or infinity, so it is not saved: training diverged")
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(model.settings),
        "words": [[*word, list(orders)] for word, orders in model.words.items()],
    }
    arrays: dict = {"header": np.array(json.dumps(header, default=int)), **model.arrays}
    with write_whole(path) as file:
        np.savez_compressed(file, **arrays)


def read_model(path: PathLike) -> SavedModel:
    """What `write_model` wrote. The arrays are finite, but their shapes are yet to be checked."""
    arrays, version = read_arrays(path), VERSION
    try:
        header = json.loads(arrays.pop("header").item())
        if header["format"] == FORMAT and (version := header["version"]) == VERSION:
            check_count(len(header["words"]), "the number of words", 1, MAX_VOCABULARY)
            words = dict(map(_read_word, header["words"]))
            if all(one.dtype in ("f4", "f8") and np.isfinite(one).all() for one in arrays.values()):
                return SavedModel(Settings(**header["settings"]), words, arrays)
    except LimitError as error:
        raise LimitError(f"cannot load the model in {path}: {error}") from None
    except (CatgutError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        pass
    if version != VERSION:
        raise FormatError(
            f"cannot load the model in {path}: its format has version {version!r}, and this "
            f"catgut reads {VERSION}"
        )
    raise damaged(path)


def damaged(path: PathLike) -> FormatError:
    """The error for a file that is no model."""
    return FormatError(f"{path} is not a saved catgut model, or is damaged")


def _read_word(record: list) -> tuple[Word, list[int]]:
    lemma, type_text, orders = record
    if not (isinstance(lemma, str) and isinstance(type_text, str) and orders):
        raise ValueError(record)
    return Word(lemma, type_text), [
        check_count(order, "an order", 0, MAX_WIRES) for order in orders
    ]
