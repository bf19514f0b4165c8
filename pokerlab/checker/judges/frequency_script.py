"""test3: 10,000 hands, five to each new deck, shuffled, and the counts printed."""

import re
from collections import Counter
from fractions import Fraction
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from pokerlab.assignment.rubric import Rule
from pokerlab.assignment.vocabulary import NOT_A_CARD
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.printout import tables
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Problem, ScriptSeen
from pokerlab.checker.source import Source
from pokerlab.frequencies import NAMES
from pokerlab.ranking import Category

DEALING = (Rule.HANDS, Rule.ROUNDS, Rule.SHUFFLED)
_UNREAD = "Counts under names that the checker does not know"


class Run(NamedTuple):
    dealing: dict[Rule, Finding]
    misprinted: list[Category]
    printing: list[Finding]
    problems: list[Problem]


def assess(script: ScriptSeen, schedule: str) -> Run:
    hands, problems = list(script.hands), list(script.problems)
    dealing = _dealing_faults(hands, len(schedule))
    counts = Counter(Category(int(digit)) for digit in islice(cycle(schedule), len(hands)))
    misprinted, printing = _printing(script.output, counts, complete=len(hands) == len(schedule))
    # Ending with exit(), or with "press Enter to close", is no fault once the work is done.
    if not dealing and not printing and problems and problems[-1].kind in ("exit", "input"):
        problems.pop()
    return Run(dealing, misprinted, printing, problems)


def judge(source: Source, seen: Seen) -> Verdict:
    verdict = Verdict()
    crashes.on_import(verdict, source, [])
    if seen.script is None:
        verdict.stops(crashes.cut_short(source.name, seen))
        return verdict
    hands = seen.script.hands
    dealing, misprinted, printing, problems = assess(seen.script, seen.job.schedule)
    verdict.runs &= all(p.kind == "input" or crashes.needs_a_person(p) for p in problems)

    if problems and len(hands) < len(seen.job.schedule):
        advice = ""
        if len(hands) in (10, 11):  # A deck that deals None when it is empty gets one further.
            advice = "That is after ten hands: is a new Deck made inside the loop, for each round?"
        elif hands and NOT_A_CARD in hands[-1]:
            advice = "The last hand holds something that is not a Card."
        verdict.findings.append(crashes.finding(problems[0], source.name, after=advice))
        if hands:  # It has made a start.
            verdict.earned = {Rule.SHUFFLED: 1, Rule.PRINTED: Fraction(not misprinted, 2)}
    elif not hands:
        message = (
            f"Running {source.name} never calls classify(). It should deal 10,000 hands, and "
            "classify each."
        )
        if not source.error:
            verdict.findings.append(Finding("test3 deals nothing", message))
        if len(re.findall(r"(?m)\b[1-9]\d{2,3}\s*$", seen.script.output)) >= 3:
            verdict.review.append(
                f"{source.name} prints counts, but no call of classify() was seen."
            )
    else:
        verdict.earned = {rule: rule not in dealing for rule in DEALING}
        verdict.earned[Rule.PRINTED] = 1 - Fraction(len(misprinted), len(NAMES))
        for problem in problems[:1]:
            verdict.charge(Rule.INTERRUPTED, crashes.finding(problem, source.name))
        verdict.findings += [*dealing.values(), *printing]
        if printing and printing[0].topic == _UNREAD:
            verdict.review.append(f"{source.name} prints the right counts, under names of its own.")
    return verdict


def _dealing_faults(hands: list[str], due: int) -> dict[Rule, Finding]:
    faults = {}
    if len(hands) != due:
        hint = "That is 2,000 decks, and five hands from each."
        if len(hands) in (1, 5, 2000):
            hint += " Is classify() inside both loops?"
        message = f"Your script should classify 10,000 hands, but it classifies {len(hands):,}."
        faults[Rule.HANDS] = Finding("Wrong number of hands", f"{message} {hint}")
    # With another number of hands, it is not known where one deck ends.
    rounds = [set("".join(hands[n : n + 5])) for n in range(0, due, 5) if len(hands) == due]
    # Two fresh decks share about 12 of their first 25 cards, and none once in 10**12 times.
    reused = sum(not (a & b) for a, b in pairwise(rounds)) > len(rounds) / 4
    if reused or any(len(hand) != 5 for hand in hands) or any(len(cards) != 25 for cards in rounds):
        message = (
            "Each round should deal five hands of five cards, 25 different cards in all, from one "
            "new Deck. Check where the Deck and each hand's list are made."
        )
        faults[Rule.ROUNDS] = Finding("Not five hands from each new deck", message)
    if len(set(hands)) <= len(hands) / 2:
        message = "The same hands come up again and again. Every new deck needs its shuffle()."
        faults[Rule.SHUFFLED] = Finding("Deck not shuffled", message)
    return faults


def _printing(
    output: str, counts: Counter[Category], complete: bool
) -> tuple[list[Category], list[Finding]]:
    """Return the types whose count was not printed beside their name, and what to say of that."""

    def right(table: dict[Category, set[int]]) -> list[Category]:
        return [kind for kind in NAMES if counts[kind] in table.get(kind, ())]

    def score(table: dict[Category, set[int]]) -> int:
        return len(right(table))

    def holds_every_count(table: dict[Category, set[int]]) -> bool:
        return all(any(counts[kind] in shown for shown in table.values()) for kind in NAMES)

    # Each table has several possible readings. One with the true counts under the wrong names is
    # a fault even if another table has them right.
    readings = [max(ways, key=score) for ways in tables(output)] or [{}]
    full = [table for table in readings if complete and holds_every_count(table)]
    table = min(full, key=score) if full else max(readings, key=score)
    wrong = [kind for kind in NAMES if kind not in right(table)]
    if not wrong:
        return [], []

    true_owner = {counts[kind]: kind for kind in NAMES}
    swapped = [(k, true_owner[n]) for k in wrong for n in table.get(k, ()) if n in true_owner]
    names = ", ".join(NAMES[kind] for kind in wrong)
    unlabelled = not any(table.get(kind) for kind in wrong)
    lines = [line for line in output.splitlines()[-200:] if re.search(r"[^\W\d]", line[:200])]
    if (
        unlabelled
        and complete
        and all(any(re.search(rf"\b{counts[kind]}\b", line) for line in lines) for kind in wrong)
    ):
        topic = _UNREAD
        message = (
            "The counts are printed, but the checker found no name that it knows beside those "
            f"for: {names}. Use the handout's names."
        )
    elif unlabelled:
        topic = "Counts not printed"
        message = (
            f"No count is printed beside the name for: {names}. Print a line like `Full House: "
            "14` for each."
        )
    elif swapped and complete and 2 * len(swapped) >= len(wrong):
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
    return wrong, [Finding(topic, message)]
