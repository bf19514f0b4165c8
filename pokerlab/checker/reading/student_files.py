"""What one of a student's files is, by its name and by its text."""

import re

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.starter import starter_text
from pokerlab.checker.reading.archives import FileEntry
from pokerlab.text import decode

MAX_SOURCE = 256 << 10
_LONGEST_NAME = 100  # Only this many characters at the end of a file name are examined.
_SPELLINGS = {name: name for name in REQUIRED}
_SPELLINGS |= {"cards": "card", "constant": "constants", "pokerhands": "pokerhand"}
_COPY = re.compile(r"(?: ?\(\d+\)|[ _-]+copy|[ -]\d+)$")
ARCHIVE = re.compile(r"(?:\.tar)?\.(?:zip|rar|7z|tar|tgz|gz|bz2|xz|zipx)$", re.IGNORECASE)
PYTHON = re.compile(r"\.py(?:\.txt)?$", re.IGNORECASE)


def module_of(name: str) -> str | None:
    """Return the assignment's module that a file name means: `Card (1).py.txt` gives "card"."""
    stem, endings = re.subn(r"(?:\.py|\.txt){1,3}$", "", name.lower()[-_LONGEST_NAME:])
    while endings and (squeezed := re.sub(r"[ _-]", "", stem)) not in _SPELLINGS:
        stem, endings = _COPY.subn("", stem)
    return _SPELLINGS[squeezed] if endings else None


def is_python(entry: FileEntry) -> bool:
    return bool(entry.open and (PYTHON.search(entry.name) or module_of(entry.name)))


def is_zip(entry: FileEntry) -> bool:
    return entry.name.lower().endswith(".zip")


def text_of(entry: FileEntry) -> str:
    """Read a file in order to inspect it. A read error is reported later, if the file is chosen."""
    try:
        return decode(entry.read(MAX_SOURCE))
    except ValueError:
        return "?"


def is_edited(entry: FileEntry) -> bool:
    """Say whether an assignment file differs from the starter's, ignoring header and spacing."""
    texts = text_of(entry), starter_text(f"{module_of(entry.name)}.py")
    theirs, starters = (re.sub(r"\A(?:#.*\n)*", "", text).split() for text in texts)
    return theirs != starters
