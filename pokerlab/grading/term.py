"""One run of grade: remember what it is given, work out the class, and write the results."""

import contextlib
import copy
import os
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.running import sandbox
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.folder.inputs import Given, Inputs, take_in
from pokerlab.grading.folder.memory import LastRun, Memory
from pokerlab.grading.folder.store import UPLOAD, Store, locked
from pokerlab.grading.grades.answers import Answers
from pokerlab.grading.grades.changes import PreviousRun, changes
from pokerlab.grading.grades.checking import Checked, Checker
from pokerlab.grading.grades.results import Results, work_out
from pokerlab.grading.grades.rows import check_totals
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.migrations.opening import migrate
from pokerlab.grading.report import outputs
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster import overrides_file
from pokerlab.grading.roster.building import Roster, build_roster
from pokerlab.grading.roster.marks import compare_settings
from pokerlab.grading.roster.overrides import Override
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import copies

Finished = Iterable[tuple[Student, Checked]]


@contextlib.contextmanager
def grade_class(
    out: Path,
    given: Given,
    jobs: int,
    confirm_no_sandbox: Callable[[], None],
    show_progress: Callable[[Finished, int], Finished],
) -> Iterator[Run]:
    """Grade the class. The teacher counts as having seen the run once the caller's block ends.

    `confirm_no_sandbox` is called if the kernel cannot isolate students' code, and raises
    ValueError to stop the run. `show_progress` also takes the number of students.
    """
    _check_paths(out, given)
    with locked(out) as store:
        memory = store.open(migrate)
        store.withdraw_upload(memory)  # If this run stops, that upload would be out of date.
        before = copy.deepcopy(memory)
        # The folder may have been copied from someone who accepted the risk only for themselves.
        user = digest((socket.gethostname(), os.path.expanduser("~"), os.environ.get("USER")))
        if not (sandbox.has_kernel_protection() or user in memory.no_sandbox):
            confirm_no_sandbox()
            memory.no_sandbox.append(user)
        now = time.time()
        has_several = len(given.downloads) + len(given.forget) + bool(given.gradebook) > 1
        with _advising("This run kept nothing, so repeat the whole command.", when=has_several):
            inputs = take_in(given, memory, store, now)
        store.commit(memory)
        with _advising("What this run was given is kept.", when=given != Given()):
            roster, rows = _read_class(inputs, memory, store)

        checker = Checker(store, inputs.assignment)
        with contextlib.closing(checker.check_all(roster.students, jobs)) as finished:
            checked = dict(show_progress(finished, len(roster.students)))
        scores = {
            one: Scores(one, checked[one].report if one in checked else None, inputs.assignment)
            for one in [*roster.students, *roster.absent]
        }
        answers = Answers(rows, scores.values(), memory)
        results = work_out(inputs, roster, scores, checked, answers)

        for one in [*results.grades, *results.absent]:
            answers.finish(one.student, one.answered, one in results.settled, inputs.is_current)
        memory.row_contexts = answers.contexts
        if inputs.is_current and inputs.book:
            inputs.history.record(
                dict(results.settled.values()), inputs.book, memory.next_number - 1, now
            )
        shown = results.as_last_run(rows)
        if memory != before or shown != memory.reported:
            memory.revision += 1
        run = _describe(given, results, shown, memory, store)
        yield outputs.write(run, store, memory)
        memory.reported = shown
        store.commit(memory)


def _check_paths(out: Path, given: Given) -> None:
    folder, export = out.resolve(), given.gradebook
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file; --out names a folder")
    if export and export.resolve().is_relative_to(folder / UPLOAD):
        raise ValueError(f"{export} is for the site to import; --gradebook takes the site's export")
    for path in given.downloads:
        if path.resolve() == folder:
            raise ValueError("--out must differ from the folder of submissions")
        for name in outputs.FOLDERS:
            if path.resolve().is_relative_to(folder / name):
                raise ValueError(f"{path} is where the results' {name}/ goes; choose another --out")


@contextlib.contextmanager
def _advising(advice: str, when: bool) -> Iterator[None]:
    """Add a sentence to the message of an error that stops the run."""
    try:
        yield
    except (ValueError, FileNotFoundError) as error:
        text = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)
        if when:
            text += f" {advice}" if text.endswith((".", "?")) else f". {advice}"
        raise ValueError(text) from None


def _read_class(inputs: Inputs, memory: Memory, store: Store) -> tuple[Roster, list[Override]]:
    """This is the last step that can stop a run because of what the teacher gave it."""
    had_rows = bool(memory.reported and memory.reported.rows)
    rows = overrides_file.read(store.out, inputs.assignment, had_rows)
    roster = build_roster(inputs.downloads, inputs.book, inputs.history, rows)
    check_totals(rows, inputs.assignment, memory.row_contexts)
    notes = compare_settings(roster.students, inputs.assignment, memory.has_own_settings, store)
    return replace(roster, notes=[*notes, *roster.notes]), rows


def _describe(
    given: Given,
    results: Results,
    shown: LastRun,
    memory: Memory,
    store: Store,
) -> Run:
    previous, checked = PreviousRun(memory.reported), [one.checked for one in results.grades]
    students = [one.student for one in results.grades]
    return Run(
        results=results,
        likenesses=copies.alike(students, store),
        settings=_settings_in_use(memory, results.assignment),
        isolations=sorted({one.isolation for one in checked if one.isolation}),
        changes=changes(previous, shown, students) if memory.reported else None,
        rows_gone=[text for key, text in previous.saved.rows.items() if key not in shown.rows],
        downloads_changed=previous.saved.downloads != shown.downloads or bool(given.site),
        reused=sum(one.was_saved for one in checked),
    )


def _settings_in_use(memory: Memory, assignment: Assignment) -> str:
    what = f"{assignment.title}, out of {assignment.out_of}"
    if not memory.has_own_settings:
        return f"Settings: the defaults ({what})."
    name = memory.settings_name or "your file"
    return f"Settings: {name} as last given ({what}). Edits count once you give --settings again."
