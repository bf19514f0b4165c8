"""Decoding bytes whose encoding is not stated: tables, and the file names in some zips."""

import math

TABLE_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# The encodings in which Windows, and programs that do not mark UTF-8, write a zip's names.
_ZIP_ENCODINGS = ["utf_8", "cp850", "cp866", "cp1251", "cp949", "gbk", "cp932", "cp950"]


def decode(data: bytes, encodings: list[str]) -> tuple[str, str]:
    """Return the text, and the encoding that writes it back. Raise ValueError if none fits."""
    from charset_normalizer import from_bytes  # Imported here, since `check` works without it.

    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    # The library ranks names in several scripts as noise, so UTF-8 wins whenever it gives text.
    best = min(matches, key=lambda one: one.encoding != "utf_8" or "\0" in str(one), default=None)
    if best is None:
        raise ValueError("it is not text in a known encoding; save it as CSV UTF-8")
    return str(best), "utf-8-sig" if best.bom and best.encoding == "utf_8" else best.encoding


def zip_names(raw: bytes) -> str:
    return decode(raw, _ZIP_ENCODINGS)[0]
