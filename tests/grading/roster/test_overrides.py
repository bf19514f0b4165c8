"""What a teacher says in overrides.csv."""

from dataclasses import replace

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, CANVAS, CY, HEADER, export, filled, fresh, uploaded


def test_overrides_reach_every_output_and_last(room):
    room.grade({ANN: 4, BO: 4, CY: {"p.rar": ""}})
    assert room.text("overrides.csv").lstrip("\ufeff") == HEADER
    text = HEADER + "4242,pokerhand,33.5,Nearly\n4243,total,80,Two days late\n4244,total,70,\n"
    room.override(text)
    for download in ({ANN: 4, BO: 4, CY: {"p.rar": ""}}, {"sampledee_4245_9004_": 0}):
        assert room.grade(download)[0] == 0
        assert list(room.column("total").values())[:3] == ["98.5", "80", "70"]
        assert room.column("pokerhand")["4242"] == "33.5" and room.text("overrides.csv") == text
        for name in ("feedback/samplebo_4243.txt", "students/samplebo_4243.html"):
            assert "80/100" in room.text(name) and "Two days late" in room.text(name)
        assert "98.5/100" in room.text("report.html")
        assert b"Score: 98.5/100" in room.feedback_zip()["sampleann_4242_9001_feedback.txt"]
        assert "Score: 70/100" in room.text("feedback/samplecy_4244.txt")
    room.override(HEADER)
    room.grade({ANN: 4})
    assert list(room.column("total").values())[:3] == ["96", "96", ""]


@pytest.mark.parametrize(
    "content",
    [
        "id;part;score;comment\r\n;;;\r\n\r\n4242;total;92,5;très bien\r\n".encode("cp1252"),
        '\ufeffID , Part,Score,Comment\n4242 , Total ,"92,5",très bien'.encode(),
        "id\tpart\tscore\tcomment\r\n4242\ttotal\t92.5\ttrès bien\r\n".encode("utf-16"),
        "sep=;\nMine\nstudent;part;score;comment\rsampleann;total;92.5/100;très bien\r".encode(),
        "comment,score,part,id\ntrès bien,9.25E+01,total,4242\n".encode(),
        "student,id,total,comment\nsampleann,4242.0,92.5,très bien, merci\n".encode(),
    ],
)
def test_overrides_as_spreadsheets_save_them(room, content):
    room.override(content)
    assert room.grade({ANN: 4, BO: 0})[0] == 0
    assert room.column("total") == {"4242": "92.5", "4243": "100"}
    assert "très bien" in room.text("feedback/sampleann_4242.txt")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("9999,total,90,", "nobody in the class is '9999'"),
        ("sampleann,total,90,", "could be sampleann (4242), sampleann (4250)"),
        ("4242,total,101,", "from 0 to 100"),
        ("4242,card,-1,", "from 0 to 5"),
        ("4242,card,nan,", "not 'nan'"),
        ("4242,card,,Good", "not ''"),
        ("4242,bonus,-3,", "such as 3 or 10%"),
        ("4242,adjust,lots,", "such as -10%, -5 or +3"),
        ("4242,adjust,-2000000,", "such as -10%"),
        ("4242,keep,90,", "takes no score"),
        ("4242,with,,Friends", "needs the other student"),
        ("4242,attempt,0,", "from 1 up"),
        ("4242,attempt,1.5,", "from 1 up"),
        ("4242,style,1,", "no part 'style'"),
        ("4242,,1,", "no part ''"),
        (",total,1,", "names no student"),
        ("4242,total,92,5", "is that 92.5?"),
        ("Sample, Ann,total,90", "no part 'Ann'"),
        ("4243,total,51,", "line 2 sets"),
        ('4242,total,1,"open', "never closed"),
    ],
)
def test_a_bad_override_stops_the_run_with_its_line(room, row, words):
    download = room.download({ANN: 0, BO: 0, "sampleann_4250_9050_": 0})
    room.grade(download)
    room.override(f"{HEADER}4243,total,50,\n\n{row}\n")
    before = {name: data for name, data in room.outputs().items() if "upload" not in name}
    status, printed = room.grade(download)
    assert status == 2 and "overrides.csv: line 4: " in printed and words in printed
    assert room.outputs() == before


def test_an_override_is_asked_about_when_the_files_change_until_it_is_edited(room):
    room.grade({ANN: 9, BO: 9})
    room.override(HEADER + "4242,total,95,\n4243,total,95,\n")
    for _ in range(2):  # The override was written before this download came.
        room.grade({ANN: 1, BO: 9})
        review = room.column("review")
        assert "changed since you wrote" in review["4242"] and review["4243"] == ""
    assert room.column("total")["4242"] == "95"
    room.override(HEADER + "4242,total,95,Seen again\n")
    assert room.grade({ANN: 1})[0] == 0


def test_a_provisional_score_is_no_grade_until_a_person_gives_one(room):
    download = room.download({ANN: work(5, "provisional"), BO: {"p.rar": ""}})
    room.override(HEADER + "4242,comments,9,\n4243,card,5,\n")
    assert room.grade(download)[0] == 1 and room.column("total") == {"4242": "", "4243": ""}
    assert room.text("feedback/sampleann_4242.txt").count("not your grade yet") == 1
    assert room.column("pokerhand")["4242"] == "" and "Not supported" not in room.text(
        "report.html"
    )
    room.override(HEADER + "4242,pokerhand,34,\n")
    room.grade(download)
    assert (
        room.column("total")["4242"] == ""
        and "Still to mark: test3." in room.column("review")["4242"]
    )
    for rows in ("4242,pokerhand,34,\n4242,test3,10,\n", "4242,total,99,\n"):
        room.override(HEADER + rows)
        room.grade(download)
        assert (room.column("total")["4242"], room.column("review")["4242"]) == ("99", "")
        told = room.text("feedback/sampleann_4242.txt") + room.text("students/sampleann_4242.html")
        assert " yet" not in told and "pokerhand  0/35" not in told and "Score: 99/100" in told


def test_a_row_with_no_id_of_its_own_is_named_by_its_feedback_file(room):
    room.override(HEADER + "ann,total,50,\n")
    sections = {"mon/ann/": 1, "mon/bo/": 2, "tue/ann/": 3, "tue/cy/": 4}
    assert "ann_mon.txt, ann_tue.txt" in room.grade(sections)[1]
    room.override(HEADER + "ann_tue.txt,total,50,\n")
    room.grade(sections)
    assert (room.column("total")["mon"], room.column("total")["tue"]) == ("99", "50")


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("4242,adjust,-10%,Late\n", ("81", "90")),
        ("4242,bonus,3,\n4242,adjust,-10%,\n", ("84", "93")),
        ("4242,adjust,+5,\n", ("95", "105")),
        ("4242,adjust,'+5,\n", ("95", "105")),
        ("4242,Bonus,10%,\n", ("99", "110")),
        ("4242,adjust,0,\n", ("90", "100")),
        ("4242,adjust,-95,\n", ("0", "5")),
    ],
)
def test_adjust_follows_the_total(room, rows, totals):
    room.override(HEADER + rows)
    for students, total in zip(({ANN: 10}, {"sampleann_4242_9100_": 0}), totals, strict=True):
        assert filled(room, students, CANVAS) == (total, "")
        assert f"Score: {total}/100" in room.text("feedback/sampleann_4242.txt")


def test_a_comment_changes_nothing_else(room):
    room.override(HEADER + "4242,comment,,Neat work\n")
    assert room.grade({ANN: 4})[0] == 0 and room.column("total") == {"4242": "96"}
    assert "Your teacher says: Neat work" in room.text("feedback/sampleann_4242.txt")


@pytest.mark.parametrize(
    "text", [HEADER + '"4242,total,90,""Yes, fine"""', 'id;part;score\n4242,total,90,"Yes, fine"']
)
def test_a_row_pasted_into_one_cell(room, text):
    room.override(text)
    room.grade({ANN: 4})
    assert "total to 90. Yes, fine" in room.text("feedback/sampleann_4242.txt")


def test_a_part_marked_by_hand(room):
    settings = room.file("s.toml", "[by_hand]\ndesign = 10\n")
    status, printed = room.grade({ANN: 4}, "--settings", settings)
    assert status == 1 and "(4242),design,,`" in printed and room.column("total")["4242"] == ""
    assert "Score:" not in room.text("feedback/sampleann_4242.txt")
    room.override(HEADER + "4242,design,7,\n")
    assert room.grade()[0] == 0 and "Score: 103/110" in room.text("feedback/sampleann_4242.txt")


def test_an_override_holds_for_work_that_comes_twice(room):
    filled(room, {ANN: {"p.rar": ""}}, CANVAS)
    room.grade(room.download({"Ann Sample/": 0}, "mail.zip"), *fresh(room))
    room.override(HEADER + "4242,total,90,\n")
    assert room.grade()[0] == 0 and uploaded(room) == ("90", "")
    assert room.column("total") == {"4242": "90"}


def test_work_that_comes_for_someone_who_was_given_a_zero(room):
    room.override(HEADER + "4243,total,0,\n")
    filled(room, {ANN: 0}, CANVAS)
    status, printed = room.grade(room.download({"Bo Sámple/": 2}, "mail.zip"), *fresh(room))
    assert status == 1 and "changed since you wrote" in printed
    room.override(HEADER)
    assert room.grade()[0] == 0 and uploaded(room) == ("100", "98")


def test_same_as(room):
    room.grade({ANN: 9})
    mail = room.download({"ann-fixed/": 1, "lab-7-bo/": 2}, "mail.zip")
    printed = room.grade(mail, *fresh(room))[1]
    assert "\nlab-7-bo,same as,,\n" in printed and len(room.rows()) == 3
    room.override(HEADER + 'ann-fixed,same as,4242,\nlab-7-bo,same as,"Sámple, Bo",\n')
    status, printed = room.grade()
    assert status == 0 and uploaded(room) == ("99", "98")
    assert room.column("total") == {"4242": "99", "4243": "98"}
    # Canvas could match no name for Bo.
    assert list(room.feedback_zip()) == ["sampleann_4242_9001_feedback.txt"]
    assert "Send the rest from feedback/: Sámple, Bo" in printed


def test_a_groups_work_is_given_to_each_member(room):
    room.override(HEADER + "team,same as,4242,\nteam,same as,4243,\n4243,adjust,-1,\n")
    assert filled(room, {"team/": 4}, CANVAS) == ("96", "95")


def test_drop_and_bring_back(room):
    assert room.grade({ANN: 0, BO: {"p.rar": ""}, "notes": {".txt": ""}})[0] == 1
    before = room.outputs()
    room.override(HEADER + "4243,drop,,\nnotes.txt,drop,,\n")
    assert room.grade()[0] == 0
    room.grade()
    assert "samplebo" not in f"{room.outputs()} {room.text('report.html')}"
    room.override(HEADER)
    room.grade()
    assert room.outputs() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("comment", ["مثال → €5 ½", "😀✓ Ýr 示例", "a\x1bb"])
def test_any_script_is_read_as_it_was_written(room, comment, encoding):
    room.override(f"{HEADER}4242,total,9,{comment}\n".encode(encoding))
    room.grade({ANN: 4})
    assert room.column("override")["4242"] == f"total 9: {comment}".replace("\x1b", "\\x1b")


def changed_on_the_site(room, ann):
    return room.grade("--gradebook", room.file("export.csv", export(CANVAS, ann)))


def test_a_review_does_not_hide_that_a_later_export_has_no_row_for_them(room):
    room.override(HEADER + "ann,reviewed,,")
    room.grade({"ann/": 0, "Bo Sámple/": 0})
    assert "No gradebook row matches" in changed_on_the_site(room, "")[1]


def test_a_member_who_submits_for_the_group(room):
    room.override(HEADER + "4242,same as,4243,\n")
    printed = room.grade({ANN: 4}, "--gradebook", room.file("export.csv", export(CANVAS)))[1]
    assert room.column("total") == {"4243": "96"} and "Sample, Ann (4242)" in printed
    room.override(HEADER + "4242,same as,4242,\n4242,same as,4243,\n4242,adjust,+1,\n")
    assert room.grade()[0] == 0 and room.column("total") == {"4242": "97", "4243": "96"}
    assert "<b>same as</b> 4243" in room.text("report.html")


def test_each_new_row_is_about_the_files_that_were_last_shown(room):
    room.grade({ANN: 9})
    room.override(HEADER + "4242,total,75,\n4243,total,75,\n")
    room.grade({"sampleann_4242_9100_": 0, BO: 0})
    review = room.column("review")
    assert "changed since you wrote" in review["4242"] and review["4243"] == ""


def test_a_repeated_adjust_stops_the_run(room):
    room.override(HEADER + "4242,adjust,-5,Late\n" * 2)
    assert "line 3: it repeats a row" in room.grade({ANN: 0})[1]


def test_an_override_is_asked_about_when_its_points_change_until_it_is_edited(room):
    room.override(HEADER + "4242,pokerhand,30,\n4243,card,4,\n")
    room.grade({ANN: 9, BO: 9})
    room.grade("--settings", room.file("s.toml", "[points]\npokerhand = 70"))
    assert "from 35 to 70" in room.column("review")["4242"] and not room.column("review")["4243"]
    room.override(HEADER + "4242,pokerhand,30,Still meant\n")
    room.grade()
    assert not room.column("review")["4242"]


def test_the_rows_of_a_student_who_has_left_and_is_dropped_stop_nothing(room):
    room.override(HEADER + "9999,total,0,Nothing came\n9999,drop,,\n")
    status, printed = room.grade({ANN: 0})
    assert status == 1 and "names nobody. Correct or delete line 3." in printed


def test_a_regrade_stands_unasked_if_new_files_leave_that_part_as_it_was(room):
    room.override(HEADER + "4242,pokerhand,30,\n")
    room.grade({ANN: 9})
    assert room.grade({"sampleann_4242_9100_": work(9, "A new header")})[0] == 0
    assert room.column("total")["4242"] == "95"


def test_adjust_applies_on_top_of_a_total(room):
    room.override(HEADER + "4242,total,50,\n4242,adjust,-5,\n")
    assert filled(room, {ANN: 10}, CANVAS) == ("45", "")


def test_a_part_whose_name_could_be_a_formula_stays_text_in_the_rows_to_mark(room):
    room.grade({ANN: 4}, "--settings", room.file("s.toml", "[by_hand]\n'=1+1' = 10\n"))
    assert ",'=1+1,," in room.text("to-mark.csv")
    room.override(room.text("to-mark.csv").replace("=1+1,,", "=1+1,7,"))
    assert room.grade()[0] == 0 and room.column("total") == {"4242": "103"}


@pytest.mark.parametrize(("change", "less", "more"), [("10%", "86.4", "105.6"), ("3", "93", "99")])
def test_an_adjust_with_no_sign_is_held_until_it_has_one(room, change, less, more):
    room.override(rows := f"{HEADER}4242,adjust,{change},Two days late\n")
    assert filled(room, {ANN: 4}, CANVAS) == ("", "") and room.column("total") == {"4242": "96"}
    assert "changed the total" not in room.text("feedback/sampleann_4242.txt")
    room.override(rows + "4242,reviewed,,")
    status, printed = room.grade()
    assert status == 1 and f"Line 2 has {change}," in printed
    assert f"line 2 to -{change} (gives {less})" in printed
    assert f"change adjust on line 2 to bonus (gives {more})" in printed
    for old, new, total in [(change, f"-{change}", less), ("adjust", "bonus", more)]:
        room.override(rows.replace(old, new))
        assert room.grade()[0] == 0 and uploaded(room) == (total, "")


def test_a_part_that_is_called_bonus_is_still_that_part(room):
    room.override(HEADER + "4242,bonus,3,\n4242,adjust,2,\n")
    printed = room.grade({ANN: 4}, "--settings", room.file("s.toml", "[by_hand]\nbonus = 5"))[1]
    assert room.column("bonus") == {"4242": "3"} and "line 3 to +2 (gives 101)" in printed


@pytest.mark.parametrize("row", ["4242,total,90,", "4242,card,4,"])
def test_another_rubric_with_the_same_maximum_beneath_a_row(room, monkeypatch, row):
    """The stub checker is made to charge `slip` times 4 on card.py."""
    real = room.check

    def check(submission, assignment):
        card, *others = (report := real(submission, assignment)).parts
        return replace(report, parts=[replace(card, score=5 - 4 * assignment.slip), *others])

    monkeypatch.setattr("pokerlab.grading.grades.checking.check", check)
    room.grade({ANN: 4})
    room.override(rows := HEADER + row + "\n")
    for slip in (0.5, 0.75):  # An answer about one rubric is not about the next.
        settings = room.file("s.toml", f"slip = {slip}")
        assert room.grade("--settings", settings)[0] == 1
        assert "the checker now gives" in room.column("review")["4242"]
        room.override(rows := rows + "4242,reviewed,,\n")
        assert room.grade()[0] == 0
    assert "old answer" in room.grade("--settings", room.file("s.toml", "slip = 1"))[1]


def test_new_settings_that_leave_a_score_alone_ask_nothing(room):
    room.override(HEADER + "4242,pokerhand,30,\n4243,total,50,\n")
    room.grade({ANN: 9, BO: 9})
    assert room.grade("--settings", room.file("s.toml", "title = 'Poker'"))[0] == 0


def test_new_work_that_earns_what_a_regrade_gave_asks_nothing(room):
    room.override(HEADER + "4242,pokerhand,30,\n")
    room.grade({ANN: 9})
    assert room.grade({"sampleann_4242_9100_": 5})[0] == 0


@pytest.mark.parametrize(("total", "status"), [(0, 1), (95, 0)])
def test_a_part_under_a_total_is_asked_about_whichever_came_first(room, total, status):
    room.override(rows := HEADER + "4242,pokerhand,30,\n")
    room.grade({ANN: 9})
    room.override(rows := f"{rows}4242,total,{total},\n")
    assert room.grade()[0] == status
    room.override(rows + "4242,reviewed,,")
    assert room.grade()[0] == 0 and room.column("total") == {"4242": str(total)}


def test_a_total_may_not_pass_the_maximum_even_to_match_the_site(room):
    room.override(HEADER + "4242,total,105,")
    status, printed = room.grade({ANN: 4}, *fresh(room, CANVAS, "105"))
    assert status == 2 and "from 0 to 100" in printed


def test_the_checkers_doubt_is_answered_by_that_parts_row_and_not_by_a_total(room):
    settings = room.file("s.toml", "[by_hand]\ndesign = 10")
    printed = room.grade({ANN: work(20, "unsure: Look.")}, "--settings", settings)[1]
    assert ",total," not in printed and ",card," not in printed
    assert "(4242),pokerhand,,`" in printed and "(4242),design,,`" in printed
    for rows, question in [("4242,design,7,", "Look."), ("4242,pokerhand,30,", "mark: design")]:
        room.override(HEADER + rows)
        status, printed = room.grade()
        assert status == 1 and "Questions (1)" in printed and question in printed


@pytest.mark.parametrize("row", ["4242,pokerhand,33,", "4243,drop,,"])
def test_a_run_stops_if_the_file_had_rows_and_is_missing(room, row):
    room.override(HEADER + row)
    filled(room, {ANN: 4, BO: 4}, CANVAS)
    (room.out / "overrides.csv").unlink()
    for _ in range(2):
        status, printed = room.grade()
        assert status == 2 and "is missing, and it had rows" in printed and not room.upload()
    room.override("")
    assert row in room.grade()[1] and uploaded(room) == ("96", "96")
    (room.out / "overrides.csv").unlink()
    assert room.grade()[0] == 0


def test_every_row_that_has_gone_is_named_once(room):
    rows = [f"4242,adjust,-0.{n},Fault {n}" for n in range(1, 10)]
    rows += [f'4243,comment,,"Well, {n}"' for n in range(40)]
    room.override(HEADER + "\n".join(["4243,card,4,", *rows]))
    room.grade({ANN: 4, BO: 4})
    room.override("part;id;score\ncard;4243;4,0")  # Moved and saved another way, a row is not gone.
    printed = room.grade()[1]
    assert printed.endswith("(49):\n" + "".join(f"  {row}\n" for row in rows))
    assert rows[0] in room.text("report.html") and "Rows gone" not in room.grade()[1]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("id,score,total\n4242,90,", "90"),
        ("id,total,card\n4242,,4", "95"),
        ("id,total,card\n4242,95,4", "95"),
        ("Sheet for id\nid,name\nid,part,score\n4242,total,90", "90"),
        ("id;part;score;comment\n4242;total;90;5", "90"),
        ("id,part,score,comment\n4242,total,90,\n4242,card,,", "90"),
        ("id,part,score\n4242,Pokerhand.py,30", "95"),
        ("id,part,score\n4242,same_as,4242", "96"),
        ('id,part,score\n"4242,total,90"', "90"),
        ("id,comment,part,score\n4242,card,total,90", "90"),
        ("id,part,score,comment\n4242,bonus,0,", "96"),
        ("id,part,comment,score\n4242,total,Good,90", "90"),
        ("id,student,part,score\n4242,sampleann,total,90", "90"),
    ],
)
def test_other_layouts_of_the_file(room, text, total):
    room.override(text)
    assert room.grade({ANN: 4})[0] == 0 and room.column("total") == {"4242": total}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4242,total,90,", "line 1 must name the columns"),
        ("id,part,score,score\n", "two columns are called score"),
        (HEADER + "4242", "gives no score"),
        (HEADER + '"4242,total"', "gives no score"),
        ("id,part,score\n4242,total,92,5", "is that 92.5?"),
        ("id,comment,part,score\n4242,,total,90,Good", "more cells than there are columns"),
        (HEADER + "4242,card,6,", "from 0 to 5"),
        ("id,student,part,score\n4242,samplebo,total,90", "nobody in the class"),
        (HEADER + "notes.txt,total,90,", "nobody in the class"),
    ],
)
def test_a_file_that_cannot_be_used(room, text, words):
    room.override(text)
    status, printed = room.grade({ANN: 4, BO: 4, "notes": {".txt": ""}})
    assert status == 2 and words in printed


@pytest.mark.parametrize("text", ["id,total,Oral_Exam\n4242,,", HEADER + "4242,oral_exam,,Soon"])
def test_a_mark_that_is_not_filled_in_yet_stops_nothing(room, text):
    room.override(text)
    assert room.grade({ANN: 4}, "--settings", room.file("s", "[by_hand]\noral_exam = 5"))[0] == 1


def test_a_stray_file_is_noted_until_it_is_dropped_and_the_export_never_is(room):
    room.file("in/submissions.zip", room.download({ANN: 0}).read_bytes())
    room.file("in/notes.txt", "")
    book = room.file("in/export.csv", export(CANVAS))
    printed = room.grade(book.parent, "--gradebook", book)[1]
    assert "notes.txt, in in, belongs" in printed and "export.csv, in" not in printed
    room.override(HEADER + "notes.txt,drop,,")
    assert "belongs to no student" not in room.grade()[1]


@pytest.mark.parametrize("comment", ["It deals 10,000 hands", 'Well,  "fine",, I think'])
def test_a_comment_with_commas_and_no_quotes(room, comment):
    room.override(f"{HEADER}4242,comment,,{comment},,\n")
    room.grade({ANN: 0})
    assert f"says: {' '.join(comment.split())}\n" in room.text("feedback/sampleann_4242.txt")
