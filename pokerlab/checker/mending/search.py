"""The one loop that tries ways past each mistake, and keeps what running shows to be best.

An edit is kept only if its line no longer fails, if it scores no lower than setting the line aside,
and if it leaves nothing odd behind (oddities.py). It is shown only if no rival does as well.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles, scoring
from pokerlab.checker.findings import FAULTS, Finding
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.judges.verdict import Crash
from pokerlab.checker.mending import asides, candidates, pieces, syntax
from pokerlab.checker.mending.edits import Edit, Way
from pokerlab.checker.mending.names import Names
from pokerlab.checker.probe.protocol import LIBRARY, Place
from pokerlab.checker.source import Sources

MAX_RUNS = 70  # For a whole submission. Bounded by a count, the same files get the same mends.
MAX_RIVALS = 5  # With more readings than this, a slip has no plain one.


@dataclass(eq=False)
class Repair:
    """One mistake, and the way past it that is best so far."""

    edit: Edit
    rivals: list[Edit] = field(default_factory=list)
    unreadable: syntax.Unreadable | None = None
    crash: Crash | None = None  # What it gets past.
    example: Finding | None = None  # A wrong answer that it puts right.
    is_alone: bool = False  # Its rivals have been tried, and none does as well.

    @property
    def is_plain(self) -> bool:
        return self.is_alone or not self.rivals


class Outcome(NamedTuple):
    worth: float  # In the usual points, and below 0 if need be, so that all progress shows.
    crashes: list[Crash]
    faults: list[Finding]
    overclaims: bool

    def fails_at(self, edit: Edit, sources: Sources) -> bool:
        places = {Place(sources[edit.module].name, line) for line in (edit.line, *edit.lines)}
        return any(places & set(crash.problem.stack[:1]) for crash in self.crashes)


class Search:
    def __init__(self, written: Sources, runs: Runs) -> None:
        self.written, self.runs = written, runs
        self.repairs: list[Repair] = []
        self._left: list[Crash] = []  # Nothing is gained by getting past these.
        self._steps = 0  # A step whose runs were all made before must count too.
        self._outcomes: dict[object, Outcome] = {}

    def sources(self, edits: Sequence[Edit] | None = None) -> Sources:
        sources = self.written
        for edit in [repair.edit for repair in self.repairs] if edits is None else edits:
            sources = edit.apply(sources)
        return sources

    def make_readable(self) -> None:
        while True:
            sources = self.sources()
            needed = roles.needed(sources, self.runs.assignment.files)
            if not (broken := [module for module in needed if sources[module].error]):
                break
            self.runs.tell(f"reading {sources[broken[0]].name}")
            names = Names({module: pieces.nodes(sources[module]) for module in needed})
            so_far = sum(repair.edit.module == broken[0] for repair in self.repairs)
            fault = syntax.first_fault(broken[0], sources, names, so_far)
            first, *rivals = fault.edits or [fault.stub]
            self.repairs.append(Repair(first, rivals, fault))
        for repair in self.repairs:
            if repair.edit.way is Way.ASIDE:
                repair.edit = next(iter(self._stubbed(repair)), repair.edit)

    def mend(self, task: str) -> None:
        """The library's repairs come first, and a test file's go on from them."""
        reviewed = [repair for repair in self.repairs if task_of(repair.edit.module) != task]
        for repair in self.repairs:
            if repair.rivals and repair not in reviewed:
                self._choose(task, repair)
        has_faults = self._outcome(task).faults
        for module in roles.needed(self.sources(), self.runs.assignment.files):
            if task_of(module) == task and has_faults:
                self._add_what_is_wrong_anywhere(module)
        self._get_past_crashes(task)
        while waiting := [repair for repair in self.repairs if repair not in reviewed]:
            for repair in waiting:
                self._review(task, repair)
            reviewed += waiting
            self._get_past_crashes(task)

    def _outcome(self, task: str, edits: Sequence[Edit] | None = None) -> Outcome:
        sources = self.sources(edits)
        if (key := (task, *sources.values())) not in self._outcomes:
            seen = self.runs.observe(sources, [LIBRARY, task])
            judged = scoring.verdicts(sources, seen, self.runs.assignment)
            worth = 0.0
            for part, verdict in judged.items():
                worth += sum(rule.worth(amount) for rule, amount in verdict.earned.items())
                worth -= sum(Assignment().slip_price(part, n) for n in verdict.slips.values())
            own = [verdict for part, verdict in judged.items() if task_of(part) == task]
            self._outcomes[key] = Outcome(
                round(worth, 6),
                [crash for verdict in own for crash in verdict.crashes],
                [f for verdict in own for f in verdict.findings if f.kind in FAULTS],
                any(verdict.overclaims for verdict in own),
            )
        return self._outcomes[key]

    def _with(self, repair: Repair | None, edit: Edit | None) -> list[Edit]:
        """List the edits, with this one in the place of a repair's, or at the end."""
        edits = [edit if other is repair else other.edit for other in self.repairs]
        return [found for found in (*edits, None if repair else edit) if found]

    def _try(
        self, task: str, repair: Repair | None, edits: Sequence[Edit]
    ) -> list[tuple[Edit, Outcome]]:
        """Run several edits side by side, each in the place of a repair's."""
        versions = [
            (edit, self._with(repair, edit)) for edit in edits[: max(0, MAX_RUNS - len(self.runs))]
        ]
        versions = [(e, v) for e, v in versions if not self.sources(v)[e.module].error]
        self.runs.prepare([(self.sources(version), task) for _, version in versions])
        return [(edit, self._outcome(task, version)) for edit, version in versions]

    def _add_what_is_wrong_anywhere(self, module: str) -> None:
        """Make, on trial, each edit that needs no crash to point to it."""
        self.runs.tell(f"looking for slips in {self.written[module].name}")
        for first, *rivals in candidates.anywhere(module, self.sources):
            self.repairs.append(Repair(first, rivals))

    def _get_past_crashes(self, task: str) -> None:
        while max(len(self.runs), self._steps) < MAX_RUNS:
            crashes = [crash for crash in self._outcome(task).crashes if crash not in self._left]
            if not crashes:
                return
            self._steps += 1
            if not (self._reread(task, crashes[0]) or self._get_past(task, crashes[0])):
                self._left.append(crashes[0])

    def _reread(self, task: str, crash: Crash) -> bool:
        """A line that was edited and now fails may have been read wrongly, or needed no edit."""
        for repair in self.repairs:
            edit, name = repair.edit, self.written[repair.edit.module].name
            if not any(Place(name, line) in crash.problem.stack for line in edit.lines):
                continue
            if repair.rivals:
                self._choose(task, repair)
            if repair.edit is edit and not repair.unreadable and not repair.crash:
                without = self._outcome(task, self._with(repair, None))
                is_needless = without.worth > self._outcome(task).worth or not without.crashes
                if is_needless and edit.way is not Way.NAMED:
                    self.repairs.remove(repair)
                    return True
            if repair.edit is not edit:
                return True
        return False

    def _get_past(self, task: str, crash: Crash) -> bool:
        def is_past(outcome: Outcome) -> bool:
            left = [(other.problem.text, other.problem.stack) for other in outcome.crashes]
            return (crash.problem.text, crash.problem.stack) not in left

        sources = self.sources()
        self.runs.tell(f"trying to get past a crash in {crash.file}")
        edits = candidates.at_crash(sources, crash)[:MAX_RIVALS]
        tried = self._try(task, None, edits)
        edits = [e for e, outcome in tried if is_past(outcome) and not outcome.fails_at(e, sources)]
        for edit in [] if edits else self._ways_aside(crash):
            if any(is_past(outcome) for _, outcome in self._try(task, None, [edit])):
                edits = [edit]
                break
        if edits:
            self.repairs.append(Repair(edits[0], edits[1:], crash=crash))
        return bool(edits)

    def _ways_aside(self, crash: Crash, edits: Sequence[Edit] | None = None) -> list[Edit]:
        sources = self.sources(edits)
        module = next(module for module, source in sources.items() if source.name == crash.file)
        return list(asides.of_crash(module, sources[module], crash.problem))

    def _choose(self, task: str, repair: Repair) -> None:
        """Take the best of the rival readings."""
        edits = [repair.edit, *repair.rivals][:MAX_RIVALS]
        sources = self.sources()
        ranks = [
            ((not outcome.fails_at(edit, sources), outcome.worth, -len(outcome.faults)), edit)
            for edit, outcome in self._try(task, repair, edits)
        ]
        if ranks:
            best, edit = max(ranks, key=lambda pair: pair[0])
            repair.rivals = [other for other in (repair.edit, *repair.rivals) if other is not edit]
            repair.is_alone = sum(rank == best for rank, _ in ranks) == 1 and len(ranks) > len(
                repair.rivals
            )
            repair.edit = edit

    def _review(self, task: str, repair: Repair) -> None:
        """With the other mistakes out of the way, see whether this repair is needed, and best."""
        later = (other.edit for other in self.repairs[self.repairs.index(repair) + 1 :])
        if repair.unreadable and any(repair.edit.overlaps(edit) for edit in later):
            return  # A later edit of the line rests on this reading of it.
        if repair.rivals:
            self._choose(task, repair)
        now = self._outcome(task)
        if repair.unreadable:
            self._weigh_against(task, repair, self._stubbed(repair) if now.faults else [])
            return

        others = self._with(repair, None)
        without = self._outcome(task, others)
        repair.crash = next((c for c in without.crashes if c not in now.crashes), None)
        still_wrong = {None, *(finding.expected for finding in now.faults)}
        if not others:  # Otherwise it is not the student's own code that gave the wrong answer.
            repair.example = next(
                (f for f in without.faults if f.expected not in still_wrong), None
            )
        if repair.crash and now.faults:
            self._weigh_against(task, repair, self._ways_aside(repair.crash, others))
        now = self._outcome(task)
        # Mending a named mistake may gain nothing, and yet lay the next one bare.
        is_idle = repair.edit.way is not Way.NAMED or without.faults == now.faults
        if without.worth > now.worth or (without.worth == now.worth and is_idle):
            self.repairs.remove(repair)
            self._left += [crash for crash in without.crashes if crash not in now.crashes]

    def _weigh_against(self, task: str, repair: Repair, ways: list[Edit]) -> None:
        """Set the line aside, or set it aside in another way, if that loses less."""
        best = self._outcome(task)
        for edit, outcome in self._try(task, repair, ways):
            if _is_better(outcome, best, repair.edit.way is Way.ASIDE):
                repair.edit, best = edit, outcome

    def _stubbed(self, repair: Repair) -> list[Edit]:
        """An unreadable statement is set aside by putting one that crashes in its place."""
        assert repair.unreadable
        stub = repair.unreadable.stub
        source = self.sources(self._with(repair, stub))[stub.module]
        ways = asides.of_line(stub.module, source, stub.line)
        return [replace(stub, aside=way.aside) for way in ways]


def _is_better(aside: Outcome, now: Outcome, is_aside_now: bool) -> bool:
    """A condition that is made true may win cases by claiming every hand. That is nobody's work."""
    if aside.overclaims != now.overclaims and (aside.overclaims or is_aside_now):
        return now.overclaims
    return aside.worth > now.worth
