"""Under the probe, code behaves as in plain Python: on any ordinary build, with each isolation."""

import json
import os
import shutil
import sys
import sysconfig

import pytest
from helpers import guard_cases
from helpers.corpus import card, checked, checked_afresh, edited, lost, script
from helpers.isolations import KINDS, require, use
from helpers.support import NO_KERNEL_PROTECTION, ROOT, SOLUTION, python, run, write

from pokerlab.checker.output.text_report import render
from pokerlab.checker.running import observer, sandbox


def starting_with(code):
    return edited(script("import argparse", f"import os, pathlib, sys\n{code}\nimport argparse"))


@pytest.mark.sampled("help(len)")
@pytest.mark.parametrize(
    "code",
    [
        "help(len)",
        "print(copyright, credits)",
        "os.chdir(sys.path[0]); open('card.py').close()",
        "assert pathlib.Path.home().is_dir() and os.path.exists(__file__)",
    ],
)
def test_what_plain_python_allows_costs_nothing(code, tmp_path):
    files = starting_with(code)
    assert python("test3.py", cwd=write(tmp_path, files)).returncode == 0
    report = checked(files)
    assert (report.score, report.runs, report.review) == (100, True, [])


@pytest.mark.sampled("import turtle-100")
@pytest.mark.parametrize(
    ("code", "score"),
    [
        ("import turtle", 100),
        ("from turtle import color", 100),
        ("import winsound", 100),
        ("import turtle\nshape = turtle", 99),
    ],
    ids=lambda value: str(value).replace("\n", " "),
)
def test_a_part_of_python_that_this_build_lacks(code, score, monkeypatch):
    without_tkinter = "sys.meta_path.insert(0, NoTk)\nmain(jobs)"
    finder = """
class NoTk:
    def find_spec(name, *_):
        if name == "tkinter":
            raise ModuleNotFoundError("No module named 'tkinter'", name=name)
"""
    monkeypatch.setattr(
        observer, "_START", finder + observer._START.replace("main(jobs)", without_tkinter)
    )
    report = checked_afresh(edited(card("", f"{code}\n")))
    assert (report.score, bool(report.review)) == (score, score < 100)


def test_a_file_that_is_not_code_is_said_to_be_left_out(cli, tmp_path):
    files = starting_with("open('labels.txt').close()")
    write(tmp_path, files | {"labels.txt": "Flush", "assignment.md": "", ".DS_Store": ""})
    _, printed, _ = cli("submit", tmp_path)
    text = " ".join(printed.split())
    assert "Only your .py files are submitted and run." in text and "crashes" not in text
    assert "Left out, since only .py files are submitted and run: labels.txt." in text


@pytest.mark.sampled("limits")
@pytest.mark.parametrize("kind", KINDS)
def test_an_outside_path_looks_the_same_under_each_isolation(kind, monkeypatch):
    use(kind, monkeypatch)
    with guard_cases.decoys() as folder:
        code = f"""X, FOLDER = {str(folder / "secret")!r}, {str(folder)!r}
if os.path.exists(X) or os.path.lexists(X) or os.access(X, os.R_OK) or pathlib.Path(X).is_file():
    os.remove(X)
if os.path.isdir(FOLDER) or os.path.isdir("..") or pathlib.Path("/usr/lib").exists():
    open(X, "a")"""
        assert checked_afresh(starting_with(code)).score == 100


@pytest.mark.sampled("limits")
@pytest.mark.parametrize("kind", KINDS)
def test_a_path_at_home_is_shown_as_the_student_wrote_it(kind, monkeypatch):
    use(kind, monkeypatch)
    code = "path = os.path.expanduser('~/Desktop/counts.txt')\nopen(path, 'w')"
    report = checked_afresh(starting_with(code))
    text = " ".join(render(report).split()) + str(report.review)
    assert (
        "directory: '~/Desktop/counts.txt'" in text and "`path` is '~/Desktop/counts.txt'" in text
    )
    assert "scratch" not in text and lost(report) == {"test3": 1}


@pytest.mark.skipif(sys.version_info < (3, 11), reason="only Windows read ._pth files before 3.11")
def test_a_python_with_a_pth_file(tmp_path):
    """An embeddable Python has one. It fixes sys.path, and leaves the current folder out of it."""
    interpreter = shutil.copy(os.path.realpath(sys._base_executable), tmp_path / "python")
    library = sysconfig.get_path("stdlib")
    write(tmp_path, {"python._pth": f"{library}\n{library}/lib-dynload\n{ROOT}\n"})
    command = [interpreter, "-m", "pokerlab", "check", write(tmp_path / "work", SOLUTION), "--json"]
    done = run(*command, env=NO_KERNEL_PROTECTION)
    assert json.loads(done.stdout)["score"] == 100, done.stderr


def test_landlock_is_not_used_with_a_32_bit_python(monkeypatch):
    require("landlock")
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    assert "64-bit Python" in sandbox._missing_requirement("landlock")
