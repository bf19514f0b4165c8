"""Running each wrong hand once more, alone, to add a trace of the lines that decided its answer."""

from dataclasses import replace
from functools import partial

from pokerlab.checker.feedback import slicing
from pokerlab.checker.feedback.explained import Explained
from pokerlab.checker.feedback.failures import or_else
from pokerlab.checker.feedback.steps import TracedRun, variables_set_by
from pokerlab.checker.feedback.trace_lines import trace_of
from pokerlab.checker.findings import Finding
from pokerlab.checker.probe.protocol import TRACE, Traced
from pokerlab.checker.probe.trees import Statement, located
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running.jobs import Request, Runs
from pokerlab.checker.running.observer import Seen
from pokerlab.ranking import Category


def with_traces(
    faults: list[Explained], sources: Sources, classes: Seen, runs: Runs
) -> list[Explained]:
    subjects = tuple(fault.to_trace for fault in faults if fault.to_trace)
    traced = runs.run([Request(sources, TRACE, as_written=True, to_trace=subjects)])[0].traced
    completed = []
    for fault in faults:
        if found := traced.get(fault.to_trace):
            source = sources[classes.job.modules_by_role[fault.module]]
            if fault.finding.hand and found.answer != fault.finding.got:
                # None of the wrong answers can be relied on to happen again for the student.
                others = [other for other in faults if not other.finding.hand]
                return [_depends_on_earlier_hands(fault, found.answer, source), *others]
            add_trace = partial(_with_trace, fault.finding, found, source, classes)
            fault = fault._replace(finding=or_else(add_trace, fault.finding))
        completed.append(fault)
    return completed


def _depends_on_earlier_hands(fault: Explained, answer_alone: str, source: Source) -> Explained:
    message = (
        f"{fault.finding.hand} gives {answer_alone} when it is the first hand to be classified, "
        f"but gave {fault.finding.got} after other hands. Look for a list, dict or variable that "
        "all hands share: one that is made outside the methods, or as a parameter's default."
    )
    finding = Finding("Depends on earlier hands", message, urgent=True).at(source.name, None)
    return Explained(fault.module, finding, blocks=True)


def _with_trace(finding: Finding, traced: Traced, source: Source, classes: Seen) -> Finding:
    run = TracedRun(source, traced)
    if finding.hand and classes.hand:
        _name_the_answer(run, classes.hand.attribute, traced.answer)
        types, expected = Category.__members__, finding.expected or ""
        is_too_strong = traced.answer in types and types[traced.answer] > types[expected]
        chosen = slicing.for_a_hand(run, classes.hand.attribute, expected, is_too_strong)
    else:
        chosen = slicing.for_a_comparison(run)
    if not (trace := trace_of(run, chosen)):
        return finding
    start = chosen[0].step.node
    assert isinstance(start, Statement)
    return replace(finding.without_place, line=located(start).lineno, trace=trace)


def _name_the_answer(run: TracedRun, attribute: str, answer: str) -> None:
    """Show the type that was stored last by its name, and not by its number."""
    stores = [step for step in run.statements if f"self.{attribute}" in variables_set_by(step.node)]
    if stores:
        stores[-1].value = answer
