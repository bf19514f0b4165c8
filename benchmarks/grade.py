"""How grade scales with cores and with the class, and what a second run costs."""

import os
import sys
import tempfile
import zipfile
from pathlib import Path

from timing import ROOT, python, target

sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
CORES = sorted(os.sched_getaffinity(0))
ROUNDS = 4


# The checker's own time is no part of an unchanged run, so one real report stands for them all.
WITH_ONE_CHECK = """
from pokerlab.cli.main import main
from pokerlab.grading.grades import checking
real, reports = checking.check, []
checking.check = lambda *work: reports[0] if reports else reports.append(real(*work)) or reports[0]
main()
"""


def a_class(download: Path, students: int) -> Path:
    """Write so many different right answers, as Canvas would."""
    from honest import answer

    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, students + 1):
            for name, text in answer(number).items():
                archive.writestr(f"sample_{number}_{number}_{name}", f"{text}# No. {number}\n")
    return download


def unchanged(scratch: Path, *sizes: int) -> list[tuple[float, float]]:
    """For each size of class, the seconds and memory of a run that is given its download again."""
    commands = []
    for students in sizes:
        download = a_class(scratch / f"again-{students}.zip", students)
        commands.append(("grade", download, "--out", download.with_suffix("")))
        python("-c", WITH_ONE_CHECK, *commands[-1])
    # The classes take turns, so a busy spell hits them alike.
    rounds = [[python("-m", "pokerlab", *words) for words in commands] for _ in range(ROUNDS)]
    best = [min(runs) for runs in zip(*rounds, strict=True)]
    for students, (seconds, memory) in zip(sizes, best, strict=True):
        print(f"{students} students, unchanged: {seconds:.1f} s, {memory:.0f} MB")
    return best


def grade(scratch: Path, students: int, jobs: int) -> tuple[float, float, float]:
    """Return the first run's seconds and memory, and the seconds of a run with nothing new."""
    download = a_class(scratch / f"class-{students}-{jobs}.zip", students)
    command = ("-m", "pokerlab", "grade", download, "--out", download.with_suffix(""))
    os.sched_setaffinity(0, CORES[:jobs])  # Even one check uses every core that it is given.
    seconds, memory = python(*command, "--jobs", jobs)
    again = min(python(*command, "--jobs", jobs)[0] for _ in range(3))
    print(
        f"{students} students, {jobs} jobs: {seconds:.1f} s, {memory:.0f} MB; again {again:.2f} s"
    )
    return seconds, memory, again


if __name__ == "__main__":
    python("-m", "compileall", "-q", "pokerlab")
    with tempfile.TemporaryDirectory() as name:
        small, huge = unchanged(Path(name), 200, 2000)
        one, two, large = (grade(Path(name), *run) for run in ((30, 1), (30, 2), (300, 2)))
    target("unchanged, 2,000 students against 200", huge[0] / small[0], at_most=12)
    target("unchanged, 2,000 students, in MB", huge[1], at_most=150)
    target("two cores against one", one[0] / two[0], at_least=1.7)
    target("300 students against 30, in time", large[0] / two[0], at_most=10)
    target("300 students against 30, in memory", large[1] / two[1], at_most=1.5)
    for students, (first, _, again) in ((30, two), (300, large)):
        target(f"first run against a second, {students} students", first / again, at_least=20)
