"""A plan is a list of repairs. Here a plan is made into a program, which is run and judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import FAULTS, Finding
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.judges.verdict import Crash
from pokerlab.checker.mending.syntax import Unreadable
from pokerlab.checker.mistakes.edits import Edit, Way
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.scoring import deductions as scoring
from pokerlab.checker.source import Sources


@dataclass(frozen=True, eq=False)
class Repair:
    """One mistake, and the way past it."""

    edit: Edit
    readings: Sequence[Edit]  # The edits that may be what was meant.
    unreadable: Unreadable | None = None  # If so, there is no program without some repair of it.
    crash: Crash | None = None  # What it gets past. The review finds that out afresh.
    example: Finding | None = None  # A wrong answer that it puts right.
    is_reviewed: bool = False
    is_clear: bool = False  # No other reading does as well.

    @property
    def is_aside(self) -> bool:
        return self.edit.way is Way.ASIDE


Plan = tuple[Repair, ...]


def swapped(plan: Plan, old: Repair, new: Repair | None) -> Plan:
    """With None for the new repair, the old one is left out."""
    assert old in plan
    return tuple(filter(None, (new if repair is old else repair for repair in plan)))


class Outcome(NamedTuple):
    """What one task shows of a plan."""

    seen: Seen
    worth: float  # In the usual points, and below 0 if need be, so that all progress shows.
    crashes: list[Crash]
    faults: list[Finding]
    overclaims: bool

    def crash_avoided(self, without: "Outcome") -> Crash | None:
        left = {crash.key for crash in self.crashes}
        return next((crash for crash in without.crashes if crash.key not in left), None)


class Bench:
    def __init__(self, written: Sources, runs: Runs) -> None:
        self.written, self.runs = written, runs
        self._outcomes: dict[object, Outcome] = {}

    def sources(self, plan: Plan) -> Sources:
        sources = self.written
        for repair in plan:
            sources = repair.edit.apply(sources)
        return sources

    def is_readable(self, plan: Plan, module: str) -> bool:
        return not self.sources(plan)[module].error

    def prepare(self, plans: Sequence[Plan], task: str) -> None:
        """Run several side by side, so that `outcome` need not wait for each."""
        self.runs.prepare([(self.sources(plan), task) for plan in plans])

    def outcome(self, plan: Plan, task: str) -> Outcome:
        sources = self.sources(plan)
        key = task, *(source for m, source in sources.items() if task_of(m) in (LIBRARY, task))
        if key not in self._outcomes:
            seen = self.runs.observe(sources, [LIBRARY, task])
            judged = scoring.verdicts(sources, seen, self.runs.assignment)
            own = {part: verdict for part, verdict in judged.items() if task_of(part) == task}
            worth = 0.0
            for part, verdict in own.items():
                worth += sum(rule.worth(amount) for rule, amount in verdict.earned.items())
                worth -= sum(Assignment().slip_price(part, n) for n in verdict.slips.values())
            self._outcomes[key] = Outcome(
                seen[task],
                round(worth, 6),
                [crash for verdict in own.values() for crash in verdict.crashes],
                [f for verdict in own.values() for f in verdict.findings if f.kind in FAULTS],
                any(verdict.overclaims for verdict in own.values()),
            )
        return self._outcomes[key]
