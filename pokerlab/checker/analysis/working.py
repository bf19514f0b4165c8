"""The rule for every edit: its line runs, and nothing fails that worked without it.

Only what is right for a reason counts as working. So a hand does not, if it is right in only one
order, or if its type is also given to every hand of another case. Nor does a comparison that gives
one answer to everything, or a test that checks nothing.
"""

from collections.abc import Iterator

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.rubric import Rule
from pokerlab.checker.analysis.answers import sort_out
from pokerlab.checker.judges import frequency_script
from pokerlab.checker.judges.comparisons import SYMBOLS, wrong_pairs
from pokerlab.checker.mistakes.edits import Edit, Way
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, Place
from pokerlab.checker.source import Source

_RUNS_ALL_THE_SAME = ("assertion", "input", "exit")


def failing_lines(edit: Edit, file: str, seen: Seen) -> set[int]:
    """List the edit's lines that fail. Of a block that is only moved, the first is its line."""
    problems = [one for one in seen.first_problems() if one.kind not in _RUNS_ALL_THE_SAME]
    places = {problem.stack[0] for problem in problems if problem.stack}
    lines = [edit.line] if edit.way is Way.INDENT else edit.lines
    return {line for line in lines if Place(file, line) in places}


def breaks_something(before: Seen, after: Seen) -> bool:
    if _crashed_tests(after) & _passed_tests(before):
        return True
    worked = set(_what_is_right(before)) - set(_right_by_chance(before))
    return not worked.issubset(_what_is_right(after))


def hands_put_right(before: Seen, after: Seen) -> set[str]:
    """They are written as in a finding."""
    right = set(_what_is_right(after))
    misses, habitual, _ = sort_out(before)
    wrong = [*misses, *habitual.get(Rule.UNSORTED, [])]
    return {miss.hand for miss in wrong if "".join(sorted(miss.letters)) in right}


def _passed_tests(seen: Seen) -> set[str]:
    return {*seen.suite.tests} - {f.test for f in seen.suite.failures} if seen.suite else set()


def _crashed_tests(seen: Seen) -> set[str]:
    failures = seen.suite.failures if seen.suite else []
    return {failure.test for failure in failures if failure.problem.kind != "assertion"}


def _what_is_right(seen: Seen) -> Iterator[object]:
    yield from (("imported", module) for module, problems in seen.imports.items() if not problems)
    if seen.job.task == LIBRARY:
        yield from _right_in_the_classes(seen)
    elif seen.suite:
        wrong = {failure.subject.case for failure in seen.suite.failures if failure.subject}
        yield from (("tested", case) for case in seen.noticed - wrong)
    elif seen.script:
        earned = frequency_script.judge(Source("", ""), seen).earned
        yield from (rule for rule in earned if earned[rule] == 1 and rule is not Rule.INTERRUPTED)


def _right_in_the_classes(seen: Seen) -> Iterator[object]:
    if seen.card and seen.card.found:
        yield from [] if seen.card.init else ["a card is made"]
        for name in SYMBOLS:
            wrong = {place for place, *_ in wrong_pairs(name, seen.card, seen.job.pairs)}
            compared = range(len(getattr(seen.card, name).answers))
            yield from ((name, place) for place in compared if place not in wrong)
    if seen.deck and not seen.deck.faults:
        yield "the deck works"
    if seen.hand and seen.hand.found and not seen.hand.init:
        yield "a hand is made"
        yield from [] if seen.hand.is_useless else ["a hand keeps its cards"]
    misses, habitual, tried = sort_out(seen)
    missed = {"".join(sorted(m.letters)) for m in [*misses, *habitual.get(Rule.UNSORTED, [])]}
    for case, count in tried.items():
        yield from _hands_of(case.name, seen, count - count % 2) - missed


def _right_by_chance(seen: Seen) -> Iterator[object]:
    if seen.job.task != LIBRARY:
        return
    for name in SYMBOLS if seen.card else []:
        answers = getattr(seen.card, name).answers
        if not getattr(seen.card, name).defined or len(set(answers.replace("N", "F"))) == 1:
            yield from ((name, place) for place in range(len(answers)))
    claimed = sort_out(seen).claimed
    for name, trial in seen.trials.items():
        if CASES[name].type.name in claimed or trial.slow:
            yield from _hands_of(name, seen, len(trial.answers))


def _hands_of(case: str, seen: Seen, count: int) -> set[str]:
    """The first so many of a case's hands. Each is tried twice running, sorted and then not."""
    letters = seen.job.trials[case]
    return {"".join(sorted(letters[5 * n : 5 * n + 5])) for n in range(0, count, 2)}
