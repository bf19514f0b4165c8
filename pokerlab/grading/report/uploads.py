"""upload/: what goes back to the course site."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from pokerlab.checker.bundle import zipped
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.results import Results
from pokerlab.grading.roster.overrides import ADJUST
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN
from pokerlab.text import printable, some

Stage = Callable[[str, bytes], str]  # Takes an output's usual name, and gives the name used.


def gradebook(
    results: Results, feedback: Mapping[Grade, str], is_old: bool, stage: Stage
) -> list[str]:
    """Fill the column, and say what was done."""
    if not (book := results.book) or book.misfit:
        return []
    cells: dict[tuple[int, int], str] = {}
    comments: dict[tuple[int, int], str] = {}
    for one in results.grades:
        if one.student.listed and one.cell is not None:
            line = one.student.listed.line
            cells[line.number, book.column] = str(one.cell).replace(".", book.decimal_point)
            if book.site.feedback_cells:
                own = book.site.feedback_cells(book.sheet, line, feedback[one])
                comments |= {(line.number, column): text for column, text in own.items()}
    name = stage(f"upload/{book.name}", book.sheet.changed(cells))
    count = f"{len(cells)} of {len(book.listed.everyone)}"
    scaled = f", scaled to {book.maximum}" * (book.factor != 1)
    notes = [f"{name}: filled {count} cells under {book.heading!r}{scaled}."]
    rows = (row for one in results.grades for row in one.student.overrides)
    in_points = next((row for row in rows if row.part == ADJUST and not row.text), None)
    if scaled and in_points:
        notes.append(
            f"An adjust is in the assignment's points, of {results.assignment.out_of}: "
            f"{in_points.value} is {book.fitted(in_points.score):+} in this column."
        )
    if is_old:
        notes.append(
            "It is from a remembered export. If the site has changed since, export afresh."
        )
    if book.maximum is None:
        out_of = results.assignment.out_of
        notes.append(f"The export gives no maximum: see that the site's is {out_of}.")
    if comments:
        name = stage(f"upload/with-feedback/{book.name}", book.sheet.changed(cells | comments))
        notes.append(f"{name}: the same, with each student's feedback in it.")
    return notes


def feedback_zip(results: Results, feedback: Mapping[Grade, str], stage: Stage) -> list[str]:
    """Zip the feedback under the names that reach each student, and say who is left out."""
    students = [one.student for one in results.grades]
    has_a_site = bool(results.book) or any(student.group.on_the_site for student in students)
    replies, numbers = {}, Counter(student.id for student in students)
    for one in results.grades:
        student = one.student
        # A site can match only a name that it gave.
        hand_ins = [sent for sent in student.sent if sent.site != PLAIN or not has_a_site]
        for hand_in in (hand_in for hand_in in hand_ins if hand_in.owner.reply):
            site = SITES.get(hand_in.site)
            is_shared = (
                student.team_line or numbers[student.id] > 1 or hand_in.owner.id != student.id
            )
            if not (site and site.has_teams and not site.team_has_members_id and is_shared):
                replies[one] = re.sub(r"[\\:]", "_", printable(hand_in.owner.reply))
    uses = Counter(replies.values())
    replies = {one: name for one, name in replies.items() if uses[name] == 1}
    if not replies:
        return []
    files = {}
    for one, name in replies.items():
        content = feedback[one].encode()
        files[name] = zipped({"feedback.txt": content}) if name.endswith(".zip") else content
    name = stage("upload/feedback.zip", zipped(files))
    note = f"{name}: feedback for {len(files)} of {len(students)} students."
    left_out = [one.student.who for one in results.grades if one not in replies]
    return [f"{note} Send the rest from feedback/: {some(left_out)}." if left_out else note]
