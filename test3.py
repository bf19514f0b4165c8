# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: test3.py
"""Deal 10,000 poker hands and count how often each type comes up."""

import argparse
import math
import random

from constants import *
from deck import Deck
from pokerhand import PokerHand


def count_hands(decks: int) -> list[int]:
    """Deal five hands from each of that many new decks, and count each type."""
    counts = [0] * 10
    for _ in range(decks):
        deck = Deck()
        deck.shuffle()
        for _ in range(5):
            cards = [deck.deal() for _ in range(5)]
            hand = PokerHand(cards)
            hand.classify()
            counts[hand.hand_type] += 1  # Each type is a number, so it can be an index.
    return counts


def print_counts(counts: list[int]) -> None:
    """Print the count of each type, the strongest first."""
    print("Number of Occurrences of each Hand Type")
    print("=======================================")
    print("Straight Flush:", counts[STRAIGHT_FLUSH])
    print("Four of a Kind:", counts[FOUR_OF_A_KIND])
    print("Full House:", counts[FULL_HOUSE])
    print("Flush:", counts[FLUSH])
    print("Straight:", counts[STRAIGHT])
    print("Three of a Kind:", counts[THREE_OF_A_KIND])
    print("Two Pairs:", counts[TWO_PAIR])
    print("One Pair:", counts[ONE_PAIR])
    print("No Pair:", counts[NO_PAIR])


# Extra: the assignment asks for nothing below but calling the two functions above.
# The rest compares the counts with probability, and adds the flags --decks and --seed.

ALL_HANDS = 2598960  # The number of ways to choose 5 cards from 52.

# Each type, its name, and how many of all possible hands are of that type.
HAND_TYPES = [
    (STRAIGHT_FLUSH, "Straight Flush", 40),
    (FOUR_OF_A_KIND, "Four of a Kind", 624),
    (FULL_HOUSE, "Full House", 3744),
    (FLUSH, "Flush", 5108),
    (STRAIGHT, "Straight", 10200),
    (THREE_OF_A_KIND, "Three of a Kind", 54912),
    (TWO_PAIR, "Two Pairs", 123552),
    (ONE_PAIR, "One Pair", 1098240),
    (NO_PAIR, "No Pair", 1302540),
]


def chance_range(hands: int, probability: float) -> tuple[int, int]:
    """Return the lowest and highest counts that luck can reasonably explain."""
    expected = hands * probability
    spread = 3.5 * math.sqrt(expected * (1 - probability))  # 3.5 standard deviations
    # Rare types stray further above their average than below it, so allow one more.
    return max(0, math.floor(expected - spread)), min(hands, math.ceil(expected + spread) + 1)


def print_comparison(counts: list[int]) -> None:
    """Print each count beside what probability predicts."""
    hands = sum(counts)
    print()
    print(f"{'Hand type':<16}{'Observed':>10}{'Expected':>11}   Chance allows")
    for hand_type, name, ways in HAND_TYPES:
        observed = counts[hand_type]
        probability = ways / ALL_HANDS
        low, high = chance_range(hands, probability)
        line = f"{name:<16}{observed:>10}{hands * probability:>11.2f}   {low} to {high}"
        if observed < low or observed > high:
            line += "   <-- outside"
        print(line)
    print()
    print("Luck puts a count outside its range in fewer than 1 run in 100.")
    print("If the same count is outside again on the next run, look for a bug.")


def main() -> None:
    """Read the command line, deal the hands and print the results."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=2000, help="decks to deal (default 2000)")
    parser.add_argument("--seed", type=int, help="any whole number, to repeat a run exactly")
    options = parser.parse_args()
    if options.decks < 1:
        parser.error("--decks must be 1 or more")

    random.seed(options.seed)
    counts = count_hands(options.decks)
    print_counts(counts)
    print_comparison(counts)


# python -m unittest imports this file, and importing it should deal nothing.
if __name__ == "__main__":
    main()
