"""Whose name stands at the top of a file."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pokerlab.text import words_of

_CODE = re.compile(r"(?m)^(?:class|def|for|if)\b")
_LABEL = re.compile(
    r"(?im)^\W*(?:student ?)?(?:name|author|student|(?:written )?by)_*\s*[:=]\W*(.+)"
)


def header_of(text: str) -> str:
    top = _CODE.split(text[:2000])[0].split("\n")[:20]
    return "\n".join(line[:200] for line in top if not line.startswith(("import ", "from ")))


def author(headers: Mapping[str, str]) -> str:
    """Give the name that most of a student's files are signed with, if they label one."""
    names = [found[1].strip() for text in headers.values() if (found := _LABEL.search(text))]
    names = [name for name in names if "name" not in words_of(name)]  # The starter's YOUR NAME.
    return max(names, key=names.count, default="")


def _orders(words: Sequence[str]) -> Iterator[str]:
    """Run the words together as Canvas does, starting from each, since a surname may come first."""
    return ("".join([*words[n:], *words[:n]]) for n in range(len(words)))


def classmates_named(
    names: Sequence[Sequence[str]], headers: Sequence[Mapping[str, str]]
) -> Iterator[tuple[int, str, int]]:
    """Yield (student, file, classmate), given each student's names and each file's header."""
    bearers, own = defaultdict(set), []
    for place, (known, theirs) in enumerate(zip(names, headers, strict=True)):
        spellings = [words for name in known if (words := words_of(name))]
        # A folder called ann, whose files are signed Ann Sample, is Ann Sample's.
        signed = words_of(author(theirs))
        if any(len(words) == 1 and words[0] in signed for words in spellings):
            spellings.append(signed)
        own.append(["".join(words) for words in spellings])
        for key in (key for words in spellings for key in _orders(words[:6])):
            bearers[key].add(place)

    @functools.lru_cache(maxsize=1000)  # Most lines are the starter's, in every file of the class.
    def mentions(line: str) -> list[tuple[list[str], str]]:
        return [(run, key) for run in _runs(line) for key in _orders(run) if key in bearers]

    for place, theirs in enumerate(headers):
        for file, header in theirs.items():
            for run, key in (found for line in header.split("\n") for found in mentions(line)):
                if not any(all(word in name for word in run) for name in own[place]):
                    yield from ((place, file, other) for other in sorted(bearers[key] - {place}))


def _runs(line: str) -> Iterator[list[str]]:
    """One word alone is a name only if it is all that a label introduces."""
    words = words_of(line)
    for length in range(2, 6):
        yield from (words[n : n + length] for n in range(len(words) - length + 1))
    if (label := _LABEL.match(line)) and (signed := words_of(label[1])):
        yield [signed[0], signed[-1]] if len(signed) > 1 else signed
