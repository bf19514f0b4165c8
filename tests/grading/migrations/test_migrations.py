"""Results folders that earlier releases wrote."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest
from helpers.classroom import Classroom, work
from helpers.sample_class import HEADER
from helpers.support import write


def unpack_format(version, folder):
    with zipfile.ZipFile(Path(__file__).with_name(f"format{version}.zip")) as archive:
        archive.extractall(folder)


@pytest.fixture
def old_room(room):
    """As commit ec98080 wrote it. Then Dee's total, and Bo's feedback, were edited by hand."""
    unpack_format(1, room.out)
    return room


def test_a_format_1_folder_opens_whole(old_room):
    room = old_room
    edited = {name: room.text(name) for name in ("grades.csv", "feedback/samplebo_4243.txt")}
    for _ in range(2):
        room.grade({"sampleed_4246_9005_": 1, "sampleann_4242_9100_": 2})
        rows = room.rows("grades-2.csv")
        totals = {number: row["total"] for number, row in rows.items()}
        assert totals == {"4242": "98", "4243": "96", "4244": "", "4245": "99", "4246": "99"}
        assert {name: room.text(name) for name in edited} == edited
    assert (rows["4243"]["late"], rows["4243"]["download"]) == ("late", "earlier")
    assert rows["4245"]["student"] == "sample\u3000dee" and "edited" in rows["4245"]["review"]
    assert "lowers the score" in rows["4242"]["review"] and "p.rar" in rows["4244"]["review"]
    assert "ace also counts low" in room.text(rows["4243"]["feedback"])
    assert "98/100" in room.text("feedback/sampleann_4242.txt")
    assert json.loads(room.text(".pokerlab/class.json"))["format"] == 6


def test_a_total_typed_in_for_unread_work_stands_and_an_average_is_no_student(old_room):
    room = old_room
    table = room.text("grades.csv").replace(",4244,,", ",4244,70,") + "Average,,88.5\n"
    write(room.out, {"grades.csv": table})
    room.grade({"sampleed_4246_9005_": 0})
    rows = room.rows("grades-2.csv")
    assert rows["4244"]["total"] == "70" and "edited to give 70" in rows["4244"]["review"]
    assert len(rows) == 5


def test_an_old_score_in_an_edited_format_1_table_is_not_taken_for_a_correction(old_room):
    room = old_room
    newer = room.text("grades.csv").replace("4243,96,5,5,31", "4243,100,5,5,35").encode()
    log = room.text(".pokerlab/written-1.txt") + hashlib.sha256(newer).hexdigest() + "\n"
    feedback = "Project 4: samplebo (4243)\n\nScore: 100/100\n"
    write(room.out, {"grades-2.csv": newer, ".pokerlab/written-1.txt": log})
    write(room.out, {"feedback/samplebo_4243.txt": feedback})
    room.grade({"sampleed_4246_9005_": 0})
    assert room.rows("grades-2.csv")["4243"]["total"] == "100"


def test_format_1_rows_take_overrides_and_settings(old_room):
    room = old_room
    (room.out / "grades.csv").unlink()  # The feedback files still know everyone.
    room.override(HEADER + "4243,card,1,\n")
    room.grade(
        {"sampleed_4246_9005_": 0}, "--settings", room.file("s.toml", "points.pokerhand = 70")
    )
    totals = {"4242": "135", "4243": "123", "4244": "", "4245": "127", "4246": "135"}
    assert room.column("total") == totals
    assert "only scaled" in room.column("review")["4242"]


@pytest.fixture
def second_room(room):
    """As commit ed60384 wrote it, over several runs. Then Ann's feedback was edited by hand."""
    unpack_format(2, room.out)
    return room


def test_a_format_2_folder_opens_whole(second_room):
    room = second_room
    edited = room.text("feedback/sampleann_4242.txt")
    (log,) = room.out.glob(".pokerlab/written-*")
    log.write_bytes(log.read_bytes()[:-20])  # Its last line is torn.
    for _ in range(2):
        printed = room.grade()[1]
        totals = {"4242": "100", "4244": "100", "4245": "65", "4246": "50", "4243": "98"}
        assert room.column("total") == totals  # As the stub checker scores them.
        assert (
            printed.count("was edited") == 1 and room.text("feedback/sampleann_4242.txt") == edited
        )
    assert room.column("late")["4243"] == "late" and "Nearly" in room.column("override")["4243"]
    assert [number for number, text in room.column("review").items() if "add `" in text] == ["4245"]
    assert "Export the gradebook again" in printed and not room.upload()
    assert json.loads(json.loads(room.text(".pokerlab/class.json"))["settings"])["slip"] == 0.2
    assert "sampleann_4242_9001_feedback.txt" in room.feedback_zip()


def test_format_2_knows_its_own_grades_on_the_site(second_room):
    room = second_room
    fresh = room.text("upload/export.csv").replace("7.50,100,", "7.50,77,")
    room.grade("--gradebook", room.file("fresh.csv", fresh))
    review = room.column("review")
    assert "site has 77 for our 100" in room.column("notes")["4242"]
    assert "Held" not in review["4242"] + review["4244"]


def test_older_work_that_format_2_had_seen_does_not_come_back(second_room):
    room, older = second_room, work(9)
    for text in older.values():
        write(room.out, {f".pokerlab/files-2/{hashlib.sha256(text.encode()).hexdigest()}": text})
    room.grade({"Cy Sample/": older})
    assert room.column("total")["4244"] == "100"
    room.grade({"Cy Sample/": work(8)})
    assert room.column("total")["4244"] == "92"


@pytest.fixture
def third_folder(tmp_path):
    """As commit 9428530 wrote it, in three runs, for sample students.

    Ann and Bo are a pair by `same as`, and Bo then sent a fix. Cy sent one file. Dee has a penalty,
    and Ed a regrade.
    """
    unpack_format(3, tmp_path / "results")
    return tmp_path / "results"


def test_a_format_3_folder_opens_whole(cli, third_folder):
    room = Classroom(cli, third_folder.parent)  # With the real checker.
    rows = room.text("overrides.csv")
    status, printed = room.grade()
    totals = room.column("total")
    assert float(totals.pop("4244")) < 50 and "A required file is missing" in printed
    assert totals == {"4242": "100", "4243": "100", "4245": "90", "4246": "98"}
    assert status == 1 and "edited" not in printed and room.text("overrides.csv") == rows
    assert "Sample, Ann (4242): new files, from 96.8 to 100" in room.text("report.html")
    assert "Forgot late.zip (no. 2)" in room.grade("--forget", "2")[1]
    assert float(room.column("total")["4243"]) < 100


def test_format_3_knows_its_last_upload(room, third_folder):
    fresh = room.text("upload/export.csv").replace("CS,90", "CS,100")  # The penalty is waived.
    room.override(room.text("overrides.csv") + "4246,adjust,-50,\n")
    room.grade("--gradebook", room.file("export.csv", fresh))
    assert room.upload()["4246"] == "48" and "4245" not in room.upload()
    assert "site has 100" in room.column("review")["4245"]


@pytest.fixture
def fourth_room(room):
    """As commit 2e9c40c wrote it, in six runs, for sample students.

    Bo is Ann's partner, Dee has a penalty, and Ed a regrade. Download 2 was forgotten. The last
    upload raised Cy from 96.8 for a late attempt, and replaced a 50 that the site had for Flo.
    The stub checker gives all their work 100.
    """
    unpack_format(4, room.out)
    return room


def test_a_format_4_folder_opens_whole(fourth_room):
    room = fourth_room
    rows = room.text("overrides.csv")
    for _ in range(2):
        printed = room.grade()[1]
        totals = dict.fromkeys(["4242", "4243", "4244", "4247"], "100")
        assert room.column("total") == totals | {"4245": "90", "4246": "98"}
        assert "edited" not in printed and "New (" not in printed and "since you" not in printed
        assert "Export the gradebook again" in printed and not room.upload()
    assert room.text("overrides.csv") == rows and room.column("late")["4244"] == "late"
    assert "No. 2 is forgotten already" in room.grade("--forget", "2")[1]
    assert "  4. submissions.zip" in room.grade({"samplegus_4248_9200_": 0})[1]
    assert json.loads(room.text(".pokerlab/class.json"))["format"] == 6


@pytest.mark.parametrize(("flo", "cells"), [("96.8", {"4247": "100"}), ("50", {})])
def test_format_4s_last_upload_is_the_base_and_its_answers_end(fourth_room, flo, cells):
    room = fourth_room
    fresh = room.text("upload/export.csv").replace("4247,CS,70,96.8", f"4247,CS,70,{flo}")
    fresh = fresh.replace("4245,CS,70,90", "4245,CS,70,100")  # An earlier upload had that too.
    assert room.grade("--gradebook", room.file("export.csv", fresh))[0] == 1
    assert room.upload() == {"4242": "100", "4243": "100", **cells}


@pytest.mark.slow
def test_format_4_with_the_real_checker_asks_about_the_late_attempt(fourth_room, monkeypatch):
    monkeypatch.undo()
    status, printed = fourth_room.grade()
    assert status == 1 and "`4244,attempt,1,`" in printed
    assert fourth_room.column("total")["4245"] == "90"


@pytest.fixture
def fifth_room(room):
    """As commit abcb3ff wrote it, in four runs with no sandbox, for sample students.

    Ann and Ed have a `total` that kept the site's grade, Ed's over the maximum. Bo has an `adjust`
    with no sign. `reviewed` rows accept Cy's late attempt and Hal's missing file, and replace Flo's
    automatic zero. Gus sent pokerhand_final.py too. The last upload raised Cy and Flo, and gave Dee
    a penalty. The stub checker agrees with that release's, except that it gives Hal 96.8.
    """
    unpack_format(5, room.out)
    return room


def after_the_upgrade(room, **changes):
    """Give an export of the site as it is once the last upload is imported."""
    cells = {"Ann": 97.8, "Bo": 99.8, "Cy": 100, "Dee": 87.12, "Ed": 102, "Flo": 96.8, "Gus": 96.8}
    cells |= {"Hal": 95.8, **changes}
    rows = [f'"Sample, {name}",{n},CS,{cells[name]}\n' for n, name in enumerate(cells, 4242)]
    text = "Student,ID,Section,Project 4 (5150)\n" + "".join(rows)
    printed = room.grade("--gradebook", room.file("export.csv", text))[1]
    return printed, {n: text for n, text in room.column("review").items() if "Held" in text}


def test_a_format_5_folder_opens_whole_and_its_rows_hold_or_are_asked_about(fifth_room):
    room = fifth_room
    rows = room.text("overrides.csv")
    first, held = after_the_upgrade(room)
    assert list(held) == ["4243", "4248"]
    assert "no sign" in held["4243"] and "pokerhand_final.py" in held["4248"]
    for printed in (first, room.grade()[1]):
        totals = ["97.8", "96.8", "100", "87.12", "102", "96.8", "96.8", "96.8"]
        assert list(room.column("total").values()) == totals
        assert "edited" not in printed and "New (" not in printed and "Rows gone" not in printed
    assert room.upload() == {"4249": "96.8"} and room.text("overrides.csv") == rows
    assert json.loads(room.text(".pokerlab/class.json"))["format"] == 6
    assert "Forgot late.zip (no. 2)" in room.grade("--forget", "2")[1]


def test_format_5s_last_upload_may_not_have_been_imported(fifth_room):
    _, held = after_the_upgrade(fifth_room, Cy=96.8, Dee=50, Flo="0.00")
    assert "`4244,keep,,`" in held["4244"] and "`4247,replace,,`" in held["4247"]
    assert "4245" not in held and "has 50 for our 87.12" in fifth_room.column("notes")["4245"]


def test_format_5s_total_can_become_keep(fifth_room):
    room = fifth_room
    room.override(room.text("overrides.csv").replace("total,97.8", "keep,"))
    printed, held = after_the_upgrade(room)
    assert "4242" not in held and "4242" not in room.upload() and "did not record" in printed


def test_format_5s_rows_are_asked_about_under_another_rubric(fifth_room):
    fifth_room.grade("--settings", fifth_room.file("s.toml", "cases = 'required'"))
    assert "Line 4 sets total to 97.8" in fifth_room.column("review")["4242"]


def test_format_5s_overrides_cannot_go_missing_unnoticed(fifth_room):
    (fifth_room.out / "overrides.csv").unlink()
    assert "is missing, and it had rows" in fifth_room.grade()[1]


def test_format_5_does_not_say_who_agreed_to_no_sandbox(fifth_room, no_kernel_protection):
    status, _, err = fifth_room.cli("grade", "--out", fifth_room.out)
    assert status == 2 and "--no-sandbox" in err and fifth_room.checks == 0


def test_work_that_comes_after_format_5s_upload_is_late(fifth_room):
    fifth_room.grade({"4245/": 0})
    assert "after their grade was put in an upload" in fifth_room.column("review")["4245"]


def test_format_1_rows_follow_the_rubric_and_the_teachers_rows(old_room):
    room = old_room
    room.override(HEADER + "4245,adjust,-1,\n")
    room.grade({"sampleed_4246_9005_": 0}, "--settings", room.file("s.toml", "title = 'Poker'"))
    rows = room.rows("grades-2.csv")
    assert rows["4245"]["total"] == "98" and "only scaled" not in rows["4242"]["review"]
    room.override(HEADER + "4245,card,0,\n")
    room.grade("--settings", room.file("s.toml", "points.test3 = 0"))
    totals = {number: row["total"] for number, row in room.rows("grades-2.csv").items()}
    assert (totals["4242"], totals["4245"]) == ("90", "81")


def test_a_format_1_row_is_joined_by_its_id_and_keeps_its_files_name(old_room):
    old_room.grade({"renamed_4242_9100_": 0})
    assert old_room.rows("grades-2.csv")["4242"]["feedback"] == "feedback/sampleann_4242.txt"


def test_format_2_keeps_the_names_of_a_students_files(second_room):
    room = second_room
    memory = room.text(".pokerlab/class.json").replace('"stem": "samplebo_4243"', '"stem": "bo__2"')
    write(room.out, {".pokerlab/class.json": memory})
    room.grade()
    assert room.column("feedback")["4243"] == "feedback/bo__2.txt"


def test_a_folder_opens_if_a_part_has_a_name_that_is_now_reserved(fifth_room):
    room = fifth_room
    memory = room.text(".pokerlab/class.json")
    write(room.out, {".pokerlab/class.json": memory.replace('d\\": {}', 'd\\": {\\"keep\\": 5}')})
    room.override(HEADER)
    assert "Still to mark: keep" in room.grade()[1]
    assert room.grade("--settings", room.file("s.toml", "by_hand.kept = 5"))[0] == 1
