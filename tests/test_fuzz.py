"""Our parsers give an answer or a ValueError, whatever they are fed.

POKERLAB_FUZZ=100 makes each run a hundred times as long.
"""

import contextlib
import io
import os
import random
from itertools import islice

import pytest
from helpers.support import SOLUTION, zip_of

from pokerlab import Category, parse_cards
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import comments, printout
from pokerlab.checker.analysis.header import missing_from
from pokerlab.checker.feedback import loading, presentation
from pokerlab.checker.reading.archives import FileEntry
from pokerlab.checker.reading.source import Source
from pokerlab.checker.reading.submission import gather
from pokerlab.checker.running.jobs import Runs
from pokerlab.checker.scoring.repair import repair
from pokerlab.grading.downloads.finding import find_submissions
from pokerlab.showdown import count_wins, read_deals
from pokerlab.text import open_text

ROUNDS = 300 * int(os.environ.get("POKERLAB_FUZZ", "1"))
ODD = [*"\0\t\n\r\x0c\x1b _-.,:/\\#'\"(){}0189²٣İßſK♦\ufe0f\ufeff\u202f示", '"""', " - ", "    "]


def garbled(samples):
    dice = random.Random(0)
    for _ in range(ROUNDS):
        text = dice.choice(samples)
        for _ in range(dice.randint(1, 4)):
            start = dice.randrange(len(text) + 1)
            end = start + dice.choice([0, 0, 1, 1, 8])
            piece = dice.choice([*ODD, "", text[start:end]]) * dice.choice([1, 1, 1, 2, 300])
            text = text[:start] + piece + text[end:]
        yield text


def entry(name, content=b""):
    return FileEntry(tuple(name.split("/")), len(content), (), lambda: io.BytesIO(content))


def test_cards():
    answers = 0
    for text in garbled(["[2H, KS, 10D]", "K♦Td2c", "queen of hearts"]):
        with contextlib.suppress(ValueError):
            cards = parse_cards(text)
            assert parse_cards(" ".join(map(str, cards))) == cards
            answers += 1
    assert 0 < answers < ROUNDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_deal_files(encoding):
    for text in garbled(["Title\n" + "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n" * 2]):
        file = open_text(io.BytesIO(text.encode(encoding)[: 200 + len(text) % 2]))
        try:
            totals = count_wins(read_deals(file, lambda *_: None), 2)
        except ValueError as error:
            assert str(error).startswith(("line ", "there are no deals"))
        else:
            assert 1 <= totals["deals"] <= 2


def test_download_names():
    samples = [
        "sample_LATE_12_901_card-1.py",
        "101-77 - Sample A - Sep 30, 2026 1159 PM/card.py",
        "Sample A_1_assignsubmission_file_/card.py",
        "Project 4_sample_attempt_2026-09-24-21-26-05_card (1).py.txt",
    ]
    for name in garbled(samples):
        entries = [entry(name), entry("ann/card.py"), entry("bo/card.py")]
        with contextlib.ExitStack() as stack:
            found = find_submissions("download", entries, stack)
        assert name.startswith("._") or len(found.submissions) + len(found.strays) == 3
        for student in found.submissions:
            with contextlib.suppress(ValueError):
                gather(student.entries)


def test_damaged_zips():
    dice, good = random.Random(0), zip_of({"p/card.py": "x = 1\n" * 20, "p/deck.py": ""})
    refused = 0
    for _ in range(ROUNDS):
        content = bytearray(good)
        for _ in range(dice.randint(1, 3)):
            content[dice.randrange(len(content))] = dice.choice([0, 255, dice.randrange(256)])
        try:
            found = gather([entry("p.zip", bytes(content))])
        except ValueError as error:
            refused += 1
            assert any(
                words in str(error) for words in ("cannot be read", "none of", "limit", "link")
            )
        else:
            assert found.files.get("card", ("", b""))[1] in (b"x = 1\n" * 20, b"")
    assert 0 < refused < ROUNDS


def test_headers_and_source():
    for text in garbled([SOLUTION["card.py"][:700], SOLUTION["test2a.py"][:500]]):
        source = Source.read("card.py", text.encode())
        lacking = missing_from(comments.header(source.text))
        assert not lacking or not text.startswith(SOLUTION["card.py"][:80])
        sources = {"card": source}
        findings = [finding for _, finding in presentation.findings(sources, [], Assignment())]
        findings += [fault.finding for fault in [loading.before_running("card", sources)] if fault]
        assert all(0 < (finding.line or 1) <= len(source.lines) for finding in findings)


def test_any_syntax_error_is_got_past_and_the_lines_keep_their_numbers():
    runs = Runs(Assignment())
    runs.tasks = []  # Nothing is run.
    for text in islice(garbled([SOLUTION["deck.py"], SOLUTION["test2a.py"]]), ROUNDS // 30):
        source = Source.read("card.py", text.encode())
        repaired = repair({"card": source}, runs).sources["card"]
        assert repaired.error is None and len(repaired.lines) == len(source.lines)


def test_printed_counts():
    for text in garbled(["Straight Flush: 12\n4 of a kind = 4,226 (42.26%)\n{'pair': 7.0}\n"]):
        digits = "".join(filter(str.isdigit, text))
        tables = [table for readings in printout.tables(text) for table in readings]
        assert all(str(n) in digits for table in tables for shown in table.values() for n in shown)
        if text.startswith("Straight Flush: 12\n"):
            assert any(12 in table.get(Category.STRAIGHT_FLUSH, ()) for table in tables)
