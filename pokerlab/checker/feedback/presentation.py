"""The findings on files as a whole: their names, headers, comments and indentation."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import style
from pokerlab.checker.analysis.comments import lone_words
from pokerlab.checker.analysis.own_names import own_names
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.source import Source, Sources, is_begun, part_of, starter

Placed = tuple[str, Finding]  # A finding, and the part that it belongs to.


def findings(sources: Sources, runs: Iterable[Seen], assignment: Assignment) -> Iterator[Placed]:
    yield from _missing_files(sources, assignment)
    yield from _own_names(sources, runs, assignment)
    yield from (("submission", finding) for finding in _headers(sources, assignment))
    files = style.begun_files(sources, assignment)
    if short := {m: source for m, source in files.items() if style.comments_lacking(m, source)}:
        yield "comments", _too_few_comments(short)
    for source in files.values():
        if not source.error and (block := style.uneven_block(source)):
            yield "indentation", _uneven(source, block)
    if style.share_begun(sources, assignment) < 1:
        message = f"Full marks need code of your own in more files ({len(files)} so far)."
        later = Finding("Needs work in more files", message, kind=Kind.LATER)
        yield from (("comments", later), ("indentation", later))


def _missing_files(sources: Sources, assignment: Assignment) -> Iterator[Placed]:
    for module in assignment.files:
        if module not in sources:
            finding = Finding(f"No {module}.py", f"{module}.py is missing.", kind=Kind.GAP)
            yield "submission", finding
            if module in WRITTEN:
                yield module, replace(finding, message=f"There is no {module}.py.")


def _own_names(sources: Sources, runs: Iterable[Seen], assignment: Assignment) -> Iterator[Placed]:
    for module, usual, own in own_names(sources, runs, assignment):
        message = f"The handout has {usual}; your program has {own}. The checker used yours."
        finding = Finding(f"Differs from the handout: {usual}", message, kind=Kind.OWN_NAME)
        if module in sources and (line := sources[module].line_of(own)):
            finding = replace(finding, file=sources[module].name, line=line)
        yield part_of(module), finding


def _headers(sources: Sources, assignment: Assignment) -> Iterator[Finding]:
    files_lacking = defaultdict(list)
    present = [module for module in assignment.written if module in sources]
    for module in sorted(present, key=lambda module: not is_begun(module, sources)):
        if fields := style.header_lacks(sources[module], assignment):
            what = " and ".join(filter(None, [", ".join(fields[:-1]), fields[-1]]))
            files_lacking[what].append(sources[module].name)
    for what, files in files_lacking.items():
        message = (
            f"{', '.join(files)}: {what} cannot be found in the comments at the top. Fill in the "
            "starter's header, and keep its labels."
        )
        yield Finding("Incomplete header", message, kind=Kind.STYLE, file=files[0], line=1)


def _too_few_comments(short: Sources) -> Finding:
    lines = {module: _place_for_a_comment(module, source) for module, source in short.items()}
    needs = [
        f"{style.comments_lacking(module, source)} more in {source.name} (try line {lines[module]})"
        for module, source in short.items()
    ]
    message = f"Write comments of your own, on what the code does or why: {', '.join(needs)}."
    words = [(source.name, line) for source in short.values() for line in lone_words(source.text)]
    for name, line in words[:1]:
        message += f" A comment of one word, as at line {line} of {name}, is not counted."
    first = next(iter(short))
    file, line = short[first].name, lines[first]
    return Finding("Too few comments", message, kind=Kind.STYLE, file=file, line=line)


def _place_for_a_comment(module: str, source: Source) -> int:
    """Find the first block that the student wrote, which is never in the header."""
    starter_lines = {line.strip() for line in starter(module).lines}
    blocks = [n.lineno for n in source.nodes if isinstance(n, ast.FunctionDef | ast.For | ast.If)]
    own = [line for line in blocks if source.lines[line - 1].strip() not in starter_lines]
    return min(own or blocks or [source.statements[-1].line])


def _uneven(source: Source, block: style.Block) -> Finding:
    usual = style.usual_step(source.statements)
    message = f"this block is indented by {indentation_in_words(block.step)}"
    for other in [one for one in style.blocks(source.statements) if one.step == usual][:1]:
        message += f", but the one at line {other.line} by {indentation_in_words(usual)}"
    message += f". Indent every block in the file by {indentation_in_words(usual)}."
    return Finding("Uneven indentation", message, kind=Kind.STYLE).at(source.name, block.line)


def indentation_in_words(indent: str) -> str:
    """Count the tabs and spaces.

    >>> indentation_in_words("    "), indentation_in_words("\\t  "), indentation_in_words("")
    ('4 spaces', '1 tab and 2 spaces', '0 spaces')
    """
    tabs = indent.count("\t")
    counts = {"tab": tabs, "space": len(indent) - tabs}
    words = [f"{n} {noun}" if n == 1 else f"{n} {noun}s" for noun, n in counts.items() if n]
    return " and ".join(words) or "0 spaces"
