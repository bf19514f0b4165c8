"""Other people's text: decoding it as it was saved, and showing it as nothing but text."""

import codecs
import io
from typing import BinaryIO


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("pokerlab.cp1252", _as_windows_1252)


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8-sig"


def open_text(stream: BinaryIO) -> io.TextIOWrapper:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252, with any kind of line end."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    return io.TextIOWrapper(buffered, _encoding(buffered.peek(64)[:64]), "pokerlab.cp1252")


def decode(data: bytes) -> str:
    return open_text(io.BytesIO(data)).read()


def printable(text: str) -> str:
    r"""Spell out whatever could steer a terminal or start a new line.

    >>> print(printable("é\x1b[2J\n"))
    é\x1b[2J\n
    """
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
