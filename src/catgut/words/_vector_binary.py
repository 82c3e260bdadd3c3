"""The binary format of word2vec, which gensim reads."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from catgut._files import PathLike, has_bad_bytes, open_bytes
from catgut.errors import FormatError, import_extra
from catgut.words._vector_tables import table_rows

_BINARY_NAME = re.compile(r"\.bin(\.(gz|bz2|xz|zip))?$", re.IGNORECASE)
_HEADER = re.compile(rb"\A\d+ \d+\s")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ENDS_IN_NUMBER = re.compile(rb"[ \t,;][-+]?\d*[.,]?\d+(e[-+]?\d+)?[ \t\r]*$", re.I | re.M)
_SAMPLE_BYTES = 2**16


def is_binary(path: PathLike) -> bool:
    """Whether a file's numbers are packed and not written. The name settles a doubt."""
    if os.path.exists(path) and not os.path.isfile(path):
        return False  # A pipe can be read only once.
    with open_bytes(path) as file:
        start = file.read(_SAMPLE_BYTES)
    rows = _HEADER.sub(b"", start)
    has_control_bytes = bool(_CONTROL_BYTE.search(rows))
    if _BINARY_NAME.search(os.fspath(path)):
        return has_control_bytes or not _ENDS_IN_NUMBER.search(rows)
    first_row = rows.lstrip().partition(b"\n")[0]
    return (
        bool(_HEADER.match(start))
        and not _ENDS_IN_NUMBER.search(first_row)
        and (has_control_bytes or has_bad_bytes(first_row.decode(errors="surrogateescape")))
    )


def read_binary(path: PathLike) -> tuple[list[str], np.ndarray]:
    """The words and the matrix of a file. Words that are not UTF-8 are left out, with a warning."""
    models = import_extra("gensim.models", "word2vec")
    with _name_for_gensim(path) as name:
        try:
            loaded = models.KeyedVectors.load_word2vec_format(
                name, binary=True, unicode_errors="surrogateescape"
            )
        except Exception as error:  # A damaged file can raise almost anything.
            raise FormatError(f"{path} is not a binary word2vec file: {error}") from error
    words, matrix = table_rows(loaded)
    bad = [row for row, word in enumerate(words) if has_bad_bytes(word)]
    if not bad:
        return words, matrix
    warnings.warn(
        f"{path}, word {bad[0] + 1}: a word that is not UTF-8 is left out ({len(bad):,} in all)",
        stacklevel=1,
    )
    return [word for word in words if not has_bad_bytes(word)], np.delete(matrix, bad, axis=0)


@contextmanager
def _name_for_gensim(path: PathLike) -> Iterator[str]:
    """The file itself if gensim can open it, and otherwise an unpacked copy."""
    if os.path.isfile(path):
        with open(path, "rb") as raw:
            is_plain = _HEADER.match(raw.read(_SAMPLE_BYTES))
        if is_plain or os.fspath(path).endswith((".gz", ".bz2")):
            # An absolute path, because gensim would take some other names for web addresses.
            yield os.path.abspath(path)
            return
    with tempfile.TemporaryDirectory() as folder:
        name = os.path.join(folder, "vectors.bin")
        with open_bytes(path) as file, open(name, "wb") as copy:
            shutil.copyfileobj(file, copy)
        yield name
