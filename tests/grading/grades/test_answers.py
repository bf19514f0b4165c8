"""Which questions a row answers, and when a row is itself asked about."""

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, CANVAS, HEADER, MOODLE, ON_MOODLE, filled, fresh, uploaded

LATER = "sampleann_4242_9100_"
PAIR = HEADER + "4243,with,4242,\n"


def test_a_review_that_was_written_first_answers_only_the_first_runs_questions(room):
    room.override(HEADER + "4242,reviewed,,")
    assert room.grade({ANN: work(4, "unsure: Look.")})[0] == 0
    assert room.grade(*fresh(room, CANVAS, "EX"))[0] == 1


def test_an_answer_survives_while_its_question_is_away(room):
    room.grade({ANN: work(4, "unsure: Look.")})
    for rows in ("", "4242,total,50,", ""):
        room.override(f"{HEADER}4242,reviewed,,\n{rows}")
        assert room.grade()[0] == 0


def test_a_parts_row_answers_only_the_checkers_doubt(room):
    room.grade({ANN: {"card.py": ""}})
    room.override(HEADER + "4242,pokerhand,30,")
    status, printed = room.grade()
    assert status == 1 and "old answer" not in printed


def test_a_partners_review_does_not_answer_for_ones_own_cell(room):
    room.override(PAIR)
    room.grade({ANN: 4}, *fresh(room, CANVAS, "EX", "EX"))
    room.override(PAIR + "4242,reviewed,,")
    assert room.grade()[0] == 1 and "excused" in room.column("review")["4243"]


def test_a_review_for_a_student_with_no_work_does_not_cover_the_work_that_comes(room):
    filled(room, {ANN: 0}, CANVAS)
    room.override(HEADER + "4243,reviewed,,")
    assert room.grade({BO: work(4, "unsure: Look.")}, *fresh(room))[0] == 1


def test_an_attempt_row_may_come_with_the_download_that_it_names(room):
    room.grade({ANN: 4})
    room.override(HEADER + "4242,attempt,2,\n4242,comment,,Seen")
    assert room.grade({LATER: 9}, room.download({"sampleann_4242_9200_": 0}, "c.zip"))[0] == 0
    row = room.rows()["4242"]
    assert row["notes"] == "Attempt 2 of 3 was graded." and row["override"].startswith(
        "attempt 2 |"
    )


def test_an_attempt_row_that_names_no_attempt_is_offered_to_be_changed(room):
    room.override(HEADER + "4242,comment,,Seen\n4242,attempt,5,Because")
    printed = room.grade({ANN: 4}, room.download({LATER: 9}, "b.zip"))[1]
    assert "correct or delete line 3." in printed
    assert "change line 3 to attempt 1 (gives 96) and update that row's comment" in printed


def test_partners_attempt_rows_must_agree(room):
    room.override(PAIR + "4242,attempt,1,\n4243,attempt,2,")
    assert "sets that student's attempt too" in room.grade({ANN: 4, BO: 4})[1]


@pytest.mark.parametrize("later", [{LATER: work(4, "Again")}, {"Ann Sample/": work(4, "Mail")}])
def test_an_older_download_that_comes_again_leaves_an_answer_alone(room, later):
    room.grade({ANN: 0}, room.download(later, "b.zip"), *fresh(room))
    room.override(HEADER + "4242,reviewed,,")
    room.grade()
    assert room.grade({ANN: 0, BO: 0})[0] == 0


def test_an_attempt_row_is_not_disturbed_by_later_folders(room):
    room.override(HEADER + "ann,attempt,1,")
    for lost in (4, 9):
        assert room.grade({"ann/": lost, "bo/": 0})[0] == 0


def test_a_part_marked_by_hand_stands_under_new_files(room):
    room.override(HEADER + "4242,design,7,")
    room.grade({ANN: 9}, "--settings", room.file("s.toml", "[by_hand]\ndesign = 10"))
    assert room.grade({LATER: 0})[0] == 0


@pytest.mark.parametrize("later", [{"again.rar": ""}, work(0, "provisional"), work(10)])
def test_new_work_beneath_a_total_is_asked_about_whatever_it_scores(room, later):
    room.override(PAIR + "4242,total,90,\n4243,total,80,")
    room.grade({ANN: {"p.rar": ""}}, *fresh(room))
    assert room.grade({LATER: later}, *fresh(room))[0] == 1
    assert "delete line 3" in room.column("review")["4242"] and "gives None" not in room.text(
        "grades.csv"
    )
    assert "only to their partner" not in room.column("notes")["4242"]


def test_new_settings_ask_nothing_about_a_total_for_work_with_no_score(room):
    room.override(HEADER + "4242,total,90,")
    room.grade({ANN: {"p.rar": ""}})
    assert room.grade("--settings", room.file("s.toml", "slip = 0.5"))[0] == 0


def test_withdrawing_a_regrade_leaves_a_partners_other_rows(room):
    room.override(PAIR + "4242,pokerhand,25,\n4243,adjust,-1,\n4243,card,4,")
    filled(room, {ANN: 20}, CANVAS)
    room.grade({LATER: 0})
    row = room.rows()["4242"]
    assert "delete line 3 (gives 99)." in row["review"] and "partner" not in row["notes"]


@pytest.mark.parametrize(("row", "total"), [("4242,total,100,", "100"), ("4242,bonus,150,", "246")])
def test_what_may_reach_or_pass_the_maximum(room, row, total):
    room.override(HEADER + row)
    assert filled(room, {ANN: 4}, CANVAS) == (total, "")


def test_a_total_over_a_new_maximum_stops_the_run(room):
    room.override(HEADER + "4242,total,90,")
    room.grade({ANN: 4})
    assert "from 0 to 70" in room.grade("--settings", room.file("s", "points.pokerhand = 5"))[1]


def test_a_moodle_draft_is_held(room):
    text = MOODLE.replace('"Submitted for grading",@', '"Draft (not submitted)",@')
    assert filled(room, {ON_MOODLE[0]: 4}, text) == ("", "")
    room.override(HEADER + "55,reviewed,,")
    assert room.grade()[0] == 0 and uploaded(room) == ("96", "")


def test_a_total_settles_a_doubt_about_a_folder(room):
    students = {ANN: 0, BO: 0, "by mail/": 4}
    assert "Is it a student's work?" in room.grade(students)[1]
    room.override(HEADER + "by mail,total,90,")
    assert room.grade()[0] == 0


def test_a_regrade_under_a_total(room):
    room.override(rows := HEADER + "4242,total,80,\n")
    filled(room, {ANN: 9}, CANVAS)
    room.override(rows + "4242,pokerhand,33,Regrade granted\n")
    status, printed = room.grade()
    assert status == 1 and "delete line 2 (gives 98)" in printed
    assert not room.upload() and not room.feedback_zip()
