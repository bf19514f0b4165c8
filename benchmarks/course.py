"""check against the assignment's own script, and how grade scales."""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import ROOT, python, race, target


def copy_solution(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for file in ROOT.glob("*.py"):
        shutil.copy(file, folder)
    return folder


def check(scratch: Path) -> None:
    python("-m", "pokerlab", "starter", scratch / "one")
    folder = copy_solution(scratch / "one")
    best = race(
        {
            "test3.py": lambda: python(folder / "test3.py"),
            "pokerlab check": lambda: python("-m", "pokerlab", "check", folder),
            "check.pyz": lambda: python(folder / "check.pyz"),
        },
        10,
    )
    print(", ".join(f"{name} {seconds:.2f} s" for name, seconds in best.items()))
    for name in ("pokerlab check", "check.pyz"):
        target(f"{name}, in runs of test3.py", best[name] / best["test3.py"], at_most=10)


def grade(scratch: Path, students: int, jobs: int) -> float:
    download = scratch / f"class-{students}-{jobs}"
    for number in range(students):
        with (copy_solution(download / f"sample{number}") / "card.py").open("ab") as file:
            file.write(f"# Sample {number}\n".encode())
    out = download.with_suffix(".out")
    seconds, memory = python("-m", "pokerlab", "grade", download, "--out", out, "--jobs", jobs)
    print(f"grade, {students} students, {jobs} at a time: {seconds:.1f} s, {memory:.0f} MB")
    return seconds


if __name__ == "__main__":
    python("-m", "compileall", "-q", "pokerlab")
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
        if "--check-only" not in sys.argv:
            one, two, large = (grade(Path(name), *run) for run in ((30, 1), (30, 2), (300, 2)))
            target("two cores against one", one / two, at_least=1.7)
            target("300 students against 30", large / two, at_most=11)
