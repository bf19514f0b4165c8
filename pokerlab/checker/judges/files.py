"""submission: every file, with its header; and the faults of deck.py and constants.py."""

import sys
from collections import defaultdict

from pokerlab.assignment.rubric import WRITTEN, Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import comments as remarks
from pokerlab.checker.analysis.header import missing_from
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Source, Sources, is_begun


def judge(sources: Sources, seen: Seen, assignment: Assignment) -> Verdict:
    verdict = Verdict({Rule.HANDED_IN: 1})
    # deck.py, constants.py and any helper have no part of their own.
    for module, source in sources.items():
        if module in (*WRITTEN, seen.job.homes["pokerhand"]) or module not in seen.imports:
            continue
        if module == "constants" or (seen.card and seen.card.found):
            crashes.on_import(verdict, source, seen.imports[module])
            if module == "deck" and not seen.imports[module]:
                _judge_deck(verdict, source, seen)
            elif module == "constants" and not seen.imports[module]:
                _judge_constants(verdict, source, seen, sources)

    for module in sorted(sources.keys() & sys.stdlib_module_names):
        message = (
            f"{module}.py has the name of one of Python's own modules, and hides it from any code "
            "that you run in that folder. Rename it. It was left out here, and costs no points."
        )
        topic = "File hides a standard module"
        verdict.findings.append(Finding(topic, message, kind=Kind.NOTE, urgent=True))
    for module in assignment.files:
        if module not in sources:
            missing = Finding(f"No {module}.py", f"{module}.py is missing.", kind=Kind.GAP)
            verdict.charge(Rule.FILE_FAULT, missing)
    _judge_headers(verdict, sources, assignment)
    return verdict


def _judge_headers(verdict: Verdict, sources: Sources, assignment: Assignment) -> None:
    lacking = defaultdict(list)
    present = [
        module
        for module in assignment.written
        if module in sources and not sources[module].is_blanked
    ]
    for source in (sources[m] for m in sorted(present, key=lambda m: not is_begun(m, sources))):
        if fields := missing_from(remarks.header(source.text), assignment.title):
            lacking[" and ".join(fields).replace(" and", ",", len(fields) - 2)].append(source.name)
    for what, files in lacking.items():
        message = f"{', '.join(files)}: {what} cannot be found in the comments at the top."
        message += " Fill in the starter's header, and keep its labels."
        finding = Finding("Incomplete header", message, kind=Kind.STYLE, file=files[0], line=1)
        verdict.charge(Rule.FILE_FAULT, finding, len(files))


def _judge_deck(verdict: Verdict, source: Source, seen: Seen) -> None:
    for method, fault in list(seen.deck.faults.items() if seen.deck else ())[:1]:
        verdict.stood_in(source.name)
        if isinstance(fault, Problem):
            before = "Deck() fails." if method == "__init__" else ""
            found = crashes.finding(fault, source, before, within=method)
            verdict.crashed(source.name, fault, found)
        else:
            line = source.line_of(method) or source.line_of("Deck")
            found = Finding("Deck does not work", fault, urgent=True)
            verdict.findings.append(found.at(source.name, line))


def _judge_constants(verdict: Verdict, source: Source, seen: Seen, sources: Sources) -> None:
    clash, missing = seen.constants or ((), ())
    if clash:
        message = f"{' and '.join(clash)} have the same value in {source.name}. Each needs its own."
        verdict.charge(Rule.FILE_FAULT, Finding("Constants clash", message, urgent=True))
    elif missing:
        message = (
            f"No constant for {', '.join(missing)} was found in {source.name}. The starter's file "
            "has them all."
        )
        finding = Finding("Constants missing", message, urgent=True)
        spellings = {*missing, *(f"{name}S" for name in missing)}
        if any(spellings & other.words for other in sources.values()):
            verdict.findings.append(finding)
            verdict.stood_in(source.name)
        else:
            verdict.charge(Rule.FILE_FAULT, finding)
