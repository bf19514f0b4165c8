"""Cards, an exact evaluator and comparable hands.

>>> Hand("Kd Ks 4c 4h As") > Hand("Kh Kc 4d 4s Qs")
True
"""

from pokerlab.cards import (
    Card,
    Deck,
    card_list_to_pretty_str,
    card_strings_to_int,
    is_flush,
    prime_product_from_hand,
    prime_product_from_rankbits,
)
from pokerlab.evaluator import evaluate
from pokerlab.hand import Hand
from pokerlab.notation import parse_cards
from pokerlab.ranking import Category

__version__ = "0.6.0"

__all__ = [
    "Card",
    "Category",
    "Deck",
    "Hand",
    "card_list_to_pretty_str",
    "card_strings_to_int",
    "evaluate",
    "is_flush",
    "parse_cards",
    "prime_product_from_hand",
    "prime_product_from_rankbits",
]
