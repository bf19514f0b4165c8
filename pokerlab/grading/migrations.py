"""Reading the class out of a format-1 folder, which kept no list of students and no files."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import PurePosixPath

from pokerlab.assignment.rubric import POINTS, Score
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.grading import sheets
from pokerlab.grading.names import file_stem
from pokerlab.grading.records import Record, digest
from pokerlab.grading.store import Store, read_report
from pokerlab.text import decode

Cells = Mapping[str, str]
_SUMMARY = re.compile(r"(?i)(?:class )?(?:mean|average|avg|median|total|minimum|maximum):?")


def students(store: Store) -> list[Record]:
    """Take each student from the newest table that has them, with the findings that were saved."""
    if not (store.home / "results-1").is_dir():
        return []
    feedback = {p.name: decode(p.read_bytes()) for p in sorted(store.out.glob("feedback/*.txt"))}
    reports = []
    for path in sorted(store.home.glob("results-1/*.json")):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            reports.append(read_report(json.loads(path.read_bytes())))
    tables = list(_tables(store)) or [(True, [_row_of(*file) for file in feedback.items()])]

    records: dict[tuple[str, str], Record] = {}
    for edited, rows in tables:
        for row in (row for row in rows if row.get("student") or row.get("id")):
            if not row.get("feedback") and _SUMMARY.fullmatch(row.get("student", "")):
                continue
            text = feedback.get(PurePosixPath(row.get("feedback", "")).name, "")
            record = _record(row, text, reports)
            newest = records.setdefault((record.key, record.name), record)
            if edited and _was_corrected(row, text, reports if newest is not record else []):
                newest.by_hand = record.total
    return list(records.values())


def _was_corrected(row: Cells, feedback: str, earlier: list[Report]) -> bool:
    """Tell a total that was typed in from one that the checker gave, even to earlier files."""
    parts = [sheets.number_in(row.get(part, "")) for part in POINTS]
    total = sheets.number_in(row.get("total", ""))
    if total is None or None in parts or total != sum(filter(None, parts)):
        return total is not None
    told = sheets.number_in(_row_of("", feedback).get("total", ""))
    return total != told and all(parts != [p.score for p in report.parts] for report in earlier)


def _tables(store: Store) -> Iterator[tuple[bool, list[Cells]]]:
    """Yield whether each table was edited, and its rows: untouched ones first, the newest first."""
    order = {sha: place for place, sha in enumerate(store.written)}
    paths = [p for p in store.out.glob("grades*.csv") if re.fullmatch(r"grades(-\d+)?", p.stem)]
    tables = [sheets.read_bytes(path) for path in sorted(paths, reverse=True)]
    for data in sorted(tables, key=lambda data: -order.get(digest(data), -1)):
        with contextlib.suppress(ValueError):
            if sheet := sheets.parse(data, lambda cells: {"student", "total"} <= set(cells)):
                rows = [dict(zip(sheet.header.cells, r.cells, strict=False)) for r in sheet.rows]
                yield not store.is_ours(data), list(rows)


def _row_of(name: str, feedback: str) -> Cells:
    """Make a row again from a feedback file."""
    who = re.match(r"Project 4: (.*?)(?: \(([^()]*)\))?\n", feedback)
    if not who:
        return {}
    scores = re.findall(rf"\b(Score|{'|'.join(POINTS)}):?\s+(\d+)/\d+", feedback)
    cells = {part.replace("Score", "total"): score for part, score in reversed(scores)}
    return {"student": who[1], "id": who[2] or "", "feedback": name, **cells}


def _record(row: Cells, feedback: str, reports: list[Report]) -> Record:
    def as_typed(cell: str) -> str:
        escape = r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))"
        return re.sub(escape, lambda code: chr(int(code[1] or code[2], 16)), sheets.from_cell(cell))

    name, number = as_typed(row.get("student", "")), as_typed(row.get("id", ""))
    record = Record("", number.lstrip("0") or name, name, number, late=bool(row.get("late")))
    if stem := re.sub(r"-\d+$", "", PurePosixPath(row.get("feedback", "")).stem):
        record.stem = stem if re.fullmatch(r"\w+", stem) else file_stem(stem)
    record.total = sheets.number_in(row.get("total", ""))
    review = as_typed(row.get("review", ""))
    scores = {part: s for part in POINTS if (s := sheets.number_in(row.get(part, ""))) is not None}
    if len(scores) < len(POINTS):
        record.unread = review.removeprefix("Not graded: ") or "its row has no scores."
    else:
        report = Report(_parts(scores, feedback, reports), [review] if review else [])
        record.kept, record.best = asdict(report), report.score / report.max_score
    return record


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
