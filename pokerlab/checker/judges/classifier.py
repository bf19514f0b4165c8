"""pokerhand: three points for __init__, and 32 shared by the cases."""

import math
from collections.abc import Iterator

from pokerlab.assignment.cases import Case, cases, trials
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.misconceptions import Miss, diagnose
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Observer, Seen
from pokerlab.checker.probe.watch import Problem
from pokerlab.checker.source import Source
from pokerlab.ranking import Category

CASE_POINTS = 32
# A habit that spoils answers which are otherwise right costs this share of what they would earn.
HABIT_SHARE = 0.25

_HABITS = {
    "unsorted": (
        "Does not sort first",
        "The same cards in order of rank come out right. Sort self._cards before you compare "
        "neighbours. (sorted() returns a new list and leaves the old one as it was.)",
    ),
    "returned": (
        "Returns the type",
        "classify() returns the right type, but it has to store it in self.hand_type.",
    ),
    "quoted": (
        "Type in quotes",
        "In quotes, a constant's name is just text. Write the name without quotes.",
    ),
}
_COPY_FAULTS = {
    "same list": "_cards is the caller's own list, so sorting would reorder theirs. Make a copy.",
    "changed": "Making a PokerHand changes the list that was passed in. Work on a copy of it.",
    "whole deck": "A new hand holds a whole deck. Deck.__init__ puts 52 cards in _cards; a hand "
    "needs a new list with just its five.",
    "shared": "Making a second hand changes the first one's cards: they share one list. Make a new "
    "list for self._cards inside __init__.",
    "lost": "A new hand should hold the five cards that it was given, in a list named _cards.",
}


def observe(observer: Observer, classify: bool) -> Seen:
    hands = {f"trial {case.name}": letters for case, letters in trials().items()}
    return observer.observe("pokerhand", trials=hands if classify else {})


def habits(seen: Seen) -> dict[str, bool]:
    """What a stand-in for classify() must know in order to fit the student's other files."""
    results = [seen.get(f"trial {case.name}") for case in cases()]
    outcomes = [o for result in results if result for o in result["outcomes"] if "type" in o]
    return {
        "stalls": any(not result or result["slow"] for result in results),
        "quotes": any(outcome["type"][0] == "quoted" for outcome in outcomes),
        "returns": not outcomes or any(outcome["returned"][0] != "other" for outcome in outcomes),
    }


def judge(source: Source, seen: Seen, stopped: dict[str, Problem]) -> Verdict:
    findings = crashes.on_import(source, seen.get("import pokerhand", []))
    score = 3 - len(findings)
    if "hand" not in seen:
        return Verdict("pokerhand", 0, [crashes.cut_short(source, seen)])
    if not seen["hand"]["found"]:
        message = f"{source.name} has no class named PokerHand."
        return Verdict("pokerhand", 0, findings or [Finding("No PokerHand class", message)])

    misses, habitual, tried = _sort_out(seen, stopped)
    spoiled = {habit: {miss.case for miss in found} for habit, found in habitual.items() if found}
    for points, finding in _init_faults(source, seen["hand"], "quoted" in spoiled):
        score -= points
        findings.append(finding)

    faults = diagnose(misses, tried, source)
    right = set(tried).difference(*(fault.cases for fault in faults))
    share = CASE_POINTS / len(cases())
    score += math.floor(share * len(right))
    for habit, affected in spoiled.items():
        score -= max(1, round(HABIT_SHARE * share * len(affected & right)))
        findings.append(habitual[habit][0].finding(*_HABITS[habit]))
    findings += [fault.finding for fault in faults]
    if len(tried) < len(cases()) and seen["cut short"] and not any(m.problem for m in misses):
        findings.append(crashes.cut_short(source, seen))
    if any(seen.get(f"trial {case.name}", {}).get("slow") for case in cases()):
        message = (
            "classify() is so slow that only some of the hands could be tried. No points lost."
        )
        findings.append(Finding("Very slow classify", message))
    return Verdict("pokerhand", max(0, score), findings)


def _init_faults(source: Source, hand: Seen, quotes: bool) -> Iterator[tuple[int, Finding]]:
    if not hand["inherits"]:
        message = "PokerHand should inherit from Deck: name the parent on the `class` line."
        yield 1, Finding("Does not inherit from Deck", message)
    if hand["init"]:
        before = "PokerHand(cards) should make a hand from a list of five cards, but it fails."
        yield 2, crashes.finding(hand["init"], source.name, before)
        return
    how, start = hand["start"]
    if (how, start) != ("set", "UNCLASSIFIED") and not (how == "quoted" and quotes):
        got = f'the text "{start}": leave out the quotes' if how == "quoted" else start
        message = f"A new hand's hand_type should be the constant UNCLASSIFIED; yours is {got}."
        yield 1, Finding("Does not start UNCLASSIFIED", message)
    if hand["copy"] != "right":
        yield 1, Finding("Does not copy the cards", _COPY_FAULTS[hand["copy"]])


def _reading(outcome: Seen) -> tuple[str, str, str]:
    """Return how an answer was given, the type that it means, and what hand_type then held."""
    if "type" not in outcome:
        crash = outcome["kind"] == "error"
        return "problem", "", outcome["text"].partition(":")[0] if crash else "no answer"
    how, name = outcome["type"]
    shown = f'"{name}"' if how == "quoted" else name
    if name not in Category.__members__ and outcome["returned"][1] in Category.__members__:
        return "returned", outcome["returned"][1], shown
    return how, name, shown


def _sort_out(
    seen: Seen, stopped: dict[str, Problem]
) -> tuple[list[Miss], dict[str, list[Miss]], dict[Case, int]]:
    """Find the wrong answers, those spoiled only by a habit, and how many hands each case had."""
    misses: list[Miss] = []
    habitual: dict[str, list[Miss]] = {habit: [] for habit in _HABITS}
    tried = {}
    for case, letters in trials().items():
        step = f"trial {case.name}"
        if step in stopped:
            start = 5 * stopped[step].get("item", 0)
            hand = letters[start : start + 5] if "item" in stopped[step] else ""
            misses.append(Miss(case, hand, "", "no answer", stopped[step]))
            tried[case] = 1
        if step not in seen:
            continue
        outcomes, answers = seen[step]["outcomes"], seen[step]["answers"]
        readings = [_reading(outcome) for outcome in outcomes]
        tried[case] = len(answers)
        if all(reading[:2] == ("set", case.type.name) for reading in readings):
            continue
        for number, answer in enumerate(answers):
            how, name, shown = readings[answer]
            if (how, name) == ("set", case.type.name):
                continue
            problem = outcomes[answer] if how == "problem" else None
            miss = Miss(case, letters[5 * number : 5 * number + 5], name, shown, problem)
            if name == case.type.name:
                habitual[how].append(miss)
            elif number % 2 and readings[answers[number - 1]][1] == case.type.name:
                habitual["unsorted"].append(miss)
            else:
                misses.append(miss)

    # Order is the cause only if it spoils most of the cases that depend on it.
    sound = set(tried) - {miss.case for miss in misses}
    sound = {case for case in sound if case.type not in (Category.FLUSH, Category.NO_PAIR)}
    hurt = {miss.case for miss in habitual["unsorted"] if not miss.is_false_flush}
    if 2 * len(hurt & sound) <= len(sound):
        misses += habitual["unsorted"]
        habitual["unsorted"] = []
    return misses, habitual, tried
