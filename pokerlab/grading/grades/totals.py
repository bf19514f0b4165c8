"""The arithmetic of one student's grade, from the checker's report and the teacher's rows."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Report
from pokerlab.grading.roster.overrides import ADJUST, TOTAL
from pokerlab.grading.roster.students import Student


@dataclass(frozen=True)
class Scores:
    student: Student
    report: Report | None
    assignment: Assignment

    @cached_property
    def set_by_rows(self) -> Mapping[str, Score | None]:
        """The scores that the teacher set. A part has None if two partners' rows disagree."""
        found = defaultdict(set)
        for row in self.student.overrides:
            if row.sets_a_score:
                found[row.part].add(row.score)
        return {part: scores.pop() if len(scores) == 1 else None for part, scores in found.items()}

    @cached_property
    def by_part(self) -> Mapping[str, Score | None]:
        scores = {**checker_scores(self.report), **self.set_by_rows}
        return {part: scores.get(part) for part in self.assignment.parts}

    @property
    def sum_of_parts(self) -> Score | None:
        if None in self.by_part.values():
            return None
        return tidy(sum(score or 0 for score in self.by_part.values()))

    @cached_property
    def before_adjusting(self) -> Score | None:
        if TOTAL in self.set_by_rows:
            return self.set_by_rows[TOTAL]
        attempts = self.student.group.attempts
        migrated_total = attempts[-1].submission.total if attempts else None
        if migrated_total is not None and not self.set_by_rows:
            return tidy(migrated_total * self.assignment.out_of / Assignment().total)
        return self.sum_of_parts

    @cached_property
    def total(self) -> Score | None:
        if (total := self.before_adjusting) is None:
            return None
        # Each percentage is of the total before any change, so the rows' order does not matter.
        changes = [
            row.score * (total / 100) if row.is_percentage else row.score
            for row in self.student.rows_for(ADJUST)
            if not row.lacks_a_sign
        ]
        return tidy(round(max(0, total + sum(changes)), 2))


def checker_scores(report: Report | None) -> dict[str, Score]:
    """Return the score of each part that the checker could judge, and the total if it has one."""
    if report is None:
        return {}
    scores = {part.name: part.score for part in report.parts if part.is_supported}
    return scores if report.provisional else scores | {TOTAL: report.score}
