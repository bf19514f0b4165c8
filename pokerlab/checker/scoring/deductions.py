"""From what was seen to a report: each judge gives a verdict, and the assignment prices it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab.assignment.rubric import WRITTEN, Score
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges import (
    classifier,
    comparisons,
    crashes,
    files,
    frequency_script,
    style,
    unit_tests,
)
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, TESTS, OwnName
from pokerlab.checker.source import Sources, is_begun

_MUCH = 0.5  # Of a part. If one mistake may have cost more than this, a person is asked to look.


class Slips(NamedTuple):
    """What was mended or set aside in one file."""

    findings: Sequence[Finding]  # One for each slip.
    loss: float  # What the file loses as it stands, and so the most that they cost.


class Condition(NamedTuple):
    """One way in which the program that was judged differs from the student's."""

    words: str  # They follow "with".
    file: str | None = None
    line: int | None = None


class Mended(NamedTuple):
    sources: Sources  # The program as it is judged.
    slips: Mapping[str, Slips]  # By module.
    shown: Sources  # The student's files, with just the edits that the report shows.
    unshown: Mapping[str, list[Condition]]  # By module, the other repairs, in their order.


def part_of(module: str) -> str:
    return module if module in WRITTEN else "submission"


def verdicts(
    sources: Sources, seen: Mapping[str, Seen], assignment: Assignment
) -> dict[str, Verdict]:
    """Judge what the code does: the library's parts, and each test file that was run."""
    library = seen[LIBRARY]
    found = {}
    for name in WRITTEN:
        source = sources.get(library.job.homes.get(name, name))
        if source is None:
            message = f"There is no {name}.py, so this part cannot be checked."
            found[name] = Verdict(findings=[Finding(f"No {name}.py", message, kind=Kind.GAP)])
        elif name == "card":
            found[name] = comparisons.judge(source, library)
        elif name == "pokerhand":
            found[name] = classifier.judge(source, library, assignment)
        elif name in seen:
            judge = frequency_script.judge if name == "test3" else unit_tests.judge
            found[name] = judge(source, seen[name])
    return found | {"submission": files.judge(sources, library, assignment)}


def report(mended: Mended, runs: Runs) -> Report:
    sources, slips = mended.sources, mended.slips
    assignment, seen = runs.assignment, runs.observe(sources)
    judged = verdicts(sources, seen, assignment)
    with_dependants = _drop_what_asides_cause(judged, sources, runs)
    refunds = _charge_slips(judged, sources, slips, assignment)
    own_names = _charge_own_names(judged, sources, seen, assignment)

    def score(name: str) -> Score:
        earned, counts = judged[name].earned, judged[name].slips.values()
        return assignment.score(name, earned, counts, own_names.count(name), refunds.get(name, 0))

    scores = {name: score(name) for name in WRITTEN if name in assignment.points}
    judged |= style.judge(sources, assignment, scores)
    parts, review = [], []
    for name, full in assignment.points.items():
        verdict = judged[name]
        begun = name not in WRITTEN or name not in sources or is_begun(name, sources)
        begun |= name in sources and sources[name].is_blanked
        findings = _in_order(verdict.findings, name in with_dependants)
        parts.append(Part(name, score(name), full, findings, verdict.checklist, begun))
        review += verdict.review + _doubts(parts[-1], sources)
    for name in judged.keys() - assignment.points.keys():
        # A part that is worth nothing may still hold the reason why the program does not run.
        parts[0].findings.extend(finding for finding in judged[name].findings if finding.urgent)

    problems = (problem for run in seen.values() for problem in run.problems())
    review += filter(None, map(crashes.may_work_elsewhere, problems))
    if any(run.stopped for run in seen.values()):
        review.append("Its code had to be stopped (time, memory or output), so check the findings.")
    whole = Report(parts, list(dict.fromkeys(review)))
    return not_followed(whole, [name for name, verdict in judged.items() if not verdict.followed])


def _drop_what_asides_cause(judged: dict[str, Verdict], sources: Sources, runs: Runs) -> set[str]:
    """An answer that is given with a line set aside is the checker's, and not the student's.

    So the points come from that run, but the wrong answers from one in which the line still fails.
    Return the parts that lose points in the first which the second does not show.
    """
    failing = {module: replace(source, asides=()) for module, source in sources.items()}
    parts = {part_of(module) for module, source in sources.items() if source.asides}
    if not parts:
        return set()
    seen = runs.observe(failing, [LIBRARY, *(task for task in TESTS if task in parts)])
    unexplained = set()
    for name, real in verdicts(failing, seen, runs.assignment).items():
        if name in parts:
            wrong = [finding for finding in real.findings if finding.kind == Kind.WRONG]
            with_asides = [f for f in judged[name].findings if f.kind == Kind.WRONG]
            judged[name].findings = wrong + [
                f for f in judged[name].findings if f not in with_asides
            ]
            if len(with_asides) > len(wrong) or _cost(with_asides) > _cost(wrong):
                unexplained.add(name)
    return unexplained


def _cost(findings: Sequence[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 2)


def _in_order(findings: Sequence[Finding], has_dependants: bool) -> list[Finding]:
    """What stops the program comes first, as it was met; then the rest, the costliest first."""
    found = sorted(findings, key=lambda finding: -math.inf if finding.urgent else -finding.cost)
    asides = [place for place, finding in enumerate(found) if finding.kind == Kind.SET_ASIDE]
    if has_dependants and asides:
        what = "these lines" if asides[1:] else "it"
        last = found[asides[-1]]
        message = f"{last.message} What depends on {what} earns nothing yet."
        found[asides[-1]] = replace(last, message=message)
    return found


def _charge_slips(
    judged: dict[str, Verdict], sources: Sources, slips: Mapping[str, Slips], assignment: Assignment
) -> dict[str, float]:
    """Count them in each verdict. Return, by part, how far their price passes their files' loss."""
    refunds: dict[str, float] = {}
    for module, (findings, loss) in slips.items():
        part, file = part_of(module), sources[module].name
        verdict = judged[part]
        before = assignment.slip_price(part, verdict.slips[file])
        verdict.slips[file] += len(findings)
        price = assignment.slip_price(part, verdict.slips[file]) - before
        refunds[part] = refunds.get(part, 0) + max(0, price - loss)
        judged_findings = (
            [] if sources[module].is_blanked and module in WRITTEN else verdict.findings
        )
        verdict.findings = [*findings, *judged_findings]
    return refunds


def _charge_own_names(
    judged: dict[str, Verdict], sources: Sources, seen: Mapping[str, Seen], assignment: Assignment
) -> list[str]:
    """Each counts once, however many files use it. Return the part that pays for each."""
    found = {}
    for module in assignment.files:
        if module in sources and sources[module].name != f"{module}.py":
            found[module] = OwnName("submission", f"the file {module}.py", sources[module].name)
    for run in seen.values():
        for usual, own in run.own_names.items():
            found.setdefault(usual, own)
    for module, usual, name in found.values():
        message = (
            f"The handout has {usual}; your program has {name}. It was checked your way, for 1 "
            "point in 100."
        )
        finding = Finding(f"Differs from the handout: {usual}", message, kind=Kind.OWN_NAME)
        if module in sources and (line := sources[module].line_of(name)):
            finding = replace(finding, file=sources[module].name, line=line)
        judged[part_of(module)].findings.append(finding)
    return [part_of(own.module) for own in found.values()]


def _doubts(part: Part, sources: Sources) -> list[str]:
    """Ask for a person where one mistake may have taken much of a part."""
    if part.name not in sources or not part.begun or part.score >= _MUCH * part.max_score:
        return []
    for finding in part.findings:
        if finding.kind in (Kind.SET_ASIDE, Kind.CRASH):
            where = f"{finding.file}, line {finding.line}" if finding.line else finding.file
            return [f"Over half of {part.name} is lost, perhaps to one failing line ({where})."]
    if part.name == "pokerhand" and classifier.looks_finished(sources[part.name]):
        return ["pokerhand looks finished, yet over half is lost, perhaps to one mistake."]
    return []


def not_followed(report: Report, names: Sequence[str], why: str = "") -> Report:
    """Make no claim about these parts, and ask for a person."""
    names = [part.name for part in report.parts if part.name in names]
    if not names:
        return report
    message = (
        f"{why or 'The checker cannot run all of this code'}, so this part has no score yet. Ask "
        "your teacher to look at it, or keep to the handout's names and to unittest."
    )
    note = [Finding("Not followed", message, kind=Kind.NOT_FOLLOWED, urgent=True)]
    parts = [
        replace(part, score=0, findings=note, checklist={}) if part.name in names else part
        for part in report.parts
    ]
    reason = f"The checker could not follow the program. A person must score: {', '.join(names)}."
    return Report(parts, [reason, *([] if why else report.review)], provisional=True)
