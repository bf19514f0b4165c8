"""One run of grade, from the downloads and the folder's memory to every output."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.archives import listing
from pokerlab.checker.submission import gather
from pokerlab.grading import copies, gradebooks, migrations, overrides, review, sheets, uploads
from pokerlab.grading.downloads import Student, roster
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.headers import author
from pokerlab.grading.matching import Matching, match
from pokerlab.grading.outputs import FOLDERS, write_all
from pokerlab.grading.overrides import Override
from pokerlab.grading.page import Overview
from pokerlab.grading.records import Member, Record, digest, merge, stem_for
from pokerlab.grading.rows import Row
from pokerlab.grading.run import grade_all
from pokerlab.grading.store import Memory, Store

Finished = Iterable[tuple[int, Row]]


@dataclass(frozen=True)
class Request:
    downloads: Sequence[Path]
    out: Path
    jobs: int
    site: str | None = None
    gradebook: Path | None = None
    column: str | None = None


@dataclass
class Outcome:
    decisions: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    overview: Overview = field(default_factory=lambda: Overview([], [], []))
    first_run: bool = True
    problems: list[str] = field(default_factory=list)  # That are no one student's.
    uploads: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # The name used, by the usual name.


def grade(
    request: Request, assignment: Assignment, watch: Callable[[Finished, int], Finished]
) -> Outcome:
    """Whatever can stop the run does so before anything is checked or any output is written."""
    _check_places(request)
    store, outcome = Store(request.out, assignment), Outcome()
    memory = store.open() or Memory(migrations.students(store))
    outcome.first_run = not memory.students
    regrades = overrides.read(request.out, assignment)
    book = _gradebook(request, memory, store, outcome)

    arrived = _arrivals(request, store, outcome)
    members, misread = merge(memory.students, arrived, lambda r: author(copies.traces(r, store)[1]))
    remembered = [member.record for member in members]
    matching = match(book, remembered) if book else Matching()
    _learn_from(matching, remembered, fresh=bool(request.gradebook))
    assigned = _regraded(regrades, members, matching, request.out)
    if matching.unclaimed:
        outcome.overview.absent_heading += ", or under another name"
    for person in matching.absent:
        excused = ", excused" if book and uploads.is_excused(book, person) else ""
        outcome.overview.absent.append(f"{person.name} ({person.id}{excused})".strip())

    with closing(grade_all(members, store, request.jobs)) as finished:
        by_place = dict(watch(finished, len(members)))
    rows = [by_place[place] for place in range(len(members))]
    for place, mine in assigned.items():
        rows[place].overrides = mine
    same_settings = memory.settings == assignment.to_json()
    memory.overrides = review.review(rows, memory.overrides, same_settings)
    outcome.rows = sorted(rows, key=lambda row: (row.who.casefold(), row.who, row.record.stem))
    copies.point_out(outcome.rows, store)
    if not outcome.first_run:
        outcome.overview.changes.extend(review.changes(outcome.rows, misread, same_settings))

    for row in rows:
        row.record.total = row.total
    memory.students, memory.settings = remembered, assignment.to_json()
    store.commit(memory)  # First, so that a file held open in Excel cannot cost anyone their row.
    if book:
        outcome.uploads += uploads.write_gradebook(book, matching, rows, store)
    outcome.uploads += uploads.write_feedback(rows, matching.groups, store)
    write_all(outcome.rows, outcome.overview, store)
    overrides.start(request.out, remembered)
    store.sweep(memory.outputs)
    memory.outputs = sorted(store.outputs.values())
    store.commit(memory)
    outcome.written = store.outputs
    return outcome


def _regraded(
    regrades: Sequence[Override], members: list[Member], matching: Matching, out: Path
) -> dict[int, dict[str, Override]]:
    """Give the overrides by place in the class, which someone absent joins by being given one."""
    absent = {
        p: Record("", "", p.name, p.id, unread="nothing was handed in.") for p in matching.absent
    }
    records = [*(member.record for member in members), *absent.values()]
    assigned = overrides.assign(regrades, records, out)
    for place, (person, record) in enumerate(absent.items(), len(members)):
        if place in assigned:
            record.stem = stem_for(record, {member.record.stem.casefold() for member in members})
            assigned[len(members)], matching.people[len(members)] = assigned.pop(place), person
            matching.absent.remove(person)
            members.append(Member(record))
    return assigned


def _check_places(request: Request) -> None:
    out = request.out.resolve()
    if request.column and not request.gradebook:
        raise ValueError("--column names a column of the gradebook, so it needs --gradebook")
    if out.exists() and not out.is_dir():
        raise ValueError(f"{request.out} is a file; --out names a folder")
    for path in request.downloads:
        if path.resolve() == out:
            raise ValueError("--out must differ from the folder of submissions")
        for name in FOLDERS:
            if path.resolve().is_relative_to(out / name):
                raise ValueError(f"{path} is where the results' {name}/ goes; choose another --out")


def _gradebook(
    request: Request, memory: Memory, store: Store, outcome: Outcome
) -> Gradebook | None:
    """Read the export that is given, or else the last one, so that its filled copy never lags."""
    if request.gradebook:
        data = sheets.read_bytes(request.gradebook)
        book = gradebooks.read(request.gradebook.name, data, request.column, store.assignment)
        memory.gradebook = [book.name, store.keep(data), book.heading]
        return book
    if not memory.gradebook:
        return None
    name, kept, column = memory.gradebook
    try:
        return gradebooks.read(name, store.fetch(kept), column, store.assignment)
    except ValueError as error:
        outcome.problems.append(f"The last gradebook was not filled again. {error}")
        return None


def _arrivals(request: Request, store: Store, outcome: Outcome) -> list[Record]:
    """Read the downloads, and keep each student's files."""
    paths = list({path.resolve(): path for path in request.downloads}.values())
    distinct = len({path.resolve().name for path in paths}) == len(paths)
    named = {path.resolve().name if distinct else path.as_posix(): path for path in paths}
    with ExitStack() as stack:
        entries = {
            name: list(stack.enter_context(listing(path, leaving_out=request.out)))
            for name, path in named.items()
        }
        found = roster(entries, stack, request.site)
        outcome.decisions += found.decisions
        export = request.gradebook and request.gradebook.name
        outcome.overview.strays += [s for s in found.strays if s.split("/")[-1] != export]
        sources = {name: digest(str(path.resolve())) for name, path in named.items()}
        listings = {name: digest([(e.path, e.size) for e in entries[name]]) for name in named}
        records = [_record(student, store, store.assignment.files) for student in found.students]
    for record in records:
        record.source, record.listing = sources[record.download], listings[record.download]
    return records


def _record(student: Student, store: Store, wanted: Collection[str]) -> Record:
    owner = student.owner
    record = Record(student.site, owner.key, owner.name, owner.id, owner.number, student.section)
    record.reply, record.sent, record.late = owner.reply, owner.sent, owner.late
    record.download, record.doubts = student.download, student.flags
    try:
        submission = gather(student.entries, wanted)
    except (ValueError, OSError) as error:
        record.unread = str(error)
        record.version = digest(sorted({(e.name, e.size) for e in student.entries if e.open}))
    else:
        record.files = {m: [name, store.keep(data)] for m, (name, data) in submission.files.items()}
        record.remarks, record.version = submission.flags, digest(sorted(record.files.items()))
    return record


def _learn_from(matching: Matching, records: Sequence[Record], fresh: bool) -> None:
    for place, person in matching.people.items():
        record = records[place]
        record.full_name = person.name or record.full_name
        if fresh:  # An old export's times may be those of an earlier submission.
            record.sent, record.late = person.sent or record.sent, person.late or record.late
