"""Whose name stands at the top of a file."""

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

    for place, theirs in enumerate(headers):
        found: dict[str, list[int]] = {}
        for file, header in theirs.items():
            for line in header.split("\n"):
                if line not in found:
                    runs = [run for run in _runs(line) if any(k in bearers for k in _orders(run))]
                    found[line] = [
                        other
                        for run in runs
                        if not any(all(word in name for word in run) for name in own[place])
                        for key in _orders(run)
                        for other in sorted(bearers.get(key, ()))
                        if other != place
                    ]
                yield from ((place, file, other) for other in found[line])


def _runs(line: str) -> Iterator[list[str]]:
    """One word alone is a name only if it is all that a label introduces."""
    words = words_of(line)
    for length in range(2, 6):
        yield from (words[n : n + length] for n in range(len(words) - length + 1))
    if (label := _LABEL.match(line)) and (signed := words_of(label[1])):
        yield [signed[0], signed[-1]] if len(signed) > 1 else signed
