"""check against the assignment's own script, against check50, and without its guard."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from timing import ROOT, python, race, target

sys.path.insert(0, str(ROOT))

# `pokerlab check`, with a statement added to the probe before it starts.
CHECK_AFTER = """
from pokerlab.checker.running import observer
from pokerlab.cli.main import main
observer._START = observer._START.replace("main(jobs)", {!r} + "; main(jobs)")
raise SystemExit(main())
"""
MOST_RUNS_OF_TEST3 = {"pokerlab check": 5, "check.pyz": 3.5, "check.pyz from another Python": 5}
GUARD_OFF = "sys.modules['pokerlab.checker.probe.guard'].Guard.install = lambda self: None"


def write_plain_checks(folder: Path) -> None:
    """What a teacher would give check50: run Python on one hand for each of the 18 cases."""
    from pokerlab.assignment.cases import ACE_LOW, EXAMPLES
    from pokerlab.assignment.vocabulary import rank_named

    checks = ["import check50"]
    for number, (case, hand) in enumerate(EXAMPLES.items()):
        if case.shape != ACE_LOW:
            cards = [(rank_named(word[:-1]), word[-1]) for word in hand.split()]
            code = (
                f"from pokerhand import *; hand = PokerHand([Card(*card) for card in {cards}]); "
                f"hand.classify(); assert hand.hand_type == {case.type.name}"
            )
            command = f'{sys.executable} -c "{code}"'
            checks += ["@check50.check()", f"def case{number}():", f'    """{case.name}"""']
            checks.append(f"    check50.run({command!r}).exit(0)")
    folder.mkdir()
    (folder / "__init__.py").write_text("\n".join(checks), encoding="utf-8")
    (folder / ".cs50.yml").write_text("check50: true\n", encoding="utf-8")


def write_without_bytecode(original: Path, copy: Path) -> None:
    """Python cannot use the .pyc files of another version, so it compiles the source."""
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(copy, "w") as new:
        for info in old.infolist():
            if not info.filename.endswith(".pyc"):
                new.writestr(info, old.read(info))


def check(scratch: Path) -> None:
    folder = scratch / "one"
    python("-m", "pokerlab", "starter", folder)
    for file in ROOT.glob("*.py"):
        shutil.copy(file, folder)
    write_plain_checks(scratch / "checks")

    write_without_bytecode(folder / "check.pyz", scratch / "source.pyz")

    def check50() -> None:
        command = [sys.executable, "-m", "check50", "--dev", scratch / "checks", "-o", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=120)
        assert done.stdout.count(b'"passed": true') == 18

    best = race(
        {
            "test3.py": lambda: python(folder / "test3.py"),
            "pokerlab check": lambda: python("-m", "pokerlab", "check", folder),
            "check.pyz": lambda: python(folder / "check.pyz"),
            "check.pyz from another Python": lambda: python(scratch / "source.pyz", folder),
            "check50": check50,
        },
        10,
    )
    print(", ".join(f"{name} {seconds:.2f} s" for name, seconds in best.items()))
    for name, most in MOST_RUNS_OF_TEST3.items():
        target(f"{name}, in runs of test3.py", best[name] / best["test3.py"], at_most=most)
        target(f"{name}, in runs of check50", best[name] / best["check50"], at_most=1)
    guard(folder)


def guard(folder: Path) -> None:
    """Compare processor time. bubblewrap is off, since it would hide the probes' share of that."""

    def seconds(statement: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        python("-c", CHECK_AFTER.format(statement), "check", folder)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    os.environ["POKERLAB_WITHOUT"] = "bubblewrap"
    ratio = statistics.median(seconds("pass") / seconds(GUARD_OFF) for _ in range(20))
    target("a check with the guard, in checks without it", ratio, at_most=1.1)


if __name__ == "__main__":
    python("-m", "compileall", "-q", "pokerlab")
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
