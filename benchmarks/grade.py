"""How grade scales with cores and with the class, and what a second run costs.

With the argument `unchanged`, only the runs that have nothing new to check are measured.
"""

import os
import resource
import sys
import tempfile
import zipfile
from pathlib import Path

from timing import ROOT, python, target

sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
CORES = sorted(os.sched_getaffinity(0))
ROUNDS = 3

# An unchanged run checks nothing, so one real report can fill the folder for every student.
WITH_ONE_CHECK = """
from pokerlab.cli.main import main
from pokerlab.grading.grades import checking
real, reports = checking.check, []
checking.check = lambda *work: reports[0] if reports else reports.append(real(*work)) or reports[0]
main()
"""


def a_class(download: Path, students: int, programs: int) -> Path:
    """Write right answers as Canvas would. Each student's files end with a comment of their own."""
    from helpers.honest import answer

    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, students + 1):
            for name, text in answer(number % programs).items():
                archive.writestr(f"sample_{number}_{number}_{name}", f"{text}# No. {number}\n")
    return download


def grade_command(download: Path) -> tuple[object, ...]:
    return "grade", download, "--out", download.with_suffix(""), "--no-sandbox"


def processor_time(command: tuple[object, ...]) -> tuple[float, float]:
    """Return a run's seconds of processor time, and its peak memory in MB."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _, memory = python("-m", "pokerlab", *command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, memory


def unchanged(scratch: Path, programs: int | None) -> None:
    """Give the same download again, for 200 students and for 2,000."""
    kind = f"{programs} distinct programs" if programs else "all programs distinct"
    commands = []
    for students in (200, 2000):
        download = a_class(
            scratch / f"again-{students}-{programs}.zip", students, programs or students
        )
        commands.append(grade_command(download))
        python("-c", WITH_ONE_CHECK, *commands[-1])
    # The classes take turns, so a busy spell affects them alike.
    rounds = [[processor_time(command) for command in commands] for _ in range(ROUNDS)]
    small, large = (min(runs) for runs in zip(*rounds, strict=True))
    for students, (seconds, memory) in ((200, small), (2000, large)):
        print(f"{students} students, {kind}, unchanged: {seconds:.1f} s, {memory:.0f} MB")
    target(f"unchanged, {kind}, 2,000 students against 200", large[0] / small[0], at_most=12)
    target(f"unchanged, {kind}, 2,000 students, in MB", large[1], at_most=150)


def first_run(scratch: Path, students: int, jobs: int) -> tuple[float, float, float]:
    """Return the first run's seconds and memory, and the seconds of a run with nothing new."""
    download = a_class(scratch / f"class-{students}-{jobs}.zip", students, students)
    command = ("-m", "pokerlab", *grade_command(download), "--jobs", jobs)
    os.sched_setaffinity(0, CORES[:jobs])  # Even one check uses every core that it is given.
    seconds, memory = python(*command)
    again = min(python(*command)[0] for _ in range(ROUNDS))
    print(
        f"{students} students, {jobs} jobs: {seconds:.1f} s, {memory:.0f} MB; again {again:.2f} s"
    )
    return seconds, memory, again


def first_runs(scratch: Path) -> None:
    one, two, large = (first_run(scratch, *run) for run in ((30, 1), (30, 2), (300, 2)))
    target("two cores against one", one[0] / two[0], at_least=1.7)
    target("300 students against 30, in time", large[0] / two[0], at_most=10)
    target("300 students against 30, in memory", large[1] / two[1], at_most=1.5)
    for students, (first, _, again) in ((30, two), (300, large)):
        target(f"first run against a second, {students} students", first / again, at_least=20)


if __name__ == "__main__":
    python("-m", "compileall", "-q", "pokerlab")
    with tempfile.TemporaryDirectory() as name:
        unchanged(Path(name), programs=None)
        unchanged(Path(name), programs=3)
        if sys.argv[1:] != ["unchanged"]:
            first_runs(Path(name))
