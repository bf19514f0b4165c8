"""Canvas: its downloads, its gradebook, and its names for feedback."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import median

from pokerlab.checker.reading.student_files import ARCHIVE, PYTHON, module_of
from pokerlab.grading.common.file_names import is_generic
from pokerlab.grading.common.sheets import Sheet
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.site import (
    Column,
    Contents,
    GradebookRow,
    Owner,
    Site,
    headings_like,
)

_NAME = re.compile(
    r"(?P<late>(?:LATE|(?<=_)late)_)?(?P<id>anon_[^\W_]+|[1-9]\d{0,19})_(?:question_\d+_)?"
    r"(?:(?P<file>[1-9]\d{0,19})_(?P<rest>.+)|(?P<entry>(?:text|link)\.html)$)",
    re.DOTALL,
)
# Canvas renames a file that was uploaded before: card-1.py, or card-<uuid>.py.
_RENAMED = re.compile(r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}){1,5}(?=\.\w+$)")


def _candidates(name: str) -> list[re.Match[str]]:
    """Both a student's name and a file's may hold numbers, so the two ids may be anywhere."""
    if quiz := re.search(r"[1-9]\d*_question_\d+_\d+_", name):
        starts = [quiz.start()]
    else:
        starts = [0, *(underscore.end() for underscore in re.finditer("_", name))]
    found = [candidate for start in starts if (candidate := _NAME.match(name, start))]
    is_labelled = found and (found[0]["late"] or found[0]["id"].startswith("anon"))
    return found[:1] if is_labelled else found


def _read_names(items: list[Item]) -> dict[Item, Owner]:
    candidates = {item: found for item in items if (found := _candidates(item.name[:500]))}
    clear = [found[0] for found in candidates.values() if len(found) == 1 and found[0]["file"]]
    usual = {part: median(len(r[part]) for r in clear) for part in ("id", "file") if clear}

    def likelihood(candidate: re.Match[str]) -> tuple[object, ...]:
        lengths = {part: len(candidate[part] or "") for part in ("id", "file")}
        # A class's files were numbered in the same weeks, and its students over the years.
        oddness = sum(abs(lengths[p] - n) * (2 if p == "file" else 1) for p, n in usual.items())
        oddness += 2 * bool(re.search(r"_\d{3,}_$", candidate.string[: candidate.start()]))
        known = bool(module_of(candidate["rest"] or "")) or bool(candidate["entry"])
        return known, candidate.start() > 0, -oddness, min(4, *lengths.values())

    owners = {}
    for item, found in candidates.items():
        candidate = max(found, key=likelihood) if found[1:] else found[0]
        name, person = item.name[: candidate.start()].removesuffix("_"), candidate["id"]
        rest = candidate["rest"] or candidate["entry"]
        original = _RENAMED.sub("", rest)
        if PYTHON.search(rest) and (module_of(original) or not module_of(rest)):
            rest = original
        # Canvas takes bare numbers for the ids, and shows feedback as the type of file it answers.
        label = re.sub(r"^(?=\d+$)", "n", re.sub(r"_(?=\d)|(?<=\d)_", "", name))
        kind = "zip" if item.is_folder else rest.lower().rpartition(".")[2].replace("py", "txt")
        reply = f"{label}_{person}_{candidate['file']}_feedback.{kind}".lstrip("_")
        owners[item] = Owner(
            name or "anonymous",
            person,
            person,
            rest,
            reply if kind in ("txt", "zip") else "",
            order=int(candidate["file"] or 0),
            late=bool(candidate["late"]),
        )
    return _with_certainty(owners)


def _with_certainty(owners: Mapping[Item, Owner]) -> dict[Item, Owner]:
    """Mark as unsure, or leave out, names like CS_101_11_ann.zip, which a person chose."""
    names = defaultdict(set)
    personal = defaultdict(set)  # By name and id, and by name alone: endings that may be people.
    repeats: Counter[object] = Counter()
    for item, owner in owners.items():
        names[owner.id].add(owner.name)
        rest = _RENAMED.sub("", owner.rest or "")
        ending = ARCHIVE.sub("", rest) if item.is_bundle else rest.rpartition("_pokerhand.py")[0]
        if ending and not owner.id.startswith("anon") and not is_generic(ending, owner.name):
            personal[owner.name, owner.id].add(ending)
            personal[owner.name, ""].add(ending)
        repeats[owner.id, owner.rest] += item.is_bundle

    checked = {}
    for item, owner in owners.items():
        endings = personal[owner.name, owner.id]
        looks_homemade = bool(endings) and not _could_be_from_canvas(item, owner)
        # Canvas never gives one student two files of one name, so these are different students.
        if repeats[owner.id, owner.rest] > 1 or (looks_homemade and len(endings) > 1):
            continue
        id_is_shared = len(names[owner.id]) > 1
        name_is_shared = bool(endings) and len(personal[owner.name, ""]) > 1
        sure = _is_sure(item, owner, looks_homemade or name_is_shared or id_is_shared)
        key = f"{owner.id} {owner.name}" if id_is_shared else owner.id
        checked[item] = replace(owner, sure=sure, key=key)
    return checked


def _could_be_from_canvas(item: Item, owner: Owner) -> bool:
    """Canvas names only files, and starts each with a person's name in lower case."""
    return not item.is_folder and owner.name == owner.name.lower() and not is_generic(owner.name)


def _is_sure(item: Item, owner: Owner, is_suspect: bool) -> bool:
    if not item.is_bundle:  # Cameras and logs also put numbers between underscores.
        return bool(item.module) or item.name.endswith(".html")
    starts_with_a_date = re.match(r"20\d\d_\d\d?_\d\d?_", item.name)
    return owner.late or not (starts_with_a_date or is_suspect)


_HEADING = r"(?s)(.*) [(（]\d+[)）]"


def _name_columns(sheet: Sheet) -> list[int]:
    """An export has one column of names, or else the last name and the first before the id."""
    student = sheet.column("Student", "Student Name")
    return list(range(sheet.column("ID") or 0)) if student is None else [student]


def _required_columns(sheet: Sheet) -> list[int | None]:
    return [*_name_columns(sheet), sheet.column("ID"), sheet.column("Section")]


def _read_export(sheet: Sheet) -> Contents:
    key, names = sheet.column("ID"), _name_columns(sheet)
    logins = [n for n, heading in enumerate(sheet.headings) if heading.startswith("sis ")]
    people, points = [], None
    for row in sheet.rows:
        name = ", ".join(filter(None, (row[n] for n in names)))
        if number := re.fullmatch(r"(\d+)(?:[.,]0+)?", row[key]):
            if name != "Student, Test":  # The teacher's own view of the course.
                people.append(GradebookRow(row, name, number[1], tuple(row[n] for n in logins)))
        elif name and not row[key]:
            points = points or row  # "Points Possible", in any language.
    found = headings_like(_HEADING, sheet.header.cells)
    return people, {n: Column(m[1], points[n] if points else None) for n, m in found.items()}


def _is_export(headings: list[str]) -> object:
    names = {cell.casefold() for cell in headings}
    return "id" in names and (headings_like(_HEADING, headings) or "section" in names)


CANVAS = Site(
    "Canvas",
    _read_names,
    _is_export,
    _read_export,
    _required_columns,
    "it lacks the assignment's number in brackets, without which Canvas makes a new column",
    "Canvas downloads only the last attempt; SpeedGrader has any earlier one",
    placeholder="-|N/A",  # Not assigned to them, or anonymous and not yet posted.
    names_tell_lateness=True,
    has_teams=True,
    team_has_members_id=True,
    separators=",;",
)
