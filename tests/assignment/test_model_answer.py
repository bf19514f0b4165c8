"""The seven root files."""

import ast
import csv
import random
from collections import Counter
from itertools import combinations
from math import exp, lgamma, log

import pytest
from helpers.support import FIVE_CARD_COUNTS, SOLUTION, python, write

import constants
import test3
from card import Card
from deck import Deck
from pokerhand import PokerHand
from pokerlab import evaluate
from pokerlab.cards import CARDS
from pokerlab.frequencies import type_of


def classified(cards):
    hand = PokerHand(cards)
    hand.classify()
    return hand.hand_type


def five():
    return [Card(9, "C"), Card(2, "D"), Card(13, "H"), Card(10, "S"), Card(9, "D")]


def test_uci_labels(public_data):
    with open(public_data / "uci-poker-hand.csv", encoding="utf-8") as file:
        rows = [[int(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    assert len(rows) == 25010
    for *numbers, label in rows:
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        cards = [Card(14 if rank == 1 else rank, " HSDC"[suit]) for suit, rank in pairs]
        assert classified(cards) == min(label + 1, constants.STRAIGHT_FLUSH), cards


@pytest.mark.parametrize("branch", range(18))
def test_test2b_fails_without_any_one_case(branch, tmp_path):
    tree = ast.parse(SOLUTION["pokerhand.py"])
    chain = next(n for n in ast.walk(tree) if getattr(n, "name", "") == "classify").body[-1]
    branches = [node for node in ast.walk(chain) if isinstance(node, ast.If)]
    assert len(branches) == 17
    if branch < 17:
        branches[branch].test = ast.Constant(False)
    else:
        branches[-1].orelse = []
    write(tmp_path, {**SOLUTION, "pokerhand.py": ast.unparse(tree)})
    assert "FAILED (failures=" in python("-m", "unittest", "test2b", cwd=tmp_path).stderr


def test_the_seven_files_work_alone(tmp_path):
    assert len(SOLUTION) == 7
    write(tmp_path, SOLUTION)
    tests = python("-S", "-m", "unittest", cwd=tmp_path)
    assert (tests.returncode, tests.stdout) == (0, "")
    assert "Ran 36 tests" in tests.stderr

    lines = python("-S", "test3.py", cwd=tmp_path).stdout.splitlines()
    assert lines[:2] == ["Number of Occurrences of each Hand Type", "=" * 39]
    counts = dict(line.split(": ") for line in lines[2:11])
    assert list(counts) == list(FIVE_CARD_COUNTS)
    assert sum(map(int, counts.values())) == 10000


def test_seed_and_decks():
    first, again, other = (
        python(test3.__file__, "--decks", 40, "--seed", seed).stdout for seed in (1, 1, 2)
    )
    assert first == again != other
    assert sum(int(line.split(": ")[1]) for line in first.splitlines()[2:11]) == 200
    assert "1 or more" in python(test3.__file__, "--decks", 0).stderr


@pytest.mark.parametrize("hands", [5, 50, 500, 10000])
def test_luck_leaves_the_ranges_less_than_once_in_100(hands):

    def chance(count, p):
        ways = lgamma(hands + 1) - lgamma(count + 1) - lgamma(hands - count + 1)
        return exp(ways + count * log(p) + (hands - count) * log(1 - p))

    outside = 0
    for ways in FIVE_CARD_COUNTS.values():
        low, high = test3.chance_range(hands, ways / 2598960)
        outside += 1 - sum(chance(count, ways / 2598960) for count in range(low, high + 1))
    assert outside < 0.01


def test_a_missing_case_falls_outside_the_range(capsys):
    test3.print_comparison([0, 5012, 4384, 317, 211, 39, 20, 15, 2, 0])
    marked = [line[:9] for line in capsys.readouterr().out.splitlines() if "<--" in line]
    assert marked == ["Two Pairs"]


def test_shuffle_is_fair():
    random.seed(4)
    seen = Counter()
    for _ in range(5200):
        deck = Deck()
        deck.shuffle()
        seen.update((place, str(deck.deal())) for place in range(52))
    assert len(seen) == 52 * 52
    chi_square = sum((count - 100) ** 2 / 100 for count in seen.values())
    assert 2350 < chi_square < 2950  # Mean 52 * 51, standard deviation about 73.


def test_classifying_twice_leaves_the_callers_list_alone():
    cards = five()
    hand = PokerHand(cards)
    assert isinstance(hand, Deck)
    assert hand.hand_type == constants.UNCLASSIFIED
    for _ in range(2):
        hand.classify()
        assert hand.hand_type == constants.ONE_PAIR
    assert str(cards) == "[9C, 2D, KH, 10S, 9D]"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Card(1, "C"), "the ace is 14"),
        (lambda: Card(15, "C"), "no rank 15"),
        (lambda: Card("K", "C"), "the king is 13"),
        (lambda: Card(2.5, "C"), "whole number"),
        (lambda: Card("C", 9), r"write Card\(9, 'C'\)"),
        (lambda: Card(9, "clubs"), "no suit 'clubs'"),
        (lambda: Card(9, ""), "no suit"),
        (lambda: PokerHand(five()[:4]), "has 4"),
        (lambda: PokerHand([*five()[:4], Card(9, "C")]), "9C is in the hand twice"),
        (lambda: PokerHand([*five()[:4], "9D"]), "'9D' is not a Card"),
        (lambda: [deck.deal() for deck in [Deck()] * 53], "no cards left"),
        (lambda: [(hand := PokerHand(five())).deal(), hand.classify()], "has 4"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_a_card_and_something_else():
    assert Card(9, "C") != 9
    with pytest.raises(TypeError):
        _ = Card(9, "C") < 9
    assert len({Card(9, "C"), Card(9, "S")}) == 1


@pytest.mark.slow
def test_every_hand_agrees_with_the_evaluator_and_gives_the_exact_counts():
    counts = Counter()
    both = zip(combinations(Deck()._cards, 5), combinations(CARDS, 5), strict=True)
    for cards, same_cards in both:
        counts[classified(cards), evaluate(same_cards)] += 1
    assert [(kind, score) for kind, score in counts if kind != type_of(score)] == []
    for kind, name, ways in test3.HAND_TYPES:
        assert sum(n for (k, _), n in counts.items() if k == kind) == ways == FIVE_CARD_COUNTS[name]
