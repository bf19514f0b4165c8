"""Mending a submission, and putting each repair into words."""

from collections import Counter, defaultdict
from dataclasses import replace

from pokerlab.checker import lexer, scoring
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges import crashes
from pokerlab.checker.mending.edits import Way
from pokerlab.checker.mending.search import Repair, Search
from pokerlab.checker.mending.syntax import WHOLE_FILE
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Sources, is_begun
from pokerlab.text import some

_SET_ASIDE = "This line was set aside to check the rest. What depends on it earns nothing yet."
_ALL_ASIDE = "Too much of this file cannot be read, so none of its code was checked."


def mend(written: Sources, runs: Runs) -> tuple[Sources, dict[str, scoring.Slips]]:
    """Return the program as it is to be judged, and the slips of each module."""
    search = Search(written, runs)
    search.make_readable()
    runs.tell("running your code")
    for task in runs.observe(search.sources()):
        if task == LIBRARY or is_begun(task, written):
            search.mend(task)
            runs.observe(search.sources())

    mended, slips = search.sources(), {}
    for module in dict.fromkeys(repair.edit.module for repair in search.repairs):
        repairs = [repair for repair in search.repairs if repair.edit.module == module]
        loss = float("inf")
        if any(repair.edit.habit is WHOLE_FILE for repair in repairs):
            found = _what_python_said(repairs[0], written[module].name)
            found = replace(found, message=f"{found.message} {_ALL_ASIDE}", kind=Kind.SET_ASIDE)
            slips[module] = scoring.Slips([found], loss, is_whole_file=True)
            continue
        if not written[module].error:
            loss = _points(mended, runs) - _points({**mended, module: written[module]}, runs)
        findings, earlier = [], None
        for habit in _habits(repairs):
            finding = _finding(habit, mended)
            if earlier and finding.kind == Kind.SET_ASIDE and not habit[0].unreadable:
                finding = scoring.given_that_aside(finding, earlier)
            earlier = earlier or (finding.line if finding.kind == Kind.SET_ASIDE else None)
            findings.append(finding)
        slips[module] = scoring.Slips(findings, max(0, loss))
    return mended, slips


def _points(sources: Sources, runs: Runs) -> float:
    assignment = runs.assignment
    judged = scoring.verdicts(sources, runs.observe(sources), assignment)
    parts = judged.keys() & assignment.points.keys()
    return sum(
        assignment.score(p, judged[p].earned, judged[p].slips.values()) for p in sorted(parts)
    )


def _habits(repairs: list[Repair]) -> list[list[Repair]]:
    """Group the repairs into slips. A line is one slip, however many repairs it needed."""
    lines = Counter(repair.edit.line for repair in repairs)
    groups = defaultdict(list)
    for repair in repairs:
        edit = repair.edit
        is_by_line = edit.way is Way.ASIDE or lines[edit.line] > 1
        groups[edit.line if is_by_line else (edit.way, edit.habit)].append(repair)
    return list(groups.values())


def _finding(repairs: list[Repair], mended: Sources) -> Finding:
    first = repairs[0]
    edit, source = first.edit, mended[first.edit.module]
    set_aside = any(repair.edit.way is Way.ASIDE for repair in repairs)
    # A second edit of a line may only make up for a wrong first one.
    is_twice_edited = any(repair.edit.line == edit.line for repair in repairs[1:])
    if set_aside or is_twice_edited or not first.is_plain:
        found = _what_python_said(first, source.name)
        ending = _SET_ASIDE if set_aside else "The rest was checked as if this slip were mended."
        kind = Kind.SET_ASIDE if set_aside else Kind.SLIP
        return replace(found, message=f"{found.message} {ending}", kind=kind)

    message = f"{edit.advice}."
    lines = {line for repair in repairs for line in repair.edit.lines} - {edit.line}
    if lines and edit.literal and (edit.way is not Way.INDENT or repairs[1:]):
        message += (
            f" Likewise at line{'s' * (len(lines) > 1)} {some([*map(str, sorted(lines))], 10)}."
        )
    if first.unreadable:
        message += " Python cannot read the file as it is."
    elif first.crash:
        stack = first.crash.problem.stack
        where = "".join(
            f" at {p.file}, line {p.line}" for p in stack[:1] if p != (source.name, edit.line)
        )
        message += f" Without that, it stops{where}: {crashes.cause(first.crash.problem)}."
    line = source.lines[edit.line - 1].rstrip() if edit.literal else None
    is_worth_quoting = line and line.strip() and edit.way is not Way.INDENT
    message += (
        f" It was checked as `{_code_of(line or '')}`."
        if is_worth_quoting
        else " It was checked with that mended."
    )
    topic = edit.way.value
    if edit.way is Way.NAMED:
        topic = edit.advice[0].upper() + edit.advice[1:] if edit.literal else "A line is missing"
    found = Finding(topic, message, kind=Kind.SLIP, urgent=True, edit=line).at(
        source.name, edit.line
    )
    if (example := first.example) and not first.crash:
        found = replace(found, hand=example.hand, expected=example.expected, got=example.got)
    return found


def _code_of(line: str) -> str:
    code = [token for token in lexer.tokens(line) if token.kind != "comment"]
    return line[code[0].start : code[-1].end][:150] if code else line.strip()


def _what_python_said(repair: Repair, file: str) -> Finding:
    if fault := repair.unreadable:
        message = f"Python cannot read this: {fault.complaint.split('. ')[0].rstrip('.')}."
        lines = {edit.line for edit in (repair.edit, *repair.rivals)}
        line = repair.edit.line if len(lines) == 1 or repair.edit.way is Way.ASIDE else fault.line
        return Finding("Python cannot read a line", message, urgent=True).at(file, line)
    if repair.crash:
        return repair.crash.finding
    message = "something here is not written as it is elsewhere, and changes the result."
    return Finding(repair.edit.way.value, message, urgent=True).at(file, repair.edit.line)
