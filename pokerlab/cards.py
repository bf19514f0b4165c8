"""Card, which is stored as an integer, and Deck."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Iterable, Iterator

TYPE_CHECKING = False  # Importing typing would make start-up about 50% slower.
if TYPE_CHECKING:
    from typing import Any, ClassVar, SupportsIndex

RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")

# Every lower-case way to write a rank or a suit, and its index in the tuples above.
RANK_SPELLINGS = {
    spelling: rank
    for rank, word in enumerate(RANK_WORDS)
    for spelling in (word, "23456789tjqka"[rank])
} | {"10": 8, "deuce": 0}
SUIT_SPELLINGS = {
    spelling: suit
    for suit, word in enumerate(SUIT_WORDS)
    for spelling in (word, word[:-1], word[0], "♣♦♥♠"[suit], "♧♢♡♤"[suit])
}


def plain(value: Any) -> Any:
    """Return any kind of integer, such as numpy's, as an int, and anything else as it is."""
    try:
        return operator.index(value)
    except TypeError:
        return value


class Card(int):
    """One of the 52 cards, as an int in Cactus Kev's layout.

    The bits are ``xxxbbbbb bbbbbbbb cdhsrrrr xxpppppp``: one bit for the rank, one for the suit,
    the rank as a number, and the rank's prime.

    >>> Card("Kd") == 134236965
    True
    >>> Card("10♥")
    Card("Th")
    >>> Card("1d")
    Traceback (most recent call last):
    ValueError: '1d' is not a card: write a rank (2-10, J, Q, K, A), then a suit (c, d, h, s)
    """

    STR_RANKS = "23456789TJQKA"
    INT_RANKS = tuple(range(13))
    PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
    CHAR_RANK_TO_INT_RANK: ClassVar = {char: rank for rank, char in enumerate(STR_RANKS)}
    CHAR_SUIT_TO_INT_SUIT: ClassVar = {"s": 1, "h": 2, "d": 4, "c": 8}
    INT_SUIT_TO_CHAR_SUIT = "xshxdxxxc"
    PRETTY_SUITS: ClassVar = {1: "♠", 2: "♥", 4: "♦", 8: "♣"}

    def __new__(cls, arg: str | SupportsIndex, suit: None = None) -> Card:
        if suit is not None:
            raise _two_arguments_error(arg, suit)
        return cls.from_string(arg) if isinstance(arg, str) else cls.from_int(arg)

    @classmethod
    def from_string(cls, string: str) -> Card:
        """Read a rank and then a one-character suit, in either case."""
        text = string.strip().rstrip("\ufe0e\ufe0f")  # Phones add these to a suit symbol.
        return _look_up(text[:-1], text[-1:], string)

    @classmethod
    def from_int(cls, card_int: SupportsIndex) -> Card:
        """Return the card that has this bit pattern."""
        try:
            return BY_BITS[operator.index(card_int)]
        except (KeyError, TypeError):
            raise ValueError(
                f"{card_int!r} is not a card (for one numbered 0-51, use Card.from_index)"
            ) from None

    @classmethod
    def from_index(cls, index: SupportsIndex) -> Card:
        """Return card 0-51: the clubs from deuce to ace, then diamonds, hearts and spades."""
        if isinstance(number := plain(index), int) and 0 <= number < 52:
            return CARDS[number]
        raise ValueError(f"a card's index is a whole number from 0 to 51, not {index!r}")

    @classmethod
    def from_tuple(cls, card: tuple[str, str]) -> Card:
        """Read a card such as ``("10", "hearts")``."""
        if not isinstance(card, tuple | list) or len(card) != 2:
            raise ValueError(f"{card!r} is not a (rank, suit) pair such as ('10', 'hearts')")
        return _look_up(str(plain(card[0])), str(card[1]), card)

    @property
    def rank(self) -> int:
        """0 for a deuce, up to 12 for an ace."""
        return self >> 8 & 15

    @property
    def suit(self) -> int:
        """1 for spades, 2 for hearts, 4 for diamonds, 8 for clubs."""
        return self >> 12 & 15

    @property
    def prime(self) -> int:
        """2 for a deuce, up to 41 for an ace."""
        return self & 63

    @property
    def bitrank(self) -> int:
        """Two to the power of the rank."""
        return self >> 16

    @property
    def binary_string(self) -> str:
        """All 32 bits, in groups of four with tabs between."""
        return f"{int(self):039_b}".replace("_", "\t")

    @property
    def pretty_string(self) -> str:
        """The card as ``[ K ♦ ]``."""
        return f"[ {self.STR_RANKS[self.rank]} {self.PRETTY_SUITS[self.suit]} ]"

    def __str__(self) -> str:
        return self.STR_RANKS[self.rank] + self.INT_SUIT_TO_CHAR_SUIT[self.suit]

    def __repr__(self) -> str:
        return f'Card("{self}")'

    def __format__(self, spec: str) -> str:
        """Format the card's name, or its integer for a numeric spec such as "d", "," or "010"."""
        if spec.startswith("0") and spec.isdigit():
            return format(int(self), spec)
        try:
            return format(str(self), spec)
        except ValueError:
            return format(int(self), spec)


CARDS = tuple(
    int.__new__(Card, 1 << 16 + rank | suit << 12 | rank << 8 | prime)
    for suit in (8, 4, 2, 1)
    for rank, prime in enumerate(Card.PRIMES)
)
BY_BITS: dict[object, Card] = {int(card): card for card in CARDS}


def _look_up(rank: str, suit: str, written: object) -> Card:
    """Look up a card by its rank and suit. `written` is the input to quote in an error."""
    try:
        return CARDS[13 * SUIT_SPELLINGS[suit.lower()] + RANK_SPELLINGS[rank.lower()]]
    except KeyError:
        raise not_a_card(written) from None


def not_a_card(written: object) -> ValueError:
    return ValueError(
        f"{written!r} is not a card: write a rank (2-10, J, Q, K, A), then a suit (c, d, h, s)"
    )


def _two_arguments_error(rank: object, suit: object) -> TypeError:
    """Build the error for a call like Card(9, "C"), which is meant for the assignment's Card."""
    faces = {"11": "J", "12": "Q", "13": "K", "14": "A"}
    try:
        meant = _look_up(faces.get(str(rank), str(rank)), str(suit), rank)
    except ValueError:
        meant = Card("Kd")
    return TypeError(
        f'pokerlab\'s Card takes one argument: write Card("{meant}"). '
        "For the assignment's Card(rank, suit), write: from card import Card"
    )


class Deck:
    """The 52 cards, shuffled. The same seed gives the same order.

    >>> deck = Deck(seed=1)
    >>> len(deck.draw(50)), len(deck)
    (50, 2)
    >>> deck.draw(3)
    Traceback (most recent call last):
    ValueError: cannot draw 3 cards: the deck has 2
    """

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        # Without a seed, take one from the random module, so that random.seed() fixes the order.
        self._random = random.Random(random.getrandbits(256) if seed is None else plain(seed))
        self.cards = list(CARDS)
        self.shuffle()

    def shuffle(self) -> None:
        """Shuffle the cards that are left."""
        self._random.shuffle(self.cards)

    def draw(self, num: SupportsIndex = 1) -> list[Card]:
        """Remove the first cards and return them."""
        num = operator.index(num)
        if not 0 <= num <= len(self):
            raise ValueError(f"cannot draw {num} cards: the deck has {len(self)}")
        drawn, self.cards = self.cards[:num], self.cards[num:]
        return drawn

    def copy(self, shuffle: bool = True) -> Deck:
        """Return a separate deck of the cards that are left."""
        duplicate = Deck(self._random.getrandbits(256))
        duplicate.cards = list(self.cards)
        if shuffle:
            duplicate.shuffle()
        return duplicate

    def __copy__(self) -> Deck:
        return self.copy(shuffle=False)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __str__(self) -> str:
        return card_list_to_pretty_str(self.cards)


def is_flush(cards: Iterable[SupportsIndex]) -> bool:
    """Say whether one or more cards, as Cards or as indexes 0-51, are all of one suit.

    >>> is_flush([0, 5, 12]), is_flush([Card("Ac"), Card("2d")])
    (True, False)
    """
    suits = {(BY_BITS.get(plain(card)) or Card.from_index(card)).suit for card in cards}
    if not suits:
        raise ValueError("is_flush needs at least one card")
    return len(suits) == 1


def card_strings_to_int(card_strs: Iterable[str]) -> list[Card]:
    """Make a Card of each string."""
    return [Card(string) for string in card_strs]


def card_list_to_pretty_str(cards: Iterable[Card]) -> str:
    """Write cards as ``[ K ♦ ] [ A ♠ ]``."""
    return " ".join(card.pretty_string for card in cards)


def prime_product_from_hand(cards: Iterable[Card]) -> int:
    """Multiply the cards' primes, which identifies their ranks in any order."""
    return math.prod(card.prime for card in cards)


def prime_product_from_rankbits(rankbits: SupportsIndex) -> int:
    """Multiply the primes of the ranks whose bits are set."""
    bits = operator.index(rankbits)
    return math.prod(prime for rank, prime in enumerate(Card.PRIMES) if bits >> rank & 1)
