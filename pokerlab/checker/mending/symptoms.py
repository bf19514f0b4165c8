"""What is wrong in a run, in a form in which two runs can be compared."""

import re
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES
from pokerlab.assignment.rubric import WRITTEN, Rule
from pokerlab.assignment.vocabulary import type_named
from pokerlab.checker.judges import answers, comparisons, frequency_script, unit_tests
from pokerlab.checker.judges.remarks import without_remarks
from pokerlab.checker.judges.style import is_worked_on
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, Place, Problem
from pokerlab.checker.source import Sources
from pokerlab.frequencies import NAMES


class Symptoms(NamedTuple):
    failed: frozenset[str]  # Each starts with a word that leads to the code in question.
    problems: list[Problem]
    tests: int = 0  # How many ran.

    @property
    def crashes(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.text.startswith("Assertion")]

    @property
    def blamed(self) -> frozenset[str]:
        """The names in Python's first complaints."""
        texts = " ".join(problem.text for problem in self.crashes[:3])
        return frozenset(
            a or b
            for a, b in re.findall(
                r"'(\w+)'(?! object)|(\w+)(?=\(\)|\.\w+\(\)| of [\[<]|(?<=^IndexError):)", texts
            )
        )

    def only_hides(self, old: "Symptoms", edited: Place) -> bool:
        """Say whether an edit drops a test, trades a wrong answer for a crash, or puts one off."""
        if self.tests < old.tests:
            return True
        new = [crash for crash in self.crashes if crash not in old.crashes]
        if not old.crashes:
            return any(edited in crash.stack for crash in new)
        return "to the end" in self.failed and any(
            c.text == old.crashes[0].text != "" and "Name" not in c.text and "Attr" not in c.text
            for c in new
        )

    def gets_past(self, old: "Symptoms") -> bool:
        """Say whether the first crash is gone, and nothing is worse."""
        if not old.crashes or not self.failed <= old.failed:
            return False
        if not self.crashes:
            return bool(old.crashes[0].stack)  # Or else a method may just have lost its name.
        first, now = old.crashes[0], self.crashes[0]
        for was, at in zip(reversed(first.stack), reversed(now.stack), strict=False):
            if was != at:  # Where the two stacks part, the new one must be further on.
                return first.kind == "error" and (was.file != at.file or at.line > was.line)
        return not first.stack and now.text != first.text


def of(seen: Seen) -> Symptoms:
    task = seen.job.task
    # Asking for the keyboard, or leaving, is meant. So is a comparison that is not written yet.
    unwritten = (
        [c.problem for c in (seen.card.lt, seen.card.eq) if not c.defined] if seen.card else []
    )
    problems = [
        p
        for p in seen.problems()
        if p.kind not in ("input", "exit", "process") and p not in unwritten
    ]
    failed = {
        f"import {m}" for m, found in seen.imports.items() if any(p in problems for p in found)
    }
    if task == LIBRARY:
        failed |= _of_library(seen)
    elif task == "test3":
        failed |= _of_script(seen)
        failed |= {"to the end"} if problems or "range" in failed else set()
    else:
        failed |= {f"test {case}" for case in seen.job.faults.keys() - unit_tests.covered(seen)}
        failed |= {"test found"} if not (seen.suite and seen.suite.tests) else set()
        failed |= {"test runs"} if Symptoms(frozenset(), problems).crashes else set()
    return Symptoms(frozenset(failed), problems, len(seen.suite.tests) if seen.suite else 0)


def unwritten(seen: Seen, sources: Sources) -> frozenset[str]:
    """List what fails because it is not written yet, which no edit is meant to change."""
    task, failed = seen.job.task, of(seen).failed
    absent = {m for m in WRITTEN if m not in sources or not is_worked_on(m, sources[m])}
    if task != LIBRARY:
        return failed if task in absent else frozenset()
    code = "" if "pokerhand" in absent else without_remarks(sources["pokerhand"].text)
    found = {"Card made", "__lt__", "__eq__"} if "card" in absent else set()
    found |= set() if code else {g for g in failed if g.startswith(("PokerHand", "__init__"))}
    if not code or not any(
        problem.kind != "exit"
        for trial in seen.trials.values()
        for problem in trial.outcomes
        if isinstance(problem, Problem)
    ):
        named = {type_named(word) for word in re.findall(r"\w+", code)}
        low_ace = re.search(r"(?i)\b(1[234]+|9)\b|ace", code)
        found |= {
            name
            for name, case in CASES.items()
            if case.type.name not in named or (case.shape == ACE_LOW and not low_ace)
        }
        found |= (
            set()
            if "sort" in code
            else {*CASES}
            if Rule.UNSORTED in answers.sort_out(seen).habitual
            else set()
        )
    return frozenset(found)


def _of_script(seen: Seen) -> set[str]:
    """Nothing counts until every hand is dealt, or an edit could pass by skipping some."""
    words = dict(zip(frequency_script.DEALING, ("range", "Deck", "shuffle"), strict=True))
    run = seen.script and frequency_script.assess(seen.script, seen.job.schedule)
    dealt = run and Rule.HANDS not in run.dealing
    failed = {words[rule] for rule in (run.dealing if run and dealt else words)}
    return failed | {f"print {kind.name}" for kind in (run.misprinted if run and dealt else NAMES)}


def _of_library(seen: Seen) -> set[str]:
    """Where one fault keeps others from being seen, they all count as failed."""
    failed = {f"{kind} defined" for kinds in seen.constants or () for kind in kinds}
    card, hand = seen.card, seen.hand
    real = card and card.found
    failed |= set() if card and real and not card.init else {"Card made"}
    for name in comparisons.SYMBOLS:
        if (
            not (card and real)
            or getattr(card, name).problem
            or comparisons.wrong_pairs(name, card, seen.job.pairs)
        ):
            failed.add(f"__{name}__")

    faults = set(seen.deck.faults) if seen.deck else {"class"}
    faults |= {"new", "shuffle", "deal"} if faults & {"class", "new"} else set()
    failed |= {{"class": "Deck found", "new": "Deck made"}.get(job, job) for job in faults}

    misses, habitual, tried = answers.sort_out(seen)
    # Quoting or returning every type is a habit, with a price of its own.
    habits = [
        h for h in (Rule.QUOTED, Rule.RETURNED) if len({m.case for m in habitual.get(h, [])}) > 8
    ]
    made = hand and hand.found and not hand.init
    failed |= set() if hand and hand.inherits else {"PokerHand inherits"}
    failed |= set() if made else {"__init__ works"}
    failed |= set() if made and hand and hand.copy == "right" else {"__init__ copies"}
    failed |= (
        set()
        if made
        and hand
        and hand.start
        and hand.start.name == "UNCLASSIFIED"
        and (habits or hand.start.how == "constant")
        else {"__init__ starts"}
    )

    spoiled = [
        miss.case for habit, found in habitual.items() if habit not in habits for miss in found
    ]
    right = {case.name for case in tried} - {
        case.name for case in [*spoiled, *(miss.case for miss in misses)]
    }
    return failed | (seen.job.trials.keys() - right)
