"""A file's bytes as text, in any encoding that Excel saves."""

import codecs
import io
from functools import partial
from typing import IO

import chardet

_SAMPLE = 16_384  # Bytes.
_WINDOWS, _MAC = "cp1252", "mac-roman"
_EXCELS = ("utf-8", "utf-8-sig", "utf-16", _WINDOWS, _MAC)


def open_text(file: IO[bytes]) -> io.TextIOWrapper:
    """Stream a seekable file as text, with its line ends as they are and no byte-order mark."""
    sample = file.read(_SAMPLE)
    file.seek(0)
    found = chardet.detect(sample, include_encodings=_EXCELS, compat_names=False)
    if found["encoding"] == "utf-16":
        return io.TextIOWrapper(file, "utf-16", newline="")
    # A few names are too little to tell the two older encodings apart, but the line ends do.
    older = _MAC if b"\r" in sample and b"\n" not in sample else _WINDOWS
    return io.TextIOWrapper(file, "utf-8-sig", errors=f"audit.{older}", newline="")


def _read_as(encoding: str, error: UnicodeError) -> tuple[str, int]:
    """Read the bytes that are not UTF-8, and those alone, so that a stray one spoils nothing."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(encoding, "replace"), error.end


for _older in (_WINDOWS, _MAC):
    codecs.register_error(f"audit.{_older}", partial(_read_as, _older))
