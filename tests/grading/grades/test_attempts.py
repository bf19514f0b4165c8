"""Which of a student's attempts counts."""

import pytest
from helpers.classroom import work
from helpers.sample_class import (
    ANN,
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    CY,
    GERMAN,
    HEADER,
    MOODLE,
    ON_BLACKBOARD,
    ON_BRIGHTSPACE,
    ON_MOODLE,
    filled,
    fresh,
    uploaded,
)

LATE = "sampleann_LATE_4242_9100_"


@pytest.mark.parametrize(("row", "total"), [("4242,reviewed,,", "99"), ("4242,attempt,1,", "91")])
def test_a_late_attempt_that_changes_the_score_is_held(room, row, total):
    room.grade({ANN: work(9, "topic: Early")})
    status, printed = room.grade({LATE: work(1, "topic: Later")}, *fresh(room))
    assert status == 1 and f"`{row}` (gives {total})" in printed and not room.upload()
    room.override(HEADER + row)
    assert room.grade()[0] == 0 and uploaded(room) == (total, "")
    is_refused = "attempt" in row
    assert ("Early" in room.text("feedback/sampleann_4242.txt")) == is_refused
    assert room.column("late")["4242"] == ("" if is_refused else "late")
    # A refusal also covers later attempts. An acceptance does not.
    assert room.grade({"sampleann_LATE_4242_9200_": 0})[0] == (0 if is_refused else 1)


def test_a_second_late_attempt_does_not_hide_the_first(room):
    for students in ({ANN: 9}, {LATE: 1}, {"sampleann_LATE_4242_9200_": work(1, "Again")}):
        status, printed = room.grade(students)
    assert status == 1 and "`4242,attempt,1,` (gives 91)" in printed


def test_moodles_worksheet_says_which_attempt_was_late(room):
    on_time = MOODLE.replace(" - 2 hours late", "")
    assert filled(room, {ON_MOODLE[1]: 9}, on_time) == ("", "91")
    for note in ("Second", "Third"):
        assert filled(room, {ON_MOODLE[1]: work(1, note)}, MOODLE) == ("", "")
        assert "`56,attempt,1,` (gives 91)" in room.column("review")["56"]


@pytest.mark.parametrize(
    "later", [{LATE: work(9, "The same score")}, {"sampleann_4242_9100_": 1}, {CY: 0}]
)
def test_other_later_work_asks_nothing(room, later):
    room.grade({ANN: 9})
    assert room.grade(later)[0] == 0


def test_an_attempt_row_that_names_no_attempt_or_another_one_is_asked_about(room):
    room.override(HEADER + "4242,attempt,2,")
    assert "names attempt 2, of 1" in room.grade({ANN: 9})[1]
    room.override(HEADER + "4242,attempt,1,")
    assert room.grade({LATE: 1})[0] == 0
    assert "renumbered" in room.grade({"sampleann_4242_8000_": 30})[1]


@pytest.mark.parametrize(
    ("later", "which"),
    [
        ({"samplebo_4243_9100_": 32}, "2, in later.zip (no. 2), from samplebo, scores 68"),
        ({"Ann Sample/": 32}, "2, in later.zip (no. 2), from Ann Sample,"),
        ({"sampleann_4242_9100_": work(0, "provisional")}, "has no score yet"),
    ],
    ids=["a partner's older copy", "older mail", "work that has no score"],
)
def test_a_later_attempt_that_lowers_the_score_is_held(room, later, which):
    room.override(rows := HEADER + "4243,with,4242,\n")
    filled(room, {ANN: 4}, CANVAS)
    status, printed = room.grade(room.download(later, "later.zip"), *fresh(room))
    assert status == 1 and not room.upload() and which in printed and "--forget 2" in printed
    assert "Attempt 1, in submissions.zip (no. 1), from sampleann, scores 96" in printed
    assert "`4243,attempt,1,` (gives 96)" in room.column("review")["4242"]
    room.override(rows + "4243,attempt,1,")
    assert room.grade()[0] == 0 and uploaded(room) == ("96", "96")


def test_an_attempt_that_recovers_only_part_of_a_fall_is_held_until_one_is_chosen(room):
    for number, lost in enumerate((4, 32, 10), 1):
        printed = room.grade({f"sampleann_4242_900{number}_": lost})[1]
    assert "`4242,attempt,1,` (gives 96)" in printed and "attempt,2" not in printed
    room.override(HEADER + "4242,attempt,3,")
    assert room.grade()[0] == 0 and room.column("total") == {"4242": "90"}


def test_a_late_attempt_that_changes_nothing_does_not_bring_up_earlier_ones(room):
    for students in ({ANN: 40}, {"sampleann_4242_9050_": 9}, {LATE: work(9, "Again")}):
        assert room.grade(students)[0] == 0


SILENT_ON_LATENESS = {
    "brightspace": (BRIGHTSPACE, ON_BRIGHTSPACE[0], ON_BRIGHTSPACE[0].replace("Sep 24", "Oct 1")),
    "blackboard": (BLACKBOARD, ON_BLACKBOARD[0], ON_BLACKBOARD[0].replace("09-24", "10-01")),
    "translated moodle": (GERMAN, ON_MOODLE[0], ON_MOODLE[0]),
    "mail": (CANVAS, ANN, "Ann Sample/"),
}


@pytest.mark.parametrize("was_uploaded", [True, False])
@pytest.mark.parametrize(
    ("text", "first", "second"), SILENT_ON_LATENESS.values(), ids=SILENT_ON_LATENESS
)
def test_where_the_site_does_not_say_an_attempt_after_the_upload_is_late(
    room, text, first, second, was_uploaded
):
    room.grade({first: 23.7}, *(fresh(room, text) if was_uploaded else ()))
    for _ in range(2):
        status, printed = room.grade({second: 1}, *fresh(room, text))
        assert status == was_uploaded and "--forget" not in printed
        assert ("after their grade was put in an upload, scores 99" in printed) == was_uploaded


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [(CANVAS, ANN, "sampleann_4242_9100_"), (MOODLE, ON_MOODLE[0], ON_MOODLE[0])],
    ids=["canvas", "moodle"],
)
def test_where_the_site_says_that_it_is_on_time_it_is(room, text, first, second):
    filled(room, {first: 9}, text)
    assert filled(room, {second: 1}, text) == ("99", "")


def test_lateness_starts_with_the_first_upload_of_any_partner(room):
    ann, bo = ON_BRIGHTSPACE
    filled(room, {ann: 9}, BRIGHTSPACE)
    room.override(HEADER + "bsample,with,asample,")
    assert filled(room, {bo.replace("24 September", "1 October"): 1}, BRIGHTSPACE) == ("", "")


def test_two_attempts_before_the_first_upload_stay_on_time(room):
    _, first, second = SILENT_ON_LATENESS["brightspace"]
    assert filled(room, {first: 9, second: 1}, BRIGHTSPACE) == ("99", "")
    assert room.grade()[0] == 0


def test_a_fall_within_one_download_does_not_suggest_forgetting_it(room):
    _, first, second = SILENT_ON_LATENESS["brightspace"]
    status, printed = room.grade({first: 1, second: 9})
    assert status == 1 and "sent 2026-10-01 21:26, scores 91" in printed
    assert "--forget" not in printed


def test_mail_does_not_hide_that_the_work_on_the_site_was_late(room):
    room.grade({CY: 4}, room.download({"4244/": 0}, "mail.zip"))
    assert room.column("late") == {"4244": "late"}


def test_an_attempt_with_no_readable_time_keeps_the_place_in_which_it_was_given(room):
    first = ON_BRIGHTSPACE[0]
    room.grade({first: 9}, room.download({first.replace("Sep 24", "Okt 1"): 1}, "b.zip"))
    assert room.column("total") == {"11": "99"}


def test_work_on_another_site_keeps_the_place_in_which_it_was_given(room):
    room.override(HEADER + "4242,same as,11,")
    room.grade({ON_BRIGHTSPACE[0]: 9}, room.download({ANN: 1}, "b.zip"))
    assert room.column("total") == {"11": "99"}


def test_two_unreadable_attempts_of_two_students_stay_two_students(room):
    unreadable = {"p.rar": ""}
    room.grade(
        {
            "Ann Sample_5_assignsubmission_file/": unreadable,
            "Team_5_assignsubmission_file/": unreadable,
        }
    )
    assert room.text("grades.csv").count("Not graded") == 2


def test_the_time_that_is_shown_is_that_of_the_attempt_that_counts(room):
    room.grade({ON_MOODLE[0]: 9})
    room.grade({ON_MOODLE[0]: 1})
    room.grade(*fresh(room, MOODLE))
    assert room.column("submitted") == {"55": "2026-09-24 21:26"}
    room.override(HEADER + "55,attempt,1,")
    room.grade()
    assert room.column("submitted") == {"55": ""}


def test_the_gradebooks_time_is_shown_for_a_student_whose_work_came_by_mail(room):
    filled(room, {"Ann Sample/": 0}, MOODLE)
    assert room.column("submitted") == {"55": "2026-09-24 21:26"}


def test_a_time_that_cannot_be_read_does_not_order_partners(room):
    room.override(HEADER + "56,with,55,")
    text = GERMAN.replace("Ja,-,-", 'Ja,"1. Oktober 2026, 09:00",-', 1)
    room.grade(dict(zip(ON_MOODLE, (9, 1), strict=True)), *fresh(room, text))
    assert room.column("total") == {"55": "99", "56": "99"}


def test_a_later_folder_that_cannot_be_read_is_the_newest_attempt(room):
    room.grade({"ann/": 0, "bo/": 0})
    assert "Nothing in attempt 2" in room.grade({"ann/": {"p.rar": ""}, "bo/": 0})[1]


def test_an_older_attempt_with_a_time_that_comes_again_leaves_an_answer_alone(room):
    _, first, second = SILENT_ON_LATENESS["brightspace"]
    room.grade({first: 0}, room.download({second: 4}, "b.zip"), *fresh(room, BRIGHTSPACE))
    room.override(HEADER + "11,reviewed,,")
    room.grade()
    assert room.grade({first: 0, ON_BRIGHTSPACE[1]: 0})[0] == 0
    assert room.column("submitted")["11"] == "2026-10-01 21:26"


def test_a_student_with_two_attempts_in_one_download_is_the_same_student_in_the_next(room):
    _, first, second = SILENT_ON_LATENESS["brightspace"]
    room.grade({first: 9, second: 4}, room.download({second.replace("Oct 1", "Oct 2"): 1}, "b.zip"))
    assert room.column("total") == {"11": "99"}


def moodle_at(time):
    return MOODLE.replace("Thursday, 24 September 2026, 9:26 PM", f"{time} September 2026, 9:26 PM")


def test_going_back_to_earlier_files_is_a_new_attempt_if_moodle_gives_it_a_later_time(room):
    ann, bo = ON_MOODLE
    filled(room, {ann: 9}, moodle_at(24))
    assert filled(room, {ann: 0}, moodle_at(25)) == ("100", "")
    for others in ({}, {}, {bo: 1}):  # Another download of the same attempt is no fourth one.
        assert filled(room, {ann: 9, **others}, moodle_at(26))[0] == ""
        review = room.column("review")["55"]
        assert "`55,attempt,2,` (gives 100)" in review and "Attempt 3," in review


def test_a_file_that_is_added_later_on_moodle_belongs_to_the_later_attempt(room):
    ann, bo = ON_MOODLE
    files = work(9) | {"pokerhand.py": "class PokerHand:\n    lost = 9"}
    filled(room, {ann: files}, moodle_at(24))
    added = files | {"pokerhand new.py": "class PokerHand:\n    lost = 1"}
    assert filled(room, {ann: added, bo: 0}, moodle_at(29))[0] == ""
    assert "Attempt 2, in submissions.zip (no. 2), sent 2026-09-29" in room.column("review")["55"]
    room.override(HEADER + "55,attempt,1,")
    assert room.grade()[0] == 0 and uploaded(room)[0] == "91"


def test_a_file_that_is_added_later_on_moodle_is_asked_about_beneath_a_total(room):
    ann = ON_MOODLE[0]
    files = work(9) | {"pokerhand.py": "class PokerHand:\n    lost = 9"}
    room.override(HEADER + "55,total,80,")
    assert filled(room, {ann: files}, moodle_at(24))[0] == "80"
    added = files | {"pokerhand new.py": "class PokerHand:\n    lost = 1"}
    assert filled(room, {ann: added}, moodle_at(29))[0] == ""
    assert "there is new work" in room.column("review")["55"]


def test_work_that_the_worksheet_shows_and_no_download_has_is_noted(room):
    ann, bo = ON_MOODLE
    note = "newer work than the downloads for Ann Sample (55)."
    assert note in room.grade({bo: 0}, *fresh(room, moodle_at(24)))[1]
    assert note not in room.grade({ann: 9}, *fresh(room, moodle_at(24)))[1]
    assert note in room.grade(*fresh(room, moodle_at(25)))[1]


@pytest.mark.parametrize("others", [{}, {ON_MOODLE[1]: 0}])
def test_an_old_download_with_the_same_worksheet_revives_no_earlier_files(room, others):
    ann = ON_MOODLE[0]
    filled(room, {ann: 9}, moodle_at(24))
    filled(room, {ann: 1}, moodle_at(25))
    assert filled(room, {ann: 9, **others}, moodle_at(25))[0] == "99"
