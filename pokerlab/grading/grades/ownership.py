"""Questions about whose work a submission is."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from pokerlab.grading.common.people import may_be
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.groups import Attempt, Group
from pokerlab.grading.roster.headers import Headers, author, mentions
from pokerlab.grading.roster.overrides import DROP, SAME_AS, TOTAL, WITH, lines_of, row_to_paste
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import PLAIN
from pokerlab.text import some, words_of

_MAX_GUESSES = 5  # Students to whom we suggest giving one piece of work.


def questions(
    scores: Scores,
    checked: Checked,
    book: Gradebook | None,
    namesakes: tuple[Student, Student] | None,
    named_absent: Sequence[Student],
) -> Iterator[Question | None]:
    """`named_absent` are the classmates in this work's headers who have submitted nothing."""
    student = scores.student
    if book and not student.gradebook_row:
        yield _no_gradebook_row(student, book, named_absent)
    elif not book and _has_no_owner(student):
        detail = "Its name is not a student's."
        yield Question(Topic.OWNER, [detail], [suggestions.give_away(student)])
    if namesakes:
        yield _namesakes(student, *namesakes)
    attempts = student.group.attempts
    warnings = dict.fromkeys(text for one in attempts for text in one.submission.owner_warnings)
    if warnings and not student.rows_for(TOTAL):
        yield Question(Topic.OWNER, list(warnings), [suggestions.accept(scores)])
    yield _signed_differently(scores, checked)


def _has_no_owner(student: Student) -> bool:
    """Say whether all the work came under a name like project4.zip."""
    submissions = (attempt.submission for attempt in student.own_attempts)
    return all(one.site == PLAIN and not one.owner.sure for one in submissions)


def _no_gradebook_row(student: Student, book: Gradebook, named: Sequence[Student]) -> Question:
    has_names = any(row.name for row in book.students.rows)
    if book.site.matches_by_name and not has_names:
        detail = (
            f"{book.name} has no names, and {book.site.name} submissions are matched by name. "
            "Export it again with Last Name and First Name ticked."
        )
        return Question(Topic.NO_ROW, [detail])

    assert student.unmatched
    team_row = student.unmatched.row_with_its_number
    guesses = {other.label: other.who for other in named[:_MAX_GUESSES]}
    if team_row and book.site.team_has_members_id:
        guesses = {team_row.id: team_row.name} | guesses
    rows = [row_to_paste(student.label, SAME_AS, label) for label in guesses]
    give = (
        Suggestion("give it to the likely owner", rows) if rows else suggestions.give_away(student)
    )

    details = [f"In {book.name}, {student.unmatched.reason}."]
    if guesses:
        details.append(f"It is likely to be the work of {some(list(guesses.values()))}.")
    if team_row:
        details.append("Join any other member to one who has it by `with`.")
    return Question(
        Topic.NO_ROW, details, [give, suggestions.answer(student, "leave it out", DROP)]
    )


def _namesakes(student: Student, first: Student, second: Student) -> Question:
    # Both are offered the same `same as` row, since one in each direction would make a circle.
    suggested = [
        suggestions.answer(student, "keep them as two students"),
        Suggestion("make them one student", [row_to_paste(second.label, SAME_AS, first.label)]),
    ]
    other = second if student is first else first
    return Question(Topic.OWNER, [f"{other.who} has the same name or id."], suggested, "namesake")


class _SignedWork(NamedTuple):
    attempt: Attempt  # The sender's first.
    signature: str
    headers: Headers

    def names(self, other: "_SignedWork") -> bool:
        """Say whether this work's headers name the other's sender or author.

        A name that both senders have, as a folder named for a student does, shows nothing.
        """
        own = [sorted(words_of(name)) for name in self.attempt.names]
        theirs = [name for name in other.attempt.names if sorted(words_of(name)) not in own]
        return mentions(self.headers, [*theirs, other.signature])

    def __str__(self) -> str:
        where = f"{self.attempt.names[0]} in {self.attempt.download.title}"
        return f"The work of {where} is signed {self.signature}."


def _signed_work(group: Group, checked: Checked) -> Iterator[_SignedWork]:
    """Yield the work of each sender, if its headers have a name.

    Each folder counts as a sender, since one with an earlier one's name may be a namesake's.
    """
    by_sender: dict[object, tuple[Attempt, dict[str, str]]] = {}
    for attempt, own_headers in zip(group.attempts, checked.headers, strict=True):
        if not attempt.is_from_a_team:
            sender = attempt.submission.owner.id or attempt
            _, headers = by_sender.setdefault(sender, (attempt, {}))
            headers |= own_headers
    for attempt, headers in by_sender.values():
        signature = author(headers)
        if not signature and mentions(headers, attempt.names):
            signature = attempt.names[0]
        if signature:
            yield _SignedWork(attempt, signature, headers)


def _signed_differently(scores: Scores, checked: Checked) -> Question | None:
    """One wrong digit in a `with` or `same as` row would give a student someone else's grade."""
    student = scores.student
    for one, other in combinations(_signed_work(student.group, checked), 2):
        names_both = one.names(other) or other.names(one)
        is_one_name = may_be(one.signature, other.signature) or may_be(
            other.signature, one.signature
        )
        if not (names_both or is_one_name):
            suggested = [
                _separate(student),
                suggestions.accept_for_group(scores, "keep them as one"),
            ]
            return Question(Topic.SIGNATURES, [str(one), str(other)], suggested)
    return None


def _separate(student: Student) -> Suggestion:
    rows = [*student.own_rows, *student.partners_rows]
    joining = [row for row in rows if row.part in (WITH, SAME_AS)]
    edit = f"correct or delete {lines_of(joining)}"
    if not joining:  # A folder has this student's name.
        edit = "--forget the folder, rename it, and give it again"
    return Suggestion("grade them separately", edit=edit)


def notes(student: Student) -> Iterator[str]:
    """A folder may have joined the student's work on the site only because of its name."""
    with_files = [attempt for attempt in student.group.attempts if attempt.submission.files]
    folders = [attempt for attempt in with_files if attempt.submission.site == PLAIN]
    if folders and folders != with_files:
        yield (
            f"The folder {folders[-1].submission.owner.name} in {folders[-1].download.title} "
            "counts as one of their attempts."
        )
