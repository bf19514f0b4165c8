"""A run or a check that fails: at a bad row or export, on a faulty disk, or in the checker."""

import errno
import os
import sys
from pathlib import Path

import pytest
from helpers.classroom import work
from helpers.sample_class import (
    ANN,
    BO,
    BO_LATE,
    CANVAS,
    HEADER,
    filled,
    fresh,
    uploaded,
)


def test_a_run_that_stops_at_a_mistyped_row_keeps_what_it_was_given(room):
    filled(room, {ANN: 2}, CANVAS)
    room.override(HEADER + "4243,adjst,-10%,Late")
    status, printed = room.grade({BO_LATE: 0}, *fresh(room, CANVAS, "0"))
    assert status == 2 and "is kept" in printed and not list(room.out.glob("upload/*"))
    room.override(HEADER + "4243,adjust,-10%,Late")
    assert room.grade()[0] == 0 and uploaded(room) == ("", "90")


def test_a_run_that_stops_at_a_bad_export_says_that_it_kept_nothing(room):
    filled(room, {ANN: 2}, CANVAS)
    status, printed = room.grade({BO_LATE: 0}, *fresh(room, "name,grade\nAnn,1\n"))
    assert status == 2 and "kept nothing" in printed and not list(room.out.glob("upload/*"))
    assert room.grade()[0] == 0 and uploaded(room) == ("98", "")


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_full_disk(room, monkeypatch):
    download = room.download({ANN: 0})
    monkeypatch.setattr(Path, "write_bytes", failing(errno.ENOSPC))
    status, printed = room.grade(download)
    assert status == 2 and f"{room.out}: cannot write" in printed
    assert os.strerror(errno.ENOSPC) in printed


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock")
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_disk_that_cannot_lock(room, monkeypatch, code):
    room.grade({ANN: 0})
    monkeypatch.setattr("fcntl.flock", failing(code))
    status, printed = room.grade()
    assert status == 2 and f"{room.out}: cannot lock" in printed and os.strerror(code) in printed


def test_a_read_only_folder_is_not_blamed_on_its_disk(room, monkeypatch):
    room.grade({ANN: 0})
    real_open = Path.open

    def open_for_reading_only(path, mode="r", *args, **options):
        """Permissions would not stop root, whom the tests may run as."""
        opener = real_open if mode.startswith("r") else failing(errno.EACCES)
        return opener(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open_for_reading_only)
    monkeypatch.setattr("filelock.FileLock.acquire", failing(errno.EACCES))
    status, printed = room.grade()
    assert status == 2 and "cannot write to this folder" in printed and "disk" not in printed


@pytest.mark.parametrize("error", [AssertionError, ZeroDivisionError, StopIteration, MemoryError])
def test_a_check_that_fails_in_any_way_costs_nobody_else_their_grade(room, monkeypatch, error):
    def check(submission, assignment):
        if b"Fail" in submission.files["card"][1]:
            raise error
        return room.check(submission, assignment)

    monkeypatch.setattr("pokerlab.grading.grades.checking.check", check)
    assert filled(room, {ANN: work(note="Fail"), BO: 4}, CANVAS) == ("", "96")
    assert error.__name__ in room.column("review")["4242"] and not room.column("total")["4242"]
