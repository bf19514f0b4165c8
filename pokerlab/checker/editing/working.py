"""What works in a run. An edit may be used only if it breaks nothing that worked without it.

An answer that is right only by chance does not count as working. That covers a hand that is right
in only one order, a hand whose type is also given to every hand of another case, and a comparison
that gives the same answer for every pair.
"""

from collections.abc import Iterator

from pokerlab.assignment.cases import CASES
from pokerlab.checker.analysis import dealing
from pokerlab.checker.analysis.cases import covered_cases
from pokerlab.checker.analysis.comparisons import SYMBOLS, comparison_of, wrong_pairs
from pokerlab.checker.judges.answers import analyse_answers
from pokerlab.checker.judges.faults import FaultKind
from pokerlab.checker.judges.tasks import faults_in
from pokerlab.checker.probe.protocol import CLASSES, Place
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.running.trials import sorted_hands
from pokerlab.frequencies import NAMES

_NOT_FAILURES_OF_THE_LINE = ("assertion", "input", "exit")

_NOT_SEEN = {
    FaultKind.SYNTAX_ERROR,
    FaultKind.NO_FILE,
    FaultKind.NO_CLASS,
    FaultKind.CUT_SHORT,
    FaultKind.UNSUPPORTED,
}
_CANNOT_MAKE_A_HAND = {*_NOT_SEEN, FaultKind.NO_HAND}
_CLASSIFIES_NOTHING = {
    *_NOT_SEEN,
    FaultKind.SCRIPT_CRASHES,
    FaultKind.NO_HANDS,
    FaultKind.INVENTED_COUNTS,
}
# Each thing that a program can do: its part, and the faults that show or hide that it cannot.
_ABILITIES = {
    "makes a card": ("card", {*_NOT_SEEN, FaultKind.UNUSABLE_CARD}),
    "deals from a deck": ("submission", {FaultKind.UNTRIED, FaultKind.BROKEN_DECK}),
    "makes a hand": ("pokerhand", _CANNOT_MAKE_A_HAND),
    "keeps the cards": ("pokerhand", {*_CANNOT_MAKE_A_HAND, FaultKind.LOSES_THE_CARDS}),
    "starts unclassified": ("pokerhand", {*_CANNOT_MAKE_A_HAND, FaultKind.NOT_UNCLASSIFIED}),
    "classifies hands": ("test3", _CLASSIFIES_NOTHING),
    "classifies all hands": ("test3", {*_CLASSIFIES_NOTHING, FaultKind.WRONG_TOTAL}),
    # With the wrong number of hands, these two may hold by chance.
    "deals in rounds": ("test3", {*_CLASSIFIES_NOTHING, FaultKind.WRONG_TOTAL, FaultKind.BAD_DEAL}),
    "shuffles": ("test3", {*_CLASSIFIES_NOTHING, FaultKind.WRONG_TOTAL, FaultKind.NOT_SHUFFLED}),
}


def breaks_something(old: Sources, before: Seen, new: Sources, after: Seen) -> bool:
    imported = [module for module, problems in before.imports.items() if not problems]
    if any(map(after.imports.get, imported)) or _passed_tests(before) & _crashed_tests(after):
        return True
    worked = set(_what_works(old, before, or_by_chance=False))
    return not worked.issubset(_what_works(new, after, or_by_chance=True))


def failing_places(seen: Seen) -> set[Place]:
    """List the lines at which a crash begins."""
    crashes = (one for one in seen.first_problems() if one.kind not in _NOT_FAILURES_OF_THE_LINE)
    return {problem.stack[0] for problem in crashes if problem.stack}


def _what_works(sources: Sources, seen: Seen, or_by_chance: bool) -> Iterator[object]:
    """Yield a key for each ability, comparison, hand, tested case and printed count."""
    faults = faults_in(sources, seen)
    for ability, (part, kinds) in _ABILITIES.items():
        if not any(fault.part == part and fault.kind in kinds for fault in faults):
            yield ability
    if seen.job.task == CLASSES:
        yield from _right_comparisons(seen, or_by_chance)
        yield from _right_hands(seen, or_by_chance)
    yield from covered_cases(seen)
    if seen.script and seen.script.hands:
        counts = dealing.printed_counts(seen.script)
        right = set(NAMES).difference(counts.wrong)
        yield from (kind for kind in right if or_by_chance or counts.actual[kind] > 1)


def _passed_tests(seen: Seen) -> set[str]:
    if not seen.suite:
        return set()
    return set(seen.suite.tests) - {failure.test for failure in seen.suite.failures}


def _crashed_tests(seen: Seen) -> set[str]:
    failures = seen.suite.failures if seen.suite else []
    return {failure.test for failure in failures if failure.problem.kind != "assertion"}


def _right_comparisons(seen: Seen, or_by_chance: bool) -> set[tuple[str, int]]:
    right: set[tuple[str, int]] = set()
    if not (seen.card and seen.card.found):
        return right
    for name in SYMBOLS:
        result = comparison_of(name, seen.card)
        is_constant = len(set(result.answers)) == 1
        if or_by_chance or (result.defined and not is_constant):
            wrong = {pair.place for pair in wrong_pairs(name, seen.card, seen.job.pairs)}
            right |= {(name, place) for place in range(len(result.answers)) if place not in wrong}
    return right


def _right_hands(seen: Seen, or_by_chance: bool) -> set[str]:
    answers = analyse_answers(seen)
    claimed = answers.claimed
    right = set()
    for name, trial in seen.trials.items():
        if or_by_chance or not (CASES[name].type.name in claimed or trial.slow):
            complete = sorted_hands(seen.job.trials[name])[: len(trial.answers) // 2]
            right |= {"".join(sorted(hand)) for hand in complete}
    wrong = [*answers.misses, *answers.habitual.get(FaultKind.UNSORTED, [])]
    return right - {"".join(sorted(miss.letters)) for miss in wrong}
