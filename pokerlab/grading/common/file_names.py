"""Telling people's names from projects' names, and making safe file names."""

import re
import sys

from pokerlab.checker.reading.student_files import ARCHIVE
from pokerlab.text import spelled, words_of

_PROJECT_WORDS = (
    r"proj(?:ect)?s?|assignments?|homework|hw|lab|pa|p|v|ver(?:sion)?|poker|hands?|cards?|python|py"
    r"|src|source|code|tests?|unit|main|master|lib|app|docs?|files?|work|my|new|old|final|backup"
    r"|copy|of|draft|attempt|try|fixed|updated?|latest|starter|solution|submit|submission|archive"
    r"|folder|untitled|desktop|documents|pycharm|venv|env|build|dist|output|screenshots?|four"
    r"|first|second|third|original|revised|resubmit|resubmission|part|done|working|edited"
    r"|cs[ce]?|cis|comp|eecs|fall|spring"
)
_GENERIC = re.compile(rf"(?:{_PROJECT_WORDS}|\d)*")
_CLASS = re.compile(r"(?:submissions|downloads?|class|section|late|students|gradebook)\d*")


def is_generic(name: str, within: str = "") -> bool:
    """Say whether a folder's name names only a project or a version, and no person.

    >>> [is_generic(name) for name in ("project4-2.zip", "src", "Project_4_Ann", "p1001")]
    [True, True, False, False]
    >>> is_generic("ann_v2", within="Ann Sample")
    True
    """
    words = words_of(ARCHIVE.sub("", name[:200]))
    owners = words_of(ARCHIVE.sub("", within[:200]))
    run = "".join(owners)  # As Canvas writes a name.
    ends = {part for n in range(3, len(run)) for part in (run[:n], run[-n:])}
    own = [word for word in words if not (word.isalpha() and word in {*owners, *ends})]
    text = " ".join(own)
    if (
        re.search(r"\d{3}", re.sub(r"20\d\d( \d\d?){2}", "", text))
        or text.replace(" ", "").isdigit()
    ):
        return False  # A student number.
    return all(len(word) < 30 and _GENERIC.fullmatch(word) for word in own)


def names_a_class(name: str) -> bool:
    return any(_CLASS.fullmatch(word) for word in words_of(name))


def file_stem(text: str) -> str:
    return portable("_".join(spelled(text)))


def portable(stem: str) -> str:
    """Keep a name short enough for any file system, and avoid names that Windows reserves."""
    encoding = sys.getfilesystemencoding()
    stem = stem.encode(encoding, "ignore")[:150].decode(encoding, "ignore") or "student"
    return stem + "_" if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem) else stem
