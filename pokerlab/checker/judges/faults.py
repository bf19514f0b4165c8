"""What a judge returns."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from pokerlab.checker.probe.protocol import Problem, Subject
from pokerlab.checker.reading.source import Source

if TYPE_CHECKING:
    from pokerlab.checker.judges.answers import Miss


class FaultKind(Enum):
    """Each value is the fault's title, which is the same for every student."""

    # Any file
    NO_FILE = "A file is missing"
    NOT_BEGUN = "Not begun"
    SYNTAX_ERROR = "The file has a syntax error"
    NO_CLASS = "A class is missing"
    IMPORT_FAILS = "Importing the file fails"
    IMPORT_INTERRUPTED = "A line outside the classes does not finish"
    CUT_SHORT = "The code stops the check"
    UNTRIED = "Could not be tried"
    UNSUPPORTED = "Not scored until the teacher reviews it"
    SLIP = "A typing slip"
    SKIPPED_LINE = "A line fails"
    OWN_NAME = "A name differs from the handout's"

    # Card, Deck and the constants
    UNUSABLE_CARD = "Card(rank, suit) does not make a usable card"
    NO_COMPARISON = "A comparison of cards is missing"
    COMPARISON_CRASHES = "A comparison of cards crashes"
    COMPARISON_RETURNS_NOTHING = "A comparison of cards has no return"
    COMPARISON_USES_THE_SUIT = "A comparison of cards looks at the suit"
    WRONG_COMPARISON = "A comparison of cards is wrong"
    BROKEN_DECK = "The deck does not work"
    CONSTANTS_CLASH = "Constants have the same value"
    NO_CONSTANT = "A constant is missing"
    NO_CONSTANT_IN_USE = "A constant that the program uses is missing"

    # Making a hand
    NO_PARENT = "PokerHand does not inherit from Deck"
    NO_HAND = "PokerHand(cards) does not make a hand"
    LOSES_THE_CARDS = "A hand does not keep just its five cards"
    NO_COPY = "A hand does not keep its own copy of the list"
    NOT_UNCLASSIFIED = "A new hand is not UNCLASSIFIED"

    # Habits, which make a case fail even though its condition is right
    UNSORTED = "The answer depends on the order of the cards"
    RETURNED = "The type is returned, not stored in hand_type"
    QUOTED = "The type is text in quotes, not a constant"

    # Wrong answers
    CLASSIFY_CRASHES = "classify() crashes or never ends"
    NOT_A_TYPE = "hand_type is not one of the constants"
    FALSE_FLUSH = "The flush accepts too much"
    FALSE_STRAIGHT = "The straight accepts too much"
    STRAIGHT_WRAPS = "The straight wraps round the ace"
    STRAIGHT_BY_ITS_ENDS = "The straight is judged by its ends"
    FALSE_STRAIGHT_FLUSH = "The straight flush accepts too much"
    TOO_STRONG = "Hands are given too strong a type"
    OVERWRITTEN = "The right type is overwritten"
    NOT_STORED = "The right type is not stored"
    UNWRITTEN = "Types are not written"
    HIDDEN = "A weaker type is tried first"
    NEVER = "A type is never recognised"
    NO_LOW_ACE = "The ace does not count low"
    SHAPE = "A shape is missed"
    PARTLY = "Some hands of a case are missed"
    TALLIES = "classify() tallies ranks instead of comparing neighbours"

    # test2a.py and test2b.py
    TEST_FAILS = "A test fails"
    UNTESTED = "Cases have no working test"
    CHECKS_NOTHING = "A test would pass even with a wrong answer"
    WRONG_EXPECTATION = "A test expects a wrong answer"
    OUTSIDE_A_TEST = "Assertions are outside any test method"
    UNGUARDED_MAIN = "unittest.main() runs on import"
    UNDEFINED_IN_A_TEST = "An extra test uses an undefined name"

    # test3.py
    SCRIPT_CRASHES = "The script crashes, or never ends"
    SCRIPT_UNFINISHED = "The script does not reach its end"
    NO_HANDS = "The script classifies no hands"
    INVENTED_COUNTS = "The script prints counts, but never calls classify()"
    WRONG_TOTAL = "The script does not classify 10,000 hands"
    BAD_DEAL = "Not five hands of five cards from each new deck"
    NOT_SHUFFLED = "Too few different hands for shuffled decks"
    COUNTS_NOT_PRINTED = "Counts are not printed"
    OWN_LABELS = "The right counts are printed under names of the student's own"
    MISLABELLED = "Counts are printed beside the wrong names"
    WRONG_COUNTS = "The printed counts are not what was dealt"

    # Style
    NO_COMMENTS = "No file has a comment of your own"
    FEW_COMMENTS = "Too few comments"
    FEW_FILES = "Full marks need code of your own in more files"
    UNEVEN_INDENTATION = "Uneven indentation"
    INCOMPLETE_HEADER = "Incomplete header"


class Fault(NamedTuple):
    kind: FaultKind
    part: str  # Of the rubric.
    source: Source
    # What it concerns: cases, methods, constants or types. For a slip, its advice and its topic.
    names: Sequence[str] = ()
    problem: Problem | None = None  # The crash, if it is one.
    at: int | None = None  # Its line, if it is not a crash.
    misses: Sequence["Miss"] = ()  # The hands that show it.
    subject: Subject | None = None  # What a failing test was checking.

    @property
    def line(self) -> int | None:
        """For a crash, the innermost of the file's lines that were running."""
        stack = self.problem.stack if self.problem else ()
        return next((place.line for place in stack if place.file == self.source.name), self.at)

    @property
    def is_a_crash(self) -> bool:
        """Say whether the repair loop should try to get past it."""
        if self.kind is FaultKind.TEST_FAILS and self.problem:
            return self.problem.kind not in ("assertion", "unsupported")
        return bool(self.problem) and self.kind is not FaultKind.IMPORT_INTERRUPTED

    @property
    def place(self) -> str:
        return f"{self.source.name}, line {self.line}" if self.line else self.source.name
