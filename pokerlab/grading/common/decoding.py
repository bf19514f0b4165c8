"""Bytes that do not say how they are written: tables, and the names in some zips."""

import math
from collections.abc import Iterator

TABLES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# What Windows, and programs that do not mark UTF-8, write a zip's names in.
_NAMES = ["utf_8", "cp850", "cp866", "cp1251", "cp949", "gbk", "cp932", "cp950"]


def readings(data: bytes, encodings: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each text that this could be, the likeliest first, with what writes it back."""
    from charset_normalizer import from_bytes  # `check` works without it.

    found = from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    # Names in several scripts look like noise to it, but nothing is good UTF-8 by chance.
    for one in sorted(found, key=lambda one: one.encoding != "utf_8"):
        yield str(one), "utf-8-sig" if one.bom and one.encoding == "utf_8" else one.encoding


def zip_names(raw: bytes) -> str:
    return next((text for text, _ in readings(raw, _NAMES)), raw.decode("cp437"))
