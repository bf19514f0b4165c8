"""The merge of each gradebook cell, and the export that it uses."""

import os
import time

import pytest
from helpers.sample_class import (
    ANN,
    BLACKBOARD,
    BO,
    CANVAS,
    HEADER,
    MOODLE,
    ON_BLACKBOARD,
    ON_MOODLE,
    export,
    filled,
    fresh,
    uploaded,
)

ANN_LATER = "sampleann_4242_9100_"
HOUR = 60 * 60


def afresh(room, *cells, text=CANVAS, students=()):
    return room.grade(*students, *fresh(room, text, *cells))


@pytest.mark.parametrize(
    ("ann", "bo", "status", "expected"),
    [
        ("90.00", "96.00", 0, ""),  # It equals the total.
        ("96.00", "96.00", 0, "90"),  # It equals the base.
        ("", "", 0, "90"),  # The upload was never imported.
        ("N/A", "-", 0, "90"),
        ("", "96.00", 1, ""),  # Bo's cell shows that it was, so somebody cleared Ann's.
        ("97", "96.00", 1, ""),  # Both the site and the total have changed.
        ("89", "96.00", 1, ""),
        ("0.00", "96.00", 1, ""),
        ("INC", "96.00", 1, ""),
    ],
)
def test_the_merge_table(room, ann, bo, status, expected):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    room.override(HEADER + "4242,adjust,-6,")
    assert afresh(room, ann, bo)[0] == status and uploaded(room)[0] == expected
    assert room.column("review")["4243"] == ""
    assert ("sampleann_4242_9001_feedback.txt" in room.feedback_zip()) == (status == 0)


def test_a_cell_that_only_an_unimported_upload_filled_is_filled_again(room):
    room.override(HEADER + "4243,drop,,")
    filled(room, {ANN: 4, BO: 4}, CANVAS)  # This one is imported.
    room.override(HEADER)
    room.grade()
    assert afresh(room, "96.00", "")[0] == 0 and uploaded(room) == ("", "96")


def test_a_cell_that_was_once_seen_filled_and_is_now_empty_was_cleared(room):
    filled(room, {ANN: 4}, CANVAS)
    afresh(room, "96.00")
    status, printed = afresh(room, "")
    assert status == 1 and "cleared" in printed and not room.upload()


def test_a_change_that_is_taken_back_stays_in_the_upload_until_the_next_export(room):
    filled(room, {ANN: 4}, CANVAS)
    room.override(HEADER + "4242,adjust,-6,")
    afresh(room, "96.00")
    room.override(HEADER)
    for _ in range(2):
        assert "back to 96" in room.grade()[1] and uploaded(room) == ("96", "")
    assert afresh(room, "96.00")[0] == 0 and not room.upload()


def test_a_total_that_the_site_has_already_becomes_the_base(room):
    filled(room, {ANN: 4}, CANVAS)
    room.override(HEADER + "4242,total,80,")
    assert afresh(room, "80")[0] == 0 and not room.upload()
    assert afresh(room, "96")[0] == 1 and not room.upload()


@pytest.mark.parametrize("penalty", ["4242,adjust,-10%,Late", "4242,total,80,", "4242,card,0,"])
@pytest.mark.parametrize("exported_before", [True, False])
def test_a_penalty_that_is_waived_on_the_site_stays_waived(room, penalty, exported_before):
    filled(room, {ANN: 4}, CANVAS)
    if exported_before:
        afresh(room, "96.00")  # So the last export has the same bytes as the next.
    room.override(HEADER + penalty)
    assert room.grade()[0] == 0 and float(uploaded(room)[0]) < 96
    for _ in range(2):
        assert afresh(room, "96.00")[0] == 1 and not room.upload()


def test_the_same_file_again_is_no_new_export(room):
    filled(room, {ANN: 4}, CANVAS)
    export = fresh(room, CANVAS, "96.00")
    room.override(HEADER + "4242,adjust,-6,")
    for _ in range(3):
        assert room.grade(*export)[0] == 0 and uploaded(room) == ("90", "")


def test_an_export_is_current_for_two_hours_from_when_it_was_saved(room, monkeypatch):
    export, start = fresh(room), time.time()
    for hours, grade in [(0, "96"), (1.9, "96"), (2.1, "")]:
        monkeypatch.setattr(time, "time", lambda hours=hours: start + hours * HOUR)
        status, printed = room.grade({ANN: 4}, *export)
        assert status == 0 and uploaded(room) == (grade, "")
        assert ("Export the gradebook again" in printed) == (not grade)
        assert room.column("student") == {"4242": "Sample, Ann"}
    assert afresh(room)[0] == 0 and uploaded(room) == ("96", "")


@pytest.mark.parametrize(("hours", "grade"), [(1.9, "96"), (48, "")])
def test_an_export_that_was_saved_long_before_it_is_given_only_supplies_names(room, hours, grade):
    _, path = fresh(room, CANVAS, "", "100")
    os.utime(path, (0, time.time() - hours * HOUR))
    status, printed = room.grade({ANN: 4, BO: 4}, "--gradebook", path)
    assert uploaded(room) == (grade, "") and status == bool(grade)  # Bo's cell is in conflict.
    assert ("Export the gradebook again" in printed) == (not grade)
    assert room.column("student")["4242"] == "Sample, Ann"


def test_an_old_export_does_not_hide_that_a_cell_was_cleared(room, monkeypatch):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    before_the_import = fresh(room)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: time.time_ns() / 1e9 + 3 * HOUR)
        room.grade(*before_the_import)
    assert "cleared" in afresh(room, "", "96.00")[1]


def test_a_new_download_without_the_export_ends_it(room):
    export = fresh(room)
    room.grade({ANN: 4}, *export)
    room.grade({ANN: 4})  # This one is not new.
    assert uploaded(room) == ("96", "")
    for words in ([{BO: 1}], export):
        assert "Export the gradebook again" in room.grade(*words)[1] and not room.upload()


def test_a_grade_that_was_not_written_is_no_base(room):
    filled(room, {ANN: 9}, CANVAS)
    room.grade({ANN_LATER: 1})
    assert afresh(room, "91.00")[0] == 0 and uploaded(room) == ("99", "")


def test_an_export_with_a_time_in_the_future_does_not_block_later_ones(room):
    _, path = fresh(room)
    os.utime(path, (0, time.time() + 100 * HOUR))
    room.grade({ANN: 4}, "--gradebook", path)
    assert afresh(room)[0] == 0 and uploaded(room) == ("96", "")


def test_the_upload_is_not_taken_for_an_export(room):
    filled(room, {ANN: 4}, CANVAS)
    status, printed = room.grade("--gradebook", room.out / "upload" / "export.csv")
    assert status == 2 and "for the site to import" in printed


@pytest.mark.parametrize(
    ("prefix", "text", "row"),
    [
        (ANN, CANVAS.replace("@", "EX"), ""),
        (ON_MOODLE[0], MOODLE.replace("Yes", "No"), ""),
        (ON_MOODLE[0], MOODLE, "Ann Sample,bonus,10,\n"),
    ],
    ids=["excused", "locked", "over the maximum"],
)
def test_a_cell_that_cannot_be_imported_is_asked_about_once(room, prefix, text, row):
    room.override(HEADER + row)
    assert afresh(room, text=text, students=[{prefix: 4}])[0] == 1
    room.override(f"{HEADER}{row}Ann Sample,reviewed,,")
    for _ in range(2):
        assert afresh(room, text=text)[0] == 0 and not room.upload()


def test_a_regrade_that_new_work_has_passed_suggests_both_grades(room):
    room.grade({ANN: 9})
    room.override(HEADER + "4242,pokerhand,30,\n")
    printed = room.grade({ANN_LATER: 0})[1]
    assert "`4242,reviewed,,` (gives 95)" in printed and "delete line 2 (gives 100)" in printed


@pytest.mark.parametrize(
    "header", ["student,id,total,comment", "comment,score,part,id", "id,part,score"]
)
def test_a_suggested_row_is_read_under_any_header(room, header):
    room.override(f"{header}\n4242,adjust,+6,Bonus\n4243,reviewed,,\n")
    assert room.grade({ANN: 4, BO: 0})[0] == 0 and room.column("total")["4242"] == "102"


@pytest.mark.parametrize(
    ("cell", "grade"),
    [
        ("Needs Grading", "99"),
        ("Needs Grading(91.25)", "99"),
        ("Te beoordelen(91,25)", "99"),
        ("Needs Grading(100.00)", ""),
    ],
)
def test_blackboards_placeholders(room, cell, grade):
    filled(room, {ON_BLACKBOARD[0]: 8.75}, BLACKBOARD)
    room.override(HEADER + "asample,total,99,")
    assert afresh(room, cell, text=BLACKBOARD)[0] == (0 if grade else 1)
    assert uploaded(room) == (grade, "")


@pytest.mark.parametrize(
    ("maximum", "cell", "status"),
    [("100.0", "91.3", 0), ("100", "91", 0), ("100.0", "91.2", 1), ("100.00", "91.30", 1)],
)
def test_a_grade_is_compared_at_the_exports_decimals(room, maximum, cell, status):
    text = MOODLE.replace("100.00", maximum)
    filled(room, {ON_MOODLE[0]: 8.75}, text)
    room.override(HEADER + "55,adjust,-5,")
    assert afresh(room, cell, text=text)[0] == status


def test_a_grade_as_someone_typed_it_is_no_rounding(room):
    filled(room, {ON_BLACKBOARD[0]: 8.75}, BLACKBOARD)
    assert "The site has 91.3 for our 91.25" in afresh(room, "91.3", text=BLACKBOARD)[1]


def test_an_export_that_mentions_another_charset(room):
    text = MOODLE.replace("<p>Two", "<meta charset=windows-1252><p>Two")
    assert filled(room, {ON_MOODLE[1]: 4}, text) == ("", "96")
    assert room.column("student") == {"56": "Bo Sámple"}


def test_students_with_one_cause_share_a_question_and_a_block_of_rows(room):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    room.override(HEADER + "4242,adjust,-10,\n4243,adjust,-10,\n")
    room.grade()
    printed = afresh(room, "96", "96")[1]
    assert "Questions (1)" in printed and "add:\n4242,keep,,\n4243,keep,,\n" in printed
    assert printed.count("The site has 96, and this folder has 86.") == 1


def test_each_column_has_its_own_history(room):
    filled(room, {ANN: 4}, CANVAS)
    room.override(HEADER + "4242,adjust,-6,")
    afresh(room, "96.00", text=CANVAS.replace("7.50", "96.00"))
    assert room.grade("--column", "Project 40")[0] == 1 and not room.upload()
    assert room.grade("--column", "Project 4")[0] == 0 and uploaded(room) == ("90", "")


def test_an_old_export_puts_back_no_grade(room):
    old = room.file("old.csv", export(CANVAS))
    room.grade({ANN: 4}, "--gradebook", old)
    assert "Project 40" not in room.text("upload/old.csv")
    room.grade(*fresh(room, CANVAS, "0"))
    printed = room.grade("--gradebook", old)[1]
    assert "old.csv is older" in printed and not list(room.out.glob("upload/*.csv"))
