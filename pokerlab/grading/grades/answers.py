"""What each of the teacher's rows was written about, and which questions the rows answer."""

from collections.abc import Iterable, Sequence

from pokerlab.grading.folder.memory import Memory, RowContext
from pokerlab.grading.grades.changes import PreviousRun, as_shown
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import ATTEMPT, KEEP, REPLACE, REVIEWED, Override
from pokerlab.grading.roster.students import Student

# `reviewed` would leave these undecided.
NEED_ANOTHER_ROW = (Topic.NOT_CHECKED, Topic.UNMARKED, Topic.NO_SIGN, Topic.CONFLICT)
# A partner's row answers any other question, since it is about the work that they share.
_PERSONAL = (Topic.OWNER, Topic.NO_ROW, Topic.NO_WORK, Topic.DRAFT, Topic.BLOCKED)


class Answers:
    def __init__(
        self, rows: Iterable[Override], everyone: Iterable[Scores], memory: Memory
    ) -> None:
        """Give each new row a context. It was written before this run, and so about the last."""
        self.export = memory.export.identity if memory.export else ""
        self._previous = PreviousRun(memory.reported)
        self._has_new_work = self._previous.saved.downloads != [
            one.number for one in memory.downloads
        ]
        known = memory.row_contexts
        self.contexts = {row.key: known[row.key] for row in rows if row.key in known}
        for scores in everyone:
            for row in scores.student.overrides:
                context = self.contexts.get(row.key) or self._new_context(row, scores)
                context.out_of = context.out_of or row.out_of(scores.assignment)
                self.contexts[row.key] = context

    def _new_context(self, row: Override, scores: Scores) -> RowContext:
        last_shown = self._previous.shown(scores.student)
        shown, settings = as_shown(scores), scores.assignment.mark
        # With no new work or settings, only the teacher's own rows can have changed anything.
        is_news = self._has_new_work or settings != self._previous.mark
        if last_shown and is_news and row.part != ATTEMPT:
            shown, settings = last_shown, self._previous.mark
        context = RowContext(
            shown.version,
            settings,
            checker_score=shown.checker_scores.get(row.part),
            total=shown.total,
        )
        if last_shown:
            context.asked, context.cell = last_shown.asked, last_shown.cell
        return context

    def is_answered(self, question: Question, scores: Scores) -> bool:
        """A row answers the questions that it was written about, until the files change.

        So it never hides a question that comes up later.
        """
        student = scores.student
        if question.topic in NEED_ANOTHER_ROW:
            return False
        parts = [REVIEWED, *(scores.assignment.points if question.topic is Topic.CHECKER else ())]
        rows = [*student.own_rows, *([] if question.topic in _PERSONAL else student.partners_rows)]
        contexts = (self.contexts.get(row.key) for row in rows if row.part in parts)
        return any(
            context.version == student.group.version
            and (context.asked is None or question.key in context.asked)
            for context in filter(None, contexts)
        )

    def to_conflict(self, student: Student) -> Override | None:
        """Return the student's last `keep` or `replace` row. It may no longer hold."""
        return next((row for row in student.own_rows[::-1] if row.part in (KEEP, REPLACE)), None)

    def finish(
        self, student: Student, answered: Sequence[Question], has_our_grade: bool, is_current: bool
    ) -> None:
        """Add to the contexts of a student's rows what only the end of a run can tell."""
        for row in student.own_rows:
            context = self.contexts[row.key]
            if context.asked is None:
                context.asked = [question.key for question in answered]
            if is_current and not context.export:
                context.export = self.export
            if has_our_grade:
                context.total = None  # A `keep` is over, even if the total later changes back.
