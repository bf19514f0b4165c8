"""Running a submission as it is written, a task at a time, and collecting the findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis.problems import describe
from pokerlab.checker.feedback import class_files, examples, hands, loading, presentation
from pokerlab.checker.feedback.crashes import crash
from pokerlab.checker.feedback.explained import Explained, waiting
from pokerlab.checker.feedback.failures import or_else
from pokerlab.checker.feedback.presentation import Placed
from pokerlab.checker.feedback.unit_tests import explain_unit_tests
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.script import judge_script
from pokerlab.checker.probe.protocol import CLASSES, TESTS
from pokerlab.checker.reading.source import Sources, is_begun, part_of
from pokerlab.checker.running.jobs import Request, Runs
from pokerlab.checker.running.observer import Seen

Explain = Callable[[Sources, Seen], list[Explained]]


class Feedback(NamedTuple):
    findings: Mapping[str, list[Finding]]  # By part, with the first to fix first.
    checklist: dict[str, bool]
    stops: bool  # The program stops with an error.
    review: list[str]


def feedback_on(sources: Sources, runs: Runs) -> Feedback:
    assignment = runs.assignment
    classes = runs.one(sources, CLASSES, as_written=True)
    explain = partial(class_files.faults_in_classes, assignment=assignment)
    class_faults = _faults_of(CLASSES, sources, runs, explain)
    if any(fault.to_trace for fault in class_faults):
        from pokerlab.checker.feedback.tracing import with_traces  # Right work does not need it.

        add_traces = partial(with_traces, class_faults, sources, classes, runs)
        class_faults = or_else(add_traces, class_faults)

    test_faults, test_runs = _check_test_files(sources, classes, class_faults, runs)
    faults = class_faults + test_faults

    placed = [(part_of(fault.module), fault.finding) for fault in faults]
    placed += or_else(
        lambda: [*presentation.findings(sources, [classes, *test_runs], assignment)], []
    )
    placed = or_else(lambda: [*examples.completed(placed, sources, assignment)], placed)
    is_blocked = class_files.blocking_file("pokerhand", sources, classes, class_faults, assignment)
    # One reason of each kind is enough, as when every file was saved in the same wrong way.
    reasons = {one.finding.topic: one.finding.message for one in faults if one.is_for_review}
    return Feedback(
        _by_part(placed, assignment),
        checklist={} if is_blocked else hands.checklist(sources, classes),
        stops=any(fault.stops for fault in faults),
        review=list(reasons.values()),
    )


def _by_part(placed: Iterable[Placed], assignment: Assignment) -> dict[str, list[Finding]]:
    findings = defaultdict(list)
    for part, finding in placed:
        if part == "submission" and finding.kind == Kind.LATER:
            continue  # deck.py may wait for another file, but that part does not.
        if part in assignment.points:
            findings[part].append(finding)
        elif finding.urgent:  # The part is worth nothing, but this may be why the program stops.
            findings[next(iter(assignment.points))].append(finding)
    return findings


def _check_test_files(
    sources: Sources, classes: Seen, class_faults: list[Explained], runs: Runs
) -> tuple[list[Explained], list[Seen]]:
    """Run each test file that does not wait for another file. Return the faults and the runs."""
    faults, ready = [], []
    for task in (task for task in runs.tasks if task in TESTS and task in sources):
        if fault := loading.before_running(task, sources):
            faults.append(fault)
        elif file := class_files.blocking_file(
            task, sources, classes, class_faults, runs.assignment
        ):
            faults.append(waiting(task, file))
            is_loadable = not class_files.load_faults(sources, classes, runs.assignment)
            has_stopped = any(fault.stops for fault in class_faults)
            if task == "test3" and is_loadable and not has_stopped:
                faults[-1] = _with_any_crash(faults[-1], sources, runs)
        elif not (task == "test3" and _is_a_faultless_script(sources, runs)):
            ready.append(task)
    seen = runs.run([Request(sources, task, as_written=True) for task in ready])
    for task in ready:
        faults += _faults_of(task, sources, runs, partial(_test_file_faults, class_faults))
    return faults, seen


def _with_any_crash(waits: Explained, sources: Sources, runs: Runs) -> Explained:
    """A class that gives wrong answers may make the script crash, as the student will see."""
    if not is_begun("test3", sources):
        return waits
    for fault in judge_script(sources["test3"], runs.one(sources, "test3", as_written=True)):
        if fault.problem and crash("test3", fault).stops:
            words = f"For now, it stops at {fault.place}: {describe(fault.problem)}."
            words = f"{words} {fault.problem.suggestion}".strip()
            topic, message = f"Crashes. {waits.finding.topic}", f"{waits.finding.message} {words}"
            finding = replace(waits.finding, topic=topic, message=message)
            return waits._replace(finding=finding, stops=True)
    return waits


def _faults_of(task: str, sources: Sources, runs: Runs, explain: Explain) -> list[Explained]:
    def explain_run(program: Sources) -> list[Explained]:
        return or_else(lambda: explain(program, runs.one(program, task, as_written=True)), [])

    faults = explain_run(sources)
    if not any(fault.needs_fixing for fault in faults):
        return faults
    # Imported here, so that a right submission does not pay for loading the table of mistakes.
    from pokerlab.checker.feedback.slips import with_slips

    return or_else(lambda: with_slips(task, sources, runs, explain_run), faults)


def _test_file_faults(
    class_faults: list[Explained], sources: Sources, seen: Seen
) -> list[Explained]:
    task = seen.job.task
    if seen.pasted:  # The probe cannot see what the file does with its own copy.
        return []
    if task == "test3":
        from pokerlab.checker.feedback.script import explain_script

        return explain_script(sources[task], seen)
    # A class that gives only right answers is no reason for a test to fail.
    faulty = [
        one.module
        for one in class_faults
        if (one.blocks or one.finding.hand) and one.module in class_files.NEEDS[task]
    ]
    faulty_file = class_files.file_of(faulty[0], sources, seen) if faulty else ""
    return explain_unit_tests(sources[task], seen, faulty_file)


def _is_a_faultless_script(sources: Sources, runs: Runs) -> bool:
    """A real run takes as long as all the others, so it is made only to show a fault."""
    seen = runs.already_scored(sources, "test3")
    is_plain = seen and not (seen.bad_hints or seen.stubs)
    return bool(seen and is_plain and not any(judge_script(sources["test3"], seen)))
