"""The edits that the repair loop tries, in order. Nothing here decides whether one is made."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pokerlab.checker.judges.answers import analyse_answers
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.tasks import faults_in
from pokerlab.checker.mistakes import search, statements
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.probe.protocol import CLASSES
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.lexer import Statement
from pokerlab.checker.reading.source import Source, Sources, is_begun
from pokerlab.checker.running.jobs import Request, Runs
from pokerlab.checker.scoring import skipping, small_repairs
from pokerlab.checker.scoring.prices import usual_loss

# These limits are counts and not times, so that the same files always get the same score.
MAX_SYNTAX_ERRORS = 100  # A file with more is skipped whole.
MAX_TRIES = 40  # Edits that are tried for one task, whether they are made or not.


class ForSyntaxErrors:
    def __init__(self, runs: Runs) -> None:
        self.files = runs.assignment.files
        self._errors_met = Counter[str]()  # By module.

    def candidates(self, sources: Sources) -> Iterator[Edit]:
        """Yield the ways past the first syntax error. The last of them always works."""
        for module in roles.needed(sources, self.files):
            if sources[module].error:
                self._errors_met[module] += 1
                if self._errors_met[module] <= MAX_SYNTAX_ERRORS:
                    yield from _for_the_first_error(module, sources)
                yield skipping.whole_file(module, sources[module])


def _for_the_first_error(module: str, sources: Sources) -> Iterator[Edit]:
    source = sources[module]
    if not (found := statements.split(source)):
        return
    place = _first_faulty(source, found)
    statement = found[place]

    def faults_left(edit: Edit) -> tuple[int, ...]:
        return statements.syntax_faults(edit.apply(sources)[module])

    is_searched = source.length <= search.MAX_LINES
    if is_searched and statement.parses:  # So its depth is what is wrong.
        yield from sorted(small_repairs.other_depths(module, source, found, place), key=faults_left)
    elif is_searched:
        yield from filter(None, [search.in_a_syntax_error(module, sources, statement)])
        yield from small_repairs.missing_colon(module, source, statement)
        yield from small_repairs.keyword_respellings(module, sources, statement)
    yield min(skipping.of_a_syntax_error(module, source, found, place), key=faults_left)
    yield skipping.deletion(module, source, statement)


def _first_faulty(source: Source, found: Sequence[Statement]) -> int:
    """Find a statement that does not parse, or else is misplaced, or else is named by Python."""
    if unparsed := [place for place, statement in enumerate(found) if not statement.parses]:
        return unparsed[0]
    if misplaced := statements.badly_indented(found):
        return misplaced[0]
    line = (source.error and source.error.lineno) or 1
    started = [place for place, statement in enumerate(found) if statement.line <= line]
    return max(started, default=0)


class ForATask:
    def __init__(self, task: str, runs: Runs) -> None:
        self.task, self.runs = task, runs
        self._tries = 0
        self._crashes_tried: set[object] = set()

    def candidates(self, sources: Sources) -> Iterator[Edit]:
        if self.task != CLASSES and not is_begun(self.task, sources):
            return
        if not usual_loss(sources, self.task, self.runs):
            return
        for edit in self._for_lost_points(sources):
            self._tries += 1
            if self._tries > MAX_TRIES:
                return
            yield edit

    def _for_lost_points(self, sources: Sources) -> Iterator[Edit]:
        """Yield the named mistakes. Then, for each crash, yield other spellings and the skips."""
        seen = self.runs.one(sources, self.task)
        # A misspelled import comes first, or it would be taken for a missing one.
        for failed in seen.imports.values():
            if failed and failed[0].name in ("ModuleNotFoundError", "ImportError"):
                yield from small_repairs.respellings(self.task, sources, failed[0])
        crashes = self._new_crashes(faults_in(sources, seen))
        problems = [crash.problem for crash in crashes.values() if crash.problem]
        yield from search.in_a_task(self.task, sources, self.runs.assignment.files, problems)
        for (key, crash), problem in zip(crashes.items(), problems, strict=True):
            self.runs.tell(f"trying to get past a crash in {crash.source.name}")
            yield from small_repairs.respellings(self.task, sources, problem)
            yield from self._best_first(sources, list(skipping.of_a_crash(sources, crash)))
            self._crashes_tried.add(key)

    def _new_crashes(self, faults: list[Fault]) -> dict[object, Fault]:
        """Give each error once. A skip also covers any other line with just the same error."""
        crashes: dict[object, Fault] = {}
        for fault in faults:
            if fault.problem and fault.is_a_crash:
                where = () if fault.kind is FaultKind.TEST_FAILS else fault.problem.stack
                crashes.setdefault((fault.source.name, fault.problem.text, where), fault)
        return {key: crash for key, crash in crashes.items() if key not in self._crashes_tried}

    def _best_first(self, sources: Sources, skips: list[Edit]) -> list[Edit]:
        """Start with the skip that loses least, but not one that makes a condition always true."""

        def harm(edit: Edit) -> tuple[bool, float]:
            edited = edit.apply(sources)
            overclaims = analyse_answers(self.runs.one(edited, self.task)).overclaims
            return overclaims, usual_loss(edited, self.task, self.runs)

        self.runs.run([Request(edit.apply(sources), self.task) for edit in skips])
        return sorted(skips, key=harm)
