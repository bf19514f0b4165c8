"""The mark by which grade knows that the starter was made with a teacher's settings."""

import pytest
from helpers.classroom import work
from helpers.sample_class import ANN, BO, CY
from helpers.support import SOLUTION

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files

RUBRIC = "[points]\npokerhand = 25\ncard = 15\n"


def from_a_starter(room, settings):
    """Return work whose constants.py is that of a starter with these settings, saved on Windows."""
    room.cli("starter", room.folder / "starter", "--settings", room.file("made.toml", settings))
    constants = (room.folder / "starter" / "constants.py").read_text(encoding="utf-8")
    return work(4) | {"constants.py": constants.replace("\n", "\r\n").encode("utf-8-sig")}


def test_the_mark_is_a_comment_and_the_usual_starter_has_none():
    usual, own = (starter_files(one)["constants.py"] for one in (Assignment(), Assignment(slip=1)))
    (added,) = set(own.splitlines()) - set(usual.splitlines())
    assert added.startswith("# ") and "Settings" not in usual + SOLUTION["constants.py"]


def test_grade_stops_and_asks_for_the_settings(room):
    marked = from_a_starter(room, RUBRIC)
    status, printed = room.grade({ANN: marked, BO: marked, CY: 0})
    assert status == 2 and "2 of 3 submissions" in printed and "--settings" in printed
    assert room.checks == 0 and room.grade()[0] == 2
    status, printed = room.grade("--settings", room.file("s.toml", f"notes = 'Due'\n{RUBRIC}"))
    assert status == 0 and "starter" not in printed and room.column("card")["4242"] == "15"


@pytest.mark.parametrize("settings", ["", "slip = 0.5"])
def test_other_settings_are_one_note(room, settings):
    marked = from_a_starter(room, RUBRIC)
    status, printed = room.grade({ANN: marked, BO: marked}, "--settings", room.file("s", settings))
    assert status == 0 and printed.count("made with other settings") == 1
    assert "made with other settings" in room.grade()[1]


def test_a_few_marks_stop_nothing(room):
    assert room.grade({ANN: from_a_starter(room, RUBRIC), BO: 0, CY: {"p.rar": ""}})[0] == 1
    assert room.column("total")["4242"] == "96"


def test_work_that_cannot_be_read_does_not_outvote_the_marks(room):
    students = {ANN: from_a_starter(room, RUBRIC), BO: {"p.rar": ""}, CY: {"p.rar": ""}}
    assert room.grade(students)[0] == 2


def test_a_starter_whose_only_setting_is_its_notes_is_marked_too(room):
    assert room.grade({ANN: from_a_starter(room, "notes = 'Due on Monday'")})[0] == 2
