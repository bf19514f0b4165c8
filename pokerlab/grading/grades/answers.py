"""Which questions the teacher's rows have answered.

A `reviewed` row answers the questions that the teacher had been shown for its student, until that
student's files change. So it never hides a question that comes up later.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import Memory, RowContext
from pokerlab.grading.grades.changes import PreviousRun
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.roster.overrides import ATTEMPT, REVIEWED, TOTAL, Override
from pokerlab.grading.roster.students import Student

# Setting a total answers these too.
_ANSWERED_BY_TOTAL = (Topic.CONFLICT, Topic.OWNER)


@dataclass(frozen=True)
class Answers:
    contexts: Mapping[str, RowContext]  # By each row's key.
    export: str  # The identity of the export in use.

    def is_answered(self, question: Question, student: Student) -> bool:
        if question.topic is Topic.NO_GRADE:
            return False  # Only a score will do.
        rows = student.rows_for(REVIEWED)
        if question.is_shared:
            rows += [row for row in student.partners_rows if row.part == REVIEWED]
        if question.topic in _ANSWERED_BY_TOTAL:
            rows += student.rows_for(TOTAL)
        contexts = [self.contexts[row.key] for row in rows if row.key in self.contexts]
        return any(
            context.version == student.group.version and self._covers(context, question)
            for context in contexts
        )

    def _covers(self, context: RowContext, question: Question) -> bool:
        """Say whether a row that was written in this context is an answer to the question."""
        if question.topic is Topic.CONFLICT:
            # A grade on the site is replaced only if the teacher saw it, and for one export only.
            return question.key in (context.asked or ()) and context.export in ("", self.export)
        return context.asked is None or question.key in context.asked

    def to_save(
        self, answered: Mapping[Student, Sequence[Question]], export_is_current: bool
    ) -> dict[str, RowContext]:
        """Return the contexts to store, with the fields filled in that a new row could not know.

        Those are the questions that it answered in this run, and its first current export.
        """
        saved = dict(self.contexts)
        for student, questions in answered.items():
            for row in student.own_rows:
                context = saved[row.key]
                if context.asked is None:
                    context = replace(context, asked=[question.key for question in questions])
                if export_is_current and not context.export:
                    context = replace(context, export=self.export)
                saved[row.key] = context
        return saved


def read_answers(
    rows: Iterable[Override], students: Iterable[Student], assignment: Assignment, memory: Memory
) -> Answers:
    """Give each new row a context. It was written before this run, and so about the last one."""
    previous = PreviousRun(memory.reported)
    has_new_work = previous.downloads != [saved.number for saved in memory.downloads]

    def new_context(row: Override, student: Student) -> RowContext:
        shown = previous.shown(student)
        version = student.group.version
        # Without a new download, only the teacher's own rows can have changed the files.
        if shown and has_new_work and row.part != ATTEMPT:
            version = shown.version
        return RowContext(version, revision=memory.revision, asked=shown.asked if shown else None)

    known = memory.row_contexts
    contexts = {row.key: known[row.key] for row in rows if row.key in known}
    for student in students:
        for row in student.overrides:
            if row in student.own_rows or row.key not in contexts:
                context = known.get(row.key) or new_context(row, student)
                contexts[row.key] = replace(
                    context, out_of=context.out_of or row.out_of(assignment)
                )
    return Answers(contexts, memory.export.identity if memory.export else "")
