"""The names in the headers at the top of students' files."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pokerlab.text import words_of

Headers = Mapping[str, str]  # By file name.

_START_OF_CODE = re.compile(r"(?m)^(?:class|def|for|if)\b")
_LABEL = re.compile(
    r"(?im)^\W*(?:student ?)?(?:names?|authors?|students?|(?:written )?by)_*\s*[:=]\W*(.+)"
)
_MAX_CHARACTERS, _MAX_LINES, _MAX_LINE_LENGTH = 2000, 20, 200  # Of a header.
_MAX_WORDS_IN_A_NAME = 5
_MAX_CLASSMATES = 5  # A name that more students share points to none of them.


def header_of(text: str) -> str:
    lines = _START_OF_CODE.split(text[:_MAX_CHARACTERS])[0].split("\n")[:_MAX_LINES]
    kept = (line for line in lines if not line.startswith(("import ", "from ")))
    return "\n".join(line[:_MAX_LINE_LENGTH] for line in kept)


def author(headers: Headers) -> str:
    """Return the name that most of the files have after a label such as `Name:`, or ""."""
    names = [found[1].strip() for text in headers.values() if (found := _LABEL.search(text))]
    names = [name for name in names if "name" not in words_of(name)]  # The starter's YOUR NAME.
    return max(names, key=names.count, default="")


def mentions(headers: Headers, names: Iterable[str]) -> bool:
    """Say whether any of these names is in any of the headers."""
    keys = {key for name in names for key in _keys(words_of(name))}
    lines = {line for header in headers.values() for line in header.split("\n")}
    candidates = (words for line in lines for words in _possible_names(line))
    return any(key in keys for words in candidates for key in _keys(words))


def classmates_named(
    names: Sequence[Sequence[str]], headers: Sequence[Headers]
) -> Iterator[tuple[int, str, int]]:
    """Yield (student, file, classmate) where a student's header has a classmate's name.

    The arguments have an item for each student, and a student is an index into them.
    """
    spellings = [_spellings(*both) for both in zip(names, headers, strict=True)]
    students_by_key = defaultdict(set)
    for student, own in enumerate(spellings):
        for key in (key for words in own for key in _keys(words)):
            students_by_key[key].add(student)

    @functools.lru_cache(maxsize=1000)  # Most lines are the starter's, and so in every file.
    def names_in(line: str) -> list[tuple[list[str], set[int]]]:
        candidates = ((words, key) for words in _possible_names(line) for key in _keys(words))
        found = [
            (words, students_by_key[key]) for words, key in candidates if key in students_by_key
        ]
        return [(words, students) for words, students in found if len(students) <= _MAX_CLASSMATES]

    for student, own_headers in enumerate(headers):
        for file, header in own_headers.items():
            for words, named in (one for line in header.split("\n") for one in names_in(line)):
                if not _is_own_name(words, spellings[student]):
                    yield from ((student, file, other) for other in sorted(named - {student}))


def _spellings(names: Sequence[str], headers: Headers) -> list[list[str]]:
    spellings = [words_of(name) for name in names]
    # A folder called ann, whose files are signed Ann Sample, is Ann Sample's.
    signed = words_of(author(headers))
    if any(len(words) == 1 and words[0] in signed for words in spellings):
        spellings.append(signed)
    return spellings


def _is_own_name(words: Sequence[str], spellings: Sequence[Sequence[str]]) -> bool:
    return any(all(word in "".join(spelling) for word in words) for spelling in spellings)


def _keys(words: Sequence[str]) -> Iterator[str]:
    """Run a name together as Canvas does, starting at each word, since a surname may be first."""
    words = words[: _MAX_WORDS_IN_A_NAME + 1]
    return ("".join([*words[start:], *words[:start]]) for start in range(len(words)))


def _possible_names(line: str) -> Iterator[list[str]]:
    """Yield each run of words. A single word counts only if it is all that follows a label."""
    words = words_of(line)
    for length in range(2, _MAX_WORDS_IN_A_NAME + 1):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))
    if (label := _LABEL.match(line)) and (signed := words_of(label[1])):
        yield [signed[0], signed[-1]] if len(signed) > 1 else signed
