"""The play command: the user plays against bots, or watches them play each other."""

import contextlib
import itertools
import random
from argparse import Namespace
from collections.abc import Sequence
from typing import BinaryIO

from pokerlab.cli import narration
from pokerlab.cli.narration import USER
from pokerlab.cli.prompt import BUTTON_AND_BLINDS, ask
from pokerlab.game import FiveCardDraw, Holdem, Table, house_bot
from pokerlab.game.history import record
from pokerlab.game.rules import Deal
from pokerlab.game.seat import Player

CHIPS = 500


def play(options: Namespace) -> int:
    game = Holdem if options.game == "holdem" else FiveCardDraw
    names = _player_names(options, game)
    if options.history and game is not Holdem:
        raise ValueError("--history records hold'em only: add --game holdem")

    rng = random.Random(options.seed)
    table = Table(game, [CHIPS] * len(names), seed=rng.getrandbits(64))
    bots = [None if name == USER else house_bot(rng.getrandbits(64)) for name in names]
    with options.history.open("xb", 0) if options.history else contextlib.nullcontext() as history:
        print(f"{game.NAME}. Everyone starts with {CHIPS} chips.\n{BUTTON_AND_BLINDS}")
        if USER in names:
            print("Type help or ? at any prompt.")
        stacks = _play_hands(table, names, bots, options.hands, history)
    standings = sorted(zip(names, stacks, strict=True), key=lambda standing: -standing[1])
    print("\nFinal chips:", ", ".join(f"{name} {chips}" for name, chips in standings))
    return 0


def _player_names(options: Namespace, game: type[Deal]) -> list[str]:
    """Name each seat. Raise ValueError if the game cannot seat that many players."""
    people = [] if options.watch else [USER]
    names = people + [f"Bot {number}" for number in range(1, options.bots + 1)]
    if not 2 <= len(names) <= game.MAX_PLAYERS:
        fewest, most = 2 - len(people), game.MAX_PLAYERS - len(people)
        raise ValueError(
            f"{game.NAME} seats 2 to {game.MAX_PLAYERS}: use --bots {fewest} to {most}"
        )
    return names


def _play_hands(
    table: Table,
    names: Sequence[str],
    bots: Sequence[Player | None],
    max_hands: int | None,
    history: BinaryIO | None,
) -> tuple[int, ...]:
    """Play until the game ends or the user quits. Return the stacks after the last whole hand."""
    stacks = table.stacks
    try:
        for number in itertools.islice(itertools.count(1), max_hands):
            deal = table.deal()
            print(f"\n=== Hand {number}. Button: {names[deal.button]} ===")
            _play_out(deal, names, bots)
            if history:
                history.write(record(deal, number, names).encode())
            stacks = table.stacks
            _print_chips(deal, names)
            if table.over or (USER in names and not stacks[names.index(USER)]):
                break
    except (EOFError, KeyboardInterrupt):
        print("\nThe game is stopped, and any unfinished hand does not count.")
    return stacks


def _print_chips(deal: Deal, names: Sequence[str]) -> None:
    """Print the stacks after a hand, and name the players who lost their last chips in it."""
    stacks = zip(names, deal.stacks, strict=True)
    print("Chips:", ", ".join(f"{name} {chips}" for name, chips in stacks if chips))
    for seat in deal.order:
        if not deal.stacks[seat]:
            print(f"{names[seat]} {'are' if names[seat] == USER else 'is'} out of chips.")


def _play_out(deal: Deal, names: Sequence[str], bots: Sequence[Player | None]) -> None:
    """Play one hand, printing each event. The user plays the seat whose bot is None."""
    printed = 0
    while True:
        for line in narration.events(deal, printed, names):
            print(line)
        printed = len(deal.events)
        if deal.turn is None:
            return
        view = deal.view()
        if bot := bots[deal.turn]:
            deal.act(bot(view))
            continue
        print(*narration.table(view, names), sep="\n")
        while len(deal.events) == printed:
            try:
                deal.act(ask(view))
            except ValueError as reason:
                print(f"Try again: {reason}.")
