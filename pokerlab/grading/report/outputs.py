"""Writing a run's outputs. No grade is decided here."""

import csv
import functools
import io
from collections.abc import Mapping
from dataclasses import replace

from pokerlab.grading.common.file_names import portable
from pokerlab.grading.common.sheets import as_cell
from pokerlab.grading.folder.memory import Memory
from pokerlab.grading.folder.store import UPLOAD, Store
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.results import Results
from pokerlab.grading.grades.work import TO_MARK
from pokerlab.grading.report import uploads
from pokerlab.grading.report.feedback import feedback
from pokerlab.grading.report.pages import pages
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster import overrides, overrides_file

FOLDERS = ("feedback", "students", "pairs", "submissions", UPLOAD)
_TEXT_COLUMNS = ("late", "review", "feedback", "submitted", "download", "override", "notes")
_CSV_ENCODING = "utf-8-sig"  # Excel reads a file as UTF-8 only if it has a byte-order mark.
_MAX_LIKENESSES = 3  # In one cell of grades.csv. The student's page lists them all.
_MAX_CELL_LENGTH = 4000


def write(run: Run, store: Store, memory: Memory) -> Run:
    """Write every output. Return the run, with the notes about those files added."""
    stage = functools.partial(store.stage, memory=memory)
    results = run.results
    texts = {one: feedback(one, results.assignment) for one in results.grades}
    notes = uploads.write_grades(results, texts, stage) + uploads.write_feedback(
        results, texts, stage
    )
    for usual, used in store.renamed.items():
        notes.append(f"Do not upload {usual}: it was edited, so it is out of date. Use {used}.")
    run = replace(run, upload_notes=notes)

    names = {one: stage(f"feedback/{one.student.stem}.txt", texts[one].encode()) for one in texts}
    for one in results.grades:
        for module, (_, content) in store.files(one.student.group.files).items():
            stage(f"submissions/{one.student.stem}/{portable(module)}.py", content)
    stage("grades.csv", _table(run, names).encode(_CSV_ENCODING))
    if rows := _rows_to_mark(results):
        stage(TO_MARK, "\r\n".join([overrides.HEADER, *rows, ""]).encode(_CSV_ENCODING))
    for name, page in pages(run, store, memory):
        stage(name, page.encode())
    store.publish(memory)
    overrides_file.create(store.out)
    return replace(run, renamed=store.renamed)


def _rows_to_mark(results: Results) -> list[str]:
    """List an empty row for each part that is still to be marked by hand."""
    return [
        suggestions.blank(one.scores, "mark it", part).rows[0]
        for part in results.assignment.by_hand
        for one in results.grades
        if one.report and one.total is None and one.scores.by_part[part] is None
    ]


def _table(run: Run, feedback_names: Mapping[Grade, str]) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    parts = map(as_cell, run.results.assignment.parts)
    writer.writerow(["student", "id", "total", *parts, *_TEXT_COLUMNS])
    for one in run.results.grades:
        student, attempts = one.student, one.student.group.attempts
        texts = {
            "late": "late" if student.group.late else "",
            "review": _review(one, run),
            "feedback": feedback_names[one],
            "submitted": student.submitted,
            "download": attempts[-1].download.name if attempts else "",
            "override": " | ".join(map(_describe_override, student.overrides)),
            "notes": " ".join(one.notes),
        }
        scores = [one.total, *one.scores.by_part.values()]
        cells = [_cell(texts[column]) for column in _TEXT_COLUMNS]
        writer.writerow([_cell(student.name), _cell(student.id), *scores, *cells])
    return table.getvalue()


def _review(one: Grade, run: Run) -> str:
    sentences = ["Held.", *map(str, one.questions)] if one.is_held else []
    likenesses = run.likenesses.get(one.student, ())
    sentences += map(str, likenesses[:_MAX_LIKENESSES])
    if len(likenesses) > _MAX_LIKENESSES:
        sentences.append("The student's page lists more.")
    return " ".join(sentences)


def _describe_override(row: overrides.Override) -> str:
    text = f"{row.part} {row.value}".strip()
    return f"{text}: {' '.join(row.comment.split())}" if row.comment else text


def _cell(text: str) -> str:
    if len(text) > _MAX_CELL_LENGTH:
        text = f"{text[:_MAX_CELL_LENGTH]}... (see the student's page)"
    return as_cell(text)
