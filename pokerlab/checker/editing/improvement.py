"""The one rule for every edit: a repair, a skip, or the corrected line that feedback shows.

An edit is an improvement if it makes progress, and breaks nothing that worked. Progress is one of:

1. in a file with a syntax error: fewer lines, or else fewer faults of syntax;
2. fewer points lost;
3. the same points lost, and some statement gets further than it has in any version so far. It is
   reached for the first time, or is got past for the first time.

The first two have only finitely many values, and the third can happen only twice for each of the
student's statements. So no series of edits makes progress for ever. An edit has not got anywhere if
every line that it changes still crashes.
"""

from collections.abc import Sequence

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.editing import working
from pokerlab.checker.judges.tasks import faults_in
from pokerlab.checker.mistakes import statements
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.probe.protocol import CLASSES, Place
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running.jobs import Request, Runs, task_of
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.scoring.prices import loss_of, usual_loss


def is_an_improvement(
    edit: Edit, versions: Sequence[Sources], runs: Runs, as_written: bool = False
) -> bool:
    """`versions` has the program before each of this task's earlier edits, and then as it is now.

    Judge by runs of the files as they are if `as_written`, and otherwise by scoring runs.
    """
    sources, task = versions[-1], task_of(edit.module)
    edited = edit.apply(sources)
    if sources[edit.module].error or edited[edit.module].error:
        return improves_the_syntax(edit, sources)

    def loss(program: Sources) -> float:
        return loss_of(faults_in(program, runs.one(program, task, as_written)), Assignment())

    before, after = runs.run([Request(one, task, as_written) for one in (sources, edited)])
    if _only_fails_again(edit, sources, after):
        return False
    if working.breaks_something(sources, before, edited, after):
        return False
    same_loss = [version for version in versions if loss(version) == loss(sources)]
    if loss(edited) < loss(sources):
        # The test files are tried only now, against the version before the edits that gained
        # nothing. As written, they wait until the classes work.
        return as_written or task != CLASSES or not _harms_a_test_file(same_loss[0], edited, runs)
    if loss(edited) > loss(sources) or after.problems() == before.problems():
        return False
    requests = [Request(one, task, as_written, records_lines=True) for one in (*same_loss, edited)]
    *old, new = map(_milestones, [*same_loss, edited], runs.run(requests))
    return not new <= set().union(*old)


def improves_the_syntax(edit: Edit, sources: Sources) -> bool:
    """The whole rule for a file with a syntax error: it cannot run, so nothing in it worked."""
    old, new = sources[edit.module], edit.apply(sources)[edit.module]
    return bool(old.error) and _left_to_fix(new) < _left_to_fix(old)


def _left_to_fix(source: Source) -> tuple[int, ...]:
    """Lines come first, since deleting a statement may be the only way past it."""
    return sum(bool(line.strip()) for line in source.lines), *statements.syntax_faults(source)


def _only_fails_again(edit: Edit, sources: Sources, after: Seen) -> bool:
    """Say whether every line that the edit changes crashes."""
    changed = edit.places(sources)
    return bool(changed) and changed <= working.failing_places(after)


def _milestones(sources: Sources, seen: Seen) -> set[tuple[Place, str]]:
    """List the student's statements that began to run, and those that the run always got past."""
    crashes = (problem for problem in seen.problems() if problem.kind != "assertion")
    failing = {place for problem in crashes for place in problem.stack}
    reached, found = set(seen.reached.places if seen.reached else ()), set()
    for source in sources.values():
        for statement in source.statements:
            places = [Place(source.name, line) for line in statement.lines]
            if statement.line in source.hoisted or reached.isdisjoint(places):
                continue
            found.add((places[0], "began"))
            if failing.isdisjoint(places):
                found.add((places[0], "ended"))
    return found


def _harms_a_test_file(old: Sources, new: Sources, runs: Runs) -> bool:
    """What worked only with a stub may stop working, but not if that costs more than is gained."""
    before, after = runs.for_scoring(old), runs.for_scoring(new)
    for task in before.keys() - {CLASSES}:
        has_the_same_stubs = before[task].stubs == after[task].stubs
        if has_the_same_stubs and working.breaks_something(old, before[task], new, after[task]):
            return True
    loss_before = sum(usual_loss(old, task, runs) for task in before)
    return sum(usual_loss(new, task, runs) for task in after) > loss_before
