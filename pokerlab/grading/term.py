"""One run of grade: add what is given to the folder's memory, work out the class, and write it."""

import contextlib
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.grading import migrations
from pokerlab.grading.common import sheets
from pokerlab.grading.folder import download_list
from pokerlab.grading.folder.store import Export, Memory, Store, locked
from pokerlab.grading.gradebook import export as gradebooks
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import Origin, grades_in, origins_of
from pokerlab.grading.grades import answers as occasions
from pokerlab.grading.grades import cells
from pokerlab.grading.grades.answers import Occasion
from pokerlab.grading.grades.changes import Reported, changes
from pokerlab.grading.grades.checking import Checked, Checker
from pokerlab.grading.grades.questions import Flag, Reason
from pokerlab.grading.grades.results import Inputs, Results, work_out
from pokerlab.grading.report import outputs
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.building import roll
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import copies

Finished = Iterable[tuple[Student, Checked]]


@dataclass(frozen=True)
class Request:
    out: Path
    jobs: int
    downloads: Sequence[Path] = ()
    forget: Sequence[str] = ()
    site: str | None = None
    settings: Assignment | None = None
    settings_name: str = ""
    gradebook: Path | None = None
    column: str | None = None
    scale: bool = False


@contextlib.contextmanager
def grade_class(request: Request, watch: Callable[[Finished, int], Finished]) -> Iterator[Run]:
    """Whatever can stop the run does so before anything is checked or any output is written.

    What has changed counts as told only once the caller's `with` has ended.
    """
    _check_places(request)
    with locked(request.out) as store:
        memory = store.open(migrations.migrate)
        before = copy.deepcopy(memory)
        reported = Reported.from_json(memory.reported) if memory.reported else Reported()
        try:
            inputs, notes = _inputs(request, memory, reported, store)
        except ValueError as error:
            again = ". Nothing was forgotten yet" * bool(request.forget)
            raise ValueError(f"{error}{again}") from None
        checker, students = Checker(store, inputs.assignment), inputs.roll.students
        with contextlib.closing(checker.all(students, request.jobs)) as finished:
            checked = dict(watch(finished, len(students)))
        results = work_out(inputs, checked)
        _remember(results, inputs, memory)

        shown, by_name = results.as_reported(), [one.student for one in results.grades]
        memory.revision += memory != before or shown != reported
        run = Run(
            results,
            copies.alike(by_name, store),
            _settings_in_use(request, memory, inputs.assignment),
            notes,
            changes(reported, shown, by_name) if memory.reported else None,
            is_export_old=not request.gradebook,
            recalled=checker.recalled,
            revision=memory.revision,
        )
        yield outputs.write(run, store, memory)
        memory.reported = asdict(shown)
        store.commit(memory)


def _check_places(request: Request) -> None:
    out = request.out.resolve()
    if out.exists() and not out.is_dir():
        raise ValueError(f"{request.out} is a file; --out names a folder")
    for path in request.downloads:
        if path.resolve() == out:
            raise ValueError("--out must differ from the folder of submissions")
        for name in outputs.FOLDERS:
            if path.resolve().is_relative_to(out / name):
                raise ValueError(f"{path} is where the results' {name}/ goes; choose another --out")


def _inputs(
    request: Request, memory: Memory, reported: Reported, store: Store
) -> tuple[Inputs, list[str]]:
    """Bring the memory up to date. With the inputs come notes on what was given."""
    if not (request.downloads or memory.downloads or memory.revision):
        raise ValueError(f"nothing has been graded into {request.out} yet, so name a download")
    assignment = request.settings or Assignment.from_json(memory.settings)
    memory.settings = assignment.to_json()
    memory.settings_name = request.settings_name or memory.settings_name
    rows = overrides.read(request.out, assignment)
    earlier, last_export = list(memory.downloads), memory.export
    book = _gradebook(request, memory, store, assignment)
    forgotten = [download_list.forget(what, memory) for what in request.forget]
    notes = [one.note for one in forgotten]
    for path in request.downloads:
        notes.append(download_list.add(path, request.site, assignment.files, memory, store))
    # An export's times are those of a download only if the two come together.
    added = [kept for kept in memory.downloads if kept not in earlier]
    if book and added and not _is_same_export(memory.export, last_export):
        added[-1].times = book.times

    downloads = [store.download(kept) for kept in memory.downloads]
    everyone = roll(downloads, book, rows)
    everyone.flags.extend(Flag(Reason.WRONG_DOWNLOAD, doubt) for _, doubt in forgotten if doubt)

    known = {
        row.key: Occasion(*memory.occasions[row.key]) for row in rows if row.key in memory.occasions
    }
    for student in everyone.students:
        cells.check_total(student, assignment, book, known)
    written_about = occasions.brought_up_to_date(
        known,
        [*everyone.students, *everyone.absent],
        assignment,
        book,
        reported,
        has_new_work=memory.downloads != earlier,
    )
    saved = memory.export.origins if memory.export else {}
    origins = {number: Origin(origin) for number, origin in saved.items()}
    inputs = Inputs(assignment, downloads, everyone, written_about, book, origins)
    return inputs, list(filter(None, notes))


def _gradebook(
    request: Request, memory: Memory, store: Store, assignment: Assignment
) -> Gradebook | None:
    """Read the export that is given, or else the last one, so that its filled copy never lags."""
    last = memory.export
    if path := request.gradebook:
        name, data, saved_at = path.name, sheets.read_bytes(path), path.stat().st_mtime_ns
    elif last:
        name, data, saved_at = last.name, store.fetch(last.content, "the export"), last.saved_at
    elif request.column or request.scale:
        raise ValueError("--column and --scale are about the gradebook, so they need --gradebook")
    else:
        return None
    book = gradebooks.read(name, data, request.column, request.scale, assignment, last)
    if book.misfit and (request.gradebook or request.column or request.scale):
        raise ValueError(book.misfit)

    export = Export(name, store.keep(data), book.heading, book.factor != 1, saved_at)
    if not last:
        memory.first_grades = grades_in(book)
    if last and _is_same_export(export, last):
        export.origins = last.origins
    else:
        export.origins = origins_of(book, memory.uploaded, memory.first_grades)
    memory.export = export
    return book


def _is_same_export(one: Export | None, other: Export | None) -> bool:
    """A new one may have the last one's bytes, as when a change on the site undoes an upload."""
    return bool(one and other and one.identity == other.identity)


def _remember(results: Results, inputs: Inputs, memory: Memory) -> None:
    for one in results.grades:
        if one.student.listed and one.cell is not None:
            earlier = memory.uploaded.get(one.student.listed.id, [])
            others = [grade for grade in earlier if grade != one.cell]
            memory.uploaded[one.student.listed.id] = [*others, one.cell]
    kept = occasions.to_keep(inputs.occasions, results.cells_in_question)
    memory.occasions = {row_key: list(occasion) for row_key, occasion in kept.items()}


def _settings_in_use(request: Request, memory: Memory, assignment: Assignment) -> str:
    what = f"{assignment.title}, out of {assignment.out_of}"
    if request.settings:
        return f"Settings: {memory.settings_name} ({what})."
    if not memory.settings_name and assignment == Assignment():
        return f"Settings: the defaults ({what})."
    name = memory.settings_name or "your file"
    return f"Settings: {name} as last given ({what}). Edits count once you give --settings again."
