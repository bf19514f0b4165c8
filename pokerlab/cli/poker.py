"""The classify, compare, showdown and frequencies commands."""

import json
import sys
from argparse import Namespace
from collections.abc import Mapping
from contextlib import closing

from pokerlab import Hand, parse_cards, plot
from pokerlab.cli.terminal import progress, warn
from pokerlab.frequencies import exact, random_scores, tally
from pokerlab.hand import places, verdict
from pokerlab.showdown import count_wins, read_deals
from pokerlab.text import open_text

_DEFAULT_HANDS = 10_000


def _best_five(hand: Hand) -> str:
    return " ".join(map(str, hand.cards))


def classify(options: Namespace) -> int:
    hand = Hand(" ".join(options.cards))
    print(f"{hand}\nBest five: {_best_five(hand)}")
    return 0


def compare(options: Namespace) -> int:
    if len(options.hands) < 2:
        raise ValueError('compare needs two hands or more, each in quotes: "Ah Kd 7c 7s 2h"')
    board = parse_cards(options.board)
    hands = []
    for player, text in enumerate(options.hands, 1):
        try:
            hands.append(Hand(parse_cards(text) + board))
        except ValueError as cause:
            where = " with the board" if board else ""
            raise ValueError(
                f"player {player}{where}: {cause} (each hand goes in quotes)"
            ) from None
    ranked = sorted((place, player) for player, place in enumerate(places(hands), 1))
    for place, player in ranked:
        print(f"{place}. Player {player}  {_best_five(hands[player - 1])}  {hands[player - 1]}")
    print(verdict([player for place, player in ranked if place == 1], max(hands)))
    return 0


def showdown(options: Namespace) -> int:
    name = "standard input" if options.file == "-" else options.file

    def skipped(number: int, line: str) -> None:
        warn(f"{name}: line {number}: skipped as a header: {line[:60]}")

    with (
        sys.stdin.buffer if options.file == "-" else open(options.file, "rb") as stream,
        closing(progress(read_deals(open_text(stream), skipped), "deals")) as deals,
    ):
        try:
            totals = count_wins(deals, options.players)
        except ValueError as cause:
            raise ValueError(f"{name}: {cause}") from None
    if options.json:
        print(json.dumps(totals))
        return 0
    print(f"Deals: {totals['deals']}")
    for player, wins in enumerate(totals["wins"], 1):
        print(f"Player {player} wins: {wins}")
    print(f"Ties: {totals['ties']}")
    return 0


def frequencies(options: Namespace) -> int:
    if options.exact and (options.hands or options.seed is not None):
        raise ValueError("--exact counts every hand, so it takes neither --hands nor --seed")
    if options.plot:
        file_format = options.plot.suffix[1:].lower()
        plot.require(file_format)

    series: dict[str, Mapping[str, float]]
    if options.exact:
        counts = exact(options.cards)
        total = sum(counts.values())
        title, series = f"All {total:,} hands of {options.cards} cards", {"Hands": counts}
    else:
        total = options.hands or _DEFAULT_HANDS
        counts = tally(progress(random_scores(options.cards, total, options.seed), "hands", total))
        ways = exact(options.cards)
        expected = {name: total * ways[name] / sum(ways.values()) for name in ways}
        title = f"{total:,} random hands of {options.cards} cards"
        series = {"Observed": counts, "Expected": expected}

    if options.json:
        print(json.dumps({"total": total, "counts": counts}))
    else:
        print(f"{title}\n\n{'':16}" + "".join(f"{label:>14}" for label in [*series, "Share"]))
        for name, count in counts.items():
            beside = "" if options.exact else f"{expected[name]:>14,.2f}"
            print(f"{name:16}{count:>14,}{beside}{count / total:>14.4%}")
    if options.plot:
        picture = plot.chart(title, series, file_format)
        with options.plot.open("xb") as file:
            file.write(picture)
    return 0
