"""The one loop that tries edits, and keeps one only if running shows that it helps.

A quick run, scaled down, picks an edit; the full check confirms it. Everything is bounded by a
count of tries, so the same files always get the same mends.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.judges.answers import Miss, sort_out
from pokerlab.checker.mending import symptoms
from pokerlab.checker.mending.proposals import Edit, Proposer
from pokerlab.checker.mending.symptoms import Symptoms
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, Job, Place
from pokerlab.checker.source import Source, Sources

TRIES = 500  # Quick runs for a whole submission,
TRIES_FOR_A_CRASH = 110  # and for one slip. Twice as many if much fails.
TRIES_OTHERWISE = 40
COMPILES = 4000
CONFIRMATIONS = 8
_RIVALS = 24  # Tries after the first edit that helps, for one that helps more.
_HOPELESS = Symptoms(frozenset(map(str, range(99))), [])  # For a run that had to be stopped.


class Mend(NamedTuple):
    edit: Edit
    before: Sources
    symptom: SyntaxError | Symptoms
    sure: bool  # With it, the quick run found nothing else wrong.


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
        """Of the edits that let Python read more of a file, keep the likeliest that runs best."""
        while (error := self.sources[module].error) and self.tries > 0:
            options: list[tuple[tuple[int, int, bool, int], Edit, dict[str, Source]]] = []
            for tried, edit in enumerate(Proposer(self.sources).for_syntax(module, error)):
                if self.compiles <= 0 or tried > (150 if options else 1200) or len(options) == 25:
                    break
                mended = edit.apply(self.sources)
                if not self._compiles(mended[module]) and not _reads_more(
                    mended[module], self.sources[module], edit
                ):
                    continue
                found = self._run(task_of(module), mended) or _HOPELESS
                here = Place(mended[module].name, edit.line)
                fails_here = any(here in problem.stack for problem in found.problems)
                left = (
                    mended[module].set_aside,
                    len(found.failed),
                    fails_here,
                    len(found.problems),
                )
                options.append((left, edit, mended))
                if not any(left) or (
                    len(options) >= 6 and not min(options, key=itemgetter(0))[0][3]
                ):
                    break
            if not options:
                return
            left, edit, mended = min(options, key=itemgetter(0))
            self.mends.append(Mend(edit, self.sources, error, sure=not any(left)))
            self.sources = mended

    def mend_behaviour(self, task: str) -> None:
        placed: frozenset[str] = frozenset()  # Faults of logic whose line has been found.
        rejected: list[Edit] = []
        retries = 3
        while self.tries > 0 and self.confirmations > 0:
            seen = self.runs.observe(self.sources)[task]
            failed = symptoms.of(seen).failed
            settled = placed | symptoms.unwritten(seen, self.sources)
            if not failed - settled or any(p.kind != "time" for p in seen.stopped.values()):
                return
            misses = self._learn_from(seen)
            path = self._find(task, self.sources, settled, misses, rejected, depth=3)
            if not path:
                return
            edit, _, shown, _ = path[0]
            mended = path[-1].edit.apply(path[-1].before)
            self.confirmations -= 1
            after = self.runs.observe(mended, [task])[task]
            left, known = symptoms.of(after).failed, dict(self.hands)
            self._learn_from(after)
            if (
                path[-1].sure
                and left - settled
                and self.hands != known
                and (retries := retries - 1) > 0
            ):
                continue  # The quick run missed something. Choose again, now that it will not.
            gain = self.total(mended) - self.total(self.sources) if left < failed else -1
            silent = isinstance(shown, Symptoms) and not shown.crashes
            if gain < 0 and silent and (rejected or retries < 3):
                return
            if gain < 0:
                rejected.append(edit)
            elif edit.of_value and silent and self.is_logic(edit.module, gain):
                self.hints.append(edit)
                placed |= failed - left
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
        rejected: list[Edit],
        depth: int,
    ) -> list[Mend]:
        """Return an edit that cures something, after any that only get past a crash before it."""
        now = self._run(task, sources)
        if now is None or not now.failed - settled:
            return []
        heavy = len(now.failed - settled) > 3
        proposer = Proposer(sources)
        answers = {miss.answer for miss in misses[:500] if miss.case.name not in settled}
        queue = proposer.for_behaviour(task, now._replace(failed=now.failed - settled), answers)[
            ::-1
        ]

        cures: list[tuple[tuple[int, int], Edit]] = []
        onward: list[Edit] = []
        stop = self.tries - (TRIES_FOR_A_CRASH if now.crashes else TRIES_OTHERWISE) * (1 + heavy)
        while queue and self.tries > max(0, stop) and self.compiles > 0:
            edit = queue.pop()
            mended = edit.apply(sources)
            if any(edit.lines == other.lines for other in rejected) or not self._compiles(
                mended[edit.module]
            ):
                continue
            then = self._run(task, mended)
            if not then or then.only_hides(now, Place(sources[edit.module].name, edit.line)):
                continue
            cured = now.failed - then.failed - settled if then.failed < now.failed else frozenset()
            left = then.failed - settled
            if cured and not left:
                return [Mend(edit, sources, now, sure=True)]
            # An edit that leaves something wrong may help by luck, or by skipping work.
            lucky = edit.of_value and not now.crashes and len(cured) < len(left)
            if (
                edit.merit < 0.5
                or lucky
                or not (cured or then.gets_past(now))
                or proposer.makes_idle(edit)
            ):
                continue
            if cured - {"to the end"}:
                cures.append(((len(left), len(then.problems)), edit))
            else:
                onward.append(edit)
            # Another edit may help more, the more so if this one is not plainly right.
            stop = max(
                stop, self.tries - _RIVALS * (1 if edit.merit > 3 and not edit.of_value else 5)
            )
            if wider := proposer.everywhere(edit, now.blamed):
                queue.append(wider)
        if cures:
            return [Mend(min(cures, key=itemgetter(0))[1], sources, now, sure=False)]
        for edit in onward[:2] if depth else ():
            if later := self._find(task, edit.apply(sources), settled, misses, rejected, depth - 1):
                # The later edit may do as well on its own.
                then = self._run(task, later[0].edit.apply(sources))
                if then and then.failed < now.failed:
                    return [later[0]._replace(before=sources, symptom=now)]
                return [Mend(edit, sources, now, later[-1].sure), *later]
        return []


def _reads_more(new: Source, old: Source, edit: Edit) -> bool:
    """Say whether an edit gets past one error, though there is another elsewhere."""
    at, was = ((source.error and source.error.lineno) or 0 for source in (new, old))
    if min(was, edit.line) <= at <= max(was, edit.line) or edit.merit < 0:
        return False
    return new.set_aside < old.set_aside or (new.set_aside == old.set_aside and at > was + 1)
