"""Headers, comments and indentation."""

import pytest

from pokerlab.assignment.starter import starter_text
from pokerlab.checker.analysis import comments
from pokerlab.checker.analysis.header import missing_from
from pokerlab.checker.analysis.style import uneven_block
from pokerlab.checker.reading.source import Source


def lacks(text):
    return missing_from(comments.header(text + "\nx = 1\n"))


@pytest.mark.parametrize(
    "text",
    [
        "# Project 4\n# Sample Student\n# September 24\n# card.py",
        "#project 3\n#sample student\n#9/24\n#card.py",
        "# 4\n# Sample\n# 24 Sept",
        '"""\nAuthor: Sámple O\'Student-Two\nProject #4\nDue: Thu, 24th of September, 2026\n"""',
        "'''Sample Student, Project Four, 2026-09-24'''",
        "# Sample Student | CS 2 Proj. 4 | 24.09.2026",
        "# Sample Student - Project4 - Sep. 24, 2026",
        "# Name: Sample Student   Date: 09-24-26   Project number: 4",
        "# Created by Sample Student on 9/24/26\n# Assignment 4",
        "#!/usr/bin/env python3\n# 示例学生\n# Project 4\n# 2026年9月24日",
        "import random\n\n# Student, Sample (s1234567)\n\n# P4\n\n# 24 septembre 2026",
        '# Project 4\n__author__ = "Sample Student"\n__date__ = "24-Sep-2026"',
        "#####\n# Sample Card   #\n# Project 4 #\n# May 4 #\n#####",
        "# Name: May Sample <sample@example.org>\n# Project 4: Poker Hands\n# Date: Fall 2026",
        "# Name:\n#   Sample Student\n# Project:\n#   4\n# Date:\n#   9/24",
        *(f"# {name}\n# Project 4\n# 9/24" for name in ("Pavi", "Pai", "Pi", "Labi")),
        "# Sample Student\n# PA IV\n# 9/24",
        "# April Sample\n# Project 4\n# 20260924",
    ],
)
def test_headers_in_any_usual_spelling(text):
    assert lacks(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["your name", "the project number", "the date"]),
        ("# Name:\n# Project 4: Poker Hands\n# Date:", ["your name", "the date"]),
        ("# Name: <your name>\n# Project 4\n# Date: YYYY-MM-DD", ["your name", "the date"]),
        ("# Your Name Here\n# Project 4\n# 9/24", ["your name"]),
        ("# Name: ______\n# Project 4\n# 9/24\n# File name: card.py", ["your name"]),
        ("# Poker Hands\n# Project 4\n# 9/24\n# This is the card class", ["your name"]),
        ("# Sample Student\n# Project 4\n# Python 3.10", ["the date"]),
        ("# Project 4\n# 9/24\nimport random\n# Helper Functions", ["your name"]),
        ("# Sample Student\n# 9/24\n# test3.py", ["the project number"]),
        (
            "y = 2\n# Sample Student, Project 4, 9/24",
            ["your name", "the project number", "the date"],
        ),
    ],
)
def test_incomplete_headers(text, expected):
    assert lacks(text) == expected


@pytest.mark.parametrize("name", ["card", "pokerhand", "test2a", "test2b", "test3"])
def test_the_starter_earns_nothing(name):
    text = starter_text(f"{name}.py")
    assert lacks(text) == ["your name", "the date"]
    filled = text.replace("YOUR NAME", "Sample Student").replace("TODAY'S DATE", "24 Sept")
    assert lacks(filled) == []
    assert comments.own_comments(filled) == 0


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("x = 1  # the first one", 1),
        ("# if a pair is there, count it\n# a == b means one rank", 2),
        ('def f():\n    """Sort them."""', 1),
        ("# 比较两张牌", 1),
        ("# ok\n# -----\n# print(x, y)\n# x = f(y)\n# if a == b:\n# return self.rank", 0),
        ('x = "# not a comment"\ny = """nor is this"""', 0),
        ("def f(:\n    # still a comment", 1),
    ],
)
def test_what_counts_as_a_comment(code, count):
    assert comments.own_comments(f"# Sample Student\n# Project 4\nz = 0\n{code}\n") == count


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("if a:\n  if b:\n    c\n  elif d: e\n  else:\n    f(1,\n         2)", None),
        ("try:\n\ta\nexcept B:\n\tc\nfinally:\n\td", None),
        ("match a:\n    case 1:\n        b", None),
        ("if (a and\n        b): c\nif d:\n    e", None),
        ("if a:\n    b\nif c:\n    d\nelse:\n  e", 6),
        ("if a:\n    b\nif c:\n\td", 4),
        ("if a:\n b", 2),
        ("def f():\n    if a:\n          b\n    elif c:\n          d", 3),
    ],
)
def test_indentation(code, line):
    block = uneven_block(Source.read("card.py", code.encode()))
    assert (block and block.line) == line
