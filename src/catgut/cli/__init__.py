"""The command line: arguments in, tables out. Commands import what they need when they run."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Sequence

# A shell reports 128 plus the number of the signal that ended a program.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def _show_warning(message: Warning | str, *origin: object, **options: object) -> None:
    """Print a warning without the line of source that gave it."""
    from catgut.cli.common import printable_lines

    print(f"catgut: warning: {printable_lines(message)}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and end with one line on standard error if it fails.

    Args:
        arguments: The words after ``catgut``. By default, those of this process.
    """
    try:
        from catgut.cli.app import app
        from catgut.cli.common import printable_lines
        from catgut.errors import CatgutError

        if sys.stdout is None:  # The shell has closed it.
            sys.stdout = io.StringIO()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                app(arguments, prog_name="catgut")
        except CatgutError as error:
            print(f"catgut: {printable_lines(error)}", file=sys.stderr)
            sys.exit(1)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        sys.exit("catgut: out of memory")
    except OSError as error:
        # Python flushes standard output again as it exits, and that must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_PIPE_CLOSED if isinstance(error, BrokenPipeError) else f"catgut: {error}")
