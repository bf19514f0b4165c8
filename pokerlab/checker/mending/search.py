"""The one loop that tries edits, and keeps one only if running shows that it helps.

A quick run, scaled down, picks an edit; the full check confirms it. Everything is bounded by a
count of tries, so the same files always get the same mends.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.judges.answers import Miss, sort_out
from pokerlab.checker.judges.style import is_worked_on
from pokerlab.checker.mending import symptoms
from pokerlab.checker.mending.proposals import Edit, Proposer
from pokerlab.checker.mending.symptoms import Symptoms
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, Job, Place
from pokerlab.checker.source import Source, Sources

TRIES = 600  # Quick runs for a whole submission,
TRIES_FOR_A_CRASH = 220  # and for one slip.
TRIES_OTHERWISE = 60
COMPILES = 4000
CONFIRMATIONS = 8
_RIVALS = 20  # Tries after the first edit that helps, for one that helps more.
_UNLIKELY = 2  # The promise below which an edit is tried only for a crash or a heavy loss.


class Mend(NamedTuple):
    edit: Edit
    before: Sources
    symptom: SyntaxError | Symptoms


@dataclass
class Search:
    runs: Runs
    quick_run: Callable[[Job], Seen | None]
    total: Callable[[Sources], float]  # The full check's score.
    is_logic: Callable[[str, float], bool]  # Whether a module's loss is too small to be a slip's.
    sources: Sources
    mends: list[Mend] = field(default_factory=list)
    hints: list[Edit] = field(default_factory=list)  # Where a fault is that keeps its own price.
    tries: int = TRIES
    compiles: int = COMPILES
    confirmations: int = CONFIRMATIONS
    hands: dict[str, str] = field(default_factory=dict)  # Those that the full check found wrong.

    def _run(self, task: str, sources: Sources) -> Symptoms | None:
        job = self.runs.job(task, sources, quick=True)
        if task == LIBRARY:
            job = job._replace(trials={c: h + self.hands.get(c, "") for c, h in job.trials.items()})
        seen = self.quick_run(job)
        # Some take longer than others, and one that has to be stopped takes far longer.
        self.tries -= (2 if task in ("test2b", "test3") else 1) if seen else 200
        return symptoms.of(seen) if seen else None

    def _compiles(self, source: Source) -> bool:
        self.compiles -= 1
        return source.error is None

    def mend_syntax(self, module: str) -> None:
        """Of the edits that let a file compile, keep the likeliest of those that run best."""
        options = []
        for mends, sources in islice(self._repairs(module, self.sources, depth=8), 25):
            found = self._run(task_of(module), sources) if self.tries > 0 else None
            options.append(
                ((len(found.failed), len(found.problems)) if found else (999, 0), mends, sources)
            )
            edited = {(sources[module].name, mend.edit.line) for mend in mends}
            clear = found and not any(
                tuple(p) in edited for problem in found.problems for p in problem.stack
            )
            if options[-1][0] == (0, 0) or (clear and len(options) >= 6):
                break
        if options:
            _, mends, self.sources = min(options, key=lambda option: option[0])
            self.mends += mends

    def _repairs(
        self, module: str, sources: Sources, depth: int
    ) -> Iterator[tuple[list[Mend], Sources]]:
        error, proposer = sources[module].error, Proposer(sources)
        if error is None or module not in proposer.sources:
            return
        onward: list[tuple[Mend, Sources]] = []
        found = 0
        for tried, edit in enumerate(islice(proposer.for_syntax(module, error), 1500)):
            mended = edit.apply(sources)
            if self.compiles <= 0 or (found and tried > 300):
                return
            if self._compiles(mended[module]):
                found += 1
                yield [Mend(edit, sources, error)], mended
            elif _is_another(mended[module].error, error, edit):
                onward.append((Mend(edit, sources, error), mended))
            if tried == 140 and onward and not found and depth:
                for mend, further in onward[:2]:  # Perhaps there are several slips.
                    for later, whole in islice(self._repairs(module, further, depth - 1), 3):
                        found += 1
                        yield [mend, *later], whole
                    if found:
                        return

    def mend_behaviour(self, task: str) -> None:
        settled: frozenset[str] = frozenset()  # Faults of logic, already placed.
        rejected: set[tuple[str, ...]] = set()
        while self.tries > 0 and self.confirmations > 0:
            seen = self.runs.observe(self.sources)[task]
            failed = symptoms.of(seen).failed
            if not failed - settled:
                return
            misses = self._learn_from(seen)
            path = self._find(task, self.sources, settled, misses, rejected, depth=3)
            if not path:
                return
            mended = path[-1].edit.apply(path[-1].before)
            self.confirmations -= 1
            after = self.runs.observe(mended, [task])[task]
            cured = failed - symptoms.of(after).failed
            gain = (
                self.total(mended) - self.total(self.sources)
                if symptoms.of(after).failed < failed
                else -1
            )
            edit, _, shown = path[0]
            if gain < 0:
                self._learn_from(after)
                rejected.add((edit.module, *edit.lines.values()))
            elif (
                edit.of_value
                and isinstance(shown, Symptoms)
                and not shown.crashes
                and self.is_logic(edit.module, gain)
            ):
                self.hints.append(edit)
                settled |= cured
            else:
                self.sources = mended
                self.mends += path

    def _learn_from(self, seen: Seen) -> list[Miss]:
        """Add hands that went wrong to the quick run, which would otherwise miss rare faults."""
        misses = sort_out(seen).misses if seen.job.task == LIBRARY else []
        for miss in {miss.case: miss for miss in reversed(misses)}.values():
            if miss.letters not in (known := self.hands.get(miss.case.name, "")):
                self.hands[miss.case.name] = known + 2 * miss.letters
        return misses

    def _find(
        self,
        task: str,
        sources: Sources,
        settled: frozenset[str],
        misses: list[Miss],
        rejected: set[tuple[str, ...]],
        depth: int,
    ) -> list[Mend]:
        """Return an edit that cures something, after any that only get past a crash before it."""
        modules = [m for m in sources if task_of(m) in (task, LIBRARY) and not sources[m].error]
        own = [m for m in modules if task_of(m) == task]
        if not any(
            m not in ("card", "pokerhand", task) or is_worked_on(m, sources[m]) for m in own
        ):
            return []
        now = self._run(task, sources)
        if now is None or not now.failed - settled:
            return []
        heavy = bool(now.crashes) or len(now.failed) > 3
        proposer = Proposer(sources)
        proposed = proposer.for_behaviour(
            task, modules, now, {miss.answer for miss in misses[:500]}
        )

        best: tuple[tuple[int, int], Edit] | None = None
        onward: list[Edit] = []
        stop = self.tries - (TRIES_FOR_A_CRASH if now.crashes else TRIES_OTHERWISE * (1 + heavy))
        queue = proposed[::-1]
        while queue and self.tries > max(0, stop) and self.compiles > 0:
            edit = queue.pop()
            if edit.promise < _UNLIKELY and not heavy:
                break
            mended = edit.apply(sources)
            if (edit.module, *edit.lines.values()) in rejected or not self._compiles(
                mended[edit.module]
            ):
                continue
            if (then := self._run(task, mended)) is None:
                continue
            if then.only_moves_a_crash(now, Place(sources[edit.module].name, edit.line)):
                continue
            cures = then.failed < now.failed and bool(now.failed - then.failed - settled)
            if cures and not then.failed - settled:
                return [Mend(edit, sources, now)]
            if cures or (edit.merit > 0 and then.gets_past(now)):
                stop = max(stop, self.tries - _RIVALS)
                if len(edit.lines) == 1 and (wider := proposer.everywhere(edit, now.blamed)):
                    queue.append(wider)
                left = (len(then.failed), len(then.problems))
                if not cures:
                    onward.append(edit)
                elif best is None or left < best[0]:
                    best = left, edit
        if best:
            return [Mend(best[1], sources, now)]
        for edit in onward[:2] if depth else ():
            if later := self._find(task, edit.apply(sources), settled, misses, rejected, depth - 1):
                # The later edits may do as well on their own.
                alone = [Mend(m.edit, sources, now) for m in later[:1] if m.edit.line != edit.line]
                then = self._run(task, alone[0].edit.apply(sources)) if alone else None
                if then and then.failed < now.failed:
                    return alone
                return [Mend(edit, sources, now), *later]
        return []


def _is_another(new: SyntaxError | None, old: SyntaxError, edit: Edit) -> bool:
    """Say whether an edit has got past one error to a different one, well away from it."""
    at = new.lineno or 0 if new else 0
    return at > max(old.lineno or 0, edit.line) or (
        at < edit.line - 1 and at != old.lineno and "never closed" not in str(new)
    )
