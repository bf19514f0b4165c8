"""What goes back to each site: the grades to import, and feedback.zip."""

import csv
import io
import re
import zipfile
from datetime import datetime, timezone

import pytest
from helpers.classroom import work
from helpers.sample_class import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    EUROPEAN,
    GERMAN,
    MOODLE,
    ON_BLACKBOARD,
    ON_BRIGHTSPACE,
    ON_CANVAS,
    ON_MOODLE,
    export,
    filled,
    fresh,
    uploaded,
)
from helpers.support import zip_of


def time_of(path):
    return f"{datetime.fromtimestamp(path.stat().st_mtime, timezone.utc):%Y-%m-%d %H:%M:%S} UTC"


CANVAS_IMPORT = 'Student,ID,Section,Project 4 (5150)\n"Sample, Ann",4242,CS 101,96.5\n'
BLACKBOARD_IMPORT = '"Username","Project 4 [Total Pts: 100 Score] |409581"\n"asample","96.5"\n'
IMPORTS = {
    "canvas": (ON_CANVAS, CANVAS, CANVAS_IMPORT),
    "european": (
        ON_CANVAS,
        EUROPEAN,
        'Student;ID;Section;Project 4 (5150)\n"Sample, Ann";4242;CS 101;96,5\n',
    ),
    "moodle": (
        ON_MOODLE,
        MOODLE,
        'Identifier,Grade,"Last modified (grade)"\n"Participant 55",96.5,DATE\n',
    ),
    "german": (
        ON_MOODLE,
        GERMAN,
        'ID,Bewertung,"Zuletzt geändert (Bewertung)"\nTeilnehmer/in55,"96,5",DATE\n',
    ),
    "brightspace": (
        ON_BRIGHTSPACE,
        BRIGHTSPACE,
        "OrgDefinedId,Username,Project 4 Points Grade <Numeric MaxPoints:100 Weight:10>,"
        "End-of-Line Indicator\n#20067930,#asample,96.5,#\n",
    ),
    "blackboard": (ON_BLACKBOARD, BLACKBOARD, BLACKBOARD_IMPORT),
    "tabs": (
        ON_BLACKBOARD,
        BLACKBOARD.replace('","', '"\t"').replace("Username", "Naam"),
        BLACKBOARD_IMPORT.replace('","', '"\t"').replace("Username", "Naam"),
    ),
    "plain": (("Ann Sample/", "bsample/"), CANVAS, CANVAS_IMPORT),
}


@pytest.mark.parametrize(("prefixes", "text", "expected"), IMPORTS.values(), ids=IMPORTS)
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_the_upload_has_only_the_required_columns_and_the_rows_that_change(
    room, prefixes, text, expected, encoding, ending
):
    def saved(table, encoding):
        return table.replace("\n", ending).encode(encoding)

    original = saved(export(text, "", "100"), encoding)
    book = room.file("my export.xls", original)
    status, printed = room.grade(dict(zip(prefixes, (3.5, 0), strict=True)), "--gradebook", book)
    assert status == 0, printed
    if text in (CANVAS, EUROPEAN, MOODLE, GERMAN):  # Their importers read UTF-8.
        encoding = "utf-8"
    expected = expected.replace("DATE", time_of(book))
    assert (room.out / "upload" / book.name).read_bytes() == saved(expected, encoding)
    assert book.read_bytes() == original
    assert "Submitted nothing (1):" in printed and "Cy" in printed and "Test" not in printed
    assert any("Sámple" in name and "Bo" in name for name in room.column("student").values())


def test_canvas_with_last_and_first_names(room):
    text = "LastName,FirstName,ID,SIS Login ID,Section,Project 4 (5150)\nSample,Ann,4242,a,CS,\n"
    filled(room, {ON_CANVAS[0]: 0}, text)
    expected = "LastName,FirstName,ID,Section,Project 4 (5150)\nSample,Ann,4242,CS,100\n"
    assert room.text("upload/export.csv") == expected


def test_the_time_of_submission(room):
    filled(room, dict.fromkeys(ON_MOODLE, 0), MOODLE)
    assert room.column("submitted") == {"55": "2026-09-24 21:26", "56": ""}
    assert room.column("late") == {"55": "", "56": "late"}
    room.grade({ON_BRIGHTSPACE[0]: 0})
    assert room.column("submitted")["11"] == "2026-09-24 21:26"


def test_the_last_export_is_used_again_while_it_is_current(room):
    filled(room, {ON_CANVAS[0]: 4, ON_CANVAS[1]: 1}, CANVAS)
    room.override('id,part,score\n"Sample, Ann",total,90\n')
    room.grade()
    assert uploaded(room) == ("90", "99")
    status, printed = room.grade("--settings", room.file("s", "points.card=6"))
    assert status == 1 and "No grades were written" in printed and not room.upload()


def test_someone_who_handed_in_nothing_can_be_given_a_grade(room):
    room.override("id,part,score,comment\n4243,total,50,On paper\n")
    assert filled(room, {ON_CANVAS[0]: 0}, CANVAS) == ("100", "50")
    assert room.column("total") == {"4242": "100", "4243": "50"}


TWO_ANNS = BRIGHTSPACE.replace("Sample,Cy", "Sample,Ann")


@pytest.mark.parametrize(
    ("students", "text", "words"),
    [
        ({"sampleann_4242_9001_": 0}, CANVAS.replace("@", "EX"), "excused"),
        ({"sampleann_4242_9001_": {"p.rar": ""}}, CANVAS.replace("@", "55"), "Not graded"),
        ({"sampleann_4242_9001_": work(0, "provisional")}, CANVAS, "No grade"),
        ({"team_3_4242_9001_": 0}, CANVAS, "group"),
        ({"sampleann_4300_9001_": 0}, CANVAS, "no row has"),
        ({"anon_4242_9001_": 0}, CANVAS, "no row has"),
        ({"Group A_55_assignsubmission_file/": 0}, MOODLE, "group"),
        ({ON_MOODLE[0]: 0}, MOODLE.replace("Yes", "No"), "cannot be changed"),
        ({ON_BRIGHTSPACE[0]: 0}, TWO_ANNS, "lines 2, 4"),
        (
            {ON_BRIGHTSPACE[0]: 0, ON_BRIGHTSPACE[0].replace("11", "13"): 1},
            BRIGHTSPACE,
            "2 students",
        ),
        ({"20067930-7 - Dee Sample - Sep 24, 2026 926 PM/": 0}, BRIGHTSPACE, "no row has"),
        ({"ann/": 0}, CANVAS, "no row has"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_it_never_guesses(room, students, text, words):
    assert filled(room, students, text) == ("", "")
    assert all(words in review for review in room.column("review").values())


def test_mail_under_an_exact_name_is_that_students_with_a_note_if_it_replaces_work(room):
    filled(room, {ON_CANVAS[0]: {"p.rar": ""}, ON_CANVAS[1]: 3}, CANVAS)
    mail = room.download({"Ann Sample/": 4, "bsample/": work(3, "Mailed")}, "mail.zip")
    assert room.grade(mail, *fresh(room))[0] == 0 and uploaded(room) == ("96", "97")
    notes = room.column("notes")
    assert notes["4242"] == "" and "counts as one of their attempts" in notes["4243"]


def test_nobody_is_said_to_have_handed_in_nothing_while_work_is_unmatched(room):
    printed = room.grade({"ann/": 0}, "--gradebook", room.file("e.csv", export(CANVAS)))[1]
    for text in (printed, room.text("report.html")):
        assert "Submitted nothing, or under another name" in text


def test_the_export_may_lie_in_the_download(room):
    room.file("in/submissions.zip", room.download({ON_CANVAS[0]: 0}).read_bytes())
    book = room.file("in/export.csv", export(CANVAS))
    assert room.grade(book.parent, "--gradebook", book)[0] == 0


def test_a_student_number_that_differs_outweighs_the_name(room):
    students = {ON_BRIGHTSPACE[1]: 0, "11-7 - 20069999 - Ann Sample - Sep 24, 2026 926 PM/": 0}
    assert filled(room, students, BRIGHTSPACE) == ("", "100")


def test_anonymous_moodle(room):
    students = {"Participant_55_assignsubmission_file/": 1}
    blind = 'Identifier,Status,Grade,"Maximum Grade"\n"Participant 55",Submitted,@,100.00\n'
    assert filled(room, students, blind) == ("99", "")
    assert filled(room, students, MOODLE) == ("99", "")
    assert room.column("student") == {"55": "Ann Sample"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CANVAS.replace("100.00,(", "50.00,("), "out of 50.00, but the assignment is out of 100"),
        (MOODLE.replace("100.00", "10.00"), "out of 10.00"),
        (BRIGHTSPACE.replace(":100", ":20"), "out of 20"),
        (BLACKBOARD.replace("100 Score", "1,000 Score"), "out of 1,000"),
        (CANVAS.replace("Project 40", "Project 4"), "several columns fit"),
        (CANVAS.replace("Project 4 ", "Project 4.1 "), "no column is for 'Project 4'"),
        (MOODLE, "from Moodle, but the class is from Canvas"),
        ("name,grade\nAnn,1\n", "not a gradebook"),
        ("", "not a gradebook"),
        ("PK\3\4", "save it as CSV"),
    ],
    ids=lambda value: value[:12],
)
def test_a_gradebook_that_does_not_fit_is_refused(room, text, words):
    status, printed = room.grade({ON_CANVAS[0]: 0}, "--gradebook", room.file("e.csv", export(text)))
    assert status == 2 and words in printed and not (room.out / "grades.csv").exists()


@pytest.mark.parametrize("column", ["poker", "Poker (5150)"])
def test_the_column_can_be_named(room, column):
    text = CANVAS.replace("Project 4 ", "Poker ")
    assert filled(room, {ON_CANVAS[0]: 0}, text, "--column", column) == ("100", "")


def test_a_row_that_a_spreadsheet_cut_short(room):
    text = "Student,ID,Section,Project 4 (5150)\nAnn Sample,4242\n"
    filled(room, {ON_CANVAS[0]: 0}, text)
    assert room.text("upload/export.csv") == text.replace("4242", "4242,,100")


def test_the_limit_on_a_table(room, monkeypatch):
    monkeypatch.setattr("pokerlab.grading.common.sheets.MAX_BYTES", 100)
    printed = room.grade({ON_CANVAS[0]: 0}, "--gradebook", room.file("e.csv", CANVAS))[1]
    assert "over the limit" in printed


@pytest.mark.parametrize(
    ("prefix", "name"),
    [
        ("sampleann_LATE_4242_9001_", "sampleann_4242_9001_feedback.txt"),
        ("team_3_4244_9100_", "team3_4244_9100_feedback.txt"),
        ("2006_4244_9100_", "n2006_4244_9100_feedback.txt"),
        ("anon_aB3dE_9001_", "anon_aB3dE_9001_feedback.txt"),
        (ON_MOODLE[1], "Bo Sámple_56_assignsubmission_file/feedback.txt"),
        (ON_BRIGHTSPACE[0], f"{ON_BRIGHTSPACE[0]}feedback.txt"),
    ],
)
def test_feedback_has_the_names_that_the_site_expects(room, prefix, name):
    room.grade({prefix: 4})
    (text,) = room.out.glob("feedback/*")
    assert room.feedback_zip() == {name: text.read_bytes()}


def test_canvas_is_answered_in_the_type_of_the_students_own_file(room):
    students = {ON_CANVAS[0]: {"project4.zip": zip_of(work(4))}, ON_CANVAS[1]: {"p.rar": ""}}
    room.override("id,part,score\n4243,total,50")
    assert "Send the rest from feedback/: samplebo" in room.grade(students)[1]
    ((name, content),) = room.feedback_zip().items()
    assert name == "sampleann_4242_9001_feedback.zip"
    assert b"96/100" in zipfile.ZipFile(io.BytesIO(content)).read("feedback.txt")


def test_blackboards_feedback_goes_in_a_second_copy_of_the_gradebook(room):
    filled(room, {ON_BLACKBOARD[0]: work(4, "topic: <b>"), ON_BLACKBOARD[1]: 0}, BLACKBOARD)
    text = room.text("upload/with-feedback/export.csv")
    assert "Score: 96/100" in text and "&lt;b&gt;" in text and '"100","","","Mine"' in text
    assert text.startswith('"Username","Project 4') and "csample" not in text


@pytest.mark.parametrize("maximum", ["100,0", "100"])
def test_a_translated_worksheet_with_other_decimals(room, maximum):
    text = GERMAN.replace("100,00", maximum)
    room.grade({ON_MOODLE[0]: 4}, *fresh(room, text))
    assert room.text("upload/export.csv").splitlines()[1].startswith("Teilnehmer/in55,96,20")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (re.sub("Points Grade <.*>", "Scheme Symbol", BRIGHTSPACE), "Points grade ticked"),
        (CANVAS.replace(" (5150)", ""), "number in brackets"),
    ],
    ids=["brightspace", "canvas"],
)
def test_a_column_that_cannot_be_filled_is_refused_with_the_cause(room, text, words):
    assert words in room.grade({"ann/": 0}, "--gradebook", room.file("e.csv", export(text)))[1]


def test_scale_is_remembered(room):
    text = CANVAS.replace("100.00,(", "20.00,(")
    assert filled(room, {ON_CANVAS[0]: 4}, text, "--scale") == ("19.2", "")
    assert filled(room, {ON_CANVAS[1]: 0}, text) == ("19.2", "20")
    assert room.column("total")["4242"] == "96"


def test_blackboards_feedback_fits_a_short_row_and_spares_the_teachers_words(room):
    short = BLACKBOARD.replace('"@","","","","HTML"', '"@"')
    text = short.replace("Mine", "<pre>Project 4: Bo</pre> See me")
    filled(room, dict.fromkeys(ON_BLACKBOARD, 0), text)
    _, ann, bo = csv.reader(io.StringIO(room.text("upload/with-feedback/export.csv")))
    assert (len(ann), ann[-1]) == (6, "HTML") and bo[4].endswith("See me")


def saved_again(text, separator):
    """As a spreadsheet in another language saves it: no needless quotes, and decimal commas."""
    table = io.StringIO()
    rows = csv.reader(io.StringIO(export(text)))
    csv.writer(table, delimiter=separator).writerows(rows)
    return table.getvalue().replace(".00", ",00").encode("cp1252")


@pytest.mark.parametrize(
    ("prefix", "text", "separator", "row"),
    [
        (ON_CANVAS[1], CANVAS, "\t", '"Sámple, Bo",4243,CS 101,96.5'),
        (ON_CANVAS[1], CANVAS, ";", "Sámple, Bo;4243;CS 101;96,5"),
        (ON_MOODLE[1], MOODLE, ";", "Participant 56,96.5,"),
    ],
    ids=["canvas with tabs", "canvas with semicolons", "moodle with semicolons"],
)
def test_an_export_that_was_saved_again_gives_an_upload_that_the_site_reads(
    room, prefix, text, separator, row
):
    room.grade({prefix: 3.5}, "--gradebook", room.file("export.csv", saved_again(text, separator)))
    assert room.text("upload/export.csv").splitlines()[1].startswith(row)


@pytest.mark.parametrize("label", ["Total Pts: up to ", "Totaal aantal punten: maximaal "])
def test_a_calculated_blackboard_column_is_refused(room, label):
    text = BLACKBOARD.replace("Total Pts: ", label)
    status, printed = room.grade({ON_BLACKBOARD[0]: 0}, *fresh(room, text))
    assert status == 2 and "calculated from other columns" in printed


def test_brightspaces_end_of_line_column_is_kept_under_any_heading(room):
    text = BRIGHTSPACE.replace("End-of-Line Indicator", "Indicateur de fin de ligne")
    filled(room, {ON_BRIGHTSPACE[0]: 4}, text)
    assert room.text("upload/export.csv").endswith("fin de ligne\n#20067930,#asample,96,#\n")
