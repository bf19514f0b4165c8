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
from helpers.classroom import work
from helpers.ledger import AFTER_THE_UPLOAD, LATE, Ledger, group_of, points_lost
from helpers.pretend_sites import (
    NAMES,
    OTHER,
    OURS,
    Attempt,
    Blackboard,
    Brightspace,
    Canvas,
    CanvasWithALatePolicy,
    Moodle,
    rounded,
)
from helpers.sample_class import HEADER
from helpers.support import SOLUTION, under, zip_of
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

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files

STUDENTS = st.sampled_from(list(NAMES))
SOME_FILES = st.sets(st.sampled_from(list(SOLUTION)), min_size=1)
# Worst first. Each gives a total with two decimals, also with 10% off. Moodle rounds some of them.
LOSSES = ["12.7", "8.7", "4", "0"]
CENT = Decimal("0.01")  # A tie may be rounded either way.
START, TICK, DAY = 1_790_000_000, 90, 24 * 60 * 60  # In seconds. Each event on the site is a tick.
FIRST_LINE = 2  # The number of the line below the header.
SUGGESTION = re.compile(
    r"(?:add (?P<rows>`\d\d,[^`]*`(?: and `[^`]*`)*)|(?<!or )delete lines? (?P<lines>[\d, ]+)"
    r"|change the score on line (?P<line>\d+) to (?P<score>[-\d.%]+))"
    r" \(gives (?P<total>[\d.]+)\)"
)
STRICT_CONSTANTS = starter_files(Assignment(cases="required"))["constants.py"]


class Term(RuleBasedStateMachine):
    """What the teacher and the students can do, and what must hold afterwards."""

    room = kind_of_site = folders = patch = None

    def __init__(self):
        super().__init__()
        self.site, self.ledger = self.kind_of_site(), Ledger()
        self.room.out, self.room.last_saved = next(self.folders), 0
        self.downloads, self.exports, self.starter = [], [], {}
        self.totals_shown = defaultdict(list)  # Each one that was not held, the latest last.
        self.our_last = {}  # The last of them that was meant for the site.
        self.uploaded = set()  # The students who have been in an upload.
        self.days = self.runs_since_import = 0
        self.skipped_feedback = False
        self.patch.setattr(time, "time", lambda: START + self.site.clock * TICK + self.days * DAY)

    def lateness(self, student, site_tells):
        if site_tells:
            return [LATE] if self.site.deadline_has_passed else []
        return [AFTER_THE_UPLOAD] if self.uploaded & group_of(student) else []

    def submit(self, student, lost, names=SOLUTION, was_downloaded=True, others=()):
        signature = " and ".join(f"{NAMES[one]} Sample" for one in sorted(group_of(student)))
        header = f"# Name: {signature}\n# Sent at {self.site.clock}\n"
        files = {name: header + (work(lost) | self.starter)[name] for name in names}
        attempt = self.site.submit(student, files | dict(others))
        doubts = self.lateness(student, self.site.tells_lateness)
        self.ledger.add(student, attempt.files, doubts, was_downloaded)

    def download(self, files=None):
        content = zip_of(files or self.site.download())
        self.downloads.append(self.room.file(f"in/{len(self.downloads)}/work.zip", content))
        return self.downloads[-1]

    def fresh_export(self):
        self.site.tick()
        self.exports.append(
            self.room.file(f"in/e{len(self.exports)}/export.csv", self.site.export())
        )
        return "--gradebook", self.exports[-1]

    def settings(self):
        cases = "required" if self.ledger.is_strict else "advised"
        return "--settings", self.room.file("course.toml", f"cases = '{cases}'")

    def write_rows(self, *extra):
        self.room.override(HEADER + "\n".join([*self.ledger.lines, *extra]))

    def grade(self, *words, extra_rows=(), killed_after=None):
        self.write_rows(*extra_rows)
        if killed_after is not None:
            self.room.killed_after(killed_after, *words)
        self.read_the_results(*self.room.grade(*words))

    def read_the_results(self, status, printed):
        self.site.tick()
        self.status, self.printed, self.table = status, printed, self.room.rows()
        assert status < 2 and "was edited" not in printed, printed
        self.runs_since_import += 1
        self.uploaded |= set(self.room.upload())
        for student, row in self.table.items():
            if row["total"] and not self.has_a_question(student):
                self.check_total(student, row)
                self.totals_shown[student].append(total := Decimal(row["total"]))
                if "Export the gradebook again" in printed:
                    continue
                if self.are_equal(self.ledger.given_on_the_site.get(student, total), total):
                    self.ledger.given_on_the_site.pop(student, None)  # Both now agree.
                    self.our_last[student] = total

    def check_total(self, student, row):
        total = row["total"]
        assert abs(Decimal(total) - self.ledger.total(student)) <= CENT, (student, self.printed)
        assert not self.ledger.has_an_outdated_total(student), (student, self.printed)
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

    def has_the_right_grade(self, student):
        ledger, grade = self.ledger, self.site.grades[OURS][student]
        total = ledger.total(student)
        if student not in ledger.given_on_the_site:
            return self.are_equal(grade, total) or self.are_equal(self.site.entered[student], total)
        # A person's grade stands, but not against a total that they never knew.
        knew_it = any(self.are_equal(total, known) for known in ledger.known_totals[student])
        is_theirs = self.are_equal(grade, ledger.given_on_the_site[student])
        return is_theirs and (knew_it or total is None)

    def import_the_upload(self, export_is_fresh=True):
        before = copy.deepcopy(self.site.grades)
        for path in self.room.out.glob("upload/*.csv"):
            self.site.import_grades(path.read_text(encoding="utf-8"))
        assert self.site.grades[OTHER] == before[OTHER], "another assignment's grades changed"
        for student, grade in self.site.grades[OURS].items():
            may_wait = self.ledger.is_dropped(student) or not export_is_fresh
            waits = (may_wait or self.has_a_question(student)) and grade == before[OURS][student]
            is_right = waits or self.has_the_right_grade(student)
            assert is_right, f"{student} has {grade}: {vars(self.ledger)}\n{self.printed}"
        self.import_the_feedback()

    def import_the_feedback(self):
        self.skipped_feedback |= self.runs_since_import > 1
        files = self.skipped_feedback and self.room.feedback_zip("all-feedback.zip")
        before = dict(self.site.feedback)
        self.site.import_feedback(files or self.room.feedback_zip())
        for student, row in self.table.items():
            delivered = self.site.feedback.get(student)
            if self.has_a_question(student):
                assert delivered == before.get(student), f"{student} is held, and got feedback"
            elif delivered:
                assert delivered == self.room.text(row["feedback"]), f"{student} has old feedback"
        self.runs_since_import = 0
        self.skipped_feedback &= self.status != 0 or any(map(self.ledger.is_dropped, NAMES))

    def grade_and_import(self, *words, **options):
        self.grade(*words, *self.fresh_export(), **options)
        self.import_the_upload()

    def set_by_hand(self, student, grade):
        self.days += 1
        self.site.set_grade(OURS, student, grade)
        if student not in self.ledger.given_on_the_site:
            self.ledger.known_totals[student] = [self.our_last.get(student)]
        self.ledger.given_on_the_site[student] = grade

    @initialize(
        others=st.sets(st.sampled_from(["13", "14", "15"]), max_size=2), is_strict=st.booleans()
    )
    def begin(self, others, is_strict):
        """The teacher gives grade the starter's settings only if it asks for them."""
        self.ledger.is_strict = is_strict
        self.starter = {"constants.py": STRICT_CONSTANTS} if is_strict else {}
        for student in ["11", *sorted(others)]:
            self.submit(student, LOSSES[0])
        self.write_rows()
        status, printed = self.room.grade(self.download(), *self.fresh_export())
        if status == 2 and "--settings" in printed:
            status, printed = self.room.grade(*self.settings())
        self.read_the_results(status, printed)
        self.import_the_upload()

    @rule()
    def pass_the_deadline(self):
        self.site.deadline_has_passed = True

    @rule(student=STUDENTS, grade=st.integers(0, 100))
    def grade_the_other_assignment(self, student, grade):
        self.site.set_grade(OTHER, student, Decimal(grade))

    def may_change(self, student):
        return True

    @rule(
        student=STUDENTS,
        row=st.sampled_from(["pokerhand,30,", "adjust,-10%,Late"]),
        takes_it_back=st.booleans(),
    )
    def regrade(self, student, row, takes_it_back):
        """The teacher may think again after the import, and make another from the same export."""
        is_new = not self.ledger.rows(row.split(",")[0], {student})
        if self.ledger.files_of(student) and is_new and self.may_change(student):
            self.ledger.lines.append(f"{student},{row}")
            self.grade_and_import()
            if takes_it_back and self.may_change(student):
                self.ledger.lines[-1] = ""
                self.grade()
                self.import_the_upload()

    def teardown(self):
        shutil.rmtree(self.room.out, ignore_errors=True)


class OrdinaryTerm(Term):
    """Better work, late first submissions, regrades, penalties, and a first upload never made.

    Also scratch files, a point added on the site, and the site's own late policy.
    """

    def may_change(self, student):
        """A change on both sides is a conflict, and so is not ordinary."""
        given, site = self.ledger.given_on_the_site, self.site
        group = group_of(student)
        return all(
            one not in given and site.grades[OURS][one] == site.entered[one] for one in group
        )

    @rule(student=STUDENTS, is_imported=st.booleans(), has_scratch_file=st.booleans())
    def submit_for_the_first_time(self, student, is_imported, has_scratch_file):
        if not self.ledger.files_of(student):
            self.submit(student, LOSSES[0], others={"scratch.py": "x"} if has_scratch_file else {})
            self.grade(self.download(), *self.fresh_export())
            if is_imported:
                self.import_the_upload()

    @rule(student=STUDENTS, names=SOME_FILES)
    def resubmit_better_work(self, student, names):
        files, is_late = (
            self.ledger.files_of(student),
            self.lateness(student, self.site.tells_lateness),
        )
        is_regraded = self.ledger.rows("pokerhand", group_of(student))
        if files and not is_late and not is_regraded and self.may_change(student):
            place = LOSSES.index(str(points_lost(files)))
            self.submit(student, LOSSES[min(place + 1, len(LOSSES) - 1)], {*names, "pokerhand.py"})
            self.grade_and_import(self.download())

    @rule(student=STUDENTS)
    def add_a_point_on_the_site(self, student):
        grade = self.site.grades[OURS][student]
        if grade is not None and student not in self.ledger.given_on_the_site:
            self.set_by_hand(student, grade + Decimal("1.5"))
            self.grade_and_import()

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
        self.ledger.add(student, files, self.lateness(student, site_tells=False))
        self.grade(self.download(under(f"{NAMES[student]} Sample/", files)))
        self.import_the_upload(export_is_fresh=False)
        self.grade_and_import()

    @rule(student=STUDENTS, data=st.data())
    def edit_a_cell(self, student, data):
        """Nothing can tell a cell that was edited to our last grade from our own."""
        self.grade_and_import()
        grades = [Decimal(0), Decimal("77.7"), *self.totals_shown[student]]
        ours = [self.our_last.get(student), self.site.grades[OURS][student]]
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

    @rule(student=STUDENTS, is_alone=st.booleans(), data=st.data())
    def send_better_work_under_another_name(self, student, is_alone, data):
        files = self.ledger.files_of(student)
        if files and points_lost(files):
            fixed = f"# A poker hand of cards, no. {self.site.clock}\nlost = 0\nprint(lost)\n"
            names = [] if is_alone else SOLUTION
            self.submit(student, points_lost(files), names, others={"pokerhand_fixed.py": fixed})
            self.ledger.add(student, {"pokerhand.py": fixed}, was_downloaded=False)
            self.grade_and_import(self.download())
            self.follow_suggestions(data)

    @rule()
    def change_the_rubric(self):
        self.ledger.is_strict = not self.ledger.is_strict
        self.grade_and_import(*self.settings())

    @rule(student=STUDENTS)
    def lose_the_overrides(self, student):
        self.regrade(student, "adjust,-10%,Late", takes_it_back=False)
        export = self.fresh_export()
        (self.room.out / "overrides.csv").unlink()
        status, printed = self.room.grade(*export)
        if status == 2:
            self.grade()
        else:
            self.read_the_results(status, printed)
        self.import_the_upload()

    @rule(student=STUDENTS, lost=st.sampled_from(LOSSES))
    def give_an_export_that_was_saved_days_ago(self, student, lost):
        if self.ledger.total(student) is None and not self.totals_shown[student]:
            self.submit(student, lost)
            words = self.download(), *self.fresh_export()
            self.set_by_hand(student, Decimal(0))
            self.grade(*words)
            self.import_the_upload(export_is_fresh=False)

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
        row=st.sampled_from(
            ["pokerhand,20,", "total,80,", "adjust,-5,Rude", "adjust,10%,", "drop,,"]
        ),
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
        ledger = self.ledger
        if part in ("total", "reviewed"):
            ledger.rubric_of_total[student] = ledger.is_strict
        if part == "reviewed":
            ledger.accept_as_downloaded(student)
        if part == "keep":
            if student not in ledger.given_on_the_site:
                ledger.known_totals[student] = [self.our_last.get(student)]
            ledger.given_on_the_site[student] = self.site.grades[OURS][student]
            ledger.known_totals[student].append(Decimal(self.table[student]["total"]))

    def suggestions(self):
        reviews = ((student, row["review"]) for student, row in self.table.items())
        return [(one, found) for one, review in reviews for found in SUGGESTION.finditer(review)]

    @rule(student=STUDENTS, data=st.data())
    def change_a_grade_on_both_sides(self, student, data):
        self.edit_a_cell(student, data)
        self.write_or_delete_a_row(student, "adjust,-5,Rude", is_imported=True)
        self.follow_suggestions(data)

    @precondition(lambda self: self.suggestions())
    @rule(data=st.data())
    def follow_suggestions(self, data):
        for _ in range(data.draw(st.integers(0, 3))):
            if self.suggestions():
                self.follow(*data.draw(st.sampled_from(self.suggestions())))

    def follow(self, student, suggestion):
        lines, words = self.ledger.lines, []
        for row in re.findall("`(.*?)`", suggestion["rows"] or ""):
            lines.append(row)
            words.append(row.split(",")[1])
            self.note_answer(student, words[-1])
        for number in re.findall(r"\d+", suggestion["lines"] or ""):
            lines[int(number) - FIRST_LINE] = ""
        if suggestion["line"]:
            cells = lines[int(suggestion["line"]) - FIRST_LINE].split(",")
            cells[2] = suggestion["score"]
            lines[int(suggestion["line"]) - FIRST_LINE] = ",".join(cells)
        self.grade(*self.fresh_export())
        if words == ["replace"] and not self.has_a_question(student):
            self.ledger.given_on_the_site.pop(student, None)
            self.our_last[student] = self.ledger.total(student)
        self.import_the_upload()
        shown = (
            self.site.shown(OURS, student) if words == ["keep"] else self.table[student]["total"]
        )
        assert Decimal(shown) == Decimal(suggestion["total"]), suggestion[0]

    @rule(copies_the_rows=st.booleans())
    def start_a_new_folder(self, copies_the_rows):
        """An assistant has the downloads, and perhaps the rows, though not those that accept."""
        shutil.rmtree(self.room.out)
        self.room.out, ledger = next(self.folders), self.ledger
        rows = [line for line in ledger.lines if not re.search(",(reviewed|keep),", line)]
        ledger.lines = rows if copies_the_rows else Ledger().lines
        grades = self.site.grades[OURS].items()
        ledger.given_on_the_site = {one: grade for one, grade in grades if grade is not None}
        ledger.known_totals = {one: [] for one in NAMES}
        ledger.rubric_of_total = dict.fromkeys(NAMES, ledger.is_strict)
        for one in ledger.work:
            one.doubts.discard(AFTER_THE_UPLOAD)
        self.uploaded, self.our_last = set(), {}
        self.grade_and_import(*self.downloads, *self.settings())

    @rule()
    def give_the_wrong_download_and_forget_it(self):
        wrong = self.kind_of_site()
        wrong.attempts = {one: Attempt(one, 999, {"lab.py": "x = 1"}) for one in self.site.attempts}
        self.grade_and_import(self.room.file("project3.zip", zip_of(wrong.download())))
        self.grade_and_import("--forget", "project3.zip")


@pytest.mark.sampled("EventfulTerm-12-CanvasWithALatePolicy")
@pytest.mark.parametrize("site", [Canvas, CanvasWithALatePolicy, Moodle, Brightspace, Blackboard])
@pytest.mark.parametrize(("term", "terms"), [(OrdinaryTerm, 8), (EventfulTerm, 12)])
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
