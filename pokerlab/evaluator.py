"""The hand evaluator, which scores five to seven cards by looking them up in a table.

Each card has an integer key, and the sum of a hand's keys holds, from the low bits up:

    23 bits       the sum of the ranks' weights, which differs for every set of ranks;
    4 x 4 bits    a count for each suit, started at 3 so that a fifth card sets its top bit;
    52 x 3 bits   a count for each card, so that a repeat sets one of its top two bits.

_MASK keeps the first field and those overflow bits. If no overflow bit is set, the result is an
index into a table of scores. Otherwise it is far past the table's end, and the lookup fails. So a
single lookup both gives the score and proves that there is neither a flush nor a repeated card.
"""

from __future__ import annotations

import functools
from array import array
from collections.abc import Iterable, Sequence
from itertools import combinations, combinations_with_replacement, count
from operator import itemgetter

from pokerlab.cards import BY_BITS, CARDS, Card, plain
from pokerlab.ranking import FLUSHES, kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import SupportsIndex

# For each number of cards, small weights whose sums never coincide. The tests check that.
WEIGHTS = {
    4: (0, 1, 5, 21, 55, 153, 368, 856, 1424, 2603, 4967, 8194, 13663),
    6: (0, 1, 5, 22, 98, 422, 1734, 5760, 14270, 37951, 90838, 206930, 436437),
    7: (0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181),
}
_SUITS_AT, _CARDS_AT = 23, 39  # The lowest bit of the suit counts, and of the card counts.
_RANKS = (1 << _SUITS_AT) - 1
_START = 0x3333 << _SUITS_AT
_MASK = _RANKS | 0x8888 << _SUITS_AT | sum(0b110 << _CARDS_AT + 3 * index for index in range(52))

# The tables are empty until they are needed. Adding long integers is the slowest step, so keys are
# looked up two cards at a time. The key for a single card already includes _START.
_Keys = dict[object, int]
_Pairs = dict[object, _Keys]
_LARGE: dict[int, tuple[_Keys, _Pairs, array[int]]] = {
    size: ({}, {}, array("H")) for size in (6, 7)
}
(_, _TWO6, _SIX), (_ONE7, _TWO7, _SEVEN) = _LARGE.values()

# For five cards, the sum of the first four keys selects a row, which has a score for each rank of
# the fifth. The fifth card's mask keeps two more bits, so that the lookup also fails if that card
# is among the first four, or if all four are in its suit.
_TWO4: _Pairs = {}
_ROWS: list[tuple[int, ...]] = []
_FIFTH: dict[object, tuple[int, int]] = {}

# A flush is scored by the ranks in its suit, since seven cards cannot hold both a flush and a full
# house or four of a kind. A "shape" has four bits for each rank, to count its cards.
_SHAPES = [1 << 4 * rank for rank in range(13)]
_FLUSH_SCORES: dict[int, int] = {}
_SHAPE_IN_SUIT: dict[int, _Keys] = {
    8 << _SUITS_AT + 4 * suit: {
        card: _SHAPES[card.rank] if index // 13 == suit else 0 for index, card in enumerate(CARDS)
    }
    for suit in range(4)
}


def evaluate(cards: Iterable[SupportsIndex]) -> int:
    """Score the best five of 5, 6 or 7 cards, from 1 (a royal flush) to 7462.

    >>> from pokerlab import parse_cards
    >>> evaluate(parse_cards("As Ks Qs Js Ts")), evaluate(parse_cards("7c 5d 4h 3s 2c"))
    (1, 7462)
    >>> evaluate(parse_cards("7h 7h 2c 3d 9s"))
    Traceback (most recent call last):
    ValueError: 7h is in the hand twice
    """
    try:
        match cards:
            case a, b, c, d, e:
                mask, rank = _FIFTH[e]
                return _ROWS[(_TWO4[a][b] + _TWO4[c][d]) & mask][rank]
            case a, b, c, d, e, f, g:
                key = (_ONE7[a] + _TWO7[b][c] + _TWO7[d][e] + _TWO7[f][g]) & _MASK
                if key <= _RANKS:
                    return _SEVEN[key]
                s = _SHAPE_IN_SUIT[key & ~_RANKS]  # A flush: 1 hand in 33, so avoid raising.
                return _FLUSH_SCORES[s[a] + s[b] + s[c] + s[d] + s[e] + s[f] + s[g]]
            case a, b, c, d, e, f:
                return _SIX[(_TWO6[a][b] + _TWO6[c][d] + _TWO6[e][f] + _START) & _MASK]
    except (LookupError, TypeError):
        pass
    return _evaluate_slowly(cards)


_CALLS_BEFORE_TABLES = 100
_slow_calls = {size: count() for size in (5, 6, 7)}


def _evaluate_slowly(given: Iterable[SupportsIndex]) -> int:
    """Handle what the fast path cannot: invalid input, tables not yet filled, or a flush."""
    cards = []
    for card in given:
        # The fast path takes any number that equals a card, even a float, so this does too.
        try:
            cards.append(BY_BITS[plain(card)])
        except (KeyError, TypeError):
            raise ValueError(f"{card!r} is not a Card; parse_cards reads them from text") from None
    if not 5 <= len(cards) <= 7:
        raise ValueError(f"a hand has 5, 6 or 7 cards, not {len(cards)}")
    if len(set(cards)) < len(cards):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise ValueError(f"{repeated} is in the hand twice")
    # The tables take longer to fill than a short program takes to run.
    if next(_slow_calls[len(cards)]) < _CALLS_BEFORE_TABLES:
        return min(map(_score_five, combinations(cards, 5)))
    if len(cards) == 5:
        _fill_rows()
        return _score_five(cards)
    _fill_large(len(cards))
    for shapes in _SHAPE_IN_SUIT.values():
        if flush := _FLUSH_SCORES.get(sum(map(shapes.__getitem__, cards))):
            return flush
    return evaluate(cards)  # The cards are valid and the tables are full, so this succeeds.


def _score_five(five: Sequence[Card]) -> int:
    flush = len({card.suit for card in five}) == 1
    return _by_shape(flush)[sum(_SHAPES[card.rank] for card in five)]


@functools.cache
def _by_shape(flush: bool) -> dict[int, int]:
    return _best_scores(5, _SHAPES, flush)


def _best_scores(size: int, weights: Sequence[int], flush: bool) -> dict[int, int]:
    """Map the summed weights of every `size` ranks to the score of the best five among them."""
    w = weights
    scores = {
        w[a] + w[b] + w[c] + w[d] + w[e]: score
        for score, (category, (a, b, c, d, e)) in enumerate(kinds(), 1)
        if (category in FLUSHES) == flush
    }
    for _ in range(size - 5):
        # Add every rank to every smaller hand, worst first, so that the best score is kept.
        worst_first = sorted(scores.items(), key=itemgetter(1), reverse=True)
        scores = {total + weight: score for total, score in worst_first for weight in weights}
    return scores


def _one_of_suit(index: int) -> int:
    """Return the lowest bit of the count for the suit of CARDS[index]."""
    return 1 << _SUITS_AT + 4 * (index // 13)


def _one_of_card(index: int) -> int:
    """Return the lowest bit of the count for CARDS[index]."""
    return 1 << _CARDS_AT + 3 * index


def _keys(size: int) -> tuple[_Keys, _Pairs]:
    """Return each card's key plus _START, and the sum of the keys of each pair of cards."""
    keys = {
        card: WEIGHTS[size][card.rank] + _one_of_suit(index) + _one_of_card(index)
        for index, card in enumerate(CARDS)
    }
    pairs: _Pairs = {a: {b: key + other for b, other in keys.items()} for a, key in keys.items()}
    return {card: key + _START for card, key in keys.items()}, pairs


# Both functions below fill the key tables last, so that another thread cannot use a score table
# that is half filled.


@functools.cache
def _fill_rows() -> None:
    scores, rows = _by_shape(False), {}
    for four in combinations_with_replacement(range(13), 4):
        shape = sum([_SHAPES[rank] for rank in four])
        row = tuple([scores.get(shape + fifth, 0) for fifth in _SHAPES])  # 0: five of a rank.
        rows[sum([WEIGHTS[4][rank] for rank in four])] = row
    _ROWS[:] = [rows.get(total, ()) for total in range(max(rows) + 1)]
    for index, card in enumerate(CARDS):
        _FIFTH[card] = (_MASK | _one_of_card(index) | 4 * _one_of_suit(index), card.rank)
    _TWO4.update(_keys(4)[1])


@functools.cache
def _fill_large(size: int) -> None:
    one, two, scores = _LARGE[size]
    weights = WEIGHTS[size]
    for suited in range(5, size + 1):
        _FLUSH_SCORES.update(_best_scores(suited, _SHAPES, flush=True))
    while len(scores) <= sum(sorted(weights * 4)[-size:]):
        scores.frombytes(bytes(1 << 18))
    # Put the shape in the bits above the weight, to detect impossible hands: adding 3 to a rank's
    # count sets its top bit if there are five or more cards of that rank.
    shaped = [shape << _SUITS_AT | weight for shape, weight in zip(_SHAPES, weights, strict=True)]
    threes, eights = 3 * sum(_SHAPES) << _SUITS_AT, 8 * sum(_SHAPES) << _SUITS_AT
    for total, score in _best_scores(size, shaped, flush=False).items():
        if not total + threes & eights:
            scores[total & _RANKS] = score
    singles, pairs = _keys(size)
    one |= singles
    two |= pairs
