"""Decoding users' text, escaping it for a terminal, and splitting names into words."""

import codecs
import io
import re
import unicodedata
from collections.abc import Sequence
from typing import BinaryIO, TextIO

JOINERS = "\u200c\u200d"
# UTF-32 is first, since one of its byte-order marks begins with one of UTF-16's.
_ENCODING_BY_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


def open_text(stream: BinaryIO) -> TextIO:
    """Read UTF-8, or the encoding that a byte-order mark names, with any kind of line end."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    named = (
        name for marks, name in _ENCODING_BY_MARKS.items() if buffered.peek().startswith(marks)
    )
    return io.TextIOWrapper(buffered, next(named, "utf-8-sig"), "replace")


def decode(data: bytes) -> str:
    return open_text(io.BytesIO(data)).read()


def printable(text: str) -> str:
    r"""Escape control characters, so that text cannot control a terminal or start a new line.

    Wide and no-break spaces and the zero-width joiners are kept, since people's names have them.

    >>> print(printable("é\x1b[2J\n"))
    é\x1b[2J\n
    """
    if text.isprintable():
        return text
    return "".join(
        char
        if char.isprintable() or char in JOINERS or unicodedata.category(char) == "Zs"
        else ascii(char)[1:-1]
        for char in text
    )


def words_of(name: str) -> list[str]:
    """Split a name into words, ignoring case, punctuation and Latin accents.

    >>> words_of("O'Sample-Núñez,  Zoë")
    ['osample', 'nunez', 'zoe']
    """
    unaccented = re.sub(f"[\u0300-\u036f'’{JOINERS}]", "", unicodedata.normalize("NFKD", name))
    return spelled(unaccented.casefold())


def spelled(text: str) -> list[str]:
    """List the runs of letters and digits, with the vowel signs and joiners that belong in them."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in JOINERS else " " for c in text)
    return "".join(kept).split()


def listed(names: Sequence[str], last_word: str) -> str:
    """Join all the names into a phrase.

    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f" {last_word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def some(names: list[str], most: int = 5) -> str:
    """Join the first few names into a phrase, and say how many more there are.

    >>> some(["a", "b", "c", "d"], 2)
    'a, b and 2 more'
    """
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ("; " if any("," in name for name in names) else ", ").join(names[:most]) + rest
