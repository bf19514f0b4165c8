"""The results folder over a term: later downloads, other settings, kills and damage."""

from itertools import count

import pytest
from helpers.classroom import handed_in, work
from helpers.sample_class import ANN, BO, CY, HEADER
from helpers.support import write, zip_of


def test_a_later_download_adds_to_the_class(room):
    assert "1. submissions.zip: 2 students, named by Canvas" in room.grade({ANN: 0, BO: 4})[1]
    status, printed = room.grade(room.download({CY: 1}, "late.zip"))
    assert status == 0 and "New (1): samplecy" in printed and "2. late.zip" in printed
    assert room.column("total") == {"4242": "100", "4243": "96", "4244": "99"}
    assert list(room.column("download").values()) == [*["submissions.zip"] * 2, "late.zip"]
    assert len(room.feedback_zip()) == 3 and room.checks == 3
    assert room.text("submissions/samplebo_4243/pokerhand.py") == work(4)["pokerhand.py"]


def test_running_again_changes_nothing(room):
    download = room.download({ANN: 0, BO: 4})
    room.grade(download)
    room.grade(download)
    before = room.everything()
    assert "Nothing changed" in room.grade(download)[1]
    assert room.everything() == before and room.checks == 2


def test_kept_rows_follow_the_settings_and_the_checker(room, monkeypatch):
    room.grade({ANN: 0, BO: 4})
    late = room.download({CY: 1}, "late.zip")
    settings = room.file("s.toml", "[points]\npokerhand = 10\ntest3 = 0\n")
    status, printed = room.grade(late, "--settings", settings)
    assert status == 0 and "settings have changed" in printed and "from 96 to 61" in printed
    assert room.column("total") == {"4242": "65", "4243": "61", "4244": "64"}
    assert "test3" not in room.rows()["4242"] and room.checks == 5
    monkeypatch.setattr("pokerlab.grading.grades.checking.package_files", lambda: {"newer": b""})
    room.grade(late, "--settings", settings)
    assert room.checks == 8
    assert "Nothing changed" in room.grade()[1] and room.column("total")["4242"] == "65"


def test_a_check_that_fails_is_tried_again(room):
    download = room.download({ANN: work(note="crash the checker"), BO: 0})
    for checks in (2, 3):
        assert room.grade(download)[0] == 1 and room.checks == checks
    assert room.column("total")["4242"] == "" and "out of breath" in room.column("review")["4242"]


def test_one_file_sent_again_keeps_the_others_whichever_downloads_are_named(room):
    first = room.download({ANN: 4, BO: 4})
    late = room.download({"sampleann_4242_9100_": {"card-1.py": "new = 1"}}, "late.zip")
    for downloads in ([first, late], [late], [first], []):
        assert room.grade(*downloads)[0] == 0 and room.column("total")["4242"] == "96"
        note = room.column("notes")["4242"]
        assert "an earlier attempt, as the last lacks them: constants.py, deck.py, poker" in note
        assert "card.py" not in note and note in " ".join(
            room.text("feedback/sampleann_4242.txt").split()
        )
    assert room.text("submissions/sampleann_4242/card.py") == "new = 1"


def test_a_download_given_by_mistake_can_be_forgotten(room):
    right = room.download({"ann/": 0, "bo/": 1})
    room.grade(right)
    expected = room.outputs()
    room.grade(room.download({"ann/": 30, "cy/": 30}, "project3.zip"))
    assert "lowers the score" in room.grade(right)[1]
    status, printed = room.grade("--forget", "project3.zip")
    assert (
        status == 0 and "ann: new files, from 70 to 100" in printed and "graded (1): cy" in printed
    )
    assert room.outputs() == expected
    assert "no download named project3.zip" in room.grade("--forget", "project3.zip")[1]


def test_forgetting_takes_the_latest_of_a_name_and_may_leave_nothing(room):
    room.grade({"ann/": 1, "bo/": 0})
    room.grade({"ann/": 2, "bo/": 0})
    room.grade("--forget", "submissions.zip")
    assert room.column("total")["ann"] == "99"
    assert room.grade("--forget", "submissions.zip")[0] == 0 and room.rows() == {}


@pytest.mark.parametrize("ann", ["ann/", ANN])
def test_the_first_download_again_does_not_undo_a_later_one_even_if_it_has_moved(room, ann):
    first = room.download({ann: 9, "bo/" if ann == "ann/" else BO: 0}, "course/first.zip")
    room.grade(first)
    room.grade(room.download({ann.replace("9001", "9100"): 1}, "course/late.zip"))
    moved = first.parent.rename(room.folder / "renamed") / "first.zip"
    assert "given before, and stays no. 1" in room.grade(moved.rename(moved.with_stem("x")))[1]
    assert next(iter(room.column("total").values())) == "99"


def test_lateness_follows_the_latest_download(room):
    room.grade({CY: 0})
    room.grade({CY.replace("LATE_", ""): 0})
    assert room.column("late") == {"4244": ""}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ANN, "sampleann_4242_9100_"),
        ("5-7 - Ann - Sep 4, 2026 926 PM/", "5-7 - Ann - Oct 1, 2026 926 AM/"),
        ("P4_ann_attempt_2026-09-04-21-26-05_", "P4_ann_attempt_2026-10-01-09-00-00_"),
    ],
)
def test_downloads_given_together_in_any_order(room, old, new):
    room.grade(room.download({new: 1}, "a.zip"), room.download({old: 9}, "b.zip"))
    assert list(room.column("total").values()) == ["99"]


def test_two_sections_with_one_name_stay_two_students(room):
    sections = {"mon/ann/": 1, "mon/bo/": 2, "tue/ann/": 3, "tue/cy/": 4}
    room.grade(sections)
    assert room.column("total") == {"mon": "99", "bo": "98", "tue": "97", "cy": "96"}
    assert "the same name or id" in room.column("review")["mon"]
    room.grade(room.download({"ann/": 0, "cy/": 0}, "tue.zip"))
    assert room.column("total") == {"mon": "99", "bo": "98", "tue": "100", "cy": "100"}


def test_a_folder_of_the_same_name_signed_by_someone_else_is_held(room):
    room.grade(room.download({"ann/": work(3, "Name: Ann Sample"), "bo/": 2}, "mon.zip"))
    room.grade(room.download({"ann/": work(1, "Name: Ann Other"), "bo/": 0}, "tue.zip"))
    review = room.column("review")
    assert "ann in tue.zip (no. 2) is signed Ann Other" in review["ann"] and review["bo"] == ""
    assert "not your grade yet" in room.text("feedback/ann.txt")


def test_a_moodle_group_does_not_replace_the_participant_with_its_number(room):
    room.grade(
        {"Ann Sample_5_assignsubmission_file/": 1, "Participant_6_assignsubmission_file/": 2}
    )
    room.grade({"Team Ann_5_assignsubmission_file/": 3, "Bo Sample_6_assignsubmission_file/": 2})
    table = room.text("grades.csv")
    assert all(row in table for row in ("Ann Sample,5,99", "Team Ann,5,97", "Bo Sample,6,98"))
    room.override(HEADER + "Ann Sample,reviewed,,\nTeam Ann,reviewed,,\n")
    assert room.grade()[0] == 0
    assert list(room.feedback_zip()) == ["Bo Sample_6_assignsubmission_file/feedback.txt"]


def test_reading_a_download_another_way_leaves_no_ghosts(room):
    download = room.download({"ann_1_2_": {"p.rar": ""}, "bo_3_4_": {"p.rar": ""}})
    room.grade(download)
    assert "now read as plain" in room.grade(download, "--site", "Plain")[1]
    assert list(room.rows()) == ["ann_1_2_p", "bo_3_4_p"]
    assert len(list(room.out.glob("feedback/*"))) == 2


def test_names_stay_as_they_are_spelled(room):
    names = ["示例\u3000一", "Ann\u00a0Sample", "नमूना क्\u200dष", "CON"]
    room.grade({f"{name}/": 0 for name in names})
    assert set(room.rows()) == set(names)
    stems = {path.stem for path in room.out.glob("feedback/*")}
    assert stems == {"示例_一", "Ann_Sample", "नमूना_क्\u200dष", "CON_"}


@pytest.mark.parametrize(
    ("content", "words"), [("{", "is damaged"), ('{"format": 7}', "needs a newer pokerlab")]
)
def test_a_memory_that_cannot_be_read_is_left_alone(room, content, words):
    room.grade({ANN: 0})
    write(room.out, {".pokerlab/class.json": content})
    before = room.everything()
    status, printed = room.grade({BO: 0})
    assert status == 2 and words in printed and room.everything() == before


def test_a_download_is_never_written_into(room):
    download = write(room.out / "submissions", handed_in({"ann/": 0}))
    assert "choose another --out" in room.grade(download)[1]


def test_two_zips_that_may_be_one_canvas_students_are_asked_about(room):
    files = {"9001_jo_code.zip": zip_of(work(0)), "9002_jo_tests.zip": zip_of({"test3.py": ""})}
    for prefix in ("samplejo_LATE_4242_", "samplejo_4242_"):
        room.out = room.folder / prefix
        room.grade({prefix: files})
        assert len(room.rows()) == 1 or all(room.column("review").values())
        room.grade({prefix: files}, "--site", "canvas")
        assert room.column("total") == {"4242": "100"}


def test_a_folder_with_loose_files_and_a_zip_that_differs_is_asked_about(room):
    zipped = zip_of(work() | {"pokerhand.py": "lost = 0\nprint(lost)\n"})
    room.grade({"ann/": work(30) | {"project4.zip": zipped}, "bo/": 0})
    assert "pokerhand.py" in room.column("review")["ann"]


@pytest.mark.parametrize(
    ("names", "code_page"),
    [
        (["김민수", "이영희"], "cp949"),
        (["Образцова Анна", "Примеров Борис"], "cp866"),
        (["山田太郎", "佐藤花子", "鈴木一郎"], "cp932"),
    ],
)
def test_a_zip_whose_names_are_in_a_windows_code_page(room, names, code_page):
    marks = {chr(ord("X") + n) * len(name.encode(code_page)): name for n, name in enumerate(names)}
    content = zip_of(handed_in({f"{mark}/": 0 for mark in marks}))
    for mark, name in marks.items():
        content = content.replace(mark.encode(), name.encode(code_page))
    room.grade(room.file("class.zip", content))
    assert set(room.rows()) == set(names)


@pytest.mark.parametrize("edit", ["", "<p>A note of the teacher's.</p>"])
def test_a_memory_that_is_old_or_missing_stops_the_run(room, edit):
    room.grade({ANN: 4})
    write(room.out, {"report.html": room.text("report.html") + edit})
    memory = room.out / ".pokerlab" / "class.json"
    old = memory.read_bytes()
    room.grade({BO: 0})
    for damage, words in [(lambda: memory.write_bytes(old), "older"), (memory.unlink, "missing")]:
        damage()
        before = room.everything()
        status, printed = room.grade({CY: 0})
        assert status == 2 and f"class.json is {words}" in printed and room.everything() == before


def test_after_a_kill_at_any_point_the_next_run_tells_the_changes_and_tidies_up(room):
    for moves in count():
        room.out = room.folder / f"results{moves}"
        room.grade({ANN: 4, BO: 0})
        late = room.download({"sampleann_4242_9100_": 1}, "late.zip")
        if not room.killed_after(moves, late):
            break
        status, printed = room.grade(late)
        assert status == 0 and "from 96 to 99" in printed and "edited" not in printed
        assert not (room.out / ".pokerlab" / "unfinished").exists()
        assert all(path.suffix != ".tmp" for path in room.everything())
    assert moves > 5


def test_an_older_download_does_not_displace_later_mail(room):
    for students in ({ANN: 1}, {"4242/": 2}, {"sampleann_4242_8000_": 3}):
        room.grade(students)
    assert room.column("total") == {"4242": "98"}


def test_site_does_not_replace_another_download_with_the_same_names(room):
    room.grade({ANN: 1})
    room.grade({ANN: 2}, "--site", "canvas")
    room.grade("--forget", "submissions.zip")
    assert room.column("total") == {"4242": "99"}


def test_a_stray_file_stays_noted_after_a_later_download(room):
    room.grade({ANN: 0, "mine": {".txt": ""}})
    assert "mine.txt" in room.grade({BO: 0})[1]


def test_older_files_that_cannot_be_checked_do_not_hold_up_newer_ones(room):
    room.grade({ANN: work(note="crash the checker")})
    assert room.grade({"sampleann_4242_9100_": 1})[0] == 0


def test_repeating_a_command_that_stopped_forgets_only_one_download(room):
    for number, lost in enumerate((9, 4, 30), 1):
        room.grade({f"sampleann_4242_900{number}_": lost})
    room.override(HEADER + "4242,totl,90,")
    assert room.grade("--forget", "submissions.zip")[0] == 2
    room.override(HEADER)
    assert room.grade("--forget", "submissions.zip")[0] == 0
    assert room.column("total") == {"4242": "96"}
