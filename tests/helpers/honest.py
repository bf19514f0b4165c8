"""Right answers that start from the starter, and follow the handout's table and example hands.

They differ only where the handout leaves a choice, which makes them the hardest case for the
search for copies.
"""

import random
import re
import textwrap

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import HANDOUT, starter_files

STARTER = starter_files(Assignment())
EXAMPLES = re.findall(r"(?m)^\| `(\w+)` \|.*\| `(.*)` \|$", STARTER[HANDOUT])
LABELS = re.findall(r"(?m)^\| (\w[\w ]+) \| [\d,]+ \|", STARTER[HANDOUT])
COPYING = [
    "self._cards = list(the_array)",
    "self._cards = the_array[:]",
    "self._cards = the_array.copy()",
    "self._cards = []\nfor card in the_array:\n    self._cards.append(card)",
]
FLUSHES = [
    "flush = a.suit == b.suit == c.suit == d.suit == e.suit",
    "flush = a.suit == b.suit and b.suit == c.suit and c.suit == d.suit and d.suit == e.suit",
    "flush = all(card.suit == a.suit for card in self._cards)",
    "flush = len({card.suit for card in self._cards}) == 1",
    "flush = True\nfor card in self._cards:\n    if card.suit != a.suit:\n        flush = False",
]
STRAIGHTS = [
    "straight = a.rank + 1 == b.rank and b.rank + 1 == c.rank and c.rank + 1 == d.rank and "
    "d.rank + 1 == e.rank\n"
    "if a.rank == 2 and b.rank == 3 and c.rank == 4 and d.rank == 5 and e.rank == 14:\n"
    "    straight = True",
    "ranks = [card.rank for card in self._cards]\n"
    "straight = ranks == list(range(a.rank, a.rank + 5)) or ranks == [2, 3, 4, 5, 14]",
    "different = a < b < c < d < e\n"
    "straight = different and (e.rank - a.rank == 4 or (d.rank == 5 and e.rank == 14))",
    "straight = True\nfor i in range(4):\n"
    "    if self._cards[i + 1].rank != self._cards[i].rank + 1:\n        straight = False\n"
    "if [a.rank, b.rank, c.rank, d.rank, e.rank] == [2, 3, 4, 5, 14]:\n    straight = True",
    "run = b.rank == a.rank + 1 and c.rank == a.rank + 2 and d.rank == a.rank + 3\n"
    "high = run and e.rank == a.rank + 4\nlow = run and a.rank == 2 and e.rank == 14\n"
    "straight = high or low",
]
CASES = {
    "FULL_HOUSE": ["a == b == c and d == e", "a == b and c == d == e"],
    "FLUSH": ["flush"],
    "STRAIGHT": ["straight"],
    "THREE_OF_A_KIND": ["a == b == c", "b == c == d", "c == d == e"],
    "TWO_PAIR": ["a == b and c == d", "a == b and d == e", "b == c and d == e"],
    "ONE_PAIR": ["a == b", "b == c", "c == d", "d == e"],
}
DEALING = [
    "hand = PokerHand([deck.deal() for _ in range(5)])",
    "cards = []\nfor k in range(5):\n    cards.append(deck.deal())\nhand = PokerHand(cards)",
    "hand = PokerHand([deck.deal(), deck.deal(), deck.deal(), deck.deal(), deck.deal()])",
]
COUNTING = ["counts[hand.hand_type] += 1", "counts[hand.hand_type] = counts[hand.hand_type] + 1"]


def _done(file, *answers):
    """Put each answer in place of a run of TODO comments."""
    left = iter(answers)
    return re.sub(
        r"(?m)^( *)# TODO.*\n(?: *# TODO.*\n)*",
        lambda todo: textwrap.indent(next(left), todo[1]) + "\n",
        STARTER[file],
    )


def answer(seed):
    dice = random.Random(seed)
    pick = dice.choice
    chain = [
        f"elif {test}:\n    self.hand_type = {kind}\n"
        for kind, tests in CASES.items()
        for test in tests
    ]
    pokerhand = _done(
        "pokerhand.py",
        "# A hand is a small deck.",
        "def __init__(self, the_array):\n"
        + textwrap.indent(f"{pick(COPYING)}\nself.hand_type = UNCLASSIFIED", "    "),
        f"# Look for a flush.\n{pick(FLUSHES)}\n# Look for a straight.\n{pick(STRAIGHTS)}\n"
        "if straight and flush:\n    self.hand_type = STRAIGHT_FLUSH",
        "".join(chain) + "else:\n    self.hand_type = NO_PAIR",
    )
    low, high = sorted(dice.sample(range(2, 15), 2))
    one, other = dice.sample("CDHS", 2)
    comparisons = [
        f'self.assertFalse(Card({high}, "{one}") < Card({low}, "{other}"))',
        'self.assertTrue(Card(9, "C") == Card(9, "S"))',
        f'self.assertFalse(Card({low}, "{pick("CDHS")}") == Card({high}, "{pick("CDHS")}"))',
    ]
    hands = [f'self.assertEqual(type_of("{hand}"), {kind})' for kind, hand in EXAMPLES]
    kinds = list(dict.fromkeys(kind for kind, _ in EXAMPLES))
    dealing = f"{pick(DEALING)}\nhand.classify()\n{pick(COUNTING)}"

    def tests(lines):
        methods = (f"def test_{n}(self):\n    {line}\n" for n, line in enumerate(lines))
        return "# One test each.\n" + "\n".join(methods)

    files = STARTER | {
        "card.py": _done(
            "card.py",
            "def __lt__(self, other):\n    return self.rank < other.rank  # By rank.",
            "def __eq__(self, other):\n    return self.rank == other.rank",
        ),
        "pokerhand.py": pokerhand.replace("PokerHand:", "PokerHand(Deck):").replace(
            "if a == b == c == d:", "elif a == b == c == d:"
        ),
        "test2a.py": _done("test2a.py", tests(comparisons)),
        "test2b.py": _done("test2b.py", tests(hands)),
        "test3.py": _done(
            "test3.py",
            "for i in range(2000):  # New decks.\n    deck = Deck()\n    deck.shuffle()\n"
            "    for j in range(5):\n" + textwrap.indent(dealing, " " * 8),
            "\n".join(
                f'print("{n}:", counts[{k}])' for n, k in zip(LABELS[1:], kinds[1:], strict=True)
            ),
        ),
    }
    return {
        name: text.replace("YOUR NAME", "Sample Student").replace("TODAY'S DATE", "2026-09-24")
        for name, text in files.items()
        if name != HANDOUT
    }
