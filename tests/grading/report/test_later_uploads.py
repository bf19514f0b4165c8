"""What a second upload has: only the feedback that is new, and dates that Moodle accepts."""

import csv
import os
import time
from datetime import datetime

import pytest
from helpers.sample_class import ANN, BO, CANVAS, GERMAN, HEADER, MOODLE, ON_MOODLE, filled, fresh

ANNS, BOS = "sampleann_4242_9001_feedback.txt", "samplebo_4243_9002_feedback.txt"
MINUTE = 60


@pytest.fixture
def imported(room):
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    assert list(room.feedback_zip()) == [ANNS, BOS] and not room.feedback_zip("all-feedback.zip")
    return room


def on_the_site(room):
    return room.grade(*fresh(room, CANVAS, "96", "96"))[1]


@pytest.mark.parametrize("row", ["4243,comment,,Neat", "4243,adjust,-1,"])
def test_only_new_feedback_is_in_the_zip(imported, row):
    imported.override(HEADER + row)
    for printed in (on_the_site(imported), imported.grade()[1]):
        assert "left out (1). If you skipped that upload, use upload/all-feedback.zip" in printed
        assert list(imported.feedback_zip()) == [BOS]
        assert list(imported.feedback_zip("all-feedback.zip")) == [ANNS, BOS]


def test_with_nothing_new_there_is_only_the_zip_with_everyone(imported):
    assert "left out (2)" in on_the_site(imported)
    assert [path.name for path in imported.out.glob("upload/*")] == ["all-feedback.zip"]


def test_feedback_goes_with_a_grade_that_is_uploaded_again(imported):
    imported.grade(*fresh(imported))  # The first upload was skipped.
    assert list(imported.feedback_zip()) == [ANNS, BOS]


def test_feedback_that_is_taken_back_stays_in_the_zip_until_the_next_export(imported):
    imported.override(HEADER + "4243,comment,,Neat")
    on_the_site(imported)
    imported.override(HEADER)
    imported.grade()
    assert b"Neat" not in imported.feedback_zip()[BOS]
    on_the_site(imported)
    assert not imported.feedback_zip()


def test_feedback_that_was_written_with_no_grades_to_import_is_written_again(imported):
    on_the_site(imported)
    imported.override(HEADER + "4243,comment,,Neat")
    assert "Export the gradebook again" in imported.grade({"samplecy_4244_9003_": 0})[1]
    on_the_site(imported)
    assert BOS in imported.feedback_zip()


def test_with_no_gradebook_the_zip_has_everyone(room):
    for _ in range(2):
        assert "left out" not in room.grade({ANN: 4, BO: 4})[1] and len(room.feedback_zip()) == 2


def minutes_old(room):
    """Return the age of the date in each row of Moodle's upload."""
    _, *rows = csv.reader(room.text("upload/export.csv").splitlines())
    dates = (datetime.fromisoformat(row[-1].replace(" UTC", "+00:00")) for row in rows)
    return [round((time.time() - date.timestamp()) / MINUTE / 10) * 10 for date in dates]


@pytest.mark.parametrize("text", [MOODLE, GERMAN], ids=["english", "german"])
@pytest.mark.parametrize("cell", ["", "96"], ids=["a grade", "only feedback"])
def test_moodles_date_is_the_exports_unless_an_earlier_upload_came_after_that(room, text, cell):
    _, path = fresh(room, text, cell)
    os.utime(path, (0, time.time() - 30 * MINUTE))
    room.grade(dict.fromkeys(ON_MOODLE, 4), "--gradebook", path)
    room.grade()
    assert set(minutes_old(room)) == {30}
    room.override(HEADER + "55,adjust,-1,")
    room.grade()
    if cell:  # The site's 96 is not known to be ours until the next export.
        room.override(HEADER + "55,adjust,-1,\n55,replace,,")
        room.grade()
    assert minutes_old(room) == [0, 30]


def test_feedback_that_was_written_with_an_old_export_may_have_been_uploaded(imported):
    on_the_site(imported)
    imported.override(HEADER + "4243,comment,,Neat")
    imported.grade({"samplecy_4244_9003_": 0})
    imported.override(HEADER)
    on_the_site(imported)
    assert b"Neat" not in imported.feedback_zip()[BOS]


def test_moodles_date_moves_on_for_a_student_who_gets_no_feedback_file(room):
    _, path = fresh(room, MOODLE)
    os.utime(path, (0, time.time() - 30 * MINUTE))
    room.grade({"Ann Sample/": 4}, "--gradebook", path)
    room.override(HEADER + "55,adjust,-1,")
    room.grade()
    assert minutes_old(room) == [0]


def test_running_again_with_an_export_changes_nothing(imported):
    imported.grade()
    before = imported.everything()
    imported.grade()
    assert imported.everything() == before
