# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: constants.py
"""The types of poker hand, from the weakest to the strongest."""

UNCLASSIFIED = 0  # A hand's type until classify() is called.
NO_PAIR = 1
ONE_PAIR = 2
TWO_PAIR = 3
TWO_PAIRS = TWO_PAIR  # Either spelling will do.
THREE_OF_A_KIND = 4
STRAIGHT = 5
FLUSH = 6
FULL_HOUSE = 7
FOUR_OF_A_KIND = 8
STRAIGHT_FLUSH = 9
