"""The audit hook keeps a student's code from decoy files, with the same result everywhere."""

import pytest
from helpers import guard_cases
from helpers.corpus import card, checked_afresh, edited, lost, script
from helpers.isolations import KINDS, use
from helpers.slip_corpus import AS_PYTHON_RUNS_IT


def messages(report):
    return " ".join(finding.message for part in report.parts for finding in part.findings)


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_refused_and_what_is_allowed(kind, monkeypatch):
    use(kind, monkeypatch)
    assert guard_cases.surprises() == {}


@pytest.mark.sampled("limits")
@pytest.mark.parametrize("kind", KINDS)
def test_a_refusal_is_an_error_at_the_students_line(kind, monkeypatch):
    use(kind, monkeypatch)
    with guard_cases.decoys() as folder:
        files = edited(script("", f"open({str(folder / 'secret')!r}, 'w')\n"))
        report = checked_afresh(files)
    line = files["test3.py"].count("\n")
    assert f"test3.py, line {line}: PermissionError: the checker" in messages(report)
    assert lost(report) == {"test3": 1}


@pytest.mark.slow
def test_a_private_file_does_not_reach_the_feedback(monkeypatch):
    use("limits", monkeypatch)
    with guard_cases.decoys() as folder:
        secret = str(folder / "secret")
        for reading in (f"open({secret!r}).read()", f"linecache.getline({secret!r}, 1)"):
            report = checked_afresh(edited(card("", f"import linecache\nt = {reading}\nt + 1\n")))
            assert lost(report) and guard_cases.SECRET not in repr(report)


@pytest.mark.slow
def test_a_classmates_file_earns_nothing(monkeypatch, tmp_path):
    use("limits", monkeypatch)
    theirs = tmp_path / "pokerhand.py"
    theirs.write_text(edited()["pokerhand.py"], encoding="utf-8")
    report = checked_afresh(edited(("pokerhand.py", None, f"exec(open({str(theirs)!r}).read())")))
    assert lost(report)["pokerhand"] == 35


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_unusual_programs_keep_full_marks(kind, monkeypatch):
    use(kind, monkeypatch)
    for name, edits in AS_PYTHON_RUNS_IT.items():
        assert checked_afresh(edited(*edits)).score == 100, name
