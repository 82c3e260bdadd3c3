"""Reading users' files with clear errors, and writing files whole or not at all."""

from __future__ import annotations

import gzip
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from catgut.errors import CatgutError, FormatError, LimitError, excerpt

if TYPE_CHECKING:
    from numpy.typing import NDArray

PathLike = str | os.PathLike[str]

MAX_ARCHIVE_BYTES = 8 * 2**30


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file, without their endings. A name ending in ``.gz`` means gzip."""
    opener = gzip.open if _name(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                yield number, line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise FormatError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(f"cannot read {path}: {_reason(error)}") from error


def read_text(path: PathLike) -> str:
    """A whole UTF-8 file."""
    return "\n".join(line for _, line in read_lines(path))


def read_arrays(path: PathLike) -> dict[str, NDArray[Any]]:
    """The arrays of an ``.npz`` file. Nothing is unpickled."""
    import numpy as np

    try:
        with zipfile.ZipFile(_name(path)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE_BYTES:
                raise LimitError(f"{path} unpacks to more than {MAX_ARCHIVE_BYTES >> 30} GiB")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    archive.open(name), allow_pickle=False
                )
                for name in archive.namelist()
            }
    except CatgutError:
        raise
    except OSError as error:
        raise FormatError(f"cannot read {path}: {_reason(error)}") from error
    except Exception as error:  # A damaged archive or header can raise almost anything.
        raise FormatError(
            f"{path} is not an .npz file of plain arrays (numpy.savez): {error}"
        ) from error


@contextmanager
def write_whole(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of ``path`` only if the block ends without an error."""
    target = Path(os.path.realpath(_name(path)))
    draft = target.parent / f".catgut-{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not target.is_file():  # A device or a pipe must not be replaced.
            with open(path, "wb") as file:
                yield file
            return
        try:
            with open(draft, "xb") as file:
                yield file
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CatgutError(f"cannot write {path}: {_reason(error)}") from error


def check_target(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs. Call it before long work."""
    target = Path(_name(path))
    if target.is_dir() or not target.parent.is_dir():
        raise CatgutError(
            f"cannot write {path}: {'it is a folder' if target.is_dir() else 'no such folder'}"
        )
    if any(other and os.path.realpath(other) == os.path.realpath(path) for other in inputs):
        raise CatgutError(f"cannot write {path}: that would overwrite one of the inputs")


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    with write_whole(path) as file:
        file.write(text.encode())


def _name(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise CatgutError(
            f"expected the name of a file, not {type(path).__name__} {excerpt(str(path))}"
        )
    return os.fspath(path)


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
