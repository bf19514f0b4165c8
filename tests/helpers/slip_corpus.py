"""More samples, as in corpus.py: slips, names of a student's own, and unusual right code."""

import re

from helpers.corpus import (
    ASSERTION,
    COPY,
    HEADER,
    NO_LOW_ACE,
    ONLY_CLASSIFY,
    SORT,
    UNVALIDATED,
    card,
    edited,
    hand,
    script,
    suite,
)

STRICT_EQ = card(re.compile(r"        if not isinstance\(other.*\n.*\n"), "")


def deck(old, new):
    return ("deck.py", old, new)


def everywhere(old, new):
    """One edit for each file that has this text."""
    pattern = re.compile(old)
    return [(name, pattern, new) for name, text in edited().items() if pattern.search(text)]


# Name: edits that keep the program right, the slip, what it costs, and text on the line to change.
SLIPS = {
    "no colon": ([], hand("elif a == b:", "elif a == b"), 8.75, "elif a == b  "),
    "= in a condition": ([], hand("elif b == c:", "elif b = c:"), 8.75, "b = c:"),
    "unclosed bracket": ([], hand("list(the_array)", "list(the_array"), 8.75, "list(the_"),
    "elif one space out": ([], hand("elif c == d:", " elif c == d:"), 8.75, "elif c == d:"),
    "no constants": ([], hand("from constants import *\n", ""), 8.75, "= UNCLASSIFIED"),
    "no self": ([], hand("classify(self)", "classify()"), 8.75, "def classify"),
    "clasify": ([], hand("def classify", "def clasify"), 8.75, "class PokerHand"),
    "_card": ([], hand(SORT, "self._card.sort()"), 8.75, "_card.sort"),
    "sort assigned": ([], hand(SORT, f"self._cards = {SORT}"), 8.75, SORT),
    "append the list": (
        [UNVALIDATED],
        hand(COPY, "self._cards = []; self._cards.append(the_array)"),
        8.75,
        "append(the",
    ),
    "super, then append": (
        [UNVALIDATED],
        hand(
            COPY,
            "super().__init__()\n        for c in the_array:\n            self._cards.append(c)",
        ),
        8.75,
        "super()",
    ),
    "circular import": (
        [],
        card("RANK_NAMES = ", "from deck import Deck\nRANK_NAMES = "),
        1.25,
        "from deck",
    ),
    "sort not called": ([], hand(SORT, "self._cards.sort"), 7.2, "_cards.sort"),
    "shuffle not called": ([], script("deck.shuffle()", "deck.shuffle"), 2, "deck.shuffle"),
    "deal not called": ([], script("deck.deal()", "deck.deal"), 2.5, "deck.deal"),
    "classify not called": ([], script("hand.classify()", "hand.classify"), 2.5, "hand.classify"),
    "classify not called in a test": (
        [],
        suite("hand.classify()", "hand.classify"),
        3.75,
        "hand.classify",
    ),
    "2,000": ([], script("range(decks)", "range(2,000)"), 2.5, "2,000)"),
    "deal returns nothing": (
        [],
        deck("return self._cards.pop()", "self._cards.pop()"),
        2.5,
        "pop()",
    ),
    "shuffle does nothing": ([], deck("random.shuffle(self._cards)", "pass"), 2.5, "def shuffle"),
    "curly quotes": (
        [],
        suite(re.compile(r'type_of\("(.*)"\)'), r"type_of(“\1”)"),
        3.75,
        "9C 9S 9H",
    ),
    "no-break spaces": ([], hand("elif a == b:", "elif\u00a0a\u00a0== b:"), 8.75, "\u00a0"),
    "commas between cards": (
        [],
        suite(re.compile(r'(?<=\w[CDHS]) (?=\w+[CDHS][ "])'), ", "),
        3.75,
        "9C, 9S",
    ),
    "a constant in quotes in a test": (
        [],
        suite(", FULL_HOUSE)", ', "FULL_HOUSE")'),
        2,
        "6C 6D 6H",
    ),
    "while with no counter": (
        [],
        script("    for _ in range(decks):", "    n = 0\n    while n < decks:"),
        2.5,
        "while n",
    ),
    "a card for its rank": ([STRICT_EQ], hand("a.rank == 2", "a == 2"), 8.75, "a == 2"),
    "a misplaced bracket": (
        [],
        hand("len(self._cards) != 5", "len(self._cards != 5)"),
        8.75,
        "!= 5)",
    ),
    "extends": ([], hand("PokerHand(Deck)", "PokerHand extends Deck"), 8.75, "extends"),
    "no range": ([], deck("range(2, 15)", "(2, 15)"), 2.5, "(2, 15)"),
    "the wrong guard": ([], script('"__main__"', '"main"'), 2.5, '"main"'),
    "a constant misspelled where it is defined": (
        [],
        ("constants.py", "FULL_HOUSE", "FULL_HOUS"),
        2.5,
        "FULL_HOUS",
    ),
}

PYTEST = [
    ONLY_CLASSIFY,
    suite(ASSERTION, r"assert \1 == \2"),
    suite(re.compile(r"class Test.*\n.*\n|import unittest\n|\n*if __name__.*\n.*"), ""),
    suite(re.compile(r"(?m)^    (?=def test|    assert|#)|self(?=\) ->)"), ""),
]
PARAMETRIZED = f"""{HEADER}import pytest
from card import Card

@pytest.fixture
def nine():
    yield Card(9, "C")  # A middle card

@pytest.mark.parametrize("rank, less", [(10, True), (2, False)])
def test_less(nine, rank, less):
    assert (nine < Card(rank, "D")) == less

class TestEqual:
    def setup_method(self):
        self.ten = Card(10, "S")

    def test_equal(self, nine):
        assert nine == Card(9, "S") and not nine == self.ten
        with pytest.raises(ValueError, match="no rank"):
            Card(1, "C")
"""


def suits(*words):
    """Spell the suits otherwise, in every file."""
    table = dict(zip("CDHS", words, strict=True))
    return [
        *everywhere(r'"([CDHS])"', lambda found: repr(table[found[1]])),
        suite("word[:-1], word[-1]", f"word[:-1], {table}[word[-1]]"),
    ]


ACE_AS_ONE = [
    card("rank < 2 or rank > 14", "rank < 1 or rank > 13"),
    deck("range(2, 15)", "range(1, 14)"),
    hand("a.rank == 2 and e.rank == 14", "[x.rank for x in self._cards] == [1, 10, 11, 12, 13]"),
    hand(
        "four_in_a_row and (d.rank + 1 == e.rank or ace_is_low)",
        "four_in_a_row and d.rank + 1 == e.rank or ace_is_low",
    ),
    suite('"A": 14', '"A": 1'),
    suite("8C AD 8H 2S 8D", "8C KD 8H 2S 8D"),
    suite("4C 4D 9H 9S AC", "4C 4D 9H 9S KC"),
    ("test2a.py", 'Card(13, "H") < Card(14, "D")', 'Card(1, "H") < Card(2, "D")'),
]
CARD_CLASS = edited()["card.py"].partition("RANK_NAMES")[1:]

# Name: the edits, the files that are renamed, and the points lost.
OWN_NAMES = {
    "a package": (everywhere(r"from (card|deck|constants|pokerhand) ", r"from proj4.\1 "), {}, 1),
    "a dot": (everywhere(r"from (card|deck|constants|pokerhand) ", r"from .\1 "), {}, 1),
    "poker.py": (everywhere("from pokerhand", "from poker"), {"pokerhand.py": "poker.py"}, 1),
    "Pokerhand": (everywhere("PokerHand", "Pokerhand"), {}, 1),
    "Classify": (everywhere(r"classify\(", "Classify("), {}, 1),
    "handType": (everywhere(r"\.hand_type", ".handType"), {}, 1),
    "a getter": (
        [
            hand("self.hand_type", "self._hand_type"),
            hand(
                "    def classify",
                "    def get_type(self):\n        return self._hand_type\n\n    def classify",
            ),
            suite("hand.hand_type", "hand.get_type()"),
            script("hand.hand_type", "hand.get_type()"),
        ],
        {},
        1,
    ),
    "Hearts": (suits("Clubs", "Diamonds", "Hearts", "Spades"), {}, 1),
    "h": (suits(*"cdhs"), {}, 1),
    "♥": (suits(*"♣♦♥♠"), {}, 1),
    "the ace as 1": (ACE_AS_ONE, {}, 1),
    "cardb.py and deckb.py": (
        everywhere("from (card|deck) ", r"from \1b "),
        {"card.py": "cardb.py", "deck.py": "deckb.py"},
        2,
    ),
    "test files": (
        [],
        {"test2a.py": "test_card.py", "test2b.py": "test_hand.py", "test3.py": "main.py"},
        3,
    ),
    "constants": (everywhere("NO_PAIR", "HIGH_CARD"), {}, 1),
    "pytest functions": (PYTEST, {}, 1),
    "pytest in both files": ([*PYTEST, ("test2a.py", None, PARAMETRIZED)], {}, 1),
    "a pasted class": ([("test2a.py", "from card import Card\n", "".join(CARD_CLASS))], {}, 1),
    "two names and a fault of logic": (
        [*everywhere("PokerHand", "Hand"), *everywhere(r"classify\(", "evaluate("), NO_LOW_ACE],
        {},
        5.2,
    ),
}


def starting(code):
    """Put code at the top of pokerhand.py, test2b.py and test3.py."""
    return [
        edit("from constants import *", f"{code}\nfrom constants import *")
        for edit in (hand, suite, script)
    ]


IN_THREADS = """from concurrent.futures import ThreadPoolExecutor
    with ThreadPoolExecutor(4) as pool:
        counts = [sum(n) for n in zip(*pool.map(count_hands, [100] * 20))]"""
# All of these run under plain Python, on at least one that we support.
AS_PYTHON_RUNS_IT = {
    "stdout rewrapped": [
        edit(
            "from constants",
            "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nfrom "
            "constants",
        )
        for edit in (suite, script)
    ],
    "stdout detached": starting(
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach(), 'utf-8')"
    ),
    "stdout reopened": [
        script("import math", "import math, sys\nsys.stdout = open(1, 'w', encoding='utf-8')")
    ],
    "reload": [
        suite(
            "from card",
            "import importlib, card, "
            "pokerhand\nimportlib.reload(card)\nimportlib.reload(pokerhand)\nfrom card",
        )
    ],
    "a thread pool": [script("counts = count_hands(options.decks)", IN_THREADS)],
    "a thread that outlives the script": [
        script("    main()", "    import threading\n    threading.Thread(target=main).start()")
    ],
    "logging": [
        script("import math", "import logging, math\nlogging.basicConfig(level=logging.INFO)"),
        script(re.compile(r'print\("(.*):", '), r'logging.info("\1: %d", '),
    ],
    "at exit": [script("    main()", "    import atexit\n    atexit.register(main)")],
    "the machine": starting(
        "import getpass, os, pathlib, "
        "tempfile\nos.system('')\nos.chdir(os.path.dirname(__file__))\n"
        "getpass.getuser(), pathlib.Path.home(), open(__file__).close()\n"
        "open(os.path.join(tempfile.gettempdir(), 'log'), 'w').close()\n"
        "if os.name != 'nt':\n    __import__('zoneinfo').ZoneInfo('Europe/Paris')"
    ),
    "newer Pythons": [
        card("other: object", "other: Card"),
        hand("from deck", "from typing import Self\nfrom deck"),
        script(
            'print("Flush:", counts[FLUSH])',
            """print(f"{"Flush"}: {"\\n".join([str(counts[FLUSH])])}")""",
        ),
        script("import math", "import math\ntype Counts = list[int]"),
        suite("assertEqual", "assertEquals"),
    ],
}
