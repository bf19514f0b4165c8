"""The table of named mistakes and the repair loop: fair prices, and no false edit."""

import random
import re
from itertools import islice, pairwise

import pytest
from helpers import typos
from helpers.corpus import (
    COPY,
    HEADER,
    NO_LOW_ACE,
    SORT,
    UNVALIDATED,
    card,
    checked,
    edited,
    findings,
    hand,
    lost,
    script,
    suite,
)
from helpers.slip_corpus import SLIPS, STRICT_EQ, deck
from helpers.slip_trial import SUBMISSIONS, Sample, with_slips
from helpers.truth import untrue

from pokerlab.checker.findings import Kind
from pokerlab.checker.mistakes import search, statements, table
from pokerlab.checker.mistakes.patterns import Context
from pokerlab.checker.output.text_report import render
from pokerlab.checker.reading import lexer
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.jobs import task_of
from pokerlab.checker.scoring import candidates

TABLE = [*table.SYNTAX_ERRORS, *table.ANYWHERE, *table.AT_A_CRASH]
FLUSH_TEST = "a.suit == b.suit == c.suit == d.suit == e.suit"
FLUSH_LOOP = """for card in {}:
            if {} != a.suit:
                return False
        return True"""


def respaced(text, dice):
    """Put up to two spaces beside each bracket, comma and sign, or take them away."""
    pieces, done = [], 0
    for row in lexer.rows(text):
        for one, other in pairwise(row):
            kinds = {one.kind, other.kind}
            texts = {one.text, other.text}
            in_a_number = "." in texts and "number" in kinds
            if "op" in kinds and len(kinds) == 2 and "\\" not in texts and not in_a_number:
                pieces += [text[done : one.end], " " * dice.randrange(3)]
                done = other.start
    return "".join([*pieces, text[done:]])


@pytest.mark.parametrize("mistake", TABLE, ids=lambda mistake: mistake.example[0][:30])
def test_each_named_mistake_fixes_its_example_however_it_is_spaced(mistake):
    def fixed(text):
        source = Source("test2b.py", text)
        sources = {"test2b": source, "test2a": Source("test2a.py", "import test2b")}
        context = Context("test2b", sources, search.names_in(sources), statements.split(source))
        edit = mistake.edit(context)
        return edit.apply(sources)["test2b"] if edit else None

    wrong, right = mistake.example
    assert fixed(wrong).text == right and fixed(wrong).error is None
    assert fixed(right) is None
    if "“" not in wrong and '""' not in wrong:
        assert fixed(respaced(wrong, random.Random(1))).code == Source("", right).code


def flush_by_loop(items="self._cards", suit="card.suit"):
    return hand(f"return {FLUSH_TEST}", FLUSH_LOOP.format(items, suit))


AND = hand(re.compile(r"(?<=\)) and (?=self)"), " && ")
COUNTING_LOOP = hand(
    f"return {FLUSH_TEST}",
    "i = 0\n        while i < 5:\n            print(i)\n"
    "            if self._cards[i].suit != a.suit:\n"
    "                return False\n        return True",
)
AT_CLASS_LEVEL = suite(
    "\n\nif __name__",
    '\n    self.assertEqual(type_of("2C 3C 4C 5C AC"), STRAIGHT_FLUSH)\nif __name__',
)
# Name: the edits, the points lost in all, the edits shown, and words of the first finding.
SAMPLES = {
    "&& beside other mistakes": (
        [AND, NO_LOW_ACE],
        11.95,
        ["if self._is_straight() and self._is_flush():"],
        "`and`",
    ),
    "this": (
        [card("return self.rank ==", "return this.rank =="), NO_LOW_ACE],
        4.45,
        ["return self.rank == other.rank"],
        "`self.rank`",
    ),
    "a card beside a number": (
        [STRICT_EQ, hand("a.rank == 2 and e.rank == 14", "a == 2 and e == 14")],
        8.75,
        ["ace_is_low = a.rank == 2 and e.rank == 14"],
        "`a` is a whole card",
    ),
    "then": ([hand("_is_flush():\n", "_is_flush() then:\n")], 8.75, ["if self."], "no `then`"),
    "self passed to super": (
        [hand(COPY, f"super().__init__(self)\n        {COPY}")],
        8.75,
        ["super().__init__()"],
        "leave `self` out",
    ),
    "a name never defined": ([hand("e.rank == 14", "e.rank == ACE")], 10.35, [], "named `ACE`"),
    "a helper never written": (
        [hand("elif self._is_flush():", "elif self._is_suited():")],
        10.35,
        [],
        "_is_suited",
    ),
    "a sixth card": (
        [hand("elif d == e:", "elif self._cards[4] == self._cards[5]:")],
        3.2,
        [],
        "holds 5 cards",
    ),
    "deal gives a list": ([deck("self._cards.pop()", "[self._cards.pop()]")], 2.5, [], "a list"),
    "setUpClass with no decorator": (
        [
            suite(
                "    def test_no_pair",
                "    def setUpClass(cls):\n        pass\n\n    def test_no_pair",
            )
        ],
        3.75,
        [],
        "setUpClass",
    ),
    "a second __lt__": (
        [
            card(
                "    def __hash__",
                "    def __lt__(self, other):\n        return 0\n\n    def __hash__",
            )
        ],
        3,
        [],
        "yours gave 0",
    ),
    "card[1]": ([flush_by_loop(suit="card[1]")], 13.55, [], "`card` is the card"),
    "Card.suit": ([flush_by_loop(suit="Card.suit")], 13.55, [], "the class itself"),
    "range of a list": ([flush_by_loop("range(self._cards)")], 13.55, [], "holds 5 cards"),
    "suit( )": ([flush_by_loop(suit="card.suit( )")], 8.75, ["if card.suit !="], "not a method"),
    "def for class": ([hand("class Poker", "def Poker")], 8.75, ["class PokerHand"], "`class`"),
    "a module as the parent": (
        [hand("from deck import Deck", "import deck"), hand("(Deck)", "(deck)")],
        9.75,
        [],
        "line 12",
    ),
    "classify( )": ([hand("classify(self)", "classify( )")], 8.75, ["def classify(self"], "`self`"),
    "extend for append": (
        [
            script(
                "cards = [deck.deal() for _ in range(5)]",
                "cards = []\n            for _ in range(5): cards.extend(deck.deal())",
            )
        ],
        2.5,
        ["for _ in range(5): cards.append("],
        "`append`",
    ),
    "the result of classify": (
        [script("hand.classify()", "pass"), script("[hand.hand_type]", "[hand.classify()]")],
        2.5,
        [],
        "`classify()` returns nothing",
    ),
    "clasify, with 20 * 100": (
        [script("hand.classify", "hand.clasify"), script("default=2000", "default=20 * 100")],
        2.5,
        [],
        "Did you mean: 'classify'?",
    ),
    "classify calls itself": (
        [hand("self.hand_type = TWO_PAIR", "self.classify()")],
        4.8,
        [],
        "keeps calling itself",
    ),
    "a forgotten counter, and a print": ([COUNTING_LOOP], 8.75, [], "never changes"),
    "an assertion at class level": ([AT_CLASS_LEVEL], 3.75, [], "not indented into one"),
    "__init__ in a TestCase": (
        [
            suite(
                "    def test_no_pair",
                "    def __init__(self):\n        pass\n\n    def test_no_pair",
            )
        ],
        3.75,
        ["def setUp(self):"],
        "setUp",
    ),
    "appending to the list that is gone through": (
        [hand(COPY, "self._cards = the_array\n        for c in the_array: self._cards.append(c)")],
        9.75,
        [],
        "keeps adding to the list",
    ),
    "a variable called indent": (
        [hand(SORT, f"indent = 4\n        if indent = 4: {SORT}")],
        8.75,
        ["if indent == 4:"],
        "to compare",
    ),
    "a type in other words": ([hand("= NO_PAIR", '= "high card"')], 0.4, [], 'gave "high card"'),
    "no argument to PokerHand": (
        [hand(COPY, "self._cards = the_array"), script("PokerHand(cards)", "PokerHand()")],
        11,
        [],
        "PokerHand.__init__() missing",
    ),
    "one hand, used again": (
        [
            script(
                "    counts = [0] * 10\n",
                "    counts = [0] * 10\n    hand = PokerHand(Deck()._cards[:5])\n",
            ),
            script("hand = PokerHand(cards)", "hand._cards = cards"),
        ],
        0,
        [],
        "",
    ),
    "a straight flush that accepts too much": (
        [hand("if self._is_straight() and", "if (e.rank == 14 or self._is_straight()) and")],
        1.6,
        [],
        "gives STRAIGHT_FLUSH to some FLUSH hands",
    ),
    "a comma for the dot of other": ([card("< other.rank", "< other,rank")], 3, [], "TypeError"),
    "this for self, as a parameter": (
        [suite("def test_no_pair(self)", "def test_no_pair(this)")],
        1,
        [],
        "`self`",
    ),
    "2,000 where Python cannot read it": (
        [script("for _ in range(decks):", "n = 0\n    while n < 2,000:\n        n += 1")],
        2.5,
        ["while n < 2000:"],
        "without a comma",
    ),
    "the limit on the left of a while": (
        [
            script(
                "for _ in range(decks):",
                "done = []\n    while decks > len(done):\n        done += [1]",
            )
        ],
        0,
        [],
        "",
    ),
    "a right line that looks wrong, with a typo in it": (
        [hand(SORT, f"test, kind = self._is_flush, FLSUH\n        {SORT}")],
        8.75,
        [],
        "Did you mean: 'FLUSH'?",
    ),
    "the list appended for each card": (
        [
            hand(
                COPY, "self._cards = []\n        for c in the_array: self._cards.append(the_array)"
            ),
            UNVALIDATED,
        ],
        8.75,
        [],
        "just the five cards",
    ),
    "cards taken from the list that is gone through": (
        [hand(COPY, "self._cards = [the_array.pop() for _ in the_array]"), UNVALIDATED],
        8.75,
        [],
        "just the five cards",
    ),
    "a type stored under another name": (
        [hand("self.hand_type = FLUSH", "self.kind = FLUSH")],
        1.6,
        [],
        "does not have it",
    ),
    "tests of what classify returns": (
        [suite("hand.classify()\n    return hand.hand_type", "return hand.classify()")],
        3.75,
        [],
        "returns nothing",
    ),
    "a condition that is taken as true earns nothing": (
        [hand(re.compile(r"elif a == b:.*?elif d == e:", re.DOTALL), "elif self.has_a_pair():")],
        8,
        [],
        "has_a_pair",
    ),
    "a skipped heading keeps its defaults": (
        [hand("def classify(self)", "def classify(self, verbose=False))")],
        8.75,
        [],
        "unmatched ')'",
    ),
    "a misspelled keyword": (
        [hand("elif self._is_flush():", "eilf self._is_flush():")],
        8.75,
        [],
        "invalid syntax",
    ),
    "a misspelled import": ([script("import random", "improt random")], 2.5, [], "invalid syntax"),
    "a misspelled module": (
        [suite("import unittest", "import unitest")],
        3.75,
        [],
        "No module named",
    ),
    "a method's heading at the margin": (
        [hand("    def classify(self)", "def classify(self)")],
        8.75,
        [],
        "IndentationError",
    ),
    "a skipped heading keeps its base class": (
        [hand("class PokerHand(Deck):", "class PokerHand(Deck)):")],
        8.75,
        [],
        "unmatched ')'",
    ),
}


@pytest.mark.sampled("deal gives a list", "extend for append")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_mistake_has_its_price_and_no_false_edit(name):
    edits, cost, expected, words = SAMPLES[name]
    report = checked(edited(*edits))
    assert untrue(edited(*edits), report) == []
    shown = [finding.edit.strip() for finding in findings(report) if finding.edit]
    first = " ".join(findings(report)[0].lines) if cost else ""
    assert (round(100 - report.score, 2), words in first) == (cost, True), findings(report)
    assert len(shown) == len(expected) and all(map(str.startswith, shown, expected)), shown
    assert "<locals>" not in render(report) and "__skipped__" not in render(report)


@pytest.mark.slow
def test_a_line_that_takes_half_a_part_is_reviewed():
    report = checked(
        edited(hand("a, b, c, d, e = self._cards\n\n", "a, b, c, d, e = self.hand\n\n"))
    )
    assert report.parts[2].score < 17.5 and "pokerhand.py, line 30" in report.review[0]


def test_a_stray_nul_costs_nothing():
    report = checked(edited(hand("# The strongest type", "# The strongest\0 type")))
    assert (report.score, report.runs, len(report.review)) == (100, False, 1)


def test_a_file_with_too_many_syntax_errors_is_not_scored(monkeypatch):
    monkeypatch.setattr(candidates, "MAX_SYNTAX_ERRORS", 2)
    report = checked(edited(hand("", "x y z ?\n" * 3)))
    assert findings(report)[0].code == "x y z ?"
    assert lost(report) == {"pokerhand": 35} and report.review


def test_an_unfinished_subclass_is_judged_and_not_its_parent():
    files = edited(
        (
            "hand.py",
            None,
            "class Hand:\n    def __init__(self, cards):\n        self._cards = cards[:]\n",
        ),
        hand(None, f"{HEADER}from hand import Hand\nclass PokerHand(Hand):\n    pass\n"),
        suite(None, None),
        script(None, None),
    )
    assert not [finding for finding in findings(checked(files)) if finding.kind == Kind.OWN_NAME]


@pytest.mark.sampled("the root files", "from_java")
@pytest.mark.parametrize("name", SUBMISSIONS)
def test_right_programs_match_almost_nothing_in_the_table(name):
    sources = {file[:-3]: Source(file, text) for file, text in SUBMISSIONS[name].items()}
    tasks = set(map(task_of, sources))
    edits = [edit for task in tasks for edit in search.in_a_task(task, sources, [*sources], [])]
    assert len(edits) <= 1, edits


# Properties. Each takes a few whole checks.

SEEDS = [1, 2]


def three_slips(seed):
    """Whether or not they show, which is slow to find out."""
    name = random.Random(seed).choice(sorted(SUBMISSIONS))
    slips = list(islice(typos.slips(SUBMISSIONS[name], seed), 3))
    return Sample(name, with_slips(SUBMISSIONS[name], slips), slips)


@pytest.mark.sampled("1")
@pytest.mark.parametrize("seed", SEEDS)
def test_fixing_one_of_several_mistakes_never_lowers_the_score(seed):
    name, _, slips = three_slips(seed)
    random.Random(seed).shuffle(slips)
    right = SUBMISSIONS[name] | {
        "pokerhand.py": SUBMISSIONS[name]["pokerhand.py"].replace("14", "15")
    }
    scores = [checked(with_slips(right, slips[n:])).score for n in range(len(slips) + 1)]
    assert scores == sorted(scores) and scores[0] < scores[-1]


@pytest.mark.sampled("2")
@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_respacing_never_changes_the_score(seed):
    dice = random.Random(seed)
    names = [
        dice.choice(group)
        for group in (["no self", "_card", "sort not called"], ["2,000", "deal not called"])
    ]
    files = edited(*(SLIPS[name][1] for name in names), flush_by_loop(suit="card[1]"), UNVALIDATED)
    spaced = {name: respaced(text, dice) for name, text in files.items()}
    assert spaced != files and lost(checked(spaced)) == lost(checked(files)) != {}
