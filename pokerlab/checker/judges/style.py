"""comments and indentation, judged on the files that the student has worked on."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from pokerlab.assignment.rubric import Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import given
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges.remarks import own_comments, without_remarks
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.source import Source, Sources, indent_of

_ALLOWED = ("\t", *(" " * n for n in range(2, 9)))


def is_worked_on(module: str, source: Source) -> bool:
    code, start = (
        re.sub(r"\s", "", without_remarks(text)) for text in (source.text, given(f"{module}.py"))
    )
    return code not in ("", start)


def judge(sources: Sources, assignment: Assignment) -> dict[str, Verdict]:
    written = assignment.written
    files = {m: sources[m] for m in written if m in sources and is_worked_on(m, sources[m])}
    counts = {module: own_comments(source.text) for module, source in files.items()}
    faults = {
        "comments": [
            _too_few_comments(files[module], count, needed)
            for module, count in counts.items()
            if count < (needed := 3 if module == "pokerhand" else 1)
        ],
        "indentation": [fault for source in files.values() if (fault := _uneven_indent(source))],
    }
    share = min(Fraction(1), len(files) / min(Fraction(5, 2), Fraction(len(written))))
    verdicts = {}
    for part, found in faults.items():
        earned = share if part == "indentation" or any(counts.values()) else 0
        verdicts[part] = Verdict({Rule.WORKED_ON: earned, Rule.UNTIDY_FILE: len(found)}, found)
        if share < 1:
            message = f"Its marks open up as you write code in more files ({len(files)} so far)."
            found.append(Finding("Little code written", message))
    return verdicts


def _too_few_comments(source: Source, count: int, needed: int) -> Finding:
    blocks = [n for n in source.nodes if isinstance(n, ast.FunctionDef | ast.For)]
    line = max((node.lineno for node in blocks), default=1)
    named = [node.lineno for node in blocks if getattr(node, "name", "") in ("classify", "__lt__")]
    has = f"only {count} of the {needed} comments" if count else f"none of the {needed} comments"
    lack = "no comment of your own" if needed == 1 else f"{has} of your own that it needs"
    message = (
        f"{source.name} has {lack}. Say in a few words what your code does, or why; line "
        f"{[*named, line][0]} is a good place. The header and the starter's comments do not count."
    )
    return Finding("Too few comments", message)


def _steps(source: Source) -> Iterator[tuple[int, str]]:
    """Yield each block's first line, and how much further it is indented than its heading."""
    lines = source.runnable.split("\n")

    def line_of(node: ast.AST) -> int:
        return int(getattr(node.pattern if isinstance(node, ast.match_case) else node, "lineno", 0))

    for node in source.nodes:
        for field in ("body", "orelse", "finalbody", "cases"):
            block = getattr(node, field, None)
            if isinstance(block, list) and block and line_of(node):
                outer, inner = (indent_of(lines[line_of(n) - 1]) for n in (node, block[0]))
                # An elif, or a body on the line of its heading, is no step.
                if inner != outer and getattr(block[0], "col_offset", len(inner)) == len(inner):
                    yield line_of(block[0]), inner.removeprefix(outer)


def _uneven_indent(source: Source) -> Finding | None:
    def words(step: str) -> str:
        if set(step) == {" "}:
            return f"{len(step)} space{'s' * (len(step) > 1)}"
        return (
            "a tab" if step == "\t" else "tabs and spaces" if " " in step else f"{len(step)} tabs"
        )

    steps = sorted(_steps(source))
    allowed = Counter(step for _, step in steps if step in _ALLOWED)
    usual = max(allowed, key=allowed.__getitem__, default="    ")
    for line, step in steps:
        if step != usual:
            message = f"this block is indented by {words(step)}"
            for other in [number for number, own in steps if own == usual][:1]:
                message += f", but the one at line {other} by {words(usual)}"
            advice = "4 spaces" if len(usual) > 4 else words(usual)
            message += f". Indent every block in the file by {advice}."
            return Finding("Uneven indentation", message).at(source.name, line)
    return None
