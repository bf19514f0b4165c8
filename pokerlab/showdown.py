"""Counting the winners in a file of deals, a line at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import TextIO, TypedDict

from pokerlab.cards import Card
from pokerlab.evaluator import evaluate
from pokerlab.notation import parse_cards, resembles_cards

MAX_LINE = 10_000
MAX_HEADER_LINES = 10

Deal = tuple[int, list[Card]]  # A line's number, and its cards.


class Totals(TypedDict):
    deals: int
    wins: list[int]
    ties: int


def read_deals(file: TextIO, skipped: Callable[[int, str], None]) -> Iterator[Deal]:
    """Yield each line of cards. Lines of words above the first go to `skipped`."""
    headers: list[tuple[int, str, ValueError]] = []
    started = False
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
        if len(line.rstrip("\n")) > MAX_LINE:
            raise ValueError(f"line {number}: longer than the limit of {MAX_LINE:,} characters")
        try:
            cards = parse_cards(line)
        except ValueError as cause:
            error = ValueError(f"line {number}: {cause}")
            if started or resembles_cards(line):
                raise error from None
            headers.append((number, line.strip(), error))
            if len(headers) > MAX_HEADER_LINES:
                break
            continue
        if cards:
            while headers:
                skipped(*headers.pop(0)[:2])
            started = True
            yield number, cards
    if not started:
        raise headers[0][2] if headers else ValueError("there are no deals in it")


def count_wins(deals: Iterable[Deal], players: int) -> Totals:
    """Count outright wins. A deal whose best hand is shared counts as a tie, for nobody."""
    wins, ties = [0] * players, 0
    for number, cards in deals:
        if len(cards) != 5 * players:
            fits = len(cards) % 5 == 0 and len(cards) >= 10
            hint = f" (try --players {len(cards) // 5})" if fits else ""
            raise ValueError(
                f"line {number}: {players} players need {5 * players} cards, not {len(cards)}{hint}"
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
