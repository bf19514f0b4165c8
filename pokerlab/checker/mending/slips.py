"""Mending a submission, and putting each repair into words."""

from collections import defaultdict
from dataclasses import replace

from pokerlab.checker import as_written, lexer
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.judges import crashes
from pokerlab.checker.mending import search
from pokerlab.checker.mending.plans import Bench, Plan, Repair
from pokerlab.checker.mistakes.edits import Way
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.scoring import deductions as scoring
from pokerlab.checker.source import LONGEST_LINE, Source, Sources, is_begun
from pokerlab.text import some

_SET_ASIDE = "This line was set aside to check the rest."
_MENDED = "The rest was checked as if this slip were mended."
_ALL_ASIDE = "None of this file's code was checked."
_MOST_LINES = 10  # That a finding lists.


def mend(written: Sources, runs: Runs) -> scoring.Mended:
    bench = Bench(written, runs)
    plan = search.readable(bench)
    runs.tell("running your code")
    for task in runs.tasks:
        if task == LIBRARY or is_begun(task, written):
            plan = search.Search(bench, task).mend(plan)
            runs.observe(bench.sources(plan))

    mended, slips, shown, unshown = bench.sources(plan), {}, [], defaultdict(list)
    library = runs.observe(mended, [LIBRARY])[LIBRARY]
    is_all_shown = all(repair.is_clear and not repair.is_aside for repair in plan)
    for module in dict.fromkeys(repair.edit.module for repair in plan):
        is_stood_in_for = library.stood_in or not (
            task_of(module) == LIBRARY or as_written.is_right(library)
        )
        own_plan = plan if is_all_shown and not is_stood_in_for else ()
        findings = []
        for repairs in _slips([repair for repair in plan if repair.edit.module == module]):
            findings.append(_finding(_as_one(repairs, plan, bench), mended[module], own_plan))
            if findings[-1].edits:
                shown += repairs
            else:
                unshown[module].append(_in_short(repairs, findings[-1]))
        loss = float("inf")
        if not written[module].error:
            loss = _points(mended, runs) - _points({**mended, module: written[module]}, runs)
        slips[module] = scoring.Slips(findings, max(0, loss))
    return scoring.Mended(
        mended, slips, bench.sources(tuple(r for r in plan if r in shown)), unshown
    )


def _points(sources: Sources, runs: Runs) -> float:
    assignment = runs.assignment
    judged = scoring.verdicts(sources, runs.observe(sources), assignment)
    parts = judged.keys() & assignment.points.keys()
    return sum(
        assignment.score(p, judged[p].earned, judged[p].slips.values()) for p in sorted(parts)
    )


def _slips(repairs: list[Repair]) -> list[list[Repair]]:
    """Group one file's repairs. A habit is one slip, and so is a line that took several edits."""
    if repairs[-1].edit.blanks_the_file:
        return [repairs]
    by_line: dict[Repair, list[Repair]] = defaultdict(list)
    for repair in repairs:
        first = next((other for other in by_line if _builds_on(repair, other)), repair)
        by_line[first].append(repair)
    by_habit: dict[object, list[Repair]] = defaultdict(list)
    for first, group in by_line.items():
        by_habit[first if _is_hidden(group) else (first.edit.way, first.edit.habit)] += group
    return list(by_habit.values())


def _builds_on(repair: Repair, earlier: Repair) -> bool:
    lines, earlier_lines = repair.edit.lines.keys(), earlier.edit.lines.keys()
    is_same_line = repair.edit.line == earlier.edit.line and earlier_lines
    return bool(lines and (is_same_line or (lines <= earlier_lines and not earlier.is_clear)))


def _is_hidden(repairs: list[Repair]) -> bool:
    """A second edit of a line may only make up for a wrong first one."""
    is_twice_edited = any(_builds_on(repair, repairs[0]) for repair in repairs[1:])
    return is_twice_edited or any(repair.is_aside or not repair.is_clear for repair in repairs)


def _as_one(repairs: list[Repair], plan: Plan, bench: Bench) -> list[Repair]:
    """Of a line that took several repairs, tell the crash that it has with none of them."""
    if len(repairs) == 1 or not _is_hidden(repairs) or any(r.unreadable for r in repairs):
        return repairs
    task = task_of(repairs[0].edit.module)
    without = bench.outcome(tuple(repair for repair in plan if repair not in repairs), task)
    crash = bench.outcome(plan, task).crash_avoided(without)
    return [replace(repairs[0], crash=crash), *repairs[1:]]


def _in_short(repairs: list[Repair], finding: Finding) -> scoring.Condition:
    done = "set aside" if finding.kind == Kind.SET_ASIDE else "mended"
    words = f"line {finding.line} of {finding.file} {done}"
    if added := repairs[0].edit.added:
        words = f"`{added}` added"
    return scoring.Condition(words, finding.file, finding.line)


def _finding(repairs: list[Repair], source: Source, own_plan: Plan) -> Finding:
    """`source` is the file as it was checked. For `own_plan`, see _effect."""
    first, edit = repairs[0], repairs[0].edit
    if repairs[-1].edit.blanks_the_file:
        return _without_an_edit(first, source, Kind.SET_ASIDE, _ALL_ASIDE)
    if any(repair.is_aside for repair in repairs):
        return _without_an_edit(first, source, Kind.SET_ASIDE, _SET_ASIDE)
    if _is_hidden(repairs):
        return _without_an_edit(first, source, Kind.SLIP, _MENDED)

    lines = sorted({line for repair in repairs for line in repair.edit.lines})
    sentences = [f"{edit.advice}."]
    others = [str(line) for line in lines if line != edit.line]
    if others and (edit.way is not Way.INDENT or repairs[1:]):
        sentences.append(f"Likewise at line{'s' * (len(others) > 1)} {some(others, _MOST_LINES)}.")
    sentences.append(_effect(first, source, own_plan))
    edits = tuple((line, source.lines[line - 1].rstrip()) for line in lines if edit.literal)
    line = dict(edits).get(edit.line)
    if line and line.strip() and edit.way is not Way.INDENT:
        sentences.append(f"It was checked as `{_code_of(line)}`.")
    else:
        sentences.append("It was checked with that mended.")
    message = " ".join(filter(None, sentences))
    found = Finding(edit.topic, message, kind=Kind.SLIP, urgent=True, edit=line, edits=edits)
    return found.at(source.name, edit.line)


def _effect(repair: Repair, source: Source, own_plan: Plan) -> str:
    """Say what the slip does. `own_plan` is empty unless just the student's code and the shown
    edits were run.
    """
    if repair.unreadable:
        return "Python cannot read the file as it is."
    if not own_plan:
        return ""
    if crash := repair.crash:
        places = [p for p in crash.problem.stack[:1] if p != (source.name, repair.edit.line)]
        where = "".join(f" at {place.file}, line {place.line}" for place in places)
        return f"Without that, it stops{where} with {crashes.cause(crash.problem)}."
    if (example := repair.example) and len(own_plan) == 1 and not example.crash:
        return f"Without that, {example.hand} comes out as {example.got}, not {example.expected}."
    return ""


def _code_of(line: str) -> str:
    code = [token for token in lexer.tokens(line) if token.kind != "comment"]
    return clipped(line[code[0].start : code[-1].end] if code else line.strip(), LONGEST_LINE)


def _without_an_edit(repair: Repair, source: Source, kind: Kind, ending: str) -> Finding:
    """Give what Python said there."""
    if fault := repair.unreadable:
        lines = {edit.line for edit in (repair.edit, *repair.readings)}
        line = repair.edit.line if len(lines) == 1 else fault.line
        message = f"Python cannot read this: {fault.complaint}."
        found = Finding("Python cannot read a line", message, urgent=True).at(source.name, line)
    elif repair.crash:
        found = repair.crash.finding
    else:
        readings = list(dict.fromkeys(edit.advice for edit in repair.readings))
        message = f"something here changes the result. Perhaps {', or '.join(readings[:2])}."
        found = Finding(repair.edit.topic, message, urgent=True).at(source.name, repair.edit.line)
    return replace(found, message=f"{found.message} {ending}", kind=kind, urgent=True)
