"""What each student should have, as a teacher would work it out on paper, without pokerlab."""

import csv
import re
from dataclasses import dataclass
from decimal import Decimal

from pretend_sites import rounded

PAIR = {"11", "12"}
OTHER_POINTS, POKERHAND_POINTS = 65, 35


@dataclass
class Work:
    student: str
    files: dict
    awaits_approval: bool = False  # A late resubmission counts once the teacher accepts it.
    was_downloaded: bool = True  # If not, the student replaced it before any download.


def group_of(student):
    return PAIR if student in PAIR else {student}


class Ledger:
    def __init__(self):
        self.work = []  # Oldest first.
        self.lines = ["12,with,11,"]  # Of overrides.csv, below its header. Deleted ones are "".
        self.given_on_the_site = {}  # A person's grades, or None for a cell that they cleared.

    def rows(self, part, students):
        rows = csv.reader(filter(None, self.lines))
        return [row[2] for row in rows if row[0] in students and row[1] == part]

    def work_of(self, student):
        return [one for one in self.work if one.student in group_of(student)]

    def add(self, student, files, is_late=False, was_downloaded=True):
        is_resubmission = any(one.was_downloaded for one in self.work_of(student))
        self.work.append(Work(student, files, is_late and is_resubmission, was_downloaded))

    def accept_as_downloaded(self, student):
        for one in self.work_of(student):
            one.awaits_approval = False
            if not one.was_downloaded:
                self.work.remove(one)

    def files_of(self, student):
        limits = self.rows("attempt", group_of(student))
        files, number = {}, 0
        for one in self.work_of(student):
            number += one.was_downloaded
            if not one.awaits_approval and not (limits and number > int(limits[0])):
                files |= one.files
        return files

    def total(self, student):
        """Return None if they should have no grade."""
        files = self.files_of(student)
        regrades = self.rows("pokerhand", {student}) or self.rows("pokerhand", group_of(student))
        if totals := self.rows("total", {student}):
            total = Decimal(totals[0])
        elif not files:
            return None
        elif regrades:
            total = OTHER_POINTS + Decimal(regrades[0])
        else:
            lost = re.search(r"lost = (.*)", files.get("pokerhand.py", "lost = 35"))[1]
            total = OTHER_POINTS + POKERHAND_POINTS - Decimal(lost)
        changes = self.rows("adjust", {student})
        percent = sum(Decimal(change[:-1]) for change in changes if "%" in change)
        points = sum(Decimal(change) for change in changes if "%" not in change)
        return rounded(max(0, total + total * percent / 100 + points), 2)

    def is_dropped(self, student):
        return bool(self.rows("drop", {student}))
