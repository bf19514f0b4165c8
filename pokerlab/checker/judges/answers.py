"""Dividing a classifier's answers into right, wrong, and right except for one general mistake."""

import functools
from collections import Counter
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.checker.judges.faults import FaultKind
from pokerlab.checker.probe.protocol import FIRST_OUTCOME, Answer, Problem, Trial
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.running.trials import written
from pokerlab.ranking import Category

_STRAIGHTS = ("STRAIGHT", "STRAIGHT_FLUSH")
_FLUSHES = ("FLUSH", "STRAIGHT_FLUSH")
_WITH_NO_LOW_ACE = {Category.STRAIGHT: "NO_PAIR", Category.STRAIGHT_FLUSH: "FLUSH"}


class Miss(NamedTuple):
    """One hand that was not classified as it should be."""

    case: Case
    letters: str
    answer: str  # The type that was meant, however it was given.
    shown: str  # What hand_type held, in words.
    problem: Problem | None
    types_given: tuple[tuple[int, str], ...] = ()  # See Answer.

    @property
    def line(self) -> int | None:
        """The line that gave the answer, if that is known."""
        return next((line for line, kind in self.types_given[-1:] if kind == self.answer), None)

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


class HandResults(NamedTuple):
    misses: list[Miss]
    habitual: dict[FaultKind, list[Miss]]
    tried: dict[Case, int]  # How many hands of each case.

    @property
    def all_wrong(self) -> list[Miss]:
        return [*self.misses, *(miss for group in self.habitual.values() for miss in group)]

    @property
    def overclaims(self) -> bool:
        """Every hand with no pair is taken for something better."""
        taken = [
            one for one in self.misses if one.case.type == Category.NO_PAIR and one.is_too_strong
        ]
        return bool(taken) and len(taken) == self.tried[taken[0].case]

    @property
    def claimed(self) -> set[str]:
        """The types that are given to every hand of some other case."""
        counts = Counter((miss.case, miss.answer) for miss in self.misses)
        return {answer for (case, answer), count in counts.items() if count == self.tried[case]}


def _interpret(outcome: Answer | Problem) -> tuple[FaultKind | None, str, str]:
    """Return the habit in an answer, the type that it means, and what hand_type then held."""
    if isinstance(outcome, Problem):
        return None, "", outcome.name if outcome.kind == "error" else "no answer"
    how, name, shown = outcome.stored
    if name not in Category.__members__ and outcome.returned.name in Category.__members__:
        return FaultKind.RETURNED, outcome.returned.name, shown
    return FaultKind.QUOTED if how == "quoted" else None, name, shown


def classes_are_right(classes: Seen) -> bool:
    """Say whether the classes behave just as their stubs do when a test file is scored."""
    if (
        not classes.card
        or classes.stubs
        or classes.problems()
        or analyse_answers(classes).all_wrong
    ):
        return False
    return not (classes.card.lt.odd or classes.card.eq.odd)


@functools.lru_cache(4)  # It is slow, and is asked several times about one run.
def analyse_answers(seen: Seen) -> HandResults:
    answers = HandResults([], {}, {})
    for name, letters in seen.job.trials.items():
        case = CASES[name]
        if stop := seen.stopped.get(f"trial {name}"):
            hand = "" if stop.item is None else letters[5 * stop.item :][:5]
            answers.misses.append(Miss(case, hand, "", "no answer", stop))
            answers.tried[case] = 1
        if trial := seen.trials.get(name):
            answers.tried[case] = len(trial.answers)
            right = {case.type.name}
            if case.shape == ACE_LOW and not seen.job.ace_low:
                right.add(_WITH_NO_LOW_ACE[case.type])
            _add_misses(answers, trial, letters, right)

    # A flush test that leaves out one card depends on the order too, even if the code sorts.
    by_order = answers.habitual.get(FaultKind.UNSORTED, [])
    if by_order and all(miss.is_false_flush for miss in by_order):
        answers.misses.extend(answers.habitual.pop(FaultKind.UNSORTED))
    return answers


def _add_misses(answers: HandResults, trial: Trial, letters: str, right: set[str]) -> None:
    """Each hand of a trial is there twice: first sorted, then its twin, out of order."""
    meanings = [_interpret(outcome) for outcome in trial.outcomes]
    if all(habit is None and answer in right for habit, answer, _ in meanings):
        return
    case, is_twin_right = CASES[trial.case], True
    for number, character in enumerate(trial.answers):
        place = ord(character) - FIRST_OUTCOME
        habit, answer, shown = meanings[place]
        outcome = trial.outcomes[place]
        problem, gave = (
            (outcome, ()) if isinstance(outcome, Problem) else (None, outcome.types_given)
        )
        miss = Miss(case, letters[5 * number : 5 * number + 5], answer, shown, problem, gave)
        is_sorted = number % 2 == 0
        if answer in right:
            if habit:
                answers.habitual.setdefault(habit, []).append(miss)
        elif is_sorted or problem:
            answers.misses.append(miss)
        elif is_twin_right:
            answers.habitual.setdefault(FaultKind.UNSORTED, []).append(miss)
        else:
            # The sorted twin shows the cause without the effect of the order.
            twin = answers.misses[-1]
            answers.misses.append(miss if twin.problem else twin)
        is_twin_right = answer in right
