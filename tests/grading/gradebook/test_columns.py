"""Choosing the gradebook's column and its rows."""

import re

import pytest
from helpers.sample_class import (
    ANN,
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    HEADER,
    MOODLE,
    ON_BLACKBOARD,
    ON_BRIGHTSPACE,
    ON_MOODLE,
    filled,
    fresh,
)


def with_columns(*headings, points="100"):
    empty = "," * len(headings)
    return (
        f"Student,ID,Section,{','.join(headings)}\n"
        f"Points Possible,,{f',{points}' * len(headings)}\nAnn Sample,4242,CS{empty}\n"
    )


@pytest.mark.parametrize(
    ("headings", "words", "chosen"),
    [
        (["Project 4: Poker (1)", "Quiz (2)"], [], 0),
        (["Project 4 resit (1)", "Project 4 (2)"], [], 1),
        (["Poker (1)", "poker (1)"], ["--column", "poker (1)"], 1),
    ],
)
def test_the_closest_title_is_chosen(room, headings, words, chosen):
    room.grade({ANN: 0}, *fresh(room, with_columns(*headings)), *words)
    assert room.text("upload/export.csv").startswith(f"Student,ID,Section,{headings[chosen]}\n")


@pytest.mark.parametrize(
    ("text", "words", "ending"),
    [
        (
            with_columns("Quiz (1)"),
            ["--column", "Lab"],
            "for 'Lab'. Choose with --column from: 'Quiz (1)'.",
        ),
        (
            with_columns("Project 4 (1)", "Project 4 (2)", "Quiz (3)"),
            [],
            "'Project 4 (1)', 'Project 4 (2)'.",
        ),
        (with_columns("Notes"), [], "no column is for 'Project 4'. This run"),
        (MOODLE, ["--column", "Lab"], "no column is for 'Lab'"),
        (with_columns("Project 4 (1)", points="50"), [], "100. Add --scale to fit"),
        (with_columns("Project 4 (1)", points="0"), ["--scale"], "100. Change its points"),
        (with_columns("Project 4 (1)", points=""), [], "out of nothing"),
        (
            "Student,ID,Section,Project 4 (1)\nAnn Sample,4242,,\n",
            ["--scale"],
            "which --scale needs",
        ),
        ("Student,ID,Section,Project 4 (1)\n", [], "lists no students"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_why_no_column_can_be_filled(room, text, words, ending):
    status, printed = room.grade({ANN: 0}, *fresh(room, text), *words)
    assert status == 2 and ending in printed


def test_a_later_export_may_have_the_column_under_another_heading(room):
    filled(room, {ANN: 0}, CANVAS)
    assert filled(room, {ANN: 0}, CANVAS.replace("(5150)", "(7000)")) == ("100", "")


def test_totals_are_scaled_only_when_the_teacher_asks(room):
    filled(room, {ANN: 0}, CANVAS)
    room.grade("--settings", room.file("s.toml", "points.card = 105"))
    room.override(HEADER + "4242,adjust,-200,")
    assert room.grade()[0] == 1 and not room.upload() and not room.column("review")["4242"]
    room.override(HEADER)
    assert room.grade("--scale")[0] == 0 and room.upload() == {"4242": "100"}


def test_no_cell_is_compared_while_the_column_does_not_fit(room):
    room.grade({ANN: 0}, *fresh(room, CANVAS, "100"))
    assert "Questions (1)" in room.grade("--settings", room.file("s.toml", "points.card = 6"))[1]
    assert not room.column("review")["4242"]


def test_a_row_with_no_id_or_only_one_cell_is_no_student(room):
    text = BRIGHTSPACE + "Exported on Monday\n,,Average,,50,#\n"
    assert "Submitted nothing (2)" in room.grade({ON_BRIGHTSPACE[0]: 0}, *fresh(room, text))[1]


def test_two_columns_with_tabs_and_no_quotes(room):
    text = "Username\tProject 4 [Total Pts: 100 Score] |409581\nasample\t\n"
    room.grade({ON_BLACKBOARD[0]: 0}, *fresh(room, text))
    assert room.text("upload/export.csv").endswith("\nasample\t100\n")


def test_semicolons_imply_a_decimal_comma(room):
    room.grade({ANN: 0.5}, *fresh(room, with_columns("Project 4 (1)").replace(",", ";")))
    assert room.text("upload/export.csv").endswith(";99,5\n")


def test_a_column_that_shows_one_decimal_rounds_our_grade(room):
    text = with_columns("Project 4 (1)", points="100.0").replace("CS,", "CS,91.3")
    assert room.grade({ANN: 8.75}, *fresh(room, text))[0] == 0


def test_moodle_takes_its_maximum(room):
    assert filled(room, {ON_MOODLE[0]: 0}, MOODLE) == ("100", "")


def test_an_excused_student_with_no_work_is_listed_as_such(room):
    printed = room.grade({ANN: 0}, *fresh(room, CANVAS, "", "EX"))[1]
    assert "Sámple, Bo (4243, excused); Sample, Cy (4244)." in printed


def test_a_brightspace_export_with_no_names(room):
    text = re.sub(r"Last Name,First Name,|S.mple,\w+,", "", BRIGHTSPACE)
    status, printed = room.grade({ON_BRIGHTSPACE[0]: 0}, *fresh(room, text))
    assert status == 1 and "with Last Name and First Name ticked" in printed


def test_a_blackboard_column_that_shows_letters(room):
    text = BLACKBOARD.replace("100 Score", "100 Letter")
    status, printed = room.grade({ON_BLACKBOARD[0]: 0}, *fresh(room, text))
    assert status == 2 and "Primary Display to Score" in printed
