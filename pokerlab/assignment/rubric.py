"""What each part is made of, in the points of the usual assignment, which is worth 100."""

from collections.abc import Mapping
from enum import Enum
from fractions import Fraction

POINTS = {
    "card": 5,
    "test2a": 5,
    "pokerhand": 35,
    "test2b": 15,
    "test3": 10,
    "comments": 10,
    "indentation": 10,
    "submission": 10,
}

# The seven files by module name, and the five of them that the student writes.
WRITTEN = ("card", "test2a", "pokerhand", "test2b", "test3")
REQUIRED = (*WRITTEN, "deck", "constants")

Score = int | float


class Rule(Enum):
    """What a judge may say was earned (points above 0), or was done and costs (below 0)."""

    LT = "__lt__ goes by rank", 3
    EQ = "__eq__ goes by rank", 2
    NO_CARD = "a card cannot be made, or forgets its rank or suit", -2

    CARD_TESTS = "the five comparisons are tested", 5
    HAND_TESTS = "the fifteen shapes are tested", 15
    UNRELIABLE_TESTS = "the tests break python -m unittest", -1

    INHERITS = "PokerHand inherits from Deck", 1
    STARTS = "a hand starts UNCLASSIFIED", 1
    COPIES = "a hand copies its cards", 1
    CASES = "the cases are classified rightly", 32
    UNSORTED = "the cases are right only for sorted cards", -8
    RETURNED = "the type is returned, not stored", -8
    QUOTED = "the type is in quotes", -8

    HANDS = "10,000 hands are classified", 2
    ROUNDS = "five hands come from each new deck", 2
    SHUFFLED = "each deck is shuffled", 2
    PRINTED = "the counts are printed under their names", 4

    INTERRUPTED = "a statement outside the classes does not finish", -1

    WORKED_ON = "there is code to comment and indent", 10
    UNTIDY_FILE = "a file lacks comments, or is unevenly indented", -2

    HANDED_IN = "something was handed in", 10
    FILE_FAULT = "a file or its header is missing", -1

    def worth(self, amount: Fraction | int) -> Fraction:
        """Price a share of the rule, or a count of times."""
        _, points = self.value
        return Fraction(points * amount)


Earned = Mapping[Rule, Fraction | int]


def tidy(score: float) -> Score:
    """Drop the noise of floating point, and keep a whole score an integer."""
    score = round(score, 6)
    return int(score) if score == int(score) else score
