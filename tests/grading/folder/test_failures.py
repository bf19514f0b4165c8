"""Ways in which a term can go wrong. None may leave a wrong grade on the site with nobody asked."""

import errno
import os
import re
import sys
from pathlib import Path

import pytest
from helpers.classroom import room_fixture, work  # noqa: F401
from helpers.sample_class import (
    ANN,
    BLACKBOARD,
    BO,
    BRIGHTSPACE,
    CANVAS,
    HEADER,
    ON_BLACKBOARD,
    ON_BRIGHTSPACE,
    export,
    filled,
    fresh,
    uploaded,
)
from helpers.support import write

BO_LATE = "samplebo_LATE_4243_9100_"


def test_four_files_sent_again_before_the_first_download(room):
    four = dict(list(work(1).items())[:4])
    assert filled(room, {ANN: four}, CANVAS) == ("", "") and not room.feedback_zip()
    assert "a folder named 4242" in room.column("review")["4242"]
    status, _ = room.grade(write(room.folder / "4242", work(1)), *fresh(room))
    assert status == 0 and uploaded(room) == ("99", "")  # The folder brings no second question.


def test_a_run_that_stops_at_a_mistyped_row_keeps_what_it_was_given(room):
    filled(room, {ANN: 2}, CANVAS)
    room.override(HEADER + "4243,adjst,-10%,Late")
    status, printed = room.grade({BO_LATE: 0}, *fresh(room, CANVAS, "0"))
    assert status == 2 and "is kept" in printed and not list(room.out.glob("upload/*"))
    room.override(HEADER + "4243,adjust,-10%,Late")
    assert room.grade()[0] == 0 and uploaded(room) == ("", "90")


def test_a_run_that_stops_at_a_bad_export_says_that_it_kept_nothing(room):
    filled(room, {ANN: 2}, CANVAS)
    status, printed = room.grade({BO_LATE: 0}, *fresh(room, "name,grade\nAnn,1\n"))
    assert status == 2 and "kept nothing" in printed and not list(room.out.glob("upload/*"))
    assert room.grade()[0] == 0 and uploaded(room) == ("98", "")


def test_a_zero_for_copying_after_an_automatic_zero(room):
    room.grade({ANN: 0}, *fresh(room, CANVAS, "", "0.00"))
    assert room.grade({BO_LATE: 1}, *fresh(room, CANVAS, "100.00", "0.00"))[0] == 1
    room.override(HEADER + "4243,replace,,")
    assert room.grade()[0] == 0 and uploaded(room) == ("", "99")
    for _ in range(2):
        assert room.grade(*fresh(room, CANVAS, "100.00", "0.00"))[0] == 1 and not room.upload()


@pytest.mark.parametrize("copied_rows", ["", "4242,replace,,", "4242,total,96,"])
def test_an_assistants_new_folder_raises_no_penalty(room, copied_rows):
    room.override(HEADER + copied_rows)
    assert room.grade({ANN: 4, BO: 4}, *fresh(room, CANVAS, "86.40", "96.00"))[0] == 1
    assert not room.upload()


def test_an_old_export_puts_back_no_grade(room):
    old = room.file("old.csv", export(CANVAS))
    room.grade({ANN: 4}, "--gradebook", old)
    assert "Project 40" not in room.text("upload/old.csv")
    room.grade(*fresh(room, CANVAS, "0"))
    printed = room.grade("--gradebook", old)[1]
    assert "old.csv is older" in printed and not list(room.out.glob("upload/*.csv"))


def test_a_regrade_under_a_total(room):
    room.override(rows := HEADER + "4242,total,80,\n")
    filled(room, {ANN: 9}, CANVAS)
    room.override(rows + "4242,pokerhand,33,Regrade granted\n")
    status, printed = room.grade()
    assert status == 1 and "delete line 2 (gives 98)" in printed
    assert not room.upload() and not room.feedback_zip()


@pytest.mark.parametrize("label", ["Name: ", "Project 4, "])
@pytest.mark.parametrize("row", ["4243,with,4242,", "4242,same as,4243,"])
def test_a_wrong_digit_that_joins_two_students_with_work_of_their_own(room, label, row):
    room.override(HEADER + row)
    students = {ANN: work(9, f"{label}Ann Sample"), BO: work(1, f"{label}Bo Sámple")}
    assert filled(room, students, CANVAS) == ("", "") and not room.feedback_zip()
    assert "correct or delete line 2" in room.column("review")["4243"]


@pytest.mark.parametrize("folder", ["4242", "Ann Sample", "sample_ann"])
@pytest.mark.parametrize(("signed", "grade"), [("Bo Sámple", ""), ("Ann Sample", "99")])
def test_mailed_work_that_is_saved_under_another_students_name(room, folder, signed, grade):
    room.grade({ANN: work(9, "Name: Ann Sample")})
    mail = room.download({f"{folder}/": work(1, f"Name: {signed}")}, "mail.zip")
    room.grade(mail, *fresh(room))
    assert uploaded(room)[0] == grade


def test_partners_who_both_submit_are_not_asked_if_one_header_names_both(room):
    room.override(HEADER + "4243,with,4242,")
    students = {ANN: work(9, "Name: Ann Sample\n# With Bo Sámple"), BO: work(1, "Name: Bo Sámple")}
    assert filled(room, students, CANVAS) == ("99", "99")


def test_brightspace_with_a_username_before_the_name(room):
    namesakes = BRIGHTSPACE.replace("Sámple,Bo", "Sample,Ann")
    students = {
        "11-7 - asample Ann Sample - Sep 24, 2026 926 PM/": 4,
        "12-7 - bsample Ann Sample - Sep 24, 2026 926 PM/": 1,
    }
    assert filled(room, students, namesakes) == ("96", "99")


def test_a_brightspace_export_with_no_names(room):
    text = re.sub(r"Last Name,First Name,|S.mple,\w+,", "", BRIGHTSPACE)
    status, printed = room.grade({ON_BRIGHTSPACE[0]: 0}, *fresh(room, text))
    assert status == 1 and "with Last Name and First Name ticked" in printed


def test_a_blackboard_column_that_shows_letters(room):
    text = BLACKBOARD.replace("100 Score", "100 Letter")
    status, printed = room.grade({ON_BLACKBOARD[0]: 0}, *fresh(room, text))
    assert status == 2 and "Primary Display to Score" in printed


def test_three_folders_whose_owners_are_guessed(room):
    names = ["Ann Sample", "Bo Sámple", "Cy Sample"]
    folders = {f"lab-{n}/": work(n, f"Name: {name}") for n, name in enumerate(names)}
    printed = room.grade(folders, *fresh(room))[1]
    block = "lab-0,same as,4242,\nlab-1,same as,4243,\nlab-2,same as,4244,\n"
    assert "Questions (1)" in printed and block in printed and block in room.text("report.html")
    room.override(HEADER + block)
    assert room.grade()[0] == 0 and room.upload() == {"4242": "100", "4243": "99", "4244": "98"}


def test_one_cause_that_concerns_both_partners_is_one_question_and_one_row(room):
    room.override(rows := HEADER + "4243,with,4242,\n4243,adjust,-1,\n")
    filled(room, {ANN: 9}, CANVAS)
    printed = room.grade({BO_LATE: 1}, *fresh(room))[1]
    assert "Questions (1)" in printed
    (row,) = re.findall(r"\d+,reviewed,,", printed)
    room.override(rows + row)
    assert room.grade()[0] == 0 and uploaded(room) == ("99", "98")


@pytest.mark.parametrize("comment", ["It deals 10,000 hands", 'Well,  "fine",, I think'])
def test_a_comment_with_commas_and_no_quotes(room, comment):
    room.override(f"{HEADER}4242,comment,,{comment},,\n")
    room.grade({ANN: 0})
    assert f"says: {' '.join(comment.split())}\n" in room.text("feedback/sampleann_4242.txt")


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_full_disk(room, monkeypatch):
    download = room.download({ANN: 0})
    monkeypatch.setattr(Path, "write_bytes", failing(errno.ENOSPC))
    status, printed = room.grade(download)
    assert status == 2 and f"{room.out}: cannot write" in printed
    assert os.strerror(errno.ENOSPC) in printed


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock")
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_disk_that_cannot_lock(room, monkeypatch, code):
    room.grade({ANN: 0})
    monkeypatch.setattr("fcntl.flock", failing(code))
    status, printed = room.grade()
    assert status == 2 and f"{room.out}: cannot lock" in printed and os.strerror(code) in printed


def test_a_read_only_folder_is_not_blamed_on_its_disk(room, monkeypatch):
    room.grade({ANN: 0})
    real_open = Path.open

    def open_for_reading_only(path, mode="r", *args, **options):
        """Permissions would not stop root, whom the tests may run as."""
        opener = real_open if mode.startswith("r") else failing(errno.EACCES)
        return opener(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open_for_reading_only)
    monkeypatch.setattr("filelock.FileLock.acquire", failing(errno.EACCES))
    status, printed = room.grade()
    assert status == 2 and "cannot write to this folder" in printed and "disk" not in printed


@pytest.mark.parametrize("error", [AssertionError, ZeroDivisionError, StopIteration, MemoryError])
def test_a_check_that_fails_in_any_way_costs_nobody_else_their_grade(room, monkeypatch, error):
    def check(submission, assignment):
        if b"Fail" in submission.files["card"][1]:
            raise error
        return room.check(submission, assignment)

    monkeypatch.setattr("pokerlab.grading.grades.checking.check", check)
    assert filled(room, {ANN: work(note="Fail"), BO: 4}, CANVAS) == ("", "96")
    assert error.__name__ in room.column("review")["4242"] and not room.column("total")["4242"]
