"""Partners: `with`, and groups that `same as` makes."""

import re

import pytest
from helpers.classroom import work
from helpers.sample_class import (
    ANN,
    BO,
    BO_LATE,
    CANVAS,
    CY,
    HEADER,
    MOODLE,
    ON_MOODLE,
    export,
    filled,
    fresh,
    uploaded,
)
from helpers.support import VOICES

PAIRS = ["4243,with,4242,\n", "4242,with,4243,\n", "4242,same as,4242,\n4242,same as,4243,\n"]
BO_LATER = "samplebo_4243_9100_"


@pytest.mark.parametrize("rows", PAIRS)
def test_partners_stay_together_whichever_submits(room, rows):
    room.override(HEADER + rows)
    assert filled(room, {ANN: 1.6}, CANVAS) == ("98.4", "98.4")
    assert list(room.feedback_zip()) == ["sampleann_4242_9001_feedback.txt"]
    status, printed = room.grade({ANN: 1.6, BO_LATER: 0}, *fresh(room))
    assert status == 0 and uploaded(room) == ("100", "100")
    assert len(room.feedback_zip()) == 2 and "New (" not in printed and "No longer" not in printed
    assert "together with Sample, Ann" in room.text("feedback/samplebo_4243.txt")


@pytest.mark.parametrize("rows", PAIRS)
@pytest.mark.parametrize(
    ("row", "totals"),
    [
        ("4242,pokerhand,33,", ["98", "98"]),
        ("4242,pokerhand,33,\n4243,pokerhand,20,", ["98", "85"]),
        ("4242,adjust,-5,", ["86", "91"]),
        ("4242,pokerhand,33,\n4242,drop,,", ["98"]),
    ],
)
def test_which_rows_are_shared(room, rows, row, totals):
    room.override(HEADER + rows + row)
    filled(room, {ANN: 9}, CANVAS)
    assert room.grade()[0] == 0 and list(room.column("total").values()) == totals


def test_a_total_is_personal_and_the_partner_gets_a_note(room):
    room.override(HEADER + PAIRS[0] + "4242,total,95,\n")
    assert filled(room, {ANN: 9}, CANVAS) == ("95", "91")
    assert "line 3 applies only to their partner" in room.column("notes")["4243"]


def test_a_third_member_has_no_grade_while_the_others_rows_disagree(room):
    room.override(HEADER + "4243,with,4242,\n4244,with,4243,\n4242,card,1,\n4243,card,2,\n")
    filled(room, {ANN: 0}, CANVAS)
    assert room.column("total") == {"4242": "96", "4243": "97", "4244": ""}
    assert "disagree, on lines 4, 5" in room.column("review")["4244"]


def test_a_same_as_that_leaves_its_sender_with_nothing_asks(room):
    rows = HEADER + "4242,same as,4243,\n"
    room.override(rows)
    filled(room, {ANN: 4}, CANVAS)
    status, printed = room.grade()
    assert status == 1 and "`4242,with,4243,` (gives 96)" in printed
    assert "upload/feedback.zip" not in printed  # It would reach Ann.
    for row, totals in [("4242,reviewed,,", ["96"]), ("4242,with,4243,", ["96", "96"])]:
        room.override(rows + row)
        assert room.grade()[0] == 0 and list(room.column("total").values()) == totals


@pytest.mark.parametrize(
    "rows", ["4243,with,4242,\n", "team_3,same as,4242,\nteam_3,same as,4243,\n"]
)
def test_a_canvas_team_under_either_members_id(room, rows):
    room.override(HEADER + rows)
    assert filled(room, {"team_3_4242_9001_": 4}, CANVAS) == ("96", "96")
    assert room.grade({"team_3_4243_9100_": 1}, *fresh(room))[0] == 0
    assert uploaded(room) == ("99", "99")
    assert len(room.feedback_zip()) == 2


def test_a_moodle_team_with_a_strangers_number(room):
    room.override(HEADER + "Team A,same as,55,\n56,with,55,\n")
    assert filled(room, {"Team A_57_assignsubmission_file/": 4}, MOODLE) == ("96", "96")
    status, printed = room.grade()
    assert status == 0 and "feedback.zip" not in printed and "57" not in room.rows()


def test_partners_who_send_different_work_with_no_times_are_asked_about(room):
    room.override(HEADER + "56,with,55,\n")
    assert filled(room, dict(zip(ON_MOODLE, (1, 9), strict=True)), MOODLE) == ("", "")
    review = room.column("review")["55"]
    assert "`56,reviewed,,` (gives 91)" in review and "`56,attempt,1,` (gives 99)" in review
    for row, total in [("55,reviewed,,", "91"), ("56,attempt,1,", "99")]:
        room.override(f"{HEADER}56,with,55,\n{row}")
        assert room.grade()[0] == 0 and uploaded(room) == (total, total)


def test_partners_are_not_asked_about_each_others_work_or_names(room):
    files = VOICES["while_loops"] | {"card.py": "# Names: Ann Sample and Bo Sámple\n"}
    room.override(HEADER + PAIRS[0])
    filled(room, {ANN: files, BO: files}, CANVAS)
    assert room.column("review") == {"4242": "", "4243": ""}


def test_a_header_that_names_someone_who_submitted_nothing(room):
    filled(room, {ANN: work(4, "Ann Sample, with Bo Sámple"), CY: 0}, CANVAS)
    status, printed = room.grade()
    assert status == 1 and "`4243,with,4242,` (gives 96)" in printed
    room.override(HEADER + "4243,with,4242,\n")
    assert room.grade()[0] == 0 and room.column("total")["4243"] == "96"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("4242,with,9999,", "nobody in the class is '9999'"),
        ("4242,with,4242,", "both names mean"),
        ("4242,same as,4243,\n4243,same as,4242,", "go in a circle"),
    ],
)
def test_a_row_that_joins_nobody_stops_the_run(room, rows, words):
    room.override(HEADER + rows)
    status, printed = room.grade({ANN: 0, BO: 1})
    assert status == 2 and words in printed and "line " in printed


def test_work_follows_a_chain_of_same_as(room):
    room.override(HEADER + "a,same as,b,\nb,same as,4242,\n")
    room.grade({ANN: 9}, room.download({"b/": 5}, "b.zip"), room.download({"a/": 1}, "c.zip"))
    assert room.column("total") == {"4242": "99"}


def test_a_student_who_is_joined_to_an_id_is_neither_new_nor_gone(room):
    filled(room, {ANN: 0, "lab-7-bo/": 2}, CANVAS)
    room.override(HEADER + "lab-7-bo,same as,4243,\n")
    printed = room.grade()[1]
    assert (
        "(4243): was lab-7-bo" in printed and "New (" not in printed and "No longer" not in printed
    )


@pytest.mark.parametrize(
    ("row", "cells"), [("team_3,adjust,-10,", ("90", "90")), ("team_3,drop,,", ("80", "80"))]
)
def test_a_row_with_a_teams_name(room, row, cells):
    room.override(f"{HEADER}4243,with,4242,\n{row}")
    assert filled(room, {ANN: 20, "team_3_4242_9100_": 0}, CANVAS) == cells


def test_a_grade_on_the_site_is_told_when_its_work_is_given_away(room):
    filled(room, {ANN: 4}, CANVAS)
    room.override(HEADER + "4242,same as,4243,\n")
    printed = room.grade("--gradebook", room.file("export.csv", export(CANVAS, "96")))[1]
    assert "gives their work to Sámple, Bo" in printed and "clear it on the site" in printed
    room.override(HEADER + "4242,same as,4243,\n4242,reviewed,,\n")
    assert room.grade()[0] == 0


def test_a_fresh_worksheet_says_which_partners_work_is_newer(room):
    room.override(HEADER + "56,with,55,\n")
    text = MOODLE.replace("Yes,-,-,", 'Yes,"23 September 2026, 9:00 AM",-,', 1)
    assert filled(room, dict(zip(ON_MOODLE, (1, 9), strict=True)), text) == ("99", "99")
    later = export(text.replace("23 September", "28 September"))  # That work is not downloaded.
    assert room.grade("--gradebook", room.file("export.csv", later))[0] == 0
    assert room.column("total") == {"55": "99", "56": "99"}


def test_the_checkers_score_is_offered_without_any_partners_row(room):
    room.override(HEADER + PAIRS[0] + "4242,pokerhand,25,\n4243,pokerhand,30,\n")
    filled(room, {ANN: 20}, CANVAS)
    assert "delete lines 3, 4 (gives 100)" in room.grade({BO_LATER: 0})[1]


def test_partners_who_split_up_each_get_their_own_work(room):
    room.override(HEADER + PAIRS[0])
    assert filled(room, {ANN: 9, BO_LATER: 1}, CANVAS) == ("99", "99")
    room.override(HEADER)
    assert room.grade(*fresh(room, CANVAS, "99", "99"))[0] == 0 and uploaded(room) == ("91", "")


def test_a_former_partner_with_no_work_of_their_own_is_asked_about(room):
    room.override(HEADER + PAIRS[0])
    filled(room, {ANN: 9}, CANVAS)
    room.override(HEADER)
    status, printed = room.grade()
    assert status == 1 and "An upload had 91 for this student" in printed


def test_a_late_attempt_by_one_partner_is_refused_for_both(room):
    room.override(HEADER + PAIRS[0] + "4243,attempt,1,\n")
    assert filled(room, {ANN: 9, "samplebo_LATE_4243_9100_": 1}, CANVAS) == ("91", "91")
    assert "an earlier attempt" in room.text("feedback/sampleann_4242.txt")


def test_a_groups_question_is_offered_to_a_member_who_has_it(room):
    room.override(rows := HEADER + PAIRS[0] + "4243,total,50,\n")
    filled(room, {ANN: work(9, "unsure: Look.")}, CANVAS)
    assert "`4242,reviewed,,`" in room.column("review")["4242"]
    room.override(rows + "4242,reviewed,,")
    assert room.grade()[0] == 0 and uploaded(room) == ("91", "50")


@pytest.mark.parametrize(
    ("anns", "bos"),
    [
        ("Name: Ann Sample", "Name: Bo Sámple\n# With Ann Sample"),
        ("Name: Ann Sample\n# With Bo Sámple", "Name: Robert Other"),
        ("Name: Ann", "Name: Ann Other"),
        ("Name: Ann Other", "Name: Ann"),
        ("Name: Ann Sample", "Name: YOUR NAME"),
        ("Name: Ann Sample", "Nothing"),
    ],
)
def test_signatures_that_raise_no_question(room, anns, bos):
    room.override(HEADER + PAIRS[0])
    assert filled(room, {ANN: work(9, anns), BO: work(1, bos)}, CANVAS) == ("99", "99")


def test_a_teams_work_and_a_students_own_attempts_may_be_signed_by_anyone(room):
    room.override(HEADER + PAIRS[0])
    room.grade({ANN: work(9, "Name: Ann Sample")})
    room.grade({"sampleann_4242_9050_": work(5, "Name: Dee Other")})
    assert filled(room, {"team_3_4243_9100_": work(1, "Name: Ed Third")}, CANVAS) == ("99", "99")


def test_the_way_to_separate_work_that_is_signed_by_different_people(room):
    room.override(HEADER + "4243,card,5,\n4243,with,4242,")
    printed = room.grade(
        {ANN: work(9, "Name: Ann Sample"), BO: work(1, "Name: Bo Other\n# For Sample Bo")}
    )[1]
    assert "signed Bo Other" in printed and "correct or delete line 3." in printed
    room.override(HEADER)
    assert "--forget the folder" in room.grade({"4242/": work(0, "Name: Cy Third")})[1]


def test_feedback_never_goes_under_the_name_of_someone_who_gave_their_work_away(room):
    room.override(HEADER + "4244,same as,4242,\n4244,same as,4243,")
    room.grade({ANN: 0, BO: 0, CY: 0})
    assert sorted(name.split("_")[1] for name in room.feedback_zip()) == ["4242", "4243"]
    assert room.column("override")["4242"] == "same as 4242"


def test_a_folder_that_is_shared_stays_its_own_students_too(room):
    room.override(HEADER + "ann,same as,ann,\nann,same as,bo,")
    room.grade({"ann/": 0, "bo/": 0})
    assert room.column("total") == {"ann": "100", "bo": "100"}


def test_a_team_that_is_in_another_group_is_not_taken_for_its_numbers_group(room):
    room.override(HEADER + "4243,with,4242,\nteam_3,with,4244,")
    filled(room, {"team_3_4242_9100_": 1, BO: 9}, CANVAS)
    assert (room.upload()["4243"], room.upload()["4244"]) == ("91", "99")


def test_a_team_that_is_given_to_others_leaves_its_numbers_student_with_a_question(room):
    room.override(HEADER + "team_3,same as,4243,")
    printed = room.grade({"team_3_4242_9100_": 1}, *fresh(room))[1]
    assert "(4242): There is no work" in printed and "gives their work to Sámple, Bo" in printed


def test_two_teams_with_one_number_are_not_one_sender(room):
    room.override(HEADER + "4242,same as,4243,")
    status, printed = room.grade({"red_4242_9100_": 1, "blue_4242_9200_": 2}, *fresh(room))
    assert status == 2 and "could be" in printed


def test_same_as_means_the_folder_if_one_has_a_students_name(room):
    room.override(HEADER + "sampleann,same as,4243,")
    room.grade({ANN: 9, BO: 9}, room.download({"sampleann/": 1}, "mail.zip"))
    assert room.column("total") == {"4242": "91", "4243": "99"}


@pytest.mark.parametrize("row", ["4243,same as,4242,", "ann,same as,bo,"])
def test_same_as_needs_one_sender_with_work(room, row):
    room.override(HEADER + row)
    assert (
        room.grade({"mon/ann/": 1, "mon/bo/": 2, "tue/ann/": 3, "tue/cy/": 4}, *fresh(room))[0] == 2
    )


def test_namesakes_who_are_partners_are_not_asked_about(room):
    room.override(HEADER + "mon,with,tue,")
    assert room.grade({"mon/ann/": 1, "mon/bo/": 2, "tue/ann/": 1, "tue/cy/": 4})[0] == 0


def test_two_folders_with_a_students_name_are_neither_taken_for_theirs(room):
    filled(room, {"mon/Ann Sample/": 1, "mon/bo/": 2, "tue/Ann Sample/": 3, "tue/cy/": 4}, CANVAS)
    assert "4242" not in room.rows()


def test_two_students_with_one_name_and_their_own_ids_are_not_asked_about(room):
    assert room.grade({ANN: 0, "sampleann_4250_9050_": 4})[0] == 0


def test_a_row_for_the_group_is_not_suggested_for_a_member_who_was_dropped(room):
    room.override(HEADER + PAIRS[0] + "4243,drop,,")
    assert "`4242,reviewed,,`" in room.grade({ANN: work(4, "unsure: Look.")}, *fresh(room))[1]


def test_a_row_under_another_name_of_one_member_is_personal(room):
    room.override(HEADER + PAIRS[0] + "zed,same as,4242,\nzed,adjust,-1,")
    assert filled(room, {"zed/": 0}, CANVAS) == ("99", "100")


def test_a_row_with_the_id_that_a_team_has_too_is_personal(room):
    room.override(HEADER + PAIRS[0] + "4242,adjust,-1,")
    assert filled(room, {"team_3_4242_9100_": 0}, CANVAS) == ("99", "100")


def test_work_that_is_late_only_for_the_partner_who_sent_it_again(room):
    room.override(HEADER + "56,with,55,")
    filled(room, dict.fromkeys(ON_MOODLE, 4), MOODLE)
    assert room.column("late") == {"55": "", "56": ""}


def test_a_partners_later_work_does_not_hide_that_an_attempt_was_late(room):
    room.override(HEADER + "56,with,55,")
    for students in ({ON_MOODLE[0]: 9}, {ON_MOODLE[1]: 1}, {ON_MOODLE[0]: work(1, "Again")}):
        room.grade(students)
    assert "from Bo Sámple" not in room.grade()[1]
    assert "`56,attempt,1,` (gives 91)" in room.grade(*fresh(room, MOODLE))[1]


def test_same_as_gives_work_to_the_student_and_not_to_a_folder_with_their_name(room):
    room.override(HEADER + "zed,same as,sampleann,")
    room.grade(
        {ANN: 9}, room.download({"sampleann/": 5}, "b.zip"), room.download({"zed/": 1}, "c.zip")
    )
    assert room.column("total") == {"4242": "99"}


def test_an_anonymous_student_goes_by_the_downloads_name(room):
    blind = 'Identifier,Status,Grade,"Maximum Grade"\n"Participant 55",Submitted,@,100.00\n'
    room.grade({"Participant_55_assignsubmission_file/": work(1, "Name: Ann Sample")})
    printed = room.grade({"55/": work(1, "Name: Dee Other")}, *fresh(room, blind))[1]
    assert "The work of Participant in" in printed and room.column("student") == {
        "55": "Participant"
    }


def test_an_id_from_another_site_matches_no_row(room):
    room.grade({BO: 0}, room.download({"Ann Sample_4242_assignsubmission_file/": 0}, "b.zip"))
    room.grade(*fresh(room))
    assert room.upload() == {"4243": "100"}


def test_one_cause_that_concerns_both_partners_is_one_question_and_one_row(room):
    room.override(rows := HEADER + "4243,with,4242,\n4243,adjust,-1,\n")
    filled(room, {ANN: 9}, CANVAS)
    printed = room.grade({BO_LATE: 1}, *fresh(room))[1]
    assert "Questions (1)" in printed
    (row,) = re.findall(r"\d+,reviewed,,", printed)
    room.override(rows + row)
    assert room.grade()[0] == 0 and uploaded(room) == ("99", "98")
