"""comments and indentation, judged on the files that the student has worked on."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.starter import given
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges.remarks import own_comments
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.source import Source, indent_of

POINTS_A_FILE = 4
COST_A_FILE = 2


def _worked_on(sources: Mapping[str, Source]) -> dict[str, Source]:
    def is_changed(module: str, source: Source) -> bool:
        start = ast.dump(ast.parse(given(f"{module}.py")))
        tree = source.tree
        try:
            return bool(source.error or (tree.body and ast.dump(tree) != start))
        except RecursionError:
            return True

    return {m: sources[m] for m in WRITTEN if m in sources and is_changed(m, sources[m])}


def _part(name: str, files: int, faults: list[Finding], none_at_all: bool = False) -> Verdict:
    cap = POINTS_A_FILE * files
    score = 0 if none_at_all else max(0, min(10, cap) - COST_A_FILE * len(faults))
    if cap < 10:
        message = (
            f"This part earns up to {POINTS_A_FILE} points for each file in which you have written "
            f"code. So far that is {files}."
        )
        faults = [*faults, Finding("Little code written", message)]
    return Verdict(name, score, faults)


def judge(sources: Mapping[str, Source]) -> list[Verdict]:
    files = _worked_on(sources)
    counts = {module: own_comments(source.text) for module, source in files.items()}
    uncommented = [
        _too_few_comments(files[module], count, needed)
        for module, count in counts.items()
        if count < (needed := 3 if module == "pokerhand" else 1)
    ]
    uneven = [fault for source in files.values() if (fault := _uneven_indent(source))]
    return [
        _part("comments", len(files), uncommented, none_at_all=not any(counts.values())),
        _part("indentation", len(files), uneven),
    ]


def _too_few_comments(source: Source, count: int, needed: int) -> Finding:
    blocks = [n for n in ast.walk(source.tree) if isinstance(n, ast.FunctionDef | ast.For)]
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

    for node in ast.walk(source.tree):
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
    allowed = Counter(step for _, step in steps if step in ("\t", *(" " * n for n in range(2, 9))))
    usual = max(allowed, key=allowed.__getitem__, default="    ")
    for line, step in steps:
        if step != usual:
            message = (
                f"{source.name}, line {line}: this block is indented by {words(step)}. Indent "
                f"every block in the file by {words(usual)}."
            )
            return Finding("Uneven indentation", message)
    return None
