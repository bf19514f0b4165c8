"""The judges of files as a whole: whether they are there, and their names, headers and style."""

from collections.abc import Iterable, Iterator

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import comments, style
from pokerlab.checker.analysis.header import missing_from
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import no_file
from pokerlab.checker.reading.source import Source, Sources, part_of
from pokerlab.checker.running.observer import Seen

_NO_SOURCE = Source("", "")  # For a fault of the whole submission.


def judge_files(sources: Sources, assignment: Assignment) -> Iterator[Fault]:
    """The names of an incomplete header are the fields that it lacks."""
    yield from (no_file("submission", name) for name in assignment.files if name not in sources)
    for source in (sources[module] for module in assignment.written if module in sources):
        if fields := missing_from(comments.header(source.text), assignment.title):
            line = comments.line_of_label(source.text, fields[0])
            yield Fault(FaultKind.INCOMPLETE_HEADER, "submission", source, fields, at=line)


def judge_names(sources: Sources, runs: Iterable[Seen], assignment: Assignment) -> list[Fault]:
    """Give each once, however many files use it. Its names are the handout's and the student's."""
    found = {}
    for module in assignment.files:
        if module in sources and sources[module].name != f"{module}.py":
            names = f"the file {module}.py", sources[module].name
            found[module] = Fault(FaultKind.OWN_NAME, "submission", _NO_SOURCE, names)
    for module, usual, own in (name for run in runs for name in run.own_names.values()):
        source = sources.get(module, _NO_SOURCE)
        fault = Fault(FaultKind.OWN_NAME, part_of(module), source, (usual, own))
        found.setdefault(usual, fault._replace(at=source.line_of(own)))
    return list(found.values())


def judge_comments(sources: Sources, assignment: Assignment) -> Iterator[Fault]:
    """The name of a file with too few comments is its module."""
    files = style.begun_files(sources, assignment)
    if files and not any(comments.own_comments(source.text) for source in files.values()):
        yield Fault(FaultKind.NO_COMMENTS, "comments", _NO_SOURCE)
    for module, source in files.items():
        if style.comments_lacking(module, source):
            yield Fault(FaultKind.FEW_COMMENTS, "comments", source, [module])
    yield from _judge_amount("comments", sources, assignment)


def judge_indentation(sources: Sources, assignment: Assignment) -> Iterator[Fault]:
    for source in style.begun_files(sources, assignment).values():
        if block := style.uneven_block(source):
            yield Fault(FaultKind.UNEVEN_INDENTATION, "indentation", source, at=block.line)
    yield from _judge_amount("indentation", sources, assignment)


def _judge_amount(part: str, sources: Sources, assignment: Assignment) -> Iterator[Fault]:
    """Its names are the files that are begun."""
    begun = list(style.begun_files(sources, assignment))
    if style.share_earned(len(begun), assignment) < 1:
        yield Fault(FaultKind.FEW_FILES, part, _NO_SOURCE, begun)
