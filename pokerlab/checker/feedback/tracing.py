"""Running each wrong hand once more, to add a trace of the lines that decided its answer."""

from dataclasses import replace

from pokerlab.checker.feedback import slicing
from pokerlab.checker.feedback.fault import Fault
from pokerlab.checker.feedback.steps import Run, Statement, located, variables_set_by
from pokerlab.checker.feedback.trace_lines import trace_of
from pokerlab.checker.findings import Finding
from pokerlab.checker.jobs import Runs
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Traced
from pokerlab.checker.source import Source, Sources
from pokerlab.ranking import Category


def with_traces(faults: list[Fault], sources: Sources, library: Seen, runs: Runs) -> list[Fault]:
    traced = runs.traced(sources, [fault.to_trace for fault in faults if fault.to_trace])
    completed = []
    for fault in faults:
        if found := traced.get(fault.to_trace):
            source = sources[library.job.modules_by_role[fault.module]]
            fault = fault._replace(finding=_with_trace(fault.finding, found, source, library))
        completed.append(fault)
    return completed


def _with_trace(finding: Finding, traced: Traced, source: Source, library: Seen) -> Finding:
    run = Run(source, traced.calls)
    if not finding.hand:
        chosen = slicing.for_a_comparison(run)
    elif library.hand and traced.answer == finding.got:  # Its answer may depend on earlier hands.
        _name_the_answer(run, library.hand.attribute, traced.answer)
        types = Category.__members__
        is_too_strong = finding.got in types and types[finding.got] > types[finding.expected or ""]
        chosen = slicing.for_a_hand(
            run, library.hand.attribute, finding.expected or "", is_too_strong
        )
    else:
        return finding
    if not (trace := trace_of(run, chosen)):
        return finding
    start = chosen[0].step.node
    assert isinstance(start, Statement)
    return replace(finding.without_place, line=located(start).lineno, trace=trace)


def _name_the_answer(run: Run, attribute: str, answer: str) -> None:
    """Show the type that was stored last by its name, and not by its number."""
    stores = [step for step in run.statements if f"self.{attribute}" in variables_set_by(step.node)]
    if stores:
        stores[-1].value = answer
