"""What goes in one student's cell of the gradebook, or why it is left as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import Origin
from pokerlab.grading.grades import suggestions as offers
from pokerlab.grading.grades.answers import Occasions, current
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.questions import Choice, Flag, Reason
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.overrides import DROP, REVIEWED, SAME_AS, TOTAL
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import Listed

_LEFT = "Left as it was in the gradebook"


def with_cell(
    grade: Grade,
    book: Gradebook,
    origin: Origin | None,
    occasions: Occasions,
    named: Sequence[Student],
) -> Grade:
    """`origin` is that of their cell. `named` are those in the headers who handed in nothing."""
    student, listed = grade.student, grade.student.listed
    state = book.state_of(listed)

    def left(why: str, flag: Flag) -> Grade:
        flags = (
            grade.flags
            if _is_answered(student, occasions, state, REVIEWED)
            else [*grade.flags, flag]
        )
        return replace(grade, flags=flags, left=why, cell_in_question=state)

    if listed is None:
        return left(student.unlisted, _unlisted(grade, book, named))
    if book.is_excused(listed) or listed.locked:
        why = "the site says that it cannot be changed" if listed.locked else "they are excused"
        leave = Choice("leave it so", overrides.row(student.label, REVIEWED), part=REVIEWED)
        return left(why, Flag(Reason.GRADEBOOK, f"{_LEFT}: {why}.", "", [leave]))
    if grade.total is None:
        return replace(grade, left="there is no grade")

    cell = book.fitted(grade.total)
    if not _may_replace(book, listed, cell, origin):
        if not _is_answered(student, occasions, state, REVIEWED, TOTAL):
            why = f"the site has {book.grade_of(listed)}, which differs"
            grade = replace(grade, flags=list(map(_sparing_the_cell, grade.flags)))
            return left(why, _differs(grade, book, listed, origin))
        grade = replace(grade, cell_in_question=state)
    if grade.is_held:
        return replace(grade, left="it is not confirmed")

    warnings = [] if current(student, occasions, REVIEWED) else _warnings(listed, cell, book)
    flags = [Flag(Reason.GRADEBOOK, text, "", [offers.accept(grade.scores)]) for text in warnings]
    return replace(grade, cell=cell, flags=[*grade.flags, *flags])


def check_total(
    student: Student, assignment: Assignment, book: Gradebook | None, known: Occasions
) -> None:
    """Refuse a new total above the maximum, as mistyped, unless it keeps the site's grade."""
    for row in student.own_rows:
        is_new = row.key not in known or known[row.key].out_of != row.out_of(assignment)
        if row.part == TOTAL and row.score > assignment.out_of and is_new:
            total, listed = Scores(student, None, assignment).total or 0, student.listed
            if not (book and listed and book.agree(book.number_of(listed), book.fitted(total))):
                raise row.error(overrides.out_of_range(TOTAL, row.value, assignment))


def _is_answered(student: Student, occasions: Occasions, state: str, *parts: str) -> bool:
    return any(then.cell_in_question == state for then in current(student, occasions, *parts))


def _may_replace(book: Gradebook, listed: Listed, cell: Score, origin: Origin | None) -> bool:
    theirs = book.number_of(listed)
    if not book.grade_of(listed) or book.agree(theirs, cell):
        return True
    if theirs is None or origin is None:
        return False
    return cell > theirs or origin is Origin.LAST_UPLOAD


def _differs(grade: Grade, book: Gradebook, listed: Listed, origin: Origin | None) -> Flag:
    assert grade.total is not None
    theirs, keeping = book.number_of(listed), []
    if theirs is not None:
        total = tidy(round(theirs / book.factor, 2))
        keeping = offers.reach(
            grade.scores, "keep the site's", total, lambda n: book.agree(theirs, book.fitted(n))
        )
    drop = Choice(
        "keep the site's, and grade them no more", overrides.row(grade.student.label, DROP)
    )
    keeping = keeping or [drop]
    ours, cell = [offers.accept(grade.scores, "replace it")], book.fitted(grade.total)
    higher_first = keeping + ours if theirs is not None and theirs > cell else ours + keeping

    source = ", as an upload before the last one had" * (origin is Origin.EARLIER_UPLOAD)
    scaled = f", for a total of {grade.total}" * (book.factor != 1)
    detail = f"The site has {book.grade_of(listed)}{source}; this folder has {cell}{scaled}."
    cause = "The grade on the site differs, so its cell is left."
    return Flag(Reason.DIFFERS, cause, detail, higher_first, holds=True)


def _sparing_the_cell(flag: Flag) -> Flag:
    """A row that would replace the site's grade too is offered only where that is said."""
    choices = [choice for choice in flag.choices if choice.part not in (REVIEWED, TOTAL)]
    if choices == flag.choices:
        return flag
    return replace(flag, detail=f"{flag.detail} Settle the site's grade first.", choices=choices)


def _unlisted(grade: Grade, book: Gradebook, named: Sequence[Student]) -> Flag:
    student = grade.student
    likely = {other.label: other.who for other in named}
    if student.team_line and book.site.team_has_members_id:
        others = {
            other.label: other.who for other in named if other.listed is not student.team_line
        }
        likely = {student.team_line.id: student.team_line.name} | others
    choices = [
        Choice(f"give it to {who}", overrides.row(student.label, SAME_AS, label))
        for label, who in likely.items()
    ]
    if not choices:
        choices.append(offers.give_away(student))
    choices.append(Choice("leave it out", overrides.row(student.label, DROP)))
    detail = f"In {book.name}, {student.unlisted}."
    if student.team_line:
        detail += " Give it to one member, and join each other member to that one by `with`."
    return Flag(
        Reason.GRADEBOOK, "No line of the gradebook is known to be theirs.", detail, choices
    )


def _warnings(listed: Listed, cell: Score, book: Gradebook) -> Iterator[str]:
    if listed.draft:
        yield "The site has this as a draft, not as submitted."
    if book.site.skips_over_maximum and book.maximum and cell > book.maximum:
        yield f"{book.site.name} skips a grade over the maximum, such as this one."


@dataclass(frozen=True)
class Absent:
    """Someone in the gradebook with no work."""

    student: Student
    flags: Sequence[Flag]
    cell_in_question: str  # As a Grade has it.


def with_no_work(
    student: Student,
    book: Gradebook,
    origin: Origin | None,
    occasions: Occasions,
    taker: Grade | None,
) -> Absent:
    """`taker` has the work that came under their number, if any did."""
    assert student.listed
    flags, review = [], overrides.row(student.label, REVIEWED)
    if taker and not current(student, occasions, REVIEWED):
        # `11,same as,12,` is easily written for "12 too".
        choices = [offers.join(taker.scores, "give it to both", student)]
        choices.append(Choice("leave them with no work", review))
        cause = "A `same as` row gives their work away, and leaves them with none."
        flags.append(Flag(Reason.PARTNERS, cause, f"It goes to {taker.student.who}.", choices))
    if origin not in (Origin.LAST_UPLOAD, Origin.EARLIER_UPLOAD):
        return Absent(student, flags, "")
    state = book.state_of(student.listed)
    if not _is_answered(student, occasions, state, REVIEWED):
        cause = "The site has a grade from an upload, but they have no work now. Clear it there."
        detail = f"It is {book.grade_of(student.listed)}."
        flags.append(Flag(Reason.GRADEBOOK, cause, detail, [Choice("leave it so", review)]))
    return Absent(student, flags, state)
