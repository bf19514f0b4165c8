#!/usr/bin/env python3
"""Do what a student and a teacher do, here and under Wine, and fail if any result differs.
Then try the guard under Wine.

Needs wine, and micromamba to put a Windows Python in build/. Any arguments name the samples to
grade, from MISBEHAVIOUR, SLIPS and AS_PYTHON_RUNS_IT in tests/.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from corpus import MISBEHAVIOUR, edited  # noqa: E402
from slip_corpus import AS_PYTHON_RUNS_IT, SLIPS  # noqa: E402
from support import SOLUTION, under, with_libraries, write  # noqa: E402

CACHE = ROOT / "build" / ".ci_cache"
WINDOWS = CACHE / "python-windows"
LIBRARIES = CACHE / "libraries"
ENVIRONMENT = os.environ | {
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(CACHE / "wine"),
    "WINEPATH": f"Z:{WINDOWS}/Library/bin",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # Stops Wine offering to download .NET and a browser.
}
# Name: the edits, and words to look for in the feedback.
SAMPLES = {name: (edits, words) for name, (edits, _, words) in MISBEHAVIOUR.items()}
SAMPLES |= {name: ([*edits, slip], words) for name, (edits, slip, _, words) in SLIPS.items()}
SAMPLES |= {name: (edits, "100/100") for name, edits in AS_PYTHON_RUNS_IT.items()}
FEW = ["endless operation", "runaway memory", "hard exit on import", "child process"]
FEW += ["no colon", "the machine"]


def as_a_student(python, folder):
    def scores(done):
        return [(part["name"], part["score"]) for part in json.loads(done.stdout)["parts"]]

    python("-m", "pokerlab", "starter", "départ é", cwd=folder)
    python = partial(python, cwd=folder / "départ é")
    results = {"the starter": scores(python("check.pyz", "--json"))}
    write(folder / "départ é", SOLUTION)
    results["unittest"] = python("-m", "unittest").returncode
    results["test3.py"] = re.findall(r"(?m)^(.*): \d+$", python("test3.py").stdout)
    results["submit"] = python("check.pyz", "submit").stdout.splitlines()[0]
    (submitted,) = (folder / "départ é").glob("*.zip")
    with zipfile.ZipFile(submitted) as archive:
        results["the zip"] = {info.filename: info.CRC for info in archive.infolist()}
    return results


def as_a_teacher(names, python, folder):
    for number, name in enumerate(names):
        write(folder, under(f"class/élève {number:03}/", edited(*SAMPLES[name][0])))
    python("-m", "pokerlab", "grade", "class", "--out", "out", "--no-sandbox", cwd=folder)
    with open(folder / "out" / "grades.csv", encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["student"])
    results = {}
    for name, row in zip(names, rows, strict=True):
        feedback = " ".join((folder / "out" / row["feedback"]).read_text(encoding="utf-8").split())
        scores = list(row.values())[2 : list(row).index("late")]
        results[name] = (*scores, SAMPLES[name][1] in feedback)
        if not row["total"]:
            sys.exit(f"{name}: no score. {row['review']}")
    return results


def results(interpreter, names):
    # Windows separates the entries of a path with semicolons.
    path = (";" if interpreter[0] == "wine" else os.pathsep).join([str(ROOT), str(LIBRARIES)])

    def python(*words, cwd):
        done = subprocess.run(
            [*interpreter, *words],
            cwd=cwd,
            env=ENVIRONMENT | {"PYTHONPATH": path},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=60 + 20 * len(names),
        )
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            sys.exit(f"{[*interpreter, *words]} failed:\n{done.stdout}{done.stderr}")
        return done

    with tempfile.TemporaryDirectory() as name:
        return as_a_student(python, Path(name)) | as_a_teacher(names, python, Path(name))


def try_the_guard(interpreter):
    done = subprocess.run(
        [*interpreter, ROOT / "tests" / "guard_cases.py"],
        env=ENVIRONMENT | {"PYTHONPATH": str(ROOT)},
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )
    if done.returncode:
        sys.exit(f"The guard failed under Wine:\n{done.stdout}{done.stderr}")


def main():
    if not (WINDOWS / "python.exe").exists():
        create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
        subprocess.run([*create, "-p", WINDOWS, "python=3.12"], check=True, timeout=300)
    with_libraries(LIBRARIES)
    names = sys.argv[1:] or FEW
    wine = ["wine", WINDOWS / "python.exe"]
    # Wine takes seconds to start and stops with its last program, so keep one program running.
    with (
        subprocess.Popen(
            [*wine, "-uc", "import sys; print(sys.platform); sys.stdin.read()"],
            env=ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as keeper,
        ThreadPoolExecutor() as pool,
    ):
        here = pool.submit(results, [sys.executable], names)
        if keeper.stdout.readline().strip() != b"win32":
            sys.exit(f"Wine cannot run {wine[1]}")
        windows, linux = results(wine, names), here.result()
        try_the_guard(wine)
    different = [name for name in linux if linux[name] != windows[name]]
    for name in different:
        print(f"{name}:\n  Linux {linux[name]}\n  Wine  {windows[name]}")
    print(f"{len(linux) - len(different)} of {len(linux)} results are the same under Wine.")
    return bool(different)


if __name__ == "__main__":
    sys.exit(main())
