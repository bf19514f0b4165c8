"""One run of grade: add what is given to the folder's memory, work out the class, and write it."""

import contextlib
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.grading import copies, gradebooks, hand_ins, migrations, outputs, overrides, sheets
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.grades import Checked, Occasion
from pokerlab.grading.results import Inputs, Run, changes, occasion, standing, work_out
from pokerlab.grading.roll import roll
from pokerlab.grading.run import Checker
from pokerlab.grading.store import Export, Kept, Memory, Store
from pokerlab.grading.students import Student

Finished = Iterable[tuple[Student, Checked]]


@dataclass(frozen=True)
class Request:
    out: Path
    jobs: int
    downloads: Sequence[Path] = ()
    forget: Sequence[str] = ()
    site: str | None = None
    settings: Assignment | None = None
    gradebook: Path | None = None
    column: str | None = None
    scale: bool = False


@contextlib.contextmanager
def grade_class(request: Request, watch: Callable[[Finished, int], Finished]) -> Iterator[Run]:
    """Whatever can stop the run does so before anything is checked or any output is written.

    What has changed counts as told only once the caller's `with` has ended.
    """
    _check_places(request)
    store = Store(request.out)
    memory = store.open(migrations.migrate)
    before = copy.deepcopy(memory)
    store.clear_scratch()
    try:
        inputs, notes = _inputs(request, memory, before, store)
        checker, students = Checker(store, inputs.assignment), inputs.roll.students
        with contextlib.closing(checker.all(students, request.jobs)) as finished:
            results = work_out(inputs, dict(watch(finished, len(students))))
        for one in results.grades:
            if one.student.listed and one.cell is not None:
                known = memory.uploaded.get(one.student.listed.id, [])
                memory.uploaded[one.student.listed.id] = sorted({*known, one.cell})
        shown = standing(results)
        memory.revision += memory != before or shown != memory.reported
        run = Run(
            results,
            copies.alike([one.student for one in results.grades], store),
            notes,
            changes(results, memory.reported) if memory.reported else None,
            is_export_old=not request.gradebook,
            recalled=len(checker.recalled),
            revision=memory.revision,
        )
        run = outputs.write(run, store, memory)
        yield run
        memory.reported = shown
        store.commit(memory)
    finally:
        store.clear_scratch()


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
    request: Request, memory: Memory, before: Memory, store: Store
) -> tuple[Inputs, list[str]]:
    """Bring the memory up to date. With the inputs come notes on what was given."""
    if not (request.downloads or memory.downloads or memory.revision):
        raise ValueError(f"nothing has been graded into {request.out} yet, so name a download")
    assignment = request.settings or Assignment.from_json(memory.settings)
    memory.settings = assignment.to_json()
    said = overrides.read(request.out, assignment)
    book = _gradebook(request, memory, store, assignment)
    notes = [_forget(name, memory) for name in request.forget]
    notes += filter(
        None, [_add(path, request, memory, store, assignment) for path in request.downloads]
    )
    downloads = [store.download(kept) for kept in memory.downloads]
    everyone = roll(downloads, book, said)

    occasions, has_new_work = {}, memory.downloads != before.downloads
    for student in everyone.students:
        for row in student.overrides:
            new = occasion(row, student, book, memory.reported, has_new_work)
            then = Occasion(*memory.occasions.get(row.mark, new))
            occasions[row.mark] = then._replace(out_of=then.out_of or row.out_of(assignment))
    memory.occasions = {mark: list(one) for mark, one in occasions.items()}

    is_first = not memory.export or memory.export.content == memory.first_export
    uploaded = None if is_first else before.uploaded
    return Inputs(assignment, downloads, everyone, occasions, book, uploaded), notes


def _forget(name: str, memory: Memory) -> str:
    names = [kept.name for kept in memory.downloads]
    if not (places := [n for n, known in enumerate(names) if known in (name, Path(name).name)]):
        known = f"It has: {', '.join(names)}" if names else "It has none"
        raise ValueError(f"--forget: this folder has no download named {name}. {known}")
    return f"Forgot {memory.downloads.pop(places[-1]).name} (no. {places[-1] + 1})."


def _add(path: Path, request: Request, memory: Memory, store: Store, assignment: Assignment) -> str:
    def read(site_for: Callable[[str], str | None]) -> Kept:
        download, names = hand_ins.read(path, request.out, site_for, store.keep, assignment.files)
        return Kept(download.name, store.keep(download.to_bytes()), names, site_for(names))

    def read_as(site: str | None) -> Kept:
        return read(lambda _: site)

    # A download that is given again is read as it was last time.
    sites = {kept.names: kept.site for kept in memory.downloads}
    new = read_as(request.site) if request.site else read(sites.get)
    for place, kept in enumerate(memory.downloads):
        if kept.content == new.content:
            is_last = kept is memory.downloads[-1]
            return "" if is_last else f"{new.name} was given before, and stays no. {place + 1}."
        is_read_anew = kept.names == new.names and kept.site != new.site
        if is_read_anew and read_as(kept.site).content == kept.content:
            memory.downloads[place] = new
            return f"{new.name} is now read as {new.site}."
    memory.downloads.append(new)
    return ""


def _gradebook(
    request: Request, memory: Memory, store: Store, assignment: Assignment
) -> Gradebook | None:
    """Read the export that is given, or else the last one, so that its filled copy never lags."""
    last = memory.export
    if request.gradebook:
        name, data = request.gradebook.name, sheets.read_bytes(request.gradebook)
    elif last:
        name, data = last.name, store.fetch(last.content, "the export")
    elif request.column or request.scale:
        raise ValueError("--column and --scale are about the gradebook, so they need --gradebook")
    else:
        return None
    book = gradebooks.read(name, data, request.column, request.scale, assignment, last)
    if book.misfit and (request.gradebook or request.column or request.scale):
        raise ValueError(book.misfit)
    memory.export = Export(name, store.keep(data), book.heading, book.factor != 1)
    memory.first_export = memory.first_export if memory.uploaded else memory.export.content
    return book
