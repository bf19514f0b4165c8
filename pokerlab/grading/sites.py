"""Telling from a download's file names which files are whose."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from pokerlab.checker.archives import CLUTTER, Entry
from pokerlab.checker.submission import ARCHIVE, module_of
from pokerlab.text import decode


class Owner(NamedTuple):
    """What one name at the top of a download says."""

    name: str
    id: str
    rest: str = ""  # The student's own name for the file, without the site's additions.
    upload: tuple[int, ...] = ()
    late: bool = False
    also: str = ""  # Anything else that tells two students apart.


@dataclass
class Student:
    name: str
    id: str
    site: str
    late: bool = False
    entries: list[Entry] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def _blackboard(name: str, is_folder: bool) -> Owner | None:
    found = re.fullmatch(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt|)", name)
    if not found:
        return None
    rest = found[3] or ("" if is_folder else _RECEIPT)
    return Owner(found[1], "", rest, (int(found[2].replace("-", "")),))


def _moodle(name: str, is_folder: bool) -> Owner | None:
    found = re.fullmatch(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?", name)
    return found and Owner(found[1], found[2], found[3] or "")


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def _brightspace(name: str, is_folder: bool) -> Owner | None:
    found = re.fullmatch(r"(\d+)-(\d+) - (.+?) - ((?:(?! - ).)*\d{4}.*?)(?: - (.+))?", name)
    if not found:
        return None
    when = re.fullmatch(
        r"(?:(\d\d?) )?([a-z]{3})[a-z.]*,? (?:(\d\d?),? )?(\d{4}),? "
        r"(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?",
        found[4].lower(),
    )
    upload: tuple[int, ...] = ()
    if when and when[2] in _MONTHS:
        hour = int(when[5]) % 12 + 12 * (when[7] == "p") if when[7] else int(when[5])
        day = (int(when[4]) * 12 + _MONTHS.index(when[2])) * 31 + int(when[1] or when[3] or 0)
        upload = ((day * 24 + hour) * 60 + int(when[6]),)
    return Owner(found[3], found[1], found[5] or "", upload, also=found[2])


def _canvas(name: str, is_folder: bool) -> Owner | None:
    found = re.fullmatch(
        r"(?:(.*?)_)??(LATE_|(?<=_)late_)?(anon_[^\W_]+|\d+)_(?:(\d{1,20})_(.+)|((?:text|link)\.html))",
        name,
    )
    if not found or (is_folder and not found[5]):
        return None
    # Canvas renames a file that was uploaded before: card-1.py, or card-<uuid>.py.
    renamed = r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}){1,5}(?=\.\w+$)"
    rest = found[6] or found[5]
    plain = re.sub(renamed, "", rest)
    rest = plain if module_of(plain) or not module_of(rest) else rest
    # A download has only each student's last submission, so its files count as one upload.
    return Owner(found[1] or "anonymous", found[3], rest, (0, int(found[4] or 0)), bool(found[2]))


def _plain(name: str, is_folder: bool) -> Owner | None:
    if is_folder:
        return Owner(name, "")
    return Owner(ARCHIVE.sub("", name), "", name) if ARCHIVE.search(name) else None


# Tried in this order. To add a site, write a function like those above and list it here.
SITES = {
    "Blackboard": _blackboard,
    "Moodle": _moodle,
    "Brightspace": _brightspace,
    "Canvas": _canvas,
    "plain": _plain,
}
_RECEIPT = ".receipt"  # Hidden, so that it does not count as a file of the student's.


def _identify(entry: Entry) -> tuple[str, Owner | None]:
    for site, read in SITES.items():
        if owner := read(entry.path[0][:500], len(entry.path) > 1):
            return site, owner
    return "", None


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """Step into a folder that holds the whole class, as unzipping and zipping again makes."""
    while len({entry.path[0] for entry in entries}) == 1 and _identify(entries[0])[0] == "plain":
        inside = _visible(replace(e, path=e.path[1:]) for e in entries if len(e.path) > 1)
        owners = {(site, owner.name) for site, owner in map(_identify, inside) if owner}
        # With no site's names to go by, the folder may be one student's.
        if all(site == "plain" for site, _ in owners) and (
            len(owners) < 2 or any(module_of(entry.path[0]) for entry in inside)
        ):
            break
        entries = inside
    return entries


def _visible(entries: Iterable[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if not (entry.path[0][0] == "." or CLUTTER.fullmatch(entry.path[0]))
    ]


def roster(download: Iterable[Entry]) -> tuple[list[Student], list[str]]:
    """Return the students, in order of name, and the files that belong to none of them."""
    students: dict[tuple[str, ...], Student] = {}
    strays = []
    for entry in _unwrapped(_visible(download)):
        site, owner = _identify(entry)
        if owner is None:
            strays.append(entry.name)
            continue
        key = (owner.name.casefold(), owner.name, owner.id, owner.also, site)
        student = students.setdefault(key, Student(owner.name, owner.id, site))
        student.late |= owner.late
        path = (owner.rest, *entry.path[1:]) if owner.rest else entry.path[1:] or entry.path
        student.entries.append(replace(entry, path=path, upload=owner.upload))

    found = [students[key] for key in sorted(students)]
    sites = {student.site for student in found}
    _name_blackboard_students([student for student in found if student.site == "Blackboard"])
    for student in found:
        if student.site == "plain" and len(sites) > 1:
            student.flags.append("Not named as the course site names things. Is it a student's?")
    return found, [name for name in strays if name != "index.html" or "Brightspace" not in sites]


def _name_blackboard_students(students: list[Student]) -> None:
    """Each name so far is assignment_username, and either half may have underscores of its own."""
    columns = zip(*(student.name.split("_")[:-1] for student in students), strict=False)
    assignment = "_".join(words[0] for words in takewhile(lambda w: len(set(w)) == 1, columns))
    for student in students:
        student.name = student.id = student.name.removeprefix(f"{assignment}_")
        for entry in student.entries:
            try:
                receipt = decode(entry.read(500)) if entry.name == _RECEIPT and entry.open else ""
            except ValueError:
                continue
            if found := re.match(r"Name: (.+) \((.+)\)", receipt):
                student.name, student.id = found.groups()
