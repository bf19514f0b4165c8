"""Sorting a classifier's answers into right, wrong, and right but for a habit."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.rubric import Rule
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import FIRST_OUTCOME, Answer, Problem
from pokerlab.checker.trials import written
from pokerlab.ranking import Category

_STRAIGHTS = ("STRAIGHT", "STRAIGHT_FLUSH")
_FLUSHES = ("FLUSH", "STRAIGHT_FLUSH")
_WITH_NO_LOW_ACE = {Category.STRAIGHT: "NO_PAIR", Category.STRAIGHT_FLUSH: "FLUSH"}


class Miss(NamedTuple):
    case: Case
    letters: str
    answer: str  # The type that was meant, however it was given.
    shown: str
    problem: Problem | None
    gave: tuple[tuple[int, str], ...] = ()  # See Answer.

    @property
    def line(self) -> int | None:
        """The line that gave the answer, if that is known."""
        return next((line for line, kind in self.gave[-1:] if kind == self.answer), None)

    @property
    def is_too_strong(self) -> bool:
        return self.answer in Category.__members__ and Category[self.answer] > self.case.type

    @property
    def is_false_flush(self) -> bool:
        return self.answer in _FLUSHES and self.case.type.name not in _FLUSHES

    @property
    def is_false_straight(self) -> bool:
        return self.answer in _STRAIGHTS and self.case.type.name not in _STRAIGHTS

    @property
    def hand(self) -> str:
        return written(self.letters)

    def shown_as_a_hand(self) -> dict[str, Any]:
        """The fields of a Finding that make it a counterexample."""
        if not self.letters:
            return {}
        return {"hand": self.hand, "expected": self.case.type.name, "got": self.shown}


class Answers(NamedTuple):
    misses: list[Miss]
    habitual: dict[Rule, list[Miss]]
    tried: dict[Case, int]

    @property
    def claimed(self) -> set[str]:
        """The types that are given to every hand of some other case."""
        counts = Counter((miss.case, miss.answer) for miss in self.misses)
        return {answer for (case, answer), count in counts.items() if count == self.tried[case]}


def _reading(outcome: Answer | Problem) -> tuple[Rule | None, str, str]:
    """Return the habit in an answer, the type that it means, and what hand_type then held."""
    if isinstance(outcome, Problem):
        return None, "", outcome.name if outcome.kind == "error" else "no answer"
    how, name, shown = outcome.stored
    if name not in Category.__members__ and outcome.returned.name in Category.__members__:
        return Rule.RETURNED, outcome.returned.name, shown
    return Rule.QUOTED if how == "quoted" else None, name, shown


def sort_out(seen: Seen) -> Answers:
    misses: list[Miss] = []
    habitual: dict[Rule, list[Miss]] = defaultdict(list)
    by_order: list[Miss] = []
    tried = {}
    for name, letters in seen.job.trials.items():
        case = CASES[name]
        if stop := seen.stopped.get(f"trial {name}"):
            hand = "" if stop.item is None else letters[5 * stop.item :][:5]
            misses.append(Miss(case, hand, "", "no answer", stop))
            tried[case] = 1
        if not (trial := seen.trials.get(name)):
            continue
        right = {case.type.name}
        if case.shape == ACE_LOW and not seen.job.ace_low:
            right.add(_WITH_NO_LOW_ACE[case.type])
        readings = [_reading(outcome) for outcome in trial.outcomes]
        tried[case] = len(trial.answers)
        if all(habit is None and answer in right for habit, answer, _ in readings):
            continue
        places = [ord(answer) - FIRST_OUTCOME for answer in trial.answers]
        for number, place in enumerate(places):
            habit, answer, shown = readings[place]
            outcome = trial.outcomes[place]
            problem, gave = (outcome, ()) if isinstance(outcome, Problem) else (None, outcome.gave)
            miss = Miss(case, letters[5 * number : 5 * number + 5], answer, shown, problem, gave)
            if answer in right:
                if habit:
                    habitual[habit].append(miss)
            elif number % 2 == 0 or problem:
                misses.append(miss)
            elif readings[places[number - 1]][1] not in right:
                # It is wrong when sorted too, and that shows the cause without the order's effect.
                misses.append(misses[-1] if not misses[-1].problem else miss)
            elif miss.is_false_flush:
                by_order.append(miss)
            else:
                habitual[Rule.UNSORTED].append(miss)

    # A test that leaves out one card's suit depends on the order too, even if the code sorts.
    (habitual.get(Rule.UNSORTED) or misses).extend(by_order)
    return Answers(misses, dict(habitual), tried)
