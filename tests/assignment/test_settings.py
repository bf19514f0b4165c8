"""A teacher's settings: the file, and everything that must agree with it."""

import csv
import json
import zipfile

import pytest
from helpers.corpus import NO_LOW_ACE, edited
from helpers.support import ROOT, SOLUTION, python, run, under, write

from pokerlab.assignment.rubric import POINTS
from pokerlab.assignment.settings import Assignment, load
from pokerlab.assignment.starter import handout, starter_files

PROJECT_6 = """title = "Project 6"
ace_low = "either"
[points]
card = 2.5
test2a = 2.5
pokerhand = 20
test2b = 10
test3 = 5
comments = 5
indentation = 0
submission = 5
"""


def read(tmp_path, content):
    return load(write(tmp_path, {"s.toml": content}) / "s.toml")


def test_the_written_defaults_change_nothing(cli, tmp_path):
    assert cli("settings", tmp_path / "s.toml")[0] == 0
    assert load(tmp_path / "s.toml") == Assignment() == load(None)
    assert "exists" in cli("settings", tmp_path / "s.toml")[2]
    assert handout(Assignment()) == (ROOT / "docs/assignment.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_people_save_it(tmp_path, encoding):
    text = PROJECT_6.replace('"Project 6"', "“Project 6”").replace("\n", "\r\n")
    found = read(tmp_path, text.encode(encoding))
    assert found == read(tmp_path, PROJECT_6) == Assignment.from_json(found.to_json())
    assert (found.total, found.zip_name) == (50, "project6.zip")


def test_a_file_in_another_encoding_is_told_how_to_be_saved(tmp_path):
    with pytest.raises(ValueError, match=r"line 2 is not valid UTF-8.*Save As"):
        read(tmp_path, 'slip = 0.5\ntitle = "Projet numéro 4"'.encode("cp1252"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('titel = "x"', "no setting titel. The settings are title, "),
        ("[points]\npoker_hand = 3", "no setting points.poker_hand.* go only .*pokerhand"),
        ("pokerhand = 3", "no setting pokerhand"),
        ("[points]\nslip = 0.5", "no setting points.slip"),
        ("[by_hand]\nTotal = 5", "by_hand.Total: that name has another meaning"),
        ("[by_hand]\nattempt = 5", "by_hand.attempt: that name has another meaning"),
        ("[by_hand]\nKeep = 5", "by_hand.Keep: that name has another meaning"),
        ("[by_hand]\nnotes = 'x'", "notes is a setting, which goes above"),
        ("notes = 5", "notes must be text"),
        ("points = 50", "points is a table"),
        ("[points]\ncard = -1", "points.card must be a number from 0"),
        ('[points]\ncard = "5"', "points.card must be a number"),
        ("[points]\ncard = true", "points.card must be a number"),
        ("[points]\ncard = nan", "points.card must be a number"),
        ("slip = 25", "slip must be a number from 0 to 1"),
        ("ace_low = false", 'ace_low must be "required" or "either"'),
        ("title = 6", "title must be plain text"),
        ("\ntitle = Project 6\n", "line 2.*title = Project 6"),
        ("[points]\n" + "".join(f"{part} = 0\n" for part in POINTS), "at least one part"),
        pytest.param("#" * 70_000, "over the limit of 64 KB", id="large"),
    ],
)
def test_refusals(tmp_path, text, words):
    with pytest.raises(ValueError, match=f"s.toml: .*{words}"):
        read(tmp_path, text)


def test_prices_scale(tmp_path):
    usual, own = Assignment(), read(tmp_path, PROJECT_6)
    assert [usual.slip_price("pokerhand", n) for n in range(4)] == [0, 8.75, 9.75, 10.75]
    assert [own.slip_price("pokerhand", n) for n in range(3)] == [0, 5, 5.5]
    assert (own.point, own.scaled("pokerhand", 7)) == (0.5, 4)
    assert Assignment(slip=0).slip_price("card", 1) == 1


def test_a_part_worth_nothing_is_left_out(tmp_path):
    files = starter_files(read(tmp_path, 'title = "Live coding"\n[points]\ntest3 = 0\ntest2a = 0'))
    assert not [text for text in [*files, *files.values()] if "test3" in text or "test2a" in text]
    assert "2. **pokerhand.py.**" in files["assignment.md"]
    compile(files["card.py"].encode(), "card.py", "exec")


@pytest.mark.slow
def test_one_file_changes_everything(cli, tmp_path):
    work = edited(
        NO_LOW_ACE,
        ("card.py", "        self.rank = rank", "        if 1:\n         self.rank = rank"),
    )
    write(tmp_path, {"s.toml": PROJECT_6, **under("class/a/", work), **under("submission/", work)})
    settings, folder = ("--settings", tmp_path / "s.toml"), tmp_path / "starter"
    cli("starter", folder, *settings)
    texts = [
        path.read_text(encoding="utf-8") for path in folder.iterdir() if "check" not in path.name
    ]
    assert all("Project 6" in text and "Project 4" not in text for text in texts)
    page = (folder / "assignment.md").read_text(encoding="utf-8")
    assert "worth 50 points" in page and "indentation" not in page and "or not" in page

    done = python("-S", write(folder, work) / "check.pyz", "submit")
    assert done.returncode == 0 and "project6.zip. It scores 50/50." in done.stdout

    def total(*flags):
        cli("grade", tmp_path / "class", "--out", tmp_path / "out", "--no-sandbox", *flags)
        with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        return row["total"], "indentation" in row

    assert [total(), total(*settings)] == [("94.8", True), ("50", False)]

    assert "50-point" in cli("gradescope", tmp_path / "a.zip", *settings)[1]
    for bundle in (folder / "check.pyz", tmp_path / "a.zip"):
        with zipfile.ZipFile(bundle) as archive:
            assert not [n for n in archive.namelist() if "/game/" in n or "/grading/" in n]
            archive.extractall(tmp_path / "source")
    run("bash", tmp_path / "source/run_autograder", env={"AUTOGRADER_ROOT": str(tmp_path)})
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert (results["score"], len(results["tests"])) == (50, 7)
    assert set(SOLUTION) == set(zipfile.ZipFile(folder / "project6.zip").namelist())


def test_notes_and_parts_by_hand(cli, tmp_path):
    text = "notes = '''\n**Due** $5 {{card}}\n\n1. Ask\n'''\n[by_hand]\n'design|s' = 10\nunused = 0"
    settings = read(tmp_path, text)
    page = handout(settings)
    assert page.startswith("# Project 4: Poker Hands\n\n**Due** $5 {{card}}\n\n1. Ask\n\nTeach")
    assert "worth 110 points" in page and "| design\\|s | 10 |" in page and "unused" not in page
    assert Assignment.from_json(settings.to_json()) == settings
    status, out, _ = cli(
        "check", write(tmp_path / "a", SOLUTION), "--settings", tmp_path / "s.toml"
    )
    assert status == 0 and "100/100" in out and "not in this score: design|s (10)" in out
