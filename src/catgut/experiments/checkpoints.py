"""The finished parts of a search, in a JSON file that is rewritten whole as each one ends."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from catgut._files import PathLike, read_text, write_text
from catgut.errors import CatgutError, FormatError

FORMAT, VERSION = "catgut-search", 1


class Checkpoint:
    """An array of AUCs for each finished part. A file made from other ``inputs`` is refused, and left as it is."""

    def __init__(
        self,
        path: PathLike | None,
        inputs: Mapping[str, Any],
        shapes: Mapping[str, tuple[int, ...]],
    ) -> None:
        self.path, self.done = path, dict[str, np.ndarray]()
        self.digests = {
            name: hashlib.sha256(json.dumps(value).encode()).hexdigest()
            for name, value in inputs.items()
        }
        if path is not None and os.path.exists(path):
            self._load(path, shapes)
        else:
            self._save()

    def add(self, key: str, areas: np.ndarray) -> None:
        self.done[key] = areas
        self._save()

    def _load(self, path: PathLike, shapes: Mapping[str, tuple[int, ...]]) -> None:
        try:
            saved = json.loads(read_text(path))
            if saved["format"] != FORMAT:
                raise KeyError("format")
            if saved["version"] != VERSION:
                raise FormatError(
                    f"{path} has format version {saved['version']!r}, and this catgut reads {VERSION}"
                )
            if changed := [
                name for name, digest in self.digests.items() if saved["inputs"][name] != digest
            ]:
                raise CatgutError(
                    f"{path} is from a search with other {' and '.join(changed)}: "
                    "repeat that search to resume it, or name another checkpoint"
                )
            self.done = {
                key: np.array(areas, float).reshape(shapes[key])
                for key, areas in saved["done"].items()
            }
            if not all(((areas >= 0) & (areas <= 1)).all() for areas in self.done.values()):
                raise KeyError("done")
        except CatgutError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise FormatError(f"{path} is not a search's checkpoint, or is damaged") from None

    def _save(self) -> None:
        if self.path is not None:
            done = {key: areas.ravel().tolist() for key, areas in sorted(self.done.items())}
            write_text(
                self.path,
                json.dumps(
                    {"format": FORMAT, "version": VERSION, "inputs": self.digests, "done": done}
                ),
            )
