"""The one evaluator: five to seven cards in, their place in the ranking out.

Each card has an integer key, and the sum of a hand's keys holds, from the low bits up:

    23 bits       the sum of the ranks' weights, which differs for every set of ranks;
    4 x 4 bits    a count for each suit, started at 3 so that a fifth card sets its top bit;
    52 x 3 bits   a count for each card, so that a repeat sets one of its top two bits.

_MASK keeps the first field and those alarm bits. With no alarm, what is left is an index into a
table of scores. With one, it is far past the table's end. So a single lookup both gives the score
and proves that there is neither a flush nor a repeat.
"""

import functools
from array import array
from collections.abc import Iterable, Sequence
from itertools import combinations, count
from operator import itemgetter

from pokerlab.cards import CARDS, Card
from pokerlab.ranking import FLUSHES, kinds

# For each size of hand, small weights whose sums never coincide. The tests check that.
WEIGHTS = {
    5: (0, 1, 5, 22, 94, 312, 992, 2422, 5624, 12522, 19998, 43258, 79415),
    6: (0, 1, 5, 22, 98, 422, 1734, 5760, 14270, 37951, 90838, 206930, 436437),
    7: (0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181),
}
_RANKS = (1 << 23) - 1
_START = 0x3333 << 23
_MASK = _RANKS | 0x8888 << 23 | sum(0b110 << 39 + 3 * index for index in range(52))

# By size of hand, and empty until needed: the key of the first card (with the suits' start), the
# summed keys of two cards (adding long integers is the dearest step), and the scores.
_Tables = tuple[dict[int, int], dict[int, dict[int, int]], "array[int]"]
_TABLES: dict[int, _Tables] = {size: ({}, {}, array("H")) for size in WEIGHTS}
(_ONE5, _TWO5, _FIVE), (_, _TWO6, _SIX), (_ONE7, _TWO7, _SEVEN) = _TABLES.values()

# A flush is scored by the ranks in its suit, since seven cards cannot hold both a flush and a full
# house or four of a kind. A "shape" has four bits for each rank, to count its cards.
_SHAPES = [1 << 4 * rank for rank in range(13)]
_FLUSH_SCORES: dict[int, int] = {}
_SHAPE_IN_SUIT = {
    8 << 23 + 4 * suit: {card: _SHAPES[card.rank] * (card.suit == 8 >> suit) for card in CARDS}
    for suit in range(4)
}


def evaluate(cards: Iterable[Card]) -> int:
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
                return _FIVE[(_ONE5[a] + _TWO5[b][c] + _TWO5[d][e]) & _MASK]
            case a, b, c, d, e, f, g:
                key = (_ONE7[a] + _TWO7[b][c] + _TWO7[d][e] + _TWO7[f][g]) & _MASK
                if key <= _RANKS:
                    return _SEVEN[key]
                s = _SHAPE_IN_SUIT[key & ~_RANKS]  # One hand in 33: too many for an exception.
                return _FLUSH_SCORES[s[a] + s[b] + s[c] + s[d] + s[e] + s[f] + s[g]]
            case a, b, c, d, e, f:
                return _SIX[(_TWO6[a][b] + _TWO6[c][d] + _TWO6[e][f] + _START) & _MASK]
    except (LookupError, TypeError):
        pass
    return _evaluate_carefully(list(cards))


_DECK = frozenset(CARDS)
_large_hands = count()


def _evaluate_carefully(cards: list[Card]) -> int:
    """Handle a hand that is not one, tables that are still empty, or a flush."""
    for card in cards:
        if not isinstance(card, int) or card not in _DECK:
            raise ValueError(f"{card!r} is not a Card; parse_cards reads them from text")
    if not 5 <= len(cards) <= 7:
        raise ValueError(f"a hand has 5, 6 or 7 cards, not {len(cards)}")
    if len(set(cards)) < len(cards):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise ValueError(f"{Card(repeated)} is in the hand twice")
    # The larger tables take longer to fill than a short program takes to run.
    if len(cards) > 5 and next(_large_hands) < 200:
        return min(map(evaluate, combinations(cards, 5)))
    one, two, scores = _filled(len(cards))
    key = sum(two[card][card] // 2 for card in cards[1:]) + one[cards[0]] & _MASK
    if key <= _RANKS:
        return scores[key]
    return _FLUSH_SCORES[sum(map(_SHAPE_IN_SUIT[key & ~_RANKS].__getitem__, cards))]


def _best_scores(size: int, weights: Sequence[int], flush: bool) -> dict[int, int]:
    """Map the summed weights of every `size` ranks to the score of the best five among them."""
    w = weights
    scores = {
        w[a] + w[b] + w[c] + w[d] + w[e]: score
        for score, (category, (a, b, c, d, e)) in enumerate(kinds(), 1)
        if (category in FLUSHES) == flush
    }
    for _ in range(size - 5):
        # Add every rank to every smaller hand, worst first, so that the best score stays.
        worst_first = sorted(scores.items(), key=itemgetter(1), reverse=True)
        scores = {total + weight: score for total, score in worst_first for weight in weights}
    return scores


@functools.cache
def _filled(size: int) -> _Tables:
    one, two, scores = _TABLES[size]
    weights = WEIGHTS[size]
    for suited in range(5, size + 1):
        _FLUSH_SCORES.update(_best_scores(suited, _SHAPES, flush=True))

    while len(scores) <= sum(sorted(weights * 4)[-size:]):
        scores.frombytes(bytes(1 << 18))
    if size == 5:
        for total, score in _best_scores(size, weights, flush=False).items():
            scores[total] = score
    else:
        # The shape rides above the weights, to weed out hands with five or more of a rank.
        shaped = [shape << 23 | weight for shape, weight in zip(_SHAPES, weights, strict=True)]
        threes, eights = 3 * sum(_SHAPES) << 23, 8 * sum(_SHAPES) << 23
        for total, score in _best_scores(size, shaped, flush=False).items():
            if not total + threes & eights:
                scores[total & _RANKS] = score

    # The keys go in last: until then evaluate() cannot reach a half-filled table.
    keys = {
        card: weights[card.rank] + (1 << 23 + 4 * (index // 13)) + (1 << 39 + 3 * index)
        for index, card in enumerate(CARDS)
    }
    two |= {a: {b: key + other for b, other in keys.items()} for a, key in keys.items()}
    one |= {card: key + _START for card, key in keys.items()}
    return one, two, scores
