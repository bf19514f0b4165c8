"""The built-in opponent. It bets by the strength of its cards, and sometimes bluffs."""

import random
from collections import Counter
from typing import SupportsIndex

from pokerlab.cards import CARDS, Card, is_flush, plain
from pokerlab.evaluator import evaluate
from pokerlab.game.seat import Action, Player, View
from pokerlab.hand import Hand
from pokerlab.ranking import Category

_SAMPLES = 60  # Random opponents dealt for each estimate of strength.
_ALL_IN_STRENGTH = 0.85  # Above this strength, the bot sometimes goes all in...
_ALL_IN_CHANCE = 0.15  # ...with this probability.
_BLUFF_CHANCE = 0.08
_RAISE_STRENGTH = 0.5  # The least strength for a raise. Pot odds and a random amount add to it.
_RAISE_SIZE = (0.4, 0.9)  # The smallest and largest raise, as fractions of the pot.
_OPTIMISM = 0.15  # Added to the chance of winning, when deciding whether to call.
_CAUTION = 0.3  # Taken from that chance, when a call would cost the whole stack.


def house_bot(seed: SupportsIndex | None = None) -> Player:
    """Make a player. The same seed gives the same decisions."""
    rng = random.Random(plain(seed))

    def play(view: View) -> Action:
        if view.drawing:
            return Action("discard", cards=_discards(view.cards))
        strength = _strength(view, rng)
        chance = strength ** (len(view.in_hand) - 1)
        pot_odds = view.to_call / (view.pot + view.to_call)
        if view.raises and strength > _ALL_IN_STRENGTH and rng.random() < _ALL_IN_CHANCE:
            return Action("raise", view.raises[-1])
        bluffing = not view.to_call and rng.random() < _BLUFF_CHANCE
        if view.raises and (
            bluffing or strength > _RAISE_STRENGTH + pot_odds / 3 + rng.random() / 5
        ):
            total = max(view.bets) + int(view.pot * rng.uniform(*_RAISE_SIZE))
            return Action("raise", min(max(total, view.raises[0]), view.raises[-1]))
        # An opponent who bets a large part of our stack probably has better than a random hand.
        caution = _CAUTION * view.to_call / view.stacks[view.seat]
        worth_it = chance + _OPTIMISM - caution > pot_odds
        return Action("call" if worth_it or not view.to_call else "fold")

    return play


def _strength(view: View, rng: random.Random) -> float:
    """Estimate how often these cards beat one random hand."""
    known = [*view.cards, *view.board]
    unseen = [card for card in CARDS if card not in known]
    hole = len(view.cards)
    to_come = 5 - len(view.board) if hole == 2 else 0
    wins = 0.0
    for _ in range(_SAMPLES):
        sample = rng.sample(unseen, hole + to_come)
        mine, theirs = evaluate(known + sample[hole:]), evaluate([*view.board, *sample])
        if mine < theirs:  # A lower score is a better hand.
            wins += 1
        elif mine == theirs:
            wins += 0.5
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
