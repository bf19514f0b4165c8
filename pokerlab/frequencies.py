"""How often each type of hand occurs: counted exactly, or dealt at random."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from pokerlab.cards import CARDS
from pokerlab.evaluator import evaluate
from pokerlab.ranking import Category, category_of

# The assignment's nine types, in the order in which it prints them.
NAMES = {
    Category.STRAIGHT_FLUSH: "Straight Flush",
    Category.FOUR_OF_A_KIND: "Four of a Kind",
    Category.FULL_HOUSE: "Full House",
    Category.FLUSH: "Flush",
    Category.STRAIGHT: "Straight",
    Category.THREE_OF_A_KIND: "Three of a Kind",
    Category.TWO_PAIR: "Two Pairs",
    Category.ONE_PAIR: "One Pair",
    Category.NO_PAIR: "No Pair",
}


def type_of(score: int) -> Category:
    """Return the assignment's type for a score. A royal flush counts as a straight flush."""
    return min(category_of(score), Category.STRAIGHT_FLUSH)


def tally(scores: Iterable[int] | Counter[int]) -> dict[str, int]:
    """Count how many of the scores are of each of the nine types."""
    counts = dict.fromkeys(NAMES.values(), 0)
    for score, count in Counter(scores).items():
        counts[NAMES[type_of(score)]] += count
    return counts


def exact(cards: int) -> dict[str, int]:
    """Count the hands of each type, by working out the suit choices for each multiset of ranks."""
    scores: Counter[int] = Counter()
    for ranks in combinations_with_replacement(range(13), cards):
        copies = Counter(ranks)
        if max(copies.values()) > 4:
            continue
        without_flush = prod(comb(4, n) for n in copies.values())
        for size in range(5, len(copies) + 1):
            for suited in combinations(copies, size):
                # Exactly these ranks are in the flush's suit; the rest come from the other three.
                flushes = 4 * prod(comb(3, n - (rank in suited)) for rank, n in copies.items())
                scores[evaluate([CARDS[rank] for rank in suited])] += flushes
                without_flush -= flushes
        unsuited = [CARDS[13 * (place % 4) + rank] for place, rank in enumerate(ranks)]
        scores[evaluate(unsuited)] += without_flush
    return tally(scores)


def random_scores(cards: int, hands: int, seed: int | None) -> Iterator[int]:
    """Score random hands, each from a full deck."""
    sample = random.Random(seed).sample
    return (evaluate(sample(CARDS, cards)) for _ in range(hands))
