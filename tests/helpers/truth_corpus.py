"""Samples on which a report once did harm, was untrue, or left the student stuck."""

import re
from typing import NamedTuple

from helpers.corpus import (
    ASSERTION,
    BY_COUNTER,
    CHAIN,
    COPY,
    HEADER,
    NO_LOW_ACE,
    ONLY_CLASSIFY,
    SORT,
    STRAIGHT,
    SUIT_FIRST,
    UNVALIDATED,
    between,
    card,
    hand,
    script,
    suite,
)
from helpers.slip_corpus import STRICT_EQ
from helpers.support import SOLUTION


class Row(NamedTuple):
    edits: list
    says: str  # A pattern that the first finding has, with the student's line.
    shown: tuple = ()  # The start of each edit that is shown.
    never: str = "$^"  # A pattern that the report has not.
    cost: float | None = None
    findings: int | None = None


FLUSH_TEST = "return a.suit == b.suit == c.suit == d.suit == e.suit"
NO_START = """for card in self._cards:
            if card.suit != a.suit:
                flush = False
        return flush"""
OFF_THE_END = "all(self._cards[i].rank + 1 == self._cards[i + 1].rank for i in range(5))"
RETURNS_EARLY = """for card in self._cards[1:]:
            return card.suit == a.suit"""
TIE_BY_SUIT = """if self.rank == other.rank:
            return self.suit < other.suit
        return self.rank < other.rank"""
ASKS_HOW_MANY = """from deck import Deck
from pokerhand import PokerHand
rounds = int(input("How many? "))
for _ in range(rounds):  # One deck each.
    deck = Deck()
    PokerHand([deck.deal() for _ in range(5)]).classify()
"""
TALLY_BY_ENDS = """\
        ranks = [card.rank for card in self._cards]
        most = max(ranks.count(rank) for rank in ranks)
        kinds = {(4, 2): 8, (3, 2): 7, (3, 3): 4, (2, 3): 3, (2, 4): 2}
        if ranks[4] - ranks[0] == 4 or ranks == [2, 3, 4, 5, 14]:
            self.hand_type = STRAIGHT_FLUSH if self._is_flush() else STRAIGHT
        else:
            self.hand_type = kinds.get((most, len(set(ranks))), [NO_PAIR, FLUSH][self._is_flush()])

"""
IN_A_LOOP = f"""{HEADER}import unittest
from card import Card
from constants import *
from pokerhand import PokerHand

class Test(unittest.TestCase):
    pass

# One test for each row
ROWS = [([9, 9, 9, 9, 2], FOUR_OF_A_KIND), ([2, 2, 5, 5, 9], TWO_PAIR), ([2, 3, 4, 5, 6], STRAIGHT)]
for number, (ranks, want) in enumerate(ROWS):
    def test(self):
        hand = PokerHand([Card(rank, suit) for rank, suit in zip(ranks, "CDHSC")])
        hand.classify()
        self.assertEqual(hand.hand_type, want)
    setattr(Test, f"test_{{number}}", test)
del test
"""
THROUGH_A_HELPER = [
    suite(ASSERTION, r"self.check(\1, \2)"),
    suite(
        "    def test_no_pair",
        "    def check(self, got, want):\n        self.assertTrue(got, want)\n    def test_no_pair",
    ),
]
DEAL = "cards = [deck.deal() for _ in range(5)]"
LT = "return self.rank < other.rank"


def a_card(text):
    """Another card.py, with what deck.py takes from it."""
    return card(None, f"{HEADER}SUITS = ['C', 'D', 'H', 'S']  # The four suits\n{text}")


DATACLASS = """from dataclasses import dataclass, field

@dataclass(order=True)
class Card:
    rank: int
    suit: str = field(compare=False)
"""
HARM = {
    "a dataclass that compares suits": Row(
        [a_card(DATACLASS.replace(" = field(compare=False)", ""))], "gave True", never="TypeError"
    ),
    "a flush loop with no start": Row([hand(FLUSH_TEST, NO_START)], "`flush` has no value"),
    "cards in __init__, and _cards elsewhere": Row(
        [UNVALIDATED, hand(COPY, "self.cards = list(the_array)")],
        "no attribute '_cards'. Did you mean: 'cards'",
        cost=8.75,
    ),
    "an import backwards, of nothing": Row(
        [
            hand("from card import Card\nfrom constants import *\nfrom deck import Deck\n", ""),
            hand("class PokerHand(Deck)", "import names from Kinds\nclass PokerHand"),
            hand(": list[Card]", ""),
            UNVALIDATED,
        ],
        "`from` comes first",
        ("from Kinds import names",),
    ),
    "a declared list": Row(
        [hand(SORT, f"{SORT}\n        list ranks = [c.rank for c in self._cards];")],
        "leave out the type",
        ("ranks = [",),
        cost=8.75,
    ),
    "else with a condition, for a plain else": Row(
        [hand("else:  # v", "else a == b:  # v")], "`else` takes none", ("else:",), cost=8.75
    ),
    "else with a condition, for elif": Row(
        [hand("elif c == d:", "else c == d:")], "`else` takes none", ("elif c == d:",), cost=8.75
    ),
}
UNTRUE = {
    "a difference for <": Row(
        [card(LT, "return self.rank - other.rank")], "gave 1", never="as numbers"
    ),
    "False in quotes": Row([card(LT, 'return "False"')], "gave 'False'", never="as numbers"),
    "off the end, and a return in the loop": Row(
        [hand(STRAIGHT, OFF_THE_END), hand(FLUSH_TEST, RETURNS_EARLY)],
        "`i` is 4",
        never=r"\[x\] STRAIGHT",
    ),
    "four of a kind taken for a straight": Row(
        [hand(CHAIN, TALLY_BY_ENDS)], "minus the lowest", never=r"\[x\] FOUR"
    ),
    "sorted dropped, in a tally": Row(
        [hand(CHAIN, BY_COUNTER), hand(SORT, "sorted(self._cards)")],
        "come out right when they are given in order",
        never="ace also",
    ),
    "nine counts": Row([script("[0] * 10", "[0] * 9")], "holds 9 numbers", never="list of five"),
    "a line that nothing needs": Row(
        [hand(SORT, f"{SORT}\n        print(nothing)")], "`nothing`", never="earns nothing"
    ),
    "a wrong answer behind a wrong <": Row(
        [SUIT_FIRST, hand("elif a == b and d == e:", "elif False:")], "gave"
    ),
    "a wrong answer behind a line that is skipped": Row(
        [
            hand("list(the_array)", "list(the_array"),
            hand("elif a == b:", "elif a ? b:"),
            NO_LOW_ACE,
        ],
        "was never closed",
        never="ace also",
    ),
}
STUCK = {
    "cards made above the loop": Row(
        [
            UNVALIDATED,
            script(DEAL, "cards += [deck.deal() for _ in range(5)]"),
            script("deck = Deck()", "deck, cards = Deck(), []"),
        ],
        r"`self._cards` holds 10 cards: \[\w+, ",
    ),
    "four cards": Row([UNVALIDATED, script(DEAL, DEAL.replace("5", "4"))], "holds 4 cards"),
    "the list in a list": Row(
        [UNVALIDATED, hand(COPY, "self._cards = [the_array]")], r"holds 1 list: \[\[9C, 2D"
    ),
    "main is never called": Row(
        [script(re.compile(r"if __name__.*\n.*\n"), "")],
        "(?s)`main` never runs.*def main",
        cost=2.5,
    ),
    "a function with a parameter is never called": Row(
        [script("count_hands(options.decks)", "[1] * 10")], "no hand is classified"
    ),
    "tests that all get the last hand": Row([suite(None, IN_A_LOOP)], "only 2C 3D 4H 5S 6C"),
    "assertTrue in a helper": Row(
        THROUGH_A_HELPER, "only its first value", ("self.assertEqual(got, want)",), cost=3.75
    ),
    "assert got, want": Row(
        [ONLY_CLASSIFY, suite(ASSERTION, r"assert \1, \2")],
        "only its first value",
        ("assert type_of(",),
        cost=3.75,
    ),
    "nine shapes and the low ace": Row(
        [NO_LOW_ACE, hand(between("        elif b == c == d:", "        else:"), "")],
        "ONE_PAIR",
    ),
    "a comment of one word": Row(
        [a_card(f"# Constructor\n{DATACLASS}"), card("  # The four suits", "")], "two words or more"
    ),
    "&& between calls that are not there": Row(
        [hand("self._is_straight() and self._is_flush():", "p() && q():")],
        "`&&`",
        ("if p() and q():",),
    ),
    "&& with no colon": Row(
        [
            hand(
                "self._is_straight() and self._is_flush():",
                "self._is_straight() && self._is_flush()",
            )
        ],
        "`&&`",
    ),
    "a hand in lower case": Row([suite("3C 3D 8H KS KC", "3c 3d 8h ks kc")], "(?s)'c'.*3c 3d"),
    "a hand with commas and no spaces": Row(
        [suite("3C 3D 8H KS KC", "3C,3D,8H,KS")], "(?s)'3C,3D,8H,K'.*3C,3D"
    ),
    "HIGH_CARD": Row([hand("= NO_PAIR", "= HIGH_CARD")], "are: .*NO_PAIR, ONE_PAIR"),
    "the cards passed to Deck": Row(
        [hand(COPY, "super().__init__(the_array)")], "`Deck.__init__` takes no cards"
    ),
    "this": Row([card(LT, LT.replace("self", "this"))], "`this.rank`", (LT,), never="None"),
    ".equals": Row(
        [hand("elif a == b:", "elif a.equals(b):")], r"`a.equals\(b\)`", ("elif a == b:",), "len"
    ),
    "deck.shuffle": Row(
        [script("deck.shuffle()", "deck.shuffle")], "`deck.shuffle` is", ("deck.shuffle()",)
    ),
    "a card for its rank": Row(
        [STRICT_EQ, hand("a.rank == 2", "a == 2")], "`a` is a whole card", ("ace_is_low = a.rank",)
    ),
    "saved as RTF": Row(
        [hand(None, "{\\rtf1\\ansi\n" + SOLUTION["pokerhand.py"].replace("\n", "\\\n") + "}")],
        "RTF",
    ),
    "a long line": Row(
        [hand("elif a == b:", f"elif a == b and {' and '.join(['a.rank > 1'] * 15)} and 12345")],
        "(?s)expected ':'.*12345",
    ),
}
WRONG_WAY_ROUND = card(LT, LT.replace("<", ">"))
MISSPELLED_IN_A_TEST = """    def test_size(self):
        self.assertEqual(PokerHand.HANDSIZE, 5)
        self.assertTrue(PokerHand.HANDSIZE)

    def test_no_pair"""
LEANS_ON_A_SLIP = """    def test_odd(self):
        try:
            PokerHand([Card(2, "C")] * 5)
        except AttributeError:
            pass

    def test_no_pair"""
ACROSS_FILES = {
    "a test's spelling does not change the class": Row(
        [
            hand("    def __init__", "    HAND_SIZE = 5\n\n    def __init__"),
            hand("!= 5:", "!= self.HAND_SIZE:"),
            suite("    def test_no_pair", MISSPELLED_IN_A_TEST),
        ],
        "HANDSIZE",
        cost=0,
    ),
    "a repair that breaks a test gives way to a skip": Row(
        [hand("seen.append(", "seen.add("), suite("    def test_no_pair", LEANS_ON_A_SLIP)],
        "no attribute 'add'",
        ("seen.append(",),
        cost=8.75,
    ),
    "a crash behind a wrong <": Row(
        [
            WRONG_WAY_ROUND,
            hand(SORT, f"{SORT}\n        self._cards[self._cards[0].rank + 5].rank += 0"),
        ],
        "should be True",
        never="IndexError",
    ),
    "a slip behind another crash": Row(
        [card("def __lt__", "def below"), hand("= FLUSH", "= FLSH")],
        "no __lt__",
        never="NameError",
    ),
}
BAD_SWAP = """for _ in range(4):
            for n in range(4):
                if self._cards[n + 1] < self._cards[n]:
                    self._cards[n] = self._cards[n + 1]
                    self._cards[n + 1] = self._cards[n]"""
LAST_TEST = "    def test_no_pair"
IN_A_WHILE_LOOP = """    def test_many(self):
        hands, types, n = ["2C 2D 5H 8S KC", "3C 3D 3H 8S KC"], [ONE_PAIR, TWO_PAIR], 0
        while n < 2:
            self.assertEqual(type_of(hands[n]), types[n])
            n = n + 1

"""
READS_TOO_SOON = """    def test_soon(self):
        hand = PokerHand([Card(2, "C"), Card(2, "D"), Card(5, "H"), Card(8, "S"), Card(9, "C")])
        answer = hand.hand_type
        hand.classify()
        self.assertEqual(answer, ONE_PAIR)

"""
FEW_CARD_TESTS = f"""{HEADER}import unittest
from card import Card


class TestCard(unittest.TestCase):
    def test_order(self):
        # One pair, in two ways.
        self.assertLess(Card(2, "S"), Card(9, "C"))
        self.assertNotEqual(Card(2, "S"), Card(9, "C"))

    def test_ranks(self):
        self.assertEqual(Card(5, "S").rank, Card(5, "H").rank)
"""
ENDLESS_SETTER = """    @property
    def hand_type(self):
        return self._type

    @hand_type.setter
    def hand_type(self, value):
        self.hand_type = value

    def classify"""
WRONG_CAUSE = {
    "a sort that loses cards, beside another fault": Row(
        [hand(SORT, BAD_SWAP), NO_LOW_ACE], "", never="Nothing gives|accepts|suit", findings=2
    ),
    "a wrong value in a while loop": Row(
        [suite(LAST_TEST, IN_A_WHILE_LOOP + LAST_TEST)], "3C 3D 3H 8S KC is THREE_OF_A_KIND"
    ),
    "a crash that keeps a while loop from ending": Row(
        [suite(LAST_TEST, IN_A_WHILE_LOOP.replace("n + 1", "n + '1'") + LAST_TEST)],
        "TypeError",
        never="loop|does not finish",
    ),
    "hand_type read too soon": Row(
        [suite(LAST_TEST, READS_TOO_SOON + LAST_TEST)], r"before classify\(\) is called"
    ),
    "one pair compared in two ways, and ranks for cards": Row(
        [("test2a.py", None, FEW_CARD_TESTS)], "2S < 9C; 2S == 9C"
    ),
    "a setter that never ends": Row(
        [
            hand("self.hand_type = UNCLASSIFIED", "self._type = UNCLASSIFIED"),
            hand("    def classify", ENDLESS_SETTER),
        ],
        "RecursionError",
        never="No working test",
    ),
    "an edit, and a hand that is wrong for another reason": Row(
        [
            hand(
                "self._is_straight() and self._is_flush()", "self._is_straight() and self._is_flush"
            ),
            NO_LOW_ACE,
        ],
        "not called",
        shown=("if self._is_straight() and self._is_flush():",),
    ),
    "another language's operator": Row(
        [("test2a.py", 'assertTrue(Card(2, "S") < Card', 'assertTrue(Card(2, "S") ~= Card')],
        "invalid syntax",
        never="even when the code is right|No two Card|try only",
    ),
    "a script that asks how many rounds": Row(
        [("test3.py", None, HEADER + ASKS_HOW_MANY)],
        r"input\(\) waits",
        never="crashes",
    ),
    "a comparison with two ways out": Row(
        [card("return self.rank < other.rank", TIE_BY_SUIT)], "across suits", findings=1
    ),
    "the same seed for each round": Row(
        [script("deck.shuffle()", "random.seed(1)\n        deck.shuffle()")],
        "Only 5 of your 10,000",
        never=r"\?",
    ),
}
CONFLICT = """\
<<<<<<< HEAD
        self._cards.sort()
=======
        self._cards = sorted(self._cards)
>>>>>>> 1a2b3c4"""
CRASHING_SETUP = """    @classmethod
    def setUpClass(cls):
        cls.ranks = PICTURE_RANKS["T"]

"""
NO_PARAMETER = "    def __init__(self):\n        self.hand_type = UNCLASSIFIED\n\n"
INSIDE_INIT = re.compile(r"    def __lt__.*?other.rank\n", re.DOTALL)
# The report is about the student's own files, and says all that Python does.
AS_WRITTEN = {
    "a stray number": Row(
        [hand("a.rank + 1 == b.rank and", "a.rank 1 == b.rank and")],
        "line 86: SyntaxError: invalid syntax",
        never="is missing|should give",
        findings=1,
    ),
    "a sum on a line of its own": Row(
        [
            script(
                "    return counts", '    text = "Counts: "\n    text + counts\n    return counts'
            )
        ],
        "TypeError: can only concatenate str",
        findings=1,
    ),
    "an __init__ that takes no cards": Row(
        [hand(between("    def __init__", "    def classify"), NO_PARAMETER)],
        "takes 1 positional argument but 2 were given",
        never="the_array|`_cards`|`self._cards`",
        findings=1,
    ),
    "a setUpClass that crashes": Row(
        [suite(LAST_TEST, CRASHING_SETUP + LAST_TEST)], "KeyError: 'T'", never="covered", cost=3.75
    ),
    "tests named pair1Test": Row(
        [suite(re.compile(r"def test_one_pair_(\w+)"), r"def pair\1Test")],
        "pairwwxyzTest never runs",
        cost=2,
    ),
    "main called twice": Row(
        [script("    main()\n", "    main()\n    main()\n")],
        "classifies 20,000",
        cost=2,
        findings=1,
    ),
    "conflict markers": Row(
        [hand(f"        {SORT}", CONFLICT)], "SyntaxError.*(<<<<<<<|>>>>>>>)", cost=9.75, findings=1
    ),
    "one block indented further": Row(
        [hand("self.hand_type = FLUSH", "    self.hand_type = FLUSH")],
        "line 47: this block is indented by 8 spaces",
    ),
    "a block's first line indented further": Row(
        [script("deck = Deck()", "  deck = Deck()")],
        "indented by 8 spaces, and line 20 by 10 spaces",
        cost=2.5,
    ),
    "a comma missing between tuples": Row(
        [script('Flush", 5108),', 'Flush", 5108)')], "perhaps you missed a comma", findings=1
    ),
    "tests outside their class": Row(
        [ONLY_CLASSIFY, suite(re.compile(r"(?m)^    (def test|    self.assert|#)"), r"\1")],
        "never runs: its `def` is not directly inside a class",
        never="TypeError",
    ),
    "a test inside another": Row(
        [suite(re.compile(r"    (def test_two_pair_xxyyz.*\n)"), r"        \1    ")],
        "test_two_pair_xxyyz never runs",
        cost=1,
    ),
    "__It__": Row([card("def __lt__", "def __It__")], "defines `__It__`", cost=3),
    "__lt__ inside __init__": Row(
        [card(INSIDE_INIT, lambda found: re.sub("(?m)^ ", "     ", found[0]))],
        "line 31 is inside `__init__`.*def __lt__",
    ),
    "_init_": Row([hand("def __init__", "def _init_")], "two underscores on each side", cost=8.75),
    "a test that is wrong, beside a hand that does not copy its list": Row(
        [hand(COPY, "self._cards = the_array"), suite('"9C 9S 9H 9D JS"', '"9C 9S 9H 8D JS"')],
        "keeps the very list",
        never="needs a working",
        findings=2,
    ),
    "the result of sort() assigned": Row(
        [hand(SORT, f"self._cards = {SORT}")], "returns None", shown=(SORT,), findings=1
    ),
    "a space after a backslash": Row(
        [hand("c and d == e:  # x x x", "c and \\ \n d == e:  #")],
        "after line continuation",
        cost=8.75 + 1.6,
    ),
}
ROWS = HARM | UNTRUE | STUCK | ACROSS_FILES | WRONG_CAUSE | AS_WRITTEN

# Right work in unusual styles.
_COMPARISONS = """
    def __lt__(self, other):
        return self.rank < other.rank

    def __eq__(self, other):
        return self.rank == other.rank
"""
STYLES = {
    "a dataclass": [a_card(DATACLASS)],
    "a frozen dataclass with slots": [
        a_card(DATACLASS.replace("order=True", "order=True, frozen=True, slots=True"))
    ],
    "a named tuple": [
        a_card(
            "from typing import NamedTuple\n\nclass Card(NamedTuple):\n    rank: int\n"
            f"    suit: str\n{_COMPARISONS}"
        )
    ],
    "annotations": [
        card("    def __init__", "    rank: int\n    suit: str\n\n    def __init__"),
        hand("    def __init__", "    hand_type: int\n    _cards: list\n\n    def __init__"),
        hand(SORT, f"a: Card\n        {SORT}"),
        script("    counts = [0] * 10", "    counts: list\n    counts = [0] * 10"),
    ],
    "properties": [
        hand(re.compile(r"    def (_is_\w+)"), r"    @property\n    def \1"),
        hand(re.compile(r"(self._is_\w+)\(\)"), r"\1"),
    ],
    "decorators": [
        card("class Card", "import functools\n\n\n@functools.total_ordering\nclass Card"),
        hand(
            "class Poker",
            "def logged(method):\n    return lambda self: method(self)\n\n\nclass Poker",
        ),
        hand("    def classify", "    @logged\n    def classify"),
        script("def chance_range", "@__import__('functools').cache\ndef chance_range"),
    ],
}
# Each is a fault of logic, which no edit should be shown for.
FAULTS_OF_LOGIC = {
    "no low ace": NO_LOW_ACE,
    "a flush of four": hand(" == e.suit", ""),
    "no shuffle": script("deck.shuffle()", "pass"),
}
