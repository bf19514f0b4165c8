"""Choosing the statements of a traced run that explain its answer, the most important first.

They are the statement that gave the answer, the conditions that led to it, and those that would
have led to the right one. Then come the variables and helpers which those used, and so on back.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pokerlab.checker.feedback.steps import (
    Step,
    TracedRun,
    assigns_a_name,
    deciding_parts,
    variable_in,
    variables_set_by,
)
from pokerlab.checker.probe.trees import name_of, type_in

_MOST_GUESSED_CONDITIONS = 3


class Chosen(NamedTuple):
    step: Step
    in_full: bool = True  # If not, it is only there to show where the run went.


def for_a_hand(run: TracedRun, attribute: str, expected: str, is_too_strong: bool) -> list[Chosen]:
    """The first of these, if it is a condition, is the best place to start looking."""
    classify = [step for step in run.statements if step.order > run.calls[0].order]
    stores = [step for step in classify if f"self.{attribute}" in variables_set_by(step.node)]
    answer = stores[-1:]
    naming = [node for node in run.source.nodes if _gives_type(node, expected)]
    missed = list(_conditions_that_skipped(run, naming, classify))
    if not answer:
        return _for_no_answer(run, missed, [step for step in classify if step.node in naming])
    reached = []
    if not is_too_strong and any(list(run.guards(node)) for node in naming):
        # The right type may have been reached, and then overwritten or stored elsewhere.
        reached = [step for step in classify if step.node in naming and step not in answer]
    elif not is_too_strong:
        # The type comes from a table, or is a bare number, so any false condition may be the one.
        missed = _last_false_conditions(run, answer[0])

    taken = list(_conditions_that_led_to(run, answer[0], only_true=True))
    if missed and not is_too_strong:
        # Start with the last condition that would have led to the right type.
        first = [*map(Chosen, missed[-1:] + answer), *(Chosen(s, in_full=False) for s in taken)]
        return _with_causes(run, first, [*missed[:-1], *reached])
    # Start with the conditions that led to the answer.
    if not (taken or reached):
        taken = list(_conditions_that_led_to(run, answer[0]))
    return _with_causes(run, list(map(Chosen, taken + answer + reached)), missed)


def _for_no_answer(run: TracedRun, missed: list[Step], reached: list[Step]) -> list[Chosen]:
    """No type was stored. Start with where classify ended, and how it got there."""
    ran = [step for step in run.calls[-1].statements if not isinstance(step.node, ast.FunctionDef)]
    ending = [step for last in ran[-1:] for step in [last, *_conditions_that_led_to(run, last)]]
    return _with_causes(run, list(map(Chosen, dict.fromkeys(ending + reached))), missed)


def for_a_comparison(run: TracedRun) -> list[Chosen]:
    return _with_causes(run, [], list(_result_of(run, run.calls[-1])))


def _last_false_conditions(run: TracedRun, answer: Step) -> list[Step]:
    latest = {step.node: step for step in run.earlier_in_its_call(answer)}
    conditions = [
        step for node, step in latest.items() if isinstance(node, ast.If | ast.match_case)
    ]
    return [step for step in conditions if not step.truth][-_MOST_GUESSED_CONDITIONS:]


def _gives_type(node: ast.AST, kind: str) -> bool:
    is_simple = isinstance(node, ast.Assign | ast.AnnAssign | ast.Return | ast.Expr)
    return is_simple and any(type_in(inner) == kind for inner in ast.walk(node))


def _with_causes(run: TracedRun, first: list[Chosen], then: list[Step]) -> list[Chosen]:
    """Add what each step used, breadth first, so that the nearest causes come first."""
    known = {one.step for one in first}
    chosen = [*first, *(Chosen(step) for step in then if step not in known)]
    known.update(then)
    for step, in_full in chosen:
        if not in_full:
            continue
        for cause in _causes_of(run, step):
            if cause not in known:
                known.add(cause)
                chosen.append(Chosen(cause))
    return chosen


def _causes_of(run: TracedRun, statement: Step) -> Iterator[Step]:
    if isinstance(statement.node, ast.For):
        # Only the loop's start evaluates its iterable. Each iteration is a step of its own.
        starts = [step for step in run.earlier_in_its_call(statement) if step.inner]
        statement = run.latest(statement.node, starts) or statement
    if isinstance(statement.node, ast.match_case):
        subject = run.latest(run.parents[statement.node], run.earlier_in_its_call(statement))
        if subject and not statement.inner:  # If its guard ran, then that decided it.
            yield subject
    # A list or a total is shown once, as it ended up, and not after each change to it.
    changed = set() if assigns_a_name(statement.node) else variables_set_by(statement.node)
    for operand in statement.operands:
        yield from _sources_of(run, operand, besides=changed)


def _sources_of(run: TracedRun, expression: Step, besides: set[str]) -> Iterator[Step]:
    """Yield the statements that produced the values which an expression used."""
    for part in deciding_parts(expression):
        yield from _result_of(run, part)
        if (name := variable_in(part.node)) and name not in besides:
            yield from _setters_of(run, name, part)
        for operand in part.operands:
            yield from _sources_of(run, operand, besides)


def _result_of(run: TracedRun, call: Step) -> Iterator[Step]:
    """If this step called one of the student's functions, yield what decided its result."""
    if not (statements := call.statements):
        return
    function = run.function_of(statements[-1].node)
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    returns = [node for node in returns if name_of(node.value or node) != "NotImplemented"]
    yield from _decided(run, statements[-1], returns, statements)
    if statements[-1].node is function:  # It has no `return`, so show a value that it dropped.
        yield from (step for step in statements[-2:-1] if isinstance(step.node, ast.Expr))


def _setters_of(run: TracedRun, name: str, use: Step) -> Iterator[Step]:
    """Yield the statement that last set a variable, and what decided that it was that one."""
    is_shared = name.startswith("self.")
    scope = run.source.tree if is_shared else run.function_of(use.node)
    for last in run.setters(name, use)[-1:]:
        others = [node for node in ast.walk(scope) if name in variables_set_by(node)]
        ran = run.statements if is_shared else run.earlier_in_its_call(use)
        yield from _decided(run, last, others, [s for s in ran if last.order < s.order < use.order])


def _decided(
    run: TracedRun, winner: Step, rivals: Iterable[ast.AST], ran: Sequence[Step]
) -> Iterator[Step]:
    """Yield a statement with the conditions that led to it, or else that skipped its rivals."""
    yield winner
    led_to_it = list(_conditions_that_led_to(run, winner))
    yield from led_to_it
    if not any(step.truth and isinstance(step.node, ast.If | ast.match_case) for step in led_to_it):
        others = [node for node in rivals if node is not winner.node]
        for condition in _conditions_that_skipped(run, others, ran):
            yield condition
            yield from _conditions_that_led_to(run, condition)


def _conditions_that_led_to(
    run: TracedRun, step: Step, *, only_true: bool = False
) -> Iterator[Step]:
    earlier = run.earlier_in_its_call(step)
    for guard, needs_truth in run.guards(step.node):
        if (needs_truth or not only_true) and (found := run.latest(guard, earlier)):
            yield found


def _conditions_that_skipped(
    run: TracedRun, statements: Iterable[ast.AST], ran: Sequence[Step]
) -> Iterator[Step]:
    """For each statement, yield the innermost condition around it that ran and led elsewhere."""
    found = set()
    for node in statements:
        for guard, needs_truth in run.guards(node):
            if step := run.latest(guard, ran):
                if isinstance(guard, ast.For) or step.truth != needs_truth:
                    found.add(step)
                break
    yield from sorted(found, key=lambda step: step.order)
