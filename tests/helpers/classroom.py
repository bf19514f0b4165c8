"""A teacher's folder, and a checker that believes what a file says of itself, so as to be quick."""

import csv
import os
import re
import time
import zipfile

import pytest

from helpers.support import SOLUTION, write, zip_of
from pokerlab.assignment.rubric import REQUIRED, tidy
from pokerlab.checker.findings import Deduction, Finding, Part, Report
from pokerlab.grading.folder import store


def work(lost=0, note=""):
    told = {"card.py": f"# {note}\n", "pokerhand.py": f"x = 1\nlost = {lost}\n"}
    return dict.fromkeys(SOLUTION, "") | told


def handed_in(students):
    """Make a download from {prefix: points lost, or files}."""
    return {
        prefix + name: content
        for prefix, what in students.items()
        for name, content in (what if isinstance(what, dict) else work(what)).items()
    }


class Killed(BaseException):
    pass


class Classroom:
    def __init__(self, cli, folder):
        self.cli, self.folder, self.out = cli, folder, folder / "results"
        self.checks = self.last_saved = 0

    def check(self, submission, assignment):
        self.checks += 1
        # Like the real one, it runs no other file unless the assignment's files are not there.
        files = [submission.files[name] for name in REQUIRED if name in submission.files]
        text = b"".join(content for _, content in files or submission.files.values()).decode()
        if "crash the checker" in text:
            raise OSError("the machine is out of breath")
        said = re.search(r"lost = ([\d.]+)", text)
        lost = float(said[1]) if said else 0 if "pokerhand" in submission.files else 35
        topics = re.findall(r"topic: (.*)", text) or ["Lost points"]
        findings = [Finding(t, f"Mind: {t}").at("pokerhand.py", 2) for t in topics if lost]
        deductions = [
            Deduction(
                lost / len(topics), f"{t} (pokerhand.py, line 2)", "slip", t, "pokerhand.py", 2
            )
            for t in topics
            if lost
        ]
        is_strict = assignment.cases == "required"  # Another rubric with the same maximum.
        parts = [
            Part(name, points - (2 if is_strict and name == "test3" else 0), points, [])
            if name != "pokerhand"
            else Part(name, tidy(points - lost), points, findings, deductions=deductions)
            for name, points in assignment.points.items()
        ]
        unsupported = ["pokerhand", "test3"] if "provisional" in text else []
        return Report(parts, re.findall(r"unsure: (.*)", text)).with_unsupported(unsupported)

    def download(self, students, name="submissions.zip"):
        return self.file(name, zip_of(handed_in(students)))

    def file(self, name, content):
        """Save a file. Its time is later than the last one's, however coarse the disk's clock."""
        path = write(self.folder, {name: content}) / name
        self.last_saved = max(self.last_saved + 10**4, int(time.time() * 10**9))
        os.utime(path, ns=(self.last_saved, self.last_saved))
        return path

    def grade(self, *words):
        """Return the exit status, and all that was printed. A dict stands for a download."""
        words = [self.download(word) if isinstance(word, dict) else word for word in words]
        status, out, err = self.cli("grade", *words, "--out", self.out, "--no-sandbox")
        return status, out + err

    def override(self, text):
        write(self.out, {"overrides.csv": text})

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        by_key = {row["id"] or row["student"]: row for row in rows}
        assert len(by_key) == len(rows)
        return by_key

    def column(self, name):
        return {key: row[name] for key, row in self.rows().items()}

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    def upload(self, name="export.csv"):
        """Read the grades to import, by the id in each row."""
        if not (self.out / "upload" / name).exists():
            return {}
        found = {}
        for row in csv.DictReader(self.text(f"upload/{name}").splitlines()):
            key = next(row[h] for h in ("ID", "Identifier", "Username") if h in row)
            (grade,) = (row[h] for h in row if h.startswith(("Project", "Poker", "Grade")))
            found[key.removeprefix("Participant ").removeprefix("#")] = grade
        return found

    def feedback_zip(self, file="feedback.zip"):
        if not (self.out / "upload" / file).exists():
            return {}
        with zipfile.ZipFile(self.out / "upload" / file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def outputs(self):
        """All that the inputs settle. The report also tells what the last run changed."""
        files = {str(p.relative_to(self.out)): data for p, data in self.everything().items()}
        left_out = (".pokerlab", "report.html", "overrides.csv")
        return {name: data for name, data in files.items() if not name.startswith(left_out)}

    def killed_after(self, moves, *words):
        """Stop a run dead when it has moved so many files into place. Say whether it had more."""
        move, left = store._move, iter(range(moves))

        def move_or_die(*paths):
            if next(left, None) is None:
                raise Killed
            move(*paths)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(store, "_move", move_or_die)
            patch.setattr(store.Store, "clear_scratch", lambda _: None)
            try:
                self.grade(*words)
            except Killed:
                self.cli("classify", "2C 3C 4C 5C 6C")  # To take what was printed.
                return True
        return False

    def everything(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture(name="room")
def room_fixture(cli, tmp_path, monkeypatch):
    room = Classroom(cli, tmp_path)
    monkeypatch.setattr("pokerlab.grading.grades.checking.check", room.check)
    # It stands for the checker's version, and collecting it takes longer than the rest of a run.
    monkeypatch.setattr("pokerlab.grading.grades.checking.package_files", dict)
    return room
