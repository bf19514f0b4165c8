"""Opening a results folder of stored format 1, 2 or 3. Nothing else knows of those.

In formats 1 and 2, each student's row becomes a hand-in. Old files in .pokerlab are left alone.
"""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import PurePosixPath
from typing import Any

from pokerlab.assignment.rubric import POINTS, Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.grading.common import sheets
from pokerlab.grading.common.file_names import file_stem
from pokerlab.grading.downloads.submissions import Download, HandIn, digest
from pokerlab.grading.folder.store import Export, Kept, Memory, Store, read_or_nothing
from pokerlab.grading.gradebook import export as gradebooks
from pokerlab.grading.gradebook.history import Origin, grades_in, origins_of
from pokerlab.grading.grades.checking import read_report
from pokerlab.grading.roster.groups import version_of
from pokerlab.grading.sites.site import PLAIN, Owner
from pokerlab.text import decode

Cells = Mapping[str, str]
_SUMMARY = re.compile(r"(?i)(?:class )?(?:mean|average|avg|median|total|minimum|maximum):?")
_EARLIER = "earlier"  # Format 1 did not keep the downloads' names.
_ENOUGH_OF_A_DIGEST = 16  # The last line of the log may be torn.


def migrate(store: Store, version: int, saved: dict[str, Any] | None) -> Memory:
    """`saved` is class.json. Format 1 has none, and nor has a new folder."""
    if saved and version == 3:
        return _format_3(store, saved)
    log = read_or_nothing(store.home / "written-1.txt").decode("ascii", "replace")
    if saved is None and not (store.home / "results-1").is_dir():
        return Memory()

    def when_written(content: bytes) -> int:
        return log.find(digest(content)[:_ENOUGH_OF_A_DIGEST])

    memory = Memory(revision=1)
    rows = _format_2(store, saved, memory) if saved else _format_1(store, when_written)
    downloads = defaultdict(list)
    for name, hand_in, _ in sorted(rows, key=lambda row: row[1].site == PLAIN):
        downloads[name].append(hand_in)
    earlier_files = sorted(path.name for path in store.home.glob("files-2/*"))
    for name, hand_ins in downloads.items():
        decision = ("", f"{len(hand_ins)} from before this version of pokerlab")
        download = Download(name, hand_ins, [], [decision], earlier_files)
        memory.downloads.append(Kept(name, store.keep(download.to_bytes()), memory.next_number))
    reported = {
        one.stem: [one.owner.name, total, version_of(one.files, [one]), ""]
        for _, one, total in rows
    }
    memory.reported = {"settings": memory.settings, "students": reported, "absent": {}}
    for path in (path for path in store.out.rglob("*") if store.home not in path.parents):
        if re.fullmatch(r"\.[0-9a-f]{16}\.tmp", path.name):
            path.unlink()  # A killed run left it.
        elif path.is_file() and when_written(content := path.read_bytes()) >= 0:
            memory.outputs[path.relative_to(store.out).as_posix()] = [digest(content)]
    return memory


def _format_3(store: Store, saved: dict[str, Any]) -> Memory:
    kept = {key: saved[key] for key in ("settings", "uploaded", "occasions", "outputs", "revision")}
    memory = Memory(**kept)
    for download in saved["downloads"]:
        memory.downloads.append(Kept(**download, number=memory.next_number))
    if reported := saved["reported"]:
        memory.reported = reported | {"absent": dict.fromkeys(reported.get("absent", ()), "")}
    if saved["export"]:
        memory.export = Export(**saved["export"])
        _judge_the_export(store, memory, saved["first_export"])
    return memory


def _judge_the_export(store: Store, memory: Memory, first_export: str) -> None:
    """Older formats did not keep which uploads came before the export, so it counts as new."""
    export, assignment = memory.export, Assignment.from_json(memory.settings)
    assert export

    def read(data: bytes) -> gradebooks.Gradebook | None:
        with contextlib.suppress(ValueError):
            return gradebooks.read(export.name, data, None, False, assignment, export)
        return None

    if filled := read(read_or_nothing(store.out / "upload" / export.name)):
        for number, grade in grades_in(filled).items():
            if grade in (earlier_grades := memory.uploaded.get(number, [])):
                earlier_grades.remove(grade)
                earlier_grades.append(grade)
    if first := read(read_or_nothing(store.home / "files" / first_export)):
        memory.first_grades = grades_in(first)
    if book := read(read_or_nothing(store.home / "files" / export.content)):
        origins = origins_of(book, memory.uploaded, memory.first_grades)
        export.origins = {n: origin for n, origin in origins.items() if origin != Origin.EMPTY}


Row = tuple[str, HandIn, Score | None]  # With its download's name, and its last total.


def _format_2(store: Store, saved: dict[str, Any], memory: Memory) -> list[Row]:
    assignment = Assignment.from_json(saved["settings"])
    memory.settings = assignment.to_json()
    records = saved["students"]
    # Namesakes must share a download, since that is what makes them two students.
    homes = {old["key"]: old["download"] for old in records if old["site"] == PLAIN}
    rows, versions = [], {"none": digest([])}
    for old in records:
        hand_in = _record(old, store, assignment)
        versions[old["version"]] = version_of(hand_in.files, [hand_in])
        download = homes[old["key"]] if old["site"] == PLAIN else old["download"]
        rows.append((download or _EARLIER, hand_in, old["total"]))
    memory.occasions = {
        row_key: [versions.get(v, v), ""] for row_key, v in saved["overrides"].items()
    }

    if saved["gradebook"]:
        name, content, column = saved["gradebook"]
        memory.export = Export(name, _kept_again(content, store), column)
        # The last upload is all that tells which grades the site may have had from here.
        totals = {old["total"] for old in records} - {None}
        with contextlib.suppress(ValueError):
            filled = read_or_nothing(store.out / "upload" / name)
            book = gradebooks.read(name, filled, column, False, assignment, None)
            for one in book.listed.everyone:
                if (grade := book.number_of(one)) is not None and grade in totals:
                    memory.uploaded[one.id] = [grade]
        _judge_the_export(store, memory, content)
    return rows


def _kept_again(name: str, store: Store) -> str:
    if digest(content := read_or_nothing(store.home / "files-2" / name)) == name:
        store.keep(content)
    return name


def _record(old: dict[str, Any], store: Store, assignment: Assignment) -> HandIn:
    """Read one of format 2's students. One with no site came from format 1."""
    site, name = old["site"] or PLAIN, old["name"]
    key = f"{old['id']} {name}" if site == "Moodle" else old["key"]
    file_id = re.search(r"_(\d+)_feedback\.\w+$", old["reply"])
    owner = Owner(
        name, "" if old["site"] == PLAIN else old["id"], key, "", old["reply"], old["sent"]
    )
    order = int(file_id[1]) if file_id else 0
    owner = replace(owner, order=order, late=old["late"], number=old["number"])
    files = {
        module: [file, _kept_again(sha, store)] for module, (file, sha) in old["files"].items()
    }
    remarks, doubts = old["remarks"], old["doubts"]
    fell = f"The score fell from {tidy(round(old['best'] * assignment.total, 2))}."
    if old["fell"] and old["vanished"]:
        gone = ", ".join(f"{module}.py" for module in old["vanished"])
        doubts = [*doubts, f"{fell} Files vanished: {gone}. Give the earlier download again."]
    elif old["fell"]:
        remarks = [*remarks, fell]
    hand_in = HandIn(site, owner, old["section"], files, old["unread"], remarks, doubts)
    hand_in = replace(hand_in, stem=old["stem"], report=old["kept"])
    if old["by_hand"] is not None and (not old["site"] or old["by_hand"] != old["total"]):
        return _edited_to(hand_in, old["by_hand"], stands=not old["site"])
    return hand_in


def _edited_to(hand_in: HandIn, total: Score, stands: bool = True) -> HandIn:
    flag = f"grades.csv was edited to give {total}. Set that as the total, if it still holds."
    return replace(
        hand_in, total=total if stands else None, owner_flags=[*hand_in.owner_flags, flag]
    )


def _format_1(store: Store, when_written: Callable[[bytes], int]) -> list[Row]:
    """Take each student from the newest table that has them, with the findings that were saved."""
    feedback = {p.name: decode(p.read_bytes()) for p in sorted(store.out.glob("feedback/*.txt"))}
    reports = []
    for path in sorted(store.home.glob("results-1/*.json")):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            parts = json.loads(path.read_bytes())["parts"]
            reports.append(
                read_report({"parts": [p | {"max_score": 0} for p in parts], "review": []})
            )
    tables = list(_tables(store, when_written)) or [
        (True, [_row_of(*file) for file in feedback.items()])
    ]

    found: dict[tuple[str, str], Row] = {}
    for edited, rows in tables:
        for row in (row for row in rows if row.get("student") or row.get("id")):
            if not row.get("feedback") and _SUMMARY.fullmatch(row.get("student", "")):
                continue
            text = feedback.get(PurePosixPath(row.get("feedback", "")).name, "")
            hand_in, total = _hand_in(row, text, reports), sheets.number_in(row.get("total", ""))
            key = hand_in.owner.key, hand_in.owner.name
            _, newest, _ = found.setdefault(key, (_EARLIER, hand_in, total))
            is_corrected = edited and _was_corrected(
                row, text, reports if newest is not hand_in else []
            )
            if is_corrected and total is not None:
                found[key] = _EARLIER, _edited_to(replace(newest, owner_flags=[]), total), total
    return list(found.values())


def _was_corrected(row: Cells, feedback: str, earlier: list[Report]) -> bool:
    """Tell a total that was typed in from one that the checker gave, even to earlier files."""
    parts = [sheets.number_in(row.get(part, "")) for part in POINTS]
    total = sheets.number_in(row.get("total", ""))
    if total is None or None in parts or total != sum(filter(None, parts)):
        return total is not None
    reported = sheets.number_in(_row_of("", feedback).get("total", ""))
    return total != reported and all(parts != [p.score for p in report.parts] for report in earlier)


def _tables(
    store: Store, when_written: Callable[[bytes], int]
) -> Iterator[tuple[bool, list[Cells]]]:
    """Yield whether each table was edited, and its rows: untouched ones first, the newest first."""
    paths = [p for p in store.out.glob("grades*.csv") if re.fullmatch(r"grades(-\d+)?", p.stem)]
    tables = [sheets.read_bytes(path) for path in sorted(paths, reverse=True)]
    for data in sorted(tables, key=lambda data: -when_written(data)):
        with contextlib.suppress(ValueError):
            if sheet := sheets.parse(data, lambda cells: {"student", "total"} <= set(cells)):
                rows = [dict(zip(sheet.header.cells, r.cells, strict=False)) for r in sheet.rows]
                yield when_written(data) < 0, list(rows)


def _row_of(name: str, feedback: str) -> Cells:
    """Make a row again from a feedback file."""
    who = re.match(r"Project 4: (.*?)(?: \(([^()]*)\))?\n", feedback)
    if not who:
        return {}
    scores = re.findall(rf"\b(Score|{'|'.join(POINTS)}):?\s+(\d+)/\d+", feedback)
    cells = {part.replace("Score", "total"): score for part, score in reversed(scores)}
    return {"student": who[1], "id": who[2] or "", "feedback": name, **cells}


def _hand_in(row: Cells, feedback: str, reports: list[Report]) -> HandIn:
    def as_typed(cell: str) -> str:
        escape = r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))"
        return re.sub(escape, lambda code: chr(int(code[1] or code[2], 16)), sheets.from_cell(cell))

    name, number = as_typed(row.get("student", "")), as_typed(row.get("id", ""))
    owner = Owner(name, number, number.lstrip("0") or name, "", late=bool(row.get("late")))
    stem = re.sub(r"-\d+$", "", PurePosixPath(row.get("feedback", "")).stem)
    hand_in = HandIn(
        PLAIN, owner, stem=stem and (stem if re.fullmatch(r"\w+", stem) else file_stem(stem))
    )
    review = as_typed(row.get("review", ""))
    scores = {part: s for part in POINTS if (s := sheets.number_in(row.get(part, ""))) is not None}
    if len(scores) < len(POINTS):
        return replace(
            hand_in, unread=review.removeprefix("Not graded: ") or "its row has no scores."
        )
    report = Report(_parts(scores, feedback, reports), [review] if review else [])
    return replace(hand_in, report=asdict(report))


def _parts(scores: Mapping[str, Score], feedback: str, reports: list[Report]) -> list[Part]:
    """No saved result names its student, but a student's feedback quotes every finding."""
    text = "".join(feedback.split())

    def quoted(part: Part) -> bool:
        return all("".join(finding.message.split()) in text for finding in part.findings)

    parts = []
    for name, score in scores.items():
        found = (p for r in reports for p in r.parts if p.name == name and p.findings and quoted(p))
        findings = max((part.findings for part in found), key=len, default=[])
        if score < POINTS[name] and not findings:
            findings = [Finding("", "See the feedback that you were given before.")]
        parts.append(Part(name, score, POINTS[name], findings))
    return parts
