"""The cases of the handout, and the hands with which a classifier is tried."""

import functools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, permutations, product

from pokerlab.checker.probe.cards import PACK
from pokerlab.frequencies import type_of
from pokerlab.ranking import FLUSHES, Category, kinds

WHEEL = [0, 1, 2, 3, 12]
_RANK_NAMES = {11: "J", 12: "Q", 13: "K", 14: "A"}


@dataclass(frozen=True)
class Case:
    type: Category
    shape: str  # Such as "x x y z z", or "ace low", or "" where the type has only one case.

    @functools.cached_property
    def name(self) -> str:
        return f"{self.type.name} {self.shape}".strip()

    @property
    def needs_a_test(self) -> bool:
        return len(self.shape.split()) == 5


def spell(letters: str) -> str:
    """Write the probe's one-letter cards as the handout does: 2C 10D AS."""
    cards = map(PACK.__getitem__, letters)
    return " ".join(f"{_RANK_NAMES.get(rank, rank)}{suit}" for rank, suit in cards)


@functools.cache
def _case(hand_type: Category, sizes: tuple[int, ...], wheel: bool) -> Case:
    if hand_type in (Category.STRAIGHT, *FLUSHES):
        return Case(hand_type, "ace low" if wheel else "")
    letters = "vwxyz"[-len(sizes) :] if len(sizes) > 2 else "xy"
    return Case(hand_type, " ".join("".join(map(operator.mul, letters, sizes))))


@functools.cache
def _kinds() -> list[tuple[Case, list[int], tuple[int, ...], bool]]:
    """Each kind of hand: its case, sorted ranks, runs of equal ranks, and whether it is a flush."""
    found = []
    for score, (category, five) in enumerate(kinds(), 1):
        ranks = sorted(five)
        sizes = tuple([len(list(run)) for _, run in groupby(ranks)])
        found.append(
            (_case(type_of(score), sizes, ranks == WHEEL), ranks, sizes, category in FLUSHES)
        )
    return found


@functools.cache
def cases() -> list[Case]:
    """The 20 cases, in the handout's order."""
    found = {case for case, *_ in _kinds()}
    return sorted(found, key=lambda case: (-case.type, case.shape))


@functools.cache
def table() -> dict[str, int]:
    """Map sorted ranks in hexadecimal, with an "f" for a flush, to a place in cases()."""
    number = {case: place for place, case in enumerate(cases())}
    return {
        "".join(["23456789abcde"[rank] for rank in ranks]) + "f" * flush: number[case]
        for case, ranks, _, flush in _kinds()
    }


_SUIT_ORDERS = list(permutations(range(4)))
_MIXED = [suits for suits in product(range(4), repeat=5) if len(set(suits)) > 1]
_TWO_SUITS = [suits for suits in _MIXED if max(suits) == 1]


def _suit_patterns(
    case: Case, sizes: tuple[int, ...], flush: bool, turn: int
) -> Iterator[Sequence[int]]:
    """Choose suits for one kind of hand. `turn` varies the choice from kind to kind."""
    order = _SUIT_ORDERS[turn % 24]
    if flush:
        repeats = 1 if case.type == Category.FLUSH else 12
        yield from [[suit] * 5 for suit in range(4)] * repeats
    elif len(sizes) < 5:
        # As near a flush as the repeated ranks allow, then scattered.
        yield [suit for size in sizes for suit in order[:size]]
        yield [
            suit
            for run, size in enumerate(sizes)
            for suit in _SUIT_ORDERS[(turn // 24 + turn * (2 * run + 5) + 7 * run) % 24][:size]
        ]
    elif case.type == Category.STRAIGHT:
        yield from (_MIXED[(turn + step * 107 + 107) % len(_MIXED)] for step in range(30))
        for order in _SUIT_ORDERS[::6]:
            yield from ([order[suit] for suit in suits] for suits in _TWO_SUITS)
    else:
        yield _MIXED[turn * 107 % len(_MIXED)]
        yield from ([order[place == odd] for place in range(5)] for odd in range(5))


@functools.cache
def trials() -> dict[Case, str]:
    """For each case, hands of five letters each. They come in twins: sorted, then out of order."""
    hands: dict[Case, list[tuple[int, str]]] = {case: [] for case in cases()}
    shuffles = cycle(operator.itemgetter(*order) for order in list(permutations(range(5)))[:0:-1])
    letters = [list(PACK)[13 * suit :] for suit in range(4)]
    for turn, (case, ranks, sizes, flush) in enumerate(_kinds()):
        a, b, c, d, e = ranks
        for number, (s, t, u, v, w) in enumerate(_suit_patterns(case, sizes, flush, turn)):
            hand = letters[s][a] + letters[t][b] + letters[u][c] + letters[v][d] + letters[w][e]
            hands[case].append(
                (number * 10_000 + turn * 4421 % 7477, hand + "".join(next(shuffles)(hand)))
            )
    # The kinds are scattered, and each comes once before any comes twice, in case a slow
    # classifier is cut short.
    return {
        case: "".join([twins for _, twins in sorted(found, key=operator.itemgetter(0))])
        for case, found in hands.items()
    }
