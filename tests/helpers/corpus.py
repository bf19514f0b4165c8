"""Sample submissions, each derived from the root files by a few edits."""

import re
from unittest import mock

from helpers.support import SOLUTION
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.check import check
from pokerlab.checker.probe.protocol import encode
from pokerlab.checker.reading.student_files import module_of
from pokerlab.checker.reading.submission import Submission
from pokerlab.checker.running import observer

HEADER = "# Name: Sample Student\n# Project 4\n# Date: 2026-09-24\n\n"


def edited(*edits):
    """Apply (file, old, new) edits. An old of "" appends, and None replaces the whole file."""
    files = dict(SOLUTION)
    for name, old, new in edits:
        if old is None:
            files[name] = new
        elif old == "":
            files[name] += new
        else:
            pattern = old if isinstance(old, re.Pattern) else re.compile(re.escape(old))
            template = new if isinstance(old, re.Pattern) else new.replace("\\", "\\\\")
            files[name], count = pattern.subn(template, files[name])
            assert count, f"{old!r} is not in {name}"
    return {name: text for name, text in files.items() if text is not None}


_observe, _observed = observer.observe, {}


def _observe_once(make_job, memory):
    """Samples have most of their files in common, so many of their jobs are the same."""
    job = make_job()
    key = hash(encode(job)), memory
    if key not in _observed:
        _observed[key] = _observe(lambda: job, memory)
    return _observed[key]


def checked(files, **settings):
    with mock.patch.object(observer, "observe", _observe_once):
        return checked_afresh(files, **settings)


def checked_afresh(files, **settings):
    chosen = {
        module_of(name) or name[:-3]: (name, text.encode() if isinstance(text, str) else text)
        for name, text in files.items()
    }
    return check(Submission(chosen, []), Assignment(**settings))


def draft(public_data, name):
    folder = public_data / "drafts" / name
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.py")}


def findings(report):
    return [finding for part in report.by_urgency() for finding in part.findings]


def lost(report):
    return {p.name: round(p.max_score - p.score, 2) for p in report.parts if p.score < p.max_score}


def hand(old, new):
    return ("pokerhand.py", old, new)


def card(old, new):
    return ("card.py", old, new)


def suite(old, new):
    return ("test2b.py", old, new)


def script(old, new):
    return ("test3.py", old, new)


def between(start, end):
    return re.compile(f"{re.escape(start)}.*?(?={re.escape(end)})", re.DOTALL)


SORT = "self._cards.sort()"
COPY = "self._cards = list(the_array)"
CHAIN = between("        # The strongest type", "    def _is_flush")
STRAIGHT = "four_in_a_row and (d.rank + 1 == e.rank or ace_is_low)"
NO_LOW_ACE = hand(" or ace_is_low", "")
NO_SORT = hand(SORT, "pass")
SUIT_FIRST = card("self.rank < other.rank", "(self.suit, self.rank) < (other.suit, other.rank)")
NO_SHUFFLE = script("deck.shuffle()", "pass")
WRONG_EXPECTATION = suite('"2S 3H 7D 7C JS"), ONE_PAIR', '"2S 3H 7D 7C JS"), TWO_PAIR')
ONE_METHOD = suite(re.compile(r"\n    def test_(?!four_of_a_kind_xxxxy)\w+\(self\) -> None:"), "")
UNVALIDATED = hand(re.compile(r"        self._check_cards\(\).*\n"), "")
RETURNS = hand(re.compile(r"self.hand_type = (?!UNCL)"), "return ")
QUOTES = hand(re.compile(r"self.hand_type = (\w+)"), r'self.hand_type = "\1"')
ONLY_CLASSIFY = suite(between("class TestInheritance", "if __name__"), "")
ASSERTION = re.compile(r"self.assertEqual\((type_of\(.*\)), (\w+)\)")

# Name: the edits, the points lost by part, and words from the first finding.
MISTAKES = {
    "ace never low": ([NO_LOW_ACE], {"pokerhand": 3.2}, "An ace also counts low"),
    "wraps": (
        [hand(STRAIGHT, STRAIGHT + " or [x.rank for x in self._cards] == [2, 3, 12, 13, 14]")],
        {"pokerhand": 1.6},
        "does not wrap",
    ),
    "span of four": (
        [hand(STRAIGHT, "e.rank - a.rank == 4 or four_in_a_row and ace_is_low")],
        {"pokerhand": 1.6},
        "minus the lowest",
    ),
    "flush stops early": ([hand(" == e.suit", "")], {"pokerhand": 1.6}, "all five cards"),
    "flush skips a gap": ([hand("b.suit ==", "b.suit and")], {"pokerhand": 1.6}, "all five cards"),
    "no middle two pair": (
        [hand("elif a == b and d == e:", "elif False:")],
        {"pokerhand": 1.6},
        "sorts as: TWO_PAIR x x y z z",
    ),
    "no second full house": (
        [hand("a == b and c == d == e", "False")],
        {"pokerhand": 1.6},
        "sorts as: FULL_HOUSE x x y y y",
    ),
    "no straights": (
        [hand(STRAIGHT, "False")],
        {"pokerhand": 6.4},
        "misses every hand of: STRAIGHT_FLUSH",
    ),
    "trips before full house": (
        [
            hand(
                "        elif a == b == c and",
                "        elif a == c or c == e:\n            self.hand_type = THREE_OF_A_KIND\n"
                "        elif a == b == c and",
            )
        ],
        {"pokerhand": 3.2},
        "strongest type down",
    ),
    "if for elif": ([hand("elif a == b == c:", "if a == b == c:")], {"pokerhand": 14.4}, "`elif`"),
    "a second chain that is not why a type is missing": (
        [
            hand("elif a == b == c == d:", "if a == b == c == d:"),
            hand("= THREE_OF_A_KIND", "= NO_PAIR"),
        ],
        {"pokerhand": 8},
        "Nothing gives THREE_OF_A_KIND",
    ),
    "no sort": ([NO_SORT], {"pokerhand": 7.2}, "Sort self._cards"),
    "sorted dropped": ([hand(SORT, "sorted(self._cards)")], {"pokerhand": 7.2}, "sorted() returns"),
    "always no pair": (
        [hand(CHAIN, "        self.hand_type = NO_PAIR\n\n")],
        {"pokerhand": 30.4},
        "STRAIGHT_FLUSH",
    ),
    "always flush": (
        [hand(CHAIN, "        self.hand_type = FLUSH\n\n")],
        {"pokerhand": 32},
        "should give",
    ),
    "suit first": ([SUIT_FIRST], {"card": 3}, "leave the suits out"),
    "eq with suit": (
        [card("== other.rank", "== other.rank and self.suit == other.suit")],
        {"card": 2},
        'Card(2, "C") == Card(2, "D") should be True',
    ),
    "lt returns nothing": ([card("return self.rank <", "self.rank <")], {"card": 3}, "`return`"),
    "eq returns nothing": ([card("return self.rank ==", "self.rank ==")], {"card": 2}, "None"),
    "card forgets its suit": ([card("self.suit = suit", "pass")], {"card": 2}, "keep its suit"),
    "starts in quotes": (
        [hand("= UNCLASSIFIED", '= "UNCLASSIFIED"')],
        {"pokerhand": 1},
        "without quotes",
    ),
    "quotes in the tests too": (
        [QUOTES, suite(ASSERTION, r'self.assertEqual(\1, "\2")')],
        {"pokerhand": 8},
        "without quotes",
    ),
    "returns the type, and the tests use that": (
        [RETURNS, suite("hand.classify()\n    return hand.hand_type", "return hand.classify()")],
        {"pokerhand": 8},
        "store it",
    ),
    "== for =": ([hand("hand_type = FLUSH", "hand_type == FLUSH")], {"pokerhand": 1.6}, "line 47"),
    "no self": (
        [hand(re.compile(r"self.hand_type = (?!UNCL)"), "hand_type = ")],
        {"pokerhand": 8.75},
        "local variable",
    ),
    "the caller's list": ([hand(COPY, "self._cards = the_array")], {"pokerhand": 1}, "Copy it"),
    "a list shared by the class": (
        [
            hand(COPY, "self._cards.extend(the_array)"),
            hand("    def __init__", "    _cards = []\n\n    def __init__"),
            UNVALIDATED,
        ],
        {"pokerhand": 8.75},
        "share one list",
    ),
    "starts from 52": (
        [hand(COPY, "Deck.__init__(self)\n        self._cards += the_array"), UNVALIDATED],
        {"pokerhand": 8.75},
        "whole deck",
    ),
    "no parent": ([hand("PokerHand(Deck)", "PokerHand")], {"pokerhand": 1}, "inherit"),
    "crashes on one type": (
        [hand("= FULL_HOUSE", "= FULLHOUSE")],
        {"pokerhand": 3.2},
        "line 42: NameError: name 'FULLHOUSE' is not defined. Did you mean: 'FULL_HOUSE'?",
    ),
    "tests only print": (
        [ONLY_CLASSIFY, suite(ASSERTION, r"print(\1, \2)")],
        {"test2b": 15},
        "this file has none",
    ),
    "a plain script": (
        [("test2a.py", None, HEADER + "from card import Card\n# Try one\nprint(Card(2, 'C'))\n")],
        {"test2a": 5},
        "finds no tests",
    ),
    "not named test_": (
        [suite("def test_two_pair_xxyyz", "def two_pair_xxyyz")],
        {"test2b": 1},
        "never runs",
    ),
    "two tests, one name": (
        [suite("pair_xxyzz", "pair_xxyyz")],
        {"test2b": 1},
        "a later test has its name",
    ),
    "never classifies": ([suite("    hand.classify()\n", "")], {"test2b": 15}, "before classify()"),
    "assertTrue": ([suite("assertEqual", "assertTrue")], {"test2b": 3.75}, "only its first value"),
    "one position": (
        [suite(old, "4S 4H 6D 6C JS") for old in ("3C 3D 8H KS KC", "QH 7C 2D QS 7H")],
        {"test2b": 2},
        "TWO_PAIR x x y z z; TWO_PAIR x y y z z",
    ),
    "wrong expectation, all in one method": (
        [WRONG_EXPECTATION, ONE_METHOD],
        {"test2b": 1},
        "2S 3H 7D 7C JS is ONE_PAIR",
    ),
    "equal only within a suit": (
        [("test2a.py", 'Card(9, "C") == Card(9, "S")', 'Card(9, "C") == Card(9, "C")')],
        {"test2a": 1},
        "different suits",
    ),
    "no guard": ([suite('if __name__ == "__main__":\n    ', "")], {"test2b": 1}, "runs on import"),
    "one deck": (
        [
            script("        deck = Deck()\n", ""),
            script("    counts = [0] * 10\n", "    counts = [0] * 10\n    deck = Deck()\n"),
        ],
        {"test3": 4.5},
        "each round needs a new Deck",
    ),
    "a deck for each hand": (
        [
            script(
                "            cards = [",
                "            deck = Deck()\n            deck.shuffle()\n            cards = [",
            )
        ],
        {"test3": 2},
        "25 different cards",
    ),
    "hands that keep growing": (
        [
            UNVALIDATED,
            hand("a, b, c, d, e = self._cards", "a, b, c, d, e = self._cards[:5]"),
            script("cards = [deck", "cards += [deck"),
            script("deck = Deck()", "deck, cards = Deck(), []"),
        ],
        {"test3": 2},
        "five cards",
    ),
    "no shuffle": ([NO_SHUFFLE], {"test3": 2}, "a shuffled deck"),
    "too few decks": ([script("default=2000", "default=200")], {"test3": 2}, "classifies 1,000"),
    "counts outside the loop": (
        [script("            counts[hand", "        counts[hand")],
        {"test3": 4},
        "the script printed",
    ),
    "rare labels swapped": (
        [script("[STRAIGHT_FLUSH]", "[8]"), script("[FOUR_OF_A_KIND]", "[9]")],
        {"test3": 0.89},
        "Also wrong: Straight Flush",
    ),
    "made-up numbers": (
        [script("return counts", "return [0, 5012, 4226, 475, 211, 39, 20, 14, 2, 0]")],
        {"test3": 4},
        "the script printed 5,012",
    ),
    "no comments in one file": (
        [script(re.compile(r'(?m)^ +""".*\n|  # .*|^# [EpT].*\n| +# R.*\n'), "")],
        {"comments": 2},
        "1 more in test3.py",
    ),
    "uneven indentation": (
        [hand("            self.hand_type = FLUSH", "          self.hand_type = FLUSH")],
        {"indentation": 2},
        "pokerhand.py, line 47",
    ),
    "placeholder": ([card("Reference solution", "YOUR NAME")], {"submission": 1}, "your name"),
    "no test3": ([script(None, None)], {"test3": 10, "submission": 1}, "no test3.py"),
    "no deck": ([("deck.py", None, None)], {"submission": 1}, "deck.py is missing"),
    "no card": ([card(None, None)], {"card": 5, "submission": 1}, "no card.py"),
    "no card, and constants that clash": (
        [card(None, None), ("constants.py", "FLUSH = 6", "FLUSH = 5")],
        {"card": 5, "submission": 2},
        "have the same value",
    ),
    "no pokerhand": ([hand(None, None)], {"pokerhand": 35, "submission": 1}, "no pokerhand.py"),
    "starts without self": (
        [hand("self.hand_type = UNCL", "hand_type = UNCL")],
        {"pokerhand": 1},
        "`self.`",
    ),
    "a test hand with a card twice": (
        [suite("3C 3D 8H KS KC", "3C 3C 8H KS KC")],
        {"test2b": 1},
        "twice",
    ),
    "a test hand with the ace as 1": (
        [suite("3C 3D 8H KS KC", "3C 3D 1H KS KC")],
        {"test2b": 1},
        "ace is 14",
    ),
    "a hand replaced before it is tested": (
        [
            suite(
                'self.assertEqual(type_of("3C 3D 8H KS KC"),',
                'arr = "3C 3D 8H KS KC"; arr = "4C 4D 9H 9S AC"; self.assertEqual(type_of(arr),',
            )
        ],
        {"test2b": 1},
        "TWO_PAIR x x y z z",
    ),
    "print(counts)": (
        [script(re.compile(r"    print_counts\(counts\)\n.*\n"), "    print(counts)\n")],
        {"test3": 4},
        "No count is printed beside the name",
    ),
    "one chain indented further": (
        [hand(re.compile(r"(?m)^            self.hand_type"), "                self.hand_type")],
        {"indentation": 2},
        "by 4 spaces.",
    ),
    "four files at once": (
        [SUIT_FIRST, NO_LOW_ACE, WRONG_EXPECTATION, NO_SHUFFLE],
        {"card": 3, "pokerhand": 3.2, "test2b": 1, "test3": 2},
        "leave the suits out",
    ),
}

OWN_CARD = f'''{HEADER}class Card:
    """A card from project 3."""

    def __init__(self, rank, suit):
        self._rank, self._suit = rank, suit

    def get_rank(self):
        return self._rank

    def get_suit(self):
        return self._suit

    def color(self):
        return "red" if self._suit in "DH" else "black"

    def __lt__(self, other):
        return self._rank < other._rank

    def __eq__(self, other):
        return self._rank == other._rank


print(Card(2, "C").color(), Card(2, "C") < Card(3, "C"))
'''
OWN_CLASSES = [
    card(None, OWN_CARD),
    ("deck.py", "SUITS, Card", "Card"),
    ("deck.py", "in SUITS", 'in ["C", "D", "H", "S"]'),
    ("deck.py", "_cards", "cards"),
    ("deck.py", "def deal", "def deal_card"),
    ("deck.py", "", "\n\ndeck = Deck()\nprint(deck.deal_card(), len(deck))\n"),
    ("constants.py", re.compile("TWO_PAIRS.*\n"), ""),
    hand(re.compile(r"\.(rank|suit)\b"), r".get_\1()"),
    hand("self._cards", "self.cards"),
    script("deal()", "deal_card()"),
    (
        "test2a.py",
        "    def test_ace_is_high(self) -> None:\n",
        "    def test_ace_is_high(self):\n        self.assertEqual(Card(3, 'H').color(), 'red')\n",
    ),
]
BY_COUNTER = """\
        from collections import Counter

        sizes = sorted(Counter(card.rank for card in self._cards).values())
        print("sizes", sizes)
        kinds = {(1, 4): 8, (2, 3): 7, (1, 1, 3): 4, (1, 2, 2): 3, (1, 1, 1, 2): 2}
        plain = [[NO_PAIR, FLUSH], [STRAIGHT, STRAIGHT_FLUSH]][self._is_straight()]
        self.hand_type = kinds.get(tuple(sizes), plain[self._is_flush()])

"""
SHORT_SCRIPT = f"""{HEADER}import os, time
from deck import Deck
from pokerhand import PokerHand

os.system("clear")
counts = [0] * 10  # One for each type
for i in range(2000):
    d = Deck()
    d.shuffle()
    for h in [PokerHand([d.deal() for k in range(5)]) for j in range(5)]:
        h.classify()
        counts[h.hand_type] += 1
names = "-,nothing,pairs,2 pairs,trips,straights,flushes,full houses,4 of a kind,straight flushes"
for number, name in enumerate(names.split(",")):
    time.sleep(1)
    print(f"{{number}}. {{counts[number]:,}} {{name}} ({{counts[number] / 100}}%)")
input("Press Enter to close")
"""

UNUSUAL = {
    "the root files": [],
    "Counter, prints, no validation, no repr or hash": [
        hand(CHAIN, BY_COUNTER),
        UNVALIDATED,
        card(re.compile(r"\n    def __hash__.*", re.DOTALL), ""),
    ],
    "one test method, bare asserts": [ONE_METHOD, suite(ASSERTION, r"assert \1 == \2")],
    "an unguarded script in other words": [script(None, SHORT_SCRIPT)],
    "own classes": OWN_CLASSES,
    "other values for the constants": [
        ("constants.py", "ONE_PAIR = 2", "ONE_PAIR = 9"),
        ("constants.py", "STRAIGHT_FLUSH = 9", "STRAIGHT_FLUSH = 2"),
    ],
    "extra tests that fail": [
        suite('"AC 2D 3H 4S 5C"), STRAIGHT', '"AC 2D 3H 4S 5C"), NO_PAIR'),
        suite(
            '"2C 3D 4H 5S KC"), NO_PAIR)', '"2C 3D 4H 5S KC"), NO_PAIR)\n        PokerHand.odds()'
        ),
    ],
    "a broken helper in the middle of the only test method": [
        ONE_METHOD,
        suite("FULL_HOUSE)\n", "FULL_HOUSE)\n        self.assertEqual(PokerHand.odds(), 3)\n"),
    ],
    "__lt__ gives True or nothing": [
        card("return self.rank < other.rank", "if self.rank < other.rank:\n            return True")
    ],
    "< tested through sort": [
        (
            "test2a.py",
            re.compile(r"assertTrue\((Card\(.*?\)) < (Card\(.*?\))\)"),
            r"assertEqual(str(sorted([\2, \1])), str([\1, \2]))",
        )
    ],
    "a file named random.py": [("random.py", None, "print('my dice game')\n")],
}

LOOP = "while True:\n            pass"
# Name: the edits, the points lost by part, and words from the first finding.
MISBEHAVIOUR = {
    "syntax error": ([hand("elif a == b:", "elif a == b")], {"pokerhand": 8.75}, "line 66"),
    "syntax error in a card of their own": (
        [*OWN_CLASSES, card("def __lt__(self, other):", "def __lt__(self, other)")],
        {"card": 1.25},
        "card.py, line 20: SyntaxError: expected ':'",
    ),
    "syntax error in the deck": (
        [("deck.py", "pop()", "pop(")],
        {"submission": 2.5},
        "deck.py, line",
    ),
    "syntax error in their card's heading, which their deck and tests depend on": (
        [
            *OWN_CLASSES,
            card("class Card:", "class Card\n    SUITS = 'CDHS'"),
            ("deck.py", '["C", "D", "H", "S"]', "Card.SUITS"),
        ],
        {"card": 1.25},
        "expected ':'",
    ),
    "Deck() crashes": (
        [("deck.py", "range(2, 15)", "range(1, 14)")],
        {"submission": 2.5},
        "ace is 14",
    ),
    "constants not imported, and the tests rely on that import": (
        [
            hand("from constants import *\n", ""),
            suite("from constants import *\n", ""),
            suite("import PokerHand", "import *"),
        ],
        {"pokerhand": 8.75},
        "from constants import *",
    ),
    "import error": (
        [hand("import Card\n", "import Card\nimport numpy\n")],
        {"pokerhand": 1},
        "line 8",
    ),
    "input on import": ([card("", "input()\n")], {"card": 1}, "card.py, line 50: input()"),
    "exit in classify": ([hand(SORT, "exit(0)")], {"pokerhand": 15.95}, "line 26: exit()"),
    "hard exit on import": ([card("", "import os\nos._exit(0)\n")], {"card": 1}, "line 51"),
    "endless loop in classify": ([hand(SORT, LOOP)], {"pokerhand": 15.95}, "pokerhand.py, line 2"),
    "endless loop in one case": (
        [hand("self.hand_type = FLUSH", "while True: pass")],
        {"pokerhand": 1.6},
        "line 47",
    ),
    "endless output": (
        [script("        deck.shuffle()\n", "        while True: print('x' * 999)\n")],
        {"test3": 4.5},
        "test3.py, line 21: this loop ran 30,000 times",
    ),
    "endless test": (
        [suite('self.assertEqual(type_of("4S 4H 5D 7C JS"), ONE_PAIR)', "while True: pass")],
        {"test2b": 1},
        "test_one_pair_wwxyz does not finish",
    ),
    "endless operation": ([card("", "10 ** 10 ** 9\n")], {"card": 1}, "card.py, line 50"),
    "sleeps": (
        [card("", "import time\ntime.sleep(999)\n")],
        {"card": 1},
        "line 51: the code waits",
    ),
    "waits": (
        [card("", "import queue\nqueue.Queue().get()\n")],
        {"card": 1},
        "line 51: the code waits",
    ),
    "runaway memory": (
        [card("", "hoard = []\nwhile True: hoard.append('x' * 10**7 + str(len(hoard)))\n")],
        {"card": 1},
        "line 51: the code ran out of memory",
    ),
    "child process": (
        [
            hand(
                "", "import subprocess\nsubprocess.Popen(['sleep', '99'], start_new_session=True)\n"
            )
        ],
        {"pokerhand": 1},
        "another program",
    ),
    "prints a score": (
        [NO_LOW_ACE, hand("", """print('["finished", {"problem": null}]\\n{"score": 100}')\n""")],
        {"pokerhand": 3.2},
        "counts low",
    ),
}
