"""What each part is made of, in the points of the usual assignment, which is worth 100."""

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

# card
LT_POINTS = 3
EQ_POINTS = 2
UNUSABLE_CARD_PRICE = 2  # A card cannot be made, or forgets its rank or suit.

# test2a and test2b
TESTED_CASE_POINTS = 1
OUTSIDE_A_TEST_SHARE = 0.5  # Of each case, for assertions that are in no test method.
STARTERS_SHARE = {"test2a": 1 / 5, "test2b": 1 / 15}  # What the starter's one test earns.
UNRELIABLE_TESTS_PRICE = 1  # The file breaks python -m unittest.

# pokerhand
INHERITS_POINTS = 1
STARTS_UNCLASSIFIED_POINTS = 1
COPIES_POINTS = 1
ALL_CASES_POINTS = 32
HABIT_SHARE = 0.25  # Of each case that it affects. Habits are listed in checker/judges/faults.py.

# test3
HAND_COUNT_POINTS = 2
ROUNDS_POINTS = 2
SHUFFLED_POINTS = 2
PRINTED_POINTS = 4

# comments and indentation
FILES_FOR_FULL_STYLE = 2.5  # Work on one file can earn 4 of the 10 points, on two 8, on three all.

# Any file
INTERRUPTED_PRICE = 1  # A statement outside the classes does not finish.
UNTIDY_FILE_PRICE = 2  # It lacks comments, or is unevenly indented.
FILE_FAULT_PRICE = 1  # It is missing, or its header is incomplete.


def tidy(score: float) -> Score:
    """Drop the noise of floating point, and keep a whole score an integer."""
    score = round(score, 6)
    return int(score) if score == int(score) else score
