"""Whose work is whose, when a row, a folder's name or a header could be wrong."""

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, BRIGHTSPACE, CANVAS, HEADER, filled, fresh, uploaded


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


def test_three_folders_whose_owners_are_guessed(room):
    names = ["Ann Sample", "Bo Sámple", "Cy Sample"]
    folders = {f"lab-{n}/": work(n, f"Name: {name}") for n, name in enumerate(names)}
    printed = room.grade(folders, *fresh(room))[1]
    block = "lab-0,same as,4242,\nlab-1,same as,4243,\nlab-2,same as,4244,\n"
    assert "Questions (1)" in printed and block in printed and block in room.text("report.html")
    room.override(HEADER + block)
    assert room.grade()[0] == 0 and room.upload() == {"4242": "100", "4243": "99", "4244": "98"}
