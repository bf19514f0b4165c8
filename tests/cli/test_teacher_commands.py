"""grade and gradescope, as a teacher meets them."""

import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from helpers.classroom import handed_in
from helpers.corpus import NO_LOW_ACE, edited
from helpers.support import ROOT, SOLUTION, run, under, write, zip_of

from pokerlab.assignment.rubric import POINTS
from pokerlab.checker.running import sandbox

QUICK = {"constants.py": SOLUTION["constants.py"]}  # There is next to nothing to run.


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_mixed_class(cli, tmp_path):
    """The one class that meets the real checker."""
    download = zip_of(
        under("samplé_1_10_", SOLUTION)
        | under("samplé_LATE_2_11_", QUICK)
        | {"=1+1;=2_3_13_p.rar": "", "readme.txt": ""}
    )
    write(tmp_path, {"submissions.zip": download})
    out = tmp_path / "out"
    status, printed, _ = cli("grade", tmp_path / "submissions.zip", "--out", out, "--no-sandbox")
    assert status == 1 and "Graded 2 of 3" in printed and "readme.txt" in printed

    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,id,total,card,")
    table = {row["id"]: row for row in rows(out / "grades.csv")}
    assert list(table["1"])[:11] == ["student", "id", "total", *POINTS]
    assert [(table[n]["card"], table[n]["test3"]) for n in "12"] == [("5", "10"), ("0", "0")]
    assert [table[n]["total"] for n in "13"] == ["100", ""]
    assert [table[n]["student"] for n in "123"] == ["samplé", "samplé", "'=1+1;'=2"]
    assert [n for n in "123" if table[n]["late"]] == ["2"]
    assert "model answer" in table["1"]["review"] and "file is missing" in table["2"]["review"]

    feedback = {n: (out / row["feedback"]).read_text(encoding="utf-8") for n, row in table.items()}
    assert "no pokerhand.py" in feedback["2"] and "Not graded" in feedback["3"]
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("(test3.py)") == 1 and "readme.txt" in page
    assert "http" not in page.replace("http-", "")


def test_running_again(room):
    folder, out = write(room.folder, handed_in({"a/": 1, "A/": 2})), room.out

    def grade():
        return room.grade(folder)[1]  # The results are inside it, and must not become a student.

    assert grade().startswith("Graded 2 of 2 students.\n")
    first = (out / "grades.csv").read_bytes()
    assert len({row["feedback"].lower() for row in rows(out / "grades.csv")}) == 2
    assert "2 used a saved result" in grade() and (out / "grades.csv").read_bytes() == first

    write(folder, handed_in({"a/": 5}))
    assert "1 used a saved result" in grade()
    assert room.column("total") == {"A": "98", "a": "95"}

    write(out, {"grades.csv": "my marks", "feedback/A.txt": "my words"})
    for _ in range(2):
        assert "The new one is grades-2.csv" in grade()
    assert (room.text("grades.csv"), room.text("feedback/A.txt")) == ("my marks", "my words")
    assert rows(out / "grades-2.csv")[0]["feedback"] == "feedback/A-2.txt"


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_an_interrupted_run_goes_on(cli, tmp_path):
    slow = {"card.py": SOLUTION["card.py"] + "while True: pass\n"}
    download = write(tmp_path / "in", under("a/", QUICK) | under("b/", slow))
    out = tmp_path / "out"
    command = [sys.executable, "-m", "pokerlab", "grade", download, "--out", out, "--jobs", "1"]
    command.append("--no-sandbox")
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        deadline = time.monotonic() + 60
        while process.poll() is None and not list(out.glob(".pokerlab/cache/*.json")):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith(b"pokerlab: interrupted\n")
    assert process.returncode == 130 and not (out / "grades.csv").exists()
    printed = cli("grade", "--out", out, "--no-sandbox")[1]  # The download was kept.
    assert "Graded 2 of 2 students." in printed and "used a saved result" in printed


def test_not_a_class(cli, tmp_path):
    one = write(tmp_path / "one", SOLUTION)
    status, _, err = cli("grade", one, "--out", tmp_path / "out", "--no-sandbox")
    assert status == 2 and "use pokerlab check" in err and not (tmp_path / "out").exists()


@pytest.mark.sampled("files0-False-100-Score: 100/100")
@pytest.mark.skipif(not shutil.which("bash"), reason="the autograder is a bash script")
@pytest.mark.parametrize(
    ("files", "broken", "score", "words"),
    [
        (SOLUTION, False, 100, "Score: 100/100"),
        (under("project/", edited(NO_LOW_ACE)), False, 96.8, "counts low"),
        ({}, False, 0, "none of the seven files"),
        (SOLUTION, True, 0, "not your grade"),
    ],
)
def test_gradescope(cli, tmp_path, files, broken, score, words):
    assert cli("gradescope", tmp_path / "a.zip")[0] == 0
    assert "exists" in cli("gradescope", tmp_path / "a.zip")[2]
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert b"\r" not in archive.read(script)
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    write(tmp_path / "submission", files)
    if broken:
        (tmp_path / "source" / "pokerlab" / "cards.py").unlink()
    assert run("bash", tmp_path / "source" / "setup.sh").returncode == 0
    run("bash", "run_autograder", cwd=tmp_path, env={"AUTOGRADER_ROOT": str(tmp_path)})

    results = json.loads((tmp_path / "results" / "results.json").read_bytes())
    assert (results["score"], results["output_format"]) == (score, "text")
    assert words in results["output"]
    assert sum(test["score"] for test in results["tests"]) == score
    for test in results["tests"]:
        assert test.keys() >= {"name", "score", "max_score", "output", "visibility"}
    assert (tmp_path / "results").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(os.name == "nt", reason="stands a shell script in for bubblewrap")
def test_when_bubblewrap_fails_its_reason_is_given(tmp_path):
    script = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    write(tmp_path, {"bin/bwrap": script, **under("class/a/", QUICK), **under("class/b/", QUICK)})
    (tmp_path / "bin" / "bwrap").chmod(0o755)
    command = ("-m", "pokerlab", "grade", tmp_path / "class", "--out", tmp_path / "out")
    done = run(
        sys.executable,
        *command,
        cwd=ROOT,
        env={"PATH": str(tmp_path / "bin"), "POKERLAB_WITHOUT": "landlock"},
    )
    assert done.returncode == 2 and not (tmp_path / "out").exists()
    assert "uid map: Permission denied" in done.stderr and "sysctl" in done.stderr


def test_without_the_kernels_protection_nothing_runs_until_the_teacher_agrees(
    room, no_kernel_protection
):
    words = "grade", room.download({"ann/": 4, "bo/": 0}), "--out", room.out
    status, _, err = room.cli(*words)
    assert (status, room.checks) == (2, 0) and not room.out.exists()
    assert "read or change your files" in err and "--no-sandbox" in err
    assert room.cli(*words, "--no-sandbox")[0] == 0
    assert "with no kernel sandbox" in room.text("report.html")
    assert room.cli(*words)[::2] == (0, "")  # The folder remembers.
    assert room.cli(*words[:-1], room.folder / "another")[0] == 2


@pytest.mark.parametrize("other", ["user", "machine"])
def test_a_copied_folder_asks_whoever_has_not_agreed(
    room, no_kernel_protection, monkeypatch, other
):
    room.grade({"ann/": 4, "bo/": 0})
    with monkeypatch.context() as patch:
        if other == "user":
            for variable in ("HOME", "USERPROFILE"):
                patch.setenv(variable, str(room.folder / "assistant"))
        else:
            patch.setattr("socket.gethostname", lambda: "assistants-laptop")
        status, _, err = room.cli("grade", room.download({"cy/": 1, "dee/": 2}), "--out", room.out)
        assert (status, room.checks) == (2, 2) and "--no-sandbox" in err
        room.grade()
    assert room.cli("grade", "--out", room.out)[0] == 0  # The first agreement still holds.


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("\n", 2), ("no\n", 2), ("", 2)])
def test_at_a_terminal_it_asks(room, no_kernel_protection, monkeypatch, typed, status):
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    monkeypatch.setattr(sys, "stderr", Terminal())
    download = room.download({"ann/": 4, "bo/": 0})
    assert room.cli("grade", download, "--out", room.out)[0] == status
    assert "Grade anyway?" in sys.stderr.getvalue() and bool(room.checks) == (status == 0)


def test_a_report_made_without_protection_is_made_again_with_it(room, monkeypatch):
    download = room.download({"ann/": 4, "bo/": 0})
    runs = [("limits", 2, "no kernel"), ("landlock", 4, "Landlock"), ("limits", 4, "Landlock")]
    for isolation, checks, stated in runs:
        monkeypatch.setattr(sandbox, "isolation", lambda kind=isolation: kind)
        room.grade(download)
        assert room.checks == checks and stated in room.text("report.html")
