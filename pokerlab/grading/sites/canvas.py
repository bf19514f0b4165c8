"""Canvas: its downloads, its gradebook, and its names for feedback."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import median

from pokerlab.checker.submission import ARCHIVE, PYTHON, module_of
from pokerlab.grading.common.file_names import is_generic
from pokerlab.grading.common.sheets import Sheet
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.site import (
    Column,
    Contents,
    Listed,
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


def _readings(name: str) -> list[re.Match[str]]:
    """Both a student's name and a file's may hold numbers, so the two ids may be anywhere."""
    if quiz := re.search(r"[1-9]\d*_question_\d+_\d+_", name):
        starts = [quiz.start()]
    else:
        starts = [0, *(underscore.end() for underscore in re.finditer("_", name))]
    found = [reading for start in starts if (reading := _NAME.match(name, start))]
    is_labelled = found and (found[0]["late"] or found[0]["id"].startswith("anon"))
    return found[:1] if is_labelled else found


def _read_names(items: list[Item]) -> dict[Item, Owner]:
    readings = {item: found for item in items if (found := _readings(item.name[:500]))}
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0]["file"]]
    usual = {part: median(len(r[part]) for r in clear) for part in ("id", "file") if clear}

    def likelihood(reading: re.Match[str]) -> tuple[object, ...]:
        lengths = {part: len(reading[part] or "") for part in ("id", "file")}
        # A class's files were numbered in the same weeks, and its students over the years.
        oddness = sum(abs(lengths[p] - n) * (2 if p == "file" else 1) for p, n in usual.items())
        oddness += 2 * bool(re.search(r"_\d{3,}_$", reading.string[: reading.start()]))
        known = bool(module_of(reading["rest"] or "")) or bool(reading["entry"])
        return known, reading.start() > 0, -oddness, min(4, *lengths.values())

    owners = {}
    for item, found in readings.items():
        reading = max(found, key=likelihood) if found[1:] else found[0]
        name, person = item.name[: reading.start()].removesuffix("_"), reading["id"]
        rest = reading["rest"] or reading["entry"]
        original = _RENAMED.sub("", rest)
        if PYTHON.search(rest) and (module_of(original) or not module_of(rest)):
            rest = original
        # Canvas takes bare numbers for the ids, and shows feedback as the type of file it answers.
        label = re.sub(r"^(?=\d+$)", "n", re.sub(r"_(?=\d)|(?<=\d)_", "", name))
        kind = "zip" if item.is_folder else rest.lower().rpartition(".")[2].replace("py", "txt")
        reply = f"{label}_{person}_{reading['file']}_feedback.{kind}".lstrip("_")
        owners[item] = Owner(
            name or "anonymous",
            person,
            person,
            rest,
            reply if kind in ("txt", "zip") else "",
            order=int(reading["file"] or 0),
            late=bool(reading["late"]),
        )
    return _weighed(owners)


def _weighed(owners: Mapping[Item, Owner]) -> dict[Item, Owner]:
    """Doubt names like CS_101_11_ann.zip, in which the student follows the numbers."""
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

    weighed = {}
    for item, owner in owners.items():
        endings = personal[owner.name, owner.id]
        unlike = bool(endings) and (
            item.is_folder or owner.name != owner.name.lower() or is_generic(owner.name)
        )
        # Canvas never gives one student two files of one name. Rather split than merge.
        if repeats[owner.id, owner.rest] > 1 or (unlike and len(endings) > 1):
            continue
        shared = len(names[owner.id]) > 1
        if item.is_bundle:
            dated = re.match(r"20\d\d_\d\d?_\d\d?_", item.name)
            varied = endings and len(personal[owner.name, ""]) > 1
            sure = owner.late or not (dated or unlike or varied or shared)
        else:  # Cameras and logs also put numbers between underscores.
            sure = bool(item.module) or item.name.endswith(".html")
        key = f"{owner.id} {owner.name}" if shared else owner.id
        weighed[item] = replace(owner, sure=sure, key=key)
    return weighed


_HEADING = r"(?s)(.*) [(（]\d+[)）]"


def _read_export(sheet: Sheet) -> Contents:
    key, student = sheet.column("ID"), sheet.column("Student", "Student Name")
    names = (
        range(key or 0) if student is None else [student]
    )  # Or else the last name and the first.
    logins = [n for n, heading in enumerate(sheet.headings) if heading.startswith("sis ")]
    people, points = [], None
    for row in sheet.rows:
        name = ", ".join(filter(None, (row[n] for n in names)))
        if number := re.fullmatch(r"(\d+)(?:[.,]0+)?", row[key]):
            if name != "Student, Test":  # The teacher's own view of the course.
                people.append(Listed(row, name, number[1], tuple(row[n] for n in logins)))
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
    "it lacks the assignment's number in brackets, without which Canvas makes a new column",
    "Canvas downloads only the last attempt; SpeedGrader has any earlier one",
    no_grade="-|N/A",  # Not assigned to them, or anonymous and not yet posted.
    has_teams=True,
    team_has_members_id=True,
)
