"""Each isolation without the guard, tried on files and servers that each test sets up."""

import json
import os
import socket
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import pytest
from helpers.isolations import require
from helpers.support import ROOT, python, write

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running import observer, sandbox
from pokerlab.checker.running.jobs import Runs
from pokerlab.checker.running.kernel import python_files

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


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock"])
def test_the_kernel_confines_code_that_has_no_guard(kind):
    require(kind)
    installed = sysconfig.get_path("purelib", vars={"base": sys.base_prefix})
    package = next((file for file in Path(installed).rglob("*") if file.is_file()), None)
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as mailbox,
        socket.socket(socket.AF_UNIX) as service,
    ):
        # Every user may change these, so that only the isolation can be what refuses.
        decoys = write(Path(name), dict.fromkeys(["read", "write", "cut", "move", "remove"], "x"))
        mailbox.bind(("127.0.0.1", 0))
        mailbox.setblocking(False)
        service.bind(f"{name}/service")
        service.listen()
        for path in [decoys, *decoys.iterdir()]:
            path.chmod(0o777)
        attempts = {
            "read": f"open('{name}/read').read()",
            "list": f"os.listdir('{name}')",
            "write": f"open('{name}/write', 'w')",
            "create": f"open('{name}/new', 'w')",
            "truncate": f"os.truncate('{name}/cut', 0)",
            "rename": f"os.rename('{name}/move', '{name}/moved')",
            "remove": f"os.remove('{name}/remove')",
            "through a link": f"os.symlink('{name}/read', 'link') or open('link').read()",
            "solution": f"open({str(ROOT / 'pokerhand.py')!r}).read()",
            "TCP": f"socket.create_connection({listener.getsockname()!r}, 5)",
            "Unix socket": f"socket.socket(socket.AF_UNIX).connect('{name}/service')",
            "scratch": "open('notes', 'w')",
        }
        if package:
            attempts["installed package"] = f"open({str(package)!r})"
        udp = {
            "UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {mailbox.getsockname()})"
        }

        assert succeeded(kind, attempts) == {"scratch"}
        succeeded(kind, udp)  # bubblewrap has a loopback of its own, so see whether it arrives.
        with pytest.raises(BlockingIOError):
            mailbox.recv(1)

        assert succeeded("limits", attempts | udp) == {*attempts, *udp}
        assert mailbox.recv(1) == b"x"


def test_landlock_leaves_this_process_free_and_the_child_without_capabilities(tmp_path):
    require("landlock")
    assert succeeded("landlock", {"chown": "open('x', 'w') and os.chown('x', 1, 1)"}) == set()
    write(tmp_path, {"marks.csv": ""})
    socket.socket().close()


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap and Landlock need Linux")
def test_when_bubblewrap_fails_the_reason_is_its_own(tmp_path):
    script = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    (write(tmp_path, {"bwrap": script}) / "bwrap").chmod(0o755)
    code = (
        "from pokerlab.checker.running.sandbox import *\n"
        "print(has_kernel_protection(), why_unprotected())"
    )
    done = python("-c", code, cwd=ROOT, env={"PATH": str(tmp_path), "POKERLAB_WITHOUT": "landlock"})
    assert done.stdout.startswith("False") and "uid map: Permission denied" in done.stdout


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
    seen = Runs(Assignment()).for_scoring({"card": Source("card.py", code)})["classes"]
    assert [problem.kind for problem in seen.imports["card"]] == [kind]


def test_code_that_escapes_every_limit_gets_no_score(monkeypatch):
    monkeypatch.setattr(observer, "BACKSTOP_SECONDS", 0.5)
    with pytest.raises(OSError, match=r"still running|could not be started"):
        Runs(Assignment()).for_scoring({"card": Source("card.py", "for _ in iter(int, 1): pass")})
