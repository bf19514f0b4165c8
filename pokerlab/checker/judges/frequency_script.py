"""test3: 10,000 hands (2), five to a new deck (2), shuffled (2), and the counts printed (4)."""

import random
from collections import Counter
from itertools import cycle, islice, pairwise

from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.printout import tables
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Observer
from pokerlab.checker.source import Source
from pokerlab.frequencies import NAMES
from pokerlab.ranking import Category

HANDS = 10_000


def schedule(source: Source) -> str:
    """Choose the type of each of the 10,000 hands, as digits.

    The nine counts all differ, and none could be a row number or a figure from the handout. They
    depend on the script's text: the same file always gets the same ones, and cannot quote them.
    """
    dice = random.Random(source.text.encode(errors="replace"))
    lowest = {9: 11, 8: 22, 7: 41, 6: 64, 5: 101, 4: 270, 3: 560, 2: 4410}
    types = "".join(str(kind) * (low + dice.randrange(3)) for kind, low in lowest.items())
    digits = list(types.ljust(HANDS, "1"))
    dice.shuffle(digits)
    return "".join(digits)


def judge(source: Source, observer: Observer, habits: dict[str, bool]) -> Verdict:
    types = schedule(source)
    seen = observer.observe("test3", habits=habits, schedule=types)
    if "script" not in seen:
        return Verdict("test3", 0, [crashes.cut_short(source, seen)])
    hands, output, problems = (seen["script"][key] for key in ("hands", "output", "problems"))

    dealing = _dealing_faults(hands)
    counts = Counter(Category(int(digit)) for digit in islice(cycle(types), len(hands)))
    right, printing = _printing(output, counts, len(hands))
    # Ending with exit(), or with "press Enter to close", is no fault once the work is done.
    if not dealing and not printing and problems and problems[-1]["kind"] in ("exit", "input"):
        problems = problems[:-1]
    findings = [crashes.finding(problem, source.name) for problem in problems[:1]]

    if not hands:
        message = (
            f"Running {source.name} classifies no hands. It should deal 10,000, and call "
            "classify() on each. If that code is in a function, is the function called?"
        )
        return Verdict("test3", 0, findings or [Finding("test3 deals nothing", message)])
    if findings and len(hands) < HANDS:
        if len(hands) in (10, 11):  # A deck that deals None when it is empty gets one further.
            advice = "Make a new, shuffled Deck inside the loop, for each round of five hands."
            message = crashes.finding(problems[0], source.name, after=advice).message
            findings = [Finding("One deck for all rounds", message)]
        elif "!" in hands[-1]:
            advice = "The hand holds something that is not a Card. Does deal() return one?"
            findings = [crashes.finding(problems[0], source.name, after=advice)]
        return Verdict("test3", 2 + 2 * (right == len(NAMES)), findings)
    score = 6 - 2 * len(dealing) + 4 * right // len(NAMES) - len(findings)
    return Verdict("test3", max(0, score), findings + dealing + printing)


def _dealing_faults(hands: list[str]) -> list[Finding]:
    faults = []
    if len(hands) != HANDS:
        hint = "That is 2,000 decks, and five hands from each."
        if len(hands) in (1, 5, 2000):
            hint += " Is classify() inside both loops?"
        message = f"Your script should classify 10,000 hands, but it classifies {len(hands):,}."
        faults.append(Finding("Wrong number of hands", f"{message} {hint}"))
    # With another number of hands, it is not known where one deck ends.
    rounds = [set("".join(hands[n : n + 5])) for n in range(0, HANDS, 5) if len(hands) == HANDS]
    # Two fresh decks share about 12 of their first 25 cards, and none once in 10**12 times.
    reused = sum(not (a & b) for a, b in pairwise(rounds)) > len(rounds) / 4
    if reused or any(len(hand) != 5 for hand in hands) or any(len(cards) != 25 for cards in rounds):
        message = (
            "Each round should deal five hands of five cards, 25 different cards in all, from one "
            "new Deck. Check where the Deck and each hand's list are made, and that deal() "
            "removes the card."
        )
        faults.append(Finding("Not five hands from each new deck", message))
    if len(set(hands)) <= len(hands) / 2:
        message = "The same hands come up again and again. Call shuffle() on every new deck."
        faults.append(Finding("Deck not shuffled", message))
    return faults


def _printing(output: str, counts: Counter[Category], hands: int) -> tuple[int, list[Finding]]:
    """Return how many of the nine counts were printed beside the right name, and what was not."""

    def right(table: dict[Category, set[int]]) -> list[Category]:
        return [kind for kind in NAMES if counts[kind] in table.get(kind, ())]

    def score(table: dict[Category, set[int]]) -> int:
        return len(right(table))

    def holds_every_count(table: dict[Category, set[int]]) -> bool:
        return all(any(counts[kind] in shown for shown in table.values()) for kind in NAMES)

    # Each table has several possible readings. One with the true counts under the wrong names is
    # a fault even if another table has them right.
    readings = [max(ways, key=score) for ways in tables(output)] or [{}]
    complete = [table for table in readings if hands == HANDS and holds_every_count(table)]
    table = min(complete, key=score) if complete else max(readings, key=score)
    wrong = [kind for kind in NAMES if kind not in right(table)]
    if not wrong:
        return len(NAMES), []

    true_owner = {counts[kind]: kind for kind in NAMES}
    swapped = [(k, true_owner[n]) for k in wrong for n in table.get(k, ()) if n in true_owner]
    names = ", ".join(NAMES[kind] for kind in wrong)
    if not any(table.get(kind) for kind in wrong):
        topic = "Counts not printed"
        message = f"No count is printed for: {names}. Print a line like `Full House: 14` for each."
    elif swapped and hands == HANDS and 2 * len(swapped) >= len(wrong):
        topic = "Counts under the wrong names"
        label, owner = (NAMES[kind] for kind in swapped[0])
        message = (
            f"The number beside {label} is really the count of {owner}. Use each type's constant "
            "as its place in counts, both when you count and when you print."
        )
    else:
        topic = "Counts are not what was dealt"
        message = (
            f"The numbers printed are not how many hands came out as: {names}. Start counts at "
            "zero once, before the loops, and add one for every hand, inside the inner loop."
        )
    return len(NAMES) - len(wrong), [Finding(topic, message)]
