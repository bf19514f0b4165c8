"""submission: every file, with its header; and the faults of deck.py and constants.py."""

import re
import sys
from collections import defaultdict
from dataclasses import replace

from pokerlab.assignment.rubric import WRITTEN, Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes, remarks
from pokerlab.checker.judges.header import missing_from
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Source, Sources


def judge(sources: Sources, seen: Seen, assignment: Assignment) -> Verdict:
    verdict = Verdict({Rule.HANDED_IN: 1})
    # deck.py, constants.py and any helper have no part of their own.
    for module, source in sources.items():
        if module in WRITTEN or module not in seen.imports:
            continue
        if source.error or module == "constants" or (seen.card and seen.card.found):
            before = len(verdict.findings)
            crashes.on_import(verdict, source, seen.imports[module])
            if len(verdict.findings) == before and module == "deck":
                _judge_deck(verdict, source, seen)
            elif len(verdict.findings) == before and module == "constants":
                _judge_constants(verdict, source, seen, sources)

    for module in assignment.files:
        if module not in sources:
            verdict.charge(Rule.FILE_FAULT, Finding("Missing file", f"{module}.py is missing."))
        if module not in sources or sources[module].name != f"{module}.py":
            imported = rf"(?m)^(from|import) {module}\b"
            verdict.runs &= not any(re.search(imported, s.text) for s in sources.values())

    lacking = defaultdict(list)
    for source in (sources[module] for module in assignment.written if module in sources):
        if fields := missing_from(remarks.header(source.text), assignment.title):
            lacking[" and ".join(fields).replace(" and", ",", len(fields) - 2)].append(source.name)
    for what, files in lacking.items():
        message = f"{', '.join(files)}: the header comments at the top need {what}."
        verdict.charge(Rule.FILE_FAULT, Finding("Incomplete header", message), len(files))

    for module in sorted(sources.keys() & sys.stdlib_module_names):
        message = (
            f"{module}.py has the name of one of Python's own modules, and hides it from any code "
            "that you run in that folder. Rename it. It was left out here, and costs no points."
        )
        verdict.findings.append(Finding("File hides a standard module", message, urgent=True))
    verdict.findings.sort(key=lambda finding: not finding.urgent)
    return verdict


def _judge_deck(verdict: Verdict, source: Source, seen: Seen) -> None:
    for job, fault in list(seen.deck.faults.items() if seen.deck else ())[:1]:
        if isinstance(fault, Problem):
            finding = crashes.finding(fault, source.name, "Deck() fails." if job == "new" else "")
        else:
            line = source.line_of("__init__" if job == "new" else fault.partition("(")[0])
            finding = Finding("Deck does not work", fault).at(source.name, line)
        verdict.breaks(source.name, replace(finding, urgent=True))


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
        used = {
            getattr(n, "id", None) or getattr(n, "attr", None)
            for s in sources.values()
            for n in s.nodes
        }
        if used & {*missing, *(f"{name}S" for name in missing)}:
            verdict.breaks(source.name, finding)
        else:
            verdict.charge(Rule.FILE_FAULT, finding)
