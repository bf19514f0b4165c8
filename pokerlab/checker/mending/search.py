"""Finding a way past each mistake. A plan is never changed: each step returns a new one.

Edits are proposed freely, from the text and from each crash, and only in the task's own files.
Then each repair is reviewed: an edit is kept only if it obeys the rule in working.py, and does some
good. Otherwise its line is set aside, or left alone if it never failed. The steps use the rule to
choose, but `_harmful` enforces it: no plan is returned in which that finds an edit.
"""

from collections.abc import Sequence
from dataclasses import replace

from pokerlab.checker import roles
from pokerlab.checker.analysis import working
from pokerlab.checker.jobs import task_of
from pokerlab.checker.judges.verdict import Crash
from pokerlab.checker.mending import candidates, syntax
from pokerlab.checker.mending.plans import Bench, Outcome, Plan, Repair, swapped
from pokerlab.checker.mistakes import statements as pieces
from pokerlab.checker.mistakes.edits import Way
from pokerlab.checker.mistakes.names import Names
from pokerlab.checker.probe.protocol import LIBRARY, TESTS, Place
from pokerlab.checker.scoring import skipping as asides

MAX_RUNS = 70  # Then nothing new is tried. Bounded by a count, the same files get the same mends.
MAX_READINGS = 5  # With more than this, a slip has no clear one.


def readable(bench: Bench) -> Plan:
    """Give each statement that Python cannot read its likeliest repair. Nothing is run."""
    plan: Plan = ()
    while True:
        sources = bench.sources(plan)
        needed = roles.needed(sources, bench.runs.assignment.files)
        module = next((module for module in needed if sources[module].error), None)
        if module is None:
            return plan
        bench.runs.tell(f"reading {sources[module].name}")
        names = Names({other: pieces.nodes(sources[other]) for other in needed})
        so_far = sum(repair.edit.module == module for repair in plan)
        fault = syntax.first_fault(module, sources, names, so_far)
        plan += (Repair([*fault.edits, fault.stub][0], fault.edits, fault),)


class Search:
    """The search in the files of one task. The library's comes first; a test's goes on from it."""

    def __init__(self, bench: Bench, task: str) -> None:
        self.bench, self.task = bench, task
        self._met: set[object] = set()  # Each crash is given at most one new repair.
        self._attempts = 0

    def mend(self, plan: Plan) -> Plan:
        for repair in self._own(plan):
            if repair.is_aside:  # As yet, its stub only crashes.
                plan = swapped(plan, repair, self._ways_aside(plan, repair)[0])
        if self._outcome(plan).faults:
            plan += self._suspects(plan)
        while True:
            if crash := self._next_crash(plan):
                plan = self._past(plan, crash)
            elif waiting := [repair for repair in self._own(plan) if not repair.is_reviewed]:
                plan = self._reviewed(plan, waiting[0], self._best_reading(plan, waiting[0]))
            elif harmful := self._harmful(plan):
                plan = self._reviewed(plan, harmful, None)
            else:
                return plan

    def _own(self, plan: Plan) -> list[Repair]:
        return [repair for repair in plan if task_of(repair.edit.module) == self.task]

    def _outcome(self, plan: Plan) -> Outcome:
        return self.bench.outcome(plan, self.task)

    def _has_runs_left(self) -> bool:
        return max(len(self.bench.runs), self._attempts) < MAX_RUNS

    # Proposing.

    def _suspects(self, plan: Plan) -> Plan:
        """Make at once all the edits that the text suggests, since one slip may hide another."""
        found: Plan = ()
        for module in roles.needed(self.bench.sources(plan), self.bench.runs.assignment.files):
            if task_of(module) == self.task:
                self.bench.runs.tell(f"looking for slips in {self.bench.written[module].name}")
                mistakes = candidates.anywhere(module, self.bench.sources(plan + found))
                found += tuple(Repair(readings[0], readings) for readings in mistakes)
        return found

    def _next_crash(self, plan: Plan) -> Crash | None:
        new = (crash for crash in self._outcome(plan).crashes if crash.key not in self._met)
        return next(new, None) if self._has_runs_left() else None

    def _past(self, plan: Plan, crash: Crash) -> Plan:
        """Try another reading of a line that we edited; or a new edit; or set the line aside."""
        self._attempts += 1
        self.bench.runs.tell(f"trying to get past a crash in {crash.file}")
        edits = [repair for repair in reversed(self._own(plan)) if not repair.is_aside]
        failing = next((repair for repair in edits if self._failing_lines(plan, repair)), None)
        if failing and failing.readings[1:] and (reading := self._best_reading(plan, failing)):
            return self._reviewed(plan, failing, reading)

        sources = self.bench.sources(plan)
        readings = candidates.at_crash(sources, crash)[:MAX_READINGS]
        for edit in readings:
            repair = Repair(edit, readings, crash=crash)
            if self._gets_past((*plan, repair), crash) and self._obeys((*plan, repair), repair):
                self._met.add(crash.key)
                return (*plan, repair)
        if failing:  # Without that edit, the crash may be the student's own, and is met again.
            return self._reviewed(plan, failing, self._best_reading(plan, failing))
        # A crash is not the student's if another reading of a line, anywhere, does not have it.
        for repair in (one for one in edits if one.readings[1:] and not one.is_reviewed):
            reading = self._best_reading(plan, repair)
            if reading and self._gets_past(swapped(plan, repair, reading), crash):
                return self._reviewed(plan, repair, reading)

        self._met.add(crash.key)
        for edit in asides.of_crash(sources, crash):
            if self._gets_past(longer := (*plan, Repair(edit, [], crash=crash)), crash):
                return longer
        return plan

    def _gets_past(self, plan: Plan, crash: Crash) -> bool:
        return all(other.key != crash.key for other in self._outcome(plan).crashes)

    # The rule.

    def _failing_lines(self, plan: Plan, repair: Repair) -> set[int]:
        file = self.bench.written[repair.edit.module].name
        return working.failing_lines(repair.edit, file, self._outcome(plan).seen)

    def _obeys(self, plan: Plan, repair: Repair) -> bool:
        """Without the repair of an unreadable line nothing works, so nothing can be broken."""
        if self._failing_lines(plan, repair):
            return False
        return bool(repair.unreadable) or not self._breaks(plan, swapped(plan, repair, None))

    def _breaks(self, plan: Plan, without: Plan) -> bool:
        now = self._outcome(plan)
        return bool(now.faults) and working.breaks_something(self._outcome(without).seen, now.seen)

    def _breaks_a_test(self, plan: Plan, without: Plan) -> bool:
        """Only a crash in a test can be the classes' doing: wrong answers are stood in for."""
        tests = [
            task for task in self.bench.runs.tasks if task in TESTS and task in self.bench.written
        ]
        for task in tests if self.task == LIBRARY else []:
            now = self.bench.outcome(plan, task)
            if now.crashes and working.breaks_something(
                self.bench.outcome(without, task).seen, now.seen
            ):
                return True
        return False

    def _harmful(self, plan: Plan) -> Repair | None:
        """Find an edit of the finished plan that breaks the rule, here or in a test."""
        edits = [repair for repair in self._own(plan) if not (repair.unreadable or repair.is_aside)]
        for repair in reversed(edits):
            if not self._obeys(plan, repair) or self._breaks_a_test(
                plan, swapped(plan, repair, None)
            ):
                return repair
        # Two edits may each hide the other's harm. Then take the last back, and look again.
        as_written = tuple(r for r in plan if r.unreadable or r not in self._own(plan))
        return edits[-1] if edits and self._breaks(plan, as_written) else None

    # Reviewing.

    def _reviewed(self, plan: Plan, repair: Repair, reading: Repair | None) -> Plan:
        """In this repair's place put the reading, or the line set aside, or nothing."""
        way = reading
        if reading is None or self._takes_hands(swapped(plan, repair, reading), reading):
            ways = [*filter(None, [reading]), *self._ways_aside(plan, repair)]
            way = self._best_way(plan, repair, ways)
        if way is None:
            return swapped(plan, repair, None)
        if not repair.unreadable:
            without = self._outcome(swapped(plan, repair, None))
            now = self._outcome(swapped(plan, repair, way))
            if not _does_good(way, now, without):
                return swapped(plan, repair, None)
            way = _with_its_effect(way, now, without)
        return swapped(plan, repair, replace(way, is_reviewed=True))

    def _tried(self, plan: Plan, repair: Repair, ways: Sequence[Repair]) -> dict[Repair, Plan]:
        """Run each in the repair's place, side by side. Out of runs, only the first is tried."""
        plans = {way: swapped(plan, repair, way) for way in ways}
        ways = [way for way in ways if self.bench.is_readable(plans[way], way.edit.module)]
        ways = ways[: MAX_READINGS if self._has_runs_left() else 1]
        self.bench.prepare([plans[way] for way in ways], self.task)
        return {way: plans[way] for way in ways}

    def _best_reading(self, plan: Plan, repair: Repair) -> Repair | None:
        """Of the edits that obey the rule, take the one that leaves least wrong."""
        tried = self._tried(plan, repair, [replace(repair, edit=edit) for edit in repair.readings])
        merits = {}
        for way, trial in tried.items():
            failing = self._failing_lines(trial, way)
            if not way.unreadable and (fewer := way.edit.sparing(failing)):
                way = replace(way, edit=fewer)  # A habit is still mended on its other lines.
                trial = swapped(plan, repair, way)
            if self._obeys(trial, way):
                merits[way] = self._outcome(trial).worth, -len(self._outcome(trial).faults)
        if not merits:
            return None
        best = [way for way, merit in merits.items() if merit == max(merits.values())]
        return replace(best[0], is_clear=len(best) == 1 and len(tried) == len(repair.readings))

    def _takes_hands(self, plan: Plan, repair: Repair) -> bool:
        """Say whether an edited condition leads to wrong answers, and so may be better unused."""
        source = self.bench.sources(plan)[repair.edit.module]
        block = {Place(source.name, n) for n in asides.block_of_condition(source, repair.edit.line)}
        return any(f.hand and (f.file, f.line) in block for f in self._outcome(plan).faults)

    def _ways_aside(self, plan: Plan, repair: Repair) -> list[Repair]:
        if repair.unreadable:  # A statement that crashes is put in its place, and set aside.
            stub = repair.unreadable.stub
            sources = self.bench.sources(swapped(plan, repair, replace(repair, edit=stub)))
            ways = asides.of_line(stub.module, sources[stub.module], stub.line)
            edits = [replace(stub, aside=way.aside) for way in ways] or [stub]
            return [replace(repair, edit=edit, readings=[]) for edit in edits]
        without = swapped(plan, repair, None)
        crash = self._outcome(plan).crash_avoided(self._outcome(without))
        edits = list(asides.of_crash(self.bench.sources(without), crash)) if crash else []
        return [Repair(edit, [], crash=crash) for edit in edits]

    def _best_way(self, plan: Plan, repair: Repair, ways: Sequence[Repair]) -> Repair | None:
        """Take what loses least. A condition that claims every hand is nobody's work."""

        def merit(way: Repair) -> tuple[bool, float]:
            outcome = self._outcome(tried[way])
            return not (way.is_aside and outcome.overclaims), outcome.worth

        tried = self._tried(plan, repair, ways)
        return max(tried, key=merit, default=repair if repair.unreadable else None)


def _does_good(repair: Repair, now: Outcome, without: Outcome) -> bool:
    """Mending a named mistake may gain nothing, and yet lay the next one bare."""
    is_named = repair.edit.way is Way.NAMED
    if now.worth == without.worth:
        return is_named and [f.topic for f in now.faults] != [f.topic for f in without.faults]
    return now.worth > without.worth


def _with_its_effect(repair: Repair, now: Outcome, without: Outcome) -> Repair:
    put_right = working.hands_put_right(without.seen, now.seen)
    example = next((finding for finding in without.faults if finding.hand in put_right), None)
    return replace(repair, crash=now.crash_avoided(without), example=example)
