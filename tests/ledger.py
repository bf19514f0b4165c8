"""What each student should have, as a teacher would work it out on paper, without pokerlab."""

import csv
import re
from decimal import Decimal

from pretend_sites import NAMES, rounded

FILES = 7


class Ledger:
    def __init__(self):
        self.hand_ins = []  # Each student and their files, in the order in which they came.
        self.lines = []  # Of overrides.csv, below its header. A deleted one is left empty.
        self.other_points = 65  # All but pokerhand's 35.
        self.on_the_site = {}  # Grades that a person gave there, and has not taken back.
        self.accepted = set()  # Who has part of a hand-in, and is to be graded on it.

    def rows(self, *parts):
        return [row for row in csv.reader(filter(None, self.lines)) if row[1] in parts]

    def group_of(self, student):
        group = {student}
        for _ in NAMES:
            for one, _, other, _ in self.rows("with", "same as"):
                if group & {one, other}:
                    group |= {one, other}
        return group

    def files_of(self, student):
        files, group = {}, self.group_of(student)
        for sender, sent in self.hand_ins:
            if sender in group:
                files |= sent
        return files

    def scores(self, part, students):
        return {row[2] for row in self.rows(part) if row[0] in students and row[2]}

    def is_dropped(self, student):
        return any(row[0] == student for row in self.rows("drop"))

    def is_held(self, student):
        is_part = 0 < len(self.files_of(student)) < FILES / 2
        return is_part and student not in self.accepted

    def total(self, student):
        """None if they should have no grade."""
        files = self.files_of(student)
        regrades = self.scores("pokerhand", {student})
        regrades = regrades or self.scores("pokerhand", self.group_of(student))
        if totals := self.scores("total", {student}):
            total = Decimal(*totals)
        elif not files or len(regrades) > 1:
            return None
        elif regrades:
            total = self.other_points + Decimal(*regrades)
        else:
            lost = re.search(r"lost = (.*)", files.get("pokerhand.py", "lost = 35"))[1]
            total = self.other_points + 35 - Decimal(lost)
        changes = [row[2] for row in self.rows("adjust") if row[0] == student]
        per_cent = sum(Decimal(change[:-1]) for change in changes if "%" in change)
        points = sum(Decimal(change) for change in changes if "%" not in change)
        return rounded(max(0, total + total * per_cent / 100 + points), 2)

    def cell(self, student):
        """What pokerlab should put in a column of 100 points. None if it should put nothing."""
        total = self.total(student)
        if total is None or self.is_dropped(student) or self.is_held(student):
            return None
        return rounded(total * 100 / (self.other_points + 35), 2)
