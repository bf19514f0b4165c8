"""Canvas, Moodle and Blackboard, as far as a term meets them. They share no code with pokerlab."""

import csv
import io
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

NAMES = {"11": "Ann", "12": "Bo", "13": "Cy", "14": "Dee", "15": "Ed", "16": "Flo", "17": "Gus"}


class Attempt(NamedTuple):
    student: str
    time: int
    files: dict


def rounded(grade, decimals):
    return Decimal(str(grade)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Site:
    """A download has each student's last attempt alone."""

    decimals = 2
    takes_a_bonus = True

    def __init__(self):
        self.attempts, self.grades, self.graded_at, self.clock = {}, {}, {}, 0

    def tick(self):
        self.clock += 1
        return self.clock

    def hand_in(self, student, files):
        self.attempts[student] = Attempt(student, self.tick(), files)

    def set_grade(self, student, grade):
        if grade != self.grades.get(student):
            self.grades[student], self.graded_at[student] = grade, self.tick()

    def shown(self, student):
        grade = self.grades.get(student)
        return "" if grade is None else str(rounded(grade, self.decimals))

    def download(self):
        return {
            self.name_of(attempt, number, file): text
            for attempt in self.attempts.values()
            for number, (file, text) in enumerate(attempt.files.items())
        }

    def cells(self, text):
        """Read the column of an export, or of an upload."""
        rows = csv.DictReader(io.StringIO(text))
        found = {row[self.key].split(" ")[-1]: row[self.column] for row in rows}
        return {student: found[student] for student in NAMES}

    def upload(self, text):
        for student, cell in self.cells(text).items():
            self.take(student, cell)

    def take(self, student, cell):
        if cell[:1].isdigit():
            self.set_grade(student, Decimal(cell))


class Canvas(Site):
    key, column = "ID", "Project 4 (5150)"

    def name_of(self, attempt, number, file):
        name = f"sample{NAMES[attempt.student].lower()}"
        return f"{name}_{attempt.student}_{9000 + 10 * attempt.time + number}_{file}"

    def export(self):
        rows = [["Student", "ID", "Section", self.column], ["Points Possible", "", "", "100.00"]]
        return table(rows + [[f"Sample, {NAMES[n]}", n, "CS", self.shown(n)] for n in NAMES])

    def take(self, student, cell):
        self.set_grade(student, Decimal(cell) if cell else None)  # An empty cell blanks a grade.


class Moodle(Site):
    key, column = "Identifier", "Grade"
    decimals = 1
    takes_a_bonus = False

    def hand_in(self, student, files):
        """A student edits their one submission, so its other files stay."""
        earlier = self.attempts[student].files if student in self.attempts else {}
        super().hand_in(student, earlier | files)

    def name_of(self, attempt, number, file):
        return f"{NAMES[attempt.student]} Sample_{attempt.student}_assignsubmission_file/{file}"

    def export(self):
        rows = [[self.key, "Full name", self.column, "Maximum Grade", "Last modified (grade)"]]
        for student, name in NAMES.items():
            rows.append([f"Participant {student}", f"{name} Sample", self.shown(student), "100.0"])
            rows[-1].append("-")
        return table(rows)

    def take(self, student, cell):
        if cell and Decimal(cell) <= 100:
            super().take(student, cell)


class Blackboard(Site):
    key, column = "Username", "Project 4 [Total Pts: 100 Score] |409581"

    def name_of(self, attempt, number, file):
        hour, minute = divmod(attempt.time, 60)
        return f"Project 4_{attempt.student}_attempt_2026-09-24-{hour:02}-{minute:02}-00_{file}"

    def export(self):
        rows = [["Last Name", "First Name", self.key, self.column]]
        for student, name in NAMES.items():
            cell, attempt = self.shown(student), self.attempts.get(student)
            if attempt and attempt.time > self.graded_at.get(student, 0):
                cell = f"Needs Grading({cell})" if cell else "Needs Grading"
            rows.append(["Sample", name, student, cell])
        return table(rows, quoting=csv.QUOTE_ALL)
