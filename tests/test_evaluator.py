import json
import random
from itertools import combinations, combinations_with_replacement

import pytest
from helpers.support import ROOT, python

from pokerlab import Card, Category, Hand, evaluate, parse_cards
from pokerlab.cards import CARDS
from pokerlab.evaluator import WEIGHTS, _score_five

PEER_ID = {card: 4 * (index % 13) + index // 13 for index, card in enumerate(CARDS)}


@pytest.mark.slow
def test_every_five_card_hand_agrees_with_phevaluator():
    peer = pytest.importorskip("phevaluator").evaluate_cards
    both = zip(combinations(CARDS, 5), combinations(PEER_ID.values(), 5), strict=True)
    assert [cards for cards, ids in both if evaluate(cards) != peer(*ids)] == []


@pytest.mark.sampled("pack0-6", "pack1-7")
@pytest.mark.parametrize("size", [6, 7])
@pytest.mark.parametrize("pack", [CARDS, CARDS[:26], [c for c in CARDS if c.rank % 12 < 5]])
def test_samples_agree_with_phevaluator(size, pack):
    """The two short packs are rich in flushes, and in full houses and wheels."""
    peer = pytest.importorskip("phevaluator").evaluate_cards
    sample = random.Random(size).sample
    for _ in range(70_000):
        cards = sample(pack, size)
        assert evaluate(cards) == peer(*map(PEER_ID.get, cards)), cards


@pytest.mark.parametrize("size", [6, 7])
def test_the_fast_path_is_the_best_of_every_five(size):
    sample = random.Random(1).sample
    for _ in range(2000):
        cards = sample(CARDS, size)
        best = min(map(evaluate, combinations(cards, 5)))
        assert evaluate(cards) == evaluate(iter(cards)) == evaluate(set(cards)) == best


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_repeat_is_caught_in_every_position(size):
    for _ in range(200):  # Enough calls to fill the fast path's tables.
        evaluate(CARDS[::7][:size])
    for card in CARDS:
        others = [other for other in CARDS[::5] if other != card]
        for copies in range(2, size + 1):
            for where in combinations(range(size), copies):
                with pytest.raises(ValueError, match=f"{card} is in the hand twice"):
                    evaluate([card if place in where else others[place] for place in range(size)])


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ([], "not 0"),
        (CARDS[:4], "not 4"),
        (CARDS[:8], "not 8"),
        ([0, 1, 2, 3, 4], "0 is not a Card"),
        ([*CARDS[:4], ["K", "d"]], "is not a Card"),
        ("AsKsQ", "parse_cards"),
    ],
)
def test_not_a_hand(cards, message):
    with pytest.raises(ValueError, match=message):
        evaluate(cards)


@pytest.mark.parametrize(
    ("text", "words", "best"),
    [
        ("8C 8D 8H 4S 4C 4D KH", "full house, eights over fours", "8c 8d 8h 4s 4c"),
        ("QC QD 9H 9S 5C 5D 2H", "two pairs, queens and nines, five kicker", "Qc Qd 9h 9s 5c"),
        ("AH 2H 3H 4H 5H 6S KD", "straight flush, five high", "5h 4h 3h 2h Ah"),
        ("10S JS QS KS AS", "royal flush", "As Ks Qs Js Ts"),
        ("6c 6d 6h 6s 2c 2d Kh", "four of a kind, sixes, king kicker", "6c 6d 6h 6s Kh"),
        ("2h 5h 8h Jh Kh Ah", "flush, ace high, then king, jack, eight, five", "Ah Kh Jh 8h 5h"),
        ("Ac 2d 3h 4s 5c", "straight, five high", "5c 4s 3h 2d Ac"),
        ("2c 2d 2h 9s Kc", "three of a kind, twos, king and nine kickers", "2c 2d 2h Kc 9s"),
        ("4c 5d 5h 7s 8c", "one pair, fives, eight, seven and four kickers", "5d 5h 8c 7s 4c"),
        ("Qc Kd Ah 2s 3c", "no pair, ace high, then king, queen, three, two", "Ah Kd Qc 3c 2s"),
    ],
)
def test_words_and_best_five(text, words, best):
    assert (str(Hand(text)), list(Hand(text).cards)) == (words, parse_cards(best))


COLD_THEN_WARM = """
import numpy
from helpers.players import Index
from pokerlab import evaluate, parse_cards

def answers(cards):
    for kind in (int, Index, numpy.int64, numpy.uint32, float, str, lambda card: card + 0.5):
        try:
            yield evaluate([kind(card) for card in cards])
        except ValueError:
            yield None
    yield evaluate(numpy.array(cards))

for size in (5, 6, 7):
    hands = [parse_cards(text)[:size] for text in ("AcAdAhAsKc2d3h", "AsKsQsJsTs2d3h")]
    for _ in ("tables empty", "tables built"):
        print(*(answer for cards in hands for answer in answers(cards)))
        for _ in range(200):
            evaluate(hands[0])
"""


def test_what_counts_as_a_card_does_not_depend_on_the_tables():
    done = python("-c", COLD_THEN_WARM, cwd=ROOT, env={"PYTHONPATH": str(ROOT / "tests")})
    expected = "11 11 11 11 11 None None 11 1 1 1 1 1 None None 1\n"
    assert (done.stderr, done.stdout) == ("", expected * 6)


def test_order():
    assert Hand("AC 2D 3H 4S 5C") < Hand("2C 3D 4H 5S 6C")
    assert Hand("JC 8S 6H 6S 2C AH 4D") > Hand("JC 8S 6H 6S 2C KH 4C")
    clubs, spades = Hand("2c 5c 8c Jc Kc"), Hand(parse_cards("2s 5s 8s Js Ks"))
    assert clubs == spades and clubs >= spades and len({clubs, spades}) == 1
    assert Hand("Ts Js Qs Ks As").category == max(Category) == Category.ROYAL_FLUSH
    assert clubs != Card("2c")
    with pytest.raises(TypeError):
        _ = clubs < 3


def test_exercism(public_data):
    cases = json.loads((public_data / "exercism-poker.json").read_bytes())["cases"]
    assert len(cases) == 39
    for case in cases:
        hands = case["input"]["hands"]
        assert [text for text in hands if Hand(text) == max(map(Hand, hands))] == case["expected"]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_set_of_ranks(size):
    """Each set of ranks has its own table entry, which equals the score of its best five cards."""
    sets = [r for r in combinations_with_replacement(range(13), size) if max(map(r.count, r)) < 5]
    summed = {ranks[:4] for ranks in sets} if size == 5 else sets
    assert len({sum(WEIGHTS[len(ranks)][r] for r in ranks) for ranks in summed}) == len(summed)
    hands = [[CARDS[13 * (i % 4) + rank] for i, rank in enumerate(ranks)] for ranks in sets]
    for cards in [*hands, *combinations(CARDS[:13], size)]:
        plain = _score_five if size == 5 else evaluate
        assert evaluate(cards) == min(map(plain, combinations(cards, 5)))
