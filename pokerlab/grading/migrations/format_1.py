"""Format 1 kept no list of students and none of their files, so its outputs are read instead."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import PurePosixPath

from pokerlab.assignment.rubric import POINTS, Score
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.grading.common import sheets
from pokerlab.grading.common.file_names import file_stem
from pokerlab.grading.downloads.submissions import SiteSubmission
from pokerlab.grading.folder.store import Store
from pokerlab.grading.migrations.student_lists import (
    UNKNOWN_DOWNLOAD,
    OldStudent,
    WriteLog,
    with_edited_total,
)
from pokerlab.grading.sites.site import PLAIN, Owner
from pokerlab.text import decode

_Row = Mapping[str, str]  # A row of grades.csv, by heading.
_SUMMARY = re.compile(r"(?i)(?:class )?(?:mean|average|avg|median|total|minimum|maximum):?")


def read(store: Store) -> list[OldStudent]:
    """Take each student from the newest table that has them, with the findings that were saved."""
    feedback = {p.name: decode(p.read_bytes()) for p in sorted(store.out.glob("feedback/*.txt"))}
    reports = list(_saved_reports(store))
    tables = list(_tables(store, WriteLog(store)))
    if not tables:
        tables = [(True, [_row_from_feedback(name, text) for name, text in feedback.items()])]

    found: dict[tuple[str, str], OldStudent] = {}
    for was_edited, rows in tables:
        for row in filter(_is_a_student, rows):
            text = feedback.get(PurePosixPath(row.get("feedback", "")).name, "")
            submission = _submission(row, text, reports)
            total = sheets.number_in(row.get("total", ""))
            key = submission.owner.key, submission.owner.name
            newest = found.setdefault(key, OldStudent(UNKNOWN_DOWNLOAD, submission, total))
            earlier_reports = [] if newest.submission is submission else reports
            if was_edited and total is not None and _was_typed(total, row, text, earlier_reports):
                edited = with_edited_total(replace(newest.submission, owner_warnings=[]), total)
                found[key] = OldStudent(UNKNOWN_DOWNLOAD, edited, total)
    return list(found.values())


def _is_a_student(row: _Row) -> bool:
    is_summary = not row.get("feedback") and _SUMMARY.fullmatch(row.get("student", ""))
    return bool(row.get("student") or row.get("id")) and not is_summary


def _saved_reports(store: Store) -> Iterator[Report]:
    for path in sorted(store.home.glob("results-1/*.json")):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            parts = [part | {"max_score": 0} for part in json.loads(path.read_bytes())["parts"]]
            yield Report.from_saved({"parts": parts, "review": []})


def _was_typed(total: Score, row: _Row, feedback: str, earlier_reports: list[Report]) -> bool:
    """Tell a total that the teacher typed from one that the checker gave, even to earlier files."""
    parts = [sheets.number_in(row.get(part, "")) for part in POINTS]
    if None in parts or total != sum(filter(None, parts)):
        return True
    in_feedback = sheets.number_in(_row_from_feedback("", feedback).get("total", ""))
    earlier_scores = [[part.score for part in report.parts] for report in earlier_reports]
    return total != in_feedback and parts not in earlier_scores


def _tables(store: Store, log: WriteLog) -> Iterator[tuple[bool, list[_Row]]]:
    """Yield whether each table was edited, and its rows. Unedited ones come first, newest first."""
    paths = [p for p in store.out.glob("grades*.csv") if re.fullmatch(r"grades(-\d+)?", p.stem)]
    tables = [sheets.read_bytes(path) for path in sorted(paths, reverse=True)]
    for data in sorted(tables, key=lambda data: -log.position(data)):
        with contextlib.suppress(ValueError):
            if sheet := sheets.parse(data, lambda cells: {"student", "total"} <= set(cells)):
                rows = [dict(zip(sheet.header.cells, r.cells, strict=False)) for r in sheet.rows]
                yield log.position(data) < 0, list(rows)


def _row_from_feedback(name: str, feedback: str) -> _Row:
    who = re.match(r"Project 4: (.*?)(?: \(([^()]*)\))?\n", feedback)
    if not who:
        return {}
    scores = re.findall(rf"\b(Score|{'|'.join(POINTS)}):?\s+(\d+)/\d+", feedback)
    cells = {part.replace("Score", "total"): score for part, score in reversed(scores)}
    return {"student": who[1], "id": who[2] or "", "feedback": name, **cells}


def _unescaped(cell: str) -> str:
    escape = r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))"
    return re.sub(escape, lambda code: chr(int(code[1] or code[2], 16)), sheets.from_cell(cell))


def _submission(row: _Row, feedback: str, reports: list[Report]) -> SiteSubmission:
    name, number = _unescaped(row.get("student", "")), _unescaped(row.get("id", ""))
    owner = Owner(name, number, number.lstrip("0") or name, "", late=bool(row.get("late")))
    stem = re.sub(r"-\d+$", "", PurePosixPath(row.get("feedback", "")).stem)
    submission = SiteSubmission(
        PLAIN, owner, stem=stem if re.fullmatch(r"\w*", stem) else file_stem(stem)
    )
    review = _unescaped(row.get("review", ""))
    scores = {part: s for part in POINTS if (s := sheets.number_in(row.get(part, ""))) is not None}
    if len(scores) < len(POINTS):
        reason = review.removeprefix("Not graded: ") or "its row has no scores."
        return replace(submission, unread=reason)
    report = Report(_parts(scores, feedback, reports), [review] if review else [])
    return replace(submission, report=asdict(report))


def _parts(scores: Mapping[str, Score], feedback: str, reports: list[Report]) -> list[Part]:
    """No saved report names its student, but a student's feedback quotes every finding."""
    text = "".join(feedback.split())

    def is_quoted(part: Part) -> bool:
        return all("".join(finding.message.split()) in text for finding in part.findings)

    parts = []
    for name, score in scores.items():
        saved = (part for report in reports for part in report.parts if part.name == name)
        findings = max((part.findings for part in saved if is_quoted(part)), key=len, default=[])
        if score < POINTS[name] and not findings:
            findings = [Finding("", "See the feedback that you were given before.")]
        parts.append(Part(name, score, POINTS[name], findings))
    return parts
