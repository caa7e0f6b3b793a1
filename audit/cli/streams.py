"""Standard streams that take any name, and whose failure never stops a command halfway."""

import errno
import io
import os
import sys
from typing import Any, TextIO

# The reader has seen enough, as `head` has. Windows reports that as an invalid argument.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


class _Redirected(io.FileIO):
    """A file or pipe that notes its first failure, and drops all that comes after."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


def _for_writing(stream: TextIO | None) -> TextIO:
    if stream is None:  # It was closed before the program started.
        return _as_text(_Redirected(os.devnull, "w"))
    if stream.isatty():
        return stream
    return _as_text(_Redirected(stream.fileno(), "w", closefd=False))


def _as_text(raw: _Redirected) -> TextIO:
    # Windows would choose its code page, which lacks most of the world's names.
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace")


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _for_writing(sys.stdout), _for_writing(sys.stderr)
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=None if sys.stdin.isatty() else "utf-8-sig")
        sys.stdin.reconfigure(errors="replace")


def lost_output() -> str | None:
    """Return why output that someone wanted could not be written, if it could not."""
    sys.stdout.flush()
    raw = getattr(sys.stdout.buffer, "raw", None)
    if isinstance(raw, _Redirected) and raw.failure and raw.failure.errno not in _READER_LEFT:
        return raw.failure.strerror
    return None
