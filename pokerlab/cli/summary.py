"""What grade prints: what the upload changes, then the questions, then everything routine.

Lists are shortened to fit a screen, or two if there is much to answer. The report has them all.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pokerlab.grading.grades.causes import Cause
from pokerlab.grading.grades.questions import in_words
from pokerlab.grading.report import uploads
from pokerlab.grading.report.run import Run
from pokerlab.grading.similarity.copies import clusters
from pokerlab.text import printable, some

_SCREEN_ROWS, _SCREEN_COLUMNS = 24, 100
# What to try, in order: the length of the important lists, that of the routine ones, and the number
# of screens that the result may fill. The routine lists are shortened first.
_LAYOUTS = ((20, 20, 1), (20, 5, 1), (20, 2, 1), (20, 0, 1), (10, 0, 2), (5, 0, 2), (3, 0, 2))
_MIN_NAMES = 3  # In a list on one line.
_MIN_DOWNLOADS = 5


def summary(run: Run, out: Path) -> list[str]:
    for important, routine, screens in _LAYOUTS:
        sections = (
            _opening(run),
            _upload(run, important),
            _questions(run.results.causes, important),
            _routine(run, routine),
            _files_written(run, out, routine),
        )
        lines = [printable(line) for section in sections for line in section]
        if sum(1 + (len(line) - 1) // _SCREEN_COLUMNS for line in lines) <= screens * _SCREEN_ROWS:
            break
    # These are never shortened, since the next run will not know them.
    gone = _one_per_line(
        "Rows gone from overrides.csv, or edited", run.rows_gone, len(run.rows_gone)
    )
    return [*lines, *map(printable, gone)]


def _opening(run: Run) -> Iterator[str]:
    grades = run.results.grades
    graded = [one for one in grades if one.report or one.total is not None]
    sentences = [f"Graded {len(graded)} of {len(grades)} students."]
    if run.reused:
        sentences.append(f"{run.reused} used a saved result for the same files.")
    if held := sum(one.is_held for one in [*grades, *run.results.absent]):
        sentences.append(f"Held by a question, so not final: {held}.")
    yield " ".join(sentences)
    yield from run.results.input_notes


def _upload(run: Run, most: int) -> Iterator[str]:
    changes = uploads.changes(run.results)
    replaced = [f"{change.student.who}: {change.text}." for change in changes if change.old]
    filled = [f"{change.student.who}: {change.text}" for change in changes if not change.old]
    yield from _one_per_line("Grades on the site that the upload changes", replaced, most)
    yield from _on_one_line("Empty cells that it fills", filled, most)
    yield from run.upload_notes


def _questions(causes: Sequence[Cause], most: int) -> Iterator[str]:
    if causes:
        yield f"Questions ({len(causes)}). Answer them in overrides.csv, and run grade again:"
    for cause in causes[:most]:
        yield from _question(cause, most)
    if len(causes) > most:
        yield f"  ... and {len(causes) - most} more in the report."


def _question(cause: Cause, most: int) -> Iterator[str]:
    who = some([student.who for student in cause.students], _MIN_NAMES)
    opening = f"  {who}: {cause.text}" if who else f"  {cause.text}"
    advice = {in_words(question.suggestions) for _, question in cause.asked}
    if len(advice) == 1 and not any(cause.rest_of(question) for _, question in cause.asked):
        yield f"{opening} {advice.pop()}".rstrip()
    elif len(cause.asked) > most // 2:  # Each student takes a line, and a row to paste.
        yield f"{opening} The report has each one's details, and the rows to paste."
    else:
        yield opening
        yield from _details_and_blocks(cause)


def _details_and_blocks(cause: Cause) -> Iterator[str]:
    for student, question in cause.asked:
        detail = cause.rest_of(question)
        edits = in_words([suggestion for suggestion in question.suggestions if suggestion.edit])
        if text := f"{detail} {edits}".strip():
            yield f"    {student.who}: {text}" if student else f"    {text}"
    for (goal, blank), rows in cause.blocks.items():
        yield f"    To {goal}, add these and fill in {blank}:" if blank else f"    To {goal}, add:"
        yield from rows


def _routine(run: Run, most: int) -> Iterator[str]:
    results = run.results
    if run.changes is not None:
        changes = _one_per_line("Changes since the last run", run.changes, most)
        yield from changes or ["Nothing changed since the last run."]
    if run.downloads_changed:
        yield from _one_per_line(
            "Downloads, newest first", list(_downloads(run)), max(most, _MIN_DOWNLOADS)
        )
    yield run.settings
    late = [one.student.who for one in results.grades if one.student.group.late]
    yield from _on_one_line("Submitted late", late, most)
    yield from _on_one_line(results.absent_heading, results.absent_names, most)
    notes = [f"{one.student.who}: {note}" for one in results.grades for note in one.notes]
    yield from _one_per_line("Notes, which need no action", [*results.notes, *notes], most)
    yield from _one_per_line("Work that is alike, at no cost in points", _alike(run), most)


def _downloads(run: Run) -> Iterator[str]:
    for download in reversed(run.results.downloads):
        places = [f"{download.name}{place}: {how}" for place, how in download.decisions]
        yield f"{download.number}. {some(places, _MIN_NAMES)}."


def _alike(run: Run) -> list[str]:
    lines = [some([one.who for one in group.students]) for group in clusters(run.likenesses)]
    for student, likenesses in run.likenesses.items():
        lines += [f"{student.who}: {one}" for one in likenesses if not one.is_a_pair]
    return lines


def _files_written(run: Run, out: Path, most: int) -> Iterator[str]:
    if run.renamed:
        edited = [f"{name} was edited. The new one is {new}." for name, new in run.renamed.items()]
        yield from _one_per_line("Files that are kept as they are", edited, max(most, _MIN_NAMES))
        yield "Such edits reach no other file. Scores and comments in overrides.csv reach them all."
    table, report = (run.renamed.get(name, name) for name in ("grades.csv", "report.html"))
    yield f"Wrote {table}, {report} and feedback/ in {out}"


def _on_one_line(heading: str, names: list[str], most: int) -> list[str]:
    most = max(most // 2, _MIN_NAMES)
    return [f"{heading} ({len(names)}): {some(names, most)}."] if names else []


def _one_per_line(heading: str, lines: Sequence[str], most: int) -> list[str]:
    if not lines:
        return []
    count = f"{len(lines)}; all are in the report" if len(lines) > most else len(lines)
    return [f"{heading} ({count}){':' if most else '.'}", *(f"  {line}" for line in lines[:most])]
