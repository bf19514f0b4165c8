# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: test2b.py
"""Tests of PokerHand: one for each case of classify(), and a few of what it inherits."""

import unittest

from card import Card
from constants import *
from deck import Deck
from pokerhand import PokerHand

PICTURE_RANKS = {"J": 11, "Q": 12, "K": 13, "A": 14}


def type_of(text: str) -> int:
    """Classify a hand that is written like "9C 10S JH 9D AS", and return its type."""
    cards = []
    for word in text.split():
        rank, suit = word[:-1], word[-1]
        if rank in PICTURE_RANKS:
            cards.append(Card(PICTURE_RANKS[rank], suit))
        else:
            cards.append(Card(int(rank), suit))
    hand = PokerHand(cards)
    hand.classify()
    return hand.hand_type


class TestClassify(unittest.TestCase):
    """A name such as xxxxy gives the shape of the hand once it is sorted."""

    def test_four_of_a_kind_xxxxy(self) -> None:
        self.assertEqual(type_of("9C 9S 9H 9D JS"), FOUR_OF_A_KIND)

    def test_four_of_a_kind_xyyyy(self) -> None:
        self.assertEqual(type_of("3S KC KS KH KD"), FOUR_OF_A_KIND)

    def test_full_house_xxxyy(self) -> None:
        self.assertEqual(type_of("6C 6D 6H 9S 9C"), FULL_HOUSE)

    def test_full_house_xxyyy(self) -> None:
        self.assertEqual(type_of("QC 4D QH 4S QS"), FULL_HOUSE)

    def test_three_of_a_kind_xxxyz(self) -> None:
        self.assertEqual(type_of("5C 5D 5H 9S KC"), THREE_OF_A_KIND)

    def test_three_of_a_kind_xyyyz(self) -> None:
        self.assertEqual(type_of("8C AD 8H 2S 8D"), THREE_OF_A_KIND)

    def test_three_of_a_kind_xyzzz(self) -> None:
        self.assertEqual(type_of("3C 7D JH JS JC"), THREE_OF_A_KIND)

    def test_two_pair_xxyyz(self) -> None:
        self.assertEqual(type_of("4C 4D 9H 9S AC"), TWO_PAIR)

    def test_two_pair_xxyzz(self) -> None:
        self.assertEqual(type_of("3C 3D 8H KS KC"), TWO_PAIR)

    def test_two_pair_xyyzz(self) -> None:
        self.assertEqual(type_of("QH 7C 2D QS 7H"), TWO_PAIR)

    def test_one_pair_wwxyz(self) -> None:
        self.assertEqual(type_of("4S 4H 5D 7C JS"), ONE_PAIR)

    def test_one_pair_wxxyz(self) -> None:
        self.assertEqual(type_of("2D 4S 4H 5D JS"), ONE_PAIR)

    def test_one_pair_wxyyz(self) -> None:
        self.assertEqual(type_of("2S 3H 7D 7C JS"), ONE_PAIR)

    def test_one_pair_wxyzz(self) -> None:
        self.assertEqual(type_of("2S 4H 5D JC JS"), ONE_PAIR)

    def test_no_pair(self) -> None:
        self.assertEqual(type_of("2C 5D 8H JS KC"), NO_PAIR)

    # The types that are not about matching ranks.

    def test_straight(self) -> None:
        self.assertEqual(type_of("8C 5D 9H 6S 7C"), STRAIGHT)

    def test_straight_with_ace_high(self) -> None:
        self.assertEqual(type_of("10C JD QH KS AC"), STRAIGHT)

    def test_straight_with_ace_low(self) -> None:
        self.assertEqual(type_of("AC 2D 3H 4S 5C"), STRAIGHT)

    def test_flush(self) -> None:
        self.assertEqual(type_of("KH 2H JH 5H 8H"), FLUSH)

    def test_straight_flush(self) -> None:
        self.assertEqual(type_of("9S 8S 7S 6S 5S"), STRAIGHT_FLUSH)

    def test_straight_flush_with_ace_low(self) -> None:
        self.assertEqual(type_of("AD 2D 3D 4D 5D"), STRAIGHT_FLUSH)

    # Near misses: hands that a careless classify() takes for something else.

    def test_straight_does_not_wrap_round_the_ace(self) -> None:
        self.assertEqual(type_of("QC KD AH 2S 3C"), NO_PAIR)

    def test_four_in_a_row_is_not_a_straight(self) -> None:
        self.assertEqual(type_of("2C 3D 4H 5S KC"), NO_PAIR)
        self.assertEqual(type_of("3C 4D 5H 6S AC"), NO_PAIR)

    def test_pair_within_five_ranks_is_not_a_straight(self) -> None:
        self.assertEqual(type_of("4C 5D 5H 7S 8C"), ONE_PAIR)

    def test_four_of_one_suit_is_not_a_flush(self) -> None:
        self.assertEqual(type_of("2H 5H 8H JH KS"), NO_PAIR)
        self.assertEqual(type_of("2S 5H 8H JH KH"), NO_PAIR)

    def test_pair_that_is_apart_until_sorted(self) -> None:
        self.assertEqual(type_of("9C 2D KH 5S 9D"), ONE_PAIR)


class TestInheritance(unittest.TestCase):
    """PokerHand defines none of the methods that are used here: they come from Deck."""

    def setUp(self) -> None:
        """unittest runs this before each test."""
        cards = [Card(9, "C"), Card(2, "D"), Card(13, "H"), Card(5, "S"), Card(7, "D")]
        self.hand = PokerHand(cards)

    def test_a_hand_is_a_deck(self) -> None:
        self.assertIsInstance(self.hand, Deck)

    def test_a_hand_has_a_length(self) -> None:
        self.assertEqual(len(self.hand), 5)

    def test_a_hand_prints_as_a_list(self) -> None:
        self.assertEqual(str(self.hand), "[9C, 2D, KH, 5S, 7D]")

    def test_a_hand_can_deal(self) -> None:
        self.assertEqual(str(self.hand.deal()), "7D")
        self.assertEqual(len(self.hand), 4)


if __name__ == "__main__":
    unittest.main()
