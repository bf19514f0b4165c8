"""What the questions and the students' pages say, and the rows that they suggest."""

import html
import re

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, CANVAS, CY, HEADER, MOODLE, filled, fresh
from helpers.support import zip_of


def text_of(room, page):
    return " ".join(html.unescape(re.sub("<.*?>", "", room.text(page))).split())


@pytest.mark.parametrize(
    ("files", "rows", "said", "unsaid"),
    [
        (
            work(4),
            "",
            [
                "To set the total, add 4242,total,96, (gives 96).",
                "To set card, add 4242,card,5, (gives 96).",
                "add 4242,adjust,-10%, (gives 86.4).",
                "add 4242,comment,, and fill in your words.",
            ],
            "count again",
        ),
        (
            work(4),
            "4242,total,50,Why\n4242,adjust,-1,",
            [
                "To let the parts count again, delete line 2 (gives 95).",
                "change the score on line 2 and update that row's comment",
                "change the number on line 3.",
            ],
            "4242,total",
        ),
        (
            {"p.rar": ""},
            "4242,total,50,",
            ["add sampleann (4242),card,, and fill in the score."],
            "count again",
        ),
    ],
)
def test_the_regrades_on_a_students_page(room, files, rows, said, unsaid):
    room.override(HEADER + rows)
    room.grade({ANN: files})
    page = text_of(room, "students/sampleann_4242.html")
    assert [words for words in said if words not in page] == [] and unsaid not in page


def test_work_that_could_not_be_checked_is_one_question_that_says_what_a_total_covers(room):
    room.override(HEADER + "ann,total,50,\n")
    printed = room.grade({"mon/ann/": 0, "mon/bo/": 0, "tue/bo/": work(0, "crash the checker")})[1]
    review = room.column("review")["tue"]
    assert "`tue,total,,`" not in printed and "missing" not in review
    assert "total,,` and fill in the score for all the parts, out of 100" in review
    assert "bo (mon) has the same name" in review and "bo (tue) has" in room.column("review")["mon"]


def test_why_a_part_has_no_score(room):
    settings = room.file("s.toml", "[by_hand]\ndesign = 10")
    room.override(HEADER + "4243,design,1,\n4244,pokerhand,1,\n4244,test3,1,")
    unsupported = work(0, "provisional")
    room.grade(
        {ANN: work(0, "unsure: Look."), BO: unsupported, CY: unsupported}, "--settings", settings
    )
    review = room.column("review")
    assert [n for n in review if "to-mark.csv" in review[n]] == ["4242", "4244"]
    assert [n for n in review if "does not support" in review[n]] == ["4243"]
    assert review["4242"].count("Look.") == 1 and "disagree" not in "".join(review.values())
    assert "not sure" not in review["4243"]


def test_students_with_one_question_each_have_their_own_details(room):
    room.override(HEADER + "4242,adjust,1,\n4243,adjust,2,")
    printed = room.grade({ANN: 0, BO: 0, CY: {"p.rar": ""}})[1]
    assert "    sampleann (4242): Line 2 has 1" in printed and printed.count("Line 2 has") == 1
    assert "add:" not in printed
    assert re.findall(r"(\d) with the same question", room.text("report.html")) == ["2"]


def test_a_score_in_a_column_of_its_own_is_cleared_and_not_deleted(room):
    room.override("id,total,card\n4242,50,4\n")
    assert "clear total on line 2 (gives 99)" in room.grade({ANN: 0})[1]


@pytest.mark.parametrize(
    ("prefix", "text", "said", "unsaid"),
    [
        (
            "team_3_4242_9001_",
            CANVAS,
            ["`4242,same as,4242,`", "work of Sample, Ann", "by `with`"],
            "their id",
        ),
        ("Team A_55_assignsubmission_file/", MOODLE, ["fill in their id", "by `with`"], "likely"),
        ("zed/", CANVAS, ["`zed,drop,,`."], "by `with`"),
        (
            "Participant_99_assignsubmission_file/",
            re.sub('"[A-Z][a-z]+ S.mple"', "", MOODLE),
            ["no row has"],
            "ticked",
        ),
    ],
    ids=["canvas team", "moodle team", "folder", "anonymous"],
)
def test_work_with_no_gradebook_row(room, prefix, text, said, unsaid):
    room.grade({prefix: 0}, *fresh(room, text))
    (review,) = room.column("review").values()
    review = re.sub("`[^`,]*,same as", "`4242,same as", review)
    assert [words for words in said if words not in review] == [] and unsaid not in review


def test_a_zip_with_only_the_projects_name_is_asked_about_with_no_gradebook(room):
    status, printed = room.grade(room.file("project4.zip", zip_of(work(4))))
    assert status == 1 and "Its name is not a student's" in printed


def test_a_name_from_canvas_is_a_students_even_if_its_id_is_shared(room):
    zipped = {"project4.zip": zip_of(work(0))}
    others = {f"sample{n}x_{n}_{9010 + n}_": zipped for n in range(1, 4)}
    printed = room.grade({ANN: zipped, "team_4242_9100_": {"p4.zip": zip_of(work(1))}, **others})[1]
    assert "same name or id" in printed and "Its name is not" not in printed


def test_only_a_classmate_with_no_work_is_suggested_and_only_once(room):
    header = "# Bo Sámple and Cy Sample\n"
    files = work(4) | dict.fromkeys(["card.py", "deck.py"], header)
    printed = room.grade({ANN: files, "lab/": files, BO: 0}, *fresh(room))[1]
    assert "named in the work of Sample, Ann (4242)." in printed
    assert "`lab,same as,4244,`." in printed and "same as,4243" not in printed


def test_the_changes_since_the_last_run(room):
    room.override(HEADER + "4244,comment,,Seen")
    room.grade(
        {ANN: 9, BO: {"p.rar": ""}, CY: 0},
        room.download({"sampleann_4242_9100_": work(9, "Again")}, "b.zip"),
    )
    room.override(HEADER + "4242,attempt,1,\n4243,total,50,")
    lines = room.grade(*fresh(room))[1].splitlines()
    assert "  Sample, Ann (4242): different files, still 91." in lines
    assert "  Sámple, Bo (4243): from no grade to 50, with an override." in lines
    assert "Changes since the last run (2):" in lines
    room.override(HEADER + "4244,adjust,-1,\n4242,comment,,Seen")
    room.grade()
    lines = room.grade("--settings", room.file("s.toml", "cases = 'required'"))[1].splitlines()
    assert "  Sample, Cy (4244): from 99 to 97, with an override." in lines
    assert "  Sample, Ann (4242): from 91 to 89." in lines


def test_a_student_with_no_work_whose_cell_was_cleared_is_not_asked_about(room):
    room.override(HEADER + "4243,total,50,")
    filled(room, {ANN: 0}, CANVAS)
    room.override(HEADER + "4243,total,60,")
    room.grade(*fresh(room, CANVAS, "100", "50"))
    room.override(HEADER)
    assert "An upload had 60" in room.grade()[1]
    assert room.grade(*fresh(room, CANVAS, "100", ""))[0] == 0


def test_a_row_to_fill_in_names_only_one_student(room):
    room.grade({"Ann Sample/": {"p.rar": ""}, "Sample Ann/": 0})
    assert "`Ann_Sample.txt,total,,`" in room.column("review")["Ann Sample"]


def test_a_disputed_part_does_not_repeat_the_checkers_doubt(room):
    room.override(HEADER + "4243,with,4242,\n4244,with,4243,\n4242,card,1,\n4243,card,2,\n")
    room.grade({ANN: work(4, "unsure: Look.")}, *fresh(room))
    review = room.column("review")["4244"]
    assert "disagree" in review and "Look." not in review.partition("Still to mark")[2]


def test_only_a_drop_silences_the_note_on_a_stray_file(room):
    room.override(HEADER + "4242,comment,,Neat")
    assert "4242, in submissions.zip, belongs" in room.grade({ANN: 0, "4242": {"": ""}})[1]
