"""Doubts about one student's work: whose it is, which files count, and what they score."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.findings import Report
from pokerlab.grading.common.people import may_be
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.grades import suggestions as offers
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Choice, Flag, Reason
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.groups import Delivery, Group
from pokerlab.grading.roster.overrides import TOTAL
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites import SITES
from pokerlab.text import some

_ENOUGH_TO_SUSPECT = 3  # Hand-ins that lack most of the files, in one download.


def suspect_downloads(
    downloads: Sequence[Download], checked: Mapping[Student, Checked]
) -> list[Download]:
    """List those in which most hand-ins lack most of the files."""
    partial = {content for one in checked.values() for content in one.partial}
    found = []
    for download in downloads:
        count = sum(hand_in.content in partial for hand_in in download.hand_ins)
        if count >= _ENOUGH_TO_SUSPECT and 2 * count > len(download.hand_ins):
            found.append(download)
    return found


def suspected(group: Group, checked: Checked, suspects: Collection[Download]) -> Flag | None:
    """Give the flag that a whole download shares, if this work rests on one that is suspect."""
    in_use = [*group.history[-1:], *(group.states[-1].values() if group.states else ())]
    for delivery in in_use:
        if delivery.download in suspects and delivery.hand_in.content in checked.partial:
            cause = (
                f"Most hand-ins in {delivery.download.title} lack most of the files, so it may "
                "be the wrong download. If it is, run grade with --forget "
                f"{delivery.download.number}."
            )
            return Flag(Reason.WRONG_DOWNLOAD, cause)
    return None


def on_whose(scores: Scores, checked: Checked, named: Sequence[Student]) -> Iterator[Flag]:
    """`named` are the classmates in its headers who handed in nothing."""
    student, accept = scores.student, [offers.accept(scores)]
    history = student.group.history
    yield from student.flags
    for text in dict.fromkeys(
        text for delivery in history for text in delivery.hand_in.owner_flags
    ):
        yield Flag(Reason.WHOSE, text, "", accept, holds=True)

    names = list(dict.fromkeys(filter(None, checked.signatures)))
    differ = names[1:] and not (may_be(names[0], names[-1]) or may_be(names[-1], names[0]))
    if differ and not student.partners:
        detail = (
            f"One hand-in is signed {names[0]}, and another {names[-1]}. If they are two students, "
            f"--forget {history[-1].download.number}, rename the folder, and give it again."
        )
        yield Flag(Reason.WHOSE, "Two people may share this name.", detail, accept, holds=True)

    if student.taken_by_name and any(
        delivery.hand_in.files for delivery in student.group.on_the_site
    ):
        folder = student.taken_by_name[0]
        cause = "A folder is taken as theirs by its name, beside their work on the site."
        detail = f"It is {folder.hand_in.owner.name}, in {folder.download.title}."
        yield Flag(Reason.WHOSE, cause, detail, accept)

    if named and student.listed:
        choices = [offers.join(scores, "grade them together", other) for other in named]
        choices.append(offers.accept(scores, "leave them apart"))
        cause = "A header names a classmate who handed in nothing."
        yield Flag(Reason.PARTNERS, cause, f"It is {some([one.who for one in named])}.", choices)


def on_the_work(scores: Scores, checked: Checked, suspicion: Flag | None) -> list[Flag]:
    """Whatever comes of missing files, or of a wrong download, is said under that one cause."""
    group = scores.student.group
    fell = list(_fell(scores, checked))
    flags = [
        *_in_doubtful_order(scores, checked),
        *_on_the_files(scores),
        *_from_the_checker(scores),
        *fell,
    ]
    if checked.missing:
        details = [_what_is_missing(scores, checked)]
        details += [flag.detail for flag in flags if flag.reason is Reason.FILES]
        choices = [offers.accept(scores), offers.blank(scores, "give your own total", TOTAL)]
        cause = "The work lacks most of the files, so its grade is held."
        flags = [Flag(Reason.PARTIAL, cause, " ".join(details), choices, holds=True)]
    if suspicion and flags and group.states:
        detail = " ".join(flag.text for flag in flags)
        holds = bool(fell) or any(flag.holds for flag in flags)
        choices = list(dict.fromkeys(choice for flag in flags for choice in flag.choices))
        return [replace(suspicion, detail=detail, choices=choices, holds=holds)]
    return flags


def _what_is_missing(scores: Scores, checked: Checked) -> str:
    student = scores.student
    site = SITES.get(student.group.history[-1].hand_in.site)
    where = site.earlier_attempts if site else "Look for an earlier hand-in"
    folder = student.listed.id if student.listed else student.id or student.name
    return (
        f"It has no {', '.join(f'{module}.py' for module in checked.missing)}. They may have sent "
        f"only what they changed. {where}. If there is one, put the newest of each file in a "
        f"folder named {folder}, and grade that."
    )


def _in_doubtful_order(scores: Scores, checked: Checked) -> Iterator[Flag]:
    group = scores.student.group

    def choices(other: Delivery) -> list[Choice]:
        report = checked.earlier.get(other.hand_in.content)
        return [offers.accept(scores), *_as_before(scores, report, "give the other's total")]

    if group.tie:
        other, newest = group.tie
        cause = "Two hand-ins differ, and their download does not say which is newer."
        detail = f"{newest.hand_in.owner.name}'s was graded, not {other.hand_in.owner.name}'s."
        yield Flag(Reason.PARTNERS, cause, detail, choices(other), holds=True)
    if group.repeat:
        cause = f"{group.repeat.download.title} repeats older work. They may have gone back to it."
        detail = f"That in {group.history[-1].download.title} was graded."
        yield Flag(Reason.FILES, cause, detail, choices(group.repeat))


def _fell(scores: Scores, checked: Checked) -> Iterator[Flag]:
    report, group = scores.report, scores.student.group
    best = max(checked.earlier.values(), key=lambda earlier: earlier.score, default=None)
    if report and best and not report.provisional and report.score < best.score and not group.tie:
        download = group.history[-1].download
        detail = (
            f"The checker's score fell from {best.score} to {report.score}. If {download.name} "
            f"was given by mistake, --forget {download.number}."
        )
        choices = [offers.accept(scores), *_as_before(scores, best, "keep the earlier total")]
        yield Flag(Reason.FELL, "The new work scores less than the old.", detail, choices)


def _as_before(scores: Scores, report: Report | None, goal: str) -> Iterator[Choice]:
    """Offer the total that an earlier report would give, if that is another."""
    total = replace(scores, report=report).before_adjusting
    if report and total is not None and total != scores.before_adjusting:
        yield offers.set_score(scores, goal, TOTAL, total)


def _from_the_checker(scores: Scores) -> Iterator[Flag]:
    """What it could not follow is asked about as a part with no score."""
    report = scores.report
    if report and report.review and all(part.followed for part in report.parts):
        choices = [offers.accept(scores), offers.blank(scores, "give your own total", TOTAL)]
        yield Flag(
            Reason.CHECKER, "The checker asks you to look.", " ".join(report.review), choices
        )


def _on_the_files(scores: Scores) -> Iterator[Flag]:
    group = scores.student.group
    if group.states and (notes := list(dict.fromkeys(_notes_on_the_files(group)))):
        cause = "See that the right files were graded."
        yield Flag(Reason.FILES, cause, " ".join(notes), [offers.accept(scores)])


def _notes_on_the_files(group: Group) -> Iterator[str]:
    history, sources = group.history, defaultdict(list)
    for module, delivery in group.states[-1].items():
        sources[history.index(delivery)].append(delivery.hand_in.files[module][0])
    places = []
    for place, names in sorted(sources.items(), reverse=True):
        yield from history[place].hand_in.file_flags
        places.append(f"{some(sorted(names), len(REQUIRED))} from {_place_of(history[place])}")
    if places[1:]:
        yield f"The newest hand-in lacks some files, so it was graded with {'; and '.join(places)}."

    newest = history[-1]
    if unread := newest.hand_in.unread:
        yield f"Their work in {newest.download.name} was not read, so older work counts: {unread}"


def _place_of(delivery: Delivery) -> str:
    sent = delivery.hand_in.owner.sent
    return delivery.download.title + (f", sent {sent}" if sent else "")
