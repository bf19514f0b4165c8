"""The four course sites, as far as a term meets them. They share no code with pokerlab.

Each importer follows the site's own: it refuses a file without its required columns, goes row by
row, and takes every column of grades that it finds. docs/sites.md names the sources.
"""

import contextlib
import csv
import io
import re
import time
from datetime import datetime, timezone
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

NAMES = {"11": "Ann", "12": "Bo", "13": "Cy", "14": "Dee", "15": "Ed"}
OURS, OTHER = "Project 4", "Quiz 2"
MOODLE_DATE, MOODLE_LEEWAY = "%A, %d %B %Y, %I:%M %p", 60  # The leeway is in seconds.


class Attempt(NamedTuple):
    student: str
    time: int
    files: dict
    is_late: bool = False


def rounded(grade, decimals):
    return Decimal(str(grade)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Site:
    """A download has only each student's last attempt."""

    decimals = 2
    tells_lateness = False
    late_penalty = 0  # Points that the site takes off each grade that is imported for late work.

    def __init__(self):
        self.attempts, self.graded_at, self.modified_at, self.clock = {}, {}, {}, 0
        self.grades = {OURS: dict.fromkeys(NAMES), OTHER: dict.fromkeys(NAMES)}
        self.entered = dict.fromkeys(NAMES)  # Each grade of ours, before any late penalty.
        self.feedback, self.deadline_has_passed = {}, False

    def tick(self):
        self.clock += 1
        return self.clock

    def submit(self, student, files):
        is_late = self.deadline_has_passed and self.tells_lateness
        self.attempts[student] = Attempt(student, self.tick(), files, is_late)
        return self.attempts[student]

    def set_grade(self, assignment, student, grade):
        self.grades[assignment][student] = grade
        self.graded_at[assignment, student] = self.tick()
        if assignment == OURS:
            self.entered[student], self.modified_at[student] = grade, time.time()

    def shown(self, assignment, student):
        grade = self.grades[assignment][student]
        return "" if grade is None else str(rounded(grade, self.decimals))

    def download(self):
        return {
            self.name_of(attempt, number, file): text
            for attempt in self.attempts.values()
            for number, (file, text) in enumerate(attempt.files.items())
        }

    def import_grades(self, text):
        reader = csv.DictReader(io.StringIO(text))
        assert self.accepts(reader.fieldnames), reader.fieldnames
        for row in reader:
            for assignment in self.grades:
                student, cell = self.student_in(row), row.get(self.heading(assignment))
                if student in NAMES and cell is not None and not self.is_stale(student, row):
                    self.take(assignment, student, cell)

    def is_stale(self, student, row):
        return False

    def import_feedback(self, files):
        for name, content in files.items():
            student = re.search(r"\d\d", name)[0]
            self.feedback[student] = content.decode()
            self.modified_at.setdefault(student, time.time())  # Moodle makes a grade's record.

    def take(self, assignment, student, cell):
        if cell[:1].isdigit():
            self.set_grade(assignment, student, Decimal(cell))


class Canvas(Site):
    tells_lateness = True

    def name_of(self, attempt, number, file):
        name = f"sample{NAMES[attempt.student].lower()}" + ("_LATE" if attempt.is_late else "")
        return f"{name}_{attempt.student}_{9000 + 10 * attempt.time + number}_{file}"

    def heading(self, assignment):
        return f"{assignment} ({5150 if assignment == OURS else 5149})"

    def export(self):
        rows = [["Student", "ID", "SIS Login ID", "Section", *map(self.heading, self.grades)]]
        rows.append(["    Points Possible", "", "", "", "100.00", "100.00"])
        for student, name in NAMES.items():
            cells = [self.shown(assignment, student) for assignment in self.grades]
            rows.append([f"Sample, {name}", student, name.lower(), "CS", *cells])
        return table(rows)

    def accepts(self, headings):
        without_login = [heading for heading in headings if heading != "SIS Login ID"]
        return without_login[:3] == ["Student", "ID", "Section"] and len(headings) > 3

    def student_in(self, row):
        return row["ID"]

    def take(self, assignment, student, cell):
        self.set_grade(assignment, student, Decimal(cell) if cell else None)  # Empty clears it.
        if cell and student in self.attempts and self.attempts[student].is_late:
            self.grades[assignment][student] = max(0, Decimal(cell) - self.late_penalty)


class CanvasWithALatePolicy(Canvas):
    late_penalty = Decimal("6.1")


class Moodle(Site):
    """A worksheet has one assignment. The teacher ticks no box when importing it."""

    decimals = 1
    tells_lateness = True

    def submit(self, student, files):
        """A student edits their one submission, so its other files stay."""
        earlier = self.attempts[student].files if student in self.attempts else {}
        return super().submit(student, earlier | files)

    def name_of(self, attempt, number, file):
        return f"{NAMES[attempt.student]} Sample_{attempt.student}_assignsubmission_file/{file}"

    def heading(self, assignment):
        return "Grade" if assignment == OURS else None

    def export(self):
        rows = [["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]]
        rows[0].append("Last modified (grade)")
        for student, name in NAMES.items():
            is_late = student in self.attempts and self.attempts[student].is_late
            status = "Submitted for grading - 1 day late" if is_late else "Submitted for grading"
            grade, date = self.shown(OURS, student), "-"
            if student in self.modified_at:
                date = time.strftime(MOODLE_DATE, time.gmtime(self.modified_at[student]))
            rows.append([f"Participant {student}", f"{name} Sample", status, grade, "100.0", date])
        return table(rows)

    def accepts(self, headings):
        return {"Identifier", "Grade", "Last modified (grade)"} <= set(headings)

    def student_in(self, row):
        return row["Identifier"].removeprefix("Participant ")

    def is_stale(self, student, row):
        """PHP's strtotime reads both of these forms. What it cannot read counts as 0."""
        seconds = 0
        for form in (MOODLE_DATE, "%Y-%m-%d %H:%M:%S UTC"):
            with contextlib.suppress(ValueError):
                date = datetime.strptime(row["Last modified (grade)"], form)
                seconds = date.replace(tzinfo=timezone.utc).timestamp()
        return self.modified_at.get(student, 0) > seconds + MOODLE_LEEWAY

    def take(self, assignment, student, cell):
        if cell and Decimal(cell) <= 100:
            super().take(assignment, student, cell)


class Brightspace(Site):
    def name_of(self, attempt, number, file):
        hour, minute = divmod(attempt.time, 60)
        name = NAMES[attempt.student]
        return f"{attempt.student}-7 - {name} Sample - Sep 24, 2026 {hour}{minute:02}/{file}"

    def heading(self, assignment):
        return f"{assignment} Points Grade <Numeric MaxPoints:100>"

    def export(self):
        headings = ["Username", "Last Name", "First Name", *map(self.heading, self.grades)]
        rows = [[*headings, "End-of-Line Indicator"]]
        for student, name in NAMES.items():
            cells = [self.shown(assignment, student) for assignment in self.grades]
            rows.append([f"#{student}", "Sample", name, *cells, "#"])
        return table(rows)

    def accepts(self, headings):
        return headings[0] == "Username" and headings[-1] == "End-of-Line Indicator"

    def student_in(self, row):
        return row["Username"].removeprefix("#")


class Blackboard(Site):
    def name_of(self, attempt, number, file):
        hour, minute = divmod(attempt.time, 60)
        return f"Project 4_{attempt.student}_attempt_2026-09-24-{hour:02}-{minute:02}-00_{file}"

    def heading(self, assignment):
        return f"{assignment} [Total Pts: 100 Score] |{409581 if assignment == OURS else 409580}"

    def export(self):
        rows = [["Last Name", "First Name", "Username", *map(self.heading, self.grades)]]
        for student, name in NAMES.items():
            cell, attempt = self.shown(OURS, student), self.attempts.get(student)
            if attempt and attempt.time > self.graded_at.get((OURS, student), 0):
                cell = f"Needs Grading({cell})" if cell else "Needs Grading"
            rows.append(["Sample", name, student, cell, self.shown(OTHER, student)])
        return table(rows, quoting=csv.QUOTE_ALL)

    def accepts(self, headings):
        return "Username" in headings

    def student_in(self, row):
        return row["Username"]
