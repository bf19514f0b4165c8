"""The three kinds of error that the repair loop meets, and the ways past each."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from pokerlab.checker import roles
from pokerlab.checker.analysis import working
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.mistakes import search
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.scoring import skipping, small_repairs
from pokerlab.checker.scoring.outcome import Outcome, outcome_of
from pokerlab.checker.scoring.syntax import BadSyntax
from pokerlab.checker.scoring.verdict import Crash
from pokerlab.checker.source import Sources, is_begun

# Once this many runs have been made, the loop starts on no further error that needs a run. It is a
# count and not a time, so that the same files always get the same score.
MAX_RUNS = 70


class Error(Protocol):
    @property
    def key(self) -> object:
        """A value that is the same whenever this error is met again."""

    def repairs(self) -> Iterator[Edit]:
        """Yield the edits that may fix it, in the order in which to try them."""

    def is_repaired_by(self, edit: Edit) -> bool:
        """Say whether an edit gets past it, and breaks nothing that worked."""

    def skip(self) -> Edit | None:
        """Give an edit that gets its line out of the way, if that does any good."""


def errors_in(sources: Sources, edits: Sequence[Edit], runs: Runs) -> Iterator[Error]:
    """Yield syntax errors first, then the faults of the classes, then those of each test file."""
    for module in roles.needed(sources, runs.assignment.files):
        if sources[module].error:
            yield BadSyntax(module, sources, sum(edit.module == module for edit in edits))
    for task in runs.tasks:
        if len(runs) >= MAX_RUNS or not (task == LIBRARY or is_begun(task, sources)):
            continue
        outcome = outcome_of(sources, task, runs)
        if outcome.loss:
            yield from (FailingLine(task, sources, runs, outcome, one) for one in outcome.crashes)
            yield LostPoints(task, sources, runs, outcome)


class LostPoints:
    """A task loses points, perhaps to a named mistake that causes no crash."""

    def __init__(self, task: str, sources: Sources, runs: Runs, outcome: Outcome) -> None:
        self.task, self.sources, self.runs, self.before = task, sources, runs, outcome

    @property
    def key(self) -> object:
        # Once one of the task's files has changed, a repair that gained nothing before may now.
        return tuple(self.sources[m] for m in self.sources if task_of(m) in (LIBRARY, self.task))

    def repairs(self) -> Iterator[Edit]:
        assert self.before.seen
        # A module that is not found may be one that we lack, so it does not count as a crash.
        for problems in self.before.seen.imports.values():
            if problems and problems[0].name == "ModuleNotFoundError":
                yield from small_repairs.respellings(self.task, self.sources, problems[0])
        yield from search.in_a_task(self.task, self.sources, self.runs.assignment.files, crashes=[])

    def is_repaired_by(self, edit: Edit) -> bool:
        after = self._outcome_with(edit)
        return self._is_progress(after) and self._does_no_harm(edit, after)

    def skip(self) -> Edit | None:
        return None

    def _outcome_with(self, edit: Edit) -> Outcome:
        return outcome_of(edit.apply(self.sources), self.task, self.runs)

    def _is_progress(self, after: Outcome) -> bool:
        """Points are gained, or else the next mistake, which this one hid, is reached."""
        if after.loss != self.before.loss:
            return after.loss < self.before.loss
        return not after.crash_keys <= self.before.crash_keys

    def _does_no_harm(self, edit: Edit, after: Outcome) -> bool:
        assert self.before.seen and after.seen
        if edit.places(self.sources) & working.failing_places(after.seen):
            return False
        if working.breaks_something(self.before.seen, after.seen):
            return False
        return self.task != LIBRARY or not self._breaks_a_test_file(edit)

    def _breaks_a_test_file(self, edit: Edit) -> bool:
        """An edit of the classes can only make a test file crash: stubs give it its answers."""
        for task, after in self.runs.for_scoring(edit.apply(self.sources)).items():
            if task != LIBRARY and any(one.kind == "error" for one in after.test_problems()):
                before = self.runs.for_scoring(self.sources, [task])[task]
                if working.breaks_something(before, after):
                    return True
        return False


class FailingLine(LostPoints):
    """A task loses points at a line that crashes or never ends, so that line can be skipped."""

    def __init__(
        self, task: str, sources: Sources, runs: Runs, outcome: Outcome, crash: Crash
    ) -> None:
        super().__init__(task, sources, runs, outcome)
        self.crash = crash

    @property
    def key(self) -> object:
        return self.crash.key

    def repairs(self) -> Iterator[Edit]:
        self.runs.tell(f"trying to get past a crash in {self.crash.file}")
        problem, files = self.crash.problem, self.runs.assignment.files
        yield from search.in_a_task(self.task, self.sources, files, crashes=[problem])
        yield from small_repairs.respellings(self.task, self.sources, problem)

    def skip(self) -> Edit | None:
        """Choose the skip that loses least, but avoid one that makes a condition always true."""
        skips = list(skipping.of_a_crash(self.sources, self.crash))
        self.runs.prepare([(edit.apply(self.sources), self.task) for edit in skips])
        outcomes = [(edit, self._outcome_with(edit)) for edit in skips]
        useful = [(edit, after) for edit, after in outcomes if self._is_progress(after)]
        best = min(useful, key=lambda pair: (pair[1].overclaims, pair[1].loss), default=None)
        return best[0] if best else None

    def _is_progress(self, after: Outcome) -> bool:
        return self.crash.key not in after.crash_keys and super()._is_progress(after)
