"""The built-in opponent. It bets by the strength of its cards, and sometimes bluffs."""

import random
from collections import Counter
from typing import SupportsIndex

from pokerlab.cards import CARDS, Card, is_flush, plain
from pokerlab.evaluator import evaluate
from pokerlab.game.seat import Action, Player, View
from pokerlab.hand import Hand
from pokerlab.ranking import Category

_SAMPLES = 60


def house_bot(seed: SupportsIndex | None = None) -> Player:
    """Make a player. The same seed gives the same decisions."""
    dice = random.Random(plain(seed))

    def play(view: View) -> Action:
        if view.drawing:
            return Action("discard", cards=_discards(view.cards))
        strength = _strength(view, dice)
        chance = strength ** (len(view.in_hand) - 1)
        price = view.to_call / (view.pot + view.to_call)
        if view.raises and strength > 0.85 and dice.random() < 0.15:
            return Action("raise", view.raises[-1])
        bluffing = not view.to_call and dice.random() < 0.08
        if view.raises and (bluffing or strength > 0.5 + price / 3 + dice.random() / 5):
            total = max(view.bets) + int(view.pot * dice.uniform(0.4, 0.9))
            return Action("raise", min(max(total, view.raises[0]), view.raises[-1]))
        # An opponent who bets a large part of our stack probably has better than a random hand.
        wariness = 0.3 * view.to_call / view.stacks[view.seat]
        worth_it = chance + 0.15 - wariness > price
        return Action("call" if worth_it or not view.to_call else "fold")

    return play


def _strength(view: View, dice: random.Random) -> float:
    """Estimate how often these cards beat one random hand."""
    known = [*view.cards, *view.board]
    unseen = [card for card in CARDS if card not in known]
    hole = len(view.cards)
    to_come = 5 - len(view.board) if hole == 2 else 0
    wins = 0.0
    for _ in range(_SAMPLES):
        sample = dice.sample(unseen, hole + to_come)
        mine, theirs = evaluate(known + sample[hole:]), evaluate([*view.board, *sample])
        wins += 0.5 if mine == theirs else mine < theirs
    return wins / _SAMPLES


def _discards(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    """Keep a made hand, any matching ranks, four to a flush, or else the two highest cards."""
    hand = Hand(cards)
    if hand.category >= Category.STRAIGHT:
        return ()
    if hand.category > Category.NO_PAIR:
        copies = Counter(card.rank for card in cards)
        return tuple(card for card in cards if copies[card.rank] == 1)
    for odd in cards:
        if is_flush(card for card in cards if card != odd):
            return (odd,)
    return hand.cards[2:]
