"""Counting the winners in a file of deals, a line at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO, TypedDict

from pokerlab.cards import Card
from pokerlab.evaluator import evaluate
from pokerlab.notation import parse_cards, resembles_cards, split_label

MAX_LINE = 10_000
MAX_HEADER_LINES = 10
# Replaces a byte that could not be decoded. Between cards, that is usually a no-break space.
_NOT_TEXT = "\ufffd"
_VERSUS = re.compile(r"\b(?:vs|versus)\b(?!\s*:)", re.IGNORECASE)

Deal = tuple[int, list[Card]]  # A line's number, and its cards.


class Totals(TypedDict):
    deals: int
    wins: list[int]
    ties: int


def _hands(line: str) -> Iterator[tuple[str, list[Card]]]:
    """Split a line at each "vs" and each "Label:". Yield each hand's label (or "") and cards."""
    for side in _VERSUS.split(line):
        *pieces, last = side.split(":")
        label = ""
        for place, piece in enumerate(pieces):
            text, next_label = split_label(piece)
            if text or place:
                yield label, parse_cards(text)
            label = next_label
        yield label, parse_cards(last)


def _read_line(line: str) -> tuple[list[str], list[Card]]:
    """Return the players' labels (empty if the line has no labels or "vs") and all the cards."""
    line = line.replace(_NOT_TEXT, " ")
    try:
        if ":" not in line:
            return [], parse_cards(line)
        # If the line has only cards, a colon is a separator, except after initials: "JD: 2H 3D".
        first, second, *_ = map(parse_cards, line.split(":"))
        if not len(first) == 1 < len(second):
            return [], parse_cards(line)
    except ValueError:
        if ":" not in line and not _VERSUS.search(line):
            raise
    hands = list(_hands(line))
    for place, (label, cards) in enumerate(hands, 1):
        if len(cards) != 5:
            who = repr(label[:30]) if label else f"hand {place}"
            raise ValueError(f"{who} needs 5 cards, not {len(cards)}")
    return [label for label, _ in hands], [card for _, cards in hands for card in cards]


def _check_places(labels: list[str], number: int, first: list[str], first_number: int) -> None:
    """Raise ValueError if a named player has changed position. Wins are counted by position."""
    known = [label.casefold() for label in first]
    for place, label in enumerate(labels):
        name = label.casefold()
        if name and name in known and known[place : place + 1] != [name]:
            raise ValueError(
                f"line {number}: {label[:30]!r} is player {place + 1} here, but player "
                f"{known.index(name) + 1} on line {first_number}; keep the players in one order"
            )


def read_deals(file: TextIO, skipped: Callable[[int, str], None]) -> Iterator[Deal]:
    """Yield each line of cards. Call `skipped` for each header line above the first deal."""
    headers: list[tuple[int, str, ValueError]] = []
    started = False
    first_labels: tuple[list[str], int] | None = None
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
        if len(line.rstrip("\n")) > MAX_LINE:
            raise ValueError(f"line {number}: longer than the limit of {MAX_LINE:,} characters")
        try:
            labels, cards = _read_line(line)
        except ValueError as cause:
            error = ValueError(f"line {number}: {cause}")
            if started or any(map(resembles_cards, [line, *line.split(":")])):
                raise error from None
            headers.append((number, line.strip(), error))
            if len(headers) > MAX_HEADER_LINES:
                break
            continue
        if any(labels):
            first_labels = first_labels or (labels, number)
            _check_places(labels, number, *first_labels)
        if cards:
            while headers:
                skipped(*headers.pop(0)[:2])
            started = True
            yield number, cards
    if not started:
        raise headers[0][2] if headers else ValueError("there are no deals to count")


def count_wins(deals: Iterable[Deal], players: int) -> Totals:
    """Count each player's wins. If the best hand is shared, the deal counts as a tie instead."""
    wins, ties = [0] * players, 0
    for number, cards in deals:
        if len(cards) != 5 * players:
            raise ValueError(
                f"line {number}: {players} players need {5 * players} cards, not {len(cards)}"
            )
        try:
            scores = [evaluate(cards[first : first + 5]) for first in range(0, len(cards), 5)]
        except ValueError as cause:
            raise ValueError(f"line {number}: {cause}") from None
        best = min(scores)
        if scores.count(best) == 1:
            wins[scores.index(best)] += 1
        else:
            ties += 1
    return {"deals": sum(wins) + ties, "wins": wins, "ties": ties}
