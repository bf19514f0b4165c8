"""The words for faults of files as a whole: their names, headers, comments and indentation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import style
from pokerlab.checker.feedback.explained import finding_on
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import presentation
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.reading.source import Source, Sources, is_begun
from pokerlab.checker.running.observer import Seen
from pokerlab.text import listed

Placed = tuple[str, Finding]  # A finding, and the part that it belongs to.


def findings(sources: Sources, runs: Iterable[Seen], assignment: Assignment) -> Iterator[Placed]:
    faults = [
        *presentation.judge_names(sources, runs, assignment),
        *presentation.judge_files(sources, assignment),
        *presentation.judge_comments(sources, assignment),
        *presentation.judge_indentation(sources, assignment),
    ]
    if short := [fault for fault in faults if fault.kind is FaultKind.FEW_COMMENTS]:
        yield "comments", _too_few_comments(short)
    for fault in faults:
        yield from _explain(fault)
    headers = [fault for fault in faults if fault.kind is FaultKind.INCOMPLETE_HEADER]
    begun = [sources[module] for module in WRITTEN if is_begun(module, sources)]
    headers.sort(key=lambda fault: fault.source not in begun)
    yield from (("submission", finding) for finding in _headers(headers))


def _explain(fault: Fault) -> Iterator[Placed]:
    title, file = fault.kind.value, fault.source.name
    match fault.kind:
        case FaultKind.NO_FILE:
            finding = Finding(f"No {file}", f"{file} is missing.", kind=Kind.GAP)
            if (part := file.removesuffix(".py")) in WRITTEN:
                yield part, replace(finding, message=f"There is no {file}.")
        case FaultKind.OWN_NAME:
            usual, own = fault.names
            message = f"The handout has {usual}; your program has {own}."
            place = file if fault.line else None
            finding = Finding(title, message, kind=Kind.OWN_NAME, file=place, line=fault.line)
        case FaultKind.UNEVEN_INDENTATION if not fault.source.error:
            finding = finding_on(fault, _uneven(fault.source), kind=Kind.STYLE)
        case FaultKind.FEW_FILES:
            finding = Finding(title, f"{title} ({len(fault.names)} so far).", kind=Kind.LATER)
        case _:  # A syntax error hides it, or one finding covers all the files that have it.
            return
    yield fault.part, finding


def _headers(faults: Sequence[Fault]) -> Iterator[Finding]:
    by_fields = defaultdict(list)
    for fault in faults:
        by_fields[listed(fault.names, "and")].append(fault)
    for fields, (first, *others) in by_fields.items():
        files = ", ".join(fault.source.name for fault in (first, *others))
        message = (
            f"{files}: {fields} cannot be found in the comments at the top. Fill in the starter's "
            "header, and keep its labels."
        )
        file, line = first.source.name, first.line
        yield Finding(first.kind.value, message, kind=Kind.STYLE, file=file, line=line)


def _too_few_comments(faults: Sequence[Fault]) -> Finding:
    needs = [
        f"{style.comments_lacking(fault.names[0], fault.source)} more in {fault.source.name}"
        for fault in faults
    ]
    message = (
        f"Write comments of your own, on what the code does or why: {', '.join(needs)}. A comment "
        "counts if it is below the header, and has two words or more."
    )
    return Finding(faults[0].kind.value, message, kind=Kind.STYLE, file=faults[0].source.name)


def _uneven(source: Source) -> str:
    usual, block = style.usual_step(source.statements), style.uneven_block(source)
    assert block
    message = f"this block is indented by {indentation_in_words(block.step)}"
    for other in [one for one in style.blocks(source.statements) if one.step == usual][:1]:
        message += f", but the one at line {other.line} by {indentation_in_words(usual)}"
    return f"{message}. Indent every block in the file by {indentation_in_words(usual)}."


def indentation_in_words(indent: str) -> str:
    """Count the tabs and spaces.

    >>> indentation_in_words("    "), indentation_in_words("\\t  "), indentation_in_words("")
    ('4 spaces', '1 tab and 2 spaces', '0 spaces')
    """
    tabs = indent.count("\t")
    counts = {"tab": tabs, "space": len(indent) - tabs}
    words = [f"{n} {noun}" if n == 1 else f"{n} {noun}s" for noun, n in counts.items() if n]
    return " and ".join(words) or "0 spaces"
