"""A fault of the machine's changes no score. It is tried again, or no score is given or saved."""

import contextlib
import csv
import errno
import os
import signal
import subprocess
import sys
import tempfile
import time

import pytest
from helpers.corpus import card, checked_afresh, edited, suite
from helpers.isolations import require
from helpers.slip_corpus import SLIPS
from helpers.support import ROOT, SOLUTION, python, under, write

from pokerlab.checker.running import observer, sandbox
from pokerlab.checker.running.kernel import bubblewrap
from pokerlab.checker.scoring import repair

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends signals")


@pytest.fixture
def isolate(monkeypatch):
    return lambda kind: monkeypatch.setattr(sandbox, "isolation", lambda: kind)


@pytest.fixture
def grade(cli, tmp_path):
    """Grade one right submission. Return its total, and how many results are now saved."""
    write(tmp_path / "in", under("ann/", SOLUTION))

    def grade():
        cli("grade", tmp_path / "in", "--out", tmp_path / "out", "--no-sandbox")
        return outcome(tmp_path / "out")

    return grade


def outcome(out):
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    saved = (path.read_text() for path in out.glob(".pokerlab/cache/*"))
    return row["total"], sum('"parts": ' in text for text in saved)


def in_card_py(line):
    return line.startswith(b'{"": ["JobStep", "card 1"')


@contextlib.contextmanager
def signalling(name, times=1000, when=in_card_py):
    """Signal a probe as it sends a certain line. If that is fatal, nothing more is heard."""
    receive, hits = sandbox.Child.receive, []

    def receive_and_signal(child, patience):
        line = receive(child, patience)
        if line and len(hits) < times and when(line):
            hits.append(line)
            os.killpg(child._process.pid, getattr(signal, name))
            if name == "SIGKILL":
                while receive(child, 60):
                    pass
                child._lines.put(b"")
        return line

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox.Child, "receive", receive_and_signal)
        yield
    assert hits


def driver(*statements):
    """The arguments for a Python that runs pokerlab after these statements."""
    imports = (
        "from pokerlab.checker.running import observer, sandbox\nfrom pokerlab.cli.main import main"
    )
    return ["-c", "\n".join([imports, *statements, "raise SystemExit(main())"])]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_no_room_for_a_scratch_folder(grade, isolate, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    isolate("limits")
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "mkdtemp", full)
        assert grade() == ("", 0)
    assert grade() == ("100", 1)


DATABASE = (
    "import sqlite3\nsqlite3.connect('db').execute('create table t as select zeroblob(999999)')"
)
LOG = "open('log', 'w').write('x' * 2**20)"


@pytest.mark.parametrize(
    ("room", "edits"),
    [
        (8 << 10, []),
        (512 << 10, [card("", LOG)]),
        (512 << 10, [suite('self.assertEqual(type_of("4S 4H 5D 7C JS"), ONE_PAIR)', LOG)]),
        (512 << 10, [card("", DATABASE)]),
    ],
    ids=["as the files are copied", "on import", "in a test", "in SQLite"],
)
def test_a_disk_that_fills_within_the_students_limit(room, edits, monkeypatch):
    require("bubblewrap")
    monkeypatch.setattr(bubblewrap, "SCRATCH_BYTES", room)
    monkeypatch.setattr(bubblewrap, "command", bubblewrap.command.__wrapped__)
    with pytest.raises(observer.MachineFault, match="No space left"):
        checked_afresh(edited(*edits))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_one_signal_changes_nothing(name, grade):
    with signalling(name, times=1):
        assert grade() == ("100", 1)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kind"), [("SIGINT", "limits"), ("SIGSTOP", None)])
def test_a_probe_that_is_always_interrupted_or_paused_goes_on(name, kind, grade, isolate):
    isolate(kind or sandbox.isolation())
    with signalling(name):
        assert grade() == ("100", 1)


@pytest.mark.parametrize("kind", ["bubblewrap", pytest.param("limits", marks=pytest.mark.slow)])
def test_a_probe_that_is_always_killed_gives_no_score_until_the_next_run(kind, grade, isolate):
    require(kind)
    isolate(kind)
    with signalling("SIGKILL"):
        assert grade() == ("", 0)
    assert grade() == ("100", 1)


@pytest.mark.slow
def test_a_kill_while_a_slip_is_being_repaired(monkeypatch):
    edits, slip, price, _ = SLIPS["_card"]
    begun, judge = [], repair.is_an_improvement
    monkeypatch.setattr(
        repair, "is_an_improvement", lambda *given: begun.append(1) or judge(*given)
    )
    with signalling("SIGKILL", 1, lambda _: begun):
        assert checked_afresh(edited(*edits, slip)).score == 100 - price
    begun.clear()
    with signalling("SIGKILL", when=lambda _: begun), pytest.raises(observer.MachineFault):
        checked_afresh(edited(*edits, slip))


PAUSE_IN_MID_JOB = """
import signal, threading, time, types
heard, add = [], observer.Seen.add
observer.Seen.add = lambda *arguments: heard.append(threading.get_ident()) or add(*arguments)
def monotonic():
    now = time.monotonic()
    if heard[:1] == [threading.get_ident()]:
        heard[0] = None
        signal.raise_signal(signal.SIGSTOP)
    return now
sandbox.time = types.SimpleNamespace(time=time.time, monotonic=monotonic)
"""


@pytest.mark.slow
@pytest.mark.timeout(120)
def test_grade_is_paused_for_longer_than_every_limit(tmp_path):
    write(tmp_path / "in", under("ann/", SOLUTION))
    code = driver("observer.BACKSTOP_SECONDS = 15", PAUSE_IN_MID_JOB)
    command = [
        sys.executable,
        *code,
        "grade",
        tmp_path / "in",
        "--out",
        tmp_path / "out",
        "--no-sandbox",
    ]
    with subprocess.Popen(command, cwd=ROOT) as process:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        time.sleep(16)
        process.send_signal(signal.SIGCONT)
    assert outcome(tmp_path / "out") == ("100", 1)


def test_the_next_run_clears_what_a_killed_one_left(tmp_path, monkeypatch):
    names = ["pokerlab-scratch-old", "pokerlab-scratch-in-use", "someone-elses"]
    write(tmp_path, {f"{name}/card.py": "" for name in names})
    for name in names[::2]:
        os.utime(tmp_path / name, (0, time.time() - sandbox.STALE_SECONDS - 1))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    sandbox._remove_stale_folders.cache_clear()
    with sandbox.started("", "limits"):
        pass
    assert {folder.name for folder in tmp_path.iterdir()} == set(names[1:])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sabotage", "words"),
    [
        ("observer._START = '1 / 0'", "probe: ZeroDivisionError"),
        (
            "observer._START = observer._START.replace('main(jobs)', "
            "'main.__globals__.update(Classes=None); main(jobs)')",
            "probe: TypeError",
        ),
    ],
    ids=["as it starts", "in a job"],
)
def test_debug_shows_why_the_probe_failed(sabotage, words, tmp_path):
    command = [*driver(sabotage), "check", write(tmp_path, {"card.py": ""})]
    quiet, loud = (python(*command, cwd=ROOT, env={"POKERLAB_DEBUG": on}) for on in ("", "1"))
    assert (quiet.returncode, quiet.stdout, quiet.stderr.count("\n")) == (2, "", 1)
    assert words in loud.stderr and "\nTraceback" in loud.stderr
