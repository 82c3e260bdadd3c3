"""Vectors that are computed when they are asked for: by a user's function, or by a model."""

from __future__ import annotations

import functools
import hashlib
import os
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from catgut._arrays import Array
from catgut._pieces import pieces
from catgut.errors import CatgutError, FormatError, ShapeError, excerpt, import_extra

CACHE_VERSION = 1
MODEL_PREFIX = "model:"
# The names of the library's own models. Any other needs the prefix, so that a mistyped file name
# never starts a download.
_OWN_MODEL = re.compile(r"sentence-transformers/[\w.-]+|(all|multi-qa|paraphrase)-[\w-]+-v\d+")
_WORDS_AT_ONCE = 2048

SentenceTransformer = Any
"""The class of that name, whose library is optional."""


class Encoder(Protocol):
    """A source of vectors that has no list of its words."""

    name: str

    def encode(self, words: Sequence[str]) -> Mapping[str, Array]:
        """The vectors of those of these lower-case words that have one."""


def find_encoder(source: object) -> Encoder | None:
    """The encoder that a ``vectors=`` stands for. A table or a file of vectors has none."""
    if isinstance(source, str | os.PathLike):
        return _named_model(os.fspath(source))
    if isinstance(source, FunctionEncoder | ModelEncoder):
        return source
    if any(kind.__name__ == "SentenceTransformer" for kind in type(source).__mro__):
        return ModelEncoder(source, "a sentence-transformers model")
    if callable(source) and not isinstance(source, Mapping):
        return FunctionEncoder(source)
    return None


class FunctionEncoder:
    """A function from one word to its vector.

    For a word that it does not know, the function returns None or raises `KeyError`.
    """

    def __init__(self, function: Callable[[str], Array | None]) -> None:
        self._function = function
        name = getattr(function, "__name__", "")
        self.name = f"the function {name}" if name.isidentifier() else "your function"
        self._shape: tuple[int, ...] | None = None

    def encode(self, words: Sequence[str]) -> Mapping[str, Array]:
        """The vectors of those of these words that the function knows."""
        vectors = {}
        for word in words:
            try:
                vector = self._function(word)
            except KeyError:
                continue
            if vector is not None:
                self._check_shape(word, tuple(np.shape(vector)))
                vectors[word] = vector
        return vectors

    def _check_shape(self, word: str, shape: tuple[int, ...]) -> None:
        gave = f"{self.name} gave an array of shape {shape} for {excerpt(word)}"
        if len(shape) != 1:
            raise ShapeError(f"{gave}: it is called on one word, and must return one vector")
        if self._shape not in (None, shape):
            raise ShapeError(f"{gave}, and of shape {self._shape} for another word")
        self._shape = shape


class ModelEncoder:
    """A sentence-transformers model. What it encodes is kept on disk, under its weights' digest."""

    def __init__(self, model: SentenceTransformer, name: str) -> None:
        self._model = model
        self.name = name

    def encode(self, words: Sequence[str]) -> Mapping[str, Array]:
        """The vector of every word. WordNet's ``big_cat`` is encoded as "big cat"."""
        path = cache_folder() / f"vectors-{CACHE_VERSION}-{self._digest}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (word TEXT PRIMARY KEY, data)")
                self._add([word for word in words if _stored(cache, word) is None], cache)
                return {word: _stored(cache, word) for word in words}
        except (OSError, sqlite3.Error) as error:
            raise FormatError(
                f"cannot use the cache {path} ({error}): delete it, or set CATGUT_CACHE to a "
                "folder that you may write to"
            ) from error

    def _add(self, words: Sequence[str], cache: sqlite3.Connection) -> None:
        """Encode and store some words at a time, so that an interrupted run loses little."""
        for piece in pieces(len(words), item_bytes=1, room=_WORDS_AT_ONCE):
            some = words[piece]
            texts = [word.replace("_", " ") for word in some]
            rows = self._model.encode(texts, batch_size=256, show_progress_bar=False)
            records = [(word, row.astype("<f4").tobytes()) for word, row in zip(some, rows)]
            with cache:
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", records)

    @functools.cached_property
    def _digest(self) -> str:
        """What tells this model from any other, and from itself after more training."""
        model = self._model
        settings = (model, model.prompts, model.default_prompt_name, model.truncate_dim)
        digest = hashlib.sha256(repr(settings).encode())
        for weights in model.state_dict().values():
            digest.update(weights.detach().cpu().float().numpy().tobytes())
        return digest.hexdigest()[:32]


def cache_folder() -> Path:
    """Where encoded words are kept: ``CATGUT_CACHE``, or else ``~/.cache/catgut``."""
    return Path(os.environ.get("CATGUT_CACHE") or Path.home() / ".cache" / "catgut")


def _stored(cache: sqlite3.Connection, word: str) -> np.ndarray | None:
    record = cache.execute("SELECT data FROM vectors WHERE word = ?", (word,)).fetchone()
    return None if record is None else np.frombuffer(record[0], "<f4")


def _named_model(name: str) -> ModelEncoder | None:
    """The model that a name or a folder stands for. A file of that name wins."""
    if os.path.isfile(name):
        return None
    if name.startswith(MODEL_PREFIX):
        name = name.removeprefix(MODEL_PREFIX)
        return _load(name) if os.path.isdir(name) else _load_once(name)
    if os.path.isfile(os.path.join(name, "modules.json")):
        return _load(name)
    return _load_once(name) if _OWN_MODEL.fullmatch(name) else None


def _load(name: str) -> ModelEncoder:
    if not name:
        raise CatgutError(f"write the name or the folder of a model after {MODEL_PREFIX}")
    library = import_extra("sentence_transformers", "embeddings")
    try:
        model = library.SentenceTransformer(name)
    except Exception as error:  # The hub's errors and the models' have no common class.
        reason = str(error).strip().partition("\n")[0]
        raise FormatError(f"cannot load the model {name}: {reason}") from error
    return ModelEncoder(model, Path(name).name)


# A folder is read anew each time, since training may have rewritten it.
_load_once = functools.lru_cache(maxsize=1)(_load)
