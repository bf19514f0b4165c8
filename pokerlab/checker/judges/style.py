"""comments and indentation, judged on the files that the student has worked on."""

import ast
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from pokerlab.assignment.rubric import POINTS, Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis.comments import lone_words, own_comments
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.lexer import Statement
from pokerlab.checker.source import Source, Sources, is_begun, starter

_ALLOWED = ("\t", *(" " * n for n in range(2, 9)))
_FILES_FOR_FULL_MARKS = Fraction(5, 2)  # So that each of the first two opens up 4 points in 10.
_COMMENTS_NEEDED = {"pokerhand": 3}  # One in any other file.
_STARTERS_SHARE = {"test2a": 1 / 5, "test2b": 1 / 15}  # What the test that it gives earns.


def judge(
    sources: Sources, assignment: Assignment, scores: Mapping[str, float]
) -> dict[str, Verdict]:
    """`scores` are those of the parts that the student writes."""
    files = {module: sources[module] for module in assignment.written if is_begun(module, sources)}
    enough = min(_FILES_FOR_FULL_MARKS, Fraction(len(assignment.written)))
    share = min(Fraction(1), len(files) / enough)
    counts = {module: own_comments(source.text) for module, source in files.items()}
    comments = Verdict({Rule.WORKED_ON: share if any(counts.values()) else 0})
    indentation = Verdict({Rule.WORKED_ON: share})
    short = {m: files[m] for m in files if counts[m] < _COMMENTS_NEEDED.get(m, 1)}
    if any(counts.values()):  # Otherwise the part earns nothing, whatever each file owes.
        short = {m: source for m, source in short.items() if _owed(m, assignment, scores)}
    if short:
        owed = sum(_owed(module, assignment, scores) for module in short)
        comments.charge(Rule.UNTIDY_FILE, _too_few_comments(short, counts), owed)
    for finding in filter(None, map(_uneven_indent, files.values())):
        indentation.charge(Rule.UNTIDY_FILE, finding)
    if share < 1:
        message = f"Its marks open up as you write code in more files ({len(files)} so far)."
        for verdict in (comments, indentation):
            verdict.findings.append(Finding("Opens up with more files", message, kind=Kind.LATER))
    return {"comments": comments, "indentation": indentation}


def _owed(module: str, assignment: Assignment, scores: Mapping[str, float]) -> Fraction:
    """A missing comment never costs more than the work in its file earns."""
    price = -Rule.UNTIDY_FILE.worth(1) * assignment.points.get("comments", 0) / POINTS["comments"]
    if module not in scores or not price:
        return Fraction(1)
    earned = scores[module] - _STARTERS_SHARE.get(module, 0) * assignment.points[module]
    return Fraction(min(1, max(0, earned / price)))


def _too_few_comments(short: Sources, counts: Mapping[str, int]) -> Finding:
    lines = {module: _first_own_block(module, source) for module, source in short.items()}
    needs = []
    for module, source in short.items():
        more = _COMMENTS_NEEDED.get(module, 1) - counts[module]
        needs.append(f"{more} in {source.name} (try line {lines[module]})")
    message = f"Write more comments of your own, on what the code does or why: {', '.join(needs)}."
    words = [(s.name, line) for s in short.values() for line in lone_words(s.text)]
    for name, line in words[:1]:
        message += f" One word, as at line {line} of {name}, is not counted."
    first = next(iter(short))
    file, line = short[first].name, lines[first]
    return Finding("Too few comments", message, kind=Kind.STYLE, file=file, line=line)


def _first_own_block(module: str, source: Source) -> int:
    """A good place for a comment, and never one in the header."""
    starter_lines = {line.strip() for line in starter(module).lines}
    blocks = [n.lineno for n in source.nodes if isinstance(n, ast.FunctionDef | ast.For | ast.If)]
    own = [line for line in blocks if source.lines[line - 1].strip() not in starter_lines]
    return min(own or blocks or [source.statements[-1].line])


def steps(statements: Sequence[Statement]) -> list[tuple[int, str]]:
    """List each block's first line, and how much further it is indented than its heading."""
    return [
        (inner.line, inner.indent.removeprefix(heading.indent))
        for heading, inner in pairwise(statements)
        if heading.opens
    ]


def usual_step(statements: Sequence[Statement]) -> str:
    allowed = Counter(step for _, step in steps(statements) if step in _ALLOWED)
    return max(allowed, key=allowed.__getitem__, default="    ")


def _uneven_indent(source: Source) -> Finding | None:
    def words(step: str) -> str:
        if set(step) == {" "}:
            return f"{len(step)} space{'s' * (len(step) > 1)}"
        return (
            "a tab" if step == "\t" else "tabs and spaces" if " " in step else f"{len(step)} tabs"
        )

    found, usual = steps(source.statements), usual_step(source.statements)
    for line, step in found:
        if step != usual:
            message = f"this block is indented by {words(step)}"
            for other in [number for number, own in found if own == usual][:1]:
                message += f", but the one at line {other} by {words(usual)}"
            advice = "4 spaces" if len(usual) > 4 else words(usual)
            message += f". Indent every block in the file by {advice}."
            return Finding("Uneven indentation", message, kind=Kind.STYLE).at(source.name, line)
    return None
