"""The hands and the pairs of cards on which a student's code is tested."""

import functools
import operator
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, permutations, product

from pokerlab.assignment.cases import CASES, EXAMPLES
from pokerlab.assignment.vocabulary import LETTERS, PACK, case_of, rank_named, spell
from pokerlab.ranking import FLUSHES, kinds

_SUIT_ORDERS = list(permutations(range(4)))
# Primes, so that stepping by them visits every place once. There is room for all 7,462 kinds.
_STRIDE, _SCATTER, _ROOM = 107, 4421, 7477
_MIXED = [suits for suits in product(range(4), repeat=5) if len(set(suits)) > 1]
_TWO_SUITS = [suits for suits in _MIXED if max(suits) == 1]

EVERY_PAIR = "".join(a + b for a, b in product(PACK, PACK))
# Neighbouring ranks in both orders and across suits, then equal ranks.
SOME_PAIRS = "".join(
    [LETTERS[r, "S"] + LETTERS[r + 1, "C"] * 2 + LETTERS[r, "CS"[r % 2]] for r in range(2, 14)]
    + [LETTERS[9, a] + LETTERS[9, b] for a, b in ("CS", "SC", "HH")]
)


def written(letters: str) -> str:
    """Write the probe's one-letter cards as the handout does: 2C 10D AS."""
    return spell([PACK[letter] for letter in letters])


@functools.cache
def sample() -> dict[str, str]:
    """For each case, its example, which is out of order."""
    hands = {}
    for case, text in EXAMPLES.items():
        cards = [(rank_named(word[:-1]) or 0, word[-1]) for word in text.split()]
        hands[case.name] = "".join(LETTERS[card] for card in cards)
    return hands


def _suit_patterns(case: str, sizes: tuple[int, ...], turn: int) -> Iterator[Sequence[int]]:
    """Choose suits for one kind of hand. `turn` varies the choice from kind to kind."""
    order = _SUIT_ORDERS[turn // 7 % 24]
    if case.startswith("STRAIGHT_FLUSH"):
        yield from [[suit] * 5 for suit in range(4)] * 6
    elif case == "FLUSH":
        yield [turn % 4] * 5
    elif case.startswith("STRAIGHT"):
        yield from (_MIXED[(turn + step * _STRIDE + _STRIDE) % len(_MIXED)] for step in range(20))
        yield from ([order[suit] for suit in suits] for suits in _TWO_SUITS)
    elif len(sizes) == 5:
        odd = turn % 7  # The one card of another suit, if any.
        yield (
            [order[n == odd] for n in range(5)] if odd < 5 else _MIXED[turn * _STRIDE % len(_MIXED)]
        )
    elif turn % 3:  # Scattered.
        yield [
            suit
            for run, size in enumerate(sizes)
            for suit in _SUIT_ORDERS[(turn // 24 + turn * (2 * run + 5) + 7 * run) % 24][:size]
        ]
    else:  # As near a flush as the repeated ranks allow.
        yield [suit for size in sizes for suit in order[:size]]


@functools.cache
def every_kind() -> dict[str, str]:
    """For each case, hands of five letters each. Each hand is there twice: sorted, then not."""
    hands: dict[str, list[tuple[int, str]]] = {name: [] for name in CASES}
    shuffles = cycle(operator.itemgetter(*order) for order in list(permutations(range(5)))[:0:-1])
    letters = [list(PACK)[13 * suit :] for suit in range(4)]
    known: dict[object, tuple[str, tuple[int, ...]]] = {}
    for turn, (category, five) in enumerate(kinds()):
        a, b, c, d, e = ranks = sorted(five)
        shape = (category, a == b, b == c, c == d, d == e, e - d == 9)
        if shape not in known:
            name = case_of([rank + 2 for rank in ranks], category in FLUSHES) or ""
            known[shape] = name, tuple(len(list(run)) for _, run in groupby(ranks))
        case, sizes = known[shape]
        for number, (s, t, u, v, w) in enumerate(_suit_patterns(case, sizes, turn)):
            hand = letters[s][a] + letters[t][b] + letters[u][c] + letters[v][d] + letters[w][e]
            twins = hand + "".join(next(shuffles)(hand))
            hands[case].append((number * _ROOM + turn * _SCATTER % _ROOM, twins))
    # A slow classifier may be stopped early. So the hands are in a scattered order, in which every
    # set of ranks comes once before any comes again with other suits.
    return {case: "".join([twins for _, twins in sorted(found)]) for case, found in hands.items()}


def sorted_hands(trial: str) -> list[str]:
    """List the first of each pair of hands in one case of `every_kind`."""
    return [trial[start : start + 5] for start in range(0, len(trial), 10)]
