"""One student's grade, with every reason to look at it that no row has answered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Report
from pokerlab.grading.grades import suggestions as offers
from pokerlab.grading.grades import work as doubts
from pokerlab.grading.grades.answers import Occasions, current, partners_totals
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Choice, Flag, Reason
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import REVIEWED, TOTAL, Override
from pokerlab.grading.roster.students import Student

TO_MARK = "to-mark.csv"


@dataclass(frozen=True, eq=False)
class Grade:
    scores: Scores
    failure: str  # Why the work could not be checked.
    flags: Sequence[Flag]
    cell: Score | None = None  # What goes in the gradebook.
    left: str = ""  # Or why their cell stays as it was.
    cell_in_question: str = ""  # What the site has there, if it takes a row to settle that.

    @property
    def student(self) -> Student:
        return self.scores.student

    @property
    def report(self) -> Report | None:
        return self.scores.report

    @property
    def total(self) -> Score | None:
        return self.scores.total

    @property
    def is_held(self) -> bool:
        return any(flag.holds for flag in self.flags)


def grade(
    scores: Scores,
    checked: Checked,
    occasions: Occasions,
    suspicion: Flag | None,
    named: Sequence[Student],
) -> Grade:
    """`suspicion` is the flag of a download that may be the wrong one. For `named`, see doubts."""
    student = scores.student
    flags: list[Flag] = []
    if not current(student, occasions, REVIEWED, TOTAL):
        flags += doubts.on_whose(scores, checked, named)
        flags += doubts.on_the_work(scores, checked, suspicion)
    if scores.total is None:
        flags.append(replace(_no_grade(scores, checked, suspicion), is_reviewable=False))
    if not current(student, occasions, REVIEWED):
        flags += _older_than_the_files(scores, occasions)
    flags += _older_than_the_points(scores, occasions)
    flags += _apart_from_a_partner(scores, occasions)
    return Grade(scores, checked.failure, flags)


def with_honest_reviews(grade: Grade) -> Grade:
    """One `reviewed` row clears all of a student's flags. Where there are several, say so.

    The goal then differs, which also keeps the row out of the block for those with just one.
    """

    def honest(choice: Choice) -> Choice:
        goal = f"{choice.goal}, and clear their other flags too"
        return replace(choice, goal=goal) if choice.part == REVIEWED else choice

    if sum(flag.is_reviewable for flag in grade.flags) < 2:
        return grade
    flags = [replace(flag, choices=[*map(honest, flag.choices)]) for flag in grade.flags]
    return replace(grade, flags=flags)


def _no_grade(scores: Scores, checked: Checked, suspicion: Flag | None) -> Flag:
    if scores.report is None:
        choices = [offers.blank(scores, "give your own total", TOTAL)]
        flag = Flag(Reason.NO_GRADE, "Not graded:", checked.failure, choices)
        return replace(suspicion, detail=flag.text, choices=choices) if suspicion else flag

    unset = [part for part, score in scores.by_part.items() if score is None]
    details = []
    if any(not part.followed and part.name in unset for part in scores.report.parts):
        details += scores.report.review
    if disputed := [row for row in scores.student.overrides if row.part in unset]:
        details.append(f"Their partners' rows disagree, on {offers.lines_of(disputed)}.")
    choices = [offers.blank(scores, f"mark {part}", part) for part in unset]
    cause = f"No grade until you mark {', '.join(unset)}."
    if not scores.assignment.by_hand.keys().isdisjoint(unset):
        cause += f" {TO_MARK} has a row for each student, to fill in and copy to overrides.csv."
    return Flag(Reason.NO_GRADE, cause, " ".join(details), choices)


def _older_than_the_files(scores: Scores, occasions: Occasions) -> Iterator[Flag]:
    student = scores.student

    def is_old(row: Override) -> bool:
        return row.key in occasions and occasions[row.key].version != student.group.version

    old = [row for row in student.overrides if row.sets_a_score and is_old(row)]
    if old and not current(student, occasions, TOTAL):
        # Once their own row for a part is gone, a partner's would take its place.
        rows = [*old, *(row for row in student.partners_rows if row.sets_a_part and is_old(row))]
        by_the_checker = [row for row in rows if row.part not in scores.assignment.by_hand]
        choices = [offers.accept(scores, "keep your score")]
        if by_the_checker and scores.report:
            choices.append(offers.delete(scores, "use the checker's", by_the_checker))
        cause = "The files have changed since the override was made, and it still applies."
        what = ", ".join(f"{row.part} to {row.score} (line {row.line})" for row in old)
        yield Flag(Reason.OLD_OVERRIDE, cause, f"It sets {what}.", choices)


def _older_than_the_points(scores: Scores, occasions: Occasions) -> Iterator[Flag]:
    details = []
    for row in scores.student.overrides:
        then, now = occasions[row.key].out_of, row.out_of(scores.assignment)
        if then != now:
            details.append(f"Line {row.line} sets {row.part}, which went from {then} to {now}.")
    if details:
        cause = (
            "The points have changed since the override was made, and it still applies. Change or "
            "delete its line, or to keep it, edit its comment."
        )
        yield Flag(Reason.OLD_OVERRIDE, cause, " ".join(details), is_reviewable=False)


def _apart_from_a_partner(scores: Scores, occasions: Occasions) -> Iterator[Flag]:
    student = scores.student
    reviews = current(student, occasions, REVIEWED)
    seen = {row_key for review in reviews for row_key in review.partners_totals.split()}
    unseen = [row for row in partners_totals(student) if row.key not in seen]
    if unseen and TOTAL not in scores.set_by_rows:
        totals = dict.fromkeys(row.score for row in unseen)
        choices = [offers.set_score(scores, "give the same total", TOTAL, n) for n in totals]
        choices.append(offers.accept(scores, "keep their own"))
        cause = "A partner has a `total` row, which is for that partner alone."
        yield Flag(Reason.PARTNERS, cause, f"See {offers.lines_of(unseen)}.", choices)
