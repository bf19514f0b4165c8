"""One student's grade: the checker's report, what the teacher says, and the reasons to look."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Report
from pokerlab.grading import overrides
from pokerlab.grading.flags import Flag, Reason
from pokerlab.grading.overrides import ADJUST, REVIEWED, TOTAL
from pokerlab.grading.people import may_be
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
    on_site: str  # See cells.on_site.
    out_of: str = ""  # The points of the part that it sets.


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
    report = checked.report
    scores_set = {row.part: row.score for row in student.overrides if row.sets_a_score}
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
                earned = report.score if report and not report.provisional else None
                now = f", and the checker now gives them {earned}" * (earned is not None)
                text = _outdated(override, "The files have", now)
                flags.append(Flag(Reason.OLD_OVERRIDE, text, (student.row(REVIEWED),)))
    for override in student.overrides:
        if (then := occasions[override.mark].out_of) != override.out_of(assignment):
            now = f", from {then} to {override.out_of(assignment)}"
            text = _outdated(override, "The points have", now)
            flags.append(Flag(Reason.OLD_OVERRIDE, f"{text} To keep it, edit its comment."))
    is_held = any(flag.reason is Reason.WHOSE for flag in flags)
    return Grade(student, report, checked.failure, scores_or_none, total, flags, is_held)


def _outdated(override: overrides.Override, what: str, how: str) -> str:
    return (
        f"{what} changed since the override of {override.part} was made{how}. It still applies: "
        f"change or delete line {override.line} of {overrides.NAME}."
    )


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
