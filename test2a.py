# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: test2a.py
"""Tests of the two comparisons in card.py."""

import unittest

from card import Card


class TestCard(unittest.TestCase):
    """Each method whose name starts with test_ is one test."""

    def test_lower_rank_is_less(self) -> None:
        self.assertTrue(Card(2, "S") < Card(9, "C"))

    def test_higher_rank_is_not_less(self) -> None:
        self.assertFalse(Card(9, "C") < Card(2, "S"))

    def test_same_rank_is_not_less(self) -> None:
        # Both ways round, so that no order of the suits can slip through.
        self.assertFalse(Card(9, "C") < Card(9, "S"))
        self.assertFalse(Card(9, "S") < Card(9, "C"))

    def test_ace_is_high(self) -> None:
        self.assertTrue(Card(13, "H") < Card(14, "D"))

    def test_same_rank_is_equal(self) -> None:
        # A pair is two suits of one rank, so classify() depends on this.
        self.assertTrue(Card(9, "C") == Card(9, "S"))

    def test_different_ranks_are_not_equal(self) -> None:
        self.assertFalse(Card(9, "C") == Card(10, "C"))
        self.assertFalse(Card(10, "H") == Card(9, "D"))


if __name__ == "__main__":
    unittest.main()
