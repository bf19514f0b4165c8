"""Matching people by their ids and names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from pokerlab.text import words_of

T = TypeVar("T")


class Directory(Generic[T]):
    """An index of things by the ids and names of their owners."""

    def __init__(self, labelled: Iterable[tuple[T, Iterable[str]]]) -> None:
        self._exactly: dict[str, dict[T, None]] = defaultdict(dict)
        self._loosely: dict[str, dict[T, None]] = defaultdict(dict)
        for thing, labels in labelled:
            for label in filter(None, labels):
                self._exactly[label][thing] = None
                self._loosely[_folded(label)][thing] = None

    def find(self, label: str) -> list[T]:
        """List everything that has this id or name. The caller decides what several mean."""
        exact = self._exactly.get(label, {})
        # Two people may have the same names in another order, so a name finds both. An id that
        # matches exactly needs no looser match.
        is_a_name = len(words_of(label)) > 1
        loose = self._loosely.get(_folded(label), {}) if _folded(label) else {}
        return list(exact | loose if is_a_name else exact or loose)


def _folded(label: str) -> str:
    """Ignore the order of names, which varies by site, and what a spreadsheet does to an id.

    >>> _folded("Sámple, Ann") == _folded("ann sample"), _folded("#0042.0")
    (True, '42')
    """
    if number := re.fullmatch(r"[#']?0*(\d+)(?:[.,]0+)?", label.strip()):
        return number[1]
    return " ".join(sorted(words_of(label)))


def may_be(short: str, full: str) -> bool:
    """Say whether a name could be a form of another. It is too loose to match by.

    >>> may_be("sampleann", "Sample, Ann B."), may_be("team_3", "Sample, Ann")
    (True, False)
    """
    in_ascii = re.sub(r"[^\0-\x7f]", "", full)  # Some sites drop every other letter.
    for name in (full, in_ascii):
        words = sorted(words_of(name), key=len, reverse=True)
        rest, found = "".join(words_of(short)), 0
        for word in words:
            found += word in rest
            rest = rest.replace(word, "", 1)
        if not rest or found == len(words) > 1:
            return True
    return False
