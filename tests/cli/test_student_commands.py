"""starter, check and submit, as a student meets them."""

import json
import re
import shutil
import zipfile

import pytest
from helpers.corpus import NO_LOW_ACE, edited
from helpers.support import ROOT, SOLUTION, python, write

from pokerlab.assignment.rubric import POINTS
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.checker.output.text_report import DOES_NOT_RUN, render


@pytest.fixture
def folder(cli, tmp_path):
    assert cli("starter", tmp_path / "mon projet é")[0] == 0
    return tmp_path / "mon projet é"


def test_the_starter_runs_and_fails_helpfully(folder):
    assert {p.name for p in folder.iterdir()} == {
        *SOLUTION,
        "assignment.html",
        "assignment.md",
        "check.pyz",
        "run_check.py",
    }
    assert "'<' not supported" in python("-S", "-m", "unittest", cwd=folder).stderr
    assert python("-S", "test3.py", cwd=folder).stdout.endswith("Straight Flush: 0\n")
    done = python("-S", folder / "check.pyz", cwd=folder.parent)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(
        "Score: 7/100\n\ncard  0/5\n  - card.py, line 15: Card has no __lt__"
    )
    assert done.stdout.count("\n") < 40 and "\x1b" not in done.stdout


@pytest.mark.slow
def test_from_an_editor_and_asking_for_help(cli, folder):
    write(folder, {"random.py": "raise SystemExit"})
    done = python("-S", folder / "run_check.py", env={"COLUMNS": "50"})
    assert (done.returncode, done.stderr) == (0, "") and "Score: 7/100" in done.stdout
    assert max(map(len, done.stdout.splitlines())) < 50
    for word in ("help", "--help"):
        assert "submit" in python("-S", folder / "check.pyz", word).stdout
    status, out, _ = cli()
    assert status == 0 and "frequencies" in out


def test_one_version_everywhere(cli, folder, tmp_path):
    status, out, _ = cli("--version")
    assert status == 0 and re.fullmatch(r"pokerlab \d+\.\d+\.\d+\n", out)
    assert python("-S", folder / "check.pyz", "--version").stdout == out
    cli(
        "grade",
        write(tmp_path / "class" / "ann", SOLUTION).parent,
        "--out",
        tmp_path / "out",
        "--no-sandbox",
    )
    for name in ("report.html", "students/ann.html", "feedback/ann.txt"):
        assert out.strip() in (tmp_path / "out" / name).read_text(encoding="utf-8")


def test_submit_packs_helpers_and_files_with_other_names(cli, folder):
    files = edited(
        ("test3.py", "import math", "import maths as math"), ("deck.py", "", "import extra")
    )
    files["main.py"], files["maths.py"] = files.pop("test3.py"), "from math import *"
    (write(folder, files | {"extra.py": ""}) / "test3.py").unlink()
    out = cli("submit", folder)[1]
    assert out.endswith("99/100.\n") and "Left out" not in out and "missing" not in out
    with zipfile.ZipFile(folder / "project4.zip") as archive:
        assert set(archive.namelist()) == {*files, "extra.py"}


def test_the_repository_itself(cli):
    status, out, err = cli("check", ROOT, "--json")
    assert (status, json.loads(out)["review"], err) == (0, [], "")


def test_neither_the_folder_nor_the_zipapp_holds_the_solution(folder):
    with zipfile.ZipFile(folder / "check.pyz") as archive:
        text = b"".join(map(archive.read, archive.namelist()))
    text += b"".join(path.read_bytes() for path in folder.glob("*.py"))
    secrets = ["self.rank < other.rank", "a == b and d == e", "ace_is_low = ", "a.suit == b.suit"]
    for secret in [*secrets, "test_two_pair_xxyzz", "counts[hand.hand_type]"]:
        assert secret in "".join(SOLUTION.values()) and secret.encode() not in text


def test_what_the_starter_gives_behaves_as_the_root_files_do(folder):
    code = """import constants, deck, test2b
print([item for item in vars(constants).items() if item[0].isupper()], deck.Deck())
deck.random.seed(1); cards = deck.Deck(); cards.shuffle(); print(cards.deal(), len(cards))
for arguments in (1, "C"), ("C", 9), (9, "x"):
    try: deck.Card(*arguments)
    except ValueError as error: print(error)
test2b.PokerHand = print
try: test2b.type_of("10C JD QH KS AC")
except AttributeError: print("done")"""
    given, solved = (python("-c", code, cwd=place).stdout for place in (folder, ROOT))
    assert given == solved and given.endswith("[10C, JD, QH, KS, AC]\ndone\n")


def test_starter_never_overwrites(cli, tmp_path):
    write(tmp_path, {"test3.py": "mine"})
    status, _, err = cli("starter", tmp_path)
    assert status == 2 and "test3.py" in err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_each_step_raises_the_score_and_points_to_the_next(cli, folder):
    steps, score = ["card", "test2a", "pokerhand", "test2b", "test3"], 7
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        write(folder, {f"{step}.py": SOLUTION[f"{step}.py"]})
        status, out, _ = cli("check", folder)
        out = out.removeprefix(DOES_NOT_RUN)
        before, score = score, int(out.split()[1].partition("/")[0])
        assert score > before and out.split()[2] == (following or "Full")
    assert (status, score) == (0, 100)


def test_submit_then_check_the_zip(cli, folder):
    write(folder, {**edited(NO_LOW_ACE), "notes.py": "", "project4.zip": "an earlier one"})
    (folder / "test3.py").unlink()
    done = python("-S", "check.pyz", "submit", cwd=folder)
    assert "missing test3.py" in done.stdout and "notes.py" in done.stdout
    assert done.stdout.endswith("Hand in project4-2.zip. It scores 85.8/100.\n")
    assert (folder / "project4.zip").read_bytes() == b"an earlier one"
    with zipfile.ZipFile(folder / "project4-2.zip") as archive:
        assert set(archive.namelist()) == set(SOLUTION) - {"test3.py"}

    status, out, _ = cli("check", folder / "project4-2.zip", "--json")
    result = json.loads(out)
    assert (status, result["score"], result["max_score"]) == (1, 85.8, 100)
    assert [(part["name"], part["max_score"]) for part in result["parts"]] == list(POINTS.items())
    (finding,) = result["parts"][2]["findings"]
    assert set(finding) == {"message", "hand", "expected", "got", "file", "line", "code", "trace"}
    assert (finding["expected"], finding["got"]) == ("STRAIGHT", "NO_PAIR")


def test_check_leaves_the_folder_alone(cli, tmp_path):
    files = edited(("test3.py", "", "open('card.py', 'w').close()\nopen('log', 'w').close()\n"))
    assert cli("check", write(tmp_path, files))[0] == 0
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == files


def test_nothing_to_check(cli, tmp_path):
    write(tmp_path, {"a/essay.docx": "", "bad.zip": "PK", "card.py": ""})
    shutil.make_archive(tmp_path / "essay", "zip", tmp_path / "a")
    for name, cause in [
        ("a", "Found only: essay.docx"),
        ("essay.zip", "Found only: essay.docx"),
        ("bad.zip", "cannot be read"),
        ("card.py", "name the folder"),
        ("absent", "No such file"),
    ]:
        status, out, err = cli("check", tmp_path / name)
        assert (status, out) == (2, "") and cause in err


def test_the_report_puts_root_causes_first_and_keeps_text_as_text():
    parts = [
        Part("card", 5, 5, [Finding("", "a note")]),
        Part("test2a", 4, 5, [Finding("", "a gap \x1b[2J")]),
        Part("test3", 0, 10, [Finding("", "a syntax error", urgent=True)]),
    ]
    text = render(Report(parts, []))
    assert text.index("syntax") < text.index("gap") < text.index("note")
    assert "\x1b" not in text and "\x1b[1;31mtest3" in render(Report(parts, []), colour=True)
