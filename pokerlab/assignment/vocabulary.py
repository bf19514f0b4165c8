"""Cards, types and cases, as the handout and as students write them."""

import functools
import operator
import re
from collections.abc import Sequence
from itertools import groupby

# In messages between the checker and the probe, each card is one character, called its letter.
PACK = {chr(48 + n): (2 + n % 13, "CDHS"[n // 13]) for n in range(52)}
LETTERS = {card: letter for letter, card in PACK.items()}
NOT_A_CARD = "!"

# Longer names come before the names inside them. A space stands for any gap, or none.
_LABELS = {
    "STRAIGHT_FLUSH": r"(?:straight|str\.?|st\.?) flush(?:es|s)?",
    "FOUR_OF_A_KIND": r"(?:four|4)s? (?:(?:of )?(?:a )?kinds?|oak)|quad(?:ruple)?s?",
    "FULL_HOUSE": r"full houses?|boats?",
    "FLUSH": r"flush(?:es|s)?",
    "STRAIGHT": r"straights?",
    "THREE_OF_A_KIND": r"(?:three|3)s? (?:(?:of )?(?:a )?kinds?|oak)|trip(?:let?)?s?|sets?",
    "TWO_PAIR": r"(?:two|2|double) pairs?",
    "NO_PAIR": r"(?:no|zero|without(?: a)?) pairs?|high(?:est)? cards?|nothing|bust",
    "ONE_PAIR": r"(?:one|1|single) pairs?|pairs?|(?:two|2) of a kinds?",
}
NAMED = "|".join(f"(?P<{t}>{label.replace(' ', '[ _-]{0,3}')})" for t, label in _LABELS.items())
# In the order of their numbers.
TYPES = (
    *("UNCLASSIFIED", "NO_PAIR", "ONE_PAIR", "TWO_PAIR", "THREE_OF_A_KIND"),
    *("STRAIGHT", "FLUSH", "FULL_HOUSE", "FOUR_OF_A_KIND", "STRAIGHT_FLUSH"),
)
_BY_SIZES = {"11111": 1, "1112": 2, "122": 3, "113": 4, "23": 7, "14": 8}
_RANKS = "two three four five six seven eight nine ten jack queen king ace"


@functools.cache
def type_named(text: str) -> str | None:
    """Say which type a name such as FULL_HOUSE, "Two Pairs" or HIGH_CARD means."""
    if text in TYPES or text == "TWO_PAIRS":
        return text.replace("PAIRS", "PAIR")
    unset = "(?P<UNCLASSIFIED>(?:un|not[ _]?)(?:classified|known|set|ranked|rated))"
    found = re.fullmatch(f"{NAMED}|{unset}", text.lower())
    return found.lastgroup if found else None


def rank_named(value: object) -> int | None:
    """Read 12, "Q", "queen" or Rank.QUEEN."""
    text = str(getattr(value, "name", value)).lower()
    for rank, word in enumerate(_RANKS.split(), 2):
        if text in (word, str(rank), word[0] if rank >= 10 else word):
            return rank
    return 14 if text == "1" else None


def suit_named(value: object) -> str | None:
    """Read "h", "Hearts", "♥" or Suit.HEARTS."""
    text = str(getattr(value, "name", value)).lower().rstrip("\ufe0e\ufe0f")
    for word, symbols in {"clubs": "♣♧", "diamonds": "♦♢", "hearts": "♥♡", "spades": "♠♤"}.items():
        if text in (word, word[:-1], word[0], *symbols):
            return word[0].upper()
    return None


def spell(cards: Sequence[tuple[int, str]]) -> str:
    """Write cards as the handout does: 2C 10D AS."""
    return " ".join(
        f"{'JQKA'[rank - 11] if 10 < rank < 15 else rank}{suit}" for rank, suit in cards
    )


@functools.cache
def right_answers(name: str, pairs: str, ace_is_lowest: bool) -> str:
    """Return T or F for each pair of cards: the answer that `lt` or `eq` should give."""
    ranks = [PACK[letter][0] for letter in pairs]
    if ace_is_lowest:
        ranks = [1 if rank == 14 else rank for rank in ranks]
    return "".join(
        ["FT"[answer] for answer in map(getattr(operator, name), ranks[::2], ranks[1::2])]
    )


def case_of(ranks: Sequence[int], flush: bool) -> str | None:
    """Name the handout's case for five ranks in order, such as "TWO_PAIR x x y z z"."""
    sizes = [len(list(run)) for _, run in groupby(ranks)]
    if len(sizes) == 5:
        high = sorted(14 if rank == 1 else rank for rank in ranks)
        straight = "STRAIGHT_FLUSH" if flush else "STRAIGHT"
        if high == [2, 3, 4, 5, 14]:
            return f"{straight} ace low"
        if high[4] - high[0] == 4:
            return straight
        if flush:
            return "FLUSH"
    number = _BY_SIZES.get("".join(map(str, sorted(sizes))))
    letters = "vwxyz"[-len(sizes) :] if len(sizes) > 2 else "xy"
    shape = " ".join(
        letter for letter, size in zip(letters, sizes, strict=False) for _ in range(size)
    )
    return f"{TYPES[number]} {shape}" if number else None
