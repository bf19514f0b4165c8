"""The limits on time, memory and files are the ones in the manual, and are the student's own."""

import os
import signal
import sys
import threading
import time

import pytest
from helpers.corpus import card, checked_afresh, edited, lost, script, suite
from helpers.isolations import KINDS, use

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running import sandbox
from pokerlab.checker.running.jobs import Runs

A_TEST = 'self.assertEqual(type_of("4S 4H 5D 7C JS"), ONE_PAIR)'
TOO_MUCH = {
    "many files": "for n in range(9): open(f'f{n}', 'wb').write(bytes(30 << 20))",
    "one file": "with open('f', 'wb') as f: [f.write(bytes(1 << 20)) for _ in range(40)]",
    "no names": "kept = [(f := tempfile.TemporaryFile(), f.write(bytes(9 << 20))) for _ in 'abcd']",
    "caught": "with contextlib.suppress(OSError): open('f', 'wb').write(bytes(40 << 20))",
}


def problems_in(line):
    source = Source("card.py", f"import contextlib, tempfile\n{line}\n")
    seen = Runs(Assignment()).for_scoring({"card": source})["classes"]
    return [(problem.kind, problem.stack[0].line) for problem in seen.imports["card"]]


@pytest.mark.sampled("many files-limits", "many files-bubblewrap")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_in_files_is_reported_at_the_students_line(name, kind, monkeypatch):
    use(kind, monkeypatch)
    assert problems_in(TOO_MUCH[name]) == [("files", 2)]


def test_files_within_the_limit():
    assert problems_in("for n in range(31): open(f'f{n}', 'wb').write(bytes(1 << 20))") == []


@pytest.mark.slow
def test_too_much_in_files_costs_one_deduction():
    report = checked_afresh(edited(card("", TOO_MUCH["many files"] + "\n")))
    assert lost(report) == {"card": 1} and "limit of 32 MB" in repr(report)


@pytest.mark.slow
def test_a_log_that_is_opened_for_every_hand_costs_nothing():
    log = "deck.shuffle()\n        for _ in range(5): print(1, file=open('log', 'a'))"
    assert checked_afresh(edited(script("deck.shuffle()", log))).score == 100


HOLDS_MEMORY = {
    "a variable": suite(A_TEST, f"big = b'x' * (390 << 20); {A_TEST}"),
    "an attribute": suite(A_TEST, f"self.big = b'x' * (390 << 20); {A_TEST}"),
    "a global": suite("import unittest", "import unittest\nbig = b'x' * (390 << 20)"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HOLDS_MEMORY)
def test_memory_counts_once_however_often_a_test_is_run(name):
    assert lost(checked_afresh(edited(HOLDS_MEMORY[name]))) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", HOLDS_MEMORY)
def test_memory_counts_once_when_the_test_fails_and_its_file_is_run_again(name):
    wrong = suite(A_TEST, A_TEST.replace("ONE_PAIR", "FLUSH"))
    assert lost(checked_afresh(edited(HOLDS_MEMORY[name], wrong))) == lost(
        checked_afresh(edited(wrong))
    )


def numbers_summed_in_a_second():
    began = time.process_time()
    sum(range(10**7))
    return int(10**7 / (time.process_time() - began))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_one_long_operation_on_a_busy_machine(monkeypatch):
    """A second of processor time is stretched over more than five, by pausing the probe."""
    use("limits", monkeypatch)
    monkeypatch.setattr(sandbox.system, "resume", lambda pid: None)
    receive = sandbox.Child.receive
    pauses = []

    def receive_and_pause(child, timeout):
        line = receive(child, timeout)
        if line.startswith(b'{"": ["JobStep", "card 1"'):
            os.kill(child._process.pid, signal.SIGSTOP)
            pauses.append(threading.Timer(5, os.kill, [child._process.pid, signal.SIGCONT]))
            pauses[-1].start()
        return line

    monkeypatch.setattr(sandbox.Child, "receive", receive_and_pause)
    assert problems_in(f"sum(range({numbers_summed_in_a_second()}))") == []
    assert len(pauses) == 1
