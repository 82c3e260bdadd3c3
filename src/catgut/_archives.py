"""Opening a file that may be compressed, and naming the formats that are not text."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from catgut.errors import FormatError, excerpt

READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
"""What reading a missing or damaged file raises."""

_SIGNATURE_BYTES = 512
_MOST_NAMES_SHOWN = 8
_SPREADSHEET = "a spreadsheet or other office document: save it as CSV or text in UTF-8"
_OTHER_FORMATS = {
    rb"\xba\x16\x4f\x2f": "a fastText model: give the .vec file that comes with it",
    rb"\x80[\x02-\x05]": "a Python pickle, as gensim's .kv and .model files are, and catgut never "
    "unpickles: load vectors with gensim and pass the object, or use its save_word2vec_format",
    rb"\xd0\xcf\x11\xe0": _SPREADSHEET,
    rb"\x93NUMPY": "a NumPy array, with no words: in Python, use Vectors(words, matrix)",
    rb"PAR1\x15": "a Parquet table: save it as CSV",
    rb"%PDF-\d": "a PDF document: save its text as UTF-8",
    rb"(?s).{257}ustar(\x00|  \x00)": "a tar archive: unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive: unpack it first",
}
_NOT_DATA = re.compile(r"(^|/)(__MACOSX/|\.|readme|licen[cs]e)|/$", re.IGNORECASE)


@contextmanager
def open_unpacked(path: str) -> Iterator[IO[bytes]]:
    """The bytes of a file, out of gzip, bzip2, xz or zip. Formats that no reader takes are refused.

    Args:
        path: The file. One of several in a zip archive is named as in ``all.zip/one.txt``.
    """
    archive = next(
        (part for part in Path(path).parents if part.suffix.lower() == ".zip" and part.is_file()),
        None,
    )
    with ExitStack() as stack:
        file = stack.enter_context(open(archive or path, "rb"))
        start = file.peek(_SIGNATURE_BYTES)
        unpacked: io.BufferedIOBase | IO[bytes] | None = None
        if archive:
            unpacked = _member(file, str(archive), Path(path).relative_to(archive).as_posix())
        elif start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            unpacked = _member(file, path, None)
        elif start.startswith(b"\x1f\x8b") or path.lower().endswith(".gz"):
            unpacked = gzip.GzipFile(fileobj=file)
        elif re.match(rb"BZh\d(1AY&SY|\x17rE8P)", start):
            unpacked = bz2.BZ2File(file)
        elif start.startswith(b"\xfd7zXZ"):
            unpacked = lzma.LZMAFile(file)  # noqa: SIM115
        if unpacked is not None:
            file = stack.enter_context(io.BufferedReader(cast(io.RawIOBase, unpacked)))
            start = file.peek(_SIGNATURE_BYTES)
        for signature, description in _OTHER_FORMATS.items():
            if re.match(signature, start):
                raise FormatError(f"{path} is {description}")
        yield file


def _member(file: IO[bytes], path: str, name: str | None) -> IO[bytes]:
    """The file of this name in a zip archive, or with None its only file of data."""
    try:
        archive = zipfile.ZipFile(file)
        every = archive.namelist()
        if "[Content_Types].xml" in every or {"mimetype", "content.xml"} <= set(every):
            raise FormatError(f"{path} is {_SPREADSHEET}")
        names = [one for one in every if not _NOT_DATA.search(one)]
        if name is None and len(names) == 1:
            name = names[0]
        if name is not None and name in every:
            return archive.open(name)
    except (RuntimeError, UnicodeDecodeError) as error:  # A password, or an unknown method.
        raise FormatError(f"cannot read {path}: {error}") from error
    if not names:
        raise FormatError(f"{path} is a zip archive with no file of data")
    listed = ", ".join(map(excerpt, names[:_MOST_NAMES_SHOWN]))
    if len(names) > _MOST_NAMES_SHOWN:
        listed += " and more"
    example = PurePosixPath(path, names[0]) if names[0].isprintable() else f"{path}/NAME"
    raise FormatError(f"{path} holds {listed}: name one of them, as in {example}")
