"""The results folder over a term: later downloads, other settings, overrides, older formats."""

import hashlib
import json
import zipfile

import pytest
from classroom import handed_in, room_fixture, work  # noqa: F401
from support import ROOT, write

ANN, BO, CY = "sampleann_4242_9001_", "samplebo_4243_9002_", "samplecy_LATE_4244_9003_"
HEADER = "id,part,score,comment\n"


def test_a_later_download_adds_to_the_class(room):
    assert "Read submissions.zip: 2 students, named by Canvas" in room.grade({ANN: 0, BO: 4})[1]
    status, printed = room.grade(room.download({CY: 1}, "late.zip"))
    assert status == 0 and "New (1): samplecy" in printed and "earlier download (2)" in printed
    assert room.column("total") == {"4242": "100", "4243": "96", "4244": "99"}
    assert list(room.column("download").values()) == [*["earlier: submissions.zip"] * 2, "late.zip"]
    assert len(room.feedback_zip()) == 3 and room.checks == 3
    assert room.text("submissions/samplebo_4243/pokerhand.py") == work(4)["pokerhand.py"]


def test_running_again_changes_nothing(room):
    download = room.download({ANN: 0, BO: 4})
    room.grade(download)
    room.grade(download)
    before = room.everything()
    assert "Nothing changed" in room.grade(download)[1]
    assert room.everything() == before and room.checks == 2


def test_kept_rows_follow_the_settings_and_the_checker(room, monkeypatch):
    room.grade({ANN: 0, BO: 4})
    late = room.download({CY: 1}, "late.zip")
    settings = room.file("s.toml", "[points]\npokerhand = 10\ntest3 = 0\n")
    status, printed = room.grade(late, "--settings", settings)
    assert status == 0 and "settings are not those" in printed and "from 96 to 61" in printed
    assert room.column("total") == {"4242": "65", "4243": "61", "4244": "64"}
    assert "test3" not in room.rows()["4242"] and room.checks == 5
    monkeypatch.setattr("pokerlab.grading.store.package_files", lambda: {"newer": b""})
    room.grade(late, "--settings", settings)
    assert room.checks == 8
    assert "Was --settings left out?" in room.grade(late)[1] and "left out" not in printed


def test_a_check_that_fails_is_tried_again(room):
    download = room.download({ANN: work(note="crash the checker"), BO: 0})
    for checks in (2, 3):
        assert room.grade(download)[0] == 1 and room.checks == checks
    assert room.column("total")["4242"] == "" and "out of breath" in room.column("review")["4242"]


def test_a_fall_and_vanished_files_stay_flagged_until_mended(room):
    room.grade({ANN: 4, BO: 4})
    second = {"sampleann_4242_9100_": {"card-1.py": ""}, BO: 2}
    status, printed = room.grade(second)
    assert status == 1 and "samplebo (4243): new files, from 96 to 98" in printed
    for _ in range(2):
        review = room.column("review")
        assert "fell from 96 to 65" in review["4242"] and review["4243"] == ""
        assert "vanished since an earlier download: pokerhand.py" in review["4242"]
        room.grade(second)
    assert not (room.out / "submissions/sampleann_4242/pokerhand.py").exists()
    assert room.grade({ANN: 3})[0] == 0


def test_the_first_download_again_does_not_undo_a_later_one(room):
    first = room.download({ANN: 9, BO: 0})
    room.grade(first)
    room.grade(room.download({"sampleann_4242_9100_": 1}, "late.zip"))
    assert "newer than what this download has (1)" in room.grade(first)[1]
    assert room.column("total")["4242"] == "99"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ANN, "sampleann_4242_9100_"),
        ("5-7 - Ann - Sep 4, 2026 926 PM/", "5-7 - Ann - Oct 1, 2026 926 AM/"),
        ("P4_ann_attempt_2026-09-04-21-26-05_", "P4_ann_attempt_2026-10-01-09-00-00_"),
    ],
)
def test_downloads_given_together_in_any_order(room, old, new):
    room.grade(room.download({new: 1}, "a.zip"), room.download({old: 9}, "b.zip"))
    assert list(room.column("total").values()) == ["99"]


def test_two_sections_with_one_name_stay_two_students(room):
    sections = {"mon/ann/": 1, "mon/bo/": 2, "tue/ann/": 3, "tue/cy/": 4}
    room.grade(sections)
    assert room.column("total") == {"mon": "99", "bo": "98", "tue": "97", "cy": "96"}
    assert "Another row has this name" in room.column("review")["mon"]
    room.grade(room.download({"ann/": 0, "cy/": 0}, "tue.zip"))
    assert room.column("total") == {"mon": "99", "bo": "98", "tue": "100", "cy": "100"}


def test_a_folder_of_the_same_name_signed_by_someone_else_replaces_nobody(room):
    room.grade(room.download({"ann/": work(1, "Name: Ann Sample"), "bo/": 2}, "mon.zip"))
    room.grade(room.download({"ann/": work(3, "Name: Ann Other"), "bo/": 0}, "tue.zip"))
    assert room.column("total") == {"mon": "99", "tue": "97", "bo": "100"}


def test_a_moodle_group_does_not_replace_the_participant_with_its_number(room):
    room.grade(
        {"Ann Sample_5_assignsubmission_file/": 1, "Participant_6_assignsubmission_file/": 2}
    )
    room.grade({"Team Ann_5_assignsubmission_file/": 3, "Bo Sample_6_assignsubmission_file/": 2})
    table = room.text("grades.csv")
    assert all(row in table for row in ("Ann Sample,5,99", "Team Ann,5,97", "Bo Sample,6,98"))
    assert list(room.feedback_zip()) == ["Bo Sample_6_assignsubmission_file/feedback.txt"]


def test_reading_a_download_another_way_leaves_no_ghosts(room):
    download = room.download({"ann_1_2_": {"p.rar": ""}, "bo_3_4_": {"p.rar": ""}})
    room.grade(download)
    assert "read otherwise" in room.grade(download, "--site", "Plain")[1]
    assert list(room.rows()) == ["ann_1_2_p", "bo_3_4_p"]
    assert len(list(room.out.glob("feedback/*"))) == 2


def test_names_stay_as_they_are_spelled(room):
    names = ["示例\u3000一", "Ann\u00a0Sample", "नमूना क्\u200dष", "CON"]
    room.grade({f"{name}/": 0 for name in names})
    assert set(room.rows()) == set(names)
    stems = {path.stem for path in room.out.glob("feedback/*")}
    assert stems == {"示例_一", "Ann_Sample", "नमूना_क्\u200dष", "CON_"}


@pytest.mark.parametrize(
    ("content", "words"), [("{", "is damaged"), ('{"format": 3}', "needs a newer pokerlab")]
)
def test_a_memory_that_cannot_be_read_is_left_alone(room, content, words):
    room.grade({ANN: 0})
    write(room.out, {".pokerlab/class.json": content})
    before = room.everything()
    status, printed = room.grade({BO: 0})
    assert status == 2 and words in printed and room.everything() == before


def test_a_download_is_never_written_into(room):
    download = write(room.out / "submissions", handed_in({"ann/": 0}))
    assert "choose another --out" in room.grade(download)[1]


def test_overrides_reach_every_output_and_last(room):
    room.grade({ANN: 4, BO: 4, CY: {"p.rar": ""}})
    assert room.text("overrides.csv").lstrip("\ufeff") == HEADER
    text = HEADER + "4242,pokerhand,33.5,Nearly\n4243,total,80,Two days late\n4244,total,70,\n"
    room.override(text)
    for download in ({ANN: 4, BO: 4, CY: {"p.rar": ""}}, {"sampledee_4245_9004_": 0}):
        assert room.grade(download)[0] == 0
        assert list(room.column("total").values())[:3] == ["98.5", "80", "70"]
        assert room.column("pokerhand")["4242"] == "33.5" and room.text("overrides.csv") == text
        for name in ("feedback/samplebo_4243.txt", "students/samplebo_4243.html"):
            assert "80/100" in room.text(name) and "Two days late" in room.text(name)
        assert "98.5/100" in room.text("report.html")
        assert b"Score: 98.5/100" in room.feedback_zip()["sampleann_4242_9001_feedback.txt"]
        assert "Score: 70/100" in room.text("feedback/samplecy_4244.txt")
    room.override(HEADER)
    room.grade({ANN: 4})
    assert list(room.column("total").values())[:3] == ["96", "96", ""]


@pytest.mark.parametrize(
    "content",
    [
        "id;part;score;comment\r\n;;;\r\n\r\n4242;total;92,5;très bien\r\n".encode("cp1252"),
        '\ufeffID , Part,Score,Comment\n4242 , Total ,"92,5",très bien'.encode(),
        "id\tpart\tscore\tcomment\r\n4242\ttotal\t92.5\ttrès bien\r\n".encode("utf-16"),
        "sep=;\nMine\nstudent;part;score;comment\rsampleann;total;92.5/100;très bien\r".encode(),
        "comment,score,part,id\ntrès bien,9.25E+01,total,4242\n".encode(),
        "student,id,total,comment\nsampleann,4242.0,92.5,très bien, merci\n".encode(),
    ],
)
def test_overrides_as_spreadsheets_save_them(room, content):
    room.override(content)
    assert room.grade({ANN: 4, BO: 0})[0] == 0
    assert room.column("total") == {"4242": "92.5", "4243": "100"}
    assert "très bien" in room.text("feedback/sampleann_4242.txt")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("9999,total,90,", "nobody in the class is '9999'"),
        ("sampleann,total,90,", "could be sampleann (4242), sampleann (4250)"),
        ("4242,total,101,", "from 0 to 100"),
        ("4242,card,-1,", "from 0 to 5"),
        ("4242,card,nan,", "not 'nan'"),
        ("4242,card,,Good", "not ''"),
        ("4242,style,1,", "no part 'style'"),
        ("4242,,1,", "no part ''"),
        (",total,1,", "names no student"),
        ("4242,total,92,5", "is that 92.5?"),
        ("4243,total,51,", "line 2 sets"),
        ('4242,total,1,"open', "never closed"),
    ],
)
def test_a_bad_override_stops_the_run_with_its_line(room, row, words):
    download = room.download({ANN: 0, BO: 0, "sampleann_4250_9050_": 0})
    room.grade(download)
    room.override(f"{HEADER}4243,total,50,\n\n{row}\n")
    before = room.everything()
    status, printed = room.grade(download)
    assert status == 2 and "overrides.csv: line 4: " in printed and words in printed
    assert room.everything() == before


def test_an_override_is_flagged_when_the_files_change_until_it_is_edited(room):
    room.grade({ANN: 9, BO: 9})
    room.override(HEADER + "4242,total,95,\n4243,total,95,\n")
    for _ in range(2):  # The override was written before this download came.
        room.grade({ANN: 1, BO: 9})
        review = room.column("review")
        assert "changed since the override" in review["4242"] and review["4243"] == ""
    assert room.column("total")["4242"] == "95"
    room.override(HEADER + "4242,total,95,Seen again\n")
    assert room.grade({ANN: 1})[0] == 0


def test_a_provisional_score_is_no_grade_until_a_person_gives_one(room):
    download = room.download({ANN: work(5, "provisional"), BO: {"p.rar": ""}})
    room.override(HEADER + "4242,comments,9,\n4243,card,5,\n")
    assert room.grade(download)[0] == 1 and room.column("total") == {"4242": "", "4243": ""}
    assert room.text("feedback/sampleann_4242.txt").count("not your grade yet") == 1
    assert room.column("pokerhand")["4242"] == "" and "Not followed" not in room.text("report.html")
    room.override(HEADER + "4242,pokerhand,34,\n")
    room.grade(download)
    assert room.column("total")["4242"] == "" and "sets test3, or" in room.column("review")["4242"]
    for rows in ("4242,pokerhand,34,\n4242,test3,10,\n", "4242,total,99,\n"):
        room.override(HEADER + rows)
        room.grade(download)
        assert (room.column("total")["4242"], room.column("review")["4242"]) == ("99", "")
        told = room.text("feedback/sampleann_4242.txt") + room.text("students/sampleann_4242.html")
        assert " yet" not in told and "pokerhand  0/35" not in told and "Score: 99/100" in told


def test_a_flag_on_the_files_is_said_once(room):
    printed = room.grade({"ann/": work(0) | {"card (1).py": "x = 2"}, "bo/": 0})[1]
    assert printed.count("Several versions of card.py; card.py was used, not card (1).py.") == 1


def test_a_row_with_no_id_of_its_own_is_named_by_its_feedback_file(room):
    room.grade({ANN: 0})
    room.override(HEADER + "sampleann,total,50,\n")
    mailed = room.download({"sampleann/": 1}, "mail.zip")
    assert "sampleann.txt, sampleann_4242.txt" in room.grade(mailed)[1]
    room.override(HEADER + "sampleann.txt,total,50,\n")
    room.grade(mailed)
    assert room.column("total") == {"4242": "100", "sampleann": "50"}


@pytest.fixture
def old_room(room):
    """As commit ec98080 wrote it. Then Dee's total, and Bo's feedback, were edited by hand."""
    with zipfile.ZipFile(ROOT / "tests" / "format1.zip") as archive:
        archive.extractall(room.out)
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
    assert "fell from 100 to 98" in rows["4242"]["review"] and "p.rar" in rows["4244"]["review"]
    assert "ace also counts low" in room.text(rows["4243"]["feedback"])
    assert "98/100" in room.text("feedback/sampleann_4242.txt")
    assert json.loads(room.text(".pokerlab/class.json"))["format"] == 2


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
    assert list(room.column("total").values()) == ["135", "123", "", "135", "127"]
    assert "only scaled" in room.column("review")["4242"]
