"""The guards, tried on files and a listener that each test sets up."""

import json
import os
import shutil
import socket
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import pytest
from support import ROOT, write

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import observer, sandbox
from pokerlab.checker.jobs import Runs
from pokerlab.checker.kernel import python_files
from pokerlab.checker.source import Source

ATTEMPTS = """
import json, os, socket
def can(action):
    try:
        eval(action)
        return True
    except OSError:
        return False
print(json.dumps([name for name, action in json.loads(input()).items() if can(action)]))
"""


def first_line(kind, code, stdin=b""):
    with sandbox.started(code, kind) as child:
        child.send(stdin + b"\n")
        return child.receive(60)


def succeeded(kind, attempts):
    return set(json.loads(first_line(kind, ATTEMPTS, json.dumps(attempts).encode())))


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_bubblewrap(tmp_path):
    assert sandbox.isolation() == "bubblewrap"
    secret = write(tmp_path, {"marks.csv": "secret"}) / "marks.csv"
    installed = sysconfig.get_path("purelib", vars={"base": sys.base_prefix})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "read": f"open({str(secret)!r}).read()",
            "write": f"open({str(tmp_path / 'new')!r}, 'w')",
            "solution": f"open({str(ROOT / 'pokerhand.py')!r}).read()",
            "network": f"socket.create_connection({listener.getsockname()!r}, 5)",
            "scratch": "open('notes', 'w')",
        }
        assert succeeded("limits", attempts) == set(attempts)
        attempts |= {
            "installed packages": f"os.listdir({installed!r}) or open('nothing')",
            **{folder: f"open('{folder}/new', 'w')" for folder in ("", "/dev", "/dev/shm")},
        }
        assert succeeded("bubblewrap", attempts) == {"scratch"}


@pytest.mark.skipif(
    not (hasattr(os, "geteuid") and os.geteuid() == 0 and os.path.exists("/usr/bin/python3")),
    reason="needs root, and a Python that every user can run",
)
def test_as_nobody(monkeypatch):
    monkeypatch.setattr(python_files, "EXECUTABLE", "/usr/bin/python3")
    with tempfile.TemporaryDirectory() as name:
        root = write(Path(name), {"source/key": "", "results/results.json": ""})
        root.chmod(0o755)
        attempts = {
            "read": f"open({name!r} + '/source/key').read()",
            "write": f"open({name!r} + '/results/results.json', 'w')",
            "scratch": "open('notes', 'w')",
        }
        assert succeeded("nobody", attempts) == {"read", "scratch"}
        (root / "source").chmod(0o700)  # As run_autograder does.
        assert succeeded("nobody", attempts) == {"scratch"}

        monkeypatch.setenv("POKERLAB_WITHOUT", "bubblewrap,landlock")
        monkeypatch.setattr(sandbox, "_try_out", sandbox._try_out.__wrapped__)
        assert sandbox.isolation() == "nobody"
        monkeypatch.setattr(tempfile, "tempdir", str(root / "source"))  # Out of nobody's reach.
        assert sandbox.isolation() == "limits"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_process_is_left_behind():
    code = "import subprocess; print(subprocess.Popen(['/bin/sleep', '60']).pid)"
    status = Path(f"/proc/{int(first_line('limits', code))}/stat")

    def alive():
        try:
            return status.read_bytes().split()[2] != b"Z"
        except OSError:
            return False

    deadline = time.monotonic() + 10
    while alive() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not alive()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "statement", "over", "under"),
    [
        ("time", "work({})", 2.5, 1.0),
        ("memory", "work(0.2, b'x' * ({} << 20))", 520, 400),
        ("waiting", "time.sleep({})", 61, 60),
    ],
)
def test_each_limit_on_code_from_both_sides(kind, statement, over, under):
    code = f"""import time
def work(seconds, *_):
    end = time.process_time() + seconds
    while time.process_time() < end: sum(range(50_000))
{statement.format(over)}
{statement.format(under)}
"""
    seen = Runs(Assignment()).observe({"card": Source("card.py", code)})["library"]
    assert [problem.kind for problem in seen.imports["card"]] == [kind]


def test_code_that_escapes_every_limit_gets_no_score(monkeypatch):
    monkeypatch.setattr(observer, "BACKSTOP_SECONDS", 0.5)
    with pytest.raises(OSError, match=r"still running|could not be started"):
        Runs(Assignment()).observe({"card": Source("card.py", "for _ in iter(int, 1): pass")})
