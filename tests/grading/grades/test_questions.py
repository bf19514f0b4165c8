"""Work that is not whole, and what grade says to a teacher: once, and on one screen."""

import csv
import os
import subprocess
import sys

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, CANVAS, CY, HEADER, filled, fresh, uploaded
from helpers.support import ROOT, SOLUTION, VOICES, pokerlab, under, write, zip_of


def a_class(count, what, first_file=9000):
    return {f"sample{n}x_{1000 + n}_{first_file + n}_": what(n) for n in range(count)}


def rows_on_a_screen(text):
    return sum(1 + (len(line) - 1) // 100 for line in text.splitlines())


@pytest.mark.parametrize("missing", [["test3.py"], list(SOLUTION)[1:]])
@pytest.mark.parametrize("row", ["4242,reviewed,,", "4242,total,65,"])
def test_work_that_lacks_a_file_is_held(room, missing, row):
    files = {name: text for name, text in work(35).items() if name not in missing}
    assert filled(room, {ANN: files, BO: 0}, CANVAS) == ("", "100")
    status, printed = room.grade()
    assert status == 1 and "Questions (1)" in printed and "SpeedGrader" in printed
    assert "not your grade yet" in room.text("feedback/sampleann_4242.txt")
    assert list(room.feedback_zip()) == ["samplebo_4243_9002_feedback.txt"]
    room.override(HEADER + row)
    assert room.grade()[0] == 0 and uploaded(room) == ("65", "100")
    assert len(room.feedback_zip()) == 2


def test_files_under_names_of_their_own_are_not_missing(room):
    room.grade({"ann/": {f"my_{name}": text for name, text in SOLUTION.items()}, "bo/": 0})
    assert "Held" not in room.column("review")["ann"]


@pytest.mark.parametrize("files", [{"card.py": "lost = 20", "main.py": ""}, {"lab.py": "x = 1"}])
def test_another_assignments_download_is_one_question(room, files):
    room.grade(a_class(12, lambda n: n))
    status, printed = room.grade(room.download(a_class(12, lambda n: files, 9500), "p3.zip"))
    assert status == 1 and "Questions (1)" in printed and not room.feedback_zip()
    assert printed.count("--forget 2") == 1 and rows_on_a_screen(printed) <= 24
    assert room.grade("--forget", 2)[0] == 0


def test_the_checkers_doubt_holds_the_grade(room):
    assert filled(room, {ANN: work(20, "unsure: Half is skipped.")}, CANVAS) == ("", "")
    assert "Half is skipped." in room.column("review")["4242"]


def test_the_uploads_changes_come_first_and_downloads_are_listed_only_when_they_change(room):
    assert "Downloads, newest first" in room.grade({ANN: 4, BO: 0}, *fresh(room))[1]
    room.override(HEADER + "4242,adjust,-6,")
    lines = room.grade(*fresh(room, CANVAS, "96.00", "100.00"))[1].splitlines()
    assert lines[2] == "  Sample, Ann (4242): from 96.00 to 90."
    assert not any("Downloads" in line for line in lines)


def test_no_cell_of_the_table_grows_with_the_class(room):
    longest = []
    for count in (10, 30):
        room.out = room.folder / f"results{count}"
        files = VOICES["while_loops"] | {"card.py": "# Name: Ann Sample\n"}
        room.grade({f"Ann Sample_{n + 10}_assignsubmission_file/": files for n in range(count)})
        longest.append(max(len(cell) for row in room.rows().values() for cell in row.values()))
    assert longest[0] == longest[1]


def test_forgetting_a_number_twice_takes_out_one_download(room):
    for number, lost in enumerate((9, 4, 30)):
        room.grade({f"sampleann_4242_900{number + 1}_": lost})
    for words in ("Forgot submissions.zip (no. 3)", "No. 3 is forgotten already"):
        status, printed = room.grade("--forget", "3")
        assert status == 0 and words in printed and room.column("total") == {"4242": "96"}
    assert "  4. submissions.zip" in room.grade({BO: 0})[1]
    assert room.grade("--forget", "5")[0] == 2


def test_a_name_that_is_also_a_number(room):
    room.grade(room.download({ANN: 0}, "2"), room.download({BO: 0}, "late.zip"))
    assert "both a name and a number" in room.grade("--forget", "2")[1]
    assert room.grade("--forget", "no.1")[0] == 0 and list(room.rows()) == ["4243"]


@pytest.mark.parametrize("inside", ["", "project4/", "ann_v2/"])
def test_one_mailed_zip(room, inside):
    filled(room, {BO: 0}, CANVAS)
    assert (
        room.grade(room.file("Ann Sample.zip", zip_of(under(inside, work(4)))), *fresh(room))[0]
        == 0
    )
    assert uploaded(room) == ("96", "100")


def test_two_mailed_zips_under_the_projects_name_are_two_people(room):
    filled(room, {CY: 0}, CANVAS)
    for lost, name in [(4, "Ann Sample"), (2, "Bo Sámple")]:
        status, printed = room.grade(room.file("project4.zip", zip_of(work(lost, f"Name: {name}"))))
        (row,) = [text for text in printed.split("`") if ",same as," in text]
        assert status == 1
        room.override(f"{room.text('overrides.csv')}{row}\n")
    assert room.grade()[0] == 0 and room.column("total") == {
        "4242": "96",
        "4243": "98",
        "4244": "100",
    }


def test_parts_marked_by_hand_come_as_a_block_to_fill_in(room):
    settings = room.file("s.toml", "[by_hand]\ndesign = 10")
    status, printed = room.grade(a_class(30, lambda n: 0), "--settings", settings)
    assert status == 1 and "Questions (1)" in printed and rows_on_a_screen(printed) <= 24
    assert printed.startswith("Graded 30 of 30 students.") and "not final: 30." in printed
    block = room.text("to-mark.csv")
    assert "sample7x (1007),design,,\n" in block and block.partition("\n")[2] in room.text(
        "report.html"
    )
    room.override(HEADER + block.lstrip("\ufeff").replace("(1007),design,,", "(1007),design,8,"))
    assert room.grade()[0] == 1
    assert {n: total for n, total in room.column("total").items() if total} == {"1007": "108"}
    assert len(list(csv.reader(room.text("to-mark.csv").splitlines()))) == 30


def test_late_work_and_the_settings_are_named(room):
    settings = room.file("course.toml", "slip = 0.5")
    room.grade({"samplecy_4244_9001_": 4}, "--settings", settings)
    printed = room.grade({CY: 1})[1]
    assert "new files, late, from 96 to 99" in printed and "late (1): samplecy" in printed
    assert "Settings: course.toml as last given" in printed and "--settings again" in printed


@pytest.mark.slow
def test_a_large_class_with_much_to_say_fits_a_screen(room):
    def files(n):
        return {"p.rar": ""} if n % 9 == 0 else VOICES["while_loops"] | {"card.py": f"# {n}"}

    room.grade(a_class(60, lambda n: 0))
    status, printed = room.grade(a_class(60, files, 9500))
    assert status == 1 and rows_on_a_screen(printed) <= 24 and "in the report" in printed


def test_one_cause_is_one_question_and_a_tally_is_none(tmp_path):
    in_utf_16 = {name: text.encode("utf-16") for name, text in VOICES["textbook"].items()}
    tally = SOLUTION["pokerhand.py"].replace(
        "self._cards.sort()",
        "self._cards.sort()\n        n = [self._cards.count(c) for c in self._cards]",
    )
    files = under("ann/", in_utf_16) | under("bo/", SOLUTION | {"pokerhand.py": tally})
    printed = pokerlab(
        "grade", write(tmp_path / "in", files), "--out", tmp_path / "out", "--no-sandbox"
    ).stdout
    assert "Questions (1)" in printed and printed.count("UTF-8") == 1
    assert "tallies ranks" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_of_two_runs_at_once_one_finishes(room, monkeypatch):
    download, seen = room.download({ANN: 4}), []
    command = [sys.executable, "-m", "pokerlab", "grade", download, "--out", room.out]

    def check_while_another_starts(*work):
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        seen.append(subprocess.run(command, env=env, capture_output=True, text=True))
        return room.check(*work)

    monkeypatch.setattr("pokerlab.grading.grades.checking.check", check_while_another_starts)
    assert room.grade(download)[0] == 0 and room.column("total") == {"4242": "96"}
    assert seen[0].returncode == 2 and "another run of grade is using" in seen[0].stderr


def test_a_review_does_not_hide_a_later_attempt_that_cannot_be_read(room):
    room.override(HEADER + "4242,reviewed,,")
    room.grade({ANN: 4})
    status, printed = room.grade({"sampleann_4242_9100_": {"p.rar": ""}})
    assert status == 1 and "could not be read" in printed


def test_going_back_to_earlier_files_is_asked_about_even_after_a_review(room):
    room.grade({"ann/": 0, "bo/": 0})
    room.grade({"ann/": 30, "bo/": 0})
    room.override("student,part,score,comment\nann,reviewed,,")
    assert room.grade()[0] == 0
    status, printed = room.grade({"ann/": 0, "cy/": 1})
    assert status == 1 and "`ann,attempt,1,` (gives 100)" in printed


def test_feedback_tells_a_total_before_the_change_to_it(room):
    room.override(HEADER + "4242,adjust,-10%,\n4242,total,90,")
    room.grade({ANN: 0})
    feedback = room.text("feedback/sampleann_4242.txt")
    assert feedback.index("total to 90") < feedback.index("by -10%") < feedback.index("81/100")


def test_four_files_sent_again_before_the_first_download(room):
    four = dict(list(work(1).items())[:4])
    assert filled(room, {ANN: four}, CANVAS) == ("", "") and not room.feedback_zip()
    assert "a folder named 4242" in room.column("review")["4242"]
    status, _ = room.grade(write(room.folder / "4242", work(1)), *fresh(room))
    assert status == 0 and uploaded(room) == ("99", "")  # The folder brings no second question.
