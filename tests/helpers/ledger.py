"""What each student should have, as a teacher would work it out on paper, without pokerlab."""

import csv
import re
from dataclasses import dataclass
from decimal import Decimal

from helpers.pretend_sites import rounded

PAIR = {"11", "12"}
OTHER_POINTS, POKERHAND_POINTS = 65, 35
STRICTNESS = 2  # What everyone loses under the strict rubric.
LATE, AFTER_THE_UPLOAD, LOWER = "late", "after the upload", "lower"


@dataclass
class Work:
    student: str
    files: dict
    doubts: set  # While it has any, it counts only once the teacher accepts it.
    # If not, the student meant these files, but replaced them before any download or misnamed them.
    was_downloaded: bool = True


def group_of(student):
    return PAIR if student in PAIR else {student}


def points_lost(files):
    return Decimal(re.search(r"lost = (.*)", files.get("pokerhand.py", "lost = 35"))[1])


class Ledger:
    def __init__(self):
        self.work = []  # Oldest first.
        self.lines = ["12,with,11,"]  # Of overrides.csv, below its header. Deleted ones are "".
        self.is_strict = False
        self.given_on_the_site = {}  # A person's grades, or None for a cell that they cleared.
        self.known_totals = {}  # For each of those, the totals that they were meant to overrule.
        self.rubric_of_total = {}  # By student: the rubric that their `total` was meant under.

    def rows(self, part, students):
        rows = csv.reader(filter(None, self.lines))
        return [row[2] for row in rows if row[0] in students and row[1] == part]

    def work_of(self, student):
        return [one for one in self.work if one.student in group_of(student)]

    def add(self, student, files, doubts=(), was_downloaded=True):
        for one in self.work_of(student):
            if not one.was_downloaded and one.files.keys() <= files.keys():
                self.work.remove(one)  # They no longer mean those files.
        doubts, before = set(doubts), self.files_of(student)
        if points_lost(before | files) > points_lost(before):
            doubts.add(LOWER)
        is_resubmission = any(one.was_downloaded for one in self.work_of(student))
        self.work.append(Work(student, files, doubts if is_resubmission else set(), was_downloaded))

    def accept_as_downloaded(self, student):
        for one in self.work_of(student):
            one.doubts.clear()
            if not one.was_downloaded:
                self.work.remove(one)

    def files_of(self, student):
        limits = self.rows("attempt", group_of(student))
        files, number = {}, 0
        for one in self.work_of(student):
            number += one.was_downloaded
            if number <= int(limits[0]) if limits else not one.doubts:
                files |= one.files
        return files

    def total(self, student):
        """Return None if they should have no grade."""
        files = self.files_of(student)
        regrades = self.rows("pokerhand", {student}) or self.rows("pokerhand", group_of(student))
        others = OTHER_POINTS - STRICTNESS * self.is_strict
        if totals := self.rows("total", {student}):
            total = Decimal(totals[0])
        elif not files:
            return None
        elif regrades:
            total = others + Decimal(regrades[0])
        else:
            total = others + POKERHAND_POINTS - points_lost(files)
        # This teacher gives only penalties, and sometimes forgets the sign.
        penalties = [change.lstrip("-") for change in self.rows("adjust", {student})]
        percent = sum(Decimal(change[:-1]) for change in penalties if "%" in change)
        points = sum(Decimal(change) for change in penalties if "%" not in change)
        return rounded(max(0, total - total * percent / 100 - points), 2)

    def has_an_outdated_total(self, student):
        has_both = self.rows("total", {student}) and self.files_of(student)
        return has_both and self.rubric_of_total.get(student, self.is_strict) != self.is_strict

    def is_dropped(self, student):
        return bool(self.rows("drop", {student}))
