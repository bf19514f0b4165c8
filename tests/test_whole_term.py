"""Random terms, with the course site in the loop, against a ledger of what each student is due.

After each import, every cell on the site is the ledger's, or is unchanged and has a question.
POKERLAB_FUZZ=20 plays twenty times as many terms.
"""

import copy
import itertools
import os
import re
import shutil
import time
from collections import defaultdict
from decimal import Decimal

import pytest
from classroom import room_fixture, work  # noqa: F401
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from ledger import Ledger, group_of
from pretend_sites import (
    NAMES,
    OTHER,
    OURS,
    Attempt,
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
    rounded,
)
from sample_class import HEADER
from support import SOLUTION, under, zip_of

STUDENTS = st.sampled_from(list(NAMES))
SOME_FILES = st.sets(st.sampled_from(list(SOLUTION)), min_size=1)
# Worst first. Each gives a total with two decimals, also with 10% off. Moodle rounds some of them.
LOSSES = ["12.7", "8.7", "4", "0"]
CENT = Decimal("0.01")  # A tie may be rounded either way.
DAY = 24 * 60 * 60
FIRST_LINE = 2  # The number of the line below the header.
SUGGESTION = re.compile(
    r"(?:`(?P<row>\d\d,[^`]*)`|(?<!or )delete lines? (?P<lines>[\d, ]+)"
    r"|change the score on line (?P<line>\d+) to (?P<score>[\d.]+))"
    r" \(gives (?P<total>[\d.]+)\)"
)


class Term(RuleBasedStateMachine):
    """What the teacher and the students can do, and what must hold afterwards."""

    room = kind_of_site = folders = patch = None

    def __init__(self):
        super().__init__()
        self.site, self.ledger = self.kind_of_site(), Ledger()
        self.room.out = next(self.folders)
        self.downloads, self.exports = [], []
        self.totals_shown = defaultdict(list)  # Each one that was not held, the latest last.
        self.days = 0
        self.patch.setattr(time, "time", lambda: time.time_ns() / 1e9 + self.days * DAY)

    def submit(self, student, lost, names=SOLUTION, was_downloaded=True):
        signature = " and ".join(f"{NAMES[one]} Sample" for one in sorted(group_of(student)))
        header = f"# Name: {signature}\n# Sent at {self.site.clock}\n"
        attempt = self.site.submit(student, {name: header + work(lost)[name] for name in names})
        self.ledger.add(student, attempt.files, attempt.is_late, was_downloaded)

    def download(self, files=None):
        content = zip_of(files or self.site.download())
        self.downloads.append(self.room.file(f"in/{len(self.downloads)}/work.zip", content))
        return self.downloads[-1]

    def fresh_export(self):
        self.exports.append(
            self.room.file(f"in/e{len(self.exports)}/export.csv", self.site.export())
        )
        return "--gradebook", self.exports[-1]

    def write_rows(self, *extra):
        self.room.override(HEADER + "\n".join([*self.ledger.lines, *extra]))

    def grade(self, *words, extra_rows=(), killed_after=None):
        self.write_rows(*extra_rows)
        if killed_after is not None:
            self.room.killed_after(killed_after, *words)
        self.status, self.printed = self.room.grade(*words)
        assert self.status < 2 and "edited" not in self.printed, self.printed
        self.table = self.room.rows()
        for student, row in self.table.items():
            if row["total"] and not self.has_a_question(student):
                self.totals_shown[student].append(Decimal(row["total"]))
                self.check_total(student, row)
        for student, theirs in list(self.ledger.given_on_the_site.items()):
            total = self.ledger.total(student)
            if total is not None and self.are_equal(theirs, total):
                del self.ledger.given_on_the_site[student]  # Both now agree.

    def check_total(self, student, row):
        total = row["total"]
        assert abs(Decimal(total) - self.ledger.total(student)) <= CENT, (student, self.printed)
        stem = row["feedback"].removeprefix("feedback/").removesuffix(".txt")
        assert f"Score: {total}/100" in self.room.text(row["feedback"])
        assert f" {total}/100</h1>" in self.room.text(f"students/{stem}.html")
        in_report = self.room.text("report.html").split(f'id="{stem}.row"')[1].split("</tr>")[0]
        assert f"<b>{total}</b>" in in_report

    def has_a_question(self, student):
        """A student with no work has no row in grades.csv, so only the report can ask."""
        if student in self.table:
            return self.status == 1 and "To " in self.table[student]["review"]
        return self.status == 1 and f">{student},reviewed,," in self.room.text("report.html")

    def are_equal(self, one, other):
        if one is None or other is None:
            return one is other
        decimals = self.site.decimals
        return abs(rounded(one, decimals) - rounded(other, decimals)) <= CENT

    def import_the_upload(self, export_is_fresh=True):
        before = copy.deepcopy(self.site.grades)
        for path in self.room.out.glob("upload/*.csv"):
            self.site.import_grades(path.read_text(encoding="utf-8"))
        assert self.site.grades[OTHER] == before[OTHER], "another assignment's grades changed"
        has_feedback = {re.search(r"\d\d", name)[0] for name in self.room.feedback_zip()}
        for student, grade in self.site.grades[OURS].items():
            due = self.ledger.given_on_the_site.get(student, self.ledger.total(student))
            may_wait = self.ledger.is_dropped(student) or not export_is_fresh
            if may_wait or self.has_a_question(student):
                is_right = grade == before[OURS][student] or self.are_equal(grade, due)
            else:
                is_right = self.are_equal(grade, due)
            assert is_right, f"{student} has {grade}, and should have {due}\n{self.printed}"
            assert not (self.has_a_question(student) and student in has_feedback), student

    def grade_and_import(self, *words, **options):
        self.grade(*words, *self.fresh_export(), **options)
        self.import_the_upload()

    @initialize(others=st.sets(st.sampled_from(["13", "14", "15"]), max_size=2))
    def begin(self, others):
        for student in ["11", *sorted(others)]:
            self.submit(student, LOSSES[0])
        self.grade_and_import(self.download())

    @rule()
    def pass_the_deadline(self):
        self.site.deadline_has_passed = True

    @rule(student=STUDENTS, grade=st.integers(0, 100))
    def grade_the_other_assignment(self, student, grade):
        self.site.set_grade(OTHER, student, Decimal(grade))

    @rule(student=STUDENTS, row=st.sampled_from(["pokerhand,30,", "adjust,-10%,Late"]))
    def regrade(self, student, row):
        if self.ledger.files_of(student) and not self.ledger.rows(row.split(",")[0], {student}):
            self.ledger.lines.append(f"{student},{row}")
            self.grade_and_import()

    def teardown(self):
        shutil.rmtree(self.room.out, ignore_errors=True)


class OrdinaryTerm(Term):
    """Better work, late first submissions, regrades, penalties, and a first upload never made."""

    @rule(student=STUDENTS, is_imported=st.booleans())
    def submit_for_the_first_time(self, student, is_imported):
        if not self.ledger.files_of(student):
            self.submit(student, LOSSES[0])
            self.grade(self.download(), *self.fresh_export())
            if is_imported:
                self.import_the_upload()

    @precondition(lambda self: not self.site.deadline_has_passed)
    @rule(student=STUDENTS, names=SOME_FILES)
    def resubmit_better_work(self, student, names):
        files = self.ledger.files_of(student)
        if files and not self.ledger.rows("pokerhand", group_of(student)):
            place = LOSSES.index(re.search(r"lost = (.*)", files["pokerhand.py"])[1])
            self.submit(student, LOSSES[min(place + 1, len(LOSSES) - 1)], {*names, "pokerhand.py"})
            self.grade_and_import(self.download())

    @rule()
    def move_the_results(self):
        self.room.out = self.room.out.rename(next(self.folders))
        self.grade()

    @invariant()
    def nothing_is_asked(self):
        assert self.status == 0, self.printed


class EventfulTerm(Term):
    @rule(
        student=STUDENTS,
        lost=st.sampled_from(LOSSES),
        names=st.just(set(SOLUTION)) | SOME_FILES,
        is_imported=st.booleans(),
        killed_after=st.none() | st.integers(0, 20),
    )
    def submit_any_files(self, student, lost, names, is_imported, killed_after):
        if not self.ledger.files_of(student) and len(names) < len(SOLUTION):
            # They sent everything, and then some files again, before the teacher downloaded.
            self.submit(student, "4", was_downloaded=False)
        self.submit(student, lost, sorted(names))
        self.grade(self.download(), *self.fresh_export(), killed_after=killed_after)
        if is_imported:
            self.import_the_upload()

    @rule(student=STUDENTS)
    def mail_work(self, student):
        files = {name: f"{text}# No. {len(self.downloads)}\n" for name, text in work("4").items()}
        self.ledger.add(student, files)
        self.grade(self.download(under(f"{NAMES[student]} Sample/", files)))
        self.import_the_upload(export_is_fresh=False)
        self.grade_and_import()

    @rule(student=STUDENTS, data=st.data())
    def edit_a_cell(self, student, data):
        """Nothing can tell a cell that was edited to one of our last grades from our own."""
        *earlier, last = self.totals_shown[student] or [None]
        self.grade_and_import()
        current = self.site.grades[OURS][student]
        grades = [Decimal(0), Decimal("77.7"), *earlier]
        ours = [last, *self.totals_shown[student][-1:], current]
        grades = [one for one in grades if not any(self.are_equal(one, our) for our in ours)]
        if grades:
            self.set_by_hand(student, data.draw(st.sampled_from(grades)))

    @rule(student=STUDENTS)
    def clear_a_cell(self, student):
        """An export first shows the grade in its cell. Until then, the upload may not be made."""
        self.grade_and_import()
        self.grade_and_import()
        is_ours = student not in self.ledger.given_on_the_site and student in self.table
        if is_ours and not self.has_a_question(student):
            self.set_by_hand(student, None)

    @rule()
    def give_zeros_for_missing_work(self):
        for student in NAMES:
            if self.ledger.total(student) is None and not self.totals_shown[student]:
                self.set_by_hand(student, Decimal(0))

    def set_by_hand(self, student, grade):
        self.days += 1
        self.site.set_grade(OURS, student, grade)
        self.ledger.given_on_the_site[student] = grade

    @rule(data=st.data(), gives_it=st.booleans())
    def use_a_stale_export(self, data, gives_it):
        self.days += 1
        self.grade(*["--gradebook", data.draw(st.sampled_from(self.exports))] if gives_it else [])
        self.import_the_upload(export_is_fresh=False)

    @rule(student=STUDENTS, lost=st.sampled_from(LOSSES))
    def mistype_a_row_and_then_give_no_arguments(self, student, lost):
        self.submit(student, lost)
        self.write_rows(f"{student},totl,90,")
        assert self.room.grade(self.download(), *self.fresh_export())[0] == 2
        assert not list(self.room.out.glob("upload/*")), "a run that stopped left an upload"
        self.grade()
        self.import_the_upload()

    @rule(students=st.permutations(["11", "13", "14", "15"]))
    def join_the_wrong_students(self, students):
        one, other = students[:2]
        have_submitted = one in self.site.attempts and other in self.site.attempts
        if have_submitted and not self.ledger.rows("attempt", NAMES):
            self.grade_and_import(extra_rows=[f"{one},with,{other},"])
            self.grade_and_import()

    @rule(
        student=STUDENTS,
        row=st.sampled_from(["pokerhand,20,", "total,80,", "adjust,-5,Rude", "drop,,"]),
        is_imported=st.booleans(),
    )
    def write_or_delete_a_row(self, student, row, is_imported):
        lines, part = self.ledger.lines, row.split(",")[0]
        if f"{student},{row}" in lines:
            lines[lines.index(f"{student},{row}")] = ""
        elif not self.ledger.rows(part, {student}):
            lines.append(f"{student},{row}")
            self.note_answer(student, part)
        self.grade(*self.fresh_export())
        if is_imported:
            self.import_the_upload()

    def note_answer(self, student, part):
        """The teacher has read the student's questions, and this row is their answer."""
        is_a_conflict = "The site has " in self.table.get(student, {}).get("review", "")
        if is_a_conflict and part in ("total", "reviewed"):
            self.ledger.given_on_the_site.pop(student, None)
        elif part == "reviewed":
            self.ledger.accept_as_downloaded(student)

    def suggestions(self):
        reviews = ((student, row["review"]) for student, row in self.table.items())
        return [(one, found) for one, review in reviews for found in SUGGESTION.finditer(review)]

    @precondition(lambda self: self.suggestions())
    @rule(data=st.data())
    def follow_suggestions(self, data):
        for _ in range(data.draw(st.integers(1, 3))):
            if self.suggestions():
                self.follow(*data.draw(st.sampled_from(self.suggestions())))

    def follow(self, student, suggestion):
        lines = self.ledger.lines
        if suggestion["row"]:
            lines.append(suggestion["row"])
            self.note_answer(student, suggestion["row"].split(",")[1])
        for number in re.findall(r"\d+", suggestion["lines"] or ""):
            lines[int(number) - FIRST_LINE] = ""
        if suggestion["line"]:
            cells = lines[int(suggestion["line"]) - FIRST_LINE].split(",")
            cells[2] = suggestion["score"]
            lines[int(suggestion["line"]) - FIRST_LINE] = ",".join(cells)
            self.note_answer(student, cells[1])
        self.grade_and_import()
        assert self.table[student]["total"] == suggestion["total"], suggestion[0]

    @rule(copies_the_rows=st.booleans())
    def start_a_new_folder(self, copies_the_rows):
        """An assistant has the downloads, and perhaps the rows that change grades."""
        shutil.rmtree(self.room.out)
        self.room.out, ledger = next(self.folders), self.ledger
        rows = [line for line in ledger.lines if ",reviewed," not in line]
        ledger.lines = rows if copies_the_rows else Ledger().lines
        grades = self.site.grades[OURS].items()
        ledger.given_on_the_site = {one: grade for one, grade in grades if grade is not None}
        self.grade_and_import(*self.downloads)

    @rule()
    def give_the_wrong_download_and_forget_it(self):
        wrong = self.kind_of_site()
        wrong.attempts = {one: Attempt(one, 999, {"lab.py": "x = 1"}) for one in self.site.attempts}
        self.grade_and_import(self.room.file("project3.zip", zip_of(wrong.download())))
        self.grade_and_import("--forget", "project3.zip")


@pytest.mark.sampled("EventfulTerm-4-Canvas")
@pytest.mark.parametrize("site", [Canvas, Moodle, Brightspace, Blackboard])
@pytest.mark.parametrize(("term", "terms"), [(OrdinaryTerm, 3), (EventfulTerm, 4)])
def test_a_whole_term(room, monkeypatch, site, term, terms):
    folders = (room.folder / f"results{number}" for number in itertools.count())
    world = {"room": room, "kind_of_site": site, "folders": folders, "patch": monkeypatch}
    options = settings(
        max_examples=terms * int(os.environ.get("POKERLAB_FUZZ", "1")),
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # Shrinking a term takes many minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(type("Term", (term,), world), settings=options)
