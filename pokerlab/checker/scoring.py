"""From what was seen to a report: each judge gives a verdict, and the assignment prices it."""

import ast
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pokerlab.assignment.rubric import POINTS, WRITTEN
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding, Part, Report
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
from pokerlab.checker.probe.protocol import LIBRARY, OwnName
from pokerlab.checker.source import Source, Sources, syntax_error


class Slips(NamedTuple):
    """What was mended in one file."""

    findings: Sequence[Finding]
    loss: float  # What the file loses as it stands, and so the most that they cost.


def part_of(module: str) -> str:
    return module if module in WRITTEN else "submission"


def report(
    sources: Sources,
    seen: Mapping[str, Seen],
    assignment: Assignment,
    slips: Mapping[str, Slips],
) -> Report:
    """`slips` has, by module, what was mended to make these sources."""
    library = seen[LIBRARY]
    verdicts = style.judge(sources, assignment)
    verdicts["submission"] = files.judge(sources, library, assignment)
    for name in WRITTEN:
        verdicts[name] = _judge(name, sources, seen, assignment)
        if name in sources and sources[name].error:
            del verdicts[name].findings[1:]  # The rest may only miss what was set aside.
    spared: dict[str, float] = defaultdict(float)
    for module, (findings, loss) in slips.items():
        part, file = part_of(module), sources[module].name
        verdict = verdicts[part]
        price = -assignment.slip_price(part, verdict.slips[file])
        verdict.slips[file] += len(findings)
        spared[part] += max(0, price + assignment.slip_price(part, verdict.slips[file]) - loss)
        verdict.findings[:0] = findings
        verdict.runs &= not any(finding.urgent for finding in findings)
        for finding in (f for f in findings if "indent" in f.message and f.urgent):
            message = f"the indentation here is a slip. It is charged under {part}, and not again."
            verdicts["indentation"].findings.append(
                Finding(finding.topic, message).at(file, finding.line)
            )
    for module, source in sources.items():
        verdicts[part_of(module)].findings += _needs_newer_python(source)

    named: Counter[str] = Counter()
    for own in _own_names(sources, seen, assignment):
        part = part_of(own.module)
        message = (
            f"The handout has {own.usual}; your program has {own.own}. It was checked your way, "
            "for 1 point in 100."
        )
        verdicts[part].findings.append(Finding("A name of its own", message))
        named[part] += 1

    parts = []
    for name, full in assignment.points.items():
        verdict = verdicts[name]
        score = assignment.score(
            name, verdict.earned, verdict.slips.values(), named[name], spared[name]
        )
        parts.append(Part(name, score, full, verdict.findings, verdict.checklist))
    for name in (name for name in POINTS if name not in assignment.points):
        # A part that is worth nothing may still hold the reason why the program does not run.
        parts[0].findings.extend(
            f for f in verdicts[name].findings if f.urgent and not verdicts[name].runs
        )

    review = [reason for name in assignment.points for reason in verdicts[name].review]
    review += filter(None, (crashes.needs_a_person(p) for s in seen.values() for p in s.problems()))
    if any(run.stopped for run in seen.values()):
        review.append("Its code had to be stopped (time, memory or output), so check the findings.")
    return Report(parts, list(dict.fromkeys(review)), all(v.runs for v in verdicts.values()))


def _judge(
    name: str, sources: Sources, seen: Mapping[str, Seen], assignment: Assignment
) -> Verdict:
    library = seen[LIBRARY]
    source = sources.get(name)
    found = {"card": library.card, "pokerhand": library.hand}.get(name)
    if source is None and found and found.found:  # The class is in another file.
        pattern = "(?im)^class +\\w*" + ("card" if name == "card" else "(hand|poker)")
        source = next((s for s in sources.values() if re.search(pattern, s.text)), None)
    if source is None:
        message = f"There is no {name}.py, so this part cannot be checked."
        return Verdict(findings=[Finding(f"No {name}.py", message)])
    if name == "card":
        return comparisons.judge(source, library)
    if name == "pokerhand":
        return classifier.judge(source, library, assignment)
    if name not in seen:
        return Verdict()
    return (frequency_script.judge if name == "test3" else unit_tests.judge)(source, seen[name])


def _own_names(sources: Sources, seen: Mapping[str, Seen], assignment: Assignment) -> list[OwnName]:
    """Each counts once, however many files use it."""
    found = {}
    for module in assignment.files:
        if module in sources and sources[module].name != f"{module}.py":
            found[module] = OwnName("submission", f"the file {module}.py", sources[module].name)
    for run in seen.values():
        for usual, own in run.own_names.items():
            found.setdefault(usual, own)
    return list(found.values())


def _needs_newer_python(source: Source) -> Iterator[Finding]:
    """The checker runs such code on any Python, but the student's own may be this one."""
    line = None
    if not source.error and source.runnable != source.text:
        line = getattr(syntax_error(source.text), "lineno", None)
    elif sys.version_info < (3, 14) and "__future__" not in source.text:
        for group in (node for node in source.tree.body if isinstance(node, ast.ClassDef)):
            for method in (node for node in group.body if isinstance(node, ast.FunctionDef)):
                hints = filter(
                    None, [method.returns, *(arg.annotation for arg in method.args.args)]
                )
                if any(
                    getattr(n, "id", "") == group.name for hint in hints for n in ast.walk(hint)
                ):
                    line = line or method.lineno
    if line:
        message = (
            f"this line needs a newer Python than {crashes.PYTHON}, which checked it. No points "
            "lost."
        )
        yield Finding("Needs a newer Python", message).at(source.name, line)
