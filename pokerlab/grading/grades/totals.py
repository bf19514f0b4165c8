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
        """None for a part on which two partners' rows disagree."""
        found = defaultdict(set)
        for row in self.student.overrides:
            if row.sets_a_score:
                found[row.part].add(row.score)
        return {part: scores.pop() if len(scores) == 1 else None for part, scores in found.items()}

    @cached_property
    def by_part(self) -> Mapping[str, Score | None]:
        parts = self.report.parts if self.report else []
        scores = {part.name: part.score for part in parts if part.followed} | {**self.set_by_rows}
        return {part: scores.get(part) for part in self.assignment.parts}

    @cached_property
    def before_adjusting(self) -> Score | None:
        history = self.student.group.history
        known = history[-1].hand_in.total if history else None
        if TOTAL in self.set_by_rows:
            return self.set_by_rows[TOTAL]
        if known is not None and not self.set_by_rows:
            return tidy(known * self.assignment.out_of / Assignment().total)
        if None in self.by_part.values():
            return None
        return tidy(sum(filter(None, self.by_part.values())))

    @cached_property
    def total(self) -> Score | None:
        if (total := self.before_adjusting) is None:
            return None
        # Each percentage is of the total before any change, so that the rows' order cannot matter.
        rows = [row for row in self.student.overrides if row.part == ADJUST]
        changes = (row.score * (total / 100 if row.text else 1) for row in rows)
        return tidy(round(max(0, total + sum(changes)), 2))
