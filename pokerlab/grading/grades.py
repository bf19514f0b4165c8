"""One student's grade: the checker's report, what the teacher says, and the reasons to look."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Report
from pokerlab.grading import overrides
from pokerlab.grading.flags import Flag, Reason
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.overrides import ADJUST, DROP, REVIEWED, SAME_AS, TOTAL, Override
from pokerlab.grading.people import may_be
from pokerlab.grading.sheets import number_in
from pokerlab.grading.students import Student


class Checked(NamedTuple):
    """What the checker and the headers say of one student's files."""

    report: Report | None  # None, and never a score of 0, if it could not be checked.
    failure: str = ""  # Why not.
    best_before: Score | None = None  # Of their earlier hand-ins.
    signatures: Sequence[str] = ()  # The name in each hand-in's headers.


class Occasion(NamedTuple):
    """What the teacher had before them when they wrote an override."""

    version: str  # Of the student's files.
    grade_on_site: str


@dataclass(frozen=True, eq=False)
class Grade:
    student: Student
    report: Report | None
    failure: str
    scores: Mapping[str, Score | None]  # By part.
    total: Score | None
    flags: Sequence[Flag]
    is_held: bool  # Until a person confirms it.
    cell: Score | None = None  # What goes in the gradebook.
    left: str = ""  # Or why their cell stays as it was.


def grade(
    student: Student, checked: Checked, assignment: Assignment, occasions: Mapping[str, Occasion]
) -> Grade:
    """Raise ValueError if two overrides disagree."""
    report, scores_set = checked.report, _scores_set(student.overrides)
    scores = {part.name: part.score for part in report.parts if part.followed} if report else {}
    scores_or_none = {part: scores_set.get(part, scores.get(part)) for part in assignment.parts}
    total = _total(student, scores_set, scores_or_none, assignment)

    current = [o for o in student.overrides if occasions[o.mark].version == student.version]
    flags = list(_no_grade(student, checked, scores_or_none)) if total is None else []
    if not any(override.part == REVIEWED for override in current):
        # A total that was set for these very files answers every doubt about them.
        if not any(override.part == TOTAL for override in current):
            flags += [*student.flags, *_on_the_work(student, checked, scores_set)]
        for override in student.overrides:
            if override.sets_a_score and override not in current:
                text = (
                    f"The files have changed since the override of {override.part} was made. It "
                    f"still applies: change or delete line {override.line} of {overrides.NAME}."
                )
                flags.append(Flag(Reason.OLD_OVERRIDE, text, (student.row(REVIEWED),)))
    is_held = any(flag.reason is Reason.WHOSE for flag in flags)
    return Grade(student, report, checked.failure, scores_or_none, total, flags, is_held)


def _scores_set(said: Sequence[Override]) -> dict[str, Score]:
    first: dict[str, Override] = {}
    for override in (override for override in said if override.sets_a_score):
        earlier = first.setdefault(override.part, override)
        if earlier.score != override.score:
            raise override.error(f"line {earlier.line} sets that student's {override.part} too")
    return {part: override.score for part, override in first.items()}


def _total(
    student: Student,
    scores_set: Mapping[str, Score],
    scores: Mapping[str, Score | None],
    assignment: Assignment,
) -> Score | None:
    known = student.history[-1].hand_in.total if student.history else None
    if TOTAL in scores_set:
        total: float = scores_set[TOTAL]
    elif known is not None and not scores_set:
        total = known * assignment.out_of / Assignment().total
    elif None in scores.values():
        return None
    else:
        total = sum(filter(None, scores.values()))
    # Each percentage is of the total before any change, so that the rows' order cannot matter.
    changes = (
        o.score * (total / 100 if o.text else 1) for o in student.overrides if o.part == ADJUST
    )
    return tidy(round(max(0, total + sum(changes)), 2))


def _no_grade(
    student: Student, checked: Checked, scores: Mapping[str, Score | None]
) -> Iterator[Flag]:
    if checked.report is None:
        yield Flag(
            Reason.NO_GRADE, f"Not graded: {checked.failure}", (student.row(TOTAL, "SCORE"),)
        )
    else:
        unset = [part for part, score in scores.items() if score is None]
        text = f"No grade until you mark {', '.join(unset)}."
        yield Flag(Reason.NO_GRADE, text, (student.row(unset[0], "SCORE"),))


def _on_the_work(
    student: Student, checked: Checked, scores_set: Mapping[str, Score]
) -> Iterator[Flag]:
    """Yield the doubts about whose work it is, which files count, and what they score."""

    def flag(reason: Reason, text: str) -> Flag:
        return Flag(reason, text, (student.row(REVIEWED),))

    history, report = student.history, checked.report
    for text in dict.fromkeys(text for given in history for text in given.hand_in.owner_flags):
        yield flag(Reason.WHOSE, text)
    names = list(dict.fromkeys(filter(None, checked.signatures)))
    if names[1:] and not (may_be(names[0], names[-1]) or may_be(names[-1], names[0])):
        text = (
            f"One hand-in is signed {names[0]}, and another {names[-1]}. If they are two students"
        )
        yield flag(
            Reason.WHOSE, f"{text}, --forget the download, rename the folder, and give it again."
        )
    if student.states:
        yield from (flag(Reason.FILES, text) for text in _on_the_files(student))
    if report:
        unfollowed = {part.name for part in report.parts if not part.followed}
        if not unfollowed:
            yield from (flag(Reason.CHECKER, text) for text in report.review)
        elif unfollowed - scores_set.keys():  # Only a score settles that.
            yield from (Flag(Reason.CHECKER, text) for text in report.review)
        if not report.provisional and report.score < (checked.best_before or 0):
            text = f"The score fell from {checked.best_before} to {report.score}."
            advice = f"If {history[-1].download} was given by mistake, --forget it."
            yield flag(Reason.FELL, f"{text} {advice}")


def _on_the_files(student: Student) -> Iterator[str]:
    history, sources = student.history, defaultdict(list)
    for module, given in student.states[-1].items():
        sources[history.index(given)].append(given.hand_in.files[module][0])
    places = []
    for place, names in sorted(sources.items(), reverse=True):
        given = history[place]
        yield from given.hand_in.file_flags
        when = f", sent {given.hand_in.owner.sent}" if given.hand_in.owner.sent else ""
        places.append(
            f"{', '.join(sorted(names))} from {given.download} (no. {given.place + 1}{when})"
        )
    if places[1:]:
        yield f"The newest hand-in lacks some files, so it was graded with {'; and '.join(places)}."
    if unread := history[-1].hand_in.unread:
        yield f"Their work in {history[-1].download} was not read, so older work counts: {unread}"
    # With no time to go by, work that was put back as it was looks like an old download.
    latest = max(student.given, key=lambda given: given.place)
    owner, newest = latest.hand_in.owner, history[-1].hand_in
    is_repeat = latest.hand_in.content != newest.content and latest.hand_in.site == newest.site
    if is_repeat and not (owner.sent or owner.order):
        yield f"{latest.download} repeats older work. That in {history[-1].download} counts."


def with_cell(
    grade: Grade,
    book: Gradebook,
    uploaded: Sequence[Score] | None,
    occasions: Mapping[str, Occasion],
) -> Grade:
    """Decide what goes in a student's cell.

    `uploaded` has the grades that this folder has given them. It is None if the export is from
    before the first upload, and so cannot show a change.
    """
    student, listed = grade.student, grade.student.listed
    reviews = [occasions[o.mark] for o in student.overrides if o.part == REVIEWED]

    def left(why: str, reason: Reason | None, *rows: str) -> Grade:
        is_settled = reason is Reason.GRADEBOOK and any(
            o.version == student.version for o in reviews
        )
        flag = Flag(reason, f"Left as it was in the gradebook: {why}.", rows) if reason else None
        flags = [*grade.flags, flag] if flag and not is_settled else grade.flags
        return replace(
            grade, flags=flags, left=why, is_held=grade.is_held or reason is Reason.CHANGED_ON_SITE
        )

    if listed is None:
        rows = student.row(SAME_AS, "THEIR ID"), student.row(DROP)
        return left(student.unlisted, Reason.GRADEBOOK, *rows)
    on_site = book.grade_of(listed)
    if book.is_excused(listed) or listed.locked:
        why = "the site says that it cannot be changed" if listed.locked else "they are excused"
        return left(why, Reason.GRADEBOOK, student.row(REVIEWED))
    if grade.total is None or grade.is_held:
        return left("there is no grade" if grade.total is None else "it is not confirmed", None)
    cell = book.fitted(grade.total)
    is_changed = (
        uploaded is not None and on_site.strip("-") and number_in(on_site) not in (cell, *uploaded)
    )
    is_overruled = any(o.part == TOTAL for o in student.overrides) or any(
        number_in(occasion.grade_on_site) == number_in(on_site) for occasion in reviews
    )
    if is_changed and not is_overruled:
        kept = tidy(round((number_in(on_site) or 0) / book.factor, 2))
        why = f"someone gave {on_site} on the site. A total keeps that, and reviewed gives {cell}"
        return left(why, Reason.CHANGED_ON_SITE, student.row(TOTAL, kept), student.row(REVIEWED))

    notes = ["The site has this as a draft, not as submitted."] * listed.draft
    if book.site.skips_over_maximum and book.maximum and cell > book.maximum:
        notes.append(f"{book.site.name} skips a grade over the maximum, such as this {cell}.")
    is_settled = any(occasion.version == student.version for occasion in reviews)
    flags = [
        Flag(Reason.GRADEBOOK, text, (student.row(REVIEWED),)) for text in notes if not is_settled
    ]
    return replace(grade, cell=cell, flags=[*grade.flags, *flags])
