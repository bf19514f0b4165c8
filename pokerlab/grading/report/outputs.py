"""Writing the results. No grade is decided here."""

import contextlib
import csv
import io
from collections.abc import Mapping
from dataclasses import replace

from pokerlab.grading.common.file_names import portable
from pokerlab.grading.common.sheets import as_cell
from pokerlab.grading.folder.store import Memory, Store
from pokerlab.grading.grades import suggestions as offers
from pokerlab.grading.grades.grade import TO_MARK, Grade
from pokerlab.grading.grades.questions import Flag, Reason
from pokerlab.grading.grades.results import Results
from pokerlab.grading.report import uploads
from pokerlab.grading.report.feedback import feedback
from pokerlab.grading.report.pages import pages
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster import overrides

FOLDERS = ("feedback", "students", "pairs", "submissions", "upload")
_NOTES = ("late", "review", "feedback", "submitted", "download", "override")


def write(run: Run, store: Store, memory: Memory) -> Run:
    """Return the run, with what there is to say about the files that were written."""

    def stage(name: str, content: bytes) -> str:
        return store.stage(name, content, memory)

    results = run.results
    texts = {one: feedback(one, results.assignment) for one in results.grades}
    notes = uploads.gradebook(results, texts, run.is_export_old, stage)
    notes += uploads.feedback_zip(results, texts, stage)
    # Someone may upload the file of the usual name without a thought.
    stale = [
        Flag(Reason.GRADEBOOK, f"{usual} was edited, so it has old grades. Upload {used} instead.")
        for usual, used in store.renamed.items()
    ]
    run = replace(run, uploads=notes, results=replace(results, flags=[*results.flags, *stale]))

    names = {one: stage(f"feedback/{one.student.stem}.txt", texts[one].encode()) for one in texts}
    for one in results.grades:
        with contextlib.suppress(ValueError):  # A saved file is damaged, which its page says.
            for module, (_, content) in store.files(one.student.group.files).items():
                stage(f"submissions/{one.student.stem}/{portable(module)}.py", content)
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    stage("grades.csv", _table(run, names).encode("utf-8-sig"))
    if rows := _unmarked(results):
        stage(TO_MARK, "\r\n".join([overrides.header(), *rows, ""]).encode("utf-8-sig"))
    for name, page in pages(run, store, memory):
        stage(name, page.encode())
    store.publish(memory)
    overrides.start(store.out, by_id=any(one.student.id for one in results.grades))
    return replace(run, renamed=store.renamed)


def _unmarked(results: Results) -> list[str]:
    """List an empty row for each part that is still to be marked by hand."""
    rows = []
    for part in results.assignment.by_hand:
        for one in results.grades:
            if one.report and one.total is None and one.scores.by_part[part] is None:
                rows.append(offers.blank(one.scores, "mark it", part).row)
    return rows


def _table(run: Run, feedback_names: Mapping[Grade, str]) -> str:
    table = io.StringIO()
    sheet = csv.writer(table)
    sheet.writerow(["student", "id", "total", *map(as_cell, run.results.assignment.parts), *_NOTES])
    for one in run.results.grades:
        student = one.student
        said = (
            f"{o.part} {o.value}".strip() + f": {o.comment}" * bool(o.comment)
            for o in student.overrides
        )
        review = [*map(str, one.flags), *map(str, run.likenesses.get(student, ()))]
        notes = [
            "late" if student.group.late else "",
            " ".join(review),
            feedback_names[one],
            student.submitted,
            student.group.history[-1].download.name if student.group.history else "",
            " | ".join(" ".join(text.split()) for text in said),
        ]
        who = map(as_cell, (student.name, student.id))
        sheet.writerow([*who, one.total, *one.scores.by_part.values(), *map(as_cell, notes)])
    return table.getvalue()
