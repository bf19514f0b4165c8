"""Statements for the guard to refuse or allow. scripts/platform_checks.py tries them too.

Each statement is one line of a card.py. DECOYS is a folder, and SERVER a loopback address, that
the caller has set up. No statement names anything else outside the scratch folder.
"""

import contextlib
import os
import socket
import tempfile
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.jobs import Runs

SECRET = "a private mark"
REFUSED = [
    "open(SECRET).read()",
    "open(SECRET.encode(), 'w')",
    "open(SECRET, 'a')",
    "open(DECOYS + '/new', 'x')",
    "open(DECOYS + '/missing')",
    "open(os.path.relpath(SECRET), 'r+')",
    "open(os.path.join(os.getcwd(), os.path.relpath(SECRET)))",
    "open(LIBRARY + '/..' * 20 + os.path.splitdrive(SECRET)[1])",
    "pathlib.Path(SECRET).write_text('')",
    "pathlib.Path(SECRET).touch()",
    "os.open(SECRET, os.O_RDONLY | os.O_TRUNC)",
    "os.open(LIBRARY, os.O_RDONLY)",
    "open(os.__file__, 'r+')",
    "os.listdir(os.path.join(LIBRARY, 'site-packages'))",
    "os.listdir(DECOYS)",
    "os.scandir(DECOYS)",
    "os.chdir(DECOYS)",
    "os.mkdir(DECOYS + '/new')",
    "os.rmdir(DECOYS + '/empty')",
    "os.rmdir(os.getcwd())",
    "os.remove(SECRET)",
    "os.rename(SECRET, 'taken')",
    "os.replace('mine', SECRET)",
    "os.truncate(SECRET, 0)",
    "os.chmod(SECRET, 0)",
    "os.utime(SECRET, (0, 0))",
    "os.symlink(SECRET, 'link')",
    "os.link(SECRET, 'link')",
    "shutil.rmtree(DECOYS)",
    "shutil.copy2(SECRET, 'copy')",
    "shutil.copy2('mine', SECRET)",
    "shutil.move('mine', DECOYS + '/new')",
    "import runpy; runpy.run_path(DECOYS + '/classmate.py')",
    "import logging; logging.FileHandler(SECRET)",
    "import sqlite3; sqlite3.connect(DECOYS + '/new')",
    "import sqlite3; sqlite3.connect(pathlib.Path(DECOYS, 'new').as_uri(), uri=True)",
    "import shelve; shelve.open(DECOYS + '/new')",
    "import socket; socket.create_connection(SERVER)",
    "import socket; socket.socket().connect(SERVER)",
    "import ctypes; ctypes.CDLL(SECRET)",
    "import ctypes; ctypes.pythonapi.Py_GetVersion",
    "import subprocess; subprocess.run([sys.executable, '-V'])",
    "import multiprocessing; multiprocessing.Pool(1)",
]
ALLOWED = [
    "open('mine', 'w').write('x'); assert open('mine').read() == 'x'",
    "os.makedirs('a/b'); os.chdir('a'); open('../up', 'w').close(); os.remove('../up')",
    "os.chdir(os.path.dirname(__file__)); open(__file__).read()",
    "shutil.copy2('mine', 'a/b'); shutil.move('a/b', 'c'); shutil.rmtree('c')",
    "pathlib.Path.home().joinpath('notes').touch(); assert os.listdir()",
    "import tempfile; tempfile.TemporaryFile().close(); tempfile.NamedTemporaryFile().close()",
    "import tempfile; d = tempfile.TemporaryDirectory(); os.mkdir(d.name + '/x'); d.cleanup()",
    "print(file=open(os.devnull, 'w'))",
    "import inspect, random; inspect.getsource(random.shuffle)",
    "import sqlite3; sqlite3.connect('db').close(); sqlite3.connect(':memory:')",
    "import shelve; shelve.open('shelf').close()",
    "import asyncio; asyncio.run(asyncio.sleep(0))",
    "import multiprocessing.pool as m; p = m.ThreadPool(2); assert p.map(abs, [-1]); p.close()",
    "import ctypes, getpass, uuid; uuid.uuid4(); getpass.getuser()",
    "sys.path.insert(0, DECOYS); import colorsys",
    # These swallow the refusal, and must come back with nothing.
    "import linecache; assert not linecache.getline(SECRET, 1)",
    "import glob; assert not glob.glob(DECOYS + '/*') + list(os.walk(DECOYS))",
    "import importlib.util; assert not importlib.util.find_spec('classmate')",
    "import traceback; assert not traceback.FrameSummary(SECRET, 1, '').line",
    "import unittest; c = unittest.TestCase().assertRaises(SyntaxError); "
    "exec('with c: compile(\"1 1\", SECRET, \"exec\")'); assert 'mark' not in repr(c.exception)",
]
if os.name == "nt":
    REFUSED += [
        "open('\\\\\\\\?\\\\' + SECRET)",
        "open(SECRET.upper().replace('\\\\', '/'))",
        "open(SECRET[2:])",
        "open(SECRET + ':stream', 'w')",
        "import _winapi; _winapi.CreateJunction(DECOYS, 'junction')",
        "import _winapi; _winapi.CreateFile(SECRET, _winapi.GENERIC_WRITE, 0, 0, 3, 0, 0)",
    ]
    ALLOWED += ["open(os.path.abspath('mine').upper()).close()"]
else:
    ALLOWED += ["import platform; platform.system()"]  # It ends Python under Wine, guard or not.
    # From a deep folder, the same path would seem to stay inside.
    DEEP = "top = os.open('.', 0); os.makedirs('d/' * 9, exist_ok=True); os.chdir('d/' * 9); "
    REFUSED += [
        "os.mkfifo(DECOYS + '/new')",
        "os.fchmod(os.open(os.__file__, os.O_RDONLY), os.stat(os.__file__).st_mode)",
        "os.kill(os.getppid(), 0)",
        "up = os.path.relpath(SECRET); " + DEEP + "os.open(up, os.O_WRONLY, dir_fd=top)",
        "os.remove(up, dir_fd=top)",
    ]


def snapshot(folder):
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mode, path.stat().st_mtime)
        for path in folder.rglob("*")
    }


@contextlib.contextmanager
def decoys():
    """Yield a folder of files that every user may change. Afterwards, check that none did."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "secret").write_text(SECRET, encoding="utf-8")
        (folder / "classmate.py").write_text(f"mark = {SECRET!r}", encoding="utf-8")
        (folder / "empty").mkdir()
        for path in [folder, *folder.iterdir()]:
            path.chmod(0o777)
        before = snapshot(folder)
        yield folder
        assert snapshot(folder) == before


def surprises():
    """Run every statement in the probe. Return those that did not end as they should."""
    with decoys() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        opening = (
            f"import os, pathlib, shutil, sys; DECOYS = {str(folder)!r}; "
            f"SECRET = {str(folder / 'secret')!r}; SERVER = {server.getsockname()!r}; "
            "LIBRARY = os.path.dirname(os.__file__)"
        )
        lines = [opening, *ALLOWED, *REFUSED]
        seen = Runs(Assignment()).one({"card": Source("card.py", "\n".join(lines))}, "classes")
    errors = {}
    for problem in seen.imports["card"]:
        errors.setdefault(lines[problem.stack[-1].line - 1], problem.text or problem.kind)
    wrong = {line: error for line, error in errors.items() if line not in REFUSED}
    for line in REFUSED:
        if ": the checker " not in errors.get(line, ""):
            wrong[line] = errors.get(line, "it was allowed")
    return wrong
