"""submission: seven files, rightly named, with a header on the five that the student writes."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping

from pokerlab.assignment.rubric import REQUIRED, WRITTEN
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes, remarks
from pokerlab.checker.judges.header import missing_from
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.source import Source


def judge(sources: Mapping[str, Source], seen: Seen) -> Verdict:
    findings = list(_supporting_faults(sources, seen))
    for module in REQUIRED:
        if module not in sources:
            findings.append(Finding("Missing file", f"{module}.py is missing."))
        elif sources[module].name != f"{module}.py":
            message = f"{sources[module].name} should be named exactly {module}.py."
            findings.append(Finding("Wrong file name", message))
    cost = len(findings)

    lacking = defaultdict(list)
    for source in (sources[module] for module in WRITTEN if module in sources):
        if fields := missing_from(remarks.header(source.text)):
            lacking[" and ".join(fields).replace(" and", ",", len(fields) - 2)].append(source.name)
    for what, files in lacking.items():
        message = f"{', '.join(files)}, line 1: the header comments at the top need {what}."
        findings.append(Finding("Incomplete header", message))
        cost += len(files)

    for module in sorted(sources.keys() & sys.stdlib_module_names):
        message = (
            f"{module}.py has the name of one of Python's own modules, and hides it from any code "
            "that you run in that folder. Rename it. It was left out here, and costs no points."
        )
        findings.append(Finding("File hides a standard module", message, urgent=True))
    return Verdict("submission", max(0, 10 - cost), sorted(findings, key=lambda f: not f.urgent))


def _supporting_faults(sources: Mapping[str, Source], seen: Seen) -> Iterator[Finding]:
    """deck.py, constants.py and any helper have no part of their own, so their faults cost here."""
    for module, source in sources.items():
        if module in WRITTEN or f"import {module}" not in seen:
            continue
        facts = seen.get(module, {}) if module in REQUIRED else {}
        if fault := crashes.unreadable(module, source):
            yield fault
        elif module != "constants" and ("card" not in sources or sources["card"].error):
            continue  # What fails here may only be missing the student's own Card.
        elif faults := crashes.on_import(source, seen[f"import {module}"]):
            yield from faults
        elif facts.get("found") is False:
            yield Finding("No Deck class", f"{source.name} has no class named Deck.", urgent=True)
        elif facts.get("init"):
            yield crashes.finding(facts["init"], source.name, "Deck() fails.")
        elif facts.get("clash"):
            message = f"Two types in {source.name} have the same value. Use the starter's file."
            yield Finding("Constants clash", message, urgent=True)
        elif facts.get("missing"):
            message = f"{source.name} lacks {', '.join(facts['missing'])}. Use the starter's file."
            yield Finding("Constants missing", message, urgent=True)
