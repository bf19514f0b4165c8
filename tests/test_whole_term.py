"""Any term, with the course site in the loop, against a ledger of what each student should have.

POKERLAB_FUZZ=20 plays twenty times as many terms.
"""

import itertools
import os
import re
import shutil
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
from ledger import Ledger
from pretend_sites import NAMES, Attempt, Blackboard, Canvas, Moodle, rounded
from support import under, zip_of
from test_term import HEADER

STUDENTS = st.sampled_from(list(NAMES))
PAIR = st.sampled_from([["12,with,11,"], ["11,same as,11,", "11,same as,12,"]])
THREE = ["14,with,13,", "15,with,14,"]
# Each gives a total that two decimals hold, with 10% off too. Moodle rounds some of them.
LOSSES = ["12.7", "8.7", "4", "0"]
CENT = Decimal("0.01")  # A tie may be rounded either way.
CHOICE = re.compile(
    r"(?:`(?P<row>\d\d,[^`]*)`|delete lines? (?P<lines>[\d, ]+)"
    r"|change the score on line (?P<line>\d+) to (?P<score>[\d.]+))"
    r"(?: \(gives (?P<total>[\d.]+)\))?"
)


def number_in(cell):
    found = re.search(r"[\d.]+", cell)
    return found and Decimal(found[0])


class OrdinaryTerm(RuleBasedStateMachine):
    """Work that gets better, groups, regrades and penalties. Each upload is made."""

    room = kind_of_site = folders = None

    def __init__(self):
        super().__init__()
        self.site, self.ledger = self.kind_of_site(), Ledger()
        self.out = next(self.folders)
        self.downloads, self.seen = [], set()
        self.written = defaultdict(list)  # The numbers that have stood in each student's cell.
        self.unusual = set()  # Who has met something that a person may be asked about.
        self.export = self.settings = ""

    def grade(self, *words, killed_after=None):
        room = self.room
        room.out = self.out
        room.override(HEADER + "\n".join(self.ledger.lines))
        if killed_after is not None:
            room.killed_after(killed_after, *words)
        self.status, self.printed = room.grade(*words)
        assert self.status < 2 and "edited" not in self.printed, self.printed
        self.upload = room.text("upload/export.csv")
        self.table = room.rows()
        for student, cell in self.site.cells(self.upload).items():
            self.written[student].append(number_in(cell))

    def fresh_export(self):
        self.export = self.site.export()
        return "--gradebook", self.room.file("export.csv", self.export)

    def a_download(self):
        for attempt in sorted(self.site.attempts.values(), key=lambda attempt: attempt.time):
            if attempt.time not in self.seen:
                self.seen.add(attempt.time)
                self.ledger.hand_ins.append((attempt.student, attempt.files))
                self.ledger.accepted -= self.ledger.group_of(attempt.student)
        return self.kept(self.site.download())

    def kept(self, files):
        path = self.room.file(f"in/{len(self.downloads)}/submissions.zip", zip_of(files))
        self.downloads.append(path)
        return path

    def send(self, student, files):
        stamp = f"# Sent at {self.site.clock}\n"
        self.site.hand_in(student, {name: text + stamp for name, text in files.items()})

    def grade_and_upload(self, *words):
        self.grade(*words, *self.fresh_export())
        self.site.upload(self.upload)

    def has_a_row(self, students, *parts):
        return any(row[0] in students for row in self.ledger.rows(*parts))

    @initialize(pair=PAIR, senders=st.sets(st.sampled_from(["13", "15", "16", "17"]), max_size=2))
    def begin(self, pair, senders):
        self.ledger.lines += pair + THREE
        for student in ["11", *sorted(senders - {"15"} if "13" in senders else senders)]:
            self.send(student, work(LOSSES[0]))
        self.grade_and_upload(self.a_download())

    @rule(student=STUDENTS)
    def hand_in_better_work(self, student):
        group = self.ledger.group_of(student)
        if self.has_a_row(group, "pokerhand", "total"):
            return
        lost = re.search(r"lost = (.*)|$", self.ledger.files_of(student).get("pokerhand.py", ""))[1]
        better = LOSSES[min(LOSSES.index(lost) + 1, len(LOSSES) - 1)] if lost else LOSSES[0]
        self.send(student, work(better))
        self.grade_and_upload(self.a_download())

    @rule(student=STUDENTS, row=st.sampled_from(["pokerhand,30,", "adjust,-10%,Late"]))
    def regrade(self, student, row):
        if self.ledger.files_of(student) and not self.has_a_row({student}, row.split(",")[0]):
            self.ledger.lines.append(f"{student},{row}")
            self.grade_and_upload()

    @rule()
    def move_the_results(self):
        self.out = self.out.rename(next(self.folders))
        self.grade()

    @invariant()
    def each_cell_is_the_ledgers_or_is_left_with_a_flag(self):
        before, after = self.site.cells(self.export), self.site.cells(self.upload)
        for student in NAMES:
            due, is_flagged = self.ledger.cell(student), self.is_flagged(student)
            theirs = self.ledger.on_the_site.get(student)
            if due is None:
                assert after[student] == before[student], student
                assert is_flagged or not self.is_waiting(student), student
            elif after[student] == before[student] and is_flagged:
                continue
            elif theirs is not None and abs(rounded(due, self.site.decimals) - theirs) > CENT:
                pytest.fail(f"{student} has {theirs} on the site, and gets {after[student]}")
            else:
                assert after[student] and abs(Decimal(after[student]) - due) <= CENT, student

    def is_flagged(self, student):
        return self.status == 1 and bool(self.table.get(student, {}).get("review"))

    def is_waiting(self, student):
        return self.ledger.is_held(student) and not self.ledger.is_dropped(student)

    @invariant()
    def only_what_is_unusual_is_flagged(self):
        flagged = {student for student, row in self.table.items() if row["review"]}
        assert flagged <= self.unusual, self.printed
        assert self.status == 0 or self.unusual, self.printed

    @invariant()
    def every_output_has_the_ledgers_total(self):
        self.room.out = self.out
        report, out_of = self.room.text("report.html"), self.ledger.other_points + 35
        for student in NAMES:
            due, row = self.ledger.total(student), self.table.get(student)
            if due is None or self.ledger.is_dropped(student):
                assert not (row and row["total"]), student
                continue
            assert row and row["total"] and abs(Decimal(row["total"]) - due) <= CENT, student
            stem = row["feedback"].removeprefix("feedback/").removesuffix(".txt")
            assert f" {row['total']}/{out_of}</h1>" in self.room.text(f"students/{stem}.html")
            assert f"Score: {row['total']}/{out_of}" in self.room.text(row["feedback"])
            assert f"<b>{row['total']}</b>" in report.split(f'id="{stem}.row"')[1].split("</tr>")[0]

    @invariant()
    def feedback_reaches_whoever_the_site_has_named(self):
        if self.kind_of_site is not Blackboard:  # It takes no files of feedback.
            self.room.out = self.out
            senders = {student for student, _ in self.ledger.hand_ins} & {*self.site.attempts}
            due = {student for student in senders if not self.ledger.is_dropped(student)}
            names = self.room.feedback_zip() if due else []
            assert {name.split("_")[1] for name in names} >= due


class AnyTerm(OrdinaryTerm):
    def note(self, student):
        self.unusual |= self.ledger.group_of(student)

    @rule(student=STUDENTS, lost=st.sampled_from(LOSSES), killed=st.none() | st.integers(0, 20))
    def hand_in_anything_and_skip_the_upload(self, student, lost, killed):
        self.note(student)
        self.send(student, work(lost))
        self.grade(self.a_download(), *self.fresh_export(), killed_after=killed)

    @rule(student=STUDENTS, file=st.sampled_from(["card.py", "pokerhand.py"]))
    def send_one_file_again_before_the_download(self, student, file):
        self.note(student)
        self.send(student, work("4"))
        self.send(student, {file: work("0")[file]})
        self.grade_and_upload(self.a_download())

    @rule(student=STUDENTS)
    def mail_work(self, student):
        self.note(student)
        files = {name: f"{text}# No. {len(self.downloads)}\n" for name, text in work("4").items()}
        self.ledger.hand_ins.append((student, files))
        self.grade_and_upload(self.kept(under(f"{NAMES[student]} Sample/", files)))

    @rule()
    def give_the_first_download_again(self):
        self.grade(self.downloads[0])

    @rule()
    def give_the_wrong_download_and_forget_it_twice(self):
        wrong = self.kind_of_site()
        wrong.attempts = {n: Attempt(n, 999, {"card.py": "# Project 3"}) for n in NAMES}
        self.room.out = self.out
        status, printed = self.room.grade(self.room.file("p3.zip", zip_of(wrong.download())))
        assert status == 1
        for student, cell in self.site.cells(self.room.text("upload/export.csv")).items():
            self.written[student].append(number_in(cell))
        (number,) = set(re.findall(r"--forget (\d+)", printed))
        for _ in range(2):
            self.grade("--forget", number)

    @rule(
        student=STUDENTS,
        row=st.sampled_from(["pokerhand,20,", "total,80,", "adjust,-5,Rude", "drop,,"]),
    )
    def write_or_delete_a_row_and_skip_the_upload(self, student, row):
        lines, part = self.ledger.lines, row.split(",")[0]
        self.note(student)
        if f"{student},{row}" in lines:
            lines[lines.index(f"{student},{row}")] = ""
            self.ledger.accepted.discard(student)
        elif part == "drop" or not self.has_a_row({student}, part):
            lines.append(f"{student},{row}")
            self.answer(student, part)
        self.grade()

    def answer(self, student, part):
        """A person has spoken, so the site's grade gives way and part of a hand-in counts."""
        if part in ("total", "reviewed"):
            self.ledger.accepted.add(student)
            self.ledger.on_the_site.pop(student, None)

    @rule(student=STUDENTS, data=st.data())
    def change_a_grade_on_the_site(self, student, data):
        known = {rounded(n, self.site.decimals) for n in self.written[student] if n is not None}
        if due := self.ledger.cell(student):
            # A lower grade that was once uploaded looks like an upload that was skipped, and the
            # last one written like an upload that was made.
            earlier = [n for n in sorted(known) if n > due + 1]
            odd = [Decimal("77.7"), Decimal(102 if self.site.takes_a_bonus else "99.9")]
            choices = [None, *earlier, *(n for n in odd if n not in known)]
            grade = data.draw(st.sampled_from(choices))
            exported = number_in(self.site.cells(self.export)[student])
            if grade == exported and self.has_a_row({student}, "total", "reviewed"):
                return  # A row may stand that was written to replace this very grade.
            self.note(student)
            self.site.set_grade(student, grade)
            self.ledger.on_the_site[student] = grade
            self.grade(*self.fresh_export())

    @rule()
    def export_afresh_and_upload(self):
        self.grade_and_upload()

    @rule()
    def change_the_points(self):
        self.unusual |= set(NAMES)
        self.ledger.other_points = 75 if self.ledger.other_points == 65 else 65
        if any(Decimal(row[2]) > 100 for row in self.ledger.rows("total") if row[2]):
            self.ledger.other_points = 75
        self.settings = f"points.card = {self.ledger.other_points - 60}"
        self.grade("--settings", self.room.file("s.toml", self.settings), "--scale")

    @precondition(lambda self: self.offers())
    @rule(data=st.data())
    def take_an_offer(self, data):
        student, offer = data.draw(st.sampled_from(self.offers()))
        lines, first = self.ledger.lines, 2  # The number of the line below the header.
        if offer["row"]:
            lines.append(offer["row"])
            if offer["total"] or "reviewed" in offer["row"]:
                self.answer(student, offer["row"].split(",")[1])
        for number in re.findall(r"\d+", offer["lines"] or ""):
            if ",total," in lines[int(number) - first]:
                self.ledger.accepted.discard(student)
            lines[int(number) - first] = ""
        if offer["line"]:
            cells = lines[int(offer["line"]) - first].split(",")
            lines[int(offer["line"]) - first] = ",".join([*cells[:2], offer["score"], *cells[3:]])
            self.answer(student, cells[1])
        if offer["total"]:
            assert abs(self.ledger.total(student) - Decimal(offer["total"])) <= CENT, offer
        self.grade()

    def offers(self):
        return [
            (student, found.groupdict())
            for student, row in self.table.items()
            for found in CHOICE.finditer(row["review"])
        ]

    @invariant()
    def a_grade_that_both_agree_on_is_no_longer_the_sites_alone(self):
        for student, theirs in list(self.ledger.on_the_site.items()):
            due = self.ledger.cell(student)
            if due is not None and theirs == rounded(due, self.site.decimals):
                del self.ledger.on_the_site[student]

    def teardown(self):
        """All the downloads at once give the totals that they gave one by one."""
        if self.downloads:
            room = self.room
            room.out = next(self.folders)
            room.override(HEADER + "\n".join(self.ledger.lines))
            words = "--settings", room.file("s.toml", self.settings), "--scale"
            room.grade(*self.downloads, *self.fresh_export(), *words)
            assert room.column("total") == {n: row["total"] for n, row in self.table.items()}
            shutil.rmtree(room.out)


@pytest.mark.sampled("AnyTerm-8-Blackboard")
@pytest.mark.parametrize("site", [Canvas, Moodle, Blackboard])
@pytest.mark.parametrize(("term", "terms"), [(OrdinaryTerm, 3), (AnyTerm, 8)])
def test_a_whole_term(room, site, term, terms):
    folders = (room.folder / f"results{number}" for number in itertools.count())
    played = type("Term", (term,), {"room": room, "kind_of_site": site, "folders": folders})
    options = settings(
        max_examples=terms * int(os.environ.get("POKERLAB_FUZZ", "1")),
        stateful_step_count=14,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # Shrinking a term takes many minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(played, settings=options)
