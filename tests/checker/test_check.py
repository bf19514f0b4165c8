"""The checker, on whole submissions."""

import ast
import copy
import os
import random
from itertools import combinations_with_replacement, product
from types import SimpleNamespace

import pytest
from helpers.corpus import (
    MISBEHAVIOUR,
    MISTAKES,
    ONLY_CLASSIFY,
    SUIT_FIRST,
    UNUSUAL,
    checked,
    edited,
    hand,
    lost,
    script,
)
from helpers.slip_corpus import SLIPS
from helpers.support import SOLUTION, pokerlab, write
from helpers.truth import untrue

from card import Card
from pokerlab import Hand
from pokerlab.assignment.cases import CASES
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.analysis.printout import tables
from pokerlab.checker.output.text_report import render
from pokerlab.checker.running import trials
from pokerlab.ranking import Category

FAULTY = MISTAKES | MISBEHAVIOUR
TWO_FAULTS = ("a second chain that is not why a type is missing", "always flush")
# Outside the checker's limits, this would leave a process running.
NOT_FOR_PLAIN_PYTHON = ("child process",)


def classifier(source):
    """Run a pokerhand.py here, apart from the checker; return a function from cards to a name."""
    module = {}
    exec(source, module)
    names = {
        value: name for name, value in module.items() if name.isupper() and name != "TWO_PAIRS"
    }

    def classify(cards):
        try:
            made = module["PokerHand"](cards)
            made.classify()
        except Exception as error:
            return type(error).__name__
        return names.get(made.hand_type, f'"{made.hand_type}"')

    return classify


def assert_reproducible(report, source):
    for finding in (f for part in report.parts for f in part.findings if f.hand):
        ranks = {"J": 11, "Q": 12, "K": 13, "A": 14}
        cards = [Card(int(ranks.get(w[:-1], w[:-1])), w[-1]) for w in finding.hand.split()]
        assert classifier(source)(cards) == finding.got != finding.expected
        assert Category[finding.expected] == min(Hand(finding.hand).category, 9)


@pytest.mark.sampled(
    "no sort", "too few decks", "no guard", "endless loop in one case", "hard exit on import"
)
@pytest.mark.parametrize(
    "name", [*MISTAKES, *(pytest.param(n, marks=pytest.mark.slow) for n in MISBEHAVIOUR)]
)
def test_each_fault_costs_only_its_own_points(name):
    edits, expected, words = FAULTY[name]
    files = edited(*edits)
    report = checked(files)
    first = report.by_urgency()[0].findings[0]
    assert (lost(report), words in " ".join(first.lines)) == (expected, True), first
    if name not in NOT_FOR_PLAIN_PYTHON:
        assert untrue(files, report) == []
    if name in MISTAKES and name not in TWO_FAULTS:
        assert len([one for one in report.parts[2].findings if one.kind != "later"]) <= 1


@pytest.mark.sampled("the root files", "own classes")
@pytest.mark.parametrize("name", UNUSUAL)
def test_right_though_unusual(name):
    report = checked(edited(*UNUSUAL[name]))
    assert report.score == 100, report


def test_files_as_people_save_them():
    files = {name: text.replace("\n", "\r\n") for name, text in SOLUTION.items()}
    files["card.py"] = files["card.py"].encode("utf-8-sig")
    files["test2a.py"] = (files["test2a.py"] + "# Café noir\r\n").encode("cp1252")
    files["test2b.py"] = files["test2b.py"].replace("    ", "\t")
    files["test3.py"] = files["test3.py"].encode("utf-16")
    files["deck.py"] = SOLUTION["deck.py"].replace("\n", "\r")
    assert checked(files).score == 100


@pytest.mark.slow
def test_a_wrong_name_costs_submission_points_only():
    files = edited(("test3.py", "from pokerhand", "from PokerHand"))
    files["PokerHand.py"] = files.pop("pokerhand.py")
    assert lost(checked(files)) == {"submission": 1}


def test_a_report_has_no_memory_address():
    report = render(checked(edited(*UNUSUAL["own classes"])))
    assert "[<card.Card object>, <ca[144 chars]>]" in " ".join(report.split())


@pytest.mark.slow
def test_a_stub_keeps_the_rest_of_the_class():
    wrong = ("card.py", "self._rank < other._rank", "self._suit < other._suit")
    report = checked(edited(*UNUSUAL["own classes"], ONLY_CLASSIFY, wrong))
    assert lost(report) == {"card": 3}
    assert report.parts[2].findings[0].topic.startswith("Needs a working card.py")


@pytest.mark.slow
def test_the_same_files_get_the_same_report_in_any_process(tmp_path):
    slips = [hand("elif a == b:", "elif (a == b:"), hand("a.suit ==", "a[1] =="), SLIPS["_card"][1]]
    write(tmp_path, edited(SUIT_FIRST, script("counts[hand.hand_type] +=", "counts[2] +="), *slips))
    runs = [pokerlab("check", tmp_path, "--json", env={"PYTHONHASHSEED": n}) for n in ("1", "2")]
    assert runs[0].stdout == runs[1].stdout and "scored without it" in runs[0].stdout


def test_the_trial_hands_are_what_they_claim():
    seen, odd_places, flush_suits = set(), set(), set()
    for name, letters in trials.every_kind().items():
        case = CASES[name]
        assert Hand(trials.written(trials.sample()[name])).category == case.type
        for start in range(0, len(letters), 10):
            ordered, mixed = letters[start : start + 5], letters[start + 5 : start + 10]
            assert sorted(ordered) == sorted(mixed) and ordered != mixed
            value = Hand(trials.written(ordered))
            assert min(value.category, 9) == case.type
            seen.add(value)
            suits = [PACK[letter][1] for letter in ordered]
            odd_places |= {
                (case, n)
                for n in range(5)
                if suits.count(suits[n - 1]) == 4 and suits.count(suits[n]) == 1
            }
            flush_suits |= {(case, suits[0])} if len(set(suits)) == 1 else set()
    assert len(seen) == 7462 and len(CASES) == 20
    assert sum(case.type in (1, 5) for case, _ in odd_places) == 3 * 5
    assert len(flush_suits) == 3 * 4


def mutants():
    """Yield pokerhand.py with one operator, number, card or constant changed."""
    tree = ast.parse(SOLUTION["pokerhand.py"])
    swaps = {
        ast.Eq: [ast.NotEq, ast.Lt],
        ast.NotEq: [ast.Lt],
        ast.And: [ast.Or],
        ast.Or: [ast.And],
        ast.Add: [ast.Sub],
    }
    for number, node in enumerate(ast.walk(tree)):
        changes = []
        if isinstance(node, ast.Compare):
            changes = [
                ("ops", [*node.ops[:n], new(), *node.ops[n + 1 :]])
                for n, op in enumerate(node.ops)
                for new in swaps.get(type(op), [])
            ]
        elif isinstance(node, ast.BoolOp | ast.BinOp):
            changes = [("op", new()) for new in swaps[type(node.op)]]
        elif isinstance(node, ast.Constant) and isinstance(node.value, int):
            changes = [("value", node.value + step) for step in (-1, 1)]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            others = dict(zip("abcde", ("b", "ac", "bd", "ce", "d"), strict=True))
            changes = [("id", name) for name in others.get(node.id, "")]
            changes += [("id", "STRAIGHT")] * (node.id in Category.__members__)
        for field, value in changes:
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[number], field, value)
            yield ast.unparse(mutant)


def every_hand_up_to_renaming_suits():
    patterns = [
        p
        for p in product(range(4), repeat=5)
        if all(p[n] <= max((-1, *p[:n])) + 1 for n in range(5))
    ]
    pack = {(rank, suit): Card(rank, "CDHS"[suit]) for rank in range(2, 15) for suit in range(4)}
    for ranks, suits in product(combinations_with_replacement(range(2, 15), 5), patterns):
        if len(set(cards := list(zip(ranks, suits, strict=True)))) == 5:
            yield [pack[card] for card in cards]


MUTANTS = list(mutants())
# POKERLAB_ALL_MUTANTS=1 tries every one, which takes some minutes.
SAMPLE = random.Random(1).sample(
    range(len(MUTANTS)), len(MUTANTS) if os.getenv("POKERLAB_ALL_MUTANTS") else 10
)


@pytest.mark.sampled("16", "145", "195")
@pytest.mark.slow
@pytest.mark.parametrize("number", SAMPLE)
def test_a_mutant_loses_points_just_when_it_is_wrong(number):
    source = MUTANTS[number]
    given = {name: SOLUTION[name] for name in ("card.py", "deck.py", "constants.py")}
    report = checked({**given, "pokerhand.py": source})
    part = report.parts[2]
    if part.score < 35:
        if part.findings[0].hand:
            assert_reproducible(SimpleNamespace(parts=[part]), source)
        else:
            assert classifier(source)([Card(rank, "C") for rank in range(2, 7)]) == "ValueError"
    else:
        mutant, right = classifier(source), classifier(SOLUTION["pokerhand.py"])
        assert all(mutant(cards) == right(cards) for cards in every_hand_up_to_renaming_suits())


COUNTS = dict(
    zip(sorted(Category)[8::-1], (12, 23, 41, 65, 102, 271, 560, 4411, 4515), strict=True)
)
NAMES = "Straight Flush,Four of a Kind,Full House,Flush,Straight,"
NAMES += "Three of a Kind,Two Pairs,One Pair,No Pair"
OTHER_NAMES = (
    "STRAIGHT_FLUSH,4-of-a-kind,FullHouses,flushes,Straights,3 of a kind,2 Pair,Pair,High card"
)


def reads_right(output):
    return any(
        all(count in table.get(kind, ()) for kind, count in COUNTS.items())
        for readings in tables(output)
        for table in readings
    )


@pytest.mark.parametrize("names", [NAMES, OTHER_NAMES])
@pytest.mark.parametrize(
    "row",
    [
        "{name}: {n}\n",
        "{name}{n}\n",
        "{n} {name}\n",
        "There were {n:,} hands of type {name}.\n",
        "| {name:.<20} | {n:>6,} | {share:.2%} | expected 7 |\n",
        "{name}\n    {n}\n",
        "'{name}': {n}, ",
        "{name},{n},{share}\n",
        "\x1b[1m{name}\x1b[0m = {n:.1f}\n",
    ],
)
def test_wordings_of_the_counts(names, row):
    def output(counts):
        pairs = zip(names.split(","), counts, strict=True)
        rows = "".join(row.format(name=name, n=n, share=n / 10000) for name, n in pairs)
        return f"[2C, 2D, 5H, 8S, KC] One Pair\nFrom straight flush down, 10000 hands\n{rows}\nDone"

    counts = list(COUNTS.values())
    assert reads_right(output(counts))
    assert not reads_right(output(counts[1:] + counts[:1]))
    assert not reads_right(output(counts[-1:] + counts[:-1]))


def test_counts_in_columns():
    assert reads_right(NAMES + "\n---\n" + "  ".join(map(str, COUNTS.values())))
