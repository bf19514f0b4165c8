"""Grades that were changed on the site, and the two answers to a conflict."""

import time

import pytest
from helpers.classroom import work
from helpers.sample_class import (
    ANN,
    BLACKBOARD,
    BO,
    BO_LATE,
    CANVAS,
    CY,
    HEADER,
    MOODLE,
    ON_BLACKBOARD,
    ON_MOODLE,
    filled,
    fresh,
    uploaded,
)

REGRADE = HEADER + "4242,pokerhand,33,\n"  # It makes Ann's total 98.


def on_the_site(room, ann, bo=""):
    return room.grade(*fresh(room, CANVAS, ann, bo))


@pytest.fixture
def conflict(room):
    """Our 96 became 91 on the site, and then a regrade made the total 98."""
    filled(room, {ANN: 4}, CANVAS)
    room.override(REGRADE)
    status, printed = on_the_site(room, "91")
    assert status == 1 and not room.upload() and not room.feedback_zip()
    assert "`4242,keep,,` (gives 91)" in printed and "`4242,replace,,` (gives 98)" in printed
    return room


@pytest.mark.parametrize("theirs", ["97", "86.40", "105", "0", "INC", "EX"])
def test_a_grade_that_changed_only_on_the_site_stands(room, theirs):
    filled(room, {ANN: 4}, CANVAS)
    for _ in range(2):
        assert on_the_site(room, theirs)[0] == 0 and not room.upload()
        assert f"The site has {theirs} for our 96" in room.column("notes")["4242"]
    assert room.column("total") == {"4242": "96"}
    assert "Score: 96/100" in room.text("feedback/sampleann_4242.txt")


def test_a_point_added_on_the_site_and_then_another_rubric(room):
    filled(room, {ANN: 4}, CANVAS)
    on_the_site(room, "97")
    settings = room.file("s.toml", "[points]\npokerhand = 3\ncard = 37")
    assert room.grade("--settings", settings)[0] == 0  # The checker still takes off 4.
    room.override(HEADER + "4242,card,30,")
    assert room.grade()[0] == 1 and not room.upload()


def test_a_penalty_that_is_waived_on_the_site_and_then_deleted(room):
    room.override(HEADER + "4242,adjust,-20%,Late")
    assert filled(room, {ANN: 4}, CANVAS) == ("76.8", "")
    status, printed = on_the_site(room, "96")
    assert status == 0 and ",total," not in printed
    room.override(HEADER)
    assert room.grade()[0] == 0 and not room.upload() and room.column("total") == {"4242": "96"}


@pytest.mark.parametrize("had", ["96", "91"], ids=["an earlier grade of ours", "what it had"])
def test_an_upload_that_may_not_have_been_imported_is_a_conflict(conflict, had):
    conflict.override(REGRADE + "4242,replace,,")
    assert conflict.grade()[0] == 0 and uploaded(conflict) == ("98", "")
    status, printed = on_the_site(conflict, had)
    assert status == 1 and "Line 3 does not answer this" in printed and not conflict.upload()


def test_a_late_policy_changes_a_replaced_grade_too(conflict):
    conflict.override(REGRADE + "4242,replace,,")
    conflict.grade()
    assert on_the_site(conflict, "93")[0] == 0 and not conflict.upload()


def test_a_cell_that_a_late_policy_changed_and_somebody_cleared(room):
    filled(room, {ANN: 4}, CANVAS)
    on_the_site(room, "86.4")
    status, printed = on_the_site(room, "")
    assert status == 1 and "cleared" in printed
    room.override(HEADER + "4242,keep,,")
    assert "The export has no grade" in room.grade()[1] and not room.upload()


@pytest.mark.parametrize("row", ["4242,reviewed,,", "4242,total,98,", "4242,comment,,Seen"])
def test_no_other_row_answers_a_conflict(conflict, row):
    conflict.override(REGRADE + row)
    status, printed = conflict.grade()
    assert status == 1 and "old answer" not in printed and not conflict.upload()


@pytest.mark.parametrize("word", ["keep", "replace"])
def test_the_answers_to_a_conflict_answer_nothing_else(room, word):
    room.grade({ANN: work(4, "unsure: Look.")}, *fresh(room, CANVAS, "0"))
    room.override(rows := f"{HEADER}4242,{word},,\n")
    status, printed = room.grade()
    assert status == 1 and "Questions (1)" in printed and "Look." in printed
    room.override(rows + "4242,reviewed,,")
    assert room.grade()[0] == 0 and uploaded(room) == ("96" if word == "replace" else "", "")


def test_keep_lasts_through_later_exports_until_the_total_changes(conflict):
    conflict.override(REGRADE + "4242,keep,,")
    for theirs in ("91", "96", "50"):
        assert on_the_site(conflict, theirs)[0] == 0 and not conflict.upload()
        assert f"has {theirs}, and the `keep` on line 3" in conflict.column("notes")["4242"]
    feedback = conflict.text("feedback/sampleann_4242.txt")
    assert "Score: 98/100" in feedback and "kept the gradebook as it is" in feedback
    conflict.override(REGRADE + "4242,keep,,\n4242,adjust,-1,")
    assert conflict.grade()[0] == 1 and not conflict.upload()


def test_keep_is_about_the_total_that_was_shown(conflict):
    conflict.override(REGRADE + "4242,keep,,")
    later = {"sampleann_4242_9100_": work(4) | {"card.py": "# New"}}
    settings = conflict.file("s.toml", "[points]\npokerhand = 36\ncard = 4")
    conflict.grade(later, "--settings", settings, *fresh(conflict, CANVAS, "91"))
    assert "in conflict" in conflict.column("review")["4242"]


def test_keep_does_not_come_back_once_a_grade_of_ours_has_replaced_the_kept_one(conflict):
    conflict.override(rows := REGRADE + "4242,keep,,\n")
    conflict.grade()
    conflict.override(rows + "4242,adjust,-1,")
    assert on_the_site(conflict, "96")[0] == 0 and uploaded(conflict) == ("97", "")
    conflict.override(rows)
    assert on_the_site(conflict, "97")[0] == 0 and uploaded(conflict) == ("98", "")


def test_keep_may_take_the_place_of_a_total_that_matched_the_site(room):
    room.override(HEADER + "4242,total,97,")
    room.grade({ANN: 4}, *fresh(room, CANVAS, "97"))
    room.override(HEADER + "4242,keep,,")
    assert on_the_site(room, "97")[0] == 0 and not room.upload()


def test_keep_with_no_grade_to_keep_is_asked_about(room):
    room.override(HEADER + "4242,keep,,\n4243,keep,,\n4244,replace,,\n")
    status, printed = room.grade({ANN: 4}, *fresh(room))
    assert status == 1 and "no grade for the `keep` on line 2" in printed and not room.upload()
    assert list(room.rows()) == ["4242"]  # Such a row does not make anyone a graded student.


@pytest.mark.parametrize(("cell", "grade"), [("91.00", "98"), ("50", "")])
def test_replace_may_come_with_a_new_export_that_has_the_same_cell(conflict, cell, grade):
    conflict.override(REGRADE + "4242,replace,,")
    on_the_site(conflict, cell)
    assert uploaded(conflict) == (grade, "")


@pytest.mark.parametrize(("cell", "status", "grade"), [("97", 0, "96"), ("98", 1, "")])
def test_replace_overrules_a_grade_that_stands_if_the_teacher_saw_it(room, cell, status, grade):
    filled(room, {ANN: 4}, CANVAS)
    on_the_site(room, "97")
    room.override(HEADER + "4242,replace,,")
    assert on_the_site(room, cell)[0] == status and uploaded(room) == (grade, "")


def test_a_replace_that_is_taken_back_may_have_been_imported(room):
    filled(room, {ANN: 4}, CANVAS)
    on_the_site(room, "97")
    for rows, status in [("4242,replace,,", 0), ("", 1)]:
        room.override(HEADER + rows)
        assert room.grade()[0] == status


@pytest.mark.parametrize(
    ("first", "last", "grade"), [("keep", "replace", "98"), ("replace", "keep", "")]
)
def test_the_last_answer_counts(conflict, first, last, grade):
    conflict.override(f"{REGRADE}4242,{first},,\n4242,{last},,\n")
    assert conflict.grade()[0] == 0 and uploaded(conflict) == (grade, "")


def test_an_answer_is_personal(room):
    room.override(rows := HEADER + "4243,with,4242,\n")
    room.grade({ANN: 4}, *fresh(room, CANVAS, "0", "0"))
    room.override(rows + "4243,replace,,")
    assert room.grade()[0] == 1 and uploaded(room) == ("", "96")


def test_an_answer_stays_spent_while_its_student_is_dropped(conflict):
    conflict.override(rows := REGRADE + "4242,replace,,\n")
    conflict.grade()
    conflict.override(rows + "4242,drop,,")
    on_the_site(conflict, "91")
    conflict.override(rows)
    assert conflict.grade()[0] == 1 and not conflict.upload()


def test_the_choices_are_in_the_points_of_a_scaled_column(room):
    text = CANVAS.replace("100.00,(", "20,(")
    printed = room.grade({ANN: 4, BO: 4}, *fresh(room, text, "17"), "--scale")[1]
    assert "`4242,keep,,` (gives 17)" in printed and "`4242,replace,,` (gives 19.2)" in printed


def test_blackboards_feedback_goes_with_the_grade_that_stands(room):
    filled(room, {ON_BLACKBOARD[0]: 4}, BLACKBOARD)
    room.grade(*fresh(room, BLACKBOARD, "97"))
    text = room.text("upload/with-feedback/export.csv")
    assert '"asample","97",' in text and "Score: 96/100" in text and not room.upload()


def test_replace_stays_with_the_first_current_export_that_it_is_used_with(conflict, monkeypatch):
    conflict.override(REGRADE + "4242,replace,,")
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9 + 3 * 60 * 60)
    assert conflict.grade()[0] == 0 and not conflict.upload()  # That export is too old now.
    assert on_the_site(conflict, "91")[0] == 0 and uploaded(conflict) == ("98", "")
    assert on_the_site(conflict, "91")[0] == 1 and conflict.grade()[0] == 1


def test_a_replace_that_answers_nothing_does_not_hold_an_ordinary_update(room):
    filled(room, {ANN: 4}, CANVAS)
    room.override(REGRADE + "4242,replace,,")
    assert on_the_site(room, "96")[0] == 0 and uploaded(room) == ("98", "")


def test_a_cell_that_has_the_total_is_neither_kept_nor_blocked(room):
    room.override(HEADER + "55,keep,,")
    text = MOODLE.replace("Yes", "No")
    assert room.grade({ON_MOODLE[0]: 4}, *fresh(room, text, "96"))[0] == 0
    assert room.column("notes") == {"55": ""}


def test_each_kind_of_conflict_is_explained(room):
    room.override(HEADER + "4243,drop,,")
    filled(room, {ANN: 4, BO: 4, CY: 4}, CANVAS)
    room.override(HEADER + "4244,adjust,-1,")
    text = CANVAS.replace("csample,CS 101,,", "csample,CS 101,,@").replace("7.50,@", "7.50,~")
    room.grade(*fresh(room, text, "96", "96"))
    room.override(HEADER + "4244,adjust,-2,")
    printed = room.grade(*fresh(room, text.replace("7.50,~", "7.50,"), "50", "0"))[1]
    assert "(4242): The site has no grade, and this folder has 96. The cell was cleared" in printed
    assert (
        "(4244): The site has 50, and this folder has 94. This folder's last grade, 95" in printed
    )
    room.out = room.folder / "new"
    assert "did not come from this folder" in room.grade({ANN: 4}, *fresh(room, CANVAS, "0"))[1]


@pytest.mark.parametrize(("anns_cell", "is_asked"), [("", True), ("0", True), ("96.00", False)])
def test_a_zero_stands_unless_the_upload_was_plainly_not_imported(room, anns_cell, is_asked):
    room.override(HEADER + "4243,drop,,")
    filled(room, {ANN: 4, BO: 0}, CANVAS)
    room.override(HEADER)
    room.grade()  # The upload now has Bo too.
    for _ in range(2):
        status, printed = room.grade(*fresh(room, CANVAS, anns_cell, "0.00"))
        assert status == is_asked and ("4243,replace,," in printed) == is_asked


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
