"""Installed in each way, on each Python, in an awkward folder and on an awkward console."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from itertools import cycle

import pytest
from helpers.corpus import card, edited
from helpers.isolations import require
from helpers.slip_corpus import AS_PYTHON_RUNS_IT, SLIPS
from helpers.support import ROOT, SOLUTION, python, run, under, with_libraries, write

from pokerlab import __version__
from pokerlab.checker.probe import system

DEAL = "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n"
# .ci/run names one interpreter for each version that we support.
PYTHONS = os.environ.get("POKERLAB_PYTHONS", sys.executable).split(os.pathsep)
NEWER_NAMES = """
import enum, itertools
Colour = enum.StrEnum("Colour", ["RED"])
assert [*itertools.batched(f"{Colour.RED}", 2)] == [("r", "e"), ("d",)] and str(Colour.RED) == "red"
"""
NOBODY_WORKS = system.is_root() and os.path.exists("/usr/bin/python3")


def succeeds(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def use_every_command(pokerlab, interpreter, folder, env):
    def command(*words):
        return succeeds(*pokerlab, *words, cwd=folder, env=env)

    write(folder, {"deals é.txt": f"Donné ♠\n{DEAL}", **under("class/示例 é/", SOLUTION)})
    command("starter", "départ")
    assert "Score: 7/100" in run(interpreter, folder / "départ" / "check.pyz", env=env).stdout
    assert "Score: 100/100" in command("check", "class/示例 é")
    libraries = with_libraries(folder / "libraries", "--python", interpreter)
    path = os.pathsep.join([str(libraries), env["PYTHONPATH"]])
    grade = [*pokerlab, "grade", "class", "--out", "résultats ♠", "--no-sandbox"]
    assert "Graded 1 of 1" in succeeds(*grade, cwd=folder, env=env | {"PYTHONPATH": path})
    assert "示例 é,,100," in (folder / "résultats ♠" / "grades.csv").read_text(encoding="utf-8")
    assert "Player 2 wins: 1" in command("showdown", "deals é.txt")
    assert "1,302,540" in command("frequencies", "--exact")
    game = command("play", "--watch", "--hands", 9, "--seed", 1)
    assert "Showdown" in game and "\\u" not in game
    command("gradescope", "autograder.zip")
    with zipfile.ZipFile(folder / "autograder.zip") as archive:
        assert not [name for name in archive.namelist() if "solution" in name]
        archive.extractall(folder / "source")


@pytest.mark.sampled("wheel")
@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_installed(source, tmp_path):
    pytest.importorskip("hatchling")
    pytest.importorskip("build")
    if source == "git":
        if not (ROOT / ".git").exists():
            pytest.skip("this is not a git checkout")
        target = f"git+{ROOT.as_uri()}"
    else:
        succeeds(sys.executable, "-m", "build", "-n", f"--{source}", "-o", tmp_path / "dist", ROOT)
        (target,) = (tmp_path / "dist").iterdir()
    pip = (sys.executable, "-m", "pip", "--quiet")
    # Built with this environment's hatchling, to save installing another.
    succeeds(*pip, "wheel", "--no-build-isolation", "--no-deps", "-w", tmp_path / "wheel", target)
    (wheel,) = (tmp_path / "wheel").iterdir()
    assert wheel.name.startswith(f"pokerlab-{__version__}-")
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("pokerlab") for name in archive.namelist())
        packed = {ROOT / name for name in archive.namelist() if name.startswith("pokerlab/")}
    if source != "git":  # Which has only what is committed.
        files = (path for path in (ROOT / "pokerlab").rglob("*.*") if path.name[0] != ".")
        assert packed == {path for path in files if path.suffix != ".pyc"}
    if source == "sdist":
        return

    folder = tmp_path / "mon cours é"
    succeeds(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    interpreter = shutil.which("python", path=scripts)
    install = ("install", "--no-index", "--no-deps", wheel)
    succeeds(*pip, "--python", interpreter, *install, env={"PYTHONPATH": ""})
    use_every_command([scripts / "pokerlab"], interpreter, folder, {"PYTHONPATH": ""})


@pytest.mark.slow
def test_a_bare_pytest_needs_nothing_else_and_warns_of_nothing(tmp_path):
    succeeds(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    interpreter = shutil.which("python", path=scripts)
    succeeds(sys.executable, "-m", "pip", "--quiet", "--python", interpreter, "install", "pytest")
    for arguments in ([], ["test2a.py", "test2b.py"], ["."]):
        command = [scripts / "pytest", "-p", "no:cacheprovider", *arguments]
        summary = succeeds(*command, cwd=ROOT, env={"PYTHONPATH": ""}).splitlines()[-1]
        assert re.fullmatch(r"=+ \d+ passed in .* =+", summary), summary


@pytest.mark.slow
@pytest.mark.parametrize(("number", "interpreter"), list(enumerate(PYTHONS)))
def test_each_python(number, interpreter, tmp_path):
    folder = write(tmp_path / "mon cours é" / "submission", SOLUTION).parent
    env = {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": ("cp1252", "ascii")[number % 2]}
    succeeds(interpreter, "-m", "unittest", cwd=folder / "submission", env=env)
    assert "No Pair: " in succeeds(interpreter, folder / "submission" / "test3.py", env=env)
    use_every_command([interpreter, "-m", "pokerlab"], interpreter, folder, env)

    if os.name != "nt":
        (folder / "python3").symlink_to(interpreter)
        env = {"AUTOGRADER_ROOT": str(folder), "PATH": f"{folder}:{os.environ['PATH']}"}
        succeeds("bash", folder / "source" / "run_autograder", env=env | {"PYTHONPATH": ""})
        assert json.loads((folder / "results" / "results.json").read_bytes())["score"] == 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("interpreter", "isolation"),
    [*zip(PYTHONS, cycle(["landlock", "limits", "bubblewrap"])), ("/usr/bin/python3", "nobody")],
)
def test_the_same_score_on_each_python_and_under_each_isolation(interpreter, isolation, tmp_path):
    if isolation != "nobody":
        require(isolation)
    if isolation == "nobody" and not NOBODY_WORKS:
        pytest.skip("needs root, and a Python that every user can run")
    rows = ("newer Pythons", "the machine", "a thread pool", "reload")
    unusual = [edit for row in rows for edit in AS_PYTHON_RUNS_IT[row]]
    _, slip, price, _ = SLIPS["no colon"]
    write(tmp_path, edited(*unusual, card("", NEWER_NAMES), slip))
    code = f"""from pokerlab import __version__
from pokerlab.checker.running import sandbox
from pokerlab.cli.main import main
sandbox.isolation = lambda: {isolation!r}
main()"""
    done = run(interpreter, "-c", code, "check", tmp_path, "--json", cwd=ROOT)
    assert not done.stderr
    report = json.loads(done.stdout)
    assert (report["score"], report["review"]) == (100 - price, [])


def test_without_its_libraries_grade_says_how_to_install_them(tmp_path):
    done = python("-S", "-m", "pokerlab", "grade", tmp_path, "--out", tmp_path / "out", cwd=ROOT)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "pip install ." in done.stderr


def test_unittest_at_the_root_finds_only_the_assignment():
    assert "Ran 36 tests" in python("-S", "-m", "unittest", cwd=ROOT).stderr


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "pokerlab", "play", "--watch"]
    done = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.timeout(60)
@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_at_the_table():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-u", "-m", "pokerlab", "play", "--bots", "1"]
    with subprocess.Popen(command, cwd=ROOT, **pipes) as game:
        assert any(b"Pot" in line for line in game.stdout)
        game.send_signal(signal.SIGINT)
        assert b"Final chips" in game.stdout.read() and game.stderr.read() == b""
    assert game.returncode == 0
