"""The site's own cells, and the rows that are offered about them."""

import re

import pytest
from classroom import room_fixture  # noqa: F401
from test_gradebooks import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    ON_BLACKBOARD,
    ON_MOODLE,
    export,
    filled,
)
from test_term import ANN, BO, HEADER

ANN_LATER = "sampleann_4242_9100_"


def afresh(room, *cells, text=CANVAS, students=()):
    return room.grade(*students, "--gradebook", room.file("export.csv", export(text, *cells)))


@pytest.mark.parametrize("penalty", ["4242,adjust,-10%,Late", "4242,total,80,", "4242,card,0,"])
@pytest.mark.parametrize("exported_before", [True, False])
def test_a_penalty_that_is_waived_on_the_site_stays_waived(room, penalty, exported_before):
    filled(room, {ANN: 4}, CANVAS)
    if exported_before:
        afresh(room, "96.00")  # So the last export has the same bytes as this one.
    room.override(HEADER + penalty)
    assert room.grade()[0] == 0 and float(room.column("total")["4242"]) < 96
    for _ in range(2):
        status, printed = afresh(room, "96.00")
        assert status == 1 and room.text("upload/export.csv") == export(CANVAS, "96.00")
        assert "differs" in printed and "someone" not in printed


def test_the_same_export_file_again_is_no_new_export(room):
    filled(room, {ANN: 4}, CANVAS)
    book = room.file("export.csv", export(CANVAS, "96.00"))
    room.override(HEADER + "4242,adjust,-6,")
    for _ in range(3):
        assert room.grade("--gradebook", book)[0] == 0
        assert room.text("upload/export.csv") == export(CANVAS, "90")


def test_a_new_folder_lowers_nothing_even_with_a_copy_of_old_reviews(room):
    room.override(HEADER + "4242,reviewed,,")
    assert afresh(room, "99", "50", students=[{ANN: 4, BO: 4}])[0] == 1
    assert room.text("upload/export.csv") == export(CANVAS, "99", "96")


@pytest.mark.parametrize(
    "rows",
    [
        "",
        "4242,adjust,-10%,Late\n",
        "4242,total,70,\n",
        "4242,total,70,\n4242,adjust,-2,\n",
        "4242,pokerhand,1,\n4242,reviewed,,\n",
    ],
)
@pytest.mark.parametrize("theirs", ["88", "102", "0"])
@pytest.mark.parametrize("out_of", [100, 20])
def test_each_offered_row_gives_the_grade_that_it_says(room, rows, theirs, out_of):
    text = CANVAS.replace("100.00,(", f"{out_of},(")
    cell = f"{int(theirs) * out_of / 100:g}"
    room.override(HEADER + rows)
    filled(room, {ANN: 4}, text, "--scale")
    ours = room.column("total")["4242"]
    afresh(room, cell, text=text)
    offer = r"(?:`(.*?)`|change the score on line 2 to ([\d.]+)) \(gives ([\d.]+)\)"
    offers = re.findall(offer, room.column("review")["4242"])
    assert sorted(total for *_, total in offers) == sorted([ours, theirs])
    for row, score, total in offers:
        room.override(HEADER + rows)
        room.grade()
        room.override(HEADER + (rows + row if row else rows.replace("70", score)))
        assert room.grade()[0] == 0 and room.column("total")["4242"] == total
        due = f"{round(float(total) * out_of / 100, 2):g}"
        assert room.text("upload/export.csv") == export(text, due)


def test_a_regrade_that_new_work_has_passed_offers_both_grades(room):
    room.grade({ANN: 9})
    room.override(HEADER + "4242,pokerhand,30,\n")
    printed = room.grade({ANN_LATER: 0})[1]
    assert "`4242,reviewed,,` (gives 95)" in printed and "delete line 2 (gives 100)" in printed


@pytest.mark.parametrize(
    "header", ["student,id,total,comment", "comment,score,part,id", "id,part,score"]
)
def test_an_offered_row_is_read_under_any_header(room, header):
    room.override(f"{header}\n4242,adjust,6,Bonus\n4243,reviewed,,\n")
    assert room.grade({ANN: 4, BO: 0})[0] == 0 and room.column("total")["4242"] == "102"


@pytest.mark.parametrize(
    ("cell", "status", "after"),
    [
        ("Needs Grading", 0, "99"),
        ("Needs Grading(91.25)", 0, "99"),
        ("Te beoordelen(91,25)", 0, "99"),
        ("Needs Grading(100.00)", 1, "Needs Grading(100.00)"),
    ],
)
def test_blackboards_words_are_no_grade(room, cell, status, after):
    filled(room, {ON_BLACKBOARD[0]: 8.75}, BLACKBOARD)
    later = {ON_BLACKBOARD[0].replace("09-24", "09-25"): 1}
    assert afresh(room, cell, text=BLACKBOARD, students=[later])[0] == status
    assert room.text("upload/export.csv") == export(BLACKBOARD, after)


def test_canvas_not_applicable_is_no_excuse(room):
    status, printed = afresh(room, "N/A", "N/A", students=[{ANN: 4}])
    assert status == 0 and "excused" not in printed
    assert room.text("upload/export.csv") == export(CANVAS, "96", "N/A")


def test_a_zero_for_missing_work_gives_way_when_the_work_comes(room):
    afresh(room, "", "0.00", students=[{ANN: 4}])
    assert afresh(room, "96.00", "0.00", students=[{BO: 1}])[0] == 0
    assert room.text("upload/export.csv") == export(CANVAS, "96", "99")


def test_a_zero_that_came_later_is_asked_about_with_the_higher_grade_first(room):
    afresh(room, students=[{ANN: 4}])
    printed = afresh(room, "96.00", "0.00", students=[{BO: 1}])[1]
    assert re.findall(r"gives (\d+)", printed) == ["99", "0"]


@pytest.mark.parametrize(
    ("maximum", "cell", "status"),
    [("100.0", "91.3", 0), ("100", "91", 0), ("100.0", "91.2", 1), ("100.00", "91.30", 1)],
)
def test_a_grade_is_compared_at_the_exports_decimals(room, maximum, cell, status):
    text = MOODLE.replace("100.00", maximum)
    filled(room, {ON_MOODLE[0]: 8.75}, text)
    room.override(HEADER + "55,adjust,-5,")
    assert afresh(room, cell, text=text)[0] == status


def test_one_changed_cell_holds_no_classmate(room):
    afresh(room, "50", "50", students=[{ANN: 4, BO: 4}])
    afresh(room, "77", "50")
    assert room.text("upload/export.csv") == export(CANVAS, "77", "96")
    assert room.column("review")["4243"] == ""


def test_a_cleared_cell_is_filled_with_a_word(room):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    status, printed = afresh(room, "", "96")
    assert status == 0 and "filled again (1): Sample, Ann" in printed
    assert room.text("upload/export.csv") == export(CANVAS, "96", "96")


def test_a_held_grade_does_not_hide_that_the_site_differs(room):
    afresh(room, "98", students=[{ANN: {"card.py": ""}}])
    assert (
        "lacks most" in room.column("review")["4242"] and "has 98" in room.column("review")["4242"]
    )


def test_adjust_on_a_scaled_column_says_whose_points_it_is_in(room):
    room.override(HEADER + "4242,adjust,-2,")
    filled(room, {ANN: 0}, CANVAS.replace("100.00,(", "20,("), "--scale")
    assert "-2 is -0.4 in this column" in room.grade()[1]


def test_an_export_that_mentions_another_charset(room):
    text = MOODLE.replace("<p>Two", "<meta charset=windows-1252><p>Two")
    assert filled(room, {ON_MOODLE[1]: 4}, text) == export(text, "", "96")
    assert room.column("student") == {"56": "Bo Sámple"}


def test_two_students_with_one_question_each_get_their_own_choices(room):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    room.override(HEADER + "4242,adjust,-10,\n4243,adjust,-10,\n")
    room.grade()
    printed = afresh(room, "96", "96")[1]
    assert (
        "(4243): To keep the site's, delete line 3 (gives 96), or add `4243,total,106,`" in printed
    )


def test_a_row_stays_old_while_its_student_is_dropped(room):
    rows = HEADER + "4242,total,80,\n"
    room.override(rows)
    filled(room, {ANN: 4}, CANVAS)
    afresh(room, "95")
    room.override(rows + "4242,drop,,")
    room.grade()
    room.override(rows)
    assert room.grade()[0] == 1 and room.text("upload/export.csv") == export(CANVAS, "95")


def test_another_column_and_back_forgets_nothing(room):
    filled(room, {ANN: 4}, CANVAS)
    afresh(room, "50")
    room.grade("--column", "Project 40")
    assert room.grade("--column", "Project 4")[0] == 1
    assert room.text("upload/export.csv") == export(CANVAS, "50")


def test_a_review_of_a_cell_ends_when_the_files_change(room):
    afresh(room, "99", students=[{ANN: 4}])
    room.override(HEADER + "4242,reviewed,,")
    assert room.grade()[0] == 0 and afresh(room, "99")[0] == 0
    assert room.grade({ANN_LATER: 2})[0] == 1


def test_a_grade_as_someone_typed_it_is_no_rounding(room):
    filled(room, {ON_BLACKBOARD[0]: 8.75}, BLACKBOARD)
    assert afresh(room, "91.3", text=BLACKBOARD)[0] == 1


def test_a_grade_that_was_kept_is_asked_about_when_new_work_comes(room):
    room.override(rows := HEADER + "4242,adjust,-10%,Late\n")
    filled(room, {ANN: 30}, CANVAS)
    (row,) = re.findall(r"`(4242,total.*?)`", afresh(room, "80")[1])
    room.override(rows + row)
    assert room.grade()[0] == 0 and room.column("total") == {"4242": "80"}
    status, printed = afresh(room, "80", students=[{ANN_LATER: 0}])
    assert status == 1 and "delete line 3 (gives 90)" in printed


def test_only_the_sites_flag_offers_a_row_that_replaces_its_grade(room):
    filled(room, {ANN: 0}, CANVAS)
    afresh(room, "0", students=[{ANN_LATER: 9}])
    fell, differs = room.column("review")["4242"].split("The grade on the site differs")
    assert "fell from 100 to 91" in fell and "`" not in fell and "reviewed" in differs
