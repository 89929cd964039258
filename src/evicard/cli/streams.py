"""Standard output and error. Any text can be printed, and a stream that fails gives a message, never a traceback."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from evicard.base.findings import UsageError


@contextmanager
def standard_streams() -> Iterator[None]:
    """Sets the streams up for a whole command, and flushes them while a failure can still be reported."""
    _replace_closed()
    _set_encoding()
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
    except OSError as error:
        # Windows reports a pipe whose reader has left as EINVAL.
        reader_left = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
        if not reader_left:
            with suppress(OSError):
                subject = error.filename or "cannot write the output"
                print(f"error: {subject}: {error.strerror or error} [system]", file=sys.stderr, flush=True)
        _discard_unwritten()
        sys.exit(1 if reader_left else UsageError.exit_code)


def _replace_closed() -> None:
    """A stream that was closed at the start, as by `>&-`, is None."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115


def _set_encoding() -> None:
    # On Windows a file or a pipe would get the ANSI code page, where CI runners and editors read UTF-8.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show Korean then prints escapes.
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _discard_unwritten() -> None:
    """Python flushes both streams again as it exits, and would print that second failure."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
