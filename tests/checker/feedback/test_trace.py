"""A wrong answer comes with the lines that decided it, whatever the style of the code."""

import json
import re
import zipfile

import pytest
from helpers.corpus import (
    CHAIN,
    NO_LOW_ACE,
    STRAIGHT,
    UNVALIDATED,
    between,
    checked,
    draft,
    edited,
    hand,
    lost,
    script,
)
from helpers.support import run, under, write
from helpers.truth import falsehoods, untrue

from pokerlab.checker.output.text_report import render

FLUSH = "return a.suit == b.suit == c.suit == d.suit == e.suit"
SHORT_LOOP = """for i in range(3):
            if self._cards[i].suit != self._cards[i + 1].suit:
                return False
        return True"""
FLAG_IN_A_LOOP = """same = True
        for card in self._cards[1:]:
            same = card.suit == a.suit
        return same"""
SEVERAL_LINES = """return (
            a.suit == b.suit  # The first two
            and b.suit == c.suit
            and c.suit == d.suit
            and d.suit == d.suit
        )"""
TALLY = """\
        tally = {}
        for card in self._cards:
            tally[card.rank] = tally.get(card.rank, 0) + 1
        sizes = sorted(tally.values())
        kinds = {(1, 4): 8, (3, 2): 7, (1, 1, 3): 4, (1, 2, 2): 3, (1, 1, 1, 2): 2}
        plain = [[NO_PAIR, FLUSH], [STRAIGHT, STRAIGHT_FLUSH]][self._is_straight()]
        self.hand_type = kinds.get(tuple(sizes), plain[self._is_flush()])

"""
USED_UP = """pairs = zip(self._cards, self._cards[1:])
        list(pairs)
        return all(x.suit == y.suit for x, y in pairs)"""
MATCH = """\
        steps = [y.rank - x.rank for x, y in zip(self._cards, self._cards[1:])]
        match steps:
            case [1, 1, 1, 1 | 9]:
                self.hand_type = STRAIGHT_FLUSH if self._is_flush() else STRAIGHT
            case _ if self._is_flush():
                self.hand_type = FLUSH
            case [0, 0, 0, _] | [_, 0, 0, 0]:
                self.hand_type = FOUR_OF_A_KIND
            case [0, 0, _, 0] | [0, _, 0, 0]:
                self.hand_type = FULL_HOUSE
            case [0, 0, _, _] | [_, 0, 0, _] | [_, _, 0, 0]:
                self.hand_type = THREE_OF_A_KIND
            case _ if steps.count(0) == 2:
                self.hand_type = TWO_PAIR
            case _:
                self.hand_type = ONE_PAIR if 0 in steps else NO_PAIR

"""
# Name: the edit, and patterns for rows of the first finding's trace, in their order.
STYLES = {
    "a helper": (NO_LOW_ACE, [r"sort\(\) \[2., 3.", r"e.rank 6 == 14 is False", "line 50 is skip"]),
    "a missing shape": (
        hand("a == b and c == d == e", "a == b and b == d == e"),
        [r"^41 a == b == c .* line 42 is skipped", r"^43 b == d == e \w+ == \w+ is False", "^57 "],
    ),
    "a loop that stops early": (hand(FLUSH, SHORT_LOOP), [r"range\(3\) i was 0, 1, 2$", "True"]),
    "a flag that a loop resets": (hand(FLUSH, FLAG_IN_A_LOOP), ["card was", "so same is True"]),
    "a condition over several lines": (hand(FLUSH, SEVERAL_LINES), [r"^85 d.suit == d.suit '"]),
    "a generator": (
        hand(STRAIGHT, "all(y.rank - x.rank == 1 for x, y in zip(self._cards, self._cards[1:]))"),
        [r"y.rank - x.rank == 1 9 == 1 is False when x is 5. and y is A."],
    ),
    "a generator that is used up": (hand(FLUSH, USED_UP), [r"all\(\[\]\) is True"]),
    "& for and": (
        hand("a == b == c and d == e", "a.rank == c.rank & d.rank == e.rank"),
        [r"a.rank == c.rank & d.rank == e.rank \d+ == \d+"],
    ),
    "a card as a condition": (
        hand("elif d == e:", "elif d == e or c:"),
        [r"^72 c \w+ \(counts as True\) \(enough for the `or`\)$", "^73 "],
    ),
    "a tally and a table": (
        hand(CHAIN, TALLY),
        [r"sizes = .* \[2, 3\]", r"\(3, 2\): 7", "NO_PAIR$"],
    ),
    "a pattern that matches too much": (
        hand(CHAIN, MATCH.replace("1 | 9", "_")),
        ["steps = ", r"match steps \[1, 1, 1, ", r"case \[1, 1, 1, _\] matches$"],
    ),
    "a pattern that is missing": (
        hand(CHAIN, MATCH.replace(" | [_, _, 0, 0]", "")),
        ["match steps", "^42 case .* does not match, so line 43 is skipped"],
    ),
    "a guard": (hand(CHAIN, MATCH.replace("== 2", "== 3")), ["steps = ", "2 == 3 is False, so"]),
    "a helper with no return": (
        hand(FLUSH, FLUSH.replace("return", "same =")),
        [r"def _is_flush.* so _is_flush\(\) returns None", r"None \(counts as False\)"],
    ),
    "a branch that stores nothing": (
        hand("elif b == c:", "elif b == c:\n          if a == e:"),
        ["^68 b == c .* is True", "^69 a == e .* is False"],
    ),
    "a second chain": (hand("elif a == b == c:", "if a == b == c:"), ["= STRAIGHT$", "= NO_PAIR$"]),
}


def rows_of(finding):
    return [f"{row.line} {row.code} {row.value}".strip() for row in finding.trace]


def has_in_order(rows, patterns):
    rest = iter(rows)
    return all(any(re.search(pattern, row) for row in rest) for pattern in patterns)


@pytest.mark.sampled("a helper", "a loop that stops early", "a tally and a table")
@pytest.mark.parametrize("name", STYLES)
def test_a_trace_shows_what_decided_the_answer(name):
    edit, patterns = STYLES[name]
    report = checked(edited(edit))
    rows = rows_of(report.parts[2].findings[0])
    assert has_in_order(rows, patterns), rows
    assert untrue(edited(edit), report) == []
    assert render(report, brief=True, width=79).count("\n") <= 25


@pytest.mark.sampled("longhand-08")
@pytest.mark.parametrize(
    ("name", "part", "patterns"),
    [
        ("longhand-04", 2, [r"^52 self._cards\[1\].rank == self._cards\[2\].rank .* is False"]),
        ("clever-04", 2, [r"same = .* \[False, False, True, True\]", r"all\(same\[2:\]\) "]),
        ("longhand-08", 4, [r"classify\(\) ran 10,000 times", r"^29 counts.* ran 2,000 times"]),
    ],
    ids=["longhand-04", "clever-04", "longhand-08"],
)
def test_a_draft_gets_the_lines_that_it_needs(name, part, patterns, public_data):
    folder = public_data / "drafts" / name
    report = checked({path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.py")})
    assert any(has_in_order(rows_of(one), patterns) for one in report.parts[part].findings)


LOW_ACE = "if self._cards[4].rank == 14:\n            "
RANKS = "ranks = [card.rank for card in self._cards]\n        "
IN_STEPS = "return all(ranks[i] + 1 == ranks[i + 1] for i in range(4))\n\n"
# The body of _is_straight, and the code of a line that changed a value.
CHANGES = {
    "a rank": (
        f"{LOW_ACE}self._cards[4].rank = 1\n        self._cards.sort()\n        {RANKS}",
        "self._cards[4].rank = 1",
    ),
    "a rank, by another name": (
        f"top = self._cards[-1]\n        {LOW_ACE}top.rank -= 13\n        self._cards.sort()"
        f"\n        {RANKS}",
        "top.rank -= 13",
    ),
    "the list": (
        f"{LOW_ACE}self._cards.insert(0, self._cards.pop())\n        {RANKS}",
        "self._cards.insert(0, self._cards.pop())",
    ),
    "the list, in a call": (
        f"{LOW_ACE}list.reverse(self._cards)\n        {RANKS}",
        "list.reverse(self._cards)",
    ),
    "a copy of the ranks": (
        f"{RANKS}{LOW_ACE}ranks[4] = 1\n        ranks.sort()\n        ",
        "ranks[4] = 1",
    ),
    "a copy of the ranks, in a helper": (
        f"def lower(own):\n            own[4] = own[4] % 13\n            own.sort()"
        f"\n        {RANKS}lower(ranks)\n        ",
        "own[4] = own[4] % 13",
    ),
    "a copy of a copy": (
        f"{RANKS}{LOW_ACE}ranks[-1] = 1\n        low = sorted(ranks)"
        "\n        ranks = low\n        ",
        "ranks[-1] = 1",
    ),
}


@pytest.mark.sampled("a rank", "a copy of the ranks")
@pytest.mark.parametrize("name", CHANGES)
def test_no_value_comes_from_nowhere(name):
    body, change = CHANGES[name]
    straight = between("a, b, c, d, e = self._cards\n        four_in", "    def _check_cards")
    files = edited(UNVALIDATED, hand(straight, body + IN_STEPS))
    report = checked(files)
    assert untrue(files, report) == []
    assert change in [row.code for row in report.parts[2].findings[0].trace]


@pytest.mark.slow
def test_the_oracle_catches_a_value_from_nowhere(public_data):
    files = draft(public_data, "rushed-07")
    finding = checked(files).to_json()["parts"][2]["findings"][0]
    assert falsehoods(files, [finding]) == []
    finding["trace"] = [row for row in finding["trace"] if row["line"] != 27]
    assert "comes from line 27" in falsehoods(files, [finding])[0]


def test_a_hand_that_is_counted_before_it_is_classified(public_data):
    (finding,) = checked(draft(public_data, "careful-07")).parts[4].findings
    assert finding.line == 25
    assert has_in_order(rows_of(finding), [r"^25 .*hand.hand_type was UNCLASSIFIED", "^26 "])


def test_names_in_the_opposite_order_are_shown_where_they_are_printed(public_data):
    (finding,) = checked(draft(public_data, "rushed-07")).parts[4].findings
    assert finding.code.strip().startswith("print(names[i]")
    assert "printed 'No Pair: 0'; i was 8" in finding.trace[-1].value


def test_the_hand_has_nothing_that_suggests_another_cause():
    finding = checked(edited(hand("elif b == c:", "elif False:"))).parts[2].findings[0]
    ranks = [
        {"J": 11, "Q": 12, "K": 13, "A": 14}.get(w[:-1]) or int(w[:-1])
        for w in finding.hand.split()
    ]
    suits = [word[-1] for word in finding.hand.split()]
    assert 14 not in ranks and ranks == sorted(ranks) and max(map(suits.count, suits)) <= 2
    assert not any(rank + 1 in ranks for rank in ranks)


IN_A_DICT = [
    script("[0] * 10", "{}"),
    script(
        "counts[hand.hand_type] += 1", "counts[hand.hand_type] = counts.get(hand.hand_type, 0) + 1"
    ),
]
FIVE_ALIASES = """piles = [[]] * 5
        for pile in piles:
            pile.append(deck.deal())
        for cards in piles:"""
ONE_DECK_REPEATED = """    counts = [0] * 10
    all_decks = [Deck()] * 2000
    firsts = [deck.deal() for deck in all_decks]
"""
NO_PAIR_LEFT_OUT = """for kind in range(2, 10):
                counts[kind] += hand.hand_type == kind"""
PRINTED_BACKWARDS = """    names = [name for _, name, _ in HAND_TYPES]
    for name, count in zip(names, counts):
        print(name, count)
    return
    print("Straight Flush:"""
# Name: the edits, the points lost, words of the finding, and a pattern for a row of its trace.
SCRIPTS = {
    "a dict that lacks a rare type": (IN_A_DICT, 2.94, "no hand was STRAIGHT_FLUSH", None),
    "five names for one list": (
        [script(between("for _ in range(5):", "\n            hand = "), FIVE_ALIASES)],
        2,
        "only 5 different cards",
        r"piles = \[\[\]\] \* 5 ran 2,000 times",
    ),
    "a deck that a helper loses": (
        [
            script("        deck.shuffle()\n", "        deck = shuffled(deck)\n"),
            script(
                "def count_hands", "def shuffled(deck):\n    return deck.shuffle()\ndef count_hands"
            ),
        ],
        10,
        "uses the result of `shuffle()`",
        None,
    ),
    "one deck, dealt before any hand is classified": (
        [script("    counts = [0] * 10\n", ONE_DECK_REPEATED)],
        2.5,
        "no cards left",
        r"decks = \[Deck\(\)\] \* 2000 ran once",
    ),
    "a type that the counting leaves out": (
        [script("counts[hand.hand_type] += 1", NO_PAIR_LEFT_OUT)],
        0.44,
        "the script printed 0",
        r"for kind in range\(2, 10\) its body ran 80,000 times",
    ),
    "names and counts in opposite orders": (
        [script('    print("Straight Flush:', PRINTED_BACKWARDS)],
        4,
        "Also wrong",
        r"print\(name, count\) printed 'No Pair \d+'; count was \d+",
    ),
}


@pytest.mark.sampled("a dict that lacks a rare type")
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_scripts_fault_is_shown_at_its_cause(name):
    edits, points, words, row = SCRIPTS[name]
    edits = [*edits, script("    print_comparison(counts)\n", "")]
    report = checked(edited(*edits))
    finding = report.parts[4].findings[0]
    assert lost(report) == {"test3": points} and words in finding.message
    assert not row or has_in_order(rows_of(finding), [row])
    assert untrue(edited(*edits), report) == []


def test_nothing_is_counted_after_a_script_has_crashed():
    files = edited(
        script("def count_hands", "TYPES = l0\ndef count_hands"), script("[0] * 10", "[0]")
    )
    report = checked(files)
    (finding,) = report.parts[4].findings
    assert "'l0'" in finding.message and "Hands classified" not in finding.message
    assert untrue(files, report) == []


def test_a_dict_that_allows_for_a_rare_type_is_right():
    safe = script("return counts\n", "return [counts.get(kind, 0) for kind in range(10)]\n")
    assert checked(edited(*IN_A_DICT, safe)).score == 100


def test_an_attribute_that_a_misspelled_method_would_have_set():
    method = "    def setup(self):\n        self.low = Card(2, 'C')\n\n"
    method += "    def test_low(self):\n        self.assertTrue(self.low < Card(3, 'C'))\n\n"
    files = edited(("test2a.py", re.compile(r"(?=    def test_lower_rank_is_less)"), method))
    message = checked(files).parts[1].findings[0].message
    assert "sets it, in `setup`" in message and "exactly `setUp`" in message


@pytest.mark.parametrize(
    "shared",
    [
        "SUITS.add(a.suit)\n        SUITS.update(c.suit for c in self._cards)\n"
        "        return len(SUITS) == 1",
        "SUITS.add(len(SUITS))\n        [0, 0, 0, 0][len(SUITS)]\n        " + FLUSH,
    ],
    ids=["a wrong answer", "a crash"],
)
def test_an_answer_that_depends_on_earlier_hands_is_not_given_as_the_hands_own(shared):
    files = edited(hand(FLUSH, shared), hand("class PokerHand", "SUITS = set()\nclass PokerHand"))
    report = checked(files)
    (finding,) = report.parts[2].findings
    cards, answer = re.search(r": (.*) gives (\w+) when it is the first", finding.message).groups()
    assert falsehoods(files, [{"message": "", "hand": cards, "got": answer}]) == []


def test_stray_output_is_not_taken_for_the_table_of_counts():
    chatty = hand("self.hand_type = ONE_PAIR", "self.hand_type = ONE_PAIR; print('One pair!')")
    files = edited(
        chatty,
        script("            counts[hand", "        counts[hand"),
        script("    print_comparison(counts)\n", ""),
    )
    (finding,) = checked(files).parts[4].findings
    assert "add up to 2,000, for 10,000 hands" in finding.message


def test_the_counts_of_a_real_run_are_added_up():
    files = edited(script("            counts[hand", "        counts[hand"))
    report = checked(files)
    assert "add up to 2,000, for 10,000 hands" in report.parts[4].findings[0].message
    assert untrue(files, report) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("6 == 14", "6 == 13"),
        ("returns False", "returns True"),
        ("[2S, 3C", "[3C, 2S"),
        ("50", "51"),
    ],
)
def test_the_oracle_catches_a_false_trace(old, new):
    files = edited(NO_LOW_ACE)
    true = json.dumps(checked(files).parts[2].findings[0].to_json())
    assert old in true and falsehoods(files, [json.loads(true.replace(old, new))])


def test_traced_values_stay_text():
    shown = "word = '\\x1b[2J' * 99\n        return word == object() or four_in_a_row and False"
    text = render(checked(edited(hand(f"return {STRAIGHT}", shown))))
    assert "\\x1b" in text and "<object>" in text and not re.search("\x1b|0x", text)


@pytest.mark.slow
def test_gradescope_has_the_trace_and_the_deductions(cli, tmp_path):
    write(tmp_path, under("submission/", edited(NO_LOW_ACE)))
    cli("gradescope", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
    run("bash", tmp_path / "source/run_autograder", env={"AUTOGRADER_ROOT": str(tmp_path)})
    output = json.loads((tmp_path / "results/results.json").read_bytes())["tests"][2]["output"]
    assert "6 == 14 is False" in output and "-3.2  The ace does not count low" in output
