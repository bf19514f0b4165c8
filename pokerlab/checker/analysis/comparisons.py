"""Where Card's < and == go wrong. Both should go by rank alone."""

from typing import NamedTuple

from pokerlab.assignment.vocabulary import right_answers
from pokerlab.checker.probe.protocol import CardSeen, ComparisonSeen

SYMBOLS = {"lt": "<", "eq": "=="}


class WrongPair(NamedTuple):
    place: int  # Among the pairs that were tried.
    left: str  # A card, as one letter.
    right: str


def comparison_of(name: str, card: CardSeen) -> ComparisonSeen:
    return card.lt if name == "lt" else card.eq


def wrong_pairs(name: str, card: CardSeen, pairs: str) -> list[WrongPair]:
    actual = comparison_of(name, card).answers
    expected = right_answers(name, pairs, card.ace_is_lowest)
    return [
        WrongPair(place, pairs[2 * place], pairs[2 * place + 1])
        for place, answer in enumerate(actual)
        if answer != expected[place]
    ]
