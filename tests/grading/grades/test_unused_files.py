"""Files that a student sent and that were not graded."""

import re

import pytest
from helpers.classroom import Classroom, work
from helpers.corpus import NO_LOW_ACE, edited
from helpers.sample_class import (
    ANN,
    BO,
    BRIGHTSPACE,
    CANVAS,
    HEADER,
    ON_BRIGHTSPACE,
    ON_MOODLE,
    filled,
    fresh,
    uploaded,
)
from helpers.support import SOLUTION, under, zip_of

from pokerlab.assignment.starter import starter_text

LATER = "sampleann_4242_9100_"
HAND = "class PokerHand(Deck):\n    lost = {}\n"
GRADED = work() | {"pokerhand.py": HAND.format(9)}
BETTER = HAND.format(1)
NO_CLASS = "lost = 1\nprint(lost)\n"  # A variable that is never used would not count as work.


def zipped(files):
    return {"project4.zip": zip_of(files)}


def feedback(room):
    (path,) = room.out.glob("feedback/*")
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pokerhand_final.py", BETTER),
        ("Final PokerHand v2.py", NO_CLASS),
        ("pokerhand (1).py", NO_CLASS),
        ("pokerhand_new.py.txt", NO_CLASS),
        ("hand2.py", BETTER),
        ("hand3.py", BETTER.replace("PokerHand", "Pokerhand")),
        ("PokerHands.txt", "import pokerhand\nlost = 1"),
        ("new version/mine.py", BETTER),
        ("later/pokerhand.py", NO_CLASS),
    ],
)
def test_another_version_in_the_same_zip_is_held_with_both_scores(room, path, text):
    status, printed = room.grade({ANN: zipped(GRADED | {path: text})}, *fresh(room))
    assert status == 1 and not room.upload() and "`4242,reviewed,,` (gives 91)" in printed
    assert f"{path}, which was not graded; pokerhand.py was" in printed
    assert ",card," not in printed
    assert "the checker gives 99, and without it 91" in printed and not room.column("notes")["4242"]
    (choice,) = re.findall(r"instead, add (.*) \(gives 99\)", printed)
    for rows, total in [(["4242,reviewed,,"], "91"), (re.findall("`(.*?)`", choice), "99")]:
        room.override(HEADER + "\n".join(rows))
        assert room.grade()[0] == 0 and uploaded(room) == (total, "")
        assert re.search(f"did not use .*{re.escape(path)}", feedback(room))


@pytest.mark.parametrize("lost", [9, 0])
@pytest.mark.parametrize("name", ["pokerhand_fixed.py", "fixed.py"])
def test_a_resubmission_of_one_file_under_another_name(room, name, lost):
    filled(room, {ANN: work() | {"pokerhand.py": HAND.format(lost)}}, CANVAS)
    status, printed = room.grade({LATER: {name: BETTER}}, *fresh(room))
    assert status == 1 and "Nothing in attempt 2, in submissions.zip (no. 2), was graded" in printed
    assert (f"has {name}, which was not graded" in printed) == bool(lost)
    assert f"did not use {name}" in feedback(room) and "could not be read" not in printed
    (note,) = re.findall("These files were graded.*?: (.*)", room.column("notes")["4242"])
    assert "pokerhand.py" in note and name not in note


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("scratch.py", "print(1)"),
        ("notes.py", "class Notes: lost = 1"),
        ("try_pokerhand.py", "from pokerhand import PokerHand\nlost = 1"),
        ("tests/test_card.py", "import src.card\nlost = 1"),
        ("starter/pokerhand.py", starter_text("pokerhand.py")),
        ("pokerhand_start.py", starter_text("pokerhand.py")),
        ("test3_output.txt", "lost = 1"),
        ("screenshot.png", "lost = 1"),
        ("backup/pokerhand.py", GRADED["pokerhand.py"]),
        ("run_check.py", starter_text("run_check.py")),
    ],
)
def test_a_scratch_file_asks_nothing(room, path, text):
    assert room.grade({ANN: zipped(GRADED | {path: text})})[0] == 0
    assert room.column("total") == {"4242": "91"} and not room.column("notes")["4242"]
    is_unused_code = path.endswith(".py") and not path.startswith(("backup", "run_check"))
    assert (path in feedback(room)) == is_unused_code


def test_a_scratch_file_beside_a_resubmitted_one_asks_nothing(room):
    room.grade({ANN: GRADED})
    later = zipped({"pokerhand.py": BETTER, "scratch.py": "print(1)", "notes.txt": "Fixed"})
    assert room.grade({LATER: later})[0] == 0 and room.column("total") == {"4242": "99"}


def test_a_document_in_place_of_a_resubmitted_file_is_asked_about(room):
    room.grade({ANN: GRADED})
    status, printed = room.grade({LATER: {"card.py": "# New", "pokerhand.docx": "lost = 1"}})
    assert status == 1 and "pokerhand.docx, which was not graded" in printed
    assert "score its part yourself" in printed
    assert "checker gives" not in printed and "did not use pokerhand.docx" in feedback(room)


@pytest.mark.parametrize(
    ("graded", "other"), [(9, 9), (0, 9)], ids=["the same score", "full marks"]
)
def test_a_version_that_could_not_raise_or_change_the_score_is_a_note(room, graded, other):
    files = work() | {"pokerhand.py": HAND.format(graded), "old.py": HAND.format(other) + "# Old"}
    assert room.grade({ANN: files})[0] == 0
    assert "has old.py, which was not graded" in room.column("notes")["4242"]


@pytest.mark.parametrize(
    "later", [GRADED | {"pokerhand.py": BETTER}, {"pokerhand.py": BETTER}], ids=["all", "one"]
)
def test_a_later_attempt_settles_which_version_counts(room, later):
    room.grade({ANN: GRADED | {"pokerhand_final.py": HAND.format(5)}})
    assert room.grade({LATER: later})[0] == 0
    assert ("pokerhand_final" in feedback(room)) == (len(later) == 1)


def test_a_file_that_the_tests_import_in_place_of_the_usual_one_is_the_graded_one(room):
    room.grade({ANN: GRADED})
    later = {"hands.py": HAND.format(9) + "# New", "test2b.py": "from hands import PokerHand"}
    assert room.grade({LATER: later})[0] == 0
    assert "did not use pokerhand.py." in feedback(room)
    assert "pokerhand.py" not in room.column("notes")["4242"]


def test_an_unused_file_with_a_graded_ones_name_is_told_from_it(room):
    room.grade({"ann/": under("project4/", GRADED) | {"card.py": "print(2)"}, "bo/": 0})
    assert "did not use a second card.py." in room.text("feedback/ann.txt")


def test_files_with_one_ending_are_one_choice(room):
    files = GRADED | {
        "pokerhand_2.py": BETTER,
        "card_2.py": "print(2)",
        "pokerhand_3.py": HAND.format(3),
    }
    printed = room.grade({ANN: files})[1]
    assert "card_2.py, pokerhand_2.py, which" in printed
    assert re.findall(r"gives (\d+)\)", printed) == ["91", "99", "97"]


def test_only_a_few_versions_are_checked_and_the_rest_are_named(room):
    versions = {f"pokerhand_{n}.py": f"{HAND.format(9)}# {n}" for n in range(7)}
    status, printed = room.grade({ANN: GRADED | versions})
    assert status == 1 and room.checks == 6 and "pokerhand_6.py, which was not" in printed


def test_an_answer_does_not_cover_a_version_that_comes_later(room):
    files = GRADED | {"pokerhand old.py": HAND.format(20)}
    room.grade({ON_MOODLE[0]: files})
    room.override(HEADER + "55,reviewed,,")
    assert room.grade()[0] == 0
    status, printed = room.grade({ON_MOODLE[0]: files | {"pokerhand new.py": BETTER}})
    assert status == 1 and "pokerhand new.py" in printed


@pytest.mark.parametrize("later", [GRADED | {"pokerhand_fixed.py": BETTER}, {"p.rar": ""}])
def test_unused_work_that_comes_after_a_total_is_asked_about(room, later):
    room.override(HEADER + "4242,total,80,")
    room.grade({ANN: GRADED})
    status, printed = room.grade({LATER: later})
    assert status == 1 and "not all of which the checker has scored" in printed


def test_a_student_reads_that_an_archive_was_not_opened(room):
    status, printed = room.grade({ANN: GRADED | {"fixed.rar": ""}})
    assert status == 1 and "fixed.rar was not opened" in printed
    assert "did not use fixed.rar" in feedback(room)
    room.grade({LATER: {"again.rar": ""}})
    assert "newest attempt could not be read: again.rar was not opened" in feedback(room)


def test_a_missing_file_is_asked_about_with_what_came_instead(room):
    room.grade({ANN: {"card.py": "", "answers.docx": ""}, BO: {"card.py": ""}})
    review = room.column("review")
    assert "There is no test2a.py" in review["4242"] and "also sent answers.docx." in review["4242"]
    assert "also sent" not in review["4243"]


@pytest.mark.slow
def test_with_the_real_checker(cli, tmp_path):
    room = Classroom(cli, tmp_path)
    files = edited(NO_LOW_ACE) | {"pokerhand_final.py": SOLUTION["pokerhand.py"], "tmp.py": "1 / 0"}
    printed = room.grade(room.file("class.zip", zip_of(under(ANN, files))))[1]
    assert (
        "(gives 96.8)" in printed
        and "`4242,pokerhand,35,Scored with pokerhand_final.py. " in printed
    )
    assert "did not use pokerhand_final.py, tmp.py." in feedback(room)


@pytest.mark.parametrize(
    ("prefix", "text", "folder"),
    [("ann/", "", "ann"), (ANN, "", "4242"), (ON_BRIGHTSPACE[0], BRIGHTSPACE, "20067930")],
    ids=["name", "id", "the gradebook's id"],
)
def test_the_folder_that_is_suggested_for_missing_files(room, prefix, text, folder):
    printed = room.grade({prefix: {"card.py": ""}}, *(fresh(room, text) if text else ()))[1]
    assert f"Use a folder named {folder}." in printed


def test_a_name_outweighs_a_class_that_was_pasted_in(room):
    room.grade({ANN: GRADED | {"test3_new.py": HAND.format(1)}})
    assert "test3_new.py, which was not graded; test3.py was" in room.column("notes")["4242"]


def test_a_version_that_the_checker_does_not_support_has_no_score_to_suggest(room):
    printed = room.grade({ANN: GRADED | {"pokerhand_2.py": "provisional()"}})[1]
    assert "score its part yourself" in printed and "None" not in printed


@pytest.mark.parametrize("text", [BETTER, starter_text("pokerhand.py")], ids=["work", "starter"])
def test_a_file_with_the_usual_name_that_nothing_imports(room, text):
    own_name = {"hands.py": HAND.format(9), "test2b.py": "from hands import PokerHand"}
    room.grade({ANN: work() | own_name | {"pokerhand.py": text}})
    said = " ".join(room.rows()["4242"].values())
    assert ("pokerhand.py, which was not graded; hands.py was" in said) == (text == BETTER)


def test_a_version_that_is_lost_from_the_results_folder_stops_the_run(room):
    download = room.download({ANN: GRADED | {"pokerhand_final.py": BETTER}})
    room.grade(download, *fresh(room))
    (saved,) = (
        path
        for path, data in room.everything().items()
        if data == BETTER.encode() and path.parent.name == "files"
    )
    saved.unlink()
    status, printed = room.grade()
    assert (
        status == 2
        and "no. 1, submissions.zip, is missing or damaged" in printed
        and not room.upload()
    )
    assert room.grade(download)[0] == 1
