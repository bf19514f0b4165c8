"""Adding what a run is given to the folder's memory: settings, downloads and an export."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.folder import download_list
from pokerlab.grading.folder.memory import Memory, SavedExport
from pokerlab.grading.folder.store import Store
from pokerlab.grading.gradebook import export
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History
from pokerlab.grading.sites.site import PLAIN


@dataclass(frozen=True)
class Given:
    """The command's arguments that the folder remembers."""

    downloads: Sequence[Path] = ()
    forget: Sequence[str] = ()
    site: str | None = None
    settings: Assignment | None = None
    settings_name: str = ""
    gradebook: Path | None = None
    column: str | None = None
    scale: bool = False


@dataclass(frozen=True)
class Inputs:
    """Everything that the folder has been given, in this run and earlier ones."""

    assignment: Assignment
    downloads: Sequence[Download]
    book: Gradebook | None
    history: History  # Of the book's column.
    input_notes: Sequence[str]  # About what this run was given.
    export: SavedExport | None
    is_current: bool  # The export is recent enough for grades to be written.


def take_in(given: Given, memory: Memory, store: Store, now: float) -> Inputs:
    """Update the memory, without saving it. Raise ValueError if something cannot be used."""
    if not (given.downloads or memory.downloads or memory.revision):
        raise ValueError(f"nothing has been graded into {store.out} yet, so name a download")
    assignment = given.settings or Assignment.from_json(memory.settings)
    memory.settings = assignment.to_json()
    memory.settings_name = given.settings_name or memory.settings_name

    last_export, first_new_number = memory.export, memory.next_number
    notes = [_take_export(given.gradebook, memory, store, now)] if given.gradebook else []
    book = _read_export(given, memory, store, assignment)
    notes += [download_list.forget(what, memory) for what in given.forget]
    for path in given.downloads:
        # An export's times and lateness are a download's only if the two are given together.
        is_with_it = memory.export is not last_export and path is given.downloads[-1]
        times = book.times if book and is_with_it else {}
        notes.append(download_list.add(path, given.site, assignment.files, times, memory, store))
    added = [saved for saved in memory.downloads if saved.number >= first_new_number]

    history, is_current = History(), False
    if book and memory.export:
        if added and not given.gradebook:
            memory.export.outdated = True  # The site has had new submissions since.
        elif added and memory.export is not last_export:
            added[-1].times = book.times
            added[-1].late_ids = [row.id for row in book.students.rows if row.late]
        history = memory.columns.setdefault(book.title, History())
        is_current = memory.export.is_current(now)
        if is_current and history.export != memory.export.identity:
            history.start_export(memory.export.identity, book)

    downloads = [store.download(saved) for saved in memory.downloads]
    _check_same_site(book, downloads)
    return Inputs(
        assignment, downloads, book, history, [*filter(None, notes)], memory.export, is_current
    )


def _take_export(path: Path, memory: Memory, store: Store, now: float) -> str:
    """Make this the folder's export, unless that has the same or a newer one. Return a note."""
    last, content = memory.export, store.keep(sheets.read_bytes(path))
    new = SavedExport(path.name, content, "", saved_at=path.stat().st_mtime_ns, given_at=now)
    if last:
        if new.identity == last.identity:
            last.name = new.name
            return ""
        if new.made_at < last.made_at:
            last.outdated = True
            return f"{path.name} is older than the export that was given last, so it is not used."
        new.column, new.scale = last.column, last.scale
    memory.export = new
    return ""


def _read_export(
    given: Given, memory: Memory, store: Store, assignment: Assignment
) -> Gradebook | None:
    saved = memory.export
    if saved is None:
        if given.column or given.scale:
            raise ValueError("--column and --scale apply to the gradebook, so add --gradebook")
        return None
    data = store.fetch(saved.content, "the export")
    book = export.read(
        saved.name, data, assignment, given.column, given.scale, saved.column, saved.scale
    )
    # If only the settings changed, the class is still graded, and the mismatch is a question.
    if book.mismatch and (given.gradebook or given.column or given.scale):
        raise ValueError(book.mismatch)
    saved.column, saved.scale = book.heading, book.factor != 1
    return book


def _check_same_site(book: Gradebook | None, downloads: Sequence[Download]) -> None:
    sites = {submission.site for download in downloads for submission in download.submissions}
    if book and sites and not sites & {book.site.name, PLAIN}:
        raise ValueError(
            f"{book.name} is from {book.site.name}, but the class is from {min(sites)}"
        )
