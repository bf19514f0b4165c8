"""Running one task of a program, and judging it against the rubric."""

from collections import Counter
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.jobs import Runs
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.scoring import classes, tests_and_script
from pokerlab.checker.scoring.verdict import Crash, Verdict
from pokerlab.checker.source import Sources

_DECIMALS = 6  # Enough to drop the noise of floating point.


class Outcome(NamedTuple):
    seen: Seen | None  # None if the task's file is missing.
    verdicts: list[Verdict]

    @property
    def crashes(self) -> list[Crash]:
        return [crash for verdict in self.verdicts for crash in verdict.crashes]

    @property
    def overclaims(self) -> bool:
        return any(verdict.overclaims for verdict in self.verdicts)

    @property
    def loss(self) -> float:
        """Points lost on the default rubric."""
        return round(sum(loss_of(verdict, Assignment()) for verdict in self.verdicts), _DECIMALS)


def loss_of(verdict: Verdict, assignment: Assignment) -> float:
    lost = assignment.scaled(verdict.part, sum(charge.points for charge in verdict.charges))
    slips_by_file = Counter(slip.file for slip in verdict.slips).values()
    lost += sum(assignment.slip_price(verdict.part, count) for count in slips_by_file)
    return min(lost, assignment.points.get(verdict.part, 0))


def outcome_of(sources: Sources, task: str, runs: Runs) -> Outcome:
    seen = runs.for_scoring(sources, [task]).get(task)
    return judged(sources, seen, runs.assignment) if seen else Outcome(None, [_no_file(task)])


def judged(sources: Sources, seen: Seen, assignment: Assignment) -> Outcome:
    task = seen.job.task
    if task == "test3":
        return Outcome(seen, [tests_and_script.judge_script(sources[task], seen)])
    if task != LIBRARY:
        return Outcome(seen, [tests_and_script.judge_unit_tests(sources[task], seen)])
    card, hand = (sources.get(seen.job.modules_by_role[role]) for role in ("card", "pokerhand"))
    verdicts = [
        classes.judge_card(card, seen) if card else _no_file("card"),
        classes.judge_hand(hand, seen, assignment) if hand else _no_file("pokerhand"),
        classes.judge_other_files(sources, seen),
    ]
    return Outcome(seen, verdicts)


def _no_file(part: str) -> Verdict:
    verdict = Verdict(part)
    verdict.charge_in_full(f"There is no {part}.py")
    return verdict
