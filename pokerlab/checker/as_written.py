"""Making a report agree with what plain Python does with the files as they were written.

The score comes from runs in which slips are mended and wrong classes stood in for. Whether the
program runs, and whether its own tests pass, must not.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from pokerlab.checker import roles
from pokerlab.checker.analysis.answers import sort_out
from pokerlab.checker.findings import Finding, Kind, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges import crashes
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, Place, Problem
from pokerlab.checker.scoring.deductions import part_of
from pokerlab.checker.source import Source, Sources, is_begun, name_of, syntax_error
from pokerlab.text import some

_TESTED = {"test2a": "card", "test2b": "pokerhand", "test3": "pokerhand"}
_BOOLS = {"True", "False"}
_BREAKS = (Kind.CRASH, Kind.SLIP, Kind.SET_ASIDE)
_HARMLESS = (Kind.STYLE, Kind.LATER)


def is_right(library: Seen) -> bool:
    """Say whether the classes do just what stands in for them when a test file is run."""
    if not library.card or library.stood_in or library.problems():
        return False
    misses, habitual, _ = sort_out(library)
    return not (misses or habitual) and {*library.card.lt.shown, *library.card.eq.shown} <= _BOOLS


def agreeing(report: Report, written: Sources, mended: Sources, runs: Runs) -> Report:
    needed = roles.needed(written, runs.assignment.files)
    seen = runs.observe(mended)
    notes = [note for module in needed for note in _notes(module, mended[module], seen)]
    stops = any(note.urgent for _, note in notes) or any(written[m].error for m in needed)
    if not stops:
        # What fails here only for want of a package, say, may well run for the student.
        left = (problem for run in seen.values() for problem in run.problems())
        excused = {problem.text for problem in left if crashes.may_work_elsewhere(problem)}
        failures = [f for f in _failures(report, written, runs) if f.problem.text not in excused]
        stops = any(failure.stops for failure in failures)
        findings = [finding for part in report.parts for finding in part.findings]
        if all(f.kind in (*_HARMLESS, Kind.NOTE, Kind.OWN_NAME) and not f.urgent for f in findings):
            reported = {(finding.file, finding.line) for finding in findings}
            unreported = (
                f for f in failures if f.task in written and not reported & {*f.problem.stack}
            )
            notes += [_unexplained(written, failure) for failure in unreported][:1]

    parts = {part.name: replace(part, findings=list(part.findings)) for part in report.parts}
    for module, finding in notes:
        parts.get(part_of(module), parts[report.parts[0].name]).findings.append(finding)
    places = defaultdict(list)
    for finding in (finding for _, finding in notes if finding.urgent):
        places[finding.without_place.message].append(finding.place)
    review = report.review + [f"{some(where)}: {message}" for message, where in places.items()]
    return replace(report, parts=list(parts.values()), review=review, runs=not stops)


class _Failure(NamedTuple):
    task: str
    problem: Problem
    stops: bool  # If not, it is only one test that fails.


def _failures(report: Report, written: Sources, runs: Runs) -> list[_Failure]:
    """List what goes wrong under plain Python. Work not yet begun is left out."""
    seen = runs.observe(written)
    library = seen[LIBRARY]
    problems = [*library.stopped.values()]
    if library.card and library.card.found:
        problems += [found[0] for found in library.imports.values() if found]
    failures = [_Failure(LIBRARY, problem, True) for problem in problems if problem.kind != "input"]
    if failures and not any(crashes.may_work_elsewhere(failure.problem) for failure in failures):
        return failures
    begun = [task for task in seen if task in _TESTED]
    broken = {p.name for p in report.parts for f in p.findings if f.kind in _BREAKS}
    begun = [task for task in begun if is_begun(task, written) or _TESTED[task] in broken]
    has_usual_names = all(source.name == f"{module}.py" for module, source in written.items())
    is_as_it_ran = is_right(library) and has_usual_names  # If so, no second run is needed.
    for task in reversed(begun):  # The script is the likeliest to stop, and then that is enough.
        if any(failure.stops for failure in failures):
            break
        run = runs.observe(written, [task], unaided=not is_as_it_ran)[task]
        # Leave out what the probe tried on the classes before it ran the file.
        run = _past_pauses(replace(run, card=None, deck=None, hand=None), written[task])
        # A script may wait for Enter, be slow, or end with exit().
        meant = ("input", "time", "exit") if task == "test3" else ("input",)
        problems = [problem for problem in run.first_problems() if problem.kind not in meant]
        failures += [_Failure(task, problem, _stops(problem, run, library)) for problem in problems]
    return failures


def _past_pauses(run: Seen, source: Source) -> Seen:
    """Leave out each input() that only waits for Enter: a person would go on past it.

    What fails after any other input() may fail only for want of what they would have typed.
    """
    if not run.script:
        return run
    calls = (node.value for node in source.tree.body if isinstance(node, ast.Expr))
    pauses = [
        [Place(source.name, call.lineno)]
        for call in calls
        if isinstance(call, ast.Call) and name_of(call.func) == "input"
    ]
    problems = [p for p in run.script.problems if p.kind != "input" or [*p.stack] not in pauses]
    return replace(run, script=run.script._replace(problems=problems))


def _stops(problem: Problem, run: Seen, library: Seen) -> bool:
    """One test may crash on its own. It counts if they all do, or if the classes crash."""
    if not run.suite or problem.text in [other.text for other in library.problems()]:
        return True
    crashed = {f.test for f in run.suite.failures if f.problem.kind != "assertion"}
    at_import = any(problem in problems for problems in run.imports.values())
    return problem.kind != "assertion" and (at_import or crashed >= set(run.suite.tests))


def _unexplained(written: Sources, failure: _Failure) -> tuple[str, Finding]:
    before = "Your classes give every answer that the rubric asks for, yet this fails under Python."
    found = crashes.finding(failure.problem, written[failure.task], before, "No points lost.")
    return failure.task, replace(found, kind=Kind.NOTE)


def _notes(module: str, source: Source, seen: Mapping[str, Seen]) -> Iterator[tuple[str, Finding]]:
    """Yield what the checker reads past. An urgent one is something that Python stops at."""

    def note(topic: str, message: str, line: int | None, stops: bool) -> tuple[str, Finding]:
        found = Finding(topic, f"{message} No points lost.", kind=Kind.NOTE, urgent=stops)
        return module, found.at(source.name, line)

    newer = f"this line needs a newer Python than {crashes.PYTHON}, which checked it."
    # Some versions read past such bytes in a comment, but only in a file that is imported.
    if source.saved_as and (module == "test3" or syntax_error(source.saved_as)):
        message = "Python cannot read this file as it was saved. Save it as UTF-8."
        yield note("Not saved as UTF-8", message, None, stops=True)
    if source.portable != source.text and (error := syntax_error(source.text)):
        yield note("Needs a newer Python", newer, error.lineno, stops=False)
    for problem in [run.bad_hints[module] for run in seen.values() if module in run.bad_hints][:1]:
        line = problem.stack[0].line if problem.stack else None
        if any(f"'{name}'" in problem.text for name in source.words if source.line_of(name)):
            yield note("Needs a newer Python", newer, line, stops=False)
        else:
            message = f"{crashes.PYTHON} stops at a type hint here: {crashes.cause(problem)}."
            yield note("A type hint fails", message, line, stops=True)
